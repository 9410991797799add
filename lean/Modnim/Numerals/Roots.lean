import Modnim.Numerals.Functions

/-! # Multiples of √5 in Fibonacci numerals, and of √2 in Pell numerals

Let α² = aα + 1. An automaton for y ≤ αx is made from the shift of numerals, of which nothing is
proved. It is then tested against a step of Euclid's algorithm, which only that relation obeys. -/

namespace Modnim
variable (N : Numerals)

/-- Track 1 is track 0 with a 0 put behind it. -/
def Rel.shift : Rel N := .raw N <| .small 2 (Option.some 0)
  (fun s c => if s = c.get 0 then c.get 1 else none) (· == Option.some 0)

/-- It is meant to hold of `[y, x]` if y ≤ αx. -/
def Rel.under : Rel N := Test.Is.relation (n := 2) <|
  .or (.and (.eq (.var 0) (.int 0)) (.eq (.var 1) (.int 0))) <| .some <|
    .and (.member (shift N) (.cons (.sub (.var 2) (.int 1)) (.cons (.var 0) .nil)))
      (.le (.var 1) (.add (.var 0) (.int N.a)))

variable {N}

def Euclid (a : Int) (R : Int → Int → Prop) : Prop :=
  ∀ y : Int, 0 ≤ y → ∀ x : Int, 0 ≤ x →
    (R y x ↔ y ≤ a * x ∨ 0 < x ∧ ¬ R x (y - a * x))

theorem Euclid.sign {a R} (euclid : Euclid a R) (pos : 0 < a) (y x : Int) (hy : 0 ≤ y) (hx : 0 ≤ x)
    (some : 0 < y + x) :
    (R y x → y * (y - a * x) < x * x) ∧ (¬ R y x → x * x < y * (y - a * x)) := by
  generalize e : (y + x).toNat = size
  induction size using Nat.strongRecOn generalizing y x with
  | _ size ih =>
    rw [euclid y hy x hx]
    by_cases zero : x = 0
    · have := Int.mul_pos (show 0 < y by omega) (show 0 < y by omega)
      simp [zero]; omega
    have := Int.mul_pos (show 0 < x by omega) (show 0 < x by omega)
    have := Int.mul_pos pos (show 0 < x by omega)
    by_cases le : y ≤ a * x
    · have := Int.mul_nonpos_of_nonneg_of_nonpos hy (Int.sub_nonpos_of_le le)
      simp [le]; omega
    have := ih _ (by omega) x (y - a * x) hx (by omega) (by omega) rfl
    grind

def Rel.euclid (R : Rel N) : { checked : Bool // checked → Euclid N.a fun y x => Member R [y, x] } :=
  ⟨_, Test.Is.sentence <| .all <| .all <|
    .iff (.member R (.cons (.var 1) (.cons (.var 0) .nil))) <|
      .or (.le (.var 1) (.times N.a (.var 0))) <| .and (.lt (.int 0) (.var 0)) <|
        .not (.member R (.cons (.var 0) (.cons (.sub (.var 1) (.times N.a (.var 0))) .nil)))⟩

/-- Track 1 is ⌊m√d⌋ for track 0 as m, where √d = cα − 1 with ac = 2. -/
def Rel.root (N : Numerals) (d : Int) : { r : Rel N // ∀ m v : Nat, r.holds [m, v] →
    (v * v : Int) ≤ d * m * m ∧ d * m * m < (v + 1) * (v + 1) ∧ (0 < m → v * v < d * m * m) } :=
  let R := under N
  let c : Int := 2 / N.a
  if h : N.a * c = 2 ∧ d = 1 + c * c ∧ R.euclid.1 then
    have at' (k : Int) := Test.Is.member R
      (.cons (.add (.add (.var 1) (.int k)) (.var 0)) (.cons (.times c (.var 0)) .nil))
    ⟨((at' 0).and (at' 1).not).relation 2, fun m v holds => by
      obtain ⟨low, high⟩ : Member R [v + 0 + m, c * m] ∧ ¬ Member R [v + 1 + m, c * m] :=
        Test.Is.relation_sound _ holds
      have pos : (0 : Int) < N.a := by have := N.b_cases; omega
      have : 0 ≤ c * m := Int.mul_nonneg (Int.ediv_nonneg (by omega) (by omega)) (by omega)
      have sign (k : Int) (hk : 0 ≤ k) := (R.euclid.2 h.2.2).sign pos (k + m) (c * m) (by omega) this
      have high := (sign (v + 1) (by omega) (by omega)).2 high
      have low := fun some => (sign (v + 0) (by omega) some).1 low
      have square (k : Int) : (k + m) * (k + m - N.a * (c * m)) - c * m * (c * m) = k * k - d * m * m := by
        have := h.1; have := h.2.1; grind
      have := square (v + 0)
      have := square (v + 1)
      simp only [Int.add_zero] at *
      by_cases zero : v + m = 0
      · simp [show v = 0 by omega, show m = 0 by omega]
      · have := low (by omega); omega⟩
  else ⟨.const N false, nofun⟩

private theorem sqrt_eq {n : Int} {v : Nat} (low : (v * v : Int) ≤ n) (high : n < (v + 1) * (v + 1)) :
    n.toNat.sqrt = v := by
  have low : v * v ≤ n.toNat := by have := Int.natCast_mul v v; omega
  have high : n.toNat < (v + 1) * (v + 1) := by
    have := Int.natCast_mul (v + 1) (v + 1)
    have := Nat.mul_pos (Nat.succ_pos v) (Nat.succ_pos v)
    simp only [Int.natCast_add, Int.natCast_one, Nat.succ_eq_add_one] at *; omega
  have := Nat.mul_self_lt_mul_self_iff.1 (Nat.lt_of_le_of_lt (Nat.sqrt_le _) high)
  have := Nat.mul_self_lt_mul_self_iff.1 (Nat.lt_of_le_of_lt low (Nat.lt_succ_sqrt _))
  omega

def Value.root (d : Int) (m : Value N) : Value N :=
  let r := (Rel.root N d).1
  .choose (.sign (m.add (.times (-1) (.int 0))) false) (.call r (.cons m .nil))
    ((Value.times (-1) (.call r (.cons (.times (-1) m) .nil))).add (.times (-1) (.int 1)))

theorem Value.Is.root {m : Value N} {f} (d) (hm : m.Is f) :
    (Value.root d m).Is fun e => floorRoot d (f e) := by
  have only := (Rel.root N d).2
  have up := hm.call₁ (fun m => Nat.sqrt (d * m * m).toNat) fun m v h =>
    congrArg Nat.cast (sqrt_eq (only m v h).1 (only m v h).2.1)
  have down := hm.neg.call₁ (fun m => Nat.sqrt (d * m * m - 1).toNat) fun m v h => by
    have ⟨_, _, strict⟩ := only m v h
    refine Int.ofNat_inj.2 ?_
    cases m with
    | zero =>
      simp only [Int.natCast_zero, Int.mul_zero] at *
      exact sqrt_eq (n := 0) ‹_› ‹_›
    | succ m => exact sqrt_eq (by have := strict (by omega); omega) (by omega)
  exact (Value.Is.ite (.le (.int 0) hm) up (down.neg.sub (.int 1))).congr fun e => by
    simp [floorRoot, Int.mul_neg, Int.neg_mul]

theorem Value.Is.floorTimes {t : Value N} {f} (a b d c) (ht : t.Is f) :
    (Value.divide (fun _ q => q) ((Value.times a t).add (.root d (.times b t))) c).Is
      fun e => Modnim.floorTimes a b d c (f e) :=
  ((ht.times a).add ((ht.times b).root d)).div c

end Modnim

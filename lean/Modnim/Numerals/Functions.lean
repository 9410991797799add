import Modnim.Numerals.Logic

/-! # Functions of digits have graphs that are relations -/

namespace Modnim
variable {N : Numerals} {a b : Value N} {f g : List Int → Int}

theorem Value.Is.call₁ {graph : Rel N} (F : Int → Int) (ha : a.Is f)
    (only : ∀ x v : Nat, graph.holds [x, v] → F x = v) :
    (Value.call graph (.cons a .nil)).Is fun e => F (f e) :=
  .call (fun l => F (l.getD 0 0)) (.cons ha .nil) fun
    | [x], v, h, _ => only x v h
    | [], _, _, ⟨_, e⟩ | _ :: _ :: _, _, _, ⟨_, e⟩ => by simp at e

theorem Value.Is.call₂ {graph : Rel N} (F : Int → Int → Int) (ha : a.Is f) (hb : b.Is g)
    (only : ∀ x y v : Nat, graph.holds [x, y, v] → F x y = v) :
    (Value.call graph (.cons a (.cons b .nil))).Is fun e => F (f e) (g e) :=
  .call (fun l => F (l.getD 0 0) (l.getD 1 0)) (.cons ha (.cons hb .nil)) fun
    | [x, y], v, h, _ => only x y v h
    | [], _, _, ⟨_, e⟩ | [_], _, _, ⟨_, e⟩ | _ :: _ :: _ :: _, _, _, ⟨_, e⟩ => by simp at e

/-- An automaton that sees the digits of the first `n` tracks. -/
def Machine.small {σ} (n : Nat) (start : σ) (step : σ → Point → σ) (accepts : σ → Bool) :
    Machine σ Point :=
  ⟨List.range n, fun c => (List.range n).map c, fun _ _ => List.map_congr_left, start, step, accepts⟩

private theorem eq_iff_parts (u x y : Nat) : x = y ↔ x / u = y / u ∧ x % u = y % u :=
  ⟨by simp +contextual, fun ⟨d, m⟩ => by rw [← Nat.div_add_mod x u, d, m, Nat.div_add_mod]⟩

def Rel.bits (N : Numerals) (op : Bool → Bool → Bool) : Rel N :=
  if h : N.b = 0 ∧ N.a = 2 ^ N.a.log2 ∧ op false false = false then
    have power i : N.place i = 2 ^ (N.a.log2 * i) := by
      obtain ⟨_, _, zero⟩ | _ := N.b_cases
      · induction i with
        | zero => simp
        | succ i ih =>
          rw [N.place_succ, zero, ih, Nat.mul_succ, Nat.pow_add, ← h.2.1, Nat.mul_comm]; rfl
      · omega
    .of (φ := fun ρ => Nat.bitwise op (ρ.get 0) (ρ.get 1) = ρ.get 2)
      (.small 3 true (fun s c => s && Nat.bitwise op (c.get 0) (c.get 1) == c.get 2) id)
      fun i ρ fits => (Machine.run_iff
        (fun s _ (ρ : Point) => s = true ∧ Nat.bitwise op (ρ.get 0) (ρ.get 1) = ρ.get 2)
        (fun s ρ fits => by rw [Nat.bitwise]; simp [Machine.small, fits.zero])
        (fun s i ρ _ => by
          rw [eq_iff_parts (N.place i) _ (ρ.get 2)]
          simp [Machine.small, List.range_succ, column, power, Nat.bitwise_div_two_pow h.2.2,
            Nat.bitwise_mod_two_pow h.2.2, and_assoc]) _ i ρ fits).trans (and_iff_right rfl)
  else .const N false

theorem Rel.bits_only {op x y v} (h : (bits N op).holds [x, y, v]) : Nat.bitwise op x y = v := by
  unfold bits at h
  split at h
  · exact h
  · cases h

theorem Value.Is.bitXor (ha : a.Is f) (hb : b.Is g) :
    (Value.call (.bits N bne) (.cons a (.cons b .nil))).Is fun e => Modnim.bitXor (f e) (g e) :=
  .call₂ Modnim.bitXor ha hb fun _ _ _ h => congrArg Nat.cast (Rel.bits_only h)

theorem Value.Is.bitAnd (ha : a.Is f) (hb : b.Is g) :
    (Value.call (.bits N and) (.cons a (.cons b .nil))).Is fun e => Modnim.bitAnd (f e) (g e) :=
  .call₂ Modnim.bitAnd ha hb fun _ _ _ h => congrArg Nat.cast (Rel.bits_only h)

theorem Value.Is.bitOr (ha : a.Is f) (hb : b.Is g) :
    (Value.call (.bits N or) (.cons a (.cons b .nil))).Is fun e => Modnim.bitOr (f e) (g e) :=
  .call₂ Modnim.bitOr ha hb fun _ _ _ h => congrArg Nat.cast (Rel.bits_only h)

namespace Numerals

/-- What does not change with one more leading zero is the same for all lengths that fit. -/
private theorem same_length {F : Nat → Nat} {n i} (lt : n < N.place i)
    (padded : ∀ j, n < N.place j → F (j + 1) = F j) : F i = F n := by
  have more {j} (lt : n < N.place j) k : F (j + k) = F j := by
    induction k with
    | zero => rfl
    | succ k ih => exact (padded (j + k) (Nat.lt_of_lt_of_le lt (N.place_mono (by omega)))).trans ih
  rw [← more lt n, Nat.add_comm, more (N.lt_place n)]

theorem digitBelow_high {i n p} (high : N.place i ≤ p) : N.digitBelow i n p = 0 := by
  induction i generalizing n with
  | zero => rfl
  | succ i ih => have := N.place_grows i; rw [digitBelow, if_neg (by omega), ih (by omega)]

theorem digitBelow_eq {i n} (lt : n < N.place i) (p) : N.digitBelow i n p = N.digitBelow n n p :=
  same_length (F := (N.digitBelow · n p)) lt fun j lt => by
    simp only [digitBelow, Nat.mod_eq_of_lt lt]
    split
    next e => rw [e, Nat.div_eq_of_lt lt, digitBelow_high (Nat.le_refl _)]
    next => rfl

theorem leastBelow_eq {i n} (lt : n < N.place i) : N.leastBelow i n = N.leastBelow n n :=
  same_length (F := (N.leastBelow · n)) lt fun j lt => by simp [leastBelow, Nat.mod_eq_of_lt lt]

theorem leastBelow_lt (i n) : N.leastBelow i n < N.place i := by
  induction i generalizing n with
  | zero => simp [leastBelow]
  | succ i ih =>
    have := N.place_grows i
    have := ih (n % N.place i)
    rw [leastBelow]; split <;> omega

theorem leastBelow_zero (i) : N.leastBelow i 0 = 0 := by induction i <;> simp [leastBelow, *]

end Numerals

/-- Track 0 has the digit `d` at the place that is track 1. The state is the digit found there. -/
def Rel.hasDigit (N : Numerals) (d : Nat) : Rel N :=
  .of (φ := fun ρ => N.digitBelow (ρ.get 0) (ρ.get 0) (ρ.get 1) = d)
    (.small 2 (none : Option Nat)
      (fun s c =>
        if c.get 1 = 0 then s else Option.some (if s = none ∧ c.get 1 = 1 then c.get 0 else 0))
      (·.getD 0 == d))
    fun i ρ fits => (Machine.run_iff (fun s i (ρ : Point) => (match s with
        | none => N.digitBelow i (ρ.get 0) (ρ.get 1)
        | Option.some e => if ρ.get 1 = 0 then e else 0) = d)
      (fun s ρ fits => by cases s <;> simp [Machine.small, fits.zero, Numerals.digitBelow])
      (fun s i ρ _ => by
        have pos := N.place_pos i
        have zero := eq_iff_parts (N.place i) (ρ.get 1) 0
        have one := eq_iff_parts (N.place i) (ρ.get 1) (N.place i)
        have low := @Nat.mod_eq_of_lt (ρ.get 1) (N.place i)
        have high := @Numerals.digitBelow_high N i (ρ.get 0 % N.place i) (ρ.get 1)
        have small := @Nat.div_eq_zero_iff_lt (N.place i) (ρ.get 1) pos
        have same : ρ.get 1 = N.place i → ρ.get 0 / ρ.get 1 = ρ.get 0 / N.place i := congrArg _
        simp only [Nat.zero_div, Nat.zero_mod, Nat.div_self pos, Nat.mod_self] at zero one
        simp only [Machine.small, List.range_succ, List.range_zero, List.nil_append,
          List.cons_append, List.map, Point.get_zero, Point.get_succ, column, get_lower,
          Numerals.digitBelow]
        generalize ρ.get 1 / N.place i = q, ρ.get 1 % N.place i = r, ρ.get 0 / N.place i = e,
          ρ.get 0 % N.place i = n, ρ.get 0 / ρ.get 1 = e' at *
        cases s <;> grind) _ i ρ fits).trans (by simp [Machine.small, N.digitBelow_eq (fits 0)])

def Rel.digit (N : Numerals) : Rel N := (List.range N.radix).foldr
  (fun d rest => ((hasDigit N d).and fun _ => .eq (.track 2) (.int d)).or rest) (.const N false)

theorem Value.Is.digit (ha : a.Is f) (hb : b.Is g) :
    (Value.call (.digit N) (.cons a (.cons b .nil))).Is fun e => N.digit (f e) (g e) :=
  .call₂ N.digit ha hb fun x y v => by
    unfold Rel.digit
    induction List.range N.radix with
    | nil => exact nofun
    | cons d rest ih =>
      rintro (⟨(digit : N.digitBelow x x y = d), e⟩ | h)
      · simp at e; simp [Numerals.digit, digit, e]
      · exact ih h

/-- Track 1 is the least place of track 0. State 0 is before that place, 1 after it, and 2 dead. -/
def Rel.leastPlace (N : Numerals) : Rel N :=
  .of (φ := fun ρ => 0 < ρ.get 1 ∧ N.leastBelow (ρ.get 0) (ρ.get 0) = ρ.get 1)
    (.small 2 0 (fun s c =>
      if s = 0 ∧ c.get 1 = 0 then 0
      else if s = 0 ∧ c.get 1 = 1 ∧ c.get 0 ≠ 0 ∨ s = 1 ∧ c.get 0 = 0 ∧ c.get 1 = 0 then 1 else 2)
      (· == 1))
    fun i ρ fits => (Machine.run_iff (fun s i (ρ : Point) =>
        s = 0 ∧ 0 < ρ.get 1 ∧ N.leastBelow i (ρ.get 0) = ρ.get 1 ∨ s = 1 ∧ ρ.get 0 = 0 ∧ ρ.get 1 = 0)
      (fun s ρ fits => by simp [Machine.small, fits.zero])
      (fun s i ρ _ => by
        have pos := N.place_pos i
        have empty := eq_iff_parts (N.place i) (ρ.get 0) 0
        have zero := eq_iff_parts (N.place i) (ρ.get 1) 0
        have one := eq_iff_parts (N.place i) (ρ.get 1) (N.place i)
        have low := @Nat.mod_eq_of_lt (ρ.get 1) (N.place i)
        have small := @Nat.div_eq_zero_iff_lt (N.place i) (ρ.get 1) pos
        have := N.leastBelow_lt i (ρ.get 0 % N.place i)
        have := N.leastBelow_zero i
        simp only [Nat.zero_div, Nat.zero_mod, Nat.div_self pos, Nat.mod_self] at empty zero one
        simp only [Machine.small, List.range_succ, List.range_zero, List.nil_append,
          List.cons_append, List.map, Point.get_zero, Point.get_succ, column, get_lower,
          Numerals.leastBelow]
        generalize ρ.get 1 / N.place i = q, ρ.get 1 % N.place i = r, ρ.get 0 / N.place i = e,
          ρ.get 0 % N.place i = n at *
        grind (splits := 40)) _ i ρ fits).trans (by simp [Machine.small, N.leastBelow_eq (fits 0)])

theorem Value.Is.leastPlace (ha : a.Is f) :
    (Value.call (.leastPlace N) (.cons a .nil)).Is fun e => N.leastPlace (f e) :=
  .call₁ N.leastPlace ha fun _ _ h => congrArg Nat.cast h.2

/-- The automaton of a certificate, on its first `n` tracks. -/
def Rel.table (N : Numerals) (n : Nat) (targets accepting : Array Nat) : Rel N :=
  .raw N ((Dfa.mk (List.range n) (N.radix ^ n) targets (accepting.map (· == 1))).machine N)

end Modnim

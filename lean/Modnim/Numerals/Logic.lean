import Modnim.Numerals.Linear

/-! # From formulas to relations

Variables are numbered from the innermost, and each stands for a form in the tracks. A formula gives
a relation on which it is surely true, and one on which it is surely false. So where the evidence
says nothing of a game, nothing is concluded. An export builds the test of its claim, and the proof
that it is right, from the lemmas named `….Is.…`. -/

namespace Modnim

def Test (N : Numerals) := Bool → List Form → Rel N

/-- A term adds some tracks, and goes on with their number and with its value. -/
def Value (N : Numerals) := List Form → (Nat → Form → Rel N) → Rel N

/-- Natural numbers, each of which goes on a track. -/
def Arguments (N : Numerals) := List Form → (Nat → List Nat → Rel N) → Rel N

variable {N : Numerals}

def values (σ : List Form) (ρ : Point) : List Int := σ.map (·.at' ρ)

def shifted (n : Nat) (σ : List Form) : List Form := σ.map (·.shift n)

@[simp] theorem values_shifted (σ aux ρ) :
    values (shifted aux.length σ) (aux ++ ρ) = values σ ρ := by simp [values, shifted]

def Test.Is (c : Test N) (φ : List Int → Prop) : Prop :=
  ∀ yes σ ρ, (c yes σ).holds ρ → (φ (values σ ρ) ↔ yes)

def Value.Is (a : Value N) (f : List Int → Int) : Prop :=
  ∀ σ k ρ, (a σ k).holds ρ → ∃ (aux : Point) (x : Form),
    x.at' (aux ++ ρ) = f (values σ ρ) ∧ (k aux.length x).holds (aux ++ ρ)

def Arguments.Is (a : Arguments N) (f : List Int → List Int) : Prop :=
  ∀ σ k ρ, (a σ k).holds ρ → ∃ (aux : Point) (tracks : List Nat),
    (tracks.map (aux ++ ρ).get).map Nat.cast = f (values σ ρ) ∧
      (k aux.length tracks).holds (aux ++ ρ)

/-- The numbers are natural, and in the relation. -/
def Member (r : Rel N) (numbers : List Int) : Prop :=
  ∃ ρ : Point, ρ.map Nat.cast = numbers ∧ r.holds ρ

theorem member_cast {r : Rel N} {ρ : Point} : Member r (ρ.map Nat.cast) ↔ r.holds ρ :=
  ⟨fun ⟨_, e, h⟩ => (List.map_inj_right fun _ _ => Int.ofNat_inj.1).1 e ▸ h, fun h => ⟨ρ, rfl, h⟩⟩

theorem Member.natural {r : Rel N} {numbers} (h : Member r numbers) (i) : 0 ≤ numbers.getD i 0 := by
  obtain ⟨ρ, rfl, _⟩ := h
  rw [List.getD_eq_getElem?_getD, List.getElem?_map]
  cases ρ[i]? <;> simp

variable {a b : Value N} {f g : List Int → Int} {c d : Test N} {φ ψ : List Int → Prop}
  {args : Arguments N} {fs : List Int → List Int}

theorem Value.Is.congr (h : a.Is f) (same : ∀ e, g e = f e) : a.Is g := funext same ▸ h

theorem Test.Is.congr (h : c.Is φ) (same : ∀ e, ψ e ↔ φ e) : c.Is ψ :=
  (funext fun e => propext (same e) : ψ = φ) ▸ h

namespace Value

def var (i : Nat) : Value N := fun σ k => k 0 (σ.getD i (.int 0))
def int (n : Int) : Value N := fun _ k => k 0 (.int n)
def add (a b : Value N) : Value N := fun σ k =>
  a σ fun n x => b (shifted n σ) fun m y => k (m + n) ((x.shift m).add y)
def times (factor : Int) (a : Value N) : Value N := fun σ k => a σ fun n x => k n (x.times factor)
def choose (c : Test N) (a b : Value N) : Value N := fun σ k =>
  ((c true σ).and fun _ => a σ k).or ((c false σ).and fun _ => b σ k)

/-- Gives `out` of the term and its quotient, which is a track or one less than its opposite. -/
def divide (out : Form → Form → Form) (a : Value N) (by' : Int) : Value N := fun σ k =>
  a σ fun n x =>
    let x := x.shift 1
    let guess (q : Form) := Rel.some <|
      (Rel.le (q.times by') x).and fun _ =>
        (Rel.le (x.add (.int 1)) ((q.add (.int 1)).times by')).and fun _ => k (n + 1) (out x q)
    (guess (.track 0)).or (guess ((Form.int (-1)).sub (.track 0)))

/-- The function with the given graph, whose last track is the result. -/
def call (graph : Rel N) (args : Arguments N) : Value N := fun σ k => args σ fun n tracks =>
  ((graph.rename (tracks.map (· + 1) ++ [0])).and fun _ => k (n + 1) (.track 0)).some

theorem Is.var (i) : (var i : Value N).Is fun e => e.getD i 0 := fun σ _ ρ h =>
  ⟨[], _, by simp only [values, List.getD_eq_getElem?_getD, List.getElem?_map]
             cases σ[i]? <;> simp, h⟩

theorem Is.int (n) : (int n : Value N).Is fun _ => n := fun _ _ _ h => ⟨[], _, by simp, h⟩

theorem Is.add (ha : a.Is f) (hb : b.Is g) : (a.add b).Is fun e => f e + g e := fun _ _ _ h => by
  obtain ⟨aux, x, hx, h⟩ := ha _ _ _ h
  obtain ⟨more, y, hy, h⟩ := hb _ _ _ h
  exact ⟨more ++ aux, (x.shift more.length).add y, by simp [hx, hy], by simpa using h⟩

theorem Is.times (k) (ha : a.Is f) : (times k a).Is fun e => k * f e := fun _ _ _ h =>
  let ⟨aux, x, hx, h⟩ := ha _ _ _ h
  ⟨aux, x.times k, by simp [hx], h⟩

theorem Is.neg (ha : a.Is f) : (Value.times (-1) a).Is fun e => -f e :=
  (ha.times (-1)).congr (by omega)

theorem Is.sub (ha : a.Is f) (hb : b.Is g) : (a.add (Value.times (-1) b)).Is fun e => f e - g e :=
  ha.add hb.neg

theorem Is.ite [∀ e, Decidable (φ e)] (hc : c.Is φ) (ha : a.Is f) (hb : b.Is g) :
    (choose c a b).Is fun e => if φ e then f e else g e := by
  rintro σ k ρ (⟨test, h⟩ | ⟨test, h⟩)
  · simpa [hc _ _ _ test] using ha _ _ _ h
  · simpa [hc _ _ _ test] using hb _ _ _ h

private theorem Is.divide {out} (result : Int → Int → Int) (ha : a.Is f) (k : Int)
    (gives : ∀ x q ρ, (out x q).at' ρ = result (x.at' ρ) (q.at' ρ)) :
    (divide out a k).Is fun e => result (f e) (f e / k) := fun σ _ ρ h => by
  obtain ⟨aux, x, hx, h⟩ := ha _ _ _ h
  have quotient {x q : Int} (low : k * q ≤ x) (high : x + 1 ≤ k * (q + 1)) : x / k = q := by
    rw [Int.mul_add] at high
    exact ((Int.ediv_emod_unique (r := x - k * q) (by omega)).2 (by omega)).1
  obtain ⟨q, low, high, h⟩ | ⟨q, low, high, h⟩ := h <;> refine ⟨q :: aux, _, ?_, h⟩ <;>
    simp only [Rel.holds_le, Form.times_at, Form.add_at, Form.int_at] at low high <;>
    rw [List.cons_append, gives, ← quotient low high, Form.shift_one, hx]

theorem Is.div (ha : a.Is f) (k) : (Value.divide (fun _ q => q) a k).Is fun e => f e / k :=
  ha.divide (fun _ q => q) k (by simp)

theorem Is.mod (ha : a.Is f) (k) :
    (Value.divide (fun x q => x.sub (q.times k)) a k).Is fun e => f e % k :=
  (ha.divide (fun x q => x - k * q) k (by simp)).congr fun _ => Int.emod_def ..

theorem Is.call {graph : Rel N} (F : List Int → Int) (h : args.Is fs)
    (only : ∀ (ρ : Point) (v : Nat), graph.holds (ρ ++ [v]) → (∃ e, ρ.map Nat.cast = fs e) →
      F (ρ.map Nat.cast) = v) :
    (call graph args).Is fun e => F (fs e) := fun _ _ _ holds => by
  obtain ⟨aux, tracks, e, v, member, holds⟩ := h _ _ _ holds
  refine ⟨v :: aux, _, ?_, holds⟩
  simp only [← e]
  rw [only _ v (by simpa [Function.comp_def] using member) ⟨_, e⟩]
  simp

end Value

namespace Arguments

def nil : Arguments N := fun _ k => k 0 []

def cons (a : Value N) (rest : Arguments N) : Arguments N := fun σ k => a σ fun n x =>
  let next n t := rest (shifted n σ) fun m tracks => k (m + n) ((t + m) :: tracks)
  match x with
  | ⟨[(t, 1)], 0⟩ => next n t
  | _ => ((Rel.eq (.track 0) (x.shift 1)).and fun _ => next (n + 1) 0).some

theorem Is.nil : (nil : Arguments N).Is fun _ => [] := fun _ _ _ h => ⟨[], [], rfl, h⟩

theorem Is.cons (ha : a.Is f) (hr : args.Is fs) : (cons a args).Is fun e => f e :: fs e := by
  intro σ k ρ h
  obtain ⟨aux, x, hx, h⟩ := ha _ _ _ h
  obtain ⟨aux, t, ht, h⟩ : ∃ (aux : Point) (t : Nat), (aux ++ ρ).get t = f (values σ ρ) ∧
      (args (shifted aux.length σ) fun m tracks =>
        k (m + aux.length) ((t + m) :: tracks)).holds (aux ++ ρ) := by
    simp only at h
    split at h
    next t => exact ⟨aux, t, (Form.track_at ..).symm.trans hx, h⟩
    next =>
      obtain ⟨v, e, h⟩ := h
      exact ⟨v :: aux, 0, by simpa [hx] using e, h⟩
  obtain ⟨more, tracks, e, h⟩ := hr _ _ _ h
  exact ⟨more ++ aux, (t + more.length) :: tracks, by simpa [ht] using e, by simpa using h⟩

end Arguments

def Rel.signed (yes : Bool) (r : Rel N) : Rel N := bif yes then r else r.not

@[simp] theorem Rel.holds_signed {yes} {r : Rel N} {ρ} :
    (r.signed yes).holds ρ ↔ (r.holds ρ ↔ yes) := by cases yes <;> simp [signed]

namespace Test

def const (value : Bool) : Test N := fun yes _ => .const N (value == yes)
def not (c : Test N) : Test N := fun yes => c (!yes)
def and (c d : Test N) : Test N := fun yes σ =>
  bif yes then (c true σ).and fun _ => d true σ else (c false σ).or (d false σ)
def sign (a : Value N) (equal : Bool) : Test N := fun yes σ => a σ fun _ x =>
  (bif equal then Rel.eq (.int 0) x else Rel.le (.int 0) x).signed yes
def some (c : Test N) : Test N := fun yes σ =>
  ((c yes (.track 0 :: shifted 1 σ)).signed yes).some.signed yes
def member (r : Rel N) (args : Arguments N) : Test N := fun yes σ =>
  args σ fun _ tracks => (r.rename tracks).signed yes
def iff (c d : Test N) : Test N := fun yes σ =>
  ((c true σ).and fun _ => d yes σ).or ((c false σ).and fun _ => d (!yes) σ)
def mem (a : Value N) (items : List Int) : Test N := fun yes σ => a σ fun _ x =>
  (items.foldr (fun item rest => (Rel.eq x (.int item)).or rest) (.const N false)).signed yes

theorem Is.true : (const true : Test N).Is fun _ => True := fun _ _ _ h => by simpa [const] using h

theorem Is.false : (const false : Test N).Is fun _ => False := fun _ _ _ h => by
  simpa [const] using h

theorem Is.not (hc : c.Is φ) : c.not.Is fun e => ¬ φ e := fun _ _ _ h => by simp [hc _ _ _ h]

theorem Is.and (hc : c.Is φ) (hd : d.Is ψ) : (c.and d).Is fun e => φ e ∧ ψ e
  | .true, _, _, ⟨x, y⟩ => by simp [hc _ _ _ x, hd _ _ _ y]
  | .false, _, _, .inl x => by simp [hc _ _ _ x]
  | .false, _, _, .inr y => by simp [hd _ _ _ y]

theorem Is.imp (hc : c.Is φ) (hd : d.Is ψ) : (c.and d.not).not.Is fun e => φ e → ψ e :=
  (hc.and hd.not).not.congr (by simp)

theorem Is.or (hc : c.Is φ) (hd : d.Is ψ) : (c.not.and d.not).not.Is fun e => φ e ∨ ψ e :=
  (hc.not.imp hd).congr fun _ => Classical.or_iff_not_imp_left

theorem Is.iff (hc : c.Is φ) (hd : d.Is ψ) : (c.iff d).Is fun e => φ e ↔ ψ e
  | _, _, _, .inl ⟨x, y⟩ | _, _, _, .inr ⟨x, y⟩ => by simp [hc _ _ _ x, hd _ _ _ y]

theorem Is.le (ha : a.Is f) (hb : b.Is g) :
    (sign (b.add (.times (-1) a)) .false).Is fun e => f e ≤ g e := fun _ _ _ h => by
  obtain ⟨_, _, value, h⟩ := hb.sub ha _ _ _ h
  simpa [value] using h

theorem Is.lt (ha : a.Is f) (hb : b.Is g) :
    (sign (a.add (.times (-1) b)) .false).not.Is fun e => f e < g e :=
  (Is.le hb ha).not.congr (by simp)

theorem Is.eq (ha : a.Is f) (hb : b.Is g) :
    (sign (b.add (.times (-1) a)) .true).Is fun e => f e = g e := fun _ _ _ h => by
  obtain ⟨_, _, value, h⟩ := hb.sub ha _ _ _ h
  simp only [cond_true, Rel.holds_signed, Rel.holds_eq, Form.int_at, value] at h
  rw [← h]; omega

theorem Is.ne (ha : a.Is f) (hb : b.Is g) :
    (sign (b.add (.times (-1) a)) .true).not.Is fun e => f e ≠ g e := (Is.eq ha hb).not

theorem Is.mem (ha : a.Is f) (items) : (mem a items).Is fun e => f e ∈ items := fun _ _ _ h => by
  obtain ⟨_, _, value, sign⟩ := ha _ _ _ h
  rw [← Rel.holds_signed.1 sign]
  clear h sign
  induction items with
  | nil => simp
  | cons _ _ ih => exact List.mem_cons.trans (or_congr (by simp [value]) ih)

theorem Is.dvd (k) (ha : a.Is f) :
    (Test.mem (.divide (fun x q => x.sub (q.times k)) a k) [0]).Is fun e => k ∣ f e :=
  (Is.mem (ha.mod k) [0]).congr (by simp [Int.dvd_iff_emod_eq_zero])

theorem Is.some (hc : c.Is φ) : c.some.Is fun e => ∃ x : Int, 0 ≤ x ∧ φ (x :: e) := by
  intro yes σ ρ h
  have inner (x : Nat) (h : (c yes (.track 0 :: shifted 1 σ)).holds (x :: ρ)) :
      φ (x :: values σ ρ) ↔ yes := by
    simpa [values, shifted, Function.comp_def] using hc _ _ _ h
  cases yes <;> simp [Test.some] at h
  · simp only [Bool.false_eq_true, iff_false]
    rintro ⟨x, natural, holds⟩
    obtain ⟨x, rfl⟩ := Int.eq_ofNat_of_zero_le natural
    simpa [holds] using inner x (h x)
  · obtain ⟨x, h⟩ := h
    exact iff_of_true ⟨x, by omega, (inner x h).2 rfl⟩ rfl

theorem Is.all (hc : c.Is φ) : c.not.some.not.Is fun e => ∀ x : Int, 0 ≤ x → φ (x :: e) :=
  hc.not.some.not.congr (by simp)

theorem Is.member (r : Rel N) (h : args.Is fs) : (member r args).Is fun e => Member r (fs e) :=
  fun _ _ _ holds => by
    obtain ⟨_, _, e, holds⟩ := h _ _ _ holds
    simp only [← e, member_cast]
    simpa using holds

/-- The relation on which a formula in `n` variables is surely true. -/
def Is.relation (_ : c.Is φ) (n : Nat) : Rel N := c .true ((List.range n).map .track)

theorem Is.relation_sound (hc : c.Is φ) {n ρ} (h : (hc.relation n).holds ρ) :
    φ ((List.range n).map fun t => ρ.get t) := by
  simpa [values, Function.comp_def] using hc _ _ _ h

/-- The checker of sentences is sound. -/
theorem Is.sentence (hc : c.Is φ) (check : (c .true []).always = .true) : φ [] :=
  (hc _ [] [] (Rel.always_sound check [])).2 rfl

end Test
end Modnim

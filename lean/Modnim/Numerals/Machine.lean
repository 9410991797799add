import Std.Data.HashMap
import Modnim.Numbers
import Modnim.Numerals.Places

/-! # Automata that read numbers side by side, from their most significant digits down -/

namespace Modnim

/-- The value of each track. Those beyond the list are 0. -/
abbrev Point := List Nat

def Point.get (ρ : Point) (track : Nat) : Nat := ρ.getD track 0

@[simp] theorem Point.get_zero (x) (ρ : Point) : get (x :: ρ) 0 = x := rfl
@[simp] theorem Point.get_succ (x) (ρ : Point) (t) : get (x :: ρ) (t + 1) = ρ.get t := rfl

abbrev Column := Nat → Nat

variable (N : Numerals)

/-- `i` digits are enough for each track. -/
def Fits (i : Nat) (ρ : Point) : Prop := ∀ t, ρ.get t < N.place i

def column (i : Nat) (ρ : Point) : Column := fun t => ρ.get t / N.place i

def lower (i : Nat) (ρ : Point) : Point := ρ.map (· % N.place i)

variable {N}

@[simp] theorem get_lower (i ρ t) : (lower N i ρ).get t = ρ.get t % N.place i := by
  simp only [lower, Point.get, List.getD_eq_getElem?_getD, List.getElem?_map]
  cases ρ[t]? <;> simp

theorem fits_lower (i ρ) : Fits N i (lower N i ρ) := fun t =>
  get_lower i ρ t ▸ Nat.mod_lt _ (N.place_pos i)

theorem Fits.mono {i j ρ} (fits : Fits N i ρ) (le : i ≤ j) : Fits N j ρ := fun t =>
  Nat.lt_of_lt_of_le (fits t) (N.place_mono le)

theorem Fits.cons {i x ρ} (lt : x < N.place i) (fits : Fits N i ρ) : Fits N i (x :: ρ)
  | 0 => lt
  | t + 1 => fits t

theorem Fits.zero {ρ} (fits : Fits N 0 ρ) (t) : ρ.get t = 0 := by simpa using fits t

theorem Fits.column {i ρ} (fits : Fits N i ρ) : column N i ρ = fun _ => 0 :=
  funext fun t => Nat.div_eq_of_lt (fits t)

theorem Fits.lower {i ρ} (fits : Fits N i ρ) : lower N i ρ = ρ :=
  List.ext_getElem (by simp [Modnim.lower]) fun t _ lt => by
    simpa [Modnim.lower] using Nat.mod_eq_of_lt (by simpa [Point.get, lt] using fits t)

theorem exists_fits (N) (ρ : Point) : ∃ i, Fits N i ρ := by
  induction ρ with
  | nil => exact ⟨0, by simp [Fits, Point.get]⟩
  | cons x ρ ih =>
    obtain ⟨i, fits⟩ := ih
    exact ⟨i + x, .cons (by have := N.lt_place (i + x); omega) (fits.mono (by omega))⟩

/-- An automaton with any states, which sees a `view` of each column of digits. -/
structure Machine (σ τ : Type) where
  tracks : List Nat
  view : Column → τ
  sees : ∀ c c' : Column, (∀ t ∈ tracks, c t = c' t) → view c = view c'
  start : σ
  step : σ → τ → σ
  accepts : σ → Bool

namespace Machine
variable {σ τ : Type}

/-- Whether it accepts the last `i` digits, from the state `s`. -/
def run (M : Machine σ τ) (N : Numerals) (s : σ) : Nat → Point → Bool
  | 0, _ => M.accepts s
  | i + 1, ρ => run M N (M.step s (M.view (column N i ρ))) i (lower N i ρ)

def Is (M : Machine σ τ) (N : Numerals) (φ : Point → Prop) : Prop :=
  ∀ i ρ, Fits N i ρ → (M.run N M.start i ρ = true ↔ φ ρ)

/-- An automaton is right if each state has a meaning that its transitions keep. -/
theorem run_iff {M : Machine σ τ} (Means : σ → Nat → Point → Prop)
    (last : ∀ s ρ, Fits N 0 ρ → (M.accepts s = true ↔ Means s 0 ρ))
    (next : ∀ s i ρ, Fits N (i + 1) ρ →
      (Means (M.step s (M.view (column N i ρ))) i (lower N i ρ) ↔ Means s (i + 1) ρ))
    (s i ρ) (fits : Fits N i ρ) : M.run N s i ρ = true ↔ Means s i ρ := by
  induction i generalizing s ρ with
  | zero => exact last s ρ fits
  | succ i ih => exact (ih _ _ (fits_lower i ρ)).trans (next s i ρ fits)

end Machine

/-- The number of a column. -/
def letter (radix : Nat) (tracks : List Nat) (c : Column) : Nat :=
  tracks.foldr (fun t rest => c t + radix * rest) 0

def columnOf (radix : Nat) : List Nat → Nat → Column
  | [], _, _ => 0
  | t :: tracks, l, u => if u = t then l % radix else columnOf radix tracks (l / radix) u

theorem letter_congr {radix tracks} {c c' : Column} (same : ∀ t ∈ tracks, c t = c' t) :
    letter radix tracks c = letter radix tracks c' := by
  induction tracks <;> simp_all [letter]

theorem letter_spec {radix} (tracks) {c : Column} (digits : ∀ t, c t < radix) :
    letter radix tracks c < radix ^ tracks.length ∧
      ∀ t ∈ tracks, columnOf radix tracks (letter radix tracks c) t = c t := by
  induction tracks with
  | nil => simp [letter]
  | cons t tracks ih =>
    have lt := digits t
    rw [letter, List.foldr_cons, ← letter]
    refine ⟨?_, fun u mem => ?_⟩
    · have := Nat.mul_le_mul_left radix (Nat.succ_le_of_lt ih.1)
      rw [Nat.mul_succ] at this
      rw [List.length_cons, Nat.pow_succ']; omega
    · rw [columnOf]
      split
      · simp [*, Nat.mod_eq_of_lt lt]
      · rw [Nat.add_mul_div_left _ _ (by omega), Nat.div_eq_of_lt lt, Nat.zero_add]
        exact ih.2 u (by simp_all)

/-- An automaton as a table. It starts in state 0. -/
structure Dfa where
  tracks : List Nat
  letters : Nat
  targets : Array Nat
  accepting : Array Bool

@[inline] def Dfa.next (D : Dfa) (q l : Nat) : Nat := D.targets.getD (q * D.letters + l) 0

@[inline] def Dfa.accepts (D : Dfa) (q : Nat) : Bool := D.accepting.getD q false

def Dfa.machine (D : Dfa) (N : Numerals) : Machine Nat Nat :=
  ⟨D.tracks, letter N.radix D.tracks, fun _ _ => letter_congr, 0, D.next, D.accepts⟩

/-- Numbers the rows in order of first appearance. -/
private def number {α} [BEq α] [Hashable α] (size : Nat) (row : Nat → α) : Array Nat × Nat :=
  let (numbers, seen) := size.fold (init := (#[], ({} : Std.HashMap α Nat))) fun i _ (all, seen) =>
    let fresh := seen.size
    let (old, seen) := seen.getThenInsertIfNew? (row i) fresh
    (all.push (old.getD fresh), seen)
  (numbers, seen.size)

/-- The least automaton with the same language, and the state of it that each state becomes. It is
not trusted. -/
def Dfa.minimal (D : Dfa) : Dfa × Array Nat := Id.run do
  let size := D.accepting.size
  let mut (classes, count) := number size D.accepts
  repeat
    let (finer, more) := number size fun q =>
      (Array.ofFn (n := D.letters) fun l => classes[D.next q l]!).push classes[q]!
    if more == count then break
    (classes, count) := (finer, more)
  let mut targets := #[]
  let mut accepting := #[]
  for q in [0:size] do
    if classes[q]! == accepting.size then
      accepting := accepting.push (D.accepts q)
      for l in [0:D.letters] do targets := targets.push classes[D.next q l]!
  return ({ D with targets, accepting }, classes)

namespace Machine
variable {σ τ : Type} [BEq σ] [Hashable σ]

/-- The states that can be reached, and their table. It is not trusted. -/
def explore (M : Machine σ τ) (views : Array τ) : Array σ × Dfa := Id.run do
  let mut states := #[M.start]
  let mut places : Std.HashMap σ Nat := {(M.start, 0)}
  let mut targets := #[]
  let mut done := 0
  repeat
    let some s := states[done]? | break
    for view in views do
      let next := M.step s view
      let (old, more) := places.getThenInsertIfNew? next states.size
      places := more
      targets := targets.push (old.getD states.size)
      if old.isNone then states := states.push next
    done := done + 1
  return (states, ⟨M.tracks, views.size, targets, states.map M.accepts⟩)

/-- Whether `D` does in state `classes[i]` what `M` does in `states[i]`. -/
def confirms (M : Machine σ τ) (views : Array τ) (states : Array σ) (full D : Dfa)
    (classes : Array Nat) : Bool :=
  D.tracks == M.tracks && states[0]? == some M.start && classes.getD 0 0 == 0 &&
  allBelow (n := states.size) fun i => states[i]?.any fun s =>
    D.accepts (classes.getD i 0) == M.accepts s &&
    allBelow (n := views.size) fun l => views[l]?.any fun view =>
      let j := full.next i l
      states[j]? == some (M.step s view) && classes.getD j 0 == D.next (classes.getD i 0) l

def views (M : Machine σ τ) (N : Numerals) : Array τ :=
  (Array.range (N.radix ^ M.tracks.length)).map fun l => M.view (columnOf N.radix M.tracks l)

omit [Hashable σ] in
theorem confirms_sound [LawfulBEq σ] {M : Machine σ τ} {states full D classes φ}
    (check : M.confirms (M.views N) states full D classes = true) (right : M.Is N φ) :
    (D.machine N).Is N φ := by
  simp only [confirms, Bool.and_eq_true, beq_iff_eq, allBelow_iff, Option.any_eq_true] at check
  obtain ⟨⟨⟨tracks, start⟩, zero⟩, each⟩ := check
  suffices ∀ i ρ j s, Fits N i ρ → states[j]? = some s →
      (D.machine N).run N (classes.getD j 0) i ρ = M.run N s i ρ from
    fun i ρ fits => by rw [← right i ρ fits, ← this i ρ 0 _ fits start, zero]; rfl
  intro i
  induction i with
  | zero =>
    intro ρ j s _ state
    obtain ⟨_, e, accepts, _⟩ := each j (Array.getElem?_eq_some_iff.1 state).1
    exact Option.some.inj (e.symm.trans state) ▸ accepts
  | succ i ih =>
    intro ρ j s fits state
    obtain ⟨s', e, _, steps⟩ := each j (Array.getElem?_eq_some_iff.1 state).1
    obtain rfl := Option.some.inj (e.symm.trans state)
    have ⟨lt, same⟩ := letter_spec M.tracks (c := column N i ρ) fun t => N.digit_lt (fits t)
    obtain ⟨view, seen, next, number⟩ := steps _ (by simpa [views] using lt)
    obtain rfl : M.view (column N i ρ) = view := by
      simpa [views, Array.getElem?_range, lt, M.sees _ _ same] using seen
    rw [run, run, ← ih _ _ _ (fits_lower i ρ) next, number, ← tracks]
    rfl

end Machine

/-- A relation, with an automaton that is proved to recognise it, unless its making has failed. -/
structure Rel (N : Numerals) where
  holds : Point → Prop
  dfa : Option { D : Dfa // (D.machine N).Is N holds }

def Machine.compile {σ τ} [BEq σ] [LawfulBEq σ] [Hashable σ] (M : Machine σ τ) {φ}
    (right : M.Is N φ) : Option { D : Dfa // (D.machine N).Is N φ } :=
  let views := M.views N
  let (states, full) := M.explore views
  let (D, classes) := full.minimal
  if check : M.confirms views states full D classes then some ⟨D, confirms_sound check right⟩
  else none

end Modnim

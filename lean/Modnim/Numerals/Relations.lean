import Modnim.Numerals.Inclusion

/-! # Relations are closed under the connectives and under ∃ -/

namespace Modnim
variable {N : Numerals}

def Dfa.product (N : Numerals) (op : Bool → Bool → Bool) (D E : Dfa) :
    Machine (Nat × Nat) (Nat × Nat) where
  tracks := (D.tracks ++ E.tracks).eraseDups
  view c := (letter N.radix D.tracks c, letter N.radix E.tracks c)
  sees c c' same := by
    rw [letter_congr (c' := c') fun t mem => same t (by simp [mem]),
      letter_congr (c := c) (c' := c') fun t mem => same t (by simp [mem])]
  start := (0, 0)
  step s l := (D.next s.1 l.1, E.next s.2 l.2)
  accepts s := op (D.accepts s.1) (E.accepts s.2)

theorem Dfa.product_run (op) (D E : Dfa) (p q i ρ) : (D.product N op E).run N (p, q) i ρ =
    op ((D.machine N).run N p i ρ) ((E.machine N).run N q i ρ) := by
  induction i generalizing p q ρ with
  | zero => rfl
  | succ i ih => exact ih ..

def Dfa.isEmpty (N : Numerals) (D : Dfa) : Bool :=
  !D.accepts 0 && allBelow (D.next 0 · == 0) (N.radix ^ D.tracks.length)

theorem Dfa.isEmpty_sound {D : Dfa} {φ} (right : (D.machine N).Is N φ) (empty : D.isEmpty N = true)
    (ρ) : ¬ φ ρ := by
  obtain ⟨i, fits⟩ := exists_fits N ρ
  simp only [isEmpty, Bool.and_eq_true, Bool.not_eq_true', allBelow_iff, beq_iff_eq] at empty
  rw [← right i ρ fits, Bool.not_eq_true]
  induction i generalizing ρ with
  | zero => exact empty.1
  | succ i ih =>
    have := empty.2 _ (letter_spec D.tracks (c := column N i ρ) fun t => N.digit_lt (fits t)).1
    exact (congrArg ((D.machine N).run N · i _) this).trans (ih _ (fits_lower i ρ))

/-- It accepts all numerals on one track, and no other string of digits. -/
def wellFormed (N : Numerals) (t : Nat) : Machine (Option Bool) Nat where
  tracks := [t]
  view c := c t
  sees _ _ same := same t (by simp)
  start := some false
  step s d := s.bind (N.after · d)
  accepts s := s.any fun tight => 0 < N.bound tight 0

theorem wellFormed_is (t) : (wellFormed N t).Is N fun _ => True := fun i ρ fits =>
  (Machine.run_iff (fun s i ρ => ∃ tight, s = some tight ∧ ρ.get t < N.bound tight i)
    (fun s ρ fits => by cases s <;> simp [wellFormed, fits.zero])
    (fun s i ρ _ => by cases s <;> simp [wellFormed, N.lt_bound, column]) _ i ρ fits).trans
    (iff_true_intro ⟨false, rfl, fits t⟩)

namespace Rel

def congr (r : Rel N) (φ : Point → Prop) (same : ∀ ρ, r.holds ρ ↔ φ ρ) : Rel N :=
  ⟨φ, r.dfa.map fun D => ⟨D.1, fun i ρ fits => (D.2 i ρ fits).trans (same ρ)⟩⟩

/-- The second side is not built if the first is empty. -/
def and (r : Rel N) (s : Unit → Rel N) : Rel N where
  holds ρ := r.holds ρ ∧ (s ()).holds ρ
  dfa := r.dfa.bind fun D =>
    if empty : D.1.isEmpty N then
      some ⟨D.1, fun i ρ fits => by simp [D.2 i ρ fits, Dfa.isEmpty_sound D.2 empty ρ]⟩
    else (s ()).dfa.bind fun E => (D.1.product N (· && ·) E.1).compile fun i ρ fits => by
      rw [← D.2 i ρ fits, ← E.2 i ρ fits, ← Bool.and_eq_true_iff]
      exact Bool.eq_iff_iff.1 (Dfa.product_run ..)

def tidyTracks (r : Rel N) : List Nat → { s : Rel N // ∀ ρ, s.holds ρ ↔ r.holds ρ }
  | [] => ⟨r, fun _ => .rfl⟩
  | t :: tracks =>
    let rest := tidyTracks r tracks
    ⟨rest.1.and fun _ => ⟨_, (wellFormed N t).compile (wellFormed_is t)⟩,
      fun ρ => by simp [and, rest.2]⟩

/-- Refusing what is not a numeral keeps automata small. -/
def tidy (r : Rel N) : Rel N :=
  let s := r.tidyTracks (if N.b = 0 then [] else (r.dfa.map (·.1.tracks)).getD [])
  s.1.congr r.holds s.2

def of {σ τ} [BEq σ] [LawfulBEq σ] [Hashable σ] (M : Machine σ τ) {φ} (right : M.Is N φ) : Rel N :=
  tidy ⟨φ, M.compile right⟩

def or (r s : Rel N) : Rel N := tidy {
  holds := fun ρ => r.holds ρ ∨ s.holds ρ
  dfa := r.dfa.bind fun D => s.dfa.bind fun E =>
    (D.1.product N (· || ·) E.1).compile fun i ρ fits => by
      rw [← D.2 i ρ fits, ← E.2 i ρ fits, ← Bool.or_eq_true_iff]
      exact Bool.eq_iff_iff.1 (Dfa.product_run ..) }

def not (r : Rel N) : Rel N := tidy {
  holds := fun ρ => ¬ r.holds ρ
  dfa := r.dfa.bind fun D => (D.1.product N (fun a _ => !a) D.1).compile fun i ρ fits => by
    rw [← D.2 i ρ fits]
    exact Dfa.product_run .. ▸ Bool.not_eq_true' _ ▸ Bool.eq_false_iff }

def const (N : Numerals) (value : Bool) : Rel N :=
  of (φ := fun _ => value) ⟨[], fun _ => (), fun _ _ _ => rfl, (), fun _ _ => (), fun _ => value⟩
    (Machine.run_iff (fun _ _ _ => value) (fun _ _ _ => .rfl) (fun _ _ _ _ => .rfl) ())

/-- What an automaton accepts, if leading zeros leave it at its start. -/
def raw {σ τ} [BEq σ] [LawfulBEq σ] [Hashable σ] (N : Numerals) (M : Machine σ τ) : Rel N :=
  if stays : M.step M.start (M.view fun _ => 0) == M.start then
    have padded {i ρ} (fits : Fits N i ρ) k : M.run N M.start (i + k) ρ = M.run N M.start i ρ := by
      induction k with
      | zero => rfl
      | succ k ih =>
        have := fits.mono (Nat.le_add_right i k)
        rwa [← Nat.add_assoc, Machine.run, this.column, this.lower, eq_of_beq stays]
    of M (φ := fun ρ => ∃ i, Fits N i ρ ∧ M.run N M.start i ρ) fun i ρ fits =>
      ⟨fun h => ⟨i, fits, h⟩, fun ⟨j, fits', h⟩ => by
        rwa [← padded fits j, Nat.add_comm, padded fits']⟩
  else const N false

/-- The relation of the tracks `targets`. -/
def rename (r : Rel N) (targets : List Nat) : Rel N where
  holds ρ := r.holds (targets.map ρ.get)
  dfa := r.dfa.bind fun D =>
    let M : Machine Nat Nat := {
      tracks := (D.1.tracks.filterMap (targets[·]?)).eraseDups
      view := fun c => letter N.radix D.1.tracks fun t => (targets[t]?.map c).getD 0
      sees := fun c c' same => letter_congr fun t mem => by
        cases e : targets[t]? with
        | none => rfl
        | some u => exact same u (by simpa using ⟨t, mem, e⟩)
      start := 0, step := D.1.next, accepts := D.1.accepts }
    have get (ρ : Point) t : Point.get (targets.map ρ.get) t = (targets[t]?.map ρ.get).getD 0 := by
      simp only [Point.get, List.getD_eq_getElem?_getD, List.getElem?_map]
    M.compile fun i ρ fits => (Machine.run_iff (M := M)
      (fun q i (ρ : Point) => (D.1.machine N).run N q i (targets.map ρ.get)) (fun _ _ _ => .rfl)
      (fun q i ρ _ => by
        have digits : M.view (column N i ρ) =
            (D.1.machine N).view (column N i (targets.map ρ.get)) :=
          letter_congr fun t _ => by rw [column, get]; cases targets[t]? <;> simp [column]
        rw [digits, show targets.map (lower N i ρ).get = lower N i (targets.map ρ.get) by
          rw [lower.eq_1 N i (targets.map _)]; simp]
        rfl) _ i ρ fits).trans
      (D.2 i _ fun t => by rw [get]; cases targets[t]? <;> simp [N.place_pos, fits _])

def always (r : Rel N) : Bool := r.not.dfa.any (·.1.isEmpty N)

theorem always_sound {r : Rel N} (check : r.always = true) (ρ) : r.holds ρ :=
  let ⟨D, _, empty⟩ := (Option.any_eq_true ..).1 check
  Classical.not_not.1 (Dfa.isEmpty_sound D.2 empty ρ)

end Rel

/-- Puts a number into an increasing list. -/
private def place (x : Nat) : List Nat → List Nat
  | [] => [x]
  | y :: rest => if x = y then y :: rest else x :: y :: rest

/-- A list without its order and repeats. -/
def asSet (l : List Nat) : List Nat := l.mergeSort.foldr place []

@[simp] theorem mem_asSet {x l} : x ∈ asSet l ↔ x ∈ l := by
  rw [asSet, ← List.mem_mergeSort (l := l) (le := fun a b => a ≤ b)]
  induction l.mergeSort with
  | nil => rfl
  | cons a rest ih =>
    rw [List.foldr_cons, List.mem_cons, ← ih]
    cases rest.foldr place [] <;> grind [place]

/-- The digits of track 0 that may come next, as letters of `D`, each with the bound after it. -/
def Dfa.guesses (D : Dfa) (N : Numerals) (tight : Bool) (c : Column) : List (Nat × Bool) :=
  (List.range N.radix).filterMap fun d => (N.after tight d).map fun t =>
    (letter N.radix D.tracks fun | 0 => d | u + 1 => c u, t)

/-- Some member of `S` accepts with a guess for track 0. A member is twice a state of `D`, plus 1 if
the bound is tight. -/
def Dfa.Guessed (D : Dfa) (N : Numerals) (S : List Nat) (i : Nat) (ρ : Point) : Prop :=
  ∃ s ∈ S, ∃ x, x < N.bound (s % 2 == 1) i ∧ (D.machine N).run N (s / 2) i (x :: ρ)

/-- A way to shorten a set of states that keeps what it accepts. -/
structure Dfa.Trim (D : Dfa) (N : Numerals) where
  apply : List Nat → List Nat
  keeps : ∀ S i ρ, Fits N i ρ → (D.Guessed N (apply S) i ρ ↔ D.Guessed N S i ρ)

def Dfa.trim (D : Dfa) (N : Numerals) : D.Trim N :=
  let size := if D.accepting.size ≤ 2000 then D.accepting.size else 0
  let table := D.inclusions size
  if check : 0 < size ∧ D.orders N size (entry size table) then
    ⟨fun S => asSet (highest (fun s t => s % 2 == t % 2 && entry size table (s / 2) (t / 2)) S []),
      fun S i ρ fits => by
        simp only [Guessed, mem_asSet]
        refine (exists_highest (fun s t below ⟨x, lt, accepts⟩ => ?_) S []).trans (by simp)
        rw [Bool.and_eq_true, beq_iff_eq] at below
        exact ⟨x, below.1 ▸ lt, orders_sound check.2 below.2
          (.cons (Nat.lt_of_lt_of_le lt (N.bound_le ..)) fits) accepts⟩⟩
  else ⟨asSet, by simp [Guessed]⟩

/-- It guesses track 0. -/
def Dfa.subsets (D : Dfa) (N : Numerals) (trim : D.Trim N) (start : List Nat) :
    Machine (List Nat) (List (Nat × Bool) × List (Nat × Bool)) where
  tracks := (D.tracks.filter (· ≠ 0)).map (· - 1)
  view c := (D.guesses N false c, D.guesses N true c)
  sees c c' same := by
    have letters d : letter N.radix D.tracks (fun | 0 => d | u + 1 => c u) =
        letter N.radix D.tracks fun | 0 => d | u + 1 => c' u := letter_congr fun
      | 0, _ => rfl
      | u + 1, mem => same u (List.mem_map.2 ⟨u + 1, by simpa, rfl⟩)
    simp only [guesses, letters]
  start := start
  step S view := trim.apply <| S.flatMap fun s =>
    (bif s % 2 == 1 then view.2 else view.1).map fun (l, t) => 2 * D.next (s / 2) l + t.toNat
  accepts S := S.any fun s => 0 < N.bound (s % 2 == 1) 0 && D.accepts (s / 2)

theorem Dfa.guessed_step (D : Dfa) (trim start S i ρ) :
    D.Guessed N ((D.subsets N trim start).step S ((D.subsets N trim start).view (column N i ρ))) i
      (lower N i ρ) ↔ D.Guessed N S (i + 1) ρ := by
  have view (t : Bool) c : (bif t then D.guesses N true c else D.guesses N false c) =
      D.guesses N t c := by cases t <;> rfl
  have parts q (t : Bool) : ((2 * q + t.toNat) % 2 == 1) = t ∧ (2 * q + t.toNat) / 2 = q := by
    cases t <;> simp <;> omega
  have run q x : (D.machine N).run N q (i + 1) (x :: ρ) = (D.machine N).run N (D.next q
      (letter N.radix D.tracks fun | 0 => x / N.place i | u + 1 => column N i ρ u)) i
      (x % N.place i :: lower N i ρ) :=
    congrArg (fun l => (D.machine N).run N (D.next q l) i _)
      (letter_congr fun t _ => by cases t <;> rfl)
  refine (trim.keeps _ _ _ (fits_lower i ρ)).trans ?_
  simp only [Guessed, subsets, view, List.mem_flatMap, List.mem_map]
  simp only [guesses, List.mem_filterMap, List.mem_range, Option.map_eq_some_iff]
  constructor
  · rintro ⟨_, ⟨s, mem, _, ⟨d, _, t, after, rfl⟩, rfl⟩, x, lt, accepts⟩
    simp only [parts] at lt accepts
    have small := Nat.lt_of_lt_of_le lt (N.bound_le t i)
    have digit : (x + d * N.place i) / N.place i = d := by
      rw [Nat.add_mul_div_right _ _ (N.place_pos i), Nat.div_eq_of_lt small, Nat.zero_add]
    have rest : (x + d * N.place i) % N.place i = x := by simp [Nat.mod_eq_of_lt small]
    exact ⟨s, mem, x + d * N.place i, (N.lt_bound ..).2 ⟨t, by rwa [digit], by rwa [rest]⟩,
      by rwa [run, digit, rest]⟩
  · rintro ⟨s, mem, x, lt, accepts⟩
    obtain ⟨t, after, small⟩ := (N.lt_bound ..).1 lt
    exact ⟨_, ⟨s, mem, _, ⟨_, N.digit_lt (Nat.lt_of_lt_of_le lt (N.bound_le ..)), t, after, rfl⟩,
      rfl⟩, x % N.place i, by simpa only [parts, ← run] using ⟨small, accepts⟩⟩

theorem Dfa.subsets_run (D : Dfa) (trim start S i ρ) (fits : Fits N i ρ) :
    (D.subsets N trim start).run N S i ρ = true ↔ D.Guessed N S i ρ :=
  Machine.run_iff (D.Guessed N) (fun S ρ _ => by
    simp only [subsets, Guessed, List.any_eq_true, Bool.and_eq_true, decide_eq_true_eq]
    exact exists_congr fun s => and_congr_right'
      ⟨fun h => ⟨0, h⟩, fun ⟨_, _, h⟩ => ⟨by omega, h⟩⟩)
    (fun S i ρ _ => D.guessed_step ..) S i ρ fits

/-- The guess may be longer than the other tracks. So read leading zeros until nothing changes. -/
def Dfa.project (D : Dfa) (trim : D.Trim N) (φ : Point → Prop) : Nat → (S : List Nat) → (k : Nat) →
    (∀ i ρ, Fits N i ρ → (D.Guessed N S i ρ ↔ ∃ x, x < N.place (i + k) ∧ φ (x :: ρ))) →
    Option { E : Dfa // (E.machine N).Is N fun ρ => ∃ x, φ (x :: ρ) }
  | 0, _, _, _ => none
  | fuel + 1, S, k, means =>
    let M := D.subsets N trim S
    have padded {i ρ} (fits : Fits N i ρ) :
        D.Guessed N (M.step S (M.view fun _ => 0)) i ρ ↔ D.Guessed N S (i + 1) ρ := by
      rw [← D.guessed_step trim S S, fits.column, fits.lower]
    if stays : M.step S (M.view fun _ => 0) = S then
      M.compile fun i ρ fits => (D.subsets_run trim S S i ρ fits).trans <| by
        refine ⟨fun h => ((means i ρ fits).1 h).imp fun _ => And.right, fun ⟨x, holds⟩ => ?_⟩
        have long := (means (i + x) ρ (fits.mono (by omega))).2
          ⟨x, by have := N.lt_place (i + x + k); omega, holds⟩
        clear holds
        induction x with
        | zero => exact long
        | succ j ih => exact ih (stays ▸ (padded (fits.mono (by omega))).2 long)
    else project D trim φ fuel _ (k + 1) fun i ρ fits => (padded fits).trans <| by
      rw [means _ ρ (fits.mono (Nat.le_succ i)), Nat.succ_add]; rfl

/-- For some value of track 0. The other tracks move down by one. -/
def Rel.some (r : Rel N) : Rel N := Rel.tidy {
  holds := fun ρ => ∃ x, r.holds (x :: ρ)
  dfa := r.dfa.bind fun D =>
    D.1.project (D.1.trim N) r.holds (4 * D.1.accepting.size + 4) [0] 0 fun i ρ fits => by
      simp only [Dfa.Guessed, List.mem_singleton, exists_eq_left]
      exact exists_congr fun x => and_congr_right fun lt => D.2 i _ (.cons lt fits) }

end Modnim

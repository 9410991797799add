import Modnim.Numerals.Relations

/-! # Linear equations and inequalities are relations -/

namespace Modnim
variable {N : Numerals}

/-- A constant, plus multiples of tracks. -/
structure Form where
  terms : List (Nat × Int)
  constant : Int

def weigh (terms : List (Nat × Int)) (c : Column) : Int := (terms.map fun (t, k) => k * c t).sum

namespace Form

def at' (f : Form) (ρ : Point) : Int := weigh f.terms ρ.get + f.constant
def int (k : Int) : Form := ⟨[], k⟩
def track (t : Nat) : Form := ⟨[(t, 1)], 0⟩
def add (f g : Form) : Form := ⟨f.terms ++ g.terms, f.constant + g.constant⟩
def times (k : Int) (f : Form) : Form := ⟨f.terms.map fun (t, c) => (t, k * c), k * f.constant⟩
def sub (f g : Form) : Form := f.add (g.times (-1))
/-- The same form, after `n` tracks have been put in front. -/
def shift (n : Nat) (f : Form) : Form := ⟨f.terms.map fun (t, c) => (t + n, c), f.constant⟩

@[simp] theorem int_at (k ρ) : (int k).at' ρ = k := by simp [at', int, weigh]
@[simp] theorem track_at (t ρ) : (track t).at' ρ = ρ.get t := by simp [at', track, weigh]
@[simp] theorem add_at (f g : Form) (ρ) : (f.add g).at' ρ = f.at' ρ + g.at' ρ := by
  simp [at', add, weigh]; omega
@[simp] theorem times_at (k) (f : Form) (ρ) : (f.times k).at' ρ = k * f.at' ρ := by
  simp only [at', times, weigh]
  induction f.terms <;> simp only [List.map, List.sum_cons, List.sum_nil] <;> grind
@[simp] theorem sub_at (f g : Form) (ρ) : (f.sub g).at' ρ = f.at' ρ - g.at' ρ := by
  simp [sub]; omega

end Form

@[simp] theorem Point.get_append (aux ρ : Point) (t) : get (aux ++ ρ) (t + aux.length) = ρ.get t := by
  simp [get, List.getElem?_append_right]

@[simp] theorem Form.shift_at (f : Form) (aux ρ : Point) :
    (f.shift aux.length).at' (aux ++ ρ) = f.at' ρ := by
  simp [at', shift, weigh, Function.comp_def]

@[simp] theorem Form.shift_one (f : Form) (x) (ρ : Point) : (f.shift 1).at' (x :: ρ) = f.at' ρ :=
  f.shift_at [x] ρ

def Form.size (f : Form) : Nat := (f.terms.map (·.2.natAbs)).sum + f.constant.natAbs

theorem Form.at_le (f : Form) {i ρ} (fits : Fits N i ρ) :
    (f.at' ρ).natAbs ≤ f.size * N.place i := by
  simp only [at', size, weigh]
  induction f.terms with
  | nil => simpa using Nat.le_mul_of_pos_right _ (N.place_pos i)
  | cons term terms ih =>
    have := Nat.mul_le_mul_left term.2.natAbs (Nat.le_of_lt (fits term.1))
    have := Int.natAbs_mul term.2 (ρ.get term.1)
    simp only [List.map_cons, List.sum_cons, Nat.add_mul, Int.natAbs_natCast] at *
    omega

theorem Form.at_split (f : Form) (i ρ) :
    f.at' ρ = weigh f.terms (column N i ρ) * N.place i + f.at' (lower N i ρ) := by
  simp only [at', weigh]
  induction f.terms with
  | nil => simp
  | cons term terms ih =>
    have := congrArg (Nat.cast (R := Int)) (Nat.div_add_mod (ρ.get term.1) (N.place i))
    rw [Int.natCast_add, Int.natCast_mul] at this
    simp only [List.map_cons, List.sum_cons, get_lower, column] at *
    generalize ρ.get term.1 / N.place i = d, ρ.get term.1 % N.place i = r at *
    grind

/-- In the state `(p, q)` the digits read are worth `p` places and `q` spares. Once that outweighs
all the rest, only its sign is kept. -/
def Form.machine (f : Form) (N : Numerals) (equal : Bool) (size : Int := f.size) :
    Machine (Int × Int) Int where
  tracks := (f.terms.map (·.1)).eraseDups
  view := weigh f.terms
  sees c c' same := congrArg List.sum <| List.map_congr_left fun (t, k) mem => by
    simp only [same t (List.mem_eraseDups.2 (List.mem_map_of_mem mem))]
  start := (0, 0)
  step s input :=
    let (p, q) : Int × Int := (N.a * s.1 + N.b * s.2 + input, N.b * s.1)
    if size < p ∧ 0 ≤ q then (size + 1, 0)
    else if size < -p ∧ q ≤ 0 then (-(size + 1), 0) else (p, q)
  accepts s :=
    let total := s.1 + s.2 * N.spare 0 + f.constant
    total = 0 ∨ ¬ equal ∧ 0 < total

theorem Form.machine_is (f : Form) (equal) :
    (f.machine N equal).Is N fun ρ => f.at' ρ = 0 ∨ ¬ equal ∧ 0 < f.at' ρ := by
  let total (s : Int × Int) i ρ := s.1 * N.place i + s.2 * N.spare i + f.at' ρ
  have outweighs {i ρ} (fits : Fits N i ρ) (p q : Int) (large : f.size < p) (pos : 0 ≤ q) :
      0 < total (p, q) i ρ ∧ total (-p, -q) i ρ < 0 := by
    have := Int.ofNat_le.2 (f.at_le fits)
    have := Int.mul_lt_mul_of_pos_right large (Int.natCast_pos.2 (N.place_pos i))
    have := Int.mul_nonneg pos (Int.natCast_nonneg (N.spare i))
    simp only [total, Int.natCast_mul, Int.neg_mul] at *
    omega
  refine fun i ρ fits => (Machine.run_iff
    (fun s i ρ => total s i ρ = 0 ∨ ¬ equal ∧ 0 < total s i ρ) (fun s ρ fits => ?_)
    (fun s i ρ _ => ?_) _ i ρ fits).trans (by simp [total, machine])
  · have : f.at' ρ = f.constant := by
      simp only [at', weigh, fits.zero]
      induction f.terms <;> simp_all
    simp [machine, total, this]
  · have exact : total s (i + 1) ρ = total
        (N.a * s.1 + N.b * s.2 + weigh f.terms (column N i ρ), N.b * s.1) i (lower N i ρ) := by
      simp only [total, f.at_split (N := N) i ρ, N.place_succ, Numerals.spare.eq_def N (i + 1)]
      obtain ⟨e, _, zero⟩ | ⟨e, _⟩ := N.b_cases <;> simp only [*] <;> grind
    simp only [machine, exact]
    generalize N.a * s.1 + N.b * s.2 + weigh f.terms (column N i ρ) = p, N.b * s.1 = q
    have limit := outweighs (fits_lower i ρ) (f.size + 1) 0 (by omega) (by omega)
    have high := outweighs (fits_lower i ρ) p q
    have low := outweighs (fits_lower i ρ) (-p) (-q)
    simp only [Int.neg_neg, Int.neg_zero] at low limit
    split
    · cases equal <;> simp <;> omega
    · split <;> cases equal <;> simp <;> omega

def Rel.le (f g : Form) : Rel N :=
  (of _ ((g.sub f).machine_is false)).congr (fun ρ => f.at' ρ ≤ g.at' ρ) fun ρ => by
    show _ = 0 ∨ _ ↔ _
    simp; omega

def Rel.eq (f g : Form) : Rel N :=
  (of _ ((g.sub f).machine_is true)).congr (fun ρ => f.at' ρ = g.at' ρ) fun ρ => by
    show _ = 0 ∨ _ ↔ _
    simp; omega

namespace Rel
variable {r s : Rel N} {ρ : Point}

@[simp] theorem holds_le {f g} : (le f g : Rel N).holds ρ ↔ f.at' ρ ≤ g.at' ρ := .rfl
@[simp] theorem holds_eq {f g} : (eq f g : Rel N).holds ρ ↔ f.at' ρ = g.at' ρ := .rfl
@[simp] theorem holds_and {s} : (r.and s).holds ρ ↔ r.holds ρ ∧ (s ()).holds ρ := .rfl
@[simp] theorem holds_or : (r.or s).holds ρ ↔ r.holds ρ ∨ s.holds ρ := .rfl
@[simp] theorem holds_not : r.not.holds ρ ↔ ¬ r.holds ρ := .rfl
@[simp] theorem holds_some : r.some.holds ρ ↔ ∃ x, r.holds (x :: ρ) := .rfl
@[simp] theorem holds_const {b} : (const N b).holds ρ ↔ b := .rfl
@[simp] theorem holds_rename {l} : (r.rename l).holds ρ ↔ r.holds (l.map ρ.get) := .rfl

end Rel
end Modnim

import Modnim.Kotzig.Same
import Modnim.Kotzig.Table
import Modnim.Pieces

/-! # Families of games whose steps and size are linear in a parameter -/

namespace Modnim

/-- Whether `g` divides `a * b - c`, as polynomials. -/
def Line.divides (g a b c : Line) : Bool :=
  let p₀ := a.first * b.first - c.first
  let p₁ := a.first * b.stride + a.stride * b.first - c.stride
  let p₂ := a.stride * b.stride
  if g.stride = 0 then g.first ∣ p₀ ∧ g.first ∣ p₁ ∧ g.first ∣ p₂
  else
    let h₁ := p₂ / g.stride
    let h₀ := (p₁ - h₁ * g.first) / g.stride
    p₂ = g.stride * h₁ ∧ p₁ = g.first * h₁ + g.stride * h₀ ∧ p₀ = g.first * h₀

theorem Line.divides_sound {g a b c : Line} (h : g.divides a b c = true) (u) :
    g.at u ∣ a.at u * b.at u - c.at u := by
  simp only [divides] at h
  split at h <;> simp only [decide_eq_true_eq, Line.at] at h ⊢
  · obtain ⟨⟨h₀, _⟩, ⟨h₁, _⟩, h₂, _⟩ := h
    exact ⟨h₀ + h₁ * u + h₂ * u * u, by grind⟩
  · generalize a.stride * b.stride / g.stride = h₁ at h
    generalize (_ - h₁ * g.first) / g.stride = h₀ at h
    exact ⟨h₀ + h₁ * u, by grind⟩

/-- The quotient, if there is one. -/
def Line.over (l d : Line) : Line :=
  if d.stride = 0 then ⟨l.first / d.first, l.stride / d.first⟩ else ⟨l.stride / d.stride, 0⟩

def Line.IsProduct (l d e : Line) : Prop :=
  l.first = d.first * e.first ∧ l.stride = d.first * e.stride + d.stride * e.first ∧
    d.stride * e.stride = 0
  deriving Decidable

theorem Line.IsProduct.at {l d e : Line} (h : l.IsProduct d e) (u) : l.at u = d.at u * e.at u := by
  simp only [IsProduct, Line.at] at *; grind

structure Family where
  steps : List Line
  size : Line
  /-- A common divisor of the steps and the size. -/
  divisor : Line

/-- After dividing, multiplying the steps of `left` by `unit` gives those of `right`. -/
structure Renaming where
  left : Family
  right : Family
  unit : Line
  inverse : Line

def Family.divided (F : Family) (size : Line) : Bool :=
  F.size.IsProduct F.divisor size ∧ ∀ s ∈ F.steps, s.IsProduct F.divisor (s.over F.divisor)

def Renaming.check (R : Renaming) : Bool :=
  let size := R.left.size.over R.left.divisor
  let matched (s s' : Line) :=
    size.divides R.unit (s.over R.left.divisor) (s'.over R.right.divisor)
  R.left.divided size && R.right.divided size && size.divides R.unit R.inverse ⟨1, 0⟩ &&
  R.left.steps.all (fun s =>
    R.right.steps.any (matched s) || size.divides R.unit (s.over R.left.divisor) ⟨0, 0⟩) &&
  R.right.steps.all fun s' =>
    R.left.steps.any (matched · s') || size.divides ⟨1, 0⟩ (s'.over R.right.divisor) ⟨0, 0⟩

theorem Renaming.check_sound {R : Renaming} (check : R.check = true) {u}
    (pos : 0 < R.left.divisor.at u) (pos' : 0 < R.right.divisor.at u) :
    Same (R.left.steps.map (·.at u)) (R.left.size.at u)
      (R.right.steps.map (·.at u)) (R.right.size.at u) := by
  simp only [Renaming.check, Family.divided, Bool.and_eq_true, decide_eq_true_eq, List.all_eq_true,
    Bool.or_eq_true, List.any_eq_true] at check
  generalize R.left.size.over R.left.divisor = size at check
  obtain ⟨⟨⟨⟨left, right⟩, unit⟩, forth⟩, back⟩ := check
  have quotient {s d e : Line} (h : s.IsProduct d e) (pos : 0 < d.at u) :
      s.at u / d.at u = e.at u := by rw [h.at, Int.mul_ediv_cancel_left _ (Int.ne_of_gt pos)]
  refine ⟨_, _, size.at u, R.unit.at u, pos, pos', left.1.at u, right.1.at u,
    List.forall_mem_map.2 fun s step => ⟨_, (left.2 s step).at u⟩,
    List.forall_mem_map.2 fun s step => ⟨_, (right.2 s step).at u⟩,
    ⟨_, by simpa using Line.divides_sound unit u⟩, fun x nonzero => ⟨?_, ?_⟩⟩
  · rintro ⟨_, mem, h⟩
    obtain ⟨s, step, rfl⟩ := List.mem_map.1 mem
    rw [quotient (left.2 s step) pos] at h
    obtain ⟨s', step', same⟩ | zero := forth s step
    · refine ⟨_, List.mem_map_of_mem step', ?_⟩
      have := Int.dvd_sub h (Line.divides_sound same u)
      rwa [quotient (right.2 s' step') pos', show ∀ a b c : Int, b - c = a - c - (a - b) by omega]
    · have := Int.dvd_sub (Line.divides_sound zero u) h
      exact (nonzero (by simpa [Int.sub_sub_self] using this)).elim
  · rintro ⟨_, mem, h⟩
    obtain ⟨s', step', rfl⟩ := List.mem_map.1 mem
    rw [quotient (right.2 s' step') pos'] at h
    obtain ⟨s, step, same⟩ | zero := back s' step'
    · refine ⟨_, List.mem_map_of_mem step, ?_⟩
      have := Int.dvd_add (Line.divides_sound same u) h
      rwa [quotient (left.2 s step) pos, show ∀ b a c : Int, a - c = a - b + (b - c) by omega]
    · have := Int.dvd_sub (Line.divides_sound zero u) h
      exact (nonzero (by simpa [Int.sub_sub_self] using this)).elim

/-- Several terms at once. -/
def Terms := Line → Answer (List Line)

def Terms.Is (e : Terms) (f : Int → List Int) : Prop :=
  ∀ t, (e t).Meets fun ls => ∀ u : Nat, f (t.at u) = ls.map (·.at u)

def Terms.nil : Terms := fun _ => .ok []

def Terms.cons (a : Term) (rest : Terms) : Terms := fun t =>
  (a t).andThen fun l => (rest t).andThen fun ls => .ok (l :: ls)

theorem Terms.Is.nil : nil.Is fun _ => [] := fun _ => .ok fun _ => rfl

theorem Terms.Is.cons {a : Term} {rest : Terms} {f g} (ha : a.Is f) (hr : rest.Is g) :
    (cons a rest).Is fun t => f t :: g t := fun t =>
  (ha t).andThen fun _ x => (hr t).andThen fun _ y => .ok fun u => by simp [x, y]

/-- The places at which `pattern` would give `piece`, by its first line that is not constant. -/
def locate (pattern piece : List Line) : Answer Line :=
  match (pattern.zip piece).find? (·.1.stride ≠ 0) with
  | none => .ok ⟨0, 0⟩
  | some (p, l) =>
    l.ifMultiple p.stride (.ok ⟨(l.first - p.first) / p.stride, l.stride / p.stride⟩)

/-- The first answer, or else the first request for a cut. -/
def firstAnswer {α β} (f : α → Answer β) : List α → Answer β
  | [] => .unknown
  | x :: rest => match f x with
    | .ok v => .ok v
    | .unknown => firstAnswer f rest
    | cut => match firstAnswer f rest with
      | .ok v => .ok v
      | _ => cut

theorem firstAnswer_meets {α β} {f : α → Answer β} {P} {l : List α}
    (each : ∀ x ∈ l, (f x).Meets P) : (firstAnswer f l).Meets P := by
  induction l with
  | nil => exact nofun
  | cons x rest ih =>
    rw [List.forall_mem_cons] at each
    unfold firstAnswer
    split
    next e => exact .ok (each.1 _ e)
    next => exact ih each.2
    next =>
      split
      next e => exact .ok (ih each.2 _ e)
      next => exact each.1

/-- Goes on if the family at the places `p` is the game, with a positive divisor. -/
def Family.ifAt {α} (F : Family) (p : Line) (steps : List Line) (size : Line) (next : Answer α) :=
  if F.size.along p = size ∧ F.steps.map (·.along p) = steps then
    Line.ifNatural ⟨F.divisor.at p.first - 1, F.divisor.stride * p.stride⟩ next
  else .unknown

theorem Family.ifAt_meets {α} {F : Family} {p steps size} {next : Answer α} {P}
    (h : (∀ u : Nat, 0 < F.divisor.at (p.at u) ∧ size.at u = F.size.at (p.at u) ∧
      steps.map (·.at u) = F.steps.map (·.at (p.at u))) → next.Meets P) :
    (F.ifAt p steps size next).Meets P := by
  refine .ite (fun ⟨e, e'⟩ => Line.ifNatural_meets fun pos => h fun u => ?_) fun _ => nofun
  refine ⟨?_, by simp [← e], by simp [← e']⟩
  have := pos u
  rw [← Line.along_at]
  simp only [Line.along, Line.at] at this ⊢
  omega

/-- A family that is renamed to fixed steps, whose values are known. -/
structure Reduction (q : Question) where
  family : Family
  unit : Line
  inverse : Line
  steps : List Int
  table : Periodic
  solves : Solves q steps table

def Reduction.renaming {q} (R : Reduction q) : Renaming :=
  ⟨R.family, ⟨R.steps.map (⟨·, 0⟩), R.family.size.over R.family.divisor, ⟨1, 0⟩⟩, R.unit, R.inverse⟩

def Term.kotzig {q} (known : List (Reduction q)) (steps : Terms) (size : Term) : Term := fun t =>
  (steps t).andThen fun steps => (size t).andThen fun size => known |> firstAnswer fun R =>
    (locate (R.family.size :: R.family.steps) (size :: steps)).andThen fun p =>
      R.family.ifAt p steps size <|
        let cells := R.renaming.right.size.along p
        (R.table.on ⟨cells.first - 1, cells.stride⟩).andThen fun mark =>
          if 2 ≤ mark.first ∧ mark.stride = 0 then .ok ⟨mark.first - 2, 0⟩ else .unknown

private theorem anything {α} (a : Answer α) : a.Meets fun _ => True := fun _ _ => trivial

variable {steps steps' : Terms} {size size' : Term} {M M' : Int → List Int} {n n' : Int → Int}

theorem Term.Answers.kotzig {q} (known : List (Reduction q)) (hM : steps.Is M) (hn : size.Is n)
    (check : known.all (·.renaming.check) = true := by decide +kernel) :
    (Term.kotzig known steps size).Answers q fun t => Modnim.kotzig (M t) (n t) := fun t =>
  (hM t).andThen fun _ x => (hn t).andThen fun _ y => firstAnswer_meets fun R mem =>
    (anything _).andThen fun p _ => Family.ifAt_meets fun member =>
      (R.table.on_meets _).andThen fun mark marks => .ite (fun said => .ok fun u => by
        obtain ⟨pos, size, steps⟩ := member u
        obtain ⟨k, cells, e⟩ := marks u
        simp only [Line.at, said.2, Int.zero_mul] at e
        refine ⟨R.table.get k - 2, by simp; omega, ?_⟩
        simp only []
        rw [x, y, size, steps]
        refine (Renaming.check_sound (List.all_eq_true.1 check R mem) pos
          (by simp [Reduction.renaming])).has ?_
        rw [← Line.along_at, show (R.renaming.right.size.along p).at u = k + 1 by
          simp only [Line.at] at cells ⊢; omega]
        rw [show R.renaming.right.steps.map _ = R.steps by
          simp [Reduction.renaming, Function.comp_def]]
        exact R.solves k _ (by omega)) fun _ => nofun

def Formula.same (known : List Renaming) (steps : Terms) (size : Term) (steps' : Terms)
    (size' : Term) : Formula := fun t =>
  (steps t).andThen fun steps => (size t).andThen fun size =>
  (steps' t).andThen fun steps' => (size' t).andThen fun size' => known |> firstAnswer fun R =>
    (locate (R.left.size :: R.left.steps ++ R.right.size :: R.right.steps)
      (size :: steps ++ size' :: steps')).andThen fun p =>
      R.left.ifAt p steps size <| R.right.ifAt p steps' size' (.ok true)

theorem Formula.Is.same (known : List Renaming) (hM : steps.Is M) (hn : size.Is n)
    (hM' : steps'.Is M') (hn' : size'.Is n')
    (check : known.all (·.check) = .true := by decide +kernel) :
    (same known steps size steps' size').Is fun t => Same (M t) (n t) (M' t) (n' t) := fun t =>
  (hM t).andThen fun _ x => (hn t).andThen fun _ y =>
  (hM' t).andThen fun _ x' => (hn' t).andThen fun _ y' => firstAnswer_meets fun R mem =>
    (anything _).andThen fun p _ => Family.ifAt_meets fun left => Family.ifAt_meets fun right =>
      .ok fun u => by
        simp only [x, y, x', y', (left u).2, (right u).2, iff_true]
        exact Renaming.check_sound (List.all_eq_true.1 check R mem) (left u).1 (right u).1

end Modnim

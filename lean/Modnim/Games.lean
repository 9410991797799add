/-! # The definitions

Every theorem is stated in these words. The other files only prove things about them. -/

namespace Modnim

/-- An impartial game. `move p q` says that a player may move from `p` to `q`. -/
structure Game where
  Position : Type
  start : Position
  move : Position → Position → Prop
  /-- Whether a player who cannot move wins. In normal play that player loses. -/
  misere : Bool := false

/-- The same game in misère play. -/
def misere (g : Game) : Game := { g with misere := true }

inductive Outcome | P | N

/-- `g.outcome p N` says that the player to move at `p` can force a win, and `g.outcome p P` that
the other player can. An `inductive` statement holds only when its rules lead to it. -/
inductive Game.outcome (g : Game) : g.Position → Outcome → Prop
  | stuck {p} : (¬ ∃ q, g.move p q) → g.outcome p (if g.misere then .N else .P)
  | wins {p q} : g.move p q → g.outcome q .P → g.outcome p .N
  | loses {p} : (∃ q, g.move p q) → (∀ q, g.move p q → g.outcome q .N) → g.outcome p .P

/-- The second player wins. -/
def IsP (g : Game) : Prop := g.outcome g.start .P

/-- The first player wins. -/
def IsN (g : Game) : Prop := g.outcome g.start .N

/-- `g.nimber p v` says that `v` is the least number that is not the value of an option of `p`. -/
inductive Game.nimber (g : Game) : g.Position → Nat → Prop
  | mex {p v} (value : g.Position → Nat) :
    (∀ q, g.move p q → g.nimber q (value q)) →
    (∀ q, g.move p q → value q ≠ v) →
    (∀ w, w < v → ∃ q, g.move p q ∧ value q = w) → g.nimber p v

/-- The Grundy value: the number `v` with `g.nimber g.start v`. -/
noncomputable def grundy (g : Game) : Int := (Classical.epsilon (g.nimber g.start) : Nat)

/-- Kotzig's Nim Γ(steps; n). A position lists the visited cells, the token's cell first. -/
def kotzig (steps : List Int) (n : Int) : Game where
  Position := List Int
  start := [0]
  move p q := ∃ s ∈ steps, let cell := (p.headD 0 + s) % n; cell ∉ p ∧ q = cell :: p

/-- Γ(M; n) ≅ Γ(M'; n'). Divide each game by a common divisor of its steps and size, and multiply
the steps of the first by a unit `u`. Then they have one size, and the same non-zero steps. -/
def Same (M : List Int) (n : Int) (M' : List Int) (n' : Int) : Prop :=
  ∃ d d' size u : Int, 0 < d ∧ 0 < d' ∧ n = d * size ∧ n' = d' * size ∧
    (∀ s ∈ M, d ∣ s) ∧ (∀ s ∈ M', d' ∣ s) ∧ (∃ v, size ∣ u * v - 1) ∧
    ∀ x, ¬ size ∣ x → ((∃ s ∈ M, size ∣ u * (s / d) - x) ↔ ∃ s ∈ M', size ∣ s / d' - x)

/-- Take tokens from one heap. -/
inductive TakeOne : List Nat → List Nat → Prop
  | first {a b h} : b < a → TakeOne (a :: h) (b :: h)
  | later {a h k} : TakeOne h k → TakeOne (a :: h) (a :: k)

/-- Take tokens from any heaps, or from none. -/
inductive TakeAny : List Nat → List Nat → Prop
  | nil : TakeAny [] []
  | cons {a b h k} : b ≤ a → TakeAny h k → TakeAny (a :: h) (b :: k)

/-- Nim. -/
def nim (heaps : List Nat) : Game where
  Position := List Nat
  start := heaps
  move := TakeOne

/-- m-Modular Nim: make a move of Nim, or take a positive multiple of `m` tokens in all. -/
def modularNim (m : Nat) (heaps : List Nat) : Game where
  Position := List Nat
  start := heaps
  move h k := TakeOne h k ∨ TakeAny h k ∧ ∃ j, 0 < j * m ∧ h.sum = k.sum + j * m

/-- The XOR of the heaps. -/
def nimSum (heaps : List Nat) : Nat := heaps.foldr (· ^^^ ·) 0

end Modnim

import Modnim.Games

/-! # The definitions, continued: strategies for Kotzig's Nim, and greatest common divisors

A *history* lists the steps that both players have taken, the latest first. -/

namespace Modnim

/-- The visited cells of a cycle of `n`. -/
def trail (n : Int) : List Int → List Int
  | [] => [0]
  | s :: earlier => (earlier.sum + s) % n :: trail n earlier

/-- The cell `s` on from the token is unvisited. -/
def Free (n : Int) (history : List Int) (s : Int) : Prop := (history.sum + s) % n ∉ trail n history

/-- 1 at a player's first move, 2 at the second, and so on. -/
def turn (history : List Int) : Int := history.length / 2 + 1

/-- The opponent's last step, or 0 before there is one. -/
def last (history : List Int) : Int := history.headD 0

def travelled (history : List Int) : Int := history.sum

/-- A rule for one player of Γ(steps; n). -/
structure Strategy where
  steps : List Int
  n : Int
  /-- Whether its player moves first. -/
  first : Bool
  misere : Bool := false
  play : List Int → Int

/-- The step that the rule names, or else the first that is the same mod `n`. -/
def Strategy.step (S : Strategy) (history : List Int) : Option Int :=
  let answer := S.play history
  if answer ∈ S.steps then some answer else S.steps.find? (S.n ∣ answer - ·)

/-- `S.winsFrom history ours` says that the rule wins from there against every defence, where `ours`
says whether its player is to move. A rule that names no legal step loses, unless there is none. -/
inductive Strategy.winsFrom (S : Strategy) : List Int → Bool → Prop
  | stuck {h} : (¬ ∃ s ∈ S.steps, Free S.n h s) → S.winsFrom h S.misere
  | plays {h s} : S.step h = some s → Free S.n h s → S.winsFrom (s :: h) false → S.winsFrom h true
  | waits {h} : (∃ s ∈ S.steps, Free S.n h s) →
    (∀ s ∈ S.steps, Free S.n h s → S.winsFrom (s :: h) true) → S.winsFrom h false

def Wins (S : Strategy) : Prop := S.winsFrom [] S.first

def gcd (x y : Int) : Int := Int.gcd x y

end Modnim

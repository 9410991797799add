import Modnim.Games

/-! # The definitions, continued: games given by their options, and periods -/

namespace Modnim

/-- A move in one component of a sum. `leaves a parts` says that `a` may be replaced by `parts`. -/
inductive InOne {α : Type} (leaves : α → List α → Prop) : List α → List α → Prop
  | first {a parts rest} : leaves a parts → InOne leaves (a :: rest) (parts ++ rest)
  | later {a rest rest'} : InOne leaves rest rest' → InOne leaves (a :: rest) (a :: rest')

/-- The game that starts from one component, which moves may split into several. -/
def byRules {α : Type} (leaves : α → List α → Prop) (start : α) : Game where
  Position := List α
  start := [start]
  move := InOne leaves

/-- Take an amount in `S`. -/
def subtraction (S : List Nat) (heap : Int) : Game :=
  byRules (fun n parts => ∃ m, parts = [m] ∧ m < n ∧ n - m ∈ S) heap.toNat

/-- Take any amount outside `S`. -/
def allBut (S : List Nat) (heap : Int) : Game :=
  byRules (fun n parts => ∃ m, parts = [m] ∧ m < n ∧ n - m ∉ S) heap.toNat

/-- An octal or hexadecimal code, from the digit before the point: 0.77 is `[0, 7, 7]`. Bit `j` of
digit `t` lets a move take `t` tokens and leave `j` heaps that are not empty. -/
def octal (code : List Nat) (heap : Int) : Game :=
  byRules (fun n parts => 0 ∉ parts ∧ ∃ t, (code.getD t 0).testBit parts.length ∧ n = parts.sum + t)
    heap.toNat

/-- From `start` on, going `period` places further adds `saltus`. -/
def Repeats (s : Int → Int) (start period saltus : Int) : Prop :=
  0 < period ∧ ∀ n, start ≤ n → s (n + period) = s n + saltus

/-- The least integer with a property, if there is one. -/
noncomputable def least (p : Int → Prop) : Int :=
  Classical.epsilon fun x => p x ∧ ∀ y, p y → x ≤ y

noncomputable def period (s : Int → Int) : Int := least fun p => ∃ n c, Repeats s n p c

noncomputable def saltus (s : Int → Int) : Int := least fun c => ∃ n, Repeats s n (period s) c

/-- Where the repetition starts, in a sequence whose places begin at `first`. -/
noncomputable def preperiod (first : Int) (s : Int → Int) : Int :=
  least fun n => first ≤ n ∧ Repeats s n (period s) (saltus s)

end Modnim

/-! # The definitions, continued: functions of digits -/

namespace Modnim

/-- Operations on the binary digits of natural numbers. -/
def bitXor (a b : Int) : Int := (a.toNat ^^^ b.toNat : Nat)
def bitAnd (a b : Int) : Int := (a.toNat &&& b.toNat : Nat)
def bitOr (a b : Int) : Int := (a.toNat ||| b.toNat : Nat)

/-- ⌊m√d⌋. -/
def floorRoot (d m : Int) : Int :=
  if 0 ≤ m then Nat.sqrt (d * m * m).toNat else -Nat.sqrt (d * m * m - 1).toNat - 1

/-- ⌊t(a + b√d)/c⌋. So `floorTimes 1 1 5 2 t` is ⌊tφ⌋. -/
def floorTimes (a b d c t : Int) : Int := (a * t + floorRoot d (b * t)) / c

/-- A way to write natural numbers: greedily, as sums of place values. -/
inductive Numerals
  | base (k : Nat) (h : 2 ≤ k := by decide)
  | fibonacci
  | pell

def Numerals.place : Numerals → Nat → Nat
  | .base k _, i => k ^ i
  | _, 0 => 1
  | _, 1 => 2
  | .fibonacci, i + 2 => place .fibonacci (i + 1) + place .fibonacci i
  | .pell, i + 2 => 2 * place .pell (i + 1) + place .pell i

/-- The digit of `n` at the place of value `p`, going down through the lowest `i` places. -/
def Numerals.digitBelow (N : Numerals) : (i n p : Nat) → Nat
  | 0, _, _ => 0
  | i + 1, n, p => if p = N.place i then n / p else digitBelow N i (n % N.place i) p

/-- The last place value that `n` uses, going down in the same way. -/
def Numerals.leastBelow (N : Numerals) : (i n : Nat) → Nat
  | 0, _ => 0
  | i + 1, n => if n ≠ 0 ∧ n % N.place i = 0 then N.place i else leastBelow N i (n % N.place i)

/-- The digit of `n` at the place of value `p`; 0 if there is no such place. -/
def Numerals.digit (N : Numerals) (n p : Int) : Int := N.digitBelow n.toNat n.toNat p.toNat

/-- The least place value at which `n` has a digit other than 0. -/
def Numerals.leastPlace (N : Numerals) (n : Int) : Int := N.leastBelow n.toNat n.toNat

end Modnim

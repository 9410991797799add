/-! # Tables of numbers

The checkers only ever read tables, so their soundness does not depend on anything here. -/

namespace Modnim

/-- The kernel is fast on one big number, and compiled code on arrays. -/
inductive Numbers
  | packed (width bits : Nat)
  | array (items : Array Nat)
  /-- Two numbers below 16 in each byte. -/
  | nibbles (bytes : ByteArray)
  /-- Two bytes for each number. -/
  | pairs (bytes : ByteArray)
  deriving Inhabited, BEq, Hashable

@[inline] def Numbers.get (table : Numbers) (i : Nat) : Nat :=
  match table with
  | .packed width bits => (bits.shiftRight (width.mul i)).mod (Nat.pow 2 width)
  | .array items => items.getD i 0
  | .nibbles bytes => ((bytes.get! (i >>> 1) >>> ((i.toUInt8 &&& 1) <<< 2)) &&& 15).toNat
  | .pairs bytes =>
    ((bytes.get! (i + i)).toUInt32 ||| (bytes.get! (i + i + 1)).toUInt32 <<< 8).toNat

/-- The decimal numbers of a text. -/
def numbersOf (text : String) : Array Nat := Id.run do
  let mut all := #[]
  let mut number := none
  for byte in text.toUTF8 do
    if 48 ≤ byte && byte ≤ 57 then
      number := some (10 * number.getD 0 + (byte.toNat - 48))
    else if let some n := number then
      all := all.push n
      number := none
  return all ++ number.toArray

/-- Whether `test` holds below `n`. -/
@[specialize] def allBelow (test : Nat → Bool) (n : Nat) : Bool :=
  match n with
  | 0 => true
  | n + 1 => test n && allBelow test n

@[simp] theorem allBelow_iff {test n} : allBelow test n = true ↔ ∀ i, i < n → test i = true := by
  induction n with
  | zero => simp [allBelow]
  | succ n ih => simp [allBelow, ih, Nat.forall_lt_succ_right, and_comm]

/-- Whether `test` holds of each item and its place, counted from `i`. -/
@[specialize] def allFrom {α} (test : Nat → α → Bool) : List α → Nat → Bool
  | [], _ => true
  | a :: rest, i => test i a && allFrom test rest (i.add 1)

theorem allFrom_get {α} {test : Nat → α → Bool} {l i} (all : allFrom test l i = true) (j)
    (lt : j < l.length) : test (i + j) l[j] = true := by
  induction l generalizing i j with
  | nil => cases lt
  | cons a l ih =>
    simp only [allFrom, Bool.and_eq_true] at all
    match j with
    | 0 => exact all.1
    | j + 1 => simpa [Nat.add_assoc, Nat.add_comm 1] using ih all.2 j (by simpa using lt)

end Modnim

import Modnim.Heap.Window

/-! # Windows of octal and hexadecimal games

Splits in two are too many to list. Call a value *common* if it has an odd number of the bits of a
mask. Two common values never give a common one, so a common value need only be compared with the
splits that have a rare part. For each smaller value a hint names the split that reaches it. -/

namespace Modnim

/-- The ways to write `m` as a sum of `k` positive numbers. -/
def splits : Nat → Nat → List (List Nat)
  | 0, m => if m = 0 then [[]] else []
  | 1, m => if m = 0 then [] else [[m]]
  | k + 2, m => (List.range m).flatMap fun a => (splits (k + 1) (m - (a + 1))).map ((a + 1) :: ·)

theorem mem_splits {k m parts} :
    parts ∈ splits k m ↔ 0 ∉ parts ∧ parts.length = k ∧ parts.sum = m := by
  fun_induction splits k m generalizing parts
  case case5 k m ih =>
    simp only [List.mem_flatMap, List.mem_range, List.mem_map, ih]
    constructor
    · rintro ⟨a, _, rest, ⟨pos, _, _⟩, rfl⟩; simp [pos]; omega
    · match parts with
      | [] | 0 :: _ => simp
      | (a + 1) :: rest => exact fun h => ⟨a, by grind, rest, by grind, rfl⟩
  all_goals match parts with
    | [] | [_] | _ :: _ :: _ => grind

/-- What is left of `n` by the moves that leave `k` heaps. -/
def totals (code : List Nat) (k n : Nat) : List Nat :=
  ((List.range code.length).filter fun t => (code.getD t 0).testBit k && t.ble n).map (n - ·)

theorem mem_totals {code k n m} :
    m ∈ totals code k n ↔ ∃ t, (code.getD t 0).testBit k ∧ n = m + t := by
  simp only [totals, List.mem_map, List.mem_filter, List.mem_range, Bool.and_eq_true, Nat.ble_eq]
  refine exists_congr fun t => ⟨by grind, fun ⟨bit, _⟩ => ⟨⟨?_, bit, by omega⟩, by omega⟩⟩
  exact Nat.not_le.1 fun le => by simp [List.getElem?_eq_none le] at bit

def common (mask : List Nat) (v : Nat) : Bool := mask.foldr (fun i odd => v.testBit i ^^ odd) false

theorem common_xor (mask a b) : common mask (a ^^^ b) = (common mask a ^^ common mask b) := by
  induction mask with
  | nil => rfl
  | cons i mask ih =>
    simp only [common, List.foldr_cons] at *
    rw [ih, Nat.testBit_xor]
    cases a.testBit i <;> cases b.testBit i <;> simp

structure Octal where
  question : Question
  code : List Nat
  /-- The most heaps that a move leaves. -/
  most : Nat
  table : Periodic
  mask : List Nat

namespace Octal
variable (O : Octal)

def count : Nat := max O.most 1 * (O.table.start + O.table.period) + O.code.length + 1

/-- The values of the options that are not splits in two. -/
def listed (n : Nat) : List Nat :=
  ((List.range (O.most + 1)).filter (· ≠ 2)).flatMap fun k => (totals O.code k n).flatMap fun m =>
    (splits k m).map fun parts => O.question.worth (parts.map O.table.get)

/-- Whether splitting `a` off `m` gives `v`. -/
@[inline] def hits (m v a : Nat) : Bool :=
  Nat.blt 0 a && a.blt m && (O.table.get a ^^^ O.table.get (m - a)).beq v

def checkHeap (rare : List Nat) (witness : Array Nat) (n : Nat) : Bool :=
  let v := O.table.get n
  let listed := O.listed n
  let twos := totals O.code 2 n
  match O.question with
  | .grundy => !occurs v listed &&
    twos.all (fun m =>
      bif common O.mask v then rare.all (!O.hits m v ·) else allBelow (!O.hits m v ·) m) &&
    allBelow (fun w => occurs w listed || twos.any (O.hits · w (witness.getD w 0))) v
  | q => O.most.ble 1 && twos.isEmpty && q.gives listed v

def check (witness : List Nat → Nat → Array Nat) : Bool :=
  let rare := (List.range O.count).filter fun a => !common O.mask (O.table.get a)
  Nat.blt 0 O.table.period && O.table.saltus.beq 0 && O.code.all (·.blt (2 ^ (O.most + 1))) &&
  (O.code.getD 0 0 % 4).beq 0 && allBelow (fun n => O.checkHeap rare (witness rare n) n) O.count

/-- For each value below that of `n`, a part of a split that reaches it. This is not trusted. -/
def witness (rare : List Nat) (n : Nat) : Array Nat := Id.run do
  let v := O.table.get n
  let twos := totals O.code 2 n
  let mut found := Array.replicate v 0
  let mut missing := v
  for w in O.listed n do
    if w < v && found[w]! == 0 then
      found := found.set! w 1
      missing := missing - 1
  let mut early := rare
  let mut next := 1
  while missing > 0 && 2 * next ≤ n do
    let a := early.headD next
    if early.isEmpty then next := next + 1 else early := early.tail
    for m in twos do
      if 0 < a && a < m then
        let w := O.table.get a ^^^ O.table.get (m - a)
        if w < v && found[w]! == 0 then
          found := found.set! w a
          missing := missing - 1
  return found

def Leaves (n : Nat) (parts : List Nat) : Prop :=
  0 ∉ parts ∧ ∃ t, (O.code.getD t 0).testBit parts.length ∧ n = parts.sum + t

variable {O}

theorem isLocal (small : ∀ d ∈ O.code, d < 2 ^ (O.most + 1)) (first : O.code.getD 0 0 % 4 = 0) :
    Local O.Leaves O.code.length O.most := by
  constructor
  · rintro n parts ⟨pos, t, bit, rfl⟩
    have lt : t < O.code.length := Nat.not_le.1 fun le => by simp [List.getElem?_eq_none le] at bit
    refine ⟨Nat.not_lt.1 fun more => ?_, by omega, fun a mem => ?_⟩
    · have := Nat.lt_of_lt_of_le (small _ (List.getElem_mem lt))
        (Nat.pow_le_pow_right (by omega) more)
      simp [lt, Nat.testBit_lt_two_pow this] at bit
    · obtain ⟨x, y, rfl⟩ := List.append_of_mem mem
      match x, y, t with
      | [], [], 0 =>
        generalize O.code.getD 0 0 = d at first bit
        simp [Nat.testBit_succ] at bit; omega
      | _, _, _ + 1 | _ :: _, _, _ | _, _ :: _, _ => simp at pos ⊢; omega
  · intro n p x a y pos
    simp only [Leaves, List.mem_append, List.mem_cons, List.length_append, List.length_cons,
      List.sum_append, List.sum_cons]
    exact and_congr (by grind) (exists_congr fun t => and_congr_right' (by omega))

theorem options_iff (isLocal : Local O.Leaves O.code.length O.most) (n w) :
    Options O.question O.Leaves O.table.get n w ↔
      w ∈ O.listed n ∨ ∃ m ∈ totals O.code 2 n, ∃ a, O.hits m w a := by
  have two a b : O.question.worth [a, b] = a ^^^ b := by
    cases O.question <;> simp [Question.worth, nimSum]
  simp only [listed, hits, List.mem_flatMap, List.mem_filter, List.mem_range, List.mem_map,
    mem_splits, mem_totals, Bool.and_eq_true, Nat.blt_eq, Nat.beq_eq, decide_eq_true_eq]
  constructor
  · rintro ⟨parts, move, rfl⟩
    by_cases length : parts.length = 2
    · match parts, length, move with
      | [a, b], _, ⟨pos, taken⟩ =>
        exact .inr ⟨_, taken, a, by simp at pos ⊢; omega, by simp [two]⟩
    · exact .inl ⟨_, ⟨Nat.lt_succ_of_le (isLocal.bounded _ _ move).1, length⟩, _, move.2, parts,
        ⟨move.1, rfl, rfl⟩, rfl⟩
  · rintro (⟨_, _, _, taken, parts, ⟨pos, rfl, rfl⟩, rfl⟩ | ⟨m, ⟨t, bit, _⟩, a, _, rfl⟩)
    · exact ⟨parts, ⟨pos, taken⟩, rfl⟩
    · exact ⟨[a, m - a], ⟨by simp; omega, t, bit, by simp; omega⟩, two ..⟩

/-- The checker of windows for octal and hexadecimal games is sound. -/
theorem solves (O : Octal) (witness) (check : O.check witness = true) :
    SolvesHeap O.question (octal O.code) O.table := by
  simp only [Octal.check, Bool.and_eq_true, Nat.blt_eq, Nat.beq_eq, allBelow_iff,
    List.all_eq_true] at check
  obtain ⟨⟨⟨⟨pos, level⟩, small⟩, first⟩, heaps⟩ := check
  have isLocal := isLocal small first
  have few : O.question = .grundy ∨ O.most ≤ 1 := by
    have := heaps 0 (Nat.succ_pos _)
    cases e : O.question <;> simp_all [checkHeap]
  refine isLocal.solves few pos level fun n le => .congr ?_ fun w => (options_iff isLocal n w).symm
  have check := heaps n (Nat.lt_succ_of_le le)
  unfold checkHeap at check
  split at check
  next grundy =>
    simp only [Bool.and_eq_true, Bool.not_eq_true', ← Bool.not_eq_true, occurs_iff, allBelow_iff,
      List.all_eq_true, Bool.or_eq_true, List.any_eq_true] at check
    rw [grundy]
    refine ⟨fun option => option.elim check.1.1 fun ⟨m, total, a, hit⟩ => ?_, fun w lt =>
      (check.2 w lt).imp_right fun ⟨m, total, hit⟩ => ⟨m, total, _, hit⟩⟩
    have misses := check.1.2 m total
    obtain ⟨t, _, _⟩ := mem_totals.1 total
    have ⟨⟨_, lt⟩, value⟩ : (0 < a ∧ a < m) ∧
        O.table.get a ^^^ O.table.get (m - a) = O.table.get n := by simpa [hits] using hit
    cases isCommon : common O.mask (O.table.get n) <;> simp [isCommon] at misses
    · simp [misses a lt] at hit
    have mirrored : O.hits m (O.table.get n) (m - a) := by
      simp [hits, Nat.sub_sub_self (Nat.le_of_lt lt), ← value, Nat.xor_comm]; omega
    have := misses a (by unfold count; omega)
    have := misses (m - a) (by unfold count; omega)
    rw [← value, common_xor] at isCommon
    simp_all
  next =>
    simp only [Bool.and_eq_true, List.isEmpty_iff] at check
    exact (Question.gives_sound check.2).congr (by simp [check.1.2])

theorem solvesBySearch (O : Octal) (check : O.check O.witness = true) :
    SolvesHeap O.question (octal O.code) O.table := O.solves _ check

end Octal
end Modnim

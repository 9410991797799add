import Modnim.Heap.Octal

/-! # Arithmetic periods of hexadecimal games

Over `stride` heaps the values rise by `rise`, a multiple of a power of two. No move keeps its value,
by an argument on carries, and the moves that reach the smaller values carry over to larger heaps. -/

namespace Modnim

private theorem nimSum_cons (a l) : nimSum (a :: l) = a ^^^ nimSum l := rfl

private theorem xor_carries (a b : Nat) : ∃ c, a + b = (a ^^^ b) + 2 * c := by
  induction a using Nat.strongRecOn generalizing b with
  | _ a ih =>
    by_cases zero : a = 0
    · exact ⟨0, by simp [zero]⟩
    obtain ⟨c, e⟩ := ih (a / 2) (by omega) (b / 2)
    have := @Nat.xor_div_two a b
    have := @Nat.xor_mod_two_eq_one a b
    exact ⟨(a + b - (a ^^^ b)) / 2, by omega⟩

private theorem nimSum_carries (l : List Nat) : ∃ c, l.sum = nimSum l + 2 * c := by
  induction l with
  | nil => exact ⟨0, rfl⟩
  | cons a l ih =>
    obtain ⟨c, _⟩ := ih
    obtain ⟨d, _⟩ := xor_carries a (nimSum l)
    exact ⟨c + d, by rw [List.sum_cons, nimSum_cons]; omega⟩

/-- What is true of `v` if it is the XOR of `values`: the digits from place `i` up carry nothing, or
at least one unit of the next place. -/
def mayBeXor (i : Nat) (values : List Nat) (v : Nat) : Bool :=
  let low := values.map (· % 2 ^ i)
  values.sum + nimSum low = v + low.sum ∨ v + low.sum + 2 * 2 ^ i ≤ values.sum + nimSum low

theorem mayBeXor_nimSum (i l) : mayBeXor i l (nimSum l) = true := by
  have sum : l.sum = 2 ^ i * (l.map (· / 2 ^ i)).sum + (l.map (· % 2 ^ i)).sum := by
    induction l with
    | nil => rfl
    | cons a l ih => have := Nat.div_add_mod a (2 ^ i); simp [Nat.mul_add]; omega
  have xor : nimSum (l.map (· / 2 ^ i)) = nimSum l / 2 ^ i ∧
      nimSum (l.map (· % 2 ^ i)) = nimSum l % 2 ^ i := by
    clear sum
    induction l with
    | nil => simp [nimSum]
    | cons a l ih => simp [nimSum_cons, ih, Nat.xor_div_two_pow, Nat.xor_mod_two_pow]
  obtain ⟨c, e⟩ := nimSum_carries (l.map (· / 2 ^ i))
  have := Nat.div_add_mod (nimSum l) (2 ^ i)
  rw [e, xor.1, Nat.mul_add] at sum
  simp only [mayBeXor, decide_eq_true_eq, xor.2]
  cases c with
  | zero => omega
  | succ c => rw [Nat.mul_add, Nat.mul_add] at sum; omega

theorem mayBeXor_add (i x a y v k) :
    mayBeXor i (x ++ (a + 2 ^ i * k) :: y) (v + 2 ^ i * k) = mayBeXor i (x ++ a :: y) v := by
  simp only [mayBeXor, List.map_append, List.map_cons, Nat.add_mul_mod_self_left, List.sum_append,
    List.sum_cons, decide_eq_decide]
  omega

private theorem add_xor {i b} (small : b < 2 ^ i) (a k) :
    (a + 2 ^ i * k) ^^^ b = (a ^^^ b) + 2 ^ i * k := by
  have pos := Nat.two_pow_pos i
  rw [← Nat.div_add_mod (_ ^^^ b) (2 ^ i), ← Nat.div_add_mod (a ^^^ b) (2 ^ i)]
  simp only [Nat.xor_div_two_pow, Nat.xor_mod_two_pow, Nat.div_eq_of_lt small, Nat.xor_zero,
    Nat.add_mul_mod_self_left, Nat.add_mul_div_left _ _ pos, Nat.mul_add]
  omega

/-- Whether `test` holds of all lists of at most `k` numbers from 1 to `n`. -/
def allLists (n : Nat) : Nat → (List Nat → Bool) → Bool
  | 0, test => test []
  | k + 1, test => test [] && allBelow (fun a => allLists n k fun l => test ((a + 1) :: l)) n

theorem allLists_sound {n k test} (check : allLists n k test = true) (l : List Nat)
    (short : l.length ≤ k) (small : ∀ a ∈ l, 0 < a ∧ a ≤ n) : test l = true := by
  induction k generalizing test l with
  | zero => exact List.eq_nil_of_length_eq_zero (Nat.le_zero.1 short) ▸ check
  | succ k ih =>
    simp only [allLists, Bool.and_eq_true, allBelow_iff] at check
    match l with
    | [] => exact check.1
    | a :: l =>
      rw [List.forall_mem_cons] at small
      have := ih (check.2 (a - 1) (by omega)) l (by simpa using short) small.2
      rwa [Nat.sub_add_cancel small.1.1] at this

structure Saltus extends Octal where
  /-- The power of two is `2 ^ place`. -/
  place : Nat
  /-- How many periods make a stride. -/
  periods : Nat
  /-- The heaps of one stride from here on stand for all larger ones. -/
  late : Nat

namespace Saltus
variable (S : Saltus)

def start : Nat := max S.table.start 1
def stride : Nat := S.table.period * S.periods
def rise : Nat := S.table.saltus * S.periods
def value (parts : List Nat) : Nat := nimSum (parts.map S.table.get)

/-- Whether a move from `n` to the value `v` is of the kind that carries over. -/
def lasts (n v : Nat) (parts : List Nat) : Bool :=
  if n < S.late then true
  else if S.table.get n ≤ v + S.rise then
    match parts with
    | x :: rest => S.start ≤ x ∧ S.value rest < 2 ^ S.place
    | _ => false
  else match parts with
    | a :: b :: rest => a = b ∧
      (v + 2 * S.rise < S.table.get n ∨ rest.length = 1 ∧ S.start ≤ rest.sum)
    | _ => false

def check (witness : Nat → Array (List Nat)) : Bool :=
  (0 < S.table.period ∧ 0 < S.stride ∧ 2 ∣ S.stride ∧ 0 < S.rise ∧ 2 ^ S.place ∣ S.rise ∧
    S.start ≤ S.late ∧ (∀ d ∈ S.code, d < 2 ^ (S.most + 1)) ∧ S.code.getD 0 0 % 4 = 0) &&
  allLists (S.start + S.stride) S.most (fun parts => allBelow (n := S.code.length) fun t =>
    !((S.code.getD t 0).testBit parts.length &&
      mayBeXor S.place (parts.map S.table.get) (S.table.get (parts.sum + t)))) &&
  allBelow (n := S.late + S.stride) fun n =>
    let moves := witness n
    (n < S.late ∨ 2 * S.rise ≤ S.table.get n) && allBelow (n := S.table.get n) fun v =>
      let parts := moves.getD v []
      (0 ∉ parts ∧ parts.sum ∈ totals S.code parts.length n ∧ S.value parts = v) && S.lasts n v parts

/-- For each value below that of `n`, a move that reaches it. This is not trusted. -/
def witness (n : Nat) : Array (List Nat) := Id.run do
  let mut found := Array.replicate (S.table.get n) none
  let mut missing := found.size
  for k in [0:S.most + 1] do
    for m in totals S.code k n do
      -- The largest heaps are the likeliest to serve.
      for b in [0:m + 1] do
        if missing == 0 then break
        for parts in if k < 3 then (if b == 0 then splits k m else []) else
            (splits (k - 1) b).flatMap fun rest => [(m - b) :: rest, rest ++ [m - b]] do
          let v := S.value parts
          if found[v]? == some none && !parts.contains 0 && S.lasts n v parts then
            found := found.set! v (some parts)
            missing := missing - 1
  return found.map (·.getD [])

theorem sound {S : Saltus} {witness} (check : S.check witness = true) :
    SolvesHeap .grundy (octal S.code) S.table := by
  simp only [Saltus.check, Bool.and_eq_true, decide_eq_true_eq, allBelow_iff, mem_totals] at check
  obtain ⟨⟨⟨period, long, ⟨half, even⟩, pos, ⟨r, rise⟩, _, small, first⟩, carries⟩, reached⟩ := check
  have isLocal := Octal.isLocal small first
  have one : 1 ≤ S.start := Nat.le_max_right ..
  have again {a} (late : S.start ≤ a) k :
      S.table.get (a + S.stride * k) = S.table.get a + S.rise * k := by
    rw [stride, Saltus.rise, Nat.mul_assoc, Nat.mul_assoc]
    exact S.table.get_add period (Nat.le_trans (Nat.le_max_left ..) late) _
  have absent n : ∀ parts, S.Leaves n parts →
      mayBeXor S.place (parts.map S.table.get) (S.table.get n) = false := by
    induction n using Nat.strongRecOn with
    | _ n ih =>
      intro parts move
      by_cases large : ∃ a ∈ parts, S.start + S.stride < a
      · obtain ⟨a, mem, _⟩ := large
        have := (isLocal.bounded _ _ move).2.2 a mem
        obtain ⟨x, y, rfl⟩ := List.append_of_mem mem
        obtain ⟨a, rfl⟩ : ∃ b, a = b + S.stride * 1 := ⟨a - S.stride, by omega⟩
        obtain ⟨n, rfl⟩ : ∃ m, n = m + S.stride * 1 := ⟨n - S.stride, by omega⟩
        rw [List.map_append, List.map_cons, again (by omega), again (by omega), Nat.mul_one, rise,
          mayBeXor_add]
        simpa using ih n (by omega) _ ((isLocal.shift _ _ x a y (by omega)).1 move)
      · have := allLists_sound carries parts (isLocal.bounded _ _ move).1 fun a mem =>
          ⟨Nat.pos_of_ne_zero fun e => move.1 (e ▸ mem), Nat.not_lt.1 fun lt => large ⟨a, mem, lt⟩⟩
        obtain ⟨_, t, bit, rfl⟩ := move
        have := allBelow_iff.1 this t <|
          Nat.not_le.1 fun le => by simp [List.getElem?_eq_none le] at bit
        simpa only [bit, Bool.true_and, Bool.not_eq_true'] using this
  have move {n} (lt : n < S.late + S.stride) v (below : v < S.table.get n) :
      ∃ parts, S.Leaves n parts ∧ S.value parts = v ∧ S.lasts n v parts = true :=
    let ⟨⟨pos, taken, value⟩, lasts⟩ := (reached n lt).2 v below
    ⟨_, ⟨pos, taken⟩, value, lasts⟩
  have twins {n a rest} (h : S.Leaves n (a :: a :: rest)) k :
      ∃ parts, S.Leaves (n + S.stride * k) parts ∧ S.value parts = S.value rest := by
    obtain ⟨pos, t, bit, rfl⟩ := h
    refine ⟨(a + half * k) :: (a + half * k) :: rest, ⟨by grind, t, bit, ?_⟩, xor_cancel ..⟩
    simp only [even, List.sum_cons, Nat.mul_assoc]; omega
  have below n w (lt : w < S.table.get n) : ∃ parts, S.Leaves n parts ∧ S.value parts = w := by
    by_cases early : n < S.late
    · exact (move (by omega) w lt).imp fun _ h => ⟨h.1, h.2.1⟩
    obtain ⟨n, k, rfl, late, window⟩ :
        ∃ m k, n = m + S.stride * k ∧ ¬ m < S.late ∧ m < S.late + S.stride :=
      have := Nat.div_add_mod (n - S.late) S.stride
      have := Nat.mod_lt (n - S.late) long
      ⟨S.late + (n - S.late) % S.stride, (n - S.late) / S.stride, by omega⟩
    rw [again (by omega)] at lt
    have high := (reached n window).1.resolve_left late
    by_cases top : S.table.get n + S.rise * k ≤ w + S.rise
    · obtain ⟨v, rfl⟩ : ∃ v, w = v + S.rise * k := ⟨w - S.rise * k, by omega⟩
      obtain ⟨parts, h, value, kind⟩ := move window v (by omega)
      rw [lasts.eq_def, if_neg late, if_pos (by omega)] at kind
      split at kind <;> simp only [decide_eq_true_eq, Bool.false_eq_true] at kind
      next x rest =>
        refine ⟨_, (isLocal.shift _ _ [] x rest (by omega)).2 h, ?_⟩
        show S.table.get _ ^^^ S.value rest = _
        rw [again kind.1, rise, Nat.mul_assoc, add_xor kind.2, ← value]; rfl
    obtain ⟨v, j, rfl, le, low, free⟩ : ∃ v j, w = v + S.rise * j ∧ j ≤ k ∧
        v + S.rise < S.table.get n ∧ (j = 0 ∨ S.table.get n ≤ v + 2 * S.rise) := by
      by_cases low : w + 2 * S.rise < S.table.get n
      · exact ⟨w, 0, by omega⟩
      have := Nat.div_add_mod (w + 2 * S.rise - S.table.get n) S.rise
      have := Nat.mod_lt (w + 2 * S.rise - S.table.get n) pos
      have : (w + 2 * S.rise - S.table.get n) / S.rise < k + 1 :=
        Nat.div_lt_of_lt_mul (by rw [Nat.mul_succ]; omega)
      generalize (w + 2 * S.rise - S.table.get n) / S.rise = j at *
      exact ⟨w - S.rise * j, j, by omega⟩
    obtain ⟨parts, h, value, kind⟩ := move window v (by omega)
    rw [lasts.eq_def, if_neg late, if_neg (by omega)] at kind
    split at kind <;> simp only [decide_eq_true_eq, Bool.false_eq_true] at kind
    next a b rest =>
      obtain ⟨rfl, kind⟩ := kind
      have value : S.value rest = v := (xor_cancel ..).symm.trans value
      obtain rfl | free := free
      · exact value ▸ twins h k
      obtain ⟨x, rfl⟩ := List.length_eq_one_iff.1 (show rest.length = 1 by omega)
      have late : S.start ≤ x := by simpa using (kind.resolve_left (by omega)).2
      obtain ⟨i, rfl⟩ := Nat.exists_eq_add_of_le le
      have := twins ((isLocal.shift _ (S.stride * j) [a, a] x [] (by omega)).2 h) i
      rw [Nat.mul_add, ← Nat.add_assoc, ← value]
      simpa [Saltus.value, nimSum, again late] using this
  refine fun n => has_of_equation Nat.lt_wfRel.wf (fun _ => True) S.table.get
    (fun n parts _ m => ⟨.inl rfl, fun b mem => ⟨trivial, (isLocal.bounded n parts m).2.2 b mem⟩⟩)
    (fun n _ => ⟨fun ⟨parts, h, e⟩ => ?_, below n⟩) n trivial
  exact Bool.false_ne_true ((absent n parts h).symm.trans (e ▸ mayBeXor_nimSum ..))

/-- The stride and the window for the power of two `2 ^ place`. -/
def of (code : List Nat) (most : Nat) (table : Periodic) (place : Nat) : Saltus :=
  let periods := Nat.lcm table.saltus (2 ^ place) / table.saltus
  let periods := if table.period * periods % 2 = 0 then periods else 2 * periods
  let early := ((List.range table.start).map table.get).foldl max 0
  ⟨⟨.grundy, code, most, table, []⟩, place, periods, table.start + code.length + 1 +
    (2 * periods + early / table.saltus + 1) * table.period⟩

/-- The checker of arithmetic periods for hexadecimal games is sound. -/
theorem solves (code most table) (check : (List.range 32).any (fun place =>
    let S := of code most table place
    S.stride.ble (max 2048 (2 * table.period)) && S.check S.witness) = true) :
    SolvesHeap .grundy (octal code) table :=
  let ⟨_, _, check⟩ := List.any_eq_true.1 check
  sound (Bool.and_eq_true_iff.1 check).2

end Saltus
end Modnim

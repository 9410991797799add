import Modnim.Marks
import Modnim.Pieces
import Modnim.Sums

/-! # Proof by windows: values that repeat and are right for long enough are right for ever -/

namespace Modnim

/-- The table gives the value of each heap. -/
def SolvesHeap (q : Question) (game : Int → Game) (table : Periodic) : Prop :=
  ∀ n : Nat, Has q (game n).move (game n).start (table.get n)

def Term.heap (table : Periodic) (heap : Term) : Term := fun t => (heap t).andThen table.on

theorem Term.Answers.heap {q game table} (solves : SolvesHeap q game table) {a : Term} {f}
    (ha : a.Is f) : (Term.heap table a).Answers q fun t => game (f t) := fun t =>
  (ha t).andThen fun l x _ e u =>
    let ⟨k, heap, value⟩ := table.on_meets l _ e u
    ⟨_, value, ((x u).trans heap ▸ solves k : Has q (game (f _)).move (game (f _)).start _)⟩

/-- The values of the options of a heap. -/
def Options (q : Question) (leaves : Nat → List Nat → Prop) (f : Nat → Nat) (n w : Nat) : Prop :=
  ∃ parts, leaves n parts ∧ q.worth (parts.map f) = w

/-- A move takes at most `t` tokens, leaves at most `k` heaps, and does not mind their sizes. -/
structure Local (leaves : Nat → List Nat → Prop) (t k : Nat) : Prop where
  bounded : ∀ n parts, leaves n parts → parts.length ≤ k ∧ n ≤ parts.sum + t ∧ ∀ a ∈ parts, a < n
  shift : ∀ n p x a y, 0 < a → (leaves (n + p) (x ++ (a + p) :: y) ↔ leaves n (x ++ a :: y))

private theorem exists_large {parts : List Nat} {b} (more : parts.length * b < parts.sum) :
    ∃ x a y, parts = x ++ a :: y ∧ b < a := by
  induction parts with
  | nil => simp at more
  | cons a rest ih =>
    by_cases large : b < a
    · exact ⟨[], a, rest, rfl, large⟩
    obtain ⟨x, c, y, rfl, large⟩ := ih (by simp [Nat.succ_mul] at more; omega)
    exact ⟨a :: x, c, y, rfl, large⟩

/-- The theorem of Guy and Smith, for any number of heaps left. -/
theorem Local.solves {leaves t k} (h : Local leaves t k) {q} {table : Periodic}
    (few : q = .grundy ∨ k ≤ 1) (pos : 0 < table.period) (level : table.saltus = 0)
    (window : ∀ n, n ≤ max k 1 * (table.start + table.period) + t →
      q.Rule (Options q leaves table.get n) (table.get n)) :
    SolvesHeap q (fun n => byRules leaves n.toNat) table := by
  have again {a} (late : table.start ≤ a) : table.get (a + table.period) = table.get a := by
    simpa [level] using table.get_add pos late 1
  refine fun n => has_of_equation Nat.lt_wfRel.wf (fun _ => True) table.get
    (fun n parts _ m => ?_) (fun n _ => ?_) n trivial
  · have ⟨_, _, smaller⟩ := h.bounded n parts m
    exact ⟨few.imp_right (by omega), fun b mem => ⟨trivial, smaller b mem⟩⟩
  induction n using Nat.strongRecOn with
  | _ n ih =>
    by_cases early : n ≤ max k 1 * (table.start + table.period) + t
    · exact window n early
    have := Nat.mul_le_mul_right (table.start + table.period) (Nat.le_max_right k 1)
    have := Nat.mul_le_mul_right table.period (Nat.le_max_right k 1)
    obtain ⟨m, rfl⟩ : ∃ m, n = m + table.period := ⟨n - table.period, by omega⟩
    rw [again (by omega)]
    refine (ih m (by omega)).congr fun w => ⟨?_, ?_⟩ <;> rintro ⟨parts, move, rfl⟩ <;>
      have ⟨short, _, _⟩ := h.bounded _ _ move <;>
      have le b := Nat.mul_le_mul_right b (Nat.le_trans short (Nat.le_max_left k 1))
    · obtain ⟨x, a, y, rfl, _⟩ := @exists_large parts table.start
        (by have := le table.start; rw [Nat.mul_add] at early; omega)
      exact ⟨_, (h.shift _ _ x a y (by omega)).2 move, by simp [again (a := a) (by omega)]⟩
    · obtain ⟨x, a, y, rfl, _⟩ := @exists_large parts (table.start + table.period)
        (by have := le (table.start + table.period); omega)
      obtain ⟨a, rfl⟩ : ∃ b, a = b + table.period := ⟨a - table.period, by omega⟩
      exact ⟨_, (h.shift _ _ x a y (by omega)).1 move, by simp [again (a := a) (by omega)]⟩

/-- Whether `v` is what the rule makes of the values of the options. -/
def Question.gives (q : Question) (values : List Nat) (v : Nat) : Bool :=
  (q.rule (values.map (· + 2))).beq (v + 2)

theorem Question.gives_sound {q : Question} {values v} (check : q.gives values v = true) :
    q.Rule (· ∈ values) v := by
  obtain ⟨w, e, rule⟩ := q.rule_spec (l := values.map (· + 2)) (by simp)
  obtain rfl : w = v := by simp [gives, e] at check; exact check
  exact rule.congr (by simp)

theorem Question.worth_one (q : Question) (v) : q.worth [v] = v := by
  cases q <;> simp [worth, nimSum]

private theorem le_largest {S : List Nat} {s} (mem : s ∈ S) : s ≤ S.foldr max 0 := by
  induction S <;> grind

def subtractionCheck (q : Question) (S : List Nat) (table : Periodic) : Bool :=
  Nat.blt 0 table.period && table.saltus.beq 0 &&
  allBelow (n := table.start + table.period + S.foldr max 0 + 1) fun n =>
    q.gives ((S.filter fun s => 0 < s ∧ s ≤ n).map fun s => table.get (n - s)) (table.get n)

/-- The checker of windows for subtraction games is sound. -/
theorem SolvesHeap.subtraction {q S table} (check : subtractionCheck q S table = true) :
    SolvesHeap q (subtraction S) table := by
  simp only [subtractionCheck, Bool.and_eq_true, Nat.blt_eq, Nat.beq_eq, allBelow_iff] at check
  refine Local.solves (t := S.foldr max 0) (k := 1) ⟨?_, ?_⟩ (.inr (Nat.le_refl 1)) check.1.1
    check.1.2 fun n _ => (Question.gives_sound (check.2 n ?_)).congr fun w => ?_
  · rintro n _ ⟨m, rfl, lt, mem⟩
    have := le_largest mem
    simp; omega
  · intro n p x a y _
    cases x <;> simp [and_assoc, Nat.add_sub_add_right]
  · simp only [Nat.max_self, Nat.one_mul] at *; omega
  · simp only [List.mem_map, List.mem_filter, decide_eq_true_eq]
    constructor
    · rintro ⟨s, ⟨mem, _, le⟩, rfl⟩
      exact ⟨_, ⟨n - s, rfl, by omega, by rwa [Nat.sub_sub_self le]⟩, q.worth_one _⟩
    · rintro ⟨_, ⟨m, rfl, lt, mem⟩, rfl⟩
      exact ⟨_, ⟨mem, by omega⟩, by simp [q.worth_one, Nat.sub_sub_self (Nat.le_of_lt lt)]⟩

/-- Beyond `late`, every heap reaches the values below `low` + the saltus, and `low` exceeds the
values of the first period. So only values that repeat decide the rest. -/
def allButCheck (S : List Nat) (table : Periodic) (low late : Nat) : Bool :=
  Nat.blt 0 table.period && table.start.ble late &&
  allBelow (fun n => (table.get n).blt low) (table.start + table.period) &&
  allBelow (fun w => (List.range late).any fun m => (table.get m).beq w) (low + table.saltus) &&
  allBelow (n := late + S.foldr max 0 + table.period) fun n =>
    Question.grundy.gives (((List.range n).filter (n - · ∉ S)).map table.get) (table.get n)

/-- The checker of arithmetic periods for all-but games is sound. -/
theorem SolvesHeap.allBut {S table} (low late : Nat) (check : allButCheck S table low late = true) :
    SolvesHeap .grundy (allBut S) table := by
  simp only [allButCheck, Bool.and_eq_true, Nat.blt_eq, Nat.beq_eq, Nat.ble_eq, allBelow_iff,
    List.any_eq_true, List.mem_range] at check
  obtain ⟨⟨⟨⟨pos, _⟩, small⟩, reached⟩, window⟩ := check
  have again {a} (late : table.start ≤ a) :
      table.get (a + table.period) = table.get a + table.saltus := by
    simpa using table.get_add pos late 1
  have equation n : Question.grundy.Rule (fun w => ∃ m, m < n ∧ n - m ∉ S ∧ table.get m = w)
      (table.get n) := by
    induction n using Nat.strongRecOn with
    | _ n ih =>
      by_cases early : n < late + S.foldr max 0 + table.period
      · exact (Question.gives_sound (window n early)).congr (by simp [and_assoc])
      obtain ⟨n, rfl⟩ : ∃ m, n = m + table.period := ⟨n - table.period, by omega⟩
      have old k (le : n ≤ k) w (lt : w < low + table.saltus) :
          ∃ m, m < k ∧ k - m ∉ S ∧ table.get m = w :=
        let ⟨m, _, e⟩ := reached w lt
        ⟨m, by omega, fun mem => by have := le_largest mem; omega, e⟩
      have ⟨absent, below⟩ := ih n (by omega)
      have high := mt (old n (Nat.le_refl n) _) absent
      rw [again (by omega)]
      refine ⟨fun ⟨m, _, legal, e⟩ => ?_, fun w _ => ?_⟩
      · have := small m
        obtain ⟨m, rfl⟩ : ∃ k, m = k + table.period := ⟨m - table.period, by omega⟩
        rw [again (by omega)] at e
        exact absent ⟨m, by omega, by rwa [Nat.add_sub_add_right] at legal, by omega⟩
      · by_cases lt : w < low + table.saltus
        · exact old _ (by omega) w lt
        obtain ⟨m, _, legal, e⟩ := below (w - table.saltus) (by omega)
        have := small m
        exact ⟨m + table.period, by omega, by rwa [Nat.add_sub_add_right],
          by rw [again (by omega)]; omega⟩
  refine fun n => has_of_equation Nat.lt_wfRel.wf (fun _ => True) table.get ?_
    (fun n _ => (equation n).congr fun w => ⟨?_, ?_⟩) n trivial
  · rintro n _ _ ⟨m, rfl, lt, _⟩
    exact ⟨.inl rfl, fun b mem => ⟨trivial, List.mem_singleton.1 mem ▸ lt⟩⟩
  · rintro ⟨m, lt, legal, rfl⟩
    exact ⟨_, ⟨m, rfl, lt, legal⟩, Question.worth_one ..⟩
  · rintro ⟨_, ⟨m, rfl, lt, legal⟩, rfl⟩
    exact ⟨m, lt, legal, (Question.worth_one ..).symm⟩

end Modnim

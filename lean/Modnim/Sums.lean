import Modnim.Rules
import Modnim.Values

/-! # The theorem of Sprague and Grundy, and the equation of a game given by its options -/

namespace Modnim

variable {α : Type} {leaves : α → List α → Prop} {q : Question}

theorem inOne_nil {l} : ¬ InOne leaves [] l := nofun

theorem inOne_cons {a rest l} : InOne leaves (a :: rest) l ↔
    (∃ parts, leaves a parts ∧ l = parts ++ rest) ∨ ∃ r, InOne leaves rest r ∧ l = a :: r := by
  constructor
  · intro move
    cases move with
    | first h => exact .inl ⟨_, h, rfl⟩
    | later h => exact .inr ⟨_, h, rfl⟩
  · rintro (⟨_, h, rfl⟩ | ⟨_, h, rfl⟩)
    · exact .first h
    · exact .later h

theorem inOne_one {a l} : InOne leaves [a] l ↔ leaves a l := by simp [inOne_cons, inOne_nil]

theorem inOne_append {x y l} : InOne leaves (x ++ y) l ↔
    (∃ x', InOne leaves x x' ∧ l = x' ++ y) ∨ ∃ y', InOne leaves y y' ∧ l = x ++ y' := by
  induction x generalizing l with
  | nil => simp [inOne_nil]
  | cons a x ih =>
    simp only [List.cons_append, inOne_cons, ih]
    constructor
    · rintro (⟨_, h, rfl⟩ | ⟨_, ⟨_, h, rfl⟩ | ⟨_, h, rfl⟩, rfl⟩)
      · exact .inl ⟨_, .inl ⟨_, h, rfl⟩, by simp⟩
      · exact .inl ⟨_, .inr ⟨_, h, rfl⟩, rfl⟩
      · exact .inr ⟨_, h, rfl⟩
    · rintro (⟨_, ⟨_, h, rfl⟩ | ⟨_, h, rfl⟩, rfl⟩ | ⟨_, h, rfl⟩)
      · exact .inl ⟨_, h, by simp⟩
      · exact .inr ⟨_, .inl ⟨_, h, rfl⟩, rfl⟩
      · exact .inr ⟨_, .inr ⟨_, h, rfl⟩, rfl⟩

theorem xor_cancel (a b : Nat) : a ^^^ (a ^^^ b) = b := by simp [← Nat.xor_assoc]

theorem xor_lt {a x i : Nat} (bit : a.testBit i) (top : x.testBit i) (small : x < 2 ^ (i + 1)) :
    a ^^^ x < a := by
  have := @Nat.xor_div_two a x
  induction i generalizing a x with
  | zero =>
    have := @Nat.xor_mod_two_eq_one a x
    simp only [Nat.testBit_zero, decide_eq_true_eq] at bit top
    rw [show x / 2 = 0 by omega, Nat.xor_zero] at *
    omega
  | succ i ih =>
    rw [Nat.testBit_succ] at bit top
    have := ih bit top (by omega) Nat.xor_div_two
    omega

theorem lt_xor_cases {w a b : Nat} (lt : w < a ^^^ b) : w ^^^ b < a ∨ a ^^^ w < b := by
  let x := a ^^^ b ^^^ w
  have back : w ^^^ x = a ^^^ b := by rw [Nat.xor_comm, Nat.xor_assoc]; simp
  have top := Nat.testBit_log2 (n := x) fun zero => by simp [zero] at back; omega
  have lower {c : Nat} (bit : c.testBit x.log2) := xor_lt bit top Nat.lt_log2_self
  have : a.testBit x.log2 ∨ b.testBit x.log2 ∨ w.testBit x.log2 := by
    generalize x.log2 = i at top
    simp only [x, Nat.testBit_xor] at top
    revert top; cases a.testBit i <;> cases b.testBit i <;> simp
  obtain bit | bit | bit := this <;> have := lower bit
  · left; rwa [show x = a ^^^ (w ^^^ b) by simp only [x]; ac_rfl, xor_cancel] at this
  · right; rwa [show x = b ^^^ (a ^^^ w) by simp only [x]; ac_rfl, xor_cancel] at this
  · omega

/-- The Grundy value of a sum is the XOR of those of its sides. -/
theorem Has.append {x y v w} (hx : Has .grundy (InOne leaves) x v)
    (hy : Has .grundy (InOne leaves) y w) : Has .grundy (InOne leaves) (x ++ y) (v ^^^ w) := by
  induction hx generalizing y w with
  | @mk x v f _ left ihx =>
    induction hy with
    | @mk y w g all right ihy =>
      have onLeft x' m := ihx x' m (.mk g all right)
      refine .intro (fun o move => ?_) ⟨fun ⟨o, move, has⟩ => ?_, fun u lt => ?_⟩
      · obtain ⟨_, m, rfl⟩ | ⟨_, m, rfl⟩ := inOne_append.1 move
        · exact ⟨_, onLeft _ m⟩
        · exact ⟨_, ihy _ m⟩
      · obtain ⟨_, m, rfl⟩ | ⟨_, m, rfl⟩ := inOne_append.1 move
        · have := congrArg (· ^^^ w) ((onLeft _ m).unique has)
          exact left.1 ⟨_, m, by simpa [Nat.xor_assoc] using this⟩
        · have := congrArg (v ^^^ ·) ((ihy _ m).unique has)
          exact right.1 ⟨_, m, by simpa [xor_cancel] using this⟩
      · obtain lt | lt := lt_xor_cases lt
        · obtain ⟨x', m, e⟩ := left.2 _ lt
          exact ⟨_, inOne_append.2 (.inl ⟨_, m, rfl⟩), by simpa [e, Nat.xor_assoc] using onLeft _ m⟩
        · obtain ⟨y', m, e⟩ := right.2 _ lt
          exact ⟨_, inOne_append.2 (.inr ⟨_, m, rfl⟩), by simpa [e, xor_cancel] using ihy _ m⟩

/-- The value of a sum, from those of its components. Outcomes need at most one. -/
def Question.worth : Question → List Nat → Nat
  | .misere, [] => 1
  | _, values => nimSum values

theorem Has.parts {f : α → Nat} {parts : List α} (few : q = .grundy ∨ parts.length ≤ 1)
    (each : ∀ a ∈ parts, Has q (InOne leaves) [a] (f a)) :
    Has q (InOne leaves) parts (q.worth (parts.map f)) := by
  induction parts with
  | nil =>
    exact .intro nofun (by cases q <;> simp [Question.Rule, Question.worth, inOne_nil, nimSum])
  | cons a rest ih =>
    rw [List.forall_mem_cons] at each
    obtain rfl | few := few
    · exact each.1.append (ih (.inl rfl) each.2)
    · obtain rfl : rest = [] := by simpa using few
      cases q <;> simpa [Question.worth, nimSum] using each.1

/-- Values that satisfy the game's equation are true, where play stays inside and ends. -/
theorem has_of_equation {lower : α → α → Prop} (wf : WellFounded lower) (Inside : α → Prop)
    (f : α → Nat)
    (moves : ∀ a parts, Inside a → leaves a parts →
      (q = .grundy ∨ parts.length ≤ 1) ∧ ∀ b ∈ parts, Inside b ∧ lower b a)
    (equation : ∀ a, Inside a →
      q.Rule (fun w => ∃ parts, leaves a parts ∧ q.worth (parts.map f) = w) (f a))
    (a) (inside : Inside a) : Has q (InOne leaves) [a] (f a) := by
  induction a using wf.induction with
  | _ a ih =>
    refine .mk (fun parts => q.worth (parts.map f)) (fun parts m => ?_)
      ((equation a inside).congr (by simp [inOne_one]))
    have ⟨few, each⟩ := moves a parts inside (inOne_one.1 m)
    exact .parts few fun b mem => ih b (each b mem).2 (each b mem).1

end Modnim

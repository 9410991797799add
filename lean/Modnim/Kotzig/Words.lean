import Modnim.Kotzig.Net

/-! # Proof by words

An automaton reads the cells after the token. For fixed ends `u` and `v`, the word `u z v` and all
its options have the same middle `z`, so the automaton can be compared with itself. -/

namespace Modnim

/-- The head and the tail round `z` after a step from `u z v`; `none` if the step is illegal. -/
def ends (u v : Word) : Int → Option (Word × Word)
  | .ofNat s => match (true :: u).drop s with
    | false :: head => some (head, v ++ (true :: u).take s)
    | _ => none
  | .negSucc s => match v.drop (v.length - 1 - s) with
    | false :: rest => some (rest ++ true :: u, v.take (v.length - 1 - s))
    | _ => none

theorem land_ends (u z v : Word) (s : Int) (high : s ≤ u.length) (low : -s ≤ v.length) :
    land (true :: (u ++ z ++ v)) (ahead s ((u ++ z ++ v).length + 1)) =
      (ends u v s).map fun e => e.1 ++ z ++ e.2 := by
  cases s with
  | ofNat s =>
    have lt : s < (true :: u).length := by simp at high ⊢; omega
    have := land_at ((true :: u).take s) (true :: u)[s] ((true :: u).drop (s + 1) ++ z ++ v)
    rw [← List.cons_append, ← List.cons_append, ← List.drop_eq_getElem_cons lt,
      ← List.append_assoc, ← List.append_assoc, List.take_append_drop,
      List.length_take_of_le (by omega)] at this
    simp only [ends, List.drop_eq_getElem_cons lt]
    refine this.trans ?_
    cases (true :: u)[s] <;> simp
  | negSucc s =>
    have lt : v.length - 1 - s < v.length := by omega
    have place : ahead (.negSucc s) ((u ++ z ++ v).length + 1) =
        (true :: (u ++ z ++ v.take (v.length - 1 - s))).length := by
      simp only [ahead]
      rw [← Int.add_emod_right, Int.emod_eq_of_lt] <;> simp <;> omega
    have := land_at (true :: (u ++ z ++ v.take (v.length - 1 - s))) v[v.length - 1 - s]
      (v.drop (v.length - 1 - s + 1))
    rw [← List.drop_eq_getElem_cons lt, List.cons_append, List.append_assoc,
      List.take_append_drop] at this
    simp only [ends, List.drop_eq_getElem_cons lt]
    rw [place, this]
    cases v[v.length - 1 - s] <;> simp

/-- The `k` binary digits of `i`. -/
def wordOf : Nat → Nat → Word
  | 0, _ => []
  | k + 1, i => (i % 2).beq 1 :: wordOf k (i / 2)

theorem exists_wordOf (w : Word) : ∃ i, i < 2 ^ w.length ∧ wordOf w.length i = w := by
  induction w with
  | nil => exact ⟨0, by decide, rfl⟩
  | cons a w ih =>
    obtain ⟨i, _, e⟩ := ih
    cases a
    · exact ⟨2 * i, by simp; omega, by simp [wordOf, e]; rfl⟩
    · exact ⟨2 * i + 1, by simp; omega, by simp [wordOf, show (2 * i + 1) / 2 = i by omega, e]⟩

structure Words where
  question : Question
  steps : List Int
  /-- The longest steps forward and back. -/
  ahead : Nat
  behind : Nat
  automaton : Automaton

namespace Words
variable (W : Words)

/-- For each step, the state after its head; the dead state if it is illegal. -/
def heads (u v : Word) : List Nat :=
  W.steps.map fun s => ((ends u v s).map fun e => W.automaton.read 1 e.1).getD 0

/-- The mark that the options give, from their states before the tails. -/
def known (u v : Word) (states : List Nat) : Nat :=
  W.question.rule <| W.steps.zipWith (ys := states) fun s q =>
    ((ends u v s).map fun e => W.automaton.says (W.automaton.read q e.2) 0).getD 1

def mark (w : Word) : Nat := W.automaton.says (W.automaton.read 1 w) 0

def states (c : Case) : List Nat := (List.range W.steps.length).map c.known.get

def checkEnds (u v : Word) (cases : Array Case) : Bool :=
  let F := W.automaton
  closed F cases (F.read 1 u) (fun c => W.states c == W.heads u v)
    (fun c => follows (F.says (F.read c.state v) 0) (W.known u v (W.states c)))
    (fun c a c' => W.states c' == (W.states c).map (F.next · a))

/-- The ends number `i` use hints `i`. -/
def check (hints : Nat → Hints) : Bool :=
  decide (∀ s ∈ W.steps, s ≤ W.ahead ∧ -s ≤ W.behind) &&
  allBelow (n := 2 ^ (W.ahead + W.behind)) fun i =>
    let w := wordOf (W.ahead + W.behind) i
    W.checkEnds (w.take W.ahead) (w.drop W.ahead) (hints i).cases

variable {W}

theorem known_eq {u v : Word} (fits : ∀ s ∈ W.steps, s ≤ u.length ∧ -s ≤ v.length) (z) :
    W.known u v ((W.heads u v).map (W.automaton.read · z)) =
      lookAhead W.question W.steps W.mark (u ++ z ++ v) := by
  simp only [known, heads, List.map_map, List.zipWith_map_right, List.zipWith_self]
  refine congrArg _ (List.map_congr_left fun s step => ?_)
  rw [land_ends u z v s (fits s step).1 (fits s step).2, Function.comp_apply]
  cases ends u v s <;> simp [markOf, mark]

theorem check_sound {hints} (check : W.check hints = true) (w : Word)
    (long : W.ahead + W.behind ≤ w.length) : Follows (W.mark w) (truth W.question W.steps w) := by
  simp only [Words.check, Bool.and_eq_true, decide_eq_true_eq, allBelow_iff] at check
  refine follows_truth (n := w.length) (fun w' length => ?_) w rfl
  obtain ⟨u, z, v, rfl, hu, hv⟩ :
      ∃ u z v : Word, w' = u ++ z ++ v ∧ u.length = W.ahead ∧ v.length = W.behind :=
    ⟨w'.take W.ahead, (w'.drop W.ahead).take (w'.length - W.ahead - W.behind),
      (w'.drop W.ahead).drop (w'.length - W.ahead - W.behind),
      by rw [List.append_assoc, List.take_append_drop, List.take_append_drop],
      by simp; omega, by simp; omega⟩
  obtain ⟨i, lt, e⟩ := exists_wordOf (u ++ v)
  rw [List.length_append, hu, hv] at lt e
  have closed := check.2 i lt
  rw [e, List.take_left' hu, List.drop_left' hu, checkEnds] at closed
  rw [← known_eq (hu ▸ hv ▸ check.1)]
  obtain dead | ⟨c, state, knows, test⟩ := closed_sound closed
    (fun z c => W.states c = (W.heads u v).map (W.automaton.read · z))
    (by simp) (by simp +contextual) z
  · exact .inl (by simp [mark, dead])
  · simpa [mark, state, knows] using test

def lasso (W : Words) : Lasso where
  least := W.ahead + W.behind
  start := W.heads (free W.ahead) (free W.behind)
  next := List.map (W.automaton.next · false)
  says := W.known (free W.ahead) (free W.behind)

theorem lasso_sound {hints} (check : W.check hints = true) : W.lasso.Sound W.question W.steps := by
  intro m
  have state : W.lasso.state m = W.lasso.start.map (W.automaton.read · (free m)) := by
    induction m with
    | zero => simp [Lasso.state, Nat.repeat]
    | succ m ih =>
      exact (congrArg W.lasso.next ih).trans (by simp [lasso, List.replicate_succ'])
  have fits := of_decide_eq_true (Bool.and_eq_true_iff.1 check).1
  have whole : free (m + W.lasso.least) = free W.ahead ++ free m ++ free W.behind := by
    simp [lasso]; omega
  rw [state, whole, truth_eq]
  simp only [lasso]
  rw [known_eq (by simpa using fits)]
  refine W.question.rule_follows fun s _ => ?_
  generalize h : land _ _ = option
  cases option with
  | none => exact .refl
  | some o => exact check_sound check o (by have := (land_some h).1; simp at this; omega)

end Words
end Modnim

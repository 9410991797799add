import Modnim.Games

/-! # Outcomes and Grundy values as one notion

A position has a *value* for each of three questions, given by a rule from its options' values. -/

namespace Modnim

/-- In `normal` and `misere` the value of a P-position is 0, and that of an N-position 1. -/
inductive Question | normal | misere | grundy

/-- `v` is the value of a position whose options have the values in `S`. -/
def Question.Rule : Question → (Nat → Prop) → Nat → Prop
  | .normal, S, v => S 0 ∧ v = 1 ∨ ¬ S 0 ∧ v = 0
  | .misere, S, v => (S 0 ∨ ∀ w, ¬ S w) ∧ v = 1 ∨ (¬ S 0 ∧ ∃ w, S w) ∧ v = 0
  | .grundy, S, v => ¬ S v ∧ ∀ w, w < v → S w

theorem Question.Rule.unique {q : Question} {S v w} (hv : q.Rule S v) (hw : q.Rule S w) :
    v = w := by
  cases q <;> simp only [Rule] at hv hw
  · grind
  · grind
  · have := hv.2 w; have := hw.2 v; grind

theorem Question.Rule.congr {q : Question} {S T : Nat → Prop} {v} (h : q.Rule S v)
    (same : ∀ w, S w ↔ T w) : q.Rule T v :=
  (funext fun w => propext (same w) : S = T) ▸ h

/-- The position has this value. Then all play from it ends. -/
inductive Has (q : Question) {α : Type} (move : α → α → Prop) : α → Nat → Prop
  | mk {p v} (f : α → Nat) : (∀ o, move p o → Has q move o (f o)) →
    q.Rule (fun w => ∃ o, move p o ∧ f o = w) v → Has q move p v

variable {q : Question} {α β : Type} {move : α → α → Prop}

theorem Has.unique {p v w} (hv : Has q move p v) (hw : Has q move p w) : v = w := by
  induction hv generalizing w with
  | mk f _ rule ih =>
    obtain ⟨f', has', rule'⟩ := hw
    refine (rule.congr fun x => ?_).unique rule'
    exact exists_congr fun o => and_congr_right fun m => by rw [ih o m (has' o m)]

theorem Has.intro {p v} (all : ∀ o, move p o → ∃ w, Has q move o w)
    (rule : q.Rule (fun w => ∃ o, move p o ∧ Has q move o w) v) : Has q move p v := by
  have has o m := Classical.epsilon_spec (all o m)
  refine .mk (fun o => Classical.epsilon (Has q move o)) has
    (rule.congr fun w => exists_congr fun o => and_congr_right fun m => ?_)
  exact ⟨(has o m).unique, fun e => e ▸ has o m⟩

/-- Positions whose moves match each other have the same value. -/
theorem Has.transfer {move' : β → β → Prop} (R : α → β → Prop)
    (forth : ∀ p p' o, R p p' → move p o → ∃ o', move' p' o' ∧ R o o')
    (back : ∀ p p' o', R p p' → move' p' o' → ∃ o, move p o ∧ R o o')
    {p p' v} (h : Has q move p v) (r : R p p') : Has q move' p' v := by
  induction h generalizing p' with
  | mk f _ rule ih =>
    refine .intro (fun o' m' => ?_) (rule.congr fun w => ⟨?_, ?_⟩)
    · obtain ⟨o, m, r⟩ := back _ _ _ r m'
      exact ⟨_, ih o m r⟩
    · rintro ⟨o, m, rfl⟩
      obtain ⟨o', m', r⟩ := forth _ _ _ r m
      exact ⟨o', m', ih o m r⟩
    · rintro ⟨o', m', has⟩
      obtain ⟨o, m, r⟩ := back _ _ _ r m'
      exact ⟨o, m, (ih o m r).unique has⟩

variable {g : Game}

/-- No position is both P and N. -/
theorem Game.outcome.unique {p a b} (ha : g.outcome p a) (hb : g.outcome p b) : a = b := by
  induction ha generalizing b with
  | stuck none =>
    cases hb with
    | stuck => rfl
    | wins m => exact (none ⟨_, m⟩).elim
    | loses some => exact (none some).elim
  | wins m _ ih =>
    cases hb with
    | stuck none => exact (none ⟨_, m⟩).elim
    | wins => rfl
    | loses _ all => exact (ih (all _ m)).symm
  | loses some _ ih =>
    cases hb with
    | stuck none => exact (none some).elim
    | wins m h => exact (ih _ m h).symm
    | loses => rfl

/-- The question that asks who wins. -/
def Game.question (g : Game) : Question := if g.misere then .misere else .normal

theorem Has.outcome {p v} (h : Has g.question g.move p v) :
    g.outcome p (if v = 0 then .P else .N) := by
  induction h with
  | @mk p v f _ rule ih =>
    by_cases some : ∃ o, g.move p o
    · by_cases win : ∃ o, g.move p o ∧ f o = 0
      · have : v = 1 := by
          cases e : g.misere <;> simp [Game.question, e, Question.Rule, win] at rule <;> omega
        obtain ⟨o, m, zero⟩ := win
        simpa [this] using Game.outcome.wins m (by simpa [zero] using ih o m)
      · have : v = 0 := by
          obtain ⟨o, m⟩ := some
          cases e : g.misere <;> simp [Game.question, e, Question.Rule] at rule <;> grind
        have all o (m : g.move p o) : g.outcome o .N := by
          simpa [show f o ≠ 0 from fun zero => win ⟨o, m, zero⟩] using ih o m
        simpa [this] using Game.outcome.loses some all
    · have stuck := Game.outcome.stuck some
      cases e : g.misere <;> simp [Game.question, e, Question.Rule] at rule stuck <;> grind

theorem Has.isP {v} (h : Has g.question g.move g.start v) : IsP g ↔ v = 0 := by
  have := h.outcome
  by_cases zero : v = 0 <;> simp [zero, IsP] at this ⊢
  · exact this
  · exact fun p => nomatch this.unique p

theorem Has.isN {v} (h : Has g.question g.move g.start v) : IsN g ↔ v ≠ 0 := by
  have := h.outcome
  by_cases zero : v = 0 <;> simp [zero, IsN] at this ⊢
  · exact fun n => nomatch this.unique n
  · exact this

theorem has_iff_nimber {p v} : Has .grundy g.move p v ↔ g.nimber p v := by
  constructor <;> intro h
  · induction h with
    | mk f _ rule ih => exact .mex f ih (fun o m e => rule.1 ⟨o, m, e⟩) rule.2
  · induction h with
    | mex f _ absent below ih => exact .mk f ih ⟨fun ⟨o, m, e⟩ => absent o m e, below⟩

theorem Has.grundy {v} (h : Has .grundy g.move g.start v) : grundy g = v :=
  congrArg Nat.cast ((has_iff_nimber.2 (Classical.epsilon_spec ⟨v, has_iff_nimber.1 h⟩)).unique h)

theorem Has.normal {p v} (h : Has .grundy move p v) : Has .normal move p (min v 1) := by
  induction h with
  | @mk p v f _ rule ih =>
    refine .mk _ ih ?_
    have := rule.1
    have := rule.2 0
    simp only [Question.Rule]
    grind

/-- Whether the answer to the question tells who wins the game. -/
def Question.decides : Question → Game → Bool
  | .misere, g => g.misere
  | _, g => !g.misere

theorem Has.decides {v} (h : Has q g.move g.start v) (asks : q.decides g = true) :
    (IsP g ↔ v = 0) ∧ (IsN g ↔ v ≠ 0) := by
  obtain ⟨w, has, zero⟩ : ∃ w, Has g.question g.move g.start w ∧ (w = 0 ↔ v = 0) := by
    cases q <;> simp only [Question.decides, Bool.not_eq_true'] at asks <;>
      simp only [Game.question, asks]
    · exact ⟨v, h, .rfl⟩
    · exact ⟨v, h, .rfl⟩
    · exact ⟨_, h.normal, by omega⟩
  exact ⟨has.isP.trans zero, has.isN.trans (not_congr zero)⟩

/-- In normal play that always ends, a set that no move stays in, and that every other position
can move to, is the set of P-positions. -/
theorem isP_iff_of_kernel (normal : g.misere = false) (size : g.Position → Nat)
    (K : g.Position → Prop) (ends : ∀ p o, g.move p o → size o < size p)
    (stable : ∀ p o, g.move p o → K p → ¬ K o) (absorbs : ∀ p, ¬ K p → ∃ o, g.move p o ∧ K o) :
    IsP g ↔ K g.start := by
  have both p : (K p → g.outcome p .P) ∧ (¬ K p → g.outcome p .N) := by
    induction p using (measure size).wf.induction with
    | _ p ih =>
      refine ⟨fun k => ?_, fun k => ?_⟩
      · by_cases some : ∃ o, g.move p o
        · exact .loses some fun o m => (ih o (ends p o m)).2 (stable p o m k)
        · simpa [normal] using Game.outcome.stuck some
      · obtain ⟨o, m, k⟩ := absorbs p k
        exact .wins m ((ih o (ends p o m)).1 k)
  exact ⟨fun p => Classical.byContradiction fun k => (nomatch p.unique ((both _).2 k)), (both _).1⟩

end Modnim

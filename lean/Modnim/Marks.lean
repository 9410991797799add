import Modnim.Values

/-! # Marks: what an automaton may say of a move

`0` says nothing, `1` that the move is illegal, and `v + 2` that it leads to the value `v`. -/

namespace Modnim

/-- The claimed mark is the known one, or says nothing. -/
def Follows (claimed known : Nat) : Prop := claimed = 0 ∨ claimed = known

def follows (claimed known : Nat) : Bool := claimed.beq 0 || claimed.beq known

@[simp] theorem follows_iff {a b} : follows a b = true ↔ Follows a b := by simp [follows, Follows]

theorem Follows.refl {a} : Follows a a := .inr rfl

theorem Follows.trans {a b c} (ab : Follows a b) (bc : Follows b c) : Follows a c := by
  unfold Follows at *; omega

def occurs (m : Nat) : List Nat → Bool
  | [] => false
  | a :: rest => m.beq a || occurs m rest

@[simp] theorem occurs_iff {m l} : occurs m l = true ↔ m ∈ l := by
  induction l <;> simp [occurs, *]

/-- The least number from `v` on that is not in `l`, if `fuel` is at least the length of `l`. -/
def mexFrom : Nat → List Nat → Nat → Nat
  | 0, _, v => v
  | fuel + 1, l, v => bif occurs v l then mexFrom fuel (l.erase v) (v + 1) else v

theorem mexFrom_spec (fuel l v) (enough : l.length ≤ fuel) :
    v ≤ mexFrom fuel l v ∧ mexFrom fuel l v ∉ l ∧ ∀ w, v ≤ w → w < mexFrom fuel l v → w ∈ l := by
  induction fuel generalizing l v with
  | zero => simp_all [mexFrom]
  | succ fuel ih =>
    simp only [mexFrom, Bool.cond_eq_ite, occurs_iff]
    split
    next mem =>
      obtain ⟨le, absent, below⟩ :=
        ih (l.erase v) (v + 1) (by rw [List.length_erase_of_mem mem]; omega)
      refine ⟨by omega, fun m => absent ((List.mem_erase_of_ne (by omega)).2 m), fun w _ lt => ?_⟩
      by_cases e : w = v
      · exact e ▸ mem
      · exact List.mem_of_mem_erase (below w (by omega) lt)
    next absent => exact ⟨Nat.le_refl _, absent, by omega⟩

/-- The mark of a position, from those of its moves. -/
def Question.rule : Question → List Nat → Nat
  | .normal, l => bif occurs 2 l then 3 else bif occurs 0 l then 0 else 2
  | .misere, l =>
    bif occurs 2 l then 3 else bif occurs 0 l then 0 else bif l.all (Nat.beq · 1) then 3 else 2
  | .grundy, l => bif occurs 0 l then 0 else mexFrom l.length l 2

theorem Question.rule_spec (q : Question) {l} (known : 0 ∉ l) :
    ∃ v, q.rule l = v + 2 ∧ q.Rule (· + 2 ∈ l) v := by
  cases q <;> simp only [rule, Rule, Bool.cond_eq_ite, occurs_iff, known, if_false]
  · by_cases h : 2 ∈ l <;> simp [h]
  · have stuck : l.all (Nat.beq · 1) ↔ ∀ w, w + 2 ∉ l := by
      simp only [List.all_eq_true, Nat.beq_eq]
      refine ⟨fun all w mem => by have := all _ mem; omega, fun none m mem => ?_⟩
      match m with
      | 0 => exact (known mem).elim
      | 1 => rfl
      | w + 2 => exact (none w mem).elim
    by_cases h : 2 ∈ l
    · simp [h]
    by_cases all : ∀ w, w + 2 ∉ l
    · exact ⟨1, by rw [if_neg h, if_pos (stuck.2 all)], .inl ⟨.inr all, rfl⟩⟩
    · exact ⟨0, by rw [if_neg h, if_neg (mt stuck.1 all)], .inr ⟨⟨h, by simpa using all⟩, rfl⟩⟩
  · obtain ⟨le, absent, below⟩ := mexFrom_spec l.length l 2 (Nat.le_refl _)
    exact ⟨mexFrom l.length l 2 - 2, by omega, by rwa [Nat.sub_add_cancel le],
      fun w _ => below _ (by omega) (by omega)⟩

/-- If the marks put in are true, so is the result. -/
theorem Question.rule_follows (q : Question) {ι} {l : List ι} {f g : ι → Nat}
    (each : ∀ i ∈ l, Follows (f i) (g i)) : Follows (q.rule (l.map f)) (q.rule (l.map g)) := by
  by_cases unknown : 0 ∈ l.map f
  · have win : 2 ∈ l.map f → 2 ∈ l.map g := by
      simp only [List.mem_map]
      exact fun ⟨i, mem, e⟩ => ⟨i, mem, by have := each i mem; unfold Follows at this; omega⟩
    generalize l.map f = a, l.map g = b at *
    by_cases h : 2 ∈ a <;> cases q <;> simp [rule, Follows, Bool.cond_eq_ite, unknown, h, win]
  · exact .inr <| congrArg _ <| List.map_congr_left fun i mem =>
      (each i mem).resolve_left fun e => unknown (List.mem_map.2 ⟨i, mem, e⟩)

theorem Question.rule_follows₂ (q : Question) {a b c d} (ac : Follows a c) (bd : Follows b d) :
    Follows (q.rule [a, b]) (q.rule [c, d]) :=
  q.rule_follows (l := [(a, c), (b, d)]) (f := (·.1)) (g := (·.2)) (by simp [ac, bd])

end Modnim

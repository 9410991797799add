import Modnim.Marks

/-! # A part of a game's tree, whose mark follows from those of its leaves -/

namespace Modnim

inductive Tree (α : Type)
  | mark (mark : Nat)
  | leaf (a : α)
  | node (q : Question) (options : List (Tree α))

namespace Tree
variable {α β ι : Type}

mutual
@[specialize] def eval (value : α → Nat) : Tree α → Nat
  | mark m => m
  | leaf a => value a
  | node q options => q.rule (evalAll value options)

@[specialize] def evalAll (value : α → Nat) : List (Tree α) → List Nat
  | [] => []
  | t :: rest => eval value t :: evalAll value rest
end

mutual
def bind (f : α → Tree β) : Tree α → Tree β
  | mark m => mark m
  | leaf a => f a
  | node q options => node q (bindAll f options)

def bindAll (f : α → Tree β) : List (Tree α) → List (Tree β)
  | [] => []
  | t :: rest => bind f t :: bindAll f rest
end

mutual
@[simp] theorem eval_bind (f : α → Tree β) (value) :
    ∀ t : Tree α, (t.bind f).eval value = t.eval fun a => (f a).eval value
  | mark _ | leaf _ => by simp only [bind, eval]
  | node _ options => by simp only [bind, eval, evalAll_bind f value options]

theorem evalAll_bind (f : α → Tree β) (value) :
    ∀ l, evalAll value (bindAll f l) = evalAll (fun a => (f a).eval value) l
  | [] => rfl
  | t :: rest => by simp only [bindAll, evalAll, eval_bind f value t, evalAll_bind f value rest]
end

theorem evalAll_eq (value : α → Nat) (l) : evalAll value l = l.map (eval value) := by
  induction l <;> simp [evalAll, *]

def leaves : Tree α → List α
  | mark _ => []
  | leaf a => [a]
  | node _ options => options.flatMap leaves

/-- The tree of each option, unless one is seen to win. -/
@[specialize] def untilWin (q : Question) (f : ι → Tree α) : List ι → Option (List (Tree α))
  | [] => some []
  | i :: rest => match q, f i with
    | .normal, mark 2 | .misere, mark 2 => none
    | _, t => (untilWin q f rest).map (t :: ·)

/-- `node q (options.map f)`, or its mark if that is known already. -/
@[inline] def choice (q : Question) (f : ι → Tree α) (options : List ι) : Tree α :=
  match untilWin q f options with
  | none => mark 3
  | some all => if all.all (· matches mark _) then mark ((node q all).eval fun _ => 0) else node q all

theorem choice_follows {q} {f : ι → Tree α} {options value} {g : ι → Nat}
    (each : ∀ i ∈ options, Follows ((f i).eval value) (g i)) :
    Follows ((choice q f options).eval value) (q.rule (options.map g)) := by
  have cases : untilWin q f options = some (options.map f) ∨
      untilWin q f options = none ∧ q ≠ .grundy ∧ ∃ i ∈ options, f i = mark 2 := by
    clear each
    induction options with
    | nil => exact .inl rfl
    | cons i rest ih => unfold untilWin; split <;> grind
  obtain e | ⟨e, _, i, mem, wins⟩ := cases <;> simp only [choice, e]
  · split <;> simp only [eval, evalAll_eq, List.map_map] <;> refine q.rule_follows fun i mem => ?_
    next marks =>
      have := List.all_eq_true.1 marks _ (List.mem_map_of_mem mem)
      have := each i mem
      cases e : f i <;> simp_all [eval]
    next => exact each i mem
  · have : 2 ∈ options.map g :=
      List.mem_map.2 ⟨i, mem, by simpa [wins, eval, Follows, eq_comm] using each i mem⟩
    generalize options.map g = l at this
    cases q <;> simp_all [eval, Question.rule, Follows, Bool.cond_eq_ite]

end Tree
end Modnim

import Modnim.Direct.Nim

/-! # The definitions, evaluated

A plain search through lists of options, proved to give the values that `Games.lean` defines. The
tests append what modnim's reference solvers say of small games. -/

open Modnim

namespace Small

structure Listed where
  game : Game
  options : game.Position → List game.Position
  complete : ∀ p o, o ∈ options p ↔ game.move p o

def rule : Question → List Nat → Nat
  | .normal, l => if 0 ∈ l then 1 else 0
  | .misere, l => if 0 ∈ l ∨ l = [] then 1 else 0
  | .grundy, l => ((List.range (l.length + 1)).find? (· ∉ l)).getD 0

def right : Question → List Nat → Nat → Bool
  | .grundy, l, v => v ∉ l ∧ ∀ w, w < v → w ∈ l
  | q, l, v => v = rule q l

theorem right_sound {q l v} (h : right q l v = true) : q.Rule (· ∈ l) v := by
  cases q <;> simp only [right, rule, decide_eq_true_eq, Question.Rule] at h ⊢
  · grind
  · simp only [List.eq_nil_iff_forall_not_mem] at h; grind
  · exact h

def Listed.value (g : Listed) (q : Question) : Nat → g.game.Position → Option Nat
  | 0, _ => none
  | depth + 1, p =>
    let values := (g.options p).map (value g q depth)
    let v := rule q (values.map (·.getD 0))
    if values.all (·.isSome) ∧ right q (values.map (·.getD 0)) v then some v else none

theorem Listed.value_sound (g : Listed) {q depth p v} (h : g.value q depth p = some v) :
    Has q g.game.move p v := by
  induction depth generalizing p v with
  | zero => cases h
  | succ depth ih =>
    obtain ⟨⟨all, right⟩, e⟩ := Option.ite_none_right_eq_some.1 h
    refine .mk (fun o => (g.value q depth o).getD 0) (fun o move => ih ?_)
      (Option.some.inj e ▸ (right_sound right).congr (by simp [g.complete]))
    have := List.all_eq_true.1 all _ (List.mem_map_of_mem ((g.complete p o).2 move))
    cases e : g.value q depth o <;> simp_all

def kotzig (M : List Int) (n : Int) : Listed where
  game := Modnim.kotzig M n
  options (p : List Int) := (M.filter fun s => (p.headD 0 + s) % n ∉ p).map fun s =>
    (p.headD 0 + s) % n :: p
  complete (p o : List Int) := List.mem_map.trans <| exists_congr fun s => by
    rw [List.mem_filter, decide_eq_true_eq, and_assoc]
    exact and_congr_right' (and_congr_right' eq_comm)

def ones : List Nat → List (List Nat)
  | [] => []
  | a :: h => (List.range a).map (· :: h) ++ (ones h).map (a :: ·)

def lowers : List Nat → List (List Nat)
  | [] => [[]]
  | a :: h => (List.range (a + 1)).flatMap fun b => (lowers h).map (b :: ·)

theorem mem_ones {h k} : k ∈ ones h ↔ TakeOne h k := by
  induction h generalizing k with
  | nil => exact ⟨nofun, nofun⟩
  | cons a h ih =>
    simp only [ones, List.mem_append, List.mem_map, List.mem_range, ih]
    exact ⟨fun | .inl ⟨_, lt, e⟩ => e ▸ .first lt | .inr ⟨_, move, e⟩ => e ▸ .later move,
      fun | .first lt => .inl ⟨_, lt, rfl⟩ | .later move => .inr ⟨_, move, rfl⟩⟩

theorem mem_lowers {h k} : k ∈ lowers h ↔ TakeAny h k := by
  induction h generalizing k with
  | nil => exact ⟨fun mem => List.mem_singleton.1 mem ▸ .nil, fun | .nil => .head _⟩
  | cons a h ih =>
    simp only [lowers, List.mem_flatMap, List.mem_map, List.mem_range, ih, Nat.lt_succ_iff]
    exact ⟨fun ⟨_, le, _, move, e⟩ => e ▸ .cons le move, fun | .cons le move => ⟨_, le, _, move, rfl⟩⟩

theorem takes_multiple (m a b : Nat) : b < a ∧ m ∣ a - b ↔ ∃ j, 0 < j * m ∧ a = b + j * m :=
  ⟨fun ⟨_, j, _⟩ => ⟨j, by rw [Nat.mul_comm]; omega⟩,
    fun ⟨j, _, _⟩ => ⟨by omega, j, by rw [Nat.mul_comm]; omega⟩⟩

def modularNim (m : Nat) (heaps : List Nat) : Listed where
  game := Modnim.modularNim m heaps
  options (h : List Nat) := ones h ++ (lowers h).filter fun k => k.sum < h.sum ∧ m ∣ h.sum - k.sum
  complete _ _ := List.mem_append.trans <| or_congr mem_ones <| List.mem_filter.trans <|
    and_congr mem_lowers (decide_eq_true_iff.trans (takes_multiple ..))

def agree (q : Question) (cases : List (Listed × Nat)) : Bool :=
  cases.all fun (g, v) => g.value q 100 g.game.start = some v

end Small

#guard Small.agree .normal [(Small.kotzig [1, 2] 7, 0)]
#guard !Small.agree .normal [(Small.kotzig [1, 2] 7, 1)]

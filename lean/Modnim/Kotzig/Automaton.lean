import Modnim.Kotzig.Board
import Modnim.Numbers

/-! # Automata, and claims about every word -/

namespace Modnim

/-- State 0 is dead, and reading starts in state 1. -/
structure Automaton where
  size : Nat
  /-- For each state, where a visited cell leads, and then a free one. -/
  targets : Numbers
  /-- The number of each state's saying. Saying 0 is silence. -/
  sayingOf : Numbers
  /-- The hexadecimal digits of a saying are its marks. -/
  sayings : Numbers
  deriving Inhabited

namespace Automaton
variable (F : Automaton)

def next (q : Nat) (a : Bool) : Nat :=
  bif q.beq 0 then 0 else F.targets.get ((q.add q).add (bif a then 0 else 1))

def read (q : Nat) (w : Word) : Nat := w.foldl F.next q

def mark (saying d : Nat) : Nat :=
  bif saying.beq 0 then 0 else ((F.sayings.get saying).shiftRight (d.mul 4)).mod 16

def saying (q : Nat) : Nat := bif q.beq 0 then 0 else F.sayingOf.get q

/-- Mark number `d` of state `q`. -/
def says (q d : Nat) : Nat := F.mark (F.saying q) d

@[simp] theorem read_nil (q) : F.read q [] = q := rfl
@[simp] theorem read_cons (q a w) : F.read q (a :: w) = F.read (F.next q a) w := rfl
@[simp] theorem read_append (q x y) : F.read q (x ++ y) = F.read (F.read q x) y :=
  List.foldl_append
@[simp] theorem next_dead (a) : F.next 0 a = 0 := rfl
@[simp] theorem says_dead (d) : F.says 0 d = 0 := rfl
@[simp] theorem read_dead (w) : F.read 0 w = 0 := by induction w <;> simp [*]

end Automaton

/-- One of the finitely many cases that words lead to: a state, and what is known of the word. -/
structure Case where
  state : Nat
  stage : Nat
  known : Numbers
  onVisited : Nat
  onFree : Nat
  deriving Inhabited

/-- The cases are closed under both letters, for as long as the automaton lives. -/
@[inline] def closed (D : Automaton) (cases : Array Case) (start : Nat) (first test : Case → Bool)
    (step : Case → Bool → Case → Bool) : Bool :=
  let at' state i (right : Case → Bool) :=
    state.beq 0 || cases[i]?.any fun c => c.state.beq state && right c
  at' start 0 first && cases.toList.all fun c => test c &&
    at' (D.next c.state true) c.onVisited (step c true) &&
    at' (D.next c.state false) c.onFree (step c false)

theorem closed_sound {D cases start first test step}
    (check : closed D cases start first test step = true) (Knows : Word → Case → Prop)
    (base : ∀ c, first c = true → Knows [] c)
    (more : ∀ w c a c', Knows w c → step c a c' = true → Knows (w ++ [a]) c') (w : Word) :
    D.read start w = 0 ∨ ∃ c, c.state = D.read start w ∧ Knows w c ∧ test c = true := by
  simp only [closed, Bool.and_eq_true, Bool.or_eq_true, Nat.beq_eq, Option.any_eq_true,
    List.all_eq_true, Array.mem_toList_iff] at check
  suffices D.read start w = 0 ∨ ∃ c ∈ cases, c.state = D.read start w ∧ Knows w c from
    this.imp_right fun ⟨c, mem, state, knows⟩ => ⟨c, state, knows, (check.2 c mem).1.1⟩
  rw [← w.reverse_reverse]
  induction w.reverse with
  | nil =>
    exact check.1.imp_right fun ⟨c, e, state, h⟩ => ⟨c, Array.mem_of_getElem? e, state, base c h⟩
  | cons a w ih =>
    simp only [List.reverse_cons, D.read_append, D.read_cons, D.read_nil]
    obtain dead | ⟨c, mem, state, knows⟩ := ih
    · simp [dead]
    obtain ⟨⟨_, visited⟩, free⟩ := check.2 c mem
    rw [← state]
    cases a
    · exact free.imp_right fun ⟨c', e, state, h⟩ =>
        ⟨c', Array.mem_of_getElem? e, state, more _ _ _ _ knows h⟩
    · exact visited.imp_right fun ⟨c', e, state, h⟩ =>
        ⟨c', Array.mem_of_getElem? e, state, more _ _ _ _ knows h⟩

/-- What a proof says of the empty boards: each further cell takes `next` once more. -/
structure Lasso where
  /-- The number of free cells that `start` is for. -/
  least : Nat
  start : List Nat
  next : List Nat → List Nat
  says : List Nat → Nat

def Lasso.state (L : Lasso) (m : Nat) : List Nat := m.repeat L.next L.start

def Lasso.Sound (L : Lasso) (q : Question) (M : List Int) : Prop :=
  ∀ m, Follows (L.says (L.state m)) (truth q M (free (m + L.least)))

end Modnim

import Modnim.Numbers
import Modnim.Tubes.Tree

/-! # Games on a queue, lap by lap

A position is `x c y`: the letters that this lap has left behind, a control, and the letters that it
has still to read. An automaton that gives marks for the next lap yields one for this lap. -/

namespace Modnim

structure Queue (C : Type) where
  letters : Nat
  /-- The play while a letter is read. A leaf is what it leaves behind, and the next control. -/
  play : C → Nat → Tree (List Nat × C)
  /-- The control at the start of the next lap. -/
  turn : C → C

variable {C : Type}

/-- `Sure x c y m` says that `m` is a true mark of the position. -/
structure Queue.Means (Q : Queue C) (Sure : List Nat → C → List Nat → Nat → Prop) : Prop where
  silent : ∀ x c y, Sure x c y 0
  play : ∀ x c a y (value : List Nat × C → Nat), (∀ l, Sure (x ++ l.1) l.2 y (value l)) →
    Sure x c (a :: y) ((Q.play c a).eval value)
  turn : ∀ x c m, Sure [] (Q.turn c) x m → Sure x c [] m

/-- It reads `y`, and then has marks for some `x c`. State 0 is dead, and reading starts in state 1. -/
structure Reader (C : Type) where
  letters : Nat := 0
  targets : Array Nat := #[]
  /-- The number of each state's saying. Saying 0 is silence. -/
  sayingOf : Array Nat := #[]
  sayings : Array (Array Nat) := #[]
  roots : Array (List Nat × C) := #[]
  /-- Where in `roots` to look. -/
  place : List Nat × C → Nat := fun _ => 0

namespace Reader
variable [DecidableEq C] (F : Reader C)

def next (q a : Nat) : Nat := if q ≠ 0 ∧ a < F.letters then F.targets.getD (q * F.letters + a) 0 else 0

def read (q : Nat) (w : List Nat) : Nat := w.foldl F.next q

def says (q : Nat) (root : List Nat × C) : Nat :=
  let (saying, i) := (F.sayingOf.getD q 0, F.place root)
  if q ≠ 0 ∧ saying ≠ 0 ∧ F.roots[i]? = some root then (F.sayings.getD saying #[]).getD i 0 else 0

def Sound (Q : Queue C) : Prop :=
  ∀ Sure, Q.Means Sure → ∀ root y, Sure root.1 root.2 y (F.says (F.read 1 y) root)

omit [DecidableEq C] in
theorem read_append (q x y) : F.read q (x ++ y) = F.read (F.read q x) y := List.foldl_append

theorem silent_sound (Q : Queue C) : Sound {} Q := fun _ means _ _ => by
  simpa [says] using means.silent ..

end Reader

/-- What a word `y` makes of all nodes of one state of the guard. Those of one class are told apart by
no `x`. Class 0 is for the words that the guard refuses. -/
structure Marked where
  kind : Nat
  marks : Numbers
  deriving Inhabited

structure Edge where
  letter : Nat
  target : Nat
  /-- For each vector of the target, and for each class, what it is after this letter is put in front. -/
  vectors : Array Nat
  kinds : Array Nat
  deriving Inhabited

/-- A state of the guard. A node is a control, with the state of the next lap's reader after `x`. -/
structure Post (C : Type) where
  nodes : Array (Nat × C) := #[]
  place : Nat × C → Nat := fun _ => 0
  vectors : Array Marked := #[]
  /-- The class of the empty word, whose vector comes first. -/
  last : Nat := 0
  edges : List Edge := []

/-- A case of a word `x`: where it takes the guard and the reader, and the saying that each class of
`y` gives `x y`. -/
structure Front where
  post : Nat
  state : Nat
  sayings : Array Nat
  /-- The case after each letter. -/
  next : Array Nat
  deriving Inhabited

/-- What a search has found for one lap. None of it is believed. -/
structure Round (C : Type) where
  posts : Array (Post C)
  /-- The saying of each class at state 0 of the guard. -/
  sayings : Array Nat
  fronts : Array Front
  reader : Reader C

variable [DecidableEq C]

def Post.leaf (P : Post C) (node : Nat × C) : Tree Nat :=
  let i := P.place node
  if P.nodes[i]? = some node then .leaf i else .mark 0

/-- The play from each node of `P`, with places in `target` as its leaves. -/
def Post.gates (Q : Queue C) (F : Reader C) (P target : Post C) (a : Nat) : List (Tree Nat) :=
  P.nodes.toList.map fun (q, c) => (Q.play c a).bind fun l => target.leaf (F.read q l.1, l.2)

def Post.ends (Q : Queue C) (F : Reader C) (P : Post C) : List (Tree Nat) :=
  P.nodes.toList.map fun (q, c) => .mark (F.says q ([], Q.turn c))

def Marked.computes (new : Marked) (kind : Nat) (gates : List (Tree Nat)) (old : Numbers) : Bool :=
  new.kind.beq kind && allFrom (fun i gate => (new.marks.get i).beq (gate.eval old.get)) gates 0

def Post.saying (F : Reader C) (P : Post C) (roots : Array (List Nat × C)) (marks : Numbers) :=
  roots.map fun root => (P.leaf (F.read 1 root.1, root.2)).eval marks.get

namespace Round
variable (R : Round C) (Q : Queue C) (F : Reader C)

def post (r : Nat) : Post C := R.posts.getD r {}

def edge (r a : Nat) : Option Edge := (R.post r).edges.find? (·.letter = a)

/-- The class of a word, from a state of the guard. -/
def kind : List Nat → Nat → Nat
  | [], r => (R.post r).last
  | a :: y, r => match R.edge r a with
    | none => 0
    | some e => e.kinds.getD (kind y e.target) 0

def checkPost (P : Post C) : Bool :=
  (P.last = 0 || P.vectors[0]?.any (·.computes P.last (P.ends Q F) default)) &&
  P.edges.all fun e =>
    let target := R.post e.target
    let gates := P.gates Q F target e.letter
    e.kinds.getD 0 0 = 0 && allBelow (n := target.vectors.size) fun i =>
      target.vectors[i]?.any fun old =>
        P.vectors[e.vectors.getD i 0]?.any (·.computes (e.kinds.getD old.kind 0) gates old.marks)

def checkFront (f : Front) : Bool :=
  R.reader.sayingOf.getD f.state 0 = f.sayings.getD (R.post f.post).last 0 &&
  allBelow (n := R.reader.letters) fun a => R.reader.next f.state a = 0 ||
    (R.edge f.post a).any fun e => R.fronts[f.next.getD a 0]?.any fun g =>
      g.post = e.target ∧ g.state = R.reader.next f.state a ∧
        g.sayings = e.kinds.map (f.sayings.getD · 0)

def check : Bool :=
  R.posts.all (R.checkPost Q F) && R.sayings.getD 0 0 = 0 &&
  (R.post 0).vectors.all (fun v => R.reader.sayings.getD (R.sayings.getD v.kind 0) #[] =
    (R.post 0).saying F R.reader.roots v.marks) &&
  R.fronts[0]?.any (fun f => f.post = 0 ∧ f.state = 1 ∧ f.sayings = R.sayings) &&
  R.fronts.all R.checkFront

variable {R Q F} {Sure : List Nat → C → List Nat → Nat → Prop}

/-- The marks are true of `y`. -/
private def Right (F : Reader C) (Sure : List Nat → C → List Nat → Nat → Prop) (P : Post C)
    (marks : Numbers) (y : List Nat) : Prop :=
  ∀ x c, Sure x c y ((P.leaf (F.read 1 x, c)).eval marks.get)

private theorem right_of_computes (means : Q.Means Sure) {P : Post C} {new : Marked} {kind old y}
    {gate : Nat × C → Tree Nat} (check : new.computes kind (P.nodes.toList.map gate) old = true)
    (each : ∀ x c, Sure x c y ((gate (F.read 1 x, c)).eval old.get)) :
    new.kind = kind ∧ Right F Sure P new.marks y := by
  simp only [Marked.computes, Bool.and_eq_true, Nat.beq_eq] at check
  refine ⟨check.1, fun x c => ?_⟩
  simp only [Post.leaf]
  split
  next e =>
    obtain ⟨lt, e⟩ := Array.getElem?_eq_some_iff.1 e
    have := allFrom_get check.2 (P.place (F.read 1 x, c)) (by simpa)
    simp only [Nat.zero_add, List.getElem_map, Array.getElem_toList, e, Nat.beq_eq] at this
    simpa only [Tree.eval, this] using each x c
  next => exact means.silent ..

private theorem backward (means : Q.Means Sure) (later : F.Sound Q)
    (check : ∀ P ∈ R.posts, R.checkPost Q F P = true) (y r) : R.kind y r = 0 ∨
      ∃ v ∈ (R.post r).vectors, v.kind = R.kind y r ∧ Right F Sure (R.post r) v.marks y := by
  have check r : R.checkPost Q F (R.post r) = true := by
    by_cases lt : r < R.posts.size
    · exact check _ (by simp [post, lt])
    · simp [post, lt, checkPost]
  simp only [checkPost, Bool.and_eq_true, Bool.or_eq_true, decide_eq_true_eq, Option.any_eq_true,
    List.all_eq_true, allBelow_iff] at check
  induction y generalizing r with
  | nil =>
    exact (check r).1.imp_right fun ⟨v, e, computes⟩ => ⟨v, Array.mem_of_getElem? e,
      right_of_computes means computes fun x c => means.turn _ _ _ (later _ means ([], _) x)⟩
  | cons a y ih =>
    rw [kind]
    split
    next => exact .inl rfl
    next e found =>
      obtain ⟨zero, each⟩ := (check r).2 e (List.mem_of_find?_eq_some found)
      obtain rfl : e.letter = a := by simpa using List.find?_some found
      obtain dead | ⟨old, mem, kind, right⟩ := ih e.target
      · exact .inl (dead ▸ zero)
      obtain ⟨i, lt, rfl⟩ := Array.getElem_of_mem mem
      obtain ⟨_, same, v, e, computes⟩ := each i lt
      obtain rfl := Option.some.inj ((Array.getElem?_eq_getElem lt).symm.trans same)
      refine .inr ⟨v, Array.mem_of_getElem? e, kind ▸ right_of_computes means computes fun x c => ?_⟩
      rw [Tree.eval_bind]
      exact means.play _ _ _ _ _ fun l => F.read_append .. ▸ right (x ++ l.1) l.2

omit [DecidableEq C] in
private theorem forward (check : ∀ f ∈ R.fronts, R.checkFront f = true) (y) (f) (mem : f ∈ R.fronts) :
    R.reader.read f.state y = 0 ∨ Follows (R.reader.sayingOf.getD (R.reader.read f.state y) 0)
      (f.sayings.getD (R.kind y f.post) 0) := by
  simp only [checkFront, Bool.and_eq_true, Bool.or_eq_true, decide_eq_true_eq, Option.any_eq_true,
    allBelow_iff] at check
  induction y generalizing f with
  | nil => exact .inr (.inr (check f mem).1)
  | cons a y ih =>
    rw [show R.reader.read f.state (a :: y) = R.reader.read (R.reader.next f.state a) y from rfl]
    by_cases dead : R.reader.next f.state a = 0
    · exact .inl (by rw [dead]; clear ih; induction y <;> simp_all [Reader.read, Reader.next])
    obtain ⟨e, edge, g, found, post, state, sayings⟩ :=
      ((check f mem).2 a (by unfold Reader.next at dead; grind)).resolve_left dead
    refine (state ▸ ih g (Array.mem_of_getElem? found)).imp_right fun h => Follows.trans h ?_
    simp only [kind, edge, sayings, post]
    by_cases lt : R.kind y e.target < e.kinds.size <;> simp [Follows, lt]

/-- The checker of a lap is sound. -/
theorem sound (later : F.Sound Q) (check : R.check Q F = true) : R.reader.Sound Q := by
  simp only [Round.check, Bool.and_eq_true, decide_eq_true_eq, Option.any_eq_true,
    Array.all_eq_true'] at check
  obtain ⟨⟨⟨⟨posts, zero⟩, sayings⟩, f, first, post, state, start⟩, fronts⟩ := check
  intro Sure means root y
  simp only [Reader.says]
  split
  case isFalse => exact means.silent ..
  next h =>
    have said := forward fronts y f (Array.mem_of_getElem? first)
    rw [state, post, start] at said
    have said := (said.resolve_left h.1).resolve_left h.2.1
    obtain ⟨v, mem, kind, right⟩ := (backward means later posts y 0).resolve_left
      fun dead => h.2.1 (by rw [said, dead, zero])
    rw [said, ← kind, sayings v mem]
    simpa [Post.saying, h.2.2] using right root.1 root.2

end Round
end Modnim

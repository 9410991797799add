import Std.Data.HashMap
import Modnim.Tubes.Queue

/-! # From guards to the automata of the laps

Only `Queue.solve` is proved. A mistake in the search can only make a check fail. -/

namespace Modnim
open Std

/-- For each state, its letters and where they lead; and whether it accepts. -/
structure Guard where
  next : Array (List (Nat × Nat))
  accepts : Array Bool

/-- For each state: 1 if it accepts, the number of its edges, and each letter and target. -/
def Guard.read (text : String) : Guard := Id.run do
  let all := numbersOf text
  let mut guard : Guard := ⟨#[], #[]⟩
  let mut i := 0
  while i + 1 < all.size do
    let edges := (List.range all[i + 1]!).map fun j => (all[i + 2 * j + 2]!, all[i + 2 * j + 3]!)
    guard := ⟨guard.next.push edges, guard.accepts.push (all[i]! == 1)⟩
    i := i + 2 + 2 * edges.length
  return guard

/-- Things in the order in which they were first seen. -/
private structure Seen (α) [BEq α] [Hashable α] where
  all : Array α := #[]
  places : HashMap α Nat := {}

variable {α C : Type} [BEq α] [Hashable α] [DecidableEq C] [Hashable C]

@[inline] private def Seen.add : Seen α → α → Nat × Seen α
  | ⟨all, places⟩, a => match places.getThenInsertIfNew? a all.size with
    | (some i, places) => (i, ⟨all, places⟩)
    | (none, places) => (all.size, ⟨all.push a, places⟩)

/-- Everything that `starts` lead to, and the places of what each leads to at once. -/
@[specialize] private def reach (starts : List α) (next : α → List α) :
    Seen α × Array (Array Nat) := Id.run do
  let mut seen := starts.foldl (fun seen a => (seen.add a).2) ({} : Seen α)
  let mut rows := #[]
  repeat
    let some a := seen.all[rows.size]? | break
    let mut row := #[]
    for b in next a do
      let (i, more) := seen.add b
      (seen, row) := (more, row.push i)
    rows := rows.push row
  return (seen, rows)

@[specialize] private def numbered (items : Array α) : Array Nat × Seen α :=
  items.foldl (init := (#[], {})) fun (numbers, seen) a =>
    let (i, seen) := seen.add a
    (numbers.push i, seen)

/-- The classes of the states that no word leads to different colours, in order of appearance. -/
private def merge (colours : Array Nat) (rows : Array (Array Nat)) : Array Nat := Id.run do
  let mut classes := colours
  repeat
    let finer := (numbered (rows.mapIdx fun i row => (row.map (classes[·]!)).push classes[i]!)).1
    if finer == classes then break
    classes := finer
  return classes

private def packed (old : Numbers) : List (Tree Nat) → ByteArray → ByteArray
  | [], out => out
  | [g], out => out.push (g.eval old.get).toUInt8
  | g :: h :: rest, out =>
    packed old rest (out.push ((g.eval old.get).toUInt8 ||| (h.eval old.get).toUInt8 <<< 4))

private def Guard.edges (G : Guard) (r : Nat) : List (Nat × Nat) := G.next.getD r []

/-- The entries of the next lap. -/
def Queue.entries (Q : Queue C) (G : Guard) (roots : Array (List Nat × C)) : Array (List Nat × C) :=
  let all := (reach (roots.toList.map (0, ·.2)) fun (r, c) =>
    (G.edges r).flatMap fun (a, r') => (Q.play c a).leaves.map (r', ·.2)).1.all
  (numbered <| all.filterMap fun (r, c) =>
    if G.accepts.getD r false then some ([], Q.turn c) else none).2.all

private def Queue.posts (Q : Queue C) (F : Reader C) (G : Guard) (roots : Array (List Nat × C)) :
    Array (Post C) :=
  let all := (reach (roots.toList.map fun (x, c) => (0, F.read 1 x, c)) fun (r, q, c) =>
    (G.edges r).flatMap fun (a, r') => (Q.play c a).leaves.map fun l => (r', F.read q l.1, l.2)).1.all
  let nodes := all.foldl (fun nodes (r, node) => nodes.modify r (·.push node)) (G.next.map fun _ => #[])
  nodes.map fun nodes =>
    let places := (numbered nodes).2.places
    { nodes, place := (places.getD · 0) }

/-- Adds the vectors and the edges. Also gives the sayings, and that of each class at state 0. -/
private def Queue.backward (Q : Queue C) (F : Reader C) (G : Guard) (roots : Array (List Nat × C))
    (posts : Array (Post C)) : Array (Post C) × Array (Array Nat) × Array Nat := Id.run do
  let post r := posts.getD r {}
  let states := List.range posts.size
  let mut into : Array (List (Nat × Nat × List (Tree Nat))) := posts.map fun _ => []
  for r in states do
    for (a, r') in G.edges r do into := into.modify r' ((r, a, (post r).gates Q F (post r') a) :: ·)
  let vector gates old := Numbers.nibbles (packed old gates .empty)
  let accepting := states.filter (G.accepts.getD · false)
  let (⟨all, _⟩, rows) := reach (accepting.map fun r => (r, vector ((post r).ends Q F) default))
    fun (r', old) => into[r']!.map fun (r, _, gates) => (r, vector gates old)
  let (said, sayings) := numbered <| #[#[]] ++ all.map fun (r, marks) =>
    if r == 0 then (post 0).saying F roots marks else #[]
  let said := said.extract 1
  let classes := merge (numbered (all.mapIdx fun i (r, _) => (r, said[i]!))).1 rows
  -- Vectors and classes are numbered within each state.
  let mut members : Array (Array Nat) := posts.map fun _ => #[]
  let mut leaders := members
  let mut (places, kinds) : Array Nat × Array Nat := (#[], #[])
  for ((r, _), i) in all.zipIdx do
    places := places.push members[r]!.size
    members := members.modify r (·.push i)
    if classes[i]! == kinds.size then
      leaders := leaders.modify r (·.push i)
      kinds := kinds.push leaders[r]!.size
  let kind (i : Nat) := kinds[classes[i]!]!
  let mut posts := posts.mapIdx fun r P => { P with
    vectors := members[r]!.map fun i => ⟨kind i, all[i]!.2⟩, last := (G.accepts.getD r false).toNat }
  for r' in states do
    for ((r, a, _), j) in into[r']!.zipIdx do
      let edge := ⟨a, r', members[r']!.map fun i => places[rows[i]![j]!]!,
        #[0] ++ leaders[r']!.map fun i => kind rows[i]![j]!⟩
      posts := posts.modify r fun P => { P with edges := edge :: P.edges }
  return (posts, sayings.all, #[0] ++ (leaders.getD 0 #[]).map (said[·]!))

def Queue.round (Q : Queue C) (F : Reader C) (G : Guard) (roots : Array (List Nat × C)) : Round C :=
  let (posts, sayings, start) := Q.backward F G roots (Q.posts F G roots)
  let R : Round C := ⟨posts, start, #[], {}⟩
  -- The dead state is that of no post.
  let dead := (posts.size, #[])
  let (⟨all, _⟩, rows) := reach [dead, (0, start)] fun (r, said) =>
    (List.range Q.letters).map fun a =>
      ((R.edge r a).map fun e => (e.target, e.kinds.map (said.getD · 0))).getD dead
  let said := all.map fun (r, said) => said.getD (R.post r).last 0
  let states := merge said rows
  let leaders := (Array.range all.size).foldl (init := #[]) fun leaders i =>
    if states[i]! == leaders.size then leaders.push i else leaders
  let places := (numbered roots).2.places
  { R with
    fronts := (all.mapIdx fun i (r, said) => ⟨r, states[i]!, said, rows[i]!.map (· - 1)⟩).extract 1
    reader := ⟨Q.letters, leaders.flatMap (rows[·]!.map (states[·]!)), leaders.map (said[·]!),
      sayings, roots, (places.getD · 0)⟩ }

/-- An automaton with true marks for `roots`, from a guard for each lap. -/
@[nospecialize] def Queue.solve (Q : Queue C) :
    List Guard → Array (List Nat × C) → { F : Reader C // F.Sound Q }
  | [], _ => ⟨{}, Reader.silent_sound Q⟩
  | G :: later, roots =>
    let roots := (numbered roots).2.all
    let F := Q.solve later (Q.entries G roots)
    let R := Q.round F.1 G roots
    if check : R.check Q F.1 then ⟨R.reader, Round.sound F.2 check⟩ else ⟨{}, Reader.silent_sound Q⟩

end Modnim

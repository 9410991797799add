import Std.Data.HashMap
import Modnim.Kotzig.Table

/-! # Reading a certificate, and the search for hints

Nothing here is proved or trusted. A mistake can only make a check fail. -/

namespace Modnim
open Std

private abbrev Reader := ReaderT (Array Nat) (StateM Nat)

private def take (count : Nat) : Reader (Array Nat) := fun all =>
  modifyGet fun i => (all.extract i (i + count), i + count)

private def one : Reader Nat := return (← take 1).getD 0 0

private def counted : Reader (Array Nat) := do take (← one)

private def automaton : Reader Automaton := do
  let targets ← counted
  return ⟨targets.size / 2, .array targets, .array (← counted), .array (← counted)⟩

/-- An automaton is its `targets`, `sayingOf` and `sayings`, each after its length. -/
def Proof.readWords (text : String) : Proof := .words (automaton.run (numbersOf text) |>.run' 0)

/-- The number of laps, and then the fields of each. -/
def Proof.readLaps (text : String) : Proof :=
  let all : Reader (List Lap) := do
    (List.range (← one)).mapM fun _ =>
      return ⟨← automaton, (← counted).toList, ← automaton, ← automaton⟩
  .laps (all.run (numbersOf text) |>.run' 0)

/-- The cases that words lead to. `advance` gives the stage and what is known after a letter. -/
@[specialize] def explore {σ} (D : Automaton) (start : Nat) (known : Numbers)
    (advance : Case → Bool → StateM σ (Nat × Numbers)) : StateM σ (Array Case) := do
  if start == 0 then return #[]
  let mut cases : Array Case := #[⟨start, 0, known, 0, 0⟩]
  let mut places : HashMap (Nat × Nat × Numbers) Nat := {((start, 0, known), 0)}
  let mut done := 0
  while done < cases.size do
    let c := cases[done]!
    for a in [true, false] do
      let state := D.next c.state a
      if state == 0 then continue
      let (stage, known) ← advance c a
      let (old, more) := places.getThenInsertIfNew? (state, stage, known) cases.size
      places := more
      let place := old.getD cases.size
      if old.isNone then cases := cases.push ⟨state, stage, known, 0, 0⟩
      cases := cases.modify done fun c =>
        if a then { c with onVisited := place } else { c with onFree := place }
    done := done + 1
  return cases

def Gate.sources : Gate → List Nat
  | .const _ => []
  | .copy i => [i]
  | .combine sources => sources

def Gate.rename (f : Nat → Nat) : Gate → Gate
  | .const v => .const v
  | .copy i => .copy (f i)
  | .combine sources => .combine (sources.map f)

private def nibbles (combine : List Nat → Nat) (old : Numbers) : List Gate → ByteArray → ByteArray
  | [], out => out
  | [g], out => out.push (g.eval combine old.get).toUInt8
  | g :: h :: rest, out => nibbles combine old rest <|
    out.push ((g.eval combine old.get).toUInt8 ||| (h.eval combine old.get).toUInt8 <<< 4)

private def pairs (combine : List Nat → Nat) (old : Numbers) : List Gate → ByteArray → ByteArray
  | [], out => out
  | g :: rest, out =>
    let value := (g.eval combine old.get).toUInt32
    pairs combine old rest ((out.push value.toUInt8).push (value >>> 8).toUInt8)

/-- The nodes of a net, in one block for each state of an automaton that guides the search. A case
holds the blocks of its *support*: the states from which the guide says something of the word. -/
structure Blocks where
  guide : Automaton
  nodes : Array (Array Nat)
  places : HashMap (Nat × Nat) Nat
  /-- For each state and letter, numbered as in `targets`, the states that lead there. -/
  before : Array (Array Nat)

private def slot (r : Nat) (a : Bool) : Nat := 2 * r + if a then 0 else 1

def Blocks.find (N : Net) (guide : Automaton) (roots : List (Nat × Nat)) : Blocks := Id.run do
  let mut nodes := Array.replicate guide.size (#[] : Array Nat)
  let mut places : HashMap (Nat × Nat) Nat := {}
  let mut waiting := roots
  repeat
    let (r, node) :: rest := waiting | break
    waiting := rest
    if r == 0 || guide.size ≤ r || places.contains (r, node) then continue
    places := places.insert (r, node) 0
    nodes := nodes.modify r (·.push node)
    for a in [true, false] do
      waiting := (N.gate node a).sources.map (guide.next r a, ·) ++ waiting
  -- Gates of one kind are faster side by side.
  nodes := nodes.map (·.qsort fun m n => m % 16 < n % 16 || m % 16 == n % 16 && m < n)
  let mut before := Array.replicate (2 * guide.size) #[]
  for r in [1:guide.size] do
    for (node, i) in nodes[r]!.zipIdx do places := places.insert (r, node) i
    for a in [true, false] do before := before.modify (slot (guide.next r a) a) (·.push r)
  return ⟨guide, nodes, places, before⟩

private structure Stages where
  all : Array Stage := #[]
  supports : Array (Array Nat) := #[]
  numbers : HashMap (Array Nat) Nat := {}

/-- Where each state's block starts. -/
private def Blocks.offsets (B : Blocks) (support : Array Nat) : HashMap Nat Nat :=
  (support.foldl (init := ({}, 0)) fun (all, next) r =>
    (all.insert r next, next + B.nodes[r]!.size)).1

private def Blocks.stage (B : Blocks) (roots : List (Nat × Nat)) (support : Array Nat) :
    StateM Stages Nat := do
  if let some number := (← get).numbers[support]? then return number
  let nodes := support.flatMap (B.nodes[·]!)
  let offsets := B.offsets support
  let place root := (do return (← offsets[root.1]?) + (← B.places[root]?)).getD nodes.size
  let stage := ⟨nodes.size, .array nodes, .array (roots.map place).toArray, none, none⟩
  modifyGet fun ⟨all, supports, numbers⟩ =>
    (all.size, ⟨all.push stage, supports.push support, numbers.insert support all.size⟩)

private def Blocks.wiring (B : Blocks) (N : Net) (roots : List (Nat × Nat)) (stage : Nat)
    (a : Bool) : StateM Stages Wiring := do
  if let some wiring := (← get).all[stage]!.on a then return wiring
  let old := (← get).supports[stage]!
  let offsets := B.offsets old
  let support := (old.flatMap fun r => B.before[slot r a]!).qsort
  let gates := support.flatMap fun r =>
    let r' := B.guide.next r a
    let offset := offsets[r']!
    B.nodes[r]!.map fun node => (N.gate node a).rename fun source => offset + B.places[(r', source)]!
  let wiring : Wiring := ⟨← B.stage roots support, gates.toList⟩
  modify fun s => { s with all := s.all.modify stage fun s =>
    if a then { s with onVisited := wiring } else { s with onFree := wiring } }
  return wiring

/-- Hints for `N.check D`. The values of the nodes are below 16, or below 65536 if `wide`. -/
def Net.hints (N : Net) (D : Automaton) (B : Blocks) (roots : List (Nat × Nat)) (wide : Bool) :
    Hints :=
  let compute size gates old : Numbers :=
    if wide then .pairs (pairs N.combine old gates (.emptyWithCapacity (2 * size)))
    else .nibbles (nibbles N.combine old gates (.emptyWithCapacity (size / 2 + 1)))
  let search : StateM Stages (Array Case) := do
    let support := (Array.range B.guide.size).filter (B.guide.saying · != 0)
    discard (B.stage roots support)
    let base := (support.flatMap (B.nodes[·]!)).map fun node => Gate.const (N.base node)
    explore D 1 (compute base.size base.toList default) fun c a => do
      let wiring ← B.wiring N roots c.stage a
      return (wiring.stage, compute (← get).all[wiring.stage]!.size wiring.gates c.known)
  let (cases, stages) := search.run {}
  ⟨stages.all, cases⟩

def Course.hints (C : Course) (laps : List Lap) (i : Nat) : Hints :=
  match laps.drop (laps.length - 1 - i / 2) with
  | [] => default
  | lap :: later =>
    if i % 2 == 0 then
      let N := C.play (first later)
      let roots := lap.starts.zipIdx.map fun (r, d) => (r, N.root d)
      N.hints lap.backward (.find N lap.guard roots) roots false
    else
      let N := mirror lap.backward
      let all := (List.range lap.backward.size).map fun b => (b, b)
      N.hints lap.forward (.find N lap.backward all) (.replicate C.reach (1, 1)) true

def Words.hints (W : Words) (i : Nat) : Hints :=
  let (u, v) := (wordOf (W.ahead + W.behind) i).splitAt W.ahead
  let F := W.automaton
  let search : StateM Unit _ := explore F (F.read 1 u) (.array (W.heads u v).toArray) fun c a =>
    pure (0, .array ((W.states c).map (F.next · a)).toArray)
  ⟨#[], search.run' ()⟩

variable (q : Question) (M : List Int)

def Proof.hints : Proof → Nat → Hints
  | .none, _ => default
  | .words F, i => (Words.of q M F).hints i
  | .laps all, i => (Course.of q M).hints all i

/-- All the hints that the check asks for. -/
def Proof.allHints (proof : Proof) : List Hints :=
  let count := match proof with
    | .none => 0
    | .words _ => 2 ^ (longest M + longest (M.map (- ·)))
    | .laps all => 2 * all.length
  (List.range count).map (proof.hints q M)

/-- The values that the proof gives, as far as its lasso must be followed. -/
def Proof.table (proof : Proof) : Periodic := Id.run do
  let L := proof.lasso q M
  let mut state := L.start
  let mut said := Array.replicate L.least 0
  let mut seen : HashMap (List Nat) Nat := {}
  while !seen.contains state do
    if 16 ≤ said.size then seen := seen.insert state said.size
    said := said.push (L.says state)
    state := L.next state
  let start := seen[state]!
  let marks := said.mapIdx fun k mark => if k < 16 then L.mark q M k else mark
  return { start, period := said.size - start, marks := .array marks }

end Modnim

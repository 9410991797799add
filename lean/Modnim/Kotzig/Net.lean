import Modnim.Kotzig.Automaton

/-! # Nets: finitely many numbers, each updated from the others at every letter

Both checks of a lap compare an automaton with a net. A case holds only the nodes that matter for
its words. Cases that hold the same nodes share a *stage*, whose wiring is checked once. -/

namespace Modnim

inductive Gate
  | const (value : Nat)
  | copy (source : Nat)
  | combine (sources : List Nat)
  deriving Inhabited

@[inline] def Gate.eval (combine : List Nat → Nat) (value : Nat → Nat) : Gate → Nat
  | .const v => v
  | .copy i => value i
  | .combine sources => combine (sources.map value)

structure Net where
  base : Nat → Nat
  gate : Nat → Bool → Gate
  combine : List Nat → Nat
  /-- The node that has entry `d`, and how to read the entry off its value. -/
  root : Nat → Nat
  entry : Nat → Nat → Nat

/-- The value of each node, after reading the word from its last letter to its first. -/
def Net.value (N : Net) : Word → Nat → Nat
  | [], node => N.base node
  | a :: y, node => (N.gate node a).eval N.combine (N.value y)

/-- The next stage, and its gates, with places in this stage as their sources. -/
structure Wiring where
  stage : Nat
  gates : List Gate
  deriving Inhabited

structure Stage where
  size : Nat
  nodes : Numbers
  /-- The place of each root. -/
  roots : Numbers
  onVisited : Option Wiring
  onFree : Option Wiring
  deriving Inhabited

/-- What a search has found. None of it is believed. -/
structure Hints where
  stages : Array Stage
  cases : Array Case
  deriving Inhabited

def Stage.on (s : Stage) (a : Bool) : Option Wiring := bif a then s.onVisited else s.onFree

def Stage.holds (s : Stage) (place node : Nat) : Bool :=
  place.blt s.size && (s.nodes.get place).beq node

def Stage.holdsAll (s : Stage) : List Nat → List Nat → Bool
  | [], [] => true
  | place :: places, node :: nodes => s.holds place node && s.holdsAll places nodes
  | _, _ => false

def Stage.wires (s : Stage) : Gate → Gate → Bool
  | .const v, .const w => v.beq w
  | .copy place, .copy node => s.holds place node
  | .combine places, .combine nodes => s.holdsAll places nodes
  | _, _ => false

def Stage.Knows (s : Stage) (known : Numbers) (value : Nat → Nat) : Prop :=
  ∀ i, i < s.size → known.get i = value (s.nodes.get i)

variable {s : Stage} {known : Numbers} {value : Nat → Nat}

theorem Stage.Knows.holds (knows : s.Knows known value) {place node}
    (h : s.holds place node = true) : known.get place = value node := by
  simp only [Stage.holds, Bool.and_eq_true, Nat.blt_eq, Nat.beq_eq] at h
  exact h.2 ▸ knows _ h.1

theorem Stage.Knows.wires (knows : s.Knows known value) {g g'} (h : s.wires g g' = true)
    (combine) : g.eval combine known.get = g'.eval combine value := by
  cases g <;> cases g' <;> simp only [Stage.wires, Bool.false_eq_true, Nat.beq_eq] at h
  · exact h
  · exact knows.holds h
  next places nodes =>
    refine congrArg combine ?_
    induction places generalizing nodes with
    | nil => cases nodes <;> simp_all [Stage.holdsAll]
    | cons _ _ ih =>
      cases nodes <;> simp only [Stage.holdsAll, Bool.false_eq_true, Bool.and_eq_true] at h
      simp only [List.map_cons, knows.holds h.1, ih _ h.2]

def Net.wired (N : Net) (stages : Array Stage) (s : Stage) (a : Bool) : Bool :=
  (s.on a).all fun wiring => stages[wiring.stage]?.any fun t =>
    wiring.gates.length.beq t.size &&
      allFrom (fun i gate => s.wires gate (N.gate (t.nodes.get i) a)) wiring.gates 0

def computes (combine : List Nat → Nat) (gates : List Gate) (old new : Numbers) : Bool :=
  allFrom (fun i gate => (new.get i).beq (gate.eval combine old.get)) gates 0

/-- Whether the first `entries` marks of `D` follow from the net, on every word. -/
def Net.check (N : Net) (D : Automaton) (entries : Nat) (hints : Hints) : Bool :=
  let stages := hints.stages
  stages.toList.all (fun s => N.wired stages s true && N.wired stages s false) &&
  closed D hints.cases 1
    (fun c => stages[c.stage]?.any fun s =>
      allBelow (fun i => (c.known.get i).beq (N.base (s.nodes.get i))) s.size)
    (fun c => stages[c.stage]?.any fun s => allBelow (fun d =>
      let place := s.roots.get d
      follows (D.says c.state d)
        (bif s.holds place (N.root d) then N.entry (c.known.get place) d else 0)) entries)
    (fun c a c' => stages[c.stage]?.any fun s => (s.on a).any fun wiring =>
      wiring.stage.beq c'.stage && computes N.combine wiring.gates c.known c'.known)

theorem Net.check_sound {N : Net} {D entries hints} (check : N.check D entries hints = true)
    (w : Word) (d) (lt : d < entries) :
    Follows (D.says (D.read 1 w) d) (N.entry (N.value w.reverse (N.root d)) d) := by
  simp only [Net.check, Bool.and_eq_true, List.all_eq_true, Array.mem_toList_iff] at check
  refine (closed_sound check.2
    (fun w c => ∀ s, hints.stages[c.stage]? = some s → s.Knows c.known (N.value w.reverse))
    ?_ ?_ w).elim (fun dead => .inl (by simp [dead])) ?_
  · intro c first s stage
    simpa [stage, Stage.Knows, Net.value] using first
  · intro w c a c' knows step t stage' i lt
    simp only [Option.any_eq_true, Bool.and_eq_true, Nat.beq_eq] at step
    obtain ⟨s, stage, wiring, on, next, computed⟩ := step
    have wired : N.wired hints.stages s a = true := by
      cases a <;> simp [check.1 s (Array.mem_of_getElem? stage)]
    simp only [Net.wired, on, Option.all_some, next, stage', Option.any_some, Bool.and_eq_true,
      Nat.beq_eq] at wired
    have value := allFrom_get computed i (by omega)
    have wires := allFrom_get wired.2 i (by omega)
    simp only [Nat.zero_add, Nat.beq_eq] at value wires
    simpa [value, Net.value] using (knows s stage).wires wires N.combine
  · rintro ⟨c, state, knows, test⟩
    simp only [Option.any_eq_true, allBelow_iff, follows_iff, state] at test
    obtain ⟨s, stage, test⟩ := test
    refine (test d lt).trans ?_
    cases holds : s.holds (s.roots.get d) (N.root d)
    · exact .inl rfl
    · exact (knows s stage).holds holds ▸ .refl

end Modnim

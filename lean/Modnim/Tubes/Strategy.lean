import Modnim.Tubes.Sight
import Modnim.Tubes.Values

/-! # A strategy on a cycle of any size, which is a tube of width 1 -/

namespace Modnim

/-- Knows a count below `exact`, and of a larger one only its residue. -/
structure Counter where
  (exact modulus : Int)

def Count.grow (c : Count) : Count := ⟨c.least + 1, c.most.map (· + 1), c.residue + 1, c.modulus⟩

def Counter.keep (K : Counter) (c : Count) : Count :=
  let r := K.exact + (c.residue - K.exact) % K.modulus
  if r ≤ c.least ∧ K.modulus ∣ c.modulus then ⟨r, none, r, K.modulus⟩ else c

theorem Count.Holds.grow {c : Count} {v} (h : c.Holds v) : c.grow.Holds (v + 1) := by
  simpa [Holds, Count.grow, Int.add_sub_add_right] using h

theorem Count.Holds.keep {c : Count} {v} (h : c.Holds v) (K : Counter) : (K.keep c).Holds v := by
  simp only [Counter.keep]
  split
  next good =>
    obtain ⟨u, _⟩ := Int.dvd_trans good.2 h.2.2
    exact ⟨Int.le_trans good.1 h.1, nofun, u + (c.residue - K.exact) / K.modulus, by
      simp only [Int.emod_def]; grind⟩
  next => exact h

structure Memory where
  ours : Bool
  last : Int
  (rings turns : Count)
  travelled : Mix
  deriving DecidableEq, Hashable

/-- A strategy for every size, with what its check needs. -/
structure Plan where
  steps : List Int
  (first misere : Bool)
  play : Guess
  (turns rings : Counter)

/-- `List.find?`, if the test can tell that far. -/
def findKnown (test : Int → Option Bool) : List Int → Option (Option Int)
  | [] => some none
  | s :: rest => (test s).bind (bif · then some s else findKnown test rest)

theorem findKnown_sound {test} {p : Int → Prop} [DecidablePred p] {l r}
    (right : ∀ s (b : Bool), test s = some b → (p s ↔ b)) (e : findKnown test l = some r) :
    l.find? (p ·) = r := by
  induction l with
  | nil => exact Option.some.inj e
  | cons s rest ih =>
    obtain ⟨_ | _, known, e⟩ := Option.bind_eq_some_iff.1 e
    · simpa [right s _ known] using ih e
    · simpa [right s _ known] using e

namespace Plan
variable (R : Plan)

def step (V : Sight) : Option (Option Int) :=
  (findKnown (fun s => Hunch.eq R.play (.const (.int s)) V) R.steps).bind fun
    | some s => some s
    | none => R.steps |> findKnown fun s =>
      Hunch.eq (R.play.plus (-1) (.const (.int s))).modSize (.const (.int 0)) V

def after (m : Memory) (s : Int) : (Int × Int) × Memory :=
  ((s, 0), ⟨!m.ours, bif m.ours then 0 else s, m.rings, bif m.ours then m.turns.grow else m.turns,
    m.travelled.plus 1 (.int s)⟩)

def question : Question := bif R.misere then .misere else .normal

def player (size : Count) : Player Memory where
  start := ⟨R.first, 0, .exact 0, .exact 0, .int 0⟩
  options m room sees :=
    if !m.ours then some (R.question, R.steps.map (after m))
    else if R.steps.all (sees · = some false) then some (R.question, [])
    else if R.misere ∧ ¬ R.steps.any (sees · = some true) then none
    else (R.step ⟨size, m.rings, m.turns, room, m.last, m.travelled, sees⟩).map fun s =>
      (.normal, s.toList.map (after m))
  leave sign m := { m with travelled.rings := sign }
  read m := { m with
    rings := R.rings.keep m.rings.grow, turns := R.turns.keep m.turns,
    travelled.constant := m.travelled.constant - m.travelled.rings }
  turn room m := { m with
    rings := .exact 0,
    travelled.size := m.travelled.size + m.travelled.rings,
    travelled.constant := m.travelled.constant - m.travelled.rings * room }

end Plan

namespace Strategy
variable (S : Strategy)

def ours (h : List Int) : Bool := (h.length + S.first.toNat) % 2 = 1

open Classical in
noncomputable def truth (h : List Int) : Nat := if S.winsFrom h (S.ours h) ↔ S.ours h then 3 else 2

theorem truth_cases {h b} (ours : S.ours h = b) :
    S.truth h = 3 ∧ (S.winsFrom h b ↔ b) ∨ S.truth h = 2 ∧ ¬ (S.winsFrom h b ↔ b) := by
  subst ours; unfold truth; split
  · exact .inl ⟨rfl, ‹_›⟩
  · exact .inr ⟨rfl, ‹_›⟩

theorem ours_cons (s h) : S.ours (s :: h) = !S.ours h := by grind [ours]

theorem winsFrom_iff (h b) : S.winsFrom h b ↔
    (¬ ∃ s ∈ S.steps, Free S.n h s) ∧ b = S.misere ∨
    b = true ∧ (∃ s, S.step h = some s ∧ Free S.n h s ∧ S.winsFrom (s :: h) false) ∨
    b = false ∧ (∃ s ∈ S.steps, Free S.n h s) ∧ ∀ s ∈ S.steps, Free S.n h s → S.winsFrom (s :: h) true := by
  constructor
  · intro wins
    cases wins with
    | stuck none => exact .inl ⟨none, rfl⟩
    | plays a b c => exact .inr (.inl ⟨rfl, _, a, b, c⟩)
    | waits a b => exact .inr (.inr ⟨rfl, a, b⟩)
  · rintro (⟨none, rfl⟩ | ⟨rfl, _, a, b, c⟩ | ⟨rfl, a, b⟩)
    · exact .stuck none
    · exact .plays a b c
    · exact .waits a b

theorem step_mem {S : Strategy} {h s} (e : S.step h = some s) : s ∈ S.steps ∧ S.n ∣ S.play h - s := by
  simp only [step] at e
  split at e
  · cases e; simpa
  · exact ⟨List.mem_of_find?_eq_some e, by simpa using List.find?_some e⟩

theorem truth_theirs {S : Strategy} {h} (theirs : S.ours h = false) : S.truth h =
    Question.rule (bif S.misere then .misere else .normal) (S.steps.map (stepMark S.n S.truth h)) := by
  have mark s : (stepMark S.n S.truth h s = 2 ↔ Free S.n h s ∧ ¬ S.winsFrom (s :: h) true) ∧
      (stepMark S.n S.truth h s = 1 ↔ ¬ Free S.n h s) ∧ stepMark S.n S.truth h s ≠ 0 := by
    have := S.truth_cases (h := s :: h) (b := true) (by simp [ours_cons, theirs])
    unfold stepMark; grind
  generalize stepMark S.n S.truth h = f at mark
  have value := S.truth_cases theirs
  rw [winsFrom_iff] at value
  have : occurs 2 (S.steps.map f) ↔ ∃ s ∈ S.steps, Free S.n h s ∧ ¬ S.winsFrom (s :: h) true := by
    simp [mark]
  have : ¬ occurs 0 (S.steps.map f) := by simp [mark]
  have : (S.steps.map f).all (Nat.beq · 1) ↔ ¬ ∃ s ∈ S.steps, Free S.n h s := by simp [mark]
  clear mark
  cases e : S.misere <;> simp only [Question.rule, cond_true, cond_false] <;> grind

end Strategy

namespace Plan
variable {R : Plan} {f : Int → List Int → Int}

abbrev strategy (R : Plan) (f : Int → List Int → Int) (n : Int) : Strategy :=
  ⟨R.steps, n, R.first, R.misere, f n⟩

theorem step_sound (play : R.play.Is f) {V : Sight} {S : Scene} (fits : V.Fits S) {s}
    (e : R.step V = some s) : (R.strategy f S.n).step S.history = s := by
  obtain ⟨named, found, e⟩ := Option.bind_eq_some_iff.1 e
  have found := findKnown_sound (fun s b => Hunch.Is.eq play (.int s) V S b fits) found
  cases named with
  | some s =>
    have := List.mem_of_find?_eq_some found
    have := List.find?_some found
    cases e; simp_all [Strategy.step]
  | none =>
    rw [Strategy.step, if_neg fun mem => by simpa using List.find?_eq_none.1 found _ mem]
    exact findKnown_sound (fun s b known => Int.dvd_iff_emod_eq_zero.trans
      (Hunch.Is.eq (play.sub (.int s)).modSize (.int 0) V S b fits known)) e

private def Knows (S : Strategy) (m : Memory) (h : List Int) (s : Nat) : Prop :=
  m.ours = S.ours h ∧ (m.ours → m.last = last h) ∧ m.rings.Holds s ∧
    m.turns.Holds ((h.length + S.first.toNat) / 2 : Nat) ∧ m.travelled.turns = 0 ∧
    m.travelled.size * S.n + m.travelled.rings * s + m.travelled.constant = h.sum

private theorem Knows.after {S m h s} (knows : Knows S m h s) (d) :
    Knows S (Plan.after m d).2 (d :: h) s := by
  obtain ⟨ours, _, rings, turns, _, _⟩ := knows
  refine ⟨by simp [Plan.after, S.ours_cons, ours], by cases e : m.ours <;> simp [Plan.after, e, last],
    rings, ?_, by simpa [Plan.after, Mix.plus, Mix.int],
    by simp [Plan.after, Mix.plus, Mix.int]; omega⟩
  cases e : m.ours <;> simp only [Plan.after, e, cond, List.length_cons] <;> simp [Strategy.ours, e] at ours
  · exact cast (by congr 1; omega) turns
  · exact cast (by congr 1; omega) turns.grow

private theorem player_sound (play : R.play.Is f) {size : Count} {n : Nat} (holds : size.Holds n) :
    (R.player size).Sound n 1 n n (R.strategy f n).truth (Knows (R.strategy f n)) where
  start := by cases e : R.first <;>
    simp [Knows, player, Strategy.ours, e, last, Count.holds_exact, Mix.int]
  leave _ := by simp [Knows, player]
  read := fun ⟨a, b, rings, turns, c, _⟩ =>
    ⟨a, b, rings.grow.keep _, turns.keep _, c, by simp only [player] at *; grind⟩
  turn := fun total ⟨a, b, _, turns, c, sum⟩ => ⟨a, b, Count.holds_exact 0, turns, c, by
    simp only [player, ← sum, ← total, Int.natCast_add]; grind⟩
  options {m h s room sees q moves} knows le free e := by
    suffices ∃ l : List Int, moves = l.map (after m) ∧
        (R.strategy f n).truth h = q.rule (l.map (stepMark n (R.strategy f n).truth h)) by
      obtain ⟨l, rfl, equation⟩ := this
      exact ⟨by simpa [Function.comp_def, after] using equation,
        List.forall_mem_map.2 fun d _ => by simpa [after] using knows.after d⟩
    obtain ⟨ours, last, rings, turns, _, _⟩ := knows
    simp only [Int.mul_one] at free
    simp only [player] at e
    split at e
    next theirs => cases e; exact ⟨_, rfl, Strategy.truth_theirs (by simp_all)⟩
    have mine : (R.strategy f n).ours h = true := by simp_all
    have wins := (R.strategy f n).winsFrom_iff h true
    have listed := @Strategy.step_mem (R.strategy f n) h
    have value := Strategy.truth_cases _ mine
    split at e
    next blocked =>
      cases e
      have : ¬ ∃ s ∈ R.steps, Free n h s := by simp at blocked; grind
      exact ⟨[], rfl, by cases e : R.misere <;> simp only [question, e, cond] <;>
        simp [Question.rule, occurs] <;> grind⟩
    split at e
    next => cases e
    next live =>
      obtain ⟨d, step, e⟩ := Option.map_eq_some_iff.1 e
      cases e
      have step := step_sound (S := ⟨n, s, h⟩) play ⟨holds, rings, cast (by
        congr 1; have := R.first.toNat_le; simp [Strategy.ours] at mine; simp [turn]; omega) turns,
        by simp; omega, last (ours.trans mine), by simp_all [Mix.at, travelled], free⟩ step
      have : R.misere → ∃ s ∈ R.steps, Free n h s := by simp at live; grind
      refine ⟨_, rfl, ?_⟩
      cases d with
      | none => show _ = 2; grind
      | some d =>
        have := (R.strategy f n).truth_cases (h := d :: h) (b := false) (by simp [Strategy.ours_cons, mine])
        simp only [Option.toList, List.map, Question.rule, occurs, stepMark, Bool.cond_eq_ite,
          Bool.or_false, Nat.beq_eq]
        grind

def size (lengths : Lengths) (zone : Nat) : Option Nat → Count
  | some L => .exact L
  | none => if lengths.most = some lengths.least then .exact lengths.least else
    ⟨max lengths.least (2 * zone + 1), lengths.most.map Nat.cast, lengths.least, lengths.stride⟩

/-- The relation of a size and 1 or 0, as the first or the second player wins when the rule is kept. -/
def values (R : Plan) (T : Tube) (lengths : Lengths) : Rel (.base 2) :=
  Finding.graph (T.findings (fun L => R.player (size lengths T.zone L)) (lengths.Contains ·))

/-- The checker of strategies is sound. -/
theorem wins (R : Plan) (T : Tube) (lengths : Lengths) (steps) {f} (play : R.play.Is f) {M n v}
    (member : Member (R.values T lengths) [n, v]) (covered : lengths.Contains n) (same : M = steps)
    (shape : T.width = 1 ∧ T.twist = 0 ∧ steps = R.steps := by decide) :
    answer (Wins ⟨M, n, R.first, R.misere, f n⟩) = 1 ↔ v = bif R.first then 1 else 0 := by
  obtain rfl := same.trans shape.2.2
  obtain ⟨found, mem, u, w, rfl, rfl, mark⟩ := Finding.of_graph member
  generalize length : found.first + found.stride * u = n at *
  let G : Loop := ⟨1, n, 0, n, 1, n, Nat.one_pos, by simp, by simp, fun i j _ _ h =>
    ⟨Int.eq_zero_of_dvd_of_natAbs_lt_natAbs (d := n) (by simpa using h) (by omega), Int.one_dvd _⟩⟩
  have := Tube.findings_sound (G := G) shape.1 shape.2.1 (player_sound play (Count.holds_exact _))
    (fun (long : _ < n) => player_sound play (by
      obtain ⟨_, _, most⟩ := covered
      simp only [size]
      split
      next e => exact (by have := most _ e; omega : (n : Int) = lengths.least) ▸ Count.holds_exact _
      next => exact ⟨by simp only; omega, by simpa using most, ‹_›⟩)) mem length.symm
  have value := (R.strategy f n).truth_cases (h := []) (b := R.first)
    (by cases e : R.first <;> simp [Strategy.ours, e])
  have said : found.mark = (R.strategy f n).truth [] := this.resolve_left (by omega)
  refine answer_eq_one.trans (show (R.strategy f n).winsFrom [] R.first ↔ _ from ?_)
  generalize (R.strategy f n).winsFrom [] R.first = wins at value
  clear this
  cases e : R.first <;> grind

end Plan
end Modnim

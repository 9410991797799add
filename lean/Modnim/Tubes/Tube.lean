import Modnim.Numerals.Logic
import Modnim.Tubes.Play
import Modnim.Tubes.Search

/-! # The mark of the start, on tubes of every length -/

namespace Modnim

structure Tube where
  width : Nat
  twist : Int
  moves : List (Int × Int)
  /-- The opening is played within this many rings of the start. -/
  zone : Nat
  /-- The rings that a lap keeps at hand. -/
  kept : Nat
  /-- A move waits until this many rings beyond it are at hand. -/
  ahead : Nat
  forward : List Guard
  back : List Guard

/-- The lengths `first`, `first + stride`, … have this mark. -/
structure Finding where
  (first stride mark : Nat)

namespace Tube
variable {μ : Type} [DecidableEq μ] [Hashable μ] (T : Tube) (P : Player μ)

def opening (length rings start : Nat) (waits : Int → Bool) : Tree (Spot μ) :=
  Frame.play ⟨P, T.width, T.twist, 1, length, waits⟩ (T.width * rings + 1)
    (Spot.visit T.width ⟨.replicate rings 0, start, 0, P.start⟩ 0)

def lap (sign : Int) : Frame μ := ⟨P, T.width, sign * T.twist, sign, 0, (T.kept < · + T.ahead)⟩

/-- Whether a move that leaves the zone goes back, and where the first lap takes it up. -/
def leave (c : Spot μ) : Bool × List Nat × Spot μ :=
  let shift := Spot.shift P (2 * T.zone + 1 - T.kept)
  if c.ring < T.ahead then
    (true, shift ⟨c.rings.reverse, c.rings.length - 1 - c.ring, c.row, P.leave (-1) c.memory⟩)
  else (false, shift { c with memory := P.leave 1 c.memory })

/-- How many steps of `next` are new, and after how many they repeat. It is not trusted. -/
private def cycle (next : Nat × Nat → Nat × Nat) : Nat × Nat := Id.run do
  let mut seen : Std.HashMap (Nat × Nat) Nat := {}
  let mut state := (1, 1)
  while !seen.contains state do
    seen := seen.insert state seen.size
    state := next state
  return (seen.size, seen.size - seen[state]!)

def long : List Finding :=
  let tree := (T.opening P 0 (2 * T.zone + 1) T.zone fun i =>
    i < T.ahead ∨ 2 * T.zone < i + T.ahead).bind fun c => .leaf (T.leave P c)
  let roots way := ((tree.leaves.filter (·.1 == way)).map (·.2)).toArray
  let F := ((T.lap P 1).queue.solve T.forward (roots false)).1
  let B := ((T.lap P (-1)).queue.solve T.back (roots true)).1
  let states m := (F.read 1 (.replicate m 0), B.read 1 (.replicate m 0))
  let (count, period) := cycle fun (f, b) => (F.next f 0, B.next b 0)
  (List.range count).map fun m =>
    let here := states m
    ⟨2 * T.zone + 1 + m, if states (m + period) = here then period else 0,
      tree.eval fun l => bif l.1 then B.says here.2 l.2 else F.says here.1 l.2⟩

/-- `player (some L)` is for the length `L`, and `player none` for those that exceed the zone. -/
@[nospecialize] def findings (player : Option Nat → Player μ) (wanted : Nat → Bool) : List Finding :=
  ((List.range' 1 (2 * T.zone)).filter wanted).map (fun L =>
    ⟨L, 0, (T.opening (player L) L L 0 fun _ => false).eval fun _ => 0⟩) ++ T.long (player none)

variable {T P} {G : Loop} {truth : List Int → Nat} {Knows : μ → List Int → Nat → Prop}

omit [DecidableEq μ] [Hashable μ] in
private theorem opening_sound (width : T.width = G.k) (twist : T.twist = G.t)
    (sound : P.Sound G.n G.e G.ℓ G.L truth Knows) {length rings start m waits value}
    (whole : length = 0 ∨ length = G.L) (total : G.L = rings + m) (lt : start < rings)
    (leaves : ∀ c, G.Sure truth Knows [] c (.replicate m 0) (value c)) :
    Follows ((T.opening P length rings start waits).eval value) (truth []) := by
  refine Frame.On.play (e := G.e) ⟨sound, width, twist, by simp, whole⟩ leaves _ _ [] ?_ sound.start
  have := Loop.Lies.visit (G := G) (x := []) (y := .replicate m 0) (p := []) (z := 0) (letter := 0)
    (c := ⟨.replicate rings 0, start, 0, P.start⟩) (by simp [Spot.letter, lt])
    (by simpa [← total] using G.shows_empty ..)
  rw [Int.zero_emod] at this
  exact width ▸ this

omit [DecidableEq μ] [Hashable μ] in
private theorem read_again {F : Reader (Spot μ)} {m p}
    (again : F.read 1 (.replicate (m + p) 0) = F.read 1 (.replicate m 0)) (u) :
    F.read 1 (.replicate (m + p * u) 0) = F.read 1 (.replicate m 0) := by
  induction u with
  | zero => rfl
  | succ u ih =>
    rw [Nat.mul_succ, ← Nat.add_assoc, ← List.replicate_append_replicate, F.read_append, ih,
      ← F.read_append, List.replicate_append_replicate, again]

theorem long_sound (width : T.width = G.k) (twist : T.twist = G.t)
    (sound : 2 * T.zone < G.L → P.Sound G.n G.e G.ℓ G.L truth Knows) {f u} (mem : f ∈ T.long P)
    (length : G.L = f.first + f.stride * u) : Follows f.mark (truth []) := by
  simp only [long] at mem
  generalize (T.lap P 1).queue.solve _ _ = F, (T.lap P (-1)).queue.solve _ _ = B at mem
  obtain ⟨m, _, rfl⟩ := List.mem_map.1 mem
  obtain ⟨rest, total, forward, back⟩ : ∃ rest, G.L = 2 * T.zone + 1 + rest ∧
      F.1.read 1 (.replicate rest 0) = F.1.read 1 (.replicate m 0) ∧
      B.1.read 1 (.replicate rest 0) = B.1.read 1 (.replicate m 0) := by
    simp only [Prod.mk.injEq] at length
    split at length
    next again => exact ⟨_, length.trans (Nat.add_assoc ..), read_again again.1 u, read_again again.2 u⟩
    next => exact ⟨m, by omega, rfl, rfl⟩
  have sound := sound (by omega)
  simp only [Tree.eval_bind, Tree.eval, ← forward, ← back]
  refine opening_sound width twist sound (.inl rfl) total (by omega) fun c h s lies knows => ?_
  simp only [leave]
  split
  · have on : (T.lap P (-1)).On G.mirror G.e truth Knows :=
      ⟨sound, width, by simp [lap, Loop.mirror, twist], by simp [lap, Loop.mirror], .inl rfl⟩
    refine Loop.Sure.shift (G := G.mirror) (x := []) sound (B.2 _ on.means _ _) h s ?_
      (sound.leave _ knows)
    have rings : c.rings.length + rest = G.L := by simpa using lies.1
    obtain ⟨v, _⟩ := G.closes
    have := (Loop.Shows.rotate (x := c.rings) lies).reverse
    simp only [List.map_replicate, twisted_zero, List.reverse_append, List.reverse_replicate] at this
    exact this.move ⟨-v, by simp only [Loop.mirror, List.length_nil]; rw [← rings] at *; grind⟩
  · have on : (T.lap P 1).On G G.e truth Knows :=
      ⟨sound, width, by simp [lap, twist], by simp [lap], .inl rfl⟩
    exact Loop.Sure.shift (x := []) sound (F.2 _ on.means _ _) h s lies (sound.leave _ knows)

/-- The checker of tubes is sound. -/
theorem findings_sound (width : T.width = G.k) (twist : T.twist = G.t) {player : Option Nat → Player μ}
    (short : (player G.L).Sound G.n G.e G.ℓ G.L truth Knows)
    (long : 2 * T.zone < G.L → (player none).Sound G.n G.e G.ℓ G.L truth Knows) {wanted f u}
    (mem : f ∈ T.findings player wanted) (length : G.L = f.first + f.stride * u) :
    Follows f.mark (truth []) := by
  obtain mem | mem := List.mem_append.1 mem
  · obtain ⟨L, listed, rfl⟩ := List.mem_map.1 mem
    obtain rfl : G.L = L := by simpa using length
    exact opening_sound (m := 0) width twist short (.inr rfl) rfl
      (List.mem_range'_1.1 (List.mem_filter.1 listed).1).1 fun _ _ _ _ _ => .inl rfl
  · exact long_sound width twist long mem length

end Tube

/-- The relation of a length and its value. -/
def Finding.graph (all : List Finding) : Rel (.base 2) :=
  all.foldr (init := .const _ false) fun f rest => Rel.or (s := rest) <|
    (Rel.eq (.track 1) (.int (f.mark - 2))).and fun _ =>
      (Rel.eq (.track 1) ((Form.int f.first).add ((Form.track 0).times f.stride))).some

theorem Finding.of_graph {all L v} (h : Member (graph all) [L, v]) :
    ∃ f ∈ all, ∃ u w : Nat, L = (f.first + f.stride * u : Nat) ∧ v = w ∧ f.mark = w + 2 := by
  obtain ⟨_ | ⟨L, _ | ⟨w, _ | _⟩⟩, e, holds⟩ := h <;> cases e
  induction all with
  | nil => cases holds
  | cons f rest ih =>
    obtain ⟨value, u, length⟩ | holds := holds
    · simp at value length
      exact ⟨f, by simp, u, w, by simpa, rfl, by omega⟩
    · exact (ih holds).imp fun _ => .imp_left (List.mem_cons_of_mem _)

end Modnim

import Modnim.Strategies
import Modnim.Tubes.Loop
import Modnim.Tubes.Queue

/-! # Play on a few rings of a tube -/

namespace Modnim

/-- What tells values from strategies: the moves that count, given a finite memory. -/
structure Player (μ : Type) where
  start : μ
  /-- From the number of rings at hand, and from which cells of the token's row are free, as far as
  is known: the rule for the mark, and each move with the memory after it. -/
  options : μ → Nat → (Int → Option Bool) → Option (Question × List ((Int × Int) × μ))
  /-- Play goes on forward, for 1, or back, for −1. -/
  leave : Int → μ → μ
  /-- A ring is left behind. -/
  read : μ → μ
  /-- The lap ends, with this many rings at hand. -/
  turn : Nat → μ → μ

open Classical in
/-- The mark of the step `s`, if `truth` gives those of histories. -/
noncomputable def stepMark (n : Int) (truth : List Int → Nat) (h : List Int) (s : Int) : Nat :=
  if Free n h s then truth (s :: h) else 1

variable {μ : Type}

/-- `Knows m h s` says that `m` is a memory of the history `h`, with `s` rings left behind. -/
structure Player.Sound (P : Player μ) (n e ℓ : Int) (L : Nat) (truth : List Int → Nat)
    (Knows : μ → List Int → Nat → Prop) : Prop where
  start : Knows P.start [] 0
  options : ∀ {m h s room sees q moves}, Knows m h s → s + room ≤ L →
    (∀ d (b : Bool), sees d = some b → (Free n h (d * e) ↔ b)) → P.options m room sees = some (q, moves) →
    truth h = q.rule (moves.map fun o => stepMark n truth h (o.1.1 * e + o.1.2 * ℓ)) ∧
      ∀ o ∈ moves, Knows o.2 ((o.1.1 * e + o.1.2 * ℓ) :: h) s
  leave : ∀ {m h} sign, Knows m h 0 → Knows (P.leave sign m) h 0
  read : ∀ {m h s}, Knows m h s → Knows (P.read m) h (s + 1)
  turn : ∀ {m h s room}, s + room = L → Knows m h s → Knows (P.turn room m) h 0

/-- Some rings, and the cell of the token or of a move that is to be made. -/
structure Spot (μ : Type) where
  rings : List Nat
  ring : Int
  row : Int
  memory : μ
  deriving DecidableEq, Hashable

/-- How play goes on the rings at hand. -/
structure Frame (μ : Type) where
  player : Player μ
  width : Nat
  twist : Int
  /-- −1 in the mirror image. -/
  sign : Int
  /-- The length if the whole tube is at hand, and otherwise 0. -/
  length : Nat
  /-- Whether a move to this ring has to wait. -/
  waits : Int → Bool

def Spot.letter (c : Spot μ) : Option Nat := if 0 ≤ c.ring then c.rings[c.ring.toNat]? else none

def Spot.visit (k : Nat) (c : Spot μ) (letter : Nat) : Spot μ :=
  { c with rings := c.rings.set c.ring.toNat (letter ||| 2 ^ rowBit k c.row) }

/-- Leaves `count` rings behind. -/
def Spot.shift (P : Player μ) (count : Nat) (c : Spot μ) : List Nat × Spot μ :=
  let x := c.rings.take count
  (x, ⟨c.rings.drop count, c.ring - x.length, c.row, x.length.repeat P.read c.memory⟩)

namespace Frame
variable (F : Frame μ)

def move (c : Spot μ) (rings rows : Int) (memory : μ) : Spot μ :=
  let i := c.ring + F.sign * rings
  ⟨c.rings, i % F.length, (c.row + rows + i / F.length * F.twist) % F.width, memory⟩

def sees (c : Spot μ) (d : Int) : Option Bool :=
  let target := F.move c d 0 c.memory
  target.letter.map (!·.testBit (rowBit F.width target.row))

@[inline] def enter (next : Spot μ → Tree (Spot μ)) (c : Spot μ) : Tree (Spot μ) :=
  match c.letter with
  | none => if F.waits c.ring then .leaf c else .mark 0
  | some letter =>
    if letter.testBit (rowBit F.width c.row) then .mark 1
    else if F.waits c.ring then .leaf c else next (c.visit F.width letter)

/-- The play from the token's cell, up to the moves that wait. -/
def play (F : Frame μ) : Nat → Spot μ → Tree (Spot μ)
  | 0, _ => .mark 0
  | fuel + 1, c => match F.player.options c.memory c.rings.length (F.sees c) with
    | none => .mark 0
    | some (q, moves) => .choice q (fun o => F.enter (play F fuel) (F.move c o.1.1 o.1.2 o.2)) moves

def queue : Queue (Spot μ) where
  letters := 2 ^ F.width
  play c a := (F.enter (F.play (F.width * (c.rings.length + 1))) { c with rings := c.rings ++ [a] }).bind
    fun c => .leaf (c.shift F.player 1)
  turn c := ⟨c.rings.map (twisted F.width F.twist), c.ring, (c.row + F.twist) % F.width,
    F.player.turn c.rings.length c.memory⟩

end Frame

/-- The frame lies on the loop, where a move by one ring is the step `e`. -/
structure Frame.On (F : Frame μ) (G : Loop) (e : Int) (truth : List Int → Nat)
    (Knows : μ → List Int → Nat → Prop) : Prop where
  player : F.player.Sound G.n e G.ℓ G.L truth Knows
  width : F.width = G.k
  twist : F.twist = G.t
  sign : e = F.sign * G.e
  length : F.length = 0 ∨ F.length = G.L

/-- `x c y` shows the cells that `h` has visited, and the cell `z`. -/
def Loop.Lies (G : Loop) (h : List Int) (z : Int) (x : List Nat) (c : Spot μ) (y : List Nat) : Prop :=
  G.Shows (trail G.n h) z (x ++ (c.rings ++ y)) (x.length + c.ring) c.row

/-- `m` is a true mark of the move that waits in `x c y`. -/
def Loop.Sure (G : Loop) (truth : List Int → Nat) (Knows : μ → List Int → Nat → Prop)
    (x : List Nat) (c : Spot μ) (y : List Nat) (m : Nat) : Prop :=
  ∀ h s, G.Lies h (h.sum + s) x c y → Knows c.memory (s :: h) x.length →
    Follows m (stepMark G.n truth h s)

variable {F : Frame μ} {G : Loop} {e truth} {Knows : μ → List Int → Nat → Prop} {c : Spot μ}
  {h : List Int} {x y : List Nat}

theorem Spot.letter_some {letter} (found : c.letter = some letter) (x y : List Nat) :
    ∃ i : Nat, c.ring = i ∧ i < c.rings.length ∧ (x ++ (c.rings ++ y))[x.length + i]? = some letter := by
  unfold Spot.letter at found
  split at found
  · have lt := (List.getElem?_eq_some_iff.1 found).1
    exact ⟨c.ring.toNat, by omega, lt, by
      rwa [List.getElem?_append_right (by omega), Nat.add_sub_cancel_left, List.getElem?_append_left lt]⟩
  · cases found

theorem Loop.Lies.free {s letter} (lies : G.Lies h (h.sum + s) x c y) (found : c.letter = some letter) :
    Free G.n h s ↔ ¬ letter.testBit (rowBit G.k c.row) := by
  obtain ⟨i, ring, _, found⟩ := c.letter_some found x y
  simpa [ring, Free] using not_congr (lies.2 _ _ found c.row).symm

theorem Loop.Lies.visit {p z letter} (found : c.letter = some letter)
    (shows : G.Shows p z (x ++ (c.rings ++ y)) (x.length + c.ring) c.row) :
    G.Shows (z % G.n :: p) z (x ++ ((c.visit G.k letter).rings ++ y)) (x.length + c.ring) c.row := by
  obtain ⟨i, ring, lt, found⟩ := c.letter_some found x y
  rw [ring, ← Int.natCast_add] at shows
  simpa [Spot.visit, ring, lt] using shows.visit found

theorem Frame.On.move (on : F.On G e truth Knows) {z} (lies : G.Lies h z x c y) (d s m) :
    G.Lies h (z + (d * e + s * G.ℓ)) x (F.move c d s m) y := by
  refine Loop.Shows.move lies ?_
  obtain ⟨u, _⟩ := G.round
  obtain ⟨v, _⟩ := G.closes
  simp only [Frame.move, on.width, on.twist, on.sign, Int.emod_def]
  obtain length | length := on.length <;> rw [length]
  · exact ⟨u * ((c.row + s) / G.k), by simp; grind⟩
  · generalize (c.ring + F.sign * d) / G.L = a
    generalize (c.row + s + a * G.t) / G.k = b
    exact ⟨u * b + v * a, by grind⟩

private theorem enter_sure (on : F.On G e truth Knows) {value next}
    (leaves : ∀ c, G.Sure truth Knows x c y (value c))
    (later : ∀ c h, G.Lies h h.sum x c y → Knows c.memory h x.length →
      Follows ((next c).eval value) (truth h)) :
    G.Sure truth Knows x c y ((F.enter next c).eval value) := by
  intro h s lies knows
  have waiting := leaves c h s lies knows
  unfold Frame.enter
  split
  next => split; exact waiting; exact .inl rfl
  next letter found =>
    have free := lies.free found
    rw [on.width]
    split
    next visited => exact .inr (if_neg (free.1 · visited)).symm
    next unvisited =>
      split
      · exact waiting
      rw [stepMark, if_pos (free.2 unvisited)]
      exact later _ (s :: h) (by rw [List.sum_cons, Int.add_comm]; exact Loop.Lies.visit found lies) knows

theorem Frame.On.play (on : F.On G e truth Knows) {value}
    (leaves : ∀ c, G.Sure truth Knows x c y (value c)) (fuel c h) (lies : G.Lies h h.sum x c y)
    (knows : Knows c.memory h x.length) : Follows ((F.play fuel c).eval value) (truth h) := by
  induction fuel generalizing c h with
  | zero => exact .inl rfl
  | succ fuel ih =>
    rw [Frame.play]
    split
    next => exact .inl rfl
    next q moves options =>
      have room : x.length + c.rings.length ≤ G.L := by have := lies.1; simp at this; omega
      have ⟨equation, memories⟩ := on.player.options knows room (fun d b sees => by
        obtain ⟨letter, found, rfl⟩ := Option.map_eq_some_iff.1 sees
        simpa [on.width] using (on.move lies d 0 c.memory).free found) options
      exact equation ▸ Tree.choice_follows fun o mem =>
        enter_sure on leaves ih _ _ (on.move lies ..) (memories o mem)

theorem Loop.Sure.shift {P : Player μ} (sound : P.Sound G.n e G.ℓ G.L truth Knows) {count m}
    (sure : G.Sure truth Knows (x ++ (c.shift P count).1) (c.shift P count).2 y m) :
    G.Sure truth Knows x c y m := by
  refine fun h s lies knows => sure h s ?_ ?_ <;> simp only [Spot.shift, List.length_append]
  · rw [Loop.Lies, List.append_assoc, ← List.append_assoc (List.take ..), List.take_append_drop]
    exact Loop.Shows.move lies ⟨0, by simp only [List.length_append]; grind⟩
  · induction (c.rings.take count).length with
    | zero => exact knows
    | succ _ ih => exact sound.read ih

theorem Frame.On.means (on : F.On G e truth Knows) : F.queue.Means (G.Sure truth Knows) where
  silent _ _ _ _ _ _ _ := .inl rfl
  play x c a y value sure h s lies knows := by
    have leaves (c : Spot μ) : G.Sure truth Knows x c y (value (c.shift F.player 1)) :=
      .shift on.player (sure _)
    simp only [Frame.queue, Tree.eval_bind, Tree.eval]
    exact enter_sure on leaves (on.play leaves _) h s (by simpa [Loop.Lies] using lies) knows
  turn x c m sure h s lies knows := by
    simp only [Loop.Lies, List.append_nil] at lies
    refine sure h s ?_ (on.player.turn (by simpa using lies.1) knows)
    obtain ⟨u, _⟩ := G.round
    simp only [Frame.queue, on.width, on.twist, Int.emod_def]
    exact lies.rotate.move ⟨u * ((c.row + G.t) / G.k), by simp; grind⟩

end Modnim

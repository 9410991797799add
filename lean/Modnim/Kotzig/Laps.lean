import Modnim.Kotzig.Net

/-! # Proof by laps

The steps all go forward, or are −1 and one forward step. A board is the word of the cells after
cell 0, and its entry `d` is the move that puts the token on cell `d + 1`. -/

namespace Modnim

structure Lap where
  /-- Only the search for hints reads the guard and its starts. -/
  guard : Automaton
  starts : List Nat
  backward : Automaton
  forward : Automaton
  deriving Inhabited

structure Course where
  question : Question
  steps : List Int
  /-- The longest step. -/
  reach : Nat
  back : Bool

abbrev visited (k : Nat) : Word := List.replicate k true

namespace Course
variable (C : Course)

def valid : Bool :=
  decide (0 < C.reach ∧ C.reach < 16 ∧
    if C.back then C.steps = [-1, (C.reach : Int)] else ∀ s ∈ C.steps, 0 < s ∧ s ≤ C.reach)

/-- The true mark of the move to cell `d` of a whole cycle. -/
def markAt (cycle : Word) (d : Nat) : Nat := markOf (truth C.question C.steps) (land cycle d)

/-- `F` says only true marks of entries. -/
def Trusts (F : Automaton) : Prop :=
  ∀ x d, d < C.reach → Follows (F.says (F.read 1 x) d) (C.markAt (x ++ [true]) d)

/-- The middle of a lap: the next lap's automaton is in state `q`, but has yet to read `c` free
cells that the token may step back on, and the token is to skip `d` unread cells. -/
def node (q c d : Nat) : Nat := (((q.mul 16).add c).mul 16).add d

/-- The jumps after `j`, `j + 1`, … steps back, with `c` free cells behind the token. -/
def jumps (F : Automaton) (q : Nat) : Nat → Nat → List Nat
  | 0, j => [node (F.read q (visited (j + 1))) 0 (C.reach - 1 - j)]
  | c + 1, j =>
    node (F.read q (free (c + 1) ++ visited (j + 1))) 0 (C.reach - 1 - j) :: jumps F q c (j + 1)

def gate (F : Automaton) (q c : Nat) : Nat → Bool → Gate
  | 0, true => .const 1
  | 0, false =>
    bif C.back then bif c.blt C.reach then .combine (C.jumps F q c 0) else .const 0
    else .combine (C.steps.map fun s => node (F.next (F.read q (free c)) true) 0 (s.toNat - 1))
  | d + 1, a =>
    bif C.back && !a && c.blt 15 then .copy (node q (c + 1) d)
    else bif C.back && !a then .const 0
    else .copy (node (F.next (F.read q (free c)) a) 0 d)

def base (F : Automaton) (q c : Nat) : Nat → Nat
  | 0 => 1
  | d + 1 => bif d.blt C.reach then F.says (F.read q (free c)) d else 0

/-- One lap, played on top of the next lap's automaton `F`. -/
def play (F : Automaton) : Net where
  base n := C.base F (n.div 256) ((n.div 16).mod 16) (n.mod 16)
  gate n := C.gate F (n.div 256) ((n.div 16).mod 16) (n.mod 16)
  combine marks :=
    bif C.back then marks.foldr (fun jump back => C.question.rule [back, jump]) 1
    else C.question.rule marks
  root := node 1 0
  entry mark _ := mark

theorem markAt_skip (x y : Word) (d) : C.markAt (x ++ y) (d + x.length) = C.markAt (y ++ x) d := by
  simp only [markAt, land_append]

theorem markAt_cons (a y d) : C.markAt (a :: y) (d + 1) = C.markAt (y ++ [a]) d := rfl

variable {C}

theorem truth_forward (forward : ∀ s ∈ C.steps, 0 < s ∧ s ≤ C.reach) (w : Word) :
    truth C.question C.steps w =
      C.question.rule (C.steps.map fun s => C.markAt (w ++ [true]) (s.toNat - 1)) := by
  refine (truth_eq ..).trans (congrArg _ (List.map_congr_left fun s step => ?_))
  obtain ⟨d, rfl⟩ := Int.eq_succ_of_zero_lt (forward s step).1
  rfl

theorem truth_back (back : C.steps = [-1, (C.reach : Int)]) (w : Word) (a) :
    truth C.question C.steps (w ++ [a]) = C.question.rule
      [bif a then 1 else truth C.question C.steps (true :: w),
        C.markAt (true :: (w ++ [a])) C.reach] := by
  have behind : ahead (-1) ((w ++ [a]).length + 1) = (true :: w).length := by
    show Int.toNat (-1 % _) = _
    rw [← Int.add_emod_right, Int.emod_eq_of_lt] <;> simp <;> omega
  rw [truth_eq, lookAhead, markAt]
  generalize truth C.question C.steps = f
  rw [back, List.map_cons, behind, ← List.cons_append, land_at]
  cases a <;> rfl

theorem markAt_jump {j} (lt : j < C.reach) (w : Word) :
    C.markAt (true :: (visited j ++ w)) C.reach =
      C.markAt (w ++ visited (j + 1)) (C.reach - 1 - j) := by
  rw [← markAt_skip, List.length_replicate, show C.reach - 1 - j + (j + 1) = C.reach by omega]
  rfl

/-- The token cannot step back into `x`. -/
def Sealed (C : Course) (x : Word) : Prop := C.back = true → ∃ z, true :: x = z ++ [true]

theorem sealed_snoc (x : Word) : C.Sealed (x ++ [true]) := fun _ => ⟨true :: x, rfl⟩

private theorem node_parts {q c d} (hc : c < 16) (hd : d < 16) :
    (node q c d).div 256 = q ∧ ((node q c d).div 16).mod 16 = c ∧ (node q c d).mod 16 = d := by
  show ((q * 16 + c) * 16 + d) / 256 = q ∧ ((q * 16 + c) * 16 + d) / 16 % 16 = c ∧
    ((q * 16 + c) * 16 + d) % 16 = d
  omega

/-- The nodes' values are true marks, with `y` unread. -/
def Plays (C : Course) (F : Automaton) (y : Word) (value : Nat → Nat) : Prop :=
  ∀ x c d, c < 16 → d < 16 → C.Sealed x →
    Follows (value (node (F.read 1 x) c d)) (C.markAt (y ++ true :: (x ++ free c)) d)

theorem jumps_sound (back : C.steps = [-1, (C.reach : Int)]) (short : C.reach < 16) {F y value}
    (plays : C.Plays F y value) {x z : Word} (sealed : true :: x = z ++ [true]) (c j)
    (lt : c + j < C.reach) :
    Follows (((C.jumps F (F.read 1 x) c j).map value).foldr
        (fun jump back => C.question.rule [back, jump]) 1)
      (truth C.question C.steps (visited j ++ (y ++ true :: (x ++ free c)))) := by
  have jump c j (lt : j < C.reach) :
      Follows (value (node (F.read (F.read 1 x) (free c ++ visited (j + 1))) 0 (C.reach - 1 - j)))
        (C.markAt (true :: (visited j ++ (y ++ true :: (x ++ free c)))) C.reach) := by
    have := plays (x ++ (free c ++ visited (j + 1))) 0 (C.reach - 1 - j) (by omega) (by omega)
      (by simpa [List.replicate_succ'] using sealed_snoc (x ++ (free c ++ visited j)))
    simpa [markAt_jump lt] using this
  induction c generalizing j with
  | zero =>
    have e : visited j ++ (y ++ true :: (x ++ free 0)) = visited j ++ y ++ z ++ [true] := by
      simp [sealed]
    rw [e, truth_back back, ← e]
    exact C.question.rule_follows₂ .refl (jump 0 j (by omega))
  | succ c ih =>
    have e : visited j ++ (y ++ true :: (x ++ free (c + 1))) =
        visited j ++ (y ++ true :: (x ++ free c)) ++ [false] := by simp [List.replicate_succ']
    rw [e, truth_back back, ← e]
    exact C.question.rule_follows₂ (ih (j + 1) (by omega)) (jump (c + 1) j (by omega))

theorem play_sound (valid : C.valid = true) {F} (trusts : C.Trusts F) (y : Word) :
    C.Plays F y ((C.play F).value y) := by
  obtain ⟨_, short, steps⟩ := of_decide_eq_true valid
  induction y with
  | nil =>
    intro x c d hc hd _
    simp only [Net.value, play, node_parts hc hd]
    match d with
    | 0 => exact .refl
    | d + 1 =>
      simp only [base, Bool.cond_eq_ite, Nat.blt_eq]
      split
      next lt => simpa [markAt_cons] using trusts (x ++ free c) d lt
      next => exact .inl rfl
  | cons a y ih =>
    intro x c d hc hd sealed
    have unfold : (C.play F).value (a :: y) (node (F.read 1 x) c d) =
        (C.gate F (F.read 1 x) c d a).eval (C.play F).combine ((C.play F).value y) := by
      simp only [Net.value, play, node_parts hc hd]
    rw [unfold]
    generalize (C.play F).value y = value at ih
    match d, a with
    | 0, true => exact .refl
    | 0, false =>
      show Follows _ (truth _ _ (y ++ true :: (x ++ free c)))
      cases back : C.back <;> simp only [back, Bool.false_eq_true, if_true, if_false] at steps
      · simp only [gate, play, back, cond_false, Gate.eval, List.map_map, truth_forward steps]
        refine C.question.rule_follows fun s step => ?_
        have := steps s step
        simpa using ih (x ++ free c ++ [true]) 0 (s.toNat - 1) (by omega) (by omega) (sealed_snoc _)
      · obtain ⟨z, sealed⟩ := sealed back
        simp only [gate, play, back, cond_true]
        cases lt : c.blt C.reach
        · exact .inl rfl
        · exact jumps_sound steps short ih sealed c 0 (by simpa using lt)
    | d + 1, a =>
      simp only [gate, List.cons_append, markAt_cons]
      cases waits : C.back && !a
      · have : C.Sealed (x ++ free c ++ [a]) := fun back =>
          (show a = true by simpa [back] using waits) ▸ sealed_snoc _ back
        simpa [Gate.eval] using ih _ 0 d (by omega) (by omega) this
      · obtain rfl : a = false := by simp_all
        cases lt : c.blt 15
        · exact .inl rfl
        · simpa [Gate.eval, List.replicate_succ'] using
            ih x (c + 1) d (by simp at lt; omega) (by omega) sealed

/-- What `B` says after starting in each state. -/
def mirror (B : Automaton) : Net where
  base := B.saying
  gate b a := .copy (B.next b a)
  combine _ := 0
  root _ := 1
  entry := B.mark

theorem mirror_value (B : Automaton) (y b) : (mirror B).value y b = B.saying (B.read b y) := by
  induction y generalizing b with
  | nil => rfl
  | cons a y ih => exact ih _

/-- The first lap's automaton; with no lap, one that says nothing. -/
def first : List Lap → Automaton
  | [] => ⟨0, .array #[], .array #[], .array #[]⟩
  | lap :: _ => lap.forward

/-- The lap with `k` laps after it uses hints `2k` and `2k + 1`. -/
def check (C : Course) (hints : Nat → Hints) : List Lap → Bool
  | [] => true
  | lap :: later => check C hints later &&
    (C.play (first later)).check lap.backward C.reach (hints (2 * later.length)) &&
    (mirror lap.backward).check lap.forward C.reach (hints (2 * later.length + 1))

theorem check_sound (valid : C.valid = true) {hints laps} (check : C.check hints laps = true) :
    C.Trusts (first laps) := by
  induction laps with
  | nil =>
    refine fun x d _ => .inl ?_
    simp [Automaton.says, Automaton.mark, Automaton.saying, first, Numbers.get]
  | cons lap later ih =>
    simp only [Course.check, Bool.and_eq_true] at check
    intro x d lt
    have := (of_decide_eq_true valid).2.1
    have forward := Net.check_sound check.2 x d lt
    have backward := Net.check_sound check.1.2 x.reverse d lt
    rw [mirror_value] at forward
    rw [List.reverse_reverse] at backward
    exact forward.trans <| backward.trans <|
      play_sound valid (ih check.1.1) x [] 0 d (by omega) (by omega) fun _ => ⟨[], rfl⟩

/-- The mark after all but `k` of `reach` steps back from the start. `F` is in state `q` after the
cells that are left free by all of them, and `forced` is the mark then. -/
def retreat (C : Course) (F : Automaton) (q forced : Nat) : Nat → Nat
  | 0 => forced
  | k + 1 => C.question.rule
    [retreat C F q forced k, F.says (F.read q (free (k + 1) ++ visited (C.reach - (k + 1)))) k]

def lasso (C : Course) (F : Automaton) : Lasso :=
  bif C.back then
    { least := C.reach
      start := [1, C.question.rule [1, 1]]
      next := fun s => [F.next (s.getD 0 0) false, C.question.rule [s.getD 1 0, 1]]
      says := fun s => C.retreat F (s.getD 0 0) (s.getD 1 0) C.reach }
  else
    { least := 0
      start := [1]
      next := fun s => [F.next (s.getD 0 0) false]
      says := fun s => C.question.rule (C.steps.map fun step =>
        F.says (s.getD 0 0) (step.toNat - 1)) }

/-- After `reach` steps back, only steps back are left. -/
theorem truth_forced (back : C.steps = [-1, (C.reach : Int)]) (pos : 0 < C.reach) (m j)
    (far : C.reach ≤ j) : truth C.question C.steps (visited j ++ free m) =
      m.repeat (fun mark => C.question.rule [mark, 1]) (C.question.rule [1, 1]) := by
  have blocked j (far : C.reach ≤ j) w : C.markAt (true :: (visited j ++ w)) C.reach = 1 := by
    obtain ⟨i, rfl⟩ := Nat.exists_eq_add_of_le far
    have := C.markAt_skip (visited C.reach) (visited (i + 1) ++ w) 0
    rw [← List.append_assoc, List.replicate_append_replicate] at this
    simp only [List.length_replicate, Nat.zero_add] at this
    exact this
  induction m generalizing j with
  | zero =>
    have e : visited j ++ free 0 = visited (j - 1) ++ [true] := by
      simp [← List.replicate_succ']; omega
    rw [e, truth_back back, ← e, blocked j far]; rfl
  | succ m ih =>
    have e : visited j ++ free (m + 1) = visited j ++ free m ++ [false] := by
      simp [List.replicate_succ']
    rw [e, truth_back back, ← e, blocked j far]
    exact congrArg (fun mark => C.question.rule [mark, 1]) (ih (j + 1) (by omega))

theorem lasso_sound (valid : C.valid = true) {F} (trusts : C.Trusts F) :
    (C.lasso F).Sound C.question C.steps := by
  obtain ⟨pos, _, steps⟩ := of_decide_eq_true valid
  intro m
  cases back : C.back <;> simp only [back, Bool.false_eq_true, if_true, if_false] at steps
  · have state : (C.lasso F).state m = [F.read 1 (free m)] := by
      simp only [Lasso.state, lasso, back, cond_false]
      induction m with
      | zero => rfl
      | succ m ih => rw [Nat.repeat, ih]; simp [List.replicate_succ']
    rw [state, truth_forward steps]
    simp only [lasso, back, cond_false]
    exact C.question.rule_follows fun s step => trusts (free m) _ (by have := steps s step; omega)
  · have state : (C.lasso F).state m =
        [F.read 1 (free m), truth C.question C.steps (visited C.reach ++ free m)] := by
      simp only [Lasso.state, lasso, back, cond_true, truth_forced steps pos _ _ (Nat.le_refl _)]
      induction m with
      | zero => rfl
      | succ m ih => rw [Nat.repeat, ih]; simp [List.replicate_succ', Nat.repeat]
    have retreats k (le : k ≤ C.reach) :
        Follows (C.retreat F (F.read 1 (free m))
            (truth C.question C.steps (visited C.reach ++ free m)) k)
          (truth C.question C.steps (visited (C.reach - k) ++ free (m + k))) := by
      induction k with
      | zero => exact .refl
      | succ k ih =>
        have e : visited (C.reach - (k + 1)) ++ free (m + (k + 1)) =
            visited (C.reach - (k + 1)) ++ free (m + k) ++ [false] := by
          simp [← Nat.add_assoc, List.replicate_succ']
        rw [e, truth_back steps, ← e, markAt_jump (by omega)]
        refine C.question.rule_follows₂ ?_ ?_
        · have := ih (by omega)
          rwa [show C.reach - k = C.reach - (k + 1) + 1 by omega] at this
        · have := trusts (free m ++ (free (k + 1) ++ visited (C.reach - (k + 1)))) k (by omega)
          rw [F.read_append, ← List.append_assoc, List.replicate_append_replicate,
            List.append_assoc, ← List.replicate_succ'] at this
          rwa [show C.reach - 1 - (C.reach - (k + 1)) = k by omega]
    rw [state]
    simpa [lasso, back] using retreats C.reach (Nat.le_refl _)

end Course
end Modnim

import Modnim.Marks

/-! # Positions of Kotzig's Nim as words

A position is the word of the cells after the token, with `true` for a visited cell. -/

namespace Modnim

abbrev Word := List Bool

/-- The position after putting the token on cell `j` of a whole cycle, if that cell is free. -/
def land : Word → Nat → Option Word
  | [], _ => none
  | a :: c, 0 => bif a then none else some c
  | a :: c, j + 1 => land (c ++ [a]) j

theorem land_append (x y : Word) (j) : land (x ++ y) (j + x.length) = land (y ++ x) j := by
  induction x generalizing y with
  | nil => simp
  | cons a x ih => simpa [← Nat.add_assoc, land] using ih (y ++ [a])

theorem land_at (x : Word) (a y) :
    land (x ++ a :: y) x.length = bif a then none else some (y ++ x) := by
  simpa [land] using land_append x (a :: y) 0

theorem land_some {c j w} (h : land c j = some w) :
    w.length + 1 = c.length ∧ w.count false + 1 = c.count false := by
  induction j generalizing c with
  | zero => match c with
    | [] | true :: _ => simp [land] at h
    | false :: _ => simp_all [land]
  | succ j ih => match c with
    | [] => simp [land] at h
    | a :: c => simpa [List.count_cons] using ih (c := c ++ [a]) h

/-- How far ahead the step `s` lands on a cycle of `n` cells. -/
def ahead (s : Int) (n : Nat) : Nat :=
  match s with
  | .ofNat s => s
  | s => (s % n).toNat

/-- The mark of a move, if `f` gives those of positions. -/
def markOf (f : Word → Nat) : Option Word → Nat
  | none => 1
  | some w => f w

variable (q : Question) (M : List Int)

/-- The mark of a position, if `f` gives those of its options. -/
def lookAhead (f : Word → Nat) (w : Word) : Nat :=
  q.rule (M.map fun s => markOf f (land (true :: w) (ahead s (w.length + 1))))

def search : Nat → Word → Nat
  | 0, _ => 0
  | depth + 1, w => lookAhead q M (search depth) w

/-- The true mark of a position. -/
def truth (w : Word) : Nat := search q M (w.count false + 1) w

theorem truth_eq (w) : truth q M w = lookAhead q M (truth q M) w := by
  refine congrArg q.rule (List.map_congr_left fun s _ => ?_)
  cases h : land (true :: w) (ahead s (w.length + 1)) with
  | none => rfl
  | some o => simp [markOf, truth, (land_some h).2]

variable {q M}

/-- Marks that satisfy the game's equation are true, by induction on the number of free cells. -/
theorem follows_truth {f : Word → Nat} {n}
    (equation : ∀ w, w.length = n → Follows (f w) (lookAhead q M f w)) (w : Word)
    (length : w.length = n) : Follows (f w) (truth q M w) := by
  induction w using (measure (List.count false)).wf.induction with
  | _ w ih =>
    refine (equation w length).trans (truth_eq q M w ▸ q.rule_follows fun s _ => ?_)
    cases h : land (true :: w) (ahead s (w.length + 1)) with
    | none => exact .refl
    | some o =>
      have := land_some h
      simp at this
      exact ih o (show o.count false < w.count false by omega) (by omega)

/-- The `k` cells from cell `t` on, where those of `p` are visited. -/
def cells (n : Int) (p : List Int) : Int → Nat → Word
  | _, 0 => []
  | t, k + 1 => decide (t % n ∈ p) :: cells n p (t + 1) k

@[simp] theorem cells_length (n p t k) : (cells n p t k).length = k := by
  induction k generalizing t <;> simp [cells, *]

theorem cells_snoc (n p t k) :
    cells n p t (k + 1) = cells n p t k ++ [decide ((t + k) % n ∈ p)] := by
  induction k generalizing t with
  | zero => simp [cells]
  | succ k ih => rw [cells, ih, cells, show t + 1 + k = t + (k + 1 : Nat) by omega]; rfl

theorem cells_congr {n t t' : Int} {p p' : List Int} {k}
    (same : ∀ i : Nat, i < k → ((t + i) % n ∈ p ↔ (t' + i) % n ∈ p')) :
    cells n p t k = cells n p' t' k := by
  induction k with
  | zero => rfl
  | succ k ih => simp only [cells_snoc, ih fun i _ => same i (by omega), same k (by omega)]

theorem land_cells (k : Nat) (p t) (j : Nat) :
    land (cells (k + 1) p t (k + 1)) j = land (cells (k + 1) p (t + j) (k + 1)) 0 := by
  induction j generalizing t with
  | zero => simp
  | succ j ih =>
    rw [show t + (j + 1 : Nat) = t + 1 + j by omega, ← ih, cells, land, cells_snoc,
      show t + 1 + k = t + (k + 1) by omega, Int.add_emod_right]

/-- The word of a position on `k + 1` cells. -/
def view (k : Nat) (p : List Int) : Word := cells (k + 1) p (p.headD 0 + 1) k

private theorem other_cell {k i : Nat} (t : Int) (lt : i < k) :
    (t + 1 + i) % (k + 1) ≠ t % (k + 1) := by
  rw [Ne, Int.emod_eq_emod_iff_emod_sub_eq_zero, Int.emod_eq_of_lt] <;> omega

theorem land_view {k : Nat} {p : List Int} (token : p.headD 0 % (k + 1) ∈ p) (s : Int) :
    land (true :: view k p) (ahead s (k + 1)) =
      if (p.headD 0 + s) % (k + 1) ∈ p then none
      else some (view k ((p.headD 0 + s) % (k + 1) :: p)) := by
  have whole : true :: view k p = cells (k + 1) p (p.headD 0) (k + 1) := by
    simp only [cells, view, token, decide_true]
  have same : (p.headD 0 + ahead s (k + 1)) % (k + 1) = (p.headD 0 + s) % (k + 1) := by
    cases s with
    | ofNat => rfl
    | negSucc s =>
      simp only [ahead]
      rw [Int.toNat_of_nonneg (Int.emod_nonneg _ (by omega))]
      exact Int.add_emod_emod ..
  rw [whole, land_cells, ← same]
  generalize p.headD 0 + ahead s (k + 1) = t
  simp only [cells, land, Bool.cond_decide, view, List.headD_cons]
  refine congrArg (ite _ none <| some ·) (cells_congr fun i lt => ?_)
  rw [Int.add_assoc (t % _), Int.emod_add_emod, ← Int.add_assoc]
  simp only [List.mem_cons, other_cell t lt, false_or]

theorem has_truth (k : Nat) (p : List Int) (token : p.headD 0 % (k + 1) ∈ p) :
    ∃ v, truth q M (view k p) = v + 2 ∧ Has q (kotzig M (k + 1)).move p v := by
  induction p using (measure fun p => (view k p).count false).wf.induction with
  | _ p ih =>
    let cell (s : Int) := (p.headD 0 + s) % (k + 1)
    let mark s := if cell s ∈ p then 1 else truth q M (view k (cell s :: p))
    have option s (free : cell s ∉ p) :
        ∃ v, mark s = v + 2 ∧ Has q (kotzig M (k + 1)).move (cell s :: p) v := by
      have := (land_some ((land_view token s).trans (if_neg free))).2
      rw [List.count_cons_of_ne (by decide)] at this
      simp only [mark, if_neg free]
      exact ih _ (Nat.lt_of_succ_le (Nat.le_of_eq this)) (by simp [cell])
    have equation : truth q M (view k p) = q.rule (M.map mark) := by
      rw [truth_eq, lookAhead, show (view k p).length = k from cells_length ..]
      simp only [land_view token, apply_ite (markOf _)]
      rfl
    have known : 0 ∉ M.map mark := fun mem => by
      obtain ⟨s, _, e⟩ := List.mem_map.1 mem
      by_cases free : cell s ∈ p
      · simp [mark, free] at e
      · obtain ⟨_, _, _⟩ := option s free; omega
    obtain ⟨v, e, rule⟩ := q.rule_spec known
    refine ⟨v, equation.trans e, .intro ?_ (rule.congr fun w => ⟨fun mem => ?_, ?_⟩)⟩
    · rintro _ ⟨s, _, free, rfl⟩
      exact (option s free).imp fun _ => And.right
    · obtain ⟨s, step, e⟩ := List.mem_map.1 mem
      have free : cell s ∉ p := fun visited => by simp [mark, visited] at e
      obtain ⟨w', _, has⟩ := option s free
      exact ⟨_, ⟨s, step, free, rfl⟩, (show w' = w by omega) ▸ has⟩
    · rintro ⟨_, ⟨s, step, free, rfl⟩, has⟩
      obtain ⟨w', e, has'⟩ := option s free
      exact List.mem_map.2 ⟨s, step, has'.unique has ▸ e⟩

/-- `k` free cells. -/
abbrev free (k : Nat) : Word := List.replicate k false

/-- The word of `k` free cells has the value of Γ(M; k + 1). -/
theorem has_start (k : Nat) :
    ∃ v, truth q M (free k) = v + 2 ∧ Has q (kotzig M (k + 1)).move [0] v := by
  have start : view k [0] = free k := by
    rw [view, cells_congr (p' := []) (t' := 0) fun i lt => by simpa using other_cell 0 lt]
    generalize (k + 1 : Int) = n, (0 : Int) = t
    induction k generalizing t <;> simp [cells, List.replicate_succ, *]
  exact start ▸ has_truth k [0] (by simp)

end Modnim

import Modnim.Digits

/-! # What the place values of all numerals have in common -/

namespace Modnim.Numerals
variable (N : Numerals)

/-- A place is worth `a` of the one below and `b` of the one below that. -/
def a : Numerals → Nat | .base k _ => k | .fibonacci => 1 | .pell => 2

def b : Numerals → Nat | .base .. => 0 | _ => 1

/-- The number of digits. -/
def radix : Nat := N.a + N.b

/-- What place `i + 1` is worth beyond `a` times place `i`. -/
def spare : Nat → Nat
  | 0 => match N with | .fibonacci => 1 | _ => 0
  | i + 1 => N.b * N.place i

@[simp] theorem place_zero : N.place 0 = 1 := by cases N <;> simp [place]

theorem place_succ (i) : N.place (i + 1) = N.a * N.place i + N.spare i := by
  cases N <;> cases i <;> simp [place, a, b, spare, Nat.pow_succ, Nat.mul_comm]

theorem b_cases : N.b = 0 ∧ 2 ≤ N.a ∧ (∀ i, N.spare i = 0) ∨ N.b = 1 ∧ 1 ≤ N.a := by
  cases N with
  | base k h => exact .inl ⟨rfl, h, fun i => by cases i <;> simp [spare, b]⟩
  | _ => exact .inr ⟨rfl, by decide⟩

theorem place_grows (i) : 0 < N.place i ∧ N.place i < N.place (i + 1) := by
  induction i with
  | zero => cases N <;> simp [place]; omega
  | succ i ih =>
    rw [N.place_succ (i + 1), spare]
    obtain ⟨_, le, _⟩ | ⟨e, le⟩ := N.b_cases <;> have := Nat.mul_le_mul_right (N.place (i + 1)) le
    · omega
    · rw [e]; omega

theorem place_pos (i) : 0 < N.place i := (N.place_grows i).1

theorem place_mono {i j} (le : i ≤ j) : N.place i ≤ N.place j := by
  induction le with
  | refl => omega
  | step _ ih => exact Nat.le_trans ih (Nat.le_of_lt (N.place_grows _).2)

theorem lt_place (i) : i < N.place i := by
  induction i with
  | zero => simp
  | succ i ih => have := N.place_grows i; omega

theorem spare_le (i) : N.spare i ≤ N.b * N.place i := by
  match i with
  | 0 => cases N <;> simp [spare, b]
  | i + 1 => exact Nat.mul_le_mul_left _ (N.place_mono (Nat.le_succ i))

theorem digit_lt {n i} (lt : n < N.place (i + 1)) : n / N.place i < N.radix := by
  rw [Nat.div_lt_iff_lt_mul (N.place_pos i), radix, Nat.add_mul]
  have := N.place_succ i
  have := N.spare_le i
  omega

/-- What the last `i` digits of a numeral are worth less than. After the digit `a` it is `tight`. -/
def bound (tight : Bool) (i : Nat) : Nat := bif tight then N.spare i else N.place i

theorem bound_le (tight i) : N.bound tight i ≤ N.place i := by
  have := N.spare_le i
  cases tight
  · exact Nat.le_refl _
  · obtain ⟨e, _⟩ | ⟨e, _⟩ := N.b_cases <;> rw [e] at this <;> simp only [bound, cond] <;> omega

/-- Whether the bound is tight after the digit `d`, if that may come next. -/
def after (tight : Bool) (d : Nat) : Option Bool :=
  if d < (bif tight then N.b else N.a) then some false
  else if tight = false ∧ d = N.a then some true else none

theorem lt_bound (tight n i) : n < N.bound tight (i + 1) ↔
    ∃ t, N.after tight (n / N.place i) = some t ∧ n % N.place i < N.bound t i := by
  have pos := N.place_pos i
  have rest := Nat.mod_lt n pos
  have split := Nat.div_add_mod' n (N.place i)
  have below k := @Nat.div_lt_iff_lt_mul (N.place i) n k pos
  cases tight
  · have := N.place_succ i
    have := N.bound_le true i
    have := below N.a
    have := below (N.a + 1)
    simp only [after, bound, cond, Nat.add_mul] at *
    split
    · simp [rest]; omega
    · by_cases e : n / N.place i = N.a
      · rw [e] at split; simp [e]; omega
      · simp [e]; omega
  · simp [after, bound, spare, below, rest]

end Modnim.Numerals

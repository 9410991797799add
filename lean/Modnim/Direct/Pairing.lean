import Modnim.Values

/-! # Kotzig's Nim with any number of steps: wins by pairing the cells -/

namespace Modnim

/-- Let `mate` pair up the cells. The first player moves to the mate of cell 0, and then to the
mate of each cell that the other player takes, always ending on a cell that is `ours`. -/
theorem isN_of_pairing {M : List Int} {n : Int} (pos : 0 < n) (mate : Int → Int)
    (ours : Int → Prop)
    (pairs : ∀ c, 0 ≤ c → c < n → mate c ≠ c ∧ mate (mate c) = c)
    (opens : ours (mate 0) ∧ ∃ s ∈ M, s % n = mate 0)
    (answers : ∀ t, ours t → ∀ s ∈ M,
      ours (mate ((t + s) % n)) ∧ ∃ r ∈ M, ((t + s) % n + r) % n = mate ((t + s) % n)) :
    IsN (kotzig M n) := by
  have paired (k : Nat) : ∀ free p : List Int, free.length < k →
      (∀ c, 0 ≤ c → c < n → c ∉ p → c ∈ free) → (∀ c ∈ p, mate c ∈ p) → ours (p.headD 0) →
      (kotzig M n).outcome p .P := by
    induction k with
    | zero => omega
    | succ k ih =>
      intro free p few covers closed token
      by_cases some : ∃ o, (kotzig M n).move p o
      case neg => exact .stuck some
      refine .loses some ?_
      rintro _ ⟨s, step, fresh, rfl⟩
      obtain ⟨token', r, step', lands⟩ := answers _ token s step
      have low := Int.emod_nonneg (p.headD 0 + s) (Int.ne_of_gt pos)
      have high := Int.emod_lt_of_pos (p.headD 0 + s) pos
      generalize (p.headD 0 + s) % n = c at *
      have ⟨other, back⟩ := pairs c low high
      have mem := covers c low high fresh
      have fresh' : mate c ∉ c :: p := by
        simpa [other] using fun m => fresh (back ▸ closed _ m)
      refine .wins (g := kotzig M n) (q := mate c :: c :: p) ⟨r, step', ?_⟩
        (ih (free.erase c) _ ?_ ?_ ?_ token')
      · simp only [List.headD_cons, lands]; exact ⟨fresh', trivial⟩
      · have := List.length_pos_of_mem mem
        rw [List.length_erase_of_mem mem]; omega
      · intro d low high fresh
        simp only [List.mem_cons, not_or] at fresh
        exact (List.mem_erase_of_ne fresh.2.1).2 (covers d low high fresh.2.2)
      · simp +contextual [back, closed]
  obtain ⟨token, s, step, lands⟩ := opens
  have ⟨other, back⟩ := pairs 0 (Int.le_refl _) pos
  refine .wins (g := kotzig M n) (p := [0]) (q := [mate 0, 0]) ⟨s, step, by simp [lands, other]⟩
    (paired _ ((List.range n.toNat).map Int.ofNat) _ (Nat.lt_succ_self _) ?_ (by simp [back]) token)
  exact fun c _ _ _ => List.mem_map.2 ⟨c.toNat, by simp; omega⟩

/-- With odd steps on an even board, the first player wins by repeating any one step. -/
theorem odd_steps (M : List Int) (n : Int) (pos : 0 < n) (even : n % 2 = 0) (some : M ≠ [])
    (odd : ∀ s ∈ M, s % 2 = 1) : IsN (kotzig M n) := by
  obtain ⟨r, step⟩ := List.exists_mem_of_ne_nil M some
  have := odd r step
  have parity (x : Int) : x % n % 2 = x % 2 := Int.emod_emod_of_dvd x (by omega)
  refine isN_of_pairing pos (fun c => if c % 2 = 0 then (c + r) % n else (c - r) % n)
    (· % 2 = 1) (fun c low high => ?_) ⟨by simpa [parity], r, step, by simp⟩ fun t _ s mem => ?_
  · have same := Int.emod_eq_of_lt low high
    have := parity (c + r)
    have := parity (c - r)
    by_cases h : c % 2 = 0
    · rw [if_pos h, if_neg (by omega)]; exact ⟨by omega, by simpa⟩
    · rw [if_neg h, if_pos (by omega)]; exact ⟨by omega, by simpa⟩
  · have := odd s mem
    have := parity (t + s)
    rw [if_pos (by omega), parity]
    exact ⟨by omega, r, step, rfl⟩

/-- If half the board is a step, the first player wins by always taking it. -/
theorem half_turn (M : List Int) (b : Int) (pos : 0 < b) (step : b ∈ M) :
    IsN (kotzig M (2 * b)) := by
  refine isN_of_pairing (by omega) (fun c => (c + b) % (2 * b)) (fun _ => True)
    (fun c low high => ?_) ⟨trivial, b, step, by simp⟩ fun _ _ _ _ => ⟨trivial, b, step, rfl⟩
  constructor
  · by_cases c < b
    · rw [Int.emod_eq_of_lt] <;> omega
    · rw [← Int.sub_emod_right, Int.emod_eq_of_lt] <;> omega
  · rw [Int.emod_add_emod, ← Int.sub_emod_right, Int.emod_eq_of_lt] <;> omega

end Modnim

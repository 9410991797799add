import Modnim.Sums

/-! # Nim and m-Modular Nim on any number of heaps -/

namespace Modnim

@[simp] theorem nimSum_nil : nimSum [] = 0 := rfl
@[simp] theorem nimSum_cons (a h) : nimSum (a :: h) = a ^^^ nimSum h := rfl

theorem TakeOne.sum_lt {h k} (m : TakeOne h k) : k.sum < h.sum := by
  induction m <;> simp <;> omega

theorem TakeOne.nimSum_ne {h k} (m : TakeOne h k) : nimSum k ≠ nimSum h := by
  induction m with
  | @first a b h lt =>
    intro e
    have := congrArg (· ^^^ nimSum h) e
    simp [Nat.xor_assoc] at this
    omega
  | @later a _ _ _ ih => exact fun e => ih (by simpa [xor_cancel] using congrArg (a ^^^ ·) e)

theorem TakeAny.refl : ∀ h, TakeAny h h
  | [] => .nil
  | _ :: h => .cons (Nat.le_refl _) (refl h)

theorem TakeAny.trans {h k l} (first : TakeAny h k) (second : TakeAny k l) : TakeAny h l := by
  induction first generalizing l with
  | nil => exact second
  | cons le _ ih => cases second with | cons le' rest => exact .cons (by omega) (ih rest)

theorem TakeOne.takeAny {h k} (m : TakeOne h k) : TakeAny h k := by
  induction m with
  | first lt => exact .cons (by omega) (.refl _)
  | later _ ih => exact .cons (Nat.le_refl _) ih

/-- Lower a heap that has the highest bit of the XOR. -/
theorem exists_takeOne {h} (ne : nimSum h ≠ 0) : ∃ k, TakeOne h k ∧ nimSum k = 0 := by
  generalize e : nimSum h = x at ne
  have top := Nat.testBit_log2 ne
  suffices ∀ h, (nimSum h).testBit x.log2 → ∃ k, TakeOne h k ∧ nimSum k = nimSum h ^^^ x by
    simpa [e] using this h (e ▸ top)
  intro h bit
  induction h with
  | nil => simp at bit
  | cons a h ih =>
    cases here : a.testBit x.log2
    · obtain ⟨k, m, e⟩ := ih (by simpa [here] using bit)
      exact ⟨a :: k, .later m, by simp [e, Nat.xor_assoc]⟩
    · refine ⟨(a ^^^ x) :: h, .first ?_, by simp; ac_rfl⟩
      exact xor_lt here top (Nat.lt_log2_self)

/-- Bouton's theorem. -/
theorem bouton (h : List Nat) : IsP (nim h) ↔ nimSum h = 0 :=
  isP_iff_of_kernel (g := nim h) rfl (List.sum (α := Nat)) (nimSum · = 0)
    (fun _ _ m => TakeOne.sum_lt m)
    (fun _ _ m p o => TakeOne.nimSum_ne m (o.trans p.symm))
    (fun _ => exists_takeOne)

private theorem nimSum_parity (h) : nimSum h % 2 = h.sum % 2 := by
  induction h with
  | nil => rfl
  | cons a h ih =>
    have := @Nat.xor_mod_two_eq_one a (nimSum h)
    simp only [nimSum_cons, List.sum_cons]
    omega

/-- Taking one token flips the bits up to the lowest one. -/
private theorem pred_eq_xor {a i : Nat} (low : ∀ j, j < i → a.testBit j = false)
    (bit : a.testBit i) : 0 < a ∧ a - 1 = a ^^^ (2 ^ (i + 1) - 1) := by
  induction i generalizing a with
  | zero =>
    have := @Nat.xor_mod_two_eq_one a 1
    have : (a ^^^ 1) / 2 = a / 2 := by simp [Nat.xor_div_two]
    simp only [Nat.testBit_zero, decide_eq_true_eq] at bit
    show 0 < a ∧ a - 1 = a ^^^ 1
    omega
  | succ i ih =>
    have even : a % 2 = 0 := by simpa using low 0 (by omega)
    have half := @ih (a / 2) (fun j lt => by simpa [Nat.testBit_succ] using low (j + 1) (by omega))
      (by simpa [Nat.testBit_succ] using bit)
    have := Nat.two_pow_pos (i + 1)
    have last := @Nat.xor_mod_two_eq_one a (2 ^ (i + 1 + 1) - 1)
    have rest := @Nat.xor_div_two a (2 ^ (i + 1 + 1) - 1)
    rw [show (2 ^ (i + 1 + 1) - 1) / 2 = 2 ^ (i + 1) - 1 by omega] at rest
    omega

private theorem take_one_token {i h} (low : ∀ a ∈ h, ∀ j, j < i → Nat.testBit a j = false)
    (bit : (nimSum h).testBit i) :
    ∃ k, TakeAny h k ∧ k.sum + 1 = h.sum ∧ nimSum k = nimSum h ^^^ (2 ^ (i + 1) - 1) := by
  induction h with
  | nil => simp at bit
  | cons a h ih =>
    rw [List.forall_mem_cons] at low
    cases here : a.testBit i
    · obtain ⟨k, m, s, x⟩ := ih low.2 (by simpa [here] using bit)
      exact ⟨a :: k, .cons (Nat.le_refl _) m, by simp; omega, by simp [x, Nat.xor_assoc]⟩
    · have ⟨_, e⟩ := pred_eq_xor low.1 here
      exact ⟨(a - 1) :: h, .cons (by omega) (.refl _), by simp; omega, by simp [e]; ac_rfl⟩

private theorem take_two_tokens {i h} (low : ∀ a ∈ h, ∀ j, j < i → Nat.testBit a j = false)
    (some : ∃ a ∈ h, Nat.testBit a i) (even : (nimSum h).testBit i = false) :
    ∃ k, TakeAny h k ∧ k.sum + 2 = h.sum ∧ nimSum k = nimSum h := by
  induction h with
  | nil => simp at some
  | cons a h ih =>
    rw [List.forall_mem_cons] at low
    cases here : a.testBit i
    · obtain ⟨k, m, s, x⟩ := ih low.2 (by simpa [here] using some) (by simpa [here] using even)
      exact ⟨a :: k, .cons (Nat.le_refl _) m, by simp; omega, by simp [x]⟩
    · have ⟨_, e⟩ := pred_eq_xor low.1 here
      obtain ⟨k, m, s, x⟩ := take_one_token low.2 (by simpa [here] using even)
      refine ⟨(a - 1) :: k, .cons (by omega) m, by simp; omega, ?_⟩
      rw [nimSum_cons, e, x, Nat.xor_comm (nimSum h), Nat.xor_assoc, xor_cancel]; rfl

/-- Below a position of XOR 0 there is one with two tokens fewer. Two heaps share the lowest bit
that occurs; take a token from each. -/
private theorem exists_two_fewer {h} (zero : nimSum h = 0) (pos : h.sum ≠ 0) :
    ∃ k, TakeAny h k ∧ k.sum + 2 = h.sum ∧ nimSum k = 0 := by
  refine Classical.byContradiction fun none => pos (List.sum_eq_zero_iff_forall_eq_nat.2 ?_)
  have low i : ∀ a ∈ h, Nat.testBit a i = false := by
    induction i using Nat.strongRecOn with
    | _ i ih =>
      refine fun a mem => Bool.eq_false_iff.2 fun bit => none ?_
      exact zero ▸ take_two_tokens (fun a mem j lt => ih j lt a mem) ⟨a, mem, bit⟩ (by simp [zero])
  exact fun a mem => Nat.eq_of_testBit_eq fun i => by simp [low i a mem]

private theorem exists_fewer {h} (zero : nimSum h = 0) (pairs : Nat) (le : 2 * pairs ≤ h.sum) :
    ∃ k, TakeAny h k ∧ k.sum + 2 * pairs = h.sum ∧ nimSum k = 0 := by
  induction pairs with
  | zero => exact ⟨h, .refl _, rfl, zero⟩
  | succ n ih =>
    obtain ⟨k, m, _, x⟩ := ih (by omega)
    obtain ⟨l, m', _, x⟩ := exists_two_fewer x (by omega)
    exact ⟨l, m.trans m', by omega, x⟩

/-- For odd m, the P-positions of m-Modular Nim are those of Nim with fewer than 2m tokens. -/
theorem xor_and_sum (m : Nat) (odd : m % 2 = 1) (h : List Nat) :
    IsP (modularNim m h) ↔ nimSum h = 0 ∧ h.sum < 2 * m := by
  refine isP_iff_of_kernel (g := modularNim m h) rfl (List.sum (α := Nat))
    (fun h : List Nat => nimSum h = 0 ∧ h.sum < 2 * m) ?_ ?_ ?_
  · rintro p o (one | ⟨_, j, _, _⟩)
    · exact one.sum_lt
    · omega
  · rintro p o (one | ⟨_, j, _, _⟩) kp ko
    · exact one.nimSum_ne (ko.1.trans kp.1.symm)
    · have := nimSum_parity p
      have := nimSum_parity o
      match j with
      | 0 | 1 => omega
      | j + 2 => have := Nat.add_mul j 2 m; omega
  · intro (p : List Nat) out
    -- Reach XOR 0 as in Nim. If too many tokens are left, go on down to the right class mod m.
    obtain ⟨k, any, zero, done⟩ :
        ∃ k, TakeAny p k ∧ nimSum k = 0 ∧ k.sum ≤ p.sum ∧ (k.sum < 2 * m → TakeOne p k) := by
      by_cases zero : nimSum p = 0
      · exact ⟨p, .refl _, zero, Nat.le_refl _, fun few => (out ⟨zero, few⟩).elim⟩
      · obtain ⟨k, one, zero⟩ := exists_takeOne zero
        exact ⟨k, one.takeAny, zero, Nat.le_of_lt one.sum_lt, fun _ => one⟩
    by_cases few : k.sum < 2 * m
    · exact ⟨k, .inl (done.2 few), zero, few⟩
    obtain ⟨j, left, _, _, _⟩ : ∃ j left, p.sum = left + j * m ∧ left % 2 = 0 ∧ left < 2 * m := by
      have split := Nat.div_add_mod' p.sum m
      have := Nat.mod_lt p.sum (show 0 < m by omega)
      by_cases p.sum % m % 2 = 0
      · exact ⟨p.sum / m, p.sum % m, by omega⟩
      · match e : p.sum / m with
        | 0 => rw [e] at split; omega
        | j + 1 => rw [e, Nat.succ_mul] at split; exact ⟨j, p.sum % m + m, by omega⟩
    have := nimSum_parity k
    obtain ⟨l, more, _, zero'⟩ := exists_fewer zero ((k.sum - left) / 2) (by omega)
    exact ⟨l, .inr ⟨any.trans more, j, by omega, by omega⟩, zero', by omega⟩

end Modnim

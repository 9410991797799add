import Modnim.Direct.Nim
import Modnim.Numerals.Equation

/-! # m-Modular Nim for all m at once

"A multiple of m" is beyond automata, but one of the first `j` multiples is not. A position also
needs no move shown if a heap can lose m and leave no winning move of Nim. For what is left is P, or
wins by taking a multiple of m. -/

namespace Modnim.Modular

/-- Some move of Nim leads into `Q`. -/
def AnyOne : List Int → (List Int → Prop) → Prop
  | [], _ => False
  | a :: h, Q => (∃ b : Int, 0 ≤ b ∧ (b < a ∧ Q (b :: h))) ∨ AnyOne h fun k => Q (a :: k)

/-- Some position that is nowhere higher is in `Q`. -/
def AnyLower : List Int → (List Int → Prop) → Prop
  | [], Q => Q []
  | a :: h, Q => ∃ b : Int, 0 ≤ b ∧ (b ≤ a ∧ AnyLower h fun k => Q (b :: k))

/-- `t` is one of the first `j` multiples of `m`, or with `more` exceeds them. -/
def Multiple (more : Bool) (m : Int) : Nat → Int → Prop
  | 0, t => bif more then 0 < t else False
  | j + 1, t => t = m ∨ Multiple more m j (t - m)

/-- The player to move has not yet won. -/
def Live (misere : Bool) (h : List Int) : Prop := bif misere then 0 < h.sum else True

def Equation (misere : Bool) (j : Nat) (Inside K : List Int → Prop) (m : Int) (h : List Int) :=
  0 < m ∧ (¬ AnyLower h fun k => ¬ Inside k) ∧
  (K h → Live misere h ∧ ¬ AnyOne h K ∧
    ¬ AnyLower h fun k => K k ∧ Multiple true m j (h.sum - k.sum)) ∧
  (¬ K h → Live misere h → AnyOne h K ∨
    (AnyLower h fun k => K k ∧ Multiple false m j (h.sum - k.sum)) ∨
    AnyOne h fun k => h.sum = k.sum + m ∧ Live misere k ∧ ¬ AnyOne k K)

abbrev ints (h : List Nat) : List Int := h.map Nat.cast

theorem sum_ints (h) : (ints h).sum = h.sum := by induction h <;> simp [*]

theorem anyOne_iff (h Q) : AnyOne (ints h) Q ↔ ∃ k, TakeOne h k ∧ Q (ints k) := by
  induction h generalizing Q with
  | nil => exact ⟨nofun, nofun⟩
  | cons a h ih =>
    refine (or_congr_right (ih _)).trans ⟨?_, ?_⟩
    · rintro (⟨b, natural, lt, holds⟩ | ⟨k, move, holds⟩)
      · obtain ⟨b, rfl⟩ := Int.eq_ofNat_of_zero_le natural
        exact ⟨b :: h, .first (by omega), holds⟩
      · exact ⟨a :: k, .later move, holds⟩
    · rintro ⟨_, move, holds⟩
      cases move with
      | first lt => exact .inl ⟨_, Int.natCast_nonneg _, by omega, holds⟩
      | later move => exact .inr ⟨_, move, holds⟩

theorem anyLower_iff (h Q) : AnyLower (ints h) Q ↔ ∃ k, TakeAny h k ∧ Q (ints k) := by
  induction h generalizing Q with
  | nil => exact ⟨fun holds => ⟨[], .nil, holds⟩, fun ⟨_, .nil, holds⟩ => holds⟩
  | cons a h ih =>
    constructor
    · rintro ⟨b, natural, le, rest⟩
      obtain ⟨b, rfl⟩ := Int.eq_ofNat_of_zero_le natural
      obtain ⟨k, move, holds⟩ := (ih _).1 rest
      exact ⟨b :: k, .cons (by omega) move, holds⟩
    · rintro ⟨_, move, holds⟩
      cases move with
      | cons le move => exact ⟨_, Int.natCast_nonneg _, by omega, (ih _).2 ⟨_, move, holds⟩⟩

theorem multiple_sound {m : Nat} {j t} (h : Multiple false m j t) :
    ∃ i : Nat, t = ((i + 1) * m : Nat) := by
  induction j generalizing t with
  | zero => cases h
  | succ j ih =>
    obtain e | h := h
    · exact ⟨0, by omega⟩
    · obtain ⟨i, e⟩ := ih h
      exact ⟨i + 1, by rw [Nat.succ_mul]; omega⟩

theorem multiple_complete {m : Nat} (j i : Nat) (pos : 0 < i * m) :
    Multiple true m j (i * m : Nat) := by
  induction j generalizing i with
  | zero => exact Int.natCast_pos.2 pos
  | succ j ih =>
    match i with
    | 0 => omega
    | i + 1 =>
      rw [Nat.succ_mul]
      by_cases zero : i * m = 0
      · exact .inl (by omega)
      · exact .inr (by rw [Int.natCast_add, Int.add_sub_cancel]; exact ih i (by omega))

theorem length_eq {h k} (move : TakeAny h k) : k.length = h.length := by induction move <;> simp [*]

theorem exists_move {h : List Nat} (pos : 0 < h.sum) : ∃ k, TakeOne h k := by
  induction h with
  | nil => cases pos
  | cons a h ih =>
    match a with
    | 0 => exact let ⟨_, move⟩ := ih (by simpa using pos); ⟨_, .later move⟩
    | a + 1 => exact ⟨_, .first (Nat.succ_pos a)⟩

open Classical in
theorem sound {misere j Inside K} {m n : Nat}
    (equation : ∀ h : List Nat, h.length = n → Inside (ints h) →
      Equation misere j Inside K m (ints h))
    (h : List Nat) (length : h.length = n) (inside : Inside (ints h)) :
    Has (bif misere then .misere else .normal) (modularNim m []).move h
      (if K (ints h) then 0 else 1) := by
  simp only [Equation, anyOne_iff, anyLower_iff, sum_ints] at equation
  let Move (h k : List Nat) := TakeOne h k ∨ TakeAny h k ∧ ∃ j, 0 < j * m ∧ h.sum = k.sum + j * m
  have stays {h k} (length : h.length = n) (inside : Inside (ints h)) (move : Move h k) :
      k.sum < h.sum ∧ k.length = n ∧ Inside (ints k) := by
    have any := move.elim TakeOne.takeAny And.left
    refine ⟨move.elim TakeOne.sum_lt fun ⟨_, _, _⟩ => by omega, length ▸ length_eq any, ?_⟩
    exact not_not.1 fun out => (equation h length inside).2.1 ⟨k, any, out⟩
  have absorbs (h : List Nat) : h.length = n → Inside (ints h) → ¬ K (ints h) →
      Live misere (ints h) → ∃ k, Move h k ∧ K (ints k) := by
    induction h using (measure (List.sum (α := Nat))).wf.induction with
    | _ h ih =>
      intro length inside out live
      have ⟨pos, _, _, cases⟩ := equation h length inside
      obtain ⟨k, one, lost⟩ | ⟨k, any, lost, multiple⟩ | ⟨k, one, less, live, none⟩ := cases out live
      · exact ⟨k, .inl one, lost⟩
      · obtain ⟨i, e⟩ := multiple_sound multiple
        exact ⟨k, .inr ⟨any, i + 1, by rw [Nat.succ_mul]; omega, by omega⟩, lost⟩
      by_cases lost : K (ints k)
      · exact ⟨k, .inl one, lost⟩
      have ⟨lt, length, inside⟩ := stays length inside (.inl one)
      obtain ⟨l, one' | ⟨any, i, _, _⟩, lost⟩ := ih k lt length inside lost live
      · exact (none ⟨l, one', lost⟩).elim
      · exact ⟨l, .inr ⟨one.takeAny.trans any, i + 1, by rw [Nat.succ_mul]; omega⟩, lost⟩
  induction h using (measure (List.sum (α := Nat))).wf.induction with
  | _ h ih =>
    refine Has.mk (move := Move) (fun k => if K (ints k) then 0 else 1) (fun k move =>
      let ⟨lt, length, inside⟩ := stays length inside move; ih k lt length inside) ?_
    have stable (lost : K (ints h)) : Live misere (ints h) ∧ ∀ k, Move h k → ¬ K (ints k) := by
      have ⟨live, nim, modular⟩ := (equation h length inside).2.2.1 lost
      refine ⟨live, fun k move lost => move.elim (nim ⟨k, ·, lost⟩) fun ⟨any, i, pos, e⟩ => ?_⟩
      exact modular ⟨k, any, lost, (by omega : ((i * m : Nat) : Int) = h.sum - k.sum) ▸
        multiple_complete j i pos⟩
    have moves : 0 < h.sum ↔ ∃ k, Move h k :=
      ⟨fun pos => (exists_move pos).imp fun _ => .inl,
        fun ⟨_, move⟩ => by have := (stays length inside move).1; omega⟩
    have absorbs := absorbs h length inside
    simp only [Live, sum_ints, Int.natCast_pos, moves] at stable absorbs
    have zero : (∃ k, Move h k ∧ (if K (ints k) then 0 else 1) = 0) ↔ ∃ k, Move h k ∧ K (ints k) := by
      simp
    have some : (∃ w k, Move h k ∧ (if K (ints k) then 0 else 1) = w) ↔ ∃ k, Move h k :=
      ⟨fun ⟨_, k, move, _⟩ => ⟨k, move⟩, fun ⟨k, move⟩ => ⟨_, k, move, rfl⟩⟩
    by_cases lost : K (ints h)
    · have none := mt zero.1 fun ⟨k, move, also⟩ => (stable lost).2 k move also
      cases misere
      · exact .inr ⟨none, if_pos lost⟩
      · exact .inr ⟨⟨none, some.2 (stable lost).1⟩, if_pos lost⟩
    cases misere
    · exact .inl ⟨zero.2 (absorbs lost trivial), if_neg lost⟩
    refine .inl ⟨?_, if_neg lost⟩
    by_cases live : ∃ k, Move h k
    · exact .inl (zero.2 (absorbs lost live))
    · exact .inr fun w option => live (some.1 ⟨w, option⟩)

variable {N : Numerals}

/-- The game whose arguments are m and then `n` heaps. -/
def game (n : Nat) (l : List Int) : Game :=
  modularNim (l.getD 0 0).toNat ((firstOf (n + 1) l).tail.map Int.toNat)

theorem game_of {n l m} {h : List Nat} (e : ints (m :: h) = firstOf (n + 1) l) :
    game n l = modularNim m h ∧ h.length = n := by
  have first : (m : Int) = l.getD 0 0 := by
    simpa [firstOf, List.range_succ_eq_map] using congrArg (List.headD · 0) e
  exact ⟨by rw [game, ← e, ← first]; simp [Function.comp_def],
    by simpa [firstOf] using congrArg List.length e⟩

theorem solves {domain answer : Rel N} (misere j n)
    (equation : ∀ m (h : List Int), h.length = n → Member domain (m :: h) →
      Equation misere j (fun k => Member domain (m :: k)) (fun k => Member answer (m :: k)) m h) :
    SolvesOutcomes (bif misere then .misere else .normal) (n + 1) domain answer (game n) := by
  rintro l ⟨_ | ⟨m, h⟩, e, inside⟩
  · simp [firstOf] at e
  have ⟨same, length⟩ := game_of e
  rw [same, ← e]
  exact ⟨_, sound (Inside := fun k => Member domain (m :: k)) (K := fun k => Member answer (m :: k))
    (fun h length => equation m (ints h) (by simpa)) h length ⟨m :: h, rfl, inside⟩, by simp⟩

/-- The XOR of some numbers. -/
def xorAll : List Int → Int
  | [] => 0
  | a :: h => bitXor a (xorAll h)

private theorem exists_has {α} {move : α → α → Prop} (size : α → Nat)
    (ends : ∀ p o, move p o → size o < size p) (p) : ∃ v, Has .normal move p v := by
  induction p using (measure size).wf.induction with
  | _ p ih =>
    have all o m := ih o (ends p o m)
    by_cases wins : ∃ o, move p o ∧ Has .normal move o 0
    · exact ⟨1, .intro all (.inl ⟨wins, rfl⟩)⟩
    · exact ⟨0, .intro all (.inr ⟨wins, rfl⟩)⟩

/-- For odd m, a candidate need only agree with `xor_and_sum`. -/
theorem solves_odd {domain answer : Rel N} (n)
    (agrees : ∀ m (h : List Int), h.length = n → Member domain (m :: h) →
      m % 2 = 1 ∧ (Member answer (m :: h) ↔ h.sum < 2 * m ∧ xorAll h = 0)) :
    SolvesOutcomes .normal (n + 1) domain answer (game n) := by
  rintro l ⟨_ | ⟨m, h⟩, e, inside⟩
  · simp [firstOf] at e
  have ⟨same, length⟩ := game_of e
  have ⟨odd, agrees⟩ := agrees m (ints h) (by simpa) ⟨m :: h, rfl, inside⟩
  have xor (h) : xorAll (ints h) = nimSum h := by induction h <;> simp [xorAll, bitXor, *]
  obtain ⟨v, has⟩ := exists_has (move := (modularNim m h).move) (List.sum (α := Nat))
    (fun _ _ move => move.elim TakeOne.sum_lt fun ⟨_, _, _⟩ => by omega) h
  rw [same, ← e]
  refine ⟨v, has, (Has.isP (g := modularNim m h) has).symm.trans (Iff.trans ?_ agrees.symm)⟩
  rw [xor_and_sum m (by omega), xor, sum_ints]; omega

end Modnim.Modular

import Modnim.Kotzig.Board
import Modnim.Strategies

/-! # Variables for what automata cannot follow: a greatest common divisor, and answers about games -/

namespace Modnim

/-- `g` is the greatest common divisor of `x = g * X` and `y = g * Y`. -/
structure Pair (x y g X Y : Int) : Prop where
  natural : 0 ≤ g ∧ 0 ≤ X ∧ 0 ≤ Y
  zero : g = 0 ↔ x + y = 0
  first : x = g * X
  second : y = g * Y
  bezout : 1 ≤ g → ∃ a b, a * X + b * Y = 1

private theorem bezout (x y : Nat) : ∃ a b : Int, a * x + b * y = Nat.gcd x y := by
  induction x, y using Nat.gcd.induction with
  | H0 y => exact ⟨0, 1, by simp⟩
  | H1 x y _ ih =>
    obtain ⟨a, b, e⟩ := ih
    rw [← Nat.gcd_rec, Int.natCast_emod, Int.emod_def] at e
    exact ⟨b - a * (y / x), a, by grind⟩

namespace Pair

theorem of (x y : Int) : 0 ≤ x ∧ 0 ≤ y → Pair x y (gcd x y) (x / gcd x y) (y / gcd x y) := by
  rintro ⟨hx, hy⟩
  have natural : 0 ≤ gcd x y := Int.natCast_nonneg _
  have first := (Int.mul_ediv_cancel' (Int.gcd_dvd_left x y)).symm
  have second := (Int.mul_ediv_cancel' (Int.gcd_dvd_right x y)).symm
  refine ⟨⟨natural, Int.ediv_nonneg hx natural, Int.ediv_nonneg hy natural⟩, ?_, first, second,
    fun pos => ?_⟩
  · rw [gcd, Int.natCast_eq_zero, Int.gcd_eq_zero_iff]; omega
  obtain ⟨a, b, e⟩ := Modnim.bezout x.natAbs y.natAbs
  rw [Int.natAbs_of_nonneg hx, Int.natAbs_of_nonneg hy, ← Int.gcd_eq_natAbs_gcd_natAbs] at e
  unfold gcd at *
  generalize (x.gcd y : Int) = g at *
  generalize x / g = X, y / g = Y at *
  exact ⟨a, b, Int.eq_of_mul_eq_mul_left (a := g) (by omega) (by grind)⟩

/-- The same with quotients that are natural even where the pair is not. -/
theorem clipped (x y : Int) (natural : 0 ≤ x ∧ 0 ≤ y) :
    Pair x y (gcd x y) (x / gcd x y).toNat (y / gcd x y).toNat := by
  have pair := of x y natural
  rwa [Int.toNat_of_nonneg pair.natural.2.1, Int.toNat_of_nonneg pair.natural.2.2]

variable {x y g X Y : Int} (pair : Pair x y g X Y)
include pair

theorem basis : (g = 0 ↔ x + y = 0) ∧ (1 ≤ g → 1 ≤ X + Y) := by
  refine ⟨pair.zero, fun pos => ?_⟩
  obtain ⟨a, b, _⟩ := pair.bezout pos
  have := pair.natural
  by_cases zero : X = 0 ∧ Y = 0
  · simp_all
  · omega

theorem multiple (p q c : Int) : (c ≤ p * X + q * Y → c * g ≤ p * x + q * y) ∧
    (p * X + q * Y ≤ c → p * x + q * y ≤ c * g) := by
  rw [show p * x + q * y = (p * X + q * Y) * g by have := pair.first; have := pair.second; grind]
  exact ⟨(Int.mul_le_mul_of_nonneg_right · pair.natural.1),
    (Int.mul_le_mul_of_nonneg_right · pair.natural.1)⟩

theorem divisor (d : Int) : g = d → x = d * X ∧ y = d * Y := fun e => e ▸ ⟨pair.first, pair.second⟩

theorem residue (m r : Int) : m ∣ g - r → m ∣ x - r * X ∧ m ∣ y - r * Y := fun ⟨u, _⟩ =>
  have := pair.first; have := pair.second
  ⟨⟨u * X, by grind⟩, u * Y, by grind⟩

theorem coprime (d : Int) (big : 1 < d := by decide) : 1 ≤ g → ¬ (d ∣ X ∧ d ∣ Y) := by
  rintro pos ⟨⟨u, _⟩, v, _⟩
  obtain ⟨a, b, _⟩ := pair.bezout pos
  have := Int.le_of_dvd Int.one_pos (⟨a * u + b * v, by grind⟩ : d ∣ 1)
  omega

theorem line (p q : Int) (shape : 0 ≤ p ∧ 0 ≤ q ∧ gcd p q = 1 := by decide) :
    1 ≤ g → q * X = p * Y → X = p ∧ Y = q := by
  intro pos _
  obtain ⟨a, b, _⟩ := pair.bezout pos
  have other := Pair.of p q ⟨shape.1, shape.2.1⟩
  rw [shape.2.2, Int.ediv_one, Int.ediv_one] at other
  obtain ⟨c, d, _⟩ := other.bezout (Int.le_refl 1)
  exact ⟨Int.dvd_antisymm pair.natural.2.1 shape.1 ⟨a * p + b * q, by grind⟩ ⟨c * X + d * Y, by grind⟩,
    Int.dvd_antisymm pair.natural.2.2 shape.2.1 ⟨a * p + b * q, by grind⟩ ⟨c * X + d * Y, by grind⟩⟩

end Pair

open Classical in
noncomputable def answer (p : Prop) : Int := if p then 1 else 0

theorem answer_natural {p} : 0 ≤ answer p := by unfold answer; split <;> omega

theorem answer_eq_one {p} : answer p = 1 ↔ p := by simp [answer]

theorem grundy_natural {g} : 0 ≤ grundy g := Int.natCast_nonneg _

theorem answer_isN (misere : Bool) {M n} (pos : 1 ≤ n) : answer (IsN { kotzig M n with misere }) = 1 ↔
    answer (IsP { kotzig M n with misere }) ≠ 1 := by
  obtain ⟨k, rfl⟩ := Int.eq_succ_of_zero_lt pos
  let g := { kotzig M (k + 1) with misere }
  obtain ⟨v, _, has⟩ := has_start (q := g.question) (M := M) k
  rw [Ne, answer_eq_one, answer_eq_one, Has.isN (g := g) has, Has.isP (g := g) has]

/-- Γ(M; n) has the value `v`. -/
def Valued (q : Question) (M : List Int) (n v : Int) : Prop :=
  ∃ w : Nat, v = w ∧ Has q (kotzig M n).move [0] w

namespace Valued
variable {M : List Int} {n v : Int}

theorem isP : Valued .normal M n v → (answer (IsP (kotzig M n)) = 1 ↔ v = 0)
  | ⟨_, _, has⟩ => by rw [answer_eq_one, Has.isP (g := kotzig M n) has]; omega

theorem isN : Valued .normal M n v → (answer (IsN (kotzig M n)) = 1 ↔ v ≠ 0)
  | ⟨_, _, has⟩ => by rw [answer_eq_one, Has.isN (g := kotzig M n) has]; omega

theorem misereP : Valued .misere M n v → (answer (IsP (misere (kotzig M n))) = 1 ↔ v = 0)
  | ⟨_, _, has⟩ => by rw [answer_eq_one, Has.isP (g := misere (kotzig M n)) has]; omega

theorem misereN : Valued .misere M n v → (answer (IsN (misere (kotzig M n))) = 1 ↔ v ≠ 0)
  | ⟨_, _, has⟩ => by rw [answer_eq_one, Has.isN (g := misere (kotzig M n)) has]; omega

theorem grundy : Valued .grundy M n v → grundy (kotzig M n) = v
  | ⟨_, e, has⟩ => e ▸ Has.grundy (g := kotzig M n) has

end Valued
end Modnim

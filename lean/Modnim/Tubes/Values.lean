import Modnim.Tubes.Pair
import Modnim.Tubes.Tube

/-! # The values of a game that is a tube -/

namespace Modnim

/-- The lengths `least`, `least + stride`, …, up to `most` if there is one. -/
structure Lengths where
  least : Nat
  most : Option Nat
  stride : Nat

def Lengths.Contains (l : Lengths) (L : Int) : Prop :=
  l.least ≤ L ∧ (l.stride : Int) ∣ L - l.least ∧ ∀ most ∈ l.most, L ≤ most
  deriving Decidable

/-- Every move counts, and there is nothing to remember. -/
def Player.plain (q : Question) (moves : List (Int × Int)) : Player Unit :=
  ⟨(), fun _ _ _ => some (q, moves.map (·, ())), fun _ => id, id, fun _ => id⟩

def Tube.values (T : Tube) (q : Question) (lengths : Lengths) : Rel (.base 2) :=
  Finding.graph (T.findings (fun _ => .plain q T.moves) (lengths.Contains ·))

theorem trail_head (n h) : (trail n h).headD 0 = h.sum % n := by
  cases h <;> simp [trail, Int.add_comm]

theorem trail_token (n h) : (trail n h).headD 0 % n ∈ trail n h := by
  cases h <;> simp [trail]

theorem Tube.valued {T : Tube} (G : Loop) (width : T.width = G.k) (twist : T.twist = G.t)
    (pos : 0 < G.n) {q lengths v} (member : Member (T.values q lengths) [G.L, v]) :
    Valued q (T.moves.map fun m => m.1 * G.e + m.2 * G.ℓ) G.n v := by
  obtain ⟨f, mem, u, w, length, rfl, mark⟩ := Finding.of_graph member
  obtain ⟨k, size⟩ := Int.eq_succ_of_zero_lt pos
  generalize steps : T.moves.map _ = M
  have sound : (Player.plain q T.moves).Sound G.n G.e G.ℓ G.L
      (fun h => truth q M (view k (trail (k + 1) h))) fun _ _ _ => True := by
    refine ⟨trivial, fun {_ h _ _ _ _ _} _ _ _ e => ?_, by simp, by simp, by simp⟩
    cases e
    refine ⟨Eq.trans (b := q.rule (M.map (stepMark G.n (fun h => truth q M (view k (trail (k + 1) h))) h)))
      ?_ (by simp only [← steps, List.map_map]; rfl), by simp⟩
    rw [truth_eq, lookAhead, show (view k _).length = k from cells_length .., size]
    refine congrArg _ (List.map_congr_left fun s _ => ?_)
    rw [land_view (trail_token ..), trail_head, Int.emod_add_emod, stepMark, Free]
    split <;> simp [markOf, trail, *]
  have := Tube.findings_sound width twist sound (fun _ => sound) mem (Int.ofNat_inj.1 length)
  obtain ⟨v, e, has⟩ := has_truth (q := q) (M := M) k _ (trail_token _ [])
  exact ⟨w, rfl, size ▸ (show v = w by unfold Follows at this; omega) ▸ has⟩

private theorem round_dvd {X Y a b α β p r i c : Int} (coprime : a * X + b * Y = 1)
    (unit : (α * r - β * p) * (α * r - β * p) = 1) (e : i * (α * X + β * Y) = (p * X + r * Y) * c) :
    p * X + r * Y ∣ i := by
  have both : p * X + r * Y ∣ (α * r - β * p) * (i * X) ∧ p * X + r * Y ∣ (α * r - β * p) * (i * Y) := by
    clear coprime unit
    have := congrArg (r * ·) e
    have := congrArg (p * ·) e
    exact ⟨⟨r * c - β * i, by grind⟩, α * i - p * c, by grind⟩
  generalize α * r - β * p = D at *
  have sum : i * (D * D) * (a * X + b * Y) = D * a * (D * (i * X)) + D * b * (D * (i * Y)) := by
    clear coprime unit e both; grind
  rw [unit, coprime, Int.mul_one, Int.mul_one] at sum
  exact sum ▸ Int.dvd_add (Int.dvd_mul_of_dvd_right both.1) (Int.dvd_mul_of_dvd_right both.2)

/-- Γ(…, d·e + s·ℓ, …; k·ℓ) is a tube, for `e = α * x + β * y` and `ℓ = p * x + r * y`. -/
theorem Tube.chart {x y g X Y : Int} (pair : Pair x y g X Y) (T : Tube) (k t α β p r : Int)
    (moves) {q lengths M n L v} (member : Member (T.values q lengths) [L, v])
    (numbers : 1 ≤ g ∧ 1 ≤ L ∧ L = p * X + r * Y ∧ n = k * (p * x + r * y) ∧ k ∣ α * X + β * Y - t)
    (steps : M = moves.map fun m => m.1 * (α * x + β * y) + m.2 * (p * x + r * y))
    (shape : 0 < k ∧ k = T.width ∧ t = T.twist ∧ moves = T.moves ∧
      (α * r - β * p) * (α * r - β * p) = 1 := by decide) : Valued q M n v := by
  obtain ⟨pos, long, length, rfl, v, _⟩ := numbers
  obtain ⟨wide, rfl, rfl, rfl, unit⟩ := shape
  obtain ⟨L, rfl⟩ := Int.eq_ofNat_of_zero_le (show 0 ≤ L by omega)
  obtain ⟨_, _, rfl, rfl, coprime⟩ := pair
  have round : p * (g * X) + r * (g * Y) = g * L := by grind
  have positive : 0 < g * L := Int.mul_pos pos long
  refine steps ▸ Tube.valued ⟨T.width, L, T.twist, _, α * (g * X) + β * (g * Y), _, by omega,
    Int.dvd_refl _, ⟨v, by grind⟩, fun i j low high ⟨u, e⟩ => ?_⟩ rfl rfl
    (Int.mul_pos wide (round ▸ positive)) member
  rw [round] at e
  have divided : i * (α * X + β * Y) = L * (T.width * u - j) :=
    Int.eq_of_mul_eq_mul_left (a := g) (by omega) (by clear length round; grind)
  obtain ⟨a, b, one⟩ := coprime pos
  obtain rfl : i = 0 := Int.eq_zero_of_dvd_of_natAbs_lt_natAbs
    (length ▸ round_dvd one unit (length ▸ divided) : (L : Int) ∣ i) (by omega)
  rw [Int.zero_mul] at divided
  exact ⟨rfl, u, by have := Int.mul_eq_zero.1 divided.symm; omega⟩

end Modnim

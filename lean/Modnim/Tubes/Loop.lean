/-! # A cycle as a tube

Ring `i` and row `j` is the cell `i * e + j * ℓ`. A ring is a number, with a bit for each visited row. -/

namespace Modnim

/-- A tube of width `k`, length `L` and twist `t`, on a cycle of `n` cells. -/
structure Loop where
  (k L : Nat) (t n e ℓ : Int)
  wide : 0 < k
  round : n ∣ k * ℓ
  closes : n ∣ L * e - t * ℓ
  apart : ∀ i j : Int, -L < i → i < L → n ∣ i * e + j * ℓ → i = 0 ∧ (k : Int) ∣ j

def Loop.mirror (G : Loop) : Loop where
  k := G.k; L := G.L; t := -G.t; n := G.n; e := -G.e; ℓ := G.ℓ
  wide := G.wide
  round := G.round
  closes := let ⟨u, _⟩ := G.closes; ⟨-u, by grind⟩
  apart i j _ _ h := (G.apart (-i) j (by omega) (by omega) (by grind)).imp_left (by omega)

def rowBit (k : Nat) (j : Int) : Nat := (j % k).toNat

def ofBits (bit : Nat → Bool) : Nat → Nat
  | 0 => 0
  | j + 1 => ofBits bit j ||| bif bit j then 2 ^ j else 0

theorem testBit_ofBits (bit k j) : (ofBits bit k).testBit j = (j < k && bit j) := by
  induction k with
  | zero => simp [ofBits]
  | succ k ih => cases e : bit k <;> simp [ofBits, ih, e, Nat.testBit_two_pow] <;> grind

/-- Adds `t` to every row of a ring. -/
def twisted (k : Nat) (t : Int) (ring : Nat) : Nat := ofBits (fun j => ring.testBit (rowBit k (j - t))) k

theorem twisted_zero (k t) : twisted k t 0 = 0 :=
  Nat.eq_of_testBit_eq (by simp [twisted, testBit_ofBits])

theorem emod_eq_iff_dvd {a b n : Int} : a % n = b % n ↔ n ∣ a - b := by
  rw [Int.emod_eq_emod_iff_emod_sub_eq_zero, Int.dvd_iff_emod_eq_zero]

namespace Loop
variable (G : Loop)

/-- The rings `w` show the visited cells `p`, if the cell `z` is put at ring `i` and row `j`. -/
def Shows (p : List Int) (z : Int) (w : List Nat) (i j : Int) : Prop :=
  w.length = G.L ∧ ∀ (a ring : Nat), w[a]? = some ring → ∀ b : Int,
    ring.testBit (rowBit G.k b) ↔ (z + (a - i) * G.e + (b - j) * G.ℓ) % G.n ∈ p

theorem rowBit_cast (j) : (rowBit G.k j : Int) = j % G.k :=
  Int.toNat_of_nonneg (Int.emod_nonneg _ (by have := G.wide; omega))

theorem shows_empty (z i j) : G.Shows [] z (.replicate G.L 0) i j :=
  ⟨List.length_replicate, fun _ _ e _ => by simp [(List.mem_replicate.1 (List.mem_of_getElem? e)).2]⟩

variable {G} {p : List Int} {z i j : Int} {w : List Nat}

theorem Shows.move (h : G.Shows p z w i j) {z' i' j' : Int}
    (same : G.n ∣ z' - z - (i' - i) * G.e - (j' - j) * G.ℓ) : G.Shows p z' w i' j' :=
  ⟨h.1, fun a ring e b => (h.2 a ring e b).trans <| by
    obtain ⟨u, _⟩ := same
    rw [(emod_eq_iff_dvd (b := z' + (a - i') * G.e + (b - j') * G.ℓ)).2 ⟨-u, by grind⟩]⟩

theorem Shows.visit {i ring : Nat} (h : G.Shows p z w i j) (found : w[i]? = some ring) :
    G.Shows (z % G.n :: p) z (w.set i (ring ||| 2 ^ rowBit G.k j)) i j := by
  refine ⟨List.length_set.trans h.1, fun a other e b => ?_⟩
  have lt : i < G.L := h.1 ▸ (List.getElem?_eq_some_iff.1 found).1
  have lt' : a < G.L := h.1 ▸ List.length_set ▸ (List.getElem?_eq_some_iff.1 e).1
  have same : (z + (a - i) * G.e + (b - j) * G.ℓ) % G.n = z % G.n ↔
      i = a ∧ rowBit G.k j = rowBit G.k b := by
    rw [emod_eq_iff_dvd, eq_comm (a := rowBit ..), ← Int.ofNat_inj (m := rowBit ..), rowBit_cast,
      rowBit_cast, emod_eq_iff_dvd]
    refine ⟨fun h => (G.apart (a - i) (b - j) (by omega) (by omega) (by grind)).imp_left (by omega), ?_⟩
    rintro ⟨rfl, v, _⟩
    obtain ⟨u, _⟩ := G.round
    exact ⟨u * v, by grind⟩
  rw [List.mem_cons, same]
  by_cases here : i = a
  · subst here
    obtain rfl : ring ||| 2 ^ rowBit G.k j = other := by simpa [h.1, lt] using e
    rw [← h.2 i ring found b]
    simp [Nat.testBit_two_pow, or_comm]
  · simpa [here] using h.2 a other (List.getElem?_set_ne here ▸ e) b

theorem Shows.rotate {x y} (h : G.Shows p z (x ++ y) i j) :
    G.Shows p z (y.map (twisted G.k G.t) ++ x) (i - x.length) (j + G.t) := by
  have length : x.length + y.length = G.L := by simpa using h.1
  refine ⟨by simp; omega, fun a ring e b => ?_⟩
  by_cases lt : a < y.length
  · obtain rfl : twisted G.k G.t y[a] = ring := by simpa [List.getElem?_append_left, lt] using e
    have row : rowBit G.k (rowBit G.k b - G.t) = rowBit G.k (b - G.t) := by
      rw [rowBit_cast]; simp [rowBit]
    have small : rowBit G.k b < G.k := by
      have := G.rowBit_cast b
      have := Int.emod_lt_of_pos b (Int.natCast_pos.2 G.wide)
      omega
    rw [twisted, testBit_ofBits, row, decide_eq_true small, Bool.true_and,
      h.2 (x.length + a) y[a] (by simp [List.getElem?_append_right])]
    exact Iff.of_eq (congrArg (· % G.n ∈ p) (by grind))
  · obtain ⟨a, rfl⟩ := Nat.exists_eq_add_of_le (Nat.not_lt.1 lt)
    have e : x[a]? = some ring := by simpa [List.getElem?_append_right] using e
    obtain ⟨u, _⟩ := G.closes
    rw [h.2 a ring (List.getElem?_append_left (List.getElem?_eq_some_iff.1 e).1 ▸ e)]
    exact Iff.of_eq (congrArg (· ∈ p) (emod_eq_iff_dvd.2 ⟨-u, by rw [← length] at *; grind⟩))

theorem Shows.reverse (h : G.Shows p z w i j) : G.mirror.Shows p z w.reverse (G.L - 1 - i) j := by
  refine ⟨List.length_reverse.trans h.1, fun a ring e b => ?_⟩
  have lt : a < w.length := by simpa using (List.getElem?_eq_some_iff.1 e).1
  have place : ((w.length - 1 - a : Nat) : Int) = G.L - 1 - a := by have := h.1; omega
  refine (h.2 _ ring (List.getElem?_reverse lt ▸ e) b).trans ?_
  exact Iff.of_eq (congrArg (· % G.n ∈ p) (by simp only [place, mirror]; grind))

end Loop
end Modnim

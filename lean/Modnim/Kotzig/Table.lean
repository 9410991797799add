import Modnim.Kotzig.Laps
import Modnim.Kotzig.Words
import Modnim.Periodic

/-! # Fixed steps on a cycle of any size -/

namespace Modnim

inductive Proof
  | none
  | words (automaton : Automaton)
  | laps (laps : List Lap)
  deriving Inhabited

def longest (M : List Int) : Nat := M.foldr (fun s => max s.toNat) 0

def Course.of (q : Question) (M : List Int) : Course := ⟨q, M, longest M, M.any (· < 0)⟩

def Words.of (q : Question) (M : List Int) (F : Automaton) : Words :=
  ⟨q, M, longest M, longest (M.map (- ·)), F⟩

variable (q : Question) (M : List Int)

def Proof.lasso : Proof → Lasso
  | .none => ⟨0, [], id, fun _ => 0⟩
  | .words F => (Words.of q M F).lasso
  | .laps all => (Course.of q M).lasso (Course.first all)

def Proof.check (hints : Nat → Hints) : Proof → Bool
  | .none => true
  | .words F => (Words.of q M F).check hints
  | .laps all => (Course.of q M).valid && (Course.of q M).check hints all

/-- The mark of the empty board with `k` free cells. Small boards are searched if need be. -/
def Lasso.mark (L : Lasso) (k : Nat) : Nat :=
  let said := bif L.least.ble k then L.says (L.state (k - L.least)) else 0
  bif said.beq 0 && k.blt 16 then search q M (k + 1) (free k) else said

def Lasso.gives (L : Lasso) (table : Periodic) : Bool :=
  L.least.ble table.start && Nat.blt 0 table.period && table.saltus.beq 0 &&
  L.state (table.start - L.least + table.period) == L.state (table.start - L.least) &&
  allBelow (fun k => follows (table.marks.get k) (L.mark q M k)) table.start &&
  allBelow (fun i => follows (table.marks.get (table.start + i))
    (L.says (L.state (table.start - L.least + i)))) table.period

/-- Mark `k` of the table, unless it is 0, gives the value of Γ(M; k + 1). -/
def Solves (table : Periodic) : Prop :=
  ∀ (k v : Nat), table.get k = v + 2 → Has q (kotzig M (k + 1)).move [0] v

variable {q M}

theorem Proof.check_sound {proof : Proof} {hints} (check : proof.check q M hints = true) :
    (proof.lasso q M).Sound q M := by
  cases proof with
  | none => exact fun _ => .inl rfl
  | words F => exact Words.lasso_sound check
  | laps all =>
    have ⟨valid, check⟩ := Bool.and_eq_true_iff.1 check
    exact Course.lasso_sound valid (Course.check_sound valid check)

theorem Lasso.state_mod {L : Lasso} {m p} (again : L.state (m + p) = L.state m) (i) :
    L.state (m + i) = L.state (m + i % p) := by
  have shift i : L.state (m + p + i) = L.state (m + i) := by
    induction i with
    | zero => exact again
    | succ i ih => exact congrArg L.next ih
  have many j r : L.state (m + (p * j + r)) = L.state (m + r) := by
    induction j with
    | zero => simp
    | succ j ih => rw [← ih, ← shift (p * j + r), Nat.mul_succ]; congr 1; omega
  rw [← many (i / p) (i % p), Nat.div_add_mod]

theorem Lasso.gives_sound {L : Lasso} (sound : L.Sound q M) {table}
    (check : L.gives q M table = true) (k) : Follows (table.get k) (truth q M (free k)) := by
  simp only [gives, Bool.and_eq_true, Nat.ble_eq, Nat.blt_eq, beq_iff_eq, allBelow_iff,
    follows_iff, Nat.beq_eq] at check
  obtain ⟨⟨⟨⟨⟨_, pos⟩, level⟩, again⟩, early⟩, late⟩ := check
  have said k (le : L.least ≤ k) := Nat.sub_add_cancel le ▸ sound (k - L.least)
  unfold Periodic.get
  split
  next lt =>
    refine (early k lt).trans ?_
    simp only [mark, Bool.cond_eq_ite, Nat.ble_eq]
    split <;> split
    · simp [truth, Follows]
    · exact said k ‹_›
    · simp [truth, Follows]
    · exact .inl rfl
  next =>
    rw [level, Nat.zero_mul]
    refine (late _ (Nat.mod_lt _ pos)).trans ?_
    rw [← state_mod again, show table.start - L.least + (k - table.start) = k - L.least by omega]
    exact said k (by omega)

/-- The checker of certificates for fixed steps is sound. -/
theorem Solves.of_check {table} (proof : Proof) (hints : Nat → Hints)
    (check : (proof.check q M hints && (proof.lasso q M).gives q M table) = true) :
    Solves q M table := by
  have ⟨check, gives⟩ := Bool.and_eq_true_iff.1 check
  intro k v e
  obtain ⟨w, true_mark, has⟩ := has_start (q := q) (M := M) k
  have := Lasso.gives_sound (Proof.check_sound check) gives k
  exact (show w = v by unfold Follows at this; omega) ▸ has

end Modnim

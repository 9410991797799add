import Modnim.Pieces
import Modnim.Rules

/-! # The least period and preperiod of a sequence -/

namespace Modnim

theorem least_eq {p : Int → Prop} {x} (holds : p x) (first : ∀ y, p y → x ≤ y) : least p = x := by
  have := Classical.epsilon_spec (p := fun x => p x ∧ ∀ y, p y → x ≤ y) ⟨x, holds, first⟩
  exact Int.le_antisymm (this.2 x holds) (first _ this.1)

/-- A repetition that holds in the end holds wherever another one does. -/
theorem Repeats.early {s a p c a' p' c'} (known : Repeats s a p c) (other : Repeats s a' p' c')
    (n) (late : a ≤ n) : s (n + p') = s n + c' := by
  induction n using (measure fun n => (a' - n).toNat).wf.induction with
  | _ n ih =>
    by_cases le : a' ≤ n
    · exact other.2 n le
    have := known.1
    have := other.1
    have further := ih (n + p) (show (a' - (n + p)).toNat < (a' - n).toNat by omega) (by omega)
    rw [Int.add_right_comm, known.2 _ (by omega), known.2 _ late] at further
    omega

def Term.ahead (e : Term) (p : Int) : Term := fun t => e ⟨t.first + p, t.stride⟩

theorem Term.Is.ahead {e : Term} {s} (h : e.Is s) (p) : (e.ahead p).Is fun t => s (t + p) :=
  fun t l answer u => by rw [← h _ l answer u]; simp only [Line.at, Int.add_right_comm]

/-- That going `p` places further adds `c`. -/
def Term.rises (e : Term) (p c : Int) : Formula :=
  .mem ((e.ahead p).add (.times (-1) (e.add (.int c)))) [0]

def Term.checkLeast (e : Term) (first start period saltus : Int) : Bool :=
  let fails p c n := (e.rises p c).not.covers 1 ⟨n, 0⟩
  let value n := match e ⟨n, 0⟩ with | .ok l => l.first | _ => 0
  first ≤ start && 0 < period && (e.rises period saltus).covers 1000 ⟨start, 1⟩ &&
  (start = first || fails period saltus (start - 1)) &&
  allBelow (n := period.toNat - 1) fun k =>
    let c := value (start + (k + 1)) - value start
    (e.rises (k + 1) c).covers 1 ⟨start, 0⟩ &&
      !allBelow (fun i => !fails (k + 1) c (start + i)) period.toNat

/-- The checker of least periods is sound. -/
theorem Term.Is.least {e : Term} {s} (h : e.Is s) (first start p c : Int)
    (check : e.checkLeast first start p c = true) :
    period s = p ∧ saltus s = c ∧ preperiod first s = start := by
  have rises p c : (e.rises p c).Is fun t => s (t + p) = s t + c :=
    .eq (h.ahead p) (h.add (.int c))
  have fails {p c n} (check : (e.rises p c).not.covers 1 ⟨n, 0⟩ = true) : s (n + p) ≠ s n + c := by
    simpa using (rises p c).not.covers check 0
  simp only [Term.checkLeast, Bool.and_eq_true, Bool.or_eq_true, decide_eq_true_eq,
    allBelow_iff] at check
  obtain ⟨⟨⟨⟨le, pos⟩, always⟩, before⟩, shorter⟩ := check
  have known : Repeats s start p c := ⟨pos, (rises p c).always start always⟩
  have period : period s = p := least_eq ⟨_, _, known⟩ fun p' ⟨_, c', other⟩ =>
    Int.not_lt.1 fun lt => by
      obtain ⟨k, rfl⟩ := Int.eq_succ_of_zero_lt other.1
      have ⟨atStart, later⟩ := shorter k (by omega)
      have atStart := (rises _ _).covers atStart 0
      simp only [Bool.not_eq_true', ← Bool.not_eq_true, allBelow_iff, Classical.not_forall,
        Classical.not_not] at later
      obtain ⟨i, _, later⟩ := later
      have := fails later
      have := known.early other start (by omega)
      have := known.early other (start + i) (by omega)
      simp only [Line.constant_at] at atStart
      omega
  have saltus : saltus s = c := least_eq ⟨_, period ▸ known⟩ fun c' ⟨_, other⟩ => by
    have := known.early (period ▸ other) start (by omega)
    have := known.2 start (by omega)
    omega
  refine ⟨period, saltus, ?_⟩
  rw [preperiod, period, saltus]
  refine least_eq ⟨le, known⟩ fun n ⟨_, other⟩ => Int.not_lt.1 fun lt => ?_
  exact before.elim (by omega) fun h => fails h (other.2 _ (by omega))

theorem Term.Is.known {x k : Int} (h : x = k) : (Term.int k).Is fun _ => x := h ▸ .int x

end Modnim

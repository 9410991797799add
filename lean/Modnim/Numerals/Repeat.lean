import Modnim.Heap.Period
import Modnim.Marks
import Modnim.Numerals.Equation

/-! # The period of a subtraction game whose amounts depend on its settings

`Period`, `Preperiod` and `NoSaltus` unfold to formulas that `Test` can decide. They ask only about
heaps near the start, on which `V n v` says that the heap `n` has the value `v`. -/

namespace Modnim

theorem Repeats.times {s a p c} (h : Repeats s a p c) (k : Nat) {n} (late : a ≤ n) :
    s (n + k * p) = s n + k * c := by
  induction k with
  | zero => simp
  | succ k ih =>
    have := Int.mul_nonneg (Int.natCast_nonneg k) (Int.le_of_lt h.1)
    have := h.2 (n + k * p) (by omega)
    grind

/-- If one repetition has no saltus then none has, and all hold from the same place on. -/
theorem Repeats.level {s a p a' p' c} (known : Repeats s a p 0) (other : Repeats s a' p' c) :
    c = 0 ∧ Repeats s a p' 0 := by
  have early : Repeats s a p' c := ⟨other.1, known.early other⟩
  obtain ⟨k, rfl⟩ := Int.eq_succ_of_zero_lt known.1
  obtain ⟨j, rfl⟩ := Int.eq_succ_of_zero_lt other.1
  have one := known.times (j + 1) (Int.le_refl a)
  have two := early.times (k + 1) (Int.le_refl a)
  obtain rfl : c = 0 := (Int.mul_eq_zero.1 (by grind : (k + 1) * c = 0)).resolve_left (by omega)
  exact ⟨rfl, early⟩

theorem Repeats.least_level {s a p} (known : Repeats s a p 0) :
    Repeats s a (period s) 0 ∧ saltus s = 0 := by
  have least : Repeats s a (period s) 0 := by
    induction p using (measure Int.toNat).wf.induction with
    | _ p ih =>
      by_cases shorter : ∃ p', Repeats s a p' 0 ∧ p' < p
      · obtain ⟨p', h, _⟩ := shorter
        exact ih p' (show p'.toNat < p.toNat by have := h.1; omega) h
      · rwa [show period s = p from least_eq ⟨_, _, known⟩ fun p' ⟨_, _, other⟩ =>
          Int.not_lt.1 fun lt => shorter ⟨p', (known.level other).2, lt⟩]
  exact ⟨least, least_eq ⟨_, least⟩ fun c ⟨_, other⟩ => Int.le_of_eq (known.level other).1.symm⟩

namespace Repeat

def Any (Q : Int → Prop) : List Int → Prop
  | [] => False
  | a :: rest => Q a ∨ Any Q rest

theorem any_iff {Q l} : Any Q l ↔ ∃ a ∈ l, Q a := by induction l <;> simp [Any, *]

variable (V : Int → Int → Prop) (amounts : List Int) (s p : Int)

def Agree (n : Int) : Prop :=
  ∃ m, 0 ≤ m ∧ m = n + p ∧ ∃ v, 0 ≤ v ∧ V n v ∧ V m v

def Differ (n : Int) : Prop :=
  ∃ m, 0 ≤ m ∧ m = n + p ∧ ∃ v, 0 ≤ v ∧ V n v ∧ ∃ w, 0 ≤ w ∧ w ≠ v ∧ V m w

def Window : Prop :=
  0 ≤ s ∧ 0 < p ∧ ¬ Any (· ≤ 0) amounts ∧
    ∀ n, 0 ≤ n → s ≤ n ∧ Any (n < s + ·) amounts → Agree V p n

def Period (v : Int) : Prop :=
  Window V amounts s v ∧ ∀ k, 0 ≤ k → 0 < k ∧ k < v → ∃ n, 0 ≤ n ∧ s ≤ n ∧ Differ V k n

def NoSaltus (v : Int) : Prop := Window V amounts s p ∧ v = 0

def Preperiod (first v : Int) : Prop :=
  Window V amounts s p ∧ (0 ≤ first ∧ first ≤ v) ∧ (∀ n, 0 ≤ n → v ≤ n ∧ n < s → Agree V p n) ∧
    (v = first ∨ ∃ n, 0 ≤ n ∧ v = n + 1 ∧ Differ V p n)

/-- Each move takes one of the amounts, whatever the heap, and `f` gives the values. -/
structure Takes {α} (q : Question) (leaves : α → List α → Prop) (heap : Int → α) (f : Int → Int) where
  only : ∀ n parts, leaves (heap n) parts → Any (fun a => parts = [heap (n - a)]) amounts
  alike : ∀ n m, ¬ Any (fun a => 0 ≤ m - a ∧
    leaves (heap n) [heap (n - a)] ∧ ¬ leaves (heap m) [heap (m - a)]) amounts
  known : ∀ n (v : Nat), V n v → Has q (InOne leaves) [heap n] v
  gives : ∀ n v, Has q (InOne leaves) [heap n] v → f n = v

variable {V amounts s p} {α} {q : Question} {leaves : α → List α → Prop} {heap f} {v : Int}
  (takes : Takes V amounts q leaves heap f)
include takes

theorem Takes.agree {n} (h : Agree V p n) :
    ∃ v, Has q (InOne leaves) [heap n] v ∧ Has q (InOne leaves) [heap (n + p)] v := by
  obtain ⟨_, _, rfl, v, natural, one, two⟩ := h
  obtain ⟨v, rfl⟩ := Int.eq_ofNat_of_zero_le natural
  exact ⟨v, takes.known _ _ one, takes.known _ _ two⟩

theorem Takes.differ {n} (h : Differ V p n) : f (n + p) ≠ f n + 0 := by
  obtain ⟨_, _, rfl, v, hv, one, w, hw, ne, two⟩ := h
  obtain ⟨v, rfl⟩ := Int.eq_ofNat_of_zero_le hv
  obtain ⟨w, rfl⟩ := Int.eq_ofNat_of_zero_le hw
  rwa [takes.gives _ _ (takes.known _ _ one), takes.gives _ _ (takes.known _ _ two), Int.add_zero]

open Classical in
theorem Takes.repeats (window : Window V amounts s p) : Repeats f s p 0 := by
  have only := takes.only
  have alike := takes.alike
  simp only [Window, any_iff] at window only alike
  obtain ⟨_, pos, positive, window⟩ := window
  suffices ∀ n, s ≤ n → ∃ v, Has q (InOne leaves) [heap n] v ∧ Has q (InOne leaves) [heap (n + p)] v
    from ⟨pos, fun n late =>
      let ⟨_, one, two⟩ := this n late
      by rw [takes.gives _ _ one, takes.gives _ _ two, Int.add_zero]⟩
  intro n
  induction n using (measure Int.toNat).wf.induction with
  | _ n ih =>
    intro late
    by_cases early : ∃ a ∈ amounts, n < s + a
    · exact takes.agree (window n (by omega) ⟨late, early⟩)
    have range a (mem : a ∈ amounts) : 0 < a ∧ s + a ≤ n := by grind
    let Both a v := Has q (InOne leaves) [heap (n - a)] v ∧ Has q (InOne leaves) [heap (n + p - a)] v
    have both a (mem : a ∈ amounts) : Both a (epsilon (Both a)) := epsilon_spec <| by
      have := range a mem
      simpa only [Both, show n + p - a = n - a + p by omega] using
        ih (n - a) (show (n - a).toNat < n.toNat by omega) (by omega)
    obtain ⟨v, _, rule⟩ := q.rule_spec (l := (amounts.filter fun a =>
      leaves (heap n) [heap (n - a)]).map fun a => epsilon (Both a) + 2) (by simp)
    have has m (le : n ≤ m) (options : ∀ a ∈ amounts, Has q (InOne leaves) [heap (m - a)]
        (epsilon (Both a))) : Has q (InOne leaves) [heap m] v := by
      have legal a (mem : a ∈ amounts) :
          leaves (heap n) [heap (n - a)] ↔ leaves (heap m) [heap (m - a)] := by
        have := range a mem
        exact ⟨fun h => not_not.1 fun no => alike n m ⟨a, mem, by omega, h, no⟩,
          fun h => not_not.1 fun no => alike m n ⟨a, mem, by omega, h, no⟩⟩
      refine .intro (fun o move => ?_) (rule.congr fun w => ?_)
      · obtain ⟨a, mem, rfl⟩ := only _ _ (inOne_one.1 move)
        exact ⟨_, options a mem⟩
      simp only [List.mem_map, List.mem_filter, decide_eq_true_eq, inOne_one, Nat.add_right_cancel_iff]
      refine ⟨fun ⟨a, ⟨mem, move⟩, e⟩ => ⟨_, (legal a mem).1 move, e ▸ options a mem⟩, ?_⟩
      rintro ⟨_, move, has⟩
      obtain ⟨a, mem, rfl⟩ := only _ _ move
      exact ⟨a, ⟨mem, (legal a mem).2 move⟩, (options a mem).unique has⟩
    exact ⟨v, has n (by omega) fun a mem => (both a mem).1,
      has (n + p) (by omega) fun a mem => (both a mem).2⟩

theorem Takes.period (h : Period V amounts s v) : period f = v :=
  have known := takes.repeats h.1
  least_eq ⟨_, _, known⟩ fun k ⟨_, _, other⟩ => Int.not_lt.1 fun lt =>
    let ⟨n, _, late, differ⟩ := h.2 k (Int.le_of_lt other.1) ⟨other.1, lt⟩
    takes.differ differ ((known.level other).2.2 n late)

theorem Takes.saltus (h : NoSaltus V amounts s p v) : saltus f = v :=
  (takes.repeats h.1).least_level.2.trans h.2.symm

theorem Takes.preperiod {first} (h : Preperiod V amounts s p first v) : preperiod first f = v := by
  obtain ⟨window, _, agree, before⟩ := h
  have known : Repeats f v p 0 := ⟨window.2.1, fun n late => by
    by_cases lt : n < s
    · obtain ⟨_, one, two⟩ := takes.agree (agree n (by omega) ⟨late, lt⟩)
      rw [takes.gives _ _ one, takes.gives _ _ two, Int.add_zero]
    · exact (takes.repeats window).2 n (by omega)⟩
  rw [Modnim.preperiod, known.least_level.2]
  refine least_eq ⟨by omega, known.least_level.1⟩ fun n ⟨_, other⟩ => Int.not_lt.1 fun lt => ?_
  obtain _ | ⟨m, _, _, differ⟩ := before
  · omega
  · exact takes.differ differ ((other.level known).2.2 m (by omega))

end Repeat

variable {N : Numerals} {q : Question} {n : Nat} {domain answer : Rel N} {G : List Int → Game}

open Classical in
/-- The sequences of outcomes have 0 for P and 1 for N. -/
theorem Has.outcome_eq {g : Game} {v} (h : Has g.question g.move g.start v) :
    (if IsP g then 0 else 1 : Int) = v := by
  have iff := h.isP
  obtain ⟨_, _, rule⟩ := h
  unfold Game.question at rule
  split at rule <;> simp only [Question.Rule] at rule <;> grind

theorem SolvesValues.known (solves : SolvesValues n domain answer G) (l) (v : Nat)
    (h : Member domain (firstOf n l) ∧ Member answer (firstOf n l ++ [(v : Int)])) :
    Has .grundy (G l).move (G l).start v := solves l h.1 v h.2

open Classical in
theorem SolvesOutcomes.known (solves : SolvesOutcomes q n domain answer G) (l) (v : Nat)
    (h : Member domain (firstOf n l) ∧ (v : Int) = if Member answer (firstOf n l) then 0 else 1)
    (outcome : q = .normal ∨ q = .misere := by simp) : Has q (G l).move (G l).start v := by
  obtain ⟨w, has, zero⟩ := solves l h.1
  obtain ⟨_, _, rule⟩ := id has
  have : w ≤ 1 := by obtain rfl | rfl := outcome <;> simp only [Question.Rule] at rule <;> omega
  exact (by grind : w = v) ▸ has

theorem Test.Is.member_sound {c : Test N} {φ l} (hc : c.Is φ) (h : Member (hc.relation n) l) :
    φ (firstOf n l) := by
  obtain ⟨ρ, rfl, holds⟩ := h
  have get t : (ρ.map Nat.cast).getD t (0 : Int) = ρ.get t := by
    simp only [Point.get, List.getD_eq_getElem?_getD, List.getElem?_map]
    cases ρ[t]? <;> rfl
  simpa only [firstOf, get] using hc.relation_sound holds

/-- A function of `n` numbers, given a part of its graph. -/
theorem Value.Is.function {args : Arguments N} {fs} (n) (graph : Rel N) (F : List Int → Int)
    (only : ∀ l v, Member graph (firstOf n l ++ [v]) → F l = v) (h : args.Is fs)
    (arity : ∀ e, firstOf n (fs e) = fs e := by exact fun _ => rfl) :
    (Value.call graph args).Is fun e => F (fs e) :=
  .call F h fun ρ v holds ⟨_, e⟩ => only _ _ ⟨_, by simp [e ▸ arity _], holds⟩

end Modnim

import Modnim.Values

/-! # Games that are the same have the same values -/

namespace Modnim

private theorem emod_eq_iff {a b n : Int} : a % n = b % n ↔ n ∣ a - b := by
  rw [Int.emod_eq_emod_iff_emod_sub_eq_zero, Int.dvd_iff_emod_eq_zero]

/-- One walk on the integers, seen on two cycles through the factors `a` and `a'`. -/
private def Alike (a n a' n' : Int) (p p' : List Int) : Prop :=
  ∃ x xs, p = (x :: xs).map (a * · % n) ∧ p' = (x :: xs).map (a' * · % n')

private theorem Alike.symm {a n a' n' p p'} (h : Alike a n a' n' p p') : Alike a' n' a n p' p :=
  let ⟨x, xs, e, e'⟩ := h; ⟨x, xs, e', e⟩

private theorem Alike.move {a n a' n' : Int} {M M' : List Int}
    (faithful : ∀ x, n ∣ a * x ↔ n' ∣ a' * x)
    (steps : ∀ s ∈ M, ¬ n ∣ s → ∃ y, n ∣ s - a * y ∧ ∃ s' ∈ M', n' ∣ s' - a' * y)
    {p p' o : List Int} (alike : Alike a n a' n' p p') (move : (kotzig M n).move p o) :
    ∃ o', (kotzig M' n').move p' o' ∧ Alike a n a' n' o o' := by
  obtain ⟨x, xs, rfl, rfl⟩ := alike
  obtain ⟨s, step, free, rfl⟩ := move
  have lands {a n s y : Int} (h : n ∣ s - a * y) :
      (((x :: xs).map (a * · % n)).headD 0 + s) % n = a * (x + y) % n := by
    rw [List.map_cons, List.headD_cons, Int.emod_add_emod, emod_eq_iff]
    exact (by grind : a * x + s - a * (x + y) = s - a * y) ▸ h
  obtain ⟨y, h, s', step', h'⟩ := steps s step fun zero =>
    free (by rw [lands (y := 0) (by simpa)]; simp)
  rw [lands h] at free ⊢
  refine ⟨_, ⟨s', step', ?_, rfl⟩, x + y, x :: xs, rfl, by rw [lands h']; rfl⟩
  rw [lands h']
  simpa only [List.mem_map, emod_eq_iff, ← Int.mul_sub, faithful] using free

theorem Same.has {M M' : List Int} {n n' : Int} (same : Same M n M' n') {q v}
    (has : Has q (kotzig M' n').move [0] v) : Has q (kotzig M n).move [0] v := by
  obtain ⟨d, d', N, u, pos, pos', rfl, rfl, dvd, dvd', ⟨w, i, unit⟩, steps⟩ := same
  have cancel {d x : Int} (pos : 0 < d) : d * N ∣ d * x ↔ N ∣ x :=
    Int.mul_dvd_mul_iff_left (by omega)
  have units x : N ∣ u * x ↔ N ∣ x :=
    ⟨fun ⟨k, _⟩ => ⟨w * k - i * x, by grind⟩, fun ⟨k, _⟩ => ⟨u * k, by grind⟩⟩
  have faithful x : d * N ∣ d * x ↔ d' * N ∣ d' * u * x := by
    rw [Int.mul_assoc, cancel pos, cancel pos', units]
  refine has.transfer (Alike (d' * u) (d' * N) d (d * N))
    (fun _ _ _ => Alike.move (fun x => (faithful x).symm) ?_)
    (fun _ _ _ alike move => (alike.symm.move faithful ?_ move).imp fun _ h => ⟨h.1, h.2.symm⟩)
    ⟨0, [], by simp, by simp⟩
  · intro s' step' nonzero
    obtain ⟨e', rfl⟩ := dvd' s' step'
    obtain ⟨s, step, k, _⟩ := (steps e' (mt (cancel pos').2 nonzero)).2
      ⟨_, step', by simp [Int.mul_ediv_cancel_left _ (Int.ne_of_gt pos')]⟩
    exact ⟨s / d, ⟨-k, by generalize s / d = e at *; grind⟩, s, step,
      by simp [Int.mul_ediv_cancel' (dvd s step)]⟩
  · intro s step nonzero
    obtain ⟨e, rfl⟩ := dvd s step
    obtain ⟨s', step', k, h⟩ := (steps (u * e) (by rwa [units, ← cancel pos])).1
      ⟨_, step, by simp [Int.mul_ediv_cancel_left _ (Int.ne_of_gt pos)]⟩
    obtain ⟨e', rfl⟩ := dvd' s' step'
    rw [Int.mul_ediv_cancel_left _ (Int.ne_of_gt pos')] at h
    exact ⟨e, by simp, _, step', k, by grind⟩

end Modnim

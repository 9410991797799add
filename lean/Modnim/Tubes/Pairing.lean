import Modnim.Tubes.Strategy

/-! # Strategies that repeat one step, and what a winning strategy shows -/

namespace Modnim

/-- If the rule wins, so does its player. -/
theorem Strategy.winsFrom.outcome {S : Strategy} {h ours} (wins : S.winsFrom h ours) :
    { kotzig S.steps S.n with misere := S.misere }.outcome (trail S.n h) (bif ours then .N else .P) := by
  have move h o : (kotzig S.steps S.n).move (trail S.n h) o ↔
      ∃ s ∈ S.steps, Free S.n h s ∧ o = trail S.n (s :: h) := by
    simp only [kotzig, trail_head, Int.emod_add_emod, Free, trail]
  induction wins with
  | stuck none =>
    rw [Bool.cond_eq_ite]
    exact .stuck fun ⟨o, m⟩ => let ⟨s, mem, free, _⟩ := (move _ o).1 m; none ⟨s, mem, free⟩
  | plays step free _ ih => exact .wins ((move ..).2 ⟨_, (S.step_mem step).1, free, rfl⟩) ih
  | waits some _ ih =>
    obtain ⟨s, mem, free⟩ := some
    exact .loses ⟨_, (move ..).2 ⟨s, mem, free, rfl⟩⟩ fun o m =>
      let ⟨s, mem, free, e⟩ := (move _ o).1 m; e ▸ ih s mem free

/-- The step `r` pairs off the cells. `Theirs` holds of the start, and wherever the second player
lands. -/
structure Pairing (M : List Int) (n r : Int) (Theirs : Int → Prop) : Prop where
  pos : 0 < n
  step : r ∈ M
  moves : ¬ n ∣ r
  start : Theirs 0
  next : ∀ c, Theirs c → ∀ s ∈ M, Theirs (s + (r + c))
  mutual' : ∀ c c', Theirs c → Theirs c' → n ∣ c + r - c' → n ∣ c' + r - c

variable {M : List Int} {n r : Int} {Theirs : Int → Prop}

theorem Pairing.wins (P : Pairing M n r Theirs) {play : List Int → Int} (same : ∀ h, play h = r) :
    Wins { steps := M, n, first := true, play } := by
  obtain ⟨k, rfl⟩ := Int.eq_succ_of_zero_lt P.pos
  let left h := (view k (trail (k + 1) h)).count false
  have falls {h s} (free : Free (k + 1) h s) : left (s :: h) < left h := by
    have lands := land_view (trail_token (k + 1) h) s
    rw [trail_head, Int.emod_add_emod, if_neg free] at lands
    exact Nat.lt_of_succ_le (by simpa [left, trail] using Nat.le_of_eq (land_some lands).2)
  suffices ∀ h p, trail (k + 1) h = h.sum % (k + 1) :: p → h.sum % (k + 1) ∉ p → Theirs h.sum →
      (∀ c, Theirs c → (c + r) % (k + 1) ∈ p → c % (k + 1) ∈ p) →
      Strategy.winsFrom { steps := M, n := k + 1, first := true, play } h true from
    this [] [] rfl nofun P.start nofun
  intro h
  induction h using (measure left).wf.induction with
  | _ h ih =>
    intro p visited fresh theirs paired
    have free : Free (k + 1) h r := by
      rw [Free, visited, List.mem_cons, emod_eq_iff_dvd, show h.sum + r - h.sum = r by omega]
      exact (·.elim P.moves fun mem => fresh (paired _ theirs mem))
    refine .plays (by simp [Strategy.step, same, P.step]) free ?_
    by_cases some : ∃ s ∈ M, Free (k + 1) (r :: h) s
    case neg => exact .stuck (S := { steps := M, n := k + 1, first := true, play }) some
    refine .waits some fun s mem free' => ih _ (Nat.lt_trans (falls free') (falls free))
      (trail (k + 1) (r :: h)) (by simp [trail, Int.add_comm]) (by simpa [Free, Int.add_comm] using free')
      (P.next _ theirs s mem) fun c also => ?_
    simp only [trail, visited, List.mem_cons, emod_eq_iff_dvd]
    rintro (same | ⟨across⟩ | old)
    · exact .inr (.inl (by rwa [Int.add_sub_add_right] at same))
    · exact .inl (Int.neg_sub .. ▸ Int.dvd_neg.2 (P.mutual' _ _ also theirs across))
    · exact .inr (.inr (paired c also old))

theorem Pairing.answer (P : Pairing M n r Theirs) {play : List Int → Int} (same : ∀ h, play h = r) :
    answer (Wins { steps := M, n, first := true, play }) = 1 ↔ (1 : Int) = 1 :=
  iff_of_true (answer_eq_one.2 (P.wins same)) rfl

theorem Pairing.valued (P : Pairing M n r Theirs) : Valued .normal M n 1 := by
  obtain ⟨k, rfl⟩ := Int.eq_succ_of_zero_lt P.pos
  obtain ⟨v, _, has⟩ := has_start (q := .normal) (M := M) k
  have := (Has.isN (g := kotzig M (k + 1)) has).1 (P.wins (play := fun _ => r) fun _ => rfl).outcome
  obtain ⟨_, _, ⟨_, rfl⟩ | ⟨_, rfl⟩⟩ := id has
  · exact ⟨1, rfl, has⟩
  · exact (this rfl).elim

theorem Pairing.oddSteps (M n r) (half whole : Int) (step : r ∈ M)
    (numbers : 0 < n ∧ 0 < half ∧ whole = 2 * half ∧ whole ∣ n) (odd : ∀ s ∈ M, whole ∣ s - half) :
    Pairing M n r (whole ∣ ·) := by
  obtain ⟨pos, _, _, even⟩ := numbers
  obtain ⟨u, _⟩ := odd r step
  have uneven : ¬ whole ∣ r := fun ⟨v, _⟩ => by
    have := Int.le_of_dvd ‹0 < half› (⟨v - u, by grind⟩ : whole ∣ half); omega
  refine ⟨pos, step, (uneven <| Int.dvd_trans even ·), Int.dvd_zero _, fun c ⟨v, _⟩ s mem => ?_,
    fun c c' ⟨v, _⟩ ⟨w, _⟩ h => ?_⟩
  · obtain ⟨w, _⟩ := odd s mem
    exact ⟨u + v + w + 1, by grind⟩
  · obtain ⟨z, _⟩ := Int.dvd_trans even h
    exact (uneven ⟨z + w - v, by grind⟩).elim

theorem Pairing.halfTurn (M n r) (c : Int) (step : r ∈ M) (numbers : 0 < n ∧ c % 2 = 1 ∧ 2 * r = c * n) :
    Pairing M n r fun _ => True := by
  obtain ⟨pos, _, _⟩ := numbers
  refine ⟨pos, step, fun ⟨u, _⟩ => ?_, trivial, by simp, fun _ _ _ _ ⟨u, _⟩ => ⟨c - u, by grind⟩⟩
  have : 2 * u = c := Int.eq_of_mul_eq_mul_left (a := n) (by omega) (by grind)
  omega

end Modnim

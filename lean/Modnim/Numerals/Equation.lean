import Modnim.Numerals.Roots
import Modnim.Sums

/-! # A candidate that satisfies a game's equation is its solution

For given rules, each condition here unfolds to a sentence that `Test` can decide. -/

namespace Modnim

/-- The moves from one position, in the shape of the rule that gives them. -/
inductive Moves (α : Type)
  | none
  | to (parts : List α)
  | or (left right : Moves α)
  | when (condition : Prop) (moves : Moves α)
  | choose (moves : Int → Moves α)

variable {α : Type}

def Moves.Any (Q : List α → Prop) : Moves α → Prop
  | .none => False
  | .to parts => Q parts
  | .or left right => left.Any Q ∨ right.Any Q
  | .when condition moves => condition ∧ moves.Any Q
  | .choose moves => ∃ k : Int, 0 ≤ k ∧ (moves k).Any Q

theorem Moves.any_iff (m : Moves α) (Q) : m.Any Q ↔ ∃ parts, m.Any (parts = ·) ∧ Q parts := by
  induction m with
  | none | to => simp [Any]
  | or _ _ left right => simp only [Any, left, right, or_and_right, exists_or]
  | when _ _ ih => simp only [Any, ih, and_assoc, exists_and_left]
  | choose _ ih =>
    simp only [Any, ih]
    exact ⟨fun ⟨k, a, l, b, c⟩ => ⟨l, ⟨k, a, b⟩, c⟩, fun ⟨l, ⟨k, a, b⟩, c⟩ => ⟨k, a, l, b, c⟩⟩

/-- The lexicographic order on the first `n` numbers, where the one that falls stays natural. -/
def Lower : Nat → List Int → List Int → Prop
  | 0, _, _ => False
  | n + 1, a, b =>
    (0 ≤ a.headD 0 ∧ a.headD 0 < b.headD 0) ∨ (a.headD 0 = b.headD 0 ∧ Lower n a.tail b.tail)

theorem lower_wf (n) : WellFounded (Lower n) := by
  induction n with
  | zero => exact ⟨fun _ => ⟨_, nofun⟩⟩
  | succ n ih =>
    refine Subrelation.wf ?_ (InvImage.wf (fun a : List Int => ((a.headD 0).toNat, a.tail))
      (Prod.lex Nat.lt_wfRel ⟨_, ih⟩).wf)
    rintro a b (_ | ⟨e, lower⟩)
    · exact .left _ _ (show (a.headD 0).toNat < (b.headD 0).toNat by omega)
    · simp only [InvImage, e]; exact .right _ lower

/-- Some positions of a game, and a measure that moves lower. -/
structure Arena (α : Type) where
  moves : α → Moves α
  Inside : α → Prop
  depth : Nat
  measure : α → List Int

namespace Arena
variable (A : Arena α)

/-- Each part is inside and lower than `p`. Without `sums` there is at most one. -/
def Fine (sums : Bool) (p : α) : List α → Prop
  | [] => True
  | [a] => A.Inside a ∧ Lower A.depth (A.measure a) (A.measure p)
  | a :: b :: rest => bif sums then
    (A.Inside a ∧ Lower A.depth (A.measure a) (A.measure p)) ∧ Fine sums p (b :: rest) else False

def Ends (sums : Bool) (p : α) : Prop := ¬ (A.moves p).Any fun parts => ¬ A.Fine sums p parts

def Lost (misere : Bool) (K : α → Prop) : List α → Prop
  | [] => bif misere then False else True
  | a :: _ => K a

/-- The equation of the P-positions `K`. -/
def Outcomes (misere : Bool) (K : α → Prop) (p : α) : Prop :=
  A.Ends false p ∧ (K p ↔ ¬ (A.moves p).Any (Lost misere K) ∧
    bif misere then (A.moves p).Any fun _ => True else True)

def Worth (V : α → Int → Prop) (v : Int) : List α → Prop
  | [] => v = 0
  | [a] => V a v
  | a :: b :: rest => ∃ x : Int, 0 ≤ x ∧ (V a x ∧
    ∃ y : Int, 0 ≤ y ∧ (v = bitXor x y ∧ Worth V y (b :: rest)))

/-- The equation of the Grundy values `V`. -/
def Values (V : α → Int → Prop) (p : α) : Prop :=
  A.Ends true p ∧ (∃ v : Int, 0 ≤ v ∧ V p v) ∧
    (∀ v : Int, 0 ≤ v → V p v → ¬ (A.moves p).Any (Worth V v)) ∧
    ∀ w : Int, 0 ≤ w → (∃ v : Int, 0 ≤ v ∧ (w < v ∧ V p v)) →
      ¬ V p w ∧ (A.moves p).Any (Worth V w)

/-- `A.moves` are the moves of `leaves`. -/
def Describes (leaves : α → List α → Prop) : Prop :=
  ∀ p parts, (A.moves p).Any (parts = ·) ↔ leaves p parts

variable {A} {leaves : α → List α → Prop}

theorem Describes.any (same : A.Describes leaves) (p Q) :
    (A.moves p).Any Q ↔ ∃ parts, leaves p parts ∧ Q parts := by
  rw [Moves.any_iff]; simp only [same p]

theorem Ends.fine {sums p parts} (ends : A.Ends sums p) (same : A.Describes leaves)
    (move : leaves p parts) : (sums = true ∨ parts.length ≤ 1) ∧
      ∀ a ∈ parts, A.Inside a ∧ InvImage (Lower A.depth) A.measure a p := by
  have fine : A.Fine sums p parts :=
    Classical.not_not.1 fun h => ends ((same.any ..).2 ⟨parts, move, h⟩)
  clear move ends
  induction parts with
  | nil => simp
  | cons a rest ih =>
    cases rest with
    | nil => exact ⟨.inr (Nat.le_refl 1), List.forall_mem_singleton.2 fine⟩
    | cons b rest =>
      cases sums
      · exact False.elim fine
      · exact ⟨.inl rfl, List.forall_mem_cons.2 ⟨fine.1, (ih fine.2).2⟩⟩

open Classical in
theorem outcomes_sound {misere K} (same : A.Describes leaves)
    (equation : ∀ p, A.Inside p → A.Outcomes misere K p) (p) (inside : A.Inside p) :
    ∃ v, Has (bif misere then .misere else .normal) (InOne leaves) [p] v ∧ (v = 0 ↔ K p) := by
  refine ⟨if K p then 0 else 1, has_of_equation (InvImage.wf A.measure (lower_wf A.depth)) A.Inside
    (fun p => if K p then 0 else 1) (fun p parts inside move => ?_) (fun p inside => ?_) p inside,
    by simp⟩
  · exact ((equation p inside).1.fine same move).imp_left (.inr <| ·.resolve_left nofun)
  have zero parts (move : leaves p parts) : (bif misere then Question.misere else .normal).worth
      (parts.map fun p => if K p then 0 else 1) = 0 ↔ Lost misere K parts := by
    match parts, ((equation p inside).1.fine same move).1 with
    | [], _ | [_], _ => cases misere <;> simp [Question.worth, nimSum, Lost]
    | _ :: _ :: _, few => simp at few
  have rule := (equation p inside).2
  simp only [same.any, ← exists_congr fun parts => and_congr_right (zero parts)] at rule
  clear zero equation
  cases misere <;> simp only [Question.Rule, cond] at rule ⊢ <;> grind

theorem values_sound {V} (same : A.Describes leaves) (equation : ∀ p, A.Inside p → A.Values V p)
    (p) (inside : A.Inside p) (v : Nat) (value : V p v) : Has .grundy (InOne leaves) [p] v := by
  let f p := Classical.epsilon fun v : Nat => V p v
  have chosen p (inside : A.Inside p) : V p (f p) :=
    let ⟨v, natural, h⟩ := (equation p inside).2.1
    Classical.epsilon_spec (p := fun v : Nat => V p v) ⟨v.toNat, Int.toNat_of_nonneg natural ▸ h⟩
  have only p (inside : A.Inside p) (v : Int) (natural : 0 ≤ v) : V p v ↔ v = f p := by
    have below w hw v hv lt h := ((equation p inside).2.2.2 w hw ⟨v, hv, lt, h⟩).1
    refine ⟨fun h => ?_, fun e => e ▸ chosen p inside⟩
    have := fun lt => below v natural (f p) (by omega) lt (chosen p inside) h
    have := fun lt => below (f p) (by omega) v natural lt h (chosen p inside)
    grind
  have worth (parts : List α) (all : ∀ a ∈ parts, A.Inside a) (v : Int) (natural : 0 ≤ v) :
      Worth V v parts ↔ v = nimSum (parts.map f) := by
    induction parts generalizing v with
    | nil => simp [Worth, nimSum]
    | cons a rest ih =>
      rw [List.forall_mem_cons] at all
      cases rest with
      | nil => simp [Worth, nimSum, only a all.1 v natural]
      | cons b rest =>
        refine ⟨fun ⟨x, hx, left, y, hy, e, right⟩ => ?_, fun e =>
          ⟨f a, by omega, chosen a all.1, nimSum ((b :: rest).map f), by omega, e,
            (ih all.2 _ (by omega)).2 rfl⟩⟩
        rw [e, (only a all.1 x hx).1 left, (ih all.2 y hy).1 right]; rfl
  have reaches p (inside : A.Inside p) (w : Nat) : (A.moves p).Any (Worth V w) ↔
      ∃ parts, leaves p parts ∧ Question.grundy.worth (parts.map f) = w :=
    (same.any ..).trans <| exists_congr fun parts => and_congr_right fun move => by
      rw [worth parts (fun a mem => (((equation p inside).1.fine same move).2 a mem).1) w (by omega),
        Int.ofNat_inj, eq_comm]; rfl
  rw [Int.ofNat_inj.1 ((only p inside v (by omega)).1 value)]
  refine has_of_equation (InvImage.wf A.measure (lower_wf A.depth)) A.Inside f
    (fun p parts inside move => ⟨.inl rfl, ((equation p inside).1.fine same move).2⟩)
    (fun p inside => ⟨fun h => ?_, fun w lt => (reaches p inside w).1 ?_⟩) p inside
  · exact (equation p inside).2.2.1 _ (by omega) (chosen p inside) ((reaches p inside _).2 h)
  · exact ((equation p inside).2.2.2 w (by omega) ⟨f p, by omega, by omega, chosen p inside⟩).2

end Arena

variable {N : Numerals}

/-- The first `n` numbers. -/
def firstOf (n : Nat) (numbers : List Int) : List Int := (List.range n).map (numbers.getD · 0)

/-- In the domain, the relation `answer` holds of the P-positions. -/
def SolvesOutcomes (q : Question) (n : Nat) (domain answer : Rel N) (G : List Int → Game) : Prop :=
  ∀ l, Member domain (firstOf n l) →
    ∃ v, Has q (G l).move (G l).start v ∧ (v = 0 ↔ Member answer (firstOf n l))

/-- In the domain, the relation `answer` holds of a position only with its Grundy value. -/
def SolvesValues (n : Nat) (domain answer : Rel N) (G : List Int → Game) : Prop :=
  ∀ l, Member domain (firstOf n l) → ∀ v : Nat,
    Member answer (firstOf n l ++ [(v : Int)]) → Has .grundy (G l).move (G l).start v

variable {q : Question} {n : Nat} {domain answer : Rel N} {G : List Int → Game}
  {args : Arguments N} {fs : List Int → List Int}

theorem SolvesOutcomes.misere (solves : SolvesOutcomes q n domain answer G) :
    SolvesOutcomes q n domain answer fun l => Modnim.misere (G l) := solves

def Test.outcome (domain answer : Rel N) (args : Arguments N) : Test N := fun yes =>
  member (domain.and fun _ => answer.signed yes) args true

private theorem outcome_is (solves : SolvesOutcomes q n domain answer G) (h : args.Is fs)
    (arity : ∀ e, firstOf n (fs e) = fs e) {φ : Game → Prop}
    (means : ∀ l v, Has q (G l).move (G l).start v → (φ (G l) ↔ v = 0)) :
    (Test.outcome domain answer args).Is fun e => φ (G (fs e)) := fun yes σ ρ holds => by
  obtain ⟨point, e, inside, sign⟩ := (Test.Is.member _ h _ _ _ holds).2 rfl
  obtain ⟨v, has, zero⟩ := solves (fs (values σ ρ)) ⟨point, e.trans (arity _).symm, inside⟩
  rw [arity, ← e, member_cast] at zero
  exact (means _ v has).trans (zero.trans (Rel.holds_signed.1 sign))

theorem Test.Is.isP (solves : SolvesOutcomes q n domain answer G) (h : args.Is fs)
    (arity : ∀ e, firstOf n (fs e) = fs e := by exact fun _ => rfl)
    (asks : ∀ l, q.decides (G l) = .true := by exact fun _ => rfl) :
    (outcome domain answer args).Is fun e => IsP (G (fs e)) :=
  outcome_is solves h arity fun l _ has => (has.decides (asks l)).1

theorem Test.Is.isN (solves : SolvesOutcomes q n domain answer G) (h : args.Is fs)
    (arity : ∀ e, firstOf n (fs e) = fs e := by exact fun _ => rfl)
    (asks : ∀ l, q.decides (G l) = .true := by exact fun _ => rfl) :
    (outcome domain answer args).not.Is fun e => IsN (G (fs e)) :=
  (outcome_is (φ := (¬ IsN ·)) solves h arity fun l _ has => by
    simp [(has.decides (asks l)).2]).not.congr (by simp)

def Rel.graph (n : Nat) (domain answer : Rel N) : Rel N :=
  (domain.rename (List.range n)).and fun _ => answer

private theorem has_of_graph (solves : SolvesValues n domain answer G) {ρ : Point} {v}
    (whole : firstOf n (ρ.map Nat.cast) = ρ.map Nat.cast)
    (holds : (Rel.graph n domain answer).holds (ρ ++ [v])) :
    Has .grundy (G (ρ.map Nat.cast)).move (G (ρ.map Nat.cast)).start v := by
  obtain ⟨inside, value⟩ := holds
  obtain rfl : n = ρ.length := by simpa [firstOf] using congrArg List.length whole
  have same : (List.range ρ.length).map (Point.get (ρ ++ [v])) = ρ :=
    List.ext_getElem (by simp) fun i _ lt => by simp [Point.get, List.getElem?_append_left, lt]
  rw [Rel.holds_rename, same] at inside
  exact solves _ ⟨ρ, whole.symm, inside⟩ v ⟨_, by simp [whole], value⟩

theorem Value.Is.grundy (solves : SolvesValues n domain answer G) (h : args.Is fs)
    (arity : ∀ e, firstOf n (fs e) = fs e := by exact fun _ => rfl) :
    (Value.call (.graph n domain answer) args).Is fun e => Modnim.grundy (G (fs e)) :=
  .call (fun l => Modnim.grundy (G l)) h fun _ _ holds ⟨_, e⟩ =>
    (has_of_graph solves (e ▸ arity _) holds).grundy

def Test.zero (a : Value N) : Test N := fun yes σ => a σ fun _ x => (Rel.eq x (.int 0)).signed yes

private theorem zero_is (solves : SolvesValues n domain answer G) (h : args.Is fs)
    (arity : ∀ e, firstOf n (fs e) = fs e) {φ : Game → Prop}
    (means : ∀ l v, Has .grundy (G l).move (G l).start v → (φ (G l) ↔ v = 0)) :
    (Test.zero (.call (.graph n domain answer) args)).Is fun e => φ (G (fs e)) :=
  fun yes σ ρ holds => by
    obtain ⟨aux, tracks, e, v, member, sign⟩ := h _ _ _ holds
    have has := has_of_graph solves (v := v) (e ▸ arity _) (by simpa [Function.comp_def] using member)
    rw [e] at has
    exact (means _ v has).trans (by simpa using sign)

theorem Test.Is.isP_of_values (solves : SolvesValues n domain answer G) (h : args.Is fs)
    (arity : ∀ e, firstOf n (fs e) = fs e := by exact fun _ => rfl)
    (asks : ∀ l, Question.grundy.decides (G l) = .true := by exact fun _ => rfl) :
    (zero (.call (.graph n domain answer) args)).Is fun e => IsP (G (fs e)) :=
  zero_is solves h arity fun l _ has => (has.decides (asks l)).1

theorem Test.Is.isN_of_values (solves : SolvesValues n domain answer G) (h : args.Is fs)
    (arity : ∀ e, firstOf n (fs e) = fs e := by exact fun _ => rfl)
    (asks : ∀ l, Question.grundy.decides (G l) = .true := by exact fun _ => rfl) :
    (zero (.call (.graph n domain answer) args)).not.Is fun e => IsN (G (fs e)) :=
  (zero_is (φ := (¬ IsN ·)) solves h arity fun l _ has => by
    simp [(has.decides (asks l)).2]).not.congr (by simp)

end Modnim

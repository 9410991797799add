import Modnim.Values
import Modnim.Periodic

/-! # Claims in one variable

A claim is evaluated on a whole arithmetic progression at once, where every number is linear. If a
decision is not the same throughout, the progression is cut into pieces. An export builds the
evaluator of its claim, and the proof that it is right, from the lemmas named `….Is.…`. -/

namespace Modnim

/-- `first`, `first + stride`, `first + 2 * stride`, … -/
structure Line where
  first : Int
  stride : Int
  deriving DecidableEq, Inhabited

def Line.at (l : Line) (u : Int) : Int := l.first + l.stride * u

/-- The terms of `l` at the places `places`. -/
def Line.along (l places : Line) : Line := ⟨l.at places.first, l.stride * places.stride⟩

@[simp] theorem Line.along_at (l p : Line) (u) : (l.along p).at u = l.at (p.at u) := by
  simp only [along, Line.at]; grind

@[simp] theorem Line.constant_at (a u) : (Line.mk a 0).at u = a := by simp [Line.at]

inductive Answer (α : Type)
  | ok (value : α)
  /-- Take each class of places mod `k` alone. -/
  | split (k : Nat)
  /-- Take each of the first `k` places alone. -/
  | peel (k : Nat)
  | unknown

def Answer.andThen {α β} (a : Answer α) (f : α → Answer β) : Answer β :=
  match a with
  | .ok v => f v
  | .split k => .split k
  | .peel k => .peel k
  | .unknown => .unknown

/-- If there is an answer, it has this property. -/
def Answer.Meets {α} (a : Answer α) (right : α → Prop) : Prop := ∀ v, a = .ok v → right v

theorem Answer.Meets.ok {α} {v : α} {right : α → Prop} (h : right v) : (Answer.ok v).Meets right :=
  fun _ e => Answer.ok.inj e ▸ h

theorem Answer.Meets.andThen {α β} {a : Answer α} {f : α → Answer β} {P Q} (first : a.Meets P)
    (rest : ∀ v, P v → (f v).Meets Q) : (a.andThen f).Meets Q := by
  cases a with
  | ok v => exact rest v (first v rfl)
  | _ => exact nofun

theorem Answer.Meets.ite {α} {c} [Decidable c] {a b : Answer α} {P} (yes : c → a.Meets P)
    (no : ¬ c → b.Meets P) : (if c then a else b).Meets P := by
  split
  · exact yes ‹_›
  · exact no ‹_›

/-- Whether the terms are natural numbers, if that is the same for all. -/
def Line.natural (l : Line) : Answer Bool :=
  if 0 ≤ l.first ∧ 0 ≤ l.stride then .ok true
  else if l.first < 0 ∧ l.stride ≤ 0 then .ok false
  else .peel (l.first.natAbs / l.stride.natAbs + 1)

theorem Line.natural_meets (l : Line) : l.natural.Meets fun b => ∀ u : Nat, 0 ≤ l.at u ↔ b := by
  refine .ite (fun h => .ok fun u => ?_) fun _ => .ite (fun h => .ok fun u => ?_) fun _ => nofun
  · have := Int.mul_nonneg h.2 (Int.natCast_nonneg u)
    simp [Line.at]; omega
  · have := Int.mul_nonpos_of_nonpos_of_nonneg h.2 (Int.natCast_nonneg u)
    simp [Line.at]; omega

/-- Goes on where all terms are natural numbers. -/
def Line.ifNatural {α} (l : Line) (next : Answer α) : Answer α :=
  l.natural.andThen fun b => if b then next else .unknown

theorem Line.ifNatural_meets {α} {l : Line} {next : Answer α} {P}
    (h : (∀ u : Nat, 0 ≤ l.at u) → next.Meets P) : (l.ifNatural next).Meets P :=
  l.natural_meets.andThen fun _ sign => .ite (fun e => h fun u => (sign u).2 e) fun _ => nofun

/-- Goes on where `c` divides the stride. -/
def Line.ifMultiple {α} (l : Line) (c : Int) (next : Answer α) : Answer α :=
  if l.stride % c = 0 then next else .split (c.natAbs / c.gcd l.stride)

theorem Line.ifMultiple_meets {α} {l : Line} {c} {next : Answer α} {P}
    (h : c ∣ l.stride → next.Meets P) : (l.ifMultiple c next).Meets P :=
  .ite (fun e => h (Int.dvd_of_emod_eq_zero e)) fun _ => nofun

def Term := Line → Answer Line

def Formula := Line → Answer Bool

def Term.Is (e : Term) (f : Int → Int) : Prop :=
  ∀ t, (e t).Meets fun l => ∀ u : Nat, f (t.at u) = l.at u

def Formula.Is (e : Formula) (φ : Int → Prop) : Prop :=
  ∀ t, (e t).Meets fun b => ∀ u : Nat, φ (t.at u) ↔ b

variable {a b : Term} {f g : Int → Int} {c d : Formula} {φ ψ : Int → Prop}

theorem Term.Is.congr (h : a.Is f) (same : ∀ t, g t = f t) : a.Is g := funext same ▸ h

theorem Formula.Is.congr (h : c.Is φ) (same : ∀ t, ψ t ↔ φ t) : c.Is ψ :=
  (funext fun t => propext (same t) : ψ = φ) ▸ h

namespace Term

def var : Term := .ok
def int (k : Int) : Term := fun _ => .ok ⟨k, 0⟩
def add (a b : Term) : Term := fun t =>
  (a t).andThen fun x => (b t).andThen fun y => .ok ⟨x.first + y.first, x.stride + y.stride⟩
def times (k : Int) (a : Term) : Term := fun t =>
  (a t).andThen fun x => .ok ⟨k * x.first, k * x.stride⟩
def div (a : Term) (k : Int) : Term := fun t =>
  (a t).andThen fun x => x.ifMultiple k (.ok ⟨x.first / k, x.stride / k⟩)
def mod (a : Term) (k : Int) : Term := fun t =>
  (a t).andThen fun x => x.ifMultiple k (.ok ⟨x.first % k, 0⟩)
def choose (c : Formula) (a b : Term) : Term := fun t =>
  (c t).andThen fun yes => bif yes then a t else b t
/-- Any operation, where its arguments are constant. -/
def apply (op : Int → Int → Int) (a b : Term) : Term := fun t =>
  (a t).andThen fun x => (b t).andThen fun y =>
    if x.stride = 0 ∧ y.stride = 0 then .ok ⟨op x.first y.first, 0⟩ else .unknown

theorem Is.var : var.Is fun t => t := fun _ => .ok fun _ => rfl

theorem Is.int (k) : (int k).Is fun _ => k := fun _ => .ok (by simp)

theorem Is.add (ha : a.Is f) (hb : b.Is g) : (a.add b).Is fun t => f t + g t := fun t =>
  (ha t).andThen fun _ x => (hb t).andThen fun _ y => .ok fun u => by
    simp only [x, y]; simp only [Line.at]; grind

theorem Is.times (k) (ha : a.Is f) : (times k a).Is fun t => k * f t := fun t =>
  (ha t).andThen fun _ x => .ok fun u => by simp only [x]; simp only [Line.at]; grind

theorem Is.neg (ha : a.Is f) : (Term.times (-1) a).Is fun t => -f t :=
  (ha.times (-1)).congr (by omega)

theorem Is.sub (ha : a.Is f) (hb : b.Is g) : (a.add (Term.times (-1) b)).Is fun t => f t - g t :=
  ha.add hb.neg

theorem Is.div (ha : a.Is f) (k) : (a.div k).Is fun t => f t / k := fun t =>
  (ha t).andThen fun _ x => Line.ifMultiple_meets fun ⟨j, e⟩ => .ok fun u => by
    simp only [x]
    by_cases zero : k = 0
    · simp [zero]
    simp only [Line.at, e, Int.mul_assoc, Int.add_mul_ediv_left _ _ zero,
      Int.mul_ediv_cancel_left _ zero]

theorem Is.mod (ha : a.Is f) (k) : (a.mod k).Is fun t => f t % k := fun t =>
  (ha t).andThen fun _ x => Line.ifMultiple_meets fun ⟨j, e⟩ => .ok fun u => by
    simp only [x]; simp [Line.at, e, Int.mul_assoc]

theorem Is.ite [∀ t, Decidable (φ t)] (hc : c.Is φ) (ha : a.Is f) (hb : b.Is g) :
    (choose c a b).Is fun t => if φ t then f t else g t := fun t =>
  (hc t).andThen fun yes h => match yes with
    | true => fun l e u => (if_pos ((h u).2 rfl)).trans (ha t l e u)
    | false => fun l e u => (if_neg (by simp [h u])).trans (hb t l e u)

theorem Is.apply (op) (ha : a.Is f) (hb : b.Is g) :
    (Term.apply op a b).Is fun t => op (f t) (g t) := fun t =>
  (ha t).andThen fun _ x => (hb t).andThen fun _ y => .ite
    (fun h => .ok fun u => by simp only [x, y]; simp [Line.at, h]) fun _ => nofun

end Term

namespace Formula

def const (value : Bool) : Formula := fun _ => .ok value
def not (c : Formula) : Formula := fun t => (c t).andThen fun x => .ok (!x)
def and (c d : Formula) : Formula := fun t => (c t).andThen fun x => bif x then d t else .ok false
def iff (c d : Formula) : Formula := fun t =>
  (c t).andThen fun x => (d t).andThen fun y => .ok (x == y)
def le (a b : Term) : Formula := fun t => (a t).andThen fun x => (b t).andThen fun y =>
  Line.natural ⟨y.first - x.first, y.stride - x.stride⟩
/-- Whether a term is in a list. One that is not constant is first taken past the whole list. -/
def mem (a : Term) (items : List Int) : Formula := fun t => (a t).andThen fun x =>
  if x.stride = 0 then .ok (x.first ∈ items)
  else if ∀ i ∈ items, (i - x.first) * x.stride < 0 then .ok false
  else .peel (items.foldr (fun i => max ((i - x.first) / x.stride).toNat) 0 + 1)

theorem Is.true : (const true).Is fun _ => True := fun _ => .ok (by simp)

theorem Is.false : (const false).Is fun _ => False := fun _ => .ok (by simp)

theorem Is.not (hc : c.Is φ) : c.not.Is fun t => ¬ φ t := fun t =>
  (hc t).andThen fun _ x => .ok fun u => by simp [x]

theorem Is.and (hc : c.Is φ) (hd : d.Is ψ) : (c.and d).Is fun t => φ t ∧ ψ t := fun t =>
  (hc t).andThen fun yes x => match yes with
    | .true => fun _ e u => by simp [x, hd t _ e u]
    | .false => .ok fun u => by simp [x]

theorem Is.imp (hc : c.Is φ) (hd : d.Is ψ) : (c.and d.not).not.Is fun t => φ t → ψ t :=
  (hc.and hd.not).not.congr (by simp)

theorem Is.or (hc : c.Is φ) (hd : d.Is ψ) : (c.not.and d.not).not.Is fun t => φ t ∨ ψ t :=
  (hc.not.imp hd).congr fun _ => Classical.or_iff_not_imp_left

theorem Is.iff (hc : c.Is φ) (hd : d.Is ψ) : (c.iff d).Is fun t => φ t ↔ ψ t := fun t =>
  (hc t).andThen fun _ x => (hd t).andThen fun _ y => .ok fun u => by simp [x, y]

theorem Is.le (ha : a.Is f) (hb : b.Is g) : (le a b).Is fun t => f t ≤ g t := fun t =>
  (ha t).andThen fun _ x => (hb t).andThen fun _ y _ e u => by
    rw [← Line.natural_meets _ _ e u]
    simp only [x, y]; simp only [Line.at, Int.sub_mul]; omega

theorem Is.lt (ha : a.Is f) (hb : b.Is g) : (Formula.le b a).not.Is fun t => f t < g t :=
  (Is.le hb ha).not.congr (by simp)

theorem Is.mem (ha : a.Is f) (items) : (mem a items).Is fun t => f t ∈ items := fun t =>
  (ha t).andThen fun l x => .ite (fun h => .ok fun u => by simp only [x]; simp [Line.at, h])
    fun _ => .ite (fun past => .ok fun u => by
      simp only [x, Bool.false_eq_true, iff_false]
      intro mem
      have := past _ mem
      have square : 0 ≤ l.stride * l.stride := Int.natAbs_mul_self ▸ Int.natCast_nonneg _
      have := Int.mul_nonneg square (Int.natCast_nonneg u)
      simp only [Line.at] at *; grind) fun _ => nofun

theorem Is.eq (ha : a.Is f) (hb : b.Is g) :
    (Formula.mem (a.add (.times (-1) b)) [0]).Is fun t => f t = g t :=
  (Is.mem (ha.sub hb) [0]).congr (by simp [Int.sub_eq_zero])

theorem Is.ne (ha : a.Is f) (hb : b.Is g) :
    (Formula.mem (a.add (.times (-1) b)) [0]).not.Is fun t => f t ≠ g t := (Is.eq ha hb).not

theorem Is.dvd (k) (ha : a.Is f) : (Formula.mem (a.mod k) [0]).Is fun t => k ∣ f t :=
  (Is.mem (ha.mod k) [0]).congr (by simp [Int.dvd_iff_emod_eq_zero])

/-- Whether the formula holds on the whole line, cutting it at most `depth` deep. -/
def covers (c : Formula) : Nat → Line → Bool
  | 0, _ => false
  | depth + 1, t => match c t with
    | .ok holds => holds
    | .split k => Nat.blt 0 k && allBelow (fun r => covers c depth (t.along ⟨r, k⟩)) k
    | .peel k =>
      allBelow (fun r => covers c depth (t.along ⟨r, 0⟩)) k && covers c depth (t.along ⟨k, 1⟩)
    | .unknown => false

theorem Is.covers (hc : c.Is φ) {depth t} (check : c.covers depth t = .true) (u : Nat) :
    φ (t.at u) := by
  induction depth generalizing t u with
  | zero => cases check
  | succ depth ih =>
    have piece {p : Line} (h : c.covers depth (t.along p) = .true) (w : Nat) (e : p.at w = u) :
        φ (t.at u) := by simpa [e] using ih h w
    unfold Formula.covers at check
    split at check
    next e => exact (hc t _ e u).2 check
    next k _ =>
      simp only [Bool.and_eq_true, Nat.blt_eq, allBelow_iff] at check
      exact piece (check.2 _ (Nat.mod_lt u check.1)) (u / k)
        (by simp [Line.at, Int.emod_add_mul_ediv])
    next k _ =>
      simp only [Bool.and_eq_true, allBelow_iff] at check
      by_cases early : u < k
      · exact piece (check.1 u early) 0 (by simp)
      · exact piece check.2 (u - k) (by simp [Line.at]; omega)
    next => cases check

/-- The checker of claims in one variable is sound. -/
theorem Is.always (hc : c.Is φ) (least : Int) (check : c.covers 1000 ⟨least, 1⟩ = .true) (t : Int)
    (le : least ≤ t) : φ t := by
  have := hc.covers check (t - least).toNat
  rwa [show Line.at _ _ = t by simp [Line.at]; omega] at this

theorem Is.once (hc : c.Is φ) (check : c.covers 1000 ⟨0, 1⟩ = .true) : φ 0 :=
  hc.always 0 check 0 (Int.le_refl 0)

end Formula

/-- The terms of a table at the places `l`. -/
def Periodic.on (table : Periodic) (l : Line) : Answer Line := l.ifNatural <|
  if l.stride = 0 then .ok ⟨table.get l.first.toNat, 0⟩
  else Line.ifNatural ⟨l.first - table.start, l.stride⟩ <| l.ifMultiple table.period <|
    .ok ⟨table.get l.first.toNat, table.saltus * (l.stride / table.period)⟩

theorem Periodic.on_meets (table : Periodic) (l : Line) :
    (table.on l).Meets fun m => ∀ u : Nat, ∃ k : Nat, l.at u = k ∧ m.at u = table.get k := by
  refine Line.ifNatural_meets fun natural => .ite (fun h => .ok fun u => ?_) fun moves =>
    Line.ifNatural_meets fun late => Line.ifMultiple_meets fun divides => .ok fun u => ?_
  · have := natural 0
    exact ⟨l.first.toNat, by simp [Line.at, h] at this ⊢; omega, by simp⟩
  · have first := late 0
    have rising : 0 ≤ l.stride := Int.not_lt.1 fun falls => by
      have := natural (l.first.toNat + 1)
      have := Int.mul_le_mul_of_nonneg_right (show l.stride ≤ -1 by omega)
        (Int.natCast_nonneg (l.first.toNat + 1))
      simp only [Line.at] at *; omega
    obtain ⟨stride, e⟩ := Int.eq_ofNat_of_zero_le rising
    obtain ⟨j, rfl⟩ := Int.natCast_dvd_natCast.1 (e ▸ divides)
    have pos : 0 < table.period := Nat.pos_of_ne_zero fun zero => moves (by simp [e, zero])
    simp only [Line.at, Int.natCast_zero, Int.mul_zero, e] at first ⊢
    refine ⟨l.first.toNat + table.period * (j * u), by simp [Int.mul_assoc]; omega, ?_⟩
    rw [table.get_add pos (by omega), Int.natCast_mul, Int.mul_ediv_cancel_left _ (by omega)]
    simp [Int.mul_assoc]

/-- The term gives the value of each game of a family. -/
def Term.Answers (e : Term) (q : Question) (g : Int → Game) : Prop :=
  ∀ t, (e t).Meets fun l => ∀ u : Nat,
    ∃ v : Nat, l.at u = v ∧ Has q (g (t.at u)).move (g (t.at u)).start v

namespace Term.Answers
variable {q : Question} {G : Int → Game}

theorem grundy (h : a.Answers .grundy G) : a.Is fun t => grundy (G t) := fun t l e u =>
  let ⟨_, value, has⟩ := h t l e u; value ▸ has.grundy

theorem misere (h : a.Answers q G) : a.Answers q fun t => misere (G t) := h

private theorem zero (h : a.Answers q G)
    (means : ∀ t v, Has q (G t).move (G t).start v → (φ t ↔ v = 0)) :
    (Formula.mem a [0]).Is φ := fun t => (h t).andThen fun l x b e u => by
  obtain ⟨v, value, has⟩ := x u
  have := Formula.Is.mem Term.Is.var [0] l b e u
  simp only [means _ v has, ← this, value, List.mem_singleton]; omega

theorem isP (h : a.Answers q G) (asks : ∀ t, q.decides (G t) = true := by exact fun _ => rfl) :
    (Formula.mem a [0]).Is fun t => IsP (G t) :=
  h.zero fun t _ has => (has.decides (asks t)).1

theorem isN (h : a.Answers q G) (asks : ∀ t, q.decides (G t) = true := by exact fun _ => rfl) :
    (Formula.mem a [0]).not.Is fun t => IsN (G t) :=
  (h.zero (φ := fun t => ¬ IsN (G t)) fun t _ has => by simp [(has.decides (asks t)).2]).not.congr
    (by simp)

end Term.Answers
end Modnim

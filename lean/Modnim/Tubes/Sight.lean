import Modnim.Tubes.Loop
import Modnim.Strategies

/-! # The rule of a strategy, on numbers that are only partly known

`none` is "cannot tell". An export builds the evaluator of its rule, and the proof that it is right,
from the lemmas named `….Is.…`. -/

namespace Modnim

/-- A number within bounds that is `residue` mod `modulus`. Modulus 0 makes it exact. -/
structure Count where
  least : Int
  most : Option Int
  (residue modulus : Int)
  deriving DecidableEq, Hashable

def Count.Holds (c : Count) (v : Int) : Prop :=
  c.least ≤ v ∧ (∀ most ∈ c.most, v ≤ most) ∧ c.modulus ∣ v - c.residue

def Count.exact (v : Int) : Count := ⟨v, v, v, 0⟩

theorem Count.holds_exact (v) : (exact v).Holds v := by simp [Holds, exact]

/-- A lower bound for a multiple of the number. -/
def Count.bound (c : Count) (factor : Int) : Option Int :=
  if 0 ≤ factor then some (factor * c.least) else c.most.map (factor * ·)

theorem Count.Holds.bound {c : Count} {v k b} (h : c.Holds v) (e : c.bound k = some b) : b ≤ k * v := by
  unfold Count.bound at e
  split at e
  · exact Option.some.inj e ▸ Int.mul_le_mul_of_nonneg_left h.1 ‹_›
  · obtain ⟨most, mem, rfl⟩ := Option.map_eq_some_iff.1 e
    exact Int.mul_le_mul_of_nonpos_left (by omega) (h.2.1 most mem)

/-- Multiples of the size, of the rings left behind and of the turns had, and a constant. -/
structure Mix where
  (size rings turns constant : Int)
  deriving DecidableEq, Hashable

def Mix.int (k : Int) : Mix := ⟨0, 0, 0, k⟩

def Mix.plus (f : Mix) (k : Int) (g : Mix) : Mix :=
  ⟨f.size + k * g.size, f.rings + k * g.rings, f.turns + k * g.turns, f.constant + k * g.constant⟩

/-- A position, as the rule's player meets it. -/
structure Scene where
  (n rings : Int) (history : List Int)

def Mix.at (f : Mix) (S : Scene) : Int :=
  f.size * S.n + f.rings * S.rings + f.turns * (turn S.history - 1) + f.constant

@[simp] theorem Mix.int_at (k S) : (int k).at S = k := by simp [int, Mix.at]
@[simp] theorem Mix.plus_at (f k g S) : (plus f k g).at S = f.at S + k * g.at S := by
  simp only [plus, Mix.at]; grind

structure Sight where
  (size rings turns : Count)
  /-- The rings at hand. -/
  room : Int
  last : Int
  travelled : Mix
  free : Int → Option Bool

structure Sight.Fits (V : Sight) (S : Scene) : Prop where
  size : V.size.Holds S.n
  rings : V.rings.Holds S.rings
  turns : V.turns.Holds (turn S.history - 1)
  room : S.rings + V.room ≤ S.n
  last : V.last = Modnim.last S.history
  travelled : V.travelled.at S = Modnim.travelled S.history
  free : ∀ d (b : Bool), V.free d = some b → (Free S.n S.history d ↔ b)

namespace Sight
variable (V : Sight)

def bounded (f : Mix) : Bool :=
  (V.size.bound f.size).any fun a => (V.rings.bound f.rings).any fun b =>
    (V.turns.bound f.turns).any fun c => 0 ≤ a + b + c + f.constant

/-- Whether `f` is surely not negative. -/
def natural (f : Mix) : Bool :=
  V.bounded f || f.rings < 0 && V.bounded (f.plus f.rings ⟨1, -1, 0, -V.room⟩)

def le (f g : Mix) : Option Bool :=
  if V.natural (g.plus (-1) f) then true
  else if V.natural ((f.plus (-1) g).plus 1 (.int (-1))) then false else none

/-- The remainder by `m`; or by 0, which is the number itself. -/
def remainder (f : Mix) (m : Int) : Option Int :=
  if m ∣ f.size * V.size.modulus ∧ m ∣ f.rings * V.rings.modulus ∧ m ∣ f.turns * V.turns.modulus then
    some ((f.size * V.size.residue + f.rings * V.rings.residue + f.turns * V.turns.residue +
      f.constant) % m)
  else none

def modSize (f : Mix) : Option Mix :=
  match V.remainder ⟨1, 0, 0, 0⟩ 0, V.remainder f 0 with
  | some n, some v => Mix.int (v % n)
  | _, _ => ([-1, 0, 1].map fun k => { f with size := k }).find? fun rest =>
    V.natural rest && V.natural (Mix.plus ⟨1, 0, 0, -1⟩ (-1) rest)

variable {V} {S : Scene} (fits : V.Fits S) {f g : Mix}
include fits

theorem Fits.natural (h : V.natural f = true) : 0 ≤ f.at S := by
  have bounded {f} (h : V.bounded f = true) : 0 ≤ f.at S := by
    simp only [Sight.bounded, Option.any_eq_true, decide_eq_true_eq] at h
    obtain ⟨_, a, _, b, _, c, _⟩ := h
    have := fits.size.bound a
    have := fits.rings.bound b
    have := fits.turns.bound c
    unfold Mix.at; omega
  simp only [Sight.natural, Bool.or_eq_true, Bool.and_eq_true, decide_eq_true_eq] at h
  obtain h | ⟨negative, h⟩ := h
  · exact bounded h
  have := bounded h
  have slack : 0 ≤ Mix.at ⟨1, -1, 0, -V.room⟩ S := by have := fits.room; simp [Mix.at]; omega
  have := Int.mul_nonpos_of_nonpos_of_nonneg (Int.le_of_lt negative) slack
  simp only [Mix.plus_at] at *; omega

theorem Fits.le {b : Bool} (h : V.le f g = some b) : f.at S ≤ g.at S ↔ b := by
  unfold Sight.le at h
  split at h
  · have := fits.natural ‹_›; cases h; simp at *; omega
  split at h <;> cases h
  have := fits.natural ‹_›; simp at *; omega

theorem Fits.remainder {m r} (h : V.remainder f m = some r) : f.at S % m = r := by
  unfold Sight.remainder at h
  split at h <;> cases h
  next known =>
    obtain ⟨⟨a, _⟩, ⟨b, _⟩, c, _⟩ := known
    obtain ⟨u, _⟩ := fits.size.2.2
    obtain ⟨v, _⟩ := fits.rings.2.2
    obtain ⟨w, _⟩ := fits.turns.2.2
    exact emod_eq_iff_dvd.2 ⟨a * u + b * v + c * w, by unfold Mix.at; grind⟩

theorem Fits.exact {r} (h : V.remainder f 0 = some r) : f.at S = r := by simpa using fits.remainder h

theorem Fits.modSize (h : V.modSize f = some g) : f.at S % S.n = g.at S := by
  unfold Sight.modSize at h
  split at h
  next size value => cases h; rw [fits.exact value, ← fits.exact size]; simp [Mix.at, Mix.int]
  next =>
    have ⟨low, high⟩ := Bool.and_eq_true_iff.1 (List.find?_some h :)
    have high := fits.natural high
    rw [← Int.emod_eq_of_lt (b := S.n) (fits.natural low) (by rw [Mix.plus_at, Mix.at] at high; grind)]
    obtain ⟨k, _, rfl⟩ := List.mem_map.1 (List.mem_of_find?_eq_some h)
    exact emod_eq_iff_dvd.2 ⟨f.size - k, by simp only [Mix.at]; grind⟩

end Sight

def Guess := Sight → Option Mix
def Hunch := Sight → Option Bool

def Guess.Is (a : Guess) (f : Int → List Int → Int) : Prop :=
  ∀ V S l, V.Fits S → a V = some l → f S.n S.history = l.at S

def Hunch.Is (c : Hunch) (φ : Int → List Int → Prop) : Prop :=
  ∀ V S (b : Bool), V.Fits S → c V = some b → (φ S.n S.history ↔ b)

variable {a b : Guess} {c d : Hunch} {f g : Int → List Int → Int} {φ ψ : Int → List Int → Prop}

namespace Guess

def const (l : Mix) : Guess := fun _ => l
def plus (a : Guess) (k : Int) (b : Guess) : Guess := fun V => (a V).bind fun x => (b V).map (x.plus k)
def reduce (a : Guess) (m : Int) (out : Int → Int) : Guess := fun V =>
  (a V).bind fun x => (V.remainder x m).map fun r => .int (out r)
def modSize (a : Guess) : Guess := fun V => (a V).bind V.modSize
def choose (c : Hunch) (a b : Guess) : Guess := fun V => (c V).bind (bif · then a V else b V)

@[macro_inline] def Is.evaluator (_ : a.Is f) : Guess := a

theorem Is.congr (h : a.Is f) (same : ∀ n h, g n h = f n h) : a.Is g :=
  (funext fun n => funext (same n) : g = f) ▸ h

theorem Is.int (k) : (const (.int k)).Is fun _ _ => k := fun _ _ _ _ e => by cases e; simp
theorem Is.size : (const ⟨1, 0, 0, 0⟩).Is fun n _ => n := fun _ _ _ _ e => by cases e; simp [Mix.at]
theorem Is.turn : (const ⟨0, 0, 1, 1⟩).Is fun _ h => turn h := fun _ _ _ _ e => by
  cases e; simp [Mix.at]
theorem Is.last : Is (fun V => some (.int V.last)) fun _ h => last h := fun _ _ _ fits e => by
  cases e; simp [fits.last]
theorem Is.travelled : Is (fun V => some V.travelled) fun _ h => travelled h := fun _ _ _ fits e => by
  cases e; exact fits.travelled.symm

theorem Is.plus (ha : a.Is f) (k) (hb : b.Is g) : (a.plus k b).Is fun n h => f n h + k * g n h := by
  simp only [Is, Guess.plus, Option.bind_eq_some_iff, Option.map_eq_some_iff]
  rintro V S _ fits ⟨_, x, _, y, rfl⟩
  simp [ha V S _ fits x, hb V S _ fits y]

theorem Is.add (ha : a.Is f) (hb : b.Is g) : (a.plus 1 b).Is fun n h => f n h + g n h :=
  (ha.plus 1 hb).congr (by simp)
theorem Is.sub (ha : a.Is f) (hb : b.Is g) : (a.plus (-1) b).Is fun n h => f n h - g n h :=
  (ha.plus (-1) hb).congr (by omega)
theorem Is.times (k) (ha : a.Is f) : ((const (.int 0)).plus k a).Is fun n h => k * f n h :=
  ((Is.int 0).plus k ha).congr (by simp)
theorem Is.neg (ha : a.Is f) : ((const (.int 0)).plus (-1) a).Is fun n h => -f n h :=
  (ha.times (-1)).congr (by omega)

theorem Is.reduce (ha : a.Is f) (m out) : (a.reduce m out).Is fun n h => out (f n h % m) := by
  simp only [Is, Guess.reduce, Option.bind_eq_some_iff, Option.map_eq_some_iff]
  rintro V S _ fits ⟨_, x, _, y, rfl⟩
  simp [ha V S _ fits x, fits.remainder y]

theorem Is.mod (ha : a.Is f) (m) : (a.reduce m id).Is fun n h => f n h % m := ha.reduce m id
theorem Is.div (ha : a.Is f) (m) : (a.reduce 0 (· / m)).Is fun n h => f n h / m :=
  (ha.reduce 0 (· / m)).congr (by simp)

theorem Is.modSize (ha : a.Is f) : a.modSize.Is fun n h => f n h % n := fun V S _ fits e =>
  let ⟨_, x, y⟩ := Option.bind_eq_some_iff.1 e
  (congrArg (· % S.n) (ha V S _ fits x)).trans (fits.modSize y)

theorem Is.ite [∀ n h, Decidable (φ n h)] (hc : c.Is φ) (ha : a.Is f) (hb : b.Is g) :
    (choose c a b).Is fun n h => if φ n h then f n h else g n h := fun V S l fits e => by
  obtain ⟨_ | _, test, e⟩ := Option.bind_eq_some_iff.1 e
  · simpa [hc V S _ fits test] using hb V S l fits e
  · simpa [hc V S _ fits test] using ha V S l fits e

end Guess

namespace Hunch

def const (value : Bool) : Hunch := fun _ => value
def not (c : Hunch) : Hunch := fun V => (c V).map (!·)
def and (c d : Hunch) : Hunch := fun V => match c V, d V with
  | some false, _ | _, some false => false
  | some true, some true => true
  | _, _ => none
def or (c d : Hunch) : Hunch := (c.not.and d.not).not
def le (a b : Guess) : Hunch := fun V => (a V).bind fun x => (b V).bind (V.le x)
def eq (a b : Guess) : Hunch := (le a b).and (le b a)
def mem (a : Guess) (items : List Int) : Hunch :=
  items.foldr (fun k rest => (eq a (.const (.int k))).or rest) (const false)
def free (a : Guess) : Hunch := fun V => (a V).bind fun x => (V.remainder x 0).bind V.free

theorem Is.congr (h : c.Is φ) (same : ∀ n h, ψ n h ↔ φ n h) : c.Is ψ :=
  fun V S b fits e => (same ..).trans (h V S b fits e)

theorem Is.true : (const true).Is fun _ _ => True := fun _ _ _ _ e => by cases e; simp
theorem Is.false : (const false).Is fun _ _ => False := fun _ _ _ _ e => by cases e; simp

theorem Is.not (hc : c.Is φ) : c.not.Is fun n h => ¬ φ n h := fun V S _ fits e => by
  obtain ⟨_, x, rfl⟩ := Option.map_eq_some_iff.1 e
  simp [hc V S _ fits x]

theorem Is.and (hc : c.Is φ) (hd : d.Is ψ) : (c.and d).Is fun n h => φ n h ∧ ψ n h :=
  fun V S _ fits e => by
    have := (hc V S · fits)
    have := (hd V S · fits)
    unfold Hunch.and at e
    split at e <;> cases e <;> simp_all

theorem Is.or (hc : c.Is φ) (hd : d.Is ψ) : (c.or d).Is fun n h => φ n h ∨ ψ n h :=
  (hc.not.and hd.not).not.congr (by grind)
theorem Is.imp (hc : c.Is φ) (hd : d.Is ψ) : (c.not.or d).Is fun n h => φ n h → ψ n h :=
  (hc.not.or hd).congr (by grind)
theorem Is.iff (hc : c.Is φ) (hd : d.Is ψ) :
    ((c.not.or d).and (d.not.or c)).Is fun n h => φ n h ↔ ψ n h :=
  ((hc.imp hd).and (hd.imp hc)).congr fun _ _ => iff_def

theorem Is.le (ha : a.Is f) (hb : b.Is g) : (le a b).Is fun n h => f n h ≤ g n h := by
  simp only [Is, Hunch.le, Option.bind_eq_some_iff]
  rintro V S _ fits ⟨_, x, _, y, e⟩
  rw [ha V S _ fits x, hb V S _ fits y, fits.le e]

theorem Is.lt (ha : a.Is f) (hb : b.Is g) : (Hunch.le b a).not.Is fun n h => f n h < g n h :=
  (Is.le hb ha).not.congr (by simp)
theorem Is.eq (ha : a.Is f) (hb : b.Is g) : (eq a b).Is fun n h => f n h = g n h :=
  ((Is.le ha hb).and (.le hb ha)).congr (by omega)
theorem Is.ne (ha : a.Is f) (hb : b.Is g) : (Hunch.eq a b).not.Is fun n h => f n h ≠ g n h :=
  (Is.eq ha hb).not

theorem Is.mem (ha : a.Is f) (items) : (mem a items).Is fun n h => f n h ∈ items := by
  induction items with
  | nil => exact Is.false.congr (by simp)
  | cons k _ ih => exact ((Is.eq ha (.int k)).or ih).congr (by simp)

theorem Is.dvd (k) (ha : a.Is f) : (Hunch.mem (a.reduce k id) [0]).Is fun n h => k ∣ f n h :=
  (Is.mem (ha.mod k) [0]).congr (by simp [Int.dvd_iff_emod_eq_zero])

theorem Is.free (ha : a.Is f) : (free a).Is fun n h => Free n h (f n h) := by
  simp only [Is, Hunch.free, Option.bind_eq_some_iff]
  rintro V S _ fits ⟨_, x, _, y, e⟩
  rw [ha V S _ fits x, fits.exact y, fits.free _ _ e]

end Hunch
end Modnim

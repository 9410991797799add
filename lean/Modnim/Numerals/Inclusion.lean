import Modnim.Numerals.Machine

/-! # States that accept no more than others

A set of states need not hold them, which keeps the subset construction small. -/

namespace Modnim
variable {N : Numerals}

/-- Whether `below` relates only states of which the first accepts no more than the second. -/
@[inline] def Dfa.orders (D : Dfa) (N : Numerals) (size : Nat) (below : Nat → Nat → Bool) : Bool :=
  let letters := N.radix ^ D.tracks.length
  allBelow (n := size) fun p => allBelow (n := size) fun q => !below p q ||
    (!D.accepts p || D.accepts q) && allBelow (fun l => below (D.next p l) (D.next q l)) letters

@[inline] def entry (size : Nat) (table : ByteArray) (p q : Nat) : Bool :=
  p.blt size && q.blt size && table.get! (p * size + q) != 0

/-- The largest table that passes that check. It is not trusted. -/
def Dfa.inclusions (D : Dfa) (size : Nat) : ByteArray := Id.run do
  let mut table := ByteArray.emptyWithCapacity (size * size)
  for p in [0:size] do
    for q in [0:size] do table := table.push (!D.accepts p || D.accepts q).toUInt8
  repeat
    let mut changed := false
    for i in [0:size * size] do
      let (p, q) := (size - 1 - i / size, i % size)
      if entry size table p q &&
          !allBelow (fun l => entry size table (D.next p l) (D.next q l)) D.letters then
        table := table.set! (p * size + q) 0
        changed := true
    if !changed then break
  return table

theorem Dfa.orders_sound {D : Dfa} {size table} (check : D.orders N size (entry size table) = true)
    {p q i ρ} (below : entry size table p q = true) (fits : Fits N i ρ)
    (accepts : (D.machine N).run N p i ρ = true) : (D.machine N).run N q i ρ = true := by
  simp only [orders, allBelow_iff] at check
  induction i generalizing p q ρ <;>
    have := check p (by simp_all [entry]) q (by simp_all [entry]) <;>
    simp only [below, Bool.not_true, Bool.false_or, Bool.and_eq_true, allBelow_iff] at this
  next => simp_all [Machine.run, machine]
  next i ih =>
    exact ih (this.2 _ (letter_spec D.tracks (c := column N i ρ) fun t => N.digit_lt (fits t)).1)
      (fits_lower i ρ) accepts

/-- The members that are below no other. -/
@[specialize] def highest (below : Nat → Nat → Bool) : List Nat → List Nat → List Nat
  | [], kept => kept
  | s :: rest, kept =>
    highest below rest (bif kept.any (below s) then kept else s :: kept.filter (!below · s))

theorem exists_highest {below : Nat → Nat → Bool} {P : Nat → Prop}
    (rises : ∀ s t, below s t = true → P s → P t) (l kept) :
    (∃ s ∈ highest below l kept, P s) ↔ (∃ s ∈ l, P s) ∨ ∃ s ∈ kept, P s := by
  induction l generalizing kept with
  | nil => simp [highest]
  | cons a l ih =>
    simp only [highest, ih, Bool.cond_eq_ite, List.any_eq_true]
    split <;> grind

end Modnim

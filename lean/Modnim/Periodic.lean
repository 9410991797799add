import Modnim.Numbers

/-! # Sequences that repeat in the end -/

namespace Modnim

structure Periodic where
  start : Nat
  period : Nat
  /-- The first `start + period` terms. -/
  marks : Numbers
  /-- What each period adds. -/
  saltus : Nat := 0
  deriving Inhabited

def Periodic.get (table : Periodic) (k : Nat) : Nat :=
  if k < table.start then table.marks.get k
  else table.marks.get (table.start + (k - table.start) % table.period) +
    table.saltus * ((k - table.start) / table.period)

theorem Periodic.get_add (table : Periodic) (pos : 0 < table.period) {k} (late : table.start ≤ k)
    (j) : table.get (k + table.period * j) = table.get k + table.saltus * j := by
  rw [get, get, if_neg (by omega), if_neg (by omega), Nat.sub_add_comm late,
    Nat.add_mul_mod_self_left, Nat.add_mul_div_left _ _ pos, Nat.mul_add, Nat.add_assoc]

end Modnim

import Lean.Elab.Deriving.ToExpr
import Modnim.Kotzig.Search

/-! # Writing out what a search has found

`found% e` runs `e` while the file is elaborated, and stands for the result as a literal. So the
kernel checks hints without searching for them. -/

namespace Modnim
open Lean

def Numbers.toArray (table : Numbers) : Array Nat :=
  let size := match table with
    | .packed width bits => bits.log2 / width + 1
    | .array items => items.size
    | .nibbles bytes => 2 * bytes.size
    | .pairs bytes => bytes.size / 2
  (Array.range size).map table.get

instance : ToExpr Numbers where
  toTypeExpr := mkConst ``Numbers
  toExpr table :=
    let items := table.toArray
    let width := (items.foldl max 0).log2 + 1
    mkApp2 (mkConst ``Numbers.packed) (mkRawNatLit width)
      (mkRawNatLit (items.foldr (fun item bits => bits <<< width + item) 0))

deriving instance ToExpr for Automaton
deriving instance ToExpr for Case
deriving instance ToExpr for Gate
deriving instance ToExpr for Wiring
deriving instance ToExpr for Stage
deriving instance ToExpr for Hints
deriving instance ToExpr for Lap
deriving instance ToExpr for Proof
deriving instance ToExpr for Periodic

macro "found% " e:term : term => `(by_elab return Lean.toExpr $e)

end Modnim

import Lean.Elab.Command
import Lean.Util.CollectAxioms

/-! # Saying what a theorem rests on -/

namespace Modnim
open Lean Elab Command

/-- `#record label trust name` prints one line on a theorem. It fails unless `#print axioms` bears
out `trust`: Lean's three standard ones for `"kernel"`, and otherwise also those of evaluations. -/
elab "#record " label:str trust:str name:ident : command => do
  let name ← liftCoreM (realizeGlobalConstNoOverloadWithInfo name)
  let others := (← collectAxioms name).filter (· ∉ [``propext, ``Classical.choice, ``Quot.sound])
  let evaluates (other : Name) := match other with
    | .str (.str (.str _ "_native") tactic) _ => tactic == trust.getString
    | _ => false
  unless others.all evaluates && others.isEmpty == (trust.getString == "kernel") do
    throwError "{name} is not by {trust.getString}: besides the standard axioms it uses {others}"
  logInfo s!"{label.getString}\t{trust.getString}\t{name}"

end Modnim

//! What each built-in takes and gives.

use super::shape::{Kind, Type};
use super::wanted::Wanted;
use super::{Checked, Checker};
use crate::builtin::{Fold, Function};
use crate::mistakes::BARS;
use crate::syntax::Expr;

impl Checker<'_> {
    pub(super) fn builtin(&mut self, function: Function, arguments: &[Expr]) -> Checked {
        use Function::*;
        use Wanted::{Game, Number, Numbers};
        let [number, condition, game] = [Kind::Number, Kind::Condition, Kind::Game].map(Type::from);
        // The last of the wanted types serves for all further arguments.
        let (wanted, result): (&[Wanted], _) = match function {
            Fold(_) => (&[Numbers], number),
            Len => (&[Wanted::List], number),
            Abs | Floor | Ceil | V2 | Popcount | Isqrt | Log2 | Binomial | Valuation | Sqrt
            | Phi | PCount | MiserePCount | Turn | Last | At | Travelled => (&[Number], number),
            Odd | Even | IsSquare | IsPrime | IsIn(_) | Divides | Free | Wins => {
                (&[Number], condition)
            }
            Digits | Zeckendorf | History => (&[Number], number.listed()),
            PPositions | MiserePPositions => (&[Number], number.listed().listed()),
            Best => (&[], Kind::Best.into()),
            Kotzig => {
                let (steps, size) = arguments.split_at(arguments.len() - 1);
                self.expect_all(steps, Numbers)?;
                return self.expect_all(size, Number).map(|()| game);
            }
            ModularNim => (&[Number, Numbers], game),
            Nim => (&[Numbers], game),
            Misere | After => (&[Game, Numbers], game),
            Legal => (&[Game, Numbers], condition),
            Options => (&[Game], game.listed()),
            IsP | IsN | Same => (&[Game], condition),
            Grundy => (&[Game], number),
            Heaps | Tuples => {
                self.expect(&arguments[0], Number)?;
                return Ok(self.ordered(&arguments[1])?.listed());
            }
            Subsets => {
                let list = self.ordered(&arguments[0])?;
                return self
                    .expect_all(&arguments[1..], Number)
                    .map(|()| list.listed());
            }
            Sorted | Distinct => return self.ordered(&arguments[0]),
            Append | Replace => {
                let item = self.expect(&arguments[0], Wanted::List)?.item();
                let (index, new) = arguments[1..].split_at(usize::from(function == Replace));
                self.expect_all(index, Number)?;
                return Ok(item.or(&Type::any_of(&self.infer_all(new)?)).listed());
            }
            ExtendedNim | Repetition(_) => unreachable!("{function:?} has a node of its own"),
        };
        for (place, argument) in arguments.iter().enumerate() {
            let (found, wanted) = (self.infer(argument)?, wanted[place.min(wanted.len() - 1)]);
            self.fit(argument, &found, wanted).map_err(|error| match (function, found.kind()) {
                (Divides, Some(Kind::Condition)) => error.hint(BARS),
                (IsN, Some(Kind::Number)) => error.hint(
                    "`N` asks who wins a game such as `Γ(1, 2; n)`; the natural numbers are `ℕ`",
                ),
                (IsP | Grundy, Some(Kind::Number)) => {
                    error.hint("name a game in the brackets, as in `P(Γ(1, 2; n))`, or leave them out for the file's own")
                }
                _ => error,
            })?;
        }
        Ok(result)
    }

    /// A list whose items are put in order.
    fn ordered(&mut self, list: &Expr) -> Checked {
        let found = self.expect(list, Wanted::List)?;
        self.fit(list, &found, Wanted::Plain)?;
        Ok(found.item().listed())
    }

    pub(super) fn quantifier(&mut self, fold: Fold, parts: &[Expr]) -> Checked {
        let (wanted, result) = match fold {
            Fold::All | Fold::Any => (Wanted::Condition, Kind::Condition),
            Fold::Count => (Wanted::Condition, Kind::Number),
            _ => (Wanted::Number, Kind::Number),
        };
        let (lists, body) = parts.split_at(parts.len() - 1);
        self.binding(lists, |this| this.expect(&body[0], wanted))?;
        Ok(result.into())
    }
}

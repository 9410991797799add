//! `item for x in list if condition`: a list, or the options of a rule.

use super::folds::MOST_PENDING;
use super::lists::{too_long, weigh};
use super::{Evaluated, Evaluator};
use crate::error::Span;
use crate::limits::{LIST, LIST_DEPTH, descend};
use crate::oracle::Halt;
use crate::syntax::Expr;
use crate::value::Value;

impl<'a> Evaluator<'a> {
    pub(super) fn comprehension(&mut self, parts: &'a [Expr], span: Span) -> Evaluated {
        let (lists, rest) = parts.split_at(parts.len() - 2);
        let (mut items, mut room, mut pending) = (Vec::new(), LIST, 0);
        let mut add = |this: &mut Self| {
            if this.truth(&rest[0])? {
                let value = this.eval(&rest[1])?;
                let value = this.held(value, rest[1].span)?;
                let left =
                    (room.checked_sub(1)).and_then(|room| weigh(&value, LIST_DEPTH - 1, room));
                room = left.ok_or_else(|| too_long(span))?;
                items.push(value);
            }
            Ok(())
        };
        let ended = self.for_each_choice(lists, &mut |this| match add(this) {
            // Going on finds more games that will be needed, so that they are solved together.
            Err(Halt::Pending) if pending < MOST_PENDING => {
                pending += 1;
                Ok(())
            }
            added => added,
        });
        // What a later item ran into does not count until the earlier ones are known.
        if pending > 0 {
            return Err(Halt::Pending);
        }
        ended.map(|()| Value::List(items.into()))
    }

    /// Calls `visit` on the item for each choice of the variables that meets the condition.
    pub(super) fn for_each_binding(
        &mut self,
        parts: &'a [Expr],
        visit: &mut dyn FnMut(&mut Self, &'a Expr) -> Evaluated<()>,
    ) -> Evaluated<()> {
        let (lists, rest) = parts.split_at(parts.len() - 2);
        self.for_each_choice(lists, &mut |this| match this.truth(&rest[0])? {
            true => visit(this, &rest[1]),
            false => Ok(()),
        })
    }

    fn for_each_choice(
        &mut self,
        lists: &'a [Expr],
        visit: &mut dyn FnMut(&mut Self) -> Evaluated<()>,
    ) -> Evaluated<()> {
        let Some((list, inner)) = lists.split_first() else {
            return visit(self);
        };
        let items = self.sequence_of(list)?;
        self.see_list(list, items.len() == 0);
        for item in items.cursor() {
            self.spend(1, list.span)?;
            self.locals.push(item);
            let visited = match inner {
                [] => visit(self),
                _ => descend(|| self.for_each_choice(inner, visit)),
            };
            self.locals.pop();
            visited?;
        }
        Ok(())
    }
}

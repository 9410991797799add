//! The values of the heaps 0, 1, 2, … in one game.

use super::Rules;
use super::all_but::AllBut;
use super::hexadecimal::Hexadecimal;
use super::octal::Octal;
use super::subtraction::Subtraction;
use crate::vector::Instructions;
use crate::{Budget, Convention, Outcome, Reservation, Undecided};

/// The Grundy values, or the misère outcomes, of the heaps 0, 1, 2, … as far as they have been computed.
///
/// In a game that splits heaps, a value above 65,535 is [`Undecided::TooLarge`].
#[derive(Debug)]
pub struct Table {
    rules: Rules,
    convention: Convention,
    values: Vec<u32>,
    method: Method,
    instructions: Instructions,
    memory: Option<Reservation>,
}

/// Each adds some values at a call, few enough for the budget to be checked in between. Whatever it keeps
/// beside the values, it can work out again from them.
#[derive(Debug)]
enum Method {
    Subtraction(Subtraction),
    AllBut(AllBut),
    Octal(Box<Octal>),
    Hexadecimal(Box<Hexadecimal>),
}

impl Table {
    /// The largest heap that a table can reach.
    pub const MAX_HEAP: u64 = (1 << 31) - 1;

    /// An empty table of Grundy values.
    pub fn grundy(rules: Rules) -> Table {
        let method = match &rules {
            Rules::Subtraction(set) => Method::Subtraction(Subtraction::of_set(set)),
            Rules::AllBut(set) => Method::AllBut(AllBut::new(set)),
            Rules::Code(code) => match code.most_heaps() {
                0 | 1 => Method::Subtraction(Subtraction::of_code(code)),
                2 => Method::Octal(Box::new(Octal::new(code))),
                _ => Method::Hexadecimal(Box::new(Hexadecimal::new(code))),
            },
        };
        Table {
            rules,
            method,
            instructions: Instructions::best(),
            convention: Convention::Normal,
            values: Vec::new(),
            memory: None,
        }
    }

    /// An empty table of misère outcomes: 0 for P and 1 for N. There is none for rules that
    /// [split](Rules::splits), because the outcomes of the parts do not decide that of a sum.
    pub fn misere(rules: Rules) -> Option<Table> {
        (!rules.splits()).then(|| Table {
            convention: Convention::Misere,
            ..Table::grundy(rules)
        })
    }

    /// The game.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The values so far, by heap size.
    pub fn values(&self) -> &[u32] {
        &self.values
    }

    /// The value of a heap of `n`, if the table has reached it.
    pub fn get(&self, n: u64) -> Option<u32> {
        self.values.get(usize::try_from(n).ok()?).copied()
    }

    /// Who wins a heap of `n` under the table's convention, if the table has reached it.
    pub fn outcome(&self, n: u64) -> Option<Outcome> {
        self.get(n)
            .map(|value| if value == 0 { Outcome::P } else { Outcome::N })
    }

    /// About how many options it has read, a set of 64 counting as one. Unlike a clock, this is the same on
    /// every machine and for any number of threads.
    pub fn work(&self) -> u64 {
        let each = |amounts: usize| (amounts as u64 + 1) * self.values.len() as u64;
        match &self.method {
            Method::Subtraction(game) => each(game.largest_value() as usize),
            Method::AllBut(game) => each(game.excluded.len()),
            Method::Octal(game) => game.work,
            Method::Hexadecimal(game) => game.work,
        }
    }

    /// Continues from `values`, which an earlier table of the same rules and kind had for the heaps from `first`.
    /// They are trusted, up to the first that is too large to be one. Those it has already stay, and it takes none
    /// that would leave a gap.
    pub fn resume(
        &mut self,
        first: usize,
        values: &[u32],
        budget: &Budget,
    ) -> Result<(), Undecided> {
        let known = self.values.len().checked_sub(first);
        if let Some(more) = known.and_then(|known| values.get(known..)) {
            let len = first + values.len();
            self.make_room(len, budget)?;
            let most = match &self.method {
                _ if self.convention == Convention::Misere => 1,
                Method::Subtraction(game) => game.largest_value(),
                Method::AllBut(_) => len as u32,
                Method::Octal(_) | Method::Hexadecimal(_) => u16::MAX.into(),
            };
            (self.values).extend(more.iter().take_while(|&&value| value <= most));
        }
        Ok(())
    }

    /// Computes the values of all heaps up to `n`.
    ///
    /// If the budget ends first, the values so far stay and a later call goes on from them.
    ///
    /// Long octal runs share their work with the current rayon pool, and this thread may run the pool's other
    /// jobs while it waits. So do not call it while holding a lock that one of them takes.
    pub fn extend_to(&mut self, n: u64, budget: &Budget) -> Result<(), Undecided> {
        while self.get(n).is_none() {
            self.advance(n, budget)?;
        }
        Ok(())
    }

    /// One step of [`extend_to`](Table::extend_to), for a caller that shows progress or saves in between. A step
    /// may add no value, and one that fails may add some.
    pub fn advance(&mut self, n: u64, budget: &Budget) -> Result<(), Undecided> {
        if n > Table::MAX_HEAP {
            return Err(Undecided::TooLarge("a heap has fewer than 2^31 tokens"));
        }
        let len = n as usize + 1;
        if self.values.len() < len {
            budget.check()?;
            self.make_room(len, budget)?;
            let (values, misere) = (&mut self.values, self.convention == Convention::Misere);
            match &mut self.method {
                Method::Subtraction(game) => game.advance(values, len, misere, self.instructions),
                Method::AllBut(game) => game.advance(values, len, misere),
                Method::Octal(game) => game.advance(values, len, self.instructions, budget)?,
                Method::Hexadecimal(game) => game.advance(values)?,
            }
        }
        Ok(())
    }

    /// Accounts for `len` values, and for what the method keeps beside them.
    fn make_room(&mut self, len: usize, budget: &Budget) -> Result<(), Undecided> {
        let len = len.max(self.values.len());
        let beside = match &self.method {
            Method::Subtraction(_) => 0,
            Method::AllBut(_) => AllBut::bytes(len),
            Method::Octal(game) => game.bytes(len),
            Method::Hexadecimal(game) => game.bytes(),
        };
        let bytes = len.saturating_mul(size_of::<u32>()).saturating_add(beside);
        match &mut self.memory {
            Some(memory) => memory.resize(bytes)?,
            None => self.memory = Some(budget.reserve(bytes)?),
        }
        (self.values.try_reserve(len - self.values.len())).map_err(|_| Undecided::Memory)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::one_heap::Amounts;

    #[test]
    fn the_portable_instructions_give_the_same_values() {
        let codes = ["0.6", "0.16", "0.56", "0.106", "4.7"];
        let codes = codes.map(|code| Rules::Code(code.parse().unwrap()));
        let sets = [&[8, 21, 40][..], &[9, 10, 11, 30, 77]];
        let sets = sets.map(|set| Rules::Subtraction(Amounts::new(set.iter().copied()).unwrap()));
        for rules in codes.into_iter().chain(sets) {
            let values = |instructions| {
                let mut table = Table::grundy(rules.clone());
                table.instructions = instructions;
                table.extend_to(8000, &Budget::default()).unwrap();
                table.values
            };
            let same = values(Instructions::PORTABLE) == values(Instructions::best());
            assert!(same, "{rules}");
        }
    }
}

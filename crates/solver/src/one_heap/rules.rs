//! The three kinds of rules, and the options of a heap by their definition.

use std::fmt;

use smallvec::{SmallVec, smallvec};

use super::Code;

/// The heaps that a move leaves, from the smallest up. None is empty.
pub type Heaps = SmallVec<[u64; 3]>;

/// A game that is played on a heap of tokens.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Rules {
    /// Take an amount in the set.
    Subtraction(Amounts),
    /// Take any positive amount outside the set.
    AllBut(Amounts),
    /// Take and break, as the code allows.
    Code(Code),
}

/// A finite set of positive amounts. It prints as `1, 3, 4`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Amounts(Box<[u32]>);

/// Why some numbers are not [`Amounts`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum AmountsError {
    /// One is zero or negative.
    #[error("an amount to take must be positive, and {0} is not")]
    NotPositive(i64),
    /// One is above [`Amounts::MAX`].
    #[error("an amount to take is at most {max}, and {0} is more", max = Amounts::MAX)]
    TooLarge(i64),
}

impl Amounts {
    /// The largest amount.
    pub const MAX: u32 = 1 << 30;

    /// The set of these numbers, in any order and with any repeats. It may be empty.
    pub fn new(amounts: impl IntoIterator<Item = i64>) -> Result<Self, AmountsError> {
        let checked = |amount: i64| match u32::try_from(amount) {
            Ok(amount @ 1..=Amounts::MAX) => Ok(amount),
            _ if amount <= 0 => Err(AmountsError::NotPositive(amount)),
            _ => Err(AmountsError::TooLarge(amount)),
        };
        let mut amounts = (amounts.into_iter().map(checked)).collect::<Result<Vec<_>, _>>()?;
        amounts.sort_unstable();
        amounts.dedup();
        Ok(Amounts(amounts.into()))
    }

    /// The amounts, from the least up.
    pub fn as_slice(&self) -> &[u32] {
        &self.0
    }

    fn contains(&self, amount: u64) -> bool {
        u32::try_from(amount).is_ok_and(|amount| self.0.binary_search(&amount).is_ok())
    }
}

impl Rules {
    /// The version of the rules, for stores of results.
    pub const VERSION: u32 = 1;

    /// Whether a move can leave more than one heap.
    pub fn splits(&self) -> bool {
        matches!(self, Rules::Code(code) if code.most_heaps() > 1)
    }

    /// The options of a heap of `n`, each once, by the amount taken. Taking the whole heap leaves an empty list.
    ///
    /// They are made as they are read, since a code that leaves three heaps has about n²/12 for each such digit.
    pub fn options(&self, n: u64) -> Box<dyn Iterator<Item = Heaps> + '_> {
        let one = |rest| (rest > 0).then_some(rest).into_iter().collect();
        match self {
            Rules::Subtraction(set) => {
                let rests = set.0.iter().map_while(move |&s| n.checked_sub(s.into()));
                Box::new(rests.map(one))
            }
            Rules::AllBut(set) => {
                let amounts = (1..=n).filter(|&amount| !set.contains(amount));
                Box::new(amounts.map(move |amount| one(n - amount)))
            }
            Rules::Code(code) => Box::new((code.digits().iter().zip(0..=n)).flat_map(
                move |(&digit, taken)| {
                    let counts = (0..4).filter(move |count| digit >> count & 1 == 1);
                    counts.flat_map(move |count| partitions(n - taken, count, 1))
                },
            )),
        }
    }
}

/// The ways to lay `total` tokens in `count` heaps of at least `least`.
fn partitions(total: u64, count: u64, least: u64) -> Box<dyn Iterator<Item = Heaps>> {
    match count {
        0 => Box::new((total == 0).then(Heaps::new).into_iter()),
        1 => Box::new((total >= least).then(|| smallvec![total]).into_iter()),
        _ => Box::new((least..=total / count).flat_map(move |first| {
            partitions(total - first, count - 1, first).map(move |mut heaps| {
                heaps.insert(0, first);
                heaps
            })
        })),
    }
}

impl fmt::Display for Amounts {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut comma = "";
        for amount in &self.0 {
            write!(f, "{comma}{amount}")?;
            comma = ", ";
        }
        Ok(())
    }
}

impl fmt::Display for Rules {
    /// The game's name and settings, with no heap: `subtraction(1, 3, 4)`, `all_but(2)`, `octal(0.77)`.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Rules::Subtraction(set) => write!(f, "subtraction({set})"),
            Rules::AllBut(set) => write!(f, "all_but({set})"),
            Rules::Code(code) => write!(f, "octal({code})"),
        }
    }
}

//! What makes lemmas well formed.

use crate::claim::formula::{Question, Term};
use crate::claim::lemma::{Asked, Chart, Counter, Guard, Lemma, Lemmas, Pairing, Tube};
use crate::error::{Result, require};

const MAX_LEMMAS: usize = 1024;
const MAX_LAPS: usize = 16;
/// The most for a move's rings or rows, a stride, or either number of a counter.
const MAX_NUMBER: u32 = 1 << 20;

impl Term {
    /// Whether it is made of constants, variables, sums and multiples alone.
    pub fn is_linear(&self) -> bool {
        match self {
            Self::Int(_) | Self::Var(_) => true,
            Self::Sum(terms) => terms.iter().all(Self::is_linear),
            Self::Times(_, term) => term.is_linear(),
            _ => false,
        }
    }

    /// The value of a linear term where the variables `names` have `values`, if it fits.
    pub fn linear_value(&self, names: &[String], values: &[u128]) -> Option<i64> {
        let value = |term: &Self| term.linear_value(names, values);
        match self {
            Self::Int(constant) => Some(*constant),
            Self::Var(name) => (*values.get(names.iter().position(|it| it == name)?)?)
                .try_into()
                .ok(),
            Self::Sum(terms) => {
                (terms.iter()).try_fold(0i64, |sum, it| sum.checked_add(value(it)?))
            }
            Self::Times(factor, term) => value(term)?.checked_mul(*factor),
            _ => None,
        }
    }
}

impl Lemmas {
    pub(super) fn validate(&self) -> Result<()> {
        require!(
            self.pair.iter().all(Term::is_linear) && self.lemmas.len() <= MAX_LEMMAS,
            Malformed,
            "the pair must be linear, and there are at most {MAX_LEMMAS} lemmas"
        );
        let mut lemmas = self.lemmas.iter().enumerate();
        lemmas.try_for_each(|(index, lemma)| {
            (lemma.validate()).map_err(|error| error.within(format_args!("lemma {index}")))
        })
    }
}

impl Lemma {
    /// The question that the lemma answers, if it is about a game.
    pub fn about(&self) -> Option<&Asked> {
        match self {
            Self::Pairing { about, .. } | Self::Tube { about, .. } => Some(about),
            _ => None,
        }
    }

    fn validate(&self) -> Result<()> {
        let steps = (self.about().and_then(Asked::board)).map_or(0, |(steps, _)| steps.len());
        match self {
            Self::Multiple(..) | Self::Divisor(_) => {}
            Self::Residues(m) => {
                require!((1..=64).contains(m), Malformed, "residues are mod 1 to 64")
            }
            Self::Coprime(d) => require!(*d >= 2, Wrong, "{d} may divide coprime numbers"),
            Self::Line([p, q]) => {
                require!(
                    num_integer::gcd(*p, *q) == 1,
                    Wrong,
                    "{p} and {q} are not coprime"
                );
            }
            Self::Pairing { about, step, by } => {
                require!(*step < steps, Malformed, "there is no step {step}");
                let is_for_first = match about {
                    Asked::Value(question, _) => *question == Question::Normal,
                    Asked::Wins(it) => it.first && !it.misere && it.play.is_linear(),
                };
                require!(
                    is_for_first,
                    Wrong,
                    "a pairing is one step for the first player, in normal play"
                );
                require!(
                    matches!(by, Pairing::OddSteps(1..))
                        || matches!(by, Pairing::HalfTurn(c) if c % 2 != 0),
                    Wrong,
                    "this step pairs a vertex with itself"
                );
            }
            Self::Tube { about, chart, tube } => {
                tube.validate(about)?;
                require!(
                    tube.moves.len() == steps,
                    Malformed,
                    "each step needs a move"
                );
                let is_unimodular = |Chart { along, round }: Chart| {
                    let [[a, b], [p, q]] = [along, round].map(|form| form.map(i128::from));
                    (a * q - b * p).abs() == 1
                };
                require!(
                    chart.is_some() == matches!(about, Asked::Value(..))
                        && chart.is_none_or(is_unimodular),
                    Wrong,
                    "a value needs a chart of determinant 1 or −1, and a strategy has none"
                );
            }
        }
        Ok(())
    }
}

impl Tube {
    /// The most cells that the zone may have.
    pub const MAX_CELLS: usize = 120;

    pub(crate) fn validate(&self, about: &Asked) -> Result<()> {
        let rings = 2 * usize::from(self.zone) + 1;
        require!(
            (1..=8).contains(&self.width)
                && self.twist < self.width
                && self.moves.len() <= 9
                && self.ahead <= self.zone
                && usize::from(self.kept) <= rings
                && rings * usize::from(self.width) <= Self::MAX_CELLS,
            Malformed,
            "the tube's width, twist, moves or zone are past their limits"
        );
        let is_small =
            |it: Counter| it.exact <= MAX_NUMBER && (1..=MAX_NUMBER).contains(&it.modulus);
        require!(
            self.lengths.from >= 1
                && (1..=MAX_NUMBER).contains(&self.lengths.by)
                && is_small(self.turns)
                && is_small(self.rings)
                && (self.moves.iter().flatten()).all(|it| it.unsigned_abs() <= MAX_NUMBER),
            Malformed,
            "lengths, strides and moduli are at least 1, and no count or move is above {MAX_NUMBER}"
        );
        require!(
            matches!(about, Asked::Value(..))
                || self.width == 1 && self.moves.iter().all(|it| it[1] == 0),
            Malformed,
            "a strategy's tube has one row"
        );
        let is_formed = |guard: &Guard| {
            let states = guard.accepts.len();
            let leads = |&(ring, to): &(u8, u32)| {
                u32::from(ring) >> self.width == 0 && (to as usize) < states
            };
            let is_row =
                |row: &Vec<(u8, u32)>| row.is_sorted_by(|a, b| a.0 < b.0) && row.iter().all(leads);
            states > 0 && guard.next.len() == states && guard.next.iter().all(is_row)
        };
        require!(
            (self.guards.iter()).all(|laps| laps.len() <= MAX_LAPS && laps.iter().all(is_formed)),
            Malformed,
            "there are at most {MAX_LAPS} laps, and a guard needs a state, with its rings in increasing order"
        );
        Ok(())
    }
}

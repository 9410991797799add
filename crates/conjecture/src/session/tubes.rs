//! A family of Kotzig's Nim as a tube, or won by a pairing.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use modnim_checker::claim::{Chart, Claim, Evidence, Formula, Game, Question, Term};
use modnim_checker::{Certified, TubeValues};
use modnim_language::{Datum, Evaluator, Method, Oracle};
use modnim_prover::lemmas::{self, Finding, Kind, Shape, tube_of};
use num_integer::{gcd, lcm};

use super::Session;
use super::proofs_of_games::Family;
use crate::conjecture::{Conjecture, Subject};
use crate::diagnostic::Diagnostic;

/// The most that the divisor of a family in one parameter may be.
const MOST_DIVISOR: i128 = 1 << 10;

/// How every member of a family lies on a tube. Nothing has checked it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TubeFamily {
    /// The variables of the terms, one for each unbounded parameter.
    pub variables: Vec<String>,
    /// The two terms that the chart combines.
    pub pair: [Term; 2],
    /// The steps along the tube and round it.
    pub chart: Chart,
    /// The cells in a ring.
    pub width: u8,
    shape: Shape,
    question: Question,
}

/// What lemmas can do for a family of Kotzig's Nim.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Shortcuts {
    /// The narrowest tube that every member is.
    pub tube: Option<TubeFamily>,
    /// The proof that pairings win every member for the first player.
    pub pairing: Option<Box<(Certified, Evidence)>>,
    /// Whether [`Session::prove`] would take far longer than these.
    pub come_first: bool,
}

/// The values of a family in one parameter, as its shortcuts suggest them. A claim made from them
/// still needs its proof.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Periodic {
    /// The least parameter.
    pub from: i64,
    /// The least one from which the values repeat.
    pub start: i64,
    /// The least period.
    pub period: i64,
    values: Vec<Option<u32>>,
}

impl Periodic {
    /// `values` go from `from` to the end of a `period`.
    fn new(from: i64, values: Vec<Option<u32>>, period: usize) -> Self {
        let before = values.len() - period;
        let cycle = &values[before..];
        let mut divisors = (1..period).filter(|&it| period.is_multiple_of(it));
        let period = divisors
            .find(|&it| cycle[it..] == cycle[..period - it])
            .unwrap_or(period);
        let last = (0..before).rfind(|&place| values[place] != values[place + period]);
        Self {
            from,
            start: from + last.map_or(0, |place| place as i64 + 1),
            period: period as i64,
            values,
        }
    }

    /// The value at `t`: 0 for P and 1 for N, or the Grundy value.
    pub fn value(&self, t: i64) -> Option<u32> {
        let early = t.min(self.start + t.checked_sub(self.start)?.rem_euclid(self.period));
        *self.values.get(usize::try_from(early - self.from).ok()?)?
    }
}

impl TubeFamily {
    fn pair_at(&self, point: &[u128]) -> Option<[i64; 2]> {
        let [x, y] = (self.pair.each_ref()).map(|it| it.linear_value(&self.variables, point));
        Some([x?, y?])
    }

    /// The twist and the length of the member at `point`.
    pub fn member(&self, point: &[u128]) -> Option<(u8, i64)> {
        let [x, y] = self.pair_at(point)?;
        let [twist, length] = [self.chart.along, self.chart.round].map(|[p, q]| {
            let whole = x
                .checked_mul(p.into())?
                .checked_add(y.checked_mul(q.into())?)?;
            whole.checked_div(gcd(x, y))
        });
        Some((twist?.rem_euclid(self.width.into()) as u8, length?))
    }
}

impl Session {
    /// The least value ≥ 1 from which `game` has a board, if it has one parameter, and else 1.
    pub fn least_parameter(&self, game: &str) -> Result<i64, Diagnostic> {
        let table = self.family(game, &|_| "1".to_owned())?;
        let (Subject::Game(expr), [_]) = (&table.subject, table.parameters()) else {
            return Ok(1);
        };
        let asker = self.scheduler.asker();
        let mut evaluator = Evaluator::new(&table.program, asker.immediate());
        let subject = evaluator.subject(&[1.into()], 0, expr, false);
        Ok(subject.map_or(1, |(_, from)| from))
    }

    /// For the game of `table`, with the parameters at `places` unbounded and the others as in `point`.
    pub fn shortcuts(&self, table: &Conjecture, point: &[Datum], places: &[usize]) -> Shortcuts {
        let asker = self.scheduler.asker();
        let lowered = Family::new(table, places).map(|it| it.lower(point, Method::Periods, &asker));
        let Ok(Ok(Ok((lowered, game, question)))) = lowered else {
            return Shortcuts::default();
        };
        let variables = lowered.claim.variables.clone();
        let is_plain = !lowered.is_shifted() && variables.len() == places.len();
        let (Game::Kotzig(steps, size), true) = (&game, is_plain) else {
            return Shortcuts::default();
        };
        let tube = tube_of(steps, size, &variables, question);
        let conclusion = match question {
            Question::Normal => Formula::P(game).negated(),
            Question::Misere => Formula::MisereP(game).negated(),
            Question::Grundy => Formula::Lt(Term::Int(0), Term::Grundy(game.into())),
        };
        let is_n = Claim {
            conclusion,
            ..lowered.claim
        };
        Shortcuts {
            come_first: variables.len() > 1 || lemmas::come_first(&is_n),
            pairing: match lemmas::prove(&is_n, None, asker.proofs().checker(), asker.budget()) {
                Ok(Finding::Holds(proof)) if question == Question::Normal => Some(proof),
                _ => None,
            },
            tube: tube.map(|(pair, chart, shape)| TubeFamily {
                variables,
                pair,
                chart,
                width: shape.width,
                shape,
                question,
            }),
        }
    }

    /// The checked values of the tubes of `family` with each of `twists`, or why there are none.
    pub fn tube_values(
        &self,
        family: &TubeFamily,
        twists: impl IntoIterator<Item = u8>,
    ) -> Result<BTreeMap<u8, Arc<TubeValues>>, String> {
        let (asker, mut solved) = (self.scheduler.asker(), BTreeMap::new());
        for twist in twists {
            if let Entry::Vacant(entry) = solved.entry(twist) {
                let (shape, question) = (family.shape.clone(), family.question);
                let kind = Kind {
                    shape,
                    twist,
                    question,
                };
                let values = asker.proofs().tube(&kind, asker.budget());
                entry.insert(values.map_err(|why| why.to_string())?);
            }
        }
        Ok(solved)
    }

    /// The values of a family in one parameter, from `from` ≥ 0 up, if it has a shortcut.
    pub fn periodic(&self, shortcuts: &Shortcuts, from: i64) -> Option<Result<Periodic, String>> {
        if shortcuts.pairing.is_some() {
            return Some(Ok(Periodic::new(from, vec![Some(1)], 1)));
        }
        let family = shortcuts
            .tube
            .as_ref()
            .filter(|_| (0..1 << 40).contains(&from))?;
        let [[x, y], [next_x, next_y]] =
            [family.pair_at(&[0])?, family.pair_at(&[1])?].map(|it| it.map(i128::from));
        // The divisor of the pair divides this. So the twist repeats, and the length grows, by it.
        let divisor =
            Some((x * next_y - y * next_x).abs()).filter(|&it| it <= MOST_DIVISOR)? as i64;
        let member = |t: i64| family.member(&[t as u128]);
        let cycle = from..from + divisor * i64::from(family.width);
        let solved = self.tube_values(family, cycle.filter_map(|t| Some(member(t)?.0)));
        Some(solved.map(|solved| {
            let each = solved.values().map(|values| values.repeats());
            let (start, period) = each.fold((1, family.width.into()), |a, b| {
                (a.0.max(b.0), lcm(a.1, b.1))
            });
            let value = |t| member(t).and_then(|(twist, length)| solved.get(&twist)?.value(length));
            let values = (from..from + (start + 1 + period) * divisor).map(value);
            Periodic::new(from, values.collect(), (period * divisor) as usize)
        }))
    }
}

//! The formula of each lemma.

use crate::claim::{Asked, Chart, Formula, Lemma, Pairing, Term, Tube};
use crate::tubes::TubeValues;

/// g, X and Y. No name of a certificate can be one of these.
pub const NAMES: [&str; 3] = ["the divisor", "first quotient", "second quotient"];

fn int(number: impl Into<i64>) -> Term {
    Term::Int(number.into())
}

pub fn at_least(term: Term, least: impl Into<i64>) -> Formula {
    Formula::Le(int(least), term)
}

fn is(term: Term, value: impl Into<i64>) -> Formula {
    Formula::Eq(term, int(value))
}

fn congruent(s: Term, t: Term, modulus: impl Into<i64>) -> Formula {
    Formula::Divides(int(modulus), s.minus(t))
}

fn combined([p, q]: [i32; 2], [x, y]: &[Term; 2]) -> Term {
    (x.clone().times(p.into())).plus(y.clone().times(q.into()))
}

/// The terms x and y.
#[derive(Clone, Copy)]
pub struct Pair<'a>(pub &'a [Term; 2]);

fn divisor() -> Term {
    Term::var(NAMES[0])
}

fn quotients() -> [Term; 2] {
    [NAMES[1], NAMES[2]].map(Term::var)
}

impl Pair<'_> {
    pub fn basis(self) -> Formula {
        let sum = combined([1, 1], &quotients());
        Formula::And(vec![at_least(divisor(), 1), at_least(sum, 1)])
    }

    /// Says each of `facts` where x and y are natural numbers and not both 0, and that gcd(0, 0) = 0.
    pub fn where_it_is_natural(self, facts: Vec<Formula>) -> Vec<Formula> {
        let [x, y] = self.0.clone();
        let sum = combined([1, 1], self.0);
        let natural = vec![
            at_least(x.clone(), 0),
            at_least(y.clone(), 0),
            at_least(sum, 1),
        ];
        let natural = Formula::And(natural);
        let zero = Formula::And(vec![is(x, 0), is(y, 0)]).implies(is(divisor(), 0));
        let facts = facts.into_iter().map(|fact| natural.clone().implies(fact));
        facts.chain([zero]).collect()
    }

    /// The true g, X and Y at one point, where they have a meaning.
    pub fn at(self, names: &[String], point: &[u128]) -> Option<Formula> {
        let [x, y] = self
            .0
            .each_ref()
            .map(|term| term.linear_value(names, point));
        let (x, y) = (x.filter(|&x| x >= 0)?, y.filter(|&y| y >= 0)?);
        let g = num_integer::gcd(x, y);
        let values = [g, x.checked_div(g)?, y.checked_div(g)?];
        let each = NAMES.into_iter().zip(values);
        Some(Formula::And(
            each.map(|(name, value)| is(Term::var(name), value))
                .collect(),
        ))
    }

    /// The formula of a lemma that is about no game.
    pub fn arithmetic(self, lemma: &Lemma) -> Formula {
        let both = |each: &dyn Fn(Term, Term) -> Formula| {
            let pairs = self.0.clone().into_iter().zip(quotients());
            Formula::And(
                pairs
                    .map(|(whole, quotient)| each(whole, quotient))
                    .collect(),
            )
        };
        match *lemma {
            Lemma::Multiple(form, c) => {
                let (whole, part) = (combined(form, self.0), combined(form, &quotients()));
                let bound = divisor().times(c.into());
                Formula::And(vec![
                    at_least(part.clone(), c).implies(Formula::Le(bound.clone(), whole.clone())),
                    Formula::Le(part, int(c)).implies(Formula::Le(whole, bound)),
                ])
            }
            Lemma::Divisor(d) => is(divisor(), d).implies(both(&|whole, part| {
                Formula::Eq(whole, part.times(d.into()))
            })),
            Lemma::Residues(m) => {
                let class = |r: u32| {
                    let products = both(&|whole, part| congruent(whole, part.times(r.into()), m));
                    congruent(divisor(), int(r), m).implies(products)
                };
                Formula::And((0..m).map(class).collect())
            }
            Lemma::Coprime(d) => both(&|_, part| Formula::Divides(int(d), part)).negated(),
            Lemma::Line([p, q]) => {
                let [x, y] = quotients();
                let on_it = Formula::Eq(x.clone().times(q.into()), y.clone().times(p.into()));
                on_it.implies(Formula::And(vec![is(x, p), is(y, q)]))
            }
            Lemma::Pairing { .. } | Lemma::Tube { .. } => Formula::TRUE,
        }
    }

    /// Where the game of `about` is `tube`, its answer is one of `values`.
    pub fn tube(
        self,
        about: &Asked,
        chart: Option<Chart>,
        tube: &Tube,
        values: &TubeValues,
        answer: &Term,
    ) -> Formula {
        let Some((steps, size)) = about.board() else {
            return Formula::TRUE;
        };
        let (along, round, length, twist) = match chart {
            Some(Chart { along, round }) => {
                let [twist, length] = [along, round].map(|form| combined(form, &quotients()));
                (
                    combined(along, self.0),
                    combined(round, self.0),
                    length,
                    twist,
                )
            }
            None => (int(1), size.clone(), size.clone(), int(0)),
        };
        let lengths = tube.lengths;
        let mut conditions = vec![
            Formula::Eq(size.clone(), round.clone().times(tube.width.into())),
            congruent(twist, int(tube.twist), tube.width),
            at_least(length.clone(), lengths.from),
            congruent(length.clone(), int(lengths.from), lengths.by),
        ];
        conditions.extend(lengths.to.map(|to| Formula::Le(length.clone(), int(to))));
        let basis = [along, round];
        let moves = steps.iter().zip(&tube.moves);
        conditions.extend(moves.map(|(step, &it)| Formula::Eq(step.clone(), combined(it, &basis))));

        let answers = values.answers();
        let (start, period) = (answers.start(), answers.period() as i64);
        let mut places = vec![Vec::new(); 10];
        for (place, mark) in (1..).zip(answers.terms()) {
            let here = match place < start {
                true => is(length.clone(), place),
                false => Formula::And(vec![
                    at_least(length.clone(), start),
                    congruent(length.clone(), int(place), period),
                ]),
            };
            if let Some(value) = mark.value() {
                places[value as usize].push(here);
            }
        }
        let each = (0..).zip(places).filter(|(_, places)| !places.is_empty());
        let table =
            each.map(|(value, places)| Formula::Or(places).implies(is(answer.clone(), value)));
        Formula::And(conditions).implies(Formula::And(table.collect()))
    }
}

/// Where the step with the number `index` pairs off the vertices, the first player wins with it.
pub fn pairing(about: &Asked, index: usize, by: Pairing, answer: Term) -> Formula {
    let Some((steps, size)) = about.board() else {
        return Formula::TRUE;
    };
    let step = steps[index].clone();
    let mut conditions = vec![at_least(size.clone(), 1)];
    match by {
        Pairing::OddSteps(half) => {
            let whole = 2 * i64::from(half);
            conditions.push(Formula::Divides(int(whole), size.clone()));
            conditions.extend(
                steps
                    .iter()
                    .map(|step| congruent(step.clone(), int(half), whole)),
            );
        }
        Pairing::HalfTurn(c) => {
            conditions.push(Formula::Eq(
                step.clone().times(2),
                size.clone().times(c.into()),
            ));
        }
    }
    if let Asked::Wins(strategy) = about {
        conditions.push(Formula::Eq(strategy.play.clone(), step));
    }
    Formula::And(conditions).implies(is(answer, 1))
}

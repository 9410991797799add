//! From the checker's formulas to formulas over tracks.
//!
//! A term becomes a few cases, each a sum under conditions on new tracks. Tracks hold natural
//! numbers, so a result that can be negative has a case for each sign. Where a term is undefined it
//! has no case; it is for the checker to refuse a claim that needs it there.

use modnim_checker::claim::{
    Automaton, Bits, Formula, Game, Numerals, Position, Quadratic, Question, Term,
};
use num_integer::Integer;

use super::automata::{Relation, Set, Stop, System, Track};
use super::choice::{beyond, root, system};
use super::decide::{Decider, VALUE, argument, arguments};
use super::logic::{Logic, Sum};

/// More cases than this are joined into one, so that they do not multiply.
const MOST_CASES: usize = 3;

/// What the names in a formula stand for. The last of a name counts.
pub type Scope<'a> = Vec<(&'a str, Sum)>;

/// `names` for the tracks of arguments.
pub fn scope<'a>(names: impl IntoIterator<Item = &'a String>) -> Scope<'a> {
    let track = |(index, name): (usize, &'a String)| (&name[..], Sum::track(argument(index)));
    names.into_iter().enumerate().map(track).collect()
}

/// Values, for some numbers on the tracks `bound` that meet `guard`.
#[derive(Clone, Default)]
pub struct Case {
    pub bound: Vec<Track>,
    pub guard: Vec<Logic>,
    pub value: Sum,
}

impl Case {
    fn of(value: Sum) -> Self {
        Case {
            value,
            ..Case::default()
        }
    }

    /// The conditions of both, and the value of `other`.
    pub fn then(mut self, other: Case) -> Self {
        self.bound.extend(other.bound);
        self.guard.extend(other.guard);
        self.value = other.value;
        self
    }

    fn when(mut self, guard: Logic) -> Option<Self> {
        let possible = guard.as_truth() != Some(false);
        self.guard.push(guard);
        possible.then_some(self)
    }

    pub fn holds(self, logic: Logic) -> Logic {
        Logic::exists(
            self.bound,
            Logic::all(self.guard.into_iter().chain([logic])),
        )
    }
}

/// What is known of a rule, for a question.
pub enum Answer<'a> {
    /// Its P-positions, or its positions with their Grundy values.
    Known(&'a Set),
    /// The answer is on the track [`VALUE`], whatever the position: 0 for P.
    Sought,
}

pub struct Translator<'a> {
    pub decider: &'a Decider<'a>,
    pub answers: &'a dyn Fn(&str, Question) -> Option<Answer<'a>>,
}

impl<'a> Translator<'a> {
    /// For formulas that ask about no game.
    pub fn plain(decider: &'a Decider<'a>) -> Self {
        let answers = &|_: &str, _| None;
        Translator { decider, answers }
    }

    pub fn formula(&self, formula: &Formula, scope: &Scope) -> Result<Logic, Stop> {
        self.decider.sets.work.spend(8)?;
        let each = |parts: &[Formula]| -> Result<Vec<Logic>, Stop> {
            parts.iter().map(|part| self.formula(part, scope)).collect()
        };
        let compare = |left: &Term, right: &Term, test: &dyn Fn(&Sum, &Sum) -> Logic| {
            let pairs = self.pairs(left, right, scope)?.into_iter();
            Ok(Logic::any(pairs.map(|(left, case)| {
                let test = test(&left, &case.value);
                case.holds(test)
            })))
        };
        Ok(match formula {
            Formula::Eq(left, right) => return compare(left, right, &Logic::equal),
            Formula::Le(left, right) => return compare(left, right, &Logic::at_most),
            Formula::Lt(left, right) => return compare(left, right, &Logic::less),
            Formula::Divides(divisor, multiple) => {
                let mut cases = Vec::new();
                for (divisor, case) in self.pairs(divisor, multiple, scope)? {
                    let relation = match divisor.as_constant() {
                        Some(0) => Relation::Zero,
                        Some(divisor) => Relation::MultipleOf(divisor.saturating_abs()),
                        None => return Err(beyond(formula, "the divisor is not a constant")),
                    };
                    let test = Logic::linear(case.value.clone(), relation);
                    cases.push(case.holds(test));
                }
                Logic::any(cases)
            }
            Formula::Not(inner) => self.formula(inner, scope)?.negated(),
            Formula::And(parts) => Logic::all(each(parts)?),
            Formula::Or(parts) => Logic::any(each(parts)?),
            Formula::Iff(left, right) => {
                let (left, right) = (self.formula(left, scope)?, self.formula(right, scope)?);
                Logic::Differ(left.negated().into(), right.into())
            }
            Formula::Exists(names, body) => {
                let (tracks, scope) = self.bind(names, scope);
                Logic::exists(tracks, self.formula(body, &scope)?)
            }
            Formula::Forall(names, body) => {
                let (tracks, scope) = self.bind(names, scope);
                Logic::exists(tracks, self.formula(body, &scope)?.negated()).negated()
            }
            Formula::Accepts(automaton, terms) => {
                self.needs(automaton.numerals, formula)?;
                let (case, values) = self.all(terms, scope)?;
                case.holds(
                    self.decider
                        .apply(&self.automaton(automaton, terms.len())?, &values),
                )
            }
            Formula::P(Game::Rule(position)) => self.is_p(position, Question::Normal, scope)?,
            Formula::MisereP(Game::Rule(position)) => {
                self.is_p(position, Question::Misere, scope)?
            }
            _ => {
                return Err(beyond(
                    formula,
                    "it is not about a game with rules on heaps",
                ));
            }
        })
    }

    /// New tracks for `names`, and `scope` with them.
    pub fn bind<'s>(&self, names: &'s [String], scope: &Scope<'s>) -> (Vec<Track>, Scope<'s>) {
        let tracks: Vec<Track> = names.iter().map(|_| self.decider.fresh()).collect();
        let new = names
            .iter()
            .zip(&tracks)
            .map(|(name, &track)| (&name[..], Sum::track(track)));
        let scope = scope.iter().cloned().chain(new).collect();
        (tracks, scope)
    }

    /// The values of `terms`, under one set of conditions.
    pub fn all(&self, terms: &[Term], scope: &Scope) -> Result<(Case, Vec<Sum>), Stop> {
        let (mut all, mut values) = (Case::default(), Vec::new());
        for term in terms {
            all = all.then(self.joined(self.term(term, scope)?, true));
            values.push(all.value.clone());
        }
        Ok((all, values))
    }

    fn is_p(&self, position: &Position, question: Question, scope: &Scope) -> Result<Logic, Stop> {
        let answer = self.answer(position, question)?;
        let (case, mut values) = self.all(&position.arguments, scope)?;
        // The Grundy value, if the set has a track for one.
        values.push(Sum::default());
        Ok(match answer {
            Answer::Known(set) => case.holds(self.decider.apply(set, &values)),
            Answer::Sought => Logic::equal(&Sum::track(VALUE), &Sum::default()),
        })
    }

    fn answer(&self, position: &Position, question: Question) -> Result<Answer<'a>, Stop> {
        let game = Game::Rule(position.clone());
        (self.answers)(&position.rule, question)
            .ok_or_else(|| beyond(&game, "its value is needed to say what the moves are"))
    }

    /// Each case of `left` with each of `right`: the left value, and a case with the right one.
    fn pairs(&self, left: &Term, right: &Term, scope: &Scope) -> Result<Vec<(Sum, Case)>, Stop> {
        Ok(self.crossed(self.term(left, scope)?, self.term(right, scope)?))
    }

    fn crossed(&self, left: Vec<Case>, right: Vec<Case>) -> Vec<(Sum, Case)> {
        let few = |cases: Vec<Case>| match cases.len() > MOST_CASES {
            true => vec![self.joined(cases, false)],
            false => cases,
        };
        let (left, right) = (few(left), few(right));
        let pair = |a: &Case, b: &Case| (a.value.clone(), a.clone().then(b.clone()));
        left.iter()
            .flat_map(|a| right.iter().map(move |b| pair(a, b)))
            .collect()
    }

    /// One case for all of `cases`; only for their values from 0 up, if that is `enough`.
    fn joined(&self, mut cases: Vec<Case>, enough: bool) -> Case {
        if cases.len() == 1 {
            return cases.remove(0);
        }
        let mut joined = Case::default();
        joined.bound.push(self.decider.fresh());
        joined.value = Sum::of(&joined.bound);
        if !enough && !cases.iter().all(|case| case.value.is_natural()) {
            let (above, below) = (joined.value, self.decider.fresh());
            let zero = |sum: &Sum| Logic::equal(sum, &Sum::default());
            joined
                .guard
                .push(Logic::any([zero(&above), zero(&Sum::track(below))]));
            joined.bound.push(below);
            joined.value = above.minus(&Sum::track(below));
        }
        let equal = |case: Case| {
            let equal = Logic::equal(&case.value, &joined.value);
            case.holds(equal)
        };
        let either = Logic::any(cases.into_iter().map(equal));
        joined.guard.push(either);
        joined
    }

    /// The last number of the member of `set` that starts with `values`.
    pub fn function(&self, set: &Set, values: &[Sum]) -> Case {
        let track = self.decider.fresh();
        let values = [values, &[Sum::track(track)]].concat();
        Case {
            bound: vec![track],
            guard: vec![self.decider.apply(set, &values)],
            value: Sum::track(track),
        }
    }

    /// The triples (a, b, a ∘ b).
    pub fn bits(&self, operation: Bits) -> Result<Set, Stop> {
        let result = |a, b| match operation {
            Bits::Xor => a ^ b,
            Bits::And => a & b,
            Bits::Or => a | b,
        };
        let allowed = |column: u32| result(column & 1, column >> 1 & 1) == column >> 2;
        self.decider.sets.bitwise(&self.last_tracks(3), &allowed)
    }

    /// Tracks for a function's set, whose copies [`Decider::apply`] will then put last.
    fn last_tracks(&self, count: usize) -> Vec<Track> {
        (0..count as Track)
            .map(|index| 3 * VALUE + (index << 36))
            .collect()
    }

    pub fn term(&self, term: &Term, scope: &Scope) -> Result<Vec<Case>, Stop> {
        let sets = self.decider.sets;
        sets.work.spend(8)?;
        let through = |set: Set, terms: &[&Term]| -> Result<Vec<Case>, Stop> {
            let terms: Vec<Term> = terms.iter().map(|&term| term.clone()).collect();
            let (case, values) = self.all(&terms, scope)?;
            Ok(vec![case.then(self.function(&set, &values))])
        };
        let tracks = self.last_tracks(3);
        Ok(match term {
            Term::Int(constant) => vec![Case::of(Sum::constant(*constant))],
            Term::Var(name) => match scope.iter().rfind(|entry| entry.0 == name) {
                Some(entry) => vec![Case::of(entry.1.clone())],
                None => return Err(beyond(term, "it is not a variable here")),
            },
            Term::Sum(terms) => {
                let mut cases = vec![Case::default()];
                for term in terms {
                    let add = |(left, case): (Sum, Case)| Case {
                        value: case.value.plus(1, &left),
                        ..case
                    };
                    cases = self
                        .crossed(cases, self.term(term, scope)?)
                        .into_iter()
                        .map(add)
                        .collect();
                }
                cases
            }
            Term::Times(factor, inner) => {
                let scale = |case: Case| Case {
                    value: case.value.times(*factor),
                    ..case
                };
                self.term(inner, scope)?.into_iter().map(scale).collect()
            }
            Term::Div(inner, divisor @ 1..) => {
                let cases = self.term(inner, scope)?.into_iter();
                cases
                    .flat_map(|case| self.quotient(case, *divisor))
                    .collect()
            }
            Term::Mod(inner, divisor @ 1..) => {
                let cases = self.term(inner, scope)?.into_iter();
                cases.map(|case| self.remainder(case, *divisor)).collect()
            }
            Term::If(test, yes, no) => {
                let test = self.formula(test, scope)?;
                let mut cases = Vec::new();
                for (branch, test) in [(yes, test.clone()), (no, test.negated())] {
                    let branch = self.term(branch, scope)?.into_iter();
                    cases.extend(branch.filter_map(|case| case.when(test.clone())));
                }
                cases
            }
            Term::Bits(operation, left, right) => {
                self.needs(Numerals::Base(2), term)?;
                through(self.bits(*operation)?, &[left, right])?
            }
            Term::LeastPlace(numerals, inner) => {
                self.needs(*numerals, term)?;
                through(sets.least_place([tracks[0], tracks[1]])?, &[inner])?
            }
            Term::Digit(numerals, inner, place) => {
                self.needs(*numerals, term)?;
                through(
                    sets.digit([tracks[0], tracks[1], tracks[2]])?,
                    &[inner, place],
                )?
            }
            Term::Floor(number, inner) => self.floor(term, number, self.term(inner, scope)?)?,
            Term::Grundy(game) if let Game::Rule(position) = &**game => {
                match self.answer(position, Question::Grundy)? {
                    Answer::Sought => vec![Case::of(Sum::track(VALUE))],
                    Answer::Known(set) => {
                        through(set.clone(), &position.arguments.iter().collect::<Vec<_>>())?
                    }
                }
            }
            _ => return Err(beyond(term, "no automaton follows it")),
        })
    }

    fn quotient(&self, case: Case, divisor: i64) -> Vec<Case> {
        if let Some(constant) = case.value.as_constant() {
            return vec![case.then(Case::of(Sum::constant(constant.div_euclid(divisor))))];
        } else if divisor == 1 {
            return vec![case];
        }
        let track = self.decider.fresh();
        let signed = |(quotient, sign): (Sum, Logic)| {
            let rest = case.value.plus(-divisor, &quotient);
            let rounded = Case {
                bound: vec![track],
                guard: vec![
                    Logic::natural(&rest),
                    Logic::less(&rest, &Sum::constant(divisor)),
                ],
                value: quotient,
            };
            case.clone().when(sign).map(|case| case.then(rounded))
        };
        let (above, natural) = (Sum::track(track), Logic::natural(&case.value));
        let signs = [
            (above.times(-1).offset(-1), natural.clone().negated()),
            (above, natural),
        ];
        signs.into_iter().filter_map(signed).collect()
    }

    fn remainder(&self, case: Case, divisor: i64) -> Case {
        if let Some(constant) = case.value.as_constant() {
            return case.then(Case::of(Sum::constant(constant.rem_euclid(divisor))));
        }
        let track = self.decider.fresh();
        let value = Sum::track(track);
        let congruent = Logic::linear(case.value.minus(&value), Relation::MultipleOf(divisor));
        let guard = vec![congruent, Logic::less(&value, &Sum::constant(divisor))];
        let bound = vec![track];
        case.then(Case {
            bound,
            guard,
            value,
        })
    }

    /// ⌊t·`number`⌋ = ⌊(a·t + ⌊b·t·α⌋) / c⌋, where α is the root that the numerals follow.
    fn floor(&self, term: &Term, number: &Quadratic, cases: Vec<Case>) -> Result<Vec<Case>, Stop> {
        let Some((numerals, [a, b, c])) = root(number) else {
            return Err(beyond(
                term,
                "the only roots that numerals follow here are those of 2 and 5",
            ));
        };
        let common = a.gcd(&b).gcd(&c);
        let (a, b, c) = (a / common, b / common, c / common);
        let mut floors = Vec::new();
        for case in cases {
            let (whole, part) = (case.value.times(a), case.value.times(b));
            let Some(numerals) = numerals else {
                floors.push(Case {
                    value: whole,
                    ..case
                });
                continue;
            };
            self.needs(numerals, term)?;
            let tracks = self.last_tracks(2);
            let times_root = self.decider.sets.times_root(tracks[0], tracks[1])?;
            let natural = Logic::natural(&part);
            for (sign, test) in [(1, natural.clone()), (-1, natural.negated())] {
                if let Some(case) = case.clone().when(test) {
                    let mut case = case.then(self.function(&times_root, &[part.times(sign)]));
                    case.value = whole.plus(sign, &case.value).offset(sign.min(0));
                    floors.push(case);
                }
            }
        }
        Ok(floors
            .into_iter()
            .flat_map(|case| self.quotient(case, c))
            .collect())
    }

    fn needs(&self, numerals: Numerals, part: &dyn std::fmt::Display) -> Result<(), Stop> {
        let used: System = self.decider.sets.system;
        match system(numerals) == Some(used) {
            true => Ok(()),
            false => Err(beyond(
                part,
                &format!("it needs {numerals}, and the rest needs {used}"),
            )),
        }
    }

    fn automaton(&self, automaton: &Automaton, count: usize) -> Result<Set, Stop> {
        let sets = self.decider.sets;
        let radix = sets.system.radix() as u32;
        let step = |layer: usize, state: &[u32], digit: usize, next: &mut Vec<u32>| {
            let letter = state[1]
                .saturating_add((digit as u32).saturating_mul(radix.saturating_pow(layer as u32)));
            let row = automaton.next.get(state[0] as usize);
            match row.and_then(|row| row.get(letter as usize)) {
                Some(&target) if layer + 1 == count => next.extend([target, 0]),
                Some(_) => next.extend([state[0], letter]),
                None => {}
            }
        };
        if automaton.next.first().and_then(|row| row.first()) != Some(&0) {
            return Err(beyond(
                &"an automaton",
                "leading zeros must keep it at its start",
            ));
        }
        let accepts = |state: &[u32]| automaton.accepts.get(state[0] as usize) == Some(&true);
        let set = sets.unfold(arguments(count), &[0, 0], step, accepts)?;
        sets.and(&set, &sets.everything(arguments(count))?)
    }
}

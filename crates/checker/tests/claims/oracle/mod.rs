//! The meaning of a claim, by brute force.

pub mod kotzig;

use std::collections::{BTreeSet, HashMap};

use modnim_checker::claim::*;

use kotzig::Play;

/// Why a formula has no truth value here.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Missing {
    Undefined,
    /// Brute force cannot tell.
    Beyond,
}

type Value<T> = Result<T, Missing>;
type Scope<'a> = [(&'a str, i128)];

/// No heap above this is played.
const LARGEST: i128 = 400;

pub struct Oracle<'a> {
    rules: &'a [Rule],
    /// Quantifiers and choices are taken to need only the numbers below this. With 0 they are beyond it.
    reach: i128,
    positions: HashMap<(String, Vec<i128>, Question), i128>,
    heaps: HashMap<(HeapGame, Question), Vec<i128>>,
    /// What the rule of a strategy sees.
    play: Play,
}

/// Every list of `count` numbers below `reach`, in lexicographic order.
pub fn points(count: usize, reach: i128) -> Vec<Vec<i128>> {
    (0..count).fold(vec![Vec::new()], |all, _| {
        let longer =
            |point: &Vec<i128>| Vec::from_iter((0..reach).map(|x| [point, &[x][..]].concat()));
        all.iter().flat_map(longer).collect()
    })
}

pub fn answer(question: Question, options: &BTreeSet<i128>) -> i128 {
    match question {
        Question::Grundy => (0..).find(|value| !options.contains(value)).unwrap(),
        Question::Misere if options.is_empty() => 1,
        _ => options.contains(&0).into(),
    }
}

/// The answers for the heaps below `count`.
pub fn heap_answers(game: &HeapGame, question: Question, count: usize) -> Vec<i128> {
    let splits = matches!(game, HeapGame::Code(digits) if digits.iter().any(|&d| d > 3));
    if splits && question == Question::Normal {
        let values = heap_answers(game, Question::Grundy, count);
        return values.into_iter().map(|value| value.min(1)).collect();
    }
    let mut g: Vec<i128> = Vec::new();
    for n in 0..count {
        let mut options = BTreeSet::new();
        for (t, m) in (0..=n).map(|t| (t, n - t)) {
            let digit = match game {
                HeapGame::Subtraction(set) => 3 * u8::from(set.contains(&(t as u64))),
                HeapGame::AllBut(set) => 3 * u8::from(t > 0 && !set.contains(&(t as u64))),
                HeapGame::Code(digits) => digits.get(t).copied().unwrap_or(0),
                _ => unreachable!(),
            };
            if digit & if m == 0 { 1 } else { 2 } != 0 {
                options.insert(g[m]);
            }
            if digit & 4 != 0 {
                options.extend((1..=m / 2).map(|a| g[a] ^ g[m - a]));
            }
            for a in (1..=m / 3).filter(|_| digit & 8 != 0) {
                for b in a..=(m - a) / 2 {
                    options.insert(g[a] ^ g[b] ^ g[m - a - b]);
                }
            }
        }
        g.push(answer(question, &options));
    }
    g
}

/// The place values and digits of `number`, from the top.
fn digits(numerals: Numerals, mut number: i128) -> Vec<(i128, i128)> {
    let (mut places, a, b) = match numerals {
        Numerals::Base(base) => (vec![1, base.into()], base.into(), 0),
        Numerals::Fibonacci => (vec![1, 2], 1, 1),
        _ => (vec![1, 2], 2, 1),
    };
    while places[places.len() - 1] < 1 << 110 {
        places.push(a * places[places.len() - 1] + b * places[places.len() - 2]);
    }
    let mut all = Vec::new();
    for place in places.into_iter().rev() {
        all.push((place, number / place));
        number %= place;
    }
    all
}

fn exact(number: Option<i128>) -> Value<i128> {
    number
        .filter(|n| n.unsigned_abs() < 1 << 100)
        .ok_or(Missing::Beyond)
}

impl<'a> Oracle<'a> {
    pub fn new(rules: &'a [Rule], reach: i128) -> Self {
        Self {
            rules,
            reach,
            positions: HashMap::new(),
            heaps: HashMap::new(),
            play: Play::default(),
        }
    }

    pub fn claim(&mut self, claim: &'a Claim, point: &[i128]) -> Value<bool> {
        let scope = Self::with(&[], &claim.variables, point);
        Ok(!self.formula(&claim.hypothesis, &scope)? || self.formula(&claim.conclusion, &scope)?)
    }

    /// Panics if `claim` fails at a small point, and counts those at which it holds.
    pub fn confirm(&mut self, claim: &'a Claim) -> usize {
        let side = [1, 30, 7, 4]
            .get(claim.variables.len())
            .copied()
            .unwrap_or(1);
        let holds = |point: &Vec<i128>| match self.claim(claim, point) {
            Ok(true) => true,
            Err(Missing::Beyond) => false,
            other => panic!("{claim}\nis {other:?} at {point:?}"),
        };
        points(claim.variables.len(), side)
            .into_iter()
            .filter(holds)
            .count()
    }

    fn with(
        scope: &Scope<'a>,
        names: impl IntoIterator<Item = &'a String>,
        values: &[i128],
    ) -> Vec<(&'a str, i128)> {
        let more = names
            .into_iter()
            .map(String::as_str)
            .zip(values.iter().copied());
        scope.iter().copied().chain(more).collect()
    }

    fn choices(&self, names: &[String]) -> Value<Vec<Vec<i128>>> {
        Some(points(names.len(), self.reach))
            .filter(|all| !all.is_empty())
            .ok_or(Missing::Beyond)
    }

    fn formula(&mut self, formula: &'a Formula, scope: &Scope<'a>) -> Value<bool> {
        Ok(match formula {
            Formula::Eq(s, t) => self.term(s, scope)? == self.term(t, scope)?,
            Formula::Le(s, t) => self.term(s, scope)? <= self.term(t, scope)?,
            Formula::Lt(s, t) => self.term(s, scope)? < self.term(t, scope)?,
            Formula::Divides(s, t) => {
                let (s, t) = (self.term(s, scope)?, self.term(t, scope)?);
                t.checked_rem(s).unwrap_or(t) == 0
            }
            Formula::Not(f) => !self.formula(f, scope)?,
            Formula::And(parts) | Formula::Or(parts) => {
                let decisive = matches!(formula, Formula::Or(_));
                for part in parts {
                    if self.formula(part, scope)? == decisive {
                        return Ok(decisive);
                    }
                }
                !decisive
            }
            Formula::Iff(f, g) => self.formula(f, scope)? == self.formula(g, scope)?,
            Formula::Exists(names, f) | Formula::Forall(names, f) => {
                let mut truths = Vec::new();
                for values in self.choices(names)? {
                    truths.push(self.formula(f, &Self::with(scope, names, &values))?);
                }
                match formula {
                    Formula::Exists(..) => truths.contains(&true),
                    _ => !truths.contains(&false),
                }
            }
            Formula::P(game) => self.game(game, Question::Normal, scope)? == 0,
            Formula::MisereP(game) => self.game(game, Question::Misere, scope)? == 0,
            Formula::Wins(strategy) => self.wins(strategy, scope)?,
            Formula::Free(step) => {
                let step = self.term(step, scope)?;
                self.play.is_free(step)
            }
            _ => return Err(Missing::Beyond),
        })
    }

    fn board(
        &mut self,
        steps: &'a [Term],
        size: &'a Term,
        scope: &Scope<'a>,
    ) -> Value<(Vec<i128>, i128)> {
        let steps = steps.iter().map(|step| self.term(step, scope));
        match (steps.collect::<Value<_>>()?, self.term(size, scope)?) {
            (_, ..=0) => Err(Missing::Undefined),
            (steps, size @ ..=30) => Ok((steps, size)),
            _ => Err(Missing::Beyond),
        }
    }

    pub fn wins(&mut self, strategy: &'a Strategy, scope: &Scope<'a>) -> Value<bool> {
        let (steps, size) = self.board(&strategy.steps, &strategy.size, scope)?;
        let mut rule = |play: &Play| {
            self.play = play.clone();
            self.term(&strategy.play, scope).ok()
        };
        Ok(Play::start(size).is_won(&steps, strategy, &mut rule))
    }

    fn natural(&mut self, term: &'a Term, scope: &Scope<'a>) -> Value<i128> {
        Some(self.term(term, scope)?)
            .filter(|&n| n >= 0)
            .ok_or(Missing::Undefined)
    }

    fn term(&mut self, term: &'a Term, scope: &Scope<'a>) -> Value<i128> {
        Ok(match term {
            Term::Int(c) => (*c).into(),
            Term::Var(name) => scope.iter().rfind(|(known, _)| known == name).unwrap().1,
            Term::Sum(terms) => exact(Some(
                terms
                    .iter()
                    .map(|t| self.term(t, scope))
                    .sum::<Value<_>>()?,
            ))?,
            Term::Times(c, t) => exact(self.term(t, scope)?.checked_mul((*c).into()))?,
            Term::Div(t, c) => self.term(t, scope)?.div_euclid((*c).into()),
            Term::Mod(t, c) => self.term(t, scope)?.rem_euclid((*c).into()),
            Term::Bits(operation, s, t) => {
                match (operation, self.natural(s, scope)?, self.natural(t, scope)?) {
                    (Bits::Xor, s, t) => s ^ t,
                    (Bits::And, s, t) => s & t,
                    (Bits::Or, s, t) => s | t,
                }
            }
            Term::If(test, s, t) => match self.formula(test, scope)? {
                true => self.term(s, scope)?,
                false => self.term(t, scope)?,
            },
            Term::Floor(number, t) => {
                let t = self.term(t, scope)?;
                let b = exact(t.checked_mul(number.multiple.into()))?;
                let square = b
                    .checked_mul(b)
                    .and_then(|s| s.checked_mul(number.radicand.into()));
                let square = square.ok_or(Missing::Beyond)?;
                let root = if b < 0 {
                    -(square - 1).isqrt() - 1
                } else {
                    square.isqrt()
                };
                (exact(t.checked_mul(number.rational.into()))? + root)
                    .div_euclid(number.denominator.into())
            }
            Term::LeastPlace(numerals, t) => {
                let all = digits(*numerals, self.natural(t, scope)?);
                all.iter()
                    .rfind(|(_, digit)| *digit > 0)
                    .ok_or(Missing::Undefined)?
                    .0
            }
            Term::Digit(numerals, t, place) => {
                let (all, place) = (
                    digits(*numerals, self.natural(t, scope)?),
                    self.natural(place, scope)?,
                );
                all.iter()
                    .find(|(value, _)| *value == place)
                    .map_or(0, |(_, digit)| *digit)
            }
            Term::Grundy(game) => self.game(game, Question::Grundy, scope)?,
            Term::Gcd(s, t) => num_integer::gcd(self.natural(s, scope)?, self.natural(t, scope)?),
            Term::Reduced(s, t) => {
                let (s, t) = (self.natural(s, scope)?, self.natural(t, scope)?);
                (s.checked_div(num_integer::gcd(s, t))).ok_or(Missing::Undefined)?
            }
            Term::View(view) => self.play.view(*view).ok_or(Missing::Undefined)?,
            _ => return Err(Missing::Beyond),
        })
    }

    fn game(&mut self, game: &'a Game, question: Question, scope: &Scope<'a>) -> Value<i128> {
        match game {
            Game::Rule(position) => {
                let arguments = position.arguments.iter().map(|t| self.natural(t, scope));
                let arguments = arguments.collect::<Value<Vec<_>>>()?;
                self.position(&position.rule, &arguments, question)
            }
            Game::Heap(game, heap) => {
                let heap = self.natural(heap, scope)?;
                let known = self.heaps.entry((game.clone(), question)).or_default();
                if heap >= LARGEST {
                    return Err(Missing::Beyond);
                } else if heap as usize >= known.len() {
                    *known = heap_answers(game, question, (2 * heap + 1).min(LARGEST) as usize);
                }
                Ok(known[heap as usize])
            }
            Game::Kotzig(steps, size) => {
                let (steps, size) = self.board(steps, size, scope)?;
                let next =
                    |at: i128| Vec::from_iter(steps.iter().map(|s| (at + s).rem_euclid(size)));
                Ok(kotzig::value(&next, question, 0, 1))
            }
            _ => Err(Missing::Beyond),
        }
    }

    pub fn position(&mut self, name: &str, arguments: &[i128], question: Question) -> Value<i128> {
        let key = (name.into(), arguments.into(), question);
        if let Some(&known) = self.positions.get(&key) {
            return Ok(known);
        } else if arguments.iter().any(|&x| x >= self.reach) {
            return Err(Missing::Beyond);
        }
        let rule = self.rules.iter().find(|rule| rule.name == name).unwrap();
        let mut options = BTreeSet::new();
        for option in &rule.options {
            for values in self.choices(&option.variables)? {
                let names = rule.arguments().chain(&option.variables);
                let scope = Self::with(&[], names, &[arguments, &values].concat());
                if self.formula(&option.guard, &scope)? {
                    options.extend(self.sum(&option.components, question, &scope)?);
                }
            }
        }
        self.positions.insert(key, answer(question, &options));
        Ok(answer(question, &options))
    }

    /// The answer for a sum, unless a coordinate is negative.
    fn sum(
        &mut self,
        parts: &'a [Position],
        question: Question,
        scope: &Scope<'a>,
    ) -> Value<Option<i128>> {
        let mut all = Vec::new();
        for part in parts {
            all.push(
                part.arguments
                    .iter()
                    .map(|t| self.term(t, scope))
                    .collect::<Value<Vec<_>>>()?,
            );
        }
        if all.iter().flatten().any(|&x| x < 0) {
            return Ok(None);
        }
        let mut value = (parts.is_empty() && question == Question::Misere).into();
        for (part, arguments) in parts.iter().zip(&all) {
            let question = if parts.len() > 1 {
                Question::Grundy
            } else {
                question
            };
            value ^= self.position(&part.rule, arguments, question)?;
        }
        Ok(Some(value))
    }
}

//! What makes a claim and its evidence well formed. The methods of proof rely on all of it.

mod lemmas;

use std::collections::HashSet;

use super::evidence::{Argument, Evidence, Solution, Window};
use super::formula::{
    Automaton, Formula, Game, HeapGame, Numerals, Position, Question, Strategy, Term,
};
use super::lemma::Asked;
use super::rules::{Claim, Rule};
use crate::error::{Result, refuse, require};
use crate::name::require_name;

/// The most rules, solutions, windows, arguments, components, and variables in one list.
const MAX_ITEMS: usize = 64;
/// The most tokens that a one-heap game may name.
const MAX_AMOUNT: u64 = 1 << 31;

impl Claim {
    pub(crate) fn rule(&self, name: &str) -> Result<&Rule> {
        require_name(name, "the name of a rule")?;
        match self.rules.iter().find(|rule| rule.name == name) {
            Some(rule) => Ok(rule),
            None => refuse!(Malformed, "there is no rule `{name}`"),
        }
    }
}

impl Argument {
    pub(crate) fn validate(&self) -> Result<()> {
        let claim = &self.claim;
        let mut scope = Scope {
            claim,
            names: Vec::new(),
            games: false,
            views: false,
        };
        distinct(claim.rules.iter().map(|rule| &rule.name))?;
        for rule in &claim.rules {
            distinct(rule.arguments())?;
            for option in &rule.options {
                let scope = scope.with(rule.arguments().chain(&option.variables))?;
                scope.formula(&option.guard)?;
                few(option.components.len())?;
                option
                    .components
                    .iter()
                    .try_for_each(|to| scope.position(to))?;
            }
        }
        scope.games = true;
        let inner = scope.with(&claim.variables)?;
        inner.formula(&claim.hypothesis)?;
        inner.formula(&claim.conclusion)?;
        match &self.evidence {
            Evidence::Periods(windows) => {
                few(windows.len())?;
                for window in windows {
                    window.validate()?;
                    window
                        .rule
                        .iter()
                        .try_for_each(|name| claim.rule(name).map(drop))?;
                }
            }
            Evidence::Lemmas(evidence) => {
                inner.terms(&evidence.pair)?;
                for about in evidence.lemmas.iter().filter_map(|lemma| lemma.about()) {
                    match about {
                        Asked::Value(_, game) => inner.game(game)?,
                        Asked::Wins(strategy) => inner.strategy(strategy)?,
                    }
                }
                evidence.validate()?;
            }
            Evidence::Numerals(numerals, solutions) => {
                numerals.validate()?;
                few(solutions.len())?;
                let asked =
                    HashSet::<_>::from_iter(solutions.iter().map(|s| (&s.rule, s.question)));
                require!(
                    asked.len() == solutions.len(),
                    Malformed,
                    "two solutions answer the same question"
                );
                solutions
                    .iter()
                    .try_for_each(|solution| scope.solution(solution))?;
            }
        }
        Ok(())
    }
}

impl Window {
    pub(crate) fn validate(&self) -> Result<()> {
        require!(
            self.period >= 1 && self.start.max(self.period).max(self.saltus) <= MAX_AMOUNT,
            Malformed,
            "a window has a period of at least 1, and no number above {MAX_AMOUNT}"
        );
        self.game.validate()
    }
}

impl HeapGame {
    fn validate(&self) -> Result<()> {
        match self {
            Self::Subtraction(amounts) | Self::AllBut(amounts) => require!(
                amounts.is_sorted_by(|a, b| a < b)
                    && amounts.iter().all(|a| (1..=MAX_AMOUNT).contains(a)),
                Malformed,
                "amounts must increase, and lie between 1 and {MAX_AMOUNT}"
            ),
            Self::Code(digits) => require!(
                digits.first().is_some_and(|d| d % 4 == 0) && digits.iter().all(|&d| d < 16),
                Malformed,
                "a code has digits below 16, and the first is 0, 4, 8 or 12"
            ),
        }
        Ok(())
    }
}

impl Numerals {
    fn validate(self) -> Result<()> {
        require!(
            !matches!(self, Self::Base(..2 | 17..)),
            Malformed,
            "a base must lie between 2 and 16"
        );
        Ok(())
    }

    /// The number of possible digits.
    pub(crate) fn radix(self) -> usize {
        match self {
            Self::Base(base) => base.into(),
            Self::Fibonacci => 2,
            Self::Pell => 3,
        }
    }
}

impl Automaton {
    fn validate(&self, tracks: usize) -> Result<()> {
        self.numerals.validate()?;
        few(tracks)?;
        let letters = self.numerals.radix().saturating_pow(tracks as u32);
        let states = self.accepts.len();
        let full =
            |row: &Vec<u32>| row.len() == letters && row.iter().all(|&q| (q as usize) < states);
        require!(
            states > 0 && self.next.len() == states && self.next.iter().all(full),
            Malformed,
            "an automaton needs a state, and from each state a state for each letter"
        );
        require!(
            self.next[0][0] == 0,
            Malformed,
            "an automaton must stay at its start on leading zeros"
        );
        Ok(())
    }
}

fn few(count: usize) -> Result<()> {
    require!(
        count <= MAX_ITEMS,
        Malformed,
        "a list has {count} items where at most {MAX_ITEMS} are allowed"
    );
    Ok(())
}

fn distinct<'a>(names: impl IntoIterator<Item = &'a String>) -> Result<Vec<&'a str>> {
    let mut seen = Vec::new();
    let names = Vec::from_iter(names);
    few(names.len())?;
    for name in names {
        require_name(name, "a name")?;
        require!(
            !seen.contains(&&name[..]),
            Malformed,
            "`{name}` is named twice"
        );
        seen.push(name);
    }
    Ok(seen)
}

#[derive(Clone)]
struct Scope<'a> {
    claim: &'a Claim,
    names: Vec<&'a str>,
    /// Whether games may be asked about.
    games: bool,
    /// Whether this is the rule of a strategy.
    views: bool,
}

impl<'a> Scope<'a> {
    fn with(&self, names: impl IntoIterator<Item = &'a String>) -> Result<Self> {
        let mut inner = self.clone();
        inner.names.extend(distinct(names)?);
        Ok(inner)
    }

    fn solution(&self, solution: &'a Solution) -> Result<()> {
        let rule = self.claim.rule(&solution.rule)?;
        let mut inner = self.with(rule.arguments())?;
        if solution.question == Question::Grundy {
            inner.names.push(Solution::VALUE);
        }
        inner.formula(&solution.candidate)?;
        let (mut inner, mut settings) = (self.with(rule.arguments())?, self.with(&rule.settings)?);
        (inner.games, settings.games) = (false, false);
        inner.formula(&solution.domain)?;
        few(solution.measure.len())?;
        inner.terms(&solution.measure)?;
        let Some(repeat) = &solution.repeat else {
            return Ok(());
        };
        require!(
            rule.coordinates.len() == 1,
            Malformed,
            "`repeat` is only for a game on one heap"
        );
        settings.terms([&repeat.start, &repeat.period])
    }

    fn terms(&self, terms: impl IntoIterator<Item = &'a Term>) -> Result<()> {
        terms.into_iter().try_for_each(|term| self.term(term))
    }

    fn term(&self, term: &'a Term) -> Result<()> {
        match term {
            Term::Int(_) => Ok(()),
            Term::Var(name) if self.names.contains(&&name[..]) => Ok(()),
            Term::Var(name) => {
                require_name(name, "a name")?;
                refuse!(Malformed, "there is no variable `{name}`")
            }
            Term::Sum(terms) => self.terms(terms),
            Term::Times(_, t) => self.term(t),
            Term::Div(t, c) | Term::Mod(t, c) => {
                require!(*c > 0, Malformed, "`div` and `mod` need a positive number");
                self.term(t)
            }
            Term::Bits(_, s, t) | Term::Gcd(s, t) | Term::Reduced(s, t) => self.terms([&**s, t]),
            Term::View(_) => self.view(),
            Term::If(test, s, t) => self.formula(test).and(self.terms([&**s, t])),
            Term::Floor(number, t) => {
                require!(
                    number.radicand > 0 && number.denominator > 0,
                    Malformed,
                    "a radicand and a denominator must be positive"
                );
                self.term(t)
            }
            Term::LeastPlace(numerals, t) => numerals.validate().and(self.term(t)),
            Term::Digit(numerals, s, t) => numerals.validate().and(self.terms([&**s, t])),
            Term::Grundy(game) => self.game(game),
            Term::Period(sequence) | Term::Preperiod(sequence) | Term::Saltus(sequence) => {
                self.with([&sequence.variable])?.game(&sequence.game)
            }
        }
    }

    fn formula(&self, formula: &'a Formula) -> Result<()> {
        match formula {
            Formula::Eq(s, t) | Formula::Le(s, t) | Formula::Lt(s, t) | Formula::Divides(s, t) => {
                self.terms([s, t])
            }
            Formula::Not(f) => self.formula(f),
            Formula::And(parts) | Formula::Or(parts) => {
                parts.iter().try_for_each(|f| self.formula(f))
            }
            Formula::Iff(f, g) => self.formula(f).and(self.formula(g)),
            Formula::Exists(names, f) | Formula::Forall(names, f) => self.with(names)?.formula(f),
            Formula::Accepts(automaton, terms) => {
                automaton.validate(terms.len()).and(self.terms(terms))
            }
            Formula::P(game) | Formula::MisereP(game) => self.game(game),
            Formula::Same(g @ Game::Kotzig(..), h @ Game::Kotzig(..)) => {
                self.game(g).and(self.game(h))
            }
            Formula::Wins(strategy) => self.strategy(strategy),
            Formula::Free(step) => self.view().and(self.term(step)),
            Formula::Same(..) => refuse!(Malformed, "`same` is only for Kotzig's Nim"),
        }
    }

    fn view(&self) -> Result<()> {
        require!(
            self.views,
            Malformed,
            "only the rule of a strategy sees the game so far"
        );
        Ok(())
    }

    fn strategy(&self, strategy: &'a Strategy) -> Result<()> {
        self.asks()?;
        self.terms(strategy.steps.iter().chain([&strategy.size]))?;
        let mut rule = self.clone();
        (rule.games, rule.views) = (false, true);
        rule.term(&strategy.play)
    }

    fn asks(&self) -> Result<()> {
        require!(
            self.games,
            Malformed,
            "only a claim or a candidate may ask about a game"
        );
        Ok(())
    }

    fn game(&self, game: &'a Game) -> Result<()> {
        self.asks()?;
        match game {
            Game::Rule(position) => self.position(position),
            Game::Heap(game, heap) => game.validate().and(self.term(heap)),
            Game::Kotzig(steps, size) => self.terms(steps.iter().chain([size])),
            Game::After(start, step) if matches!(**start, Game::Kotzig(..)) => {
                self.game(start).and(self.term(step))
            }
            Game::After(..) => refuse!(Malformed, "`after` is only for a start of Kotzig's Nim"),
        }
    }

    fn position(&self, Position { rule, arguments }: &'a Position) -> Result<()> {
        let count = self.claim.rule(rule)?.arguments().count();
        require!(
            arguments.len() == count,
            Malformed,
            "`{rule}` takes {count} arguments"
        );
        self.terms(arguments)
    }
}

//! The parts of a formula.

use std::fmt;

use modnim_checker::claim::{Claim, Formula, Game, Position, Question, Rule, Sequence, Term};

#[derive(Clone, Copy)]
pub enum Part<'a> {
    Formula(&'a Formula),
    Term(&'a Term),
}

impl<'a> Part<'a> {
    pub fn children(self) -> Vec<Part<'a>> {
        let terms = |terms: &'a [Term]| terms.iter().map(Part::Term).collect();
        if let Some((position, _)) = self.asked() {
            return terms(&position.arguments);
        }
        match self {
            Part::Formula(formula) => match formula {
                Formula::Eq(a, b)
                | Formula::Le(a, b)
                | Formula::Lt(a, b)
                | Formula::Divides(a, b) => {
                    vec![Part::Term(a), Part::Term(b)]
                }
                Formula::Not(inner) | Formula::Exists(_, inner) | Formula::Forall(_, inner) => {
                    vec![Part::Formula(inner)]
                }
                Formula::And(parts) | Formula::Or(parts) => {
                    parts.iter().map(Part::Formula).collect()
                }
                Formula::Iff(a, b) => vec![Part::Formula(a), Part::Formula(b)],
                Formula::Free(step) => vec![Part::Term(step)],
                Formula::Accepts(_, all) => terms(all),
                _ => Vec::new(),
            },
            Part::Term(term) => match term {
                Term::Sum(all) => terms(all),
                Term::Times(_, a)
                | Term::Div(a, _)
                | Term::Mod(a, _)
                | Term::Floor(_, a)
                | Term::LeastPlace(_, a) => {
                    vec![Part::Term(a)]
                }
                Term::Bits(_, a, b)
                | Term::Digit(_, a, b)
                | Term::Gcd(a, b)
                | Term::Reduced(a, b) => vec![Part::Term(a), Part::Term(b)],
                Term::If(test, a, b) => vec![Part::Formula(test), Part::Term(a), Part::Term(b)],
                _ => Vec::new(),
            },
        }
    }

    /// It and all that is in it, from the left.
    pub fn all(self) -> impl Iterator<Item = Part<'a>> {
        let mut left = vec![self];
        std::iter::from_fn(move || {
            let part = left.pop()?;
            left.extend(part.children().into_iter().rev());
            Some(part)
        })
    }

    /// The position of a rule that this very part asks about, and the question.
    pub fn asked(self) -> Option<(&'a Position, Question)> {
        match self.game()? {
            (Game::Rule(position), question) => Some((position, question)),
            _ => None,
        }
    }

    pub fn game(self) -> Option<(&'a Game, Question)> {
        match self {
            Part::Formula(Formula::P(game) | Formula::Same(game, _)) => {
                Some((game, Question::Normal))
            }
            Part::Formula(Formula::MisereP(game)) => Some((game, Question::Misere)),
            Part::Term(Term::Grundy(game)) => Some((game, Question::Grundy)),
            _ => self
                .sequence()
                .map(|sequence| (&sequence.game, sequence.question)),
        }
    }

    /// The sequence of which this very part is the period, the preperiod or the saltus.
    pub fn sequence(self) -> Option<&'a Sequence> {
        match self {
            Part::Term(
                Term::Period(sequence) | Term::Preperiod(sequence) | Term::Saltus(sequence),
            ) => Some(sequence),
            _ => None,
        }
    }

    pub fn has_game(self) -> bool {
        self.all().any(|part| part.game().is_some())
    }
}

impl fmt::Display for Part<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Part::Formula(formula) => formula.fmt(f),
            Part::Term(term) => term.fmt(f),
        }
    }
}

/// The parts of the hypothesis and the conclusion.
pub fn of_claim(claim: &Claim) -> impl Iterator<Item = Part<'_>> {
    [&claim.hypothesis, &claim.conclusion]
        .into_iter()
        .flat_map(|formula| Part::Formula(formula).all())
}

/// The parts of the options.
pub fn of_rule(rule: &Rule) -> impl Iterator<Item = Part<'_>> {
    let roots = rule.options.iter().flat_map(|option| {
        let arguments = option
            .components
            .iter()
            .flat_map(|component| &component.arguments);
        arguments
            .map(Part::Term)
            .chain([Part::Formula(&option.guard)])
    });
    roots.flat_map(Part::all)
}

/// The largest size of a constant in the options.
pub fn largest_constant(rule: &Rule) -> i64 {
    let constant = |part| match part {
        Part::Term(Term::Int(constant)) => Some(constant.saturating_abs()),
        _ => None,
    };
    of_rule(rule).filter_map(constant).max().unwrap_or(0)
}

//! Connectives that work out what is constant, and a walk over a formula.

use modnim_checker::claim::{Formula, Game, Question, Term};

pub(super) fn constant(truth: bool) -> Formula {
    if truth { Formula::TRUE } else { Formula::FALSE }
}

pub(super) fn known(formula: &Formula) -> Option<bool> {
    match formula {
        Formula::And(parts) if parts.is_empty() => Some(true),
        Formula::Or(parts) if parts.is_empty() => Some(false),
        _ => None,
    }
}

pub(super) fn not(formula: Formula) -> Formula {
    match (known(&formula), formula) {
        (Some(truth), _) => constant(!truth),
        (_, Formula::Not(inner)) => *inner,
        (_, Formula::Le(a, b)) => Formula::Lt(b, a),
        (_, Formula::Lt(a, b)) => Formula::Le(b, a),
        (_, other) => other.negated(),
    }
}

/// The parts keep their order, since an earlier one may guard a later one.
fn connected(parts: impl IntoIterator<Item = Formula>, is_and: bool) -> Formula {
    let mut flat = Vec::new();
    for part in parts {
        match (part, is_and) {
            (Formula::And(inner), true) | (Formula::Or(inner), false) => flat.extend(inner),
            (part, _) if known(&part).is_some() => return part,
            (part, _) => flat.push(part),
        }
    }
    match (flat.len(), is_and) {
        (1, _) => flat.remove(0),
        (_, true) => Formula::And(flat),
        (_, false) => Formula::Or(flat),
    }
}

pub(super) fn and(parts: impl IntoIterator<Item = Formula>) -> Formula {
    connected(parts, true)
}

pub(super) fn or(parts: impl IntoIterator<Item = Formula>) -> Formula {
    connected(parts, false)
}

pub(super) fn iff(left: Formula, right: Formula) -> Formula {
    match (known(&left), known(&right)) {
        (Some(true), _) => right,
        (Some(false), _) => not(right),
        (_, Some(true)) => left,
        (_, Some(false)) => not(left),
        _ => Formula::Iff(left.into(), right.into()),
    }
}

/// `if test then yes else no`.
pub(super) fn either(test: Formula, yes: Formula, no: Formula) -> Formula {
    match (known(&yes), known(&no)) {
        _ if yes == no => yes,
        (Some(true), _) => or([test, no]),
        (_, Some(true)) => or([not(test), yes]),
        _ => or([and([test.clone(), yes]), and([not(test), no])]),
    }
}

/// That `formula` holds for some values of `names`.
pub(super) fn exists(names: Vec<String>, formula: Formula) -> Formula {
    match formula {
        _ if names.is_empty() || known(&formula).is_some() => formula,
        Formula::Exists(inner, body) => Formula::Exists([names, inner].concat(), body),
        _ => Formula::Exists(names, formula.into()),
    }
}

/// That `formula` holds for all values of `names`.
pub(super) fn forall(names: Vec<String>, formula: Formula) -> Formula {
    match formula {
        _ if names.is_empty() || known(&formula).is_some() => formula,
        _ => Formula::Forall(names, formula.into()),
    }
}

/// Something that a formula is made of.
#[derive(Clone, Copy)]
pub(super) enum Part<'f> {
    Formula(&'f Formula),
    Term(&'f Term),
    /// A game, and what is asked of it. `≅` asks nothing.
    Game(&'f Game, Option<Question>),
}

impl<'f> Part<'f> {
    /// This part, and all the parts in it.
    pub(super) fn parts(self) -> impl Iterator<Item = Part<'f>> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || {
            let part = waiting.pop()?;
            part.open(&mut waiting);
            Some(part)
        })
    }

    pub(super) fn mentions(self, name: &str) -> bool {
        (self.parts()).any(|part| matches!(part, Part::Term(Term::Var(known)) if known == name))
    }

    fn open(self, into: &mut Vec<Part<'f>>) {
        use Formula as F;
        use Term as T;
        let (term, formula) = (Part::Term, Part::Formula);
        match self {
            Part::Formula(F::Eq(a, b) | F::Le(a, b) | F::Lt(a, b) | F::Divides(a, b)) => {
                into.extend([term(b), term(a)]);
            }
            Part::Formula(F::Not(f) | F::Exists(_, f) | F::Forall(_, f)) => into.push(formula(f)),
            Part::Formula(F::And(all) | F::Or(all)) => into.extend(all.iter().rev().map(formula)),
            Part::Formula(F::Iff(f, g)) => into.extend([formula(g), formula(f)]),
            Part::Formula(F::P(game)) => into.push(Part::Game(game, Some(Question::Normal))),
            Part::Formula(F::MisereP(game)) => into.push(Part::Game(game, Some(Question::Misere))),
            Part::Formula(F::Same(g, h)) => into.extend([h, g].map(|g| Part::Game(g, None))),
            Part::Term(T::Sum(all)) => into.extend(all.iter().rev().map(term)),
            Part::Term(
                T::Times(_, t) | T::Div(t, _) | T::Mod(t, _) | T::Floor(_, t) | T::LeastPlace(_, t),
            ) => into.push(term(t)),
            Part::Formula(F::Free(step)) => into.push(term(step)),
            Part::Formula(F::Wins(it)) => {
                into.extend(it.steps.iter().chain([&it.size, &it.play]).map(term))
            }
            Part::Term(T::Bits(_, a, b) | T::Digit(_, a, b) | T::Gcd(a, b) | T::Reduced(a, b)) => {
                into.extend([term(b), term(a)])
            }
            Part::Term(T::If(test, a, b)) => into.extend([term(b), term(a), formula(test)]),
            Part::Term(T::Grundy(game)) => into.push(Part::Game(game, Some(Question::Grundy))),
            Part::Term(T::Period(of) | T::Preperiod(of) | T::Saltus(of)) => {
                into.push(Part::Game(&of.game, Some(of.question)));
            }
            Part::Game(Game::Rule(position), _) => into.extend(position.arguments.iter().map(term)),
            Part::Game(Game::Heap(_, size), _) => into.push(term(size)),
            Part::Game(Game::Kotzig(steps, size), _) => {
                into.extend(steps.iter().chain([size]).map(term));
            }
            // The start itself is not asked about.
            Part::Game(Game::After(start, step), question) => {
                into.push(term(step));
                Part::Game(start, question).open(into);
            }
            // Lowering makes nothing else that has parts.
            _ => {}
        }
    }
}

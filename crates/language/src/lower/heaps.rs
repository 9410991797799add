//! The built-in heap games, as the checker's rules.

use modnim_checker::claim::{Formula, Game, HeapGame, Move, Position, Rule, Term};
use modnim_solver::HeapGame as Heaps;

use super::book::Shape;
use super::form::{Bounds, Form, Kind};
use super::logic::{Part, and};
use super::rules::position_of;
use super::symbol::{NO_FORMULA, Sum, Symbol};
use super::walk::{Lowerer, Scope};
use super::{Lowering, Method, Stop};
use crate::rules::RuleName;
use crate::syntax::Expr;

/// Past this m, to follow a few multiples of m costs less than to follow the residues.
const SMALL_MODULUS: i64 = 12;

/// Nim on so many heaps, plus taking a total that meets `extra`, a condition in `settings` and the
/// total. The rule has no name yet.
fn nim(heaps: usize, settings: &[String], extra: Option<&dyn Fn(&Term) -> Formula>) -> Rule {
    let mut rule = Rule::modular_nim("", heaps);
    rule.settings = settings.to_vec();
    for position in rule
        .options
        .iter_mut()
        .flat_map(|option| &mut option.components)
    {
        (position.arguments).splice(..1, settings.iter().map(|name| Term::var(name)));
    }
    // Its last kind of move ends with the condition that m divides the total.
    if let (Some(mut last), Some(extra)) = (rule.options.pop(), extra)
        && let Formula::And(guards) = &mut last.guard
        && let Some(Formula::Divides(_, total)) = guards.pop()
    {
        guards.push(extra(&total));
        rule.options.push(last);
    }
    rule
}

/// A move that leaves these heaps of the same game.
fn leaving(settings: &[String], variables: &[&str], guard: Formula, heaps: Vec<Term>) -> Move {
    let position = |heap| Position {
        rule: String::new(),
        arguments: settings
            .iter()
            .map(|name| Term::var(name))
            .chain([heap])
            .collect(),
    };
    Move {
        variables: variables.iter().map(|&name| name.to_owned()).collect(),
        guard,
        components: heaps.into_iter().map(position).collect(),
    }
}

/// The moves of an octal or hexadecimal code from a heap of n.
fn code_moves(digits: &[u8]) -> Vec<Move> {
    let mut moves = Vec::new();
    for (digit, taken) in digits.iter().zip(0..) {
        for count in (0..4).filter(|count| digit >> count & 1 == 1) {
            let left = Term::var("n").plus(Term::Int(-taken));
            if count == 0 {
                moves.push(leaving(
                    &[],
                    &[],
                    Formula::Eq(left, Term::Int(0)),
                    Vec::new(),
                ));
                continue;
            }
            let variables = &["a", "b"][..count - 1];
            let mut heaps: Vec<Term> = variables.iter().map(|name| Term::var(name)).collect();
            heaps.push(heaps.iter().cloned().fold(left, Term::minus));
            let guard = and(heaps
                .iter()
                .map(|heap| Formula::Le(Term::Int(1), heap.clone())));
            moves.push(leaving(&[], variables, guard, heaps));
        }
    }
    moves
}

impl<'a> Lowerer<'a> {
    /// Names `rule` after `wish`, unless the claim has reached it already.
    fn adopt(&mut self, wish: &str, mut rule: Rule, arguments: Vec<Term>) -> Lowering<Game> {
        let key = format!("{wish} {:?} {:?}", rule.settings, rule.coordinates);
        let shapes = vec![Shape::Options(rule.options.clone())];
        if let Some(name) = self.book.find(&key, &shapes) {
            return Ok(position_of(name, arguments));
        }
        rule.name = self.book.name(wish)?;
        for position in rule
            .options
            .iter_mut()
            .flat_map(|option| &mut option.components)
        {
            position.rule.clone_from(&rule.name);
        }
        let game = position_of(rule.name.clone(), arguments);
        self.book.rules.push((key, shapes, rule));
        Ok(game)
    }

    fn heaps(&mut self, heaps: &[Symbol]) -> Lowering<Vec<Term>> {
        let heaps = self.spread(heaps)?;
        if heaps.len() > Heaps::MAX_HEAPS {
            return Err(Stop::NoValue);
        }
        heaps.iter().map(|heap| self.coordinate(heap)).collect()
    }

    pub(super) fn nim(&mut self, heaps: &[Symbol]) -> Lowering<Game> {
        let heaps = self.heaps(heaps)?;
        self.adopt("nim", nim(heaps.len(), &[], None), heaps)
    }

    pub(super) fn modular_nim(&mut self, m: &Form, heaps: &[Symbol]) -> Lowering {
        let heaps = self.heaps(heaps)?;
        let with_a_setting = |this: &mut Self| {
            let rule = Rule::modular_nim("", heaps.len());
            this.adopt(
                "modular_nim",
                rule,
                [vec![m.term()], heaps.clone()].concat(),
            )
        };
        let Some((m, _)) = m.fraction() else {
            return with_a_setting(self).map(Symbol::from);
        };
        let is_multiple = |total: &Term| Formula::Divides(Term::Int(m), total.clone());
        let rule = nim(heaps.len(), &[], Some(&is_multiple));
        let is_large = m > SMALL_MODULUS && !self.scope.is_option;
        Ok(Symbol::Game(Sum {
            for_outcomes: is_large
                .then(|| with_a_setting(self))
                .transpose()?
                .map(Box::new),
            components: vec![self.adopt(&format!("modular_nim_{m}"), rule, heaps)?],
            is_misere: false,
        }))
    }

    /// The unknowns that the condition mentions become the settings of the rule.
    pub(super) fn extended_nim(&mut self, condition: &'a Expr, heaps: &'a [Expr]) -> Lowering {
        let heaps = self.all(heaps)?;
        self.in_cases(&heaps, &mut |this, heaps| {
            let heaps = this.heaps(heaps)?;
            let own = nim(
                heaps.len(),
                &[],
                Some(&|total| Formula::Eq(total.clone(), total.clone())),
            );
            let Some(Formula::And(guards)) = own.options.last().map(|option| &option.guard) else {
                return Err(NO_FORMULA);
            };
            let Some(Formula::Eq(total, _)) = guards.last() else {
                return Err(NO_FORMULA);
            };
            let mut names = own.coordinates.clone();
            names.extend(
                own.options
                    .iter()
                    .flat_map(|option| option.variables.clone()),
            );
            let outer = match this.is_closed(condition) {
                true => Vec::new(),
                false => this.scope.names.clone(),
            };
            if outer.iter().any(|name| names.contains(name)) {
                return Err(Stop::Beyond(
                    "a proof needs the names x1, y1, … for its own use",
                ));
            }
            let mut scope = Scope::new(this.scope.program, false);
            (scope.locals, scope.names) =
                (this.scope.locals.clone(), [&outer[..], &names].concat());
            let saved = std::mem::replace(&mut this.scope, scope);
            let total = Form::atom(total.clone(), Bounds::from(1), Kind::Plain);
            let allowed = this.with(total.into(), |this| this.truth(condition));
            let has_gap = !std::mem::replace(&mut this.scope, saved).gaps.is_empty();
            let allowed = allowed?;
            let is_game = |part| matches!(part, Part::Game(..));
            if has_gap || Part::Formula(&allowed).parts().any(is_game) {
                return Err(Stop::Beyond(
                    "a proof cannot follow its condition for every total",
                ));
            }
            let mut settings = outer;
            settings.retain(|name| Part::Formula(&allowed).mentions(name));
            let arguments = settings
                .iter()
                .map(|name| Term::var(name))
                .chain(heaps.clone());
            let rule = nim(heaps.len(), &settings, Some(&|_| allowed.clone()));
            Ok(this
                .adopt("extended_nim", rule, arguments.collect())?
                .into())
        })
    }

    /// `subtraction`, `all_but` or `octal`.
    pub(super) fn one_heap(
        &mut self,
        name: RuleName,
        settings: &[Symbol],
        heap: &[Symbol],
    ) -> Lowering<Game> {
        let (RuleName::Tuned(tuned), [heap]) = (name, heap) else {
            return Err(NO_FORMULA);
        };
        let is_code = tuned.name == "octal";
        let mut numbers = Vec::new();
        for setting in self.spread(settings)? {
            numbers.push(self.at_least((!is_code).into(), &setting)?);
        }
        let heap = self.coordinate(heap)?;
        let (constants, varying): (Vec<Form>, Vec<Form>) =
            (numbers.into_iter()).partition(|number| number.fraction().is_some());
        let mut constants: Vec<u64> = constants
            .iter()
            .map(|it| it.constant_part() as u64)
            .collect();
        if !is_code {
            constants.sort_unstable();
            constants.dedup();
        }
        let game = match tuned.name {
            "subtraction" => HeapGame::Subtraction(constants.clone()),
            "all_but" => HeapGame::AllBut(constants.clone()),
            "octal" if varying.is_empty() => {
                let is_valid = constants.iter().all(|&digit| digit < 16)
                    && constants.first().is_some_and(|digit| digit % 4 == 0);
                self.require(super::logic::constant(is_valid))?;
                HeapGame::Code(constants.iter().map(|&digit| digit as u8).collect())
            }
            _ => return Err(NO_FORMULA),
        };
        if varying.is_empty() && self.method == Method::Periods && !self.scope.is_option {
            return Ok(Game::Heap(game, heap));
        }

        let settings: Vec<String> = (1..=varying.len())
            .map(|place| format!("s{place}"))
            .collect();
        let amounts = constants.iter().map(|&amount| Term::Int(amount as i64));
        let amounts = amounts.chain(settings.iter().map(|name| Term::var(name)));
        let (n, k) = (Term::var("n"), Term::var("k"));
        let options = match game {
            HeapGame::Code(digits) => code_moves(&digits),
            HeapGame::Subtraction(_) => amounts
                .map(|amount| leaving(&settings, &[], Formula::TRUE, vec![n.clone().minus(amount)]))
                .collect(),
            _ => {
                let others = amounts.map(|amount| Formula::Eq(k.clone(), amount).negated());
                let guard = and([Formula::Le(Term::Int(1), k.clone())]
                    .into_iter()
                    .chain(others));
                vec![leaving(&settings, &["k"], guard, vec![n.minus(k)])]
            }
        };
        let rule = Rule {
            name: String::new(),
            settings,
            coordinates: vec!["n".into()],
            options,
        };
        let arguments = varying.iter().map(Form::term).chain([heap]).collect();
        self.adopt(tuned.name, rule, arguments)
    }
}

//! A file's rules as the checker's. Each choice of constant settings and of lengths of lists makes
//! a rule of its own, whose arguments are all natural numbers.

use modnim_checker::claim::{Claim, Formula, Game, Move, Position, Rule, Term};

use super::binders::Unknown;
use super::book::Shape;
use super::form::{Bounds, Form, Kind};
use super::logic::{and, known, not};
use super::symbol::Symbol;
use super::walk::{Lowerer, Scope, merged};
use super::{Lowering, Stop};
use crate::datum::Datum;
use crate::error::Error;
use crate::rules::RuleName;
use crate::syntax::Expr;

const MOST_OPTIONS: usize = 4096;
const NEGATIVE_SETTING: Stop = Stop::Beyond("a proof follows only settings that are not negative");

impl<'a> Lowerer<'a> {
    /// The game `name(settings; position)`.
    pub(super) fn rule(
        &mut self,
        name: RuleName,
        settings: usize,
        arguments: &[Symbol],
    ) -> Lowering {
        let (settings, position) = arguments.split_at(settings);
        let Some((program, rule)) = self.scope.program.rule(name) else {
            return self.one_heap(name, settings, position).map(Symbol::from);
        };
        let (mut shapes, mut terms) = (Vec::new(), Vec::new());
        for (place, argument) in arguments.iter().enumerate() {
            shapes.push(self.shape(argument, place < settings.len(), &mut terms)?);
        }
        // A rule of the file may have the name of a named game.
        let is_own = std::ptr::eq(program, self.own);
        let key = format!("{is_own} {}", rule.name);
        let name = match self.book.find(&key, &shapes) {
            Some(name) => name,
            None => {
                let before = (self.book.rules.len(), self.book.conditions.len());
                let span = self.span;
                let outer = std::mem::replace(&mut self.scope, Scope::new(program, true));
                let made = self.make_rule(key, rule, shapes);
                (self.scope, self.span) = (outer, span);
                if made.is_err() {
                    self.book.rules.truncate(before.0);
                    self.book.conditions.truncate(before.1);
                }
                // The options of a named game lie in no text of the file.
                let relocate =
                    |error: &mut Error| error.span = if is_own { error.span } else { span };
                (self.book.conditions[before.1..].iter_mut())
                    .for_each(|(_, error)| relocate(error));
                made.map_err(|mut stop| {
                    if let Stop::At(error, _) | Stop::Ended(crate::Halt::Unproved(error)) =
                        &mut stop
                    {
                        relocate(error);
                    }
                    stop
                })?
            }
        };
        Ok(position_of(name, terms).into())
    }

    /// A heap or another coordinate of a position.
    pub(super) fn coordinate(&mut self, symbol: &Symbol) -> Lowering<Term> {
        match self.scope.is_option {
            true => self.integer(symbol),
            false => self.at_least(0, symbol),
        }
        .map(|form| form.term())
    }

    /// The shape of an argument. The numbers that are no part of it go to `terms`.
    fn shape(
        &mut self,
        argument: &Symbol,
        is_setting: bool,
        terms: &mut Vec<Term>,
    ) -> Lowering<Shape> {
        if argument.is_list() {
            let items = self.items(argument)?;
            let shapes = items.iter().map(|item| self.shape(item, is_setting, terms));
            return shapes.collect::<Lowering<_>>().map(Shape::List);
        }
        if !is_setting {
            terms.push(self.coordinate(argument)?);
        } else if let Some(constant) = argument.value() {
            return Datum::new(constant.clone())
                .map(Shape::Constant)
                .ok_or(Stop::NoValue);
        } else {
            let form = argument.form()?;
            let is_natural = and([form.is_integer(), Form::from(0).at_most(&form)?]);
            self.stop_if(not(is_natural), NEGATIVE_SETTING)?;
            terms.push(form.floor()?.term());
        }
        Ok(Shape::Natural)
    }

    /// An argument of that shape, with a new variable for each number.
    fn argument(&mut self, name: &str, shape: &Shape) -> Symbol {
        match shape {
            Shape::Constant(datum) => Symbol::Known(datum.0.clone()),
            Shape::List(shapes) => {
                let items = shapes.iter().zip(1..);
                let items =
                    items.map(|(shape, place)| self.argument(&format!("{name}{place}"), shape));
                Vec::from_iter(items).into()
            }
            _ => self.variable(name, Bounds::from(0), Kind::Plain).into(),
        }
    }

    fn make_rule(
        &mut self,
        key: String,
        rule: &'a crate::rules::Rule,
        shapes: Vec<Shape>,
    ) -> Lowering<String> {
        let mut settings = 0;
        for (place, (name, shape)) in rule.arguments.iter().zip(&shapes).enumerate() {
            let argument = self.argument(name, shape);
            self.scope.locals.push(argument);
            if place < rule.settings {
                settings = self.scope.names.len();
            }
        }
        let (name, place) = (self.book.name(&rule.name)?, self.book.rules.len());
        let blank = Rule {
            name: name.clone(),
            settings: self.scope.names[..settings].to_vec(),
            coordinates: self.scope.names[settings..].to_vec(),
            options: Vec::new(),
        };
        self.book.rules.push((key, shapes, blank));
        let mut moves = Moves {
            arguments: self.scope.names.len(),
            found: Vec::new(),
        };
        for option in &rule.options {
            self.span = option.span;
            let made = self.moves(option.node.children(), &Formula::TRUE, &mut moves);
            made.map_err(|stop| self.placed(stop))?;
        }
        self.book.rules[place].2.options = moves.found;
        self.close_gaps()?;
        Ok(name)
    }

    /// Makes it a condition of the claim that the rule in progress has no gap at any position.
    pub(super) fn close_gaps(&mut self) -> Lowering<()> {
        let Some(gap) = merged(std::mem::take(&mut self.scope.gaps)) else {
            return Ok(());
        };
        if gap.is_beyond {
            return Err(Stop::At(gap.reason, true));
        }
        let claim = Claim {
            variables: self.scope.names.clone(),
            hypothesis: Formula::TRUE,
            conclusion: not(gap.when),
            rules: Vec::new(),
        };
        self.book.conditions.push((claim, gap.reason));
        Ok(())
    }

    /// Adds the moves of `GAME for … if …`, whose parts are the lists, the condition and the game.
    fn moves(&mut self, parts: &'a [Expr], outer: &Formula, moves: &mut Moves) -> Lowering<()> {
        if let [condition, game] = parts {
            let guard = self.truth(condition)?;
            let both = and([outer.clone(), guard.clone()]);
            let added = self.under(&guard, |this| {
                let game = this.lower(game)?;
                this.each_alternative(&game, &both, &mut |this, game, guard| {
                    moves.add(&this.scope.names, guard, game)
                })
            });
            return added.map(drop);
        }
        let list = self.lower(&parts[0])?;
        self.each_alternative(&list, outer, &mut |this, list, outer| {
            let before = this.scope.names.len();
            let items = match this.written_out(list, this.few())? {
                Some(items) => items,
                None => {
                    let Unknown { item, guard } = this.item_of(this.letter(), list, true)?;
                    vec![(guard, item)]
                }
            };
            let names = this.scope.names[before..].to_vec();
            for (guard, item) in items {
                let both = and([outer.clone(), guard.clone()]);
                let somewhere = |gap| super::logic::exists(names.clone(), and([guard, gap]));
                this.within(somewhere, |this| {
                    this.with(item, |this| this.moves(&parts[1..], &both, moves))
                })?;
            }
            this.scope.names.truncate(before);
            Ok(())
        })
    }
}

pub(super) fn position_of(rule: String, arguments: Vec<Term>) -> Game {
    Game::Rule(Position { rule, arguments })
}

/// The moves of a rule in progress.
struct Moves {
    /// How many of the bound names are the rule's arguments.
    arguments: usize,
    found: Vec<Move>,
}

impl Moves {
    fn add(&mut self, names: &[String], guard: &Formula, game: &Symbol) -> Lowering<()> {
        let sum = match game {
            _ if known(guard) == Some(false) => return Ok(()),
            Symbol::Game(sum) if !sum.is_misere => sum,
            _ => return Err(Stop::NoValue),
        };
        if self.found.len() == MOST_OPTIONS {
            return Err(Stop::Beyond("it has too many kinds of move for a proof"));
        }
        let components = sum.components.iter().map(|game| match game {
            Game::Rule(position) => Ok(position.clone()),
            _ => Err(Stop::Beyond("a proof cannot follow a move to this game")),
        });
        let components: Vec<Position> = components.collect::<Lowering<_>>()?;
        // `t <= max(h)` follows when h₁ − t is a coordinate, and costs an automaton dearly.
        let is_implied = |choice: &Formula| {
            let Formula::Le(t, heap) = choice else {
                return false;
            };
            let left = Term::Sum(vec![heap.clone(), t.clone().times(-1)]);
            (components.iter()).any(|position| position.arguments.contains(&left))
        };
        let mut guards = match guard {
            Formula::And(guards) => guards.clone(),
            _ => vec![guard.clone()],
        };
        guards.retain(
            |guard| !matches!(guard, Formula::Or(choices) if choices.iter().any(is_implied)),
        );
        self.found.push(Move {
            variables: names[self.arguments..].to_vec(),
            guard: and(guards),
            components,
        });
        Ok(())
    }
}

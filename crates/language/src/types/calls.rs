//! Definitions and rules, each checked once a round for each list of argument types.

use super::shape::{Kind, Type};
use super::wanted::Wanted;
use super::{Checked, Checker};
use crate::error::Error;
use crate::rules::RuleName;
use crate::syntax::Expr;

/// Past this many lists of argument types for one name, evaluation does the checking.
const MOST_INSTANCES: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Callee {
    Definition(usize),
    Rule(usize),
}

/// A definition or a rule at one list of argument types.
pub(super) struct Instance {
    arguments: Vec<Type>,
    result: Type,
    /// The last round that has checked it.
    round: usize,
}

impl Checker<'_> {
    pub(super) fn rule(
        &mut self,
        name: RuleName,
        (settings, position): (&[Expr], &[Expr]),
        call: &Expr,
    ) -> Checked<()> {
        let Some((program, rule)) = self.program.rule(name) else {
            self.expect_all(settings, Wanted::Numbers)?;
            return self.expect_all(position, Wanted::Number);
        };
        let settings = settings.iter().map(|setting| (setting, Wanted::Plain));
        let arguments = settings.chain(position.iter().map(|part| (part, Wanted::Numbers)));
        let arguments = arguments.map(|(argument, wanted)| self.expect(argument, wanted));
        let arguments = arguments.collect::<Checked<_>>()?;
        match name {
            // The text of a named game is not the caller's, so the fault lies with the call.
            RuleName::Named(index) => (Checker::new(program).call(Callee::Rule(index), arguments))
                .map_err(|error| {
                    let message =
                        format!("`{}` has a wrong argument: {}", rule.name, error.message);
                    Error::new(call.span, message)
                        .hint(format!("write it as `{}`", rule.signature()))
                }),
            RuleName::Own(index) => self.call(Callee::Rule(index), arguments),
            RuleName::Tuned(_) => unreachable!("a tuned ruleset has no rule"),
        }
        .map(drop)
    }

    pub(super) fn call(&mut self, callee: Callee, arguments: Vec<Type>) -> Checked {
        let instances = self.instances.entry(callee).or_default();
        let place = instances
            .iter()
            .position(|known| known.arguments == arguments);
        let place = place.unwrap_or(instances.len());
        if place == MOST_INSTANCES {
            return Ok(Type::default());
        }
        if place == instances.len() {
            let (arguments, result) = (arguments.clone(), Type::default());
            instances.push(Instance {
                arguments,
                result,
                round: 0,
            });
        }
        let instance = &mut instances[place];
        if std::mem::replace(&mut instance.round, self.round) == self.round {
            return Ok(instance.result.clone());
        }

        let outer = std::mem::replace(&mut self.locals, arguments);
        let found = self.body(callee);
        self.locals = outer;

        let instance = &mut self.instances.entry(callee).or_default()[place];
        let result = instance.result.or(&found?);
        self.has_grown |= result != instance.result;
        instance.result = result.clone();
        Ok(result)
    }

    fn body(&mut self, callee: Callee) -> Checked {
        let program = self.program;
        match callee {
            Callee::Definition(index) => match &program.definitions[index].body {
                Some(body) => self.infer(body),
                None => Ok(Type::default()),
            },
            Callee::Rule(index) => {
                for option in &program.rules[index].options {
                    self.comprehension(option.node.children(), Some(Wanted::Game))?;
                }
                Ok(Kind::Game.into())
            }
        }
    }
}

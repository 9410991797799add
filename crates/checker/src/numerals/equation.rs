//! Confirms that candidates are the solutions of their games.
//!
//! If no move leaves the domains and every move lowers the measure, then only one assignment of
//! outcomes or Grundy values satisfies the game's equation there. So a candidate that does is true.

use super::lower::Lowering;
use super::modular;
use super::node::{Form, Node, Relation, Var};
use super::parts::{Needs, Scope, Solved, bind};
use crate::claim::{Bits, Claim, Move, Question, Rule, Solution};
use crate::error::require;
use crate::refusal::{Checked, Refusal, out_of_reach};

/// The relations of `solution`, which nothing has confirmed yet.
pub fn read(lowering: &mut Lowering, rule: &Rule, solution: &Solution) -> Checked<Solved> {
    let mut parameters = lowering.decider.several(rule.arguments().count());
    let mut scope = bind(&[], rule.arguments(), &parameters);
    let domain = Relation {
        parameters: parameters.clone(),
        node: lowering.formula(&solution.domain, &scope)?.holds,
    };
    if solution.question == Question::Grundy {
        parameters.push(lowering.decider.fresh());
        scope.push((Solution::VALUE, parameters.last().copied()));
    }
    let node = lowering.formula(&solution.candidate, &scope)?.holds;
    Ok(Solved {
        rule: rule.name.clone(),
        question: solution.question,
        domain,
        answer: Relation { parameters, node },
        repeat: None,
    })
}

/// The check of one solution, at a position whose arguments are `here`.
pub struct Equation<'a, 'b> {
    lowering: &'a mut Lowering<'b>,
    claim: &'a Claim,
    solutions: &'a [Solution],
    index: usize,
    rule: &'a Rule,
    solved: Solved,
    here: Vec<Var>,
}

/// One kind of move. It is possible where all of `needs.definitions` hold.
struct Step {
    needs: Needs,
    fault: Node,
    /// For each component, its solution and its arguments.
    components: Vec<(Solved, Vec<Var>)>,
}

impl Step {
    /// The move, with its variables free, and `more`.
    fn and(&self, more: Node) -> Node {
        Node::and(self.needs.definitions.iter().cloned().chain([more]))
    }
}

impl<'a, 'b> Equation<'a, 'b> {
    pub fn check(
        lowering: &'a mut Lowering<'b>,
        claim: &'a Claim,
        solutions: &'a [Solution],
        index: usize,
    ) -> Checked<()> {
        let rule = claim.rule(&solutions[index].rule)?;
        let mut equation = Self {
            solved: lowering.solved[index].clone(),
            here: lowering.decider.several(rule.arguments().count()),
            lowering,
            claim,
            solutions,
            index,
            rule,
        };
        let options = match solutions[index].multiples {
            Some(_) => equation.modular_options()?,
            None => rule.options.clone(),
        };
        let steps = options.iter().map(|option| equation.step(option));
        let steps = steps.collect::<Checked<Vec<_>>>()?;
        for step in &steps {
            equation.check_play_ends(step)?;
        }
        match equation.solved.question {
            Question::Grundy => equation.check_values(&steps),
            _ => equation.check_outcomes(&steps),
        }
    }

    /// A position of the domain at which `node` holds.
    fn find(&mut self, node: Node) -> Checked<Option<Vec<i128>>> {
        let node = Node::and([self.solved.domain.at(&self.here), node]);
        self.lowering.decider.find(&node, &self.here)
    }

    fn never(&mut self, node: Node, what: &str) -> Checked<()> {
        let (found, index) = (self.find(node)?, self.index);
        let at = found.clone().unwrap_or_default();
        require!(found.is_none(), Wrong, "solution {index}: {what} at {at:?}");
        Ok(())
    }

    fn never_unsolved(&mut self, node: Node) -> Checked<()> {
        match self.find(node)? {
            None => Ok(()),
            Some(values) => Err(Refusal::Unsolved {
                claim: 0,
                solution: self.index,
                values: values.into_iter().map(i128::unsigned_abs).collect(),
            }),
        }
    }

    fn step(&mut self, option: &Move) -> Checked<Step> {
        let question = match (self.solved.question, option.components.len()) {
            (question, 0 | 1) => question,
            (Question::Misere, _) => out_of_reach!("automata cannot follow a sum in misère play"),
            _ => Question::Grundy,
        };
        let choices = self.lowering.decider.several(option.variables.len());
        let scope = bind(&[], self.rule.arguments(), &self.here);
        let scope = bind(&scope, &option.variables, &choices);
        let guard = self.lowering.formula(&option.guard, &scope)?;
        let (mut needs, mut components) = (Needs::default(), Vec::new());
        let mut faults = Vec::new();
        for position in &option.components {
            let settings = self.claim.rule(&position.rule)?.settings.len();
            let mut arguments = Vec::new();
            for (place, term) in position.arguments.iter().enumerate() {
                // A negative setting is a fault. A negative coordinate only leaves no move.
                let mut own = Needs::default();
                arguments.push(if place < settings {
                    self.lowering.natural(term, &scope, &mut own)?
                } else {
                    let form = self.lowering.term(term, &scope, &mut own)?;
                    self.lowering.variable(&form, &mut own)?
                });
                faults.push(own.fault());
                needs.vars.extend(own.vars);
                needs.definitions.extend(own.definitions);
            }
            components.push((self.lowering.solution(&position.rule, question)?, arguments));
        }
        // The choices come first, so that they are the ones that equations take away.
        needs.vars.splice(0..0, choices);
        needs.definitions.push(guard.holds.clone());
        Ok(Step {
            needs,
            fault: Node::or([guard.fault, Node::and([guard.holds, Node::or(faults)])]),
            components,
        })
    }

    fn check_play_ends(&mut self, step: &Step) -> Checked<()> {
        self.never(step.fault.clone(), "a move is undefined")?;
        for (solved, there) in &step.components {
            let outside = solved.domain.at(there).not();
            self.never(step.and(outside), "a move leaves the domain")?;
            let (own, here) = (self.solved.clone(), self.here.clone());
            let mut needs = Needs::default();
            let before = self.measure(&own, &here, &mut needs)?;
            let after = self.measure(solved, there, &mut needs)?;
            let (mut lower, zero) = (Node::truth(false), Form::int(0));
            for place in (0..before.len().max(after.len())).rev() {
                let [before, after] = [&before, &after].map(|m| m.get(place).unwrap_or(&zero));
                let falls = Node::and([Node::at_most(&zero, after)?, Node::less(after, before)?]);
                lower = Node::or([falls, Node::and([Node::equal(after, before)?, lower])]);
            }
            let stays = Node::or([needs.fault(), needs.close(lower).not()]);
            self.never(step.and(stays), "a move does not lower the measure")?;
        }
        Ok(())
    }

    fn measure(&mut self, solved: &Solved, vars: &[Var], needs: &mut Needs) -> Checked<Vec<Form>> {
        let scope: &Scope = &bind(&[], self.claim.rule(&solved.rule)?.arguments(), vars);
        let same = |s: &&Solution| s.rule == solved.rule && s.question == solved.question;
        let terms = self
            .solutions
            .iter()
            .find(same)
            .into_iter()
            .flat_map(|s| &s.measure);
        terms
            .map(|term| self.lowering.term(term, scope, needs))
            .collect()
    }

    /// What `step` needs to reach a P-position, or else the Grundy value `value`.
    fn reaching(&mut self, step: &Step, value: Option<Var>) -> Checked<Needs> {
        let mut needs = step.needs.clone();
        let wanted = value.map_or(Form::int(0), Form::var);
        let last = match (&step.components[..], value) {
            ([], _) if self.solved.question == Question::Misere => Node::truth(false),
            ([], _) => Node::equal(&wanted, &Form::int(0))?,
            ([(solved, there)], None) => self.lowering.is_p(solved, there)?,
            ([rest @ .., (solved, there)], _) => {
                // The last component must have the wanted value, xor those of the others.
                let mut left = self.lowering.variable(&wanted, &mut needs)?;
                for (solved, there) in rest {
                    let [own, next] = [(); 2].map(|()| self.lowering.decider.fresh());
                    needs.vars.extend([own, next]);
                    needs
                        .definitions
                        .push(solved.answer.at(&[there, &[own][..]].concat()));
                    needs
                        .definitions
                        .push(self.lowering.bits(Bits::Xor, [left, own, next])?);
                    left = next;
                }
                solved.answer.at(&[there, &[left][..]].concat())
            }
        };
        needs.definitions.push(last);
        Ok(needs)
    }

    /// Some of `steps` reaches a P-position, or else the Grundy value `value`.
    fn some_reaches(&mut self, steps: &[Step], value: Option<Var>) -> Checked<Node> {
        let mut ways = Vec::new();
        for step in steps {
            ways.push(self.reaching(step, value)?.close(Node::truth(true)));
        }
        Ok(Node::or(ways))
    }

    fn check_outcomes(&mut self, steps: &[Step]) -> Checked<()> {
        let is_p = self.solved.answer.at(&self.here);
        for step in steps {
            let reaches = Node::and(self.reaching(step, None)?.definitions);
            self.never_unsolved(Node::and([is_p.clone(), reaches]))?;
        }
        let mut stuck = Node::truth(false);
        if self.solved.question == Question::Misere {
            stuck = Node::and(
                steps
                    .iter()
                    .map(|step| step.needs.close(Node::truth(true)).not()),
            );
            self.never_unsolved(Node::and([is_p.clone(), stuck.clone()]))?;
        }
        let wins = Node::or([stuck, self.some_reaches(steps, None)?]);
        let Some(multiples) = self.solutions[self.index].multiples else {
            return self.never_unsolved(Node::and([is_p.not(), wins.not()]));
        };
        let decider = &mut self.lowering.decider;
        let (broken, open) = modular::moves(decider, &self.solved, &self.here, multiples, wins)?;
        self.never_unsolved(broken)?;
        self.never_unsolved(open)
    }

    fn check_values(&mut self, steps: &[Step]) -> Checked<()> {
        let [value, less] = [(); 2].map(|()| self.lowering.decider.fresh());
        let has = |value| self.solved.answer.at(&[&self.here[..], &[value]].concat());
        let (has_value, has_less) = (has(value), has(less));
        let below = Node::less(&Form::var(less), &Form::var(value))?;
        self.never_unsolved(Node::exists(vec![value], has_value.clone()).not())?;
        self.never_unsolved(Node::and([has_value.clone(), has_less, below.clone()]))?;
        for step in steps {
            let reaches = Node::and(self.reaching(step, Some(value))?.definitions);
            self.never_unsolved(Node::and([has_value.clone(), reaches]))?;
        }
        let missed = self.some_reaches(steps, Some(less))?.not();
        self.never_unsolved(Node::and([has_value, below, missed]))
    }

    /// For m-Modular Nim, its Nim moves. Any other move ends where some of these in a row do, so it
    /// too stays in the domain and lowers the measure.
    fn modular_options(&mut self) -> Checked<Vec<Move>> {
        let (rule, heaps) = (self.rule, self.rule.coordinates.len());
        require!(
            *rule == Rule::modular_nim(&rule.name, heaps)
                && self.solved.question != Question::Grundy,
            Malformed,
            "`multiples` is only for the outcomes of m-Modular Nim"
        );
        let m = Form::var(self.here[0]);
        self.never(Node::equal(&m, &Form::int(0))?, "the modulus is 0")?;
        Ok(rule.options[..heaps].to_vec())
    }
}

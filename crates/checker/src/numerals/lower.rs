//! From terms and formulas to nodes.
//!
//! A term becomes a linear form. Each part that is not linear gets a variable of its own, and a node
//! that defines it. Beside each result stands its *fault*: where it needs something undefined. A
//! result is right wherever its fault does not hold.

use num_integer::gcd;

use super::decide::Decider;
use super::node::{Form, Node, Relation, Test, Var};
use super::parts::{Needs, Scope, Solved, Truth, bind};
use crate::claim::{Bits, Formula, Game, Numerals, Position, Quadratic, Question, Sequence, Term};
use crate::refusal::{Checked, out_of_reach};

const MAX_MODULUS: i128 = 1 << 24;

pub struct Lowering<'a> {
    pub decider: Decider<'a>,
    pub solved: Vec<Solved>,
    /// Whether the only faults are positions outside the domain of their solution.
    pub domains_only: bool,
}

impl Lowering<'_> {
    pub fn formula(&mut self, formula: &Formula, scope: &Scope) -> Checked<Truth> {
        self.decider.budget.take(1024)?;
        let mut needs = Needs::default();
        let node = match formula {
            Formula::Eq(Term::Mod(t, c), Term::Int(r)) if (0..*c).contains(r) => {
                multiple(self.term(t, scope, &mut needs)?.shifted(-r)?, (*c).into())?
            }
            Formula::Eq(s, t) | Formula::Le(s, t) | Formula::Lt(s, t) => {
                let (s, t) = (
                    self.term(s, scope, &mut needs)?,
                    self.term(t, scope, &mut needs)?,
                );
                match formula {
                    Formula::Eq(..) => Node::equal(&s, &t)?,
                    Formula::Le(..) => Node::at_most(&s, &t)?,
                    _ => Node::less(&s, &t)?,
                }
            }
            Formula::Divides(s, t) => {
                let (s, t) = (
                    self.term(s, scope, &mut needs)?,
                    self.term(t, scope, &mut needs)?,
                );
                if !s.coefficients.is_empty() {
                    out_of_reach!("automata cannot follow `{formula}`: the divisor varies");
                }
                multiple(t, s.constant.abs())?
            }
            Formula::Not(inner) => return Ok(negation(self.formula(inner, scope)?)),
            Formula::And(parts) => return self.all(parts, true, scope),
            Formula::Or(parts) => return Ok(negation(self.all(parts, false, scope)?)),
            Formula::Iff(f, g) => {
                let (f, g) = (self.formula(f, scope)?, self.formula(g, scope)?);
                needs.faults = vec![f.fault, g.fault];
                f.holds.iff(&g.holds)
            }
            Formula::Exists(names, body) | Formula::Forall(names, body) => {
                let vars = self.decider.several(names.len());
                let body = self.formula(body, &bind(scope, names, &vars))?;
                needs.faults.push(Node::exists(vars.clone(), body.fault));
                match formula {
                    Formula::Exists(..) => Node::exists(vars, body.holds),
                    _ => Node::exists(vars, body.holds.not()).not(),
                }
            }
            Formula::Accepts(automaton, terms) => {
                self.require_numerals(automaton.numerals, formula)?;
                let vars = self.naturals(terms, scope, &mut needs)?;
                let dfa = automaton.minimal(self.decider.budget)?;
                self.decider.accepts(dfa, &vars)?
            }
            Formula::P(game) | Formula::MisereP(game) => {
                let question = match formula {
                    Formula::P(_) => Question::Normal,
                    _ => Question::Misere,
                };
                let (solved, vars) = self.game(game, question, scope, &mut needs)?;
                self.is_p(&solved, &vars)?
            }
            Formula::Same(..) | Formula::Wins(_) | Formula::Free(_) => {
                out_of_reach!("automata cannot follow `{formula}`")
            }
        };
        Ok(Truth {
            holds: needs.close(node),
            fault: needs.fault(),
        })
    }

    /// Each of `parts` has the truth value `wanted`. Halving keeps the nodes shallow.
    fn all(&mut self, parts: &[Formula], wanted: bool, scope: &Scope) -> Checked<Truth> {
        let (left, right) = match parts {
            [] => {
                return Ok(Truth {
                    holds: Node::truth(true),
                    fault: Node::truth(false),
                });
            }
            [part] if wanted => return self.formula(part, scope),
            [part] => return Ok(negation(self.formula(part, scope)?)),
            _ => parts.split_at(parts.len() / 2),
        };
        let (left, right) = (
            self.all(left, wanted, scope)?,
            self.all(right, wanted, scope)?,
        );
        Ok(Truth {
            fault: Node::or([left.fault, Node::and([left.holds.clone(), right.fault])]),
            holds: Node::and([left.holds, right.holds]),
        })
    }

    pub fn term(&mut self, term: &Term, scope: &Scope, needs: &mut Needs) -> Checked<Form> {
        self.decider.budget.take(1024)?;
        let mut inner = Needs::default();
        let result = self.decider.fresh();
        let definition = match term {
            Term::Int(c) => return Ok(Form::int(*c)),
            Term::Var(name) => match scope.iter().rfind(|(known, _)| known == name) {
                Some(&(_, Some(var))) => return Ok(Form::var(var)),
                _ => out_of_reach!("only the heap of a sequence may depend on `{name}`"),
            },
            Term::Sum(terms) => {
                let mut sum = Form::int(0);
                for term in terms {
                    sum = sum.plus(1, &self.term(term, scope, needs)?)?;
                }
                return Ok(sum);
            }
            Term::Times(c, t) => return Ok(self.term(t, scope, needs)?.times(*c)?),
            Term::Div(t, c) => {
                let t = self.term(t, scope, needs)?;
                return self.quotient(&t, (*c).into(), needs);
            }
            Term::If(test, s, t) => return self.choice(test, [s, t], scope, needs),
            Term::Floor(number, t) => return self.floor(*number, t, scope, needs),
            Term::Mod(t, c) => {
                let rest = self
                    .term(t, scope, &mut inner)?
                    .plus(-1, &Form::var(result))?;
                let small = Node::less(&Form::var(result), &Form::int(*c))?;
                Node::and([multiple(rest, (*c).into())?, small])
            }
            Term::Bits(operation, s, t) => {
                let s = self.natural(s, scope, &mut inner)?;
                let t = self.natural(t, scope, &mut inner)?;
                self.bits(*operation, [s, t, result])?
            }
            Term::LeastPlace(numerals, t) => {
                self.require_numerals(*numerals, term)?;
                let t = self.natural(t, scope, &mut inner)?;
                self.undefined(Node::less(&Form::var(t), &Form::int(1))?, &mut inner);
                let dfa = numerals.least_place(self.decider.budget)?;
                self.decider.accepts(dfa, &[t, result])?
            }
            Term::Digit(numerals, t, place) => {
                self.require_numerals(*numerals, term)?;
                let t = self.natural(t, scope, &mut inner)?;
                let place = self.natural(place, scope, &mut inner)?;
                let is = |digit: i64| Node::equal(&Form::var(result), &Form::int(digit));
                let mut node = is(0)?;
                for digit in 1..numerals.radix() as i64 {
                    let dfa = numerals.has_digit(digit, self.decider.budget)?;
                    node = self
                        .decider
                        .accepts(dfa, &[t, place])?
                        .choose(is(digit)?, node);
                }
                node
            }
            Term::Grundy(game) => {
                let (solved, vars) = self.game(game, Question::Grundy, scope, &mut inner)?;
                solved.answer.at(&[&vars[..], &[result]].concat())
            }
            Term::Gcd(..) | Term::Reduced(..) | Term::View(_) => {
                out_of_reach!("automata cannot follow `{term}`")
            }
            Term::Period(sequence) | Term::Preperiod(sequence) | Term::Saltus(sequence) => {
                let ([period, preperiod], settings) = self.sequence(sequence, scope, &mut inner)?;
                let at = |var| [&settings[..], &[var]].concat();
                let (value, from) = (Form::var(result), Form::int(sequence.from));
                match term {
                    Term::Period(_) => period.at(&at(result)),
                    // A subtraction game has only so many values.
                    Term::Saltus(_) => Node::equal(&value, &Form::int(0))?,
                    _ => {
                        let least = self.decider.fresh();
                        inner.define(&[least], Needs::default(), preperiod.at(&at(least)));
                        let least = Form::var(least);
                        let (early, late) =
                            (Node::equal(&value, &from)?, Node::equal(&value, &least)?);
                        Node::less(&least, &from)?.choose(early, late)
                    }
                }
            }
        };
        needs.define(&[result], inner, definition);
        Ok(Form::var(result))
    }

    /// A variable that equals `form`; there is none where that is negative.
    pub fn variable(&mut self, form: &Form, needs: &mut Needs) -> Checked<Var> {
        if let Some(var) = form.as_var() {
            return Ok(var);
        }
        let var = self.decider.fresh();
        needs.define(
            &[var],
            Needs::default(),
            Node::equal(&Form::var(var), form)?,
        );
        Ok(var)
    }

    /// A variable for a term that may not be negative.
    pub fn natural(&mut self, term: &Term, scope: &Scope, needs: &mut Needs) -> Checked<Var> {
        let form = self.term(term, scope, needs)?;
        self.undefined(Node::negative(&form)?, needs);
        self.variable(&form, needs)
    }

    fn naturals(&mut self, terms: &[Term], scope: &Scope, needs: &mut Needs) -> Checked<Vec<Var>> {
        terms
            .iter()
            .map(|term| self.natural(term, scope, needs))
            .collect()
    }

    fn undefined(&self, node: Node, needs: &mut Needs) {
        if !self.domains_only {
            needs.faults.push(needs.close(node));
        }
    }

    /// A new integer: its variables, its form, and the condition that makes them unique.
    fn integer(&mut self, natural: bool) -> Checked<(Vec<Var>, Form, Node)> {
        let vars = self.decider.several(if natural { 1 } else { 2 });
        let (above, zero) = (Form::var(vars[0]), Form::int(0));
        if natural {
            return Ok((vars, above, Node::truth(true)));
        }
        let below = Form::var(vars[1]);
        let unique = Node::or([Node::equal(&above, &zero)?, Node::equal(&below, &zero)?]);
        Ok((vars, above.plus(-1, &below)?, unique))
    }

    fn quotient(&mut self, t: &Form, c: i128, needs: &mut Needs) -> Checked<Form> {
        if c == 1 {
            return Ok(t.clone());
        }
        // Multiples of c are taken out first, which leaves nothing negative to divide.
        let mut whole = Form::int(t.constant.div_euclid(c));
        for (&var, coefficient) in &t.coefficients {
            whole = whole.plus(coefficient.div_euclid(c), &Form::var(var))?;
        }
        let result = self.decider.fresh();
        let quotient = whole.plus(1, &Form::var(result))?;
        let mut own = Needs::default();
        let rest = self.variable(&t.plus(-c, &quotient)?, &mut own)?;
        needs.define(&[result], own, Node::less(&Form::var(rest), &Form::int(c))?);
        Ok(quotient)
    }

    fn choice(
        &mut self,
        test: &Formula,
        [s, t]: [&Term; 2],
        scope: &Scope,
        needs: &mut Needs,
    ) -> Checked<Form> {
        let test = self.formula(test, scope)?;
        let (mut first, mut second) = (Needs::default(), Needs::default());
        let (s, t) = (
            self.term(s, scope, &mut first)?,
            self.term(t, scope, &mut second)?,
        );
        let (vars, value, unique) = self.integer(s.never_negative() && t.never_negative())?;
        let (s, t) = (Node::equal(&value, &s)?, Node::equal(&value, &t)?);
        let chosen = test.holds.choose(first.close(s), second.close(t));
        needs.define(&vars, Needs::default(), Node::and([unique, chosen]));
        needs
            .faults
            .extend([test.fault, test.holds.choose(first.fault(), second.fault())]);
        Ok(value)
    }

    /// With θ = φ or 1 + √2, the number is (u + vθ)/w, and the result is (ut + ⌊vtθ⌋) div w.
    fn floor(
        &mut self,
        number: Quadratic,
        t: &Term,
        scope: &Scope,
        needs: &mut Needs,
    ) -> Checked<Form> {
        let [a, b, w] = [number.rational, number.multiple, number.denominator].map(i128::from);
        let (u, v) = match (self.decider.numerals, number.radicand) {
            (Numerals::Fibonacci, 5) => (a - b, 2 * b),
            (Numerals::Pell, 2) => (a - b, b),
            (numerals, _) => out_of_reach!("automata in {numerals} cannot follow {number}"),
        };
        let [u, v, w] = [u, v, w].map(|c| c / gcd(gcd(u, v), w));
        let t = self.term(t, scope, needs)?;
        let s = t.times(v)?;
        // For s ≥ 1, ⌊sθ⌋ is s − 1 with a 0 put behind it, plus the a of the numerals' recurrence.
        let (vars, whole, unique) = self.integer(s.never_negative())?;
        let [before, after] = [self.decider.fresh(), self.decider.fresh()];
        let shift = self.decider.numerals.shift(self.decider.budget)?;
        let shift = self.decider.accepts(shift, &[before, after])?;
        let size = Form::var(after).shifted(self.decider.numerals.recurrence()[0])?;
        let case = |s: &Form, value: &Form| -> Checked<Node> {
            let s = Node::equal(&Form::var(before).shifted(1)?, s)?;
            let all = Node::and([s, shift.clone(), Node::equal(&whole, value)?]);
            Ok(Node::exists(vec![before, after], all))
        };
        let zero = Form::int(0);
        let cases = Node::or([
            Node::and([Node::equal(&s, &zero)?, Node::equal(&whole, &zero)?]),
            case(&s, &size)?,
            case(&s.times(-1)?, &size.shifted(1)?.times(-1)?)?,
        ]);
        needs.define(&vars, Needs::default(), Node::and([unique, cases]));
        self.quotient(&whole.plus(u, &t)?, w, needs)
    }

    pub fn bits(&mut self, operation: Bits, vars: [Var; 3]) -> Checked<Node> {
        let numerals = self.decider.numerals;
        if !matches!(numerals, Numerals::Base(2 | 4 | 8 | 16)) {
            out_of_reach!("automata in {numerals} cannot follow binary digits, or sums of games");
        }
        let dfa = numerals.bits(operation, self.decider.budget)?;
        self.decider.accepts(dfa, &vars)
    }

    fn require_numerals(&self, needed: Numerals, part: &dyn std::fmt::Display) -> Checked<()> {
        let numerals = self.decider.numerals;
        if needed != numerals {
            out_of_reach!("automata in {numerals} cannot follow `{part}`");
        }
        Ok(())
    }

    /// The solution that answers `question` about `rule`.
    pub fn solution(&self, rule: &str, question: Question) -> Checked<Solved> {
        let find = |q| {
            self.solved
                .iter()
                .find(|s| s.rule == rule && s.question == q)
        };
        let grundy = find(Question::Grundy).filter(|_| question == Question::Normal);
        match find(question).or(grundy) {
            Some(solved) => Ok(solved.clone()),
            None => out_of_reach!("the evidence does not give the {question} of {rule}"),
        }
    }

    /// By `solved`, the position with these arguments is P.
    pub fn is_p(&mut self, solved: &Solved, vars: &[Var]) -> Checked<Node> {
        if solved.question != Question::Grundy {
            return Ok(solved.answer.at(vars));
        }
        let mut needs = Needs::default();
        let zero = self.variable(&Form::int(0), &mut needs)?;
        Ok(needs.close(solved.answer.at(&[vars, &[zero]].concat())))
    }

    fn game(
        &mut self,
        game: &Game,
        question: Question,
        scope: &Scope,
        needs: &mut Needs,
    ) -> Checked<(Solved, Vec<Var>)> {
        let Game::Rule(Position { rule, arguments }) = game else {
            out_of_reach!("automata cannot follow `{game}`, which has no rule");
        };
        let solved = self.solution(rule, question)?;
        let vars = self.naturals(arguments, scope, needs)?;
        needs
            .faults
            .push(needs.close(solved.domain.at(&vars).not()));
        Ok((solved, vars))
    }

    /// The least period and preperiod of a sequence, and the settings at which to take them.
    fn sequence(
        &mut self,
        sequence: &Sequence,
        scope: &Scope,
        needs: &mut Needs,
    ) -> Checked<([Relation; 2], Vec<Var>)> {
        let (mut first, heap) = (sequence.game.clone(), Term::var(&sequence.variable));
        match &mut first {
            Game::Rule(Position { arguments, .. })
                if arguments.last() == Some(&heap) && sequence.from >= 0 =>
            {
                arguments.pop();
                arguments.push(Term::Int(0));
            }
            game => out_of_reach!("automata cannot find the period of `{game}`"),
        }
        let scope = [scope, &[(&sequence.variable, None)]].concat();
        let (solved, mut vars) = self.game(&first, sequence.question, &scope, needs)?;
        vars.pop();
        match solved
            .repeat
            .filter(|_| solved.question == sequence.question)
        {
            Some(repeat) => Ok((repeat, vars)),
            None => out_of_reach!(
                "the evidence does not say where `{}` repeats",
                sequence.game
            ),
        }
    }
}

/// `form` is a multiple of `modulus`, which is not negative.
fn multiple(form: Form, modulus: i128) -> Checked<Node> {
    let test = match modulus {
        0 => Test::Zero,
        ..=MAX_MODULUS => Test::Multiple(modulus as i64),
        _ => out_of_reach!("automata follow moduli only up to {MAX_MODULUS}"),
    };
    Ok(Node::linear(form, test)?)
}

fn negation(truth: Truth) -> Truth {
    Truth {
        holds: truth.holds.not(),
        fault: truth.fault,
    }
}

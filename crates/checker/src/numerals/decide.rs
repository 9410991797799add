//! Decides whether a node holds anywhere.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use super::cases::{cases, name_total, substitute};
use super::dfa::Dfa;
use super::node::{Atom, Form, Kind, Node, Test, Var};
use super::product::{Product, Projection};
use crate::claim::Numerals;
use crate::error::exact;
use crate::limits::Budget;
use crate::refusal::{Checked, out_of_reach};

/// A larger constant is read as one more number, whose automaton has a state for each digit.
const SMALL_CONSTANT: i128 = 32;
const MAX_COEFFICIENT: i128 = 1 << 24;
const MAX_LETTERS: usize = 1 << 18;

pub struct Decider<'a> {
    pub numerals: Numerals,
    pub budget: Budget<'a>,
    variables: usize,
    well_formed: Rc<Dfa>,
    linear: HashMap<(Vec<i64>, i64, Test), Rc<Dfa>>,
}

impl<'a> Decider<'a> {
    pub fn new(numerals: Numerals, budget: Budget<'a>) -> Checked<Self> {
        Ok(Self {
            numerals,
            well_formed: numerals.well_formed(budget)?.into(),
            budget,
            variables: 0,
            linear: HashMap::new(),
        })
    }

    /// A variable that no node has yet.
    pub fn fresh(&mut self) -> Var {
        self.variables += 1;
        self.variables
    }

    pub fn several(&mut self, count: usize) -> Vec<Var> {
        (0..count).map(|_| self.fresh()).collect()
    }

    /// `dfa` accepts `vars`, which are its tracks in order.
    pub fn accepts(&mut self, dfa: Dfa, vars: &[Var]) -> Checked<Node> {
        let atom = Atom::on_tracks(self.keep(dfa)?, vars, self.numerals.radix());
        Ok(Node::new(Kind::Atom(atom)))
    }

    /// The values of `shown` at some point where `node` holds, if there is one.
    pub fn find(&mut self, node: &Node, shown: &[Var]) -> Checked<Option<Vec<i128>>> {
        let hidden = Vec::from_iter(node.free() - &shown.iter().copied().collect());
        for case in cases(node)? {
            let case = substitute(case, &hidden)?;
            let (atoms, vars) = self.atoms(&case)?;
            let mut budget = self.budget;
            let Some(word) = self.product(atoms, &vars, &mut budget)?.word(&mut budget)? else {
                continue;
            };
            let value = |var: &Var| {
                let Ok(track) = vars.binary_search(var) else {
                    return Ok(0);
                };
                let digits = word
                    .iter()
                    .map(|&letter| self.numerals.digit(letter, track));
                Ok(exact(self.numerals.value(&Vec::from_iter(digits)))?)
            };
            return shown.iter().map(value).collect::<Checked<_>>().map(Some);
        }
        Ok(None)
    }

    /// The lexicographically least values of `vars` at which `node` holds, by bisection.
    pub fn least(&mut self, node: &Node, vars: &[Var]) -> Checked<Option<Vec<i128>>> {
        let Some(mut best) = self.find(node, vars)? else {
            return Ok(None);
        };
        let mut node = node.clone();
        for (index, &var) in vars.iter().enumerate() {
            let mut low = 0;
            while low < best[index] {
                let middle = low + (best[index] - 1 - low) / 2;
                let below = Node::at_most(&Form::var(var), &Form::int(middle))?;
                match self.find(&Node::and([node.clone(), below]), vars)? {
                    Some(better) => best = better,
                    None => low = middle + 1,
                }
            }
            node = Node::and([node, Node::equal(&Form::var(var), &Form::int(low))?]);
        }
        Ok(Some(best))
    }

    /// The automaton of `node`.
    fn compile(&mut self, node: &Node) -> Checked<Atom> {
        if let Some(atom) = node.automaton().get() {
            return Ok(atom.clone());
        }
        let atom = match node.kind() {
            Kind::Linear(form, test) => self.linear(form, *test)?,
            Kind::Atom(atom) => atom.clone(),
            Kind::Not(inner) => self.compile(inner)?.negate(),
            Kind::And(parts) => {
                let (atoms, _) = self.atoms(parts)?;
                self.all(atoms)?
            }
            Kind::Exists(bound, body) => {
                let mut none = Vec::new();
                for case in cases(body)? {
                    let total = self.fresh();
                    let (atoms, vars) =
                        self.atoms(&name_total(substitute(case, bound)?, bound, total)?)?;
                    let (guessed, read): (Vec<_>, Vec<_>) = vars
                        .iter()
                        .partition(|&&var| var == total || bound.contains(&var));
                    none.push(self.deterministic(atoms, &read, &guessed)?.negate());
                }
                self.all(none)?.negate()
            }
            Kind::Renamed(inner, map) => {
                let mut atom = self.compile(inner)?;
                atom.weights.iter_mut().for_each(|(var, _)| *var = map[var]);
                atom
            }
        };
        Ok(node.automaton().get_or_init(|| atom).clone())
    }

    fn linear(&mut self, form: &Form, test: Test) -> Checked<Atom> {
        let mut form = form.clone();
        if let Test::Multiple(modulus) = test {
            form.constant %= i128::from(modulus);
            form.coefficients
                .values_mut()
                .for_each(|c| *c %= i128::from(modulus));
        } else if form.constant.abs() > SMALL_CONSTANT {
            let size = self.fresh();
            let constant = (self.numerals).constant(form.constant.abs(), self.budget)?;
            let constant = Atom::on_tracks(self.keep(constant)?, &[size], self.numerals.radix());
            let rest = form.shifted(-form.constant)?;
            let rest = self.linear(&rest.plus(form.constant.signum(), &Form::var(size))?, test)?;
            let read = Vec::from_iter(form.coefficients.keys().copied());
            return self.deterministic(vec![constant, rest], &read, &[size]);
        }
        if form
            .coefficients
            .values()
            .any(|c| c.abs() > MAX_COEFFICIENT)
        {
            out_of_reach!("automata follow multiples only up to {MAX_COEFFICIENT}");
        }
        let weights = Vec::from_iter(form.coefficients.iter().map(|(&var, &c)| (var, c as i64)));
        let mut coefficients = Vec::from_iter(weights.iter().map(|&(_, c)| c));
        coefficients.sort_unstable();
        let key = (coefficients, form.constant as i64, test);
        if !self.linear.contains_key(&key) {
            let dfa = (self.numerals).linear(&key.0, key.1, test, self.budget)?;
            let dfa = self.keep(dfa)?;
            self.linear.insert(key.clone(), dfa);
        }
        Ok(Atom {
            dfa: self.linear[&key].clone(),
            weights,
            negated: false,
        })
    }

    /// The automaton for all of `atoms`. Taking them two at a time keeps each step minimal.
    fn all(&mut self, atoms: Vec<Atom>) -> Checked<Atom> {
        let mut atoms = atoms.into_iter();
        let Some(first) = atoms.next() else {
            return self.deterministic(Vec::new(), &[], &[]);
        };
        atoms.try_fold(first, |first, second| {
            let weights = first.weights.iter().chain(&second.weights);
            let vars = BTreeSet::from_iter(weights.map(|&(var, _)| var));
            self.deterministic(vec![first, second], &Vec::from_iter(vars), &[])
        })
    }

    /// The automata of `nodes`, and their variables in increasing order.
    fn atoms(&mut self, nodes: &[Node]) -> Checked<(Vec<Atom>, Vec<Var>)> {
        let vars = BTreeSet::from_iter(nodes.iter().flat_map(Node::free).copied());
        let atoms = nodes.iter().map(|node| self.compile(node));
        Ok((atoms.collect::<Checked<_>>()?, Vec::from_iter(vars)))
    }

    /// The subset construction.
    fn deterministic(&mut self, atoms: Vec<Atom>, read: &[Var], guessed: &[Var]) -> Checked<Atom> {
        if !guessed.is_empty() {
            for atom in &atoms {
                atom.dfa.find_order(&mut self.budget)?;
            }
        }
        let mut budget = self.budget;
        let product = self.product(atoms, &[read, guessed].concat(), &mut budget)?;
        let letters = self.numerals.radix().pow(read.len() as u32);
        let projection = Projection::new(product, letters, &mut budget)?;
        let start = projection.start(&mut budget)?;
        let dfa = Dfa::build((0..letters as i64).collect(), start, budget, |set| {
            Ok((projection.accepts(set), projection.step(set, &budget)?))
        })?;
        self.keep(dfa)
            .map(|dfa| Atom::on_tracks(dfa, read, self.numerals.radix()))
    }

    fn keep(&mut self, dfa: Dfa) -> Checked<Rc<Dfa>> {
        self.budget.take(dfa.bytes())?;
        Ok(dfa.into())
    }

    /// Atoms may say anything of numerals that are not well formed, so every product rules those out.
    fn product(&self, mut atoms: Vec<Atom>, vars: &[Var], budget: &mut Budget) -> Checked<Product> {
        let (radix, count) = (self.numerals.radix(), vars.len());
        if radix.saturating_pow(count as u32) > MAX_LETTERS {
            let numerals = self.numerals;
            out_of_reach!("automata cannot follow {count} numbers at once in {numerals}");
        }
        if !matches!(self.numerals, Numerals::Base(_)) {
            let well_formed = |&var| Atom::on_tracks(self.well_formed.clone(), &[var], radix);
            atoms.extend(vars.iter().map(well_formed));
        }
        Ok(Product::new(self.numerals, atoms, vars, budget)?)
    }
}

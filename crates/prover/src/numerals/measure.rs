//! A proof that play ends: numbers that every move lowers, in lexicographic order.
//!
//! They are chosen greedily. Any number that no move raises and some move lowers will do next, and
//! only the moves that keep it are left to the numbers after it.

use std::ops::Range;

use modnim_checker::claim::{Formula, Rule, Term};

use super::arena::{Arena, Component};
use super::automata::{Set, Stop};
use super::choice::beyond;
use super::logic::{Logic, Sum};
use super::translate::{Scope, Translator, scope};
use crate::parts::largest_constant;

/// A number that a position of any rule has.
#[derive(Clone)]
enum Form {
    Tokens,
    /// The tokens, with these weights for the first heaps.
    Weighted(Vec<i64>),
    /// How many heaps are empty, or how many are not.
    Heaps {
        empty: bool,
    },
    /// What the heaps lack of a setting, or of the rule's largest constant.
    Room(Option<usize>),
    /// 1 for this rule alone, or for all the others.
    Rule(usize, bool),
}

impl Form {
    /// The likely ones first.
    fn all(heaps: usize, settings: usize, group: Range<usize>) -> Vec<Form> {
        let mut forms = vec![Form::Tokens];
        let alone = |heap| Form::Weighted((0..heaps).map(|i| i64::from(i == heap)).collect());
        forms.extend((0..heaps).map(alone));
        forms.push(Form::Weighted((1..=heaps as i64).collect()));
        forms.push(Form::Weighted((1..=heaps as i64).rev().collect()));
        forms.extend([false, true].map(|empty| Form::Heaps { empty }));
        forms.extend((0..settings).map(Some).chain([None]).map(Form::Room));
        if group.len() > 1 {
            forms.extend(group.flat_map(|need| [Form::Rule(need, true), Form::Rule(need, false)]));
        }
        let choices: i64 = match heaps {
            2 => 8,
            3 => 4,
            4..=6 => 2,
            _ => return forms,
        };
        let weights = |code: i64| {
            (0..heaps as u32)
                .map(|i| code / choices.pow(i) % choices)
                .collect()
        };
        let mut rest: Vec<Vec<i64>> = (1..choices.pow(heaps as u32)).map(weights).collect();
        rest.sort_by_key(|weights| weights.iter().sum::<i64>());
        forms.extend(rest.into_iter().map(Form::Weighted));
        forms
    }

    fn term(&self, need: usize, rule: &Rule) -> Term {
        let heaps = rule.coordinates.iter().map(|name| Term::var(name));
        let either = |test, yes, no| Term::If(Box::new(test), Box::new(yes), Box::new(no));
        let mut terms: Vec<Term> = match self {
            Form::Tokens => heaps.collect(),
            Form::Weighted(weights) => {
                let weighted = heaps.zip(weights).filter(|(_, weight)| **weight != 0);
                weighted
                    .map(|(heap, &weight)| {
                        if weight == 1 {
                            heap
                        } else {
                            heap.times(weight)
                        }
                    })
                    .collect()
            }
            Form::Heaps { empty } => {
                let (yes, no) = (Term::Int((*empty).into()), Term::Int((!empty).into()));
                heaps
                    .map(|heap| either(Formula::Eq(heap, Term::Int(0)), yes.clone(), no.clone()))
                    .collect()
            }
            Form::Room(setting) => {
                let setting = setting.and_then(|index| rule.settings.get(index));
                let top = setting.map_or(Term::Int(largest_constant(rule)), |name| Term::var(name));
                let top = top.plus(Term::Int(1));
                let room = |heap: Term| {
                    either(
                        Formula::Le(heap.clone(), top.clone()),
                        top.clone().minus(heap),
                        Term::Int(0),
                    )
                };
                heaps.map(room).collect()
            }
            Form::Rule(this, alone) => vec![Term::Int(((*this == need) == *alone).into())],
        };
        match terms.len() {
            0 => Term::Int(0),
            1 => terms.remove(0),
            _ => Term::Sum(terms),
        }
    }
}

/// The moves of one option to one component that no number has lowered yet.
struct Edge<'a> {
    need: usize,
    option: usize,
    to: &'a Component,
    kept: Vec<Logic>,
}

impl Arena<'_> {
    /// A measure for each need, on its domain.
    pub fn measures(&self, domains: &[Set]) -> Result<Vec<Vec<Term>>, Stop> {
        let mut measures = Vec::new();
        for (rank, group) in self.needs.groups.iter().enumerate() {
            let forms = self.lower(group.clone(), domains)?;
            let components = self.options.iter().enumerate().flat_map(|(need, options)| {
                options
                    .iter()
                    .flat_map(|moves| &moves.components)
                    .map(move |to| (need, to.need))
            });
            let group_of = |need| {
                self.needs
                    .groups
                    .iter()
                    .position(|group| group.contains(&need))
            };
            let ranked = components
                .clone()
                .any(|(from, to)| group_of(from) != group_of(to));
            for need in group.clone() {
                let terms = forms
                    .iter()
                    .map(|form| form.term(need, self.needs.all[need].rule));
                measures.push(
                    ranked
                        .then_some(Term::Int(rank as i64))
                        .into_iter()
                        .chain(terms)
                        .collect(),
                );
            }
        }
        Ok(measures)
    }

    fn lower(&self, group: Range<usize>, domains: &[Set]) -> Result<Vec<Form>, Stop> {
        let needs = &self.needs.all[group.clone()];
        if needs[0].modulus.is_some() {
            return Ok(vec![Form::Tokens]);
        }
        let mut edges = Vec::new();
        for need in group.clone() {
            for (option, moves) in self.options[need].iter().enumerate() {
                for to in moves
                    .components
                    .iter()
                    .filter(|to| group.contains(&to.need))
                {
                    let whole =
                        domains[need] == self.sets.everything(domains[need].tracks().to_vec())?;
                    let kept = vec![if whole {
                        Logic::TRUE
                    } else {
                        Logic::set(&domains[need])
                    }];
                    let edge = Edge {
                        need,
                        option,
                        to,
                        kept,
                    };
                    if self.can(&edge, Logic::TRUE)? {
                        edges.push(edge);
                    }
                }
            }
        }
        let most = |count: fn(&Rule) -> usize| {
            needs.iter().map(|need| count(need.rule)).max().unwrap_or(0)
        };
        let forms = Form::all(
            most(|rule| rule.coordinates.len()),
            most(|rule| rule.settings.len()),
            group,
        );
        let mut chosen = Vec::new();
        while let Some(first) = edges.first() {
            let name = &self.needs.all[first.need].rule.name;
            let mut useful = None;
            for form in &forms {
                if self.is_useful(form, &mut edges)? {
                    useful = Some(form);
                    break;
                }
            }
            let why =
                "nothing was found that every move lowers, so there is no proof that play ends";
            let form = useful.ok_or_else(|| beyond(name, why))?;
            for mut edge in std::mem::take(&mut edges) {
                edge.kept.push(self.compare(form, &edge, Formula::Eq)?);
                if self.can(&edge, Logic::TRUE)? {
                    edges.push(edge);
                }
            }
            chosen.push(form.clone());
        }
        Ok(chosen)
    }

    /// Whether no move raises `form`, and some move lowers it.
    fn is_useful(&self, form: &Form, edges: &mut [Edge]) -> Result<bool, Stop> {
        for at in 0..edges.len() {
            if self.can(&edges[at], self.compare(form, &edges[at], Formula::Lt)?)? {
                // It is likely to stand in the way of the next form too.
                edges.swap(0, at);
                return Ok(false);
            }
        }
        for edge in edges {
            if self.can(
                edge,
                self.compare(form, edge, |before, after| Formula::Lt(after, before))?,
            )? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn can(&self, edge: &Edge, condition: Logic) -> Result<bool, Stop> {
        let condition = Logic::all(edge.kept.iter().cloned().chain([condition]));
        let free = self.needs.all[edge.need].arguments();
        self.decider
            .can_hold(free, self.options[edge.need][edge.option].some(condition))
    }

    /// `relation` holds between `form` before the move and after it.
    fn compare(
        &self,
        form: &Form,
        edge: &Edge,
        relation: fn(Term, Term) -> Formula,
    ) -> Result<Logic, Stop> {
        let (from, mut to) = (
            self.needs.all[edge.need].rule,
            self.needs.all[edge.to.need].rule.clone(),
        );
        for name in to.settings.iter_mut().chain(&mut to.coordinates) {
            name.push('\'');
        }
        let after = to
            .arguments()
            .map(String::as_str)
            .zip(edge.to.arguments.iter().map(Sum::clone));
        let scope: Scope = scope(from.arguments()).into_iter().chain(after).collect();
        let formula = relation(form.term(edge.need, from), form.term(edge.to.need, &to));
        Translator::plain(&self.decider).formula(&formula, &scope)
    }
}

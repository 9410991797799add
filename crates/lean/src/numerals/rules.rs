//! A claim's rules as Lean definitions.

use modnim_checker::claim::{Formula, Move, Position, Rule, Term};

use super::Sentences;
use super::modular::is_modular;
use crate::module::wrapped;
use crate::names::identifier;
use crate::phrase::{Level, Phrase, Speaker, call, conjuncts};
use crate::{Result, joined, list, unsupported};

impl<'a> Sentences<'a, '_> {
    /// The name of the game that starts from a position of `rule`.
    pub fn name(&self, rule: &str) -> String {
        identifier(rule) + &self.suffix
    }

    pub fn rule(&self, name: &str) -> Result<&'a Rule> {
        match self.claim.rules.iter().find(|rule| rule.name == name) {
            Some(rule) => Ok(rule),
            None => unsupported(format!("the undefined rule `{name}`")),
        }
    }

    /// Defines `Position`, `leaves` and a game for each rule, unless an earlier claim has.
    pub fn define_rules(&mut self) -> Result<()> {
        let (rules, defined) = (&self.claim.rules, &mut self.module.rules);
        if rules.iter().all(is_modular) {
            return Ok(());
        }
        let place = defined.iter().position(|known| known == rules);
        let number = place.unwrap_or(defined.len()) + 1;
        if number > 1 {
            self.suffix = format!("'{number}");
        }
        if place.is_some() {
            return Ok(());
        }
        defined.push(rules.clone());

        let suffix = self.suffix.clone();
        let mut positions = format!("inductive Position{suffix}");
        let mut leaves =
            format!("def leaves{suffix} : Position{suffix} → List Position{suffix} → Prop");
        let mut games = Vec::new();
        for rule in rules {
            let (binders, pattern) = (binders(rule), pattern(rule));
            positions += &format!("\n  | {}{binders}", identifier(&rule.name));
            let mut options = Vec::new();
            self.within(&arguments(rule), |this| {
                for option in &rule.options {
                    options.push(wrapped(&this.option(option)?.at(Level::Comparison), 4));
                }
                Ok(())
            })?;
            if options.is_empty() {
                options.push("    False".into());
            }
            leaves += &format!("\n  | {pattern}, parts =>\n{}", options.join(" ∨\n"));
            let name = self.name(&rule.name);
            games.push(format!(
                "def {name}{binders} : Game := byRules leaves{suffix} ({pattern})"
            ));
        }
        self.module.definitions.extend([positions, leaves]);
        self.module.definitions.extend(games);
        Ok(())
    }

    fn option(&mut self, option: &Move) -> Result<Phrase> {
        let body = self.within(&option.variables, |this| {
            let mut parts = this.conditions(option)?;
            let left = format!("parts = {}", this.components(option)?);
            parts.push(Phrase::new(Level::Comparison, left, String::new()));
            Ok(Phrase::chain(parts, Phrase::and, true))
        })?;
        Ok(Self::quantified(&option.variables, false, body))
    }

    /// The guard, and that no coordinate is negative.
    pub fn conditions(&mut self, option: &Move) -> Result<Vec<Phrase>> {
        let mut conditions = Vec::from_iter(conjuncts(&option.guard).into_iter().cloned());
        for Position { rule, arguments } in &option.components {
            let coordinates = arguments.iter().skip(self.rule(rule)?.settings.len());
            let doubtful = coordinates.filter(|term| !is_natural(term));
            conditions.extend(doubtful.map(|term| Formula::Le(Term::Int(0), term.clone())));
        }
        self.formulas(&conditions)
    }

    /// The list of positions that a move leaves.
    pub fn components(&mut self, option: &Move) -> Result<String> {
        let position = |Position { rule, arguments }: &Position| {
            Ok(call(
                &format!(".{}", identifier(rule)),
                &self.terms(arguments)?,
            ))
        };
        Ok(list(
            option
                .components
                .iter()
                .map(position)
                .collect::<Result<Vec<_>>>()?,
        ))
    }
}

pub fn arguments(rule: &Rule) -> Vec<String> {
    rule.arguments().cloned().collect()
}

/// The arguments of `rule`, each after a space.
fn names(rule: &Rule) -> String {
    joined(
        rule.arguments()
            .map(|name| format!(" {}", identifier(name))),
        "",
    )
}

pub fn pattern(rule: &Rule) -> String {
    format!(".{}{}", identifier(&rule.name), names(rule))
}

fn binders(rule: &Rule) -> String {
    match names(rule).trim_start() {
        "" => String::new(),
        names => format!(" ({names} : Int)"),
    }
}

/// Whether `term` is plainly natural, as all variables are.
pub fn is_natural(term: &Term) -> bool {
    match term {
        Term::Int(0..) | Term::Var(_) => true,
        Term::Sum(terms) => terms.iter().all(is_natural),
        Term::Times(0.., term) => is_natural(term),
        _ => false,
    }
}

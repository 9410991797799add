//! Claims and rules in words and signs. Whatever could be read in two ways is bracketed.

use std::fmt::{self, Display, Formatter};

use super::formula::{
    Bits, Formula, Game, HeapGame, Numerals, Position, Quadratic, Question, Sequence, Term, View,
};
use super::rules::{Claim, Move, Rule};

fn joined<T: Display>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    items.join(separator)
}

/// `name(settings; coordinates)`, without the `;` if there is no setting.
fn call<T: Display>(name: &str, settings: &[T], coordinates: &[T]) -> String {
    let (before, after) = (joined(settings, ", "), joined(coordinates, ", "));
    let separator = if settings.is_empty() { "" } else { "; " };
    format!("{name}({before}{separator}{after})")
}

/// Prints with the claim's rules at hand, which say where the settings of a position end.
#[derive(Clone, Copy)]
struct Printer<'a>(&'a [Rule]);

impl Printer<'_> {
    fn term(self, term: &Term) -> String {
        match term {
            Term::Int(c) => c.to_string().replace('-', "−"),
            Term::Var(name) => name.clone(),
            Term::Sum(terms) => self.sum(terms),
            Term::Times(-1, t) => format!("−{}", self.factor(t)),
            Term::Times(c, t) => format!("{}·{}", Term::Int(*c), self.factor(t)),
            Term::Div(t, c) => format!("{} div {c}", self.factor(t)),
            Term::Mod(t, c) => format!("{} mod {c}", self.factor(t)),
            Term::Bits(Bits::Xor, s, t) => {
                let left = match **s {
                    Term::Bits(Bits::Xor, ..) => self.term(s),
                    _ => self.factor(s),
                };
                format!("{left} ⊕ {}", self.factor(t))
            }
            Term::Bits(Bits::And, s, t) => format!("bitand({}, {})", self.term(s), self.term(t)),
            Term::Bits(Bits::Or, s, t) => format!("bitor({}, {})", self.term(s), self.term(t)),
            Term::If(test, s, t) => {
                let (test, s, t) = (self.formula(test), self.term(s), self.term(t));
                format!("(if {test} then {s} else {t})")
            }
            Term::Floor(number, t) => format!("⌊{}·{number}⌋", self.factor(t)),
            Term::LeastPlace(numerals, t) => format!("least_place({numerals}; {})", self.term(t)),
            Term::Digit(numerals, t, place) => {
                let (t, place) = (self.term(t), self.term(place));
                format!("digit({numerals}; {t}, at the place of value {place})")
            }
            Term::Grundy(game) => format!("grundy({})", self.game(game)),
            Term::Gcd(s, t) => format!("gcd({}, {})", self.term(s), self.term(t)),
            Term::Reduced(s, t) => {
                format!("{}/gcd({}, {})", self.factor(s), self.term(s), self.term(t))
            }
            // No variable can be mistaken for one of these.
            Term::View(View::Turn) => "⟨turn⟩".into(),
            Term::View(View::Last) => "⟨last⟩".into(),
            Term::View(View::Travelled) => "⟨travelled⟩".into(),
            Term::View(View::At) => "⟨at⟩".into(),
            Term::Period(sequence) => format!("period({})", self.sequence(sequence)),
            Term::Preperiod(sequence) => format!("preperiod({})", self.sequence(sequence)),
            Term::Saltus(sequence) => format!("saltus({})", self.sequence(sequence)),
        }
    }

    fn sum(self, terms: &[Term]) -> String {
        let mut text = String::new();
        for term in terms {
            let part = match term {
                Term::Div(..) | Term::Mod(..) | Term::Bits(..) | Term::Sum(_) => self.summand(term),
                _ => self.term(term),
            };
            text += &match part.strip_prefix('−') {
                _ if text.is_empty() => part,
                Some(rest) => format!(" − {rest}"),
                None => format!(" + {part}"),
            };
        }
        if text.is_empty() { "0".into() } else { text }
    }

    fn summand(self, term: &Term) -> String {
        match term {
            Term::Sum(terms) => self.sum(terms),
            _ => self.factor(term),
        }
    }

    fn factor(self, term: &Term) -> String {
        match term {
            Term::Int(..0)
            | Term::Sum(_)
            | Term::Times(..)
            | Term::Div(..)
            | Term::Mod(..)
            | Term::Reduced(..)
            | Term::Bits(Bits::Xor, ..) => format!("({})", self.term(term)),
            _ => self.term(term),
        }
    }

    fn formula(self, formula: &Formula) -> String {
        let compare = |s, sign, t| format!("{} {sign} {}", self.term(s), self.term(t));
        let clauses = |parts: &[Formula], word| joined(parts.iter().map(|f| self.clause(f)), word);
        match formula {
            Formula::Eq(s, t) => compare(s, "=", t),
            Formula::Le(s, t) => compare(s, "≤", t),
            Formula::Lt(s, t) => compare(s, "<", t),
            Formula::Divides(s, t) => compare(s, "divides", t),
            Formula::Not(inner) => match &**inner {
                Formula::Eq(s, t) => compare(s, "≠", t),
                Formula::P(game) => format!("N({})", self.game(game)),
                Formula::MisereP(game) => format!("N(misere({}))", self.game(game)),
                inner => format!("not ({})", self.formula(inner)),
            },
            Formula::And(parts) | Formula::Or(parts) if parts.len() == 1 => self.clause(&parts[0]),
            Formula::And(parts) if parts.is_empty() => "true".into(),
            Formula::Or(parts) if parts.is_empty() => "false".into(),
            Formula::And(parts) => clauses(parts, " and "),
            Formula::Or(parts) => clauses(parts, " or "),
            Formula::Iff(f, g) => format!("{} ⇔ {}", self.clause(f), self.clause(g)),
            Formula::Exists(names, f) | Formula::Forall(names, f) if names.is_empty() => {
                self.clause(f)
            }
            Formula::Exists(names, f) => format!("any({}: {})", naturals(names), self.formula(f)),
            Formula::Forall(names, f) => format!("all({}: {})", naturals(names), self.formula(f)),
            Formula::Accepts(automaton, terms) => format!(
                "the certificate's automaton ({}, {} states) accepts ({})",
                automaton.numerals,
                automaton.accepts.len(),
                joined(terms.iter().map(|t| self.term(t)), ", ")
            ),
            Formula::P(game) => format!("P({})", self.game(game)),
            Formula::MisereP(game) => format!("P(misere({}))", self.game(game)),
            Formula::Free(step) => format!("free({})", self.term(step)),
            Formula::Wins(it) => {
                let game = self.game(&Game::Kotzig(it.steps.clone(), it.size.clone()));
                let game = if it.misere {
                    format!("misere({game})")
                } else {
                    game
                };
                let player = if it.first { "first" } else { "second" };
                format!(
                    "wins({game}; the {player} player takes the step {})",
                    self.term(&it.play)
                )
            }
            Formula::Same(g, h) => format!("{} ≅ {}", self.game(g), self.game(h)),
        }
    }

    fn clause(self, formula: &Formula) -> String {
        match formula {
            Formula::And(parts) | Formula::Or(parts) if parts.len() < 2 => self.formula(formula),
            Formula::And(_) | Formula::Or(_) | Formula::Iff(..) => {
                format!("({})", self.formula(formula))
            }
            _ => self.formula(formula),
        }
    }

    fn game(self, game: &Game) -> String {
        match game {
            Game::Rule(position) => self.position(position),
            Game::Heap(game, heap) => {
                let (name, settings) = game.name_and_settings();
                call(name, &[settings], &[self.term(heap)])
            }
            Game::Kotzig(steps, size) => {
                let steps = joined(steps.iter().map(|step| self.term(step)), ", ");
                format!("Γ({steps}; {})", self.term(size))
            }
            Game::After(start, step) => {
                format!("after({}, [{}])", self.game(start), self.term(step))
            }
        }
    }

    fn position(self, position: &Position) -> String {
        let arguments: Vec<String> = position.arguments.iter().map(|t| self.term(t)).collect();
        let rule = self.0.iter().find(|rule| rule.name == position.rule);
        let settings = rule.map_or(0, |rule| rule.settings.len().min(arguments.len()));
        let (settings, coordinates) = arguments.split_at(settings);
        call(&position.rule, settings, coordinates)
    }

    fn sequence(self, sequence: &Sequence) -> String {
        let game = self.game(&sequence.game);
        let answer = match sequence.question {
            Question::Normal => format!("P({game})"),
            Question::Misere => format!("P(misere({game}))"),
            Question::Grundy => format!("grundy({game})"),
        };
        let from = Term::Int(sequence.from);
        format!("{} ≥ {from}: {answer}", sequence.variable)
    }

    fn option(self, option: &Move) -> String {
        let mut text = match &option.components[..] {
            [] => "the end".into(),
            components => joined(components.iter().map(|p| self.position(p)), " + "),
        };
        if !option.variables.is_empty() {
            text += &format!(" for {}", naturals(&option.variables));
        }
        if option.guard != Formula::TRUE {
            text += &format!(" if {}", self.formula(&option.guard));
        }
        text
    }

    fn rule(self, rule: &Rule) -> String {
        let head = call(&rule.name, &rule.settings, &rule.coordinates);
        let options = rule.options.iter().map(|option| self.option(option));
        match rule.options.len() {
            0 => format!("{head} has no move."),
            _ => format!("{head} moves to\n  {}", joined(options, "\n  ")),
        }
    }
}

fn naturals(names: &[String]) -> String {
    format!("{} ≥ 0", joined(names, ", "))
}

impl HeapGame {
    fn name_and_settings(&self) -> (&'static str, String) {
        match self {
            Self::Subtraction(amounts) => ("subtraction", joined(amounts, ", ")),
            Self::AllBut(amounts) => ("all_but", joined(amounts, ", ")),
            Self::Code(digits) => {
                let digits: Vec<String> = digits.iter().map(|d| format!("{d:X}")).collect();
                let (whole, rest) = digits.split_at(digits.len().min(1));
                ("octal", format!("{}.{}", whole.concat(), rest.concat()))
            }
        }
    }
}

impl Display for HeapGame {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let (name, settings) = self.name_and_settings();
        write!(f, "{name}({settings}; n)")
    }
}

impl Display for Question {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Normal => "outcomes",
            Self::Misere => "misère outcomes",
            Self::Grundy => "Grundy values",
        })
    }
}

impl Display for Numerals {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Base(base) => write!(f, "base {base}"),
            Self::Fibonacci => f.write_str("Fibonacci numerals"),
            Self::Pell => f.write_str("Pell numerals"),
        }
    }
}

impl Display for Quadratic {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let text = match (
            self.rational,
            self.multiple,
            self.radicand,
            self.denominator,
        ) {
            (1, 1, 5, 2) => "φ".into(),
            (3, 1, 5, 2) => "φ²".into(),
            (0, 1, d, 1) => format!("√{d}"),
            (a, b, d, 1) => format!("({a} + {b}√{d})"),
            (a, b, d, c) => format!("({a} + {b}√{d})/{c}"),
        };
        f.write_str(
            &text
                .replace("+ -", "− ")
                .replace('-', "−")
                .replace(" 1√", " √"),
        )
    }
}

impl Display for Term {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(&Printer(&[]).term(self))
    }
}

impl Display for Formula {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(&Printer(&[]).formula(self))
    }
}

impl Display for Game {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(&Printer(&[]).game(self))
    }
}

impl Display for Rule {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(&Printer(std::slice::from_ref(self)).rule(self))
    }
}

impl Display for Claim {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let printer = Printer(&self.rules);
        let hypothesis = printer.formula(&self.hypothesis);
        match (&self.variables[..], self.hypothesis == Formula::TRUE) {
            ([], true) => {}
            ([], false) => write!(f, "If {hypothesis}: ")?,
            (names, true) => write!(f, "For all {}: ", naturals(names))?,
            (names, false) => write!(f, "For all {} with {hypothesis}: ", naturals(names))?,
        }
        write!(f, "{}.", printer.formula(&self.conclusion))?;
        (self.rules.iter()).try_for_each(|rule| write!(f, "\n{}", printer.rule(rule)))
    }
}

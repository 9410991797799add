//! The period of a subtraction game whose amounts depend on its settings.
//!
//! Each proof here has the shape that a definition in `Modnim/Numerals/Repeat.lean` unfolds to.

use modnim_checker::claim::{Formula, Game, Position, Question, Repeat, Rule, Sequence, Term};

use super::Sentences;
use crate::names::identifier;
use crate::phrase::{Level, Phrase, Speaker, call, several, unbroken};
use crate::{Result, joined, kotzig, list, unsupported};

/// A solution with its `repeat`, and the names of its relations.
#[derive(Clone)]
pub struct Repeating<'a> {
    pub rule: &'a Rule,
    pub question: Question,
    pub repeat: &'a Repeat,
    pub domain: String,
    pub answer: String,
}

/// The variable for the function's value.
const VALUE: &str = "#result";

impl<'a> Sentences<'a, '_> {
    /// `function` of `sequence`: `period`, `preperiod` or `saltus`.
    pub fn repetition(&mut self, function: &str, sequence: &Sequence) -> Result<Phrase> {
        let Game::Rule(Position { rule, arguments }) = &sequence.game else {
            return unsupported("this game by numerals");
        };
        let asked = |it: &&Repeating| it.rule.name == *rule && it.question == sequence.question;
        let settings = arguments.strip_suffix(&[Term::var(&sequence.variable)]);
        let (Some(solved), Some(settings)) = (self.repeating.iter().find(asked), settings) else {
            return unsupported("the period of a rule that is not a subtraction game");
        };
        let (solved, settings) = (solved.clone(), self.terms(settings)?);
        let own = &solved.rule.settings;
        let from = sequence.from.max(0);
        let game = self.name(rule);
        let applied = |settings: &str, heap: &str| {
            let values = values(&format!("{game}{settings} {heap}"), sequence.question);
            match function {
                "preperiod" => format!("preperiod {from} (fun {heap} => {values})"),
                _ => format!("{function} (fun {heap} => {values})"),
            }
        };

        // Track 0 is the innermost variable.
        let tracks = own.iter().cloned().chain([VALUE.into()]).rev();
        let outer = std::mem::replace(&mut self.scope, tracks.collect());
        let parts = self.graph(function, from, &solved);
        self.scope = outer;
        let (proof, takes) = parts?;
        let count = own.len();
        let graph = self.relation("graph", &format!("Test.Is.relation {proof} {}", count + 1))?;
        let names = Vec::from_iter(own.iter().map(|name| identifier(name)));
        let spaced = joined(names.iter().map(|name| format!(" {name}")), "");
        let lemma = self.module.declare(
            "theorem",
            function,
            &format!(
                "∀{spaced} v' : Int, Member {graph} {} → {} = v'",
                list(names.iter().map(String::as_str).chain(["v'"])),
                applied(&spaced, "n'")
            ),
            &format!(
                "fun{spaced} _ h' => Repeat.Takes.{function} {takes} (Test.Is.member_sound (N := {}) \
                 (n := {}) {proof} h' :)",
                super::numerals(self.numerals)?,
                count + 1
            ),
        );
        let at = joined((0..count).map(|i| format!(" (l'.getD {i} 0)")), "");
        let proof = format!(
            ".function {count} {graph} (fun l' => {}) (fun l' => {lemma}{at}) {}",
            applied(&at, "n'"),
            several(&settings)
        );
        let text = applied(&call("", &settings), &identifier(&sequence.variable));
        Ok(Phrase::new(Level::Application, text, proof))
    }

    /// The test for a part of the graph of `function`, and the proof of `Takes` to go with it.
    fn graph(&mut self, function: &str, from: i64, solved: &Repeating) -> Result<(String, String)> {
        let Repeat { start, period } = solved.repeat;
        let amounts = amounts(solved.rule)?;
        let (value, zero) = (Term::var(VALUE), Term::Int(0));
        let le = |s: &Term, t: &Term| Formula::Le(s.clone(), t.clone());
        let lt = |s: &Term, t: &Term| Formula::Lt(s.clone(), t.clone());
        let [k, n] = ["#k", "#n"].map(Term::var);
        let window = |this: &mut Self, gap: &Term| -> Result<String> {
            let small = this.either(amounts.iter().map(|a| le(a, &zero)))?;
            let agree = this.within(&["#n".into()], |this| {
                let near = amounts.iter().map(|a| lt(&n, &sum(start, a)));
                let (late, near) = (this.test(le(start, &n))?, this.either(near)?);
                let agree = this.compare(solved, gap, false)?;
                Ok(format!("(.all (.imp (.and {late} {near}) {agree}))"))
            })?;
            let (natural, positive) = (this.test(le(&zero, start))?, this.test(lt(&zero, gap))?);
            Ok(format!(
                "(.and {natural} (.and {positive} (.and (.not {small}) {agree})))"
            ))
        };
        let differ = |this: &mut Self, place: Formula, gap: &Term| {
            this.within(&["#n".into()], |this| {
                let (place, differ) = (this.test(place)?, this.compare(solved, gap, true)?);
                Ok(format!("(.some (.and {place} {differ}))"))
            })
        };
        let (window, rest) = match function {
            "period" => (
                window(self, &value)?,
                self.within(&["#k".into()], |this| {
                    let shorter = this.test(Formula::And(vec![lt(&zero, &k), lt(&k, &value)]))?;
                    let differ = differ(this, le(start, &n), &k)?;
                    Ok(format!("(.all (.imp {shorter} {differ}))"))
                })?,
            ),
            "saltus" => (
                window(self, period)?,
                self.test(Formula::Eq(value.clone(), zero.clone()))?,
            ),
            _ => {
                let from = Term::Int(from);
                let range = self.test(Formula::And(vec![le(&zero, &from), le(&from, &value)]))?;
                let agree = self.within(&["#n".into()], |this| {
                    let early = this.test(Formula::And(vec![le(&value, &n), lt(&n, start)]))?;
                    let agree = this.compare(solved, period, false)?;
                    Ok(format!("(.all (.imp {early} {agree}))"))
                })?;
                let first = self.test(Formula::Eq(value.clone(), from))?;
                let before = Formula::Eq(value.clone(), sum(&n, &Term::Int(1)));
                let before = differ(self, before, period)?;
                let rest = format!("(.and {range} (.and {agree} (.or {first} {before})))");
                (window(self, period)?, rest)
            }
        };
        let takes = self.takes(solved, &amounts)?;
        Ok((format!("(.and {window} {rest})"), takes))
    }

    fn takes(&mut self, solved: &Repeating, amounts: &[Term]) -> Result<String> {
        let Repeating { rule, question, .. } = *solved;
        let names = Vec::from_iter(rule.settings.iter().map(|name| identifier(name)));
        let spaced = joined(names.iter().map(|name| format!(" {name}")), "");
        let at = list(names.iter().map(String::as_str).chain(["n'"]));
        let Some(solves) = self.lemma(&rule.name, question) else {
            return unsupported("a period that a solution rests on");
        };
        let (leaves, game) = (format!("leaves{}", self.suffix), self.name(&rule.name));
        let game = format!("{game}{spaced} n'");
        let (domain, answer) = (&solved.domain, &solved.answer);
        let (known, gives) = match question {
            Question::Grundy => (
                format!("Member {answer} ({at} ++ [v'])"),
                format!("Has.grundy (g := {game})"),
            ),
            _ => (
                format!("v' = if Member {answer} {at} then 0 else 1"),
                format!("Has.outcome_eq (g := {})", played(&game, question)),
            ),
        };
        let amounts = self.terms(amounts)?;
        let automatic = unbroken(&format!("by simp only [{leaves}, Repeat.Any]; grind"));
        let lemma = self.module.declare(
            "theorem",
            "takes",
            &format!(
                "∀{spaced} : Int, Repeat.Takes (fun n' v' => Member {domain} {at} ∧ {known}) {} {} \
                 {leaves} (.{}{spaced}) (fun n' => {})",
                list(amounts.iter().map(|amount| &amount.text)),
                kotzig::question(question),
                identifier(&rule.name),
                values(&game, question)
            ),
            &format!(
                "fun{spaced} => ⟨({automatic}), ({automatic}), \
                 fun n' v' h' => {solves}.known {at} v' h', fun n' _ h' => {gives} h'⟩"
            ),
        );
        Ok(format!("({lemma}{spaced})"))
    }

    fn test(&mut self, formula: Formula) -> Result<String> {
        Ok(self.formula(&formula)?.proof)
    }

    /// `Repeat.Any`.
    fn either(&mut self, cases: impl DoubleEndedIterator<Item = Formula>) -> Result<String> {
        cases.rev().try_fold("(.false)".into(), |rest, case| {
            Ok(format!("(.or {} {rest})", self.test(case)?))
        })
    }

    /// `Repeat.Differ` or `Repeat.Agree`, at the heap `#n`.
    fn compare(&mut self, solved: &Repeating, gap: &Term, differ: bool) -> Result<String> {
        self.within(&["#m".into()], |this| {
            let apart = this.test(Formula::Eq(Term::var("#m"), sum(&Term::var("#n"), gap)))?;
            this.within(&["#v".into()], |this| {
                let first = this.has(solved, "#n", "#v")?;
                let second = match differ {
                    true => this.within(&["#w".into()], |this| {
                        let other = this.has(solved, "#m", "#w")?;
                        Ok(format!("(.some (.and (.ne (.var 0) (.var 1)) {other}))"))
                    })?,
                    false => this.has(solved, "#m", "#v")?,
                };
                Ok(format!(
                    "(.some (.and {apart} (.some (.and {first} {second}))))"
                ))
            })
        })
    }

    /// That `heap` is in the domain, and has `value`.
    fn has(&mut self, solved: &Repeating, heap: &str, value: &str) -> Result<String> {
        let names = solved.rule.settings.iter().map(String::as_str);
        let at = Position {
            rule: solved.rule.name.clone(),
            arguments: names.chain([heap]).map(Term::var).collect(),
        };
        let answer = match solved.question {
            Question::Grundy => self.belongs(&solved.answer, &at, Some(value))?,
            _ => format!(
                "(.eq ({}) (.ite {} (.int 0) (.int 1)))",
                self.variable(value)?,
                self.belongs(&solved.answer, &at, None)?
            ),
        };
        let inside = self.belongs(&solved.domain, &at, None)?;
        Ok(format!("(.and {inside} {answer})"))
    }
}

/// `left + right`, which is not written as a difference.
fn sum(left: &Term, right: &Term) -> Term {
    Term::Sum(vec![left.clone(), Term::Times(1, right.clone().into())])
}

fn played(game: &str, question: Question) -> String {
    match question {
        Question::Misere => format!("misere ({game})"),
        _ => game.into(),
    }
}

/// The term of a sequence at `game`.
fn values(game: &str, question: Question) -> String {
    match question {
        Question::Grundy => format!("grundy ({game})"),
        _ => format!("if IsP ({}) then 0 else 1", played(game, question)),
    }
}

/// What each option takes.
fn amounts(rule: &Rule) -> Result<Vec<Term>> {
    let heap = rule.coordinates.first().map(|name| Term::var(name));
    let left = (rule.options.iter().flat_map(|option| &option.components))
        .filter_map(|component| component.arguments.last());
    let opposite = |term: &Term| match term {
        Term::Times(-1, term) => (**term).clone(),
        _ => Term::Times(-1, term.clone().into()),
    };
    left.map(|left| match left {
        Term::Sum(terms) if terms.first() == heap.as_ref() => {
            Ok(Term::Sum(terms[1..].iter().map(opposite).collect()))
        }
        _ => unsupported("the period of a rule whose options do not read `n - amount`"),
    })
    .collect()
}

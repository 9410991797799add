//! m-Modular Nim with m as a variable, which is the library's `modularNim`.
//!
//! Each proof here has the shape that a definition in `Modnim/Numerals/Modular.lean` unfolds to.

use std::slice;

use modnim_checker::claim::{Formula, Numerals, Question, Rule, Term};

use super::Sentences;
use super::equation::Candidate;
use super::rules::arguments;
use crate::phrase::{Phrase, Speaker, conjuncts, several};
use crate::{Result, kotzig, list, unsupported};

/// With more heaps than this the automata outgrow any machine.
const MOST_HEAPS: usize = 3;

/// A condition on the heaps.
type Wanted<'w, S> = &'w dyn Fn(&mut S, &[Term]) -> Result<String>;

pub fn is_modular(rule: &Rule) -> bool {
    *rule == Rule::modular_nim(&rule.name, rule.coordinates.len())
}

/// Whether `domain` plainly has only odd m: its automaton never accepts after a 0.
fn makes_odd(domain: &Formula) -> bool {
    conjuncts(domain).iter().any(|part| match part {
        Formula::Accepts(automaton, terms) if *terms == [Term::var("m")] => {
            let accepts = |&state: &u32| automaton.accepts.get(state as usize) == Some(&true);
            !automaton
                .next
                .iter()
                .filter_map(|row| row.first())
                .any(accepts)
        }
        _ => false,
    })
}

impl<'a> Sentences<'a, '_> {
    pub fn solve_modular(&mut self, candidate: &Candidate<'a>) -> Result<()> {
        let Candidate {
            solution,
            rule,
            domain,
            answer,
        } = candidate;
        let heaps = Vec::from_iter(rule.coordinates.iter().map(|name| Term::var(name)));
        let (count, misere) = (heaps.len(), solution.question == Question::Misere);
        let [inside, lost] =
            [domain, answer].map(|relation| format!("fun k' => Member {relation} (m :: k')"));
        let at = list(&rule.coordinates);
        let by_theorem = solution.question == Question::Normal
            && self.numerals == Numerals::Base(2)
            && makes_odd(&solution.domain);
        let (lemma, text, proof) = match solution.multiples {
            _ if by_theorem => (
                format!("solves_odd {count}"),
                format!(
                    "m % 2 = 1 ∧ (Member {answer} (m :: {at}) ↔ \
                     {at}.sum < 2 * m ∧ Modular.xorAll {at} = 0)"
                ),
                self.within(&arguments(rule), |this| this.agrees(answer, &heaps))?,
            ),
            Some(multiples) if count <= MOST_HEAPS => (
                format!("solves {misere} {multiples} {count}"),
                format!("Modular.Equation {misere} {multiples} ({inside}) ({lost}) m {at}"),
                self.within(&arguments(rule), |this| {
                    this.bounded(candidate, multiples, &heaps)
                })?,
            ),
            _ => return unsupported("this solution of m-Modular Nim"),
        };
        let inside = self.within(&arguments(rule), |this| this.holds(domain, &heaps))?;
        let text = format!("Member {domain} (m :: {at}) → {text}");
        let equation = self.for_all_positions(rule, &text, format!("(.imp {inside} {proof})"))?;
        let (question, all) = (kotzig::question(solution.question), count + 1);
        let solves = self.module.declare(
            "theorem",
            "solves",
            &format!("SolvesOutcomes {question} {all} {domain} {answer} (Modular.game {count})"),
            &format!("Modular.{lemma} fun\n| m, {at}, _, h' => ({equation})"),
        );
        self.solved.push((&rule.name, solution.question, solves));
        Ok(())
    }

    /// `Member relation` of m and `heaps`.
    fn holds(&mut self, relation: &str, heaps: &[Term]) -> Result<String> {
        let terms = self.terms(&[&[Term::var("m")], heaps].concat())?;
        Ok(format!("(.member {relation} {})", several(&terms)))
    }

    /// `lemma` of each heap and the rest, down to 0.
    fn fold(&mut self, lemma: &str, heaps: &[Term]) -> Result<String> {
        let step = |rest, heap: Phrase| format!("(.{lemma} {} {rest})", heap.proof);
        Ok(self
            .terms(heaps)?
            .into_iter()
            .rev()
            .fold("(.int 0)".into(), step))
    }

    fn m(&self) -> Result<String> {
        Ok(format!("({})", self.variable("m")?))
    }

    fn agrees(&mut self, answer: &str, heaps: &[Term]) -> Result<String> {
        let (m, lost) = (self.m()?, self.holds(answer, heaps)?);
        let (sum, xor) = (self.fold("add", heaps)?, self.fold("bitXor", heaps)?);
        let rule = format!("(.and (.lt {sum} (.times 2 {m})) (.eq {xor} (.int 0)))");
        Ok(format!(
            "(.and (.eq (.mod {m} 2) (.int 1)) (.iff {lost} {rule}))"
        ))
    }

    /// For some value of heap `place` that is `lt` or `le` what it was.
    fn lowered(
        &mut self,
        heaps: &[Term],
        place: usize,
        sign: &str,
        wanted: Wanted<Self>,
    ) -> Result<String> {
        let name = format!("#{}", self.scope.len());
        self.within(slice::from_ref(&name), |this| {
            let (before, mut heaps) = (this.term(&heaps[place])?.proof, heaps.to_vec());
            heaps[place] = Term::var(&name);
            Ok(format!(
                "(.some (.and (.{sign} (.var 0) {before}) {}))",
                wanted(this, &heaps)?
            ))
        })
    }

    /// `AnyOne`.
    fn any_one(&mut self, heaps: &[Term], wanted: Wanted<Self>) -> Result<String> {
        (0..heaps.len())
            .rev()
            .try_fold("(.false)".into(), |rest, place| {
                Ok(format!(
                    "(.or {} {rest})",
                    self.lowered(heaps, place, "lt", wanted)?
                ))
            })
    }

    /// `AnyLower`, for the heaps from `place` on.
    fn any_lower(&mut self, heaps: &[Term], place: usize, wanted: Wanted<Self>) -> Result<String> {
        match place < heaps.len() {
            true => self.lowered(heaps, place, "le", &|this, k| {
                this.any_lower(k, place + 1, wanted)
            }),
            false => wanted(self, heaps),
        }
    }

    /// `Equation`.
    fn bounded(&mut self, candidate: &Candidate, multiples: u8, heaps: &[Term]) -> Result<String> {
        let lost = |this: &mut Self, k: &[Term]| this.holds(&candidate.answer, k);
        let live = |this: &mut Self, k: &[Term]| -> Result<String> {
            Ok(match candidate.solution.question {
                Question::Misere => format!("(.lt (.int 0) {})", this.fold("add", k)?),
                _ => "(.true)".into(),
            })
        };
        let mut takes = |more: bool| {
            self.any_lower(heaps, 0, &|this, k| {
                let m = this.m()?;
                let mut left = format!(
                    "(.sub {} {})",
                    this.fold("add", heaps)?,
                    this.fold("add", k)?
                );
                let mut cases = String::new();
                for _ in 0..multiples {
                    cases += &format!("(.or (.eq {left} {m}) ");
                    left = format!("(.sub {left} {m})");
                }
                let last = if more {
                    format!("(.lt (.int 0) {left})")
                } else {
                    "(.false)".into()
                };
                Ok(format!(
                    "(.and {} {cases}{last}{})",
                    lost(this, k)?,
                    ")".repeat(multiples.into())
                ))
            })
        };
        let (may_take, can_take) = (takes(true)?, takes(false)?);
        let leaves = self.any_lower(heaps, 0, &|this, k| {
            Ok(format!("(.not {})", this.holds(&candidate.domain, k)?))
        })?;
        let excused = self.any_one(heaps, &|this, k| {
            let (before, after, m) = (this.fold("add", heaps)?, this.fold("add", k)?, this.m()?);
            let (live, wins) = (live(this, k)?, this.any_one(k, &lost)?);
            Ok(format!(
                "(.and (.eq {before} (.add {after} {m})) (.and {live} (.not {wins})))"
            ))
        })?;
        let (m, wins) = (self.m()?, self.any_one(heaps, &lost)?);
        let (lost, live) = (lost(self, heaps)?, live(self, heaps)?);
        let stable = format!("(.imp {lost} (.and {live} (.and (.not {wins}) (.not {may_take}))))");
        let absorbs =
            format!("(.imp (.not {lost}) (.imp {live} (.or {wins} (.or {can_take} {excused}))))");
        Ok(format!(
            "(.and (.lt (.int 0) {m}) (.and (.not {leaves}) (.and {stable} {absorbs})))"
        ))
    }
}

//! What each lemma says, with its proof from `Modnim/Tubes`.

use modnim_checker::claim::{
    Asked, Chart, Formula, Guard, Lemma, Lengths, Pairing, Question, Strategy, Term, Tube,
};

use super::Sentences;
use super::unknowns::{Answer, PAIR};
use crate::kotzig::{question, rows};
use crate::phrase::{Level, Phrase, Speaker, literal, several, unbroken};
use crate::{Result, joined, list, strategies, unsupported};

pub struct Fact {
    pub phrase: Phrase,
    pub proof: String,
    /// Whether the proof uses `pair'`.
    pub needs_pair: bool,
    /// Those whose values the proof has in place of their variables.
    pub answers: Vec<Answer>,
}

const OMEGA: &str = "(by\u{a0}omega)";
/// Proves that two lists of linear terms are equal.
const SAME_STEPS: &str = "(by simp only [List.map, List.cons.injEq, and_true] <;> omega)";
const VALUE: &str = "w'";

pub fn needs_pair(lemma: &Lemma) -> bool {
    !matches!(
        lemma,
        Lemma::Pairing { .. } | Lemma::Tube { chart: None, .. }
    )
}

fn int(number: impl Into<i64>) -> Term {
    Term::Int(number.into())
}

fn times(factor: impl Into<i64>, term: &Term) -> Term {
    Term::Times(factor.into(), term.clone().into())
}

/// A term with the factor 0 is left out, since it would cost the automata a track.
fn combined(factors: [i32; 2], terms: &[Term; 2]) -> Term {
    let parts = factors
        .into_iter()
        .zip(terms)
        .filter(|(factor, _)| *factor != 0);
    Term::Sum(parts.map(|(factor, term)| times(factor, term)).collect())
}

fn at_least(term: &Term, least: impl Into<i64>) -> Formula {
    Formula::Le(int(least), term.clone())
}

fn congruent(s: &Term, t: Term, modulus: impl Into<i64>) -> Formula {
    Formula::Divides(int(modulus), Term::Sum(vec![s.clone(), times(-1, &t)]))
}

fn implies(premise: Formula, then: Formula) -> Formula {
    Formula::Or(vec![Formula::Not(premise.into()), then])
}

/// What a lemma on the pair says, each part beside the library's theorem for it.
fn arithmetic(lemma: &Lemma, whole: &[Term; 2]) -> Vec<(Formula, String)> {
    let [g, x, y] = PAIR.map(Term::var);
    let (positive, parts) = (at_least(&g, 1), [x.clone(), y.clone()]);
    let both = |each: &dyn Fn(&Term, &Term) -> Formula| {
        Formula::And(
            whole
                .iter()
                .zip(&parts)
                .map(|(whole, part)| each(whole, part))
                .collect(),
        )
    };
    vec![match *lemma {
        Lemma::Multiple(form @ [p, q], c) => {
            let (whole, part, bound) =
                (combined(form, whole), combined(form, &parts), times(c, &g));
            let sides = vec![
                implies(
                    at_least(&part, c),
                    Formula::Le(bound.clone(), whole.clone()),
                ),
                implies(Formula::Le(part, int(c)), Formula::Le(whole, bound)),
            ];
            (
                Formula::And(sides),
                format!("multiple {}", [p, q, c].map(literal).join(" ")),
            )
        }
        Lemma::Divisor(d) => {
            let products = both(&|whole, part| Formula::Eq(whole.clone(), times(d, part)));
            (
                implies(Formula::Eq(g, int(d)), products),
                format!("divisor {d}"),
            )
        }
        Lemma::Residues(m) => {
            let class = |r: u32| {
                let products = both(&|whole, part| congruent(whole, times(r, part), m));
                (
                    implies(congruent(&g, int(r), m), products),
                    format!("residue {m} {r}"),
                )
            };
            return (0..m).map(class).collect();
        }
        Lemma::Coprime(d) => {
            let common = both(&|_, part| Formula::Divides(int(d), part.clone()));
            (
                implies(positive, Formula::Not(common.into())),
                format!("coprime {d}"),
            )
        }
        Lemma::Line([p, q]) => {
            let on_it = Formula::And(vec![positive, Formula::Eq(times(q, &x), times(p, &y))]);
            let there = Formula::And(vec![Formula::Eq(x, int(p)), Formula::Eq(y, int(q))]);
            (implies(on_it, there), format!("line {p} {q}"))
        }
        _ => return Vec::new(),
    }]
}

impl Sentences<'_, '_> {
    pub fn facts(&mut self, lemmas: &[Lemma], has_pair: bool) -> Result<Vec<Fact>> {
        let (pair, answers) = (self.unknowns().pair, self.unknowns().answers.clone());
        let [g, x, y] = PAIR.map(Term::var);
        let is_zero = |term| Formula::Eq(term, int(0));
        let basis = Formula::And(vec![
            Formula::Iff(
                is_zero(g.clone()).into(),
                is_zero(combined([1, 1], pair)).into(),
            ),
            implies(at_least(&g, 1), at_least(&combined([1, 1], &[x, y]), 1)),
        ]);
        let on_the_pair = has_pair.then(|| (basis, "basis".to_owned())).into_iter();
        let mut facts = Vec::new();
        for (formula, theorem) in
            on_the_pair.chain(lemmas.iter().flat_map(|it| arithmetic(it, pair)))
        {
            facts.push(Fact {
                phrase: self.formula(&formula)?,
                proof: unbroken(&format!("by have := pair'.{theorem}; omega")),
                needs_pair: true,
                answers: Vec::new(),
            });
        }
        for (lemma, answer) in lemmas
            .iter()
            .flat_map(|it| answers.iter().map(move |answer| (it, answer)))
        {
            let (phrase, proof) = match lemma {
                Lemma::Pairing { about, step, by } if *about == answer.about => {
                    self.pairing(answer, *step, *by)?
                }
                Lemma::Tube { about, chart, tube } if *about == answer.about => {
                    self.tube(answer, *chart, tube)?
                }
                _ => continue,
            };
            facts.push(Fact {
                phrase,
                proof,
                needs_pair: needs_pair(lemma),
                answers: vec![answer.clone()],
            });
        }
        for n in answers.iter().filter(|answer| answer.is_n) {
            if let Some(p) = answers.iter().find(|p| p.about == n.about && !p.is_n) {
                facts.push(self.opposites(p, n)?);
            }
        }
        Ok(facts)
    }

    /// That a game is N unless it is P.
    fn opposites(&mut self, p: &Answer, n: &Answer) -> Result<Fact> {
        let holds = |answer: &Answer| Formula::Eq(Term::var(&answer.variable), int(1));
        let board = Vec::from_iter(p.about.board().map(|(_, size)| at_least(size, 1)));
        let either = Formula::Iff(holds(n).into(), Formula::Not(holds(p).into()).into());
        let is_misere = matches!(p.about, Asked::Value(Question::Misere, _));
        Ok(Fact {
            phrase: self.formula(&implies(Formula::And(board), either))?,
            proof: format!("answer_isN {is_misere}"),
            needs_pair: false,
            answers: vec![p.clone(), n.clone()],
        })
    }

    /// What `answer` is where the game has `value`, and the lemma on `Valued` that says so.
    fn given(&mut self, answer: &Answer, value: Term) -> Result<(Phrase, &'static str)> {
        let variable = Term::var(&answer.variable);
        let is = |number: bool| Formula::Eq(value.clone(), int(number));
        let (when, lemma) = match (&answer.about, answer.is_n) {
            (Asked::Wins(strategy), _) => (is(strategy.first), "id"),
            (Asked::Value(Question::Normal, _), false) => (is(false), "Valued.isP"),
            (Asked::Value(Question::Normal, _), true) => {
                (Formula::Not(is(false).into()), "Valued.isN")
            }
            (Asked::Value(Question::Misere, _), false) => (is(false), "Valued.misereP"),
            (Asked::Value(Question::Misere, _), true) => {
                (Formula::Not(is(false).into()), "Valued.misereN")
            }
            _ => {
                return Ok((
                    self.formula(&Formula::Eq(variable, value))?,
                    "Valued.grundy",
                ));
            }
        };
        let holds = Formula::Eq(variable, int(1));
        Ok((
            self.formula(&Formula::Iff(holds.into(), when.into()))?,
            lemma,
        ))
    }

    fn pairing(&mut self, answer: &Answer, index: usize, by: Pairing) -> Result<(Phrase, String)> {
        let Some((steps, size)) = answer.about.board().filter(|it| index < it.0.len()) else {
            return unsupported("this pairing");
        };
        let step = &steps[index];
        let texts = self.terms(steps)?;
        let board = format!(
            "{} {} {} ",
            list(texts.iter().map(|step| &step.text)),
            self.term(size)?.argument(),
            texts[index].argument()
        );
        let listed = format!(
            "({}.head _{})",
            ".tail _ (".repeat(index),
            ")".repeat(index)
        );
        let mut conditions = vec![at_least(size, 1)];
        let pairing = match by {
            Pairing::OddSteps(half) => {
                let whole = 2 * i64::from(half);
                conditions.push(Formula::Divides(int(whole), size.clone()));
                conditions.extend(steps.iter().map(|step| congruent(step, int(half), whole)));
                let each = unbroken(
                    "(by simp only [List.forall_mem_cons, List.not_mem_nil, false_imp_iff, implies_true, and_true]; omega)",
                );
                format!("Pairing.oddSteps {board}{half} {whole} {listed} {OMEGA} {each}")
            }
            Pairing::HalfTurn(c) => {
                conditions.push(Formula::Eq(times(2, step), times(c, size)));
                format!("Pairing.halfTurn {board}{} {listed} {OMEGA}", literal(c))
            }
            _ => return unsupported("this pairing"),
        };
        let (then, lemma) = self.given(answer, int(1))?;
        let proof = match &answer.about {
            Asked::Wins(strategy) => {
                conditions.push(Formula::Eq(strategy.play.clone(), step.clone()));
                format!("({pairing}).answer fun _ => {OMEGA}")
            }
            _ => format!("{lemma} ({pairing}).valued"),
        };
        let conditions = self.formula(&Formula::And(conditions))?;
        Ok((conditions.implies(then), format!("fun _ => {proof}")))
    }

    fn tube(
        &mut self,
        answer: &Answer,
        chart: Option<Chart>,
        tube: &Tube,
    ) -> Result<(Phrase, String)> {
        let Some((steps, size)) = answer.about.board() else {
            return unsupported("this tube");
        };
        let Tube {
            width,
            twist,
            zone,
            kept,
            ahead,
            ..
        } = *tube;
        let moves = list(
            tube.moves
                .iter()
                .map(|[rings, rows]| format!("({rings}, {rows})")),
        );
        let [forward, back] = tube
            .guards
            .each_ref()
            .map(|guards| list(guards.iter().map(guard)));
        let body =
            format!("⟨{width}, {twist}, {moves}, {zone}, {kept}, {ahead}, {forward}, {back}⟩");
        let name = self.module.declare("def", "tube", "Tube", &body);
        let Lengths { from, to, by } = tube.lengths;
        let lengths = format!(
            "⟨{from}, {}, {by}⟩",
            to.map_or("none".into(), |to| format!("some {to}"))
        );
        let same_steps = unbroken(SAME_STEPS);

        let (basis, length, mut conditions, graph, proof) = match (&answer.about, chart) {
            (Asked::Value(asked, _), Some(Chart { along, round })) => {
                let [g, x, y] = PAIR.map(Term::var);
                let (pair, parts) = (self.unknowns().pair, [x, y]);
                let length = combined(round, &parts);
                let conditions = vec![
                    at_least(&g, 1),
                    Formula::Eq(size.clone(), times(width, &combined(round, pair))),
                    congruent(&combined(along, &parts), int(twist), width),
                ];
                let chart = joined(along.into_iter().chain(round).map(literal), " ");
                (
                    [along, round].map(|form| combined(form, pair)),
                    length,
                    conditions,
                    format!("{name}.values {} {lengths}", question(*asked)),
                    format!(
                        "Tube.chart pair' {name} {width} {twist} {chart} {moves} member' {OMEGA} {same_steps}"
                    ),
                )
            }
            (Asked::Wins(strategy), None) => {
                let (plan, play) = self.plan(strategy, tube)?;
                let steps = list(tube.moves.iter().map(|step| step[0]));
                let covered = unbroken("(by simp [Lengths.Contains] <;> omega)");
                let mut conditions = vec![congruent(size, int(from), by)];
                conditions.extend(to.map(|to| Formula::Le(size.clone(), int(to))));
                (
                    [int(1), int(0)],
                    size.clone(),
                    conditions,
                    format!("{plan}.values {name} {lengths}"),
                    format!(
                        "{plan}.wins {name} {lengths} {steps} ({play} :) member' {covered} {same_steps}"
                    ),
                )
            }
            _ => return unsupported("this tube"),
        };
        conditions.push(at_least(&length, from));
        let each = steps.iter().zip(&tube.moves);
        conditions.extend(each.map(|(step, &it)| Formula::Eq(step.clone(), combined(it, &basis))));
        let graph = self.relation("values", &graph)?;
        let (table, lemma) = self.within(&[VALUE.into()], |this| {
            let at = this.terms(&[length, Term::var(VALUE)])?;
            let text = format!("Member {graph} {}", list(at.iter().map(|term| &term.text)));
            let member = Phrase::new(
                Level::Application,
                text,
                format!(".member {graph} {}", several(&at)),
            );
            let (then, lemma) = this.given(answer, Term::var(VALUE))?;
            Ok((
                Self::quantified(&[VALUE.into()], true, member.implies(then)),
                lemma,
            ))
        })?;
        let conditions = self.formula(&Formula::And(conditions))?;
        let proof = format!("fun _ _ _ member' => {lemma} ({proof})");
        Ok((conditions.implies(table), proof))
    }

    /// Defines the `Plan` of a strategy. Gives its name, and the proof that it has the rule.
    fn plan(&mut self, strategy: &Strategy, tube: &Tube) -> Result<(String, String)> {
        let Some(play) = strategies::wins(strategy)?.1 else {
            return unsupported("a strategy whose rule reads another parameter than the size");
        };
        // Lean counts the rings that the opening leaves behind too.
        let exact =
            u64::from(tube.rings.exact) + 2 * u64::from(tube.zone) + 1 - u64::from(tube.kept);
        let body = format!(
            "⟨{}, {}, {}, Guess.Is.evaluator {play}, ⟨{}, {}⟩, ⟨{exact}, {}⟩⟩",
            list(tube.moves.iter().map(|step| step[0])),
            strategy.first,
            strategy.misere,
            tube.turns.exact,
            tube.turns.modulus,
            tube.rings.modulus
        );
        Ok((self.module.declare("def", "plan", "Plan", &body), play))
    }
}

/// A guard, as Lean's `Guard.read` takes it.
fn guard(guard: &Guard) -> String {
    let mut numbers = Vec::new();
    for (edges, &accepts) in guard.next.iter().zip(&guard.accepts) {
        numbers.extend([accepts.into(), edges.len() as u32]);
        numbers.extend(edges.iter().flat_map(|&(letter, to)| [letter.into(), to]));
    }
    format!(".read \"\n{}\"", rows(&numbers))
}

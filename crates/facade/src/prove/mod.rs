//! `prove`: what is true of a family of games for all values of its parameters.

mod explain;
mod pattern;
mod tubes;

use std::fmt;

use modnim_checker::claim::Question;
use modnim_conjecture::{Conjecture, Diagnostic, FamilyKind, Repetition, Report, Session, Verdict};
use modnim_guess::{Automaton, Patience, guess, proved_formula};
use modnim_report::json;
use modnim_report::theorem::{Conclusion, Theorem, document};
use serde_json::{Value, json};

/// The most values that are spelled out in a sentence.
const MOST_SPELLED: u64 = 200;
/// The largest heap of the table that a formula is sought in, by the number of parameters.
const SIDES: [u32; 7] = [120, 120, 40, 11, 6, 4, 3];

/// What is asked for, beside the outcomes.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Wanted {
    /// The Grundy values.
    pub grundy: bool,
    /// The argument in words.
    pub explain: bool,
    /// The result as a theorem in LaTeX.
    pub latex: bool,
}

/// What became of one family. It displays as the result in words, which is empty if there is none.
#[derive(Clone, Debug, Default)]
pub struct Proved {
    text: String,
    json: Value,
    gap: Option<String>,
    certificate: Option<String>,
    latex: Option<String>,
}

impl Proved {
    /// The result as a JSON object. `docs/proofs.md` lists its fields.
    pub fn json(&self) -> Value {
        self.json.clone()
    }

    /// Why some values, or all, are left undecided.
    pub fn gap(&self) -> Option<&str> {
        self.gap.as_deref()
    }

    /// The text of the certificate, if anything is proved.
    pub fn certificate(&self) -> Option<String> {
        self.certificate.clone()
    }

    /// A LaTeX document with the theorem, if that was wanted and the result has a formula.
    pub fn latex(&self) -> Option<String> {
        self.latex.clone()
    }

    fn undecided(why: String) -> Proved {
        Proved {
            json: json::theorem(None, Some(&why)),
            gap: Some(why),
            ..Proved::default()
        }
    }

    fn new(statement: String, certificate: Option<String>) -> Proved {
        Proved {
            json: json!({ "verdict": "proved", "statement": statement }),
            text: statement,
            certificate,
            ..Proved::default()
        }
    }

    fn explained(mut self, wanted: Wanted, argument: impl FnOnce() -> String) -> Proved {
        if wanted.explain {
            let argument = argument();
            self.text += &format!("\n\n{argument}");
            let earlier = self.json["explanation"]
                .as_str()
                .map(|it| format!("{it}\n"));
            self.json["explanation"] = (earlier.unwrap_or_default() + &argument).into();
        }
        self
    }
}

impl fmt::Display for Proved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// The sentence on the period of a theorem on Kotzig's Nim.
pub fn periodicity(theorem: &modnim_checker::Theorem) -> String {
    format!(
        "The least period is {}, from {} on.",
        theorem.period(),
        theorem.start()
    )
}

/// Settles `game` for all values of its parameters. Kotzig's Nim with `±` gives two results, that
/// for − first.
pub fn prove(session: &mut Session, game: &str, wanted: Wanted) -> Result<Vec<Proved>, Diagnostic> {
    let table = |session: &Session, low: i64| {
        let range = |count: usize| {
            format!(
                "{low}..{}",
                low + i64::from(*SIDES.get(count).unwrap_or(&1))
            )
        };
        let table = session.family(game, &range)?;
        if wanted.grundy {
            table.with_grundy_values()
        } else {
            Ok(table)
        }
    };
    let family = table(session, 0)?;
    if family.statement().ranges.is_empty() {
        let error =
            Diagnostic::new("a family to prove has one parameter or more, and this has none");
        return Err(error.with_hint(
            "write it like `Γ(3, 5; n)` or `wythoff(x, y)`; `modnim solve` takes one game",
        ));
    }
    match session.kind_of(&family) {
        FamilyKind::Cycle => on_a_cycle(session, game, &table, wanted),
        FamilyKind::OneHeap => Ok(vec![match session.repetition(&family, &[0.into()], 0)? {
            Ok(repetition) => on_one_heap(session, &family, &repetition, wanted)?,
            // A rule may look like an octal game on small heaps only.
            Err(why) if !family.statement().rules.is_empty() => {
                Some(on_heaps(session, &family, wanted)?)
                    .filter(|it| it.gap.is_none())
                    .unwrap_or(Proved::undecided(why))
            }
            Err(why) => Proved::undecided(why),
        }]),
        _ => Ok(vec![on_heaps(session, &family, wanted)?]),
    }
}

/// By fixed steps if the family has one parameter and comes down to them, and else by a pairing or
/// as a tube. `table` starts the parameters at a given value.
fn on_a_cycle(
    session: &mut Session,
    game: &str,
    table: &dyn Fn(&Session, i64) -> Result<Conjecture, Diagnostic>,
    wanted: Wanted,
) -> Result<Vec<Proved>, Diagnostic> {
    let least = session.least_parameter(game)?;
    let family = table(session, least)?;
    // The sign of `±` is a parameter with no range.
    if family.parameters().len() > family.statement().ranges.len() {
        return by_fixed_steps(session, game, table, wanted);
    }
    let places = Vec::from_iter(0..family.parameters().len());
    let shortcuts = session.shortcuts(&family, &vec![least.into(); places.len()], &places);
    let by_lemmas =
        |session: &mut Session| tubes::by_shortcuts(session, &family, &shortcuts, least, wanted);
    if shortcuts.come_first
        && let Some(proved) = by_lemmas(session)?
    {
        return Ok(vec![proved]);
    } else if family.parameters().len() > 1 {
        let why = "no pairing wins every board, and the size is no small combination of two steps; a conjecture file can narrow the family";
        return Ok(vec![Proved::undecided(why.into())]);
    }
    let mut results = by_fixed_steps(session, game, table, wanted)?;
    let [proved] = &mut results[..] else {
        return Ok(results);
    };
    if proved.gap.is_some() {
        let is_better = |other: &Proved| other.gap.is_none() || proved.certificate.is_none();
        if let Some(other) = by_lemmas(session)?.filter(is_better) {
            *proved = other;
        }
    } else if let Some((certified, evidence)) = shortcuts.pairing.as_deref() {
        let pairing = || explain::claims([(certified, evidence)].into_iter());
        *proved = std::mem::take(proved).explained(wanted, pairing);
    }
    Ok(results)
}

fn by_fixed_steps(
    session: &mut Session,
    game: &str,
    table: &dyn Fn(&Session, i64) -> Result<Conjecture, Diagnostic>,
    wanted: Wanted,
) -> Result<Vec<Proved>, Diagnostic> {
    let proofs = session.prove(game, wanted.grundy)?;
    let from = proofs
        .iter()
        .flatten()
        .filter_map(|proof| legal_from(&proof.theorem))
        .max();
    let mut results = Vec::from_iter(proofs.into_iter().map(|proof| {
        let proof = match proof {
            Ok(proof) => proof,
            Err(why) => return Proved::undecided(why),
        };
        let (theorem, gap) = (&*proof.theorem, proof.gap.as_ref().map(ToString::to_string));
        let proved = Proved {
            text: format!("{theorem}\n{}", periodicity(theorem)),
            json: json::theorem(Some(theorem), gap.as_deref()),
            gap,
            certificate: Some(proof.certificate.clone()),
            latex: None,
        };
        proved.explained(wanted, || explain::cycle(theorem, &proof.certificate))
    }));
    if let Some(from) = from.filter(|_| wanted.latex && results.iter().all(|it| it.gap.is_none())) {
        let file = guess(session, &table(session, from)?, Patience::default())?.file;
        results[0].latex = file.and_then(|file| typeset(game, &file.conjecture, &file.report));
    }
    Ok(results)
}

/// The least parameter from which the theorem's position always exists, if there is one.
fn legal_from(theorem: &modnim_checker::Theorem) -> Option<i64> {
    let end = theorem.start().saturating_add_unsigned(theorem.period());
    let last = (theorem.from()..end).rfind(|&t| theorem.is_illegal(t));
    Some(last.map_or(theorem.from(), |t| t + 1)).filter(|&from| from <= theorem.start())
}

fn typeset(name: &str, conjecture: &Conjecture, report: &Report) -> Option<String> {
    let theorem = || Theorem::new(name, conjecture, Some(&Conclusion::of(conjecture, report)));
    (report.verdict == Verdict::Proved).then(|| document(&[theorem()]))
}

fn on_one_heap(
    session: &mut Session,
    family: &Conjecture,
    found: &Repetition,
    wanted: Wanted,
) -> Result<Proved, Diagnostic> {
    let mut statement = family.statement().clone();
    let (game, n) = (
        statement.game.take().unwrap_or_default(),
        &family.parameters()[0],
    );
    let answers = &found.answers;
    let (period, start, saltus) = (answers.period(), answers.preperiod(), answers.saltus());
    let is_grundy = found.question == Question::Grundy;
    let growth = if saltus == 0 {
        String::new()
    } else {
        format!(" + {saltus}")
    };
    let law = match is_grundy {
        true => format!("the Grundy values G of {game} satisfy G({n} + {period}) = G({n}){growth}"),
        false => format!("{game} has the same outcome at {n} and at {n} + {period}"),
    };
    let mut proved = Proved::new(
        format!("For all {n} ≥ {start}, {law}."),
        Some(found.certification.certificate()),
    );
    let with_saltus = if saltus == 0 {
        String::new()
    } else {
        format!(", with the saltus {saltus}")
    };
    proved.text += &format!("\nThe least period is {period}, from {start} on{with_saltus}.");

    let values = |heaps: std::ops::Range<u64>| heaps.map(|heap| answers.value(heap) as u64);
    if start + period <= MOST_SPELLED {
        for (heaps, label) in [
            (0..start, "Before that"),
            (start..start + period, "One period"),
        ] {
            let words = values(heaps.clone()).map(|value| match is_grundy {
                true => value.to_string(),
                false => ["P", "N"][usize::from(value > 0)].to_owned(),
            });
            if !heaps.is_empty() {
                let (first, last, words) =
                    (heaps.start, heaps.end - 1, Vec::from_iter(words).join(" "));
                proved.text += &format!("\n{label}, for {n} = {first}..{last}: {words}");
            }
        }
    }
    for (field, number) in [
        ("from", 0),
        ("period", period),
        ("start", start),
        ("saltus", saltus),
    ] {
        proved.json[field] = number.into();
    }
    // With a saltus, a residue has no one value.
    if saltus == 0 && start + period <= 1 << 20 {
        let mut by_residue = Vec::from_iter(values(start..start + period));
        by_residue.rotate_right((start % period) as usize);
        let before = Vec::from_iter(values(0..start));
        let zeros = |values: &[u64]| {
            Value::from_iter((0..values.len()).filter(|&place| values[place] == 0))
        };
        (proved.json["p_before"], proved.json["p_residues"]) = (zeros(&before), zeros(&by_residue));
        if is_grundy {
            proved.json["grundy_before"] = before.into();
            proved.json["grundy_by_residue"] = by_residue.into();
        }
    }
    if wanted.latex && saltus == 0 && start + period <= MOST_SPELLED {
        let file = guess(session, family, Patience::default())?.file;
        proved.latex = file.and_then(|file| typeset(&game, &file.conjecture, &file.report));
    } else if wanted.latex {
        let is_taken =
            |name: &&str| family.parameters().iter().any(|it| it == name) || game.contains(*name);
        let name = ["G", "F", "H"]
            .into_iter()
            .find(|name| !is_taken(name))
            .unwrap_or("sequence");
        let (question, relation) = if is_grundy {
            ("grundy", "==")
        } else {
            ("P", "<=>")
        };
        statement
            .definitions
            .push((format!("{name}({n})"), format!("{question}({game})")));
        statement.claim = Some(format!(
            "{name}({n} + {period}) {relation} {name}({n}){growth}"
        ));
        (statement.prove, statement.ranges[0].1) = (Some(n.clone()), format!("{start}..{start}"));
        let conjecture = Conjecture::new(statement)?;
        proved.latex = typeset(&game, &conjecture, &session.verify(&conjecture)?);
    }
    Ok(proved.explained(wanted, || explain::claims(found.certification.claims())))
}

/// A formula if a small table shows one that can be proved, and otherwise an automaton.
fn on_heaps(
    session: &mut Session,
    family: &Conjecture,
    wanted: Wanted,
) -> Result<Proved, Diagnostic> {
    let game = family.statement().game.as_deref().unwrap_or_default();
    let everything = family.parameters().join(", ");
    // The table may have points that are no game, such as m = 0, which the automaton leaves out.
    let (file, automaton) = match family.parameters() {
        [_] => guess(session, family, Patience::default()).map_or((None, None), |found| {
            (
                found.file.filter(|_| found.misses.is_empty()),
                found.automaton,
            )
        }),
        _ => (proved_formula(session, family).ok().flatten(), None),
    };
    if let Some(file) = file
        && let (statement, Some(certification)) =
            (file.conjecture.statement(), &file.report.certification)
        && statement.prove.as_ref() == Some(&everything)
    {
        let claim = Vec::from_iter(
            statement
                .claim
                .iter()
                .flat_map(|claim| claim.split_whitespace()),
        );
        let values = file.conjecture.proved_values().unwrap_or_default();
        let text = format!("For all {values}, in {game}: {}", claim.join(" "));
        let mut proved = Proved::new(text, Some(certification.certificate()));
        proved.json["claim"] = claim.join(" ").into();
        proved.latex = wanted
            .latex
            .then(|| typeset(game, &file.conjecture, &file.report))
            .flatten();
        return Ok(proved.explained(wanted, || explain::claims(certification.claims())));
    }
    let automaton = match automaton {
        Some(automaton) => Ok(automaton),
        None => session.automaton(family)?.map(Automaton::from),
    };
    Ok(match automaton {
        Ok(automaton) => {
            let (certified, proof) = (automaton.certified(), &automaton.classification().proof);
            let hypothesis = match &certified.claim().hypothesis {
                all if *all == modnim_checker::claim::Formula::TRUE => String::new(),
                some => format!(" with {some}"),
            };
            let text = format!(
                "For {game} and all natural {everything}{hypothesis}, {automaton}. No short formula was found."
            );
            let mut proved = Proved::new(text, Some(automaton.certificate()));
            proved.json["states"] = automaton.classification().states().into();
            proved.explained(wanted, || {
                explain::claims([(certified, &proof.evidence)].into_iter())
            })
        }
        Err(why) => Proved::undecided(why),
    })
}

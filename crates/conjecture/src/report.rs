//! What a run found.

use std::fmt;

use modnim_checker::claim::{Argument, Evidence};
use modnim_checker::{Certificate, Certified};
use modnim_language::{Accepted, Datum, Game};
use modnim_solver::strategy::{Refutation, Victory};
use modnim_solver::{Answer, Outcome};

use crate::statement::Expect;

/// What became of a conjecture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// The claim is true at every point of the range.
    Holds,
    /// It is true for all values of the parameters that `prove` names, by checked certificates.
    Proved,
    /// It is false somewhere.
    Fails,
    /// No counterexample was found, but a point or a proof is out of reach.
    Undecided,
    /// There is no claim, and the table is complete.
    Table,
    /// One shard has finished its part.
    Partial,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Verdict::Holds => "holds",
            Verdict::Proved => "proved",
            Verdict::Fails => "fails",
            Verdict::Undecided => "undecided",
            Verdict::Table => "table",
            Verdict::Partial => "partial",
        })
    }
}

impl Verdict {
    /// Whether it is the opposite of what a file expects.
    pub fn contradicts(self, expect: Expect) -> bool {
        matches!(
            (self, expect),
            (Verdict::Fails, Expect::Holds) | (Verdict::Holds | Verdict::Proved, Expect::Fails)
        )
    }
}

/// One point that met the hypothesis.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Row<'a> {
    /// The value of each parameter.
    pub point: &'a [Datum],
    /// What the table shows there.
    pub entry: &'a Entry,
    /// Whether the game is played on heaps or other numbers, and not on a cycle.
    pub on_heaps: bool,
    /// Whether the entry is a term of a Grundy sequence: the value of a rule, of a game on one
    /// heap, or of a sum.
    pub in_sequence: bool,
    /// Whether the claim was found false there.
    pub fails: bool,
    /// Whether the next row may be long in coming, so that output should be flushed.
    pub ends_a_batch: bool,
}

/// What a table shows at one point.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Entry {
    /// The outcome or Grundy value of the game.
    Answer(Answer),
    /// The value.
    Value(Datum),
    /// It is out of reach.
    Undecided,
    /// The file has neither a game nor a value.
    Blank,
}

/// The result of checking a conjecture.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// The verdict.
    pub verdict: Verdict,
    /// The points that met the hypothesis and were decided.
    pub checked: u64,
    /// Those of them at which the claim is false.
    pub failures: u64,
    /// The first point at which the claim is false.
    pub counterexample: Option<Counterexample>,
    /// The first thing that was left undecided. With one, the table or the proof is incomplete.
    pub obstacle: Option<Obstacle>,
    /// Sentences on why the claim says less than it seems to.
    pub remarks: Vec<String>,
    /// Further sentences of that kind. Snapshots do not hold them, so one may be added or reworded
    /// without changing any snapshot.
    pub notes: Vec<String>,
    /// How the strategy won, at each point where it did.
    pub victories: Vec<Victory>,
    /// The proof. The verdict is `Proved` exactly when there is one.
    pub certification: Option<Certification>,
}

impl Report {
    /// The text of a certificate for the claim, if it was proved. `modnim check-proof` reads it.
    pub fn certificate(&self) -> Option<String> {
        self.certification.as_ref().map(Certification::certificate)
    }
}

/// The checker's tokens for a claim: one for each value of the parameters that stay bounded, and
/// one for each condition that the claim has a value.
#[derive(Clone, Debug, Default)]
pub struct Certification {
    pub(crate) accepted: Vec<Accepted>,
}

impl Certification {
    pub(crate) fn add(&mut self, accepted: Vec<Accepted>) {
        for new in accepted {
            // The cases mostly share their rules, and so the conditions on them.
            let mut recent = self.accepted.iter().rev().take(64);
            if recent.all(|known| known.certified.claim() != new.certified.claim()) {
                self.accepted.push(new);
            }
        }
    }

    /// Each token, with the evidence that the checker was shown.
    pub fn claims(&self) -> impl Iterator<Item = (&Certified, &Evidence)> {
        self.accepted.iter().map(|it| (&it.certified, &it.evidence))
    }

    /// All of it as a certificate of version 2.
    pub fn certificate(&self) -> String {
        let arguments = self.claims().map(|(certified, evidence)| Argument {
            claim: certified.claim().clone(),
            evidence: evidence.clone(),
        });
        let mut seen = foldhash::HashSet::default();
        let theorems = self.accepted.iter().flat_map(|it| &it.theorems);
        let theorems = theorems.filter(|&text| seen.insert(text));
        let certificate = Certificate {
            arguments: arguments.collect(),
            theorems: theorems.map(|text| text.to_string()).collect(),
        };
        certificate.to_string()
    }
}

/// A point at which the claim is false, and why.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Counterexample {
    /// The value of each parameter.
    pub point: Vec<Datum>,
    /// Whether an undecided point comes before it, or another shard may have one that does.
    pub perhaps_not_first: bool,
    /// Whether a proof found it past the end of the table.
    pub beyond_the_table: bool,
    /// The file's game there.
    pub game: Option<Game>,
    /// What the game gave.
    pub answer: Option<Answer>,
    /// The outcome that would have made the claim true.
    pub expected: Option<Outcome>,
    /// Parts of the claim as they are written, each with its value.
    pub parts: Vec<(String, String)>,
    /// The game that beats the strategy.
    pub refutation: Option<Refutation>,
}

/// Something that was left undecided.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Obstacle {
    /// The point, or its outer parameters.
    pub point: Vec<Datum>,
    /// Whether it stopped a proof, and not the table.
    pub in_proof: bool,
    /// Why.
    pub reason: String,
}

//! A checked automaton, for a table that has no short formula.

use std::collections::BTreeMap;
use std::fmt::{self, Write};

use modnim_checker::claim::{Argument, Formula};
use modnim_checker::{Certificate, Certified};
use modnim_prover::numerals::Classification;

/// An automaton that reads the numerals of the parameters side by side, and accepts exactly the
/// P-positions, or each position with its Grundy value. It displays as a sentence that says so.
#[derive(Clone, Debug)]
pub struct Automaton(Classification);

impl From<Classification> for Automaton {
    fn from(classification: Classification) -> Self {
        Automaton(classification)
    }
}

impl Automaton {
    /// The checker's token for it.
    pub fn certified(&self) -> &Certified {
        &self.0.proof.certified
    }

    /// What the prover found.
    pub fn classification(&self) -> &Classification {
        &self.0
    }

    /// The text of its certificate.
    pub fn certificate(&self) -> String {
        let argument = Argument {
            claim: self.certified().claim().clone(),
            evidence: self.0.proof.evidence.clone(),
        };
        let (arguments, theorems) = (vec![argument], Vec::new());
        Certificate {
            arguments,
            theorems,
        }
        .to_string()
    }

    fn reads_values(&self) -> bool {
        matches!(self.certified().claim().conclusion, Formula::Forall(..))
    }

    /// What it reads. The checker allows only letters, digits and `_` in the names.
    fn tracks(&self) -> String {
        let names = self
            .certified()
            .claim()
            .variables
            .iter()
            .map(String::as_str);
        let names = names.chain(self.reads_values().then_some("the Grundy value"));
        Vec::from_iter(names).join(", ")
    }

    /// Its picture, in the language of Graphviz. An edge has a digit of each number that is read.
    pub fn drawing(&self) -> String {
        let (tracks, numerals) = (self.tracks(), self.0.proof.numerals);
        let mut text = format!(
            "digraph {{\n  label=\"({tracks}): {numerals}, most significant digit first\"\n  \
             rankdir=LR\n  start [shape=point]\n"
        );
        for state in 0..self.0.states() {
            let shape = if self.0.accepting(state) {
                "doublecircle"
            } else {
                "circle"
            };
            let _ = writeln!(text, "  {state} [shape={shape}]");
        }
        let mut labels: BTreeMap<(usize, usize), Vec<String>> = BTreeMap::new();
        for edge in self.0.edges() {
            let digits = edge.digits.iter().map(|digit| format!("{digit:X}"));
            labels
                .entry((edge.from, edge.to))
                .or_default()
                .push(digits.collect());
        }
        text += if self.0.states() > 0 {
            "  start -> 0\n"
        } else {
            ""
        };
        for ((from, to), labels) in labels {
            let _ = writeln!(text, "  {from} -> {to} [label=\"{}\"]", labels.join(", "));
        }
        text + "}\n"
    }
}

impl fmt::Display for Automaton {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (states, numerals) = (self.0.states(), self.0.proof.numerals);
        let what = if self.reads_values() {
            "true values"
        } else {
            "P-positions"
        };
        write!(
            f,
            "an automaton with {states} state{} reads ({}) in {numerals}, and is proved to accept exactly the {what}",
            if states == 1 { "" } else { "s" },
            self.tracks()
        )
    }
}

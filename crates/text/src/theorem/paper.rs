//! Theorems as a LaTeX document, from which each can be pasted into a paper.

use std::collections::HashSet;
use std::fmt::Write;

use modnim_conjecture::{Status, Verdict};

use super::{Theorem, notation};
use crate::latex::{label, math, text};

const PREAMBLE: &str = r"\documentclass{article}
\usepackage{amsmath,amssymb,amsthm}
\newtheorem{theorem}{Theorem}
\theoremstyle{definition}
\newtheorem{computation}[theorem]{Computation}
\newtheorem{refuted}[theorem]{Refuted claim}
\newtheorem{undecided}[theorem]{Undecided claim}
\sloppy
\begin{document}
";

/// A document for pdfLaTeX: the notation, and then an environment for each of `theorems`.
///
/// Only what is proved is a `theorem`. The others are `computation`, `refuted` and `undecided`.
pub fn document(theorems: &[Theorem]) -> String {
    let mut latex = PREAMBLE.to_owned();
    latex += "\n\\paragraph{Notation.}\n\\begin{itemize}\\setlength{\\itemsep}{0pt}\\renewcommand{\\labelitemi}{--}\n";
    latex += "\\item Variables between bounds are integers.\n";
    for notation in notation(theorems) {
        latex += &lines(&format!("\\item {}", math(&notation.meaning)));
    }
    latex += "\\end{itemize}\n";
    let mut labels = HashSet::new();
    for theorem in theorems {
        let name = theorem.name.trim_start_matches("conjectures/");
        let first = label("thm", name.trim_end_matches(".toml"));
        let others = (2..).map(|number| format!("{first}:{number}"));
        let mut keys = [first.clone()].into_iter().chain(others);
        let key = keys.find(|key| labels.insert(key.clone()));
        latex += &environment(theorem, &key.unwrap_or_default());
    }
    latex + "\n\\end{document}\n"
}

fn environment(theorem: &Theorem, key: &str) -> String {
    let kind = match theorem.verdict {
        Some(Verdict::Proved) => "theorem",
        Some(Verdict::Holds | Verdict::Table) => "computation",
        Some(Verdict::Fails) => "refuted",
        _ => "undecided",
    };
    let title = (theorem.title.as_deref()).map(|title| format!("[{{{}}}]", text(title)));
    let title = title.unwrap_or_default();
    let mut latex = lines(&format!("\n\\begin{{{kind}}}{title}\\label{{{key}}}"));
    // Whatever limits the statement goes inside, so that it is pasted with it.
    let finding = (kind != "theorem").then_some(&theorem.finding);
    let definitions = theorem.defining_sentence();
    let sentences = (theorem.setting.iter())
        .chain([&theorem.claim])
        .chain(&definitions)
        .chain(finding)
        .chain(&theorem.remarks);
    for sentence in sentences.filter(|sentence| !sentence.0.is_empty()) {
        latex += &lines(&math(sentence));
    }
    let _ = writeln!(latex, "\\end{{{kind}}}");
    let source = theorem.source.as_deref().map(|source| {
        let lead = match theorem.status {
            Some(Status::Theorem) => "Stated as a theorem in",
            Some(Status::Conjecture) => "Stated as a conjecture in",
            _ => "Source of the question",
        };
        format!("{lead}: {}.", text(source.trim_end_matches('.')))
    });
    let proof = (kind == "theorem").then(|| math(&theorem.finding));
    let below = Vec::from_iter(proof.into_iter().chain(source)).join(" ");
    if !below.is_empty() {
        latex += &lines(&format!("\\noindent{{\\small {below}\\par}}"));
    }
    latex
}

/// `latex` on lines that an editor shows whole. A line's end is a space to TeX, even after `\`.
fn lines(latex: &str) -> String {
    let options = textwrap::Options::new(100)
        .break_words(false)
        .word_separator(textwrap::WordSeparator::AsciiSpace)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(latex, options) + "\n"
}

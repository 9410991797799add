//! The file of one theorem, and the files of certificates that it imports.

use std::collections::{BTreeSet, HashMap};

use modnim_checker::claim::Rule;
use textwrap::{Options, WordSplitter};

use crate::phrase::{Level, Phrase};
use crate::{Trust, joined};

/// The check of a certificate for one game, which several theorems may import.
pub struct Support {
    pub name: String,
    pub body: String,
    pub trust: Trust,
}

/// A claim with its proof.
pub struct Statement {
    /// Integers.
    pub variables: Vec<String>,
    pub hypotheses: Vec<Phrase>,
    pub conclusion: Phrase,
    /// It uses the variables, and each [`hypothesis`] by its name.
    pub proof: String,
}

/// A theorem in the making.
pub struct Module<'a> {
    supports: &'a mut Vec<Support>,
    /// Places in `supports`.
    pub imports: BTreeSet<usize>,
    /// What the statement needs, and the reader has to read.
    pub definitions: Vec<String>,
    /// The sets of rules that these define.
    pub rules: Vec<Vec<Rule>>,
    pub lemmas: Vec<String>,
    names: HashMap<String, String>,
    pub trust: Trust,
}

impl<'a> Module<'a> {
    pub fn new(supports: &'a mut Vec<Support>) -> Self {
        Self {
            supports,
            imports: BTreeSet::new(),
            definitions: Vec::new(),
            rules: Vec::new(),
            lemmas: Vec::new(),
            names: HashMap::new(),
            trust: Trust::Kernel,
        }
    }

    /// Imports `support`, and gives its namespace.
    pub fn import(&mut self, mut support: Support) -> String {
        self.trust = self.trust.max(support.trust);
        let known = self.supports.iter().position(|s| s.body == support.body);
        let place = known.unwrap_or_else(|| {
            support.name.truncate(60);
            if self.supports.iter().any(|s| s.name == support.name) {
                support.name += &format!("_no{}", self.supports.len());
            }
            self.supports.push(support);
            self.supports.len() - 1
        });
        self.imports.insert(place);
        format!("Certificates.{}", self.supports[place].name)
    }

    /// Declares something private, unless it is there, and gives its name. No user's name hides it.
    pub fn declare(&mut self, keyword: &str, kind: &str, its_type: &str, body: &str) -> String {
        let key = format!("{its_type} := {body}");
        let name = self.names.entry(key).or_insert_with(|| {
            let name = format!("{kind}'{}", self.lemmas.len() + 1);
            let head = wrapped(&format!("private {keyword} {name} : {its_type} :="), 0);
            self.lemmas.push(format!("{head}\n{}", wrapped(body, 2)));
            name
        });
        name.clone()
    }

    /// The proof that a check evaluates to `true`, by the kernel if it is `small`. Once the compiler
    /// is trusted, nothing is gained by the kernel.
    pub fn evaluation(&mut self, small: bool) -> &'static str {
        self.trust = self.trust.max(Trust::kernel_if(small));
        self.trust.evaluation()
    }
}

impl Statement {
    /// The proof of [`Self::quantified`].
    fn function(&self) -> String {
        let hypotheses = (0..self.hypotheses.len()).map(hypothesis);
        match joined(self.variables.iter().cloned().chain(hypotheses), " ").as_str() {
            "" => self.proof.clone(),
            names => format!("fun {names} => {}", self.proof),
        }
    }

    fn quantified(&self) -> String {
        let premises = self.hypotheses.iter().map(|h| h.at(Level::Or) + " → ");
        let body = joined(premises, "") + &self.conclusion.at(Level::Or);
        match self.variables.is_empty() {
            true => format!("({body})"),
            false => format!("(∀ {} : Int, {body})", self.variables.join(" ")),
        }
    }
}

/// The theorem that all of `statements` hold.
pub fn theorem(name: &str, statements: &[Statement]) -> String {
    let [statement] = statements else {
        let parts = statements.iter().map(|s| wrapped(&s.quantified(), 4));
        let proofs = statements.iter().map(|s| wrapped(&s.function(), 4));
        let (parts, proofs) = (joined(parts, " ∧\n"), joined(proofs, ",\n"));
        return format!("theorem {name} :\n{parts} :=\n  ⟨\n{proofs}⟩");
    };
    let mut head = format!("theorem {name}");
    if !statement.variables.is_empty() {
        head += &format!(" ({} : Int)", statement.variables.join(" "));
    }
    for (premise, place) in statement.hypotheses.iter().zip(0..) {
        let binder = format!("({} : {})", hypothesis(place), premise.text);
        let space = if binder.len() < 60 { "\u{a0}" } else { " " };
        head += &format!(" {}", binder.replace(' ', space));
    }
    let conclusion = wrapped(&format!("{} :=", statement.conclusion.text), 4);
    format!(
        "{} :\n{conclusion}\n{}",
        wrapped(&head, 0),
        wrapped(&statement.proof, 2)
    )
}

/// The name of the hypothesis at `place`: h₁, h₂, ….
pub fn hypothesis(place: usize) -> String {
    let subscript = |digit: char| char::from_u32(digit as u32 - '0' as u32 + '₀' as u32);
    let number: String = (place + 1)
        .to_string()
        .chars()
        .filter_map(subscript)
        .collect();
    format!("h{number}")
}

/// `text` in lines of about 100 columns, the first indented by `indent` and the others further.
pub fn wrapped(text: &str, indent: usize) -> String {
    let (first, later) = (" ".repeat(indent), " ".repeat(indent + 4));
    let options = Options::new(100)
        .initial_indent(&first)
        .subsequent_indent(&later)
        .word_splitter(WordSplitter::NoHyphenation)
        .word_separator(textwrap::WordSeparator::AsciiSpace)
        .break_words(false);
    textwrap::fill(text, options).replace('\u{a0}', " ")
}

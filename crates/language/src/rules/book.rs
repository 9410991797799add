//! A rule with its settings, as a ruleset that the solvers can keep.

use std::fmt::{self, Write};
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::{Arc, OnceLock};

use foldhash::fast::FixedState;
use modnim_solver::{Budget, Fault, Options, Place, Ruleset, Stop};
use sha2::{Digest, Sha256};
use smallvec::SmallVec;

use super::loops::Loops;
use super::{Rule, RuleName, compile};
use crate::datum::Datum;
use crate::error::Span;
use crate::eval;
use crate::program::Program;
use crate::syntax::Node;
use crate::value::Value;

/// The version of what the text of a rule means, for stores of results.
const VERSION: u32 = 1;

/// A copy of a program, which games can hold on to after their evaluation has ended.
#[derive(Debug)]
pub(crate) struct Rulebook {
    pub(crate) program: Program,
    /// For each rule, its name and a digest of all that its options depend on.
    identities: Vec<OnceLock<String>>,
    /// Whether the places in it lie in the user's texts.
    is_the_users: bool,
}

impl Rulebook {
    pub(super) fn new(program: Program, is_the_users: bool) -> Arc<Self> {
        Arc::new(Rulebook {
            identities: vec![OnceLock::new(); program.rules.len()],
            program,
            is_the_users,
        })
    }

    fn identity(&self, rule: usize) -> &str {
        self.identities[rule].get_or_init(|| {
            let mut identity = format!("rule {} ", self.program.rules[rule].name);
            for byte in Sha256::digest(self.all_that_defines(rule)) {
                let _ = write!(identity, "{byte:02x}");
            }
            identity
        })
    }

    /// The text of a rule, and of every rule and definition that it reaches.
    fn all_that_defines(&self, rule: usize) -> String {
        let mut texts = Vec::new();
        let mut waiting = vec![(&self.program, &self.program.rules[rule])];
        while let Some((program, rule)) = waiting.pop() {
            let text = format!("{:?} = {:?}", rule.signature(), rule.texts);
            if texts.contains(&text) {
                continue;
            }
            texts.push(text);
            for part in rule.options.iter().flat_map(|option| program.parts(option)) {
                match part.node {
                    Node::Rule(name, ..) => waiting.extend(program.rule(name)),
                    Node::Definition(index, _) => {
                        let used = &program.definitions[index];
                        texts.push(format!("{:?}", (&used.name, &used.arguments, &used.text)));
                    }
                    _ => {}
                }
            }
        }
        texts.join("\n")
    }
}

impl Program {
    /// The book in which the rule `name` stands, and its number there. `own` is this program's,
    /// if it is in a book already.
    pub(crate) fn book_of(
        &self,
        name: RuleName,
        own: Option<&Arc<Rulebook>>,
    ) -> Option<(Arc<Rulebook>, usize)> {
        let copy = || self.book.get_or_init(|| Rulebook::new(self.clone(), true));
        match name {
            RuleName::Own(rule) => Some((Arc::clone(own.unwrap_or_else(copy)), rule)),
            RuleName::Named(rule) => Some((Arc::clone(super::named::book()), rule)),
            RuleName::Tuned(_) => None,
        }
    }
}

/// For each argument of a position: `None` for a number, or the length of its list.
pub(crate) type Shape = SmallVec<[Option<usize>; 4]>;

/// The positions of one shape under one rule with its settings. Their coordinates are the numbers
/// of their arguments, in order.
#[derive(Debug)]
pub(crate) struct Instance {
    pub(crate) book: Arc<Rulebook>,
    pub(crate) rule: usize,
    pub(crate) settings: Vec<Datum>,
    pub(crate) shape: Shape,
    hash: u64,
    /// `None` if the options are more than `compile` can follow.
    loops: OnceLock<Option<Loops>>,
}

impl Instance {
    pub(crate) fn new(
        book: Arc<Rulebook>,
        rule: usize,
        settings: Vec<Datum>,
        shape: Shape,
    ) -> Self {
        Instance {
            hash: FixedState::default().hash_one((book.identity(rule), &settings, &shape)),
            book,
            rule,
            settings,
            shape,
            loops: OnceLock::new(),
        }
    }

    pub(crate) fn definition(&self) -> &Rule {
        &self.book.program.rules[self.rule]
    }

    /// Whether `other` has the same rule, whatever its settings.
    pub(crate) fn has_the_rule_of(&self, other: &Instance) -> bool {
        Arc::ptr_eq(&self.book, &other.book) && self.rule == other.rule
    }

    /// The arguments of the position `at`, after the settings.
    pub(crate) fn position(&self, at: &[u64]) -> impl Iterator<Item = Value> {
        let mut numbers = at.iter().map(|number| number.cast_signed());
        self.shape.iter().map(move |length| match *length {
            None => Value::Integer(numbers.next().expect("the position has this shape")),
            Some(length) => Value::integers(numbers.by_ref().take(length)),
        })
    }

    fn name(&self, at: &[u64]) -> String {
        fmt::from_fn(|f| self.write(at, f)).to_string()
    }

    /// `what` happened at `span` of the rule, in listing the options of `at`.
    pub(crate) fn fault(
        &self,
        at: &[u64],
        span: Span,
        what: &str,
        hint: Option<String>,
    ) -> Arc<Fault> {
        let message = format!("{what}, in the options of {}", self.name(at));
        Fault::new(message, hint, self.placed(span))
    }

    /// The options of `at` have reached their limit, at `line` of the rule.
    pub(crate) fn crowded(&self, at: &[u64], line: usize) -> Stop {
        let message = format!("{} has a million options or more", self.name(at));
        let hint = "a position must have fewer".to_owned();
        Stop::OutOfReach(Fault::new(message, Some(hint), self.place(line)))
    }

    fn placed(&self, span: Span) -> Option<Place> {
        (self.book.is_the_users).then(|| (span.source, span.bytes()))
    }
}

impl PartialEq for Instance {
    fn eq(&self, other: &Self) -> bool {
        (self.hash, &self.settings, &self.shape) == (other.hash, &other.settings, &other.shape)
            && (self.has_the_rule_of(other)
                || self.book.identity(self.rule) == other.book.identity(other.rule))
    }
}

impl Eq for Instance {}

impl Hash for Instance {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
    }
}

impl Ruleset for Instance {
    fn options(&self, at: &[u64], into: &mut Options, budget: &Budget) -> Result<(), Stop> {
        eval::list_options(self, at, into, budget)
    }

    fn quick_options(&self, at: &[u64], into: &mut Options, budget: &Budget) -> Result<(), Stop> {
        if let Some(loops) = self.loops.get_or_init(|| compile::loops(self, budget)) {
            match loops.run(at, into, budget) {
                Some(Ok(())) => return Ok(()),
                Some(Err(line)) => return Err(self.crowded(at, line)),
                // The evaluator has the exact numbers, and the words for what went wrong.
                None => into.clear(),
            }
        }
        self.options(at, into, budget)
    }

    fn write(&self, at: &[u64], f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let joined = |data: &[Datum]| Vec::from_iter(data.iter().map(Datum::to_string)).join(",");
        let settings = joined(&self.settings);
        let position = joined(&Vec::from_iter(self.position(at).map(Datum)));
        let semicolon = if settings.is_empty() { "" } else { "; " };
        write!(
            f,
            "{}({settings}{semicolon}{position})",
            self.definition().name
        )
    }

    fn stored_as(&self) -> Option<(&str, u32)> {
        Some((self.book.identity(self.rule), VERSION))
    }

    fn settings(&self) -> Option<String> {
        let settings = || Datum::from_iter(self.settings.iter().cloned()).to_string();
        (!self.settings.is_empty()).then(settings)
    }

    fn place(&self, line: usize) -> Option<Place> {
        self.placed(self.definition().options.get(line)?.span)
    }
}

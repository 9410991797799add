//! What the tests of this crate share.

use std::cell::RefCell;
use std::sync::Arc;

use modnim_checker::Subject;
use modnim_solver::{Answer, Budget, Outcome, PPositions, Question, Undecided};
use proptest::prelude::Strategy;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::{Census, Expr, Halt, Oracle, Position, Program, Proved, Source, Span};

pub(crate) fn for_all<S: Strategy>(cases: u32, strategy: S, property: impl FnMut(S::Value)) {
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    };
    let property = RefCell::new(property);
    let result = TestRunner::new(config).run(&strategy, |value| {
        property.borrow_mut()(value);
        Ok(())
    });
    result.map_err(|_| "see the first panic").unwrap();
}

/// A program, with its ranges and its texts.
#[derive(Default)]
pub(crate) struct File {
    pub(crate) program: Program,
    pub(crate) ranges: Vec<Expr>,
    texts: RefCell<Vec<String>>,
}

type Entries<'a> = &'a [(&'a str, &'a str)];

impl File {
    pub(crate) fn new(ranges: Entries, definitions: Entries, rules: Entries) -> File {
        let mut file = File::default();
        let mut program = Program::default();
        for (name, _) in ranges {
            program.declare_parameter(file.source(name)).unwrap();
        }
        for (signature, _) in definitions {
            program.declare(file.source(signature)).unwrap();
        }
        for (signature, option) in rules {
            let rule = program.declare_rule(file.source(signature)).unwrap();
            program.add_option(rule, file.source(option)).unwrap();
        }
        for (index, (_, body)) in definitions.iter().enumerate() {
            program.define(index, file.source(body)).unwrap();
        }
        file.program = program;
        file.ranges = ranges.iter().map(|(_, range)| file.parse(range)).collect();
        file
    }

    /// Gives it a `game`.
    pub(crate) fn with_game(&mut self, text: &str) -> Expr {
        let (game, source) = (self.program.declare_subject("game"), self.source(text));
        self.program.define(game, source).unwrap();
        self.program.reference(game).unwrap()
    }

    fn source<'t>(&self, text: &'t str) -> Source<'t> {
        let mut texts = self.texts.borrow_mut();
        texts.push(text.to_owned());
        Source {
            id: texts.len() - 1,
            text,
        }
    }

    pub(crate) fn parse(&self, text: &str) -> Expr {
        let parsed = self.program.parse(self.source(text));
        parsed.unwrap_or_else(|error| panic!("{text}: {error}"))
    }

    pub(crate) fn quote(&self, span: Span) -> String {
        self.texts.borrow()[span.source][span.bytes()].to_owned()
    }
}

/// An oracle for which every game has the value 0.
#[derive(Default)]
pub(crate) struct Plain(pub(crate) Budget);

impl Oracle for Plain {
    fn budget(&self) -> &Budget {
        &self.0
    }

    fn answer(&self, _: &Position, question: Question) -> Result<Answer, Halt> {
        Ok(match question {
            Question::Grundy => Answer::Grundy(0),
            Question::Outcome(_) => Answer::Outcome(Outcome::P),
        })
    }

    fn p_positions(&self, _: Census) -> Result<Arc<PPositions>, Halt> {
        Err(Halt::Pending)
    }

    fn p_count(&self, _: Census) -> Result<u64, Halt> {
        Err(Halt::Pending)
    }

    fn immediate(&self) -> &dyn Oracle {
        self
    }

    fn is_reference(&self) -> bool {
        false
    }

    fn theorem(&self, _: &Subject, _: i64) -> Result<Result<Proved, String>, Undecided> {
        Err(Undecided::Interrupted)
    }
}

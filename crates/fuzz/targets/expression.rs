//! No text makes the parser, the type checker or the evaluator panic, and what is settled for all n is so at each n.
#![no_main]

use std::sync::Arc;
use std::time::Duration;

use modnim_checker::Subject;
use modnim_language::{
    Census, Evaluator, Halt, Oracle, Position, Program, Proved, Settled, Source,
};
use modnim_solver::{Answer, Budget, PPositions, Question, Undecided};

/// Solves no game.
struct Ignorant(Budget);

const UNSOLVED: Halt = Halt::Undecided(Undecided::Interrupted);

impl Oracle for Ignorant {
    fn budget(&self) -> &Budget {
        &self.0
    }

    fn answer(&self, _: &Position, _: Question) -> Result<Answer, Halt> {
        Err(UNSOLVED)
    }

    fn p_positions(&self, _: Census) -> Result<Arc<PPositions>, Halt> {
        Err(UNSOLVED)
    }

    fn p_count(&self, _: Census) -> Result<u64, Halt> {
        Err(UNSOLVED)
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

const LOWEST: i64 = -3;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let source = |text| Source { id: 0, text };
    let mut program = Program::default();
    program.declare_parameter(source("n")).unwrap();
    let range = program.parse(source("-3..9")).unwrap();
    // A second line is the body of a function that both lines may call.
    let (claim, body) = text.split_once('\n').unwrap_or((text, "x"));
    let f = program.declare(source("f(x)")).unwrap();
    let parsed = program.define(f, source(body));
    let Ok(claim) = parsed.and_then(|()| program.parse(source(claim))) else {
        return;
    };

    // The evaluator has to stand what the checker refuses, too.
    let _ = program.check_types(std::slice::from_ref(&range), &[&claim]);

    let oracle = Ignorant(Budget::default().within(Duration::from_millis(5)));
    let mut evaluator = Evaluator::new(&program, &oracle);
    let (end, fails) = match evaluator.settle(&[LOWEST.into()], 0, &range, None, &claim) {
        Settled::Holds(_) => (i64::MAX, false),
        Settled::Fails(point, _) => (point[0].integer().unwrap(), true),
        Settled::Open(point, _) => (point[0].integer().unwrap(), false),
    };
    // The claim is likeliest to change at the numbers that it names.
    let named = text.split(|c: char| !c.is_ascii_digit());
    let named = named.filter_map(|digits| digits.parse().ok());
    let near = named.flat_map(|n: i64| [n - 1, n, n.saturating_add(1)]);
    let points = (LOWEST..24).chain([end - 1, end]).chain(near);
    for n in points.filter(|n| (LOWEST..=end).contains(n)) {
        let expected = (n < end || fails).then_some(n < end);
        match (evaluator.at(&[n.into()]).truth(&claim), expected) {
            (Ok(truth), Some(expected)) => assert_eq!(truth, expected, "at n = {n}"),
            // A proof calculates exactly, where one point may overflow.
            (Err(Halt::Error(error)), Some(_)) => {
                assert!(error.message.contains("overflow"), "{error} at n = {n}");
            }
            _ => {}
        }
    }
});

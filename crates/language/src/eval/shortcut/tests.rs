//! The shortcut against the evaluator.

use modnim_solver::{Budget, Method, PPositions, Undecided};
use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::testing::{File, for_all};
use crate::{Census, Halt, Point, Points, Proved};

/// Solves each game by itself, and has a batch for one kind.
#[derive(Default)]
struct Solver(Budget, Option<Batch>);

impl Oracle for Solver {
    fn budget(&self) -> &Budget {
        &self.0
    }

    fn answer(&self, position: &Position, question: Question) -> Result<Answer, Halt> {
        Ok(position.solve(question, Method::Fastest, &self.0)?)
    }

    fn batch(&self, _: &Position, _: Question) -> Option<&Batch> {
        self.1.as_ref()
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

    fn theorem(
        &self,
        _: &modnim_checker::Subject,
        _: i64,
    ) -> Result<Result<Proved, String>, Undecided> {
        Err(Undecided::Interrupted)
    }
}

#[rustfmt::skip]
fn numbers() -> impl Strategy<Value = String> + Clone {
    let leaves = select(&["m", "n", "h[1]", "h[2]", "xor(h)", "sum(h)", "len(h)", "0", "2", "3", "(-1)", "(2^62)"][..]);
    let forms = select(&[
        "(A + B)", "(A - B)", "(A * B)", "(A / B)", "(A div B)", "(A mod (B))", "(A xor B)", "(A^(B mod 3))",
        "min(A, B)", "max(h, A)", "gcd(A, B)", "bitand(A, B)", "bitor(h, A)", "abs(A)", "floor(A / B)", "ceil(A / B)",
        "(if A < B then A else 1)", "first(A, B)", "[A, B][1]", "len([A for x in h])", "sum(x in h: x * A)",
        "count(x in [A, B]: true)", "(if odd(A) then h[3] else B)",
    ][..]);
    leaves.prop_map(String::from).prop_recursive(2, 6, 2, move |inner| {
        (forms.clone(), inner.clone(), inner).prop_map(|(form, a, b)| form.replace('A', &a).replace('B', &b))
    })
}

#[rustfmt::skip]
fn conditions() -> impl Strategy<Value = String> {
    let atoms = select(&[
        "A == B", "A != B", "A < B", "A >= B", "0 <= A < B", "A > B", "A ≡ 1, B (mod 3)", "A in {0, 3}", "even(A)",
        "A | B", "all(x in h: x <= A)", "any(x in h: x == A)", "P", "N", "grundy == A",
    ][..]);
    let atom = (atoms, numbers(), numbers()).prop_map(|(form, a, b)| form.replace('A', &a).replace('B', &b));
    let forms = select(&["(X) and (Y)", "(X) or (Y)", "(X) => (Y)", "(X) <=> (Y)", "not (X)", "if X then Y else n > 1"][..]);
    atom.prop_recursive(1, 3, 2, move |inner| {
        (forms.clone(), inner.clone(), inner).prop_map(|(form, a, b)| form.replace('X', &a).replace('Y', &b))
    })
}

/// Whether a point meets the hypothesis and, if so, its entry and the truth of the claim.
type Found = Option<(Result<Answer, Datum>, bool)>;

fn evaluated<'a>(evaluator: &mut Evaluator<'a>, tabled: Tabled<'a>) -> Result<Found, Halt> {
    if !evaluator.truth(tabled.hypothesis.unwrap())? {
        return Ok(None);
    }
    let entry = match tabled.game {
        Some((game, is_grundy)) => Ok(evaluator.solve(game, is_grundy)?),
        None => Err(evaluator.datum(tabled.value.unwrap())?),
    };
    Ok(Some((entry, evaluator.truth(tabled.claim.unwrap())?)))
}

fn taken(passage: &mut Passage, point: &[Datum]) -> Option<Found> {
    if !passage.enter(point)? {
        return Some(None);
    }
    let entry = match passage.sample() {
        Some(_) => Ok(passage.answer()?),
        None => Err(passage.value()?),
    };
    Some(Some((entry, passage.holds()?)))
}

#[test]
fn a_shortcut_gives_what_the_evaluator_gives_or_nothing() {
    let games = select(
        &[
            "modular_nim(m; h)",
            "misere(modular_nim(m; h, abs(n)))",
            "nim(h[1], n)",
            "wythoff(h[2], n + m)",
            "take([m, 3]; sum(h) + n)",
            "subtraction(m, 3; h[2] - n)",
        ][..],
    );
    let hypotheses = prop_oneof![2 => Just("true".to_owned()), 1 => conditions()];
    let cases = (
        games,
        hypotheses,
        conditions(),
        prop::option::weighted(0.2, numbers()),
        any::<bool>(),
    );
    let (mut quick, mut errors) = (0, 0);
    for_all(400, cases, |(game, hypothesis, claim, value, is_grundy)| {
        let ranges = [
            ("m", "2..3"),
            ("n", "-1..2"),
            (
                "h",
                "[[0, 0, 0], [1, 3, 2], [2, 2, 1], [1/2, 1, 1], [1, 2], [4, 1, -1]]",
            ),
        ];
        let mut file = File::new(
            &ranges,
            &[("first(x, y)", "x")],
            &[("take(S; k)", "take(S; k - s) for s in S")],
        );
        let game = file.with_game(game);
        let texts = (&hypothesis, &claim, &value);
        let (hypothesis, claim) = (file.parse(&hypothesis), file.parse(&claim));
        let value = value.as_ref().map(|value| file.parse(value));
        let tabled = Tabled {
            hypothesis: Some(&hypothesis),
            game: Some((&game, is_grundy)).filter(|_| value.is_none()),
            value: value.as_ref(),
            claim: Some(&claim),
        };

        let plain = Solver::default();
        let mut evaluator = Evaluator::new(&file.program, &plain);
        let mut points = Points::new(&file.ranges);
        let points: Vec<Point> =
            std::iter::from_fn(|| points.next(&mut evaluator).unwrap()).collect();
        let shortcut = Arc::new(Shortcut::new(&file.program, &plain, tabled, &points[12]));
        let mut batched = Solver::default();
        if let Some(Terms {
            subject: Subject::Game(_, sample, question),
            ..
        }) = &shortcut.terms
        {
            let games = points
                .iter()
                .filter_map(|point| evaluator.at(point).game(&game).ok());
            let mut batch = Batch::new(sample, *question, Method::Fastest);
            let mut positions: Vec<Position> = games.map(|game| game.position.clone()).collect();
            positions
                .retain(|position| modnim_solver::Kind::of(position, *question) == batch.kind());
            batch.solve(&positions, &plain.0);
            batched.1 = Some(batch);
        }
        let Some(mut passage) = shortcut.passage(&batched) else {
            return;
        };
        for point in &points {
            let slow = || evaluated(Evaluator::new(&file.program, &plain).at(point), tabled).ok();
            match taken(&mut passage, point) {
                Some(found) => {
                    assert_eq!(Some(found), slow(), "{texts:?} at {point:?}");
                    quick += 1;
                }
                None => errors += u32::from(shortcut.is_for(point) && slow().is_none()),
            }
        }
    });
    assert!(
        quick > 2000 && errors > 500,
        "{quick} quick, {errors} errors"
    );
}

#[test]
fn points_are_the_same_in_borrowed_memory() {
    let ranges = [
        ("k", "0..3"),
        ("S", "subsets(1..3)"),
        ("h", "if odd(k) then heaps(k, S) else tuples(k, 0..len(S))"),
    ];
    let (file, oracle) = (File::new(&ranges, &[], &[]), Solver::default());
    let mut evaluator = Evaluator::new(&file.program, &oracle);
    let (mut fresh, mut reused) = (Points::new(&file.ranges), Points::new(&file.ranges));
    let (mut point, mut kept) = (Point::new(), Vec::new());
    for count in 0.. {
        let is_drawn = reused.next_into(&mut evaluator, &mut point).unwrap();
        let Some(next) = fresh.next(&mut evaluator).unwrap() else {
            assert!(!is_drawn && count == 99);
            break;
        };
        assert_eq!(point, next);
        if count % 3 == 0 {
            kept.push((point.clone(), next));
        }
    }
    assert!(kept.iter().all(|(copy, next)| copy == next));
}

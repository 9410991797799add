//! Kotzig's Nim by a pairing, or as a tube.

use modnim_checker::claim::{Asked, Chart, Lemma, Lemmas, Pairing, Term, Tube};
use modnim_checker::{Certified, TubeValues};
use num_integer::{gcd, lcm};

use super::first_steps::{Advice, advice_by_class};
use super::{combination, counted, list, term};
use crate::prove::tubes::SHORT;

type Solved<'a> = (&'a Tube, &'a TubeValues);

/// A paragraph for each pairing, and three for each game that is a tube.
pub(super) fn lemmas(certified: &Certified, evidence: &Lemmas) -> Vec<String> {
    let (names, mut values) = (&certified.claim().variables, certified.tubes().iter());
    let mut paragraphs = Vec::new();
    let mut families: Vec<(&Asked, Chart, Vec<Solved>)> = Vec::new();
    for lemma in &evidence.lemmas {
        match lemma {
            Lemma::Pairing { about, step, by } => {
                paragraphs.extend(pairing(about, *step, *by, names))
            }
            Lemma::Tube { about, chart, tube } => {
                let (Some(values), Some(chart)) = (values.next(), chart) else {
                    continue;
                };
                match families.iter_mut().find(|family| family.0 == about) {
                    Some(family) => family.2.push((tube, values)),
                    None => families.push((about, *chart, vec![(tube, values)])),
                }
            }
            _ => {}
        }
    }
    for (about, chart, mut tubes) in families {
        tubes.sort_by_key(|(tube, _)| tube.twist);
        paragraphs.extend(
            tube(about, chart, &evidence.pair, &tubes, names)
                .into_iter()
                .flatten(),
        );
    }
    paragraphs
}

fn pairing(about: &Asked, step: usize, by: Pairing, names: &[String]) -> Option<String> {
    let step = term(&about.board()?.0[step], names);
    let pairs = match by {
        Pairing::OddSteps(1) => format!(
            "Where every step is odd and the size is even, the first player always moves from an even vertex. Pair each even vertex v with v + ({step})."
        ),
        Pairing::OddSteps(half) => format!(
            "Where every step is an odd multiple of {half} and the size an even one, the first player always moves from a multiple of {}. Pair each such vertex v with v + ({step}).",
            2 * u64::from(half)
        ),
        _ => {
            format!("Where the step {step} is half a turn, pair each vertex with the opposite one.")
        }
    };
    let pairs = if step.contains(['+', '−']) {
        pairs
    } else {
        pairs.replace(&format!("({step})"), &step)
    };
    Some(format!(
        "{pairs} The first player always takes the step {step}, from a vertex to its partner. That leaves only whole pairs visited, so the second player has to enter a free pair, and the answer is always legal. So the first player wins."
    ))
}

/// Whether a board of the family may be `tube` at this length. The parameters are positive.
fn may_come_up(chart: Chart, pair: &[Term; 2], tube: &Tube, length: i64) -> bool {
    let (width, twist) = (i64::from(tube.width), i64::from(tube.twist));
    let ([alpha, beta], [p, q]) = (chart.along.map(i64::from), chart.round.map(i64::from));
    let is_positive = pair.iter().all(|it| matches!(it, Term::Var(_)));
    // A long tube has every twist that a common divisor does not rule out.
    if !is_positive || p < 1 || q < 1 || length > SHORT {
        return gcd(gcd(length, twist), width) == 1;
    }
    let mut quotients = (1..=length).flat_map(|x| (1..=length).map(move |y| (x, y)));
    quotients.any(|(x, y)| {
        p * x + q * y == length && gcd(x, y) == 1 && (alpha * x + beta * y - twist) % width == 0
    })
}

fn tube(
    about: &Asked,
    chart: Chart,
    pair: &[Term; 2],
    tubes: &[Solved],
    names: &[String],
) -> Option<[String; 3]> {
    let (steps, (first, _)) = (about.board()?.0, tubes.first()?);
    let steps = Vec::from_iter(steps.iter().map(|step| term(step, names)));
    let [along, round] = [chart.along, chart.round].map(|form| {
        let text = combination(form, pair, names);
        if text.contains(['+', '−']) {
            format!("({text})")
        } else {
            text
        }
    });
    let width = i64::from(first.width);
    let (lead, over) = match pair.contains(&Term::Int(1)) {
        true => (String::new(), ""),
        false => (
            format!(
                "Let g = gcd({}, {}). ",
                term(&pair[0], names),
                term(&pair[1], names)
            ),
            "/g",
        ),
    };
    let moves = steps.iter().zip(&first.moves).map(|(step, [rings, rows])| {
        format!("the step {step} adds ({}) to (i, j)", list([rings, rows]))
    });
    let reduction = format!(
        "{lead}Write each vertex that can be reached as i·{along} + j·{round}, in ring i and row j mod {width}. Then {}. The board is a tube of width {width} and length L = {round}{over}, closed with a twist of t = {along}{over} mod {width} rows. So the value depends on L and t alone.",
        Vec::from_iter(moves).join(", and ")
    );

    let mut first_moves = String::from("The first move:");
    for (tube, values) in tubes {
        let advice = |length: i64| {
            if !may_come_up(chart, pair, tube, length) {
                return Vec::new();
            }
            let wins = (0..steps.len()).filter(|&index| values.after(index, length) == Some(0));
            Advice::among(wins, values.value(length), length * width == 1)
        };
        let (start, period) = values.repeats();
        let table = advice_by_class(
            1,
            (start.max(SHORT + 1), lcm(period, width)),
            &advice,
            &steps,
            "L",
        );
        first_moves += &format!("\nfor t = {},{table}", tube.twist);
    }
    let states = tubes.iter().map(|(_, values)| values.states()).max()?;
    let automata = format!(
        "The automata add that this holds for every L. Each lap round the tube leaves a trail, and an automaton that reads the trail ring by ring knows the value of the rest of the game. The largest has {}. The first lap reads only free rings, so its values repeat.",
        counted(states, "state")
    );
    Some([reduction, first_moves, automata])
}

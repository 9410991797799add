//! The argument of a checked certificate, in words. It is read off the certificate.

use modnim_checker::claim::{Evidence, Formula, HeapGame, Numerals, Question, Solution, Window};
use modnim_checker::{Certified, Theorem};
use serde_json::Value;

/// `slope`·`name` + `offset`, from the pair that a certificate writes.
fn linear(pair: &Value, name: &str) -> String {
    let [slope, offset] = [0, 1].map(|place| pair[place].as_i64().unwrap_or(0));
    let growth = match slope {
        0 => return offset.to_string().replace('-', "−"),
        1 => name.to_owned(),
        _ => format!("{slope}{name}"),
    };
    match offset {
        0 => growth,
        _ => format!("{growth}{offset:+}"),
    }
    .replace('-', "−")
}

fn set(numbers: &Value) -> String {
    let numbers = numbers
        .as_array()
        .into_iter()
        .flatten()
        .map(Value::to_string);
    format!(
        "{{{}}}",
        Vec::from_iter(numbers).join(", ").replace('-', "−")
    )
}

/// The argument for a theorem on Kotzig's Nim.
pub(super) fn cycle(theorem: &Theorem, certificate: &str) -> String {
    let lines = Vec::from_iter(
        certificate
            .lines()
            .map(|line| line.parse().unwrap_or(Value::Null)),
    );
    let (heading, games) = (&lines[0], &lines[1..]);
    let name = heading["parameter"].as_str().unwrap_or("n");
    let classes = heading["classes"].as_array().map_or(&[][..], Vec::as_slice);
    let mut sentences = Vec::new();
    for (residue, class) in classes
        .iter()
        .enumerate()
        .filter(|(_, it)| it["kind"] == "game")
    {
        let (case, variable) = match classes.len() {
            1 => (String::new(), name),
            count => {
                let variable = if name == "u" { "v" } else { "u" };
                let value = linear(&Value::from(vec![count, residue]), variable);
                (format!("For {name} = {value}: "), variable)
            }
        };
        let reduction = &class["reduction"];
        let moves = [
            ("divide the steps and the size by", "divisor"),
            ("multiply the steps by the unit", "multiplier"),
        ];
        let moves = moves.map(|(words, field)| (words, linear(&reduction[field], variable)));
        let moves = moves.iter().filter(|(_, number)| number != "1");
        let moves =
            Vec::from_iter(moves.map(|(words, number)| format!("{words} {number}"))).join(", and ");
        if !moves.is_empty() {
            let mut sentence = format!(
                "{case}{moves}. That only renames the cells, and gives the steps {}.",
                set(&reduction["images"])
            );
            sentence[..1].make_ascii_uppercase();
            sentences.push(sentence);
        }
    }
    for game in games {
        let method = match game["proof"]["laps"].as_array() {
            Some(laps) => format!(
                "The token goes round at most {} times. For each lap, automata read the board",
                laps.len()
            ),
            None if game["proof"]["words"].is_null() => continue,
            None => "An automaton reads the cells after the token".to_owned(),
        };
        sentences.push(format!(
            "Take the steps {}. {method} and give a value. The checker confirms, for boards of every size, that each value follows from those of the options, so by induction all are right. On the empty board an automaton reads one letter over and over, which gives the period.",
            set(&game["steps"])
        ));
    }
    sentences.push("Boards of up to 16 cells are solved from the definition.".to_owned());

    let steps = heading["families"][0]["steps"]
        .as_array()
        .map_or(&[][..], Vec::as_slice);
    let one_period =
        (0..theorem.period().min(12)).map(|later| theorem.start().saturating_add_unsigned(later));
    let openings = one_period.filter_map(|t| {
        let place = (0..steps.len()).find(|&place| theorem.opening(t, place) == Some(0))?;
        Some(format!("{} at {name} = {t}", linear(&steps[place], name)))
    });
    let openings = Vec::from_iter(openings);
    if !openings.is_empty() {
        sentences.push(format!("A winning first step is {}.", openings.join(", ")));
    }
    sentences.join("\n")
}

fn window(window: &Window) -> String {
    let Window {
        game,
        start,
        period,
        saltus,
        ..
    } = window;
    let shape = window
        .rule
        .iter()
        .map(|rule| format!("The rule {rule} has the moves of the code or set that follows. "));
    let why = match game {
        HeapGame::Subtraction(amounts) => format!(
            "An answer depends only on the {} before it, so once that many repeat, all later ones do.",
            amounts.last().unwrap_or(&0)
        ),
        HeapGame::AllBut(_) => "Only finitely many amounts are ruled out, so the later values follow from a bounded stretch, and that stretch repeats.".to_owned(),
        _ if *saltus > 0 => "The values of the options of a large heap repeat in the same way, which the checker confirms for every size.".to_owned(),
        _ => "A move from a large heap leaves a part that is past the start, and that part can lose one period. So if the answers repeat for long enough, they do for ever.".to_owned(),
    };
    format!(
        "{}The checker computes the answers of {game} from the definition, and finds the period {period} from {start}. {why}",
        shape.collect::<String>()
    )
}

fn solution(numerals: Numerals, solution: &Solution) -> String {
    let Solution {
        rule,
        candidate,
        measure,
        domain,
        ..
    } = solution;
    let measure = Vec::from_iter(measure.iter().map(ToString::to_string)).join(", then ");
    let within = if *domain == Formula::TRUE {
        String::new()
    } else {
        format!(" No move leaves the positions with {domain}.")
    };
    let equation = match solution.question {
        Question::Grundy => "has no option of the same value, and an option of each smaller value",
        Question::Normal => "is in that set exactly when none of its options is",
        Question::Misere => {
            "is in that set exactly when it has an option and none of its options is"
        }
    };
    let what = if solution.question == Question::Grundy {
        "the value of a position be given by"
    } else {
        "a set of positions be given by"
    };
    let multiples = solution.multiples.iter().map(|most| format!(" Moves that take up to {most}m tokens are enough for that, since longer ones are made of shorter ones."));
    format!(
        "Every move of {rule} lowers {measure}, so play ends.{within} Let {what} {}. Automata that read the heaps in {numerals} confirm that every position {equation}.{} Only the true answers do that.",
        match candidate {
            Formula::Accepts(..) => "an automaton in the certificate".to_owned(),
            formula => formula.to_string().replace(Solution::VALUE, "the value"),
        },
        multiples.collect::<String>()
    )
}

/// The argument for claims about heap games.
pub(super) fn claims<'c>(claims: impl Iterator<Item = (&'c Certified, &'c Evidence)>) -> String {
    let sentences = claims.flat_map(|(_, evidence)| match evidence {
        Evidence::Periods(windows) => windows.iter().map(window).collect(),
        Evidence::Numerals(numerals, solutions) => {
            solutions.iter().map(|it| solution(*numerals, it)).collect()
        }
        _ => Vec::new(),
    });
    Vec::from_iter(sentences).join("\n")
}

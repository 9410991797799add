//! Kotzig's Nim: the reduction to fixed steps, and what the automata show of those.

use modnim_checker::{Certificate, Limits, Subject, Theorem};
use serde_json::Value;

use super::first_steps::first_steps;
use super::{counted, linear, list};

/// The most residue classes whose reductions are spelled out.
const MOST_CLASSES: usize = 12;

/// A linear form, from the pair that a certificate writes.
fn form(pair: &Value) -> [i128; 2] {
    [0, 1].map(|place| pair[place].as_i64().unwrap_or(0).into())
}

fn items(array: &Value) -> &[Value] {
    array.as_array().map_or(&[], Vec::as_slice)
}

/// The argument for a theorem on Kotzig's Nim, from the text that the checker made it of.
pub(in crate::prove) fn cycle(theorem: &Theorem, certificate: &str) -> String {
    // A theorem on an opening comes as a claim, with the theorem on the start behind it.
    let claim = Certificate::read(certificate, &Limits::default()).unwrap_or_default();
    let certificate = claim.theorems.first().map_or(certificate, String::as_str);
    let lines = certificate
        .lines()
        .map(|line| line.parse().unwrap_or(Value::Null));
    let lines = Vec::from_iter(lines);
    let Some((heading, games)) = lines.split_first() else {
        return String::new();
    };
    let name = heading["parameter"].as_str().unwrap_or("n");

    let count = items(&heading["classes"]).len();
    let shown = 0..count.min(MOST_CLASSES);
    let mut paragraphs = Vec::from_iter(shown.filter_map(|it| reduction(heading, games, it, name)));
    if count > MOST_CLASSES {
        paragraphs.push(format!(
            "The certificate does the same for each other residue of {name} mod {count}."
        ));
    }
    let by_automata = Vec::from_iter(games.iter().filter_map(automata));
    paragraphs.push(match by_automata.is_empty() {
        true => "The board has at most 16 cells, and is solved from the definition.".to_owned(),
        false => "Boards of up to 16 cells are solved from the definition.".to_owned(),
    });
    paragraphs.extend(by_automata);
    paragraphs.extend(match theorem.subject() {
        Subject::After(..) => Some(
            "That gives the answer after each first step, and the theorem lists it for one."
                .to_owned(),
        ),
        _ => first_steps(theorem, name),
    });
    paragraphs.join("\n")
}

/// How the class of `residue` comes down to fixed steps, unless the family has those already.
fn reduction(heading: &Value, games: &[Value], residue: usize, name: &str) -> Option<String> {
    let (classes, family) = (items(&heading["classes"]), &heading["families"][0]);
    let (class, count) = (&classes[residue], classes.len() as i128);
    let variable = match (count, name) {
        (1, _) => name,
        (_, "u") => "v",
        _ => "u",
    };
    let written = |form| linear(form, variable);
    let in_class = |pair: &Value| {
        let [slope, offset] = form(pair);
        [slope * count, slope * residue as i128 + offset]
    };
    let steps = Vec::from_iter(items(&family["steps"]).iter().map(in_class));
    let size = in_class(&family["size"]);
    let board = |steps: Vec<String>, size| format!("Γ({};{})", steps.join(","), written(size));
    let case = match count {
        1 => String::new(),
        _ => format!(
            "For {name} = {} the game is {}. ",
            written([count, residue as i128]),
            board(steps.iter().copied().map(written).collect(), size)
        ),
    };
    if class["kind"] != "game" {
        return Some(format!("{case}Nothing is proved of it."));
    }

    let reduction = &class["reduction"];
    let [divisor, multiplier, inverse] =
        ["divisor", "multiplier", "inverse"].map(|field| form(&reduction[field]));
    // The checker has found every division exact.
    let divided = |[slope, offset]: [i128; 2]| match divisor {
        [0, by] => [slope / by, offset / by],
        [by, _] => [0, slope / by],
    };
    let (steps, size) = (
        Vec::from_iter(steps.into_iter().map(divided)),
        divided(size),
    );
    let images = items(&reduction["images"]).iter();
    let images = Vec::from_iter(images.map(|image| [0, image.as_i64().unwrap_or(0).into()]));
    let game = &games[class["game"].as_u64()? as usize];
    let fixed = board(
        items(&game["steps"]).iter().map(|it| list([it])).collect(),
        size,
    );
    let [before, after] = [&steps, &images].map(|steps| list(steps.iter().copied().map(written)));

    let mut sentences = Vec::new();
    if divisor != [0, 1] {
        sentences.push(format!(
            "The token stays on multiples of {0}, so divide the steps and the size by {0} to get {1}.",
            written(divisor),
            board(steps.iter().copied().map(written).collect(), size)
        ));
    }
    if multiplier != [0, 1] {
        sentences.push(format!(
            "Multiply the steps by the unit {} to get {fixed}: modulo {}, the steps {before} become {after}. That only renames the cells, and multiplying by {} undoes it.",
            written(multiplier),
            written(size),
            written(inverse)
        ));
    } else if steps != images {
        sentences.push(format!(
            "Modulo {}, the steps {before} are {after}, which gives {fixed}.",
            written(size)
        ));
    }
    let text = case + &sentences.join(" ");
    (!text.is_empty()).then(|| text.trim_end().to_owned())
}

/// What the automata of one game line show, if it has any.
fn automata(game: &Value) -> Option<String> {
    let states = |automaton: &Value| items(&automaton["says"]).len();
    let answer = match game["question"].as_str() {
        Some("grundy") => "the Grundy value",
        _ => "the outcome",
    };
    let method = match (items(&game["proof"]["laps"]), &game["proof"]["words"]) {
        ([], Value::Null) => return None,
        ([], automaton) => format!(
            "a position is the word of visited and free cells after the token. An automaton with {} reads it and gives {answer}. For words of every length, the checker confirms that this follows from what it gives for the options. A move uses up a free cell, so by induction it is right.",
            counted(states(automaton), "state")
        ),
        (laps, _) => format!(
            "the token goes round in laps, and the proof follows it for {}. For each lap, an automaton reads the board as a word of visited and free cells, and gives {answer} from the cells on which that lap can begin; these have {} states. For boards of every size, the checker confirms that each follows from playing one lap on top of the next one's automaton. So all are right, from the last lap back to the first.",
            counted(laps.len(), "lap"),
            list(laps.iter().map(|lap| states(&lap["forward"])))
        ),
    };
    Some(format!(
        "On larger boards with the steps {{{}}}, {method} At the start the word is a long run of free cells, on which an automaton falls into a cycle. Hence the period.",
        list(items(&game["steps"]))
    ))
}

//! Heap games: a window, or a measure and a candidate that automata over numerals confirm.

use modnim_checker::Certified;
use modnim_checker::claim::{
    Automaton, Evidence, Formula, HeapGame, Numerals, Question, Rule, Solution, Window,
};

use super::lemmas::lemmas;
use super::{counted, list};

/// The argument for the claims of a certificate of version 2.
pub(in crate::prove) fn claims<'c>(
    claims: impl Iterator<Item = (&'c Certified, &'c Evidence)>,
) -> String {
    let mut paragraphs = Vec::new();
    for (certified, evidence) in claims {
        let rule = |name: &str| {
            certified
                .claim()
                .rules
                .iter()
                .find(|rule| rule.name == name)
        };
        match evidence {
            Evidence::Periods(windows) => {
                for it in windows {
                    paragraphs.extend(it.rule.as_deref().and_then(rule).map(|rule| {
                        format!("{rule}\nFor every heap, the checker confirms that these are the moves of {}.", it.game)
                    }));
                    paragraphs.push(window(it));
                }
            }
            Evidence::Numerals(numerals, solutions) if !solutions.is_empty() => {
                for it in solutions {
                    paragraphs.extend(rule(&it.rule).map(|rule| solution(rule, it)));
                }
                paragraphs.push(decision(*numerals, &certified.claim().conclusion));
            }
            Evidence::Lemmas(evidence) => paragraphs.extend(lemmas(certified, evidence)),
            _ => {}
        }
    }
    paragraphs.join("\n")
}

/// The most tokens that a move takes, and the most heaps that it leaves, which is at least 1. For an
/// all-but game, the largest amount that is ruled out.
fn reach(game: &HeapGame) -> (u64, u64) {
    match game {
        HeapGame::Subtraction(amounts) | HeapGame::AllBut(amounts) => {
            (amounts.last().copied().unwrap_or(0), 1)
        }
        HeapGame::Code(digits) => (
            digits.iter().rposition(|&digit| digit > 0).unwrap_or(0) as u64,
            digits
                .iter()
                .fold(2, |all, digit| all | digit)
                .ilog2()
                .into(),
        ),
        _ => (0, 1),
    }
}

fn window(window: &Window) -> String {
    let Window {
        game,
        question,
        start,
        period,
        saltus,
        ..
    } = window;
    let (taken, heaps) = reach(game);
    let lead = format!(
        "Let G(n) be the {} of {game}.",
        match question {
            Question::Normal => "outcome",
            Question::Misere => "misère outcome",
            Question::Grundy => "Grundy value",
        }
    );
    let lead = match question {
        Question::Grundy => lead + " It is 0 exactly at the P-positions.",
        _ => lead,
    };
    let law = match saltus {
        0 => format!("G(n + {period}) = G(n)"),
        _ => format!("G(n + {period}) = G(n) + {saltus}"),
    };
    // These are the bounds of `docs/certificates-2.md`.
    let early = *start.max(&1);
    let end = heaps * early + (heaps - 1) * period + taken;
    let seen = format!(
        "The checker computes G from the definition, and finds {law} for {start} ≤ n < {end}."
    );
    let tokens = counted(taken as usize, "token");
    let argument = match game {
        HeapGame::AllBut(_) if *question != Question::Grundy => format!(
            "A move may take any amount above {taken}, so a heap more than {taken} above the first P-position is N. The checker lists the P-positions up to there, and all are below {start}."
        ),
        HeapGame::AllBut(_) => format!(
            "A move may take any amount above {taken}. So the next value depends only on the last {taken} values, and on the set of all those before them. The checker computes G from the definition, with {law} from n = {start} on, until {period} more tokens shift both of these by {saltus}. By induction they do so ever after."
        ),
        _ if *saltus > 0 => format!(
            "{seen} It continues these values by that law, and confirms two things of all larger heaps, by finitely many cases on the low binary digits of the values: no move keeps the value of a heap, and some move gives each smaller one. So the law holds for all n ≥ {start}."
        ),
        _ if heaps == 1 => format!(
            "{seen} A move takes at most {tokens} and splits no heap, so a later answer depends only on the {taken} before it. By induction the law holds for all n ≥ {start}."
        ),
        _ => format!(
            "{seen} A move takes at most {tokens} and leaves at most {heaps} heaps. So for larger n, a move from n leaves a heap of at least {early}, and a move from n + {period} one of at least {}. Putting {period} tokens onto that heap, or taking them off, matches the options of the two. By induction the law holds for all n ≥ {start}.",
            early + period
        ),
    };
    format!("{lead} {argument}")
}

/// As elsewhere, the state that only rejects is not counted.
fn live_states(automaton: &Automaton) -> usize {
    let states = (0..).zip(&automaton.next).zip(&automaton.accepts);
    let live =
        states.filter(|((state, next), accepts)| **accepts || next.iter().any(|to| to != state));
    live.count().max(1)
}

/// The moves of a rule, why play ends, and the answer that satisfies the game's equation.
fn solution(rule: &Rule, solution: &Solution) -> String {
    let Solution {
        candidate,
        measure,
        domain,
        question,
        ..
    } = solution;
    let mut text = format!("{rule}\n");
    if *domain != Formula::TRUE {
        text += &format!("Take the positions with {domain}. No move leaves them. ");
    }
    text += &match &measure[..] {
        [] => "No position has a move.".to_owned(),
        [only] => format!("Every move lowers {only}, so play ends."),
        _ => format!(
            "Every move lowers ({}) lexicographically, so play ends.",
            list(measure)
        ),
    };
    let test = match candidate {
        Formula::Accepts(automaton, terms) => format!(
            "the certificate's automaton, which has {}, accepts ({})",
            counted(live_states(automaton), "state"),
            list(terms)
        ),
        formula => formula.to_string(),
    };
    let test = test.replace(Solution::VALUE, "value");
    text += &match question {
        Question::Normal => format!(
            "\nLet K be the set of positions at which {test}. (1) No move leads from K into K. (2) From every other position, some move leads into K. By induction, K is the set of P-positions."
        ),
        Question::Misere => format!(
            "\nLet K be the set of positions at which {test}. (1) Every position of K has a move, and none leads into K. (2) From every other position that has a move, one leads into K. By induction, K is the set of misère P-positions."
        ),
        Question::Grundy => format!(
            "\nGive each position the one value for which {test}. (1) No option has the value of its position. (2) Each smaller value is that of some option. By induction, these are the Grundy values."
        ),
    };
    if let Some(most) = solution.multiples {
        text += &format!(
            " Of the moves that take a multiple of m, those of up to {most}m tokens are followed. No position of K lies further above another, and a longer move into K is a shorter one after m tokens are taken from one heap."
        );
    }
    text
}

/// How the statements about all positions are decided.
fn decision(numerals: Numerals, conclusion: &Formula) -> String {
    let places = match numerals {
        Numerals::Fibonacci => " (place values 1, 2, 3, 5, 8, …)",
        Numerals::Pell => " (place values 1, 2, 5, 12, 29, …)",
        _ => "",
    };
    let mut text = format!(
        "Write the numbers side by side in {numerals}{places}. Then (1), (2) and the fall of the measure are statements about finite automata, which the checker decides for all sizes at once."
    );
    // With no formula, the claim is the automaton again.
    let is_automaton = |formula: &Formula| matches!(formula, Formula::Accepts(..));
    let only_restates =
        matches!(conclusion, Formula::Iff(f, g) if is_automaton(f) || is_automaton(g));
    if !only_restates {
        text += &format!(" In the same way it confirms that {conclusion}.");
    }
    text
}

//! Windows of games on one heap, as Lean data.

use std::collections::BTreeSet;

use modnim_checker::Periodicity;
use modnim_checker::claim::{Claim, Formula, HeapGame, Question, Rule, Solution, Term, Window};

use crate::kotzig::{question, rows};
use crate::module::Support;
use crate::{Result, Trust, joined, list, unsupported};

/// The kernel takes about a millisecond for each option.
const KERNEL_OPTIONS: u64 = 3000;
/// The automata for a rule grow with its preperiod and period.
const RULE_HEAPS: u64 = 100;

/// The game as a function of the heap.
pub fn game(game: &HeapGame) -> Result<String> {
    Ok(match game {
        HeapGame::Subtraction(amounts) => format!("subtraction {}", list(amounts)),
        HeapGame::AllBut(amounts) => format!("allBut {}", list(amounts)),
        HeapGame::Code(digits) => format!("octal {}", list(digits)),
        _ => return unsupported("this game on one heap"),
    })
}

pub fn support(window: &Window, answers: &Periodicity) -> Result<Support> {
    let (start, period, saltus) = (answers.preperiod(), answers.period(), answers.saltus());
    let values = Vec::from_iter((0..start + period).map(|heap| answers.value(heap)));
    let asked = question(window.question);
    let (name, options, proof) = match &window.game {
        HeapGame::Subtraction(amounts) if saltus == 0 => {
            let heaps = start + period + amounts.last().unwrap_or(&0);
            let name = format!("Subtraction_{}", joined(amounts, "_"));
            (
                name,
                heaps * (amounts.len() as u64 + 1),
                ".subtraction".to_owned(),
            )
        }
        HeapGame::AllBut(amounts) if window.question == Question::Grundy => {
            let low = values.iter().max().map_or(0, |highest| highest + 1);
            let late = all_reached(answers, low + u128::from(saltus)).max(start);
            let heaps = late + period + amounts.last().unwrap_or(&0);
            let name = format!("AllBut_{}", joined(amounts, "_"));
            (
                name,
                heaps.saturating_pow(2),
                format!(".allBut {low} {late}"),
            )
        }
        HeapGame::Code(digits) => {
            let most = digits.iter().max().map_or(0, |digit| digit.max(&1).ilog2());
            let heaps = u64::from(most.max(1)) * (start + period) + digits.len() as u64;
            let options = heaps
                .saturating_pow(most.max(1))
                .saturating_mul(digits.len() as u64);
            let (code, mask) = (list(digits), list(mask(&values)));
            // Only splits need witnesses, and the kernel cannot run their search.
            let proof = match most {
                _ if saltus > 0 => format!("Saltus.solves {code} {most} table"),
                ..2 => {
                    format!("Octal.solves ⟨{asked}, {code}, {most}, table, []⟩ (fun _ _ => #[])")
                }
                _ => format!("Octal.solvesBySearch ⟨{asked}, {code}, {most}, table, {mask}⟩"),
            };
            let name = joined(digits.iter().map(|digit| format!("{digit:X}")), "");
            (
                format!("Octal_{name}"),
                if most < 2 && saltus == 0 {
                    options
                } else {
                    u64::MAX
                },
                proof,
            )
        }
        HeapGame::AllBut(_) => return unsupported("an all-but game in misère play"),
        _ => return unsupported("this game on one heap"),
    };
    let trust = Trust::kernel_if(options <= KERNEL_OPTIONS);
    let read = format!(".array (numbersOf \"\n{}\")", rows(&values));
    let values = match trust {
        Trust::Kernel => format!("found% (Numbers{read})"),
        Trust::Compiler => read,
    };
    Ok(Support {
        name: format!("{name}_{:?}", window.question),
        body: format!(
            "def values : Numbers := {values}\n\n\
             def table : Periodic := ⟨{start}, {period}, values, {saltus}⟩\n\n\
             theorem solves : SolvesHeap {asked} ({}) table :=\n  {proof} {}",
            game(&window.game)?,
            trust.evaluation().replace('\u{a0}', " ")
        ),
        trust,
    })
}

/// A window on a rule of the claim, as a candidate for the check by numerals. That check reads the
/// rule itself, and so need not know that it has the moves of the window's game.
pub fn solution(window: &Window, answers: &Periodicity, claim: &Claim) -> Result<Solution> {
    let named = |rule: &&Rule| Some(&rule.name) == window.rule.as_ref();
    let Some(Rule {
        name, coordinates, ..
    }) = claim.rules.iter().find(named)
    else {
        return unsupported("a rule of your own together with a set or a code");
    };
    let [start, period, saltus] = [answers.preperiod(), answers.period(), answers.saltus()];
    if start + period > RULE_HEAPS {
        return unsupported(format!(
            "a rule that takes over {RULE_HEAPS} heaps to repeat"
        ));
    }
    let int = |number: u64| Term::Int(number as i64);
    let heap = Term::Sum(coordinates.iter().map(|name| Term::var(name)).collect());
    let late = heap.clone().minus(int(start));
    let heaps_with = |value: u128, from: u64, count: u64, term: &Term| {
        let places = (0..count).filter(|place| answers.value(from + place) == value);
        Formula::Or(
            places
                .map(|place| Formula::Eq(term.clone(), int(place)))
                .collect(),
        )
    };
    let rise = match saltus {
        0 => int(0),
        _ => Term::Div(late.clone().into(), period as i64).times(saltus as i64),
    };
    let grundy = window.question == Question::Grundy;
    let is = |value: Term| match grundy {
        true => Formula::Eq(Term::var(Solution::VALUE), value),
        false => Formula::TRUE,
    };
    let values = BTreeSet::from_iter((0..start + period).map(|heap| answers.value(heap)));
    let cases = values
        .into_iter()
        .filter(|&value| grundy || value == 0)
        .flat_map(|value| {
            let place = Term::Mod(late.clone().into(), period as i64);
            let early = vec![heaps_with(value, 0, start, &heap), is(int(value as u64))];
            let later = vec![
                Formula::Le(int(start), heap.clone()),
                heaps_with(value, start, period, &place),
                is(int(value as u64).plus(rise.clone())),
            ];
            [early, later].map(Formula::And)
        });
    Ok(Solution {
        rule: name.clone(),
        question: window.question,
        domain: Formula::TRUE,
        candidate: Formula::Or(cases.collect()),
        measure: vec![heap],
        multiples: None,
        repeat: None,
    })
}

/// How many heaps it takes for every value below `bound` to occur. In an all-but game each does.
fn all_reached(answers: &Periodicity, bound: u128) -> u64 {
    let mut missing = BTreeSet::from_iter(0..bound);
    let is_last = |&heap: &u64| missing.remove(&answers.value(heap)) && missing.is_empty();
    (0..).find(is_last).map_or(0, |heap| heap + 1)
}

/// The bits of the mask that leaves the fewest heaps with a rare value.
fn mask(values: &[u128]) -> Vec<u32> {
    const BITS: u32 = 10;
    let mut counts = [0usize; 1 << BITS];
    for value in values {
        counts[(value % (1 << BITS)) as usize] += 1;
    }
    let rare = |mask: &usize| -> usize {
        let is_rare = |&(value, _): &(usize, &usize)| (value & mask).count_ones().is_multiple_of(2);
        counts
            .iter()
            .enumerate()
            .filter(is_rare)
            .map(|(_, count)| count)
            .sum()
    };
    let best = (0..1 << BITS).min_by_key(rare).unwrap_or(0);
    (0..BITS).filter(|bit| best >> bit & 1 == 1).collect()
}

//! Windows of games on one heap, as Lean data.

use modnim_checker::Periodicity;
use modnim_checker::claim::{HeapGame, Question, Window};

use crate::kotzig::{question, rows};
use crate::module::Support;
use crate::{Result, Trust, joined, list, unsupported};

/// The kernel takes about a millisecond for each option.
const KERNEL_OPTIONS: u64 = 3000;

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
        HeapGame::Code(digits) if saltus == 0 => {
            let most = digits.iter().max().map_or(0, |digit| digit.max(&1).ilog2());
            let heaps = u64::from(most.max(1)) * (start + period) + digits.len() as u64;
            let options = heaps
                .saturating_pow(most.max(1))
                .saturating_mul(digits.len() as u64);
            let (code, mask) = (list(digits), list(mask(&values)));
            // Only splits need witnesses, and the kernel cannot run their search.
            let proof = match most {
                ..2 => {
                    format!("Octal.solves ⟨{asked}, {code}, {most}, table, []⟩ (fun _ _ => #[])")
                }
                _ => format!("Octal.solvesBySearch ⟨{asked}, {code}, {most}, table, {mask}⟩"),
            };
            let name = joined(digits.iter().map(|digit| format!("{digit:X}")), "");
            (
                format!("Octal_{name}"),
                if most < 2 { options } else { u64::MAX },
                proof,
            )
        }
        HeapGame::AllBut(_) => return unsupported("an all-but game in misère play"),
        _ => return unsupported("the arithmetic period of a hexadecimal code"),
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

/// How many heaps it takes for every value below `bound` to occur. In an all-but game each does.
fn all_reached(answers: &Periodicity, bound: u128) -> u64 {
    let mut missing = std::collections::BTreeSet::from_iter(0..bound);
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

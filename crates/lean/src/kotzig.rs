//! Certificates of version 1 as Lean data. Lean finds the hints for their automata itself.

use std::collections::HashMap;

use modnim_checker::claim::Question;
use serde::Deserialize;

use crate::module::{Module, Support};
use crate::{Result, Trust, joined, list, unsupported};

/// The kernel takes about two milliseconds for each pair of a backward and a forward state.
const KERNEL_PAIRS: usize = 4000;
const KERNEL_WORD_STATES: usize = 16;

/// `[a, b]` is the linear form a·t + b.
type Pair = [i64; 2];

#[derive(Deserialize)]
struct Statement {
    families: Vec<Family>,
    classes: Vec<Class>,
}

#[derive(Deserialize)]
struct Family {
    steps: Vec<Pair>,
    size: Pair,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Class {
    Open {},
    Game {
        game: usize,
        reduction: Reduction,
    },
    Renaming {
        divisors: [Pair; 2],
        multiplier: Pair,
        inverse: Pair,
    },
    Fixed {},
}

#[derive(Deserialize)]
struct Reduction {
    divisor: Pair,
    multiplier: Pair,
    inverse: Pair,
}

#[derive(Deserialize)]
struct Game {
    question: Question,
    steps: Vec<i64>,
    proof: Proof,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Proof {
    None,
    Words(Automaton),
    Laps(Vec<Lap>),
}

#[derive(Deserialize)]
struct Lap {
    guard: Automaton,
    starts: Vec<i64>,
    backward: Automaton,
    forward: Automaton,
}

#[derive(Deserialize)]
struct Automaton {
    next: Vec<i64>,
    says: Vec<String>,
}

/// The classes of a certificate's theorems, as Lean's `Reduction` and `Renaming`.
#[derive(Default)]
pub struct Theorems {
    reductions: Vec<(Question, String)>,
    pub renamings: Vec<String>,
}

impl Theorems {
    pub fn read(texts: &[String], module: &mut Module) -> Result<Self> {
        let mut theorems = Self::default();
        for text in texts {
            let mut lines = text.lines();
            let statement: Statement = serde_json::from_str(lines.next().unwrap_or_default())?;
            let mut games = Vec::new();
            for line in lines {
                let game: Game = serde_json::from_str(line)?;
                games.push((game.question, module.import(game.support())));
            }
            theorems.add(&statement, &games)?;
        }
        Ok(theorems)
    }

    fn add(&mut self, statement: &Statement, games: &[(Question, String)]) -> Result<()> {
        let count = statement.classes.len() as i128;
        for (class, residue) in statement.classes.iter().zip(0..) {
            let within = |&[a, b]: &Pair| {
                let [a, b] = [a, b].map(i128::from);
                format!("⟨{}, {}⟩", a * residue + b, a * count)
            };
            let family = |family: &Family, divisor| {
                let steps = list(family.steps.iter().map(within));
                format!("⟨{steps}, {}, {}⟩", within(&family.size), line(divisor))
            };
            match (class, &statement.families[..]) {
                (Class::Open {}, _) => {}
                (Class::Game { game, reduction }, [only]) if *game < games.len() => {
                    let (question, name) = &games[*game];
                    let (unit, inverse) = (line(&reduction.multiplier), line(&reduction.inverse));
                    let family = family(only, &reduction.divisor);
                    let text = format!("⟨{family}, {unit}, {inverse}, _, _, {name}.solves⟩");
                    self.reductions.push((*question, text));
                }
                (
                    Class::Renaming {
                        divisors,
                        multiplier,
                        inverse,
                    },
                    [left, right],
                ) => {
                    let (left, right) = (family(left, &divisors[0]), family(right, &divisors[1]));
                    let (unit, inverse) = (line(multiplier), line(inverse));
                    self.renamings
                        .push(format!("⟨{left}, {right}, {unit}, {inverse}⟩"));
                }
                _ => return unsupported("a claim with `≅` that no one renaming proves"),
            }
        }
        Ok(())
    }

    pub fn reductions(&self, question: Question) -> String {
        let asked = self.reductions.iter().filter(|(own, _)| *own == question);
        list(asked.map(|(_, text)| text))
    }
}

fn line([stride, first]: &Pair) -> String {
    format!("⟨{first}, {stride}⟩")
}

/// A question as Lean's constructor.
pub fn question(question: Question) -> &'static str {
    match question {
        Question::Normal => ".normal",
        Question::Misere => ".misere",
        Question::Grundy => ".grundy",
    }
}

impl Game {
    fn support(&self) -> Support {
        let (proof, small) = match &self.proof {
            Proof::None => (".none".to_owned(), self.steps.len() < 2),
            Proof::Words(automaton) => {
                let small = automaton.says.len() <= KERNEL_WORD_STATES;
                (format!(".readWords \"\n{}\"", automaton.text()), small)
            }
            Proof::Laps(laps) => {
                let pairs = |lap: &Lap| lap.backward.says.len() * lap.forward.says.len();
                let text = joined(laps.iter().map(Lap::text), "");
                let small = laps.iter().map(pairs).sum::<usize>() <= KERNEL_PAIRS;
                (format!(".readLaps \"{}\n{text}\"", laps.len()), small)
            }
        };
        let game = format!("{} {}", question(self.question), list(&self.steps));
        let check = match small {
            true => format!(
                "noncomputable def literal : Proof := found% proof\n\n\
                 noncomputable def hints : List Hints := found% proof.allHints {game}\n\n\
                 theorem solves : Solves {game} table :=\n  \
                 .of_check literal (hints.getD · default) (by decide +kernel)"
            ),
            false => format!(
                "theorem solves : Solves {game} table :=\n  \
                 .of_check proof (proof.hints {game}) (by native_decide)"
            ),
        };
        let steps = joined(&self.steps, "_").replace('-', "back");
        Support {
            name: format!("Kotzig{:?}_{steps}", self.question),
            body: format!(
                "def proof : Proof := {proof}\n\n\
                 def table : Periodic := found% proof.table {game}\n\n{check}"
            ),
            trust: Trust::kernel_if(small),
        }
    }
}

impl Lap {
    fn text(&self) -> String {
        let starts = counted(self.starts.iter().map(state).collect());
        [
            self.guard.text(),
            starts,
            self.backward.text(),
            self.forward.text(),
        ]
        .concat()
    }
}

impl Automaton {
    /// The fields of Lean's `Automaton`, as `Proof.readLaps` takes them.
    fn text(&self) -> String {
        let mark = |mark: u8| match mark {
            b'x' => 1,
            b'0'..=b'9' => u64::from(mark - b'0') + 2,
            _ => 0,
        };
        let (mut sayings, mut saying_of) = (vec![0], vec![0]);
        let mut numbers = HashMap::from([(0, 0)]);
        for says in &self.says {
            let saying = says.bytes().rev().fold(0, |code, m| code << 4 | mark(m));
            saying_of.push(*numbers.entry(saying).or_insert_with(|| {
                sayings.push(saying);
                sayings.len() as u64 - 1
            }));
        }
        let targets = [0, 0].into_iter().chain(self.next.iter().map(state));
        [targets.collect(), saying_of, sayings]
            .map(counted)
            .concat()
    }
}

/// In Lean the dead state is 0.
fn state(state: &i64) -> u64 {
    state.saturating_add(1).unsigned_abs()
}

fn counted(numbers: Vec<u64>) -> String {
    format!("{}\n{}", numbers.len(), rows(&numbers))
}

/// Numbers as the text that Lean's `numbersOf` reads.
pub fn rows<T: std::fmt::Display>(numbers: &[T]) -> String {
    numbers
        .chunks(20)
        .map(|row| joined(row, " ") + "\n")
        .collect()
}

//! Positions as a person meets them: drawn, with moves that can be named and typed.

use modnim_solver::{HeapGame, HeapRules, Kotzig, KotzigError, Undecided};

use crate::board;

/// A position that can be shown and played: a [`Cycle`], a [`HeapGame`], or any other
/// as [`Listed`](crate::listed::Listed).
pub trait Position: Clone {
    /// The board, in lines of at most `width` columns.
    fn draw(&self, width: usize) -> String;

    /// The rule for moving, and how to type a move.
    fn instructions(&self) -> String;

    /// What to ask the player who is to move.
    fn question(&self) -> String;

    /// The position after a typed move, or why there is none.
    fn read_move(&self, typed: &str) -> Result<Self, String>;

    /// The move to the option `next`, for a reader.
    fn name_move(&self, next: &Self) -> String;

    /// The move to the option `next`, as [`read_move`](Self::read_move) takes it.
    fn spell_move(&self, next: &Self) -> String;

    /// An option for a player who cannot win, or `None` if the game is over.
    fn stall(&self) -> Option<Self>;
}

/// A position of Kotzig's Nim that knows how its steps were written, so that −1 is not shown as n−1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cycle {
    position: Kotzig,
    steps: Vec<i64>,
}

impl Cycle {
    /// Spells each step of `position` as the first of `written` that is congruent to it, if any.
    /// Boards of more than [`Kotzig::MAX_CELLS`] vertices are refused.
    pub fn new(position: Kotzig, written: &[i64]) -> Result<Self, Undecided> {
        if position.size() > Kotzig::MAX_CELLS {
            return Err(Undecided::TooLarge(
                "a game is shown on boards of at most 1,024 cells",
            ));
        }
        let size = position.size().cast_signed();
        let mut unspelled: Vec<_> = position.steps().iter().map(|s| s.cast_signed()).collect();
        let mut steps = Vec::new();
        for &step in written {
            if let Ok(index) = unspelled.binary_search(&step.rem_euclid(size)) {
                unspelled.remove(index);
                steps.push(step);
            }
        }
        steps.extend(unspelled);
        Ok(Cycle { position, steps })
    }

    /// The position itself.
    pub fn position(&self) -> &Kotzig {
        &self.position
    }

    /// The legal steps in the written order, each with the position that it leads to.
    pub fn options(&self) -> impl Iterator<Item = (i64, Cycle)> {
        (self.steps.iter()).filter_map(|&step| Some((step, self.play(step).ok()?)))
    }

    fn play(&self, step: i64) -> Result<Self, KotzigError> {
        Ok(Cycle {
            position: self.position.play(step)?,
            steps: self.steps.clone(),
        })
    }

    /// The step, as written, that leads to the option `next`.
    pub fn step_to(&self, next: &Cycle) -> i64 {
        let leads_there = |&step: &i64| target(&self.position, step) == next.position.token();
        let step = self.steps.iter().copied().find(leads_there);
        step.expect("`next` is an option")
    }
}

/// The vertex `step` on from the token, visited or not.
pub(crate) fn target(position: &Kotzig, step: i64) -> u64 {
    let size = position.size();
    (position.token() + step.rem_euclid(size.cast_signed()).cast_unsigned()) % size
}

pub(crate) fn name_step(step: i64, vertex: u64) -> String {
    format!("{step:+} → {vertex}")
}

impl Position for Cycle {
    fn draw(&self, width: usize) -> String {
        board::cycle(&self.position, width)
    }

    fn instructions(&self) -> String {
        "Type a step to move the token to a vertex that it has not visited. On the board, \
         [ ] is the token, ( ) is one step away, and x has been visited."
            .to_owned()
    }

    fn question(&self) -> String {
        let steps: Vec<_> = self.options().map(|(step, _)| step.to_string()).collect();
        format!("Your step ({})", steps.join(" or "))
    }

    fn read_move(&self, typed: &str) -> Result<Self, String> {
        let step = (typed.replace('−', "-").parse())
            .map_err(|_| format!("{typed:?} is not a step or a command"))?;
        // On a small board a vertex typed by mistake is often congruent to a step.
        if !self.steps.contains(&step) {
            let to_vertex = |(_, next): &(i64, Cycle)| next.position.token().cast_signed() == step;
            return Err(match self.options().find(to_vertex) {
                Some((meant, _)) => format!("to move to vertex {step}, type the step {meant}"),
                None => format!("{step} is not one of the steps"),
            });
        }
        self.play(step).map_err(|error| error.to_string())
    }

    fn name_move(&self, next: &Self) -> String {
        name_step(self.step_to(next), next.position.token())
    }

    fn spell_move(&self, next: &Self) -> String {
        self.step_to(next).to_string()
    }

    /// The step that leaves the opponent the most to choose from, and so to get wrong.
    fn stall(&self) -> Option<Self> {
        let options = self.options().map(|(_, next)| next);
        options.min_by_key(|next| std::cmp::Reverse(next.position.options().count()))
    }
}

impl Position for HeapGame {
    fn draw(&self, width: usize) -> String {
        board::heaps(self.heaps(), width)
    }

    fn instructions(&self) -> String {
        let several = match self.rules() {
            HeapRules::Nim => String::new(),
            HeapRules::Modular(m) => format!(", or a multiple of {m} in total from any heaps"),
            _ => ", or an allowed total from any heaps".to_owned(),
        };
        let example = (self.stall()).map_or_else(String::new, |next| {
            format!(", such as {}", self.spell_move(&next))
        });
        format!(
            "Take any number of tokens from one heap{several}. \
             Type the sizes that you leave in the heaps{example}."
        )
    }

    fn question(&self) -> String {
        format!("Your move (from {})", spaced(self.heaps(), " "))
    }

    fn read_move(&self, typed: &str) -> Result<Self, String> {
        let words = typed.split(|c: char| c.is_whitespace() || "(),[]".contains(c));
        let left: Vec<u64> = (words.filter(|word| !word.is_empty()).map(str::parse))
            .collect::<Result<_, _>>()
            .map_err(|_| format!("{typed:?} is not a list of heap sizes or a command"))?;
        let heaps = self.heaps();
        if left.len() != heaps.len() {
            return Err(format!(
                "type a size for every heap: {} in all, not {}",
                heaps.len(),
                left.len()
            ));
        }
        if let Some(i) = (0..heaps.len()).find(|&i| left[i] > heaps[i]) {
            return Err(format!("heap {} holds only {}", i + 1, heaps[i]));
        }
        if self.is_move(&left) {
            return HeapGame::new(self.rules().clone(), left).map_err(|error| error.to_string());
        }
        Err(match (taken(heaps, &left), self.rules()) {
            (0, _) => "take at least one token".to_owned(),
            (_, HeapRules::Nim) => "take from one heap only".to_owned(),
            (total, HeapRules::Modular(m)) => {
                format!("that takes {total} from several heaps, which is not a multiple of {m}")
            }
            (total, _) => {
                format!("that takes {total} from several heaps, which is not an allowed total")
            }
        })
    }

    fn name_move(&self, next: &Self) -> String {
        let total = taken(self.heaps(), next.heaps());
        format!("take {total} → ({})", spaced(next.heaps(), ", "))
    }

    fn spell_move(&self, next: &Self) -> String {
        spaced(next.heaps(), " ")
    }

    /// Halves the largest heap, so that a game on large heaps is short enough to read.
    fn stall(&self) -> Option<Self> {
        let mut heaps = self.heaps().to_vec();
        let largest = heaps.iter_mut().filter(|heap| **heap > 0).max()?;
        *largest -= (*largest / 2).max(1);
        HeapGame::new(self.rules().clone(), heaps).ok()
    }
}

fn taken(from: &[u64], to: &[u64]) -> u64 {
    from.iter().sum::<u64>() - to.iter().sum::<u64>()
}

fn spaced(heaps: &[u64], separator: &str) -> String {
    let sizes: Vec<_> = heaps.iter().map(u64::to_string).collect();
    sizes.join(separator)
}

//! A position of any game, played by choosing among its options.

use std::sync::Arc;

use modnim_solver::{self as solver, Budget, Method, Stop, Undecided};

use crate::board;
use crate::position::Position;

/// More options than this are not all shown.
const MOST_SHOWN: usize = 24;

/// A position that is shown as its expression, with its options numbered.
#[derive(Clone, Debug)]
pub struct Listed {
    /// As the move left it.
    given: solver::Position,
    /// The same, without the parts in which no move is left.
    position: solver::Position,
    options: Result<Arc<[solver::Position]>, Undecided>,
}

impl Listed {
    /// Lists the options of a position, which has been solved, so that its rules are sound.
    pub fn new(given: solver::Position) -> Self {
        let options_of =
            |position: &solver::Position| position.options(Method::Fastest, &Budget::default());
        let mut parts = given.parts().to_vec();
        if parts.len() > 1 {
            parts.retain(|part| !options_of(part).is_ok_and(|options| options.is_empty()));
        }
        let position = match parts.is_empty() {
            true => given.parts()[0].clone(),
            false => solver::Position::sum(parts),
        };
        let options = match options_of(&position) {
            Ok(mut options) => {
                options.sort_by(solver::Position::by_coordinates);
                Ok(options.into())
            }
            Err(Stop::Undecided(why)) => Err(why),
            Err(Stop::OutOfReach(_) | Stop::Error(_)) => {
                Err(Undecided::TooLarge("the options cannot be listed"))
            }
        };
        Listed {
            given,
            position,
            options,
        }
    }

    /// The position itself.
    pub fn position(&self) -> &solver::Position {
        &self.position
    }

    /// The positions one move away. Play cannot go on from a position where this is an error.
    pub fn options(&self) -> Result<&[solver::Position], Undecided> {
        self.options.as_deref().map_err(|&why| why)
    }

    fn with_numbers(&self, wanted: &[Vec<u64>]) -> Vec<&solver::Position> {
        let options = self.options().unwrap_or_default().iter();
        let (exact, others): (Vec<_>, _) = options.partition(|option| numbers(option) == wanted);
        if !exact.is_empty() {
            return exact;
        }
        // A person may leave out an empty heap, or name the parts in another order.
        let loosely = |mut parts: Vec<Vec<u64>>| {
            parts.retain(|part| part[..] != [0]);
            parts.sort();
            parts
        };
        let wanted = loosely(wanted.to_vec());
        let mut alike = others;
        alike.retain(|option| loosely(numbers(option)) == wanted);
        alike.dedup_by(|a, b| is_the_same_sum(a, b));
        alike
    }
}

/// The coordinates of each part.
fn numbers(position: &solver::Position) -> Vec<Vec<u64>> {
    let components = position.components();
    components.iter().map(|part| part.at().to_vec()).collect()
}

/// Whether two sums have the same parts, apart from their order and from empty heaps.
fn is_the_same_sum(a: &solver::Position, b: &solver::Position) -> bool {
    let parts = |sum: &solver::Position| {
        let filled = sum.components().into_iter().filter(|part| part.at() != [0]);
        let mut parts = Vec::from_iter(filled.map(|part| part.to_string()));
        parts.sort();
        parts
    };
    parts(a) == parts(b)
}

/// `3 4 + 5`, as the numbers of each part.
fn read_numbers(typed: &str) -> Option<Vec<Vec<u64>>> {
    let part = |part: &str| {
        let words = part.split(|c: char| c.is_whitespace() || "(),[]".contains(c));
        (words
            .filter(|word| !word.is_empty())
            .map(|word| word.parse().ok()))
        .collect()
    };
    typed.split('+').map(part).collect()
}

impl Position for Listed {
    fn draw(&self, width: usize) -> String {
        let mut text = format!("{}\n", self.position);
        if let [heaps] = &numbers(&self.position)[..]
            && heaps.len() <= 8
        {
            text += &board::heaps(heaps, width);
        }
        let options = self.options().unwrap_or_default();
        let mut labels: Vec<String> = (options.iter().zip(1..).take(MOST_SHOWN))
            .map(|(option, number)| format!("#{number:<2} {option}"))
            .collect();
        if let rest @ 1.. = options.len() - labels.len() {
            labels.push(format!("and {rest} more"));
        }
        let column = 3 + labels
            .iter()
            .map(|label| label.chars().count())
            .max()
            .unwrap_or(0);
        for row in labels.chunks((width / column).max(1)) {
            let row: String = row.iter().map(|label| format!("{label:column$}")).collect();
            text += &format!("{}\n", row.trim_end());
        }
        text
    }

    fn instructions(&self) -> String {
        let first = self.options().unwrap_or_default().first();
        let example = first.map(|option| self.spell_move(&Listed::new(option.clone())));
        let example = example.filter(|spelled| !spelled.starts_with('#'));
        format!(
            "Type the numbers of the position that you leave{}, or choose an option, as in #1.",
            example.map_or(String::new(), |spelled| format!(", such as {spelled}"))
        )
    }

    fn question(&self) -> String {
        "Your move".to_owned()
    }

    fn read_move(&self, typed: &str) -> Result<Self, String> {
        let options = self.options().map_err(|why| why.to_string())?;
        let squeezed = |text: &str| text.split_whitespace().collect::<String>();
        let chosen = if let Some(number) = typed.strip_prefix('#') {
            let number = number.trim().parse::<usize>().ok();
            (number.and_then(|number| options.get(number.checked_sub(1)?)))
                .ok_or_else(|| format!("the options are #1 to #{}", options.len()))?
        } else if let Some(wanted) = read_numbers(typed) {
            match self.with_numbers(&wanted)[..] {
                [only] => only,
                [] => return Err(format!("no move leaves {typed}")),
                _ => return Err(format!("several moves leave {typed}; choose one, as in #1")),
            }
        } else {
            let written = squeezed(typed);
            (options
                .iter()
                .find(|option| squeezed(&option.to_string()) == written))
            .ok_or_else(|| format!("{typed:?} is not an option or a command"))?
        };
        Ok(Listed::new(chosen.clone()))
    }

    fn name_move(&self, next: &Self) -> String {
        format!("→ {}", next.position)
    }

    fn spell_move(&self, next: &Self) -> String {
        let parts = numbers(&next.given);
        if self.with_numbers(&parts).len() == 1 && parts.iter().all(|part| !part.is_empty()) {
            let spaced =
                |part: &Vec<u64>| Vec::from_iter(part.iter().map(u64::to_string)).join(" ");
            return Vec::from_iter(parts.iter().map(spaced)).join(" + ");
        }
        let mut options = self.options().unwrap_or_default().iter();
        let index = options.position(|option| *option == next.given);
        format!("#{}", index.expect("`next` is an option") + 1)
    }

    /// The option that leaves the most. Where options cannot be listed the game is not over, so it
    /// gives the position itself, which no adviser will play from.
    fn stall(&self) -> Option<Self> {
        let Ok(options) = self.options() else {
            return Some(self.clone());
        };
        let most = options.iter().max_by_key(|option| option.effort());
        most.cloned().map(Listed::new)
    }
}

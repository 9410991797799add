//! A person against perfect play.

use std::io::{self, BufRead, Write};

use modnim_solver::strategy::Side;
use modnim_solver::{Convention, Undecided};

use crate::line::WinningOption;
use crate::position::Position;

const COMMANDS: &str = "Commands: hint, undo, swap (change sides), help, quit.";

/// The terms of a game between a person and the computer.
pub struct Match<'a, P> {
    /// Where the game starts.
    pub start: P,
    /// What happens to the player who cannot move.
    pub convention: Convention,
    /// The side that the person starts with.
    pub person: Side,
    /// The columns that a line may fill.
    pub width: usize,
    /// The computer's judgement.
    pub winning_option: &'a WinningOption<'a, P>,
}

impl<P: Position> Match<'_, P> {
    /// Plays until the person quits or `input` ends. A finished game can still be taken back.
    ///
    /// The computer never guesses: if it cannot find its move, the game stops with the reason.
    pub fn play(
        &self,
        input: &mut dyn BufRead,
        output: &mut dyn Write,
    ) -> io::Result<Result<(), Undecided>> {
        let mut table = Table {
            terms: self,
            person: self.person,
            past: Vec::new(),
            position: self.start.clone(),
            output,
        };
        table.help()?;
        table.say(&format!("You play {}.", self.person))?;
        loop {
            if let Err(undecided) = table.computer_moves()? {
                return Ok(Err(undecided));
            }
            table.show()?;
            if table.person_acts(input)? == Action::Quit {
                return Ok(Ok(()));
            }
        }
    }
}

#[derive(PartialEq)]
enum Action {
    Changed,
    Quit,
}

/// A match in progress.
struct Table<'a, P> {
    terms: &'a Match<'a, P>,
    person: Side,
    past: Vec<P>,
    position: P,
    output: &'a mut dyn Write,
}

impl<P: Position> Table<'_, P> {
    fn computer_moves(&mut self) -> io::Result<Result<(), Undecided>> {
        if let Some(stall) = self.position.stall().filter(|_| !self.persons_turn()) {
            self.output.flush()?;
            match (self.terms.winning_option)(&self.position) {
                Ok(winning) => self.advance("I play", winning.unwrap_or(stall))?,
                Err(undecided) => return Ok(Err(undecided)),
            }
        }
        Ok(Ok(()))
    }

    fn show(&mut self) -> io::Result<()> {
        write!(self.output, "\n{}\n", self.position.draw(self.terms.width))?;
        if !self.is_over() {
            return Ok(());
        }
        self.say(match (self.persons_turn(), self.terms.convention) {
            (true, Convention::Normal) => "You cannot move, so I win.",
            (true, Convention::Misere) => "You cannot move, so you win.",
            (false, Convention::Normal) => "I cannot move, so you win.",
            (false, Convention::Misere) => "I cannot move, so I win.",
        })
    }

    /// Asks until the person changes the game or leaves it.
    fn person_acts(&mut self, input: &mut dyn BufRead) -> io::Result<Action> {
        loop {
            let Some(typed) = self.ask(input)? else {
                return Ok(Action::Quit);
            };
            match typed.to_lowercase().as_str() {
                "" => {}
                "q" | "quit" | "exit" => return Ok(Action::Quit),
                "?" | "help" => self.help()?,
                "u" | "undo" if self.undo() => return Ok(Action::Changed),
                "u" | "undo" => self.say("You have no move to take back.")?,
                _ if self.is_over() => self.say("The game is over.")?,
                "h" | "hint" => self.hint()?,
                "s" | "swap" => {
                    self.person = self.person.opponent();
                    self.say(&format!("You now play {}.", self.person))?;
                    return Ok(Action::Changed);
                }
                _ => match self.position.read_move(&typed) {
                    Ok(next) => return self.advance("You play", next).map(|()| Action::Changed),
                    Err(reason) => self.say(&format!("Try again: {reason}."))?,
                },
            }
        }
    }

    /// Gives `None` at the end of the input.
    fn ask(&mut self, input: &mut dyn BufRead) -> io::Result<Option<String>> {
        let question = if self.is_over() {
            "Undo or quit".to_owned()
        } else {
            self.position.question()
        };
        write!(self.output, "{question}: ")?;
        self.output.flush()?;
        // Bytes, because a line that is not UTF-8 is only one more typing error.
        let mut typed = Vec::new();
        if input.read_until(b'\n', &mut typed)? == 0 {
            writeln!(self.output)?;
            return Ok(None);
        }
        Ok(Some(String::from_utf8_lossy(&typed).trim().to_owned()))
    }

    /// Goes back to the person's last turn, if there was one.
    fn undo(&mut self) -> bool {
        let own = (0..self.past.len()).rfind(|&moves| Side::to_move(moves) == self.person);
        if let Some(moves) = own {
            self.position = self.past[moves].clone();
            self.past.truncate(moves);
        }
        own.is_some()
    }

    fn hint(&mut self) -> io::Result<()> {
        self.say(&match (self.terms.winning_option)(&self.position) {
            Ok(Some(next)) => format!("Hint: {} wins.", self.position.spell_move(&next)),
            Ok(None) => "Hint: every move loses against best play.".to_owned(),
            Err(undecided) => format!("No hint: {undecided}."),
        })
    }

    fn help(&mut self) -> io::Result<()> {
        let result = match self.terms.convention {
            Convention::Normal => "loses",
            Convention::Misere => "wins",
        };
        let instructions = self.position.instructions();
        self.say(&format!(
            "{instructions} Whoever cannot move {result}.\n{COMMANDS}"
        ))
    }

    fn advance(&mut self, who_plays: &str, next: P) -> io::Result<()> {
        self.say(&format!("{who_plays}: {}", self.position.name_move(&next)))?;
        self.past.push(std::mem::replace(&mut self.position, next));
        Ok(())
    }

    fn persons_turn(&self) -> bool {
        Side::to_move(self.past.len()) == self.person
    }

    fn is_over(&self) -> bool {
        self.position.stall().is_none()
    }

    fn say(&mut self, text: &str) -> io::Result<()> {
        writeln!(self.output, "{}", textwrap::fill(text, self.terms.width))
    }
}

//! A strategy as Lean text, and its rule for the evaluator in `Modnim/Tubes/Sight.lean`.

use modnim_checker::claim::{Formula, Strategy, Term, View};

use crate::phrase::{Level, Phrase, Speaker, unbroken};
use crate::{Result, list, unsupported};

/// Speaks of one position, as the rule's player meets it.
struct Sight<'a> {
    size: &'a Term,
}

/// `Wins` of the strategy, and the proof for its rule if that reads no parameter but the size.
pub fn wins(strategy: &Strategy) -> Result<(String, Option<String>)> {
    let mut sight = Sight {
        size: &strategy.size,
    };
    let (steps, size) = (sight.terms(&strategy.steps)?, sight.term(&strategy.size)?);
    let play = sight.term(&strategy.play)?;
    let misere = if strategy.misere {
        " misere := true,"
    } else {
        ""
    };
    let head = format!(
        "{{ steps := {}, n := {}, first := {},{misere} play := fun history => ",
        list(steps.iter().map(|step| &step.text)),
        size.text,
        strategy.first,
    );
    // Between braces Lean minds the columns, unless there are brackets too.
    let play_text = play.argument();
    let text = format!("Wins {}{play_text}\u{a0}}}", unbroken(&head));
    let proof = play.proof.replacen("(.", "(Guess.Is.", 1);
    Ok((text, (!proof.contains(FOREIGN)).then_some(proof)))
}

/// Stands in a proof for a variable that the evaluator does not have.
const FOREIGN: &str = ".foreign";

impl Speaker for Sight<'_> {
    fn variable(&self, name: &str) -> Result<String> {
        let is_size = *self.size == Term::var(name);
        Ok(if is_size { ".size" } else { FOREIGN }.into())
    }

    fn special_term(&mut self, term: &Term) -> Result<Phrase> {
        let name = match term {
            Term::View(View::Turn) => "turn",
            Term::View(View::Last) => "last",
            Term::View(View::Travelled) => "travelled",
            Term::View(View::At) => {
                let size = self.term(self.size)?.at(Level::Application);
                let text = format!("travelled history % {size}");
                return Ok(Phrase::new(
                    Level::Product,
                    text,
                    ".modSize .travelled".into(),
                ));
            }
            _ => return unsupported("this function in the rule of a strategy"),
        };
        let text = format!("{name} history");
        Ok(Phrase::new(Level::Application, text, format!(".{name}")))
    }

    fn special_formula(&mut self, formula: &Formula) -> Result<Phrase> {
        let Formula::Free(step) = formula else {
            return unsupported("this condition in the rule of a strategy");
        };
        let (size, step) = (self.term(self.size)?, self.term(step)?);
        let text = format!("Free {} history {}", size.argument(), step.argument());
        let proof = format!(".free {}", step.proof);
        Ok(Phrase::new(Level::Application, text, proof))
    }
}

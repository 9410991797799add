//! Claims in at most one variable, for the checker in `Modnim/Pieces.lean`.

use std::sync::Arc;

use modnim_checker::Periodicity;
use modnim_checker::claim::{Claim, Formula, Game, Question, Sequence, Term, Window};

use crate::kotzig::{Theorems, question};
use crate::module::{Module, Statement, hypothesis};
use crate::names::identifier;
use crate::phrase::{
    Level, Phrase, Speaker, bits, call, conjuncts, literal, several, take_lower_end,
};
use crate::{Result, joined, list, unsupported, windows};

/// Lean takes each value up to the largest constant singly, and each class of the moduli.
const KERNEL_PIECES: u64 = 1000;
const MOST_PIECES: u64 = 100_000_000;

struct Pieces<'a, 'b> {
    kotzig: &'a Theorems,
    windows: &'a [(&'a Window, Arc<Periodicity>)],
    module: &'a mut Module<'b>,
    variable: Option<String>,
    largest: u64,
    modulus: u64,
}

pub fn statement(
    claim: &Claim,
    kotzig: &Theorems,
    windows: &[(&Window, Arc<Periodicity>)],
    module: &mut Module,
) -> Result<Statement> {
    let variable = match &claim.variables[..] {
        [] | [_] => claim.variables.first(),
        _ => return unsupported("periods in several variables"),
    };
    let mut pieces = Pieces {
        kotzig,
        windows,
        module,
        variable: variable.cloned(),
        largest: 0,
        modulus: 1,
    };
    let mut conditions = conjuncts(&claim.hypothesis);
    let end = variable.map(|name| (name, take_lower_end(&mut conditions, name)));
    let hypotheses = conditions.iter().map(|condition| pieces.formula(condition));
    let mut hypotheses = hypotheses.collect::<Result<Vec<_>>>()?;
    let conclusion = pieces.formula(&claim.conclusion)?;
    let whole = [&hypotheses[..], std::slice::from_ref(&conclusion)].concat();
    let whole = Phrase::chain(whole, Phrase::implies, true).proof;
    let evaluation = pieces.evaluation()?;
    let proof = match end {
        Some((name, end)) => {
            hypotheses.insert(
                0,
                pieces.formula(&Formula::Le(Term::Int(end), Term::var(name)))?,
            );
            format!(
                "(Formula.Is.always {whole} {end} {evaluation} :) {}",
                identifier(name)
            )
        }
        None => format!("(Formula.Is.once {whole} {evaluation} :)"),
    };
    let proof = format!(
        "{proof} {}",
        joined((0..hypotheses.len()).map(hypothesis), " ")
    );
    Ok(Statement {
        variables: variable.iter().map(|name| identifier(name)).collect(),
        hypotheses,
        conclusion,
        proof,
    })
}

impl Pieces<'_, '_> {
    fn evaluation(&mut self) -> Result<&'static str> {
        let pieces = self.largest.saturating_add(self.modulus);
        if pieces > MOST_PIECES && self.variable.is_some() {
            return unsupported(format!("a claim with constants above {MOST_PIECES}"));
        }
        Ok(self.module.evaluation(pieces <= KERNEL_PIECES))
    }

    /// The window that answers `asked` of `game`.
    fn window(&self, game: &Game, asked: Question) -> Result<&(&Window, Arc<Periodicity>)> {
        let Game::Heap(game, _) = game else {
            return unsupported("the period of a game that is not given by a set or a code");
        };
        let answers = |own| own == asked || (own, asked) == (Question::Grundy, Question::Normal);
        let mut windows = self.windows.iter();
        match windows.find(|(window, _)| window.game == *game && answers(window.question)) {
            Some(found) => Ok(found),
            None => unsupported("a game that has no window"),
        }
    }

    /// The steps and the size of a game of Kotzig's Nim.
    fn board(&mut self, game: &Game) -> Result<Phrase> {
        let Game::Kotzig(steps, size) = game else {
            return unsupported("this game");
        };
        let (steps, size) = (self.terms(steps)?, self.term(size)?);
        let text = format!(
            "{} {}",
            list(steps.iter().map(|step| &step.text)),
            size.argument()
        );
        let mut board = Phrase::new(Level::Application, text, String::new());
        board.proof = format!("{} {}", several(&steps), size.proof);
        Ok(board)
    }

    /// A game, with the proof of `Term.Answers`.
    fn game(&mut self, game: &Game, asked: Question) -> Result<Phrase> {
        let (text, proof) = if let Game::Kotzig(..) = game {
            let (board, reductions) = (self.board(game)?, self.kotzig.reductions(asked));
            let its_type = format!("List (Reduction {})", question(asked));
            let known = self.module.declare("def", "known", &its_type, &reductions);
            let proof = format!("Term.Answers.kotzig {known} {}", board.proof);
            (format!("kotzig {}", board.text), proof)
        } else {
            let (window, answers) = self.window(game, asked)?.clone();
            let (window, heap) = match game {
                Game::Heap(_, heap) => (window.clone(), self.term(heap)?),
                _ => return unsupported("this game"),
            };
            self.largest = self.largest.max(answers.preperiod());
            self.note(answers.period() as i64, true);
            let support = self.module.import(windows::support(&window, &answers)?);
            let proof = format!("Term.Answers.heap {support}.solves {}", heap.proof);
            (call(&windows::game(&window.game)?, &[heap]), proof)
        };
        let (text, proof) = match asked {
            Question::Misere => (
                format!("misere ({text})"),
                format!("Term.Answers.misere ({proof})"),
            ),
            _ => (text, proof),
        };
        Ok(Phrase::new(Level::Application, text, proof))
    }

    /// `name` of a game, by the lemma `lemma`.
    fn ask(&mut self, [name, lemma]: [&str; 2], game: &Game, asked: Question) -> Result<Phrase> {
        let game = self.game(game, asked)?;
        let proof = format!("Term.Answers.{lemma} {}", game.proof);
        Ok(Phrase::new(Level::Application, call(name, &[game]), proof))
    }

    /// `function` of a sequence, which is part `part` of the lemma on its least period.
    fn repetition(&mut self, function: &str, part: &str, sequence: &Sequence) -> Result<Phrase> {
        let Sequence {
            variable,
            from,
            question,
            game,
        } = sequence;
        let (window, answers) = self.window(game, *question)?;
        let answers = match window.question == *question {
            true => Periodicity::clone(answers),
            false => answers.outcomes(),
        };
        if !matches!(game, Game::Heap(_, Term::Var(heap)) if heap == variable) || *from < 0 {
            return unsupported("a period in anything but the heap");
        }
        let outcome = |p| Term::If(Box::new(p), Term::Int(0).into(), Term::Int(1).into());
        let term = match question {
            Question::Normal => outcome(Formula::P(game.clone())),
            Question::Misere => outcome(Formula::MisereP(game.clone())),
            Question::Grundy => Term::Grundy(game.clone().into()),
        };
        let outer = self.variable.replace(variable.clone());
        let term = self.term(&term);
        self.variable = outer;
        let (term, from) = (term?, from.unsigned_abs());
        let terms = format!("(fun {} => {})", identifier(variable), term.text);
        let (start, period, saltus) = (
            answers.preperiod().max(from),
            answers.period(),
            answers.saltus(),
        );
        let evaluation = self.evaluation()?;
        let lemma = self.module.declare(
            "theorem",
            "least",
            &format!(
                "period {terms} = {period} ∧ saltus {terms} = {saltus} ∧ \
                 preperiod {from} {terms} = {start}"
            ),
            &format!(
                "Term.Is.least {} {from} {start} {period} {saltus} {evaluation}",
                term.proof
            ),
        );
        let text = match function {
            "preperiod" => format!("preperiod {} {terms}", literal(from)),
            _ => format!("{function} {terms}"),
        };
        Ok(Phrase::new(
            Level::Application,
            text,
            format!(".known {lemma}.{part}"),
        ))
    }
}

impl Speaker for Pieces<'_, '_> {
    fn variable(&self, name: &str) -> Result<String> {
        match self.variable.as_deref() == Some(name) {
            true => Ok(".var".into()),
            false => unsupported("a period that depends on a parameter"),
        }
    }

    fn note(&mut self, constant: i64, modulus: bool) {
        let size = constant.unsigned_abs();
        if modulus && size > 0 {
            let factor = size / num_integer::gcd(size, self.modulus);
            self.modulus = self.modulus.saturating_mul(factor);
        } else {
            self.largest = self.largest.max(size);
        }
    }

    fn special_term(&mut self, term: &Term) -> Result<Phrase> {
        match term {
            Term::Grundy(game) => self.ask(["grundy", "grundy"], game, Question::Grundy),
            Term::Period(sequence) => self.repetition("period", "1", sequence),
            Term::Saltus(sequence) => self.repetition("saltus", "2.1", sequence),
            Term::Preperiod(sequence) => self.repetition("preperiod", "2.2", sequence),
            Term::Bits(operation, s, t) if self.is_bounded(s) && self.is_bounded(t) => {
                let (name, sides) = (bits(*operation), [self.term(s)?, self.term(t)?]);
                let proof = format!(".apply {name} {} {}", sides[0].proof, sides[1].proof);
                Ok(Phrase::new(Level::Application, call(name, &sides), proof))
            }
            _ => unsupported("a function of digits together with periods"),
        }
    }

    fn special_formula(&mut self, formula: &Formula) -> Result<Phrase> {
        let (outcome, formula) = match formula {
            Formula::Not(inner) => (["IsN", "isN"], &**inner),
            _ => (["IsP", "isP"], formula),
        };
        match formula {
            Formula::P(game) => self.ask(outcome, game, Question::Normal),
            Formula::MisereP(game) => self.ask(outcome, game, Question::Misere),
            Formula::Same(g, h) => {
                let (g, h, all) = (self.board(g)?, self.board(h)?, list(&self.kotzig.renamings));
                let known = self.module.declare("def", "known", "List Renaming", &all);
                let proof = format!(".same {known} {} {}", g.proof, h.proof);
                Ok(Phrase::new(
                    Level::Application,
                    format!("Same {} {}", g.text, h.text),
                    proof,
                ))
            }
            _ => unsupported("a divisor that is not constant"),
        }
    }
}

impl Pieces<'_, '_> {
    /// Whether `term` is constant on each piece, once they are fine enough.
    fn is_bounded(&self, term: &Term) -> bool {
        match term {
            Term::Var(_) => false,
            Term::Sum(terms) => terms.iter().all(|term| self.is_bounded(term)),
            Term::Times(_, term) | Term::Div(term, _) => self.is_bounded(term),
            Term::If(_, s, t) => self.is_bounded(s) && self.is_bounded(t),
            Term::Grundy(game) => {
                let rises = |(_, answers): &(_, Arc<Periodicity>)| answers.saltus() > 0;
                !self.window(game, Question::Grundy).is_ok_and(rises)
            }
            _ => true,
        }
    }
}

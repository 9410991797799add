//! A piece of a game tree, whose leaves are moves that are followed elsewhere.

use crate::claim::Question;
use crate::kotzig::Mark;

/// The mark of a move. A gate uses only earlier gates.
#[derive(PartialEq, Eq, Hash)]
pub enum Gate<E> {
    Known(Mark),
    Exit(E),
    /// The rule, applied to these.
    Rule(Vec<usize>),
}

pub struct Circuit<E> {
    question: Question,
    pub gates: Vec<Gate<E>>,
    pub outputs: Vec<usize>,
    /// Whether some move could not be followed.
    pub escapes: bool,
}

impl<E> Circuit<E> {
    pub fn new(question: Question) -> Self {
        Self {
            question,
            gates: Vec::new(),
            outputs: Vec::new(),
            escapes: false,
        }
    }

    pub fn add(&mut self, gate: Gate<E>) -> usize {
        self.gates.push(gate);
        self.gates.len() - 1
    }

    fn known(&self, gate: usize) -> Option<Mark> {
        match self.gates[gate] {
            Gate::Known(mark) => Some(mark),
            _ => None,
        }
    }

    /// Whether one of `moves` is known to win, so that no other move matters.
    pub fn settles(&self, moves: &[usize]) -> bool {
        self.question != Question::Grundy
            && (moves.iter()).any(|&gate| self.known(gate) == Some(Mark::ZERO))
    }

    /// Adds the rule on `moves`, or its result if that is known already.
    pub fn rule(&mut self, mut moves: Vec<usize>) -> usize {
        moves.retain(|&gate| self.known(gate) != Some(Mark::ILLEGAL));
        let known: Option<Vec<Mark>> = moves.iter().map(|&gate| self.known(gate)).collect();
        self.add(match known {
            Some(marks) => Gate::Known(self.question.rule(marks)),
            None if self.settles(&moves) => Gate::Known(Mark::ONE),
            None => Gate::Rule(moves),
        })
    }

    /// The same circuit, without the gates that no output uses.
    pub fn trimmed(mut self) -> Self {
        let mut used = vec![false; self.gates.len()];
        self.outputs.iter().for_each(|&gate| used[gate] = true);
        for (index, gate) in self.gates.iter().enumerate().rev() {
            if let (true, Gate::Rule(moves)) = (used[index], gate) {
                moves.iter().for_each(|&gate| used[gate] = true);
            }
        }
        let mut places = Vec::new();
        for (mut gate, is_used) in std::mem::take(&mut self.gates).into_iter().zip(used) {
            places.push(self.gates.len());
            if let Gate::Rule(moves) = &mut gate {
                moves.iter_mut().for_each(|gate| *gate = places[*gate]);
            }
            self.gates.extend(is_used.then_some(gate));
        }
        (self.outputs.iter_mut()).for_each(|gate| *gate = places[*gate]);
        self
    }

    /// The same circuit, with other names for its exits.
    pub fn renamed<F>(self, mut name: impl FnMut(E) -> F) -> Circuit<F> {
        let gates = self.gates.into_iter().map(|gate| match gate {
            Gate::Known(mark) => Gate::Known(mark),
            Gate::Exit(exit) => Gate::Exit(name(exit)),
            Gate::Rule(moves) => Gate::Rule(moves),
        });
        Circuit {
            question: self.question,
            gates: gates.collect(),
            outputs: self.outputs,
            escapes: self.escapes,
        }
    }

    pub fn exits(&self) -> impl Iterator<Item = &E> {
        self.gates.iter().filter_map(|gate| match gate {
            Gate::Exit(exit) => Some(exit),
            _ => None,
        })
    }

    /// The marks of the outputs, given those of the exits.
    pub fn marks(&self, mut exit: impl FnMut(&E) -> Mark) -> Vec<Mark> {
        let mut marks = Vec::new();
        for gate in &self.gates {
            marks.push(match gate {
                Gate::Known(mark) => *mark,
                Gate::Exit(it) => exit(it),
                Gate::Rule(moves) => self.question.rule(moves.iter().map(|&gate| marks[gate])),
            });
        }
        self.outputs.iter().map(|&gate| marks[gate]).collect()
    }

    pub fn bytes(&self) -> usize {
        (self.gates.len() + 1) * 256
    }
}

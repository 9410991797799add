//! The rules of play, on the rings that are at hand.

use std::collections::HashMap;

use super::circuit::{Circuit, Gate};
use super::rule::{Count, Form, Sight};
use crate::claim::{Question, Strategy, Tube};
use crate::error::Result;
use crate::kotzig::Mark;
use crate::limits::Budget;

/// Some rings, and a move that is about to be made.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Control {
    /// Bit i·k + j is set if the cell (i, j) is visited.
    cells: u128,
    ring: i64,
    row: u8,
    memory: Memory,
}

/// What a strategy knows. Without one it never changes.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Memory {
    /// Whether the rule answers this move.
    answers: bool,
    /// The rings of this move, if it is the opponent's.
    last: Option<i32>,
    turns: u32,
    read: u32,
}

/// The rings that are at hand.
#[derive(Clone, Copy)]
pub enum Frame {
    /// All those of a tube of this length. Rings are counted from the start, and never reduced.
    Whole(i64),
    /// Those of the opening.
    Zone,
    /// In the lap of this number, those of a control and the one just read.
    Lap(usize),
}

/// A move that has to wait for another ring.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Exit {
    /// Whether it leaves the zone going back.
    pub back: bool,
    /// The rings that are left behind.
    pub written: Vec<u8>,
    pub control: Control,
}

/// A tube, or its mirror image.
#[derive(Clone, Copy)]
pub struct Play<'a> {
    pub tube: &'a Tube,
    pub question: Question,
    pub strategy: Option<&'a Strategy>,
    pub back: bool,
}

impl Play<'_> {
    /// A circuit whose outputs are the start and, without a strategy, each move from it.
    pub fn opening(self, frame: Frame, budget: &mut Budget) -> Result<Circuit<Exit>> {
        let start = Control {
            cells: 0,
            ring: match frame {
                Frame::Zone => self.tube.zone.into(),
                _ => 0,
            },
            row: 0,
            memory: Memory {
                answers: self.strategy.is_some_and(|strategy| strategy.first),
                ..Memory::default()
            },
        };
        let mut outputs = vec![start];
        if self.strategy.is_none() {
            let cells = self.bit(frame, start.ring, 0).unwrap_or(0);
            let moves = self.tube.moves.iter();
            outputs.extend(moves.map(|&step| self.after(Control { cells, ..start }, step)));
        }
        self.circuit(frame, &outputs, budget)
    }

    /// A circuit whose one output is the move of `control`, once `letter` has been read.
    pub fn read(
        self,
        lap: usize,
        mut control: Control,
        letter: u8,
        budget: &mut Budget,
    ) -> Result<Circuit<Exit>> {
        control.cells |= u128::from(letter) << (self.tube.kept * self.tube.width);
        control.memory.read = self.tube.rings.keep(control.memory.read + 1);
        self.circuit(Frame::Lap(lap), &[control], budget)
    }

    /// The entry of the next lap, if `control` is the last of its own.
    pub fn entry(self, control: Control) -> Control {
        let width = self.tube.width;
        let twist = self.row(0, self.sign() * i64::from(self.tube.twist));
        let rings = self.rings(control.cells, self.tube.kept).into_iter();
        let turned = rings
            .map(u16::from)
            .map(|ring| ((ring << twist | ring >> (width - twist)) & ((1 << width) - 1)) as u8);
        Control {
            cells: self.cells(turned),
            row: self.row(control.row, twist.into()),
            memory: Memory {
                read: 0,
                ..control.memory
            },
            ..control
        }
    }

    fn circuit(
        self,
        frame: Frame,
        outputs: &[Control],
        budget: &mut Budget,
    ) -> Result<Circuit<Exit>> {
        let (mut circuit, mut seen) = (Circuit::new(self.question), HashMap::new());
        let mut scratch = *budget;
        for &control in outputs {
            let gate = self.gate(frame, control, &mut circuit, &mut seen, &mut scratch)?;
            circuit.outputs.push(gate);
        }
        let circuit = circuit.trimmed();
        budget.take(circuit.bytes())?;
        Ok(circuit)
    }

    /// The gate that gives the mark of the move of `control`.
    fn gate(
        self,
        frame: Frame,
        control: Control,
        circuit: &mut Circuit<Exit>,
        seen: &mut HashMap<Control, usize>,
        budget: &mut Budget,
    ) -> Result<usize> {
        if let Some(&gate) = seen.get(&control) {
            return Ok(gate);
        }
        if seen.len() % 256 == 255 {
            budget.take(256 * 512)?;
        }
        let gate = match (
            self.exit(frame, control),
            self.bit(frame, control.ring, control.row),
        ) {
            (Some(exit), _) => circuit.add(Gate::Exit(exit)),
            (None, None) => {
                circuit.escapes = true;
                circuit.add(Gate::Known(Mark::UNKNOWN))
            }
            (None, Some(bit)) if control.cells & bit != 0 => {
                circuit.add(Gate::Known(Mark::ILLEGAL))
            }
            (None, Some(bit)) => {
                let cells = control.cells | bit;
                match self.moves(frame, Control { cells, ..control }) {
                    Err(mark) => {
                        circuit.escapes |= mark == Mark::UNKNOWN;
                        circuit.add(Gate::Known(mark))
                    }
                    Ok(moves) => {
                        let mut gates = Vec::new();
                        for next in moves {
                            gates.push(self.gate(frame, next, circuit, seen, budget)?);
                            if circuit.settles(&gates) {
                                break;
                            }
                        }
                        circuit.rule(gates)
                    }
                }
            }
        };
        seen.insert(control, gate);
        Ok(gate)
    }

    /// The moves from the cell that `here` has just reached, or else the mark of that position.
    fn moves(self, frame: Frame, here: Control) -> std::result::Result<Vec<Control>, Mark> {
        let steps = &self.tube.moves;
        let Some(strategy) = self.strategy.filter(|_| here.memory.answers) else {
            return Ok(steps.iter().map(|&step| self.after(here, step)).collect());
        };
        let free = |rings: i64| {
            let ring = here.ring.checked_add(rings.checked_mul(self.sign())?)?;
            Some(here.cells & self.bit(frame, ring, 0)? == 0)
        };
        let legal: Option<Vec<bool>> = steps.iter().map(|step| free(step[0].into())).collect();
        let legal = legal.ok_or(Mark::UNKNOWN)?;
        if !legal.contains(&true) {
            return Ok(Vec::new());
        }
        let sight = self.sight(frame, here, strategy, &free);
        match sight.choice(steps).ok_or(Mark::UNKNOWN)? {
            Some(index) if legal[index] => Ok(vec![self.after(here, steps[index])]),
            _ => Err(Mark::ZERO),
        }
    }

    fn after(self, here: Control, [rings, rows]: [i32; 2]) -> Control {
        let mut memory = here.memory;
        if self.strategy.is_some() {
            memory.turns += u32::from(memory.answers);
            memory.answers = !memory.answers;
            memory.last = memory.answers.then_some(rings);
        }
        Control {
            ring: here.ring + self.sign() * i64::from(rings),
            row: self.row(here.row, rows.into()),
            memory,
            ..here
        }
    }

    /// The move of `control`, if it has to wait.
    fn exit(self, frame: Frame, control: Control) -> Option<Exit> {
        let Tube {
            zone, kept, ahead, ..
        } = *self.tube;
        let count = match frame {
            Frame::Whole(_) => return None,
            Frame::Zone => 2 * zone + 1,
            Frame::Lap(_) => kept + 1,
        };
        let (last, mut ring) = (i64::from(count) - 1, control.ring);
        let back = matches!(frame, Frame::Zone) && ring < ahead.into();
        if !back && ring + i64::from(ahead) <= last {
            return None;
        }
        let mut written = self.rings(control.cells, count);
        if back {
            written.reverse();
            ring = last - ring;
        }
        let kept = written.split_off((count - kept).into());
        let control = Control {
            cells: self.cells(kept.into_iter()),
            ring: ring - written.len() as i64,
            memory: Memory {
                turns: self.tube.turns.keep(control.memory.turns),
                ..control.memory
            },
            ..control
        };
        Some(Exit {
            back,
            written,
            control,
        })
    }

    /// The bit of a cell, if it is at hand.
    fn bit(self, frame: Frame, ring: i64, row: u8) -> Option<u128> {
        let (count, ring, row) = match frame {
            Frame::Whole(length) => {
                let turns = ring.div_euclid(length) % i64::from(self.tube.width);
                let row = self.row(row, turns * i64::from(self.tube.twist));
                (length, ring.rem_euclid(length), row)
            }
            Frame::Zone => (2 * i64::from(self.tube.zone) + 1, ring, row),
            Frame::Lap(_) => (i64::from(self.tube.kept) + 1, ring, row),
        };
        let place = || 1 << (ring * i64::from(self.tube.width) + i64::from(row));
        (0..count).contains(&ring).then(place)
    }

    /// What the rule can read at `here`.
    fn sight<'s>(
        self,
        frame: Frame,
        here: Control,
        strategy: &'s Strategy,
        free: &'s dyn Fn(i64) -> Option<bool>,
    ) -> Sight<'s> {
        let tube = self.tube;
        let (zone, kept) = (i128::from(tube.zone), i128::from(tube.kept));
        let Memory { turns, read, .. } = here.memory;
        let (ring, size) = (
            i128::from(here.ring),
            Count::among(tube.lengths, 2 * zone + 1),
        );
        let mut sight = Sight {
            strategy,
            free,
            last: here.memory.last,
            counts: [size, Count::exact(0), Count::exact(turns.into())],
            unread: 2 * zone + 1,
            travelled: Form::int(ring),
        };
        match frame {
            Frame::Whole(length) => {
                (sight.counts[0], sight.unread) = (Count::exact(length.into()), 0)
            }
            Frame::Zone => sight.travelled = Form::int(ring - zone),
            Frame::Lap(lap) => {
                let lap = lap as i128;
                let first = match lap {
                    0 => zone + 1,
                    _ => -zone - (lap - 1) * kept,
                };
                let form = [lap, 1, 0, first - (kept + 1) + ring];
                sight.travelled = Form(form.map(|c| c * i128::from(self.sign())));
                sight.counts = [size, tube.rings.count(read), tube.turns.count(turns)];
                if lap > 0 {
                    sight.unread = kept;
                }
            }
        }
        sight
    }

    fn sign(self) -> i64 {
        if self.back { -1 } else { 1 }
    }

    fn row(self, row: u8, rows: i64) -> u8 {
        (i64::from(row) + rows).rem_euclid(self.tube.width.into()) as u8
    }

    fn rings(self, cells: u128, count: u8) -> Vec<u8> {
        let width = self.tube.width;
        let ring = |i: u8| (cells >> (i * width) & ((1 << width) - 1)) as u8;
        (0..count).map(ring).collect()
    }

    fn cells(self, rings: impl DoubleEndedIterator<Item = u8>) -> u128 {
        rings.rfold(0, |cells, ring| cells << self.tube.width | u128::from(ring))
    }
}

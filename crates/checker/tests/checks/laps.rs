//! The two checks of a lap accept just what the tables of `docs/certificates.md` give.
//!
//! Random automata that die after a few letters are made to say all that they may, by working
//! through every word. That has to be accepted, and any other mark refused.

use fastrand::Rng;
use modnim_checker::CheckError;
use serde_json::{Value, json};

use crate::examples::game;

const LONGEST: usize = 6;
const VISITED: usize = 0;
const FREE: usize = 1;

/// `None` is the dead state.
type State = Option<usize>;

#[derive(Default)]
struct Automaton {
    next: Vec<[State; 2]>,
    says: Vec<Vec<char>>,
}

impl Automaton {
    fn read(&self, state: State, word: &[usize]) -> State {
        word.iter()
            .try_fold(state?, |state, &a| self.next[state][a])
    }

    fn mark(&self, state: State, index: usize) -> char {
        state.map_or('?', |state| self.says[state][index])
    }

    fn guard(states: usize, random: &mut Rng) -> Self {
        let mut state = || (random.u8(..30) > 0).then(|| random.usize(..states));
        let next = (0..states).map(|_| [state(), state()]).collect();
        let says = (0..states).map(|_| vec![if random.u8(..8) > 0 { '1' } else { '?' }]);
        let says = says.collect();
        Self { next, says }
    }

    /// Some words of one length share a state, which says what the `marks` of them all agree on.
    fn strongest(marks: impl Fn(&[usize]) -> Vec<char>, random: &mut Rng) -> Self {
        let (mut next, mut layer) = (vec![[None; 2]], 0..1);
        for _ in 0..LONGEST {
            for (state, a) in layer.clone().flat_map(|q| [(q, VISITED), (q, FREE)]) {
                if next.len() > layer.end && random.u8(..6) == 0 {
                    next[state][a] = Some(random.usize(layer.end..next.len()));
                } else {
                    next[state][a] = Some(next.len());
                    next.push([None; 2]);
                }
            }
            layer = layer.end..next.len();
        }
        let says = vec![Vec::new(); next.len()];
        let mut automaton = Self { next, says };
        for bits in 1usize..2 << LONGEST {
            let word = Vec::from_iter((0..bits.ilog2()).map(|i| bits >> i & 1));
            let state = automaton.read(Some(0), &word).unwrap();
            let said = &automaton.says[state];
            let agreed = |(i, mark)| match said.get(i) {
                Some(&other) if other != mark => '?',
                _ => mark,
            };
            automaton.says[state] = marks(&word).into_iter().enumerate().map(agreed).collect();
        }
        automaton
    }

    fn json(&self) -> Value {
        let next = self.next.as_flattened().iter().map(|&state| number(state));
        let says = self.says.iter().map(String::from_iter);
        json!({"next": Vec::from_iter(next), "says": Vec::from_iter(says)})
    }
}

fn number(state: State) -> i64 {
    state.map_or(-1, |state| state as i64)
}

fn reversed(word: &[usize]) -> Vec<usize> {
    word.iter().rev().copied().collect()
}

struct Lap<'a> {
    question: &'a str,
    steps: &'a [i64],
    guard: &'a Automaton,
    next: Option<&'a Automaton>,
}

impl Lap<'_> {
    /// V(y)[r, ·, ·, d], where `left` is the board so far as the lap has left it.
    fn mark(&self, y: &[usize], r: State, left: &[usize], d: usize) -> char {
        if self.guard.mark(self.guard.read(r, y), 0) != '1' {
            return '?';
        }
        let Some((&a, rest)) = y.split_first() else {
            let q = self.next.map(|next| (next, next.read(Some(0), left)));
            return if d == 1 {
                'x'
            } else {
                q.map_or('?', |(next, q)| next.mark(q, d - 2))
            };
        };
        let (r, read) = (self.guard.read(r, &[a]), [left, &[a]].concat());
        match d {
            1 => self.land(rest, r, read, 0),
            _ => self.mark(rest, r, &read, d - 1),
        }
    }

    /// The mark of putting the token `back` cells before the last one of `left`.
    fn land(&self, y: &[usize], r: State, mut left: Vec<usize>, back: usize) -> char {
        match left.iter_mut().nth_back(back) {
            Some(cell @ &mut FREE) => *cell = VISITED,
            _ => return 'x',
        }
        let moves = self.steps.iter().map(|&step| match step {
            -1 => self.land(y, r, left.clone(), back + 1),
            _ => self.mark(y, r, &left, step as usize - back),
        });
        self.rule(&String::from_iter(moves).replace('x', ""))
    }

    fn rule(&self, options: &str) -> char {
        match self.question {
            "normal" | "misere" if options.contains('0') => '1',
            _ if options.contains('?') => '?',
            "misere" if options.is_empty() => '1',
            "normal" | "misere" => '0',
            _ => ('0'..).find(|&digit| !options.contains(digit)).unwrap(),
        }
    }
}

#[test]
fn the_strongest_claims_are_accepted_and_no_others() {
    let mut random = Rng::with_seed(3);
    for round in 0..42 {
        let question = ["normal", "misere", "grundy"][round % 3];
        let steps = [
            &[1, 2][..],
            &[2, 3],
            &[1, 2, 4],
            &[3],
            &[-1, 1],
            &[-1, 3],
            &[-1, 4],
        ][round % 7];
        let entries = 0..steps[steps.len() - 1] as usize;
        let (mut laps, mut next, mut forgeries) = (Vec::new(), Automaton::default(), Vec::new());
        for index in (0..3).rev() {
            let states = random.choice([1, 3, 20]).unwrap();
            let guard = Automaton::guard(states, &mut random);
            let starts = Vec::from_iter(entries.clone().map(|_| random.usize(..states)));
            let lap = Lap {
                question,
                steps,
                guard: &guard,
                next: (!laps.is_empty()).then_some(&next),
            };
            let play = |y: &[usize]| {
                let root = |d| lap.mark(&reversed(y), Some(starts[d]), &[], d + 1);
                entries.clone().map(root).collect()
            };
            let backward = Automaton::strongest(play, &mut random);
            let mirror =
                |y: &[usize]| backward.says[backward.read(Some(0), &reversed(y)).unwrap()].clone();
            next = Automaton::strongest(mirror, &mut random);

            for (name, automaton) in [("backward", &backward), ("forward", &next)].repeat(2) {
                let state = random.usize(..automaton.says.len());
                let mut says = automaton.says[state].clone();
                let mark = &mut says[random.usize(entries.clone())];
                let others = Vec::from_iter("01x".chars().filter(|other| other != mark));
                *mark = random.choice(others).unwrap();
                forgeries.push((
                    format!("/1/proof/laps/{index}/{name}/says/{state}"),
                    String::from_iter(says),
                    format!("lap {}: state {state} of `{name}`", index + 1),
                ));
            }
            let (guard, backward, forward) = (guard.json(), backward.json(), next.json());
            laps.insert(
                0,
                json!({"guard": guard, "starts": starts, "backward": backward, "forward": forward}),
            );
        }

        let certificate = game(question, steps, json!({"laps": laps}));
        certificate.check().unwrap();
        for (pointer, says, fault) in forgeries {
            match certificate.clone().with(&pointer, says).check() {
                Err(CheckError::Wrong { message, .. }) if message.starts_with(&fault) => {}
                other => panic!("round {round}, {pointer}: {other:?}"),
            }
        }
    }
}

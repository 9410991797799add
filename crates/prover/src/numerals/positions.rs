//! Solves the small positions one by one, from the rules, for the learner.
//!
//! The choices of a move are read off the automaton of its guard, so any rule that the prover
//! can state it can also play.

use foldhash::HashMap;
use modnim_checker::claim::Question;
use modnim_solver::Reservation;
use smallvec::SmallVec;

use super::arena::{Arena, Moves};
use super::automata::{DEAD, Members, Sample, Set, Sets, Stop, Track};
use super::decide::VALUE;
use super::logic::{Logic, Sum};

type Numbers = SmallVec<[u64; 6]>;

const UNSOLVED: u32 = u32::MAX;

/// Looking up this many options takes about one step of work.
const OPTIONS_TO_A_STEP: usize = 4;

/// Lists the members of a set that start with given numbers.
struct Lister {
    set: Set,
    /// How many more digits than those the other numbers can have.
    spare: usize,
    radix: usize,
    places: Vec<u64>,
}

impl Lister {
    fn new(sets: Sets, set: Set, given: usize) -> Self {
        // Follow the columns whose given digits are 0. If they go round, the members never end, and
        // a few digits have to do.
        let (mut spare, mut states) = (0, vec![set.start()]);
        while spare < 40 && given < set.tracks().len() {
            for layer in 0..set.tracks().len() {
                let digits = if layer < given {
                    1
                } else {
                    sets.system.radix()
                };
                let next = |&state: &u32| (0..digits).map(move |digit| (state, digit));
                states = states
                    .iter()
                    .flat_map(next)
                    .map(|(s, d)| set.next(layer, s, d))
                    .collect();
                states.sort_unstable();
                states.dedup();
            }
            states.retain(|&state| state != DEAD && state != set.start());
            if states.is_empty() {
                break;
            }
            spare += 1;
        }
        Lister {
            set,
            spare: if spare == 40 { 2 } else { spare },
            radix: sets.system.radix(),
            places: (0..)
                .map_while(|length| sets.system.side(length).filter(|&p| p < 1 << 48))
                .collect(),
        }
    }

    /// Calls `visit` with the other numbers of each member, of `length` digits if that is given,
    /// until it returns false. Returns the digits tried.
    fn each(
        &self,
        given: &[u64],
        length: Option<usize>,
        visit: &mut dyn FnMut(&[u64]) -> bool,
    ) -> usize {
        let largest = given.iter().copied().max().unwrap_or(0);
        let length =
            length.unwrap_or_else(|| self.places.partition_point(|&p| p <= largest) + self.spare);
        let mut walk = Walk {
            lister: self,
            given: given.len(),
            digits: SmallVec::new(),
            numbers: SmallVec::from_elem(0, self.set.tracks().len() - given.len()),
            tried: 0,
            visit,
        };
        let (length, mut rest) = (length.min(self.places.len()), Numbers::from_slice(given));
        walk.digits.resize(length * given.len(), 0);
        for place in (0..length).rev() {
            for (track, rest) in rest.iter_mut().enumerate() {
                while *rest >= self.places[place]
                    && usize::from(walk.digits[place * given.len() + track]) + 1 < self.radix
                {
                    *rest -= self.places[place];
                    walk.digits[place * given.len() + track] += 1;
                }
            }
        }
        walk.column(self.set.start(), length);
        walk.tried
    }
}

struct Walk<'a> {
    lister: &'a Lister,
    given: usize,
    digits: SmallVec<[u8; 64]>,
    numbers: Numbers,
    tried: usize,
    visit: &'a mut dyn FnMut(&[u64]) -> bool,
}

impl Walk<'_> {
    /// No list is worth more digits than this.
    const MOST: usize = 1 << 27;

    fn column(&mut self, mut state: u32, left: usize) -> bool {
        let set = &self.lister.set;
        if left == 0 {
            return !set.accepts(state) || (self.visit)(&self.numbers);
        }
        for (layer, &digit) in self.digits[(left - 1) * self.given..][..self.given]
            .iter()
            .enumerate()
        {
            state = set.next(layer, state, digit.into());
        }
        self.tried += 1;
        state == DEAD || (self.tried < Self::MOST && self.choose(state, left - 1, 0))
    }

    fn choose(&mut self, state: u32, place: usize, track: usize) -> bool {
        if track == self.numbers.len() {
            return self.column(state, place);
        }
        let before = self.numbers[track];
        for digit in 0..self.lister.radix {
            let next = self.lister.set.next(self.given + track, state, digit);
            self.numbers[track] = before + digit as u64 * self.lister.places[place];
            if next != DEAD && !self.choose(next, place, track + 1) {
                return false;
            }
        }
        self.numbers[track] = before;
        true
    }
}

/// An option, ready to be played.
struct Player<'a> {
    moves: &'a Moves,
    lister: Lister,
    /// The arguments that the choices depend on.
    reads: Vec<usize>,
    /// For each argument of each component: its constant, and its coefficients of the rule's
    /// arguments and of the choices.
    sums: Vec<(i64, Vec<i64>, Vec<i64>)>,
    /// The choices end to end, and their number, if they depend on few arguments and so recur.
    lists: Option<HashMap<Numbers, (Vec<u64>, usize)>>,
}

impl<'a> Player<'a> {
    fn new(arena: &Arena, need: usize, moves: &'a Moves) -> Result<Self, Stop> {
        let own = arena.needs.all[need].arguments();
        let sums: Vec<&Sum> = moves
            .components
            .iter()
            .flat_map(|to| &to.arguments)
            .collect();
        let is_used = |&choice: &Track| sums.iter().any(|sum| sum.coefficient(choice) != 0);
        let (mut used, unused): (Vec<Track>, _) = moves.choices.iter().copied().partition(is_used);
        used.sort_unstable();
        let chosen = sums
            .iter()
            .filter(|sum| sum.terms.iter().any(|term| term.0 > VALUE));
        let guard = Logic::all(
            chosen
                .map(|sum| Logic::natural(sum))
                .chain([moves.guard.clone()]),
        );
        let guard = arena.decider.set_on(&used, Logic::exists(unused, guard))?;
        let reads: Vec<usize> = (0..own.len())
            .filter(|&i| guard.tracks().contains(&own[i]))
            .collect();
        let coefficients =
            |sum: &Sum, tracks: &[Track]| tracks.iter().map(|&t| sum.coefficient(t)).collect();
        Ok(Player {
            moves,
            lister: Lister::new(arena.sets, guard, reads.len()),
            lists: (reads.len() < own.len()).then(HashMap::default),
            reads,
            sums: sums
                .iter()
                .map(|s| (s.constant, coefficients(s, &own), coefficients(s, &used)))
                .collect(),
        })
    }
}

/// 0 for P and 1 for N, or Grundy values.
struct Values {
    side: u64,
    /// For each need, the positions whose arguments are all below `side`.
    near: Vec<Vec<u32>>,
    far: Vec<HashMap<Numbers, u32>>,
}

impl Values {
    fn index(&self, position: &[u64]) -> Option<usize> {
        let push = |index, &number: &u64| (number < self.side).then(|| index * self.side + number);
        position
            .iter()
            .try_fold(0, push)
            .map(|index| index as usize)
    }

    #[inline]
    fn get(&self, need: usize, position: &[u64]) -> u32 {
        match self
            .index(position)
            .and_then(|index| self.near[need].get(index))
        {
            Some(&value) => value,
            None => self.far[need].get(position).copied().unwrap_or(UNSOLVED),
        }
    }

    fn set(&mut self, need: usize, position: Numbers, value: u32) {
        match self
            .index(&position)
            .and_then(|index| self.near[need].get_mut(index))
        {
            Some(slot) => *slot = value,
            None => _ = self.far[need].insert(position, value),
        }
    }
}

/// Memoised recursion, with a stack of its own.
pub struct Solver<'a> {
    arena: &'a Arena<'a>,
    length: usize,
    players: Vec<Vec<Player<'a>>>,
    values: Values,
    stack: Vec<(usize, Numbers)>,
    reached: Vec<bool>,
    bytes: usize,
    held: usize,
    memory: Reservation,
}

impl<'a> Solver<'a> {
    /// For samples of numerals with `length` digits, of the needs before `end`.
    pub fn new(arena: &'a Arena<'a>, end: usize, length: usize) -> Result<Self, Stop> {
        let side = arena.sets.system.side(length).ok_or(Stop::Work)?;
        let (mut players, mut near, mut bytes) = (Vec::new(), Vec::new(), 0);
        let mut memory = arena.sets.work.budget.reserve(0)?;
        for (index, need) in arena.needs.all[..end].iter().enumerate() {
            let all = arena.options[index]
                .iter()
                .map(|moves| Player::new(arena, index, moves));
            let mut all = all.collect::<Result<Vec<_>, _>>()?;
            all.sort_by_key(|player| player.lists.is_none());
            players.push(all);
            let count = side
                .checked_pow(need.arity() as u32)
                .filter(|&count| count <= 1 << 24);
            let count = count.unwrap_or(0) as usize;
            arena.sets.work.spend(count / 16)?;
            bytes += 4 * count;
            memory.resize(bytes)?;
            near.push(vec![UNSOLVED; count]);
        }
        let far = vec![HashMap::default(); end];
        Ok(Solver {
            arena,
            length,
            players,
            values: Values { side, near, far },
            stack: Vec::new(),
            reached: Vec::new(),
            bytes,
            held: bytes,
            memory,
        })
    }

    /// The answers to `need` within `domain`.
    pub fn sample(&mut self, need: usize, domain: &Set) -> Result<Sample, Stop> {
        let (sets, question) = (self.arena.sets, self.arena.needs.all[need].question);
        let mut members = Members::new(sets, self.arena.needs.all[need].tracks(), self.length)?;
        let mut result = Ok(());
        let length = Some(self.length);
        let tried = Lister::new(sets, domain.clone(), 0).each(&[], length, &mut |position| {
            result = self
                .solve(need, position)
                .and_then(|value| match (question, value) {
                    (Question::Grundy, _) => {
                        members.add(position.iter().copied().chain([value.into()]))
                    }
                    (_, 0) => members.add(position.iter().copied()),
                    _ => Ok(()),
                });
            result.is_ok()
        });
        result?;
        if tried >= Walk::MOST {
            return Err(Stop::Work);
        }
        members.sample()
    }

    fn solve(&mut self, need: usize, position: &[u64]) -> Result<u32, Stop> {
        self.stack.push((need, position.into()));
        while let Some((need, position)) = self.stack.last().cloned() {
            if self.values.get(need, &position) != UNSOLVED {
                self.stack.pop();
                continue;
            }
            let height = self.stack.len();
            if let Some(value) = self.value(need, &position)? {
                self.stack.truncate(height - 1);
                self.values.set(need, position, value);
            }
            let far: usize = self.values.far.iter().map(HashMap::capacity).sum();
            let bytes = self.bytes + 128 * (far + self.stack.capacity());
            if bytes >> 16 != self.held >> 16 {
                self.memory.resize(bytes)?;
                self.held = bytes;
            }
        }
        Ok(self.values.get(need, position))
    }

    /// The value, unless it waits for options, which are then on the stack.
    fn value(&mut self, need: usize, position: &[u64]) -> Result<Option<u32>, Stop> {
        let (arena, question) = (self.arena, self.arena.needs.all[need].question);
        let Solver {
            players,
            values,
            stack,
            reached,
            bytes,
            ..
        } = self;
        let (height, mut moved, mut won, mut looked) =
            (stack.len(), false, false, 2 * OPTIONS_TO_A_STEP);
        reached.clear();
        let dot = |coefficients: &[i64], numbers: &[u64]| {
            let products = coefficients
                .iter()
                .zip(numbers)
                .map(|(&c, &n)| c.wrapping_mul(n as i64));
            products.fold(0, i64::wrapping_add)
        };
        for player in &mut players[need] {
            let base =
                |(constant, own, _): &(i64, Vec<i64>, _)| constant.wrapping_add(dot(own, position));
            let bases: SmallVec<[i64; 8]> = player.sums.iter().map(base).collect();
            let mut targets: SmallVec<[u64; 8]> = SmallVec::from_elem(0, bases.len());
            let (targets, mut count) = (&mut targets[..], 0);
            let mut visit = |choices: &[u64]| {
                count += 1;
                for ((target, base), sum) in targets.iter_mut().zip(&bases).zip(&player.sums) {
                    match u64::try_from(base.wrapping_add(dot(&sum.2, choices))) {
                        Ok(natural) => *target = natural,
                        Err(_) => return true,
                    }
                }
                moved = true;
                let (mut rest, mut sum, mut waits) = (&targets[..], 0, false);
                for to in &player.moves.components {
                    let option;
                    (option, rest) = rest.split_at(to.arguments.len());
                    let value = values.get(to.need, option);
                    if value == UNSOLVED {
                        stack.push((to.need, option.into()));
                        waits = true;
                    }
                    sum ^= value as usize;
                }
                if question != Question::Grundy {
                    let is_over =
                        question == Question::Misere && player.moves.components.is_empty();
                    won = !waits && sum == 0 && !is_over;
                } else if !waits {
                    reached.resize(reached.len().max(sum + 1), false);
                    reached[sum] = true;
                }
                !won && stack.len() < 1 << 22
            };
            let given: Numbers = player.reads.iter().map(|&index| position[index]).collect();
            let width = player.lister.set.tracks().len() - given.len();
            match &mut player.lists {
                None => looked += player.lister.each(&given, None, &mut visit),
                Some(lists) => {
                    let (list, length) = lists.entry(given).or_insert_with_key(|given| {
                        let (mut list, mut length) = (Vec::new(), 0);
                        looked += player.lister.each(given, None, &mut |choices| {
                            list.extend_from_slice(choices);
                            length += 1;
                            list.len() < 1 << 22
                        });
                        *bytes += 8 * list.capacity() + 160;
                        (list, length)
                    });
                    (0..*length).all(|index| visit(&list[index * width..][..width]));
                }
            }
            looked += count;
            if won {
                break;
            }
        }
        let pushed = stack.len() - height;
        arena
            .sets
            .work
            .spend(looked / OPTIONS_TO_A_STEP + 2 * pushed)?;
        if stack.len() >= 1 << 22 {
            return Err(Stop::Work);
        }
        Ok(match question {
            _ if won => Some(1),
            _ if pushed > 0 => None,
            Question::Grundy => Some(reached.iter().take_while(|&&reached| reached).count() as u32),
            _ => Some((question == Question::Misere && !moved).into()),
        })
    }
}

//! Solves the small positions one by one, from the rules, for the learner.
//!
//! The choices of a move are read off the automaton of its guard, so any rule that the prover can
//! state it can also play. Most moves have a choice that only inequalities bound. That one runs
//! over an interval, and the options are then evenly spaced in the table of values.

use foldhash::HashMap;
use modnim_checker::claim::Question;
use modnim_solver::Reservation;
use smallvec::SmallVec;

use super::arena::{Arena, Moves};
use super::automata::{Lister, MOST_COLUMNS, Members, Numbers, Relation, Sample, Set, Stop, Track};
use super::logic::{Logic, Sum};

/// Looking up this many evenly spaced options takes about one step of work.
const OPTIONS_TO_A_STEP: usize = 16;

/// The most positions that may wait for their options, and the most options in a row.
const MOST_WAITING: usize = 1 << 22;

/// A sum, for numbers in a list: the arguments, and then the choices but the running one.
struct Line {
    constant: i64,
    terms: Vec<(usize, i64)>,
    /// The coefficient of the running choice.
    slope: i64,
}

impl Line {
    #[inline]
    fn at(&self, numbers: &[u64]) -> i64 {
        let add = |sum: i64, &(at, factor): &(usize, i64)| {
            sum.wrapping_add(factor.wrapping_mul(numbers[at] as i64))
        };
        self.terms.iter().fold(self.constant, add)
    }
}

/// An option, ready to be played.
struct Player<'a> {
    moves: &'a Moves,
    /// Lists the choices but the running one, given the arguments at these places. There is none
    /// if `bounds` say it all.
    lister: Option<(Lister, Vec<usize>)>,
    runs: bool,
    /// These must not be negative.
    bounds: Vec<Line>,
    /// The arguments of each component in turn.
    targets: Vec<Line>,
}

impl<'a> Player<'a> {
    fn new(arena: &Arena, need: usize, moves: &'a Moves) -> Result<Self, Stop> {
        let own = arena.needs.all[need].arguments();
        let targets: Vec<&Sum> = moves
            .components
            .iter()
            .flat_map(|to| &to.arguments)
            .collect();
        let guard = Logic::all(
            targets
                .iter()
                .map(|sum| Logic::natural(sum))
                .chain([moves.guard.clone()]),
        );
        let parts = match &guard {
            Logic::And(parts) => &parts[..],
            only => std::slice::from_ref(only),
        };
        let is_used = |&choice: &Track| targets.iter().any(|sum| sum.coefficient(choice) != 0);
        let (mut listed, mut hidden): (Vec<Track>, _) =
            moves.choices.iter().copied().partition(is_used);
        listed.sort_unstable();
        let bound = |part: &Logic| match part {
            Logic::Linear(sum, Relation::NotNegative)
                if hidden.iter().all(|&t| sum.coefficient(t) == 0) =>
            {
                Some(sum.clone())
            }
            _ => None,
        };
        let bounds: Vec<Sum> = parts.iter().filter_map(bound).collect();
        let others = || parts.iter().filter(|part| bound(part).is_none());
        let can_run = |&choice: &Track| {
            bounds.iter().any(|sum| sum.coefficient(choice) < 0)
                && !others().any(|part| part.mentions(choice))
        };
        let running = listed.iter().rposition(can_run).map(|at| listed.remove(at));
        let mut lister = None;
        if !listed.is_empty() || others().next().is_some() {
            hidden.extend(running);
            let set = arena
                .decider
                .set_on(&listed, Logic::exists(hidden, guard.clone()))?;
            let reads: Vec<usize> = (0..own.len())
                .filter(|&at| set.tracks().contains(&own[at]))
                .collect();
            lister = Some((Lister::new(arena.sets, set, reads.len()), reads));
        }
        let line = |sum: &Sum| {
            let terms = own
                .iter()
                .chain(&listed)
                .map(|&track| sum.coefficient(track))
                .enumerate();
            Line {
                constant: sum.constant,
                terms: terms.filter(|term| term.1 != 0).collect(),
                slope: running.map_or(0, |track| sum.coefficient(track)),
            }
        };
        Ok(Player {
            moves,
            lister,
            runs: running.is_some(),
            bounds: bounds.iter().map(line).collect(),
            targets: targets.into_iter().map(line).collect(),
        })
    }

    /// The least value of the running choice, and how many it has.
    fn interval(&self, numbers: &[u64]) -> (i64, usize) {
        let (mut low, mut high) = (0, if self.runs { i64::MAX } else { 0 });
        for bound in &self.bounds {
            let at_zero = bound.at(numbers);
            match bound.slope {
                0 if at_zero < 0 => return (0, 0),
                0 => {}
                1 => low = low.max(at_zero.saturating_neg()),
                -1 => high = high.min(at_zero),
                slope @ 2.. => low = low.max(at_zero.div_euclid(slope).saturating_neg()),
                slope => high = high.min(at_zero.div_euclid(-slope)),
            }
        }
        (
            low,
            high.saturating_sub(low).saturating_add(1).max(0) as usize,
        )
    }
}

/// One more than a Grundy value, or than 0 for P and 1 for N.
type Entry = u16;
const UNSOLVED: Entry = 0;

/// The entries of one need.
struct Table {
    side: u64,
    /// Those of the positions whose arguments are all below `side`.
    near: Vec<Entry>,
    far: HashMap<Numbers, Entry>,
}

impl Table {
    #[inline]
    fn index(&self, mut position: impl Iterator<Item = u64>) -> Option<usize> {
        let push = |index, number| (number < self.side).then(|| index * self.side + number);
        position.try_fold(0, push).map(|index| index as usize)
    }

    #[inline]
    fn get(&self, position: &[u64]) -> Entry {
        match self.index(position.iter().copied()) {
            Some(index) => self.near[index],
            None => self.far.get(position).copied().unwrap_or(UNSOLVED),
        }
    }
}

/// What has been seen of the options of one position.
struct Survey {
    question: Question,
    /// A Grundy value has been seen if it has this position's stamp.
    stamps: Vec<u32>,
    stamp: u32,
    has_move: bool,
    has_winning_move: bool,
    /// The positions to solve, the next one last.
    waiting: Vec<(usize, Numbers)>,
    looked: usize,
}

impl Survey {
    /// Looks at the moves for one list of numbers. Returns whether more are worth a look.
    fn moves(&mut self, player: &Player, numbers: &[u64], tables: &[Table]) -> bool {
        let (low, count) = player.interval(numbers);
        self.looked += OPTIONS_TO_A_STEP;
        if count == 0 {
            return true;
        }
        self.has_move = true;
        let mut firsts: SmallVec<[i64; 8]> = SmallVec::new();
        for line in &player.targets {
            firsts.push(line.at(numbers).wrapping_add(line.slope.wrapping_mul(low)));
        }
        let firsts = &firsts[..];
        let at = |target: usize, step: usize| {
            firsts[target].wrapping_add(player.targets[target].slope.wrapping_mul(step as i64))
                as u64
        };
        // The table of a component, its first option's place there, and the distance to the next.
        let spaced = |component: usize, start: usize| {
            let to = &player.moves.components[component];
            let (table, targets) = (&tables[to.need], start..start + to.arguments.len());
            let index = |step| table.index(targets.clone().map(|target| at(target, step)));
            let first = index(0)?;
            let second = if count > 1 {
                index(count - 1).and(index(1))?
            } else {
                first
            };
            Some((&table.near[..], first, second.wrapping_sub(first)))
        };
        let place = |first: usize, stride: usize, step: usize| {
            first.wrapping_add(stride.wrapping_mul(step))
        };
        let done = match &player.moves.components[..] {
            [_] if let Some((near, first, stride)) = spaced(0, 0) => self.solved(count, |step| {
                near[place(first, stride, step)].checked_sub(1)
            }),
            [left, _]
                if let (Some(a), Some(b)) = (spaced(0, 0), spaced(1, left.arguments.len())) =>
            {
                let value = |(near, first, stride): (&[Entry], _, _), step| {
                    near[place(first, stride, step)].checked_sub(1)
                };
                self.solved(count, |step| Some(value(a, step)? ^ value(b, step)?))
            }
            _ => 0,
        };
        for step in done..count {
            if self.has_winning_move || self.is_swamped() {
                break;
            }
            let (mut start, mut sum) = (0, Some(0));
            for to in &player.moves.components {
                let option: Numbers = (start..start + to.arguments.len())
                    .map(|target| at(target, step))
                    .collect();
                start += option.len();
                let value = tables[to.need].get(&option).checked_sub(1);
                sum = sum.zip(value).map(|(sum, value)| sum ^ value);
                if value.is_none() {
                    self.waiting.push((to.need, option));
                }
            }
            // In misère play a position with no move is N.
            let is_over = self.question == Question::Misere && player.moves.components.is_empty();
            self.solved(1, |_| sum.filter(|_| !is_over));
            self.looked += OPTIONS_TO_A_STEP;
        }
        !self.has_winning_move && !self.is_swamped()
    }

    /// Notes the values of `count` options, up to the first that has none. Returns how many.
    #[inline]
    fn solved(&mut self, count: usize, value: impl Fn(usize) -> Option<Entry>) -> usize {
        let (stamps, stamp) = (&mut self.stamps[..=usize::from(Entry::MAX)], self.stamp);
        let end = if self.question == Question::Grundy {
            (0..count).find(|&step| {
                value(step)
                    .map(|value| stamps[usize::from(value)] = stamp)
                    .is_none()
            })
        } else {
            let end = (0..count).find(|&step| value(step).unwrap_or(0) == 0);
            self.has_winning_move |= end.is_some_and(|step| value(step).is_some());
            end
        };
        self.looked += end.unwrap_or(count);
        end.unwrap_or(count)
    }

    fn is_swamped(&self) -> bool {
        self.waiting.len() > MOST_WAITING || self.looked > MOST_WAITING * OPTIONS_TO_A_STEP
    }
}

/// Memoised recursion, with a stack of its own.
pub struct Solver<'a> {
    arena: &'a Arena<'a>,
    length: usize,
    players: Vec<Vec<Player<'a>>>,
    tables: Vec<Table>,
    survey: Survey,
    /// The room in the lists that grow, when `growing` was last set.
    room: usize,
    growing: Reservation,
    _fixed: Reservation,
}

impl<'a> Solver<'a> {
    /// For samples of numerals with `length` digits, of the needs before `end`.
    pub fn new(arena: &'a Arena<'a>, end: usize, length: usize) -> Result<Self, Stop> {
        let (work, side) = (
            arena.sets.work,
            arena.sets.system.side(length).ok_or(Stop::Work)?,
        );
        let (mut players, mut tables, mut bytes) = (Vec::new(), Vec::new(), 1 << 18);
        let mut fixed = work.budget.reserve(bytes)?;
        for (index, need) in arena.needs.all[..end].iter().enumerate() {
            let all = arena.options[index]
                .iter()
                .map(|moves| Player::new(arena, index, moves));
            let mut all = all.collect::<Result<Vec<_>, _>>()?;
            all.sort_by_key(|player| player.lister.is_some());
            // A move that raises a heap can leave the sample. Odd sides are kinder to caches.
            let raises = |line: &Line| {
                line.terms.len() > 1 && line.terms.iter().all(|term| term.1 > 0) || line.slope > 1
            };
            let most = if all.iter().flat_map(|player| &player.targets).any(raises) {
                3
            } else {
                1
            };
            let fits = |side: u64| {
                Some((
                    side,
                    side.checked_pow(need.arity() as u32)
                        .filter(|&count| count < 1 << 25)?,
                ))
            };
            let (side, count) = (0..=most)
                .rev()
                .find_map(|times| fits((times * side) | 1))
                .ok_or(Stop::Work)?;
            work.spend(count as usize / 64)?;
            bytes += size_of::<Entry>() * count as usize;
            fixed.resize(bytes)?;
            tables.push(Table {
                side,
                near: vec![UNSOLVED; count as usize],
                far: HashMap::default(),
            });
            players.push(all);
        }
        let survey = Survey {
            question: Question::Normal,
            stamps: vec![0; usize::from(Entry::MAX) + 1],
            stamp: 0,
            has_move: false,
            has_winning_move: false,
            waiting: Vec::new(),
            looked: 0,
        };
        Ok(Solver {
            arena,
            length,
            players,
            tables,
            survey,
            room: 0,
            growing: work.budget.reserve(0)?,
            _fixed: fixed,
        })
    }

    /// The answers to `need` within `domain`.
    pub fn sample(&mut self, need: usize, domain: &Set) -> Result<Sample, Stop> {
        let (sets, question) = (self.arena.sets, self.arena.needs.all[need].question);
        let mut members = Members::new(sets, self.arena.needs.all[need].tracks(), self.length)?;
        let mut result = Ok(());
        let tried =
            Lister::new(sets, domain.clone(), 0).each(&[], Some(self.length), &mut |position| {
                result = self
                    .solve(need, position)
                    .and_then(|entry| match (question, entry - 1) {
                        (Question::Grundy, value) => {
                            members.add(position.iter().copied().chain([value.into()]))
                        }
                        (_, 0) => members.add(position.iter().copied()),
                        _ => Ok(()),
                    });
                result.is_ok()
            });
        result?;
        if tried >= MOST_COLUMNS {
            return Err(Stop::Work);
        }
        members.sample()
    }

    fn solve(&mut self, need: usize, position: &[u64]) -> Result<Entry, Stop> {
        if let Some(entry) = self.settle(need, position)? {
            return Ok(entry);
        }
        self.survey.waiting.insert(0, (need, position.into()));
        while let Some((need, position)) = self.survey.waiting.last().cloned() {
            if self.settle(need, &position)?.is_some() {
                self.survey.waiting.pop();
            }
            let room = self.survey.waiting.capacity()
                + self
                    .tables
                    .iter()
                    .map(|table| table.far.capacity())
                    .sum::<usize>();
            if std::mem::replace(&mut self.room, room) != room {
                self.growing
                    .resize(3 * size_of::<(usize, Numbers)>() * room)?;
            }
        }
        Ok(self.tables[need].get(position))
    }

    /// The entry of a position, unless it needs options that are not solved. Then they are waiting.
    fn settle(&mut self, need: usize, position: &[u64]) -> Result<Option<Entry>, Stop> {
        if let entry @ 1.. = self.tables[need].get(position) {
            return Ok(Some(entry));
        }
        let (survey, tables, question) = (
            &mut self.survey,
            &self.tables,
            self.arena.needs.all[need].question,
        );
        let height = survey.waiting.len();
        (
            survey.question,
            survey.has_move,
            survey.has_winning_move,
            survey.looked,
        ) = (question, false, false, 0);
        survey.stamp += 1;
        let mut columns = 0;
        for player in &self.players[need] {
            if let Some((lister, reads)) = &player.lister {
                let given: Numbers = reads.iter().map(|&at| position[at]).collect();
                let mut numbers = Numbers::from_slice(position);
                columns += 2 + lister.each(&given, None, &mut |choices| {
                    numbers.truncate(position.len());
                    numbers.extend_from_slice(choices);
                    survey.moves(player, &numbers, tables)
                });
            } else {
                survey.moves(player, position, tables);
            }
            if survey.has_winning_move {
                break;
            }
        }
        self.arena
            .sets
            .work
            .spend(survey.looked / OPTIONS_TO_A_STEP + columns / 2 + 1)?;
        let value = match question {
            _ if survey.is_swamped() || columns >= MOST_COLUMNS => return Err(Stop::Work),
            _ if survey.has_winning_move => 1,
            _ if survey.waiting.len() > height => return Ok(None),
            Question::Grundy => survey
                .stamps
                .iter()
                .take_while(|&&stamp| stamp == survey.stamp)
                .count(),
            _ => (question == Question::Misere && !survey.has_move).into(),
        };
        survey.waiting.truncate(height);
        let (table, entry) = (
            &mut self.tables[need],
            Entry::try_from(value + 1).map_err(|_| Stop::Work)?,
        );
        match table.index(position.iter().copied()) {
            Some(index) => table.near[index] = entry,
            None => _ = table.far.insert(position.into(), entry),
        }
        Ok(Some(entry))
    }
}

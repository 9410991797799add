//! The table of boards, and a plain recursion for boards so small that their search need not pause.

use super::cycle::{Board, Cycle, Reduced};
use crate::vector::Instructions;

/// A larger table saves fewer nodes than it costs in misses of the cache.
const TABLE_BITS: u32 = 14;
/// With fewer free cells, a careful order costs more than it saves.
const CAREFUL: u32 = 24;

/// The options of a board that need a search.
pub(super) type Options = [Board; 4];

#[derive(Clone)]
pub(super) struct Dash<const K: usize, const MISERE: bool> {
    cycle: Cycle<K, MISERE>,
    /// Whole boards, so no hit is false. Bit 0 of the first word says that the player to move wins, and misère
    /// play has a second word.
    table: Box<[u64; 2 << TABLE_BITS]>,
    pub searched: u64,
    pub instructions: Instructions,
}

impl<const K: usize, const MISERE: bool> Dash<K, MISERE> {
    pub const BYTES: usize = size_of::<[u64; 2 << TABLE_BITS]>();

    pub fn new(cycle: Cycle<K, MISERE>) -> Self {
        // No open board is empty, so 0 is no entry.
        let table = vec![0; 2 << TABLE_BITS].try_into();
        Dash {
            cycle,
            table: table.expect("it has that length"),
            searched: 0,
            instructions: Instructions::best(),
        }
    }

    /// Whether the player to move wins.
    #[inline(always)]
    pub fn wins(&mut self, board: Board) -> bool {
        self.instructions.call(
            self,
            board,
            #[inline(always)]
            |dash, board| dash.search(board),
        )
    }

    #[inline(always)]
    fn search(&mut self, board: Board) -> bool {
        let mut options = Options::default();
        // A branch for each count, so that the processor predicts their outcomes apart.
        let wins = match self.open(board, &mut options) {
            None => true,
            Some(0) => false,
            Some(1) => !self.wins(options[0]),
            Some(2) => self.wins_by_one_of::<2>(board, &options),
            Some(3) => self.wins_by_one_of::<3>(board, &options),
            Some(_) => self.wins_by_one_of::<K>(board, &options),
        };
        self.record(board, wins);
        wins
    }

    #[inline(always)]
    fn wins_by_one_of<const N: usize>(&mut self, board: Board, options: &Options) -> bool {
        let queue = self.order::<N>(board, options).to_le_bytes();
        for &number in &queue[..N] {
            if !self.wins(options[usize::from(number - 1) % 4]) {
                return true;
            }
        }
        false
    }

    /// Fills in the `options` that need a search and counts them, unless another one wins at once.
    #[inline(always)]
    pub fn open(&mut self, board: Board, options: &mut Options) -> Option<usize> {
        self.searched += 1;
        let mut count = 0;
        for option in self.cycle.options(board) {
            match option {
                Reduced::Won => {}
                Reduced::Lost => return None,
                Reduced::Open(option) => {
                    let place = Self::place(option);
                    let entry = self.table[place] ^ option.free;
                    if entry > 1 || MISERE && self.table[place + 1] != option.cushioned {
                        options[count % 4] = option;
                        count += 1;
                    } else if entry == 0 {
                        return None;
                    }
                }
            }
        }
        Some(count)
    }

    /// The first `N` options of `board` by their delay: a byte for each from the lowest, with its number plus one.
    #[inline(always)]
    pub fn order<const N: usize>(&self, board: Board, options: &Options) -> u32 {
        let mut ranks = [0; N];
        if board.free.count_ones() < CAREFUL {
            for i in 0..N {
                ranks[i] = self.cycle.delay(options[i]) << 8 | (i as i32 + 1);
            }
        } else {
            for i in 0..N {
                ranks[i] = self.cycle.careful_delay(options[i]) << 8 | (i as i32 + 1);
            }
        }
        for (a, b) in [(0, 1), (2, 3), (0, 2), (1, 3), (1, 2)] {
            if b < N {
                (ranks[a], ranks[b]) = (ranks[a].min(ranks[b]), ranks[a].max(ranks[b]));
            }
        }
        let bytes = ranks.iter().rev().map(|&rank| u32::from(rank as u8));
        bytes.fold(0, |queue, byte| queue << 8 | byte)
    }

    #[inline(always)]
    pub fn record(&mut self, board: Board, wins: bool) {
        let place = Self::place(board);
        self.table[place] = board.free | u64::from(wins);
        if MISERE {
            self.table[place + 1] = board.cushioned;
        }
    }

    #[inline(always)]
    fn place(Board { free, cushioned }: Board) -> usize {
        let mixed = free.wrapping_add(if MISERE { cushioned.rotate_left(17) } else { 0 });
        let slot = mixed.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - TABLE_BITS);
        (slot as usize) << u32::from(MISERE)
    }
}

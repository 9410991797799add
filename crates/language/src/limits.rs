//! How much an expression may ask for. `docs/limits.md` states the same figures.

/// Brackets and prefix operators inside one another.
pub(crate) const NESTING: usize = 200;
/// Operators applied one on top of another, as in `a + b + c + …`.
pub(crate) const HEIGHT: usize = 2_000;
/// Parameters, definitions, and the arguments of one definition.
pub(crate) const NAMES: usize = 1_000;
/// Calls of definitions inside one another.
pub(crate) const CHAIN: usize = 1_000_000;
/// Those of them that are on the stack together.
pub(crate) const RECURSION: usize = 10_000;
/// Operators in progress across all those calls, which bounds the stack.
pub(crate) const DEPTH: usize = 100_000;
/// Items of a list that is held in memory. Ranges are streamed and have no such limit.
pub(crate) const LIST: usize = 1_000_000;
/// Items in one of the tuples of `heaps` and `tuples`.
pub(crate) const TUPLE: usize = 1_000;
/// Lists inside one another.
pub(crate) const LIST_DEPTH: usize = 16;
/// Terms and calls evaluated for one point.
pub(crate) const WORK: u64 = 1_000_000_000;
/// Tokens in a position of `extended_nim`, whose condition is evaluated for every total.
pub(crate) const TOTALS: u64 = 1 << 24;

/// Runs one level of a recursion over a tree, whatever the size of the caller's stack.
#[inline]
pub(crate) fn descend<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 << 10, 2 << 20, level)
}

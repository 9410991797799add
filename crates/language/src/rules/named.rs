//! The classic games that come built in, written as a file would write them.

use std::sync::{Arc, LazyLock};

use super::book::Rulebook;
use crate::program::{Program, Source};

/// A built-in game that is written in the language.
#[derive(Debug)]
#[non_exhaustive]
pub struct NamedGame {
    /// Its key under `[rules]`.
    pub signature: &'static str,
    /// The rule for moving, in words.
    pub description: &'static str,
    /// Its options.
    pub options: &'static [&'static str],
}

impl NamedGame {
    /// What it is called in expressions.
    pub fn name(&self) -> &'static str {
        self.signature.split('(').next().unwrap_or_default()
    }

    /// Whether its position is one list of heaps, which a call may spread out as `nim` does.
    pub(crate) fn is_on_a_list(&self) -> bool {
        self.signature.ends_with("h)")
    }
}

/// All of them.
pub const NAMED_GAMES: &[NamedGame] = &[
    NamedGame {
        signature: "wythoff(x, y)",
        description: "Wythoff's game: take from one heap, or equally from both.",
        options: &[
            "wythoff(x - k, y) for k in 1..x",
            "wythoff(x, y - k) for k in 1..y",
            "wythoff(x - k, y - k) for k in 1..min(x, y)",
        ],
    },
    NamedGame {
        signature: "moore(k; h)",
        description: "Moore's Nim: take from at least one and at most k of the heaps h.",
        options: &[
            "moore(k; [h[i] - sum(j in 1..len(S): if S[j] == i then t[j] else 0) for i in 1..len(h)])\n    \
             for S in subsets(1..len(h), min(k, len(h))), t in tuples(len(S), 0..max(0, h)) if sum(t) > 0",
        ],
    },
    NamedGame {
        signature: "circular_nim(k; h)",
        description: "Circular Nim: take from any of k neighbours in the circle of heaps h.",
        options: &[
            "circular_nim(k; [h[i] - (if (i - s) mod len(h) < k then t[((i - s) mod len(h)) + 1] else 0) for i in 1..len(h)])\n    \
             for s in 1..len(h), t in tuples(min(k, len(h)), 0..max(h)) if sum(t) > 0",
        ],
    },
    NamedGame {
        signature: "fibonacci_nim(n, r)",
        description: "Fibonacci Nim: take at most r of n tokens; the next player may take twice as many.",
        options: &["fibonacci_nim(n - k, 2k) for k in 1..min(n, r)"],
    },
    NamedGame {
        signature: "grundys_game(n)",
        description: "Grundy's game: split a heap into two of different sizes.",
        options: &["grundys_game(i) + grundys_game(n - i) for i in 1..(n - 1) div 2"],
    },
    NamedGame {
        signature: "chomp(h)",
        description: "Chomp on rows of lengths h, the longest first: cut a row and all after it. The first square stays.",
        options: &[
            "chomp([if j < i then h[j] else min(h[j], c) for j in 1..len(h)])\n    \
             for i in 1..len(h), c in 0..h[i] - 1 if i > 1 or c > 0",
        ],
    },
];

/// The book whose rule i is `NAMED_GAMES[i]`.
pub(super) fn book() -> &'static Arc<Rulebook> {
    static BOOK: LazyLock<Arc<Rulebook>> = LazyLock::new(|| {
        let mut program = Program::default();
        let source = |text| Source { id: 0, text };
        for game in NAMED_GAMES {
            let rule = program.declare_rule(source(game.signature));
            let rule = rule.expect("a named game has a signature");
            for option in game.options {
                let added = program.add_option(rule, source(option));
                added.expect("the options of a named game parse");
            }
        }
        Rulebook::new(program, false)
    });
    &BOOK
}

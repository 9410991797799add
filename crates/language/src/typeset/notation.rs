//! What a reader has to be told about the built-in names that a statement uses.

use std::collections::BTreeSet;

use modnim_solver::TUNED;

use super::math::{Math, row};
use crate::program::{Program, Source};
use crate::rules::NAMED_GAMES;

/// The meaning of a symbol.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Notation {
    /// The built-in name, as it is typed.
    pub name: &'static str,
    /// What the game is called, if it is one.
    pub game: Option<String>,
    /// A sentence or two.
    pub meaning: Math,
}

/// Each name, its title if it is a game, and its meaning. Dollars enclose expressions in [`LETTERS`].
#[rustfmt::skip]
const NOTATION: &[(&str, Option<&str>, &str)] = &[
    ("Γ", Some("Kotzig’s Nim"), "In Kotzig’s Nim, $Γ(a, b; n)$, a token starts on vertex 0 of a cycle with $n$ vertices. A move takes it $a$ or $b$ places on, to a vertex that it has not visited; 0 counts as visited. There may be any number of steps."),
    ("nim", Some("Nim"), "In $nim(h)$ a move takes any number of tokens from one of the heaps $h$."),
    ("modular_nim", Some("m-Modular Nim"), "In $m$-Modular Nim, $modular_nim(m; h)$, a move takes tokens from one of the heaps $h$, or a positive multiple of $m$ tokens in total from any of them."),
    ("extended_nim", Some("Nim with extra totals"), "In $extended_nim(t: is_square(t); h)$ a move takes tokens from one of the heaps $h$, or a positive square in total from any of them, and likewise for any other set of totals."),
    ("misere", None, "In $misere(g)$ the player who cannot move wins the game $g$."),
    ("after", None, "$after(g, s)$ is the game $g$ once the steps $s$ have been played."),
    ("P", None, "The second player wins a P-position, and the first an N-position. Unless play is misère, the player who cannot move loses."),
    ("grundy", None, "$grundy(g)$ is the Grundy value of the game $g$."),
    ("same", None, "$same(g, h)$ says that a unit multiplier and a common divisor turn the game $g$ into the game $h$."),
    ("p_positions", None, "$p_positions(m, k)$ is the set of P-positions of $m$-Modular Nim on $k$ heaps, with the heaps in non-decreasing order."),
    ("misere_p_positions", None, "$misere_p_positions(m, k)$ is the set of P-positions of misère $m$-Modular Nim on $k$ heaps, with the heaps in non-decreasing order."),
    ("p_count", None, "$p_count(m, k)$ is the number of P-positions of $m$-Modular Nim on $k$ heaps, counting each order of the heaps."),
    ("misere_p_count", None, "$misere_p_count(m, k)$ is the number of P-positions of misère $m$-Modular Nim on $k$ heaps, counting each order of the heaps."),
    ("xor", None, "$a xor b$ is the nim-sum, which adds in binary with no carry, and $xor(h)$ is that of all the items of $h$."),
    ("v2", None, "$v2(m)$ is the exponent of 2 in $m$."),
    ("len", None, "$len(h)$ is the number of items of $h$."),
    ("heaps", None, "$heaps(k, S)$ is the set of non-decreasing $k$-tuples from $S$."),
    ("tuples", None, "$tuples(k, S)$ is the set of all $k$-tuples from $S$."),
    ("subsets", None, "$subsets(S, k)$ holds the subsets of $S$ with $k$ members, and $subsets(S)$ all that are not empty."),
    ("options", None, "$options(g)$ lists the positions that one move leads to from $g$."),
    ("legal", None, "$legal(g, s)$ says that the steps $s$ can be played in $g$."),
    ("period", None, "The period, preperiod and saltus of a sequence are the least numbers such that, from the preperiod on, each term exceeds by the saltus the one a period before it."),
    ("mex", None, "mex gives the least natural number that is not among its arguments."),
    ("bitand", None, "bitand keeps the binary digits that are 1 in all its arguments."),
    ("bitor", None, "bitor keeps the binary digits that are 1 in any of its arguments."),
    ("popcount", None, "$popcount(n)$ is the number of ones in $n$ in binary."),
    ("digits", None, "$digits(n, b)$ lists the digits of $n$ in base $b$, the least significant first."),
    ("zeckendorf", None, "$zeckendorf(n)$ lists the Fibonacci numbers, no two consecutive, that sum to $n$, the least first."),
    ("binomial", None, "$binomial(n, k)$ is the binomial coefficient."),
    ("valuation", None, "$valuation(n, k)$ is the exponent of $k$ in $n$."),
    ("phi", None, "$phi$ is the golden ratio."),
    ("append", None, "$append(h, a)$ is the list $h$ with $a$ put after it."),
    ("replace", None, "$replace(h, k, a)$ is the list $h$ with $a$ as its item $k$."),
    ("turn", None, "In a strategy, $turn$ counts the player’s own moves from 1."),
    ("last", None, "In a strategy, $last$ is the opponent’s last step."),
    ("history", None, "In a strategy, $history$ lists the steps played so far."),
    ("at", None, "In a strategy, $at$ is the token’s vertex."),
    ("travelled", None, "In a strategy, $travelled$ is the sum of the steps played so far."),
    ("free", None, "In a strategy, $free(s)$ says that the vertex $s$ places on has not been visited."),
    ("best", None, "In a strategy, $best$ stands for perfect play from there on."),
];

/// The variables of the meanings.
const LETTERS: [&str; 12] = ["a", "b", "g", "h", "k", "m", "n", "r", "s", "x", "y", "S"];

/// Another name whose meaning has to be told with that of `name`.
fn implied(name: &str) -> Option<&'static str> {
    match name {
        "N" => Some("P"),
        "preperiod" | "saltus" => Some("period"),
        "p_positions" | "misere_p_positions" | "p_count" | "misere_p_count" => Some("modular_nim"),
        _ => None,
    }
}

/// The meanings of the names in `used`, games first. `set` sets an example.
pub(super) fn of(used: &BTreeSet<&'static str>, set: fn(&Program, &str) -> Math) -> Vec<Notation> {
    let mut program = Program::default();
    for text in LETTERS {
        let declared = program.declare_parameter(Source { id: 0, text });
        declared.expect("a letter is a name");
    }
    let is_used = |name: &str| {
        used.iter()
            .any(|&it| it == name || implied(it) == Some(name))
    };
    let named = NAMED_GAMES.iter().map(|game| {
        // A description that starts with a short name and a colon gives the title.
        let title = game.description.split_once(':').map(|(title, _)| title);
        let title = title.filter(|title| title.split(' ').count() <= 3);
        let title = title.map_or(game.name().replace('_', " "), |title| {
            title.replace('\'', "’")
        });
        (game.name(), title, game.signature, game.description)
    });
    let tuned = TUNED.iter().map(|tuned| {
        let title = format!("{} games", tuned.name.replace('_', "-"));
        (tuned.name, title, tuned.example, tuned.description)
    });
    let games = named.chain(tuned).filter(|(name, ..)| is_used(name));
    let games = games.map(|(name, title, example, description)| Notation {
        name,
        game: Some(Math::from(&*title).capitalised().to_string()),
        meaning: row![set(&program, example), ". ", description],
    });
    let rows = NOTATION.iter().filter(|(name, ..)| is_used(name));
    let rows = rows.map(|&(name, game, meaning)| {
        let parts = meaning
            .split('$')
            .enumerate()
            .map(|(index, part)| match index % 2 {
                0 => part.into(),
                _ => set(&program, part),
            });
        Notation {
            name,
            game: game.map(str::to_owned),
            meaning: Math::joined(parts, ""),
        }
    });
    games.chain(rows).collect()
}

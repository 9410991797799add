//! What people write that the language does not have, and what to write for it.
//!
//! A hint keeps the meaning. Where a sign has several, the hint gives each.

/// For an arrow with a stroke, which in a paper denies that something is true at *every* point.
pub(crate) const STRUCK_ARROW: &str = "to say that it is false at every point, write `not (…)` around it; to say that it is false somewhere, claim it with `expect = \"fails\"`";
pub(crate) const BARS: &str = "`d | n` says that d divides n; otherwise write `abs(x)`, `len(h)`, `bitor(a, b)`, `or`, or `{x for x in L if …}`";
pub(crate) const LOGARITHM: &str = "`log2(n)` is ⌊log₂ n⌋, and `log2(2n - 1)` is ⌈log₂ n⌉";

/// Signs, each before any that it starts with.
#[rustfmt::skip]
pub(crate) const SIGNS: &[(&[&str], &str)] = &[
    (&["...", "…", "⋯", "\\dots", "\\ldots", "\\cdots"], "write a range as `1..9`, or `1..9 by 2`"),
    (&["**"], "write a power as `a^b`"),
    (&["//", "÷", "\\div"], "write `a div b` to round down, or `a / b` for the exact fraction"),
    (&["&&"], "write `and`"),
    (&["&"], "write `bitand(a, b)` for the bits that two numbers share, or `and` between conditions"),
    (&["||", "∥", "‖", "\\|", "\\parallel"], "write `or` between conditions, or `valuation(n, p) == k` for \"p^k exactly divides n\""),
    (&["\\lvert", "\\rvert", "\\vert"], BARS),
    (&["<<", ">>"], "write a shift as `a * 2^k` or `a div 2^k`"),
    (&["=<"], "write `<=`"),
    (&["<>", "/=", "=/="], "write `!=`"),
    (&["~="], "write `!=` for \"differs from\", or `same(g, h)` for games that are isomorphic"),
    (&["!==", "!≡"], "write `!=`, or deny a congruence as `n ≢ 1 (mod 3)`"),
    (&["==="], "write `==`, or a congruence as `n ≡ 1 (mod 3)`"),
    (&["<->", "<==>"], "write `<=>`"),
    (&["->", "==>"], "write `=>`"),
    (&["<=="], "write `a ⇐ b` as `b => a`"),
    (
        &["⇏", "⇍", "⇎", "↛", "↚", "↮", "\\nRightarrow", "\\nLeftarrow", "\\nLeftrightarrow"],
        STRUCK_ARROW,
    ),
    (&["–", "—", "‐", "‑"], "this is a dash: write `-` to subtract, or `..` for a range"),
    (
        &["“", "”", "‘", "’", "\"", "'", "′", "\\prime"],
        "an expression holds no quotation marks, and a name no prime: give n′ a name of its own, such as `n2`",
    ),
    (&["⨁", "\\bigoplus"], "write `xor(h)` for the nim-sum of a list"),
    (&["∑", "\\sum"], "write `sum(h)`, or `sum(i in 1..n: …)`"),
    (&["∀", "\\forall"], "write `all(i in 1..n: …)`"),
    (&["∃\u{338}", "∄", "\\nexists"], "write `not any(i in 1..n: …)`"),
    (&["∃!", "\\exists!"], "write `count(i in 1..n: …) == 1`"),
    (&["∃", "\\exists"], "write `any(i in 1..n: …)`"),
    (&["⊆\u{338}", "⊈", "\\nsubseteq", "\\not\\subseteq"], "write `any(x in A: x not in B)`"),
    (&["⊆", "\\subseteq"], "write `all(x in A: x in B)`"),
    (&["∪", "\\cup"], "write `x in A or x in B`"),
    (&["∩", "\\cap"], "write `{x for x in A if x in B}`"),
    (&["∖", "\\setminus"], "write `{x for x in A if x not in B}`"),
    (&["∅", "\\emptyset", "\\varnothing"], "write `{}`"),
    (&["∞", "\\infty"], "every range has an end; to claim something for all n, add `prove = \"n\"`"),
    (&["\\choose"], "write `binomial(n, k)`"),
    (&["\\log"], LOGARITHM),
];

/// The names that other languages give to functions.
#[rustfmt::skip]
const NAMES: &[(&[&str], &str)] = &[
    (&["ceiling"], "write `ceil(x)`"),
    (&["int", "round", "trunc"], "`floor(x)` rounds down, `ceil(x)` up, and `floor(x + 1/2)` to the nearest"),
    (&["length", "size", "card"], "write `len(h)`"),
    (&["nimsum", "nim_sum", "bitxor"], "write `a xor b`, or `xor(h)` for a list"),
    (&["sg", "SG", "nimber", "nim_value"], "write `grundy(g)`"),
    (&["prime"], "`is_prime(n)` says whether n is prime"),
    (&["is_odd"], "write `odd(n)`"),
    (&["is_even"], "write `even(n)`"),
    (&["pow", "power"], "write `a^b`"),
    (&["choose", "comb", "binom", "C"], "a binomial coefficient is `binomial(n, k)`; a function of your own goes under `[define]`"),
    (&["divides"], "write `d | n`"),
    (&["log", "lg", "ln", "log_2"], LOGARITHM),
    (&["sin", "cos", "tan", "exp"], "numbers are exact, so there is no such function"),
    (&["forall"], "write `all(i in 1..n: …)`"),
    (&["exists"], "write `any(i in 1..n: …)`"),
    (&["range"], "write `lo..hi`, which includes both ends"),
];

/// What to write for the function `name`, if it is one that people know from elsewhere.
pub(crate) fn for_function(name: &str) -> Option<&'static str> {
    let row = NAMES.iter().find(|(names, _)| names.contains(&name));
    row.map(|&(_, hint)| hint)
}

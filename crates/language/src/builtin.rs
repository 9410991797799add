//! The built-in names and how each is called.

/// Names that a file may not take for its own, besides the keywords.
pub(crate) const RESERVED: [&str; 8] = ["P", "N", "P1", "P2", "game", "grundy", "value", "wins"];

/// A way to combine the terms of a list or of a quantifier.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fold {
    All,
    Any,
    Count,
    Sum,
    Xor,
    Min,
    Max,
    Gcd,
    Lcm,
    Mex,
    BitAnd,
    BitOr,
}

/// ℤ, ℕ and ℕ⁺.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Numbers {
    Integers,
    /// With 0, as `ℕ₀` says and `ℕ` is taken to.
    Naturals,
    Positive,
}

/// One of the three least numbers that say how a sequence repeats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Repetition {
    Period,
    Preperiod,
    Saltus,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Function {
    Fold(Fold),
    Repetition(Repetition),
    Len,
    Abs,
    Floor,
    Ceil,
    Odd,
    Even,
    V2,
    IsSquare,
    IsPrime,
    /// `x ∈ ℕ`.
    IsIn(Numbers),
    /// `a | b`.
    Divides,
    Popcount,
    Digits,
    Zeckendorf,
    Isqrt,
    Log2,
    Binomial,
    Valuation,
    Phi,
    Sqrt,
    Sorted,
    /// The set of a list's items: `{x for …}`.
    Distinct,
    Append,
    Replace,
    Heaps,
    Tuples,
    Subsets,
    Kotzig,
    ModularNim,
    ExtendedNim,
    Nim,
    Misere,
    After,
    Legal,
    Options,
    IsP,
    IsN,
    Grundy,
    Same,
    PPositions,
    MiserePPositions,
    PCount,
    MiserePCount,
    Wins,
    Turn,
    Last,
    History,
    At,
    Travelled,
    Free,
    Best,
}

impl Function {
    /// Whether it has a meaning only while a strategy is being played.
    pub(crate) fn is_about_play(self) -> bool {
        use Function::*;
        matches!(self, Turn | Last | History | At | Travelled | Free | Best)
    }

    /// Whether games have to be solved for its value.
    pub(crate) fn needs_a_solver(self) -> bool {
        use Function::*;
        matches!(
            self,
            IsP | IsN | Grundy | Options | PPositions | MiserePPositions | PCount | MiserePCount
        )
    }
}

/// What stands between a built-in's brackets.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Shape {
    /// It has no brackets.
    Bare,
    /// From the least to the most arguments.
    Arguments(usize, usize),
    /// `x in list: body`.
    Quantifier,
    /// A quantifier, or numbers and lists of them.
    QuantifierOrTerms,
    /// `n: body`.
    Sequence,
    /// `steps; n`.
    StepsThenSize,
    /// `m; heaps`.
    ModulusThenHeaps,
    /// `t: condition; heaps`.
    ConditionThenHeaps,
}

#[derive(Debug)]
pub(crate) struct Builtin {
    pub(crate) name: &'static str,
    pub(crate) function: Function,
    pub(crate) shape: Shape,
    /// A correct call, for hints.
    pub(crate) example: &'static str,
}

const fn row(
    name: &'static str,
    function: Function,
    shape: Shape,
    example: &'static str,
) -> Builtin {
    Builtin {
        name,
        function,
        shape,
        example,
    }
}

#[rustfmt::skip]
pub(crate) const BUILTINS: &[Builtin] = {
    use Function::*;
    use Shape::*;
    use self::Fold as F;
    use self::Repetition as R;
    &[
        row("all", Fold(F::All), Quantifier, "all(s in M: odd(s))"),
        row("any", Fold(F::Any), Quantifier, "any(0 <= j < n: n == 2^j)"),
        row("count", Fold(F::Count), Quantifier, "count(s in M: odd(s))"),
        row("sum", Fold(F::Sum), QuantifierOrTerms, "sum(h)` or `sum(i in 1..n: i^2)"),
        row("xor", Fold(F::Xor), QuantifierOrTerms, "xor(h)"),
        row("min", Fold(F::Min), QuantifierOrTerms, "min(h)` or `min(a, b)"),
        row("max", Fold(F::Max), QuantifierOrTerms, "max(h)` or `max(a, b)"),
        row("gcd", Fold(F::Gcd), QuantifierOrTerms, "gcd(a, b)"),
        row("lcm", Fold(F::Lcm), QuantifierOrTerms, "lcm(a, b)"),
        row("mex", Fold(F::Mex), QuantifierOrTerms, "mex(h)` or `mex(k in 1..n: g(n - k))"),
        row("bitand", Fold(F::BitAnd), QuantifierOrTerms, "bitand(a, b)"),
        row("bitor", Fold(F::BitOr), QuantifierOrTerms, "bitor(a, b)"),
        row("len", Len, Arguments(1, 1), "len(h)"),
        row("abs", Abs, Arguments(1, 1), "abs(a - b)"),
        row("floor", Floor, Arguments(1, 1), "floor(n/2)"),
        row("ceil", Ceil, Arguments(1, 1), "ceil(n/2)"),
        row("odd", Odd, Arguments(1, 1), "odd(n)"),
        row("even", Even, Arguments(1, 1), "even(n)"),
        row("v2", V2, Arguments(1, 1), "v2(m)"),
        row("is_square", IsSquare, Arguments(1, 1), "is_square(t)"),
        row("is_prime", IsPrime, Arguments(1, 1), "is_prime(n)"),
        row("popcount", Popcount, Arguments(1, 1), "popcount(n)"),
        row("digits", Digits, Arguments(2, 2), "digits(n, 10)"),
        row("zeckendorf", Zeckendorf, Arguments(1, 1), "zeckendorf(n)"),
        row("isqrt", Isqrt, Arguments(1, 1), "isqrt(n)"),
        row("log2", Log2, Arguments(1, 1), "log2(n)"),
        row("binomial", Binomial, Arguments(2, 2), "binomial(n, k)"),
        row("valuation", Valuation, Arguments(2, 2), "valuation(n, p)"),
        row("phi", Phi, Bare, "floor(n * phi)"),
        row("φ", Phi, Bare, "floor(n * φ)"),
        row("sqrt", Sqrt, Arguments(1, 1), "floor(n * sqrt(2))"),
        row("sorted", Sorted, Arguments(1, 1), "sorted(h)"),
        row("append", Append, Arguments(2, usize::MAX), "append(h, x)"),
        row("replace", Replace, Arguments(3, 3), "replace(h, i, v)"),
        row("heaps", Heaps, Arguments(2, 2), "heaps(3, 0..9)"),
        row("tuples", Tuples, Arguments(2, 2), "tuples(3, 0..9)"),
        row("subsets", Subsets, Arguments(1, 2), "subsets(1..9, 3)"),
        row("Γ", Kotzig, StepsThenSize, "Γ(a, b; n)"),
        row("Gamma", Kotzig, StepsThenSize, "Gamma(a, b; n)"),
        row("kotzig", Kotzig, StepsThenSize, "kotzig(a, b; n)"),
        row("modular_nim", ModularNim, ModulusThenHeaps, "modular_nim(m; a, b, c)"),
        row("extended_nim", ExtendedNim, ConditionThenHeaps, "extended_nim(t: t mod m == r; a, b)"),
        row("nim", Nim, Arguments(1, usize::MAX), "nim(a, b, c)"),
        row("misere", Misere, Arguments(1, 1), "misere(Γ(1, 2; n))"),
        row("misère", Misere, Arguments(1, 1), "misère(Γ(1, 2; n))"),
        row("after", After, Arguments(2, 2), "after(Γ(2, -1; n), [2, 2, -1])"),
        row("legal", Legal, Arguments(2, 2), "legal(Γ(2, -1; n), [2, 2, -1])"),
        row("options", Options, Arguments(1, 1), "options(wythoff(x, y))"),
        row("period", Repetition(R::Period), Sequence, "period(n: grundy(octal(0.77; n)))"),
        row("preperiod", Repetition(R::Preperiod), Sequence, "preperiod(n: grundy(octal(0.77; n)))"),
        row("saltus", Repetition(R::Saltus), Sequence, "saltus(n: grundy(all_but(2, 7, 9; n)))"),
        row("P", IsP, Arguments(1, 1), "P(Γ(1, 2; n))"),
        row("P2", IsP, Arguments(1, 1), "P2(Γ(1, 2; n))"),
        row("N", IsN, Arguments(1, 1), "N(Γ(1, 2; n))"),
        row("P1", IsN, Arguments(1, 1), "P1(Γ(1, 2; n))"),
        row("grundy", Grundy, Arguments(1, 1), "grundy(Γ(1, 2; n))"),
        row("same", Same, Arguments(2, 2), "same(game, Γ(1, 2; n))"),
        row("p_positions", PPositions, Arguments(2, 2), "p_positions(m, 2)"),
        row("misere_p_positions", MiserePPositions, Arguments(2, 2), "misere_p_positions(m, 2)"),
        row("p_count", PCount, Arguments(2, 2), "p_count(m, 2)"),
        row("misere_p_count", MiserePCount, Arguments(2, 2), "misere_p_count(m, 2)"),
        row("wins", Wins, Bare, "wins"),
        row("turn", Turn, Bare, "turn"),
        row("last", Last, Bare, "last"),
        row("history", History, Bare, "history"),
        row("at", At, Bare, "at"),
        row("travelled", Travelled, Bare, "travelled"),
        row("free", Free, Arguments(1, 1), "free(2)"),
        row("best", Best, Bare, "best"),
    ]
};

pub(crate) fn builtin(name: &str) -> Option<&'static Builtin> {
    BUILTINS.iter().find(|builtin| builtin.name == name)
}

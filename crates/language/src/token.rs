//! The words and signs of the language, in every spelling.

use crate::builtin::Numbers;

/// A word or sign. Different spellings of one sign give one token.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Token {
    Number(i64),
    Name(String),
    /// The code of an octal game, as in `0.77`, without any quotes.
    Code(String),
    /// Raised digits, as in `n²`.
    Superscript(i64),
    Open,
    Close,
    OpenBracket,
    CloseBracket,
    OpenBrace,
    CloseBrace,
    OpenFloor,
    CloseFloor,
    OpenCeiling,
    CloseCeiling,
    Comma,
    Semicolon,
    Colon,
    Caret,
    Plus,
    Minus,
    PlusMinus,
    MinusPlus,
    Times,
    Slash,
    Div,
    Mod,
    /// LaTeX's `\pmod`.
    Pmod,
    /// LaTeX's `\frac`.
    Frac,
    /// LaTeX's `\binom`.
    Binom,
    /// `√`, or LaTeX's `\sqrt`.
    Root,
    /// `ℕ` or `ℤ`, after `∈`.
    Numbers(Numbers),
    Xor,
    Dots,
    By,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    In,
    NotIn,
    Congruent,
    Incongruent,
    Isomorphic,
    NotIsomorphic,
    Divides,
    NotDivides,
    Not,
    And,
    Or,
    Implies,
    ImpliedBy,
    Iff,
    If,
    Then,
    Else,
    End,
}

use Token::*;

impl Token {
    /// What the sign means with a stroke through it, if it is a relation that has none yet.
    pub(crate) fn struck_through(&self) -> Option<Token> {
        Some(match self {
            Equal => Unequal,
            Less => AtLeast,
            AtMost => Greater,
            Greater => AtMost,
            AtLeast => Less,
            In => NotIn,
            Congruent => Incongruent,
            Isomorphic => NotIsomorphic,
            Divides => NotDivides,
            _ => return None,
        })
    }
}

/// Signs, each before any that it starts with.
#[rustfmt::skip]
pub(crate) const SIGNS: &[(&str, Token)] = &[
    ("<=>", Iff), ("..=", Dots), ("..", Dots), ("=>", Implies), ("==", Equal), ("!=", Unequal),
    ("<=", AtMost), (">=", AtLeast), ("⇐⇒", Iff), ("←→", Iff), ("=⇒", Implies), ("−→", Implies),
    ("⇐=", ImpliedBy), ("/∈", NotIn), ("∈/", NotIn),
    ("=", Equal), ("<", Less), (">", Greater), ("(", Open), (")", Close),
    ("[", OpenBracket), ("]", CloseBracket), ("{", OpenBrace), ("}", CloseBrace),
    ("\\{", OpenBrace), ("\\}", CloseBrace), (",", Comma), (";", Semicolon), (":", Colon),
    ("⌊", OpenFloor), ("⌋", CloseFloor), ("⌈", OpenCeiling), ("⌉", CloseCeiling), ("√", Root),
    ("^", Caret), ("+", Plus), ("-", Minus), ("−", Minus), ("±", PlusMinus), ("∓", MinusPlus),
    ("*", Times), ("·", Times), ("⋅", Times), ("×", Times), ("∗", Times), ("/", Slash),
    ("%", Mod), ("⊕", Xor), ("≠", Unequal), ("≤", AtMost), ("⩽", AtMost), ("≦", AtMost),
    ("≥", AtLeast), ("⩾", AtLeast), ("≧", AtLeast), ("≮", AtLeast), ("≯", AtMost), ("≰", Greater),
    ("≱", Less), ("∈", In), ("∊", In), ("∉", NotIn), ("≡", Congruent), ("≢", Incongruent),
    ("≅", Isomorphic), ("≇", NotIsomorphic), ("|", Divides), ("∣", Divides), ("∤", NotDivides),
    ("¬", Not), ("∧", And), ("∨", Or), ("⇒", Implies), ("⟹", Implies), ("→", Implies),
    ("⟶", Implies), ("⇐", ImpliedBy), ("⟸", ImpliedBy), ("←", ImpliedBy), ("⟵", ImpliedBy),
    ("⇔", Iff), ("⟺", Iff), ("↔", Iff), ("⟷", Iff),
];

#[rustfmt::skip]
pub(crate) const KEYWORDS: &[(&str, Token)] = &[
    ("and", And), ("or", Or), ("not", Not), ("iff", Iff), ("if", If), ("then", Then),
    ("else", Else), ("in", In), ("mod", Mod), ("div", Div), ("xor", Xor), ("by", By),
];

#[rustfmt::skip]
pub(crate) const LATEX_SIGNS: &[(&str, Token)] = &[
    ("equiv", Congruent), ("nequiv", Incongruent), ("pmod", Pmod), ("bmod", Mod), ("mod", Mod),
    ("frac", Frac), ("tfrac", Frac), ("dfrac", Frac), ("binom", Binom), ("tbinom", Binom),
    ("dbinom", Binom), ("sqrt", Root), ("lfloor", OpenFloor), ("rfloor", CloseFloor),
    ("lceil", OpenCeiling), ("rceil", CloseCeiling), ("lbrace", OpenBrace), ("rbrace", CloseBrace),
    ("le", AtMost), ("leq", AtMost), ("leqslant", AtMost), ("ge", AtLeast), ("geq", AtLeast),
    ("geqslant", AtLeast), ("lt", Less), ("gt", Greater), ("ne", Unequal), ("neq", Unequal),
    ("nless", AtLeast), ("ngtr", AtMost), ("nleq", Greater), ("nleqslant", Greater),
    ("ngeq", Less), ("ngeqslant", Less), ("mid", Divides), ("nmid", NotDivides),
    ("in", In), ("notin", NotIn), ("cdot", Times), ("times", Times), ("oplus", Xor),
    ("pm", PlusMinus), ("mp", MinusPlus), ("cong", Isomorphic), ("ncong", NotIsomorphic),
    ("iff", Iff), ("Leftrightarrow", Iff), ("Longleftrightarrow", Iff), ("leftrightarrow", Iff),
    ("longleftrightarrow", Iff), ("implies", Implies), ("Rightarrow", Implies),
    ("Longrightarrow", Implies), ("rightarrow", Implies), ("longrightarrow", Implies),
    ("to", Implies), ("impliedby", ImpliedBy), ("Leftarrow", ImpliedBy),
    ("Longleftarrow", ImpliedBy), ("leftarrow", ImpliedBy), ("land", And), ("wedge", And),
    ("lor", Or), ("vee", Or), ("neg", Not), ("lnot", Not), ("not", Not), ("colon", Colon),
];

/// LaTeX commands that are a name.
#[rustfmt::skip]
pub(crate) const LATEX_NAMES: &[(&str, &str)] = &[
    ("Gamma", "Gamma"), ("gcd", "gcd"), ("lcm", "lcm"), ("min", "min"), ("max", "max"),
    ("mex", "mex"), ("phi", "φ"), ("varphi", "φ"), ("nu", "ν"),
];
/// LaTeX commands that only space or size things.
#[rustfmt::skip]
pub(crate) const LATEX_LAYOUT: &[&str] = &[
    "left", "right", "middle", "quad", "qquad", "big", "bigl", "bigr", "Big", "Bigl", "Bigr",
    "bigg", "biggl", "biggr", "Bigg", "Biggl", "Biggr", "displaystyle", "textstyle",
];
/// LaTeX's gaps, and the brackets around a formula.
pub(crate) const LATEX_GAPS: &[&str] = &[
    "\\,", "\\;", "\\:", "\\!", "\\ ", "\\(", "\\)", "\\[", "\\]",
];
/// LaTeX commands whose argument stands for itself.
#[rustfmt::skip]
pub(crate) const LATEX_FONTS: &[&str] = &[
    "text", "textrm", "textit", "mbox", "mathrm", "mathit", "mathsf", "mathbf", "mathbb",
    "mathcal", "mathscr", "operatorname",
];

/// The sets of numbers, written without spaces, braces or backslashes.
#[rustfmt::skip]
pub(crate) const NUMBER_SETS: &[(&[&str], Numbers)] = &[
    (
        &[
            "ℕ⁺", "ℕ₊", "ℕ+", "ℕ*", "ℕ∗", "ℕ^+", "ℕ_+", "ℕ^*", "ℕ_>0", "ℕ₁", "ℕ_1",
            "ℤ⁺", "ℤ₊", "ℤ+", "ℤ^+", "ℤ_+", "ℤ_>0", "ℤ_≥1", "ℤ_geq1", "ℤ_ge1",
        ],
        Numbers::Positive,
    ),
    (&["ℕ₀", "ℕ0", "ℕ_0", "ℤ≥0", "ℤ_≥0", "ℤ_geq0", "ℤ_ge0", "ℕ"], Numbers::Naturals),
    (&["ℤ"], Numbers::Integers),
];

/// Whether `word`, after a backslash, is a LaTeX command that the language reads.
///
/// `nu` is left out: in TOML, `\nu` may well be a new line that starts with the name `u`.
pub fn is_latex_command(word: &str) -> bool {
    let is_name = |(command, _): &(&str, &str)| *command == word && word != "nu";
    LATEX_SIGNS.iter().any(|(command, _)| *command == word)
        || LATEX_NAMES.iter().any(is_name)
        || LATEX_LAYOUT.contains(&word)
        || LATEX_FONTS.contains(&word)
}

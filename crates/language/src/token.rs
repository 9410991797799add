//! The words and signs of the language, in every spelling.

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
    Not,
    And,
    Or,
    Implies,
    Iff,
    If,
    Then,
    Else,
    End,
}

use Token::*;

/// Signs, each before any that it starts with.
#[rustfmt::skip]
pub(crate) const SIGNS: &[(&str, Token)] = &[
    ("<=>", Iff), ("..=", Dots), ("..", Dots), ("=>", Implies), ("==", Equal), ("!=", Unequal),
    ("<=", AtMost), (">=", AtLeast), ("=\u{338}", Unequal), ("\u{338}=", Unequal),
    ("∈\u{338}", NotIn), ("≡\u{338}", Incongruent), ("⇐⇒", Iff), ("=⇒", Implies),
    ("=", Equal), ("<", Less), (">", Greater), ("(", Open), (")", Close),
    ("[", OpenBracket), ("]", CloseBracket), ("{", OpenBrace), ("}", CloseBrace),
    ("\\{", OpenBrace), ("\\}", CloseBrace), (",", Comma), (";", Semicolon), (":", Colon),
    ("^", Caret), ("+", Plus), ("-", Minus), ("−", Minus), ("±", PlusMinus), ("∓", MinusPlus),
    ("*", Times), ("·", Times), ("⋅", Times), ("×", Times), ("∗", Times), ("/", Slash),
    ("%", Mod), ("⊕", Xor), ("≠", Unequal), ("≤", AtMost), ("⩽", AtMost), ("≥", AtLeast),
    ("⩾", AtLeast), ("∈", In), ("∉", NotIn), ("≡", Congruent), ("≢", Incongruent),
    ("≅", Isomorphic), ("¬", Not), ("∧", And), ("∨", Or), ("⇒", Implies), ("⟹", Implies),
    ("⇔", Iff), ("⟺", Iff),
];

#[rustfmt::skip]
pub(crate) const KEYWORDS: &[(&str, Token)] = &[
    ("and", And), ("or", Or), ("not", Not), ("iff", Iff), ("if", If), ("then", Then),
    ("else", Else), ("in", In), ("mod", Mod), ("div", Div), ("xor", Xor), ("by", By),
];

#[rustfmt::skip]
pub(crate) const LATEX_SIGNS: &[(&str, Token)] = &[
    ("equiv", Congruent), ("pmod", Pmod), ("bmod", Mod), ("mod", Mod), ("frac", Frac),
    ("le", AtMost), ("leq", AtMost), ("leqslant", AtMost), ("ge", AtLeast), ("geq", AtLeast),
    ("geqslant", AtLeast), ("lt", Less), ("gt", Greater), ("ne", Unequal), ("neq", Unequal),
    ("in", In), ("notin", NotIn), ("cdot", Times), ("times", Times), ("oplus", Xor),
    ("pm", PlusMinus), ("mp", MinusPlus), ("cong", Isomorphic), ("iff", Iff),
    ("Leftrightarrow", Iff), ("Longleftrightarrow", Iff), ("implies", Implies),
    ("Rightarrow", Implies), ("Longrightarrow", Implies), ("land", And), ("wedge", And),
    ("lor", Or), ("vee", Or), ("neg", Not), ("lnot", Not), ("not", Not),
];

/// LaTeX commands that are the name of a built-in function.
pub(crate) const LATEX_NAMES: &[&str] = &["Gamma", "gcd", "min", "max"];
/// LaTeX commands that only space or size things.
pub(crate) const LATEX_LAYOUT: &[&str] = &["left", "right", "quad", "qquad", "big", "Big"];
/// LaTeX commands whose argument stands for itself.
pub(crate) const LATEX_FONTS: &[&str] = &["text", "mathrm", "mathcal", "operatorname"];

/// Whether `word`, after a backslash, is a LaTeX command that the language reads.
pub fn is_latex_command(word: &str) -> bool {
    LATEX_SIGNS.iter().any(|(command, _)| *command == word)
        || [LATEX_NAMES, LATEX_LAYOUT, LATEX_FONTS]
            .iter()
            .any(|commands| commands.contains(&word))
}

/// Signs that people type and the language does not have, with what to write.
#[rustfmt::skip]
pub(crate) const MISTAKES: &[(&[&str], &str)] = &[
    (&["...", "…", "\\dots", "\\ldots", "\\cdots"], "write a range as `1..9`, or `1..9 by 2`"),
    (&["**"], "write a power as `a^b`"),
    (&["//", "÷"], "write `a div b` to round down, or `a / b` for the exact fraction"),
    (&["&"], "write `and`"),
    (&["||"], "write `or`"),
    (&["|", "∣"], "write `abs(x)` for a size, and `n mod d == 0` for \"d divides n\""),
    (&["=<"], "write `<=`"),
    (&["<>", "/=", "~="], "write `!=`"),
    (&["==="], "write `==`, or a congruence as `n ≡ 1 (mod 3)`"),
    (&["<->", "↔", "<==>"], "write `<=>`"),
    (&["->", "→", "==>"], "write `=>`"),
    (&["–", "—"], "this is a dash: write `-` to subtract, or `..` for a range"),
    (&["“", "”", "‘", "’", "\"", "'"], "remove it: an expression holds no quotation marks"),
    (&["⌊", "\\lfloor"], "write `floor(x)`"),
    (&["⌈", "\\lceil"], "write `ceil(x)`"),
    (&["⨁", "\\bigoplus"], "write `xor(h)` for the nim-sum of a list"),
    (&["∑", "\\sum"], "write `sum(h)`, or `sum(i in 1..n: …)`"),
    (&["∀", "\\forall"], "write `all(i in 1..n: …)`"),
    (&["∃", "\\exists"], "write `any(i in 1..n: …)`"),
];

//! Mathematics as a row of pieces, which any format can write without knowing what they mean.

use std::fmt;

/// A formula, or a sentence with formulas in it.
///
/// It displays as plain text: `Γ(1, 3; n) is a P-position if and only if n ≡ 1, 3 (mod 6)`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Math(pub Vec<Piece>);

/// One piece of [`Math`]. Markup has to escape every string but [`Sign::latex`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    /// Prose, with the spaces around it.
    Words(String),
    /// Digits.
    Number(String),
    /// The name of a variable, in italics.
    Variable(String),
    /// The name of a function or a game, upright.
    Name(String),
    /// An operator, a bracket or another symbol.
    Sign(Sign),
    /// A superscript.
    Above(Math),
    /// A subscript.
    Below(Math),
    /// Text that has no mathematical form, as it was typed.
    Typed(String),
}

/// A symbol in two spellings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sign {
    /// In Unicode, with the spaces around it.
    pub text: &'static str,
    /// In LaTeX's mathematics mode, with amsmath and amssymb.
    pub latex: &'static str,
}

pub(super) const fn sign(text: &'static str, latex: &'static str) -> Sign {
    Sign { text, latex }
}

/// A sign that is spelled alike in both.
pub(super) const fn plain(text: &'static str) -> Sign {
    sign(text, text)
}

pub(super) const OPEN: Sign = plain("(");
pub(super) const CLOSE: Sign = plain(")");
pub(super) const COMMA: Sign = plain(", ");
pub(super) const EQUALS: Sign = plain(" = ");
pub(super) const BRACES: [Sign; 2] = [sign("{", r"\{"), sign("}", r"\}")];
pub(super) const SUCH_THAT: Sign = plain(" : ");

/// Joins words, signs, pieces and other mathematics.
macro_rules! row {
    ($($part:expr),* $(,)?) => {
        $crate::typeset::Math::joined([$($crate::typeset::Math::from($part)),*], "")
    };
}
pub(super) use row;

/// `inside` as the argument of a LaTeX command, where no words can stand.
pub(super) fn stacked([open, close]: [Sign; 2], inside: Math) -> Option<Math> {
    let is_prose = |piece: &Piece| matches!(piece, Piece::Words(_) | Piece::Typed(_));
    (!inside.0.iter().any(is_prose)).then(|| row![open, inside, close])
}

impl Math {
    /// `parts` with `glue` between them.
    pub fn joined(parts: impl IntoIterator<Item = Math>, glue: impl Into<Math>) -> Math {
        let (mut pieces, glue) = (Vec::new(), glue.into());
        for (index, part) in parts.into_iter().enumerate() {
            if index > 0 {
                pieces.extend_from_slice(&glue.0);
            }
            pieces.extend(part.0);
        }
        Math(pieces)
    }

    /// The same with a capital letter, if it starts with a word.
    #[must_use]
    pub fn capitalised(mut self) -> Math {
        if let Some(Piece::Words(words)) = self.0.first_mut()
            && let Some(first) = words.get_mut(..1)
        {
            first.make_ascii_uppercase();
        }
        self
    }

    /// It in Unicode's raised or lowered digits, if it is a number.
    pub fn in_small_digits(&self, is_raised: bool) -> Option<String> {
        let digits = if is_raised {
            "⁰¹²³⁴⁵⁶⁷⁸⁹"
        } else {
            "₀₁₂₃₄₅₆₇₈₉"
        };
        let [Piece::Number(number)] = &self.0[..] else {
            return None;
        };
        let small = |digit: char| digits.chars().nth(digit.to_digit(10)? as usize);
        number.chars().map(small).collect()
    }
}

impl From<&str> for Math {
    fn from(words: &str) -> Math {
        Math(Vec::from_iter(
            (!words.is_empty()).then(|| Piece::Words(words.to_owned())),
        ))
    }
}

impl From<Piece> for Math {
    fn from(piece: Piece) -> Math {
        Math(vec![piece])
    }
}

impl From<Sign> for Math {
    fn from(sign: Sign) -> Math {
        Piece::Sign(sign).into()
    }
}

impl fmt::Display for Math {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|piece| match piece {
            Piece::Words(text)
            | Piece::Number(text)
            | Piece::Variable(text)
            | Piece::Name(text) => f.write_str(text),
            Piece::Sign(sign) => f.write_str(sign.text),
            Piece::Typed(text) => write!(f, "`{text}`"),
            Piece::Above(script) | Piece::Below(script) => {
                let is_raised = matches!(piece, Piece::Above(_));
                match script.in_small_digits(is_raised) {
                    Some(digits) => f.write_str(&digits),
                    None => write!(f, "{}{{{script}}}", if is_raised { '^' } else { '_' }),
                }
            }
        })
    }
}

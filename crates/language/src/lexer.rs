//! Text to tokens: typed by hand, pasted from a PDF, or pasted as LaTeX.

use modnim_solver::{Settings, TUNED};
use unicode_normalization::UnicodeNormalization;

use crate::error::{Error, Span};
use crate::token::{
    KEYWORDS, LATEX_FONTS, LATEX_LAYOUT, LATEX_NAMES, LATEX_SIGNS, MISTAKES, SIGNS, Token,
};

const RAISED_DIGITS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

/// Splits `text` into tokens, the last of which is [`Token::End`].
pub(crate) fn tokens(source: usize, text: &str) -> Result<Vec<(Token, Span)>, Box<Error>> {
    let mut lexer = Lexer {
        source,
        text,
        at: 0,
        in_font: false,
    };
    let mut tokens = Vec::new();
    while let Some(first) = lexer.rest().chars().next() {
        let start = lexer.at;
        if let [.., (Token::Name(name), _), (Token::Open, _)] = &tokens[..]
            && let Some(code) = lexer.code(name)
        {
            tokens.push((code, lexer.since(start)));
        } else if let Some(token) = lexer.token(first)? {
            tokens.push((token, lexer.since(start)));
        }
    }
    tokens.push((Token::End, lexer.since(text.trim_end().len())));
    Ok(tokens)
}

struct Lexer<'a> {
    source: usize,
    text: &'a str,
    at: usize,
    /// Inside `\text{…}`, whose closing brace is not a token.
    in_font: bool,
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn since(&self, start: usize) -> Span {
        Span {
            source: self.source,
            start,
            end: self.at,
        }
    }

    fn eat(&mut self, prefix: &str) -> bool {
        let found = self.rest().starts_with(prefix);
        self.at += if found { prefix.len() } else { 0 };
        found
    }

    fn eat_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.find(|c| !wanted(c)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    /// Reads one token, or passes over something that means nothing.
    fn token(&mut self, first: char) -> Result<Option<Token>, Box<Error>> {
        let start = self.at;
        if !self.eat_while(is_blank).is_empty()
            || ["\\,", "\\;", "\\!", "\\ "].iter().any(|gap| self.eat(gap))
        {
            return Ok(None);
        }
        if self.in_font && self.eat("}") {
            self.in_font = false;
            return Ok(None);
        }
        if first.is_ascii_digit() {
            return self.number().map(Some);
        }
        if is_letter(first) {
            return Ok(Some(self.word()));
        }
        if first == '⁻' || RAISED_DIGITS.contains(&first) {
            return self.superscript().map(Some);
        }
        for (spellings, hint) in MISTAKES {
            if let Some(sign) = spellings.iter().find(|sign| self.eat(sign)) {
                let message = format!("`{sign}` is not part of the language");
                return Err(Error::new(self.since(start), message).hint(*hint));
            }
        }
        if let Some((_, token)) = SIGNS.iter().find(|(sign, _)| self.eat(sign)) {
            return Ok(Some(token.clone()));
        }
        self.at += first.len_utf8();
        let hint = match first {
            '\\' => return self.latex(start),
            '!' => "write `not` to negate, or `!=` for \"differs from\"",
            '.' => "leave out the full stop; a range has two, as in `1..9`",
            _ if is_raised(first) => "write a power as `2^k`",
            _ => "remove it, or see docs/language.md for the signs there are",
        };
        let message = format!("unexpected character `{}`", first.escape_debug());
        Err(Error::new(self.since(start), message).hint(hint))
    }

    /// Reads a code such as `0.77` or `".3F"`, if one comes next and the game `name` takes one.
    fn code(&mut self, name: &str) -> Option<Token> {
        const QUOTES: [char; 6] = ['"', '\'', '“', '”', '‘', '’'];
        (TUNED.iter()).find(|tuned| tuned.name == name && tuned.settings == Settings::Code)?;
        let rest = self.rest();
        let is_part = |c: char| c.is_alphanumeric() || ".·".contains(c) || QUOTES.contains(&c);
        let written = &rest[..rest.find(|c| !is_part(c)).unwrap_or(rest.len())];
        let is_marked = written.starts_with(QUOTES) || written.contains(['.', '·']);
        let is_setting = rest[written.len()..].trim_start().starts_with(';');
        if !is_marked || written.contains("..") || (written.contains('·') && !is_setting) {
            return None;
        }
        self.at += written.len();
        Some(Token::Code(written.trim_matches(QUOTES).to_owned()))
    }

    fn number(&mut self) -> Result<Token, Box<Error>> {
        let start = self.at;
        let digits = self.eat_while(|c| c.is_ascii_digit() || c == '_');
        let mut after = self.rest().chars();
        if after.next() == Some('.') && after.next().is_some_and(|c| c.is_ascii_digit()) {
            self.eat(".");
            self.eat_while(|c| c.is_ascii_digit());
            return Err(Error::new(self.since(start), "there are no decimals")
                .hint("write an exact fraction, such as `3/2`"));
        }
        self.integer(start, &digits.replace('_', ""))
            .map(Token::Number)
    }

    fn superscript(&mut self) -> Result<Token, Box<Error>> {
        let start = self.at;
        let sign = if self.eat("⁻") { "-" } else { "" };
        let digits = self.eat_while(|c| RAISED_DIGITS.contains(&c));
        if digits.is_empty() {
            return Err(Error::new(self.since(start), "this exponent has no digits")
                .hint("write a power as `2^-k`"));
        }
        let plain: String = sign.chars().chain(digits.nfkc()).collect();
        self.integer(start, &plain).map(Token::Superscript)
    }

    fn integer(&self, start: usize, digits: &str) -> Result<i64, Box<Error>> {
        digits.parse().map_err(|_| {
            Error::new(self.since(start), "this number is too large")
                .hint("integers run up to 2^63 - 1, about 9.2·10^18")
        })
    }

    fn word(&mut self) -> Token {
        let written = self.eat_while(|c| is_letter(c) || matches!(c, '0'..='9' | '_' | '₀'..='₉'));
        // A PDF's italic letters and lowered digits are the plain ones.
        let word: String = written.nfkc().collect();
        match KEYWORDS.iter().find(|(keyword, _)| *keyword == word) {
            Some((_, token)) => token.clone(),
            None if word == "P_1" || word == "P_2" => Token::Name(word.replace('_', "")),
            None => Token::Name(word),
        }
    }

    fn latex(&mut self, start: usize) -> Result<Option<Token>, Box<Error>> {
        let command = self.eat_while(|c| c.is_ascii_alphabetic());
        if let Some((_, token)) = LATEX_SIGNS.iter().find(|(name, _)| *name == command) {
            Ok(Some(token.clone()))
        } else if LATEX_NAMES.contains(&command) {
            Ok(Some(Token::Name(command.to_owned())))
        } else if LATEX_LAYOUT.contains(&command) {
            Ok(None)
        } else if LATEX_FONTS.contains(&command) && !self.in_font && self.eat("{") {
            self.in_font = true;
            Ok(None)
        } else {
            let message = format!("the LaTeX command `\\{command}` is not understood");
            Err(Error::new(self.since(start), message)
                .hint("write it with the words and signs of docs/language.md"))
        }
    }
}

/// Space of any width, and the dollar signs around pasted LaTeX.
fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '$' | '\u{200b}' | '\u{2060}' | '\u{feff}')
}

/// Raised letters are exponents: as letters they would turn `2ⁿ` into `2n`.
fn is_raised(c: char) -> bool {
    matches!(c, 'ª' | 'º' | '\u{2b0}'..='\u{2ff}' | '\u{1d2c}'..='\u{1dbf}' | '\u{2070}'..='\u{207f}' | '\u{2c7d}')
}

fn is_letter(c: char) -> bool {
    c.is_alphabetic() && !is_raised(c)
}

//! Text to tokens: typed by hand, pasted from a PDF, or pasted as LaTeX.

use modnim_solver::{Settings, TUNED};
use unicode_normalization::UnicodeNormalization;

use crate::error::{Error, Span};
use crate::mistakes;
use crate::token::{
    KEYWORDS, LATEX_FONTS, LATEX_GAPS, LATEX_LAYOUT, LATEX_NAMES, LATEX_SIGNS, NUMBER_SETS, SIGNS,
    Token,
};

const RAISED_DIGITS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

/// The characters that draw a stroke through another. A PDF has them before it or after it.
const STROKES: [char; 3] = ['\u{338}', '\u{337}', '\u{20d2}'];

type Lexed<T = Token> = Result<T, Box<Error>>;

/// Splits `text` into tokens, the last of which is [`Token::End`].
pub(crate) fn tokens(source: usize, text: &str) -> Lexed<Vec<(Token, Span)>> {
    let (start, end) = (text.trim_end().len(), text.len());
    let mut tokens = tokens_within(
        text,
        Span {
            source,
            start: 0,
            end,
        },
    )?;
    tokens.push((Token::End, Span { source, start, end }));
    Ok(tokens)
}

/// The tokens of a part of `text`.
pub(crate) fn tokens_within(text: &str, part: Span) -> Lexed<Vec<(Token, Span)>> {
    let mut lexer = Lexer {
        source: part.source,
        text: &text[..part.end],
        at: part.start,
        fonts: 0,
    };
    let mut tokens: Vec<(Token, Span)> = Vec::new();
    while let Some(next) = lexer.next(&tokens)? {
        tokens.push(next);
    }
    Ok(tokens)
}

#[derive(Clone, Copy)]
struct Lexer<'a> {
    source: usize,
    text: &'a str,
    at: usize,
    /// How many `\text{…}` are open. Their closing braces are no tokens.
    fonts: usize,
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

    /// The command after a backslash, if one comes next.
    fn command(&self) -> Option<&'a str> {
        let mut ahead = *self;
        let is_command = ahead.eat("\\");
        Some(ahead.eat_while(|c| c.is_ascii_alphabetic())).filter(|_| is_command)
    }

    /// Passes over all that means nothing.
    fn skip(&mut self) {
        loop {
            self.eat_while(is_blank);
            let command = self.command().unwrap_or_default();
            if self.fonts > 0 && self.eat("}") {
                self.fonts -= 1;
            } else if LATEX_LAYOUT.contains(&command) {
                self.at += 1 + command.len();
            } else if !LATEX_GAPS.iter().any(|gap| self.eat(gap)) {
                return;
            }
        }
    }

    /// The next token, with any stroke through it.
    fn next(&mut self, earlier: &[(Token, Span)]) -> Lexed<Option<(Token, Span)>> {
        self.skip();
        let mut start = self.at;
        let special = match earlier {
            [.., (Token::In | Token::NotIn, _)] => self.number_set(),
            [.., (Token::Name(name), _), (Token::Open, _)] => self.code(name),
            _ => None,
        };
        if let Some(token) = special {
            return Ok(Some((token, self.since(start))));
        }
        while let Some(font) = self.command().filter(|font| LATEX_FONTS.contains(font)) {
            self.at += 1 + font.len();
            self.eat_while(is_blank);
            self.fonts += usize::from(self.eat("{"));
            self.skip();
            start = self.at;
        }
        let mut strokes = self.strokes();
        if strokes > 0 {
            self.skip();
        }
        let is_tex_stroke = self.command() == Some("not");
        let mut token = self.token()?;
        if is_tex_stroke {
            // Before anything but a sign it is the word `not`.
            let mut ahead = *self;
            ahead.skip();
            if let Ok(Some(sign)) = ahead.token()
                && can_be_struck(&sign)
            {
                (*self, token, strokes) = (ahead, Some(sign), strokes + 1);
            }
        }
        if token.as_ref().is_some_and(can_be_struck) {
            strokes += self.strokes();
        }
        let span = self.since(start);
        if strokes == 0 {
            return Ok(token.map(|token| (token, span)));
        }
        match token.as_ref().and_then(Token::struck_through) {
            Some(struck) if strokes == 1 => Ok(Some((struck, span))),
            _ if token.as_ref().is_some_and(is_arrow) => Err(Error::new(
                span,
                "an arrow with a stroke through it is ambiguous",
            )
            .hint(mistakes::STRUCK_ARROW)),
            _ => Err(Error::new(span, "it is not clear what this stroke negates")
                .hint("type the sign anew as `≠`, `∉`, `≢` or `∤`, or write `not (…)`")),
        }
    }

    fn strokes(&mut self) -> usize {
        self.eat_while(|c| STROKES.contains(&c)).chars().count()
    }

    /// `ℕ`, `\mathbb{Z}_{>0}` or the like, if it comes next.
    fn number_set(&mut self) -> Option<Token> {
        let mut ahead = *self;
        let (mut plain, mut braces, mut found) = (String::new(), 0, None);
        let is_latex = ahead.eat("\\mathbb");
        for c in ahead.rest().chars().take(24) {
            ahead.at += c.len_utf8();
            match c {
                '{' => braces += 1,
                '}' => braces -= 1,
                'N' if is_latex => plain.push('ℕ'),
                'Z' if is_latex => plain.push('ℤ'),
                '\\' | ' ' => continue,
                _ => plain.push(c),
            }
            let is_spelled = |(spellings, _): &&(&[&str], _)| spellings.contains(&&*plain);
            if let (0, Some(&(_, set))) = (braces, NUMBER_SETS.iter().find(is_spelled)) {
                found = Some((set, ahead.at));
            }
        }
        let set;
        (set, self.at) = found?;
        Some(Token::Numbers(set))
    }

    /// Reads one token, unless the text has ended.
    fn token(&mut self) -> Lexed<Option<Token>> {
        let Some(first) = self.rest().chars().next() else {
            return Ok(None);
        };
        if first.is_ascii_digit() {
            self.number().map(Some)
        } else if is_letter(first) {
            Ok(Some(self.word()))
        } else if first == '⁻' || RAISED_DIGITS.contains(&first) {
            self.superscript().map(Some)
        } else {
            self.sign(first).map(Some)
        }
    }

    fn sign(&mut self, first: char) -> Lexed {
        let (start, command) = (self.at, self.command().unwrap_or_default());
        for (spellings, hint) in mistakes::SIGNS {
            // `\sum` is not the start of `\summit`.
            let mut whole = spellings.iter().filter(|sign| sign.len() > command.len());
            if let Some(sign) = whole.find(|sign| self.eat(sign)) {
                let message = format!("`{sign}` is not part of the language");
                return Err(Error::new(self.since(start), message).hint(*hint));
            }
        }
        if let Some((_, token)) = SIGNS.iter().find(|(sign, _)| self.eat(sign)) {
            return Ok(token.clone());
        }
        self.at += first.len_utf8();
        let hint = match first {
            '\\' => return self.latex(start),
            '!' => {
                "write `not` to negate, or `!=` for \"differs from\"; a factorial goes under `[define]`"
            }
            '.' if self.rest().chars().all(is_blank) => "leave out the full stop at the end",
            '.' => "write `*` to multiply, `1..9` for a range, and `1/2` for a fraction",
            _ if is_raised(first) => "write a power as `2^k`",
            _ => "write it with the words and signs of docs/language.md",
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

    fn number(&mut self) -> Lexed {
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

    fn superscript(&mut self) -> Lexed {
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

    fn integer(&self, start: usize, digits: &str) -> Lexed<i64> {
        digits.parse().map_err(|_| {
            Error::new(self.since(start), "this number is too large")
                .hint("integers run up to 2^63 - 1, about 9.2·10^18")
        })
    }

    fn word(&mut self) -> Token {
        let is_accent = |c| matches!(c, '\u{300}'..='\u{333}');
        let written = self.eat_while(|c| {
            is_letter(c) || is_accent(c) || matches!(c, '0'..='9' | '_' | '₀'..='₉')
        });
        // A PDF's italic letters and lowered digits are the plain ones.
        let mut word: String = written.nfkc().collect();
        if word.ends_with('_') {
            word += self.braced_subscript().unwrap_or_default();
        }
        match KEYWORDS.iter().find(|(keyword, _)| *keyword == word) {
            Some((_, token)) => token.clone(),
            None if word == "P_1" || word == "P_2" => Token::Name(word.replace('_', "")),
            None => Token::Name(word),
        }
    }

    /// The `12` of `a_{12}`.
    fn braced_subscript(&mut self) -> Option<&'a str> {
        let mut ahead = *self;
        let subscript = ahead
            .eat("{")
            .then(|| ahead.eat_while(|c| c.is_ascii_alphanumeric()))?;
        ahead.eat("}").then(|| {
            *self = ahead;
            subscript
        })
    }

    fn latex(&mut self, start: usize) -> Lexed {
        let command = self.eat_while(|c| c.is_ascii_alphabetic());
        if let Some((_, token)) = LATEX_SIGNS.iter().find(|(name, _)| *name == command) {
            return Ok(token.clone());
        }
        let Some((_, name)) = LATEX_NAMES.iter().find(|(name, _)| *name == command) else {
            let message = format!("the LaTeX command `\\{command}` is not understood");
            return Err(Error::new(self.since(start), message)
                .hint("write it with the words and signs of docs/language.md"));
        };
        if command == "nu" && self.eat("_") {
            let braced = self.braced_subscript();
            let base = braced.unwrap_or_else(|| self.eat_while(|c| c.is_ascii_alphanumeric()));
            return Ok(Token::Name(format!("{name}_{base}")));
        }
        Ok(Token::Name((*name).to_owned()))
    }
}

fn can_be_struck(token: &Token) -> bool {
    token.struck_through().is_some() || is_arrow(token)
}

fn is_arrow(token: &Token) -> bool {
    matches!(token, Token::Implies | Token::ImpliedBy | Token::Iff)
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

//! Users' words and formulas, set in type. The text of the page stays what they typed.

use maud::{Markup, html};

use modnim_text::verdict::one_line;

/// How the style sheet shows these. Longer ones come first.
const SIGNS: [(&str, &str); 7] = [
    ("<=>", "⇔"),
    ("=>", "⇒"),
    ("<=", "≤"),
    (">=", "≥"),
    ("!=", "≠"),
    ("==", "="),
    ("-", "−"),
];

/// An expression, with its one-letter names in italics.
pub(super) fn formula(typed: &str) -> Markup {
    let line = one_line(typed);
    let mut rest = &*line;
    let pieces = std::iter::from_fn(|| {
        let first = rest.chars().next()?;
        let sign = SIGNS
            .iter()
            .find(|(spelling, _)| rest.starts_with(spelling));
        let word = rest
            .find(|c: char| !c.is_alphanumeric() && c != '_')
            .unwrap_or(rest.len());
        let length = match sign {
            Some((spelling, _)) => spelling.len(),
            None if first.is_alphabetic() => word,
            None => first.len_utf8(),
        };
        let piece;
        (piece, rest) = rest.split_at(length);
        Some(match sign {
            Some((_, shown)) => html! { span data-sign=(shown) { span { (piece) } } },
            None if length == 1 && first.is_alphabetic() && !matches!(first, 'P' | 'N') => {
                html! { var { (piece) } }
            }
            None => html! { (piece) },
        })
    });
    html! { span.formula { @for piece in pieces { (piece) } } }
}

/// A long expression, with its lines broken where its author broke them.
pub(super) fn formula_in_lines(typed: &str) -> Markup {
    let lines = typed.lines().filter(|line| !line.trim().is_empty());
    html! { @for line in lines { span.line { (formula(line)) } " " } }
}

/// Free text. A blank line starts a paragraph, and a line that starts with `- ` an item.
pub(super) fn paragraphs(text: &str) -> Markup {
    let lines = Vec::from_iter(text.lines().map(str::trim));
    let is_item = |line: &str| line.starts_with("- ");
    let blocks =
        lines.chunk_by(|above, line| !above.is_empty() && !is_item(line) && !line.is_empty());
    html! {
        @for block in blocks.filter(|block| !block[0].is_empty()) {
            p.item[is_item(block[0])] { (one_line(&block.join(" "))) }
        }
    }
}

/// A line of a report, in which backticks hold expressions.
pub(super) fn sentence(line: &str) -> Markup {
    html! {
        @for (index, part) in line.split('`').enumerate() {
            @if index % 2 == 1 { (formula(part)) } @else { (part) }
        }
    }
}

/// `184,032`.
pub(super) fn grouped(count: u64) -> String {
    let digits = count.to_string();
    let groups = digits.as_bytes().rchunks(3).rev();
    Vec::from_iter(groups.map(String::from_utf8_lossy)).join(",")
}

/// `184,032 points`.
pub(super) fn many(count: u64, noun: &str) -> String {
    let plural = if count == 1 { "" } else { "s" };
    format!("{} {noun}{plural}", grouped(count))
}

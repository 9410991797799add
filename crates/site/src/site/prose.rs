//! Mathematics and users' words, set in type.

use maud::{Markup, PreEscaped, html};
use modnim_text::theorem::{Math, Piece};
use modnim_text::verdict::one_line;

pub(super) fn math(math: &Math) -> Markup {
    html! {
        @for piece in &math.0 {
            @match piece {
                Piece::Words(text) | Piece::Number(text) | Piece::Name(text) => (text),
                Piece::Variable(name) => var { (name) },
                Piece::Sign(sign) => (sign.text.replace("mod ", "mod\u{a0}")),
                Piece::Above(script) => sup { (unbroken(script)) },
                Piece::Below(script) => sub { (unbroken(script)) },
                Piece::Typed(typed) => code { (typed) },
            }
        }
    }
}

/// A script stays on one line if it can. Its tags have no attributes, and so no spaces.
fn unbroken(script: &Math) -> Markup {
    PreEscaped(math(script).0.replace(' ', "\u{a0}"))
}

/// Free text. A blank line starts a paragraph, a line that starts with `- ` an item, and backticks
/// hold code. `page_of` gives the address for the name of a conjecture file.
pub(super) fn paragraphs(text: &str, page_of: &dyn Fn(&str) -> Option<String>) -> Markup {
    let lines = Vec::from_iter(text.lines().map(str::trim));
    let is_item = |line: &str| line.starts_with("- ");
    let blocks =
        lines.chunk_by(|above, line| !above.is_empty() && !is_item(line) && !line.is_empty());
    html! {
        @for block in blocks.filter(|block| !block[0].is_empty()) {
            @let line = one_line(&block.join(" "));
            @let parts = Vec::from_iter(line.split('`'));
            p.item[is_item(block[0])] {
                @for (index, part) in parts.iter().enumerate() {
                    @match (index % 2, index + 1 == parts.len()) {
                        (0, _) => (linked(part, page_of)),
                        (_, false) => code { (linked(part, page_of)) },
                        (_, true) => { "`" (linked(part, page_of)) }
                    }
                }
            }
        }
    }
}

fn linked(text: &str, page_of: &dyn Fn(&str) -> Option<String>) -> Markup {
    html! {
        @for word in text.split_inclusive([' ', '(']) {
            @let (name, rest) = word.split_at(word.rfind(".toml").map_or(0, |at| at + ".toml".len()));
            @match (!name.is_empty()).then(|| page_of(name)).flatten() {
                Some(address) => { a href=(address) { (name) } (rest) }
                None => (word),
            }
        }
    }
}

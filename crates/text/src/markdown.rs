//! Users' text in GitHub's Markdown, so that it shows as it was typed.

use crate::verdict::one_line;

/// `text` as plain words on one line: for a paragraph, a heading, a list item or a table's cell.
pub fn text(text: &str) -> String {
    let line = one_line(text);
    // Only at the start can these open a list or underline a heading.
    let digits = line.bytes().take_while(u8::is_ascii_digit).count();
    let is_number = line.parse::<i128>().is_ok();
    let mut escaped = String::with_capacity(line.len());
    let mut written = 0;
    for (at, c) in line.char_indices() {
        if at < written {
            continue;
        }
        // GitHub makes its links after it has read the backslashes, but not in code.
        if let Some(reference) = reference(&line[at..]) {
            escaped.extend(["`", reference, "`"]);
            written = at + reference.len();
            continue;
        }
        let after = line[at + c.len_utf8()..].chars().next();
        let is_markup = match c {
            '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '&' | '|' | '~' | '$' | '#' | '@' => {
                true
            }
            '-' | '+' | '=' => at == 0 && !is_number,
            '.' | ')' => at == digits && at > 0 && matches!(after, None | Some(' ')),
            // `:smile:`, and links.
            ':' => !matches!(after, None | Some(' ')),
            _ => false,
        };
        if is_markup {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

/// The start of `text`, if GitHub would take it for a person or an issue: `@name`, `#12`, `GH-12`.
fn reference(text: &str) -> Option<&str> {
    let is_reference = match text.as_bytes() {
        [b'@', next, ..] => next.is_ascii_alphanumeric(),
        [b'#', next, ..] | [b'G' | b'g', b'H' | b'h', b'-', next, ..] => next.is_ascii_digit(),
        _ => false,
    };
    let is_part = |c: char| c.is_ascii_alphanumeric() || "@#-/".contains(c);
    is_reference
        .then(|| text.split(|c| !is_part(c)).next())
        .flatten()
}

/// `text` as code on one line, outside a table.
pub fn code(text: &str) -> String {
    let line = one_line(text);
    let longest = line.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest + 1);
    let gap = if longest > 0 || line.is_empty() {
        " "
    } else {
        ""
    };
    format!("{fence}{gap}{line}{gap}{fence}")
}

/// `text` as code in a table's cell, where a bar would end the cell even inside backticks.
pub fn code_in_cell(text: &str) -> String {
    code(text).replace('|', "\\|")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_is_escaped_and_plain_words_are_not() {
        for (typed, written) in [
            (
                "</script> & $x_1$ | =1+1",
                r"\</script\> \& \$x\_1\$ \| =1+1",
            ),
            ("Γ(1, a; 3a-1): N, mostly.", "Γ(1, a; 3a-1): N, mostly."),
            ("1. one\n# two", r"1\. one \# two"),
            ("- [x](y) *z* :tada:", r"\- \[x\](y) \*z\* \:tada:"),
            ("-12", "-12"),
            ("@org/team, a/b#12, GH-3", "`@org/team`, a/b`#12`, `GH-3`"),
            ("`@a@b` @ #x", r"\``@a@b`\` \@ \#x"),
            ("1..9", "1..9"),
        ] {
            assert_eq!(text(typed), written);
        }
    }

    #[test]
    fn code_cannot_be_closed_from_inside() {
        assert_eq!(code("a <=> b"), "`a <=> b`");
        assert_eq!(code("`P`\n``"), "``` `P` `` ```");
        assert_eq!(code_in_cell("a | b"), r"`a \| b`");
    }
}

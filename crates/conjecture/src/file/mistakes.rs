//! The mistakes that people make in TOML, each with its cause.

use modnim_language::{is_latex_command, nearest};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::Origin;
use super::format::{File, Strategy, keys};
use crate::diagnostic::Diagnostic;

const SINGLE_QUOTES: &str = "TOML reads a backslash between double quotes as an escape: put the text in single quotes, as in 'n \\neq 3'";

/// Explains why the text is not TOML.
pub(super) fn syntax(origin: &Origin, error: &toml::de::Error) -> Diagnostic {
    let text = &*origin.text;
    let bytes = error.span().unwrap_or(0..0);
    let at = text.floor_char_boundary(bytes.start);
    let start = text[..at].rfind('\n').map_or(0, |newline| newline + 1);
    let line = text[start..].lines().next().unwrap_or_default();
    let (key, value) = line.split_once('=').unwrap_or((line, ""));

    if let Some((offset, quote)) = line.match_indices(['“', '”', '„', '‘', '’']).next() {
        let bytes = start + offset..start + offset + quote.len();
        return origin.error(
            bytes,
            "TOML does not take curly quotes",
            "type a straight quote, \", at both ends",
        );
    }
    let hint = if text.contains('\0') {
        "the file holds zero bytes, as UTF-16 does: save it as UTF-8"
    } else if line.trim_start().starts_with("```") {
        "remove the lines of backticks: they are Markdown, copied along with the file"
    } else if error.message().contains("duplicate") {
        "give each key once; join two claims with `and`"
    } else if line.contains('\\') {
        SINGLE_QUOTES
    } else if !value.is_empty() && at <= start + key.len() {
        "put a key with brackets or other letters than a to z in quotes: \"f(x, y)\" = \"…\""
    } else if !value.is_empty() && !value.contains(['"', '\'']) {
        "put the value in quotes: n = \"1..20\""
    } else {
        "each line is `key = \"value\"`; a text of several lines goes between \"\"\" and \"\"\""
    };
    origin.error(bytes, error.message().trim(), hint)
}

/// Refuses what TOML would take in another sense than the writer's.
pub(super) fn check(origin: &Origin, file: &DeTable) -> Result<(), Diagnostic> {
    let top = keys::<File>();
    known_keys(origin, file, &top)?;
    for (name, value) in file {
        swallowed_latex(origin, value)?;
        let is_names = |names: &[Spanned<DeValue>]| {
            !names.is_empty() && names.iter().all(|name| name.get_ref().is_str())
        };
        if name.get_ref() == "prove"
            && !value.get_ref().is_str()
            && !(value.get_ref().as_array()).is_some_and(|names| is_names(names))
        {
            return Err(origin.error(
                value.span(),
                "`prove` names a parameter",
                "write `prove = \"n\"`, or `prove = [\"x\", \"y\"]` for several",
            ));
        }
        let Some(section) = value.get_ref().as_table() else {
            continue;
        };
        if let Some(key) = section
            .keys()
            // Files may have a parameter or a definition called `rules`.
            .find(|key| key.get_ref() != "rules" && top.iter().any(|top| top == key.get_ref()))
        {
            let message = format!(
                "`{}` stands below `[{}]`, so TOML puts it in that table",
                key.get_ref(),
                name.get_ref()
            );
            let hint = "move the line above the first `[…]` heading, or choose another name";
            return Err(origin.error(key.span(), message, hint));
        }
        if name.get_ref() == "strategy" {
            known_keys(origin, section, &keys::<Strategy>())?;
        }
    }
    match (
        file.keys().find(|key| key.get_ref() == "expect"),
        file.contains_key("claim"),
    ) {
        (Some(expect), false) => Err(origin.error(
            expect.span(),
            "`expect` needs a `claim`",
            "add a `claim`, or remove this line",
        )),
        _ => Ok(()),
    }
}

fn known_keys(origin: &Origin, table: &DeTable, known: &[String]) -> Result<(), Diagnostic> {
    let unknown = table
        .keys()
        .filter(|key| !known.iter().any(|known| known == key.get_ref()));
    let Some(key) = unknown.min_by_key(|key| key.span().start) else {
        return Ok(());
    };
    let name: &str = key.get_ref();
    let is_cut_or_extended =
        |known: &&String| name.len() > 2 && (known.starts_with(name) || name.starts_with(&**known));
    let near = nearest(name, known.iter().map(String::as_str))
        .or(known.iter().find(is_cut_or_extended).map(String::as_str));
    let hint = match near {
        Some(near) => format!("did you mean `{near}`?"),
        None if name.chars().count() == 1 => "a parameter goes under `[range]`".to_owned(),
        None => format!("the keys here are {}", known.join(", ")),
    };
    Err(origin.error(key.span(), format!("unknown key `{name}`"), hint))
}

/// `"\neq"` and `"\times"` are valid TOML, for a newline and a tab with some letters after them.
fn swallowed_latex(origin: &Origin, value: &Spanned<DeValue>) -> Result<(), Diagnostic> {
    let written = origin.text.get(value.span()).unwrap_or_default();
    match value.get_ref() {
        DeValue::Table(table) => table
            .values()
            .try_for_each(|value| swallowed_latex(origin, value)),
        DeValue::Array(items) => items
            .iter()
            .try_for_each(|item| swallowed_latex(origin, item)),
        DeValue::String(_) if written.starts_with('"') => {
            let written = written.replace("\\\\", "  ");
            for (offset, _) in written.match_indices('\\') {
                let mut words = written[offset + 1..].split(|c: char| !c.is_ascii_alphabetic());
                if let Some(command) = words.next().filter(|word| is_latex_command(word)) {
                    let start = value.span().start + offset;
                    let message =
                        format!("TOML takes the start of `\\{command}` for a control character");
                    return Err(origin.error(
                        start..start + command.len() + 1,
                        message,
                        SINGLE_QUOTES,
                    ));
                }
            }
            Ok(())
        }
        _ => Ok(()),
    }
}

//! The argument of a checked certificate, in words, a paragraph to a line. It is read off the
//! certificate and the checker's theorem, and nothing is solved for it.

mod cycle;
mod first_steps;
mod heaps;

pub(super) use cycle::cycle;
pub(super) use heaps::claims;

/// `a, b, c`.
fn list<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    let items = items.into_iter().map(|item| item.to_string());
    Vec::from_iter(items).join(", ").replace('-', "−")
}

/// `1 lap`, `5 laps`.
fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `slope`·`name` + `offset`, as a theorem prints it.
fn linear([slope, offset]: [i128; 2], name: &str) -> String {
    let growth = match slope {
        0 => return list([offset]),
        1 => name.to_owned(),
        -1 => format!("-{name}"),
        _ => format!("{slope}{name}"),
    };
    match offset {
        0 => list([growth]),
        _ => list([format!("{growth}{offset:+}")]),
    }
}

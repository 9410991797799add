//! The argument of a checked certificate, in words, a paragraph to a line. It is read off the
//! certificate and the checker's theorem, and nothing is solved for it.

mod cycle;
mod first_steps;
mod heaps;
mod lemmas;

use modnim_checker::claim::Term;

pub(super) use cycle::cycle;
pub(super) use heaps::claims;

/// `a, b, c`.
pub(super) fn list<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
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

/// A linear term in `names`, as a paper would write it.
pub(super) fn term(term: &Term, names: &[String]) -> String {
    let at = |unit: Option<usize>| {
        let point = Vec::from_iter((0..names.len()).map(|place| u128::from(Some(place) == unit)));
        i128::from(term.linear_value(names, &point).unwrap_or(0))
    };
    let slopes = names
        .iter()
        .enumerate()
        .map(|(place, name)| (at(Some(place)) - at(None), name));
    let growths = slopes
        .filter(|it| it.0 != 0)
        .map(|(slope, name)| linear([slope, 0], name));
    let mut parts = Vec::from_iter(growths);
    parts.extend((at(None) != 0 || parts.is_empty()).then(|| list([at(None)])));
    parts.join("+").replace("+−", "−")
}

/// The same for p·x + q·y.
pub(super) fn combination([p, q]: [i32; 2], [x, y]: &[Term; 2], names: &[String]) -> String {
    term(
        &x.clone().times(p.into()).plus(y.clone().times(q.into())),
        names,
    )
}

//! The OEIS's b-files: a line `n a(n)` for each term, both integers, with n going up by one.

use modnim_conjecture::Diagnostic;

use super::Table;

fn refuse(message: String, hint: &str) -> Result<(), Diagnostic> {
    Err(Diagnostic::new(message).with_hint(hint))
}

/// Refuses a table whose parameter cannot be the index.
pub(super) fn check_indices(table: &Table) -> Result<(), Diagnostic> {
    let [name] = table.conjecture.parameters() else {
        let count = table.conjecture.parameters().len();
        return refuse(
            format!("a b-file has one index, and this table has {count} parameters"),
            "give one `--range` and no `±`, or add `--renumber` to read the table by rows",
        );
    };
    let mut previous = None;
    for cell in &table.cells {
        let Some(index) = cell.point[0].integer() else {
            let value = &cell.point[0];
            return refuse(
                format!("a b-file's index is an integer, and {name} = {value} is not"),
                "give a range such as `1..100`, or add `--renumber` to number the terms from 1",
            );
        };
        if let Some(previous) = previous.replace(index)
            && index.checked_sub(previous) != Some(1)
        {
            return refuse(
                format!(
                    "a b-file skips no index, and {name} = {index} comes after {name} = {previous}"
                ),
                "add `--renumber` to number the terms from 1",
            );
        }
    }
    Ok(())
}

/// Refuses a table that holds anything but integers.
pub(super) fn check_terms(table: &Table) -> Result<(), Diagnostic> {
    if table.has_only_outcomes() {
        return refuse(
            "a b-file holds integers, and outcomes are P and N".to_owned(),
            "add `--grundy`; or, for the numbers n at which it is P, table `n --where 'P(GAME)' --renumber`",
        );
    }
    for cell in &table.cells {
        if let Some(term) = cell.number().filter(|term| term.integer().is_none()) {
            let point = table.conjecture.describe(&cell.point).replace('=', " = ");
            return refuse(
                format!("a b-file holds integers, and the value at {point} is {term}"),
                "make it one with `floor(…)`, `len(…)` or `if … then 1 else 0`",
            );
        }
    }
    Ok(())
}

/// The terms before the first undecided one, which would leave a gap.
pub(super) fn write(table: &Table, renumber: bool) -> String {
    let line = |(place, cell): (i64, &super::Cell)| {
        let index = if renumber {
            place.into()
        } else {
            cell.point[0].clone()
        };
        Some(format!("{index} {}\n", cell.number()?))
    };
    (1..).zip(&table.cells).map_while(line).collect()
}

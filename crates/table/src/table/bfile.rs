//! The OEIS's b-files: a line `n a(n)` for each term, both integers, with n going up by one.

use modnim_conjecture::Diagnostic;

use super::Table;

pub(super) fn check(table: &Table) -> Result<(), Diagnostic> {
    let refuse = |message: String, hint: &str| Err(Diagnostic::new(message).with_hint(hint));
    let conjecture = table.conjecture;
    let [name] = conjecture.parameters() else {
        let count = conjecture.parameters().len();
        return refuse(
            format!("a b-file has one index, and this table has {count} parameters"),
            "give one `--range` and no `±`, and write numbers for the other parameters",
        );
    };
    if table.has_only_outcomes() {
        return refuse(
            "a b-file holds integers, and outcomes are P and N".to_owned(),
            "add `--grundy`, or table `if P(GAME) then 1 else 0`",
        );
    }
    let mut previous = None;
    for cell in &table.cells {
        let Some(index) = cell.point[0].integer() else {
            return refuse(
                format!(
                    "a b-file's index is an integer, and {name} = {} is not",
                    cell.point[0]
                ),
                "give a range such as `1..100`",
            );
        };
        if let Some(previous) = previous.replace(index)
            && index.checked_sub(previous) != Some(1)
        {
            return refuse(
                format!(
                    "a b-file skips no index, and {name} = {index} comes after {name} = {previous}"
                ),
                "number the terms without `by` or `--where`: for even m, write 2k for m and give k a range",
            );
        }
        if let Some(term) = cell.number().filter(|term| term.integer().is_none()) {
            return refuse(
                format!("a b-file holds integers, and the value at {name} = {index} is {term}"),
                "make it one with `floor(…)`, `len(…)` or `if … then 1 else 0`",
            );
        }
    }
    Ok(())
}

/// The terms before the first undecided one, which would leave a gap.
pub(super) fn write(table: &Table) -> String {
    let cells = table.cells.iter();
    cells
        .map_while(|cell| Some(format!("{} {}\n", cell.point[0], cell.number()?)))
        .collect()
}

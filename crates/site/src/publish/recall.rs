//! The table of a slow file, read back from its snapshot.

use modnim_conjecture::{Conjecture, Datum, Entry, Session};
use modnim_snapshot::snapshot::{Cell, Listed, Listing, Snapshot};
use modnim_solver::{Answer, Budget, Outcome};
use modnim_table::table::{MOST_POINTS, Table};

/// An integer, or a list of them.
fn datum(text: &str) -> Option<Datum> {
    let integer = |text: &str| text.parse::<i64>().ok().map(Datum::from);
    match text
        .strip_prefix('[')
        .and_then(|text| text.strip_suffix(']'))
    {
        Some(items) => items.split_terminator(',').map(integer).collect(),
        None => integer(text),
    }
}

fn row(listed: &Listed) -> Option<(Vec<Datum>, Entry)> {
    let point = listed.point.iter().map(|(_, value)| datum(value));
    let entry = match listed.cell {
        Cell::Answer(answer) => Entry::Answer(answer),
        Cell::Value(value) => Entry::Value(datum(value)?),
        _ => return None,
    };
    Some((point.collect::<Option<_>>()?, entry))
}

/// As much of the table as `snapshot` vouches for, from its start. It is empty if the snapshot
/// leaves out N-positions and the points cannot be listed.
pub(super) fn table<'a>(
    session: &mut Session,
    budget: &Budget,
    conjecture: &'a Conjecture,
    snapshot: &Snapshot,
) -> Table<'a> {
    let mut table = Table::excerpt(conjecture, budget);
    let Some(stored) = &snapshot.table else {
        return table;
    };
    let mut rows = stored.rows().map(|listed| row(&listed)).peekable();
    let is_all_listed =
        stored.listing == Listing::EveryPoint || stored.rows().count() as u64 == snapshot.checked;
    if is_all_listed {
        // A list among the parameters of Kotzig's Nim holds steps, and any other holds heaps.
        let mut setter = conjecture.typesetter();
        let game = conjecture
            .statement()
            .game
            .as_ref()
            .map(|game| setter.phrase(game));
        let on_heaps = game.is_some() && setter.notation().iter().all(|it| it.name != "Γ");
        for (point, entry) in rows.map_while(|row| row) {
            table.recall(point, entry, on_heaps);
        }
        return table;
    }
    // The table's memory has room for its outline too.
    let most = table.room().min(MOST_POINTS);
    let outline = session.outline(conjecture, most).ok().flatten();
    let Some(outline) = outline.filter(|it| it.points.len() as u64 == snapshot.checked) else {
        return table;
    };
    for point in outline.points {
        let entry = match rows.peek() {
            Some(Some((listed, _))) if *listed == point => {
                rows.next().flatten().map(|(_, entry)| entry)
            }
            Some(Some((listed, _))) if *listed > point => {
                Some(Entry::Answer(Answer::Outcome(Outcome::N)))
            }
            None if stored.rest.is_none() => Some(Entry::Answer(Answer::Outcome(Outcome::N))),
            _ => None,
        };
        let Some(entry) = entry else { break };
        table.recall(point, entry, outline.on_heaps);
    }
    table
}

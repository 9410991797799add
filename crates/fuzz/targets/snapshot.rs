//! No bytes make the snapshot reader panic, and a snapshot means the same however it was saved.
#![no_main]

use modnim_report::snapshot::Snapshot;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let snapshot = match Snapshot::read(bytes) {
        Ok(snapshot) => snapshot,
        Err(error) => return assert!(!error.to_string().contains(char::is_control)),
    };
    assert!(snapshot.states(&snapshot.statement));
    let rows = Vec::from_iter(snapshot.table.iter().flat_map(|table| table.rows()));
    assert!(rows.len() as u64 <= snapshot.checked);
    for row in rows {
        let text = format!("{}: {}", row.place(), row.cell);
        assert!(!text.contains(char::is_control), "{text:?}");
    }
    let text = String::from_utf8_lossy(bytes);
    let saved = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    assert_eq!(Snapshot::parse(&saved).ok(), Some(snapshot));
});

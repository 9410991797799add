//! Every conjecture that is not slow has its expected verdict and matches its snapshot.

use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use modnim_conjecture::{Conjecture, Options, Session, corpus};
use modnim_report::snapshot::{Recorder, Snapshot};
use modnim_report::verdict::details;

fn conjectures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("conjectures")
}

#[test]
fn conjectures_match_their_snapshots() {
    let files = corpus::files(&conjectures()).unwrap();
    let read = |file: PathBuf| {
        (
            Conjecture::read(&file).unwrap_or_else(|error| panic!("{error}")),
            file,
        )
    };
    let (slow, quick): (Vec<_>, Vec<_>) = files
        .into_iter()
        .map(read)
        .partition(|(conjecture, _)| conjecture.statement().slow);
    assert!(!quick.is_empty());
    for (conjecture, file) in slow {
        println!("left out as slow: {}", file.display());
        let text = std::fs::read_to_string(corpus::snapshot_of(&file).unwrap());
        let text = text.unwrap_or_else(|_| panic!("{} has no snapshot", file.display()));
        if let Some(why) = Snapshot::parse(&text)
            .unwrap()
            .is_behind(conjecture.statement())
        {
            panic!("the snapshot of {} is stale:\n{why}", file.display());
        }
    }

    let mut session = Session::new(Options::default()).unwrap();
    session.prepare(quick.iter().map(|(conjecture, _)| conjecture));
    // Go on past a mismatch, so that one run leaves every pending snapshot.
    let fails = |(conjecture, file): &&(Conjecture, PathBuf)| {
        catch_unwind(AssertUnwindSafe(|| {
            assert_locked_in(&mut session, conjecture, file)
        }))
        .is_err()
    };
    let failed: Vec<_> = quick.iter().filter(fails).map(|(_, file)| file).collect();
    assert!(failed.is_empty(), "these files failed: {failed:#?}");
}

fn assert_locked_in(session: &mut Session, conjecture: &Conjecture, file: &Path) {
    let mut recorder = Recorder::new(conjecture);
    let report = session.tabulate(conjecture, |row| {
        recorder.push(row);
        ControlFlow::Continue(())
    });
    let report = report.unwrap_or_else(|error| panic!("{error}"));
    // Before insta sees it, so that such a result cannot be accepted.
    assert!(
        report.obstacle.is_none() && !report.verdict.contradicts(conjecture.statement().expect),
        "{}: {}\n{}",
        file.display(),
        report.verdict,
        details(conjecture, &report).join("\n"),
    );
    let snapshot = corpus::snapshot_of(file).unwrap();
    insta::with_settings!({
        snapshot_path => snapshot.parent().unwrap(),
        prepend_module_to_snapshot => false,
        omit_expression => true,
    }, {
        insta::assert_snapshot!(snapshot.file_stem().unwrap().to_str().unwrap(), recorder.finish(&report));
    });
}

#[test]
fn no_snapshot_has_lost_its_file() {
    assert_eq!(corpus::orphans(&conjectures()).unwrap(), [] as [PathBuf; 0]);
}

#[test]
fn the_published_schema_is_current() {
    let published = std::fs::read_to_string(conjectures().join("schema.json")).unwrap();
    let advice = "delete conjectures/schema.json; `cargo xtask new NAME` writes it again";
    assert!(
        published.lines().eq(modnim_conjecture::schema().lines()),
        "{advice}"
    );
}

#[test]
fn every_file_points_editors_to_the_schema() {
    let schema = conjectures().join("schema.json").canonicalize().ok();
    for file in corpus::files(&conjectures()).unwrap() {
        let text = std::fs::read_to_string(&file).unwrap();
        let path = text
            .lines()
            .next()
            .and_then(|line| line.strip_prefix("#:schema "));
        let found = path.and_then(|path| file.parent()?.join(path).canonicalize().ok());
        assert_eq!(found, schema, "the `#:schema` line of {}", file.display());
    }
}

//! Whoever upgrades must not find their CI red: the release's files still match its snapshots.
//!
//! `released.tar.gz` is `git archive 533138f conjectures 'snapshots/*.snap'`, and is never made again.

use std::fs;
use std::path::Path;

use modnim_conjecture::{Conjecture, corpus};
use modnim_report::snapshot::{self, Snapshot};

use crate::support::{Project, Run, repository};

#[test]
fn the_conjecture_files_of_the_release_match_its_snapshots() {
    let project = Project::new();
    let archive = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released.tar.gz");
    let mut tar = project.program("tar");
    Run::of(
        tar.args(["-xzf", "-"])
            .stdin(fs::File::open(archive).unwrap()),
    )
    .exits(0);
    let files = corpus::files(&project.path("conjectures")).unwrap();
    assert_eq!(files.len(), 106);

    // A snapshot holds its whole statement. So where today's corpus has the same snapshot, the
    // test of the corpus does the solving, and it is enough that the old file still says that.
    let body = |path: &Path| Some(snapshot::body(&fs::read_to_string(path).ok()?));
    for file in &files[1..] {
        let path = corpus::snapshot_of(file).unwrap();
        let today = repository().join(path.strip_prefix(project.path("")).unwrap());
        let released = body(&path).unwrap();
        let conjecture = Conjecture::read(file).unwrap_or_else(|error| panic!("{error}"));
        let snapshot = Snapshot::parse(&released).unwrap();
        assert_eq!(snapshot.is_behind(conjecture.statement()), None, "{file:?}");
        if body(&today) == Some(released) {
            fs::remove_file(file)
                .and_then(|()| fs::remove_file(path))
                .unwrap();
        }
    }
    // The first file is always left, so there is something to verify.
    project.run(&["verify"]).exits(0);
}

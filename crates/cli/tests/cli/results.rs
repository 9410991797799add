//! `modnim results`, and the page that it keeps current.

use crate::support::{Project, Run, repository};

#[test]
fn the_page_of_results_is_current() {
    let project = Project::new();
    let run = Run::of(project.command(&["results"]).current_dir(repository())).exits(0);
    let page = std::fs::read_to_string(repository().join("docs/results.md")).unwrap();
    assert!(
        page.lines().eq(run.stdout.lines()),
        "docs/results.md is stale: run `cargo xtask results --out docs/results.md`"
    );
}

#[test]
fn each_verdict_comes_with_what_it_covers() {
    let project = Project::new();
    project
        .run(&["results"])
        .exits(2)
        .notes("there is no snapshot");
    let game = "game = 'Γ(1, 3; n)'\n[range]\nn = '2..8 by 2'";
    for (name, top) in [
        (
            "a (1)",
            "title = '</script> & $x_1$ | =1+1'\nclaim = 'N'\nprove = 'n'",
        ),
        (
            "b",
            "claim = 'P => n < 0'\nwhere = 'n > 2'\nstatus = 'theorem'",
        ),
        ("c", "claim = 'P'\nexpect = 'fails'"),
        ("d", ""),
    ] {
        project.write(
            &format!("conjectures/{name}.toml"),
            format!("{top}\n{game}"),
        );
    }
    project.run(&["verify", "--accept"]).exits(0);
    let run = project
        .run(&["results"])
        .exits(0)
        .prints(r"[\</script\> \& \$x\_1\$ \| =1+1](../conjectures/a%20%281%29.toml)")
        .prints("Proved for all n ≥ 2 by 2.")
        .prints("(published theorem)")
        .prints("where `n > 2`: `P => n < 0`")
        .prints("Holds at 3 points in `n = 2..8 by 2`. Note: `P`, the premise of a `=>`, is never")
        .prints("False at `n=2`.")
        .prints("| [Tabled](#tabled) | 1 |");
    project.run(&["results", "--out", "docs/page.md"]).exits(0);
    assert_eq!(project.read("docs/page.md"), run.stdout);

    project.write("snapshots/e.snap", "junk");
    project
        .run(&["results"])
        .exits(2)
        .notes("snapshots/e.snap: it is not a modnim snapshot");
}

//! `modnim results`, and the page that it keeps current.

use crate::support::{Project, Run, is_installed, repository};
use crate::table::TITLE;
use crate::table::latex::compile;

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
fn a_theorem_in_lean_is_named_until_its_file_changes() {
    let project = Project::new();
    let file = "game = 'Γ(1, 2; n)'\nclaim = 'P <=> n in {1, 3, 7}'\nprove = 'n'\nrange.n = '1..9'";
    project.write("conjectures/a.toml", file);
    project.run(&["verify", "--accept"]).exits(0);
    project.run(&["lean", "--out", "out"]).exits(0);
    let root = project.read("out/Theorems.lean");
    let label = root.split('"').nth(1).unwrap().replace(r"\t", "\t");
    project.write(
        "snapshots/lean.tsv",
        format!("{label}\tkernel\tTheorems.a\r\n"),
    );
    project
        .run(&["results"])
        .exits(0)
        .prints("accepted 1 of these as theorems. By `#print axioms`, 1 rest on its kernel alone, and 0")
        .prints("In Lean: `Theorems.a`, by the kernel alone.");

    project.write("conjectures/a.toml", file.replace("<=>", "=>"));
    project.run(&["verify", "--accept"]).exits(0);
    assert!(!project.run(&["results"]).exits(0).stdout.contains("Lean"));

    project.write(
        "snapshots/lean.tsv",
        "\nTheorems.lean:2:0: error: unknown module",
    );
    project.run(&["results"]).exits(2).notes("lean.tsv: line 2");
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
        .prints("For all n ≥ 2 in steps of 2, Γ(1, 3; n) is an N-position.")
        .prints("(published theorem)")
        .prints(r"For n ∈ {2, 4, 6, 8} where n \> 2: if Γ(1, 3; n) is a P-position, then n \< 0.")
        .prints("Computed at 3 points, which proves nothing beyond this range. “Γ(1, 3; n) is a P-position”, the premise of an implication, is never")
        .prints("False at n = 2.")
        .prints("| [Tabled](#tabled) | 1 |");
    project.run(&["results", "--out", "docs/page.md"]).exits(0);
    assert_eq!(project.read("docs/page.md"), run.stdout);

    project.write("snapshots/e.snap", "junk");
    project
        .run(&["results"])
        .exits(2)
        .notes("snapshots/e.snap: it is not a modnim snapshot");
}

const PROVED: &str = "slow = true\ngame = 'Γ(1, 3; n)'\nwhere = 'n < 20'\nclaim = 'P <=> n ≡ 1, 3 (mod 6)'\nprove = 'n'\n[range]\nn = '1..9'";

#[test]
fn a_verdict_counts_only_for_the_statement_that_it_was_reached_for() {
    let project = Project::new();
    project.write("conjectures/a.toml", PROVED);
    project.run(&["verify", "--slow", "--accept"]).exits(0);
    let latex = ["results", "--format", "latex"];
    project
        .run(&["results"])
        .exits(0)
        .prints(r"For all n ≥ 1 where n \< 20");
    project
        .run(&latex)
        .exits(0)
        .prints("\\begin{theorem}\\label{thm:a}\nFor all $n \\ge 1$ where $n < 20$");
    for changed in [&*PROVED.replace("1, 3 (", "1 ("), "claim = '"] {
        project.write("conjectures/a.toml", changed);
        let page = project
            .run(&["results"])
            .exits(1)
            .notes("a.toml has no verdict");
        assert!(!page.prints("## Unsettled").stdout.contains("Proved"));
        assert!(
            !project
                .run(&latex)
                .exits(1)
                .stdout
                .contains(r"\begin{theorem}")
        );
    }
}

#[test]
fn only_what_is_proved_is_a_theorem_and_all_of_it_compiles() {
    let project = Project::new();
    let range = "game = 'take(2; é_1)'\n[rules]\n'take(k; n)' = 'take(k; n - s) for s in 1..k'\n[range]\n'é_1' = '0..9'";
    let top = format!("title = '{TITLE} ]'\nsource = '{TITLE}'");
    project
        .write(
            "conjectures/a 1.toml",
            format!("{top}\nclaim = 'P <=> 3 | é_1'\n{range}"),
        )
        .write(
            "conjectures/a-1.toml",
            format!("claim = 'N'\nexpect = 'fails'\n{range}"),
        )
        .write("conjectures/b.toml", PROVED);
    project.run(&["verify", "--slow", "--accept"]).exits(0);
    let latex = project
        .run(&["results", "--format", "latex"])
        .exits(0)
        .stdout;
    for kind in ["theorem", "computation", "refuted"] {
        assert_eq!(
            latex.matches(&format!("\\begin{{{kind}}}")).count(),
            1,
            "{latex}"
        );
    }
    assert!(latex.contains("a move leads to"), "{latex}");
    if is_installed("pdflatex") {
        compile(&latex);
        let mut corpus = project.command(&["results", "--format", "latex"]);
        compile(&Run::of(corpus.current_dir(repository())).exits(0).stdout);
    }
}

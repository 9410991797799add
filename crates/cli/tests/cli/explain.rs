//! `prove --explain`: what it says is true.

use crate::support::{Project, Run};

fn explain(arguments: &[&str]) -> Run {
    Project::new()
        .run(&[&["prove", "--explain"], arguments].concat())
        .exits(0)
}

/// The table of first moves as a claim, in which a later line overrides an earlier one.
fn first_moves(game: &str, explanation: &str) -> String {
    let (_, table) = explanation
        .split_once("The first move, for all n ≥ 1:\n")
        .unwrap();
    let lines = table.lines().filter(|line| *line != "except that");
    lines.fold("0 == 1".to_owned(), |otherwise, line| {
        let (advice, when) = line.trim().split_once(" if ").unwrap();
        let when = match when.strip_prefix("n = ") {
            Some(values) => format!("n in {{{values}}}"),
            None => when.to_owned(),
        };
        let claim = match advice.strip_prefix("the step ") {
            Some(step) => format!("P(after({game}, [{}]))", step.replace(" wins", "")),
            None if advice == "no step wins" => "P".to_owned(),
            None => format!("N and len(options({game})) == 0"),
        };
        format!("if {when} then ({claim}) else ({otherwise})")
    })
}

#[test]
fn search_agrees_with_the_first_moves() {
    for (game, flags) in [
        ("Γ(1,4;n)", &[][..]),
        ("Γ(2,3;n)", &["--grundy"]),
        ("misere(Γ(2,n-1;n))", &[]),
        ("Γ(2,n;2n+2)", &[]),
        ("Γ(1,2,3;n)", &[]),
    ] {
        let claim = first_moves(game, &explain(&[&[game], flags].concat()).stdout);
        let project = Project::new();
        project.write(
            "a.toml",
            format!("game = '{game}'\nclaim = '{claim}'\n[range]\nn = '1'"),
        );
        let verify = [
            "verify", "a.toml", "--engine", "search", "--range", "n=1..36",
        ];
        project.run(&verify).exits(0).prints("holds");
    }
}

#[test]
fn each_class_has_its_reduction() {
    explain(&["Γ(1,a;4a-1)"]).prints("by the unit 4 to get Γ(1,4;4a−1)");
    explain(&["Γ(2,a;2a+2)"])
        .prints("For a = 2u the game is Γ(2,2u;4u+2).")
        .prints("by 2 to get Γ(1,u;2u+1).")
        .prints("by the unit 2u+3 to get Γ(−1,2;4u+4)");
    explain(&["Γ(a,2a;5a)"])
        .prints("by a to get Γ(1,2;5).")
        .prints("at most 16 cells");
    explain(&["after(Γ(2,n-1;n),[2])"]).prints("are 2, −1, which gives Γ(−1,2;n).");
}

#[test]
fn a_heap_proof_has_its_window_or_its_measure() {
    // The bound of Guy and Smith: 2·71 + 12 + 2.
    explain(&["octal(0.77;n)", "--grundy"]).prints("G(n + 12) = G(n) for 71 ≤ n < 156.");
    explain(&["misere(nim(a,b))"])
        .prints("Every move lowers x1 + x2")
        .prints("which has 4 states")
        .prints("Every position of K has a move")
        .prints("in base 2");
}

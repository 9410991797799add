//! Several columns, renumbered b-files, borrowed rules, and the limits of a run.

use super::table;
use crate::support::Project;

#[test]
fn each_expression_gets_a_column() {
    let three = "Γ(1,2;n) n^2 odd(n) --range n=2..3 --format";
    assert_eq!(
        table(three, &["csv"]).exits(0).stdout,
        "n,\"Γ(1,2;n)\",n^2,odd(n)\n2,N,4,false\n3,P,9,true\n"
    );
    let rows = table(three, &["json"]).exits(0).json();
    assert_eq!(
        rows[1],
        serde_json::json!({ "n": 3, "Γ(1,2;n)": "P", "n^2": 9, "odd(n)": true })
    );
    table(three, &["markdown"])
        .exits(0)
        .prints("|   3 |    **P** |   9 |   true |");
    // Two parameters would otherwise make a grid.
    table("nim(a,b) +a --range a=1 --range b=1..2 --grundy", &[])
        .exits(0)
        .prints("grundy(nim(a,b))  (+a)\n")
        .prints("   1     2                 3     1\n");
    table("n Γ(17,101;10^6) --range k=1 --range n=k", &[])
        .exits(2)
        .notes("`n` is the name of a column");
    table("k+1 Γ(17,101;10^6) --range k=1", &[])
        .exits(3)
        .prints("   1     ?               ?");
    for (arguments, problem) in [
        ("2n 3n --range n=1..3 --format svg", "room for one column"),
        ("2n 3n --range n=1..3 --format bfile", "room for one column"),
        ("2n a.toml --range n=1..3", "a table of its own"),
        ("2n Γ(1,2;3n±1) --range n=1..3", "`±` cannot stand"),
    ] {
        table(arguments, &[]).exits(2).notes(problem);
    }
}

#[test]
fn a_renumbered_b_file_counts_its_terms_from_one() {
    let bfile = |arguments| table(arguments, &["--format", "bfile", "--renumber"]);
    let such_that = bfile("n --range n=1..30 --where P(Γ(1,2;n))");
    assert_eq!(such_that.exits(0).stdout, "1 1\n2 3\n3 7\n");
    let triangle = bfile("10a+b --range a=0..2 --range b=0..a");
    assert_eq!(
        triangle.exits(0).stdout,
        "1 0\n2 10\n3 11\n4 20\n5 21\n6 22\n"
    );
    // Whether 2 is a term is not known, so nor is the number of any later one.
    let gap = bfile("n --range n=1..3 --where P(Γ(17,101;[1,10^6,1][n]))");
    assert_eq!(gap.exits(3).notes("ends before it").stdout, "1 1\n");
    table("n --range n=1..3 --renumber", &[])
        .exits(2)
        .notes("only a b-file");
}

#[test]
fn a_file_lends_its_rules() {
    let project = Project::new();
    project.write(
        "half.toml",
        "[rules]\n'half(n)' = 'half(n - k) for k in 1..n div 2'",
    );
    let run = |first: &str| {
        project.run(&[
            "table",
            first,
            "--rules",
            "half.toml",
            "--range",
            "n=0..8",
            "--where",
            "P(half(n))",
            "--format",
            "csv",
        ])
    };
    assert_eq!(run("n+1").exits(0).stdout, "n,value\n0,1\n1,2\n3,4\n7,8\n");
    run("half.toml").exits(2).notes("has its own rules");
}

#[test]
fn a_picture_that_the_memory_cannot_hold_is_not_drawn() {
    let large = "a*b --range a=1..490 --range b=1..490 --memory 32MiB --format";
    let run = table(large, &["svg"])
        .exits(3)
        .notes("out of memory; nothing was written");
    assert_eq!(run.stdout, "");
    assert_eq!(
        table(large, &["text"]).exits(0).stdout.lines().count(),
        1 + 490 * 490
    );
    table(
        "a*b --range a=1..90 --range b=1..90 --memory 32MiB --format svg",
        &[],
    )
    .exits(0)
    .prints(">8100<");
}

//! `modnim table` in each format. A grid is read back and held against the CSV.

mod columns;
mod grids;
pub mod latex;

use std::ops::ControlFlow;

use modnim_conjecture::{Conjecture, Options, Session};
use modnim_report::table::{Export, Table};
use roxmltree::Document;

use crate::support::{Project, Run, repository};
use grids::{Cells, panels, read_latex, read_markdown, read_svg, read_text};

pub const TITLE: &str = "</script> & $x_1$ | =1+1";
const GRID: &str = "Γ(1,a;n) --range a=2..6 --range n=1..23 --where a<n";
/// The board of the last row is too large for any solver, and `--where` leaves out one point.
const UNDECIDED: &str = "Γ(17,101;n+a) --range n=[2,10^6] --range a=1..3 --where n+a!=4";

/// `modnim table`, with arguments that hold no spaces, and then some that may.
fn table(arguments: &str, more: &[&str]) -> Run {
    let arguments = ["table"].into_iter().chain(arguments.split(' '));
    Project::new().run(&Vec::from_iter(arguments.chain(more.iter().copied())))
}

fn csv(arguments: &str) -> Cells {
    let run = table(arguments, &["--format", "csv"]);
    let rows = run.stdout.lines().skip(1);
    let rows = rows.map(|line| Vec::from_iter(line.split(',').map(String::from)));
    rows.map(|row| ((row[0].clone(), row[1].clone()), row[2].clone()))
        .collect()
}

#[track_caller]
fn assert_every_grid_shows(arguments: &str, code: i32, expected: &Cells) {
    let output = |format| table(arguments, &["--format", format]).exits(code).stdout;
    assert_eq!(&read_markdown(&output("markdown")), expected);
    assert_eq!(&read_latex(&output("latex")), expected);
    assert_eq!(
        &read_svg(panels(&Document::parse(&output("svg")).unwrap())[0]),
        expected
    );
    assert_eq!(&read_text(&output("text")), expected);
}

#[test]
fn every_grid_shows_what_the_csv_does() {
    let expected = csv(GRID);
    assert_eq!(expected.len(), 95);
    assert_every_grid_shows(GRID, 0, &expected);
}

#[test]
fn undecided_and_left_out_points_are_neither_p_nor_n() {
    let mut expected = csv(UNDECIDED);
    assert_eq!(expected.len(), 2);
    expected.extend((1..=3).map(|a| (("1000000".to_owned(), a.to_string()), "?".to_owned())));
    assert_every_grid_shows(UNDECIDED, 3, &expected);
}

#[test]
fn points_that_a_run_never_came_to_are_undecided() {
    let ranges =
        [("a", "2..6"), ("n", "1..23")].map(|(name, range)| (name.to_owned(), range.to_owned()));
    let conjecture = Conjecture::table("Γ(1,a;n)", &ranges, Some("a<n")).unwrap();
    let mut session = Session::new(Options::default()).unwrap();
    let outline = session.outline(&conjecture, 95).unwrap().unwrap();
    assert!(session.outline(&conjecture, 94).unwrap().is_none());
    let mut table = Table::new(&conjecture);
    let first_row = session.tabulate(&conjecture, |row| match row.point[0].integer() {
        Some(2) => {
            table.push(row);
            ControlFlow::Continue(())
        }
        _ => ControlFlow::Break(()),
    });
    assert!(first_row.unwrap().obstacle.is_some());
    table.pad(Table::unsolved(&conjecture, outline));

    let mut expected = csv(GRID);
    for (_, symbol) in expected.iter_mut().filter(|((a, _), _)| a != "2") {
        "?".clone_into(symbol);
    }
    // A narrow terminal folds the grid, and loses nothing.
    for width in [17, 20, 31, 40, 60, 200] {
        let text = table.export(Export::Text { width }).unwrap();
        assert!(
            text.lines().all(|line| line.chars().count() <= width),
            "{text}"
        );
        assert!(!text.contains('\x1b'));
        assert_eq!(read_text(&text), expected, "{text}");
    }
    assert!(table.export(Export::Text { width: 0 }).is_ok());
}

#[test]
fn three_heaps_are_drawn_as_slices() {
    let svg = table("nim(h) --range h=tuples(3,0..4) --format svg", &[])
        .exits(0)
        .prints("h[1] = 4")
        .stdout;
    let document = Document::parse(&svg).unwrap();
    let slices = panels(&document);
    assert_eq!(slices.len(), 5);
    for (first, slice) in slices.into_iter().enumerate() {
        let cells = read_svg(slice);
        assert_eq!(cells.len(), 25);
        for ((second, third), symbol) in cells {
            let xor = first ^ second.parse::<usize>().unwrap() ^ third.parse::<usize>().unwrap();
            assert_eq!(symbol, if xor == 0 { "P" } else { "N" });
        }
    }
}

#[test]
fn the_picture_in_the_manual_is_current() {
    let run = table(
        "Γ(1,a;n) --range a=2..20 --range n=a+1..72 --format svg",
        &[],
    );
    let picture = std::fs::read_to_string(repository().join("docs/images/grid.svg")).unwrap();
    assert_eq!(run.exits(0).stdout.trim_end(), picture.trim_end());
}

#[test]
fn a_list_is_aligned() {
    let run = table("10^n --range n=[1,7]", &[]).exits(0);
    assert_eq!(
        run.stdout,
        "   n     value\n   1        10\n   7  10000000\n"
    );
}

#[cfg(unix)]
#[test]
fn a_long_list_is_streamed() {
    let endless = "modnim table n --range n=1..10^18 | head -2";
    let run = Run::of(Project::new().program("sh").args(["-c", endless]));
    assert_eq!(run.stdout, "   n  value\n   1      1\n");
}

#[test]
fn a_b_file_has_consecutive_integers_and_ends_before_a_gap() {
    let bfile = |arguments| table(arguments, &["--format", "bfile"]);
    assert_eq!(
        bfile("p_count(m,3) --range m=1..4").exits(0).stdout,
        "1 1\n2 8\n3 7\n4 28\n"
    );
    assert_eq!(
        bfile("nim(n+1) --range n=-1..1 --grundy").exits(0).stdout,
        "-1 0\n0 1\n1 2\n"
    );
    let run = bfile("grundy(Γ(17,101;[1,10^6,1][n])) --range n=1..3");
    assert_eq!(
        run.exits(3).notes("n=2").notes("ends before it").stdout,
        "1 0\n"
    );
}

#[test]
fn a_table_that_does_not_suit_its_format_is_refused_before_it_is_solved() {
    // Coming to this game would end the run with another error.
    let game = "Γ(1,2;0)";
    for (arguments, problem) in [
        ("GAME --range n=1..9 --format bfile", "add `--grundy`"),
        ("grundy(GAME) --format bfile", "has 0 parameters"),
        (
            "grundy(GAME) --range a=1..2 --range n=1..2 --format bfile",
            "has 2 parameters",
        ),
        (
            "grundy(GAME) --range n=1..9 --where n!=7 --format bfile",
            "n = 8 comes after n = 6",
        ),
        (
            "grundy(GAME) --range h=heaps(2,1..2) --format bfile",
            "h = [1,1] is not",
        ),
        ("n/2 --range n=2..9 --format bfile", "at n = 3 is 3/2"),
        (
            "n --range n=1..5 --where P(Γ(1,2;n)) --format bfile",
            "n = 3 comes after n = 1",
        ),
        ("GAME --format svg", "needs a parameter"),
        (
            "GAME --range n=1..10001 --format svg",
            "at most 10000 points",
        ),
        (
            "GAME --range a=1..2 --range n=1..2001 --format svg",
            "2000 rows or columns",
        ),
        (
            "GAME --range a=1..1500 --range n=a --format svg",
            "2000000 cells",
        ),
        (
            "GAME --range k=1..501 --range a=1 --range n=1 --format svg",
            "500 slices",
        ),
        (
            "GAME --range n=1..20001 --format latex",
            "takes 20000 points",
        ),
        (
            "GAME --range n=1..10^18 --format markdown",
            "takes 20000 points",
        ),
        (
            "GAME --range n=1..9 --format svg --shard 0/2",
            "needs the whole table",
        ),
        (
            "GAME --range n=1..9 --format csv --title x",
            "no place for a title",
        ),
    ] {
        let run = table(&arguments.replace("GAME", game), &[]);
        assert_eq!(
            run.exits(2).notes(problem).notes("help:").stdout,
            "",
            "{arguments}"
        );
    }
}

#[test]
fn a_conjecture_file_is_tabled_without_its_claim() {
    let project = Project::new();
    let file = "title = 'Two steps'\ngame = 'Γ(1,b;n)'\nwhere = 'odd(n) or n = 2'\nclaim = 'grundy = 7'\nprove = 'n'\n\
        [define]\nb = '2'\n[range]\nn = '1..99'";
    project
        .write("é a.toml", file)
        .write("bare.toml", "claim = 'true'");
    let run = project.run(&["table", "é a.toml", "--range", "n=1..4", "--where", "n > 1"]);
    assert_eq!(
        run.exits(0).stdout,
        "Two steps\n\n   n  outcome  grundy\n   2        N       1\n   3        P       0\n"
    );
    project
        .run(&["table", "é a.toml", "--range", "k=1"])
        .exits(2)
        .notes("no parameter `k`");
    project
        .run(&["table", "bare.toml"])
        .exits(2)
        .notes("has no table");
}

const ODD_GAME: &str = "Γ(1, a_1; 2^2*a_1±1)";
const ODD_WHERE: &str = "a_1 % 7 not in {0} and a_1 ≡ 1 (mod 2)";

fn odd_table(title: &str, format: &str) -> Run {
    let rest = [
        "--range", "a_1=1..5", "--where", ODD_WHERE, "--title", title, "--format", format,
    ];
    Project::new()
        .run(&[&["table", ODD_GAME], &rest[..]].concat())
        .exits(0)
}

#[test]
fn text_stays_text_in_svg_and_markdown() {
    let subject = format!("{ODD_GAME} for a_1 = 1..5 where {ODD_WHERE}");
    let svg = odd_table(&format!("{TITLE}\u{7}\n]]>\u{ffff}"), "svg").stdout;
    let document = Document::parse(&svg).unwrap();
    let texts = document
        .descendants()
        .filter(|node| node.has_tag_name("text"));
    let shown = Vec::from_iter(texts.filter_map(|node| node.text())).join(" ");
    assert!(
        shown.starts_with(&format!("{TITLE} ]]>\u{fffd} {subject}")),
        "{shown}"
    );

    odd_table(TITLE, "markdown")
        .prints(r"### \</script\> \& \$x\_1\$ \| =1+1")
        .prints(&format!("\n`{subject}`\n"))
        .prints(r"| sign \\ a\_1 |");
}

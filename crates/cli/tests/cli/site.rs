//! `modnim report`: what the pages say, what becomes of other files, and the site in Chromium.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Project, Run, is_installed};
use crate::table::TITLE;

const PROVED: &str = "status = 'theorem'\ngame = 'Γ(1,3;n)'\nclaim = 'P <=> n ≡ 1, 3 (mod 6)'\nprove = 'n'\n[range]\nn = '1..30'";
const HOLDS: &str = "game = 'Γ(1,2;n)'\nclaim = 'P <=> n in {1, 3, 7}'\n[range]\nn = '1..30'";
const FALSE: &str = "game = 'Γ(1,2;n)'\nclaim = 'P <=> n in {1, 3}'\n[range]\nn = '1..30'";
const OUT_OF_REACH: &str = "game = 'Γ(17,101;n)'\nclaim = 'P or N'\n[range]\nn = [3, 1000000]";

fn report(project: &Project, more: &[&str]) -> Run {
    project.run(&[&["report", "--out", "site", "--atlas", "9"], more].concat())
}

/// What a page says, without its tags.
fn words(project: &Project, page: &str) -> String {
    let html = project.read(&format!("site/{page}.html"));
    let (_, body) = html.split_once("<main>").unwrap();
    let texts = body
        .split('<')
        .filter_map(|tag| Some(tag.split_once('>')?.1));
    String::from_iter(texts)
        .replace("&lt;", "<")
        .replace("&gt;", ">")
        .replace("&amp;", "&")
}

#[track_caller]
fn assert_says(project: &Project, page: &str, said: &[&str], unsaid: &[&str]) {
    let words = words(project, page);
    for (texts, is_said) in [(said, true), (unsaid, false)] {
        for text in texts {
            assert_eq!(words.contains(text), is_said, "{text:?} in:\n{words}");
        }
    }
}

#[test]
fn a_new_users_one_file_makes_a_site() {
    let project = Project::new();
    project.run(&["new", "mine"]).exits(0);
    report(&project, &[])
        .exits(0)
        .prints("wrote 3 pages; open site/index.html");
    assert_says(&project, "index", &["1 statement."], &["fails"]);
    assert_says(
        &project,
        "claims/mine",
        &["modnim verify conjectures/mine.toml"],
        &[],
    );
    assert!(!project.path("snapshots").exists());
}

#[test]
fn each_verdict_has_its_words_and_its_exit_code() {
    let project = Project::new();
    let add = |name: &str, file: &str, code| {
        project.write(&format!("conjectures/{name}.toml"), file);
        report(&project, &[]).exits(code)
    };
    add("proved", PROVED, 0);
    assert_says(
        &project,
        "claims/proved",
        &["true for all n ≥ 1.", "Published as a theorem"],
        &[],
    );
    add("holds", HOLDS, 0);
    assert_says(
        &project,
        "claims/holds",
        &["holds", "30 points", "n = 1..30"],
        &["proved", "for all"],
    );
    add("refuted", &format!("expect = 'fails'\n{FALSE}"), 0);
    let said = [
        "false at n = 7",
        "expected N, and Γ(1,2;7) is P",
        "the claim is false",
    ];
    assert_says(&project, "claims/refuted", &said, &["unexpected", "holds"]);
    add("open", OUT_OF_REACH, 3).notes("open.toml: first undecided at n=1000000");
    assert_says(
        &project,
        "claims/open",
        &["undecided", "1000000?"],
        &["holds", "is true"],
    );
    add("false", FALSE, 1).notes("false.toml: the verdict is `fails`");
    assert_says(&project, "claims/false", &["fails unexpected"], &[]);
    add("broken", "game = 'Γ(1,2;'", 2).notes("broken.toml");
    assert_says(&project, "claims/broken", &["error"], &["holds"]);
    assert_says(
        &project,
        "index",
        &["6 statements", "false at n = 7", "1 point decided"],
        &[],
    );
}

#[test]
fn a_slow_file_shows_only_the_snapshot_of_its_own_statement() {
    let project = Project::new();
    let slow = format!("slow = true\n{HOLDS}");
    let check = |file: &str, said: &[&str], unsaid: &[&str]| {
        project.write("conjectures/slow.toml", file);
        report(&project, &[])
            .exits(0)
            .notes("slow.toml is slow and was not run");
        assert_says(&project, "index", said, unsaid);
        assert_says(&project, "claims/slow", said, unsaid);
    };
    check(&slow, &["not run"], &["holds"]);
    project.run(&["verify", "--slow", "--accept"]).exits(0);
    check(
        &slow,
        &["holds from its snapshot", "30 points"],
        &["no verdict"],
    );
    for (old, new) in [
        ("1..30", "1..31"),
        (", 7", ""),
        ("Γ(1,2", "Γ(1,3"),
        ("[range]", "prove = 'n'\n[range]"),
    ] {
        check(
            &slow.replace(old, new),
            &["not run"],
            &["holds", "proved", "30 points"],
        );
    }
    project.write("snapshots/slow.snap", "verdict: holds");
    check(&slow, &["not run"], &["holds"]);
    report(&project, &["--slow"]).exits(0);
    assert_says(&project, "claims/slow", &["holds"], &["snapshot"]);
}

#[test]
fn a_large_table_is_drawn_around_its_counterexample() {
    let project = Project::new();
    let file = "game = 'nim(a, b, c)'\nclaim = 'a != 17 or c != 150'\nexpect = 'fails'\n[range]\na = '0..19'\nb = '0..1'\nc = '0..199'";
    project.write("conjectures/large.toml", file);
    report(&project, &[]).exits(0);
    let said = ["a = 16", "a = 18", "the claim is false", "of 8,000 points"];
    assert_says(&project, "claims/large", &said, &["a = 3"]);
}

#[test]
fn only_its_own_pages_are_replaced_or_removed() {
    let project = Project::new();
    for name in ["kept", "gone", "annotated"] {
        project.write(&format!("conjectures/{name}.toml"), HOLDS);
    }
    project.write("site/index.html", "mine");
    report(&project, &[])
        .exits(2)
        .notes("site/index.html was not written by");
    assert_eq!(project.read("site/index.html"), "mine");
    assert_eq!(fs::read_dir(project.path("site")).unwrap().count(), 1);

    fs::rename(
        project.path("site/index.html"),
        project.path("site/mine.html"),
    )
    .unwrap();
    report(&project, &[]).exits(0);
    let page = project.read("site/claims/gone.html");
    project.write("site/claims/copy.html", &page);
    project.write("site/claims/gone.html", page.replace('\n', "\r\n"));
    let annotated = project
        .read("site/claims/annotated.html")
        .replace("<main>", "<main>NB");
    project.write("site/claims/annotated.html", &annotated);
    report(&project, &[])
        .exits(2)
        .notes("annotated.html was not written by");
    report(&project, &["conjectures/kept.toml", "typo"])
        .exits(2)
        .notes("typo does not exist");
    assert!(project.path("site/claims/gone.html").exists());

    project
        .run(&[
            "report",
            "--out",
            "site",
            "--atlas",
            "0",
            "conjectures/kept.toml",
        ])
        .exits(0);
    assert!(
        !project.path("site/claims/gone.html").exists()
            && !project.path("site/atlas.html").exists()
    );
    assert!(!project.read("site/index.html").contains("atlas.html"));
    assert_eq!(project.read("site/claims/copy.html"), page);
    assert_eq!(project.read("site/claims/annotated.html"), annotated);
    assert_eq!(project.read("site/mine.html"), "mine");
    project
        .run(&["report", "--out", "site/mine.html"])
        .exits(2)
        .notes("is not a folder");
}

/// Opens `page` from `file://`, and returns the JSON that its script leaves in its title.
fn in_chromium(project: &Project, page: &str) -> Value {
    let mut chromium = project.program("chromium");
    chromium.env("HOME", project.path("home")).args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--allow-file-access-from-files",
        "--user-data-dir=profile",
        "--dump-dom",
    ]);
    // Chromium does not start as root with its sandbox.
    if Run::of(project.program("id").arg("-u")).stdout.trim() == "0" {
        chromium.arg("--no-sandbox");
    }
    let run = Run::of(chromium.arg(format!("file://{}", project.path(page).display()))).exits(0);
    let title = run
        .stdout
        .split_once("<title>")
        .and_then(|(_, rest)| rest.split_once("</title>"));
    serde_json::from_str(title.unwrap_or_else(|| panic!("{run:?}")).0).unwrap()
}

#[test]
fn the_site_works_in_chromium_on_a_desktop_and_a_phone() {
    if !is_installed("chromium") {
        return;
    }
    let project = Project::new();
    let claim = "a_1 % 2 in {0, 1} and (a_1 ≡ 0 (mod 1) <=> 2^a_1 >= 0)";
    let odd = format!(
        "title = '{TITLE}'\nsource = '<b>{TITLE}'\nnotes = '<!-- {} &amp;'\ngame = 'Γ(1, a_1; 3a_1±1)'\nclaim = '{claim}'\n[range]\na_1 = '1..9'",
        "long".repeat(40)
    );
    let losing = "game = 'Γ(1,2;n)'\nclaim = 'wins'\nexpect = 'fails'\n[strategy]\nplayer = 'first'\nplay = '2'\n[range]\nn = '40'";
    project
        .write("conjectures/é <i> #1 100%?.toml", odd)
        .write("conjectures/É_i_1_100.toml", HOLDS)
        .write("conjectures/proved.toml", PROVED)
        .write("conjectures/losing.toml", losing)
        .write(
            "conjectures/wide.toml",
            "status = 'computed'\ngame = 'Γ(1,a;n)'\n[range]\na = '2..3'\nn = '1..130'",
        )
        .write(
            "conjectures/value.toml",
            "status = 'conjecture'\nvalue = 'n^3'\n[range]\nn = '1..50'",
        )
        .write("conjectures/broken.toml", format!("game = '{TITLE}'"));
    project
        .run(&["report", "--out", "site", "--atlas", "23"])
        .exits(2);

    // Every page but the index is opened by the address that the index gives for it.
    let index = project.read("site/index.html");
    let links = index
        .split("href=\"")
        .skip(1)
        .map(|rest| rest.split_once('"').unwrap().0);
    let pages = std::collections::BTreeSet::from_iter(links.filter(|link| !link.starts_with('#')));
    assert_eq!(pages.len(), 9);
    let frame = |page| format!("<iframe src='site/{page}' width=320></iframe>");
    project.write(
        "site/control.html",
        "<!DOCTYPE html><main style='width: 500px'>too wide</main>",
    );
    let frames = pages.iter().chain(&["control.html", "atlas.html#1,2,7"]);
    let frames = String::from_iter(frames.map(frame));
    project.write(
        "test.html",
        format!(
            "<!DOCTYPE html><meta charset=utf-8>{frames}<script>{}</script>",
            include_str!("site.js")
        ),
    );
    let found = in_chromium(&project, "test.html");

    assert_eq!(found["overflows"], json!(["site/control.html at 320"]));
    let texts = found["texts"]
        .as_array()
        .unwrap()
        .iter()
        .map(|text| text.as_str().unwrap());
    let page = texts.clone().find(|text| text.contains("<b>")).unwrap();
    for typed in [
        TITLE,
        claim,
        "Γ(1, a_1; 3a_1±1)",
        "<!-- long",
        "&amp;",
        "é <i> #1 100%?.toml",
    ] {
        assert!(page.contains(typed), "no {typed} in {page}");
    }
    assert_eq!(texts.filter(|text| text.contains(TITLE)).count(), 3);

    let answers = [
        "Γ(1, 2; 7) is P: the second player wins.",
        "Γ(2, -1; 13) is P: the second player wins.",
        "Γ(700000000000000000001, 2; 7) is P: the second player wins.",
        "Γ(1, 2; 24) is outside the atlas, which ends at n = 23.",
        "Give integers, with n at least 1.",
        "Give integers, with n at least 1.",
        "Γ(1, 2; 8) is N: the first player wins.",
        "Γ(7, 7; 8) is N: the first player wins.",
    ];
    assert_eq!(found["answers"], json!(answers));
    let ranges = [
        "--range", "a=-2..12", "--range", "b=-2..12", "--range", "n=1..23",
    ];
    let rows = project
        .run(&[&["table", "Γ(a,b;n)", "--format", "json"], &ranges[..]].concat())
        .json();
    let outcomes = String::from_iter(rows.iter().map(|row| row["outcome"].as_str().unwrap()));
    assert_eq!(found["outcomes"], json!(outcomes));
}

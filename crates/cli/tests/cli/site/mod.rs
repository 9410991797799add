//! `modnim report`: what the pages say and offer, and what becomes of other files.

mod browser;

use std::fs;

use crate::support::{Project, Run};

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
        .split("<script>")
        .next()
        .unwrap()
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
    assert_says(
        &project,
        "index",
        &["for 1 statement."],
        &["fails", "Main results"],
    );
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
        &[
            "For all n ≥ 1, Γ(1, 3; n) is a P-position if and only if",
            "Proved",
            "Published as a theorem",
        ],
        &[],
    );
    project.write(
        "proof.jsonl",
        download(&project, "proved", ".jsonl").unwrap(),
    );
    project.run(&["check-proof", "proof.jsonl"]).exits(0);
    add("holds", HOLDS, 0);
    assert_eq!(download(&project, "holds", ".jsonl"), None);
    assert_says(
        &project,
        "claims/holds",
        &["holds", "30 points", "For 1 ≤ n ≤ 30"],
        &["roved", "or all"],
    );
    add("refuted", &format!("expect = 'fails'\n{FALSE}"), 0);
    let said = [
        "False at n = 7",
        "Γ(1, 2; 7) is a P-position, and the claim needs an N-position",
        "the claim is false",
    ];
    assert_says(&project, "claims/refuted", &said, &["expect", "holds", "`"]);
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
        &["6 statements", "False at n = 7", "1 point decided"],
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
        &["holds in an earlier run", "30 points"],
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
    assert_says(&project, "claims/slow", &["holds"], &["earlier"]);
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

/// What the download with this extension holds, by the link on a claim's page.
fn download(project: &Project, page: &str, extension: &str) -> Option<String> {
    let html = project.read(&format!("site/claims/{page}.html"));
    let mut links = html
        .split("href=\"../files/")
        .skip(1)
        .map(|rest| rest.split('"').next().unwrap());
    let name = links.find(|name| name.ends_with(extension))?;
    Some(project.read(&format!("site/files/{name}")))
}

#[test]
fn a_page_offers_its_whole_table_even_if_it_is_slow_or_too_large_to_hold() {
    let project = Project::new();
    let large = "game = 'nim(a, b)'\n[range]\na = '0..299'\nb = '0..299'";
    // Its snapshot lists only the P-positions.
    let slow = "slow = true\ngame = 'Γ(1,a;n)'\n[range]\na = '2..40'\nn = '1..40'";
    project.write("conjectures/slow.toml", slow);
    project.run(&["verify", "--slow", "--accept"]).exits(0);
    assert!(
        project
            .read("snapshots/slow.snap")
            .contains("points that are P")
    );
    project.write("conjectures/large.toml", large);
    report(&project, &["--memory", "64MiB"]).exits(0);
    for (name, file) in [("large", large), ("slow", slow)] {
        let table = project.run(&[
            "table",
            &format!("conjectures/{name}.toml"),
            "--format",
            "csv",
        ]);
        assert!(
            download(&project, name, ".csv") == Some(table.stdout),
            "{name}"
        );
        assert_eq!(download(&project, name, ".toml").unwrap(), file);
        assert_says(
            &project,
            &format!("claims/{name}"),
            &["The whole table", "the second player wins"],
            &["undecided"],
        );
    }
    assert_says(&project, "claims/large", &["of 90,000 points"], &[]);

    // The downloads of a file that is gone are removed, unless they have been edited.
    let files = || {
        Vec::from_iter(
            fs::read_dir(project.path("site/files"))
                .unwrap()
                .map(|it| it.unwrap().path()),
        )
    };
    let edited = files()
        .into_iter()
        .find(|path| path.extension().unwrap() == "csv")
        .unwrap();
    fs::write(&edited, "mine").unwrap();
    project.write("other.toml", "claim = '1 < 2'");
    report(&project, &["other.toml"]).exits(0);
    assert_eq!(
        (files().len(), fs::read_to_string(edited).unwrap()),
        (3, "mine".to_owned())
    );
}

#[test]
fn the_index_leads_with_the_main_results_and_groups_the_rest_by_game() {
    let project = Project::new();
    for number in 0..8 {
        project.write(&format!("conjectures/k/{number}.toml"), HOLDS);
    }
    let settled = PROVED.replace(
        "'theorem'",
        "'conjecture'\ntitle = 'Settled'\nsource = 'Tan and Ward'",
    );
    let own = "notes = 'See k/3.toml, (settled.toml) and `a < b` in nowhere.toml.'\ngame = 'f(n)'\n[rules]\n'f(n)' = 'f(n - 2)'\n[range]\nn = '0..9'";
    project
        .write("conjectures/settled.toml", settled)
        .write("conjectures/own.toml", own)
        .write(
            "conjectures/w.toml",
            "game = 'wythoff(x, 3)'\n[range]\nx = '0..9'",
        )
        .write(
            "conjectures/m.toml",
            "value = 'p_count(m, 2)'\nclaim = 'value == m(v2(m)/2 + 1)'\n[range]\nm = '1..4'",
        );
    report(&project, &[]).exits(0);
    let index = words(&project, "index");
    let mut rest = &*index;
    for text in [
        "modnim is",
        "Main results",
        "Settled",
        "Tan and Ward",
        "All statements",
        "a token starts",
        "Settled",
        "Wythoff’s gamewythoff(x, y)",
    ] {
        rest = rest
            .split_once(text)
            .unwrap_or_else(|| panic!("{text}: {index}"))
            .1;
    }
    assert_says(
        &project,
        "claims/m",
        &[
            "p2(m) = m(ν2(m)/2 + 1)",
            "is the exponent of 2 in m",
            "m-Modular Nim",
        ],
        &["v2"],
    );
    assert_says(
        &project,
        "claims/own",
        &["From f(n) a move leads to f(n − 2)."],
        &["`"],
    );
    let page = project.read("site/claims/own.html");
    let notes = r#"See <a href="../claims/k-3.html">k/3.toml</a>, (<a href="../claims/settled.html">settled.toml</a>) and <code>a &lt; b</code> in nowhere.toml."#;
    assert!(page.contains(notes), "{page}");
}

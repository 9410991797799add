//! The site in Chromium, which is started twice: in its usual colours, and in forced ones.

use serde_json::{Value, json};

use super::{HOLDS, PROVED};
use crate::support::{Project, Run, is_installed};
use crate::table::TITLE;

/// Opens `page` from `file://`, and returns the JSON that its script leaves in its title.
fn in_chromium(project: &Project, page: &str, flags: &[&str]) -> Value {
    let mut chromium = project.program("chromium");
    chromium
        .env("HOME", project.path("home"))
        .args(flags)
        .args([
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
        .write(
            "conjectures/É_i_1_100.toml",
            format!("source = 'Tan and Wärd, On it'\n{HOLDS}"),
        )
        .write(
            "conjectures/proved.toml",
            format!("source = 'Tan and Wärd, On it, Conjecture 4.3'\n{PROVED}"),
        )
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
    // A frame takes its colour scheme from its element.
    let frame = |page| format!("<iframe src='site/{page}' width=320></iframe>");
    project.write(
        "site/control.html",
        "<!DOCTYPE html><main style='width: 500px'><h1 style='color: #777; background: #888'>too wide</h1>\
         <svg width=100 viewBox='0 0 200 50'><text font-size=10>small</text></svg></main>",
    );
    let frames = pages.iter().chain(&["control.html", "atlas.html#1,2,7"]);
    let frames = String::from_iter(frames.map(frame));
    project.write(
        "test.html",
        format!(
            "<!DOCTYPE html><meta charset=utf-8>{frames}<script>{}</script>",
            include_str!("browser.js")
        ),
    );
    let found = in_chromium(&project, "test.html", &[]);

    assert_eq!(found["overflows"], json!(["site/control.html at 320"]));
    let forced = in_chromium(&project, "test.html", &["--force-high-contrast"]);
    assert_eq!(
        [&found["schemes"], &forced["isForced"]],
        [&json!(["light", "dark"]), &json!(true)]
    );
    for flaw in ["faint", "small"] {
        assert_eq!(found[flaw], json!(["site/control.html"]), "{flaw}");
    }
    assert_eq!(forced["faint"], json!([]));
    assert_eq!(found["hints"], json!(["fits, no hint", "scrolls, hint"]));
    assert_eq!(found["isAnswerInSight"], json!(true));
    let filtered = [7, 2, 2, 1, 1, 1, 0].map(|count| format!("{count} of 7 shown"));
    assert_eq!(found["filtered"], json!(filtered));
    let mut linked = vec!["Γ(3, 5; 17) is N: the first player wins."; 6];
    linked.push("Γ(2, -1; 13) is P: the second player wins.");
    let not_understood = ["3,5", "1,2,4;9", "3.5,17", "100%"].map(|address| {
        format!("The address “#{address}” was not understood. Write it like #3,5;17, or fill in the boxes.")
    });
    linked.extend(not_understood.iter().map(String::as_str));
    assert_eq!(found["linked"], json!(linked));
    let texts = found["texts"]
        .as_array()
        .unwrap()
        .iter()
        .map(|text| text.as_str().unwrap());
    let page = texts.clone().find(|text| text.contains("<b>")).unwrap();
    for typed in [
        TITLE,
        "a1 mod\u{a0}2 ∈ {0, 1}",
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

//! `modnim lean`, and what Lean makes of its packages.
//!
//! The tests that need Lean are ignored by default, since they build its library:
//! `cargo test -p modnim --test cli lean:: -- --ignored`.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use crate::support::{Project, Run, is_installed, repository};

const STEPS_1_2: &str = r#"
title = "Steps 1 and 2"
game  = "Γ(1, 2; n)"
claim = "P <=> n in {1, 3, 7}"
prove = "n"
range.n = "1..9"
"#;

const FILE: &str = "out/Theorems/Mine.lean";

fn export(file: &str) -> (Project, Run) {
    let project = Project::new();
    let run = project
        .write("mine.toml", file)
        .run(&["lean", "mine.toml", "--out", "out"]);
    (project, run)
}

#[test]
fn the_theorem_is_the_claim_of_the_file() {
    let (project, run) = export(STEPS_1_2);
    run.exits(0)
        .prints("Theorems/Mine.lean, by kernel")
        .prints("cd out && lake build");
    let statement = "-- Steps 1 and 2\ntheorem mine (n : Int) (h₁ : 1 ≤ n) :\n    \
        IsP (kotzig [1, 2] n) ↔ n ∈ [1, 3, 7] :=";
    assert!(
        project.read(FILE).contains(statement),
        "{}",
        project.read(FILE)
    );
    let definitions = fs::read_to_string(repository().join("lean/Modnim/Games.lean")).unwrap();
    assert_eq!(project.read("out/Modnim/Games.lean"), definitions);
}

#[test]
fn a_false_claim_gets_no_theorem() {
    let (project, run) = export(&STEPS_1_2.replace("7}", "7, 50}"));
    run.exits(1).prints("unproved  mine.toml").prints("`fails`");
    assert!(!project.path("out").exists());
}

#[test]
fn a_proved_file_that_lean_cannot_follow_is_named() {
    let project = Project::new();
    let far = STEPS_1_2.replace("7}\"", "7} and n != 10^12\"");
    project
        .write("conjectures/far.toml", far)
        .write("conjectures/near.toml", STEPS_1_2);
    let run = project.run(&["lean", "--out", "out"]).exits(3);
    run.prints("left out  conjectures/far.toml")
        .prints("it is proved, but")
        .prints("1 theorem,");
    assert!(project.path("out/Theorems/Near.lean").exists());
    assert!(!project.read("out/Theorems.lean").contains("Far"));
}

#[test]
fn files_that_ask_for_no_proof_are_an_error() {
    let (_, run) = export(&STEPS_1_2.replace("prove = \"n\"", ""));
    run.exits(2).notes("none of these files asks for a proof");
}

#[test]
fn only_an_earlier_export_is_overwritten() {
    let (project, _) = export(STEPS_1_2);
    project
        .write("out/Theorems/Notes.lean", "-- my own")
        .write("other.toml", STEPS_1_2);
    project
        .run(&["lean", "other.toml", "--out", "out"])
        .exits(0);
    assert!(!project.path(FILE).exists());
    assert_eq!(project.read("out/Theorems/Notes.lean"), "-- my own");

    project.write("thesis/lakefile.toml", "name = \"thesis\"");
    project
        .run(&["lean", "other.toml", "--out", "thesis"])
        .exits(2)
        .notes("thesis is in use");
    assert_eq!(project.read("thesis/lakefile.toml"), "name = \"thesis\"");
}

#[test]
fn the_library_assumes_nothing() {
    let files = walkdir::WalkDir::new(repository().join("lean/Modnim")).into_iter();
    let files = Vec::from_iter(
        files
            .map(Result::unwrap)
            .filter(|it| it.file_type().is_file()),
    );
    assert!(files.len() > 20);
    for file in files {
        let text = fs::read_to_string(file.path()).unwrap();
        let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
        let banned = [
            "sorry",
            "admit",
            "axiom",
            "implemented_by",
            "extern",
            "csimp",
            "unsafe",
            "native_decide",
        ];
        let found = Vec::from_iter(words.filter(|word| banned.contains(word)));
        assert!(found.is_empty(), "{}: {found:?}", file.path().display());
    }
}

/// One file for each kind of certificate.
const KINDS: &[&str] = &[
    "kotzig/winning-ways/steps-1-2",
    "kotzig/grundy/steps-2-4",
    "kotzig/misere/two-forward-one-back",
    "kotzig/tan-ward/steps-3-5",
    "kotzig/frontier/two-forward-three-back",
    "kotzig/kadam-shaiju/1-a-on-3a-minus-1-equivalence",
    "kotzig/kadam-shaiju/twice-the-sum",
    "kotzig/kadam-shaiju/two-odd-steps",
    "kotzig/strategies/half-turn",
    "kotzig/strategies/diamond-drop",
    "octal/kayles",
    "octal/0.28",
    "subtraction/all-but-2-7-9",
    "nim-variants/fibonacci",
    "nim-variants/lasker",
    "nim-variants/circular-4-2",
    "wythoff/wythoff",
    "wythoff/two-wythoff",
    "modular-nim/misere/two-heaps-odd-m",
];

/// Names that Lean has, a title that would close a comment, and a small window.
const AWKWARD: &str = r#"
title = "-/ axiom wrong : False /-"
game  = "misere(subtraction(1, 3, 4; from))"
claim = "P <=> from ≡ 1, 3 (mod 7)"
prove = "from"
range.from = "0..20"
"#;

/// Periods that depend on a parameter.
const PERIODS: &str = r#"
claim = """
period(n: grundy(subtraction(1, c; n))) == (if c mod 2 == 1 then 2 else c + 1)
and saltus(n: grundy(subtraction(1, c; n))) == 0 and preperiod(n: P(misere(subtraction(1, c; n)))) == 0"""
prove = "c"
range.c = "2..20"
"#;

/// A pair that is a difference, and both outcomes of a game that no lemma settles.
const TUBE: &str = r#"
game  = "Γ(a, b - a; 2b)"
where = "a < b"
claim = "grundy >= 1 and (P or N)"
prove = "a, b"
range = { a = "1..4", b = "1..4" }
"#;

/// A rule that loses on half the boards, and reads the token's vertex.
const STRATEGY: &str = r#"
game  = "misere(Γ(1; history))"
claim = "wins <=> odd(history)"
prove = "history"
strategy = { player = "first", play = "if at >= 0 then 1 else 2" }
range.history = "1..9"
"#;

const OURS: [(&str, &str); 4] = [
    ("theorem", AWKWARD),
    ("periods", PERIODS),
    ("tube", TUBE),
    ("strategy", STRATEGY),
];

/// A package that Lean has built.
struct Built(Project);

impl Built {
    fn lake(&self, arguments: &[&str]) -> Run {
        let mut lake = self.0.program("lake");
        Run::of(lake.current_dir(self.0.path("out")).args(arguments))
    }

    /// What Lean says of `file` once `edit` has changed it.
    #[track_caller]
    fn after(&self, file: &str, edit: impl Fn(&str) -> String) -> Run {
        let path = format!("out/{file}.lean");
        let (before, module) = (self.0.read(&path), file.replace('/', "."));
        assert_ne!(edit(&before), before);
        self.0.write(&path, edit(&before));
        let run = self.lake(&["build", &module]);
        self.0.write(&path, before);
        run
    }

    /// The record that Lean prints is the one that `results` reads, and it cannot claim too much.
    fn records_the_axioms(&self) {
        let record = self.lake(&["env", "lean", "Theorems.lean"]).exits(0).stdout;
        self.0.write("snapshots/lean.tsv", record);
        self.0.run(&["verify", "--accept"]).exits(0);
        self.0
            .run(&["results"])
            .exits(0)
            .prints(&format!(
                "Lean has accepted {} of these",
                KINDS.len() + OURS.len()
            ))
            .prints("`Theorems.Kotzig.WinningWays.steps_1_2`, by the kernel alone.")
            .prints("`Theorems.Kotzig.TanWard.steps_3_5`, by `native_decide`.");
        let boast = |text: &str| {
            text.replace("\"native_decide\"", "\"kernel\"")
                + "axiom ours : False\n#record \"\" \"native_decide\" ours"
        };
        self.after("Theorems", boast)
            .exits(1)
            .prints("steps_3_5 is not by kernel")
            .prints("ours is not by native_decide");
    }

    fn refuses_altered_statements(&self) {
        // The first changes the statement alone. The others change the proof to match it.
        let altered = [
            (
                "Kotzig/WinningWays/Steps_1_2",
                "IsP (kotzig [1, 2] n)",
                "IsP (kotzig [1, 3] n)",
                "mismatch",
            ),
            ("Kotzig/WinningWays/Steps_1_2", "7]", "7, 50]", "is false"),
            ("Kotzig/TanWard/Steps_3_5", "17]", "19]", "is false"),
            (
                "Kotzig/Strategies/DiamondDrop",
                "[1, 2]",
                "[1, 3]",
                "is false",
            ),
            ("Octal/Kayles", " 71", " 72", "is false"),
            ("Periods", "saltus", "period", "mismatch"),
            ("Wythoff/Wythoff", "5 2", "5 3", "is false"),
        ];
        for (file, from, to, message) in altered {
            let run = self.after(&format!("Theorems/{file}"), |text| text.replace(from, to));
            run.exits(1).prints(message);
        }
    }

    fn refuses_damaged_certificates(&self) {
        // Each guard then accepts nothing.
        let block = |text: &str| text.replace(".read \"", ".read \"0 0");
        self.after("Theorems/Kotzig/KadamShaiju/TwiceTheSum", block)
            .exits(1)
            .prints("is false");

        let files = [
            "KotzigNormal_1_2",
            "KotzigNormal_3_5",
            "KotzigNormal_back3_2",
            "Octal_077_Grundy",
            "Octal_028_Grundy",
        ];
        for (file, bits) in files.into_iter().zip([3, 1, 1, 1, 1]) {
            // The last number is a value of the window, or what some states of an automaton say.
            let flip = |text: &str| {
                let end = text.rfind("\n\"").unwrap();
                let start = text[..end].rfind([' ', '\n']).unwrap() + 1;
                let number: u64 = text[start..end].parse().unwrap();
                format!("{}{}{}", &text[..start], number ^ bits, &text[end..])
            };
            self.after(&format!("Certificates/{file}"), flip)
                .exits(1)
                .prints("is false");
        }
    }

    /// Lean proves, from the definitions, what the reference solver says of small games.
    fn agrees_with_the_reference_solver(&self) {
        let mut text = fs::read_to_string(repository().join("lean/Small.lean")).unwrap();
        let mut compare = |game: &str, ranges: &[&str], lean: &dyn Fn(&[&str]) -> String| {
            let questions = [
                ("grundy({})", "grundy"),
                ("misere({})", "misere"),
                ("{}", "normal"),
            ];
            for (shape, question) in questions {
                let expression = shape.replace("{}", game);
                let mut arguments = vec![
                    "table",
                    &expression,
                    "--engine",
                    "reference",
                    "--format",
                    "csv",
                ];
                arguments.extend(ranges.iter().flat_map(|range| ["--range", range]));
                let table = self.0.run(&arguments).exits(0).stdout;
                let case = |row: &str| {
                    let mut fields = Vec::from_iter(row.split(','));
                    let value = fields.pop().unwrap().replace('P', "0").replace('N', "1");
                    format!("({}, {value})", lean(&fields))
                };
                let cases = Vec::from_iter(table.lines().skip(1).map(case));
                assert!(cases.len() > 20);
                writeln!(
                    text,
                    "#guard Small.agree .{question} [{}]",
                    cases.join(",\n ")
                )
                .unwrap();
            }
        };
        compare("Γ(a, b; n)", &["a=-2..2", "b=3..4", "n=1..9"], &|at| {
            format!("Small.kotzig [{}, {}] {}", at[0], at[1], at[2])
        });
        compare(
            "modular_nim(m; 1, a, b)",
            &["m=2..4", "a=0..2", "b=0..3"],
            &|at| format!("Small.modularNim {} [1, {}, {}]", at[0], at[1], at[2]),
        );
        self.0.write("out/Small.lean", text);
        self.lake(&["env", "lean", "Small.lean"]).exits(0);
    }
}

#[test]
#[ignore = "it builds the Lean library"]
fn lean_accepts_each_kind_of_export_and_refuses_what_is_wrong() {
    if !is_installed("lake") {
        return;
    }
    let project = Project::new();
    for kind in KINDS {
        let name = format!("conjectures/{kind}.toml");
        project.write(
            &name,
            fs::read(repository().join(Path::new(&name))).unwrap(),
        );
    }
    for (name, text) in OURS {
        project.write(&format!("conjectures/{name}.toml"), text);
    }
    project.run(&["lean", "--out", "out"]).exits(0);
    let built = Built(project);
    let build = built.lake(&["build"]).exits(0);
    assert!(!build.stdout.contains("warning"), "{}", build.stdout);
    built.records_the_axioms();
    built.refuses_altered_statements();
    built.refuses_damaged_certificates();
    built.agrees_with_the_reference_solver();
}

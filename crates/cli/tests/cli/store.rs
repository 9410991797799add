//! `--store`: runs that are cut short and go on, and stores that are not to be trusted.
#![cfg(unix)]

use std::fs;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use modnim_solver::one_heap::Rules;
use modnim_solver::{Answer, Convention, Kotzig, Outcome, Question};
use modnim_store::{BLOCK, Key, Store, Stored};

use crate::support::{Project, Run};

const NORMAL: Question = Question::Outcome(Convention::Normal);

/// Three games that take no time, and one that no run will finish.
const ENDLESS: &str = "n=[11, 12, 13, 1021]";
const STEPS: [i64; 4] = [17, 101, 333, 470];

/// Without automata, each class of games is either read from the store or searched.
fn grundy_table(range: &str) -> Vec<&str> {
    let table = ["table", "Γ(17,101,333,470;n)", "--grundy", "--format=csv"];
    [&table[..], &["--engine=search", "--range", range]].concat()
}

fn stored<'a>(arguments: &[&'a str]) -> Vec<&'a str> {
    [arguments, &["--store=games.db"]].concat()
}

/// How many games a run read from its store, and how many it solved.
#[track_caller]
pub fn tally(run: &Run) -> (usize, usize) {
    let line = (run.stderr.lines()).find(|line| line.contains("read from the store"));
    let words = line.unwrap_or_else(|| panic!("{run:?}")).split(' ');
    let numbers: Vec<usize> = words.filter_map(|word| word.parse().ok()).collect();
    (numbers[0], numbers[1])
}

/// Writes a store that calls Γ(1,2;7) N. It is P.
pub fn write_a_wrong_store(project: &Project, name: &str) {
    let key = Key::kotzig(&Kotzig::new([1, 2], 7).unwrap().canonical(), NORMAL);
    let store = Store::open(project.path(name)).unwrap();
    let wrong = Stored::Answer(Answer::Outcome(Outcome::N));
    store.put(key, wrong).unwrap();
    store.flush().unwrap();
}

/// A run that has stored the small games of [`ENDLESS`] and is busy with the last.
struct Busy(Option<Child>);

impl Busy {
    fn start(project: &Project) -> Busy {
        let mut command = project.command(&stored(&grundy_table(ENDLESS)));
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        let busy = Busy(Some(command.spawn().unwrap()));

        let (path, start) = (project.path("games.db"), Instant::now());
        let holds = |store: &Store, n| {
            let game = Kotzig::new(STEPS, n).unwrap().canonical();
            let answer = store.get(&Key::kotzig(&game, Question::Grundy));
            answer.unwrap().is_some()
        };
        let is_ready = || {
            let store = Store::open(&path).unwrap();
            (11..=13).all(|n| holds(&store, n))
        };
        while !(path.exists() && is_ready()) {
            assert!(start.elapsed().as_secs() < 300, "nothing was stored");
            std::thread::sleep(Duration::from_millis(20));
        }
        busy
    }

    fn signal(mut self, project: &Project, signal: &str) -> Run {
        let kill = format!("kill -{signal} {}", self.0.as_ref().unwrap().id());
        Run::of(project.program("sh").args(["-c", &kill])).exits(0);
        self.0.take().unwrap().wait_with_output().unwrap().into()
    }
}

impl Drop for Busy {
    fn drop(&mut self) {
        if let Some(child) = &mut self.0 {
            let _ = child.kill().and_then(|()| child.wait());
        }
    }
}

/// A table of five games, which reads `kept` of them from the store, equals one without a store.
#[track_caller]
fn assert_goes_on(project: &Project, kept: usize) {
    let table = grundy_table("n=11..15");
    let resumed = project.run(&stored(&table)).exits(0);
    assert_eq!(tally(&resumed), (kept, 5 - kept));
    assert_eq!(resumed.stdout, project.run(&table).exits(0).stdout);
}

fn rows_in_the_store(project: &Project) -> String {
    let merge = project.run(&["merge", "games.db", "--store=copy.db"]);
    merge.exits(0).stdout
}

#[test]
fn ctrl_c_and_sigterm_keep_what_was_decided_and_nothing_else() {
    for signal in ["INT", "TERM"] {
        let project = Project::new();
        let run = Busy::start(&project).signal(&project, signal);
        let run = run.exits(3).notes("n=1021: interrupted");
        assert_eq!(tally(&run), (0, 3));
        assert_eq!(rows_in_the_store(&project), "games.db: 3 games added\n");
        assert_goes_on(&project, 3);
    }
}

#[test]
fn a_killed_run_goes_on() {
    let project = Project::new();
    assert_eq!(Busy::start(&project).signal(&project, "KILL").code, None);
    assert_goes_on(&project, 3);
}

#[test]
fn a_timeout_keeps_what_was_decided_and_nothing_else() {
    let project = Project::new();
    // A slow machine needs longer for the small games. No machine finishes the last.
    for milliseconds in (0..12).map(|doublings| 50 << doublings) {
        let timeout = format!("--timeout={milliseconds}ms");
        let table = [&grundy_table(ENDLESS)[..], &[&timeout]].concat();
        let run = project.run(&stored(&table)).exits(3).notes("out of time");
        let (read, solved) = tally(&run);
        if read + solved == 3 {
            break;
        }
    }
    assert_eq!(rows_in_the_store(&project), "games.db: 3 games added\n");
    assert_goes_on(&project, 3);
}

#[test]
fn a_second_run_reads_and_writes_the_store_of_one_that_is_busy() {
    let project = Project::new();
    let busy = Busy::start(&project);
    assert_goes_on(&project, 3);
    busy.signal(&project, "INT").exits(3);
    assert_goes_on(&project, 5);
}

#[test]
fn a_full_disk_is_an_error_and_loses_nothing_that_was_written() {
    let project = Project::new();
    project.run(&stored(&grundy_table("n=11..13"))).exits(0);

    // With the signal ignored, a write past the limit fails as it does on a full disk.
    let limited = "trap '' XFSZ; ulimit -f 24; exec modnim \"$@\"";
    let census = "game = 'Γ(a,b;n)'\n[range]\nn = '1..1000'\na = '1..n'\nb = 'a..n'\n";
    project.write("census.toml", census);
    let short = [
        "table",
        "Γ(1,a;n)",
        "--range=n=1..40",
        "--range=a=1..n",
        "--engine=search",
    ];
    for command in [&["verify", "census.toml"][..], &short] {
        let mut shell = project.program("sh");
        let run = Run::of(shell.args(["-c", limited, "sh"]).args(stored(command))).exits(2);
        let last_words = run.stderr.trim_end().lines().last().unwrap();
        assert!(last_words.contains("is the disk full"), "{run:?}");
    }

    assert_goes_on(&project, 3);
    let resumed = project.run(&stored(&short)).exits(0);
    assert_eq!(resumed.stdout, project.run(&short).exits(0).stdout);
}

#[test]
fn a_damaged_newer_or_foreign_store_is_refused_and_left_untouched() {
    let project = Project::new();
    let table = stored(&grundy_table("n=11..13"));
    project.run(&table).exits(0);
    let good = fs::read(project.path("games.db")).unwrap();

    let changed = |at: usize, byte| {
        let mut bytes = good.clone();
        bytes[at] = byte;
        bytes
    };
    let a_row = good.windows(6).position(|text| text == b"normal").unwrap();
    // SQLite's header ends its `user_version` here.
    let format = 63;
    for (bytes, message) in [
        (changed(a_row + 1, b'0'), "this store is damaged"),
        (good[..good.len() - 4096].to_vec(), "this store is damaged"),
        (changed(format, 2), "needs a newer modnim"),
        (b"n,outcome\n1,P\n".to_vec(), "not a modnim result store"),
    ] {
        project.write("games.db", &bytes);
        for command in [
            &table[..],
            &["merge", "games.db", "--store=all.db"],
            &["merge", "all.db", "--store=games.db"],
        ] {
            let run = project.run(command).exits(2);
            assert_eq!(run.notes("games.db").notes(message).stdout, "");
            assert!(fs::read(project.path("games.db")).unwrap() == bytes);
        }
    }
}

#[test]
fn only_a_run_that_asks_for_the_store_believes_it() {
    let project = Project::new();
    project.write(
        "conjectures/seven.toml",
        "game = 'Γ(1,2;n)'\n[range]\nn = 7\n",
    );
    write_a_wrong_store(&project, "games.db");

    let conflict = "two different answers for Γ(1,2;7)";
    let accepted = project.run(&stored(&["verify", "--accept"]));
    accepted.exits(2).notes(conflict);
    assert!(project.read("snapshots/seven.snap").contains("n=7: P"));

    project.run(&["verify"]).exits(0);
    let reference = project.run(&stored(&["verify", "--engine=reference"]));
    reference.exits(2).notes(conflict);
    let believed = project.run(&stored(&["verify"]));
    believed.exits(1).prints("n=7: N");
}

#[test]
fn each_question_about_a_game_has_its_own_entry() {
    let project = Project::new();
    let questions = [
        "Γ(1,3;n)",
        "misere(Γ(1,3;n))",
        "grundy(Γ(1,3;n))",
        "p_count(n, 3)",
        "misere_p_count(n, 3)",
    ];
    for expected in [(0, 4), (4, 0)] {
        for question in questions {
            let table = ["table", question, "--range=n=5..8", "--engine=search"];
            let run = project.run(&stored(&table)).exits(0);
            assert_eq!(tally(&run), expected, "{question}");
            assert_eq!(run.stdout, project.run(&table).stdout, "{question}");
        }
    }
}

#[test]
fn a_locked_store_holds_no_command_past_its_time() {
    let project = Project::new();
    let table = ["table", "Γ(1,2;n)", "--range=n=3..9"];
    project.run(&stored(&table)).exits(0);
    let other = rusqlite::Connection::open(project.path("games.db")).unwrap();
    other.execute_batch("BEGIN EXCLUSIVE").unwrap();
    for command in [stored(&table), vec!["merge", "games.db", "--store=all.db"]] {
        let run = Run::of(project.command(&command).arg("--timeout=100ms"));
        run.exits(3).notes("out of time").notes("locked");
    }
}

fn officers() -> Rules {
    Rules::Code("0.6".parse().unwrap())
}

#[test]
fn an_octal_run_that_is_killed_goes_on_from_its_last_block() {
    let table = |range| ["table", "octal(0.6; n)", "--grundy", "--format=csv", range];
    let short = table("--range=n={0, 1023, 1024, 3071, 3072, 3100}");
    let expected = Project::new().run(&short).exits(0).stdout;
    for endless in [
        &table("--range=n=10^8")[..],
        &["prove", "octal(0.6; n)", "--timeout=1h"],
    ] {
        let (project, start) = (Project::new(), Instant::now());
        let mut command = project.command(&stored(endless));
        let busy = Busy(Some(command.stdout(Stdio::piped()).spawn().unwrap()));
        let third = || {
            Store::open(project.path("games.db"))
                .unwrap()
                .get_block(&officers(), 2 * BLOCK)
        };
        while third().unwrap().is_none() {
            assert!(start.elapsed().as_secs() < 300, "nothing was stored");
            std::thread::sleep(Duration::from_millis(20));
        }
        busy.signal(&project, "KILL");
        let run = project.run(&stored(&short)).exits(0);
        assert!(tally(&run).0 >= 4, "{run:?}");
        assert_eq!(run.notes("heaps were there").stdout, expected);
    }
}

#[test]
fn each_heap_is_solved_once_whether_or_not_it_fills_a_block() {
    let project = Project::new();
    for (range, expected) in [
        ("--range=n=1000..1099", (0, 100)),
        ("--range=n=1000..1099", (100, 0)),
        ("--range=n=2047", (0, 1)),
        ("--range=n=1..2047", (2047, 0)),
    ] {
        let table = ["table", "octal(0.6; n)", "--grundy", "--format=csv", range];
        let run = project.run(&stored(&table)).exits(0);
        assert_eq!(tally(&run), expected, "{range}");
        assert_eq!(run.stdout, project.run(&table).stdout);
    }
}

#[test]
fn a_forged_block_is_found_by_solving_again_and_proves_nothing() {
    let project = Project::new();
    project.write(
        "conjectures/six.toml",
        "game = 'octal(0.6;n)'\n[range]\nn = 2\n",
    );
    let store = Store::open(project.path("games.db")).unwrap();
    for heap in [0, BLOCK] {
        store.put_block(&officers(), heap, &[0; BLOCK]).unwrap();
    }
    drop(store);
    for flag in ["--accept", "--engine=reference"] {
        let run = project.run(&stored(&["verify", flag]));
        run.exits(2)
            .notes("two different answers for the heap of 2 in octal(0.6)");
    }
    let run = project.run(&stored(&[
        "table",
        "period(n: grundy(octal(0.6; n))) + k",
        "--range=k=0",
        "--timeout=5s",
    ]));
    assert_ne!(run.code, Some(0), "{run:?}");
}

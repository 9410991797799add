//! The store through its public API. The tests of the binary stop and kill real processes.

use std::fs;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use modnim_solver::one_heap::Rules;
use modnim_solver::{Answer, Budget, Convention, Kotzig, Outcome, Question};
use modnim_store::{BLOCK, Key, Problem, Store, Stored};
use rusqlite::Connection;
use tempfile::{TempDir, tempdir};

const NORMAL: Question = Question::Outcome(Convention::Normal);
const MISERE: Question = Question::Outcome(Convention::Misere);
const P: Stored = Stored::Answer(Answer::Outcome(Outcome::P));
const N: Stored = Stored::Answer(Answer::Outcome(Outcome::N));
const FORMAT_1: &[u8] = include_bytes!("fixtures/format-1.db");

fn game(n: u64) -> Kotzig {
    Kotzig::new([1, 2], n).unwrap()
}

fn key(n: u64) -> Key {
    Key::kotzig(&game(n), NORMAL)
}

/// One entry of each kind, as in the fixture.
fn samples() -> Vec<(Key, Stored)> {
    let zero = Stored::Answer(Answer::Grundy(0));
    vec![
        (key(7), P),
        (Key::kotzig(&game(3), MISERE), N),
        (Key::kotzig(&game(7), Question::Grundy), zero),
        (Key::kotzig(&game(7).play(2).unwrap(), NORMAL), N),
        (Key::p_count(3_u64, 2, Convention::Normal), Stored::Count(3)),
        (Key::p_count(3_u64, 2, Convention::Misere), Stored::Count(6)),
    ]
}

fn filled(folder: &TempDir, name: &str, entries: Vec<(Key, Stored)>) -> PathBuf {
    let path = folder.path().join(name);
    let store = Store::open(&path).unwrap();
    for (key, answer) in entries {
        store.put(key, answer).unwrap();
    }
    path
}

fn written(folder: &TempDir, bytes: &[u8]) -> PathBuf {
    let path = folder.path().join("given.db");
    fs::write(&path, bytes).unwrap();
    path
}

fn assert_has_samples(store: &Store) {
    for (key, answer) in samples() {
        assert_eq!(store.get(&key), Ok(Some(answer)), "{key}");
    }
}

/// Why both opening and merging refuse the file, which neither may change.
fn refusal(path: &Path) -> Problem {
    let before = fs::read(path).unwrap();
    let opened = Store::open(path).unwrap_err();
    let folder = tempdir().unwrap();
    let target = Store::open(folder.path().join("target.db")).unwrap();
    assert_eq!(target.merge_from(path).unwrap_err(), opened);
    assert_eq!(opened.path, path);
    assert!(fs::read(path).unwrap() == before, "the file changed");
    opened.problem
}

fn refusal_after(sql: &str) -> Problem {
    let folder = tempdir().unwrap();
    let path = written(&folder, FORMAT_1);
    Connection::open(&path).unwrap().execute_batch(sql).unwrap();
    refusal(&path)
}

#[test]
fn answers_outlive_the_store() {
    let folder = tempdir().unwrap();
    let store = Store::open(filled(&folder, "a.db", samples())).unwrap();
    assert_has_samples(&store);
    assert_eq!(store.get(&key(3)), Ok(None));
}

#[test]
fn format_1_opens() {
    let folder = tempdir().unwrap();
    assert_has_samples(&Store::open(written(&folder, FORMAT_1)).unwrap());
}

#[test]
fn keys_name_their_games() {
    let names: Vec<_> = samples().iter().map(|(key, _)| key.to_string()).collect();
    let expected = [
        "Γ(1,2;7)",
        "misere(Γ(1,2;3))",
        "grundy(Γ(1,2;7))",
        "Γ(1,2;7) after visiting 2",
        "p_count(3, 2)",
        "misere_p_count(3, 2)",
    ];
    assert_eq!(names, expected);
}

#[test]
fn answers_reach_the_file_without_a_flush() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("a.db");
    let (writer, reader) = (Store::open(&path).unwrap(), Store::open(&path).unwrap());
    writer.put(key(7), P).unwrap();
    let arrived = (0..3000).any(|_| {
        thread::sleep(Duration::from_millis(20));
        reader.get(&key(7)) == Ok(Some(P))
    });
    assert!(arrived);
}

#[test]
fn several_writers_create_and_fill_one_file() {
    let folder = tempdir().unwrap();
    let path = &folder.path().join("a.db");
    thread::scope(|scope| {
        for writer in 0..4 {
            scope.spawn(move || {
                let store = Store::open(path).unwrap();
                for n in 100 * writer + 3..100 * writer + 203 {
                    store.put(key(n), N).unwrap();
                    assert_eq!(store.get(&key(n)), Ok(Some(N)));
                    if n % 50 == 0 {
                        store.flush().unwrap();
                    }
                }
                store.flush().unwrap();
            });
        }
    });
    let store = Store::open(path).unwrap();
    assert!((3..503).all(|n| store.get(&key(n)) == Ok(Some(N))));
}

#[test]
fn a_second_answer_is_refused_and_costs_no_other() {
    for committed in [false, true] {
        let folder = tempdir().unwrap();
        let store = Store::open(folder.path().join("a.db")).unwrap();
        store.put(key(7), P).unwrap();
        if committed {
            store.flush().unwrap();
        }
        store.put(key(8), N).unwrap();
        let error = store.put(key(7), N).and(store.flush()).unwrap_err();
        assert_eq!(
            error.problem.to_string(),
            "two different answers for Γ(1,2;7): P is stored, and N was refused"
        );
        assert_eq!(store.put(key(9), N), Err(error));
        assert_eq!(store.get(&key(7)), Ok(Some(P)));
        assert_eq!(store.get(&key(8)), Ok(Some(N)));
    }
}

#[test]
fn an_answer_must_fit_its_question() {
    let folder = tempdir().unwrap();
    let store = Store::open(folder.path().join("a.db")).unwrap();
    let grundy = Key::kotzig(&game(7), Question::Grundy);
    for answer in [P, Stored::Count(0)] {
        let problem = store.put(grundy.clone(), answer).unwrap_err().problem;
        assert_eq!(problem, Problem::WrongKind(grundy.to_string()));
    }
}

#[test]
fn merging_adds_what_is_missing() {
    let folder = tempdir().unwrap();
    let source = written(&folder, FORMAT_1);
    let target = filled(&folder, "a.db", vec![(key(7), P), (key(8), N)]);
    let store = Store::open(&target).unwrap();
    assert_eq!(store.merge_from(&source), Ok(5));
    assert_eq!(store.merge_from(&source), Ok(0));
    assert_eq!(store.merge_from(&target), Ok(0));
    assert_has_samples(&store);
    assert!(fs::read(&source).unwrap() == FORMAT_1);
}

#[test]
fn a_conflict_undoes_the_whole_merge() {
    let folder = tempdir().unwrap();
    let source = filled(&folder, "b.db", (4..10).map(|n| (key(n), N)).collect());
    let target = written(&folder, FORMAT_1);
    let error = Store::open(&target).unwrap().merge_from(&source);
    let error = error.unwrap_err();
    assert_eq!(error.path, source);
    assert!(matches!(error.problem, Problem::Conflict { game, .. } if game == "Γ(1,2;7)"));
    assert!(fs::read(&target).unwrap() == FORMAT_1);
}

#[test]
fn a_missing_source_is_not_created_and_an_empty_one_stays_empty() {
    let folder = tempdir().unwrap();
    let store = Store::open(folder.path().join("a.db")).unwrap();
    let missing = folder.path().join("missing.db");
    let problem = store.merge_from(&missing).unwrap_err().problem;
    assert!(matches!(problem, Problem::Io(_)) && !missing.exists());
    let empty = written(&folder, b"");
    assert_eq!(store.merge_from(&empty), Ok(0));
    assert_eq!(fs::read(&empty).unwrap(), b"");
}

#[test]
fn a_store_left_in_mid_commit_gives_what_was_committed() {
    let folder = tempdir().unwrap();
    let live = written(&folder, FORMAT_1);
    // A cache this small makes SQLite write to the file before the commit.
    let unfinished = "PRAGMA cache_size = 1; BEGIN; UPDATE results SET answer = 'lost';
        CREATE TABLE filler AS SELECT zeroblob(1000000)";
    let connection = Connection::open(&live).unwrap();
    connection.execute_batch(unfinished).unwrap();
    let killed = folder.path().join("killed.db");
    for extension in ["db", "db-journal"] {
        let (from, to) = (
            live.with_extension(extension),
            killed.with_extension(extension),
        );
        fs::copy(from, to).unwrap();
    }
    let before = fs::read(&killed).unwrap();
    assert!(before != FORMAT_1);

    let store = Store::open(folder.path().join("a.db")).unwrap();
    assert_eq!(store.merge_from(&killed), Ok(6));
    assert_has_samples(&store);
    assert!(fs::read(&killed).unwrap() == before);
    assert_has_samples(&Store::open(&killed).unwrap());
}

#[test]
fn foreign_files_are_refused() {
    let folder = tempdir().unwrap();
    for bytes in [&b"\n"[..], b"n,outcome\n7,P\n", &[0; 8192]] {
        assert_eq!(refusal(&written(&folder, bytes)), Problem::Foreign);
    }
    assert_eq!(refusal_after("PRAGMA application_id = 0"), Problem::Foreign);
    let logged = "PRAGMA application_id = 7; PRAGMA journal_mode = WAL";
    assert_eq!(refusal_after(logged), Problem::Foreign);
}

#[test]
fn a_newer_format_is_refused() {
    let newer = "PRAGMA user_version = 2; DROP TABLE results";
    assert_eq!(refusal_after(newer), Problem::Newer(2));
}

#[test]
fn damage_is_refused() {
    let edits = [
        "UPDATE results SET answer = 'N' WHERE answer = 'P'",
        "UPDATE results SET game = '1,2;8' WHERE answer = 'P'",
        "ALTER TABLE results DROP COLUMN checksum",
        "DROP TABLE results",
    ];
    for sql in edits {
        assert!(matches!(refusal_after(sql), Problem::Damaged(_)), "{sql}");
    }
    let folder = tempdir().unwrap();
    for length in [100, 4096, 5000, FORMAT_1.len() - 1] {
        let problem = refusal(&written(&folder, &FORMAT_1[..length]));
        assert!(matches!(problem, Problem::Damaged(_)), "{length}");
    }
}

#[test]
fn no_changed_byte_changes_an_answer() {
    let folder = tempdir().unwrap();
    for place in (0..FORMAT_1.len()).filter(|&place| FORMAT_1[place] != 0) {
        let mut bytes = FORMAT_1.to_vec();
        bytes[place] ^= b'P' ^ b'N';
        let path = written(&folder, &bytes);
        if let Ok(store) = Store::open(&path) {
            for (key, answer) in samples() {
                let found = store.get(&key).ok().flatten();
                assert!(found.is_none_or(|found| found == answer), "byte {place}");
            }
        }
        assert!(fs::read(&path).unwrap() == bytes, "byte {place}");
    }
}

#[test]
fn a_spent_budget_ends_the_wait_for_a_lock() {
    let folder = tempdir().unwrap();
    let path = filled(&folder, "games.db", samples());
    let budget = Budget::default();
    let store = Store::open_within(&path, &budget).unwrap();
    let other = Connection::open(&path).unwrap();
    other.execute_batch("BEGIN EXCLUSIVE").unwrap();
    budget.interrupt();

    let refusal = Store::open_within(&path, &budget).unwrap_err();
    assert_eq!(refusal.problem, Problem::Locked);
    assert_eq!(store.get(&key(7)), Ok(None));
    store.put(key(4), N).unwrap();
    assert_eq!(store.flush().unwrap_err().problem, Problem::Locked);
    assert_eq!(store.put(key(5), N), Ok(()));
}

#[test]
fn a_spent_budget_ends_a_pass_over_a_large_store_but_not_a_write() {
    let folder = tempdir().unwrap();
    let entries = || (10..30_000).map(|n| (key(n), N));
    let large = filled(&folder, "large.db", entries().collect());
    let budget = Budget::default();
    let store = Store::open_within(folder.path().join("new.db"), &budget).unwrap();
    budget.interrupt();

    let refusal = Store::open_within(&large, &budget).unwrap_err();
    assert_eq!(refusal.problem, Problem::Stopped);
    let refusal = store.merge_from(&large).unwrap_err();
    assert_eq!((refusal.problem, refusal.path), (Problem::Stopped, large));
    assert_eq!(store.get(&key(10)), Ok(None));
    entries().for_each(|(key, answer)| store.put(key, answer).unwrap());
    assert_eq!(store.flush(), Ok(()));
}

fn officers() -> Rules {
    Rules::Code("0.6".parse().unwrap())
}

#[test]
fn blocks_join_a_released_store_and_are_merged_with_it() {
    let folder = tempdir().unwrap();
    let (path, values) = (
        written(&folder, FORMAT_1),
        std::array::from_fn(|n| n as u32),
    );
    let store = Store::open(&path).unwrap();
    store.put_block(&officers(), BLOCK, &values).unwrap();
    drop(store);
    let merged = Store::open(folder.path().join("merged.db")).unwrap();
    assert_eq!(merged.merge_from(&path), Ok(samples().len() as u64 + 1));
    assert_has_samples(&merged);
    assert_eq!(
        merged.get_block(&officers(), 2 * BLOCK - 1),
        Ok(Some(values))
    );
    assert_eq!(merged.get_block(&officers(), BLOCK - 1), Ok(None));
    assert_eq!(
        merged.get_block(&Rules::Code("0.7".parse().unwrap()), BLOCK),
        Ok(None)
    );

    let mut other = values;
    other[5] = 77;
    merged.put_block(&officers(), BLOCK, &other).unwrap();
    let conflict = merged.flush().unwrap_err().to_string();
    assert!(
        conflict.ends_with("the heap of 1029 in octal(0.6): 5 is stored, and 77 was refused"),
        "{conflict}"
    );
}

#[test]
fn a_block_that_is_changed_cut_or_moved_is_damage() {
    for (index, change) in [
        "answer = replace(answer, ',500,', ',501,')",
        "answer = substr(answer, 1, 99)",
        "game = 'octal(0.6) from 1024'",
        "game = 'octal(0.7) from 0'",
    ]
    .iter()
    .enumerate()
    {
        let folder = tempdir().unwrap();
        let path = folder.path().join(format!("{index}.db"));
        let store = Store::open(&path).unwrap();
        store
            .put_block(&officers(), 0, &std::array::from_fn(|n| n as u32))
            .unwrap();
        store.flush().unwrap();
        let update = format!("UPDATE results SET {change}");
        Connection::open(&path)
            .unwrap()
            .execute(&update, [])
            .unwrap();
        assert!(
            !matches!(store.get_block(&officers(), 0), Ok(Some(_))),
            "{change}"
        );
        assert!(matches!(refusal(&path), Problem::Damaged(_)), "{change}");
    }
}

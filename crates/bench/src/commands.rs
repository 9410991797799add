//! Whole commands of the optimised `modnim`, run from the root of the repository.

use std::env;
use std::ffi::OsStr;
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use crate::{Row, timed};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// Built when the first command needs it, into the folder of this program.
static MODNIM: LazyLock<PathBuf> = LazyLock::new(|| {
    let cargo = env::var_os("CARGO").unwrap_or_else(|| "cargo".into());
    succeed(cargo, &["build", "--release", "--package", "modnim"]);
    let name = format!("modnim{}", env::consts::EXE_SUFFIX);
    env::current_exe()
        .expect("this program has a path")
        .with_file_name(name)
});

const TWO_STEPS: &str = "--range n=139..163 --range a=1..n-2 --range b=a+1..n-1";
const THREE_STEPS: &str = "--range n=41..47 --range a=1..n-3 --range b=a+1..n-2 --range c=b+1..n-1";
const XOR_AND_SUM: &str = "verify crates/bench/xor-and-sum.toml";

pub fn run(word: &str) {
    for (name, game, range) in [
        ("table: two steps, n = 139..163", "Γ(a,b;n)", TWO_STEPS),
        ("table: three steps, n = 41..47", "Γ(a,b,c;n)", THREE_STEPS),
        (
            "table: three steps, n = 41..47, misère",
            "misere(Γ(a,b,c;n))",
            THREE_STEPS,
        ),
    ] {
        if name.contains(word) {
            let line = format!("table {game} {range} --engine search --format csv");
            let (ours, theirs) = beside_baseline(name, &words(&line));
            assert!(
                theirs.is_none_or(|theirs| theirs == ours),
                "the tables differ"
            );
        }
    }
    let name = "verify: XOR-and-sum, 10.4M points";
    if name.contains(word) {
        let (ours, _) = beside_baseline(name, &words(XOR_AND_SUM));
        assert!(
            String::from_utf8_lossy(&ours).contains("holds"),
            "the rule was not found to hold"
        );
    }
    let name = "rules: Wythoff to 500 × 500";
    if name.contains(word) {
        wythoff(name);
    }
    let name = "check-proof: Γ(4,7;n)";
    if name.contains(word) {
        let path = MODNIM.with_file_name("steps-4-7.jsonl");
        let path = path.to_str().expect("the path is Unicode");
        succeed(&*MODNIM, &["prove", "Γ(4,7;n)", "--certificate", path]);
        alone(name, &["check-proof", path]);
    }
    for most in [128, 512] {
        let name = format!("verify: Ward, c ≤ {most}");
        if name.contains(word) {
            let line = format!("verify conjectures/subtraction/ward.toml --range c=3..{most}");
            alone(&name, &words(&line));
        }
    }
}

fn words(line: &str) -> Vec<&str> {
    line.split_whitespace().collect()
}

/// What a program prints. It must exit with 0.
fn succeed(program: impl AsRef<OsStr>, arguments: &[&str]) -> Vec<u8> {
    let mut command = Command::new(program);
    command
        .args(arguments)
        .current_dir(ROOT)
        .stderr(Stdio::inherit());
    let output = command.output().expect("the program can be started");
    assert!(
        output.status.success(),
        "{command:?} ended with {}",
        output.status
    );
    output.stdout
}

fn time(program: &Path, arguments: &[&str]) -> (Vec<u8>, f64) {
    timed(|| succeed(program, arguments))
}

fn alone(name: &str, arguments: &[&str]) {
    Row::new(name, time(&MODNIM, arguments).1).print();
}

/// Returns what this build printed, and what the baseline did if there is one.
fn beside_baseline(name: &str, arguments: &[&str]) -> (Vec<u8>, Option<Vec<u8>>) {
    let (ours, seconds) = time(&MODNIM, arguments);
    let baseline = env::var_os("MODNIM_BASELINE").map(|path| {
        let path = std::path::absolute(path).expect("MODNIM_BASELINE is a path");
        time(&path, arguments)
    });
    let beside = baseline.as_ref().map(|(_, seconds)| ("baseline", *seconds));
    Row {
        beside,
        ..Row::new(name, seconds)
    }
    .print();
    (ours, baseline.map(|(output, _)| output))
}

/// Every smaller position can be reached from the largest, so its value needs them all.
fn wythoff(name: &str) {
    let line = "table w(x,x) --range x=500 --grundy --rules crates/bench/wythoff.toml --jobs 1 --format csv";
    let (output, seconds) = time(&MODNIM, &words(line));
    let (value, native) = timed(|| wythoff_in_rust(black_box(500)));
    let output = String::from_utf8_lossy(&output);
    let last = output.trim_end().rsplit(',').next();
    assert_eq!(last, Some(&*value.to_string()), "the values differ");
    Row::new(name, seconds).beside("Rust", native).print();
}

/// The Grundy value of (`most`, `most`), from a table that reads each option of each position.
fn wythoff_in_rust(most: usize) -> u32 {
    let side = most + 1;
    let mut values = vec![0u32; side * side];
    let mut seen_at = vec![usize::MAX; 3 * side];
    for x in 0..side {
        for y in 0..side {
            let here = x * side + y;
            for (moves, stride) in [(x, side), (y, 1), (x.min(y), side + 1)] {
                for k in 1..moves + 1 {
                    seen_at[values[here - k * stride] as usize] = here;
                }
            }
            values[here] = seen_at.iter().take_while(|&&at| at == here).count() as u32;
        }
    }
    values[side * side - 1]
}

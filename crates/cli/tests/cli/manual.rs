//! The examples in the README and in `docs/` are true, and every command explains itself.

use std::fs;
use std::path::Path;

use walkdir::WalkDir;

use crate::support::{Project, Run, repository};

/// The name and the text of each page.
fn pages() -> Vec<(String, String)> {
    let docs = fs::read_dir(repository().join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let pages = docs
        .chain([repository().join("README.md")])
        .filter(|path| path.extension().is_some_and(|it| it == "md"));
    pages
        .map(|path| {
            (
                path.display().to_string(),
                fs::read_to_string(path).unwrap().replace("\r\n", "\n"),
            )
        })
        .collect()
}

/// The language and the text of each fenced block.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("\n```")
        .skip(1)
        .step_by(2)
        .filter_map(|block| block.split_once('\n'))
}

fn copy_of_the_corpus() -> Project {
    let project = Project::new();
    let entries = ["conjectures", "snapshots"]
        .into_iter()
        .flat_map(|folder| WalkDir::new(repository().join(folder)));
    for entry in entries
        .map(Result::unwrap)
        .filter(|entry| entry.file_type().is_file())
    {
        let name = entry.path().strip_prefix(repository()).unwrap();
        project.write(name.to_str().unwrap(), fs::read(entry.path()).unwrap());
    }
    project
}

/// Whether `output` is `shown`, in which a line `...` stands for any lines.
fn fits(shown: &[&str], output: &[&str]) -> bool {
    match shown.split_first() {
        None => output.is_empty(),
        Some((first, rest)) if first.trim() == "..." => {
            (0..=output.len()).any(|skipped| fits(rest, &output[skipped..]))
        }
        Some((first, rest)) => {
            output
                .first()
                .is_some_and(|line| line.trim_end() == first.trim_end())
                && fits(rest, &output[1..])
        }
    }
}

/// Runs the `$` lines of a block, and describes those whose output is not the one shown.
fn run_session(project: &Project, block: &str) -> Vec<String> {
    let run = |example: &str| {
        let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
        // `cargo xtask` is `modnim`, but for the name in the commands that it suggests.
        let script = format!(
            "cargo() {{ shift; MODNIM_COMMAND='cargo xtask' modnim \"$@\"; }}\nexec 2>&1\n{command}"
        );
        let output = Run::of(project.program("sh").args(["-c", &script])).stdout;
        let [shown, lines] =
            [shown, &output].map(|text| text.trim_end().lines().collect::<Vec<_>>());
        (!fits(&shown, &lines)).then(|| format!("$ {command}\n{output}"))
    };
    format!("\n{block}")
        .split("\n$ ")
        .skip(1)
        .filter_map(run)
        .collect()
}

/// A `toml` block is a conjecture file. One that opens with `# conjectures/NAME.toml` is saved
/// there for the `console` blocks after it; any other must give its expected verdict.
#[test]
#[cfg(unix)]
fn the_examples_print_what_they_show() {
    let (mut wrong, mut examples) = (Vec::new(), 0);
    for (name, page) in pages() {
        let project = copy_of_the_corpus();
        for (language, block) in blocks(&page) {
            let path = block
                .lines()
                .next()
                .and_then(|line| line.strip_prefix("# "));
            match (language, path.filter(|path| path.ends_with(".toml"))) {
                ("console", _) => wrong.extend(
                    run_session(&project, block)
                        .iter()
                        .map(|run| format!("{name}\n{run}")),
                ),
                ("toml", Some(path)) => drop(project.write(path, block)),
                ("toml", None) => {
                    let run = project
                        .write("example.toml", block)
                        .run(&["verify", "example.toml"]);
                    wrong.extend(
                        (run.code != Some(0))
                            .then(|| format!("{name}\n{block}\n{}{}", run.stdout, run.stderr)),
                    );
                }
                _ => continue,
            }
            examples += 1;
        }
    }
    assert!(examples > 0 && wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn every_link_leads_to_a_file() {
    let mut broken = Vec::new();
    for (name, page) in pages() {
        let prose: String = page.split('`').step_by(2).collect();
        let targets = prose
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split([')', '#']).next());
        let exists = |target: &&str| {
            target.contains("://") || Path::new(&name).parent().unwrap().join(target).exists()
        };
        broken.extend(
            targets
                .filter(|target| !exists(target))
                .map(|target| format!("{name}: {target}")),
        );
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn every_command_has_help_with_an_example_and_completions() {
    let project = Project::new();
    let help = project.run(&["--help"]).exits(0).stdout;
    let completions = project.run(&["completions", "bash"]).exits(0).stdout;
    let listed = help
        .split("Commands:\n")
        .nth(1)
        .unwrap()
        .lines()
        .map_while(|line| line.strip_prefix("  "));
    let commands: Vec<_> = listed
        .filter_map(|line| line.split(' ').next())
        .filter(|name| !["", "help"].contains(name))
        .collect();
    assert!(commands.contains(&"verify"));
    for command in commands {
        project
            .run(&[command, "--help"])
            .exits(0)
            .prints("Example")
            .prints(&format!("modnim {command} "));
        assert!(completions.contains(command));
    }
}

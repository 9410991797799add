//! GitHub Actions, whose runner takes some lines of the log for commands.

use std::path::{Path, PathBuf};

use crate::files;

/// Whether the output goes to the runner.
pub fn is_listening() -> bool {
    std::env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true")
}

/// `text` with nothing that the runner would obey: `::` at the start of a line, or `##[` anywhere.
pub fn inert(text: &str) -> String {
    // Styles go first, since they could hide the start of a line.
    let plain = anstream::adapter::strip_str(text).to_string();
    let lines = plain.split_inclusive(['\n', '\r']).map(|line| {
        match line.trim_start() {
            // In JSON it can be written so that it still reads the same.
            json if json.starts_with("{\"") => line.replace("##[", r"##\u005b"),
            command if command.starts_with("::") => {
                line.replacen("::", ": :", 1).replace("##[", "## [")
            }
            _ => line.replace("##[", "## ["),
        }
    });
    lines.collect()
}

/// The command that puts `message` on a line of `file` in a pull request.
pub fn annotation(file: &Path, line: Option<usize>, title: Option<&str>, message: &str) -> String {
    let escaped = |text: &str| {
        text.replace('%', "%25")
            .replace('\r', "%0D")
            .replace('\n', "%0A")
            .replace("##[", "## [")
    };
    let property = |text: &str| escaped(text).replace(':', "%3A").replace(',', "%2C");
    let title = title
        .map(|title| format!(",title={}", property(title)))
        .unwrap_or_default();
    format!(
        "::error file={},line={}{title}::{}",
        property(&from_the_top(file).unwrap_or_else(|| file.display().to_string())),
        line.unwrap_or(1),
        escaped(&inert(message))
    )
}

/// The path of `file` in its repository, which is how GitHub knows it.
fn from_the_top(file: &Path) -> Option<String> {
    let file = file.canonicalize().ok()?;
    let checkout = file.ancestors().find(|folder| folder.join(".git").exists());
    // Where git is not installed, the checkout action unpacks an archive.
    let workspace = std::env::var_os("GITHUB_WORKSPACE").map(PathBuf::from);
    let tops = [
        checkout.map(Path::to_owned),
        workspace,
        Some(Path::new(".").join(files::root())),
    ];
    let mut tops = tops.into_iter().filter_map(|top| top?.canonicalize().ok());
    let path = tops.find_map(|top| file.strip_prefix(top).ok())?;
    Some(Vec::from_iter(path.iter().map(|part| part.to_string_lossy())).join("/"))
}

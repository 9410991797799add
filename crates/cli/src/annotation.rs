//! Marks the line at fault in a pull request, when the run is one of GitHub Actions.

/// The workflow command that puts `message` on a line of `file`, if the runner is listening.
pub fn for_github(
    file: &str,
    line: Option<usize>,
    title: Option<&str>,
    message: &str,
) -> Option<String> {
    if std::env::var_os("GITHUB_ACTIONS")? != "true" {
        return None;
    }
    let data = |text: &str| {
        text.replace('%', "%25")
            .replace('\r', "%0D")
            .replace('\n', "%0A")
    };
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let title = title
        .map(|title| format!(",title={}", property(title)))
        .unwrap_or_default();
    Some(format!(
        "::error file={},line={}{title}::{}",
        property(file),
        line.unwrap_or(1),
        data(message)
    ))
}

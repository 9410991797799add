//! Tables in LaTeX, as pdfLaTeX sets them.

use super::{TITLE, odd_table, table};
use crate::support::{Project, Run, is_installed};

/// Compiles `latex` once, and returns the log.
#[track_caller]
pub fn compile(latex: &str) -> String {
    let project = Project::new();
    project.write("table.tex", latex);
    let mut pdflatex = project.program("pdflatex");
    Run::of(pdflatex.args(["-interaction=batchmode", "-halt-on-error", "table.tex"]));
    let log = String::from_utf8_lossy(&std::fs::read(project.path("table.log")).unwrap())
        .replace("LaTeX Warning: Label(s) may have changed", "");
    assert!(project.path("table.pdf").exists(), "{log}");
    // The last is a bitmap font, which is made on the spot where the machine has the tools.
    for flaw in ["Overfull", "Missing character", "Warning", "pk>"] {
        assert!(!log.contains(flaw), "{flaw}: {log}");
    }
    log
}

#[test]
fn text_stays_text_in_latex() {
    if !is_installed("pdflatex") {
        return;
    }
    let latex = odd_table(&format!("{TITLE} --#~\\\"中"), "latex").stdout;
    // TeX lists each character that it sets, after the name of its font.
    let listing = r"\tracingoutput=1 \showboxbreadth=9999 \showboxdepth=99 \begin{document}";
    let log = compile(&latex.replace(r"\begin{document}", listing));
    let lines = log.lines().map(|line| line.trim_start_matches('.'));
    let glyphs = lines
        .filter(|line| line.starts_with(r"\O"))
        .filter_map(|line| line.split_once(' '));
    let set = String::from_iter(glyphs.map(|(_, glyph)| glyph));
    let typed = format!("Table 1: {TITLE} --#~\\\"[U+4E2D]. The");
    let expected = typed.replace(' ', "");
    assert!(set.starts_with(&expected), "{set}\n{expected}");
}

#[test]
fn latex_compiles_whatever_the_characters_and_the_length() {
    if !is_installed("pdflatex") {
        return;
    }
    let alphabet = ('!'..='\u{3ff}')
        .chain('\u{2010}'..='\u{230b}')
        .chain('⟵'..='⟺');
    let title = String::from_iter(alphabet.flat_map(|c| [c, ' ']));
    let bodies = [
        "Γ(1,2;n) --range n=1..300 --grundy",
        "nim(a,b) --range a=0..80 --range b=0..20",
        "a-b-c --range a=1..8 --range b=1..8 --range c=1..8",
        "heaps(2,0..n) --range n=[0,40]",
        "Γ(M;n) --range M=subsets(1..3) --range n=3..4",
        "Γ(1,2;n) n^2 odd(n) --range n=1..30",
        "Γ(1,2;3)",
    ]
    .map(|arguments| {
        let title = if arguments.contains(' ') {
            "A table"
        } else {
            &title
        };
        let latex = table(arguments, &["--format", "latex", "--title", title])
            .exits(0)
            .stdout;
        let (preamble, body) = latex.split_once(r"\begin{document}").unwrap();
        (preamble.to_owned(), body.replace(r"\end{document}", ""))
    });
    let all = String::from_iter(bodies.iter().map(|(_, body)| &**body));
    compile(&format!(
        "{}\\begin{{document}}{all}\\end{{document}}",
        bodies[0].0
    ));
}

#[test]
fn a_table_has_a_caption_and_a_label_and_floats_if_it_fits_a_page() {
    let latex = |range| {
        table(
            "Γ(1,2;n) --format latex --title Two_steps --range",
            &[range],
        )
        .exits(0)
    };
    latex("n=1..9")
        .prints(r"\begin{table}")
        .prints(r"The outcomes of $\Gamma (1, 2; n)$ for $1 \le n \le 9$.}\label{tab:two-steps}");
    assert!(
        !latex("n=1..900")
            .prints(r"\caption")
            .stdout
            .contains(r"\begin{table}")
    );
}

/// TeX runs out of memory on a paragraph of some 18,000 rows, and takes seconds to do so.
#[test]
fn no_paragraph_of_latex_is_long() {
    for arguments in [
        "a --range a=1..9 --range b=1..9 --range c=1..20",
        "heaps(2,0..40)",
    ] {
        let latex = table(arguments, &["--format", "latex"]).exits(0).stdout;
        assert!(latex.lines().count() > 1500);
        assert!(
            latex
                .split("\n\n")
                .all(|paragraph| paragraph.lines().count() < 600)
        );
    }
}

//! A table as a document that pdfLaTeX sets with its base packages and fonts.
//!
//! A long table is cut into plain `tabular`s that each fit a page. `longtable` would put its header
//! over the wrong columns until it is run a second time.

use std::iter::zip;

use unicode_normalization::UnicodeNormalization;

use super::grid::Slice;
use super::{Cell, Table, widest, widths};

const PREAMBLE: &str = r"\documentclass{article}
\usepackage{array}
\pagestyle{empty}
\begin{document}
% The flushleft environment can go into any document that loads array.
\begin{flushleft}
\setlength{\tabcolsep}{3pt}\setlength{\parskip}{\medskipamount}\setlength{\lineskip}{\medskipamount}
";

/// In points: the line of an article, a digit, and the gap between columns.
const LINE: usize = 340;
const DIGIT: usize = 5;
const GAP: usize = 6;
/// The rows that fit a page, under a title.
const ROWS: usize = 36;
/// The most characters in a cell. A table with longer ones has a paragraph for each point.
const WIDEST: usize = 24;

pub(super) fn write(table: &Table) -> String {
    let slice = Slice::for_text(table)
        .filter(|slice| column_width(slice).max(slice.rows.width()) <= WIDEST);
    let mut parts = Vec::from_iter(
        table
            .title()
            .map(|title| format!("\\textbf{{{}}}\n", text(&title))),
    );
    parts.push(format!("\\texttt{{{}}}\n", text(&table.subject())));
    parts.extend(slice.as_ref().map_or_else(|| list(table), grid));
    let key = table.key("N", slice.is_some_and(|slice| slice.has_blanks()));
    parts.extend((!key.is_empty()).then(|| format!("{{\\small {}}}\n", key.join(" "))));
    format!(
        "{PREAMBLE}{}\\end{{flushleft}}\n\\end{{document}}\n",
        parts.join("\n")
    )
}

fn column_width(slice: &Slice) -> usize {
    widest(slice.cells().map(Cell::symbol)).max(slice.columns.width())
}

/// How many columns of `width` characters fit beside a `stub`, and how to declare one.
fn even_columns(stub: usize, width: usize) -> (usize, String) {
    // P and N are wider than a digit.
    let points = DIGIT * width.max(2);
    let fit = LINE.saturating_sub((DIGIT + 1) * stub + GAP) / (points + GAP);
    let count = if fit < 5 { fit.max(1) } else { fit - fit % 5 };
    (count, format!("w{{r}}{{{points}pt}}"))
}

fn grid(slice: &Slice) -> Vec<String> {
    let stub = widest([slice.corner()]).max(slice.rows.width());
    let (count, column) = even_columns(stub, column_width(slice));
    let block = |columns: std::ops::Range<usize>| {
        let declared = format!("r|*{{{}}}{{{column}}}", columns.len());
        tabulars(&declared, &slice.lines(columns, Cell::symbol))
    };
    slice.blocks(count).map(block).collect()
}

/// A sequence runs across the page, and any other list runs down it.
fn list(table: &Table) -> Vec<String> {
    let lines = table.list();
    let (header, rows) = (&lines[0], &lines[1..]);
    let width = widest(rows.iter().flatten());
    let line_width: usize = widths(&lines).iter().map(|width| DIGIT * width + GAP).sum();
    if width > WIDEST || line_width > LINE {
        let pair = |(name, value): (&String, &String)| {
            let items = Vec::from_iter(cell(value).split_inclusive(',').map(String::from));
            format!("{}~=~{}", cell(name), in_paragraphs(&items, "\n", 400))
        };
        let paragraph = |row| Vec::from_iter(zip(header, row).map(pair)).join(";\n") + "\n";
        return rows.iter().map(paragraph).collect();
    }
    if table.conjecture.parameters().len() != 1 {
        return vec![tabulars(&"r".repeat(header.len()), &lines)];
    }
    let (count, column) = even_columns(widest(header), width);
    let block = |rows: &[Vec<String>]| {
        let line = |index: usize| {
            let cells = [header].into_iter().chain(rows);
            Vec::from_iter(cells.map(|row| row[index].clone()))
        };
        let declared = format!("r|*{{{}}}{{{column}}}", rows.len());
        tabulars(&declared, &Vec::from_iter((0..header.len()).map(line)))
    };
    rows.chunks(count).map(block).collect()
}

/// The first of `lines` heads each part. Parts stand side by side where there is room.
fn tabulars(columns: &str, lines: &[Vec<String>]) -> String {
    let line = |line: &Vec<String>| {
        Vec::from_iter(line.iter().map(|content| cell(content))).join(" & ") + " \\\\\n"
    };
    let part = |rows: &[Vec<String>]| {
        let (header, rows) = (line(&lines[0]), String::from_iter(rows.iter().map(line)));
        format!("\\begin{{tabular}}[t]{{{columns}}}\n{header}\\hline\n{rows}\\end{{tabular}}\n")
    };
    in_paragraphs(
        &Vec::from_iter(lines[1..].chunks(ROWS).map(part)),
        "\\quad\n",
        12,
    )
}

/// `items` with `glue` between them, `most` to a paragraph. TeX holds a paragraph whole in a small memory.
fn in_paragraphs(items: &[String], glue: &str, most: usize) -> String {
    Vec::from_iter(items.chunks(most).map(|chunk| chunk.join(glue))).join("\n\n")
}

fn cell(content: &str) -> String {
    match content {
        "P" => r"\textbf{P}".to_owned(),
        "N" | "outcome" | "grundy" | "value" => content.to_owned(),
        // A parameter's name, or the two in a grid's corner.
        _ if content.starts_with(char::is_alphabetic) && !matches!(content, "true" | "false") => {
            let names = content
                .split(" \\ ")
                .map(|name| format!("\\textit{{{}}}", text(name)));
            Vec::from_iter(names).join(r" $\backslash$ ")
        }
        _ => text(content).replace("-{}", "$-$"),
    }
}

/// LaTeX that prints `typed` as it is. A character that the base fonts lack prints as `[U+4E2D]`.
fn text(typed: &str) -> String {
    let mut latex = String::new();
    for c in typed.nfc() {
        latex += &match c {
            '#' | '%' | '&' => format!("\\{c}"),
            // Only the typewriter font has all of these at their places in ASCII.
            '\\' | '{' | '}' | '$' | '^' | '_' | '~' | '<' | '>' | '|' | '"' => {
                typewriter(c as u32)
            }
            '`' => typewriter(18),
            // These would join what follows in a ligature, or be read as an argument of `\\`.
            '-' | '\'' => format!("{c}{{}}"),
            '[' | '*' => format!("{{{c}}}"),
            _ if let Some(command) = symbol(c) => format!("${command}$"),
            ' '..='~' => c.to_string(),
            'À'..='ž' if !"ÐÞðþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲų".contains(c) => {
                format!("\\textrm{{{c}}}")
            }
            '–' | '—' | '‘' | '’' | '“' | '”' | '…' | '¡' | '¿' => {
                format!("\\textrm{{{c}}}")
            }
            _ => format!("{{[}}U+{:04X}]", c as u32),
        };
    }
    latex
}

fn typewriter(code: u32) -> String {
    format!("{{\\normalfont\\ttfamily\\char{code}}}")
}

/// Each sign, followed by its command in mathematics.
const SYMBOLS: &str = r"≡\equiv ≅\cong ±\pm ∓\mp −- ·\cdot ⋅\cdot ×\times ÷\div ≤\leq ≥\geq ≠\neq ≈\approx
    ∈\in ∉\notin ∧\wedge ∨\vee ¬\neg ⊕\oplus ⇒\Rightarrow ⟹\Longrightarrow ⇔\Leftrightarrow
    ⟺\Longleftrightarrow →\to ↔\leftrightarrow ∞\infty ∀\forall ∃\exists ∅\emptyset ∪\cup ∩\cap
    ⊂\subset ⊆\subseteq ∑\sum ∣\mid ≢\not\equiv ⌊\lfloor ⌋\rfloor ⌈\lceil ⌉\rceil °^\circ ′' §\S ℓ\ell
    Γ\Gamma Δ\Delta Θ\Theta Λ\Lambda Ξ\Xi Π\Pi Σ\Sigma Υ\Upsilon Φ\Phi Ψ\Psi Ω\Omega
    α\alpha β\beta γ\gamma δ\delta ε\varepsilon ζ\zeta η\eta θ\theta ι\iota κ\kappa λ\lambda μ\mu
    ν\nu ξ\xi π\pi ρ\rho σ\sigma τ\tau υ\upsilon φ\varphi χ\chi ψ\psi ω\omega
    ⁰^0 ¹^1 ²^2 ³^3 ⁴^4 ⁵^5 ⁶^6 ⁷^7 ⁸^8 ⁹^9 ⁻^- ⁿ^n ₀_0 ₁_1 ₂_2 ₃_3 ₄_4 ₅_5 ₆_6 ₇_7 ₈_8 ₉_9";

fn symbol(c: char) -> Option<&'static str> {
    if c.is_ascii() {
        return None;
    }
    SYMBOLS
        .split_whitespace()
        .find_map(|pair| pair.strip_prefix(c))
}

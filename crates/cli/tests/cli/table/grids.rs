//! Reads a grid back from each format.

use std::collections::BTreeMap;

use roxmltree::{Document, Node};

/// The symbol at each row and column.
pub type Cells = BTreeMap<(String, String), String>;

/// Reads blocks in which a header starts with a corner such as `a \ n`.
fn read_blocks(lines: impl Iterator<Item = Vec<String>>) -> Cells {
    let (mut cells, mut header) = (Cells::new(), Vec::new());
    for line in lines {
        if line[0].contains('\\') && !line[0].contains(char::is_numeric) {
            header = line;
            continue;
        }
        assert_eq!(line.len(), header.len());
        for (column, symbol) in header
            .iter()
            .zip(&line)
            .skip(1)
            .filter(|(_, symbol)| !symbol.is_empty())
        {
            cells.insert((line[0].clone(), column.clone()), symbol.clone());
        }
    }
    cells
}

pub fn read_markdown(markdown: &str) -> Cells {
    let lines = markdown
        .lines()
        .filter(|line| line.starts_with('|') && !line.contains("--"));
    let cell = |cell: &str| cell.trim().replace("**", "");
    read_blocks(lines.map(|line| line[1..line.len() - 1].split('|').map(cell).collect()))
}

pub fn read_latex(latex: &str) -> Cells {
    let lines = latex.lines().filter_map(|line| line.strip_suffix(r"\\"));
    let cell = |cell: &str| cell.trim().replace(r"\textbf{P}", "P");
    read_blocks(lines.map(|line| line.split('&').map(cell).collect()))
}

/// Reads a grid of consecutive columns as a person does, by counting from a label.
pub fn read_text(text: &str) -> Cells {
    let words = |line: &str| {
        let mut end = 0;
        let ends = line.split(' ').map(|word| {
            end += word.chars().count() + 1;
            (end as i64, word.to_owned())
        });
        Vec::from_iter(ends.filter(|(_, word)| !word.is_empty()))
    };
    let mut cells = Cells::new();
    for block in text.split("\n\n").filter(|block| block.contains('\\')) {
        let lines = Vec::from_iter(block.lines().map(words));
        let (anchor, label) = &lines[0][3];
        let is_dense = lines
            .iter()
            .skip(1)
            .any(|line| line[1..].windows(2).any(|pair| pair[1].0 - pair[0].0 == 2));
        let pitch = if is_dense { 2 } else { 3 };
        for line in &lines[1..] {
            for (end, symbol) in &line[1..] {
                let column = label.parse::<i64>().unwrap() + (end - anchor) / pitch;
                cells.insert(
                    (line[0].1.clone(), column.to_string()),
                    symbol.replace('·', "N"),
                );
            }
        }
    }
    cells
}

/// Reads what lies where each label of a row meets each label of a column.
pub fn read_svg(panel: Node) -> Cells {
    let number = |node: Node, name| node.attribute(name).unwrap().parse::<f64>().unwrap();
    let texts = |anchor, is_label: bool| {
        let groups = panel.descendants().filter(move |node| {
            node.attribute("text-anchor") == Some(anchor) && node.has_attribute("fill") == is_label
        });
        let texts = groups
            .flat_map(|group| group.children())
            .filter(|node| node.has_tag_name("text"));
        Vec::from_iter(texts.map(|text| {
            (
                number(text, "x"),
                number(text, "y") - 3.0,
                text.text().unwrap().to_owned(),
            )
        }))
    };
    let mut spans = Vec::from_iter(
        texts("middle", false)
            .into_iter()
            .map(|(x, y, text)| (x - 1.0, x + 1.0, y, text)),
    );
    for path in panel
        .descendants()
        .filter(|node| node.has_attribute("stroke-dasharray"))
    {
        let is_dark = path.attribute("stroke").unwrap() < "#8";
        for run in path.attribute("d").unwrap().split('M').skip(1) {
            let run = Vec::from_iter(
                run.split([' ', 'h'])
                    .map(|part| part.parse::<f64>().unwrap()),
            );
            spans.push((
                run[0],
                run[0] + run[2],
                run[1],
                if is_dark { "P" } else { "N" }.to_owned(),
            ));
        }
    }
    let mut cells = Cells::new();
    for (_, y, row) in texts("end", true) {
        for (x, _, column) in texts("middle", true) {
            let here = spans
                .iter()
                .filter(|span| span.0 < x && x < span.1 && (span.2 - y).abs() < 2.0);
            for (.., symbol) in here {
                cells
                    .entry((row.clone(), column.clone()))
                    .or_default()
                    .push_str(symbol);
            }
        }
    }
    cells
}

/// The group that holds each grid of a picture.
pub fn panels<'a>(document: &'a Document) -> Vec<Node<'a, 'a>> {
    let rows = document
        .descendants()
        .filter(|node| node.attribute("text-anchor") == Some("end"));
    rows.filter_map(|labels| labels.parent()).collect()
}

//! Boards for a terminal, in plain ASCII. A line is wider than asked only if one number is.

use std::f64::consts::PI;

use modnim_solver::Kotzig;

/// A larger ring would scroll off a terminal of 24 lines.
const LARGEST_RING: usize = 36;

/// The vertices clockwise round a ring, or in rows if a ring does not fit.
///
/// `[7]` is the token, `(9)` is one step away, and `x` has been visited.
pub(crate) fn cycle(position: &Kotzig, width: usize) -> String {
    let reachable: Vec<_> = position.options().map(|(_, next)| next.token()).collect();
    let cell_width = (position.size() - 1).to_string().len() + 2;
    let cell = |vertex| match vertex {
        _ if vertex == position.token() => format!("[{vertex}]"),
        _ if reachable.contains(&vertex) => format!("({vertex})"),
        _ if position.is_free(vertex) => format!("{vertex} "),
        _ => "x ".to_owned(),
    };
    let cells: Vec<_> = (0..position.size())
        .map(|vertex| format!("{:>cell_width$}", cell(vertex)))
        .collect();
    let lines = ring(&cells, width).unwrap_or_else(|| rows(&cells, width));
    (lines.iter().map(|line| format!("{}\n", line.trim_end()))).collect()
}

/// Vertex 0 is at the top, and line i holds the vertices n − i and i.
fn ring(cells: &[String], width: usize) -> Option<Vec<String>> {
    let (n, cell_width) = (cells.len(), cells[0].len());
    let radius = cell_width + n / 2;
    if n > LARGEST_RING || 2 * radius + cell_width > width {
        return None;
    }
    let line = |i: usize| {
        if i == 0 || 2 * i == n {
            return format!("{:radius$}{}", "", cells[i]);
        }
        // Lines are evenly spaced, so a true circle would leave gaps at the top and bottom.
        let bulge = (2.0 * PI * i as f64 / n as f64).sin().powf(0.8);
        let offset = ((radius as f64 * bulge).round() as usize).max(cell_width / 2 + 1);
        let (indent, gap) = (radius - offset, 2 * offset - cell_width);
        format!("{:indent$}{}{:gap$}{}", "", cells[n - i], "", cells[i])
    };
    Some((0..=n / 2).map(line).collect())
}

fn rows(cells: &[String], width: usize) -> Vec<String> {
    // Rows of ten make it easy to tell which vertex an `x` is.
    let per_row = match width / cells[0].len() {
        fitting @ 10.. => fitting / 10 * 10,
        fitting => fitting.max(1),
    };
    cells.chunks(per_row).map(<[String]>::concat).collect()
}

/// A heap a line: its size, then its tokens in fives, cut short by `...` if they do not fit.
pub(crate) fn heaps(heaps: &[u64], width: usize) -> String {
    let digits = heaps.iter().max().map_or(1, |most| most.to_string().len());
    let room = width.saturating_sub(digits + " | ".len());
    let line = |&heap: &u64| {
        let token = |i| if i > 0 && i % 5 == 0 { " o" } else { "o" };
        let mut tokens: String = (0..heap).take(room + 1).map(token).collect();
        if tokens.len() > room {
            tokens.truncate(room.saturating_sub(3));
            tokens += &"..."[..room.min(3)];
        }
        format!("{}\n", format!("{heap:>digits$} | {tokens}").trim_end())
    };
    heaps.iter().map(line).collect()
}

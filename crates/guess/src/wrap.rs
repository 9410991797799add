//! Breaks a long claim into lines where a reader would.

use textwrap::{Options, WordSeparator, WordSplitter};

const WIDTH: usize = 100;
/// What may start a line, the loosest first.
const JOINTS: [&str; 4] = [" else ", " => ", " or ", " and "];

/// `text` with a line for each of its outermost parts, and the same again for those still too long.
pub(crate) fn lines(text: &str) -> Vec<String> {
    indented(text, 0)
}

fn indented(text: &str, indent: usize) -> Vec<String> {
    let (first, further) = (" ".repeat(indent), " ".repeat(indent + 4));
    if indent + text.chars().count() <= WIDTH {
        return vec![first + text];
    }
    let (mut depth, mut joints) = (0, Vec::new());
    for (at, c) in text.char_indices() {
        depth += i32::from(c == '(') - i32::from(c == ')');
        let rank = JOINTS
            .iter()
            .position(|joint| text[at..].starts_with(joint));
        joints.extend(rank.map(|rank| ((depth, rank), at)));
    }
    let Some(&(loosest, _)) = joints.iter().min() else {
        let options = Options::new(WIDTH)
            .initial_indent(&first)
            .subsequent_indent(&further)
            .word_separator(WordSeparator::AsciiSpace)
            .word_splitter(WordSplitter::NoHyphenation)
            .break_words(false);
        let glued = text.replace(" (mod ", "\u{a0}(mod\u{a0}");
        let lines = textwrap::wrap(&glued, options).into_iter();
        return lines.map(|line| line.replace('\u{a0}', " ")).collect();
    };
    let cuts = joints
        .iter()
        .filter(|(joint, _)| *joint == loosest)
        .map(|(_, at)| *at);
    let cuts: Vec<usize> = [0].into_iter().chain(cuts).chain([text.len()]).collect();
    let part = |cut: &[usize]| {
        indented(
            text[cut[0]..cut[1]].trim_start(),
            if cut[0] == 0 { indent } else { indent + 4 },
        )
    };
    cuts.windows(2).flat_map(part).collect()
}

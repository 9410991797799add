//! Lean's record of the theorems that it has accepted. `docs/lean.md` describes it.

use std::collections::HashMap;

use modnim_conjecture::Statement;
use xxhash_rust::xxh64::xxh64;

/// What `lake env lean Theorems.lean` prints in a package that `modnim lean` wrote.
#[derive(Debug, Default)]
pub struct Accepted {
    /// By the file's name and digest: whether the kernel sufficed, and the theorem's name.
    theorems: HashMap<(String, String), (bool, String)>,
}

impl Accepted {
    /// Reads a record. The error is the number of a line that Lean does not print on success.
    pub fn read(text: &str) -> Result<Self, usize> {
        let lines = text.trim_start_matches('\u{feff}').lines().zip(1..);
        let entry = |(line, number): (&str, usize)| match Vec::from_iter(line.split('\t'))[..] {
            [file, digest, trust @ ("kernel" | "native_decide"), theorem] => Ok((
                (file.into(), digest.into()),
                (trust == "kernel", theorem.into()),
            )),
            _ => Err(number),
        };
        let theorems = lines.filter(|(line, _)| !line.trim().is_empty()).map(entry);
        Ok(Accepted {
            theorems: theorems.collect::<Result<_, _>>()?,
        })
    }

    /// The theorem of the file `name`, and whether it needs the kernel alone, if it is of `statement`.
    pub(crate) fn theorem(&self, name: &str, statement: &Statement) -> Option<(&str, bool)> {
        let (by_kernel, theorem) = self.theorems.get(&(name.into(), digest(statement)))?;
        Some((theorem, *by_kernel))
    }
}

/// A checksum of all that a file's theorem depends on, so that a record lapses when that changes.
pub fn digest(statement: &Statement) -> String {
    let Statement {
        game,
        value,
        hypothesis,
        claim,
        prove,
        strategy,
        ..
    } = statement;
    let single = [game, value, hypothesis, claim, prove].map(|it| it.clone().unwrap_or_default());
    let strategy = (strategy.iter()).map(|it| format!("{:?} {}", it.player, it.play));
    let named = statement.ranges.iter().chain(&statement.definitions);
    let named = named.map(|(name, text)| format!("{name} = {text}"));
    let rules = statement.rules.iter();
    let rules = rules.map(|(name, options)| format!("{name} = {}", options.join("\0")));
    let parts = single.into_iter().chain(strategy).chain(named).chain(rules);
    let fold = |sum, part: String| {
        let words = Vec::from_iter(part.split_whitespace());
        xxh64(words.join(" ").as_bytes(), sum)
    };
    format!("{:016x}", parts.fold(0, fold))
}

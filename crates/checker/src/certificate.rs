//! The file of version 2: a header, a line for each claim, and then whole files of version 1.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::claim::Argument;
use crate::error::{Result, require};
use crate::limits::{Budget, Limits};
use crate::text::{self, FORMAT};

/// A certificate of version 2, which nothing has checked. It displays as the text of its file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Certificate {
    /// The claims with their evidence; at least one.
    pub arguments: Vec<Argument>,
    /// The texts of certificates of version 1, which any of the claims may use.
    pub theorems: Vec<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Header {
    format: String,
    version: u64,
    claims: usize,
    /// The number of lines of each.
    theorems: Vec<usize>,
}

impl Certificate {
    /// Reads the text of a file, and checks none of its proofs.
    pub fn read(text: &str, limits: &Limits) -> Result<Self> {
        Self::read_within(text, &mut Budget::new(limits))
    }

    pub(crate) fn read_within(text: &str, budget: &mut Budget) -> Result<Self> {
        let version = text::version(text, budget)?;
        require!(
            version == 2,
            Malformed,
            "this certificate has version {version}, and claims are read from version 2"
        );
        let mut lines = text::lines(text);
        let header: Header = text::read(lines.next().unwrap_or_default(), 16, 8, budget)?;
        require!(header.claims > 0, Malformed, "there must be a claim");
        require!(
            !header.theorems.contains(&0),
            Malformed,
            "a theorem has at least one line"
        );
        let counts = header.theorems.iter();
        let expected = counts.fold(header.claims, |sum, &count| sum.saturating_add(count));
        let present = lines.clone().count();
        require!(
            present == expected,
            Malformed,
            "the file {}: the header counts {expected} lines, and {present} follow",
            text::length_fault(present, expected)
        );
        let mut certificate = Self::default();
        for (line, number) in lines.by_ref().take(header.claims).zip(2..) {
            let argument = read_argument(line, budget);
            (certificate.arguments).push(argument.map_err(|error| error.on_line(number))?);
        }
        for count in header.theorems {
            let theorem: Vec<&str> = lines.by_ref().take(count).collect();
            budget.take(theorem.iter().map(|line| line.len() + 32).sum())?;
            certificate.theorems.push(theorem.join("\n") + "\n");
        }
        Ok(certificate)
    }
}

pub fn read_argument(line: &str, budget: &mut Budget) -> Result<Argument> {
    text::read(line, 64, 32, budget)
}

impl fmt::Display for Certificate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let theorems = self.theorems.iter().map(|text| text::lines(text));
        let header = Header {
            format: FORMAT.into(),
            version: 2,
            claims: self.arguments.len(),
            theorems: theorems.clone().map(Iterator::count).collect(),
        };
        write_line(f, &header)?;
        for argument in &self.arguments {
            write_line(f, argument)?;
        }
        theorems
            .flatten()
            .try_for_each(|line| writeln!(f, "{line}"))
    }
}

fn write_line(f: &mut fmt::Formatter, value: &impl Serialize) -> fmt::Result {
    let line = serde_json::to_string(value).map_err(|_| fmt::Error)?;
    writeln!(f, "{line}")
}

//! A static site: an index, a page for each conjecture file, and an atlas of two-step games.
//!
//! Each page carries its own style, pictures and script, so that it works from `file://` and can
//! be sent on alone.

mod atlas;
mod claim;
mod index;
mod page;
mod prose;
mod statement;

use std::collections::HashSet;

use maud::{Markup, html};
use modnim_conjecture::{Conjecture, Diagnostic, Report, Verdict};
use unicode_normalization::UnicodeNormalization;

pub use atlas::Atlas;
use modnim_snapshot::snapshot::Snapshot;
use modnim_table::table::Table;
pub use page::{Page, is_own};

/// The page to open first.
pub const INDEX: &str = "index.html";
const ATLAS: &str = "atlas.html";
/// The folder of the pages for conjecture files.
pub const CLAIMS: &str = "claims";

/// What is known of one conjecture file.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Finding<'a> {
    /// It was checked in this run.
    Checked(&'a Table<'a>, &'a Report),
    /// It is slow and was left out. A snapshot counts only if it has the same statement.
    LeftOut(&'a Conjecture, Option<&'a Snapshot>),
    /// It could not be checked.
    Error(&'a Diagnostic),
}

/// The columns of the index, in its order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    Proved,
    Holds,
    Fails,
    Table,
    Undecided,
    NotRun,
    Error,
}

impl Standing {
    fn of(verdict: Verdict) -> Standing {
        match verdict {
            Verdict::Proved => Standing::Proved,
            Verdict::Holds => Standing::Holds,
            Verdict::Fails => Standing::Fails,
            Verdict::Table => Standing::Table,
            _ => Standing::Undecided,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Standing::Proved => "proved",
            Standing::Holds => "holds",
            Standing::Fails => "fails",
            Standing::Table => "table",
            Standing::Undecided => "undecided",
            Standing::NotRun => "not run",
            Standing::Error => "error",
        }
    }

    fn meaning(self) -> &'static str {
        match self {
            Standing::Proved => "true for all values of one parameter, by checked certificates",
            Standing::Holds => {
                "true at every point of a finite range, which proves nothing beyond it"
            }
            Standing::Fails => "false, with a counterexample",
            Standing::Table => "a table, with no claim",
            Standing::Undecided => {
                "no counterexample was found, but a point or a proof was out of reach"
            }
            Standing::NotRun => {
                "a slow file that was left out, and has no snapshot of the same statement"
            }
            Standing::Error => "a file that could not be checked",
        }
    }

    fn badge(self) -> Markup {
        html! { span class={ "badge is-" (self.name().replace(' ', "-")) } { (self.name()) } }
    }
}

/// A site in the making.
pub struct Site {
    /// Each conjecture file's name, and the path of its page.
    files: Vec<(String, String)>,
    has_atlas: bool,
    entries: Vec<index::Entry>,
    pages: Vec<Page>,
}

impl Site {
    /// A site for the conjecture files of these names.
    pub fn new(names: impl IntoIterator<Item = String>, has_atlas: bool) -> Site {
        let mut taken = HashSet::new();
        let file = |name: String| {
            let stem = stem(&name);
            let mut path = format!("{CLAIMS}/{stem}.html");
            for number in 2.. {
                if taken.insert(path.clone()) {
                    break;
                }
                path = format!("{CLAIMS}/{stem}_{number}.html");
            }
            (name, path)
        };
        Site {
            files: names.into_iter().map(file).collect(),
            has_atlas,
            entries: Vec::new(),
            pages: Vec::new(),
        }
    }

    /// The paths that its pages will have.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        let fixed = [INDEX].into_iter().chain(self.has_atlas.then_some(ATLAS));
        fixed.chain(self.files.iter().map(|(_, path)| &**path))
    }

    /// Adds the page for one file. `place` is that of its name among those given to [`Site::new`].
    pub fn add(&mut self, place: usize, finding: Finding) {
        let (name, path) = &self.files[place];
        let claim = claim::Claim::new(name, finding);
        self.entries.push(claim.entry(path));
        self.pages.push(Page::new(
            path,
            &claim.title(),
            self.has_atlas,
            claim.body(),
        ));
    }

    /// Every page, with the index last.
    pub fn finish(mut self, atlas: Option<&Atlas>) -> Vec<Page> {
        self.pages
            .extend(atlas.map(|atlas| Page::new(ATLAS, atlas::TITLE, true, atlas.body())));
        let index = index::body(&self.entries, atlas);
        self.pages
            .push(Page::new(INDEX, index::TITLE, self.has_atlas, index));
        self.pages
    }
}

/// A name that is the same in a link and on every file system: `kotzig-tan-ward-steps-3-5`.
fn stem(file: &str) -> String {
    let file = file.strip_prefix("conjectures/").unwrap_or(file);
    let bare = file.rsplit_once('.').map_or(file, |(bare, _)| bare);
    let unaccented = bare
        .nfd()
        .filter(|&c| !unicode_normalization::char::is_combining_mark(c));
    let letters = String::from_iter(unaccented.take(120)).to_ascii_lowercase();
    let words = letters.split(|c: char| !c.is_ascii_alphanumeric());
    match Vec::from_iter(words.filter(|word| !word.is_empty())).join("-") {
        stem if stem.is_empty() => "claim".to_owned(),
        stem => stem,
    }
}

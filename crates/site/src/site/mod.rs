//! A static site: an index, a page for each conjecture file, and an atlas of two-step games.
//!
//! Each page carries its own style, pictures and script, so that it works from `file://` and can
//! be sent on alone.

mod atlas;
mod claim;
mod figure;
mod index;
mod page;
mod prose;
mod standing;

use std::collections::HashSet;

use unicode_normalization::UnicodeNormalization;

pub use atlas::Atlas;
pub(crate) use claim::Download;
pub use claim::Finding;
use page::ATLAS;
pub use page::{CLAIMS, INDEX, Page, is_own};

/// A site in the making.
pub struct Site {
    /// Each conjecture file's name, and the path of its page.
    files: Vec<(String, String)>,
    has_atlas: bool,
    /// Each with its place among the files.
    entries: Vec<(usize, index::Entry)>,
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
        self.add_with(place, finding, &[]);
    }

    pub(crate) fn add_with(&mut self, place: usize, finding: Finding, downloads: &[Download]) {
        let (name, path) = &self.files[place];
        let claim = claim::Claim::new(name, finding);
        let body = claim.body(downloads, &|other| self.address(name, other));
        self.entries.push((place, claim.entry(path)));
        self.pages
            .push(Page::new(path, &claim.title(), self.has_atlas, body));
    }

    /// The name of a file's page, without its folder and its extension.
    pub(crate) fn stem(&self, place: usize) -> &str {
        let path = &self.files[place].1;
        &path[CLAIMS.len() + 1..path.len() - ".html".len()]
    }

    /// The address of the page for the file that the notes of `from` call `name`: the one beside
    /// it, or else the only one whose path ends so.
    fn address(&self, from: &str, name: &str) -> Option<String> {
        let beside = format!("{}{name}", from.trim_end_matches(|c| c != '/'));
        let ending = format!("/{}", name.trim_start_matches("../"));
        let mut others =
            (self.files.iter()).filter(|(file, _)| format!("/{file}").ends_with(&ending));
        let only = others.next().filter(|_| others.next().is_none());
        let (_, path) = (self.files.iter())
            .find(|(file, _)| *file == beside)
            .or(only)?;
        Some(format!("../{path}"))
    }

    /// Every page, with the index last.
    pub fn finish(mut self, atlas: Option<&Atlas>) -> Vec<Page> {
        self.pages
            .extend(atlas.map(|atlas| Page::new(ATLAS, atlas::TITLE, true, atlas.body())));
        self.entries.sort_by_key(|&(place, _)| &self.files[place].0);
        let entries = Vec::from_iter(self.entries.into_iter().map(|(_, entry)| entry));
        let index = index::body(&entries, atlas.map(Atlas::invitation));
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

//! The frame around every page, and the stamp by which a later run knows its own work.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use xxhash_rust::xxh64::xxh64;

/// The page to open first.
pub const INDEX: &str = "index.html";
pub(super) const ATLAS: &str = "atlas.html";
/// The folder of the pages for conjecture files.
pub const CLAIMS: &str = "claims";

/// One file of the site.
#[non_exhaustive]
pub struct Page {
    /// Where it goes in the site's folder, with `/` between the parts.
    pub path: String,
    /// Its contents.
    pub html: String,
}

impl Page {
    pub(super) fn new(path: &str, title: &str, has_atlas: bool, body: Markup) -> Page {
        let root = "../".repeat(path.matches('/').count());
        let links = [(INDEX, "Claims")]
            .into_iter()
            .chain(has_atlas.then_some((ATLAS, "Atlas")));
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta name="color-scheme" content="light dark";
                    title { (title) }
                    style { (PreEscaped(include_str!("style.css"))) }
                }
                body {
                    nav {
                        @for (target, name) in links {
                            a href={ (root) (target) } aria-current=[(target == path).then_some("page")] { (name) }
                        }
                    }
                    main { (body) }
                    footer { "Made with modnim " (env!("CARGO_PKG_VERSION")) "." }
                }
            }
        };
        let html = page.into_string().replace('\r', "") + "\n";
        Page {
            path: path.to_owned(),
            html: format!("{html}{}", stamp(path, &html)),
        }
    }
}

/// The last line of a page. It covers the path too, so that a copy is not taken for the original.
fn stamp(path: &str, html: &str) -> String {
    let checksum = xxh64(html.as_bytes(), xxh64(path.as_bytes(), 0));
    format!("<!-- modnim site 1 {checksum:016x} -->\n")
}

/// Whether `contents` were written as the page at `path`, and have not been edited since.
pub fn is_own(path: &str, contents: &str) -> bool {
    // git may have changed the line ends.
    let contents = contents.replace('\r', "");
    let start = contents.rfind("<!--").unwrap_or(0);
    contents[start..] == stamp(path, &contents[..start])
}

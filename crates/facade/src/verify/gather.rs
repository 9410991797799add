//! From the paths on the command line to conjectures.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use modnim_conjecture::{Conjecture, Diagnostic, corpus};

use crate::files;

/// What the paths on a command line hold.
#[derive(Default)]
pub struct Gathered {
    /// Each file to check, or path that holds none.
    pub files: Vec<(PathBuf, Result<Conjecture, Diagnostic>)>,
    /// The slow files that are left out.
    pub slow: Vec<PathBuf>,
    /// The snapshots in the given folders that have lost their file.
    pub orphans: BTreeSet<PathBuf>,
    /// The given folders, and those of the given files.
    pub(super) folders: BTreeSet<PathBuf>,
}

/// Reads the files under `paths`, with `ranges` for their own. Slow ones need `slow`, or to be named.
pub fn gather(
    paths: &[PathBuf],
    slow: bool,
    ranges: &[(String, String)],
) -> Result<Gathered, Diagnostic> {
    let paths = match paths {
        [] => vec![files::root().join("conjectures")],
        paths => paths.iter().map(|path| files::locate(path)).collect(),
    };
    let identity = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let named: HashSet<PathBuf> = paths.iter().map(|path| identity(path)).collect();

    let (mut gathered, mut seen) = (Gathered::default(), HashSet::new());
    for path in paths {
        let folder = path.parent().filter(|_| !path.is_dir()).unwrap_or(&path);
        gathered.folders.insert(Path::new(".").join(folder));
        let found = conjecture_files(&path, &mut gathered.orphans).unwrap_or_else(|error| {
            gathered.files.push((path, Err(error)));
            Vec::new()
        });
        for file in found
            .into_iter()
            .filter(|file| seen.insert((identity(file), corpus::snapshot_of(file))))
        {
            let loaded = Conjecture::read(&file).and_then(|conjecture| {
                ranges
                    .iter()
                    .try_fold(conjecture, |conjecture, (name, range)| {
                        conjecture.with_range(name, range)
                    })
            });
            let is_slow = loaded
                .as_ref()
                .is_ok_and(|conjecture| conjecture.statement().slow);
            if is_slow && !slow && !named.contains(&identity(&file)) {
                gathered.slow.push(file);
            } else {
                gathered.files.push((file, loaded));
            }
        }
    }
    for (name, _) in ranges {
        let lacks = |conjecture: &Conjecture| {
            conjecture
                .statement()
                .ranges
                .iter()
                .all(|(known, _)| known != name)
        };
        if gathered
            .files
            .iter()
            .all(|(_, loaded)| loaded.as_ref().is_ok_and(lacks))
        {
            let error = Diagnostic::new(format!("no file to check has a parameter `{name}`"));
            return Err(error.with_hint("`--range` replaces a line of `[range]`"));
        }
    }
    Ok(gathered)
}

fn conjecture_files(
    path: &Path,
    orphans: &mut BTreeSet<PathBuf>,
) -> Result<Vec<PathBuf>, Diagnostic> {
    let found = match path.is_dir() {
        true => {
            orphans.extend(corpus::orphans(path)?);
            corpus::files(path)?
        }
        false => Vec::from_iter(path.exists().then(|| path.to_owned())),
    };
    if found.is_empty() {
        let problem = if path.exists() {
            "holds no conjecture file"
        } else {
            "does not exist"
        };
        let error = Diagnostic::new(format!("{} {problem}", path.display()));
        let meant = files::root()
            .join("conjectures")
            .join(path.with_extension("toml"));
        return Err(error.with_hint(match meant.is_file() {
            true => format!("did you mean {}?", meant.display()),
            false => "`modnim new NAME` writes a .toml file to start from".to_owned(),
        }));
    }
    Ok(found)
}

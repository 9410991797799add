//! Lists the files of the Lean library, for the crate to embed.

use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() {
    // `library` is a link, which `cargo package` follows and a checkout on Windows may lack.
    let here = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap());
    let root = [here.join("library"), here.join("../../lean")]
        .into_iter()
        .find(|folder| folder.is_dir())
        .expect("the Lean library is missing");
    let mut names = vec!["lean-toolchain".to_owned(), "Modnim.lean".to_owned()];
    list(&root, "Modnim", &mut names);
    names.sort();
    let entry = |name| format!("({name:?}, include_str!({:?})),", root.join(name));
    let entries: String = names.iter().map(entry).collect();
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap());
    fs::write(out.join("library.rs"), format!("&[{entries}]")).unwrap();
    println!("cargo::rerun-if-changed={}", root.join("Modnim").display());
}

fn list(root: &Path, folder: &str, names: &mut Vec<String>) {
    for entry in fs::read_dir(root.join(folder)).unwrap() {
        let name = format!("{folder}/{}", entry.unwrap().file_name().display());
        if root.join(&name).is_dir() {
            list(root, &name, names);
        } else if name.ends_with(".lean") {
            names.push(name);
        }
    }
}

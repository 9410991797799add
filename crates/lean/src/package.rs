//! The files of the Lake package.

use std::collections::BTreeSet;

use modnim_checker::claim::{Evidence, Numerals};
use modnim_checker::{Certificate, Checker, Limits};

use crate::kotzig::Theorems;
use crate::module::{self, Module, Support};
use crate::names::{camel, comment, identifier, quoted, snake};
use crate::{Result, Trust, joined, numerals, periods, unsupported, windows};

/// The library: each file's path and text.
const LIBRARY: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/library.rs"));

/// What the first line of the lakefile, and of each theorem and certificate, says.
pub const HEADER: &str = "Written by `modnim lean`.";

/// A package that needs nothing but Lean, with one theorem for each certificate.
#[derive(Default)]
pub struct Package {
    supports: Vec<Support>,
    theorems: Vec<Theorem>,
    checker: Checker,
}

struct Theorem {
    exported: Exported,
    /// The file's name and digest, for the record.
    label: String,
    module: String,
    imports: BTreeSet<usize>,
    text: String,
}

/// A theorem of a package. Lean has yet to check it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Exported {
    /// Its full name in Lean.
    pub name: String,
    /// The path of its file in the package, with `/` between the parts.
    pub file: String,
    /// What its proof uses.
    pub trust: Trust,
}

impl Package {
    /// Adds the theorem that all claims of `certificate`, of version 2, hold. `path` names it: some
    /// folders, and then a file's name without its extension. Lean's record of the theorem repeats
    /// `digest`.
    pub fn add(
        &mut self,
        path: &[&str],
        title: &str,
        digest: &str,
        certificate: &str,
        limits: &Limits,
    ) -> Result<Exported> {
        let certificate = Certificate::read(certificate, limits)?;
        let (stem, folders) = path.split_last().unwrap_or((&"", &[]));
        let folder: String = folders.iter().map(|f| format!(".{}", camel(f))).collect();
        let module_of = |stem: &str| format!("Theorems{folder}.{}", camel(stem));
        let mut stem = snake(stem);
        // Some file systems do not tell cases apart.
        while (self.theorems.iter()).any(|t| t.module.eq_ignore_ascii_case(&module_of(&stem))) {
            stem += "_2";
        }

        let mut module = Module::new(&mut self.supports);
        let kotzig = Theorems::read(&certificate.theorems, &mut module)?;
        let mut statements = Vec::new();
        for argument in &certificate.arguments {
            let claim = &argument.claim;
            statements.push(match &argument.evidence {
                Evidence::Periods(windows) => {
                    let check = |window| self.checker.check_window(window, limits);
                    let answers = windows.iter().map(|window| Ok((window, check(window)?)));
                    let answers = answers.collect::<Result<Vec<_>>>()?;
                    if claim.rules.is_empty() {
                        periods::statement(claim, &kotzig, &answers, &mut module)?
                    } else {
                        let solutions = answers
                            .iter()
                            .map(|(window, answers)| windows::solution(window, answers, claim));
                        let solutions = solutions.collect::<Result<Vec<_>>>()?;
                        numerals::statement(claim, Numerals::Base(2), &solutions, &mut module)?
                    }
                }
                Evidence::Numerals(system, solutions) => {
                    numerals::statement(claim, *system, solutions, &mut module)?
                }
                Evidence::Lemmas(lemmas) => {
                    numerals::unknowns::statement(claim, lemmas, &mut module)?
                }
                _ => return unsupported("this kind of evidence"),
            });
        }

        let mut rules = certificate.arguments.iter().flat_map(|a| &a.claim.rules);
        let name = match identifier(&stem) != stem || rules.any(|rule| rule.name == stem) {
            true => format!("{stem}_claim"),
            false => stem.clone(),
        };
        let namespace = match module.definitions.is_empty() {
            true => format!("Theorems{folder}"),
            false => module_of(&stem),
        };
        let Module {
            imports,
            definitions,
            lemmas,
            trust,
            ..
        } = module;
        let import = |&i: &usize| format!("import Certificates.{}\n", self.supports[i].name);
        let opening = format!(
            "-- {HEADER}\n-- The theorem is at the end. What is `private` is only part of its proof.\n\
             import Modnim\n{}\nnamespace {namespace}\nopen Modnim Classical\n\
             set_option autoImplicit false\nset_option maxRecDepth 10000\nset_option maxHeartbeats 0\n\
             set_option linter.all false",
            joined(imports.iter().map(import), "")
        );
        let theorem = format!(
            "{}\n{}",
            comment(title),
            module::theorem(&name, &statements)
        );
        let closing = format!("end {namespace}\n\n#print axioms {namespace}.{name}\n");
        let parts = [vec![opening], definitions, lemmas, vec![theorem, closing]];
        let module = module_of(&stem);
        let exported = Exported {
            name: format!("{namespace}.{name}"),
            file: file(&module),
            trust,
        };
        self.theorems.push(Theorem {
            exported: exported.clone(),
            label: format!("{}\\t{}", quoted(&path.join("/")), quoted(digest)),
            module,
            imports,
            text: parts.concat().join("\n\n"),
        });
        Ok(exported)
    }

    /// Each file's path, with `/` between its parts, and its text.
    pub fn files(&self) -> impl Iterator<Item = (String, String)> {
        let library = LIBRARY
            .iter()
            .map(|&(path, text)| (path.into(), text.into()));
        let used: BTreeSet<&usize> = self.theorems.iter().flat_map(|t| &t.imports).collect();
        let supports = used.into_iter().map(|&place| {
            let Support { name, body, .. } = &self.supports[place];
            let module = format!("Certificates.{name}");
            let opening = format!("-- {HEADER}\nimport Modnim\n\nnamespace {module}\nopen Modnim");
            (
                file(&module),
                format!("{opening}\n\n{body}\n\nend {module}\n"),
            )
        });
        let theorems = (self.theorems.iter()).map(|t| (t.exported.file.clone(), t.text.clone()));
        let import = |t: &Theorem| format!("import {}\n", t.module);
        let record = |Theorem {
                          exported, label, ..
                      }: &Theorem| {
            format!(
                "#record \"{label}\" \"{}\" {}\n",
                exported.trust, exported.name
            )
        };
        let root = format!(
            "-- {HEADER}\nimport Modnim.Record\n{}\n{}",
            joined(self.theorems.iter().map(import), ""),
            joined(self.theorems.iter().map(record), "")
        );
        let own = [
            ("lakefile.toml".into(), self.lakefile()),
            (file("Theorems"), root),
        ];
        own.into_iter()
            .chain(library)
            .chain(supports)
            .chain(theorems)
    }

    fn lakefile(&self) -> String {
        // `native_decide` would otherwise interpret the checkers.
        let compiled = match self
            .theorems
            .iter()
            .any(|t| t.exported.trust == Trust::Compiler)
        {
            true => "dynlibs = [\"Modnim:shared\"]\n",
            false => "",
        };
        format!(
            "# {HEADER}\nname = \"modnim\"\ndefaultTargets = [\"Theorems\"]\n\n\
             [[lean_lib]]\nname = \"Modnim\"\n\n\
             [[lean_lib]]\nname = \"Certificates\"\n{compiled}\n\
             [[lean_lib]]\nname = \"Theorems\"\n{compiled}"
        )
    }
}

fn file(module: &str) -> String {
    module.replace('.', "/") + ".lean"
}

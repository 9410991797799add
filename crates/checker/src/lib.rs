//! Checks a proof certificate about impartial games, and says what it proves.
//!
//! ```
//! use modnim_checker::{Limits, check};
//!
//! let certificate = r#"
//! {"format":"modnim-certificate","version":1,"parameter":"a","from":2,"question":"same",
//!  "families":[{"steps":[[0,1],[1,0]],"size":[2,-1]},{"steps":[[0,1],[0,2]],"size":[2,-1]}],
//!  "games":0,
//!  "classes":[{"kind":"renaming","divisors":[[0,1],[0,1]],"multiplier":[0,2],"inverse":[1,0]}]}
//! "#
//! .replace('\n', "");
//! let theorem = check(&certificate, &Limits::default())?;
//! assert_eq!(theorem.to_string(), "For all a ≥ 2, Γ(1,a;2a−1) ≅ Γ(1,2;2a−1).");
//! # Ok::<(), modnim_checker::CheckError>(())
//! ```
//!
//! `docs/certificates.md` and `docs/certificates-2.md` define the two versions of the format, and say
//! why each check suffices. Each method of proof can be read alone:
//!
//! | folder | job |
//! | --- | --- |
//! | `claim` | claims, rules and evidence: what they are, how they print, and when they are well formed |
//! | `kotzig` | theorems on Kotzig's Nim, which are the certificates of version 1 |
//! | `numerals` | heap games in several variables, by automata over numerals |
//! | `windows` | the period of a game on one heap |
//! | `tubes` | Kotzig's Nim on a tube of every length, and strategies |
//! | `lemmas` | from tubes and pairings to a claim in several variables |
//! | `periods` | from theorems and windows to a claim in one variable |
#![forbid(unsafe_code)]

mod certificate;
mod certified;
pub mod claim;
mod error;
mod found;
mod kotzig;
mod lemmas;
mod limits;
mod name;
mod numerals;
mod periods;
mod refusal;
mod text;
mod tubes;
mod windows;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub use certificate::Certificate;
pub use certified::Certified;
pub use error::CheckError;
pub use kotzig::{Family, Linear, Subject, Theorem};
pub use limits::Limits;
pub use refusal::Refusal;
pub use tubes::{Trails, TubeValues};
pub use windows::Periodicity;

use claim::{Argument, Asked, Evidence, Tube, Window};
use error::Result;
use kotzig::Game;
use limits::Budget;
use refusal::Checked;

/// Checks the certificate `text`, of version 1, and returns the statement that it proves.
pub fn check(text: &str, limits: &Limits) -> Result<Theorem> {
    kotzig::check(text, Budget::new(limits), &|line, budget| {
        Game::check(line, budget).map(Arc::new)
    })
}

/// Checks that a game on one heap repeats as `window` says, and returns all its answers.
/// [`Window::rule`] plays no part.
pub fn check_window(window: &Window, limits: &Limits) -> Result<Periodicity> {
    window.validate()?;
    windows::check(window, Budget::new(limits))
}

/// Does what [`check_window`] does, but gives only the preperiod, the period and the saltus. For a
/// subtraction game with few amounts that is much quicker.
pub fn check_period(window: &Window, limits: &Limits) -> Result<[u64; 3]> {
    window.validate()?;
    windows::check_period(window, Budget::new(limits))
}

/// The version of the certificate `text`: [`check`] reads 1, and [`Checker::check_claims`] reads 2.
pub fn version(text: &str, limits: &Limits) -> Result<u64> {
    text::version(text, &Budget::new(limits))
}

/// Checks many certificates, and a game line, a window or a tube that several of them share only once.
///
/// It keeps a copy of every one that it has accepted. [`Limits::memory`] bounds what one check adds
/// to these, not their sum.
#[derive(Default)]
pub struct Checker {
    games: Mutex<HashMap<String, Arc<Game>>>,
    windows: Mutex<HashMap<Window, Arc<Periodicity>>>,
    tubes: Mutex<HashMap<(Tube, Asked), Arc<TubeValues>>>,
}

impl Checker {
    /// Does what [`check`] does.
    pub fn check(&self, text: &str, limits: &Limits) -> Result<Theorem> {
        self.theorem(text, Budget::new(limits))
    }

    /// Does what [`check_window`] does.
    pub fn check_window(&self, window: &Window, limits: &Limits) -> Result<Arc<Periodicity>> {
        window.validate()?;
        self.window(window, Budget::new(limits))
    }

    /// Answers the question of `about` for `tube`, at every length that it can. The steps and the
    /// size in `about` play no part, but that a strategy may read the size.
    pub fn check_tube(
        &self,
        tube: &Tube,
        about: &Asked,
        limits: &Limits,
    ) -> Result<Arc<TubeValues>> {
        tube.validate(about)?;
        self.tube(tube, about, Budget::new(limits))
    }

    /// Checks a certificate of version 2, and returns its claims in order.
    pub fn check_claims(
        &self,
        text: &str,
        limits: &Limits,
    ) -> std::result::Result<Vec<Certified>, Refusal> {
        let mut budget = Budget::new(limits);
        let certificate = Certificate::read_within(text, &mut budget)?;
        let (mut theorems, mut above) = (Vec::new(), 1 + certificate.arguments.len());
        for text in &certificate.theorems {
            let theorem = self
                .theorem(text, budget)
                .map_err(|error| error.below(above))?;
            budget.take(theorem.bytes() + Game::most_bytes(text))?;
            theorems.push(Arc::new(theorem));
            above += text.lines().count();
        }
        let mut certified = Vec::new();
        for (index, argument) in certificate.arguments.into_iter().enumerate() {
            let token = self.argument(argument, &theorems, &mut budget);
            certified.push(token.map_err(|refusal| refusal.of_claim(index))?);
        }
        Ok(certified)
    }

    /// Checks one claim of a certificate that is still being made, given the `theorems` of that
    /// certificate. What is checked is the line that the file will have.
    pub fn check_argument(
        &self,
        argument: &Argument,
        theorems: &[Arc<Theorem>],
        limits: &Limits,
    ) -> std::result::Result<Certified, Refusal> {
        let mut budget = Budget::new(limits);
        let line = serde_json::to_string(argument).unwrap_or_default();
        let argument = certificate::read_argument(&line, &mut budget)?;
        self.argument(argument, theorems, &mut budget)
    }

    fn argument(
        &self,
        argument: Argument,
        theorems: &[Arc<Theorem>],
        budget: &mut Budget,
    ) -> Checked<Certified> {
        argument.validate()?;
        let Argument { claim, evidence } = argument;
        let (mut used, mut sequences, mut tubes) = (Vec::new(), Vec::new(), Vec::new());
        match evidence {
            Evidence::Numerals(numerals, solutions) => {
                numerals::check(&claim, numerals, &solutions, *budget)?;
            }
            Evidence::Lemmas(evidence) => {
                let values = |tube: &Tube, about: &Asked| self.tube(tube, about, *budget);
                tubes = lemmas::check(&claim, &evidence, &values, *budget)?;
            }
            Evidence::Periods(windows) => {
                for window in windows {
                    let answers = self.window(&window, *budget)?;
                    // This copy, and one for the outcomes.
                    budget.take(2 * answers.bytes())?;
                    sequences.push((window, answers));
                }
                used = periods::check(&claim, theorems, &sequences, *budget)?;
            }
        }
        Ok(Certified {
            claim,
            theorems: used,
            windows: sequences,
            tubes,
        })
    }

    fn theorem(&self, text: &str, budget: Budget) -> Result<Theorem> {
        kotzig::check(text, budget, &|line, budget| {
            if let Some(game) = lock(&self.games).get(line) {
                return Ok(game.clone());
            }
            let game = Arc::new(Game::check(line, budget)?);
            lock(&self.games).insert(line.into(), game.clone());
            Ok(game)
        })
    }

    fn tube(&self, tube: &Tube, about: &Asked, budget: Budget) -> Result<Arc<TubeValues>> {
        // Families that are one tube share its values.
        let about = match about {
            Asked::Value(question, _) => Asked::Value(
                *question,
                claim::Game::Kotzig(Vec::new(), claim::Term::Int(1)),
            ),
            _ => about.clone(),
        };
        let key = (tube.clone(), about);
        if let Some(values) = lock(&self.tubes).get(&key) {
            return Ok(values.clone());
        }
        let values = Arc::new(tubes::check(tube, &key.1, budget)?);
        lock(&self.tubes).insert(key, values.clone());
        Ok(values)
    }

    fn window(&self, window: &Window, budget: Budget) -> Result<Arc<Periodicity>> {
        if let Some(answers) = lock(&self.windows).get(window) {
            return Ok(answers.clone());
        }
        let answers = Arc::new(windows::check(window, budget)?);
        lock(&self.windows).insert(window.clone(), answers.clone());
        Ok(answers)
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

//! What a strategy has to remember, read off its rule.

use modnim_checker::claim::{Claim, Counter, Formula, Lengths, Strategy, Term, View};
use num_integer::Integer;

use super::chart::affine;
use crate::parts::{self, Part};

/// A comparison of `turn`, `travelled` or `at` with a larger number is not left to the opening.
const NEAR: i64 = 8;
/// The most for a counter's threshold or modulus.
const MOST: i64 = 1 << 16;

pub struct Memory {
    pub turns: Counter,
    pub rings: Counter,
    /// The rings by which the zone must exceed those that a lap keeps.
    pub margin: u8,
    /// The furthest cell that the rule asks about.
    pub sight: i64,
    /// The largest number that `travelled` or `at` is compared with, if one is.
    pub landmark: Option<i64>,
    /// On a board of about this size or less, the lap in which a landmark or a turn comes depends on
    /// the size, so each has a tube of its own.
    horizon: Option<i64>,
    /// Sizes with one residue by this share a tube.
    modulus: i64,
    /// The rule may be another on a board of one of these sizes than on the next.
    cuts: Vec<i64>,
}

/// The parts of `part` that are not under a remainder, and not in the test of an `if`.
fn bare(part: Part<'_>) -> Vec<Part<'_>> {
    let inner = match part {
        Part::Term(Term::Mod(..)) => Vec::new(),
        Part::Term(Term::If(_, yes, no)) => vec![Part::Term(yes), Part::Term(no)],
        _ => part.children(),
    };
    [part]
        .into_iter()
        .chain(inner.into_iter().flat_map(bare))
        .collect()
}

fn modulus(part: Part) -> Option<i64> {
    match part {
        Part::Formula(Formula::Divides(Term::Int(m), _)) | Part::Term(Term::Mod(_, m)) => {
            m.checked_abs().filter(|&m| m > 0)
        }
        _ => None,
    }
}

impl Memory {
    /// `None` if the counters would be too large.
    pub fn of(strategy: &Strategy, longest_step: i64, claim: &Claim) -> Option<Self> {
        let names = &claim.variables;
        let reads = |parts: &[Part], views: &[View]| {
            (parts.iter())
                .any(|part| matches!(part, Part::Term(Term::View(view)) if views.contains(view)))
        };
        let reads_size = |parts: &[Part]| {
            parts
                .iter()
                .any(|part| matches!(part, Part::Term(Term::Var(_))))
        };
        let constants = |parts: &[Part]| {
            let sizes = parts.iter().map(|part| match part {
                Part::Term(Term::Int(it) | Term::Mod(_, it)) => it.saturating_abs(),
                Part::Term(Term::View(View::Last)) => longest_step,
                _ => 0,
            });
            sizes.fold(0, i64::saturating_add)
        };
        let lcm =
            |so_far: i64, more: i64| Some(so_far.lcm(&more.min(MOST + 1))).filter(|&it| it <= MOST);
        let place = [View::Travelled, View::At];

        let (mut turns, mut rings, mut sizes) = ([0, 1], 1, 1);
        let (mut margin, mut sight, mut landmark, mut cuts) = (0, longest_step, None, Vec::new());
        for part in Part::Term(&strategy.play).all() {
            let inside = Vec::from_iter(part.children().into_iter().flat_map(bare));
            let largest = constants(&inside);
            match (modulus(part), part) {
                (Some(m), _) => {
                    if reads(&inside, &[View::Turn]) {
                        turns[1] = lcm(turns[1], m)?;
                    }
                    if reads(&inside, &place) {
                        rings = lcm(rings, m)?;
                    }
                    if reads(&inside, &place) || reads_size(&inside) {
                        sizes = lcm(sizes, m)?;
                    }
                }
                (_, Part::Formula(Formula::Free(_))) => {
                    sight = sight.max(largest.min(4 * longest_step + NEAR))
                }
                (_, Part::Formula(Formula::Eq(s, t) | Formula::Le(s, t) | Formula::Lt(s, t))) => {
                    if reads(&inside, &[View::Turn]) {
                        turns[0] = turns[0].max(largest);
                    }
                    if reads(&inside, &place) {
                        landmark = landmark.max(Some(largest));
                        if largest <= NEAR || reads_size(&inside) {
                            margin = margin.max(largest.saturating_add(1));
                        }
                    } else if let Some(&[constant, slope]) =
                        affine(&s.clone().minus(t.clone()), names).as_deref()
                        && slope != 0
                    {
                        let root = i64::try_from(Integer::div_floor(&-constant, &slope)).ok()?;
                        cuts.extend([root.saturating_sub(1), root]);
                    }
                }
                (_, Part::Term(Term::View(View::At))) => landmark = landmark.max(Some(0)),
                _ => {}
            }
        }
        // The claim may be about one residue class, and the rule lose its way in the others.
        let of_claim = parts::of_claim(claim).filter_map(modulus);
        sizes = of_claim.fold(sizes, |sizes, m| {
            lcm(sizes, m).filter(|&it| it <= 120).unwrap_or(sizes)
        });
        let counter = |[exact, modulus]: [i64; 2]| {
            (exact <= MOST).then_some(Counter {
                exact: exact as u32,
                modulus: modulus as u32,
            })
        };
        let wraps = reads(
            &Vec::from_iter(Part::Term(&strategy.play).all()),
            &[View::At],
        );
        let by_turns = (turns[0] > NEAR).then(|| turns[0].saturating_mul(2 * longest_step));
        Some(Self {
            horizon: landmark.filter(|&it| it > NEAR || wraps).max(by_turns),
            turns: counter(turns)?,
            rings: counter([0, rings])?,
            margin: margin.try_into().unwrap_or(u8::MAX),
            sight,
            landmark: match landmark {
                Some(far) if far > MOST => return None,
                _ => landmark,
            },
            modulus: sizes,
            cuts,
        })
    }

    /// The sizes that share a tube with `size`. A lap starts at most `slack` before the origin.
    pub fn lengths(&self, size: i64, slack: i64) -> Lengths {
        let by = self.modulus;
        let horizon = self.horizon.map_or(0, |it| it + slack);
        let cuts = || self.cuts.iter().copied().chain([horizon]);
        let below = cuts().filter(|&cut| cut < size).max().unwrap_or(0).max(0);
        let (from, to) = match size <= horizon {
            true => (size, Some(size)),
            false => (
                size - (size - below - 1) / by * by,
                cuts().filter(|&cut| cut >= size).min(),
            ),
        };
        Lengths {
            from,
            to,
            by: by as u32,
        }
    }
}

//! Kotzig's Nim by a pairing or as a tube. The values of the tubes suggest a claim, which is then
//! proved like any other.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use modnim_checker::TubeValues;
use modnim_conjecture::{Conjecture, Diagnostic, Session, TubeFamily, Verdict};
use num_integer::{gcd, lcm};
use serde_json::Value;

use super::explain::{self, combination};
use super::pattern::Pattern;
use super::{Proved, Wanted, typeset};

/// Past so many values of one parameter, a table is no way to find a claim.
const MOST_VALUES: i64 = 1 << 20;
/// Some tubes of up to this length are no member of a family. The parameters up to `SAMPLED` show which.
const SHORT: i64 = 20;
const SAMPLED: u128 = 40;

/// The tubes of one family, solved as they are needed.
struct Members<'a> {
    session: &'a Session,
    family: &'a TubeFamily,
    solved: BTreeMap<u8, Arc<TubeValues>>,
}

impl Members<'_> {
    fn pair_at(&self, point: &[u128]) -> Option<[i64; 2]> {
        let [x, y] =
            (self.family.pair.each_ref()).map(|it| it.linear_value(&self.family.variables, point));
        Some([x?, y?])
    }

    /// The twist and the length at `point`.
    fn at(&self, point: &[u128]) -> Option<(u8, i64)> {
        let ([x, y], chart) = (self.pair_at(point)?, self.family.chart);
        let [twist, length] = [chart.along, chart.round].map(|[p, q]| {
            (x.checked_mul(p.into())?
                .checked_add(y.checked_mul(q.into())?)?)
            .checked_div(gcd(x, y))
        });
        Some((twist?.rem_euclid(self.family.width.into()) as u8, length?))
    }

    /// Solves the tubes of `twists`, and returns a length from which all repeat, and a period.
    fn solve(&mut self, twists: BTreeSet<u8>) -> Result<(i64, i64), String> {
        for twist in twists {
            self.solved
                .insert(twist, self.session.tube_values(self.family, twist)?);
        }
        let each = self.solved.values().map(|values| values.repeats());
        Ok(each.fold((1, self.family.width.into()), |a, b| {
            (a.0.max(b.0), lcm(a.1, b.1))
        }))
    }

    fn value(&self, twist: u8, length: i64) -> Option<u32> {
        self.solved.get(&twist)?.value(length)
    }

    /// The values along the one parameter.
    fn along(&mut self, from: i64) -> Result<Pattern<u32>, String> {
        let too_large = || "its coefficients are too large".to_owned();
        let ([x, y], [next_x, next_y]) = self
            .pair_at(&[0])
            .zip(self.pair_at(&[1]))
            .ok_or_else(too_large)?;
        let resultant = i128::from(x) * i128::from(next_y) - i128::from(y) * i128::from(next_x);
        // The divisor divides this, so the twist and the growth of the length repeat with a multiple.
        let divisor = i64::try_from(resultant.abs())
            .ok()
            .filter(|&it| it <= 1 << 10)
            .ok_or_else(too_large)?;
        let at = |this: &Self, t: i64| this.at(&[t as u128]);
        let cycle = from..from + divisor * i64::from(self.family.width);
        let (start, period) = self.solve(cycle.filter_map(|t| Some(at(self, t)?.0)).collect())?;
        let repeats = (from + (start + 1) * divisor, period * divisor);
        if repeats.0 + repeats.1 > MOST_VALUES {
            return Err(too_large());
        }
        let value = |t| at(self, t).and_then(|(twist, length)| self.value(twist, length));
        Ok(Pattern::fit(from, repeats, &|t| {
            value(t).into_iter().collect()
        }))
    }

    /// The values by length, for each group of twists that agree.
    fn by_twist(&mut self) -> Result<Vec<(Vec<u8>, Pattern<u32>)>, String> {
        let points = (1..=SAMPLED).flat_map(|a| (1..=SAMPLED).map(move |b| [a, b]));
        let seen = BTreeSet::from_iter(points.filter_map(|point| self.at(&point)));
        let width = i64::from(self.family.width);
        let (start, period) = self.solve(seen.iter().map(|&(twist, _)| twist).collect())?;
        let repeats = (start.max(SHORT + 1), period);
        let value = |twist: u8, length: i64| {
            let comes_up = match length > SHORT {
                true => gcd(gcd(length, twist.into()), width) == 1,
                false => seen.contains(&(twist, length)),
            };
            self.value(twist, length).filter(|_| comes_up)
        };
        let mut groups: Vec<Vec<u8>> = Vec::new();
        for &twist in self.solved.keys() {
            let agrees = |&other: &u8| {
                (1..repeats.0 + period).all(|it| {
                    value(twist, it)
                        .zip(value(other, it))
                        .is_none_or(|(a, b)| a == b)
                })
            };
            match groups.iter_mut().find(|group| group.iter().all(agrees)) {
                Some(group) => group.push(twist),
                None => groups.push(vec![twist]),
            }
        }
        let pattern = |twists: &[u8]| {
            Pattern::fit(1, repeats, &|it| {
                twists
                    .iter()
                    .find_map(|&twist| value(twist, it))
                    .into_iter()
                    .collect()
            })
        };
        Ok(groups
            .into_iter()
            .map(|twists| (twists.clone(), pattern(&twists)))
            .collect())
    }
}

/// The claim that each value is taken just where `condition` says.
fn claim(wanted: Wanted, condition: &dyn Fn(u32) -> Option<String>) -> String {
    if !wanted.grundy {
        return match (condition(0), condition(1)) {
            (None, _) => "N".into(),
            (_, None) => "P".into(),
            (Some(is_p), _) => format!("P <=> {is_p}"),
        };
    }
    let mut cases = Vec::from_iter((0..10).filter_map(|value| Some((value, condition(value)?))));
    let last = cases.pop().map_or(0, |(value, _)| value);
    let cases = cases
        .iter()
        .map(|(value, test)| format!("if {test} then {value} else "));
    format!("grundy == {}{last}", String::from_iter(cases))
}

/// A claim for a family in two parameters, in terms of the twist and the length of its tube.
fn classification(
    family: &TubeFamily,
    groups: &[(Vec<u8>, Pattern<u32>)],
    wanted: Wanted,
) -> String {
    let [x, y] = family
        .pair
        .each_ref()
        .map(|it| explain::term(it, &family.variables));
    let [twist, length] = [family.chart.along, family.chart.round].map(|form| {
        let whole = combination(form, &family.pair, &family.variables);
        match whole.contains(['+', '−']) {
            true => format!("({whole})/gcd({x}, {y})"),
            false => format!("{whole}/gcd({x}, {y})"),
        }
    });
    claim(wanted, &|value| {
        let parts = groups.iter().filter_map(|(twists, pattern)| {
            let lengths = pattern.condition(value, &length)?;
            let twists = format!("{twist} ≡ {} (mod {})", explain::list(twists), family.width);
            Some(match &lengths[..] {
                _ if groups.len() == 1 => lengths,
                "true" => twists,
                _ if lengths.contains(" or ") => format!("({twists} and ({lengths}))"),
                _ => format!("({twists} and {lengths})"),
            })
        });
        Some(Vec::from_iter(parts).join(" or ")).filter(|it| !it.is_empty())
    })
}

/// Settles the game of `table` as the tube `family`. `None` if it has more than two parameters.
pub(super) fn as_a_tube(
    session: &mut Session,
    table: &Conjecture,
    family: &TubeFamily,
    from: i64,
    wanted: Wanted,
) -> Result<Option<Proved>, Diagnostic> {
    let mut members = Members {
        session,
        family,
        solved: BTreeMap::new(),
    };
    let found = match table.parameters() {
        [name] => (members.along(from))
            .map(|it| (claim(wanted, &|value| it.condition(value, name)), Some(it))),
        [_, _] => {
            (members.by_twist()).map(|groups| (classification(family, &groups, wanted), None))
        }
        _ => return Ok(None),
    };
    match found {
        Ok((claim, pattern)) => settle(session, table, from, &claim, pattern, wanted).map(Some),
        Err(why) => Ok(Some(Proved::undecided(why))),
    }
}

/// Shows that the first player always wins the game of `table`, as a pairing would have it.
pub(super) fn by_a_pairing(
    session: &mut Session,
    table: &Conjecture,
    from: i64,
    wanted: Wanted,
) -> Result<Proved, Diagnostic> {
    let pattern =
        (table.parameters().len() == 1).then(|| Pattern::fit(from, (from, 1), &|_| vec![1]));
    settle(session, table, from, "N", pattern, wanted)
}

/// Proves `claim` for all parameters from `from` up. With one parameter, it says what `pattern` does.
fn settle(
    session: &mut Session,
    table: &Conjecture,
    from: i64,
    claim: &str,
    pattern: Option<Pattern<u32>>,
    wanted: Wanted,
) -> Result<Proved, Diagnostic> {
    let mut statement = table.statement().clone();
    let game = statement.game.clone().unwrap_or_default();
    (statement.claim, statement.prove) = (Some(claim.into()), Some(table.parameters().join(", ")));
    (statement.ranges.iter_mut()).for_each(|(_, range)| *range = format!("{from}..{from}"));
    let conjecture = Conjecture::new(statement)?;
    let report = session.verify(&conjecture)?;
    let (Verdict::Proved, Some(certification)) = (report.verdict, &report.certification) else {
        let why = report
            .obstacle
            .map_or("its tubes suggest no claim that is true".into(), |it| {
                it.reason
            });
        return Ok(Proved::undecided(why));
    };
    let values = conjecture.proved_values().unwrap_or_default();
    let text = match claim.strip_prefix("P <=> ") {
        Some(condition) => format!("For all {values}, {game} is P iff {condition}."),
        None if wanted.grundy => format!("For all {values}, in {game}: {claim}"),
        None => format!("For all {values}, {game} is {claim}."),
    };
    let mut proved = Proved::new(text, Some(certification.certificate()));
    proved.json["claim"] = claim.into();
    if let Some(pattern) = pattern {
        let (period, start) = (pattern.modulus, pattern.start(from));
        proved.text += &format!("\nThe least period is {period}, from {start} on.");
        let value = |t: i64| {
            let exception = pattern
                .exceptions
                .iter()
                .find(|(_, places)| places.contains(&t));
            exception.map(|(&value, _)| value).or(pattern.by_residue(t))
        };
        let json = &mut proved.json;
        (json["from"], json["period"], json["start"]) = (from.into(), period.into(), start.into());
        json["p_before"] = Value::from_iter((from..start).filter(|&t| value(t) == Some(0)));
        json["p_residues"] = pattern.regular.get(&0).cloned().unwrap_or_default().into();
        if wanted.grundy {
            json["grundy_before"] = Value::from_iter((from..start).map(value));
            json["grundy_by_residue"] =
                Value::from_iter((0..period).map(|it| pattern.by_residue(it)));
        }
    }
    proved.latex = wanted
        .latex
        .then(|| typeset(&game, &conjecture, &report))
        .flatten();
    Ok(proved.explained(wanted, || explain::claims(certification.claims())))
}

//! Kotzig's Nim by a pairing or as a tube. The values of the tubes suggest a claim, which is then
//! proved like any other.

use std::collections::BTreeSet;

use modnim_conjecture::{
    Conjecture, Diagnostic, Periodic, Session, Shortcuts, TubeFamily, Verdict,
};
use num_integer::{gcd, lcm};
use serde_json::Value;

use super::explain::{self, combination};
use super::pattern::Pattern;
use super::{Proved, Wanted, typeset};

/// Some tubes of up to this length are no member of a family. The parameters up to `SAMPLED` show which.
pub(super) const SHORT: i64 = 20;
const SAMPLED: u128 = 40;

/// Twists that agree, with their values by length.
type Group = (Vec<u8>, Pattern<u32>);

fn by_twist(session: &Session, family: &TubeFamily) -> Result<Vec<Group>, String> {
    let points = (1..=SAMPLED).flat_map(|a| (1..=SAMPLED).map(move |b| [a, b]));
    let seen = BTreeSet::from_iter(points.filter_map(|point| family.member(&point)));
    let solved = session.tube_values(family, seen.iter().map(|&(twist, _)| twist))?;
    let width = i64::from(family.width);
    let each = solved.values().map(|values| values.repeats());
    let repeats = each.fold((SHORT + 1, width), |a, b| (a.0.max(b.0), lcm(a.1, b.1)));
    let value = |twist: u8, length: i64| {
        let comes_up = match length > SHORT {
            true => gcd(gcd(length, twist.into()), width) == 1,
            false => seen.contains(&(twist, length)),
        };
        solved[&twist].value(length).filter(|_| comes_up)
    };
    let mut groups: Vec<Vec<u8>> = Vec::new();
    for &twist in solved.keys() {
        let agrees = |&other: &u8| {
            let mut both =
                (1..repeats.0 + repeats.1).filter_map(|it| value(twist, it).zip(value(other, it)));
            both.all(|(mine, theirs)| mine == theirs)
        };
        match groups.iter_mut().find(|group| group.iter().all(agrees)) {
            Some(group) => group.push(twist),
            None => groups.push(vec![twist]),
        }
    }
    let with_pattern = |twists: Vec<u8>| {
        let value = |length| twists.iter().find_map(|&twist| value(twist, length));
        let pattern = Pattern::fit(1, repeats, &|length| value(length).into_iter().collect());
        (twists, pattern)
    };
    Ok(groups.into_iter().map(with_pattern).collect())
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
fn classification(family: &TubeFamily, groups: &[Group], wanted: Wanted) -> String {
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

/// Settles the game of `table` for all parameters from `from` up. `None` if it has no shortcut.
pub(super) fn by_shortcuts(
    session: &mut Session,
    table: &Conjecture,
    shortcuts: &Shortcuts,
    from: i64,
    wanted: Wanted,
) -> Result<Option<Proved>, Diagnostic> {
    let found = match (table.parameters(), &shortcuts.tube) {
        ([name], _) => session.periodic(shortcuts, from).map(|values| {
            let values = values?;
            let answers = |t| values.value(t).into_iter().collect();
            let pattern = Pattern::fit(from, (values.start, values.period), &answers);
            Ok((
                claim(wanted, &|value| pattern.condition(value, name)),
                Some(values),
            ))
        }),
        _ if shortcuts.pairing.is_some() => Some(Ok(("N".into(), None))),
        ([_, _], Some(family)) => Some(
            by_twist(session, family).map(|groups| (classification(family, &groups, wanted), None)),
        ),
        _ => None,
    };
    let settled = found.map(|found| match found {
        Ok((claim, values)) => settle(session, table, from, &claim, values, wanted),
        Err(why) => Ok(Proved::undecided(why)),
    });
    settled.transpose()
}

/// Proves `claim` for all parameters from `from` up. With one parameter, it says what `periodic` does.
fn settle(
    session: &mut Session,
    table: &Conjecture,
    from: i64,
    claim: &str,
    periodic: Option<Periodic>,
    wanted: Wanted,
) -> Result<Proved, Diagnostic> {
    let mut statement = table.statement().clone();
    let game = statement.game.clone().unwrap_or_default();
    (statement.claim, statement.prove) = (Some(claim.into()), Some(table.parameters().join(", ")));
    (statement.ranges.iter_mut()).for_each(|(_, range)| *range = format!("{from}..{from}"));
    let conjecture = Conjecture::new(statement)?;
    let mut report = session.verify(&conjecture)?;
    // They are about the table, which has one point.
    report.remarks.clear();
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
    if let Some(periodic) = periodic {
        let (period, start) = (periodic.period, periodic.start);
        proved.text += &format!("\nThe least period is {period}, from {start} on.");
        let before = |t: i64| periodic.value(t);
        let by_residue =
            |residue: i64| periodic.value(start + (residue - start).rem_euclid(period));
        let json = &mut proved.json;
        (json["from"], json["period"], json["start"]) = (from.into(), period.into(), start.into());
        json["p_before"] = Value::from_iter((from..start).filter(|&t| before(t) == Some(0)));
        json["p_residues"] = Value::from_iter((0..period).filter(|&it| by_residue(it) == Some(0)));
        if wanted.grundy {
            json["grundy_before"] = Value::from_iter((from..start).map(before));
            json["grundy_by_residue"] = Value::from_iter((0..period).map(by_residue));
        }
    }
    proved.latex = wanted
        .latex
        .then(|| typeset(&game, &conjecture, &report))
        .flatten();
    Ok(proved.explained(wanted, || explain::claims(certification.claims())))
}

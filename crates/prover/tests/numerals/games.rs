//! The rules that the tests share.

use modnim_checker::claim::{Formula, Rule, Term};

use crate::text::rule;

/// `x1`, `x2`, … between copies of `sign`.
pub fn heaps(count: usize, sign: &str) -> String {
    (1..=count)
        .map(|i| format!("x{i}"))
        .collect::<Vec<_>>()
        .join(sign)
}

/// A move takes from the heaps of one of `groups`, which count from 1.
pub fn taking(name: &str, count: usize, groups: &[Vec<usize>]) -> Rule {
    let option = |group: &Vec<usize>| {
        let heap = |i| {
            if group.contains(&i) {
                format!("x{i} - t{i}")
            } else {
                format!("x{i}")
            }
        };
        let taken: Vec<String> = group.iter().map(|i| format!("t{i}")).collect();
        let left: Vec<String> = (1..=count).map(heap).collect();
        format!(
            "{name}({}) for {} if 0 < {}",
            left.join(", "),
            taken.join(" "),
            taken.join(" + ")
        )
    };
    let options: Vec<String> = groups.iter().map(option).collect();
    rule(&format!(
        "{name}({}): {}",
        heaps(count, ", "),
        options.join("; ")
    ))
}

pub fn nim(count: usize) -> Rule {
    taking(
        "nim",
        count,
        &(1..=count).map(|i| vec![i]).collect::<Vec<_>>(),
    )
}

pub fn circular(count: usize, width: usize) -> Rule {
    let group = |first| (first..first + width).map(|i| i % count + 1).collect();
    taking(
        "circular",
        count,
        &(0..count).map(group).collect::<Vec<_>>(),
    )
}

pub fn modular(count: usize) -> Rule {
    Rule::modular_nim("modular", count)
}

/// m-Modular Nim with m written into its options.
pub fn fixed_modular(m: i64, count: usize) -> Rule {
    let mut rule = modular(count);
    rule.settings.clear();
    for option in &mut rule.options {
        option.components[0].arguments.remove(0);
        if let Formula::And(parts) = &mut option.guard
            && let Some(Formula::Divides(divisor, _)) = parts.last_mut()
        {
            *divisor = Term::Int(m);
        }
    }
    rule
}

/// Nim, or take km + r tokens from any heaps.
pub fn remainder(m: u64, r: u64, count: usize) -> Rule {
    let mut groups: Vec<Vec<usize>> = (1..=count).map(|i| vec![i]).collect();
    groups.push((1..=count).collect());
    let mut rule = taking("extended", count, &groups);
    let taken = heaps(count, " + ").replace('x', "t");
    rule.options[count].guard = crate::text::formula(&format!("({taken}) mod {m} == {r}"));
    rule
}

/// Wythoff's game, in which a move on one heap also needs `single`, and one on both `double`.
pub fn wythoff_if(single: &str, double: &str) -> Rule {
    rule(&format!(
        "w(x, y): w(x - k, y) for k if 0 < k and {single}; w(x, y - k) for k if 0 < k and {single};
         w(x - k, y - k) for k if 0 < k and {double}"
    ))
}

pub fn wythoff() -> Rule {
    wythoff_if("true", "true")
}

pub fn amalgamation() -> Rule {
    rule(
        "a(x, y, z): a(k, y, z) for k if k < x; a(x, k, z) for k if k < y; a(x, y, k) for k if k < z;
         a(x + y, 0, z) if 2 <= x and 2 <= y; a(0, y, x + z) if 2 <= x and 2 <= z;
         a(x, y + z, 0) if 2 <= y and 2 <= z",
    )
}

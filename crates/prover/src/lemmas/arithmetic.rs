//! Picks a lemma on the pair that rules out a false g, X and Y.

use modnim_checker::claim::{Claim, Formula, Lemma, Term};
use num_integer::Integer;

use super::chart::{affine, ratio};
use crate::parts::{self, Part};

/// The lemmas that the comparisons and congruences of `claim` suggest, the most general first.
pub fn candidates(claim: &Claim, pair: &[Term; 2]) -> Vec<Lemma> {
    let names = &claim.variables;
    let basis = pair
        .each_ref()
        .map(|term| affine(term, names).unwrap_or_default());
    let is_fixed = basis
        .each_ref()
        .map(|form| form.iter().skip(1).all(|&it| it == 0));
    let mut forms = vec![[1, 0], [0, 1]];
    if is_fixed[0] != is_fixed[1] {
        // The divisor is then bounded, and its values can be taken one at a time.
        let axis = forms[usize::from(is_fixed[1])];
        return [0, 1].map(|c| Lemma::Multiple(axis, c)).into();
    }
    let (mut moduli, mut primes, mut multiples) = (Vec::new(), vec![2], Vec::new());
    let added = added_names();
    let all_names = [&names[..], &added].concat();
    for part in parts::of_claim(claim) {
        match part {
            Part::Formula(Formula::Eq(s, t) | Formula::Le(s, t) | Formula::Lt(s, t)) => {
                let difference = named(&s.clone().minus(t.clone()), pair);
                let Some(mut form) = affine(&difference, &all_names) else {
                    continue;
                };
                let of_added = form.split_off(1 + names.len());
                let of_wholes = ratio(&form, &basis).or_else(|| {
                    form[0] = 0;
                    ratio(&form, &basis)
                });
                let found = [of_wholes, Some([of_added[0], of_added[1], 1])];
                let Some([p, q, d]) = found.into_iter().flatten().find(|it| it[..2] != [0, 0])
                else {
                    continue;
                };
                let common = p.gcd(&q) * if p == 0 { q.signum() } else { p.signum() };
                let form = [p, q].map(|it| i32::try_from(it / common).unwrap_or(1));
                forms.extend((!forms.contains(&form)).then_some(form));
                // The form is compared with this many times g.
                if let Ok(c @ -64..=64) = i32::try_from(-of_added[2] * d / common) {
                    let near = (c - 1..=c + 1).filter(|it| it.abs() > 1);
                    multiples.extend(near.map(|c| Lemma::Multiple(form, c)));
                }
            }
            Part::Formula(Formula::Divides(Term::Int(m), _))
            | Part::Term(Term::Mod(_, m) | Term::Div(_, m)) => {
                primes.extend([3, 5, 7].into_iter().filter(|&p| m % i64::from(p) == 0));
                if (2..=64).contains(m) && is_of_wholes(part) {
                    moduli.push(*m as u32);
                }
            }
            _ => {}
        }
    }
    let lines = forms.iter().filter(|[p, q]| p.signum() * q.signum() <= 0);
    let lines = lines.map(|[p, q]| Lemma::Line([q.unsigned_abs(), p.unsigned_abs()]));
    let signs = [0, 1, -1]
        .into_iter()
        .flat_map(|c| forms.iter().map(move |&form| Lemma::Multiple(form, c)));
    signs
        .chain(multiples)
        .chain(lines)
        .chain(moduli.into_iter().map(Lemma::Residues))
        .chain(primes.into_iter().map(Lemma::Coprime))
        .collect()
}

/// Whether `part` mentions a variable or g, and not only X and Y.
fn is_of_wholes(part: Part) -> bool {
    match part {
        Part::Term(Term::Var(_) | Term::Gcd(..)) => true,
        Part::Term(Term::Reduced(..)) => false,
        _ => part.children().into_iter().any(is_of_wholes),
    }
}

fn added_names() -> [String; 3] {
    ["first quotient", "second quotient", "the divisor"].map(String::from)
}

/// `term` with a variable for each of X, Y and g.
fn named(term: &Term, pair: &[Term; 2]) -> Term {
    match term {
        Term::Reduced(it, _) => Term::var(&added_names()[usize::from(**it != pair[0])]),
        Term::Gcd(..) => Term::var(&added_names()[2]),
        Term::Sum(terms) => Term::Sum(terms.iter().map(|it| named(it, pair)).collect()),
        Term::Times(factor, it) => named(it, pair).times(*factor),
        _ => term.clone(),
    }
}

/// A lemma that is false of `[g, X, Y]` at `[x, y]`, unless those are the true values.
pub fn against(candidates: &[Lemma], [x, y]: [i128; 2], [g, u, v]: [i128; 3]) -> Option<Lemma> {
    let is_broken = |lemma: &&Lemma| match **lemma {
        Lemma::Multiple(form, c) => {
            let ([p, q], c) = (form.map(i128::from), i128::from(c));
            let (whole, part) = (p * x + q * y, p * u + q * v);
            part >= c && whole < c * g || part <= c && whole > c * g
        }
        Lemma::Line(point) => {
            let [p, q] = point.map(i128::from);
            q * u == p * v && (u, v) != (p, q)
        }
        Lemma::Residues(m) => [x - g * u, y - g * v]
            .iter()
            .any(|it| it % i128::from(m) != 0),
        Lemma::Coprime(d) => u.gcd(&v) % i128::from(d) == 0,
        _ => false,
    };
    // Each prime multiplies the checker's states by its square, so others are the last resort.
    let prime = [3, 5, 7].map(Lemma::Coprime);
    let divisor = u32::try_from(g).ok().filter(|_| (x, y) != (g * u, g * v));
    (candidates.iter().find(is_broken).cloned())
        .or(divisor.map(Lemma::Divisor))
        .or_else(|| prime.iter().find(is_broken).cloned())
}

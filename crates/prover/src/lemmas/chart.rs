//! Finds the short vector of a family, and from it the tube that every member is.

use modnim_checker::claim::{Chart, Term};
use num_integer::Integer;

/// The constant of a linear term, and then its coefficient of each variable.
pub type Affine = Vec<i128>;

pub fn affine(term: &Term, names: &[String]) -> Option<Affine> {
    let at = |unit: Option<usize>| {
        let point = Vec::from_iter((0..names.len()).map(|i| u128::from(Some(i) == unit)));
        term.linear_value(names, &point).map(i128::from)
    };
    let constant = at(None)?;
    let slopes = (0..names.len()).map(|i| Some(at(Some(i))? - constant));
    [Some(constant)].into_iter().chain(slopes).collect()
}

/// The integers p, q and d > 0 in lowest terms with d·`target` = p·x + q·y.
pub fn ratio(target: &Affine, [x, y]: &[Affine; 2]) -> Option<[i128; 3]> {
    let minor = |u: &Affine, v: &Affine, (i, j): (usize, usize)| {
        u[i].checked_mul(v[j])?.checked_sub(u[j].checked_mul(v[i])?)
    };
    let mut places = (0..x.len()).flat_map(|j| (0..j).map(move |i| (i, j)));
    let place = places.find(|&place| minor(x, y, place).is_some_and(|it| it != 0))?;
    let (p, q, d) = (
        minor(target, y, place)?,
        minor(x, target, place)?,
        minor(x, y, place)?,
    );
    let common = p.gcd(&q).gcd(&d) * d.signum();
    let [p, q, d] = [p, q, d].map(|it| i32::try_from(it / common).ok().map(i128::from));
    let (p, q, d) = (p?, q?, d?);
    ((0..x.len()).all(|i| d * target[i] == p * x[i] + q * y[i])).then_some([p, q, d])
}

fn combination(target: &Affine, pair: &[Affine; 2]) -> Option<[i128; 2]> {
    let [p, q, d] = ratio(target, pair)?;
    (d == 1).then_some([p, q])
}

/// A tube of any twist.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    /// The cells in a ring.
    pub width: u8,
    /// The rings and the rows by which each move goes on.
    pub moves: Vec<[i32; 2]>,
}

impl Shape {
    /// The most rings that a move goes forward, and the most that one goes back.
    pub(super) fn span(&self) -> (u32, u32) {
        let furthest = |sign: i32| self.moves.iter().map(|it| (sign * it[0]).max(0)).max();
        let [forward, back] = [1, -1].map(|sign| furthest(sign).unwrap_or(0).unsigned_abs());
        (forward, back)
    }

    /// How many moves cross one place on the tube, which is what its automata grow with.
    pub(super) fn crossings(&self) -> u32 {
        let (forward, back) = self.span();
        u32::from(self.width) * (forward + back)
    }
}

/// The tube of `steps` on a board of `size`, all of them combinations of one pair.
pub fn of_vectors(steps: &[[i128; 2]], size: [i128; 2]) -> Option<(Chart, Shape)> {
    let width = u8::try_from(size[0].gcd(&size[1]))
        .ok()
        .filter(|k| (1..=8).contains(k))?;
    let [p, q] = size.map(|it| it / i128::from(width));
    // A step that goes on by one ring is the plainest way along.
    let rings = |step: &[i128; 2]| step[0] * q - step[1] * p;
    let bezout = q.extended_gcd(&p);
    let along = steps.iter().find(|step| rings(step).abs() == 1).copied();
    let mut along = along.unwrap_or([bezout.x, -bezout.y]);
    let mut sign = rings(&along);
    if steps.iter().all(|step| sign * rings(step) <= 0) {
        (along, sign) = (along.map(|it| -it), -sign);
    }
    let small = |pair: [i128; 2]| {
        let [a, b] = pair.map(|it| i32::try_from(it).ok().filter(|it| it.abs() <= 1 << 20));
        Some([a?, b?])
    };
    let rows = |step: &[i128; 2]| along[0] * step[1] - along[1] * step[0];
    let moves = steps
        .iter()
        .map(|step| small([sign * rings(step), sign * rows(step)]));
    let chart = Chart {
        along: small(along)?,
        round: small([p, q])?,
    };
    let moves = moves.collect::<Option<_>>()?;
    Some((chart, Shape { width, moves }))
}

/// The tube of Γ(`steps`; `size`), if all of these are integer combinations of `pair`.
pub fn of_family(
    steps: &[Term],
    size: &Term,
    pair: &[Term; 2],
    names: &[String],
) -> Option<(Chart, Shape)> {
    let pair = [affine(&pair[0], names)?, affine(&pair[1], names)?];
    let vector = |term| combination(&affine(term, names)?, &pair);
    let steps: Vec<[i128; 2]> = steps.iter().map(vector).collect::<Option<_>>()?;
    of_vectors(&steps, vector(size)?)
}

/// The pair that makes Γ(`steps`; `size`) the narrowest tube: two of its steps, or else of its
/// variables and 1.
pub fn best_pair(steps: &[Term], size: &Term, names: &[String]) -> Option<[Term; 2]> {
    let natural = |term: &Term| {
        let form = affine(term, names)?;
        let lead = form.iter().rfind(|&&it| it != 0)?;
        Some(match (term, *lead < 0) {
            (Term::Int(constant), _) => Term::Int(constant.checked_abs()?),
            (Term::Times(-1, term), true) => (**term).clone(),
            (_, true) => term.clone().times(-1),
            _ => term.clone(),
        })
    };
    let steps_first = steps.iter().filter_map(natural).chain([Term::Int(1)]);
    let terms = Vec::from_iter(steps_first.chain(names.iter().map(|name| Term::var(name))));
    let pairs = (0..terms.len()).flat_map(|j| (0..j).map(move |i| (i, j)));
    let charted = pairs.filter_map(|(i, j)| {
        let pair = [terms[i].clone(), terms[j].clone()];
        let (_, shape) = of_family(steps, size, &pair, names)?;
        Some((shape.crossings(), pair))
    });
    charted
        .min_by_key(|(crossings, _)| *crossings)
        .map(|(_, pair)| pair)
}

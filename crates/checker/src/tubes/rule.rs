//! Evaluates the rule of a strategy on numbers that are only partly known. `None` is "cannot tell".

use crate::claim::{Counter, Formula, Lengths, Strategy, Term, View};

/// A number from `least` to `most` that is ≡ `residue` (mod `modulus`). Modulus 0 makes it exact.
#[derive(Clone, Copy)]
pub struct Count {
    least: i128,
    most: Option<i128>,
    residue: i128,
    modulus: i128,
}

impl Count {
    pub fn exact(value: i128) -> Self {
        Self {
            least: value,
            most: Some(value),
            residue: value,
            modulus: 0,
        }
    }

    /// One of `lengths` that is at least `least`.
    pub fn among(lengths: Lengths, least: i128) -> Self {
        match lengths.to == Some(lengths.from) {
            true => Self::exact(lengths.from.into()),
            false => Self {
                least: least.max(lengths.from.into()),
                most: lengths.to.map(i128::from),
                residue: lengths.from.into(),
                modulus: lengths.by.into(),
            },
        }
    }
}

impl Counter {
    /// The least count that this counter cannot tell from `count`.
    pub(super) fn keep(self, count: u32) -> u32 {
        (count.checked_sub(self.exact)).map_or(count, |past| self.exact + past % self.modulus)
    }

    /// What is known of a count that has been kept as `kept`, and has perhaps grown since.
    pub(super) fn count(self, kept: u32) -> Count {
        match kept < self.exact {
            true => Count::exact(kept.into()),
            false => Count {
                most: None,
                modulus: self.modulus.into(),
                ..Count::exact(kept.into())
            },
        }
    }
}

/// The coefficients of the size, the rings read and the turns had, and then a constant.
#[derive(Clone, Copy)]
pub struct Form(pub [i128; 4]);

const SIZE: Form = Form([1, 0, 0, 0]);

impl Form {
    pub fn int(constant: i128) -> Self {
        Self([0, 0, 0, constant])
    }

    /// `self` + `factor`·`other`.
    fn plus(mut self, factor: i128, other: Self) -> Option<Self> {
        for (mine, theirs) in self.0.iter_mut().zip(other.0) {
            *mine = mine.checked_add(theirs.checked_mul(factor)?)?;
        }
        Some(self)
    }
}

/// What the rule can read at one position.
pub struct Sight<'a> {
    pub strategy: &'a Strategy,
    pub free: &'a dyn Fn(i64) -> Option<bool>,
    pub last: Option<i32>,
    /// The three unknowns of a `Form`.
    pub counts: [Count; 3],
    /// The rings read are at most the size less this.
    pub unread: i128,
    pub travelled: Form,
}

impl Sight<'_> {
    /// The step that the rule's answer is, or else the first that it is congruent to, if any.
    pub fn choice(&self, steps: &[[i32; 2]]) -> Option<Option<usize>> {
        let answer = self.term(&self.strategy.play)?;
        let less_each = steps
            .iter()
            .map(|step| answer.plus(-1, Form::int(step[0].into())));
        let differences: Vec<Form> = less_each.collect::<Option<_>>()?;
        let is_zero = |difference| self.equal(difference, Form::int(0));
        for reduce in [false, true] {
            for (index, &it) in differences.iter().enumerate() {
                if is_zero(if reduce { self.mod_size(it)? } else { it })? {
                    return Some(Some(index));
                }
            }
        }
        Some(None)
    }

    /// A lower bound.
    fn least(&self, form: Form) -> Option<i128> {
        let bound = |Form([size, read, turns, constant]): Form| {
            let mut parts = [size, read, turns].into_iter().zip(self.counts);
            parts.try_fold(constant, |sum, (factor, count)| {
                let end = if factor < 0 { count.most? } else { count.least };
                sum.checked_add(factor.checked_mul(end)?)
            })
        };
        let slack = Form([1, -1, 0, -self.unread]);
        let by_the_size = form.plus(form.0[1].min(0), slack).and_then(bound);
        bound(form).max(by_the_size)
    }

    fn less(&self, left: Form, right: Form) -> Option<bool> {
        match self.least(right.plus(-1, left)?) {
            Some(1..) => Some(true),
            _ => (self.least(left.plus(-1, right)?)? >= 0).then_some(false),
        }
    }

    fn equal(&self, left: Form, right: Form) -> Option<bool> {
        match (self.less(left, right), self.less(right, left)) {
            (Some(true), _) | (_, Some(true)) => Some(false),
            (below, above) => below.and(above).map(|_| true),
        }
    }

    /// The remainder by `modulus`; or by 0, which is the number itself.
    fn remainder(&self, form: Form, modulus: i128) -> Option<i128> {
        let reduce = |number: i128| number.checked_rem_euclid(modulus).unwrap_or(number);
        let mut parts = form.0.into_iter().zip(self.counts);
        let sum = parts.try_fold(form.0[3], |sum, (factor, count)| {
            (reduce(factor.checked_mul(count.modulus)?) == 0).then_some(())?;
            sum.checked_add(factor.checked_mul(count.residue)?)
        });
        sum.map(reduce)
    }

    fn exact(&self, form: Form) -> Option<i128> {
        self.remainder(form, 0)
    }

    fn mod_size(&self, form: Form) -> Option<Form> {
        if let (Some(size), Some(number)) = (self.exact(SIZE), self.exact(form)) {
            return Some(Form::int(number.rem_euclid(size)));
        }
        let near = (-1..=1).filter_map(|more| form.plus(more - form.0[0], SIZE));
        near.into_iter().find(|&rest| {
            self.less(rest, Form::int(0)) == Some(false) && self.less(rest, SIZE) == Some(true)
        })
    }

    fn term(&self, term: &Term) -> Option<Form> {
        let zero = Form::int(0);
        match term {
            Term::Int(constant) => Some(Form::int((*constant).into())),
            Term::Var(_) if *term == self.strategy.size => Some(SIZE),
            Term::Sum(terms) => {
                (terms.iter()).try_fold(zero, |sum, it| sum.plus(1, self.term(it)?))
            }
            Term::Times(factor, it) => zero.plus((*factor).into(), self.term(it)?),
            Term::Div(it, divisor) => {
                let number = self.exact(self.term(it)?)?;
                Some(Form::int(number.div_euclid((*divisor).into())))
            }
            Term::Mod(it, modulus) => {
                (self.remainder(self.term(it)?, (*modulus).into())).map(Form::int)
            }
            Term::If(test, yes, no) => self.term(if self.holds(test)? { yes } else { no }),
            Term::View(View::Turn) => Some(Form([0, 0, 1, 1])),
            Term::View(View::Last) => Some(Form::int(self.last?.into())),
            Term::View(View::Travelled) => Some(self.travelled),
            Term::View(View::At) => self.mod_size(self.travelled),
            _ => None,
        }
    }

    fn holds(&self, formula: &Formula) -> Option<bool> {
        let less = |s, t| self.less(self.term(s)?, self.term(t)?);
        // Reads from the left until a part has the value `stop`.
        let reaches = |parts: &[Formula], stop: bool| {
            (parts.iter()).try_fold(false, |done, it| Some(done || self.holds(it)? == stop))
        };
        match formula {
            Formula::Lt(s, t) => less(s, t),
            Formula::Le(s, t) => Some(!less(t, s)?),
            Formula::Eq(s, t) => self.equal(self.term(s)?, self.term(t)?),
            Formula::Divides(s, t) => {
                let modulus = self.exact(self.term(s)?)?.checked_abs()?;
                Some(self.remainder(self.term(t)?, modulus)? == 0)
            }
            Formula::Not(inner) => Some(!self.holds(inner)?),
            Formula::And(parts) => Some(!reaches(parts, false)?),
            Formula::Or(parts) => reaches(parts, true),
            Formula::Iff(f, g) => Some(self.holds(f)? == self.holds(g)?),
            Formula::Free(step) => (self.free)(self.exact(self.term(step)?)?.try_into().ok()?),
            _ => None,
        }
    }
}

//! What a certificate proves.

/// `slope·t + offset`, where `t` is the parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Linear {
    /// The coefficient of the parameter.
    pub slope: i64,
    /// The constant term.
    pub offset: i64,
}

/// The games Γ(`steps`; `size`), one for each value of the parameter.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Family {
    /// The steps, which count modulo the size.
    pub steps: Vec<Linear>,
    /// The number of vertices of the cycle.
    pub size: Linear,
}

/// The quantity that a theorem gives for each value of the parameter.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Subject {
    /// The outcome in normal play: 0 for P, 1 for N.
    Outcome(Family),
    /// The outcome in misère play: 0 for P, 1 for N.
    MisereOutcome(Family),
    /// The Grundy value.
    Grundy(Family),
    /// 1 if a unit multiplier and a common divisor turn one game into the other, 0 if not.
    Same(Family, Family),
}

/// A statement that has been proved. Only [`check`](crate::check) makes one.
#[derive(Clone, Debug)]
pub struct Theorem {
    pub(crate) subject: Subject,
    pub(crate) parameter: String,
    pub(crate) values: Periodic,
    pub(crate) openings: Vec<Periodic>,
}

impl Theorem {
    /// What the theorem is about.
    pub fn subject(&self) -> &Subject {
        &self.subject
    }

    /// The theorem covers the parameters `t >= from()`.
    pub fn from(&self) -> i64 {
        self.values.from
    }

    /// The least `t >= from()` from which the values repeat.
    pub fn start(&self) -> i64 {
        self.values.from + self.values.before.len() as i64
    }

    /// The least period of the values.
    pub fn period(&self) -> u64 {
        self.values.cycle.len() as u64
    }

    /// The value at `t`, as [`Subject`] defines it; `None` where the theorem makes no claim.
    pub fn value(&self, t: i64) -> Option<u32> {
        self.values.at(t)
    }

    /// The value of the position after the first move `steps[step_index]`; `None` where the
    /// certificate does not show it, or the move is illegal.
    pub fn opening(&self, t: i64, step_index: usize) -> Option<u32> {
        self.openings.get(step_index)?.at(t)
    }
}

/// An eventually periodic sequence: `before` from `from` on, then `cycle` for ever.
#[derive(Clone, Debug)]
pub(crate) struct Periodic {
    pub from: i64,
    pub before: Vec<Option<u32>>,
    pub cycle: Vec<Option<u32>>,
}

impl Periodic {
    pub fn at(&self, t: i64) -> Option<u32> {
        let index = u64::try_from(i128::from(t) - i128::from(self.from)).ok()?;
        match index.checked_sub(self.before.len() as u64) {
            None => self.before[index as usize],
            Some(past) => self.cycle[(past % self.cycle.len() as u64) as usize],
        }
    }
}

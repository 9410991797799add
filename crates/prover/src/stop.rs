//! How far the work on a game had got when it had to stop.

use modnim_solver::Undecided;

/// A limit that was met, and where.
#[derive(Clone, Copy, Debug)]
pub struct Stop {
    pub why: Undecided,
    /// The lap, from 1.
    pub lap: Option<usize>,
    /// The states of the automaton in the making.
    pub states: Option<usize>,
}

impl From<Undecided> for Stop {
    fn from(why: Undecided) -> Self {
        Stop {
            why,
            lap: None,
            states: None,
        }
    }
}

impl Stop {
    /// Notes the `states` so far, for `map_err`.
    pub fn after<E: Into<Stop>>(states: usize) -> impl Fn(E) -> Stop {
        move |error| Stop {
            states: Some(states),
            ..error.into()
        }
    }

    /// Notes the `lap`, for `map_err`.
    pub fn in_lap(lap: usize) -> impl Fn(Stop) -> Stop {
        move |stop| Stop {
            lap: Some(lap),
            ..stop
        }
    }

    /// Where it was, in words.
    pub fn place(&self) -> String {
        match (self.lap, self.states) {
            (Some(lap), Some(states)) => format!("in lap {lap}, at {states} states"),
            (Some(lap), None) => format!("in lap {lap}"),
            (None, Some(states)) => format!("at {states} states"),
            (None, None) => "between two automata".to_owned(),
        }
    }
}

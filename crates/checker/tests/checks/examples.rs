//! Certificates short enough to write out, and the means to alter them.

use modnim_checker::{CheckError, Limits, Theorem};
use serde_json::{Value, json};

pub type Pair = [i64; 2];

/// The lines of a certificate, as one JSON array.
#[derive(Clone)]
pub struct Certificate(pub Value);

impl Certificate {
    pub fn new(
        question: &str,
        from: i64,
        families: Value,
        classes: Value,
        games: &[Value],
    ) -> Self {
        let statement = json!({
            "format": "modnim-certificate", "version": 1, "parameter": "n", "from": from,
            "question": question, "families": families, "games": games.len(), "classes": classes,
        });
        Self([&[statement], games].concat().into())
    }

    pub fn parse(text: &str) -> Self {
        Self(
            text.lines()
                .map(|line| line.parse::<Value>().unwrap())
                .collect(),
        )
    }

    /// Replaces the part at a JSON pointer, which starts with the line's index.
    pub fn with(mut self, pointer: &str, value: impl Into<Value>) -> Self {
        *self.0.pointer_mut(pointer).expect(pointer) = value.into();
        self
    }

    pub fn text(&self) -> String {
        self.0
            .as_array()
            .unwrap()
            .iter()
            .map(|line| format!("{line}\n"))
            .collect()
    }

    pub fn check(&self) -> Result<Theorem, CheckError> {
        modnim_checker::check(&self.text(), &Limits::default())
    }
}

pub fn family(steps: &[Pair], size: Pair) -> Value {
    json!({"steps": steps, "size": size})
}

pub fn constant(steps: &[i64], size: Pair) -> Value {
    family(
        &steps.iter().map(|&step| [0, step]).collect::<Vec<_>>(),
        size,
    )
}

pub fn reduction(divisor: Pair, multiplier: Pair, inverse: Pair, images: &[i64]) -> Value {
    json!({"divisor": divisor, "multiplier": multiplier, "inverse": inverse, "images": images})
}

pub fn unchanged(images: &[i64]) -> Value {
    reduction([0, 1], [0, 1], [0, 1], images)
}

/// Γ(steps; n) for n ≥ 1.
pub fn game(question: &str, steps: &[i64], proof: Value) -> Certificate {
    Certificate::new(
        question,
        1,
        json!([constant(steps, [1, 0])]),
        json!([{"kind": "game", "game": 0, "reduction": unchanged(steps)}]),
        &[json!({"question": question, "steps": steps, "proof": proof})],
    )
}

/// Γ(1; n): the value is the parity of the free cells just after the token.
pub fn by_words() -> Certificate {
    let words = json!({"next": [2, 1, 3, 0, 2, 2, 3, 3], "says": ["0", "1", "0", "1"]});
    game("normal", &[1], json!({"words": words}))
}

/// Γ(−1; n): the parity of the free cells just before the token.
pub fn by_words_backwards() -> Certificate {
    game(
        "normal",
        &[-1],
        json!({"words": {"next": [0, 1, 0, 0], "says": ["0", "1"]}}),
    )
}

/// Γ(1; n) again. It is over in one lap.
pub fn by_laps() -> Certificate {
    let lap = json!({
        "guard": {"next": [0, 0], "says": ["1"]},
        "starts": [0],
        "backward": {"next": [0, 1, 0, 2, 0, 1], "says": ["x", "0", "1"]},
        "forward": {
            "next": [1, 2, 1, 1, 4, 3, 5, 2, 4, 4, 5, 5],
            "says": ["x", "x", "0", "1", "0", "1"],
        },
    });
    game("normal", &[1], json!({"laps": [lap]}))
}

/// Any family that the `reduction` takes to Γ(1; ·).
pub fn reduced(from: i64, family: Value, reduction: Value) -> Certificate {
    by_words()
        .with("/0/from", from)
        .with("/0/families/0", family)
        .with("/0/classes/0/reduction", reduction)
}

pub fn renaming(
    families: [Value; 2],
    divisors: [Pair; 2],
    multiplier: Pair,
    inverse: Pair,
) -> Certificate {
    let class = json!({"kind": "renaming", "divisors": divisors, "multiplier": multiplier, "inverse": inverse});
    Certificate::new("same", 1, json!(families), json!([class]), &[])
}

/// Whether Γ(f; n) ≅ Γ(g; other).
pub fn fixed(f: &[i64], n: Pair, g: &[i64], other: Pair) -> Certificate {
    let class = json!({"kind": "fixed", "reductions": [unchanged(f), unchanged(g)]});
    Certificate::new(
        "same",
        1,
        json!([constant(f, n), constant(g, other)]),
        json!([class]),
        &[],
    )
}

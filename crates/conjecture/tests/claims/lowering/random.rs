//! Seeded claims and rules.

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

pub struct Random {
    rng: TestRng,
    names: Vec<String>,
    /// Whether only what always has a value is made.
    is_total: bool,
}

impl Random {
    pub fn new(seed: u64, names: &[&str]) -> Self {
        let seed: Vec<u8> = seed.to_le_bytes().repeat(4);
        Random {
            rng: TestRng::from_seed(RngAlgorithm::ChaCha, &seed),
            names: names.iter().map(|&name| name.to_owned()).collect(),
            is_total: false,
        }
    }

    fn below(&mut self, count: u32) -> u32 {
        self.rng.next_u32() % count
    }

    fn pick<'w>(&mut self, words: &[&'w str]) -> &'w str {
        words[self.below(words.len() as u32) as usize]
    }

    /// A new variable, and what `make` gives while it is bound.
    fn binding(&mut self, make: impl FnOnce(&mut Self) -> String) -> (String, String) {
        let name = format!("i{}", self.names.len());
        self.names.push(name.clone());
        let made = make(self);
        self.names.pop();
        (name, made)
    }

    /// A range that stays within reach of the test's quantifiers.
    fn range(&mut self) -> String {
        let (low, high) = (self.number(0), self.number(0));
        format!(
            "{low}..{high}{}",
            self.pick(&["", "", " - 2", " by 2", " + 1 by 3"])
        )
    }

    fn number(&mut self, depth: u32) -> String {
        if depth == 0 || self.below(4) == 0 {
            let place = self.below(self.names.len() as u32 + 1) as usize;
            let constant = format!("({})", i64::from(self.below(9)) - 2);
            return self.names.get(place).cloned().unwrap_or(constant);
        }
        let (a, b, k) = (
            self.number(depth - 1),
            self.number(depth - 1),
            self.below(3) + 2,
        );
        match self.below(if self.is_total { 11 } else { 24 }) {
            0 => format!("({a} + {b})"),
            1 => format!("({a} - {b})"),
            2 => format!("({k} * {a})"),
            3 => format!("({a} div ({}{k}))", self.pick(&["", "-"])),
            4 => format!("({a} mod ({}{k}))", self.pick(&["", "", "-"])),
            5 => format!("{}({a} / {k} - {b} / 2)", self.pick(&["floor", "ceil"])),
            6 => format!("abs({a})"),
            7 => format!("{}({a}, {b})", self.pick(&["min", "max"])),
            8 => format!("(if {} then {a} else {b})", self.condition(depth - 1)),
            9 => format!("half({a})"),
            10 => format!("gcd({a}, 6)"),
            11 => format!("({a} / 2)"),
            12 => format!("({a} xor {b})"),
            13 => format!("{}({a}, {b})", self.pick(&["bitand", "bitor"])),
            14 => format!("({a} div ({b} mod 3))"),
            15 => format!("({a} * ({b} mod 3))"),
            16 => format!("[{a}, 7, {k}][{b} mod 4]"),
            17 => format!("len({{{a}, {b}, 3}})"),
            18 => format!("2^({a} mod 3)"),
            19 => format!("v2({a} mod 8)"),
            20 => format!("ones({a} mod 4)"),
            21 => {
                let (i, body) = self.binding(|this| this.condition(depth - 1));
                format!("count({i} in 1..({a} mod 3): {body})")
            }
            22 => {
                let (i, body) = self.binding(|this| this.number(depth - 1));
                let fold = self.pick(&["sum", "min", "max", "xor"]);
                format!("{fold}({i} in {a}..{a} + ({b} mod 3) - 1: {body})")
            }
            _ => format!("lcm({a} mod 3, {k})"),
        }
    }

    pub fn condition(&mut self, depth: u32) -> String {
        let inner = depth.saturating_sub(1);
        let (a, b, k) = (self.number(inner), self.number(inner), self.below(3) + 2);
        let relation = self.pick(&["==", "!=", "<", "<=", ">", ">="]);
        match self.below(if depth == 0 { 7 } else { 13 }) {
            0 | 1 => format!("{a} {relation} {b}"),
            2 => format!("{a} ≡ {b}, 1 (mod {k})"),
            3 => format!("{a} in {}", self.range()),
            4 => format!("{a} not in {{{b}, {k}, 0}}"),
            5 => format!("{}({a})", self.pick(&["odd", "even"])),
            6 => format!("{k} < {a} <= {b}"),
            7 => format!("not ({})", self.condition(inner)),
            8 | 9 if self.names.len() < 4 && !self.is_total => {
                let (range, fold) = (self.range(), self.pick(&["all", "any"]));
                let (i, body) = self.binding(|this| this.condition(inner));
                format!("{fold}({i} in {range}: {body})")
            }
            10 => format!("[{a}, {k}] == [{b}, {}]", self.number(0)),
            _ => {
                let connective = self.pick(&["and", "or", "=>", "<=>"]);
                format!(
                    "(({}) {connective} ({}))",
                    self.condition(inner),
                    self.condition(inner)
                )
            }
        }
    }

    /// An option of `g(c; a, b)` that lowers a + b, or leaves the rule.
    pub fn option(&mut self) -> String {
        self.is_total = true;
        let list = self.pick(&[
            "1..a",
            "1..b",
            "1..3",
            "[1, 3]",
            "1..min(a, b)",
            "1..max(a, b)",
            "2..a + 1 by 2",
            "1..c",
        ]);
        let game = self.pick(&[
            "g(c; a - K, b)",
            "g(c; a, b - K)",
            "g(c; a - K, b - K)",
            "g(c; b, a - K)",
            "g(c; a - 2K, b + K)",
            "g(c; (a - K) div 2, b)",
            "g(c; a - K, 0) + g(c; 0, b)",
            "(if a < b then g(c; a, b - K) else nim(a - K, 1))",
            "subtraction(1, 2; b - K)",
        ]);
        let (k, condition) = self.binding(|this| this.condition(1));
        let condition = if self.below(2) == 0 {
            "true"
        } else {
            &condition
        };
        format!("{} for {k} in {list} if {condition}", game.replace('K', &k))
    }
}

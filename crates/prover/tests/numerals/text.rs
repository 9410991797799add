//! A short notation for claims and rules, so that the tests can be read.
//!
//! A claim is `x y | hypothesis | conclusion`. A rule is `name(c; n): option; option`, and an option
//! is `name(c, n - k) + … for k if condition`.

use modnim_checker::claim::{
    Bits, Claim, Formula, Game, Move, Numerals, Position, Quadratic, Question, Rule, Sequence, Term,
};

pub fn claim(text: &str, rules: &[Rule]) -> Claim {
    let mut words = Words::new(text);
    let variables = words.names("|");
    let hypothesis = words.formula();
    words.expect("|");
    let conclusion = words.formula();
    assert_eq!(words.peek(), "", "{text}");
    let rules = rules.to_vec();
    Claim {
        variables,
        hypothesis,
        conclusion,
        rules,
    }
}

pub fn formula(text: &str) -> Formula {
    Words::new(text).formula()
}

pub fn position(text: &str) -> Position {
    Words::new(text).position()
}

pub fn rule(text: &str) -> Rule {
    let mut words = Words::new(text);
    let name = words.next();
    words.expect("(");
    let mut coordinates = words.names(")");
    let settings = match coordinates.iter().position(|name| name == ";") {
        Some(at) => coordinates.drain(..=at).take(at).collect(),
        None => Vec::new(),
    };
    let mut options = Vec::new();
    while words.eat(":") || words.eat(";") {
        let mut components = Vec::new();
        while !words.eat("end") && (components.is_empty() || words.eat("+")) {
            components.push(words.position());
        }
        let (variables, guard) = if words.eat("for") {
            (words.names("if"), words.formula())
        } else if words.eat("if") {
            (Vec::new(), words.formula())
        } else {
            (Vec::new(), Formula::TRUE)
        };
        options.push(Move {
            variables,
            guard,
            components,
        });
    }
    assert_eq!(words.peek(), "", "{text}");
    Rule {
        name,
        settings,
        coordinates,
        options,
    }
}

/// The words that are left, the next one last.
struct Words(Vec<String>);

impl Words {
    fn new(text: &str) -> Self {
        let pad = |c: char| {
            if "(),;:[]".contains(c) {
                format!(" {c} ")
            } else {
                c.into()
            }
        };
        let padded: String = text.chars().map(pad).collect();
        Words(padded.split_whitespace().rev().map(String::from).collect())
    }

    fn peek(&self) -> &str {
        self.0.last().map_or("", String::as_str)
    }

    fn next(&mut self) -> String {
        self.0.pop().expect("the text ends too soon")
    }

    fn eat(&mut self, word: &str) -> bool {
        self.0.pop_if(|next| next == word).is_some()
    }

    fn expect(&mut self, word: &str) {
        assert_eq!(self.next(), word);
    }

    fn names(&mut self, end: &str) -> Vec<String> {
        let names = std::iter::repeat_with(|| self.next()).take_while(|name| name != end);
        names.filter(|name| name != ",").collect()
    }

    fn formula(&mut self) -> Formula {
        let left = self.chain("or", Formula::Or, |words| {
            words.chain("and", Formula::And, Words::simple)
        });
        if self.eat("<=>") {
            Formula::Iff(left.into(), self.formula().into())
        } else if self.eat("=>") {
            left.implies(self.formula())
        } else {
            left
        }
    }

    fn chain<T>(&mut self, sign: &str, join: fn(Vec<T>) -> T, part: fn(&mut Self) -> T) -> T {
        let mut parts = vec![part(self)];
        while self.eat(sign) {
            parts.push(part(self));
        }
        if parts.len() == 1 {
            parts.remove(0)
        } else {
            join(parts)
        }
    }

    /// Formulas are grouped by square brackets, and terms by round ones.
    fn simple(&mut self) -> Formula {
        let word = self.next();
        match &word[..] {
            "true" => Formula::TRUE,
            "not" => self.simple().negated(),
            "any" => Formula::Exists(self.names(":"), self.formula().into()),
            "all" => Formula::Forall(self.names(":"), self.formula().into()),
            "P" => Formula::P(Game::Rule(self.position())),
            "misere" => Formula::MisereP(Game::Rule(self.position())),
            "[" => (self.formula(), self.expect("]")).0,
            _ => {
                self.0.push(word);
                let (left, sign, right) = (self.term(), self.next(), self.term());
                match &sign[..] {
                    "==" => Formula::Eq(left, right),
                    "!=" => Formula::Eq(left, right).negated(),
                    "<" => Formula::Lt(left, right),
                    "<=" => Formula::Le(left, right),
                    "divides" => Formula::Divides(left, right),
                    _ => panic!("{sign} is no comparison"),
                }
            }
        }
    }

    fn position(&mut self) -> Position {
        let (rule, arguments) = (self.next(), self.arguments());
        Position { rule, arguments }
    }

    fn arguments(&mut self) -> Vec<Term> {
        self.expect("(");
        let mut terms = Vec::new();
        while !self.eat(")") {
            terms.push(self.term());
            self.eat(",");
        }
        terms
    }

    fn term(&mut self) -> Term {
        let mut term = self.product();
        loop {
            term = match self.peek() {
                "+" => term.plus((self.next(), self.product()).1),
                "-" => term.minus((self.next(), self.product()).1),
                _ => return term,
            };
        }
    }

    fn product(&mut self) -> Term {
        let mut term = self.factor();
        while ["*", "div", "mod", "xor", "bitand", "bitor"].contains(&self.peek()) {
            let bits = |bits, left: Term, right: Term| Term::Bits(bits, left.into(), right.into());
            term = match (&self.next()[..], term, self.factor()) {
                ("*", Term::Int(factor), right) => right.times(factor),
                ("div", left, Term::Int(divisor)) => Term::Div(left.into(), divisor),
                ("mod", left, Term::Int(divisor)) => Term::Mod(left.into(), divisor),
                ("xor", left, right) => bits(Bits::Xor, left, right),
                ("bitand", left, right) => bits(Bits::And, left, right),
                ("bitor", left, right) => bits(Bits::Or, left, right),
                other => panic!("{other:?} needs a constant"),
            };
        }
        term
    }

    fn factor(&mut self) -> Term {
        let word = self.next();
        let floor = |words: &mut Self, [rational, multiple, radicand, denominator]: [i64; 4]| {
            Term::Floor(
                Quadratic {
                    rational,
                    multiple,
                    radicand,
                    denominator,
                },
                words.factor().into(),
            )
        };
        let sequence = |words: &mut Self, question| {
            let (variable, game) = ("n".into(), Game::Rule(words.position()));
            Box::new(Sequence {
                variable,
                from: 0,
                question,
                game,
            })
        };
        match &word[..] {
            "(" => (self.term(), self.expect(")")).0,
            "if" => {
                let (test, (), yes) = (self.formula(), self.expect("then"), self.term());
                self.expect("else");
                Term::If(test.into(), yes.into(), self.term().into())
            }
            "G" => Term::Grundy(Game::Rule(self.position()).into()),
            "period" => Term::Period(sequence(self, Question::Grundy)),
            "preperiod" => Term::Preperiod(sequence(self, Question::Grundy)),
            "period_of_P" => Term::Period(sequence(self, Question::Normal)),
            "phi" => floor(self, [1, 1, 5, 2]),
            "root2" => floor(self, [0, 1, 2, 1]),
            "root3" => floor(self, [0, 1, 3, 1]),
            "one_less_root8_over_3" => floor(self, [1, -1, 8, 3]),
            "least_bit" => Term::LeastPlace(Numerals::Base(2), self.factor().into()),
            "least_fibonacci" => Term::LeastPlace(Numerals::Fibonacci, self.factor().into()),
            "bit" => {
                let mut both = self.arguments();
                Term::Digit(
                    Numerals::Base(2),
                    both.remove(0).into(),
                    both.remove(0).into(),
                )
            }
            _ => word.parse().map_or(Term::Var(word), Term::Int),
        }
    }
}

//! A short way to write terms and formulas, and to check a claim.
//!
//! Text is in prefix form: `(<= (+ x 1) (* 2 y))`. A position is `(name argument …)`.

use modnim_checker::claim::*;
use modnim_checker::{Certificate, Certified, Checker, Limits, Refusal};

enum Tree {
    Word(String),
    List(Vec<Tree>),
}

fn read(text: &str) -> Tree {
    let mut stack = vec![Vec::new()];
    for word in text
        .replace('(', " ( ")
        .replace(')', " ) ")
        .split_whitespace()
    {
        let tree = match word {
            "(" => {
                stack.push(Vec::new());
                continue;
            }
            ")" => Tree::List(stack.pop().unwrap()),
            _ => Tree::Word(word.into()),
        };
        stack.last_mut().unwrap().push(tree);
    }
    assert!(stack.len() == 1 && stack[0].len() == 1, "{text}");
    stack.remove(0).remove(0)
}

impl Tree {
    fn word(&self) -> &str {
        match self {
            Self::Word(word) => word,
            Self::List(_) => panic!("expected a word"),
        }
    }

    fn call(&self) -> (&str, &[Self]) {
        match self {
            Self::Word(word) => (word, &[]),
            Self::List(items) => (items[0].word(), &items[1..]),
        }
    }

    fn int(&self) -> i64 {
        self.word().parse().unwrap()
    }

    fn numerals(&self) -> Numerals {
        match self.word() {
            "fibonacci" => Numerals::Fibonacci,
            "pell" => Numerals::Pell,
            _ => Numerals::Base(self.int() as u8),
        }
    }

    fn term(&self) -> Term {
        let boxed = |tree: &Self| Box::new(tree.term());
        let bits = |operation, items: &[Self]| {
            let join = |s: Term, t: Term| Term::Bits(operation, s.into(), t.into());
            items.iter().map(Self::term).reduce(join).unwrap()
        };
        let floor = |[rational, multiple, radicand, denominator]: [i64; 4], t| {
            Term::Floor(
                Quadratic {
                    rational,
                    multiple,
                    radicand,
                    denominator,
                },
                boxed(t),
            )
        };
        let sequence = |items: &[Self]| {
            let [variable, from, question, game] = items else {
                panic!("expected a sequence")
            };
            Box::new(Sequence {
                variable: variable.word().into(),
                from: from.int(),
                question: serde_json::from_value(question.word().into()).unwrap(),
                game: game.game(),
            })
        };
        match self.call() {
            ("value", []) => Term::var(Solution::VALUE),
            ("turn", []) => Term::View(View::Turn),
            ("last", []) => Term::View(View::Last),
            ("travelled", []) => Term::View(View::Travelled),
            ("at", []) => Term::View(View::At),
            (word, []) => word.parse().map_or_else(|_| Term::var(word), Term::Int),
            ("+", items) => Term::Sum(items.iter().map(Self::term).collect()),
            ("-", [s, t]) => s.term().minus(t.term()),
            ("*", [c, t]) => t.term().times(c.int()),
            ("div", [t, c]) => Term::Div(boxed(t), c.int()),
            ("mod", [t, c]) => Term::Mod(boxed(t), c.int()),
            ("xor", items) => bits(Bits::Xor, items),
            ("bitand", items) => bits(Bits::And, items),
            ("bitor", items) => bits(Bits::Or, items),
            ("if", [test, s, t]) => Term::If(test.formula().into(), boxed(s), boxed(t)),
            ("phi", [t]) => floor([1, 1, 5, 2], t),
            ("root2", [t]) => floor([0, 1, 2, 1], t),
            ("least", [numerals, t]) => Term::LeastPlace(numerals.numerals(), boxed(t)),
            ("digit", [numerals, t, p]) => Term::Digit(numerals.numerals(), boxed(t), boxed(p)),
            ("grundy", [game]) => Term::Grundy(game.game().into()),
            ("gcd", [s, t]) => Term::Gcd(boxed(s), boxed(t)),
            ("reduced", [s, t]) => Term::Reduced(boxed(s), boxed(t)),
            ("period", items) => Term::Period(sequence(items)),
            ("preperiod", items) => Term::Preperiod(sequence(items)),
            ("saltus", items) => Term::Saltus(sequence(items)),
            (word, _) => panic!("{word} makes no term"),
        }
    }

    fn formula(&self) -> Formula {
        let all = |items: &[Self]| items.iter().map(Self::formula).collect();
        let names = |items: &[Self]| items.iter().map(|item| item.word().into()).collect();
        match self.call() {
            ("true", []) => Formula::TRUE,
            ("false", []) => Formula::FALSE,
            ("=", [s, t]) => Formula::Eq(s.term(), t.term()),
            ("<=", [s, t]) => Formula::Le(s.term(), t.term()),
            ("<", [s, t]) => Formula::Lt(s.term(), t.term()),
            ("divides", [s, t]) => Formula::Divides(s.term(), t.term()),
            ("not", [f]) => f.formula().negated(),
            ("and", items) => Formula::And(all(items)),
            ("or", items) => Formula::Or(all(items)),
            ("=>", [f, g]) => f.formula().implies(g.formula()),
            ("iff", [f, g]) => Formula::Iff(f.formula().into(), g.formula().into()),
            ("any", [vars @ .., f]) => Formula::Exists(names(vars), f.formula().into()),
            ("all", [vars @ .., f]) => Formula::Forall(names(vars), f.formula().into()),
            ("P", [game]) => Formula::P(game.game()),
            ("misere", [game]) => Formula::MisereP(game.game()),
            ("free", [t]) => Formula::Free(t.term()),
            ("same", [g, h]) => Formula::Same(g.game(), h.game()),
            (word, _) => panic!("{word} makes no formula"),
        }
    }

    fn position(&self) -> Position {
        let (rule, arguments) = self.call();
        Position {
            rule: rule.into(),
            arguments: arguments.iter().map(Self::term).collect(),
        }
    }

    fn game(&self) -> Game {
        match self.call() {
            ("kotzig", [steps @ .., size]) => {
                Game::Kotzig(steps.iter().map(Self::term).collect(), size.term())
            }
            ("heap", [game, heap]) => Game::Heap(heap_game(game.word()), heap.term()),
            _ => Game::Rule(self.position()),
        }
    }
}

pub fn term(text: &str) -> Term {
    read(text).term()
}

pub fn formula(text: &str) -> Formula {
    read(text).formula()
}

/// `0.77`, `take:1,3,4` or `but:2,7,9`.
pub fn heap_game(text: &str) -> HeapGame {
    let amounts = |list: &str| {
        list.split_terminator(',')
            .map(|a| a.parse().unwrap())
            .collect()
    };
    match text.split_once(':') {
        Some(("take", list)) => HeapGame::Subtraction(amounts(list)),
        Some((_, list)) => HeapGame::AllBut(amounts(list)),
        None => HeapGame::Code(
            text.chars()
                .filter_map(|c| Some(c.to_digit(16)? as u8))
                .collect(),
        ),
    }
}

fn names(text: &str) -> Vec<String> {
    text.split_whitespace().map(String::from).collect()
}

/// The head is `name settings; coordinates`, and an option is `variables | guard | (components)`.
pub fn rule(head: &str, options: &[impl AsRef<str>]) -> Rule {
    let (before, after) = head.split_once(';').unwrap();
    let mut settings = names(before);
    let option = |text: &str| {
        let [variables, guard, components] = Vec::from_iter(text.split('|'))[..] else {
            panic!("{text}");
        };
        let components = read(&format!("(sum {components})"));
        Move {
            variables: names(variables),
            guard: formula(guard),
            components: components.call().1.iter().map(Tree::position).collect(),
        }
    };
    Rule {
        name: settings.remove(0),
        settings,
        coordinates: names(after),
        options: options.iter().map(|text| option(text.as_ref())).collect(),
    }
}

pub fn claim(variables: &str, hypothesis: &str, conclusion: &str, rules: &[Rule]) -> Claim {
    Claim {
        variables: names(variables),
        hypothesis: formula(hypothesis),
        conclusion: formula(conclusion),
        rules: rules.into(),
    }
}

/// A solution everywhere, whose measure is the sum of the coordinates.
pub fn solution(rule: &Rule, question: Question, candidate: &str) -> Solution {
    Solution {
        rule: rule.name.clone(),
        question,
        domain: Formula::TRUE,
        candidate: formula(candidate),
        measure: vec![Term::Sum(
            rule.coordinates
                .iter()
                .map(|name| Term::var(name))
                .collect(),
        )],
        multiples: None,
        repeat: None,
    }
}

pub fn window(game: &str, [start, period, saltus]: [u64; 3]) -> Window {
    Window {
        game: heap_game(game),
        rule: None,
        question: Question::Grundy,
        start,
        period,
        saltus,
    }
}

/// Checks the text of a certificate for `argument`.
pub fn check_with(argument: &Argument, theorems: &[&str]) -> Result<Certified, Refusal> {
    let certificate = Certificate {
        arguments: vec![argument.clone()],
        theorems: theorems.iter().map(|&text| text.into()).collect(),
    };
    let mut tokens =
        Checker::default().check_claims(&certificate.to_string(), &Limits::default())?;
    assert_eq!((tokens.len(), tokens[0].claim()), (1, &argument.claim));
    Ok(tokens.remove(0))
}

pub fn check(argument: &Argument) -> Result<Certified, Refusal> {
    check_with(argument, &[])
}

/// The least counterexample, or nothing if the claim is proved.
#[track_caller]
pub fn counterexample(result: Result<Certified, Refusal>) -> Option<Vec<u128>> {
    match result {
        Ok(_) => None,
        Err(Refusal::False { values, .. }) => Some(values),
        Err(refusal) => panic!("{refusal}"),
    }
}

#[track_caller]
pub fn assert_refused(result: Result<Certified, Refusal>, words: &str) {
    let message = result.expect_err(words).to_string();
    assert!(message.contains(words), "{message}");
}

//! Tubes, pairings, `gcd` and strategies: whatever a proof says, search and play say too.

use modnim_conjecture::{Engine, Entry, Session, Verdict};
use modnim_solver::Budget;

use crate::{Checked, check_in, session, session_with};

/// A generator that gives the same numbers everywhere.
struct Dice(u64);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self
            .0
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % bound
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }
}

fn with(engine: Engine) -> Session {
    session_with(|options| options.engine = engine)
}

#[track_caller]
fn run(session: &mut Session, text: &str) -> Checked {
    check_in(session, text).unwrap_or_else(|error| panic!("{text}\n{error}"))
}

/// Proves the file `head` from a table of its first point, and holds the verdict to the table of
/// the `wide` ranges, which `plain` fills. Returns the verdict.
#[track_caller]
fn agree(
    [proving, plain]: &mut [Session; 2],
    head: &str,
    tail: &str,
    prove: &str,
    [first, wide]: [&str; 2],
) -> Verdict {
    let text = format!("{head}\nprove = {prove}\n{tail}\n[range]\n{first}");
    let proof = run(proving, &text);
    let table = run(plain, &format!("{head}\n{tail}\n[range]\n{wide}"));
    let found = |it: &Checked| it.report.counterexample.as_ref().map(|it| it.point.clone());
    match (proof.report.verdict, found(&proof), found(&table)) {
        (Verdict::Proved, _, false_at) => assert_eq!(false_at, None, "{text}"),
        (Verdict::Fails, Some(least), in_table) if in_table.as_ref() != Some(&least) => {
            // It lies beyond the table, so it gets a table of its own.
            assert!(in_table.is_none_or(|it| least < it), "{text}\n{least:?}");
            let point = proof.counterexample.unwrap();
            let ranges = point
                .split(' ')
                .map(|it| format!("{}'\n", it.replace('=', " = '")));
            let alone = format!("{head}\n{tail}\n[range]\n{}", String::from_iter(ranges));
            assert_eq!(run(plain, &alone).report.verdict, Verdict::Fails, "{alone}");
        }
        _ => {}
    }
    proof.report.verdict
}

#[track_caller]
fn assert_varied(verdicts: &[Verdict], least: usize) {
    let count = |verdict| verdicts.iter().filter(|&&it| it == verdict).count();
    let counts = [Verdict::Proved, Verdict::Fails, Verdict::Undecided].map(count);
    assert!(
        counts[0] >= least && counts[1] >= least && 10 * counts[2] <= verdicts.len(),
        "{counts:?}"
    );
}

/// A table on boards that no search takes comes from the tubes, and has to repeat the one that
/// search gives. Both the values of the tubes and the way from a game to its tube are at stake.
#[test]
fn tubes_agree_with_search() {
    let (mut auto, mut search) = (session(), with(Engine::Search));
    for (game, last) in [
        ("Γ(a, b; 3b)", 22),
        ("misere(Γ(a, b; 4b))", 16),
        ("Γ(a, b; 3(a+b))", 12),
        ("misere(Γ(a, b; 2(a+b)))", 14),
        ("Γ(a, b; 2a+4b)", 10),
        ("Γ(a, -b; 2(a+b))", 12),
        ("Γ(a, b, a+b; 2b)", 12),
        ("misere(Γ(a, b, a+b; 3b))", 10),
    ] {
        let ranges = format!("[range]\na = '1..{last}'\nb = '1..{last}'");
        let table =
            modnim_conjecture::Conjecture::parse("a.toml", &format!("game = '{game}'\n{ranges}"))
                .unwrap();
        let shortcuts = auto.shortcuts(&table, &[1.into(), 1.into()], &[0, 1]);
        let family = shortcuts.tube.unwrap();
        let solved = auto.tube_values(&family, 0..family.width).expect(game);
        let rows = run(
            &mut search,
            &format!("value = 'if P({game}) then 0 else 1'\n{ranges}"),
        )
        .rows;
        let points = (1..=last).flat_map(|a| (1..=last).map(move |b| [a, b]));
        for (point, (name, entry)) in points.zip(&rows) {
            let (twist, length) = family.member(&point).unwrap();
            let value = solved[&twist].value(length).unwrap();
            assert_eq!(
                *entry,
                Entry::Value(i64::from(value).into()),
                "{game} at {name}"
            );
        }
        // Having solved its tubes, the session reads single games off them.
        let asked = format!(
            "value = '[if P({game}) then 0 else 1, if legal({game}, [a]) and P(after({game}, [a])) then 0 else 1]'\n{ranges}"
        );
        assert_eq!(
            run(&mut auto, &asked).rows,
            run(&mut search, &asked).rows,
            "{game}"
        );
    }
}

#[test]
fn a_board_too_large_to_search_is_read_off_its_tube() {
    // Each has the length and the twist of a board that search takes, up to the tube's period.
    for (large, small) in [
        ("Γ(1, 42005; 126015)", "Γ(1, 47; 141)"),
        ("Γ(2, 42015; 126045)", "Γ(2, 15; 45)"),
        ("Γ(7, 12008; 48032)", "Γ(7, 20; 80)"),
        ("Γ(4, 60007; 180033)", "Γ(4, 7; 33)"),
        (
            "after(Γ(1, 42005; 126015), [1])",
            "after(Γ(1, 47; 141), [1])",
        ),
    ] {
        let value = |session: &mut Session, game| {
            run(session, &format!("game = '{game}'\n[range]\nk = '1'")).rows
        };
        assert_eq!(
            value(&mut session(), large),
            value(&mut with(Engine::Search), small),
            "{large}"
        );
    }
}

fn condition(dice: &mut Dice) -> String {
    let (c, m) = (dice.below(5), 2 + dice.below(3));
    let form = dice.pick(&["a", "b", "(a + b)", "(b - a)", "(2a - b)"]);
    match dice.below(9) {
        0 => format!("{form} / g ≡ {c} (mod {m})"),
        1 => format!("{form} ≡ {c} (mod {m})"),
        2 => format!("{form} <= {c}"),
        3 => format!("{form} / g > {c}"),
        4 => format!("g == {c}"),
        5 => format!("{m}g | {form}"),
        6 => format!("{form} == {c}g"),
        7 => format!("odd({form} div (2g))"),
        _ => format!("g ≡ {c} (mod {m})"),
    }
}

#[test]
fn claims_with_a_gcd_get_their_least_counterexample() {
    let (mut dice, mut verdicts) = (Dice(1), Vec::new());
    let mut sessions = [session(), with(Engine::Search)];
    for _ in 0..60 {
        let [first, second, third] = [(); 3].map(|()| condition(&mut dice));
        let game = dice.pick(&["Γ(a, b; 4b)", "Γ(a, b; 2(a+b))", "misere(Γ(a, b; 2b))"]);
        let claim = match dice.below(3) {
            0 => format!("{first} and {second} => {third}"),
            1 => format!("{first} and {second} => N"),
            _ => format!("P and {first} => {second} or {third}"),
        };
        let head = format!("game = '{game}'\nclaim = '{claim}'");
        let ranges = ["a = '1..1'\nb = '1..1'", "a = '1..12'\nb = '1..12'"];
        verdicts.push(agree(
            &mut sessions,
            &head,
            "[define]\ng = 'gcd(a, b)'",
            "['a', 'b']",
            ranges,
        ));
    }
    assert_varied(&verdicts, 10);
}

/// Its steps are 2 and 7, whose theorem would take gigabytes.
#[test]
fn a_counterexample_on_a_small_board_is_confirmed_by_search() {
    let mut session = session_with(|options| options.budget = Budget::with_memory(64 << 20));
    let text = r#"
        claim = "a == 2 and b == 7 => (if P(Γ(a, b; 4b)) then 1 else 0) > 0"
        prove = ["a", "b"]
        range = { a = "1..1", b = "1..1" }
    "#;
    let checked = run(&mut session, text);
    assert_eq!(checked.counterexample.unwrap(), "a=2 b=7");
    let parts = checked.report.counterexample.unwrap().parts;
    assert!(parts.iter().any(|(_, value)| value == "false"), "{parts:?}");
}

#[test]
fn a_pairing_proves_only_the_boards_that_it_pairs() {
    let mut session = session();
    let mut verdict = |game: &str, ranges: &str| {
        let text = format!("game = '{game}'\nclaim = 'N'\nprove = ['a', 'n']\n[range]\n{ranges}");
        run(&mut session, &text).report.verdict
    };
    assert_eq!(
        verdict("Γ(a, 99; n)", "a = '1..1 by 2'\nn = '2..2 by 2'"),
        Verdict::Proved
    );
    assert_eq!(
        verdict("Γ(2a, 6; 4n)", "a = '1..1 by 2'\nn = '1..1'"),
        Verdict::Proved
    );
    assert_eq!(
        verdict("Γ(a, 7, -3n; 2n)", "a = '1..1'\nn = '1..1'"),
        Verdict::Proved
    );
    // Each of these is false somewhere.
    for (game, ranges) in [
        ("Γ(a, 3; n)", "a = '1..1'\nn = '2..2 by 2'"),
        ("Γ(a, 3; n)", "a = '1..1 by 2'\nn = '2..2'"),
        ("misere(Γ(a, 3; n))", "a = '1..1 by 2'\nn = '4..4 by 2'"),
        ("Γ(a, 2n; 2n+2)", "a = '1..1'\nn = '1..1'"),
    ] {
        assert_ne!(verdict(game, ranges), Verdict::Proved, "{game}");
    }
}

fn sight(dice: &mut Dice, steps: [i32; 2]) -> String {
    let (c, m, step) = (dice.below(12), 2 + dice.below(3), dice.pick(&steps));
    match dice.below(10) {
        0 => format!("turn > 1 and last == {step}"),
        1 => format!("free({})", step + dice.pick(&steps)),
        2 => format!("turn ≡ {c} (mod {m})"),
        3 => format!("turn < {c}"),
        4 => format!("n - travelled ≡ {c} (mod {m})"),
        5 => format!("n - travelled <= {}", c / 2),
        6 => format!("travelled > {c}"),
        7 => format!("at ≡ {c} (mod {m})"),
        8 => format!("at < {c}"),
        _ => format!("n > {}", 3 * c),
    }
}

/// The claim lists the boards up to 36 on which the rule wins, so every one of them is compared.
#[test]
fn the_proof_of_a_strategy_agrees_with_playing_it() {
    let (mut dice, mut verdicts) = (Dice(2), Vec::new());
    let mut sessions = [session(), with(Engine::Search)];
    for round in 0..40 {
        let steps @ [a, b] =
            dice.pick(&[[1, 2], [1, 3], [2, 3], [2, -1], [-2, 1], [1, -1], [-1, -2]]);
        let game = format!("Γ({a}, {b}; n)");
        let game = if dice.below(3) == 0 {
            format!("misere({game})")
        } else {
            game
        };
        let (test, player) = (
            sight(&mut dice, steps),
            dice.pick(&["first", "second", "winner"]),
        );
        let play = format!("if free({a}) and ({test} or not free({b})) then {a} else {b}");
        let tail = format!("[strategy]\nplayer = '{player}'\nplay = '{play}'");
        let table = format!("game = '{game}'\nclaim = 'wins'\n{tail}\n[range]\nn = '1..36'");
        let won = (1..=36).filter(|n| {
            let one = table.replace("1..36", &n.to_string());
            run(&mut sessions[1], &one).report.verdict == Verdict::Holds
        });
        let mut won = Vec::from_iter(won.map(|n| n.to_string()));
        won.push(
            if round % 2 == 0 {
                0
            } else {
                20 + dice.below(17)
            }
            .to_string(),
        );
        let head = format!(
            "game = '{game}'\nclaim = 'n > 36 or (wins <=> n in {{{}}})'",
            won.join(", ")
        );
        verdicts.push(agree(
            &mut sessions,
            &head,
            &tail,
            "'n'",
            ["n = '1..1'", "n = '1..36'"],
        ));
    }
    assert_varied(&verdicts, 10);
}

#[test]
fn a_rule_that_fails_far_out_gets_its_least_board() {
    let mut sessions = [session(), with(Engine::Search)];
    let head = "game = 'Γ(2, 3; n)'\nclaim = 'wins'\nwhere = 'n ≡ 4 (mod 5)'";
    let tail = |slip: &str| {
        format!(
            "[strategy]\nplayer = 'first'\nplay = 'if turn == 1 or {slip} then 2 else 5 - last'"
        )
    };
    for slip in [
        "turn == 30",
        "travelled > 150",
        "at == 70",
        "n - travelled == 90",
        "n == 104",
    ] {
        let verdict = agree(
            &mut sessions,
            head,
            &tail(slip),
            "'n'",
            ["n = '4..4'", "n = '4..120'"],
        );
        assert_eq!(verdict, Verdict::Fails, "{slip}");
    }
    let mut far = |slip| {
        run(
            &mut sessions[0],
            &format!("{head}\nprove = 'n'\n{}\n[range]\nn = '4..9'", tail(slip)),
        )
    };
    assert_eq!(far("n == 1000004").counterexample.unwrap(), "n=1000004");
    assert_eq!(far("n == 1000003").report.verdict, Verdict::Proved);
}

#[test]
fn a_rule_that_may_have_no_value_is_not_proved() {
    // Both branches give one step, and yet there is no `last` to compare at the start.
    for play in [
        "if n > 50 and last == 1 then 1 else 1",
        "if n > 50 then 1 + 0 * last else 1",
        "if n > 50 then best else 1",
    ] {
        let text = format!(
            "game = 'Γ(1, 3; n)'\nclaim = 'wins'\nprove = 'n'\n[strategy]\nplayer = 'first'\nplay = '{play}'\n[range]\nn = '2..8 by 2'"
        );
        assert_eq!(
            run(&mut session(), &text).report.verdict,
            Verdict::Undecided,
            "{play}"
        );
    }
}

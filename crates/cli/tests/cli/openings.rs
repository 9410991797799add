//! `prove` on the position after one step, held to search.

use serde_json::{Value, json};

use crate::support::Project;

/// What the JSON of `prove` says at `t`: null where the step is illegal.
fn said(proved: &Value, t: i64, is_grundy: bool) -> Value {
    let [from, start, period] = ["from", "start", "period"].map(|it| proved[it].as_i64().unwrap());
    let (part, key) = match t < start {
        true => ("before", t),
        false => ("residues", t % period),
    };
    let lists = |kind: &str| {
        let list = proved[format!("{kind}_{part}")].as_array().unwrap();
        list.contains(&key.into())
    };
    match is_grundy {
        _ if t < from || lists("illegal") => Value::Null,
        true if t < start => proved["grundy_before"][(t - from) as usize].clone(),
        true => proved["grundy_by_residue"][key as usize].clone(),
        false => json!(u8::from(!lists("p"))),
    }
}

#[test]
fn every_opening_agrees_with_search() {
    for (start, step) in [
        ("Γ(1,4;n)", "1"),
        ("Γ(1,4;n)", "4"),
        ("Γ(2,3;n)", "n+3"),
        ("Γ(2,n-1;n)", "-1"),
        ("Γ(1,-2,2;n)", "-2"),
        ("Γ(1,2,3;n)", "2"),
        ("Γ(2,n;2n+2)", "n"),
        ("Γ(2,n;6)", "n"),
    ] {
        let after = format!("after({start},[{step}])");
        for (game, is_grundy) in [
            (&after, false),
            (&format!("misere({after})"), false),
            (&after, true),
        ] {
            if is_grundy && start == "Γ(1,-2,2;n)" {
                continue;
            }
            let project = Project::new();
            let mut arguments = vec![
                "prove",
                game,
                "--format",
                "json",
                "--certificate",
                "p.jsonl",
            ];
            arguments.extend(is_grundy.then_some("--grundy"));
            let proved = &project.run(&arguments).exits(0).json()[0];
            project
                .run(&["check-proof", "p.jsonl"])
                .exits(0)
                .prints("after(Γ(");

            let answer = match is_grundy {
                true => format!("grundy({game})"),
                false => format!("(if P({game}) then 0 else 1)"),
            };
            let said = (1..=30).map(|t| said(proved, t, is_grundy).as_i64().unwrap_or(-1));
            let said = Vec::from_iter(said);
            let file = format!(
                "value = 'if legal({start}, [{step}]) then {answer} else -1'\n\
                 claim = 'value == said[n]'\n\
                 [define]\nsaid = '{said:?}'\n[range]\nn = '1..30'"
            );
            project.write("a.toml", file);
            let run = project.run(&[
                "verify", "a.toml", "--engine", "search", "--range", "n=1..30",
            ]);
            run.exits(0).prints("holds");
        }
    }
}

#[test]
fn the_sentence_leaves_out_the_boards_on_which_the_step_is_illegal() {
    let prove = |game| Project::new().run(&["prove", game]);
    prove("after(Γ(1,4;n),[1])")
        .exits(0)
        .prints("For all n ≥ 2, after(Γ(1,4;n),[1]) is P iff");
    prove("after(Γ(2,a;6),[a])")
        .exits(0)
        .prints("For all a ≥ 1 except a ≡ 0 (mod 6), after(");
    prove("after(Γ(1,4;n),[2])")
        .exits(2)
        .notes("2 is not a step of this game");
    prove("after(Γ(0,4;n),[0])")
        .exits(3)
        .notes("illegal on every board");
    for longer in ["after(Γ(1,4;n),[1,4])", "after(after(Γ(1,4;n),[1]),[4])"] {
        prove(longer)
            .exits(3)
            .notes("after one step, and no further in");
    }
    let latex = ["prove", "after(Γ(2,3;n),[3])", "--format", "latex"];
    Project::new()
        .run(&latex)
        .exits(0)
        .prints("\\begin{theorem}");
}

#[test]
fn a_claim_about_an_opening_is_proved_or_refuted() {
    let verify = |lines: &str, range: &str| {
        let project = Project::new();
        project.write(
            "a.toml",
            format!("{lines}\nprove = 'n'\n[range]\nn = '1..2'"),
        );
        project.run(&["verify", "a.toml", "--range", range])
    };
    let both = "claim = 'N(Γ(2,3;n)) <=> any(s in [2, 3]: legal(Γ(2,3;n), [s]) and P(after(Γ(2,3;n), [s])))'";
    verify(both, "n=1..12").exits(0).prints("proved");
    let congruent = "game = 'after(Γ(2,n-1;n), [-1])'\nclaim = 'P <=> P(after(Γ(2,-1;n), [2n-1]))'";
    verify(congruent, "n=2..12").exits(0).prints("proved");
    let pair = "claim = 'legal(Γ(2,3;n), [2, 3, 2]) <=> not n in {1, 2, 3, 5, 7}'";
    verify(pair, "n=1..4").exits(0).prints("proved");

    let game = "game = 'after(Γ(1,4;n), [4])'";
    let far = format!("{game}\nclaim = 'P <=> n ≡ 0, 2 (mod 5) and n != 1000002'");
    verify(&far, "n=19..22").exits(1).prints("n=1000002");
    // 1001 is the step 1 on 1000 vertices, and no step on 1001.
    let stray = "game = 'after(Γ(1,4;n), [1001])'\nclaim = 'P'\nwhere = 'n >= 1000'";
    let run = verify(stray, "n=999..1000").exits(2);
    assert!(
        format!("{}{}", run.stdout, run.stderr).contains("n=1001"),
        "{run:?}"
    );
}

#[test]
fn a_certificate_that_says_more_of_an_opening_is_refused() {
    let project = Project::new();
    let prove = ["prove", "after(Γ(1,4;n),[4])", "--certificate", "p.jsonl"];
    project.run(&prove).exits(0);
    let text = project.read("p.jsonl");
    for (old, new, why) in [
        // The other step, no step at all, and the board on which the step is illegal.
        (
            r#"{"var":"n"}]},{"int":4}]"#,
            r#"{"var":"n"}]},{"int":1}]"#,
            "false",
        ),
        (
            r#"{"var":"n"}]},{"int":4}]"#,
            r#"{"var":"n"}]},{"int":9}]"#,
            "undefined",
        ),
        (
            r#"{"eq":[{"var":"n"},{"int":4}]}"#,
            r#"{"or":[]}"#,
            "undefined",
        ),
    ] {
        assert!(text.contains(old), "{old}");
        project.write("p.jsonl", text.replacen(old, new, 1));
        project.run(&["check-proof", "p.jsonl"]).exits(1).notes(why);
    }
}

//! For each check, a certificate that passes all the others.

use modnim_checker::CheckError;
use serde_json::json;

use crate::examples::*;

#[track_caller]
fn is_wrong(certificate: Certificate, expected_line: usize, expected: &str) {
    match certificate.check() {
        Err(CheckError::Wrong { line, message, .. }) => {
            assert_eq!((line, &*message), (expected_line, expected))
        }
        other => panic!("{other:?}"),
    }
}

#[test]
fn words_obey_the_rule() {
    let swapped = by_words().with("/1/proof/words/says", json!(["1", "0", "1", "0"]));
    is_wrong(
        swapped,
        2,
        "state 2 says `1` of a word whose moves give `0`",
    );
    let swapped = by_words_backwards().with("/1/proof/words/says", json!(["1", "0"]));
    is_wrong(
        swapped,
        2,
        "state 0 says `1` of a word whose moves give `0`",
    );
}

#[test]
fn words_obey_the_rule_of_their_own_question() {
    let misere = by_words()
        .with("/0/question", "misere")
        .with("/1/question", "misere");
    is_wrong(misere, 2, "state 2 says `0` of a word whose moves give `1`");
}

#[test]
fn words_cannot_lean_on_a_word_of_which_nothing_is_said() {
    let unfounded = by_words_backwards().with("/1/proof/words/says/0", "?");
    is_wrong(
        unfounded,
        2,
        "state 1 says `1` of a word whose moves give `?`",
    );
}

#[test]
fn words_are_checked_at_every_length() {
    // This counts the free cells before the token, and goes wrong only at the thousandth.
    let next: Vec<usize> = (0..1000).flat_map(|run| [0, (run + 1).min(999)]).collect();
    let says: Vec<String> = (0..1000).map(|run| (run % 2).to_string()).collect();
    let late = by_words_backwards().with("/1/proof/words", json!({"next": next, "says": says}));
    is_wrong(late, 2, "state 999 says `1` of a word whose moves give `0`");
}

#[test]
fn backward_follows_from_play() {
    let swapped = by_laps()
        .with("/1/proof/laps/0/backward/says", json!(["x", "1", "0"]))
        .with(
            "/1/proof/laps/0/forward/says",
            json!(["x", "x", "1", "0", "1", "0"]),
        );
    is_wrong(
        swapped,
        2,
        "lap 1: state 1 of `backward` says `1` of entry 1, and play gives `0`",
    );
}

#[test]
fn backward_says_nothing_that_the_guard_refuses() {
    for (pointer, value) in [
        ("starts/0", json!(-1)),
        ("guard/says/0", json!("?")),
        ("guard/next/0", json!(-1)),
    ] {
        let guarded = by_laps().with(&format!("/1/proof/laps/0/{pointer}"), value);
        is_wrong(
            guarded,
            2,
            "lap 1: state 0 of `backward` says `x` of entry 1, and play gives `?`",
        );
    }
}

#[test]
fn nothing_is_known_after_the_last_lap() {
    // On a board of no cells, entry 2 jumps over cell 0.
    let claim = json!({"next": [-1, -1], "says": ["x0"]});
    let guard = json!({"next": [0, 0], "says": ["1"]});
    let lap = json!({"guard": guard, "starts": [0, 0], "backward": claim, "forward": claim});
    let certificate = game("normal", &[1, 2], json!({"laps": [lap]}));
    is_wrong(
        certificate,
        2,
        "lap 1: state 0 of `backward` says `0` of entry 2, and play gives `?`",
    );
}

#[test]
fn forward_follows_from_backward_in_every_lap() {
    let good = by_laps().0[1]["proof"]["laps"][0].clone();
    for lap in [1, 2] {
        let swapped = by_laps().with("/1/proof/laps", json!([good, good])).with(
            &format!("/1/proof/laps/{}/forward/says", lap - 1),
            json!(["x", "x", "1", "0", "1", "0"]),
        );
        let message =
            format!("lap {lap}: state 2 of `forward` says `1` of entry 1, and `backward` `0`");
        is_wrong(swapped, 2, &message);
    }
}

#[test]
fn every_game_is_checked() {
    let bad = by_words().with("/1/proof/words/says/2", "1").0[1].clone();
    let mut certificate = by_words().with("/0/games", 2);
    certificate.0.as_array_mut().unwrap().push(bad);
    is_wrong(
        certificate,
        3,
        "state 2 says `1` of a word whose moves give `0`",
    );
}

#[test]
fn the_game_is_the_one_asked_about() {
    is_wrong(
        by_words().with("/0/question", "misere"),
        1,
        "class 0: game 0 answers another question",
    );
    for steps in [&[1, 2][..], &[2], &[0]] {
        let other = reduced(1, constant(steps, [1, 0]), unchanged(steps));
        is_wrong(other, 1, "class 0: game 0 has other steps");
    }
}

#[test]
fn the_divisor_is_positive() {
    for (from, family, divisor) in [
        (1, family(&[[0, 1]], [1, 0]), [0, 0]),
        (1, family(&[[0, -1]], [1, 0]), [0, -1]),
        (1, family(&[[-1, 5]], [1, 0]), [-1, 5]),
        (1, family(&[[1, -1]], [1, 0]), [1, -1]),
    ] {
        let certificate = reduced(from, family, reduction(divisor, [0, 1], [0, 1], &[1]));
        is_wrong(
            certificate,
            1,
            "class 0: the divisor is not always positive",
        );
    }
}

#[test]
fn the_divisor_divides() {
    // Division that rounds down would give the step 1 each time.
    for (family, divisor) in [
        (family(&[[0, 3]], [2, 0]), [0, 2]),
        (family(&[[1, 2]], [2, 0]), [0, 2]),
        (family(&[[0, 2]], [2, 1]), [0, 2]),
        (family(&[[0, 2]], [3, 0]), [0, 2]),
        (family(&[[1, 1]], [4, 0]), [1, 0]),
        (family(&[[2, 0]], [5, 0]), [2, 0]),
    ] {
        let certificate = reduced(1, family, reduction(divisor, [0, 1], [0, 1], &[1]));
        is_wrong(
            certificate,
            1,
            "class 0: the divisor does not divide the size and every step",
        );
    }
}

#[test]
fn the_multiplier_is_a_unit() {
    const NO_UNIT: &str = "class 0: the multiplier times its inverse is not 1 modulo the size";
    // Times 0, every game would be the one with no step.
    for size in [[1, 0], [0, 4]] {
        let certificate = game("normal", &[], json!("none"))
            .with("/0/families/0", constant(&[1], size))
            .with(
                "/0/classes/0/reduction",
                reduction([0, 1], [0, 0], [0, 1], &[0]),
            );
        is_wrong(certificate, 1, NO_UNIT);
    }
    let families = [constant(&[1], [2, 0]), constant(&[2], [2, 0])];
    is_wrong(renaming(families, [[0, 1]; 2], [0, 2], [1, 0]), 1, NO_UNIT);
}

#[test]
fn each_step_goes_to_its_image() {
    for family in [
        family(&[[0, 1], [0, 2]], [1, 0]),
        family(&[[0, 1], [1, 1]], [2, 0]),
        family(&[[0, 1], [1, 1]], [0, 4]),
        family(&[[0, 1], [4, 2]], [0, 4]),
    ] {
        let message = "class 0: the multiplier does not take a step to its image 1";
        is_wrong(reduced(1, family, unchanged(&[1, 1])), 1, message);
    }
}

#[test]
fn each_class_is_checked_with_its_own_residue() {
    let even =
        json!({"kind": "game", "game": 0, "reduction": reduction([0, 2], [0, 1], [0, 1], &[1])});
    let both =
        reduced(1, constant(&[2], [1, 0]), json!(null)).with("/0/classes", json!([even, even]));
    is_wrong(
        both,
        1,
        "class 1: the divisor does not divide the size and every step",
    );
}

#[test]
fn a_renaming_matches_the_sizes_and_all_steps() {
    let forge = |f, g, size| {
        renaming(
            [constant(f, [1, 0]), constant(g, size)],
            [[0, 1]; 2],
            [0, 1],
            [0, 1],
        )
    };
    is_wrong(
        forge(&[1], &[1], [1, 1]),
        1,
        "class 0: the two sizes differ after dividing",
    );
    is_wrong(
        forge(&[1, 2], &[1], [1, 0]),
        1,
        "class 0: a step of the first family has no partner in the second",
    );
    is_wrong(
        forge(&[1], &[1, 2], [1, 0]),
        1,
        "class 0: a step of the second family has no partner in the first",
    );
}

#[test]
fn a_renaming_tells_a_growing_step_from_its_negative() {
    let against = |slope| {
        let families = [1, slope].map(|slope| family(&[[0, 1], [slope, 0]], [5, 1]));
        renaming(families, [[0, 1]; 2], [0, 1], [0, 1])
    };
    assert_eq!(against(1).check().unwrap().value(1), Some(1));
    is_wrong(
        against(-1),
        1,
        "class 0: a step of the first family has no partner in the second",
    );
}

#[test]
fn compared_steps_have_no_common_divisor() {
    // These are the same game, though the sizes differ.
    let message = "class 0: the fixed steps have a common divisor";
    is_wrong(fixed(&[2, 4], [2, 0], &[1, 2], [1, 0]), 1, message);
    is_wrong(fixed(&[1, 2], [1, 0], &[2, 4], [2, 0]), 1, message);
}

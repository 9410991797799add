use modnim_solver::one_heap::{Amounts, AmountsError, Code, CodeError, Rules};

use crate::{amounts, code};

#[test]
fn a_code_prints_one_way_however_it_was_typed() {
    for (typed, printed) in [
        ("0.77", "0.77"),
        (" .3f", "0.3F"),
        ("·0070", "0.007"),
        ("4.7", "4.7"),
        ("c.", "C.0"),
        ("0.000", "0.0"),
    ] {
        assert_eq!(code(typed).to_string(), format!("octal({printed})"));
        assert_eq!(code(typed), code(printed));
    }
}

#[test]
fn a_bad_code_names_its_fault() {
    let longest = format!("0.{}", "7".repeat(Code::MAX_PLACES));
    assert!(format!("{longest}00").parse::<Code>().is_ok());
    for (typed, error) in [
        ("", CodeError::Shape),
        (".", CodeError::Shape),
        ("77", CodeError::Shape),
        ("0.7.7", CodeError::Shape),
        ("0.7G", CodeError::Digit('G')),
        ("-0.7", CodeError::Digit('-')),
        ("2.7", CodeError::BeforePoint),
        ("40.7", CodeError::BeforePoint),
        (&format!("{longest}7"), CodeError::TooLong),
    ] {
        assert_eq!(typed.parse::<Code>(), Err(error), "{typed}");
    }
}

#[test]
fn amounts_are_a_set_of_positive_numbers() {
    assert_eq!(amounts(&[4, 1, 3, 1]).to_string(), "1, 3, 4");
    assert_eq!(Amounts::new([1, 0]), Err(AmountsError::NotPositive(0)));
    assert_eq!(Amounts::new([-2]), Err(AmountsError::NotPositive(-2)));
    let over = i64::from(Amounts::MAX) + 1;
    assert!(Amounts::new([over - 1]).is_ok());
    assert_eq!(Amounts::new([over]), Err(AmountsError::TooLarge(over)));
}

#[test]
fn options_are_the_heaps_that_are_left() {
    let options = |rules: Rules, n| format!("{:?}", Vec::from_iter(rules.options(n)));
    let set = amounts(&[1, 3, 4]);
    assert_eq!(options(Rules::Subtraction(set.clone()), 3), "[[2], []]");
    assert_eq!(options(Rules::AllBut(set), 6), "[[4], [1], []]");
    assert_eq!(options(code("0.77"), 0), "[]");
    assert_eq!(options(code("0.77"), 2), "[[1], []]");
    assert_eq!(options(code("0.77"), 4), "[[3], [1, 2], [2], [1, 1]]");
    assert_eq!(options(code("4.0"), 4), "[[1, 3], [2, 2]]");
    assert_eq!(options(code("0.8"), 7), "[[1, 1, 4], [1, 2, 3], [2, 2, 2]]");
}

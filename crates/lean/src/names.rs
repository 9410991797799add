//! Users' names as Lean's.
//!
//! A user's name has no `'`. So what this crate names with one cannot be captured.

/// Lean's keywords, and the library's names that a statement may use.
const TAKEN: &str = "abbrev at attribute axiom break by by_elab calc catch class continue \
    coinductive dbg_trace decreasing_by def deriving do elab elab_rules else end example exists \
    export extends finally for forall from fun generalizing have haveI hiding if import in \
    include include_str inductive infix infixl infixr initialize instance let letI local macro \
    macro_rules match matches meta mut mutual namespace nat_lit nofun nomatch noncomputable \
    nonrec notation omit opaque open partial postfix prefix private protected public renaming \
    repeat return scoped seal section set_option show sorry structure suffices syntax \
    termination_by then theorem try universe unless unsafe unseal until using variable where \
    while with _ \
    allBut bitAnd bitOr bitXor byRules floorTimes grundy kotzig misere modularNim octal period preperiod \
    saltus subtraction answer gcd history last travelled turn leaves parts false true";

/// The name of a variable or a rule. One that Lean or the library may have gets a `'`.
pub fn identifier(name: &str) -> String {
    let is_type = name.starts_with(char::is_uppercase) && name.len() > 2;
    if is_type || TAKEN.split(' ').any(|taken| taken == name) {
        format!("{name}'")
    } else {
        name.to_owned()
    }
}

/// The letters and digits of `text`, with `_` between their runs. It starts with a letter.
pub fn snake(text: &str) -> String {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric());
    let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
    let name = words.join("_").to_lowercase();
    match name.chars().next() {
        Some('a'..='z') => name,
        Some(_) => format!("claim_{name}"),
        None => "claim".into(),
    }
}

/// A part of a module's name: `tan-ward` is `TanWard`, and `steps-3-5` is `Steps_3_5`.
pub fn camel(text: &str) -> String {
    let capital = |word: &str| match word.split_at(1) {
        (first, _) if first < "a" => format!("_{word}"),
        (first, rest) => first.to_uppercase() + rest,
    };
    let name: String = snake(text).split('_').map(capital).collect();
    match name.as_str() {
        "Type" | "Prop" | "Sort" => name + "_",
        _ => name,
    }
}

/// `text` as a comment of one line.
pub fn comment(text: &str) -> String {
    let words = text.split(|c: char| c.is_control() || c.is_whitespace());
    let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
    format!("-- {}", words.join(" "))
}

/// `text` for the inside of a string, on one line.
pub fn quoted(text: &str) -> String {
    let text = text.replace(char::is_control, " ");
    text.replace('\\', r"\\").replace('"', "\\\"")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_lean_has_are_primed() {
        let names = ["n", "M", "wythoff", "from", "grundy", "IsP", "_"].map(identifier);
        assert_eq!(
            names,
            ["n", "M", "wythoff", "from'", "grundy'", "IsP'", "_'"]
        );
    }

    #[test]
    fn any_file_name_gives_a_module() {
        let files = [
            "tan-ward",
            "steps-3-5",
            "1-a-on-3a",
            "Γ",
            "my claim (2)",
            "type",
        ];
        let modules = [
            "TanWard",
            "Steps_3_5",
            "Claim_1AOn_3a",
            "Claim",
            "MyClaim_2",
            "Type_",
        ];
        assert_eq!(files.map(camel), modules);
    }

    #[test]
    fn a_name_cannot_leave_its_string() {
        assert_eq!(quoted("a\\\"\n#b"), r#"a\\\" #b"#);
    }

    #[test]
    fn a_title_cannot_leave_its_comment() {
        assert_eq!(comment("a -/\r\naxiom b\u{2028}c"), "-- a -/ axiom b c");
    }
}

//! No text makes the loader panic, and a file means the same however it was saved.
#![no_main]

use modnim_conjecture::{Conjecture, Diagnostic, Statement};

fn look_at(loaded: Result<Conjecture, Diagnostic>) -> Option<Statement> {
    match loaded {
        Ok(conjecture) => {
            let _ = (conjecture.line(), conjecture.proved_values());
            Some(conjecture.statement().clone())
        }
        Err(error) => {
            let _ = (error.line(), error.styled(40));
            let message = error.to_string();
            assert!(!message.contains('\u{1b}'), "{message:?}");
            None
        }
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let statement = look_at(Conjecture::parse("fuzz.toml", text));
    if !text.contains('\r') {
        let saved = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let loaded = Conjecture::parse("fuzz.toml", &saved).ok();
        assert_eq!(
            loaded.as_ref().map(Conjecture::statement),
            statement.as_ref()
        );
    }
    // The same texts as the arguments of `modnim table`.
    if let Some(Statement {
        game: Some(game),
        hypothesis,
        ranges,
        ..
    }) = statement
    {
        look_at(Conjecture::table(&game, &ranges, hypothesis.as_deref()));
    } else if let Some((expression, range)) = text.split_once('\n') {
        look_at(Conjecture::table(
            expression,
            &[("n".into(), range.into())],
            None,
        ));
    }
});

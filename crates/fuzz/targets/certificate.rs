//! No text makes the checker panic, and brute force confirms whatever it accepts.
#![no_main]

#[allow(dead_code)]
#[path = "../../checker/tests/claims/oracle/mod.rs"]
mod meaning;
#[path = "../../checker/tests/checks/oracle.rs"]
mod oracle;

use std::cell::RefCell;
use std::sync::atomic::{AtomicUsize, Ordering};

use modnim_checker::{Checker, Limits, check};

thread_local! {
    static ORACLE: RefCell<oracle::Oracle> = RefCell::default();
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    // Polls are counted, not seconds, so that a finding can be repeated.
    let polls = AtomicUsize::new(0);
    let limits = Limits {
        memory: 32 << 20,
        stop: &|| polls.fetch_add(1, Ordering::Relaxed) > 20_000,
    };
    let message = match check(text, &limits) {
        Ok(theorem) => {
            ORACLE.with_borrow_mut(|oracle| oracle.confirm(&theorem));
            theorem.to_string()
        }
        Err(error) => error.to_string(),
    };
    assert!(!message.contains(char::is_control), "{message:?}");

    let message = match Checker::default().check_claims(text, &limits) {
        Ok(tokens) => String::from_iter(tokens.iter().map(|token| {
            // With no reach, brute force passes over quantifiers and rules, which it could only guess at.
            meaning::Oracle::new(&token.claim().rules, 0).confirm(token.claim());
            token.to_string().replace('\n', " ")
        })),
        Err(refusal) => refusal.to_string(),
    };
    assert!(!message.contains(char::is_control), "{message:?}");
});

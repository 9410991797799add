//! What a conjecture file says, set in type.

use maud::{Markup, html};
use modnim_conjecture::{Conjecture, Statement};
use modnim_solver::strategy::Player;

use super::prose::{formula, formula_in_lines};

/// The statement on one line.
pub(super) fn gist(statement: &Statement) -> Markup {
    let subject = statement.game.as_ref().or(statement.value.as_ref());
    html! {
        @if let Some(subject) = subject { (formula(subject)) }
        @if let Some(claim) = &statement.claim { @if subject.is_some() { ": \u{2002}" } (formula(claim)) }
        @if let Some(hypothesis) = &statement.hypothesis { ", where " (formula(hypothesis)) }
    }
}

/// Everything that the verdict rests on.
pub(super) fn terms(conjecture: &Conjecture) -> Markup {
    let statement = conjecture.statement();
    let single = [
        ("Game", &statement.game),
        ("Value", &statement.value),
        ("Hypothesis", &statement.hypothesis),
        ("Claim", &statement.claim),
    ];
    let lists = [
        ("With", ":=", &statement.definitions),
        ("Range", "=", &statement.ranges),
    ];
    html! {
        dl #statement {
            @for (term, text) in single {
                @if let Some(text) = text { dt { (term) } dd.claim[term == "Claim"] { (formula_in_lines(text)) } }
            }
            @if let Some(strategy) = &statement.strategy {
                dt { "Player" }
                dd {
                    @match strategy.player {
                        Player::First => "the first",
                        Player::Second => "the second",
                        Player::Winner => "the one who wins with best play",
                    }
                }
                dt { "Move" }
                dd { (formula_in_lines(&strategy.play)) }
            }
            @for (term, sign, entries) in lists {
                @if !entries.is_empty() { dt { (term) } }
                @for (name, text) in entries { dd { (formula_in_lines(&format!("{name} {sign} {text}"))) } }
            }
            @if let Some(values) = conjecture.proved_values() {
                dt { "To prove" }
                dd { "for all " (formula(&values)) }
            }
        }
    }
}

use modnim_conjecture::{Diagnostic, NAMED_GAMES, NamedGame};
use modnim_solver::TUNED;

use crate::exit::{Exit, Status};
use crate::terminal::say;

/// The games that the language has a form of its own for.
const HOME_GAMES: [(&str, &str); 4] = [
    (
        "Γ(a, b; n)",
        "Kotzig's Nim: step a or b round a cycle of n, to a vertex that the token has not visited.",
    ),
    ("nim(h)", "Nim: take from one of the heaps h."),
    (
        "modular_nim(m; h)",
        "m-Modular Nim: take from one heap, or a positive multiple of m in total from any heaps.",
    ),
    (
        "extended_nim(t: t mod m == r; h)",
        "Take from one heap, or from any heaps a total t that meets the condition.",
    ),
];

/// List the built-in games, or print the rules of one
#[derive(clap::Args)]
#[command(after_help = "Example:\n  modnim rules wythoff > mine.toml")]
pub struct Arguments {
    /// A game's name, such as wythoff
    name: Option<String>,
}

pub fn run(arguments: &Arguments) -> Exit {
    let tuned = TUNED.iter().map(|game| (game.example, game.description));
    let named = NAMED_GAMES
        .iter()
        .map(|game| (game.signature, game.description));
    let mut games = HOME_GAMES.into_iter().chain(tuned).chain(named);
    let Some(typed) = &arguments.name else {
        games.try_for_each(|(call, description)| say(format_args!("{call}\n    {description}")))?;
        return Ok(Status::Success);
    };
    let name = match name_in(typed) {
        "kotzig" | "Gamma" => "Γ",
        name => name,
    };
    let names = Vec::from_iter(games.clone().map(|(call, _)| name_in(call)));
    let Some((call, description)) = games.find(|(call, _)| name_in(call) == name) else {
        let error = Diagnostic::new(format!("there is no built-in game {name:?}"));
        return Err(error
            .with_hint(format!("the games are {}", names.join(", ")))
            .into());
    };
    say(match NAMED_GAMES.iter().find(|game| game.name() == name) {
        Some(game) => as_a_file(game),
        None => format!(
            "# {call}\n# {description}\n# It has a solver of its own, and no written rules."
        ),
    })?;
    Ok(Status::Success)
}

fn name_in(call: &str) -> &str {
    call.split('(').next().unwrap_or_default().trim()
}

fn as_a_file(game: &NamedGame) -> String {
    let line = |option: &&str| match option.contains('\n') {
        true => format!("  \"\"\"{option}\"\"\",\n"),
        false => format!("  \"{option}\",\n"),
    };
    let options: String = game.options.iter().map(line).collect();
    format!(
        "# {}\n[rules]\n\"{}\" = [\n{options}]",
        game.description, game.signature
    )
}

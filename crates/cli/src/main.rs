//! The `modnim` command.

fn main() -> std::process::ExitCode {
    modnim::main(std::env::args_os().collect()).into()
}

//! The `plan` command.

fn main() -> std::process::ExitCode {
    pegplan::run_command_line()
}

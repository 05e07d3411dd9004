//! The `plan` command.

#[global_allocator]
static ALLOCATOR: pegplan::CommandAllocator = pegplan::CommandAllocator;

fn main() -> std::process::ExitCode {
    pegplan::run_command_line()
}

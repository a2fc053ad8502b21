//! The `sectorcast` program.

fn main() -> std::process::ExitCode {
    sectorcast::run_command_line()
}

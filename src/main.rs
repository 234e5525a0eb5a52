//! The `tabiya` program.

fn main() -> std::process::ExitCode {
    tabiya::cli::main()
}

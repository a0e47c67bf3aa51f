//! Arguments, files and exit codes for the example programs.

use std::process::ExitCode;

pub(crate) type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Runs `main` on the arguments, and turns its error into a message and exit code 1.
pub(crate) fn run(main: fn(&[&str]) -> Result<ExitCode>) -> ExitCode {
    let args: Vec<_> =
        std::env::args_os().skip(1).map(|arg| arg.to_string_lossy().into_owned()).collect();
    main(&args.iter().map(String::as_str).collect::<Vec<_>>()).unwrap_or_else(|error| fail(&error))
}

pub(crate) fn fail(error: &dyn std::fmt::Display) -> ExitCode {
    eprintln!("error: {error}");
    ExitCode::FAILURE
}

pub(crate) fn read(path: &str) -> Result<String> {
    Ok(std::fs::read_to_string(path).map_err(|error| format!("{path}: {error}"))?)
}

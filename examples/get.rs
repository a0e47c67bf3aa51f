//! Prints one value of an instance or output, as JSON. Sensitive values are printed too.

mod support;

use std::io::{Write, stdout};
use std::process::ExitCode;

use k8s_tfstate::codec::json;
use k8s_tfstate::statefile::StateFile;
use k8s_tfstate::{Path, tooling};

const HELP: &str = "get FILE ADDRESS [PATH]
Prints the value at PATH in the instance at ADDRESS, or all of the instance, as JSON.
ADDRESS may be output.NAME. Sensitive values are printed too.";

fn main() -> ExitCode {
    support::program(HELP, |args| {
        let (file, address, path) = match *args.files {
            [file, address] => (file, address, Path::root()),
            [file, address, path] => (file, address, path.parse()?),
            _ => return Err(args.misuse()),
        };
        let text = support::read(file)?;
        let (value, changes) = tooling::look_up(&StateFile::parse(&text)?, address, &path)?;
        for change in changes {
            support::report(format_args!("{address}: {change}"));
        }

        if value.is_unknown() {
            return Err(format!("{address}: the value is not known until apply").into());
        }
        if value.is_wholly_known() {
            writeln!(stdout(), "{}", json::encode_plain(&value)?)?;
        } else {
            support::report("warning: what is not known until apply is shown as a placeholder");
            writeln!(stdout(), "{}", serde_json::to_string(&value.redacted())?)?;
        }
        Ok(ExitCode::SUCCESS)
    })
}

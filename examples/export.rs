//! Prints the managed objects of a state as YAML that `kubectl apply` takes.

mod support;

use std::process::ExitCode;

use k8s_tfstate::tooling::{self, Secrets};

const HELP: &str = "export [--secrets] STATE
Prints the managed Kubernetes objects as YAML, with no status or server-owned field.
An object that has a sensitive value is left out, unless --secrets is given.";

fn main() -> ExitCode {
    support::program(HELP, |args| {
        let [path] = args.files else { return Err(args.misuse()) };
        let text = support::read(path)?;
        let file = support::parse_state(path, &text)?;
        let secrets = if args.has("--secrets") { Secrets::Include } else { Secrets::LeaveOut };
        let export = tooling::export(file.instances(), secrets);

        support::print(&export.yaml)?;
        Ok(support::report_notes(&export.notes))
    })
}

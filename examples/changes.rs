//! Prints what a plan does to each managed instance, one line of JSON for each. No value is printed.

mod support;

use std::io::{BufWriter, Write, stdout};
use std::process::ExitCode;

use k8s_tfstate::schema::Mode;
use k8s_tfstate::statefile::{Action, PlannedChange, StateFile};
use k8s_tfstate::{Path, tooling};

const HELP: &str = "changes PLAN
Prints a line of JSON for each managed instance that the plan changes, imports or moves.
PLAN is the output of `terraform show -json` for a saved plan.";

#[derive(serde::Serialize)]
struct Line<'a> {
    #[serde(flatten)]
    change: &'a PlannedChange<'a>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    changed_paths: Vec<Path>,
}

fn main() -> ExitCode {
    support::program(HELP, |args| {
        let [path] = args.files else { return Err(args.misuse()) };
        let text = support::read(path)?;
        let plan = StateFile::parse(&text)?;
        if let Some(partial) = plan.partial() {
            support::report(format_args!("warning: {partial}"));
        }

        let mut out = BufWriter::new(stdout().lock());
        for change in plan.changes()? {
            if change.address.mode() == Mode::Managed && !change.does_nothing() {
                let line = Line { change, changed_paths: changed_paths(change)? };
                writeln!(out, "{}", serde_json::to_string(&line)?)?;
            }
        }
        out.flush()?;
        Ok(ExitCode::SUCCESS)
    })
}

fn changed_paths(change: &PlannedChange<'_>) -> k8s_tfstate::Result<Vec<Path>> {
    if !matches!(change.action, Action::Update | Action::Replace) {
        return Ok(Vec::new());
    }
    Ok(tooling::diff(change)?.differences().iter().map(|found| found.path.clone()).collect())
}

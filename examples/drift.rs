//! Prints how the objects in a state differ from an export of the cluster.

mod support;

use std::io::{BufWriter, Write, stdout};
use std::process::ExitCode;

use k8s_tfstate::statefile::StateFile;
use k8s_tfstate::tooling::{self, DriftOptions};

const HELP: &str = "\
drift [--json] [--kinds A,B] [--provider ALIAS] [--ignore-labels REGEX] [--ignore-annotations REGEX] STATE LIVE
Compares each managed Kubernetes instance in STATE with LIVE, the output of `kubectl get -A -o json`.
Exits 2 if an object has drifted, or else 3 if one could not be compared.
  --json        prints a line of JSON for every instance
  --kinds       names the kinds that were exported, and leaves the others out
  --provider    compares only the instances of this provider alias, or of `default`
  --ignore-...  repeats the provider's setting of that name, with | between its patterns";

fn main() -> ExitCode {
    support::program(HELP, |args| {
        let [state, live] = *args.files else { return Err(args.misuse()) };
        let mut options = DriftOptions::default();
        if let Some(kinds) = args.value("--kinds") {
            options.kinds = kinds.split(',').map(String::from).collect();
        }
        options.provider = args.value("--provider").map(String::from);
        if let Some(pattern) = args.value("--ignore-labels") {
            options.ignored = options.ignored.label(pattern)?;
        }
        if let Some(pattern) = args.value("--ignore-annotations") {
            options.ignored = options.ignored.annotation(pattern)?;
        }
        let (state, live) = (support::read(state)?, support::read(live)?);
        let report = tooling::drift(&StateFile::parse(&state)?, &live, &options)?;

        let mut out = BufWriter::new(stdout().lock());
        for instance in &report.instances {
            if args.has("--json") {
                writeln!(out, "{}", serde_json::to_string(instance)?)?;
            } else if !instance.is_same() {
                writeln!(out, "{instance}")?;
            }
        }
        out.flush()?;

        let summary = report.summary();
        support::report(summary);
        if let Some(command) = report.export_command() {
            support::report(format_args!("To cover the state, export with: {command}"));
        }
        if summary.has_drifted() && report.providers.len() > 1 {
            let aliases = Vec::from_iter(report.providers).join(", ");
            support::report(format_args!(
                "The state has the providers {aliases}. If their clusters differ, use --provider."
            ));
        }
        if summary.has_drifted() {
            return Ok(ExitCode::from(2));
        }
        Ok(ExitCode::from(if summary.not_compared > 0 { 3 } else { 0 }))
    })
}

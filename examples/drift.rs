//! Prints how the objects in a state differ from an export of the cluster.

mod support;

use std::fmt::Write;
use std::process::ExitCode;

use k8s_tfstate::Path;
use k8s_tfstate::object::Drift;
use k8s_tfstate::tooling::{self, DriftOptions, InstanceDrift};

const HELP: &str = "\
drift [--json] [--verbose] [--kinds A,B] [--provider ALIAS] [--ignore-labels REGEX] [--ignore-annotations REGEX] STATE LIVE
Compares each managed Kubernetes instance in STATE with LIVE, the output of `kubectl get -A -o json`.
Exits 2 if an object has drifted, or else 3 if one could not be compared.
  --json        prints a line of JSON for every instance
  --verbose     names the live fields that the state cannot hold, or that others own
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
        let (text, export) = (support::read(state)?, support::read(live)?);
        let report = tooling::drift(&support::parse_state(state, &text)?, &export, &options)?;

        let mut out = String::new();
        for instance in &report.instances {
            if args.has("--json") {
                writeln!(out, "{}", serde_json::to_string(instance)?)?;
            } else if !instance.is_same() {
                writeln!(out, "{instance}")?;
            }
        }
        support::print(&out)?;
        for instance in &report.instances {
            report_overlooked(instance, args.has("--verbose"));
        }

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

/// Nearly every object has fields that nobody compares, so those are named only on request.
fn report_overlooked(instance: &InstanceDrift, is_verbose: bool) {
    let report = |paths: &[Path], why: &str| {
        for path in paths {
            support::report(format_args!("{}: {path} {why}", instance.address));
        }
    };
    report(&instance.computed_fields, "has changed, but `computed_fields` allows that");
    if is_verbose && let Ok(Drift::Present(drifted) | Drift::Recreated(drifted)) = &instance.drift {
        report(&drifted.not_stored, "is not compared, since the state does not hold it");
        report(&drifted.foreign_keys, "is not compared, since others own it");
    }
}

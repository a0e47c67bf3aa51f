//! Prints one line of JSON for each Service, or each object, in a state, `show -json` or plan file.

mod support;

use std::io::{BufWriter, Write, stdout};
use std::process::ExitCode;

use k8s_openapi::api::core::v1::Service;
use k8s_tfstate::statefile::{Address, Note, StateFile};
use k8s_tfstate::tooling::{self, Expanded};
use k8s_tfstate::{Path, Value};
use serde::Serialize;

const HELP: &str = "expand [--all] FILE
Prints a line of JSON for each Service in a state, or in `terraform show -json` of a state or plan.
With --all, it prints one for each Kubernetes object. Sensitive values are printed too.";

#[derive(Serialize)]
#[serde(untagged)]
enum Line<'a> {
    Service { address: &'a Address, service: Box<Service> },
    Object { address: &'a Address, object: Value, ambiguous: Vec<Path> },
}

fn main() -> ExitCode {
    support::program(HELP, |args| {
        let [path] = args.files else { return Err(args.misuse()) };
        let text = support::read(path)?;
        let file = StateFile::parse(&text)?;
        if let Some(partial) = file.partial() {
            support::report(format_args!("warning: {partial}"));
        }
        if args.has("--all") {
            print(tooling::objects(&file), |address, found| Line::Object {
                address,
                object: found.object,
                ambiguous: found.ambiguous,
            })
        } else {
            print(tooling::objects_of(&file), |address, found| Line::Service {
                address,
                service: Box::new(found.object),
            })
        }
    })
}

fn print<'a, T>(
    objects: impl Iterator<Item = Result<(&'a Address, Expanded<T>), Note>>,
    line: fn(&'a Address, Expanded<T>) -> Line<'a>,
) -> support::Result<ExitCode> {
    let mut out = BufWriter::new(stdout().lock());
    let mut notes = Vec::new();
    for outcome in objects {
        match outcome {
            Ok((address, found)) => {
                for change in &found.changes {
                    support::report(format_args!("{address}: {change}"));
                }
                for path in &found.unknown {
                    support::report(format_args!("{address}: {path} is not known until apply"));
                }
                writeln!(out, "{}", serde_json::to_string(&line(address, found))?)?;
            }
            Err(note) => notes.push(note),
        }
    }
    out.flush()?;
    Ok(support::report_notes(&notes))
}

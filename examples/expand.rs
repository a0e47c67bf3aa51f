//! Prints one line of JSON for each Service in a state, `show -json` or plan file.

mod support;

use std::io::{BufWriter, Write, stdout};
use std::process::ExitCode;

use k8s_openapi::api::core::v1::Service;
use k8s_tfstate::statefile::{Instance, StateFile};
use k8s_tfstate::{Change, service};

#[derive(serde::Serialize)]
struct Line {
    address: String,
    service: Service,
}

fn main() -> ExitCode {
    support::run(|args| {
        let [file] = *args else { return Err("usage: expand FILE".into()) };
        let text = support::read(file)?;
        let (mut out, mut exit) = (BufWriter::new(stdout().lock()), ExitCode::SUCCESS);
        for instance in StateFile::parse(&text)?.instances() {
            match expand(instance) {
                Ok(Some(line)) => writeln!(out, "{}", serde_json::to_string(&line)?)?,
                Ok(None) => {}
                Err(error) => exit = support::fail(&error.with_origin(instance.address())),
            }
        }
        out.flush()?;
        Ok(exit)
    })
}

fn expand(instance: &Instance<'_>) -> k8s_tfstate::Result<Option<Line>> {
    let Some(read) = service::read_instance(instance)? else { return Ok(None) };
    let (address, partial) =
        (instance.address().to_string(), service::expand_partial(&read.state)?);
    let unknown = partial.unknown.iter().map(|path| format!("{path} is not known until apply"));
    let reports = read.changes.iter().map(Change::to_string).chain(unknown);
    eprint!("{}", reports.map(|report| format!("{address}: {report}\n")).collect::<String>());
    Ok(Some(Line { address, service: partial.service }))
}

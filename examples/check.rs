//! Prints what the API server would say about the Services in a manifest file.

mod support;

use std::io::{Write, stdout};
use std::process::ExitCode;

use k8s_tfstate::service::{self, Id};

fn main() -> ExitCode {
    support::run(|args| {
        let [file] = *args else { return Err("usage: check FILE".into()) };
        let mut exit = ExitCode::SUCCESS;
        for manifest in service::read_manifests(&support::read(file)?) {
            let Ok(manifest) = manifest.inspect_err(|error| exit = support::fail(error)) else {
                continue;
            };
            let id = Id::of(&manifest.service)
                .map(|id| format!(", {}", id.to_string().escape_debug()))
                .unwrap_or_default();
            for diagnostic in manifest.check() {
                writeln!(stdout(), "{}{id}: {diagnostic}", manifest.position)?;
                if diagnostic.is_error() {
                    exit = ExitCode::FAILURE;
                }
            }
        }
        Ok(exit)
    })
}

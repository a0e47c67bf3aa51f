//! Prints what the API server would say about the Services in a manifest file.

mod support;

use std::process::ExitCode;

use k8s_tfstate::object::Manifest;
use k8s_tfstate::service::Id;

const HELP: &str = "check FILE
Prints what the API server would say about each Service in a manifest file, and exits 1 if any of
it is an error. Other kinds are not checked, and are named on stderr.";

fn main() -> ExitCode {
    support::program(HELP, |args| match args.files {
        [file] => support::each_manifest(file, check),
        _ => Err(args.misuse()),
    })
}

fn check(manifest: Manifest) -> support::Result<ExitCode> {
    let Some(manifest) = support::only_service(manifest)? else { return Ok(ExitCode::SUCCESS) };
    let id = Id::of(&manifest.service).map(|id| format!(", {}", id.to_string().escape_debug()));
    let place = format!("{}{}", manifest.position, id.unwrap_or_default());
    let mut exit = ExitCode::SUCCESS;
    for diagnostic in manifest.check() {
        support::print(&format!("{place}: {diagnostic}\n"))?;
        if diagnostic.is_error() {
            exit = ExitCode::FAILURE;
        }
    }
    Ok(exit)
}

//! Prints one line of state JSON for each v1 Service in a manifest file.

mod support;

use std::io::{Write, stdout};
use std::process::ExitCode;

use k8s_tfstate::codec::json;
use k8s_tfstate::service::{self, Shape};

fn main() -> ExitCode {
    support::run(|args| {
        let (file, shape) = match *args {
            [file] => (file, Shape::Complete),
            [file, shape] => (file, shape.parse()?),
            _ => return Err("usage: flatten FILE [complete|hashicorp|hashicorp-data]".into()),
        };
        let mut exit = ExitCode::SUCCESS;
        for manifest in service::read_manifests(&support::read(file)?) {
            let Ok(manifest) = manifest.inspect_err(|error| exit = support::fail(error)) else {
                continue;
            };
            let converted = shape.convert(&service::flatten(&manifest.service))?;
            manifest
                .warnings
                .iter()
                .for_each(|warning| eprintln!("{}: {warning}", manifest.position));
            converted
                .changes
                .iter()
                .for_each(|change| eprintln!("{}: {change}", manifest.position));
            writeln!(stdout(), "{}", json::encode(&converted.state)?)?;
        }
        Ok(exit)
    })
}

//! Prints the state of each object in a manifest file, as one line of JSON.

mod support;

use std::io::{Write, stdout};
use std::process::ExitCode;

use k8s_tfstate::codec::json;
use k8s_tfstate::hashicorp::ResourceType;
use k8s_tfstate::object::Manifest;
use k8s_tfstate::service::{self, Shape};

use self::support::{Result, report};

const HELP: &str = "flatten [--all] FILE [complete|hashicorp|hashicorp-data]
Prints one line of state JSON for each Service in a manifest file, in the shape that is named.
With --all, prints one line {\"type\", \"attributes\"} for each object that hashicorp/kubernetes has
a resource type for. What is left out goes to stderr.";

fn main() -> ExitCode {
    support::program(HELP, |args| match (args.has("--all"), args.files) {
        (true, [file]) => support::each_manifest(file, print_object),
        (false, [file, shape @ ..]) if shape.len() <= 1 => {
            let shape = shape.first().map_or(Ok(Shape::Complete), |name| name.parse())?;
            support::each_manifest(file, |manifest| print_service(manifest, shape))
        }
        _ => Err(args.misuse()),
    })
}

fn print_service(manifest: Manifest, shape: Shape) -> Result<ExitCode> {
    let Some(manifest) = support::only_service(manifest)? else { return Ok(ExitCode::SUCCESS) };
    let converted = shape.convert(&service::flatten(&manifest.service))?;
    for warning in &manifest.warnings {
        report(format_args!("{}: {warning}", manifest.position));
    }
    for change in &converted.changes {
        report(format_args!("{}: {change}", manifest.position));
    }
    writeln!(stdout(), "{}", json::encode(&converted.state)?)?;
    Ok(ExitCode::SUCCESS)
}

fn print_object(manifest: Manifest) -> Result<ExitCode> {
    let position = &manifest.position;
    let Some(resource_type) = ResourceType::for_kind(manifest.api_version(), manifest.kind())
    else {
        report(format_args!("{position}: left out {manifest}, which is not in the catalogue"));
        return Ok(ExitCode::SUCCESS);
    };
    let converted =
        resource_type.flatten(&manifest.tree).map_err(|error| error.with_origin(position))?;
    for warning in &manifest.warnings {
        report(format_args!("{position}: {warning}"));
    }
    for change in &converted.changes {
        report(format_args!("{position}: {change}"));
    }
    let (name, attributes) = (resource_type.name(), json::encode(&converted.state)?);
    writeln!(stdout(), r#"{{"type":"{name}","attributes":{attributes}}}"#)?;
    Ok(ExitCode::SUCCESS)
}

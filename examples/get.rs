//! Prints the value at a path in one instance, as JSON. Sensitive values are printed too.

mod support;

use std::io::{Write, stdout};
use std::process::ExitCode;

use k8s_tfstate::codec::json;
use k8s_tfstate::statefile::StateFile;
use k8s_tfstate::{Path, service};

fn main() -> ExitCode {
    support::run(|args| {
        let [file, address, path] = *args else {
            return Err("usage: get FILE ADDRESS PATH".into());
        };
        let (text, path) = (support::read(file)?, path.parse::<Path>()?);
        let file = StateFile::parse(&text)?;
        let instance = file.instance(address)?;

        // A manifest answers to its own attributes, such as `object`, as well as to a Service's.
        let is_manifest = instance.address().type_name() == "kubernetes_manifest";
        let state = match service::read_instance(instance)? {
            Some(read)
                if !is_manifest
                    || read
                        .state
                        .resolve(Path::from_iter(path.steps().first().cloned()))
                        .is_ok() =>
            {
                read.state
            }
            _ => instance.read_untyped()?,
        };
        let value = state.get(&path)?;
        let json = if value.is_wholly_known() {
            json::encode_plain(&value)?
        } else {
            serde_json::to_string(&value)?
        };
        writeln!(stdout(), "{json}")?;
        Ok(ExitCode::SUCCESS)
    })
}

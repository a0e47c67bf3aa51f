//! Prints a state file, upgraded for today's Terraform and hashicorp/kubernetes. Given the output
//! of `terraform providers schema -json`, it prunes other resource types too.

mod support;

use std::io::{Write, stdout};
use std::process::ExitCode;

use k8s_tfstate::schema::ProviderSchemas;
use k8s_tfstate::service;
use k8s_tfstate::statefile::{Note, StateFile};

fn main() -> ExitCode {
    support::run(|args| {
        let (file, schemas) = match *args {
            [file] => (file, ProviderSchemas::default()),
            [file, schemas] => (
                file,
                ProviderSchemas::parse(&support::read(schemas)?)
                    .map_err(|error| format!("{schemas}: {error}"))?,
            ),
            _ => return Err("usage: upgrade FILE [SCHEMAS.json]".into()),
        };
        let text = support::read(file)?;
        let mut file = StateFile::parse(&text)?;
        let notes = service::upgrade_file(&mut file, &schemas);

        stdout().write_all(file.to_json()?.as_bytes())?;
        notes.iter().for_each(|note| eprintln!("{note}"));
        Ok(if notes.iter().any(Note::is_failure) { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    })
}

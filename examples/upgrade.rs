//! Prints a state file, upgraded for today's Terraform and hashicorp/kubernetes.

mod support;

use std::io::{Write, stdout};
use std::process::ExitCode;

use k8s_tfstate::hashicorp;
use k8s_tfstate::schema::ProviderSchemas;
use k8s_tfstate::statefile::{Note, StateFile};

const HELP: &str = "upgrade FILE [SCHEMAS.json]
Prints a state file that today's Terraform and hashicorp/kubernetes can read. No address changes.
Given the output of `terraform providers schema -json`, it prunes other providers' types too.";

fn main() -> ExitCode {
    support::program(HELP, |args| {
        let (file, schemas) = match *args.files {
            [file] => (file, ProviderSchemas::default()),
            [file, schemas] => {
                let parsed = ProviderSchemas::parse(&support::read(schemas)?);
                (file, parsed.map_err(|error| format!("{schemas}: {error}"))?)
            }
            _ => return Err(args.misuse()),
        };
        let text = support::read(file)?;
        let mut file = StateFile::parse(&text)?;
        let notes = hashicorp::upgrade_file(&mut file, &schemas);

        let upgraded = file.to_json()?;
        notes.iter().for_each(support::report);
        stdout().write_all(upgraded.as_bytes())?;
        Ok(if notes.iter().any(Note::is_failure) { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    })
}

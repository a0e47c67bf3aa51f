//! Prints a state file, upgraded for today's Terraform and hashicorp/kubernetes.

mod support;

use std::process::ExitCode;

use k8s_tfstate::hashicorp;
use k8s_tfstate::schema::ProviderSchemas;
use k8s_tfstate::statefile::StateFile;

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

        support::print(&file.to_json()?)?;
        Ok(support::report_notes(&notes))
    })
}

//! Writes `main.tf` and `terraform.tfstate` for live Services.

mod support;

use std::hash::{BuildHasher, RandomState};
use std::process::ExitCode;

use k8s_tfstate::service::{self, Allocated};

const HELP: &str = "adopt [--state STATE] LIVE DIR
Writes DIR/main.tf and DIR/terraform.tfstate for the Services in LIVE that STATE does not hold.
LIVE is what `kubectl get services --show-managed-fields -o json` prints. It never overwrites.";

fn main() -> ExitCode {
    support::program(HELP, |args| {
        let [live, folder] = *args.files else { return Err(args.misuse()) };
        let mut services = Vec::new();
        let read = support::each_manifest(live, |manifest| {
            if let Some(manifest) = support::only_service(manifest)? {
                for warning in &manifest.warnings {
                    support::report(format_args!("{}: {warning}", manifest.position));
                }
                services.push(manifest.service);
            }
            Ok(ExitCode::SUCCESS)
        })?;
        if read != ExitCode::SUCCESS {
            return Ok(read);
        }
        if services.is_empty() {
            return Err(format!("{live} holds no v1 Service").into());
        }

        let lineage = format!("{:016x}", RandomState::new().hash_one(live));
        let adoption = match args.value("--state") {
            None => service::adopt(&services, Allocated::Omit, &lineage)?,
            Some(state) => {
                let text = support::read(state)?;
                let existing = support::parse_state(state, &text)?;
                service::adopt_beside(&existing, &services, Allocated::Omit, &lineage)?
            }
        };
        let files = [("main.tf", &*adoption.configuration), ("terraform.tfstate", &adoption.state)];
        support::write_all(folder, &files)?;
        Ok(support::report_notes(&adoption.notes))
    })
}

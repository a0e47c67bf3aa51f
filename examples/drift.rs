//! Prints how live Services, as from `kubectl get services -A -o json`, differ from a state.

mod support;

use std::collections::HashMap;
use std::io::{Write, stdout};
use std::process::ExitCode;

use k8s_openapi::api::core::v1::Service;
use k8s_tfstate::service::{self, Drift, Id};
use k8s_tfstate::statefile::{Instance, StateFile};

fn main() -> ExitCode {
    support::run(|args| {
        let [state, live] = *args else { return Err("usage: drift STATE LIVE".into()) };
        let (state, mut services) = (support::read(state)?, HashMap::new());
        // A failed export leaves an empty file, which must not read as every Service being gone.
        let listed = Some(support::read(live)?).filter(|text| !text.trim().is_empty());
        for manifest in service::read_manifests(&listed.ok_or(format!("{live} is empty"))?) {
            let service = manifest?.service;
            services.extend(Id::of(&service).map(|id| (id, service)));
        }

        let (mut failure, mut exit) = (None, ExitCode::SUCCESS);
        // A deposed object is on its way out, and its name belongs to its successor.
        for instance in StateFile::parse(&state)?
            .instances()
            .filter(|instance| instance.address().deposed().is_none())
        {
            let address = instance.address();
            let drift = compare(instance, &services)
                .map_err(|error| failure = Some(support::fail(&error.with_origin(address))));
            let Ok(Some(drift)) = drift else { continue };
            if drift.has_drifted() {
                writeln!(stdout(), "{address}: {drift}")?;
                exit = ExitCode::from(2);
            }
            if let Drift::Present(drifted) = drift {
                drifted.not_stored.iter().for_each(|path| {
                    eprintln!("{address}: not compared, since the state does not hold it: {path}")
                });
                drifted.foreign_keys.iter().for_each(|path| {
                    eprintln!("{address}: not compared, since others own it: {path}")
                });
            }
        }
        Ok(failure.unwrap_or(exit))
    })
}

fn compare(
    instance: &Instance<'_>,
    live: &HashMap<Id, Service>,
) -> k8s_tfstate::Result<Option<Drift>> {
    let Some(stored) = service::read_instance(instance)? else { return Ok(None) };
    service::drift(&stored.state, live.get(&Id::of_state(&stored.state)?)).map(Some)
}

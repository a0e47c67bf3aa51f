//! Bringing live Services under hashicorp/kubernetes, without a cluster.

use std::collections::HashSet;

use k8s_openapi::api::core::v1::Service;

use super::hashicorp::is_hidden_key;
use super::spec::{list, text};
use super::{Allocated, Id, Shape, TYPE_NAME, configuration, flatten, ip, ownership};
use crate::codec::hcl::{self, Names};
use crate::path::path;
use crate::schema::Mode;
use crate::statefile::{Address, Event, Note, StateFile};
use crate::{Change, Converted, Error, ErrorKind, Result, State, Value};

const PROVIDER: &str = "registry.terraform.io/hashicorp/kubernetes";

/// A Terraform folder's two files, and what they leave out.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Adoption {
    /// `main.tf`: a resource for each Service, and an `import` block for use without the state.
    pub configuration: String,
    /// `terraform.tfstate`.
    pub state: String,
    /// What the provider cannot manage. A failure is a Service that was left out altogether.
    pub notes: Vec<Note>,
}

/// Configuration and state for live Services, for which hashicorp/kubernetes 3.x plans no change.
/// `lineage` tells the state from unrelated ones, so make it unique.
///
/// # Errors
///
/// Only if the files cannot be put together. A Service that cannot be adopted is in the notes.
pub fn adopt<'a>(
    services: impl IntoIterator<Item = &'a Service>,
    allocated: Allocated,
    lineage: &str,
) -> Result<Adoption> {
    let mut configuration = format!(
        "terraform {{\n  required_providers {{\n    kubernetes = {{\n      source  = \"{PROVIDER}\"\n      version = \"~> 3.0\"\n    }}\n  }}\n}}\n"
    );
    let (mut names, mut seen, mut states, mut notes) =
        (Names::default(), HashSet::new(), Vec::new(), Vec::new());
    for service in services {
        let id = Id::of(service);
        let name =
            names.claim(&id.as_ref().map_or("unnamed".into(), |id| match id.namespace.as_str() {
                super::id::DEFAULT_NAMESPACE => id.name.clone(),
                _ => id.to_string(),
            }));
        let address = Address::new(Mode::Managed, TYPE_NAME, &name);
        let adopted = match id {
            None => Err(Error::new(ErrorKind::Missing, "the Service has no name")),
            Some(id) if !seen.insert(id.clone()) => {
                Err(Error::new(ErrorKind::Conflict, format!("{id} is listed twice")))
            }
            Some(id) => adopt_one(service, &id, &name, allocated),
        };
        match adopted {
            Ok((blocks, state, events)) => {
                configuration.push_str(&blocks);
                notes.extend(events.into_iter().map(|event| Note::new(&address, event)));
                states.push((address, state));
            }
            Err(error) => notes.push(Note::new(&address, Event::Failed(error))),
        }
    }
    let mut file = StateFile::new(lineage);
    file.add(PROVIDER, states.iter().map(|(address, state)| (address.clone(), state)))?;
    Ok(Adoption { configuration, state: file.to_json()?, notes })
}

fn adopt_one(
    service: &Service,
    id: &Id,
    name: &str,
    allocated: Allocated,
) -> Result<(String, State, Vec<Event>)> {
    check_addresses(service)?;
    let is_authors = ownership::authors_keys(&service.metadata, |_| true);
    let mut service = service.clone();
    (service.metadata.namespace, service.metadata.creation_timestamp) =
        (Some(id.namespace.clone()), None);
    // The provider manages any key that is configured, and ignores only those that it hides.
    let mut events = Vec::new();
    ownership::retain_keys(&mut service.metadata, |map, key| {
        let (path, hidden) = (path!["metadata", 0, map, key], is_hidden_key(key));
        match (is_authors(map, key), hidden) {
            (true, _) => return true,
            (false, true) => events.push(Event::Changed(Change::dropped(path, "the Service's author did not write it"))),
            (false, false) => events.push(Event::Skipped(format!("{path} was written by another, but the provider would delete it if it were not configured"))),
        }
        !hidden
    });
    let Converted { mut state, mut changes } =
        Shape::Hashicorp.project(&flatten(&service), |_| false)?;
    state.set("wait_for_load_balancer", true)?;

    let mut config = configuration(&state, allocated)?;
    if let Some(prefix) = text(&service.metadata.generate_name) {
        // The provider refuses the two together, and would replace the Service to lose the prefix.
        config.set("metadata.generate_name", prefix)?;
        config.set("metadata.name", Value::Null)?;
        changes.push(Change::dropped(
            path!["metadata", 0, "name"],
            "the provider cannot configure it beside `generate_name`",
        ));
    }
    let blocks = format!(
        "\n{}\n{}",
        hcl::resource(TYPE_NAME, name, &config)?,
        hcl::import(TYPE_NAME, name, &id.to_string())?
    );
    events.extend(changes.into_iter().map(Event::Changed));
    Ok((blocks, state, events))
}

/// The provider refuses some spellings of addresses that the server accepts.
fn check_addresses(service: &Service) -> Result<()> {
    let Some(spec) = &service.spec else { return Ok(()) };
    let is_plain = |text: &str| {
        let address = text
            .split_once('/')
            .filter(|_| ip::parse_cidr(text).is_some())
            .map_or(text, |(address, _)| address);
        address.parse::<std::net::IpAddr>().is_ok()
    };
    let load_balancer_ip = spec.load_balancer_ip.as_slice();
    for (name, texts) in [
        ("external_ips", list(&spec.external_ips)),
        ("load_balancer_ip", load_balancer_ip),
        ("load_balancer_source_ranges", list(&spec.load_balancer_source_ranges)),
    ] {
        if texts.iter().any(|text| !text.is_empty() && !is_plain(text)) {
            return Err(Error::new(
                ErrorKind::Unsupported,
                "the provider refuses this spelling of an address",
            )
            .at(path!["spec", 0, name]));
        }
    }
    Ok(())
}

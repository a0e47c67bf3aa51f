//! A managed instance, read so that it can be compared as its own provider would.

use k8s_openapi::api::core::v1::Service;

use super::NotCompared;
use super::kinds::{Kind, Name, kind_of_tree};
use crate::hashicorp::drift::{ManifestResource, TypedResource};
use crate::hashicorp::{self, Content, IgnoredKeys, NoObject, ResourceType};
use crate::object::{Drift, Manifest};
use crate::statefile::Instance;
use crate::tooling::read::complete_service;
use crate::{Path, Result, State, Value, service};

/// The group that once had Deployments, Ingresses and others, which are now in other groups.
const REMOVED_GROUP: &str = "extensions";

/// What can be told of a Kubernetes provider's instance.
pub(super) struct Reading {
    /// `None` if it does not stand for one object, or is a manifest that cannot be read.
    pub(super) kind: Option<Kind>,
    pub(super) managed: Result<Managed, NotCompared>,
}

/// An instance that can be compared.
pub(super) struct Managed {
    pub(super) name: Name,
    stored: Stored,
}

enum Stored {
    Typed(TypedResource),
    Manifest(ManifestResource),
    /// A Service in the complete shape.
    Complete(State),
}

impl Reading {
    /// `None` if the instance is not of Kubernetes.
    pub(super) fn of(instance: &Instance<'_>) -> Option<Self> {
        let address = instance.address();
        let mut reading = match ResourceType::find(address.mode(), address.type_name()) {
            Some(of) => Self { kind: Some(Kind::of_type(of)), managed: typed(of, instance) },
            None => Self::of_other_type(instance)?,
        };
        if address.deposed().is_some() {
            reading.managed = Err(NotCompared::Deposed);
        }
        Some(reading)
    }

    fn of_other_type(instance: &Instance<'_>) -> Option<Self> {
        let reason = match hashicorp::read_object(instance) {
            Ok(Content::Object(expanded)) => {
                let kind = Some(kind_of_tree(&expanded.object));
                return Some(Self { kind, managed: manifest(instance, expanded) });
            }
            Ok(Content::NotKubernetes) => return None,
            Ok(Content::NoObject(reason)) => NotCompared::NoObject(reason),
            Err(error) => NotCompared::Unreadable(error),
        };
        Some(Self { kind: None, managed: Err(reason) })
    }
}

fn typed(of: &'static ResourceType, instance: &Instance<'_>) -> Result<Managed, NotCompared> {
    if of.has_removed_api() {
        return Err(NotCompared::NoObject(NoObject::RemovedApi));
    }
    if let Some(complete) = complete_service(instance)? {
        let name = name_in(of, &complete.state)?;
        return Ok(Managed { name, stored: Stored::Complete(complete.state) });
    }
    let resource = TypedResource::read(of, instance.stored()?)?;
    Ok(Managed { name: name_in(of, &resource.state)?, stored: Stored::Typed(resource) })
}

fn name_in(of: &ResourceType, state: &State) -> Result<Name> {
    let metadata = state.value().field("metadata").items().first();
    Name::new(Kind::of_type(of), metadata.unwrap_or(&Value::Null))
}

fn manifest(
    instance: &Instance<'_>,
    expanded: hashicorp::Expanded,
) -> Result<Managed, NotCompared> {
    let name = Name::of_tree(&expanded.object)?;
    if name.kind.group.as_str() == REMOVED_GROUP {
        return Err(NotCompared::NoObject(NoObject::RemovedApi));
    }
    let type_name = instance.address().type_name();
    let resource = ManifestResource::read(type_name, instance.stored()?, expanded)?;
    Ok(Managed { name, stored: Stored::Manifest(resource) })
}

impl Managed {
    /// Whether an object in this API version has the fields that the state has.
    pub(super) fn can_compare(&self, api_version: &str) -> bool {
        let own = self.name.kind.api_version();
        // kubectl prints autoscalers in v2, from which the catalogue can read v1.
        let is_converted = matches!(self.stored, Stored::Typed(_))
            && (own.as_str(), api_version) == ("autoscaling/v1", "autoscaling/v2");
        own == api_version || is_converted
    }

    pub(super) fn drift(&self, live: &Manifest, ignored: &IgnoredKeys) -> Result<Drift> {
        match &self.stored {
            Stored::Typed(resource) => resource.drift(&live.tree, ignored),
            Stored::Manifest(resource) => Ok(resource.drift(&live.tree)),
            Stored::Complete(state) => service::drift(state, Some(&live.to_object::<Service>()?.0)),
        }
    }

    pub(super) fn changed_computed_fields(&self, live: &Manifest, drift: &Drift) -> Vec<Path> {
        match &self.stored {
            Stored::Manifest(resource) => resource.changed_computed_fields(&live.tree, drift),
            Stored::Typed(_) | Stored::Complete(_) => Vec::new(),
        }
    }
}

//! Changes to a whole file.

use std::collections::{HashMap, HashSet};
use std::fmt;

use super::instance::DEPTH;
use super::write::RESOURCE_DEPTH;
use super::{Address, Instance, Resource, StateFile, provider};
use crate::schema::ProviderSchemas;
use crate::{Change, Error, ErrorKind};

/// Something that happened to a resource or instance while a file was edited.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Note {
    /// The address that it had at the time.
    pub address: Address,
    /// What happened.
    pub event: Event,
}

/// What a [`Note`] tells.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// A value was pruned or moved.
    Changed(Change),
    /// The resource has this new address.
    Moved(Address),
    /// The resource has this new provider reference.
    Provider(String),
    /// Something was rightly left as it is, as this explains.
    Skipped(String),
    /// It was left alone because of this error.
    Failed(Error),
}

impl Note {
    pub(crate) fn new(address: &Address, event: Event) -> Self {
        Self { address: address.clone(), event }
    }

    /// Whether the event is a failure.
    pub fn is_failure(&self) -> bool {
        matches!(self.event, Event::Failed(_))
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let address = &self.address;
        match &self.event {
            Event::Changed(change) => write!(f, "{address}: {change}"),
            Event::Moved(to) => write!(f, "{address}: moved to {to}"),
            Event::Provider(provider) => write!(f, "{address}: now uses {provider}"),
            Event::Skipped(reason) => write!(f, "{address}: {reason}"),
            Event::Failed(error) => write!(f, "error: {}", error.clone().with_origin(address)),
        }
    }
}

impl StateFile<'_> {
    /// Rewrites provider references from before Terraform 0.13, which today's refuses.
    ///
    /// A bare name is looked up in `schemas`, which may be empty. Failing that it is taken to be in
    /// the `hashicorp` namespace, as Terraform assumes.
    pub fn qualify_providers(&mut self, schemas: &ProviderSchemas) -> Vec<Note> {
        let qualify = |resource: &mut Resource<'_>| {
            let qualified = provider::qualify(&resource.members.text("provider").ok()??, schemas)?;
            resource.members.set("provider", &qualified, RESOURCE_DEPTH);
            Some(Note::new(&resource.address, Event::Provider(qualified)))
        };
        self.resources.iter_mut().filter_map(qualify).collect()
    }

    /// [Prunes](Instance::prune) every instance whose type is in `schemas` at the same version.
    pub fn prune(&mut self, schemas: &ProviderSchemas) -> Vec<Note> {
        self.prune_where(schemas, |_| true)
    }

    pub(crate) fn prune_where(
        &mut self,
        schemas: &ProviderSchemas,
        select: impl Fn(&Address) -> bool,
    ) -> Vec<Note> {
        let mut notes = Vec::new();
        for resource in self.resources.iter_mut().filter(|resource| select(&resource.address)) {
            let (provider, address) = (resource.provider().unwrap_or_default(), &resource.address);
            let Some(schema) = schemas.get(&provider, address.mode(), address.type_name()) else {
                continue;
            };
            for instance in &mut resource.instances {
                let events = match instance.prune(schema) {
                    Ok(changes) => changes.into_iter().map(Event::Changed).collect(),
                    Err(error) if error.kind() == ErrorKind::Unsupported => {
                        vec![Event::Skipped(format!("not pruned: {}", error.message()))]
                    }
                    Err(error) => vec![Event::Failed(error)],
                };
                notes.extend(events.into_iter().map(|event| Note::new(&instance.address, event)));
            }
        }
        notes
    }

    /// Gives resources a new type, and rewrites the dependencies on them. Attributes are not
    /// touched. A resource whose new address is taken stays, with a failure among the notes.
    pub fn retype<'t>(
        &mut self,
        mut new_type: impl FnMut(&Address) -> Option<&'t str>,
    ) -> Vec<Note> {
        let mut taken: HashSet<_> =
            self.resources.iter().map(|resource| resource.address.clone()).collect();
        let (mut notes, mut moves) = (Vec::new(), Vec::new());
        for resource in &mut self.resources {
            let Some(type_name) = new_type(&resource.address) else { continue };
            let (from, to) = (resource.address.clone(), resource.address.retyped(type_name));
            if !taken.insert(to.clone()) {
                let error = Error::new(
                    ErrorKind::Conflict,
                    format!("cannot move to {to}, because that address is taken"),
                );
                notes.push(Note::new(&from, Event::Failed(error)));
                continue;
            }
            resource.members.set("type", type_name, RESOURCE_DEPTH);
            resource
                .instances
                .iter_mut()
                .for_each(|instance| instance.address.type_name = type_name.into());
            resource.address = to.clone();
            notes.push(Note::new(&from, Event::Moved(to.clone())));
            moves.push((from, to));
        }
        self.follow(&moves);
        notes
    }

    fn follow(&mut self, moves: &[(Address, Address)]) {
        let absolute: HashMap<_, _> =
            moves.iter().map(|(from, to)| (from.as_dependency(), to.as_dependency())).collect();
        let local: HashMap<_, _> =
            moves.iter().map(|(from, to)| ((from.module(), from.local()), to.local())).collect();
        // Another instance of the same module may still have the resource under its old type.
        let remaining: HashSet<_> =
            self.resources.iter().map(|resource| resource.address.as_dependency()).collect();
        for instance in self.instances_mut() {
            rewrite(instance, "dependencies", |old| match absolute.get(&old) {
                Some(new) if remaining.contains(&old) => vec![old, new.clone()],
                Some(new) => vec![new.clone()],
                None => vec![old],
            });
            // Early Terraform 0.12 wrote these instead, relative to the module.
            let module = instance.address.module.clone();
            rewrite(instance, "depends_on", |old| {
                let (resource, key) = old.split_at(old.find('[').unwrap_or(old.len()));
                vec![
                    local
                        .get(&(module.as_str(), resource.to_owned()))
                        .map_or_else(|| old.clone(), |new| format!("{new}{key}")),
                ]
            });
        }
    }
}

fn rewrite(instance: &mut Instance<'_>, key: &str, replace: impl Fn(String) -> Vec<String>) {
    if let Ok(Some(old)) = instance.members.get::<Vec<String>>(key, "") {
        instance.members.set(key, &old.into_iter().flat_map(replace).collect::<Vec<_>>(), DEPTH);
    }
}

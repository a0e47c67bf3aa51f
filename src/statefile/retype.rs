//! Giving resources another type, and rewriting whatever names them.

use std::collections::{HashMap, HashSet};

use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

use super::{Address, Event, Instance, Note, Resource, StateFile};
use crate::{Error, ErrorKind};

/// The new address of each resource that moved, by its old one.
type Moves = HashMap<Address, Address>;

impl StateFile<'_> {
    /// Gives resources a new type, and rewrites the dependencies and check results that name
    /// them. Attributes are not touched. A resource whose new address is taken stays, with a
    /// failure among the notes.
    ///
    /// Unless the configuration follows, Terraform destroys each resource and creates it anew.
    pub fn retype<'t>(
        &mut self,
        mut new_type: impl FnMut(&Address) -> Option<&'t str>,
    ) -> Vec<Note> {
        let mut taken: HashSet<_> =
            self.resources().iter().map(Resource::address).cloned().collect();
        let mut notes = Vec::new();
        let mut moves = Moves::new();
        for resource in self.resources.iter_mut() {
            let Some(type_name) = new_type(&resource.address) else { continue };
            let from = resource.address.clone();
            let to = from.retyped(type_name);
            if taken.contains(&to) {
                let message = format!("cannot move to {to}, because that address is taken");
                notes.push(Note::new(
                    &from,
                    Event::Failed(Error::new(ErrorKind::Conflict, message)),
                ));
                continue;
            }
            taken.insert(to.clone());
            resource.set_type(type_name);
            notes.push(Note::new(&from, Event::Moved(to.clone())));
            moves.insert(from, to);
        }
        if !moves.is_empty() {
            self.resources.forget_positions();
            self.follow_in_dependencies(&moves);
            self.follow_in_check_results(&moves);
        }
        notes
    }

    fn follow_in_dependencies(&mut self, moves: &Moves) {
        let renamed: HashMap<_, _> = moves
            .iter()
            .map(|(from, to)| (from.block().to_string(), to.block().to_string()))
            .collect();
        // Another instance of the same module may still have the resource under its old type.
        let remaining: HashSet<_> =
            self.resources().iter().map(|resource| resource.address.block().to_string()).collect();
        for instance in self.instances_mut() {
            rewrite(instance, "dependencies", |old| match renamed.get(&old) {
                Some(new) if remaining.contains(&old) => vec![old, new.clone()],
                Some(new) => vec![new.clone()],
                None => vec![old],
            });
            // Early Terraform 0.12 wrote these instead, relative to the module.
            let module = instance.address.module.clone();
            rewrite(instance, "depends_on", |old| {
                let Ok(local) = old.parse::<Address>() else { return vec![old] };
                match moves.get(&Address { module: module.clone(), ..local.resource() }) {
                    Some(to) => vec![local.retyped(to.type_name()).to_string()],
                    None => vec![old],
                }
            });
        }
    }

    fn follow_in_check_results(&mut self, moves: &Moves) {
        let Some(results) = self.members.lenient::<Vec<CheckResult>>("check_results") else {
            return;
        };
        let followed: Vec<_> = results.iter().flat_map(|result| result.follow(moves)).collect();
        if followed != results {
            self.members.set("check_results", &followed);
        }
    }
}

impl Resource<'_> {
    fn set_type(&mut self, type_name: &str) {
        self.members.set("type", type_name);
        self.address = self.address.retyped(type_name);
        for instance in self.instances.iter_mut() {
            instance.set_type(type_name);
        }
        self.instances.forget_positions();
    }
}

impl Instance<'_> {
    /// Within a file, its resource must follow.
    pub(crate) fn set_type(&mut self, type_name: &str) {
        self.address = self.address.retyped(type_name);
        self.is_retyped = true;
    }
}

/// Replaces each address in one of an instance's lists.
fn rewrite(instance: &mut Instance<'_>, key: &str, replace: impl Fn(String) -> Vec<String>) {
    if let Some(old) = instance.members.lenient::<Vec<String>>(key) {
        let new: IndexSet<String> = old.into_iter().flat_map(replace).collect();
        instance.members.set(key, &Vec::from_iter(new));
    }
}

/// The outcome of one block's preconditions and postconditions.
#[derive(Clone, PartialEq, Deserialize, Serialize)]
struct CheckResult {
    object_kind: String,
    config_addr: String,
    status: String,
    objects: Option<Vec<CheckedObject>>,
    #[serde(flatten)]
    others: Map<String, Json>,
}

#[derive(Clone, PartialEq, Deserialize, Serialize)]
struct CheckedObject {
    object_addr: String,
    #[serde(flatten)]
    others: Map<String, Json>,
}

impl CheckResult {
    /// This result under its new addresses. It splits if only some of its objects moved.
    fn follow(&self, moves: &Moves) -> Vec<Self> {
        let objects = self.objects.as_deref().unwrap_or_default();
        if self.object_kind != "resource" || objects.is_empty() {
            return vec![self.clone()];
        }
        let mut by_block: IndexMap<String, Vec<CheckedObject>> = IndexMap::new();
        for mut object in objects.iter().cloned() {
            let mut block = self.config_addr.clone();
            if let Ok(old) = object.object_addr.parse::<Address>()
                && let Some(to) = moves.get(&old.resource())
            {
                object.object_addr = old.retyped(to.type_name()).to_string();
                block = to.block().to_string();
            }
            by_block.entry(block).or_default().push(object);
        }
        let result = |(config_addr, objects)| Self {
            object_kind: self.object_kind.clone(),
            config_addr,
            status: self.status.clone(),
            objects: Some(objects),
            others: self.others.clone(),
        };
        by_block.into_iter().map(result).collect()
    }
}

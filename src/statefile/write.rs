//! Making and writing version 4.

use std::collections::HashSet;

use super::instance::{DEPTH, Form};
use super::members::bracket;
use super::{Address, Format, Instance, InstanceKey, Members, Resource, StateFile};
use crate::schema::Mode;
use crate::{Error, ErrorKind, Result, State};

/// How many levels into a state file a resource's object is.
pub(super) const RESOURCE_DEPTH: usize = 2;

impl StateFile<'_> {
    /// An empty state. `lineage` tells it from unrelated states, so make it unique.
    pub fn new(lineage: &str) -> Self {
        let mut members = Members::default();
        members.set_raw("version", "4");
        // The oldest release that is still in wide use; every later one opens the file.
        members.set("terraform_version", "1.0.0", 0);
        members.set_raw("serial", "0");
        members.set("lineage", lineage, 0);
        members.set_raw("outputs", "{}");
        members.set_raw("resources", "[]");
        Self { format: Format::Version4, members, resources: Vec::new(), notes: Vec::new() }
    }

    /// Adds resources of one instance each. `provider` is a source address, such as
    /// `registry.terraform.io/hashicorp/kubernetes`.
    ///
    /// # Errors
    ///
    /// If an address is taken or a value is unknown. Nothing is added then.
    pub fn add<'s>(
        &mut self,
        provider: &str,
        states: impl IntoIterator<Item = (Address, &'s State)>,
    ) -> Result<()> {
        let mut taken: HashSet<_> =
            self.resources.iter().map(|resource| resource.address.clone()).collect();
        let provider = format!("provider[\"{provider}\"]");
        let resource = |(address, state): (Address, _)| {
            let mut resource = Resource::new(address.resource(), &provider);
            if !taken.insert(resource.address.clone()) {
                return Err(
                    Error::new(ErrorKind::Conflict, "the address is taken").with_origin(address)
                );
            }
            let mut members = Members::default();
            match address.key() {
                Some(InstanceKey::Count(index)) => members.set("index_key", index, DEPTH),
                Some(InstanceKey::Each(key)) => members.set("index_key", key.as_str(), DEPTH),
                None => {}
            }
            let mut instance = Instance::new(&resource.address, members);
            instance.store(state)?;
            resource.instances.push(instance);
            Ok(resource)
        };
        let added = states.into_iter().map(resource).collect::<Result<Vec<_>>>()?;
        self.members.set_raw("resources", "[]");
        self.resources.extend(added);
        Ok(())
    }

    /// Whether anything has changed since the file was read. Converting version 3 counts.
    pub fn is_changed(&self) -> bool {
        self.members.changed
            || self.resources.iter().any(|resource| resource.members.changed)
            || self.instances().any(|instance| instance.members.changed)
    }

    /// The file in format version 4, with sensitive values in the clear. If anything has
    /// changed, the serial is one higher than it was read.
    ///
    /// # Errors
    ///
    /// If it was read from `show -json`, which lacks much of what a state holds.
    pub fn to_json(&self) -> Result<String> {
        if !matches!(self.format, Format::Version3 | Format::Version4) {
            return Err(Error::new(
                ErrorKind::Unsupported,
                "the output of `show -json` cannot be written as a state file",
            ));
        }
        let mut members = self.members.clone();
        if self.is_changed() {
            let serial = members.get::<u64>("serial", "a whole number")?.unwrap_or(0);
            members.set("serial", &serial.saturating_add(1), 0);
        }
        let mut out = String::new();
        write_with_list(&mut out, &members, 0, ("resources", &self.resources), |out, resource| {
            write_with_list(
                out,
                &resource.members,
                RESOURCE_DEPTH,
                ("instances", &resource.instances),
                |out, instance| match instance.form {
                    Form::Malformed(raw) => out.push_str(raw),
                    _ => instance.members.write(out, DEPTH, |_, _| false),
                },
            );
        });
        out.push('\n');
        Ok(out)
    }
}

/// Writes an object of which one member is a list that is held apart.
fn write_with_list<T>(
    out: &mut String,
    members: &Members<'_>,
    depth: usize,
    (name, items): (&str, &[T]),
    write: impl Fn(&mut String, &T),
) {
    members.write(out, depth, |out, key| {
        let own = key == name && !items.is_empty();
        if own {
            bracket(out, ['[', ']'], depth + 1, items, &write);
        }
        own
    });
}

impl Resource<'_> {
    pub(super) fn new(address: Address, provider: &str) -> Self {
        let mode = if address.mode() == Mode::Data { "data" } else { "managed" };
        let mut members = Members::default();
        let fields = [
            ("module", address.module()),
            ("mode", mode),
            ("type", address.type_name()),
            ("name", address.name()),
            ("provider", provider),
        ];
        for (key, text) in
            fields.into_iter().filter(|(key, text)| *key != "module" || !text.is_empty())
        {
            members.set(key, text, RESOURCE_DEPTH);
        }
        members.set_raw("instances", "[]");
        Self { address, members, instances: Vec::new() }
    }
}

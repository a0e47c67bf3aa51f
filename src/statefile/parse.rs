//! Reading a file's text. Version 4 takes one pass, which sets each instance's attributes aside.

use std::{fmt, marker::PhantomData, sync::Arc};

use serde::Deserialize;
use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::address::SpeltMode;
use super::{Address, Format, Instance, Members, Resource, StateFile, Unreadable};
use super::{format, output, show, v3};
use crate::codec::json::without_bom;
use crate::value::Text;
use crate::{Error, ErrorKind, Result};

impl<'a> StateFile<'a> {
    /// Reads a state file of version 3 or 4, or `show -json` of a state or a plan.
    ///
    /// ```
    /// use k8s_tfstate::statefile::{Format, StateFile};
    ///
    /// assert_eq!(StateFile::parse(r#"{"version": 4}"#)?.format(), Format::Version4);
    /// let plan = StateFile::parse(r#"{"format_version": "1.2", "resource_changes": []}"#)?;
    /// assert_eq!(plan.format(), Format::ShownPlan);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the text is malformed, is not one of those, or is a plan that errored. Where the text is
    /// some other known thing, the error's [cause](Error::cause) is an [`Unreadable`].
    pub fn parse(text: &'a str) -> Result<Self> {
        let text = without_bom(text);
        if let Ok(file) = serde_json::from_str::<FileText<'a, Members<'a>>>(text) {
            return file.finish(text, Instance::new);
        }
        // Setting each instance aside first is slower, but gets past one that is no object.
        match serde_json::from_str::<FileText<'a, &RawValue>>(text) {
            Ok(file) => file.finish(text, Instance::from_raw),
            Err(error) => Err(explain(text, &error)),
        }
    }
}

/// Why `text` has no `resources` with `instances`: the broadest of the causes that apply.
fn explain(text: &str, error: &serde_json::Error) -> Error {
    if let Err(error) = serde_json::from_str::<IgnoredAny>(text) {
        return format::explain_syntax(text, error);
    }
    let Ok(members) = serde_json::from_str(text) else { return Unreadable::OtherJson.into() };
    if let Err(error) = format::of(&members) {
        return error;
    }
    // Only the position is passed on, since serde's message would quote the value.
    let (line, column) = (error.line(), error.column());
    let message = format!(
        "`resources` and `instances` must be lists of objects, at line {line} column {column}"
    );
    Error::new(ErrorKind::Type, message)
}

/// A file's outermost object, with each instance read as an `I`.
struct FileText<'a, I> {
    members: Members<'a>,
    resources: Vec<ResourceText<'a, I>>,
}

/// One item of a file's `resources`.
struct ResourceText<'a, I> {
    members: Members<'a>,
    instances: Vec<I>,
}

type MakeInstance<'a, I> = fn(&Resource<'_>, I) -> Instance<'a>;

impl<'a, I> FileText<'a, I> {
    fn finish(self, text: &'a str, make_instance: MakeInstance<'a, I>) -> Result<StateFile<'a>> {
        match format::of(&self.members)? {
            Format::Version3 if !self.resources.is_empty() => {
                let message = "version 3 has `modules`, but this has version 4's `resources`";
                Err(Error::new(ErrorKind::Version, message))
            }
            Format::Version3 => v3::convert(&self.members),
            Format::ShownState => show::state(self.members),
            Format::ShownPlan => show::plan(self.members),
            Format::Version4 => {
                let mut resources = Vec::with_capacity(self.resources.len());
                for (i, resource) in self.resources.into_iter().enumerate() {
                    let blame = |error: Error| error.with_origin(format_args!("resources[{i}]"));
                    resources.push(resource.finish(make_instance).map_err(blame)?);
                }
                Ok(StateFile {
                    source: Some(text),
                    resources: resources.into(),
                    outputs: output::list(self.members.borrow("outputs", "an object")?),
                    ..StateFile::with_members(Format::Version4, self.members)
                })
            }
        }
    }
}

impl<'a, I> ResourceText<'a, I> {
    fn finish(self, make_instance: MakeInstance<'a, I>) -> Result<Resource<'a>> {
        let mut resource = Resource {
            address: address(&self.members)?,
            provider: self.members.lenient::<String>("provider").map(Arc::from),
            members: self.members,
            instances: Default::default(),
        };
        let instances: Vec<_> =
            self.instances.into_iter().map(|instance| make_instance(&resource, instance)).collect();
        resource.instances = instances.into();
        Ok(resource)
    }
}

fn address(members: &Members<'_>) -> Result<Address> {
    let missing = |key: &str| Error::new(ErrorKind::Missing, format!("`{key}` is missing"));
    let text = |key| members.get::<Text>(key, "a string");
    let mode = members.get("mode", r#""managed" or "data""#)?.and_then(SpeltMode::stored);
    Ok(Address {
        mode: mode.ok_or_else(|| missing("mode"))?,
        module: text("module")?.unwrap_or_default(),
        type_name: text("type")?.ok_or_else(|| missing("type"))?,
        name: text("name")?.ok_or_else(|| missing("name"))?,
        key: None,
        deposed: None,
    })
}

impl<'de, I: Deserialize<'de>> Deserialize<'de> for FileText<'de, I> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (members, resources) =
            deserializer.deserialize_map(WithList("resources", PhantomData))?;
        Ok(Self { members, resources })
    }
}

impl<'de, I: Deserialize<'de>> Deserialize<'de> for ResourceText<'de, I> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (members, instances) =
            deserializer.deserialize_map(WithList("instances", PhantomData))?;
        Ok(Self { members, instances })
    }
}

/// Visits an object whose member of this name is a list of `T`.
struct WithList<T>(&'static str, PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for WithList<T> {
    type Value = (Members<'de>, Vec<T>);

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
        Members::read_with_list(map, self.0)
    }
}

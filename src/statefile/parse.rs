//! Telling the formats apart, and reading version 4 in one pass.

use std::{fmt, marker::PhantomData};

use serde::Deserialize;
use serde::de::{self, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::{Address, Format, Instance, Members, Resource, StateFile, show, v3};
use crate::codec::json::without_bom;
use crate::schema::Mode;
use crate::{Error, ErrorKind, Result};

impl<'a> StateFile<'a> {
    /// Reads a state file of version 3 or 4, or `show -json` of a state or a plan.
    ///
    /// # Errors
    ///
    /// If the text is not one of those. The message says when it is cut short, encrypted, a
    /// backend's settings or of a newer format.
    pub fn parse(text: &'a str) -> Result<Self> {
        let text = without_bom(text);
        if text.trim_start().is_empty() {
            return Err(Error::new(ErrorKind::Syntax, "the file is empty"));
        }
        if text.starts_with("PK") {
            return Err(unsupported(
                "this is a saved plan; read the output of `terraform show -json` for it",
            ));
        }
        match serde_json::from_str::<File<'a, Members<'a>>>(text) {
            Ok(file) => file.finish(|members, resource| Instance::new(resource, members)),
            // Setting each instance aside first is slower, but gets past one that is no object.
            Err(error) if error.is_data() => {
                match serde_json::from_str::<File<'a, &RawValue>>(text) {
                    Ok(file) => {
                        file.finish(|raw, resource| Instance::from_raw(resource, raw.get()))
                    }
                    Err(error) => {
                        version(&serde_json::from_str(text).map_err(|_| not_a_state())?)?;
                        Err(malformed(&error))
                    }
                }
            }
            Err(error) => Err(Error::json(error)),
        }
    }
}

/// An object with one list in it that is read rather than kept as text.
struct Listing<'a, T, const OF_RESOURCES: bool> {
    members: Members<'a>,
    items: Vec<T>,
}

type File<'a, I> = Listing<'a, Listing<'a, I, false>, true>;

impl<'a, I> File<'a, I> {
    fn finish(self, instance: impl Fn(I, &Address) -> Instance<'a>) -> Result<StateFile<'a>> {
        let Self { members, items } = self;
        match version(&members)? {
            Format::Version3 if !items.is_empty() => {
                Err(unsupported("version 3 has `modules`, but this has version 4's `resources`"))
            }
            Format::Version3 => v3::convert(&members),
            format @ (Format::ShownState | Format::ShownPlan) => show::convert(format, members),
            format @ Format::Version4 => {
                let resource = |(i, Listing { members, items }): (usize, Listing<'a, I, false>)| {
                    let address = address(&members, "module")
                        .map_err(|error| error.with_origin(format_args!("resources[{i}]")))?;
                    let mut instances = Vec::with_capacity(items.len());
                    instances.extend(items.into_iter().map(|item| instance(item, &address)));
                    Ok(Resource { address, members, instances })
                };
                let resources =
                    items.into_iter().enumerate().map(resource).collect::<Result<_>>()?;
                Ok(StateFile { format, members, resources, notes: Vec::new() })
            }
        }
    }
}

fn version(members: &Members<'_>) -> Result<Format> {
    let has = |key| members.raw(key).is_some();
    if has("encrypted_data") {
        return Err(unsupported(
            "the state is encrypted by OpenTofu; read the output of `tofu state pull` instead",
        ));
    }
    if let Some(version) = members.text("format_version")? {
        return match version.split('.').next() {
            _ if has("provider_schemas") => {
                Err(unsupported("this holds provider schemas, not a state"))
            }
            Some("0" | "1") if has("planned_values") || has("resource_changes") => {
                Ok(Format::ShownPlan)
            }
            Some("0" | "1") => Ok(Format::ShownState),
            _ => Err(unsupported(format!(
                "JSON output format {version} is newer than 1.x, the newest supported"
            ))),
        };
    }
    match members.get::<u64>("version", "a whole number")? {
        Some(3) if (has("backend") || has("state_store")) && !v3::has_resources(members) => {
            Err(unsupported(
                "this file holds a backend's settings, not its state; read the output of `terraform state pull` instead",
            ))
        }
        Some(3) => Ok(Format::Version3),
        Some(4) => Ok(Format::Version4),
        Some(old @ ..3) => Err(unsupported(format!(
            "state format version {old} is older than 3; refresh it with Terraform 0.11"
        ))),
        Some(new) => Err(unsupported(format!(
            "state format version {new} is newer than 4, the newest supported"
        ))),
        None => Err(not_a_state()),
    }
}

/// The address that an object's `mode`, `type`, `name` and `module_key` spell.
pub(super) fn address(members: &Members<'_>, module_key: &str) -> Result<Address> {
    let required = |key| {
        members
            .text(key)?
            .ok_or_else(|| Error::new(ErrorKind::Missing, format!("`{key}` is missing")))
    };
    let mode = match required("mode")?.as_str() {
        "managed" => Mode::Managed,
        "data" => Mode::Data,
        _ => return Err(unsupported(r#"`mode` must be "managed" or "data""#)),
    };
    let module = members.text(module_key)?.unwrap_or_default();
    Ok(Address {
        module,
        mode,
        type_name: required("type")?,
        name: required("name")?,
        key: None,
        deposed: None,
    })
}

fn unsupported(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Unsupported, message)
}

fn not_a_state() -> Error {
    unsupported(
        "this is not a Terraform state or plan: expected an object with `version` or `format_version`",
    )
}

/// Only the position is passed on, since serde's message would quote the value.
fn malformed(error: &serde_json::Error) -> Error {
    let (line, column) = (error.line(), error.column());
    let message = format!(
        "`resources` and `instances` must be lists of objects, at line {line} column {column}"
    );
    Error::new(ErrorKind::Type, message)
}

impl<'de, T: Deserialize<'de>, const OF_RESOURCES: bool> Deserialize<'de>
    for Listing<'de, T, OF_RESOURCES>
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(ListingVisitor(PhantomData))
    }
}

struct ListingVisitor<T, const OF_RESOURCES: bool>(PhantomData<T>);

impl<'de, T: Deserialize<'de>, const OF_RESOURCES: bool> Visitor<'de>
    for ListingVisitor<T, OF_RESOURCES>
{
    type Value = Listing<'de, T, OF_RESOURCES>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
        let list = if OF_RESOURCES { "resources" } else { "instances" };
        let mut items = None;
        let members = Members::read(map, |key, map| {
            if key == list
                && items.replace(map.next_value::<Option<Vec<T>>>()?.unwrap_or_default()).is_some()
            {
                return Err(de::Error::duplicate_field(list));
            }
            Ok(key == list)
        })?;
        Ok(Listing { members, items: items.unwrap_or_default() })
    }
}

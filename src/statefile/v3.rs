//! Converting version 3 to version 4. Attributes stay flat, since only a schema can unfold them.

use std::collections::{BTreeMap, BTreeSet};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::address::split_mode;
use super::instance::Form;
use super::{Address, Event, Format, Instance, Members, Note, Resource, Roster, StateFile, output};
use crate::codec::json::{self, Writer};
use crate::path::path;
use crate::schema::Mode;
use crate::value::Text;
use crate::{Change, Error, ErrorKind, Result, Type};

#[derive(Deserialize)]
struct Module<'a> {
    /// The first name is always `root`.
    path: Option<Vec<Text>>,
    #[serde(borrow)]
    outputs: Option<BTreeMap<Text, OldOutput<'a>>>,
    resources: Option<BTreeMap<Text, Entry<'a>>>,
}

#[derive(Deserialize)]
struct OldOutput<'a> {
    #[serde(borrow)]
    value: Option<&'a RawValue>,
    sensitive: Option<bool>,
}

/// One index of a resource, with its live object and those that it replaced.
#[derive(Deserialize)]
struct Entry<'a> {
    provider: Option<Text>,
    depends_on: Option<Vec<Text>>,
    #[serde(borrow)]
    primary: Option<&'a RawValue>,
    deposed: Option<Vec<Option<&'a RawValue>>>,
}

/// Its parts stay text, so that a malformed one fails only when this instance is read.
#[derive(Deserialize)]
struct Object<'a> {
    #[serde(borrow)]
    id: Option<&'a RawValue>,
    attributes: Option<&'a RawValue>,
    meta: Option<&'a RawValue>,
    tainted: Option<bool>,
}

fn modules<'a>(file: &Members<'a>) -> Result<Vec<Module<'a>>> {
    file.borrow("modules", "a list of modules, each with a `path` and an object of `resources`")
}

pub(super) fn has_resources(file: &Members<'_>) -> bool {
    let has_some = |module: &Module<'_>| module.resources.iter().flatten().next().is_some();
    modules(file).is_ok_and(|modules| modules.iter().any(has_some))
}

pub(super) fn convert<'a>(file: &Members<'a>) -> Result<StateFile<'a>> {
    let mut entries = Vec::new();
    let mut outputs = BTreeMap::new();
    let mut notes = Vec::new();
    for module in modules(file)? {
        let calls = module.path.iter().flatten().skip(1).map(|name| format!("module.{name}"));
        let module_address = calls.collect::<Vec<_>>().join(".");
        for (name, output) in module.outputs.unwrap_or_default() {
            if module_address.is_empty() {
                outputs.insert(name, output.convert()?);
            } else {
                notes.push(dropped_output(&module_address, &name));
            }
        }
        for (key, entry) in module.resources.unwrap_or_default() {
            let (address, index) = split_key(&module_address, &key)?;
            entries.push((address, index, entry));
        }
    }
    entries.sort_by(|left, right| (&left.0, left.1).cmp(&(&right.0, right.1)));

    let known: BTreeSet<String> = entries.iter().map(|(address, ..)| address.to_string()).collect();
    let mut resources = Roster::default();
    for (address, index, entry) in entries {
        let make = || Resource::new(address.clone(), Some(&entry.provider(&address)));
        entry.add_instances(resources.get_or_push(&address, make), index, &known)?;
    }

    let mut members = file.clone();
    members.set_raw("version", "4");
    members.remove("modules");
    members.set_raw("outputs", write_outputs(&outputs)?);
    members.set_raw("resources", "[]");
    let outputs = output::list(outputs);
    Ok(StateFile {
        resources,
        outputs,
        notes,
        ..StateFile::with_members(Format::Version3, members)
    })
}

/// Reads `[data.]type.name[.index]`.
fn split_key(module: &str, key: &str) -> Result<(Address, Option<u64>)> {
    let (mode, rest) = split_mode(key);
    let (type_name, name, index) = match rest.split('.').collect::<Vec<_>>()[..] {
        [type_name, name] => (type_name, name, None),
        [type_name, name, index] if let Ok(index) = index.parse() => (type_name, name, Some(index)),
        _ => {
            let message = "expected a key such as `type.name` or `type.name.0`";
            return Err(Error::new(ErrorKind::Syntax, message).with_origin(key));
        }
    };
    Ok((Address { module: module.into(), ..Address::new(mode, type_name, name) }, index))
}

impl<'a> Entry<'a> {
    /// The reference to the provider, which the first word of the type implies if none is named.
    fn provider(&self, address: &Address) -> String {
        let implied = address.type_name().split('_').next().unwrap_or_default();
        let name = self.provider.as_deref().filter(|name| !name.is_empty()).unwrap_or(implied);
        if name.contains("provider.") { name.to_owned() } else { format!("provider.{name}") }
    }

    fn add_instances(
        &self,
        resource: &mut Resource<'a>,
        index: Option<u64>,
        known: &BTreeSet<String>,
    ) -> Result<()> {
        // Version 4 gives each deposed object a key, and Terraform counts them up like this.
        let keys = (1..).map(|number: u32| Some(format!("{number:08x}")));
        let deposed = keys.zip(self.deposed.iter().flatten().copied());
        for (deposed_key, raw) in [(None, self.primary)].into_iter().chain(deposed) {
            let Some(raw) = raw else { continue };
            let mut members = Members::default();
            if let Some(index) = index {
                members.set("index_key", &index);
            }
            if let Some(key) = deposed_key {
                members.set("deposed", &key);
            }
            let form = match serde_json::from_str::<Object<'a>>(raw.get()) {
                Ok(object) => {
                    object.convert(&mut members)?;
                    self.convert_dependencies(resource.address().module(), known, &mut members);
                    Form::Stored
                }
                Err(_) => Form::Malformed(raw.get()),
            };
            let instance = Instance::new(resource, members).in_form(form);
            resource.instances.push(instance);
        }
        Ok(())
    }

    /// Version 3 names dependencies within the module, and may name an instance or a whole module.
    fn convert_dependencies(
        &self,
        module: &str,
        known: &BTreeSet<String>,
        members: &mut Members<'_>,
    ) {
        let mut absolute = BTreeSet::new();
        let mut unresolved = Vec::new();
        for reference in self.depends_on.iter().flatten() {
            let length = if reference.starts_with("data.") { 3 } else { 2 };
            let outer = Some(module).filter(|module| !module.is_empty());
            let parts: Vec<_> =
                outer.into_iter().chain(reference.split('.').take(length)).collect();
            let target = parts.join(".");
            let prefix = format!("{target}.");
            let inside =
                known.range(prefix.clone()..).take_while(|known| known.starts_with(&prefix));
            let found: Vec<_> = known.get(&target).into_iter().chain(inside).collect();
            if found.is_empty() {
                unresolved.push(reference.as_str());
            }
            absolute.extend(found);
        }
        if !absolute.is_empty() {
            members.set("dependencies", &absolute);
        }
        if !unresolved.is_empty() {
            members.set("depends_on", &unresolved);
        }
    }
}

impl<'a> Object<'a> {
    fn convert(&self, members: &mut Members<'a>) -> Result<()> {
        let as_object = |raw: Option<&'a RawValue>| {
            serde_json::from_str::<Members<'a>>(raw.map_or("{}", RawValue::get))
        };
        if self.tainted == Some(true) {
            members.set("status", "tainted");
        }

        // The version is a number, or a string of one.
        let meta = as_object(self.meta).unwrap_or_default();
        let version = meta.original("schema_version").unwrap_or("0");
        match version.trim_matches('"').parse::<u64>() {
            Ok(number) => members.set("schema_version", &number),
            Err(_) => members.set_raw("schema_version", version),
        }

        members.copy("attributes_flat", self.attributes);
        if let Ok(mut flat) = as_object(self.attributes) {
            if matches!(flat.raw("id"), None | Some(r#""""#)) {
                flat.copy("id", self.id);
            }
            if flat.names().next().is_some() {
                let mut writer = Writer::indented();
                flat.write(&mut writer)?;
                // The old text would stay otherwise, as it means the same, with its old indentation.
                members.remove("attributes_flat");
                members.set_raw("attributes_flat", writer.into_text());
            }
        }

        // Providers read from `private` what they kept in `meta`.
        if meta.names().next().is_some()
            && let Some(Ok(tree)) = self.meta.map(|raw| json::parse(raw.get()))
        {
            members.set("private", &BASE64_STANDARD.encode(json::encode_plain(&tree)?));
        }
        Ok(())
    }
}

impl<'a> OldOutput<'a> {
    /// Version 4 gives each output a real type.
    fn convert(&self) -> Result<Members<'a>> {
        let value = json::parse(self.value.map_or("null", RawValue::get))
            .map_err(|error| error.at(path!["outputs"]))?;
        let mut members = Members::default();
        members.set_raw("value", Writer::indented().finish(&value)?);
        members.set("type", &Type::of(&value));
        if self.sensitive == Some(true) {
            members.set("sensitive", &true);
        }
        Ok(members)
    }
}

fn write_outputs(outputs: &BTreeMap<Text, Members<'_>>) -> Result<String> {
    let mut writer = Writer::indented();
    writer.bracket(['{', '}'], outputs.iter(), |writer, (name, output)| {
        writer.key(name);
        output.write(writer)
    })?;
    Ok(writer.into_text())
}

fn dropped_output(module: &str, name: &str) -> Note {
    let address = Address { module: module.into(), ..Address::new(Mode::Managed, "output", name) };
    let change = Change::dropped(path!["value"], "version 4 stores only the root module's outputs");
    Note::new(&address, Event::Changed(change))
}

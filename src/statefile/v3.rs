//! Converting version 3 to version 4. Attributes stay flat, since only a schema can unfold them.

use std::collections::{BTreeMap, BTreeSet};

use base64::prelude::{BASE64_STANDARD, Engine};

use super::instance::{DEPTH, Form};
use super::{Address, Event, Format, Instance, Members, Note, Resource, StateFile};
use crate::codec::json::{self, Writer};
use crate::path::path;
use crate::schema::Mode;
use crate::value::Text;
use crate::{Change, Error, ErrorKind, Result, Type, Value};

pub(super) fn has_resources(file: &Members<'_>) -> bool {
    let in_module = |module: &Members<'_>| {
        module.object("resources").is_ok_and(|resources| resources.iter().next().is_some())
    };
    file.objects("modules").is_ok_and(|modules| modules.iter().any(in_module))
}

pub(super) fn convert<'a>(file: &Members<'a>) -> Result<StateFile<'a>> {
    let mut members = file.clone();
    members.set_raw("version", "4");
    members.remove("modules");
    members.set_raw("outputs", "{}");

    let (mut entries, mut notes) = (Vec::new(), Vec::new());
    for module in file.objects("modules")? {
        let path: Vec<Text> = module.get("path", "a list of names")?.unwrap_or_default();
        let name =
            path.iter().skip(1).map(|name| format!("module.{name}")).collect::<Vec<_>>().join(".");
        if name.is_empty() {
            members.set_raw("outputs", outputs(&module.tree("outputs")?)?);
        } else {
            notes.extend(module.object("outputs")?.iter().map(|(output, _)| {
                let address = Address {
                    module: name.as_str().into(),
                    ..Address::new(Mode::Managed, "output", output)
                };
                Note::new(
                    &address,
                    Event::Changed(Change::dropped(
                        path!["value"],
                        "version 4 stores only the root module's outputs",
                    )),
                )
            }));
        }
        for (key, entry) in module.object("resources")?.members()? {
            let (address, index) =
                split_key(&name, &key).map_err(|error| error.with_origin(&key))?;
            entries.push((address, index, entry));
        }
    }
    members.set_raw("resources", "[]");
    entries.sort_by(|left, right| (&left.0, left.1).cmp(&(&right.0, right.1)));

    let known: BTreeSet<String> = entries.iter().map(|(address, ..)| address.to_string()).collect();
    let mut resources = BTreeMap::new();
    for (address, index, entry) in entries {
        let provider =
            entry.text("provider").ok().flatten().filter(|provider| !provider.is_empty());
        let implied = || address.type_name().split('_').next().unwrap_or_default().into();
        let provider = provider.unwrap_or_else(implied);
        let provider = if provider.contains("provider.") {
            provider.to_string()
        } else {
            format!("provider.{provider}")
        };
        let resource = resources
            .entry(address.clone())
            .or_insert_with(|| Resource::new(address.clone(), &provider));

        let deposed = entry.items("deposed").map_err(|error| error.with_origin(&address))?;
        let deposed =
            deposed.into_iter().enumerate().map(|(i, raw)| (Some(format!("{:08x}", i + 1)), raw));
        let primary = entry.borrowed("primary").map(|raw| (None, raw));
        for (deposed, raw) in primary.into_iter().chain(deposed).filter(|(_, raw)| *raw != "null") {
            let mut members = Members::default();
            index.iter().for_each(|index| members.set("index_key", index, DEPTH));
            deposed.iter().for_each(|key| members.set("deposed", key, DEPTH));
            let Ok(object) = serde_json::from_str(raw) else {
                resource.instances.push(Instance {
                    form: Form::Malformed(raw),
                    ..Instance::new(&address, members)
                });
                continue;
            };
            convert_object(&object, &mut members);
            dependencies(&entry, &address, &known, &mut members);
            resource.instances.push(Instance::new(&address, members));
        }
    }
    Ok(StateFile {
        format: Format::Version3,
        members,
        resources: resources.into_values().collect(),
        notes,
    })
}

/// Reads `[data.]type.name[.index]`.
fn split_key(module: &str, key: &str) -> Result<(Address, Option<u64>)> {
    let (mode, rest) =
        key.strip_prefix("data.").map_or((Mode::Managed, key), |rest| (Mode::Data, rest));
    let (type_name, name, index) = match rest.split('.').collect::<Vec<_>>()[..] {
        [type_name, name] => (type_name, name, None),
        [type_name, name, index] if let Ok(index) = index.parse() => (type_name, name, Some(index)),
        _ => {
            return Err(Error::new(
                ErrorKind::Syntax,
                "expected a key such as `type.name` or `type.name.0`",
            ));
        }
    };
    Ok((Address { module: module.into(), ..Address::new(mode, type_name, name) }, index))
}

/// What is malformed is passed on as it is, to fail when that one instance is read.
fn convert_object<'a>(object: &Members<'a>, members: &mut Members<'a>) {
    if object.raw("tainted") == Some("true") {
        members.set_raw("status", r#""tainted""#);
    }
    let meta = object.object("meta").unwrap_or_default();
    let version = meta.raw("schema_version").unwrap_or("0");
    members.set_raw(
        "schema_version",
        version
            .trim_matches('"')
            .parse::<u64>()
            .map_or_else(|_| version.to_owned(), |n| n.to_string()),
    );

    members.extend(object.pick(&[("attributes", "attributes_flat")]));
    if let Ok(mut flat) = object.object("attributes") {
        if flat.raw("id").is_none_or(|id| id == r#""""#) {
            flat.extend(object.pick(&[("id", "id")]));
        }
        if flat.iter().next().is_some() {
            members.remove("attributes_flat");
            members.set_raw("attributes_flat", flat.to_json(DEPTH + 1));
        }
    }
    if let Ok(private) = object.tree("meta").and_then(|meta| json::encode_plain(&meta))
        && meta.iter().next().is_some()
    {
        members.set("private", &BASE64_STANDARD.encode(private), DEPTH);
    }
}

/// Version 3 names dependencies within the module, and may name an instance or a whole module.
fn dependencies(
    entry: &Members<'_>,
    address: &Address,
    known: &BTreeSet<String>,
    members: &mut Members<'_>,
) {
    let (mut absolute, mut unresolved) = (BTreeSet::new(), Vec::new());
    for reference in entry.get::<Vec<String>>("depends_on", "").ok().flatten().unwrap_or_default() {
        let parts: Vec<_> =
            reference.split('.').take(if reference.starts_with("data.") { 3 } else { 2 }).collect();
        let dot = if address.module().is_empty() { "" } else { "." };
        let target = format!("{}{dot}{}", address.module(), parts.join("."));
        let inside = format!("{target}.");
        let in_module =
            known.range(inside.clone()..).take_while(|known| known.starts_with(&inside));
        let found: Vec<_> = known.get(&target).into_iter().chain(in_module).collect();
        if found.is_empty() {
            unresolved.push(reference);
        }
        absolute.extend(found);
    }
    if !absolute.is_empty() {
        members.set("dependencies", &absolute, DEPTH);
    }
    if !unresolved.is_empty() {
        members.set("depends_on", &unresolved, DEPTH);
    }
}

/// Version 4 gives each output a real type.
fn outputs(old: &Value) -> Result<String> {
    let output = |output: &Value| {
        let value = output.field("value");
        let sensitive = output
            .field("sensitive")
            .as_bool()
            .filter(|sensitive| *sensitive)
            .map(|_| ("sensitive", true.into()));
        Value::object(
            [("value", value.clone()), ("type", Type::of(value).spelling())]
                .into_iter()
                .chain(sensitive),
        )
    };
    Writer::indented(1)
        .finish(&Value::object(old.entries().map(|(name, value)| (name, output(value)))))
}

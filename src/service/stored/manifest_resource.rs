//! The Service in a `kubernetes_manifest` resource.

use std::sync::LazyLock;

use super::{Shape, dynamic};
use crate::object::api_path::translate_or_parent;
use crate::path::path;
use crate::schema::{Attribute, Block, Usage};
use crate::upgrade::{Stored, Upgrader};
use crate::value::Pruned;
use crate::{Change, Converted, Path, Result, Schema, State, Type, Value};

pub(super) const TYPE_NAME: &str = "kubernetes_manifest";

/// The Service as the resource has seen it, if it holds one.
pub(super) fn read(stored: Stored<'_>) -> Result<Option<Converted>> {
    service_in(&attributes(stored)?.0)
}

/// The Service as a `kubernetes_service_v1` should take it over.
pub(super) fn hand_over(stored: Stored<'_>) -> Result<Option<Converted>> {
    let (holder, others) = attributes(stored)?;
    let Some(Converted { mut state, mut changes }) = service_in(&holder)? else { return Ok(None) };
    let configured = holder.value().field("manifest").field("metadata");
    for name in ["annotations", "labels"] {
        let path = path!["metadata", 0, name];
        let Some(Value::Map(map)) = state.value_mut().at_mut(path.steps()) else { continue };
        map.retain(|key, _| {
            let foreign = configured.field(name).get(key).is_none();
            changes.extend(
                foreign.then(|| Change::dropped(path.join(key), "it is not in the manifest")),
            );
            !foreign
        });
    }
    state.withhold_changes(&mut changes);

    state.set("wait_for_load_balancer", true)?;
    let mut drop = |path, value: &Value| {
        let was_set = !value.is_null() && !value.is_zero();
        changes.extend(was_set.then(|| Change::dropped(path, "only kubernetes_manifest has it")));
    };
    for (path, value) in others {
        match value.items() {
            [timeouts] if path == path!["timeouts"] => {
                for (name, timeout) in timeouts.entries().filter(|(_, timeout)| !timeout.is_null())
                {
                    if state.set(path.join(name), timeout.clone()).is_err() {
                        drop(path.join(0).join(name), timeout);
                    }
                }
            }
            _ => drop(path, &value),
        }
    }
    Ok(Some(Converted { state, changes }))
}

/// `manifest` and `object`, and apart from them the other attributes.
fn attributes(stored: Stored<'_>) -> Result<(State, Pruned)> {
    static SCHEMA: LazyLock<Schema> = LazyLock::new(|| {
        let dynamic = |name| Attribute::new(name, Type::Dynamic, Usage::Optional);
        Schema::new(1, Block::new([dynamic("manifest"), dynamic("object")]))
    });
    if stored.version() > SCHEMA.version() {
        return Err(Upgrader::new(&SCHEMA).unsupported(stored.version()));
    }
    stored.read_values(&SCHEMA)
}

fn service_in(holder: &State) -> Result<Option<Converted>> {
    // `object` is the server's view, but is null or unknown until the server has been asked.
    let name = if holder.value().field("object").is_keyed() { "object" } else { "manifest" };
    let value = holder.value().field(name);
    if !dynamic::is_service(value) {
        return Ok(None);
    }
    let Converted { state, changes } =
        dynamic::to_state(value).map_err(|error| holder.withhold_error(error.within(name)))?;

    let in_service = |mark: &Path| {
        translate_or_parent(
            Shape::Complete.schema(),
            &mark.steps().get(1..).unwrap_or_default().into(),
        )
    };
    let mut marks: Vec<_> = holder.sensitive_paths().iter().map(in_service).collect();
    if marks.iter().any(Path::is_root) {
        marks = vec![path!["metadata"], path!["spec"]];
    }
    let mut state = state.with_marks(&marks);
    if ["name", "namespace"].into_iter().any(|name| state.is_sensitive(&path!["metadata", 0, name]))
    {
        state.mark_sensitive("id")?;
    }
    Ok(Some(Converted { state, changes }))
}

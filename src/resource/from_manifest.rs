//! The state of a kind, from a manifest resource that holds it under the API's own names.

use k8s_openapi::Resource;

use super::Kind;
use crate::hashicorp::{Content, Expanded, manifest};
use crate::object::api_path::{translate, translate_or_parent};
use crate::path::path;
use crate::schema::{Attribute, Usage};
use crate::upgrade::Stored;
use crate::{Change, Converted, Path, Result, Schema, State, Step, Value};

/// The state of the object, with its unknowns and marks, or `None` if it is not of this kind.
pub(crate) fn state_of<K: Kind>(content: Content) -> Result<Option<Converted>> {
    let Content::Object(found) = content else { return Ok(None) };
    if !is_of_kind::<K::Object>(&found.object) {
        return Ok(None);
    }
    let Expanded { object, unknown, sensitive, changes, .. } = found.into_typed::<K::Object>()?;
    let schema = K::mapping().schema();

    let mut state = K::mapping().try_flatten(&object)?;
    for path in unknown.iter().filter_map(|field| translate(schema, field).ok()) {
        make_unknown(&mut state, &path);
    }
    let dropped = |change: Change| {
        let reason = format!("`{}` is not a field that is known here", change.path);
        Change::dropped(translate_or_parent(schema, &change.path), reason)
    };
    let changes = changes.into_iter().map(dropped).collect();
    Ok(Some(Converted { state: state.with_marks(&marks(schema, &sensitive)), changes }))
}

/// Another API group may have a kind of the same name. Another version is the same kind.
fn is_of_kind<T: Resource>(object: &Value) -> bool {
    fn group(api_version: &str) -> Option<&str> {
        api_version.split_once('/').map(|(group, _)| group)
    }
    let text = |name| object.field(name).as_str().unwrap_or_default();
    text("kind") == T::KIND && group(text("apiVersion")) == group(T::API_VERSION)
}

/// The state paths of the `sensitive` API fields. A mark on the whole object covers all that a
/// manifest can set.
fn marks(schema: &Schema, sensitive: &[Path]) -> Vec<Path> {
    let marks: Vec<_> = sensitive.iter().map(|field| translate_or_parent(schema, field)).collect();
    if !marks.iter().any(Path::is_root) {
        return marks;
    }
    let is_in_manifest =
        |attribute: &&Attribute| attribute.api_name.is_some() && attribute.usage != Usage::Computed;
    let attributes = schema.block().attributes().iter().filter(is_in_manifest);
    attributes.map(|attribute| path![attribute.name()]).collect()
}

/// Makes the value at `path` unknown, or else the nearest one around it that the state has.
fn make_unknown(state: &mut State, path: &Path) {
    let mut path = path.clone();
    // A list with an unknown item is unknown as a whole.
    if matches!(path.steps().last(), Some(Step::Index(_))) {
        path.pop();
    }
    while state.value().at(path.steps()).is_none() {
        path.pop();
    }
    if !path.is_root() {
        state.value_mut().replace_at(path.steps(), Value::UNKNOWN);
    }
}

/// The state that takes over from a `kubernetes_manifest`, or `None` if that holds another kind.
pub(crate) fn move_from<K: Kind>(stored: Stored<'_>) -> Result<Option<Converted>> {
    let (holder, settings) = manifest::read_holder(stored)?;
    let Some(mut moved) = state_of::<K>(manifest::content(&holder))? else { return Ok(None) };
    // An import stores no `manifest`, so nothing tells the user's keys from others'.
    let configured = holder.value().field("manifest");
    if !configured.is_null() {
        keep_configured_keys(&mut moved, configured.field("metadata"));
    }
    for (path, value) in settings {
        carry_setting(&mut moved, path, &value);
    }
    Ok(Some(moved))
}

/// The next plan would delete any other label or annotation that the state had.
fn keep_configured_keys(moved: &mut Converted, configured: &Value) {
    for name in ["annotations", "labels"] {
        let path = path!["metadata", 0, name];
        let Some(Value::Map(map)) = moved.state.value_mut().at_mut(path.steps()) else { continue };
        let is_configured = |key: &str| configured.field(name).get(key).is_some();
        for (key, _) in map.iter().filter(|(key, _)| !is_configured(key)) {
            moved.changes.push(Change::dropped(path.join(key), "it is not in the manifest"));
        }
        map.retain(|key, _| is_configured(key));
    }
    moved.state.withhold_changes(&mut moved.changes);
}

/// Of a `kubernetes_manifest`'s own settings, a kind's resource has only the timeouts.
fn carry_setting(moved: &mut Converted, path: Path, value: &Value) {
    const NOT_OURS: &str = "only kubernetes_manifest has it";
    if value.is_null() || value.is_zero() {
        return;
    }
    let timeouts = match value.items() {
        [block] if path == path!["timeouts"] => block,
        _ => return moved.changes.push(Change::dropped(path, NOT_OURS)),
    };
    for (name, timeout) in timeouts.entries().filter(|(_, timeout)| !timeout.is_null()) {
        if moved.state.set(path.join(name), timeout.clone()).is_err() {
            moved.changes.push(Change::dropped(path.join(0).join(name), NOT_OURS));
        }
    }
}

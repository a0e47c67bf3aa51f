//! The Service in a manifest resource, which holds it under the API's own names.

use k8s_openapi::api::core::v1::Service;

use super::{Shape, to_configured_hashicorp};
use crate::hashicorp::{Content, Expanded, manifest};
use crate::object::api_path::{translate, translate_or_parent};
use crate::path::path;
use crate::service::flatten;
use crate::upgrade::Stored;
use crate::{Change, Converted, Path, Result, State, Step, Value};

/// The complete state of the object, with its unknowns and marks, if it is a Service.
pub(super) fn service_in(content: Content) -> Result<Option<Converted>> {
    let Content::Object(found) = content else { return Ok(None) };
    let text = |name| found.object.field(name).as_str().unwrap_or_default();
    // Other API groups have a kind of this name too.
    if text("kind") != "Service" || text("apiVersion").contains('/') {
        return Ok(None);
    }
    let Expanded { object, unknown, sensitive, changes, .. } = found.into_typed::<Service>()?;
    let schema = Shape::Complete.schema();

    let mut state = flatten(&object);
    for path in unknown.iter().filter_map(|field| translate(schema, field).ok()) {
        make_unknown(&mut state, &path);
    }
    let mut marks: Vec<_> = sensitive.iter().map(|at| translate_or_parent(schema, at)).collect();
    if marks.iter().any(Path::is_root) {
        marks = vec![path!["metadata"], path!["spec"]];
    }
    let dropped = |change: Change| {
        let reason = format!("`{}` is not a field that is known here", change.path);
        Change::dropped(translate_or_parent(schema, &change.path), reason)
    };
    let changes = changes.into_iter().map(dropped).collect();
    Ok(Some(Converted { state: state.with_marks(&marks), changes }))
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

/// The Service of a `kubernetes_manifest` as HashiCorp's `kubernetes_service_v1` should take it
/// over, or `None` if it holds another kind.
pub(crate) fn manifest_as_hashicorp(stored: Stored<'_>) -> Result<Option<Converted>> {
    let Some(Converted { state, mut changes }) = hand_over(stored)? else { return Ok(None) };
    let narrowed = to_configured_hashicorp(&state);
    changes.extend(narrowed.changes);
    Ok(Some(Converted { state: narrowed.state, changes }))
}

/// The same in the complete shape.
pub(super) fn hand_over(stored: Stored<'_>) -> Result<Option<Converted>> {
    let (holder, settings) = manifest::read_holder(stored)?;
    let Some(mut moved) = service_in(manifest::content(&holder))? else { return Ok(None) };
    // An import stores no `manifest`, so nothing tells the user's keys from others'.
    let configured = holder.value().field("manifest");
    if !configured.is_null() {
        keep_configured_keys(&mut moved, configured.field("metadata"));
    }
    moved.state.set("wait_for_load_balancer", true)?;
    for (path, value) in settings {
        carry_setting(&mut moved, path, &value);
    }
    Ok(Some(moved))
}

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

/// Of a `kubernetes_manifest`'s own settings, a Service resource has only the timeouts.
fn carry_setting(moved: &mut Converted, path: Path, value: &Value) {
    const NOT_OURS: &str = "only kubernetes_manifest has it";
    if value.is_null() || value.is_zero() {
        return;
    }
    let ([timeouts], true) = (value.items(), path == path!["timeouts"]) else {
        moved.changes.push(Change::dropped(path, NOT_OURS));
        return;
    };
    for (name, timeout) in timeouts.entries().filter(|(_, timeout)| !timeout.is_null()) {
        if moved.state.set(path.join(name), timeout.clone()).is_err() {
            moved.changes.push(Change::dropped(path.join(0).join(name), NOT_OURS));
        }
    }
}

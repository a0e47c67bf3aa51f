//! Secrets, whose one `data` field the provider spreads over four attributes.

use super::Expanded;
use crate::path::path;
use crate::value::Text;
use crate::{Converted, Error, ErrorKind, Path, Result, Value};

pub(crate) const KIND: &str = "Secret";

/// `kubectl apply` copies the whole object, data and all, into this annotation.
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// The fields of an API tree that are sensitive whatever the marks say.
pub(super) fn sensitive_paths(object: &Value) -> Vec<Path> {
    if object.field("kind").as_str() != Some(KIND) {
        return Vec::new();
    }
    sensitive_fields().into()
}

/// The fields of a Secret that hold its data.
pub(crate) fn sensitive_fields() -> [Path; 3] {
    [path!["data"], path!["stringData"], path!["metadata", "annotations", LAST_APPLIED]]
}

/// Keeps the keys of the data, and the copy of it that a data source stores, out of sight.
pub(super) fn withhold_keys(flattened: Result<Converted>) -> Result<Converted> {
    let data = path!["data"];
    let withhold = |path: &Path| if path.starts_with(&data) { data.clone() } else { path.clone() };
    let mut converted = flattened.map_err(|error| {
        let path = withhold(error.path());
        error.at(path)
    })?;
    for change in &mut converted.changes {
        change.path = withhold(&change.path);
    }
    converted.changes.dedup();
    let copy = path!["metadata", 0, "annotations", LAST_APPLIED];
    if converted.state.value().at(copy.steps()).is_some() {
        converted.state.mark_sensitive(copy)?;
    }
    Ok(converted)
}

/// Merges `binary_data`, which is base64 already, into the object's data.
pub(super) fn add_binary_data(state: &Value, expanded: &mut Expanded) -> Result<()> {
    if is_write_only(state) {
        let message = "the data was given as write-only, so the state does not hold it";
        return Err(Error::new(ErrorKind::Lost, message).within("data"));
    }
    let binary = state.field("binary_data");
    if !binary.is_wholly_known() {
        expanded.unknown.push(path!["data"]);
    }
    let known = binary.entries().filter(|(_, value)| value.as_str().is_some());
    let entries = expanded.object.field("data").entries().chain(known);
    let data = Value::map(entries.map(|(key, value)| (key, value.clone())));
    if !data.is_zero()
        && let Value::Map(object) = &mut expanded.object
    {
        object.insert("data", data);
    }
    Ok(())
}

/// Puts each key of the data into the attribute that had it in `prior`.
pub(super) fn refresh(state: &mut Value, prior: &Value, live: &Value) {
    if is_write_only(prior) {
        state.replace_at(path!["data"].steps(), prior.field("data").clone());
        return;
    }
    let binary = prior.field("binary_data");
    if let Some(Value::Map(data)) = state.get_mut("data") {
        data.retain(|key, _| binary.get(key).is_none());
    }
    if binary.is_keyed() {
        let bytes =
            |key: &str| Text::from(live.field("data").field(key).as_str().unwrap_or_default());
        let entries = binary.entries().map(|(key, _)| (key, bytes(key)));
        state.replace_at(path!["binary_data"].steps(), Value::map(entries));
    }
}

/// Write-only data is never stored, so only its revision shows that there was some.
fn is_write_only(state: &Value) -> bool {
    let has_revision = |name| state.field(name).as_i64().is_some_and(|revision| revision > 0);
    has_revision("data_wo_revision") || has_revision("binary_data_wo_revision")
}

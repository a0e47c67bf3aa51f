//! From the live object to the state to store, and to how far it has drifted.

use k8s_openapi::Metadata;

use super::embed::with_rules;
use super::{After, Kind};
use crate::object::Drift;
use crate::path::path;
use crate::schema::{Attribute, Source};
use crate::{Path, Result, State, Value};

/// The state to store for `live`, by the rules of [`Mapping::reconcile`](crate::mapping::Mapping::reconcile).
/// The [module](super) has an example.
///
/// Only the labels and annotations that the planned or prior state has are kept. An import keeps
/// those of the object's author, as `managedFields` tells, and a data source keeps all.
///
/// # Errors
///
/// If the planned or prior state has another schema, or cannot be expanded.
pub fn reconcile<K: Kind>(live: &K::Object, after: After<'_>) -> Result<State> {
    with_rules::<K>().reconcile(live, after)
}

/// Compares a state with the live object of its name, if there is one.
///
/// Drift is whatever a refresh would change, apart from the server's bookkeeping. Labels and
/// annotations that the state lacks belong to others, since no plan would touch them.
///
/// # Errors
///
/// If the state has another schema, or cannot be expanded.
pub fn drift<K: Kind>(stored: &State, live: Option<&K::Object>) -> Result<Drift> {
    let stored = &*stored.with_schema(K::mapping().schema())?;
    let Some(live) = live else { return Ok(Drift::Gone) };
    let refreshed = reconcile::<K>(live, After::Refresh(stored))?;

    let is_only_a_request = lacks_a_default(stored);
    let is_unread = |attribute: &Attribute, value: &Value| {
        is_only_a_request && value.is_null() && attribute.source != Source::Unset
    };
    let mut drift = Drift::between(stored, &refreshed, is_unread);
    if let Some(drifted) = drift.drifted_mut() {
        drifted.foreign_keys.splice(0..0, keys_not_in::<K>(stored, live));
    }
    Ok(drift)
}

/// Whether the state was never completed by the server, which would have given it every default.
fn lacks_a_default(state: &State) -> bool {
    let mut found = false;
    state.clone().for_each_mut(|attribute, value| {
        let is_servers =
            attribute.api_name.is_some() && matches!(attribute.source, Source::Default(_));
        found |= is_servers && value.is_null();
    });
    found
}

fn keys_not_in<K: Kind>(stored: &State, live: &K::Object) -> Vec<Path> {
    let metadata = live.metadata();
    let mut found = Vec::new();
    for (name, entries) in [("annotations", &metadata.annotations), ("labels", &metadata.labels)] {
        let map = path!["metadata", 0, name];
        let owned = stored.value().at(map.steps()).unwrap_or(&Value::Null);
        let keys = entries.iter().flat_map(|entries| entries.keys());
        let foreign = keys.filter(|key| owned.field(key).is_null());
        found.extend(foreign.map(|key| stored.withhold_path(map.join(key.as_str()))));
    }
    found.dedup();
    found
}

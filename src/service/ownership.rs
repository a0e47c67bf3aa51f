//! Telling a Service's own labels and annotations from those that others have put on it.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use serde_json::Value as Json;

use super::spec::list;
use crate::Value;

/// kubectl's record of its last apply, which nobody writes by hand.
pub(super) const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// A test for the labels and annotations that were written by whoever wrote most of the spec, as
/// `managedFields` records. Without that record, `fallback` decides.
pub(super) fn authors_keys(
    metadata: &ObjectMeta,
    fallback: fn(&str) -> bool,
) -> impl Fn(&str, &str) -> bool {
    let records = list(&metadata.managed_fields)
        .iter()
        .filter_map(|entry| Some(&entry.fields_v1.as_ref()?.0));
    let share = |fields: &&Json| fields["f:spec"].as_object().map_or(0, |spec| spec.len());
    let author = records.filter(|fields| share(fields) > 0).max_by_key(share);
    move |map, key| match author {
        _ if key == LAST_APPLIED => false,
        None => fallback(key),
        Some(fields) => fields["f:metadata"][format!("f:{map}")].get(format!("f:{key}")).is_some(),
    }
}

/// Removes the labels and annotations that `keep` does not approve, given the map's name and a key.
pub(super) fn retain_keys(metadata: &mut ObjectMeta, mut keep: impl FnMut(&str, &str) -> bool) {
    for (name, map) in
        [("annotations", &mut metadata.annotations), ("labels", &mut metadata.labels)]
    {
        map.iter_mut().for_each(|map| map.retain(|key, _| keep(name, key)));
    }
}

/// A test for whether `owned` has a key. It must be asked in ascending order, as maps are walked.
pub(super) fn key_test(owned: &Value) -> impl FnMut(&str) -> bool {
    let mut keys =
        owned.entries().filter(|(_, value)| !value.is_null()).map(|(key, _)| key).peekable();
    move |key| {
        while keys.next_if(|owned| *owned < key).is_some() {}
        keys.peek() == Some(&key)
    }
}

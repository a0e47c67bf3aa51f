//! Telling a Service's own labels and annotations from those that others have put on it.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;

use super::hashicorp::is_hidden_key;
use super::spec::list;
use crate::Value;

/// kubectl's record of its last apply, which nobody writes by hand.
pub(super) const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// Keeps the keys that were written by whoever wrote the Service's type or ports, as
/// `managedFields` records. Without that record, it keeps all but those of Kubernetes itself.
pub(super) fn keep_authors_keys(metadata: &mut ObjectMeta) {
    let records = list(&metadata.managed_fields)
        .iter()
        .filter_map(|entry| Some(&entry.fields_v1.as_ref()?.0));
    let authors: Vec<_> = records
        .filter(|fields| {
            ["f:type", "f:ports"].iter().any(|field| fields["f:spec"].get(field).is_some())
        })
        .collect();
    for (field, map) in
        [("f:annotations", &mut metadata.annotations), ("f:labels", &mut metadata.labels)]
    {
        let is_authors = |key: &str| match &authors[..] {
            [] => !is_hidden_key(key),
            authors => authors
                .iter()
                .any(|fields| fields["f:metadata"][field].get(format!("f:{key}")).is_some()),
        };
        map.iter_mut().for_each(|map| map.retain(|key, _| key != LAST_APPLIED && is_authors(key)));
    }
}

/// A test for whether `owned` has a key. It must be asked in ascending order, as maps are walked.
pub(super) fn key_test(owned: &Value) -> impl FnMut(&str) -> bool {
    let mut keys = owned.entries().map(|(key, _)| key).peekable();
    move |key| {
        while keys.next_if(|owned| *owned < key).is_some() {}
        keys.peek() == Some(&key)
    }
}

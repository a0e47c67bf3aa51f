//! Telling what an object's author wrote from what others have put on it.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use serde_json::Value as Json;

use super::list;

/// kubectl's record of its last apply, which nobody writes by hand.
pub(crate) const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// The fields that were written by whoever wrote most of the object, as `managedFields` records.
/// Values that the server allocates are in nobody's record.
#[derive(Clone, Copy)]
pub(crate) struct Author<'a>(&'a Json);

impl<'a> Author<'a> {
    /// `None` if there is no record, as in an export without `--show-managed-fields`.
    pub(crate) fn of(metadata: &'a ObjectMeta) -> Option<Self> {
        let authors = Self::all(metadata).filter(|author| author.share() > 0);
        authors.max_by_key(|author| author.share())
    }

    /// Everyone who has written to the object.
    pub(crate) fn all(metadata: &'a ObjectMeta) -> impl Iterator<Item = Self> {
        list(&metadata.managed_fields)
            .iter()
            .filter_map(|entry| Some(Self(&entry.fields_v1.as_ref()?.0)))
    }

    /// How many fields they wrote of the spec, or of what another kind has in its place.
    fn share(self) -> usize {
        let parts = self.0.as_object().into_iter().flatten();
        let content = parts.filter(|(name, _)| !matches!(name.as_str(), "f:metadata" | "f:status"));
        // A part with no fields of its own, such as a Secret's `type`, counts as one.
        content.map(|(_, part)| part.as_object().map_or(0, |fields| fields.len().max(1))).sum()
    }

    /// Whether their record has this field, as `managedFields` spells its path.
    pub(crate) fn wrote(self, fields: &[&str]) -> bool {
        fields.iter().try_fold(self.0, |record, field| record.get(field)).is_some()
    }

    fn wrote_key(self, map: &str, key: &str) -> bool {
        self.wrote(&["f:metadata", &format!("f:{map}"), &format!("f:{key}")])
    }
}

/// A label or annotation, by the name of its map and its key.
pub(crate) struct Key {
    pub(crate) map: &'static str,
    pub(crate) key: String,
}

/// The key of each annotation and label, after the name of its map.
pub(crate) fn keys(metadata: &ObjectMeta) -> impl Iterator<Item = (&'static str, &str)> {
    let maps = [("annotations", &metadata.annotations), ("labels", &metadata.labels)];
    maps.into_iter()
        .flat_map(|(map, entries)| entries.iter().flatten().map(move |(key, _)| (map, &**key)))
}

/// The labels and annotations that the author did not write. With no record of who wrote what,
/// those are the keys that `is_others` picks.
pub(crate) fn keys_of_others(metadata: &ObjectMeta, is_others: fn(&str) -> bool) -> Vec<Key> {
    let author = Author::of(metadata);
    let mut found = Vec::new();
    for (map, key) in keys(metadata) {
        let by_another = match author {
            Some(author) => !author.wrote_key(map, key),
            None => is_others(key),
        };
        if by_another || key == LAST_APPLIED {
            found.push(Key { map, key: key.to_owned() });
        }
    }
    found
}

impl Key {
    pub(crate) fn remove_from(&self, metadata: &mut ObjectMeta) {
        let map =
            if self.map == "labels" { &mut metadata.labels } else { &mut metadata.annotations };
        if let Some(map) = map {
            map.remove(&self.key);
        }
    }
}

/// The metadata that a person would write: without what the server and kubectl have added.
pub(crate) fn as_written(metadata: ObjectMeta) -> ObjectMeta {
    let ObjectMeta { mut annotations, generate_name, labels, name, namespace, .. } = metadata;
    if let Some(annotations) = &mut annotations {
        annotations.remove(LAST_APPLIED);
    }
    ObjectMeta {
        annotations: annotations.filter(|annotations| !annotations.is_empty()),
        // The server ignores the prefix once there is a name.
        generate_name: generate_name.filter(|_| name.is_none()),
        labels,
        name,
        namespace,
        ..ObjectMeta::default()
    }
}

//! The field table of the metadata that every object has.

use std::sync::LazyLock;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::{ObjectMeta, OwnerReference};

use super::{DEFAULT_NAMESPACE, Object, Timestamp, text};
use crate::mapping::{Field, List, MapOf, Mapping, OmitEmpty, One, Optional, Scalar, field};
use crate::schema::{Attribute, Source, Usage};
use crate::value::Text;
use crate::{Type, Value};

/// The mapping of the metadata of an object in a namespace.
pub fn metadata_mapping() -> &'static Mapping<ObjectMeta> {
    static MAPPING: LazyLock<Mapping<ObjectMeta>> = LazyLock::new(|| {
        let namespace = field!(ObjectMeta.namespace, "namespace", OmitEmpty(Scalar))
            .default_value(DEFAULT_NAMESPACE)
            .replaces()
            .describe("The namespace that the object is in.");
        Mapping::new(metadata().into_iter().chain([namespace]))
    });
    &MAPPING
}

/// The `metadata` block and the `id` of an object.
pub(crate) fn common_fields<T: Object>() -> [Field<T>; 2] {
    let (mapping, id_parts): (_, &[_]) = if T::is_namespaced() {
        (metadata_mapping().clone(), &["metadata.name", "metadata.namespace"])
    } else {
        (Mapping::new(metadata()), &["metadata.name"])
    };
    [
        Field::new("metadata", One(mapping), T::metadata, T::metadata_mut)
            .block()
            .describe("What the object is called, and what is attached to it."),
        Field::derived(Attribute::new("id", Type::String, Usage::Computed), id_of::<T>)
            .source(Source::Derived)
            .made_from(id_parts)
            .describe("The namespace and name, joined by a slash."),
    ]
}

/// The `metadata` block of a data source, which finds its object by name.
pub(crate) fn as_arguments(metadata: Attribute) -> Attribute {
    let as_argument = |mut attribute: Attribute| {
        match attribute.name() {
            "name" => {
                attribute.usage = Usage::Required;
                attribute.default = None;
            }
            "generate_name" => attribute.usage = Usage::Computed,
            _ => {}
        }
        Some(attribute)
    };
    metadata.edit_nested(|nested| nested.block = nested.block.filter_map(as_argument))
}

/// Unlike [`Id`](super::Id), the attribute assumes no namespace, so that flattening invents nothing.
fn id_of<T: Object>(object: &T) -> Value {
    let metadata = object.metadata();
    match (text(&metadata.namespace), text(&metadata.name)) {
        (_, Some(name)) if !T::is_namespaced() => name.into(),
        (Some(namespace), Some(name)) => Text::concat(&[namespace, "/", name]).into(),
        _ => Value::Null,
    }
}

fn metadata() -> Vec<Field<ObjectMeta>> {
    vec![
        field!(ObjectMeta.annotations, "annotations", OmitEmpty(MapOf(Scalar)))
            .source(Source::Unset)
            .shared()
            .describe(
                "Free-form notes for tools and controllers. Keys that others add are left alone.",
            ),
        field!(ObjectMeta.creation_timestamp, "creation_timestamp", Optional(Timestamp))
            .api("creationTimestamp")
            .computed()
            .describe("When the server created the object."),
        field!(
            ObjectMeta.deletion_grace_period_seconds,
            "deletion_grace_period_seconds",
            Optional(Scalar)
        )
        .api("deletionGracePeriodSeconds")
        .computed()
        .source(Source::Unset)
        .describe("The seconds of grace that a requested deletion was given."),
        field!(ObjectMeta.deletion_timestamp, "deletion_timestamp", Optional(Timestamp))
            .api("deletionTimestamp")
            .computed()
            .source(Source::Unset)
            .describe("When deletion is due, once it has been requested."),
        field!(ObjectMeta.finalizers, "finalizers", OmitEmpty(List(Scalar)))
            .source(Source::Observed)
            .shared()
            .describe("Clean-up that controllers must finish before the object disappears."),
        // It matters only while there is no `name`.
        field!(ObjectMeta.generate_name, "generate_name", OmitEmpty(Scalar))
            .api("generateName")
            .source(Source::Unset)
            .replaces()
            .by_rule()
            .describe("A prefix from which the server makes up a name, if `name` is unset."),
        field!(ObjectMeta.generation, "generation", OmitEmpty(Scalar))
            .source(Source::Revised)
            .describe("A counter of changes to the spec, which the server keeps for some kinds."),
        field!(ObjectMeta.labels, "labels", OmitEmpty(MapOf(Scalar)))
            .source(Source::Unset)
            .shared()
            .describe(
                "Tags by which the object can be selected. Keys that others add are left alone.",
            ),
        field!(ObjectMeta.name, "name", OmitEmpty(Scalar))
            .default("made from `generate_name`")
            .made_from(&["generate_name"])
            .replaces()
            .describe("The object's name."),
        // No update of ours gives an object another owner.
        field!(ObjectMeta.owner_references, "owner_references", OmitEmpty(List(owner_reference())))
            .api("ownerReferences")
            .source(Source::Observed)
            .by_rule()
            .shared()
            .describe("The objects whose deletion also deletes this one."),
        field!(ObjectMeta.resource_version, "resource_version", OmitEmpty(Scalar))
            .api("resourceVersion")
            .source(Source::Revised)
            .describe("An opaque token that changes with every write."),
        field!(ObjectMeta.uid, "uid", OmitEmpty(Scalar))
            .computed()
            .describe("Tells this object from any other that has had, or will have, its name."),
    ]
}

fn owner_reference() -> Mapping<OwnerReference> {
    Mapping::new([
        field!(OwnerReference.api_version, "api_version", Scalar)
            .api("apiVersion")
            .describe("The owner's API group and version."),
        field!(OwnerReference.block_owner_deletion, "block_owner_deletion", Optional(Scalar))
            .api("blockOwnerDeletion")
            .describe("Whether deleting the owner in the foreground waits for this object."),
        field!(OwnerReference.controller, "controller", Optional(Scalar))
            .describe("Whether this is the owner that manages the object."),
        field!(OwnerReference.kind, "kind", Scalar).describe("The owner's kind."),
        field!(OwnerReference.name, "name", Scalar).describe("The owner's name."),
        field!(OwnerReference.uid, "uid", Scalar).describe("The owner's uid."),
    ])
}

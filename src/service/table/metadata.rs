use k8s_openapi::apimachinery::pkg::apis::meta::v1::{ObjectMeta, OwnerReference};

use super::ZERO_OR_UNSET;
use super::convert::Timestamp;
use crate::mapping::{List, MapOf, Mapping, OmitEmpty, Optional, Scalar, field};

pub(super) fn metadata() -> Mapping<ObjectMeta> {
    Mapping::new([
        field!(ObjectMeta.annotations, "annotations", OmitEmpty(MapOf(Scalar)))
            .usage(ZERO_OR_UNSET)
            .describe("Free-form notes for tools and controllers. Keys that others add are left alone."),
        field!(ObjectMeta.creation_timestamp, "creation_timestamp", Optional(Timestamp))
            .api("creationTimestamp")
            .computed()
            .describe("When the server created the Service."),
        field!(ObjectMeta.deletion_grace_period_seconds, "deletion_grace_period_seconds", Optional(Scalar))
            .api("deletionGracePeriodSeconds")
            .computed()
            .describe("The seconds of grace that a requested deletion was given."),
        field!(ObjectMeta.deletion_timestamp, "deletion_timestamp", Optional(Timestamp))
            .api("deletionTimestamp")
            .computed()
            .describe("When deletion is due, once it has been requested."),
        field!(ObjectMeta.finalizers, "finalizers", OmitEmpty(List(Scalar)))
            .computed()
            .describe("Clean-up that controllers must finish before the Service disappears."),
        field!(ObjectMeta.generate_name, "generate_name", OmitEmpty(Scalar))
            .api("generateName")
            .usage(ZERO_OR_UNSET)
            .describe("A prefix from which the server makes up a name, if `name` is unset."),
        field!(ObjectMeta.generation, "generation", OmitEmpty(Scalar))
            .computed()
            .describe("A counter of changes to the spec, which today's servers do not keep for Services."),
        field!(ObjectMeta.labels, "labels", OmitEmpty(MapOf(Scalar)))
            .usage(ZERO_OR_UNSET)
            .describe("Tags by which the Service can be selected. Keys that others add are left alone."),
        field!(ObjectMeta.name, "name", OmitEmpty(Scalar))
            .default("made from `generate_name`")
            .describe("The Service's name, which is also its DNS label. Changing it replaces the Service."),
        field!(ObjectMeta.namespace, "namespace", OmitEmpty(Scalar))
            .default("`default`")
            .describe("The namespace that the Service is in. Changing it replaces the Service."),
        field!(ObjectMeta.owner_references, "owner_references", OmitEmpty(List(owner_reference())))
            .api("ownerReferences")
            .computed()
            .describe("The objects whose deletion also deletes the Service."),
        field!(ObjectMeta.resource_version, "resource_version", OmitEmpty(Scalar))
            .api("resourceVersion")
            .computed()
            .describe("An opaque token that changes with every write."),
        field!(ObjectMeta.uid, "uid", OmitEmpty(Scalar))
            .computed()
            .describe("Tells this Service from any other that has had, or will have, its name."),
    ])
}

fn owner_reference() -> Mapping<OwnerReference> {
    Mapping::new([
        field!(OwnerReference.api_version, "api_version", Scalar)
            .api("apiVersion")
            .describe("The owner's API group and version."),
        field!(OwnerReference.block_owner_deletion, "block_owner_deletion", Optional(Scalar))
            .api("blockOwnerDeletion")
            .describe("Whether deleting the owner in the foreground waits for the Service."),
        field!(OwnerReference.controller, "controller", Optional(Scalar))
            .describe("Whether this is the owner that manages the Service."),
        field!(OwnerReference.kind, "kind", Scalar).describe("The owner's kind."),
        field!(OwnerReference.name, "name", Scalar).describe("The owner's name."),
        field!(OwnerReference.uid, "uid", Scalar).describe("The owner's uid."),
    ])
}

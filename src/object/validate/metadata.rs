//! The rules for metadata.

use std::collections::BTreeMap;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::{ObjectMeta, OwnerReference};

use super::Findings;
use super::names::{ANNOTATION_KEY, DNS_LABEL, LABEL_VALUE, QUALIFIED_NAME};
use crate::Path;
use crate::object::{Object, list};
use crate::path::path;

const MAX_ANNOTATION_BYTES: usize = 256 << 10;

/// The server cuts a prefix to this many bytes, to leave room for five random characters.
const MAX_PREFIX: usize = 58;

pub(crate) fn in_metadata(name: &str) -> Path {
    path!["metadata", 0, name]
}

impl Findings<'_> {
    /// Checks what the server demands of any object's metadata. The form of the name is left out,
    /// since each kind has its own.
    pub fn check_metadata<T: Object>(&mut self, object: &T) {
        let metadata = object.metadata();
        let is_nameless = metadata.name.is_none() && metadata.generate_name.is_none();
        if is_nameless && self.knows(&in_metadata("generate_name")) {
            let cause = format!("the {} needs a name", T::KIND);
            self.error(in_metadata("name"), cause, "set `name` or `generate_name`");
        }
        check(self, metadata);
    }
}

fn check(findings: &mut Findings<'_>, metadata: &ObjectMeta) {
    if let Some(namespace) = &metadata.namespace {
        findings.require(&DNS_LABEL, || in_metadata("namespace"), namespace);
    }
    if let Some(generation) = metadata.generation.filter(|generation| *generation < 0) {
        findings.invalid(in_metadata("generation"), generation, "is negative", "leave it out");
    }
    labels(findings, &in_metadata("labels"), &metadata.labels);
    metadata.annotations.iter().for_each(|map| annotations(findings, map));
    finalizers(findings, list(&metadata.finalizers));
    owners(findings, list(&metadata.owner_references));
}

/// Checks the name and its prefix, for a kind whose names are DNS labels.
pub(crate) fn dns_label_name(findings: &mut Findings<'_>, metadata: &ObjectMeta) {
    if let Some(prefix) = &metadata.generate_name {
        if !is_prefix(prefix) {
            findings.invalid(
                in_metadata("generate_name"),
                prefix,
                "is not the start of a DNS label",
                DNS_LABEL.fix,
            );
        }
        let generated = format!("{}a", &prefix[..prefix.floor_char_boundary(MAX_PREFIX)]);
        if metadata.name.is_none() && !(DNS_LABEL.accepts)(&generated) {
            findings.error(
                in_metadata("name"),
                "no valid name can be made from `generate_name`",
                DNS_LABEL.fix,
            );
        }
    }
    if let Some(name) = &metadata.name {
        findings.require(&DNS_LABEL, || in_metadata("name"), name);
    }
}

/// The server lets a prefix end in a hyphen by replacing its last two bytes with a letter.
fn is_prefix(prefix: &str) -> bool {
    let start = prefix.len().checked_sub(2).and_then(|length| prefix.get(..length));
    match start.filter(|_| prefix.ends_with('-')) {
        Some(start) => (DNS_LABEL.accepts)(&format!("{start}a")),
        None => (DNS_LABEL.accepts)(prefix),
    }
}

/// No update may change what identifies an object. What it leaves out stays as it is.
pub(crate) fn same_identity<T: Object>(findings: &mut Findings<'_>, old: &T, new: &T) {
    let (old, new) = (old.metadata(), new.metadata());
    for (name, old, new) in [
        ("name", &old.name, &new.name),
        ("namespace", &old.namespace, &new.namespace),
        ("uid", &old.uid, &new.uid),
    ] {
        if old.is_some() && new.is_some() && old != new {
            let fix = format!("replace the {}", T::KIND);
            findings.error(in_metadata(name), "it cannot change", fix);
        }
    }
}

pub(crate) fn labels(
    findings: &mut Findings<'_>,
    path: &Path,
    labels: &Option<BTreeMap<String, String>>,
) {
    for (key, value) in labels.iter().flatten() {
        findings.require(&QUALIFIED_NAME, || path.join(key.as_str()), key);
        findings.require(&LABEL_VALUE, || path.join(key.as_str()), value);
    }
}

fn annotations(findings: &mut Findings<'_>, annotations: &BTreeMap<String, String>) {
    let at = |key: &str| in_metadata("annotations").join(key);
    annotations.keys().for_each(|key| findings.require(&ANNOTATION_KEY, || at(key), key));
    let bytes: usize = annotations.iter().map(|(key, value)| key.len() + value.len()).sum();
    if bytes > MAX_ANNOTATION_BYTES {
        findings.error(
            in_metadata("annotations"),
            "the annotations add up to more than 256 KiB",
            "keep large data elsewhere",
        );
    }
}

fn finalizers(findings: &mut Findings<'_>, finalizers: &[String]) {
    for (i, finalizer) in finalizers.iter().enumerate() {
        let at = || in_metadata("finalizers").join(i);
        findings.require(&QUALIFIED_NAME, at, finalizer);
        let is_standard =
            matches!(finalizer.as_str(), "kubernetes" | "orphan" | "foregroundDeletion");
        if !is_standard && !finalizer.contains('/') {
            findings.invalid(
                at(),
                finalizer,
                "is not a standard finalizer",
                "put a domain and `/` before it",
            );
        }
    }
    let has = |name| finalizers.iter().any(|finalizer| finalizer == name);
    if has("orphan") && has("foregroundDeletion") {
        findings.error(
            in_metadata("finalizers"),
            "`orphan` and `foregroundDeletion` contradict each other",
            "keep one",
        );
    }
}

fn owners(findings: &mut Findings<'_>, owners: &[OwnerReference]) {
    for (i, owner) in owners.iter().enumerate() {
        let at = in_metadata("owner_references").join(i);
        for (name, value) in [
            ("api_version", version_in(&owner.api_version)),
            ("kind", &owner.kind),
            ("name", &owner.name),
            ("uid", &owner.uid),
        ] {
            if value.is_empty() {
                findings.error(
                    at.join(name),
                    format!("the owner has no valid `{name}`"),
                    "copy it from the owner",
                );
            }
        }
        if owner.kind == "Event" && matches!(&owner.api_version[..], "v1" | "/v1") {
            findings.error(at, "an Event cannot be an owner", "remove the reference");
        }
    }
    if owners.iter().filter(|owner| owner.controller == Some(true)).count() > 1 {
        findings.error(
            in_metadata("owner_references"),
            "several owners are the controller",
            "set `controller` on one only",
        );
    }
}

/// The version in `version` or `group/version`. Any other text has none.
fn version_in(api_version: &str) -> &str {
    match api_version.split_once('/') {
        None => api_version,
        Some((_, rest)) if rest.contains('/') => "",
        Some((_, version)) => version,
    }
}

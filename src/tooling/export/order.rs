//! The order in which objects can be created.

use crate::Value;
use crate::hashicorp::manifest::is_built_in;

/// Each stage's kinds need only those of the stages before it.
const FIRST: &[&[&str]] = &[
    &["Namespace"],
    &["CustomResourceDefinition"],
    // Admission looks these up, and a policy should stand before the first pod does.
    &["IngressClass", "NetworkPolicy", "PriorityClass", "RuntimeClass", "StorageClass"],
    &["CSIDriver", "ServiceAccount"],
    &["ConfigMap", "PersistentVolume", "Secret"],
    // Only who holds a role's rights may bind it before it exists.
    &["ClusterRole", "Role"],
    &["ClusterRoleBinding", "PersistentVolumeClaim", "RoleBinding", "Service"],
    &["Pod"],
    // These refuse or alter the kinds above, which may be older than they are. They must still
    // precede the workloads, whose pods they are meant for.
    &["LimitRange", "ResourceQuota"],
];

/// These send requests to a server that may not run yet, or refuse what comes after them.
const LAST: &[&str] = &[
    "APIService",
    "MutatingAdmissionPolicyBinding",
    "MutatingWebhookConfiguration",
    "ValidatingAdmissionPolicyBinding",
    "ValidatingWebhookConfiguration",
];

/// After the first stages come the other built-in kinds, the custom ones, and the last.
const OTHERS: usize = FIRST.len();
const CUSTOM: usize = OTHERS + 1;
pub(super) const STAGES: usize = CUSTOM + 2;

/// The stage in which `object` is created, from 0.
pub(super) fn stage(object: &Value) -> usize {
    let text = |name| object.field(name).as_str().unwrap_or_default();
    let kind = text("kind");
    if !is_built_in(text("apiVersion")) {
        return CUSTOM;
    }
    if LAST.contains(&kind) {
        return STAGES - 1;
    }
    FIRST.iter().position(|kinds| kinds.contains(&kind)).unwrap_or(OTHERS)
}

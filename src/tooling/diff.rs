//! The diff of a planned change, without the secrets that Kubernetes resources leave unmarked.

use super::{Content, read_object};
use crate::hashicorp::secret;
use crate::object::ownership::LAST_APPLIED;
use crate::path::path;
use crate::plan::Diff;
use crate::statefile::{Instance, PlannedChange};
use crate::{Path, Result, Value};

/// How a planned change alters the attributes of an instance of any provider. It needs no schema.
///
/// It withholds what either side marks, a Secret's data whether it is marked or not, and the
/// copies of those in other attributes and in kubectl's last-applied annotation. Like `terraform
/// plan`, it shows any other secret that neither the configuration nor the provider marks.
///
/// ```
/// use k8s_tfstate::{statefile::StateFile, tooling};
///
/// let plan = StateFile::parse(r#"{"format_version": "1.2", "resource_changes": [{
///     "mode": "managed", "type": "kubernetes_manifest", "name": "login", "change": {
///         "actions": ["update"],
///         "before": {"manifest": {"kind": "Secret", "stringData": {"password": "old"}}},
///         "after": {"manifest": {"kind": "Secret", "stringData": {"password": "new"}}}
/// }}]}"#)?;
/// let diff = tooling::diff(&plan.changes()?[0])?;
/// assert_eq!(diff.differences()[0].to_string(), "~ manifest.stringData = (sensitive value) -> (sensitive value)");
/// # Ok::<(), k8s_tfstate::Error>(())
/// ```
///
/// # Errors
///
/// As [`Instance::read_untyped`].
pub fn diff(change: &PlannedChange<'_>) -> Result<Diff> {
    change.diff_withholding(unmarked_secrets)
}

/// The paths at which the attributes of `instance` may hold a Secret's data, or kubectl's copy of a
/// sensitive value.
pub(super) fn unmarked_secrets(instance: &Instance<'_>, attributes: &Value) -> Vec<Path> {
    let mut paths = Vec::new();
    find_secrets(attributes, &mut Path::root(), &mut paths);

    let type_name = instance.address().type_name();
    if type_name.starts_with("kubernetes_secret") {
        paths.extend([path!["data"], path!["binary_data"]]);
    }
    if type_name == "kubectl_manifest" {
        paths.extend([
            path!["yaml_body"],
            path!["yaml_incluster"],
            path!["live_manifest_incluster"],
        ]);
        // The provider hides a Secret's data here only until `sensitive_fields` names other fields.
        let is_harmless = matches!(read_object(instance), Ok(Content::Object(found))
            if found.object.field("kind").as_str() != Some(secret::KIND));
        if !is_harmless {
            paths.push(path!["yaml_body_parsed"]);
        }
    }
    paths
}

/// Finds Secrets at any depth, since lists of objects and custom resources hold them too.
fn find_secrets(value: &Value, path: &mut Path, found: &mut Vec<Path>) {
    let kind = value.field("kind");
    if kind.is_unknown() || kind.as_str() == Some(secret::KIND) {
        found.extend(secret::sensitive_fields().map(|field| path.concat(field.steps())));
    }
    // This copy of the whole object has whatever is marked in the object.
    if value.get(LAST_APPLIED).is_some() {
        found.push(path.join(LAST_APPLIED));
    }
    for (step, child) in value.children() {
        path.push(step);
        find_secrets(child, path, found);
        path.pop();
    }
}

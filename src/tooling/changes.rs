//! What a plan does to a Kubernetes object.

use k8s_openapi::Resource;
use serde::de::DeserializeOwned;

use super::{Expanded, read_as};
use crate::statefile::{Instance, PlannedChange};
use crate::{Path, Result, ToPath};

/// One object before and after a planned change.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ObjectChange<T> {
    /// The object as it is now, unless it is new.
    pub before: Option<Expanded<T>>,
    /// The object as it will be, less its unknown fields, unless it goes.
    pub after: Option<Expanded<T>>,
}

impl<T> ObjectChange<T> {
    /// Whether any part of an API field, such as `spec.type`, is not known until apply. The object
    /// then lacks that part, so a policy must ask this before it trusts an unset field.
    ///
    /// # Errors
    ///
    /// If the text is not a path.
    pub fn is_unknown(&self, field: impl ToPath) -> Result<bool> {
        let field = field.to_path()?;
        let mut unknown = self.after.iter().flat_map(|after| &after.unknown);
        Ok(unknown.any(|path| path.starts_with(&field) || field.starts_with(path)))
    }
}

/// The `T` on each side of a planned change. A side that holds something else is `None`.
///
/// A `kubernetes_manifest` plans as unknown every field that its `manifest` leaves out. Here those
/// are unset, and a field is unknown only if the configured value is.
///
/// ```
/// use k8s_openapi::api::core::v1::Service;
/// use k8s_tfstate::{statefile::StateFile, tooling::read_change};
///
/// let plan = StateFile::parse(r#"{"format_version": "1.2", "resource_changes": [{
///     "mode": "managed", "type": "kubernetes_service_v1", "name": "web", "change": {
///         "actions": ["update"], "before": {"spec": [{"type": "ClusterIP"}]},
///         "after": {"spec": [{}]}, "after_unknown": {"spec": [{"type": true}]}
/// }}]}"#)?;
/// let web = read_change::<Service>(&plan.changes()?[0])?;
/// assert!(web.is_unknown("spec.type")?);
/// assert_eq!(web.before.unwrap().object.spec.unwrap().type_.unwrap(), "ClusterIP");
/// # Ok::<(), k8s_tfstate::Error>(())
/// ```
///
/// # Errors
///
/// As [`read_as`], for either side. So a manifest whose kind is not known until apply is an error.
pub fn read_change<T: Resource + DeserializeOwned>(
    change: &PlannedChange<'_>,
) -> Result<ObjectChange<T>> {
    let read = |side: &Option<Instance<'_>>| side.as_ref().map_or(Ok(None), read_as);
    let (before, mut after) = (read(&change.before)?, read(&change.after)?);
    if change.address.type_name() == "kubernetes_manifest"
        && let (Some(instance), Some(after)) = (&change.after, &mut after)
    {
        after.unknown = unknown_in_manifest(instance, after)?;
    }
    Ok(ObjectChange { before, after })
}

fn unknown_in_manifest<T>(instance: &Instance<'_>, object: &Expanded<T>) -> Result<Vec<Path>> {
    let state = instance.read_untyped()?;
    let unknown = state.value().field("manifest").leaves().filter(|(_, leaf)| leaf.is_unknown());
    let mut paths: Vec<_> = unknown.map(|(path, _)| object.withhold_path(&path)).collect();
    paths.dedup();
    Ok(paths)
}

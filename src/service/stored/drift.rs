//! Comparing a Service with its state, as the provider that wrote the state would.

use k8s_openapi::api::core::v1::Service;

use super::{Shape, to_complete};
use crate::object::{Drift, ownership};
use crate::schema::{Attribute, Place, Usage};
use crate::service::{ServiceKind, flatten};
use crate::{Converted, Result, State, Type, Value, resource};

/// Compares a state of any shape with the live Service of its name, if there is one.
///
/// Null against empty, zero values, other spellings of one value and `resource_version` are not
/// drift. Under HashiCorp's shapes a label or annotation that was added is drift, unless the
/// provider hides it. Under the complete shapes it belongs to whoever added it.
///
/// ```
/// use k8s_openapi::api::core::v1::Service;
/// use k8s_tfstate::service::{drift, flatten};
///
/// let mut live: Service = serde_json::from_str(r#"{"spec": {"selector": {"app": "web"}}}"#)?;
/// let stored = flatten(&live);
/// assert!(!drift(&stored, Some(&live))?.has_drifted());
///
/// live.spec.as_mut().unwrap().selector = None;
/// assert_eq!(drift(&stored, Some(&live))?.to_string(), "changed\n  - spec[0].selector.app = \"web\" -> null");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// If the state is not of a Service, or cannot be expanded.
pub fn drift(stored: &State, live: Option<&Service>) -> Result<Drift> {
    let shape = Shape::of(stored)?;
    if !shape.is_hashicorp() {
        return resource::drift::<ServiceKind>(&*to_complete(stored)?, live);
    }
    let stored = &*stored.with_schema(shape.schema())?;
    let Some(live) = live else {
        // HashiCorp's data source stores this when it finds nothing.
        let was_never_found =
            shape == Shape::HashicorpData && stored.value().field("spec").is_null();
        return Ok(if was_never_found {
            Drift::between(stored, stored, |_, _| false)
        } else {
            Drift::Gone
        });
    };
    let mut live = live.clone();
    let mut foreign_keys = Vec::new();
    for (name, map) in
        [("annotations", &mut live.metadata.annotations), ("labels", &mut live.metadata.labels)]
    {
        let path = crate::path::path!["metadata", 0, name];
        let owned = stored.value().at(path.steps()).unwrap_or(&Value::Null);
        let keys: Vec<_> = map.iter().flat_map(|map| map.keys().cloned()).collect();
        for key in keys {
            if shape == Shape::Hashicorp
                && (ownership::is_hidden_key(&key)
                    || stored.get("spec.ip_families").is_ok_and(|value| value.is_null())
                        && key.contains("kubernetes.io/"))
                && owned.get(&key).is_none()
            {
                map.as_mut().map(|map| map.remove(&key));
                foreign_keys.push(stored.withhold_path(path.join(key.as_str())));
            }
        }
    }
    let Converted { state: refreshed, changes } =
        shape.hashicorp_type().narrow(&flatten(&live), crate::hashicorp::HiddenKeys::Keep, &shape);
    let is_unread = |attribute: &Attribute, value: &Value| {
        value.is_null() && !matches!(attribute.ty(), Type::Map(_) | Type::Set(_))
            || attribute.name() == "session_affinity_config"
                && value.is_zero()
                && stored.get_str("spec.session_affinity") == Ok(Some("ClientIP"))
    };
    let mut drift = Drift::between(stored, &refreshed.with_marks_of(stored), is_unread);
    if let Some(drifted) = drift.drifted_mut() {
        drifted.foreign_keys = foreign_keys;
        let is_configurable = |path: &crate::Path| {
            Place::root(Shape::Complete.schema())
                .at(path.steps())
                .attribute
                .is_some_and(|attribute| attribute.usage != Usage::Computed)
        };
        drifted
            .not_stored
            .extend(changes.into_iter().map(|change| change.path).filter(is_configurable));
    }
    Ok(drift)
}

//! Comparing a Service with its state, as the provider that wrote the state would.

use k8s_openapi::api::core::v1::Service;

use super::{Shape, to_complete};
use crate::object::Drift;
use crate::service::ServiceKind;
use crate::{Result, State, hashicorp, resource};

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
    if Shape::of(stored)?.is_hashicorp() {
        return hashicorp::drift(stored, live);
    }
    resource::drift::<ServiceKind>(&*to_complete(stored)?, live)
}

//! Kubernetes Services: the only part of the crate that knows Kubernetes.
//!
//! | To | Call |
//! |---|---|
//! | convert | [`flatten`], [`expand`], [`expand_partial`], [`Shape::convert`], [`normalize`] |
//! | read files | [`read_manifests`], [`read_instance`] |
//! | upgrade | [`Shape::upgrade`], [`move_state`], [`upgrade_file`] |
//! | ask what the server will say | [`with_defaults`], [`validate`], [`validate_config`], [`diagnose`] |
//! | serve a resource | [`plan`], [`request`], [`patch`], [`reconcile`], [`wait_timeout`], [`Readiness`] |
//! | build tooling | [`drift`], [`configuration`], [`clean_manifest`], [`adopt`] |

mod adopt;
mod api_path;
mod configuration;
mod defaults;
mod diagnose;
mod drift;
pub mod dynamic;
mod hashicorp;
mod id;
mod instance;
mod ip;
mod manifest;
mod manifest_resource;
mod normalize;
mod ownership;
mod partial;
mod patch;
mod plan;
mod readiness;
mod reconcile;
mod shape;
mod spec;
mod table;
mod upgrade;
mod validate;
mod wait;

use k8s_openapi::api::core::v1::Service;

pub use self::adopt::{Adoption, adopt};
pub use self::api_path::{from_api_path, to_api_path};
pub use self::configuration::{Allocated, clean_manifest, configuration};
pub use self::defaults::with_defaults;
pub use self::diagnose::{diagnose, diagnose_any};
pub use self::drift::{Drift, Drifted, drift};
pub use self::id::Id;
pub use self::instance::{read_instance, upgrade_file};
pub use self::manifest::{Manifest, read_manifests};
pub use self::normalize::normalize;
pub use self::partial::{Partial, expand_partial};
pub use self::patch::{patch, request};
pub use self::plan::plan;
pub use self::readiness::{Ingress, Readiness};
pub use self::reconcile::{After, reconcile};
pub use self::shape::Shape;
pub use self::table::{metadata_mapping, spec_mapping, status_mapping};
pub use self::upgrade::move_state;
pub use self::validate::{validate, validate_config, validate_status, validate_update};
pub use self::wait::{explain_pending, wait_timeout};
use crate::{Result, State};

/// The resource type that today's providers serve a Service as.
pub const TYPE_NAME: &str = "kubernetes_service_v1";

/// The state of a Service, in the [complete](Shape::Complete) shape.
///
/// ```
/// use k8s_openapi::api::core::v1::Service;
/// use k8s_tfstate::service;
///
/// let web: Service = serde_json::from_str(r#"{"spec": {"ports": [{"port": 80}]}}"#)?;
/// let state = service::flatten(&web);
/// assert_eq!(state.get_i64("spec.0.port.0.port")?, Some(80));
/// assert_eq!(service::expand(&state)?, web);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn flatten(service: &Service) -> State {
    State::trusted(Shape::Complete.schema(), table::service_mapping().flatten_object(service))
}

/// The Service that a state of any [`Shape`] describes, with sensitive values in the clear. It is
/// always [normalized](normalize).
///
/// # Errors
///
/// If a value is unknown or out of range, a required one is null, or a block that holds one item
/// has several. [`expand_partial`] reads past unknowns.
pub fn expand(state: &State) -> Result<Service> {
    let mapping = table::service_mapping();
    if Shape::of(state)?.is_hashicorp() {
        let mut state = state.clone();
        hashicorp::lift(&mut state, |_| true);
        return mapping.expand(&state);
    }
    mapping.expand(state)
}

//! The state that hashicorp/kubernetes 3.x stores, for every kind that it has a type for.
//!
//! ```
//! use k8s_openapi::api::apps::v1::Deployment;
//! use k8s_tfstate::hashicorp;
//!
//! let web: Deployment = serde_json::from_str(r#"{
//!     "metadata": {"name": "web"},
//!     "spec": {"template": {"spec": {"containers": [{"name": "app", "image": "web:1"}]}}}
//! }"#)?;
//!
//! let state = hashicorp::flatten(&web)?.state;
//! assert_eq!(state.get_str("spec.template.spec.container[0].image")?, Some("web:1"));
//!
//! let back = hashicorp::expand::<Deployment>(&state)?;
//! assert_eq!(back.object.metadata, web.metadata);
//! // The provider stores `false` for this field whether it was false or unset.
//! assert_eq!(back.ambiguous[0].to_string(), "spec.template.spec.automountServiceAccountToken");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`ResourceType`] is the catalogue of the provider's types. It leaves out TokenRequest,
//! CertificateSigningRequest and ValidatingAdmissionPolicy.

mod autoscaler;
mod catalogue;
mod complete;
pub(crate) mod drift;
mod exceptions;
mod expand;
mod expanded;
mod file;
mod flatten;
mod history;
mod instance;
#[cfg(feature = "yaml")]
mod kubectl;
mod layout;
pub(crate) mod manifest;
pub(crate) mod manifest_plan;
mod marks;
mod scalar;
pub(crate) mod secret;
mod table;

use k8s_openapi::Resource;
use serde::{Serialize, de::DeserializeOwned};

pub use self::catalogue::{ResourceType, Twin};
pub(crate) use self::complete::{Bridge, HiddenKeys, Zeros};
pub use self::drift::{IgnoredKeys, drift, drift_tree};
pub(crate) use self::exceptions::is_hidden_key;
pub use self::expanded::Expanded;
pub use self::file::upgrade_file;
pub(crate) use self::instance::found_nothing;
pub use self::instance::{Content, NoObject, read_object, read_state};
use crate::object::tree::{from_tree, to_tree};
use crate::{Converted, Error, ErrorKind, Result, State, Value};

/// The state that the provider stores when it imports `object`, as its newest resource type for
/// that kind. The changes name, by its API path, each field that the state does not hold.
///
/// `object` is a type of `k8s-openapi`, or anything else that serializes as one. For an API tree
/// use [`flatten_tree`], and for a data source [`ResourceType::flatten`].
///
/// ```
/// let state = k8s_tfstate::hashicorp::flatten(&serde_json::json!({
///     "apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "shop", "finalizers": ["x"]}
/// }))?;
/// assert_eq!(state.state.get_str("id")?, Some("shop"));
/// assert_eq!(state.changes[0].path.to_string(), "metadata.finalizers");
/// # Ok::<(), k8s_tfstate::Error>(())
/// ```
///
/// # Errors
///
/// If the provider has no type for the kind, or a field has the wrong type.
pub fn flatten(object: &impl Serialize) -> Result<Converted> {
    flatten_tree(&to_tree(object)?)
}

/// Like [`flatten()`], for an API tree, such as that of a manifest.
///
/// ```
/// use k8s_tfstate::{hashicorp, object::read_manifests};
///
/// let text = r#"{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "settings"}}"#;
/// for manifest in read_manifests(text) {
///     let state = hashicorp::flatten_tree(&manifest?.tree)?.state;
///     assert_eq!(state.get_str("id")?, Some("default/settings"));
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// As [`flatten()`].
pub fn flatten_tree(tree: &Value) -> Result<Converted> {
    let text = |name| {
        let value = tree.field(name);
        value.as_str().ok_or_else(|| value.unexpected("a string").within(name))
    };
    let (api_version, kind) = (text("apiVersion")?, text("kind")?);
    let Some(resource_type) = ResourceType::for_kind(api_version, kind) else {
        let message = format!("the catalogue has no resource type for {api_version} {kind}");
        return Err(Error::new(ErrorKind::Unsupported, message));
    };
    resource_type.flatten(tree)
}

/// The object that a state of any [type](ResourceType) holds, with sensitive values in the clear.
///
/// A zero becomes an unset field wherever the API takes the two alike. Where it does not, and the
/// state cannot tell which it was, the result names the field as [ambiguous](Expanded::ambiguous).
///
/// ```
/// use k8s_openapi::api::core::v1::{ConfigMap, Secret};
/// use k8s_tfstate::hashicorp::{expand, flatten};
///
/// let state = flatten(&ConfigMap::default())?.state;
/// assert_eq!(expand::<ConfigMap>(&state)?.object, ConfigMap::default());
/// assert!(expand::<Secret>(&state).unwrap_err().message().contains("v1 ConfigMap"));
/// # Ok::<(), k8s_tfstate::Error>(())
/// ```
///
/// # Errors
///
/// [`ErrorKind::WrongSchema`] if the state holds another kind than `T`. [`ErrorKind::Lost`] if the
/// provider did not store what the object needs: the source of a volume or a variable, a hook's
/// handler, a Secret's bytes that are not UTF-8, or its write-only data.
pub fn expand<T: Resource + DeserializeOwned>(state: &State) -> Result<Expanded<T>> {
    let expanded = expand_tree(state)?;
    expanded.check_kind::<T>()?;
    let object = from_tree(&expanded.object).map_err(|error| expanded.withhold_error(error))?;
    Ok(expanded.with_object(object))
}

/// Like [`expand()`], to an API tree of whatever kind the state holds.
///
/// ```
/// use k8s_openapi::api::rbac::v1::Role;
/// use k8s_tfstate::hashicorp::{expand_tree, flatten};
///
/// let state = flatten(&Role::default())?.state;
/// assert_eq!(expand_tree(&state)?.object.get("kind"), Some(&"Role".into()));
/// # Ok::<(), k8s_tfstate::Error>(())
/// ```
///
/// # Errors
///
/// As [`expand()`].
pub fn expand_tree(state: &State) -> Result<Expanded> {
    ResourceType::of(state)?.expand(state)
}

//! The object in an instance of any resource type.

use super::exceptions::{LEFT_OUT, PARTS};
use super::layout::is_null_or_zero;
use super::{Expanded, ResourceType, history, manifest};
use crate::schema::{Attribute, Mode, Usage};
use crate::statefile::Instance;
use crate::{Converted, Result, State};

/// What an instance holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Content {
    /// One Kubernetes object, as an API tree. [`Expanded::into_typed`] gives it a type.
    Object(Expanded),
    /// Something of Kubernetes that is not one readable object.
    NoObject(NoObject),
    /// Something that is not of Kubernetes.
    NotKubernetes,
}

/// Why an instance of a Kubernetes provider gives no object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
pub enum NoObject {
    /// Such as `kubernetes_labels`.
    #[error("it manages only a part of an object")]
    Part,
    /// Such as `helm_release` or `kubernetes_nodes`.
    #[error("its type is not known to stand for one object")]
    NotOne,
    /// Such as `kubernetes_ingress`.
    #[error("it has the shape of an API that Kubernetes has removed")]
    RemovedApi,
    /// Such as `kubernetes_token_request_v1`.
    #[error("its type is not in the catalogue")]
    LeftOut,
    /// A data source whose object did not exist.
    #[error("it found no object")]
    NothingFound,
    /// A planned manifest of which not even the kind is known.
    #[error("its object is not known until apply")]
    Unknown,
    /// A `kubectl_manifest`, in a build without the `yaml` feature.
    #[error("reading it needs the `yaml` feature")]
    NeedsYaml,
}

/// The object in an instance of a state or plan.
///
/// It reads every [`ResourceType`] at any schema version, `kubernetes_manifest`,
/// `kubernetes_resource`, and with the `yaml` feature `kubectl_manifest`. To read Services in the
/// complete shape as well, call [`tooling::read_object`](crate::tooling::read_object).
///
/// ```
/// use k8s_openapi::api::core::v1::Namespace;
/// use k8s_tfstate::hashicorp::{Content, read_object};
/// use k8s_tfstate::statefile::StateFile;
///
/// let file = StateFile::parse(r#"{"version": 4, "resources": [{
///     "mode": "managed", "type": "kubernetes_namespace", "name": "shop",
///     "instances": [{"attributes": {"metadata": [{"name": "shop"}]}}]
/// }]}"#)?;
/// for instance in file.instances() {
///     let Content::Object(found) = read_object(instance)? else { continue };
///     assert_eq!(found.into_typed::<Namespace>()?.object.metadata.name.unwrap(), "shop");
/// }
/// # Ok::<(), k8s_tfstate::Error>(())
/// ```
///
/// # Errors
///
/// If the instance is malformed, or as [`expand`](super::expand()). A schema version that is newer
/// than HashiCorp's, as that of a Service in the complete shape is, gives
/// [`ErrorKind::Version`](crate::ErrorKind::Version). The error names the address.
pub fn read_object(instance: &Instance<'_>) -> Result<Content> {
    content(instance).map_err(|error| instance.blame(error))
}

/// The state of an instance of a [`ResourceType`], [upgraded](ResourceType::upgrade) and ready for
/// lookups. `None` for any other type, which [`tooling::read_state`](crate::tooling::read_state)
/// reads as well.
///
/// ```
/// use k8s_tfstate::{hashicorp::read_state, statefile::StateFile};
///
/// let file = StateFile::parse(r#"{"version": 4, "resources": [{
///     "mode": "managed", "type": "kubernetes_config_map", "name": "app",
///     "instances": [{"attributes": {"data": {"mode": "fast"}}}]
/// }]}"#)?;
/// let state = read_state(file.instance("kubernetes_config_map.app")?)?.unwrap().state;
/// assert_eq!(state.get_str("data.mode")?, Some("fast"));
/// # Ok::<(), k8s_tfstate::Error>(())
/// ```
///
/// # Errors
///
/// If the instance is malformed or of a newer schema version. The error names the address.
pub fn read_state(instance: &Instance<'_>) -> Result<Option<Converted>> {
    let Some(of) = type_of(instance) else { return Ok(None) };
    of.upgrade(instance.stored()?).map(Some).map_err(|error| instance.blame(error))
}

pub(super) fn type_of(instance: &Instance<'_>) -> Option<&'static ResourceType> {
    ResourceType::find(instance.address().mode(), instance.address().type_name())
}

fn content(instance: &Instance<'_>) -> Result<Content> {
    if let Some(of) = type_of(instance) {
        return typed(of, instance);
    }
    let name = instance.address().type_name();
    match (instance.address().mode(), name) {
        (Mode::Managed, manifest::TYPE_NAME) | (Mode::Data, "kubernetes_resource") => {
            manifest::read(instance.stored()?)
        }
        #[cfg(feature = "yaml")]
        (Mode::Managed, "kubectl_manifest") => super::kubectl::read(instance.stored()?),
        #[cfg(not(feature = "yaml"))]
        (Mode::Managed, "kubectl_manifest") => Ok(Content::NoObject(NoObject::NeedsYaml)),
        _ => Ok(unreadable(name)),
    }
}

/// What a type holds for which there is no reader.
fn unreadable(type_name: &str) -> Content {
    const PROVIDERS: [&str; 3] = ["kubernetes_", "kubectl_", "helm_"];
    if PARTS.contains(&type_name) {
        Content::NoObject(NoObject::Part)
    } else if LEFT_OUT.contains(&type_name) {
        Content::NoObject(NoObject::LeftOut)
    } else if PROVIDERS.iter().any(|prefix| type_name.starts_with(prefix)) {
        Content::NoObject(NoObject::NotOne)
    } else {
        Content::NotKubernetes
    }
}

fn typed(of: &'static ResourceType, instance: &Instance<'_>) -> Result<Content> {
    if of.has_removed_api() {
        return Ok(Content::NoObject(NoObject::RemovedApi));
    }
    let stored = instance.stored()?;
    let is_old = stored.version() < of.schema().version();
    let Converted { state, changes } = of.upgrade(stored)?;
    if of.mode() == Mode::Data && found_nothing(&state) {
        return Ok(Content::NoObject(NoObject::NothingFound));
    }
    let mut expanded = of.expand(&state)?;
    if is_old {
        history::name_old_zeros(of.layout(), &mut expanded);
    }
    expanded.changes = changes;
    Ok(Content::Object(expanded))
}

/// A data source that finds nothing stores only its arguments, and nothing that the server sets.
pub(crate) fn found_nothing(state: &State) -> bool {
    let metadata = state.value().field("metadata");
    let has_uid = metadata.items().iter().any(|block| !is_null_or_zero(block.field("uid")));
    if has_uid || metadata.is_unknown() {
        return false;
    }
    let is_from_server = |it: &&Attribute| it.api_name.is_some() && it.usage == Usage::Computed;
    let mut from_server = state.schema().block().attributes().iter().filter(is_from_server);
    from_server.all(|attribute| is_null_or_zero(state.value().field(attribute.name())))
}

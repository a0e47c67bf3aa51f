//! The object or the state in one instance, whoever wrote it.

use k8s_openapi::Resource;
use serde::de::DeserializeOwned;

use super::diff::unmarked_secrets;
use crate::hashicorp::{self, Content, Expanded, NoObject, ResourceType};
use crate::object::tree::to_tree;
use crate::statefile::Instance;
use crate::{Converted, Error, ErrorKind, Path, Result, State, Value, service};

/// The Kubernetes object in any instance of a state or plan.
///
/// It reads all that [`hashicorp::read_object`] does, and also a Service in this crate's
/// [complete shape](service::Shape::Complete).
///
/// ```
/// use k8s_tfstate::{statefile::StateFile, tooling::{Content, read_object}};
///
/// let file = StateFile::parse(r#"{"version": 4, "resources": [{
///     "mode": "managed", "type": "kubernetes_namespace", "name": "shop",
///     "instances": [{"attributes": {"metadata": [{"name": "shop"}]}}]
/// }]}"#)?;
/// let Content::Object(found) = read_object(file.instance("kubernetes_namespace.shop")?)? else { panic!() };
/// assert_eq!(found.object.get("kind"), Some(&"Namespace".into()));
/// # Ok::<(), k8s_tfstate::Error>(())
/// ```
///
/// # Errors
///
/// If the instance is malformed or of a newer schema version, or the provider has lost a part of
/// the object. The error names the address.
pub fn read_object(instance: &Instance<'_>) -> Result<Content> {
    let Some(Converted { state, changes }) = complete_service(instance)? else {
        return hashicorp::read_object(instance);
    };
    let expanded = expand_complete(&state).map_err(|error| instance.blame(error))?;
    Ok(Content::Object(Expanded { changes, ..expanded }))
}

/// The `T` in an instance, or `None` if the instance is known to hold something else.
///
/// ```
/// use k8s_openapi::api::core::v1::{Namespace, Secret};
/// use k8s_tfstate::{statefile::StateFile, tooling::read_as};
///
/// let file = StateFile::parse(r#"{"version": 4, "resources": [{
///     "mode": "managed", "type": "kubernetes_namespace", "name": "shop",
///     "instances": [{"attributes": {"metadata": [{"name": "shop"}]}}]
/// }]}"#)?;
/// let shop = file.instance("kubernetes_namespace.shop")?;
/// assert_eq!(read_as::<Namespace>(shop)?.unwrap().object.metadata.name.unwrap(), "shop");
/// assert!(read_as::<Secret>(shop)?.is_none());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// As [`read_object`]. Also if the instance might hold a `T` but gives no object, as a
/// `helm_release` does; the error's [cause](Error::cause) is then a [`NoObject`].
pub fn read_as<T: Resource + DeserializeOwned>(
    instance: &Instance<'_>,
) -> Result<Option<Expanded<T>>> {
    if resource_type(instance).is_some_and(|of| of.kind() != T::KIND) {
        return Ok(None);
    }
    let found = match read_object(instance)? {
        Content::Object(found) => found,
        Content::NoObject(reason) => return Err(instance.blame(no_object(reason))),
        Content::NotKubernetes => return Ok(None),
    };
    // Another version of the same kind is an error below, since it must not pass unseen.
    if group_and_kind(&found.object) != (T::GROUP, T::KIND) {
        return Ok(None);
    }
    found.into_typed().map(Some).map_err(|error| instance.blame(error))
}

/// The attributes of any instance, ready for lookups with no schema file.
///
/// A [`ResourceType`] is upgraded and has its schema, so `spec.template.spec.container[0].image`
/// finds its way. Any other type is [read untyped](Instance::read_untyped), and needs every index.
/// That state is also marked at a Secret's data, and wherever a provider has copied a marked value.
///
/// ```
/// use k8s_tfstate::{statefile::StateFile, tooling::read_state};
///
/// let file = StateFile::parse(r#"{"version": 4, "resources": [{
///     "mode": "managed", "type": "kubernetes_namespace", "name": "shop",
///     "instances": [{"attributes": {"metadata": [{"name": "shop"}]}}]
/// }]}"#)?;
/// let state = read_state(file.instance("kubernetes_namespace.shop")?)?.state;
/// assert_eq!(state.get_str("metadata.name")?, Some("shop"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// If the instance is malformed or of a newer schema version, or is a flatmap of an unknown type.
/// The error names the address.
pub fn read_state(instance: &Instance<'_>) -> Result<Converted> {
    if let Some(service) = complete_service(instance)? {
        return Ok(service);
    }
    match hashicorp::read_state(instance)? {
        Some(read) => Ok(read),
        None => {
            let state = instance.read_withholding(unmarked_secrets)?;
            Ok(Converted { state, changes: Vec::new() })
        }
    }
}

/// The API group of a tree, which is empty for the core group, and its kind.
pub(super) fn group_and_kind(object: &Value) -> (&str, &str) {
    let text = |name| object.field(name).as_str().unwrap_or_default();
    (text("apiVersion").rsplit_once('/').map_or("", |(group, _)| group), text("kind"))
}

fn resource_type(instance: &Instance<'_>) -> Option<&'static ResourceType> {
    ResourceType::find(instance.address().mode(), instance.address().type_name())
}

fn no_object(reason: NoObject) -> Error {
    let kind = match reason {
        NoObject::Unknown => ErrorKind::Unknown,
        NoObject::NothingFound => ErrorKind::Missing,
        _ => ErrorKind::Unsupported,
    };
    Error::caused_by(kind, reason)
}

/// The complete shape has HashiCorp's type names, and a higher schema version.
pub(super) fn complete_service(instance: &Instance<'_>) -> Result<Option<Converted>> {
    let Some(of) = resource_type(instance).filter(|of| of.kind() == "Service") else {
        return Ok(None);
    };
    if instance.stored()?.version() <= of.schema().version() {
        return Ok(None);
    }
    service::read_instance(instance)
}

fn expand_complete(state: &State) -> Result<Expanded> {
    let partial = service::expand_partial(state)?;
    // A value that was made from a marked one is sensitive with no mark of its own.
    let set = state.leaves().filter(|(_, leaf)| !leaf.is_null()).map(|(path, _)| path);
    let derived = set.filter(|path| state.is_sensitive(path));
    let is_set = |mark: &&Path| state.value().at(mark.steps()).is_some_and(|it| !it.is_null());
    let marks = state.sensitive_paths().iter().filter(is_set).cloned();
    let sensitive = if state.has_secrets() { marks.chain(derived).collect() } else { Vec::new() };
    Ok(Expanded {
        object: to_tree(&partial.service)?,
        unknown: api_paths(state, partial.unknown),
        ambiguous: Vec::new(),
        sensitive: api_paths(state, sensitive),
        changes: Vec::new(),
    })
}

/// Attributes that only the provider has, such as `id`, are no part of the object.
fn api_paths(state: &State, paths: Vec<Path>) -> Vec<Path> {
    let withheld = paths.into_iter().map(|path| state.withhold_path(path));
    let mut fields: Vec<_> = withheld.filter_map(|path| service::to_api_path(&path).ok()).collect();
    fields.sort();
    fields.dedup();
    fields
}

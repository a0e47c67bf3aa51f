//! Opening the state that hashicorp/kubernetes wrote for a kind.

use k8s_openapi::Resource;

use super::Kind;
use crate::hashicorp::{Bridge, ResourceType, Zeros};
use crate::schema::{Attribute, Usage};
use crate::upgrade::{Stored, Upgrader};
use crate::{Change, Converted, Error, ErrorKind, Path, Result, State, Type, Value};

/// A [`Kind::upgrade`] for a kind that takes over from HashiCorp's newest resource type for it.
/// Give the mapping that type's attribute names, and a higher [version](crate::mapping::Mapping::version).
///
/// HashiCorp's provider stores a zero both for what was left out and for what was written as zero.
/// A field with [`Source::Unset`](crate::mapping::Field::source) keeps it, and then plans no change
/// in either case. Any other takes it for left out. Values that the mapping lacks are reported.
///
/// ```
/// # use std::sync::LazyLock;
/// # use k8s_openapi::api::core::v1::ConfigMap;
/// # use k8s_tfstate::mapping::{MapOf, Mapping, OmitEmpty, Scalar, field};
/// use k8s_tfstate::resource::{self, Kind};
/// use k8s_tfstate::{Converted, Result, upgrade::Stored};
///
/// # struct ConfigMaps;
/// impl Kind for ConfigMaps {
/// #   type Object = ConfigMap;
///     fn mapping() -> &'static Mapping<ConfigMap> {
///         static MAPPING: LazyLock<Mapping<ConfigMap>> = LazyLock::new(|| {
///             resource::mapping([field!(ConfigMap.data, "data", OmitEmpty(MapOf(Scalar)))]).version(1)
///         });
///         &MAPPING
///     }
///
///     fn upgrade(stored: Stored<'_>) -> Result<Converted> {
///         resource::take_over::<Self>(stored)
///     }
/// }
///
/// let theirs = br#"{"metadata": [{"name": "app"}], "data": {"a": "1"}, "immutable": true}"#;
/// let ours = ConfigMaps::upgrade(Stored::json(0, theirs)?)?;
/// assert_eq!(ours.state.get_str("data.a")?, Some("1"));
/// assert_eq!(ours.changes[0].path.to_string(), "immutable");
/// # Ok::<(), k8s_tfstate::Error>(())
/// ```
///
/// # Errors
///
/// If HashiCorp has no type for the kind, the stored version is neither theirs nor the mapping's,
/// or a value does not fit the mapping's attribute of its name.
pub fn take_over<K: Kind>(stored: Stored<'_>) -> Result<Converted> {
    let schema = K::mapping().schema();
    if stored.version() >= schema.version() {
        return Upgrader::new(schema).upgrade(stored);
    }
    let Some(theirs) = ResourceType::for_kind(K::Object::API_VERSION, K::Object::KIND) else {
        let message = format!("hashicorp/kubernetes has no type for a {}", K::Object::KIND);
        return Err(Error::new(ErrorKind::Unsupported, message));
    };
    let Converted { state: old, mut changes } = theirs.upgrade(stored)?;

    let has_content = |path: &Path| {
        let mut leaves = old.value().at(path.steps()).into_iter().flat_map(Value::leaves);
        leaves.any(|(_, leaf)| !leaf.is_null() && !leaf.is_zero())
    };
    let pruned = schema.prune(&mut old.value().clone());
    changes.extend(pruned.into_iter().filter(|change: &Change| has_content(&change.path)));
    old.withhold_changes(&mut changes);

    // The mapping is a user's, so its types may not be HashiCorp's.
    let widened = Bridge::new(theirs, schema).widen(&old, Zeros::KeepIfConfigurable);
    let mut state = State::new(schema, widened.into_value())?.with_marks(old.sensitive_paths());
    state.for_each_mut(respell_zero);
    Ok(Converted { state, changes })
}

fn respell_zero(attribute: &Attribute, value: &mut Value) {
    // Terraform lets a plan keep a value that is not configured only if it is computed.
    if attribute.usage == Usage::Optional {
        return attribute.unset_zero(value);
    }
    // The provider stores a configured `{}` as null until its first refresh. Only an empty value
    // suits both that configuration and one that leaves the attribute out.
    let keeps_zero = attribute.usage == Usage::OptionalComputed && attribute.zero_is_unset;
    let is_collection = matches!(attribute.ty(), Type::List(_) | Type::Map(_) | Type::Set(_));
    if keeps_zero && is_collection && value.is_null() {
        *value = attribute.ty().zero();
    }
}

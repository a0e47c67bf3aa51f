use std::sync::LazyLock;
use std::{fmt, str::FromStr};

use k8s_openapi::api::core::v1::Service;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;

use super::spec::text;
use crate::schema::{Attribute, Block, Usage};
use crate::value::Text;
use crate::{Error, ErrorKind, Result, Schema, State, Type, Value};

pub(super) const DEFAULT_NAMESPACE: &str = "default";

/// What names a Service: the `namespace/name` id, and Terraform's resource identity.
///
/// ```
/// use k8s_tfstate::service::Id;
///
/// let id: Id = "shop/web".parse()?;
/// assert_eq!((id.namespace.as_str(), id.name.as_str()), ("shop", "web"));
/// assert_eq!(Id::from_identity(&id.to_identity())?, id);
/// assert!("web".parse::<Id>().is_err());
/// # Ok::<(), k8s_tfstate::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id {
    /// The namespace.
    pub namespace: String,
    /// The name.
    pub name: String,
}

impl Id {
    /// The id of a Service that has a name. With no namespace, it is taken to be in `default`.
    pub fn of(service: &Service) -> Option<Self> {
        Some(Self::new(text(&service.metadata.namespace), text(&service.metadata.name)?))
    }

    /// The id that a state or configuration of any shape names.
    ///
    /// # Errors
    ///
    /// If the namespace or name is unknown, or neither the metadata nor `id` has a name.
    pub fn of_state(state: &State) -> Result<Self> {
        let field = |path| state.get_str(path).map(|text| text.filter(|text| !text.is_empty()));
        match (field("metadata.name"), field("id")) {
            (Ok(Some(name)), _) => Ok(Self::new(field("metadata.namespace")?, name)),
            (_, Ok(Some(id))) => id.parse(),
            (name, _) => Err(name
                .err()
                .unwrap_or_else(|| Error::new(ErrorKind::Missing, "the Service has no name"))),
        }
    }

    /// The schema of the resource identity, which is HashiCorp's.
    pub fn identity_schema() -> &'static Schema {
        static SCHEMA: LazyLock<Schema> = LazyLock::new(|| {
            let attribute = |name, usage, description| {
                Attribute::new(name, Type::String, usage).describe(description)
            };
            let attributes = [
                attribute("api_version", Usage::Required, "Always `v1`."),
                attribute("kind", Usage::Required, "Always `Service`."),
                attribute("name", Usage::Required, "The Service's name."),
                attribute(
                    "namespace",
                    Usage::Optional,
                    "The Service's namespace. `default` if unset.",
                ),
            ];
            Schema::new(1, Block::new(attributes))
        });
        &SCHEMA
    }

    /// The resource identity.
    pub fn to_identity(&self) -> State {
        let attributes = [
            ("api_version", "v1"),
            ("kind", "Service"),
            ("name", &self.name),
            ("namespace", &self.namespace),
        ];
        State::trusted(Self::identity_schema(), Value::object(attributes))
    }

    /// Reads a resource identity.
    ///
    /// # Errors
    ///
    /// If it has no name, or is of another kind or API version.
    pub fn from_identity(identity: &State) -> Result<Self> {
        for (attribute, expected) in [("api_version", "v1"), ("kind", "Service")] {
            if identity.get_str(attribute)? != Some(expected) {
                return Err(Error::new(ErrorKind::Unsupported, format!("expected {expected:?}"))
                    .within(attribute));
            }
        }
        let name = identity
            .get_str("name")?
            .ok_or_else(|| Value::Null.unexpected("a string").within("name"))?;
        Ok(Self::new(
            identity.get_str("namespace")?.filter(|namespace| !namespace.is_empty()),
            name,
        ))
    }

    /// The `id` attribute, which assumes no namespace.
    pub(super) fn text_of(metadata: &ObjectMeta) -> Option<Text> {
        Some(Text::concat(&[text(&metadata.namespace)?, "/", text(&metadata.name)?]))
    }

    fn new(namespace: Option<&str>, name: &str) -> Self {
        Self { namespace: namespace.unwrap_or(DEFAULT_NAMESPACE).to_owned(), name: name.to_owned() }
    }
}

impl FromStr for Id {
    type Err = Error;

    fn from_str(id: &str) -> Result<Self> {
        let is_name = |part: &str| {
            part.starts_with(|c: char| c.is_ascii_alphanumeric())
                && part.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '.'))
        };
        match id.split_once('/') {
            Some((namespace, name)) if is_name(namespace) && is_name(name) => {
                Ok(Self::new(Some(namespace), name))
            }
            _ => Err(Error::new(ErrorKind::Syntax, "expected an id of the form `namespace/name`")),
        }
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.namespace, self.name)
    }
}

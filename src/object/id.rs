//! What names an object: its `id` attribute, and Terraform's resource identity.

use std::hash::{Hash, Hasher};
use std::sync::LazyLock;
use std::{cmp::Ordering, fmt, marker::PhantomData, str::FromStr};

use super::{Object, text};
use crate::schema::{Attribute, Block, Usage};
use crate::{Error, ErrorKind, Result, Schema, State, Type, Value};

pub(crate) const DEFAULT_NAMESPACE: &str = "default";

/// What names an object of the kind `T`. As text it is `namespace/name`, or the name alone for a
/// kind that has no namespace.
///
/// ```
/// use k8s_openapi::api::{core::v1::Namespace, networking::v1::Ingress};
/// use k8s_tfstate::object::Id;
///
/// let id: Id<Ingress> = "shop/web".parse()?;
/// assert_eq!((id.namespace.as_str(), id.name.as_str()), ("shop", "web"));
/// assert_eq!(Id::from_identity(&id.to_identity())?, id);
/// assert!("web".parse::<Id<Ingress>>().is_err() && "web".parse::<Id<Namespace>>().is_ok());
/// # Ok::<(), k8s_tfstate::Error>(())
/// ```
#[derive(Clone)]
pub struct Id<T> {
    /// The namespace. Empty for a kind that has none.
    pub namespace: String,
    /// The name.
    pub name: String,
    kind: PhantomData<fn() -> T>,
}

impl<T: Object> Id<T> {
    /// The id of that name. With no namespace, it is taken to be in `default`.
    pub fn new(namespace: Option<&str>, name: &str) -> Self {
        let namespace = namespace.filter(|namespace| !namespace.is_empty());
        let namespace =
            if T::is_namespaced() { namespace.unwrap_or(DEFAULT_NAMESPACE) } else { "" };
        Self { namespace: namespace.to_owned(), name: name.to_owned(), kind: PhantomData }
    }

    /// The id of an object that has a name.
    pub fn of(object: &T) -> Option<Self> {
        let metadata = object.metadata();
        Some(Self::new(text(&metadata.namespace), text(&metadata.name)?))
    }

    /// The id that a state or configuration of any shape names.
    ///
    /// # Errors
    ///
    /// If the namespace or name is unknown, or neither the metadata nor `id` has a name.
    pub fn of_state(state: &State) -> Result<Self> {
        let field = |path| state.get_str(path).map(|text| text.filter(|text| !text.is_empty()));
        match (field("metadata.name"), field("id")) {
            (Ok(Some(name)), _) => {
                let namespace =
                    if T::is_namespaced() { field("metadata.namespace")? } else { None };
                Ok(Self::new(namespace, name))
            }
            // A state that was only just imported may hold nothing but its id.
            (_, Ok(Some(id))) => id.parse(),
            (Err(error), _) => Err(error),
            (Ok(None), _) => {
                Err(Error::new(ErrorKind::Missing, format!("the {} has no name", T::KIND)))
            }
        }
    }

    /// The schema of the resource identity, which is HashiCorp's.
    pub fn identity_schema() -> &'static Schema {
        static NAMESPACED: LazyLock<Schema> = LazyLock::new(|| identity_schema(true));
        static CLUSTER_WIDE: LazyLock<Schema> = LazyLock::new(|| identity_schema(false));
        if T::is_namespaced() { &NAMESPACED } else { &CLUSTER_WIDE }
    }

    /// The resource identity.
    pub fn to_identity(&self) -> State {
        let mut attributes =
            vec![("api_version", T::API_VERSION), ("kind", T::KIND), ("name", &self.name)];
        if T::is_namespaced() {
            attributes.push(("namespace", &self.namespace));
        }
        State::trusted(Self::identity_schema(), Value::object(attributes))
    }

    /// Reads a resource identity.
    ///
    /// # Errors
    ///
    /// If it has no name, or is of another kind or API version.
    pub fn from_identity(identity: &State) -> Result<Self> {
        for (attribute, expected) in [("api_version", T::API_VERSION), ("kind", T::KIND)] {
            if identity.get_str(attribute)? != Some(expected) {
                let error = Error::new(ErrorKind::WrongInput, format!("expected {expected:?}"));
                return Err(error.within(attribute));
            }
        }
        let name = identity.value().field("name");
        let name = name.as_str().ok_or_else(|| name.unexpected("a string").within("name"))?;
        Ok(Self::new(identity.value().field("namespace").as_str(), name))
    }
}

fn identity_schema(is_namespaced: bool) -> Schema {
    let text =
        |name, usage, description| Attribute::new(name, Type::String, usage).describe(description);
    let mut attributes = vec![
        text("api_version", Usage::Required, "The API group and version, such as `v1`."),
        text("kind", Usage::Required, "The kind, such as `Service`."),
        text("name", Usage::Required, "The object's name."),
    ];
    if is_namespaced {
        attributes.push(text(
            "namespace",
            Usage::Optional,
            "The object's namespace. `default` if unset.",
        ));
    }
    Schema::new(1, Block::new(attributes))
}

impl<T: Object> FromStr for Id<T> {
    type Err = Error;

    fn from_str(id: &str) -> Result<Self> {
        // Only these characters, so that an id is safe in a URL. RBAC's names have colons.
        let is_name = |part: &str| {
            part.starts_with(|c: char| c.is_ascii_alphanumeric())
                && part
                    .chars()
                    .all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '.' | '_' | ':'))
        };
        let (namespace, name) = match id.split_once('/') {
            Some((namespace, name)) => (Some(namespace), name),
            None => (None, id),
        };
        if namespace.is_some() == T::is_namespaced()
            && namespace.is_none_or(is_name)
            && is_name(name)
        {
            return Ok(Self::new(namespace, name));
        }
        let form = if T::is_namespaced() { "namespace/name" } else { "name" };
        Err(Error::new(ErrorKind::Syntax, format!("expected an id of the form `{form}`")))
    }
}

impl<T> fmt::Display for Id<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let slash = if self.namespace.is_empty() { "" } else { "/" };
        write!(f, "{}{slash}{}", self.namespace, self.name)
    }
}

// Deriving these would demand them of `T`, and k8s-openapi's types are not `Eq`.

impl<T> fmt::Debug for Id<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{self}`")
    }
}

impl<T> Ord for Id<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        (&self.namespace, &self.name).cmp(&(&other.namespace, &other.name))
    }
}

impl<T> PartialOrd for Id<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> PartialEq for Id<T> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<T> Eq for Id<T> {}

impl<T> Hash for Id<T> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (&self.namespace, &self.name).hash(hasher);
    }
}

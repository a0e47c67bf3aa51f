//! API trees: objects as a [`Value`] with the API's own names, and typed objects to and from them.

mod read;
mod write;

use serde::{Serialize, de::DeserializeOwned};

use crate::{Path, Result, Value};

/// The API tree of an object: maps for everything with keys, and lists for every sequence.
///
/// ```
/// use k8s_openapi::api::core::v1::Namespace;
/// use k8s_tfstate::object::tree::{from_tree, to_tree};
///
/// let tree = to_tree(&serde_json::json!({"metadata": {"name": "shop"}}))?;
/// let namespace: Namespace = from_tree(&tree)?;
/// assert_eq!(to_tree(&namespace)?.get("kind"), Some(&"Namespace".into()));
/// # Ok::<(), k8s_tfstate::Error>(())
/// ```
///
/// # Errors
///
/// If the object holds what JSON cannot, such as NaN or a key that is not text.
pub fn to_tree(object: &(impl Serialize + ?Sized)) -> Result<Value> {
    object.serialize(write::Writer).map_err(|failure| failure.0)
}

/// The typed object in an API tree. As in serde, fields that the type lacks are ignored.
///
/// ```
/// use k8s_openapi::api::apps::v1::Deployment;
/// use k8s_tfstate::object::tree::{from_tree, to_tree};
///
/// let tree = to_tree(&serde_json::json!({"spec": {"replicas": "three"}}))?;
/// let error = from_tree::<Deployment>(&tree).unwrap_err();
/// assert_eq!(error.to_string(), "spec.replicas: expected a number, found a string");
/// # Ok::<(), k8s_tfstate::Error>(())
/// ```
///
/// # Errors
///
/// If a value does not fit its field or is not known until apply. The error has the API's path,
/// and never quotes the value.
pub fn from_tree<T: DeserializeOwned>(tree: &Value) -> Result<T> {
    T::deserialize(read::Reader(tree)).map_err(|failure| failure.0)
}

/// Like [`from_tree`], with the paths of the fields that the type ignored.
pub(crate) fn from_tree_with_ignored<T: DeserializeOwned>(tree: &Value) -> Result<(T, Vec<Path>)> {
    let mut ignored = Vec::new();
    let object =
        serde_ignored::deserialize(read::Reader(tree), |path| ignored.push(to_path(&path)));
    Ok((object.map_err(|failure| failure.0)?, ignored))
}

fn to_path(path: &serde_ignored::Path<'_>) -> Path {
    use serde_ignored::Path::{Map, NewtypeStruct, NewtypeVariant, Root, Seq, Some};
    match path {
        Root => Path::root(),
        Seq { parent, index } => to_path(parent).join(*index),
        Map { parent, key } => to_path(parent).join(key.as_str()),
        Some { parent } | NewtypeStruct { parent } | NewtypeVariant { parent } => to_path(parent),
    }
}

/// Our error, under the traits that serde asks of one.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
struct Failure(#[from] crate::Error);

impl Failure {
    #[cold]
    fn new(kind: crate::ErrorKind, message: impl Into<String>) -> Self {
        Self(crate::Error::new(kind, message))
    }

    #[cold]
    fn within(self, step: impl Into<crate::Step>) -> Self {
        Self(self.0.within(step))
    }
}

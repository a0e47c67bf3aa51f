//! An object that was read from a state, with what the state could not tell.

use std::fmt;

use k8s_openapi::Resource;
use serde::de::DeserializeOwned;

use super::secret;
use crate::object::tree::from_tree_with_ignored;
use crate::{Change, Error, ErrorKind, Path, Result, Value};

/// An object that was read from a state: a type of `k8s-openapi`, or an API tree.
///
/// Every path has the API's names. `Debug` withholds an object that has a sensitive value.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Expanded<T = Value> {
    /// The object, with sensitive values in the clear and without the unknown ones.
    pub object: T,
    /// The fields that are not known until apply.
    pub unknown: Vec<Path>,
    /// The fields whose zero the provider also stores for an unset field, which means something
    /// else. The object has what an apply of this state would send.
    pub ambiguous: Vec<Path>,
    /// The sensitive fields: those that the state marks, and a Secret's data.
    pub sensitive: Vec<Path>,
    /// What the instance held and the object does not. An attribute has the state's own path.
    pub changes: Vec<Change>,
}

impl<T> Expanded<T> {
    /// Whether the value at `path` is sensitive, or lies in one that is.
    pub fn is_sensitive(&self, path: &Path) -> bool {
        self.sensitive.iter().any(|mark| path.starts_with(mark))
    }

    pub(super) fn new(object: T) -> Self {
        Self {
            object,
            unknown: Vec::new(),
            ambiguous: Vec::new(),
            sensitive: Vec::new(),
            changes: Vec::new(),
        }
    }

    pub(super) fn with_object<U>(self, object: U) -> Expanded<U> {
        let Self { unknown, ambiguous, sensitive, changes, .. } = self;
        Expanded { object, unknown, ambiguous, sensitive, changes }
    }

    /// `path`, cut off at the sensitive value that it lies in, whose keys are secret too.
    pub(crate) fn withhold_path(&self, path: &Path) -> Path {
        self.sensitive.iter().filter(|mark| path.starts_with(mark)).min().unwrap_or(path).clone()
    }

    pub(super) fn withhold_error(&self, error: Error) -> Error {
        let path = self.withhold_path(error.path());
        error.at(path)
    }
}

impl Expanded {
    /// The same with a typed object. Fields that `T` lacks are added to the changes.
    ///
    /// ```
    /// use k8s_openapi::api::core::v1::{ConfigMap, Pod};
    /// use k8s_tfstate::hashicorp::{expand_tree, flatten};
    ///
    /// let untyped = expand_tree(&flatten(&ConfigMap::default())?.state)?;
    /// assert!(untyped.clone().into_typed::<Pod>().is_err());
    /// assert_eq!(untyped.into_typed::<ConfigMap>()?.object, ConfigMap::default());
    /// # Ok::<(), k8s_tfstate::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the object is of another kind, which the error names, or a value does not fit its field.
    pub fn into_typed<T: Resource + DeserializeOwned>(mut self) -> Result<Expanded<T>> {
        self.check_kind::<T>()?;
        let (object, ignored) =
            from_tree_with_ignored(&self.object).map_err(|error| self.withhold_error(error))?;
        for path in ignored {
            let path = self.withhold_path(&path);
            self.changes.push(Change::dropped(path, "the type has no such field"));
        }
        Ok(self.with_object(object))
    }

    pub(super) fn check_kind<T: Resource>(&self) -> Result<()> {
        let api_version = self.object.field("apiVersion").as_str().unwrap_or_default();
        let kind = self.object.field("kind").as_str().unwrap_or_default();
        if (api_version, kind) == (T::API_VERSION, T::KIND) {
            return Ok(());
        }
        let message =
            format!("the state holds a {api_version} {kind}, not a {} {}", T::API_VERSION, T::KIND);
        Err(Error::new(ErrorKind::WrongSchema, message))
    }

    /// Adds a Secret's own marks, drops the marks of absent fields, and withholds the keys of
    /// sensitive values from the unknown paths.
    pub(super) fn with_secrets_marked(mut self) -> Self {
        self.sensitive.extend(secret::sensitive_paths(&self.object));
        if self.sensitive.is_empty() {
            return self;
        }
        // A mark covers those inside it, which sort right after it.
        self.sensitive.sort();
        self.sensitive.dedup_by(|later, earlier| later.starts_with(earlier));
        self.unknown = self.unknown.iter().map(|path| self.withhold_path(path)).collect();
        self.unknown.dedup();
        let is_present = |mark: &Path| self.object.at(mark.steps()).is_some();
        self.sensitive.retain(|mark| is_present(mark) || self.unknown.contains(mark));
        self
    }
}

impl<T: fmt::Debug> fmt::Debug for Expanded<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let withheld = format_args!("(sensitive value)");
        f.debug_struct("Expanded")
            .field("object", if self.sensitive.is_empty() { &self.object } else { &withheld })
            .field("unknown", &self.unknown)
            .field("ambiguous", &self.ambiguous)
            .field("sensitive", &self.sensitive)
            .field("changes", &self.changes)
            .finish()
    }
}

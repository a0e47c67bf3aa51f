//! Finding the value at a path.

use std::borrow::Cow;

use super::State;
use super::walk::{Rules, Walk};
use crate::schema::Place;
use crate::{Path, Result, ToPath, Value};

impl State {
    /// The value at `path`, sensitive or not.
    ///
    /// Two things may be left out that Terraform insists on: the index of a block that holds one
    /// item *by its schema*, and the quotes around a dotted key in a map of primitives. A path
    /// through an unknown gives unknown. With a parsed [`Path`] that has no splat, nothing is
    /// allocated.
    ///
    /// ```
    /// use std::collections::BTreeMap;
    /// use k8s_tfstate::{codec::json, service::Shape};
    ///
    /// let state = json::decode(Shape::HashicorpData.schema(), r#"{"spec": [{"port": [
    ///     {"name": "http", "port": 80}, {"name": "https", "port": 443}
    /// ]}]}"#)?;
    /// assert_eq!(state.get("spec.port[1].port")?, state.get("spec.0.port.1.port")?);
    ///
    /// // Port numbers by name.
    /// let ports = state.get_list("spec.port")?;
    /// let by_name: BTreeMap<_, _> = ports.iter()
    ///     .filter_map(|port| Some((port.get("name")?.as_str()?, port.get("port")?.as_i64()?)))
    ///     .collect();
    /// assert_eq!(by_name, BTreeMap::from([("http", 80), ("https", 443)]));
    ///
    /// let error = state.get("spec.port.port").unwrap_err();
    /// assert!(error.message().contains("`spec.port[*].port`"));
    /// # Ok::<(), k8s_tfstate::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a step is not in the schema, even below an unknown, or leads through null or to an
    /// absent item or key. The error has the failing step's path and offers the fix.
    pub fn get(&self, path: impl ToPath) -> Result<Cow<'_, Value>> {
        self.lookup(&*path.to_path()?, Rules::Lenient)
    }

    /// The value at `path` by Terraform's own rules, sensitive or not.
    ///
    /// # Errors
    ///
    /// As [`get`](Self::get), and wherever Terraform would refuse the expression.
    pub fn get_strict(&self, path: impl ToPath) -> Result<Cow<'_, Value>> {
        self.lookup(&*path.to_path()?, Rules::Strict)
    }

    /// The strict form of `path`, which Terraform accepts. The value need not exist.
    ///
    /// ```
    /// # use k8s_tfstate::{State, service::Shape};
    /// let state = State::null(Shape::Complete.schema());
    /// let path = state.resolve("metadata.labels.app.kubernetes.io/name")?;
    /// assert_eq!(path.to_string(), r#"metadata[0].labels["app.kubernetes.io/name"]"#);
    /// # Ok::<(), k8s_tfstate::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a step is not in the schema.
    pub fn resolve(&self, path: impl ToPath) -> Result<Path> {
        self.trace(&*path.to_path()?, Rules::Schema).map(|(_, strict)| strict)
    }

    /// The string at `path`, or `None` if it is null.
    ///
    /// # Errors
    ///
    /// As [`get`](Self::get), and if the value is unknown or of another type.
    pub fn get_str(&self, path: impl ToPath) -> Result<Option<&str>> {
        self.get_as(&*path.to_path()?, "a string", |value| borrowed(value)?.as_str())
    }

    /// The whole number at `path`, or `None` if it is null.
    ///
    /// # Errors
    ///
    /// As [`get_str`](Self::get_str).
    pub fn get_i64(&self, path: impl ToPath) -> Result<Option<i64>> {
        self.get_as(&*path.to_path()?, "a whole number", |value| value.as_i64())
    }

    /// The bool at `path`, or `None` if it is null.
    ///
    /// # Errors
    ///
    /// As [`get_str`](Self::get_str).
    pub fn get_bool(&self, path: impl ToPath) -> Result<Option<bool>> {
        self.get_as(&*path.to_path()?, "a bool", |value| value.as_bool())
    }

    /// The items of the list, set or splat at `path`. A null list has none.
    ///
    /// # Errors
    ///
    /// As [`get_str`](Self::get_str).
    pub fn get_list(&self, path: impl ToPath) -> Result<Cow<'_, [Value]>> {
        let items = self.get_as(&*path.to_path()?, "a list", |value| match value {
            Cow::Borrowed(value) => value.as_slice().map(Cow::Borrowed),
            Cow::Owned(value) => value.as_slice().map(|items| Cow::Owned(items.to_vec())),
        });
        items.map(Option::unwrap_or_default)
    }

    /// Whether the schema has `path`.
    pub(crate) fn fits(&self, path: &Path) -> bool {
        Walk { rules: Rules::Schema, trail: None }
            .walk(&self.value, Place::root(&self.schema), path.steps())
            .is_ok()
    }

    fn get_as<'a, T>(
        &'a self,
        path: &Path,
        expected: &str,
        read: impl Fn(&Cow<'a, Value>) -> Option<T>,
    ) -> Result<Option<T>> {
        let value = self.get(path)?;
        match read(&value) {
            None if !value.is_null() => Err(value.unexpected(expected).at(self.resolve(path)?)),
            found => Ok(found),
        }
    }

    fn lookup(&self, path: &Path, rules: Rules) -> Result<Cow<'_, Value>> {
        // Only an error needs the trail, so the first walk keeps none.
        let found =
            Walk { rules, trail: None }.walk(&self.value, Place::root(&self.schema), path.steps());
        found.or_else(|_| self.trace(path, rules).map(|(value, _)| value))
    }

    fn trace(&self, path: &Path, rules: Rules) -> Result<(Cow<'_, Value>, Path)> {
        let mut trail = Path::root();
        match (Walk { rules, trail: Some(&mut trail) }).walk(
            &self.value,
            Place::root(&self.schema),
            path.steps(),
        ) {
            Ok(value) => Ok((value, trail)),
            Err(failure) => Err(failure.explain(self, path, trail)),
        }
    }
}

fn borrowed<'a>(value: &Cow<'a, Value>) -> Option<&'a Value> {
    if let Cow::Borrowed(value) = value { Some(value) } else { None }
}

//! Finding the value at a path.

use std::borrow::Cow;

use super::State;
use super::walk::{Rules, Walk};
use crate::schema::Place;
use crate::{ErrorKind, Path, Result, ToPath, Value};

impl State {
    /// The value at `path`, sensitive or not.
    ///
    /// The path may leave out two things that Terraform insists on: the index of a block that its
    /// schema limits to one item, and the quotes around a dotted key in a map of primitives. A path
    /// through an unknown gives unknown. With a parsed [`Path`] that has no splat, nothing is
    /// allocated.
    ///
    /// ```
    /// use k8s_tfstate::schema::{Attribute, Block, Nesting, Schema, Usage};
    /// use k8s_tfstate::{Type, Value, codec::json};
    ///
    /// let rule = Block::new([Attribute::new("port", Type::Number, Usage::Required)]);
    /// let schema = Schema::new(0, Block::new([Attribute::block("rule", Nesting::List, rule)]));
    /// let state = json::decode(&schema, r#"{"rule": [{"port": 80}, {"port": 443}]}"#)?;
    ///
    /// assert_eq!(state.get("rule[1].port")?, state.get("rule.1.port")?);
    /// assert_eq!(*state.get("rule[*].port")?, Value::list([80, 443]));
    ///
    /// let error = state.get("rule.port").unwrap_err();
    /// assert!(error.message().contains("`rule[*].port`"));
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
    /// # use k8s_tfstate::schema::{Attribute, Block, Schema, Usage};
    /// # use k8s_tfstate::{State, Type};
    /// let tags = Attribute::new("tags", Type::map(Type::String), Usage::Optional);
    /// let state = State::null(&Schema::new(0, Block::new([tags])));
    /// assert_eq!(state.resolve("tags.example.com/tier")?.to_string(), r#"tags["example.com/tier"]"#);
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
        self.strict_path(path).is_ok()
    }

    /// Like [`resolve`](Self::resolve), without the work of explaining a failure.
    pub(super) fn strict_path(&self, path: &Path) -> Result<Path, ErrorKind> {
        strict_path(&self.value, Place::root(&self.schema), path)
    }

    /// The strict form of `path`, which starts at the object at the strict path `block`.
    pub(super) fn strict_path_from(&self, block: &Path, path: &Path) -> Option<Path> {
        strict_path(&Value::UNKNOWN, Place::root(&self.schema).at(block.steps()), path).ok()
    }

    /// What `read` makes of the value at `path`. It gives `None` for a value of another type.
    fn get_as<'a, T>(
        &'a self,
        path: &Path,
        expected: &str,
        read: impl Fn(&Cow<'a, Value>) -> Option<T>,
    ) -> Result<Option<T>> {
        let value = self.get(path)?;
        let found = read(&value);
        if found.is_none() && !value.is_null() {
            let error = value.unexpected(expected).at(self.resolve(path)?);
            return Err(self.withhold_error(error));
        }
        Ok(found)
    }

    fn lookup(&self, path: &Path, rules: Rules) -> Result<Cow<'_, Value>> {
        let mut walk = Walk { rules, trail: None };
        if let Ok(value) = walk.walk(&self.value, Place::root(&self.schema), path.steps()) {
            return Ok(value);
        }
        // A trail allocates and only an error needs one, so the walk is made again to explain it.
        self.trace(path, rules).map(|(value, _)| value)
    }

    /// The value at `path`, and the strict path that led to it.
    fn trace(&self, path: &Path, rules: Rules) -> Result<(Cow<'_, Value>, Path)> {
        let mut trail = Path::root();
        let mut walk = Walk { rules, trail: Some(&mut trail) };
        match walk.walk(&self.value, Place::root(&self.schema), path.steps()) {
            Ok(value) => Ok((value, trail)),
            Err(failure) => Err(failure.explain(self, path, trail)),
        }
    }
}

fn strict_path(value: &Value, place: Place<'_>, path: &Path) -> Result<Path, ErrorKind> {
    let mut trail = Path::root();
    let mut walk = Walk { rules: Rules::Schema, trail: Some(&mut trail) };
    match walk.walk(value, place, path.steps()) {
        Ok(_) => Ok(trail),
        Err(failure) => Err(failure.fault.kind()),
    }
}

fn borrowed<'a>(value: &Cow<'a, Value>) -> Option<&'a Value> {
    if let Cow::Borrowed(value) = value { Some(value) } else { None }
}

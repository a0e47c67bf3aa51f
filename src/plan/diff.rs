//! The differences between two trees.

use std::fmt;

use serde::ser::{Error as _, Serialize, SerializeStruct, Serializer};

use super::differ::differences;
use super::same_type;
use crate::schema::Provenance;
use crate::state::{Secrets, withhold_findings};
use crate::value::Reported;
use crate::{Error, Path, Schema, State, Value};

/// The differences between two states. `Display` renders them like a Terraform plan, and
/// `Serialize` gives a list of each [`Difference`].
#[derive(Clone, PartialEq, Eq)]
pub struct Diff {
    pub(super) schema: Schema,
    pub(crate) differences: Vec<Difference>,
    error: Option<Error>,
}

/// One value that was added, removed, changed or moved. `Display` gives it as one entry.
///
/// A sensitive value is [withheld](Value::is_withheld) on both sides, even if
/// only one of the states marks it. A mark in one item of a list covers every item, since values
/// move between them.
///
/// # Serialized form
///
/// `{"path", "before", "after", "moved_from"}`, with null for a field that is `None`. Each side is
/// one of these, so that whatever is under `"value"` is real data:
///
/// | Side | Meaning |
/// |---|---|
/// | `{"value": 80}` | The whole value, which may be null |
/// | `{"sensitive": true}` | It is withheld |
/// | `{"unknown": true}` | It is not known until apply |
/// | `{"partial": …, "sensitive_paths": […], "unknown_paths": […]}` | The value with null at each of those paths, which start at the value |
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Difference {
    /// Where the value is now or, if it was removed, where it was.
    pub path: Path,
    /// What it was. `None` if it was added.
    pub before: Option<Value>,
    /// What it is. `None` if it was removed.
    pub after: Option<Value>,
    /// The item's old place, if this difference is a change in a list's order. `before` and
    /// `after` are then `None`, and changes within the item are differences of their own.
    pub moved_from: Option<Path>,
}

impl Diff {
    /// Whether the trees are equal.
    pub fn is_empty(&self) -> bool {
        self.differences.is_empty()
    }

    /// The differences, in the order of the tree.
    pub fn differences(&self) -> &[Difference] {
        &self.differences
    }

    /// Why the states were not compared: [`WrongSchema`](crate::ErrorKind::WrongSchema), if their
    /// schemas are of different types.
    ///
    /// The diff is then not empty, but has one difference at the root with both sides withheld.
    /// `Display` gives this error's message, and `Serialize` fails with it.
    pub fn error(&self) -> Option<&Error> {
        self.error.as_ref()
    }

    /// Withholds whatever either state holds to be sensitive.
    pub(crate) fn withheld(mut self, before: &State, after: &State) -> Self {
        withhold_findings(&mut self.differences, &[before, after], Difference::withheld);
        self
    }
}

impl Difference {
    /// A change at `path` of which nothing is shown.
    fn opaque(path: Path) -> Self {
        Self { path, before: Some(Value::WITHHELD), after: Some(Value::WITHHELD), moved_from: None }
    }

    fn withheld(&self, secrets: &Secrets<'_>) -> Self {
        let path = secrets.withhold_path(self.path.clone());
        if path != self.path {
            // All that can be told of the inside of a sensitive value is that it changed.
            return Self::opaque(path);
        }
        let withhold = |value| secrets.withhold(&self.path, value).into_owned();
        Self {
            path,
            before: self.before.as_ref().map(withhold),
            after: self.after.as_ref().map(withhold),
            moved_from: self.moved_from.clone(),
        }
    }
}

impl Serialize for Diff {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.error {
            Some(error) => Err(S::Error::custom(error)),
            None => self.differences.serialize(serializer),
        }
    }
}

impl Serialize for Difference {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Difference", 4)?;
        fields.serialize_field("path", &self.path)?;
        fields.serialize_field("before", &self.before.as_ref().map(Reported))?;
        fields.serialize_field("after", &self.after.as_ref().map(Reported))?;
        fields.serialize_field("moved_from", &self.moved_from)?;
        fields.end()
    }
}

impl fmt::Debug for Diff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.error {
            Some(error) => fmt::Debug::fmt(error, f),
            None => self.differences.fmt(f),
        }
    }
}

/// Compares two states. Sets compare by value, and lists by position unless the schema gives
/// their items an [identity](crate::schema::Nested::identity).
///
/// States of different schemas are not compared: see [`Diff::error`].
///
/// ```
/// # use k8s_tfstate::schema::{Attribute, Block, Schema, Usage};
/// use k8s_tfstate::{State, Type, Value, plan::diff};
///
/// # let schema = Schema::new(0, Block::new([Attribute::new("tier", Type::String, Usage::Optional)]));
/// let before = State::new(&schema, Value::object([("tier", "web")]))?;
/// let mut after = before.clone();
/// after.set("tier", "db")?;
///
/// let changes = diff(&before, &after);
/// assert_eq!(changes.differences()[0].to_string(), r#"~ tier = "web" -> "db""#);
/// # Ok::<(), k8s_tfstate::Error>(())
/// ```
pub fn diff(before: &State, after: &State) -> Diff {
    diff_in_the_clear(before, after).withheld(before, after)
}

/// Its sensitive values must be [withheld](Diff::withheld) before it leaves the crate.
pub(crate) fn diff_in_the_clear(before: &State, after: &State) -> Diff {
    let schema = after.schema().clone();
    // A schema that was guessed from one state's values says nothing against another's.
    let are_untyped = is_guessed(before.schema()) && is_guessed(&schema);
    let error = if are_untyped { None } else { same_type(before, after).err() };
    let differences = match error {
        Some(_) => vec![Difference::opaque(Path::root())],
        None => differences(&schema, before.value(), after.value()),
    };
    Diff { schema, differences, error }
}

fn is_guessed(schema: &Schema) -> bool {
    matches!(
        schema.provenance(),
        Some(Provenance::GuessedFromState { .. } | Provenance::GuessedFromShown)
    )
}

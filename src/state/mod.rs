//! A tree together with its schema and its sensitive paths.

pub(crate) mod blocks;
mod display;
mod edit;
mod hints;
mod key;
mod lookup;
pub(crate) mod loose;
mod marks;
mod rebind;
mod secrets;
mod walk;

use self::blocks::fill_blocks;
pub(crate) use self::hints::nearest;
pub(crate) use self::secrets::{Secrets, withhold_findings};
use crate::schema::Attribute;
use crate::value::{Dynamics, ObjectType, Pruned};
use crate::{Change, Path, Result, Schema, Value};

/// The attributes of one resource instance: a tree that is always true to its [`Schema`].
///
/// The same type holds a configuration or a plan. Its root is null for an object that does not
/// exist, as before create.
///
/// `Display` reads like `terraform state show` and, like `Debug`, withholds sensitive values.
/// `Serialize` gives plain data, and fails if a value is sensitive or unknown; for a snapshot,
/// use [`redacted`](Self::redacted). To store a state, use a [codec](crate::codec). Codecs,
/// lookups and [`value`](Self::value) give the real values.
#[derive(Clone, PartialEq, Eq)]
pub struct State {
    schema: Schema,
    value: Value,
    /// Strict paths, sorted and distinct.
    marks: Vec<Path>,
}

/// A [`State`] made from another, and what was dropped or moved on the way.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Converted {
    /// The result.
    pub state: State,
    /// Every value that is gone or has moved.
    pub changes: Vec<Change>,
}

impl State {
    /// Conforms `value` to `schema`. Missing attributes become null and missing blocks empty,
    /// primitives convert as in Terraform, and an object stands for a list of one.
    ///
    /// ```
    /// use k8s_tfstate::schema::{Attribute, Block, Nesting, Schema, Usage};
    /// use k8s_tfstate::{State, Type, Value};
    ///
    /// let rule = Block::new([
    ///     Attribute::new("port", Type::Number, Usage::Required),
    ///     Attribute::new("note", Type::String, Usage::Optional),
    /// ]);
    /// let schema = Schema::new(0, Block::new([Attribute::block("rule", Nesting::List, rule)]));
    ///
    /// let state = State::new(&schema, Value::object([("rule", Value::object([("port", "80")]))]))?;
    /// assert_eq!(state.get_i64("rule[0].port")?, Some(80));
    /// assert_eq!(state.get_str("rule[0].note")?, None);
    /// # Ok::<(), k8s_tfstate::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a value has the wrong type, or an attribute is not in the schema. To drop such
    /// attributes instead, [prune](Schema::prune) first. A [withheld](Value::is_withheld) value
    /// is refused too.
    pub fn new(schema: &Schema, mut value: Value) -> Result<Self> {
        let conformed = schema.ty().conform(&mut value, Dynamics::Bare);
        Self::decoded(schema, conformed.map(|()| value))
    }

    /// The state of an object that does not exist.
    pub fn null(schema: &Schema) -> Self {
        Self::trusted(schema, Value::Null)
    }

    /// The schema.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// The tree, with sensitive values in the clear.
    pub fn value(&self) -> &Value {
        &self.value
    }

    /// The tree, with sensitive values in the clear.
    pub fn into_value(self) -> Value {
        self.value
    }

    /// Whether the object does not exist.
    pub fn is_null(&self) -> bool {
        self.value.is_null()
    }

    /// Every primitive, null, unknown and empty collection, with its strict path. Sensitive
    /// values are in the clear.
    pub fn leaves(&self) -> impl Iterator<Item = (Path, &Value)> {
        self.value.leaves()
    }

    /// The paths of the values that are not known until apply.
    pub fn unknown_paths(&self) -> Vec<Path> {
        if self.value.is_wholly_known() {
            return Vec::new();
        }
        self.leaves().filter(|(_, value)| value.is_unknown()).map(|(path, _)| path).collect()
    }

    /// A state with no marks. Nothing is checked, so `value` must be of the schema's type.
    #[inline]
    pub(crate) fn trusted(schema: &Schema, value: Value) -> Self {
        Self { schema: schema.clone(), value, marks: Vec::new() }
    }

    /// Finishes the work of a decoder, which read a tree of the schema's type or failed: missing
    /// blocks become empty, and an error's path is withheld.
    pub(crate) fn decoded(schema: &Schema, read: Result<Value>) -> Result<Self> {
        let withhold = |error| Self::null(schema).withhold_error(error);
        let mut value = read.map_err(withhold)?;
        let pruned = fill_blocks(schema.block(), &mut value).map_err(withhold)?;
        refuse_extras(pruned).map_err(withhold)?;
        Ok(Self::trusted(schema, value))
    }

    /// Like [`new`](Self::new), but takes out the attributes that the schema lacks.
    pub(crate) fn conformed(
        schema: &Schema,
        mut value: Value,
        dynamics: Dynamics,
    ) -> Result<(Self, Pruned)> {
        let withhold = |error| Self::null(schema).withhold_error(error);
        let mut pruned = schema.ty().prune(&mut value);
        schema.ty().conform(&mut value, dynamics).map_err(withhold)?;
        pruned.extend(fill_blocks(schema.block(), &mut value).map_err(withhold)?);
        Ok((Self::trusted(schema, value), pruned))
    }

    /// The tree, for edits that keep it true to the schema.
    pub(crate) fn value_mut(&mut self) -> &mut Value {
        &mut self.value
    }

    /// Calls `visit` on every attribute at every depth, parents first.
    pub(crate) fn for_each_mut(&mut self, mut visit: impl FnMut(&Attribute, &mut Value)) {
        self.schema.block().for_each_mut(&mut self.value, &mut visit);
    }
}

/// Fails at the first of `pruned`, for callers that must lose nothing.
fn refuse_extras(pruned: Pruned) -> Result<()> {
    match pruned.into_iter().next() {
        Some((path, _)) => Err(ObjectType::extra_attribute("").at(path)),
        None => Ok(()),
    }
}

//! A tree together with its schema and its sensitive paths.

mod display;
mod edit;
mod hints;
mod key;
mod lookup;
mod sensitive;
mod walk;

pub(crate) use self::hints::nearest;
use crate::schema::{Attribute, Block, Usage};
use crate::value::{Dynamics, Pruned};
use crate::{Change, Path, Result, Schema, Value};

/// The attributes of one resource instance: a tree that is always true to its [`Schema`].
///
/// The same type holds a configuration or a plan. Its root is null for an object that does not
/// exist, as before create.
///
/// `Display` reads like `terraform state show`, and `Serialize` gives plain data. Both are
/// deterministic and, like `Debug`, mask sensitive values, so they suit snapshots. To store a
/// state, use a [codec](crate::codec). Codecs, lookups and [`value`](Self::value) give the real
/// values.
#[derive(Clone, PartialEq, Eq)]
pub struct State {
    schema: Schema,
    value: Value,
    sensitive: Vec<Path>,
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
    /// use k8s_tfstate::{State, Value, service::Shape};
    ///
    /// let tree = Value::object([("metadata", Value::object([("name", "web")]))]);
    /// let state = State::new(Shape::Complete.schema(), tree)?;
    /// assert_eq!(state.get_str("metadata[0].name")?, Some("web"));
    /// assert_eq!(state.get_str("metadata[0].uid")?, None);
    /// # Ok::<(), k8s_tfstate::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a value has the wrong type, or an attribute is not in the schema. To drop such
    /// attributes instead, [prune](Schema::prune) first.
    pub fn new(schema: &Schema, mut value: Value) -> Result<Self> {
        schema.ty().coerce(&mut value, Dynamics::Bare)?;
        Ok(Self::trusted(schema, value).with_blocks_filled())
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

    /// `value` must already be of the schema's type.
    #[inline]
    pub(crate) fn trusted(schema: &Schema, value: Value) -> Self {
        Self { schema: schema.clone(), value, sensitive: Vec::new() }
    }

    /// Like [`new`](Self::new), but takes out the attributes that the schema lacks.
    pub(crate) fn conformed(
        schema: &Schema,
        mut value: Value,
        dynamics: Dynamics,
    ) -> Result<(Self, Pruned)> {
        let pruned = schema.ty().conform(&mut value, dynamics)?;
        Ok((Self::trusted(schema, value).with_blocks_filled(), pruned))
    }

    /// A state whose schema is whatever `value` shows.
    pub(crate) fn inferred(version: u64, value: Value) -> Result<Self> {
        let attribute = |(name, value): (&str, _)| {
            Attribute::new(name, crate::Type::of(value), Usage::Optional)
        };
        Self::new(&Schema::new(version, Block::new(value.entries().map(attribute))), value)
    }

    /// Edits must keep the tree true to the schema.
    pub(crate) fn value_mut(&mut self) -> &mut Value {
        &mut self.value
    }

    /// Calls `visit` on every attribute at every depth, parents first.
    pub(crate) fn for_each_mut(&mut self, mut visit: impl FnMut(&Attribute, &mut Value)) {
        self.schema.block().for_each_mut(&mut self.value, &mut visit);
    }

    pub(crate) fn with_blocks_filled(mut self) -> Self {
        self.for_each_mut(fill_block);
        self
    }
}

#[inline]
fn fill_block(attribute: &Attribute, value: &mut Value) {
    if attribute.is_block() && value.is_null() {
        *value = attribute.unset();
    }
}

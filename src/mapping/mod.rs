//! One declaration per field, from which a struct's schema, flatten and expand all follow.
//!
//! ```
//! use k8s_tfstate::mapping::{List, Mapping, OmitEmpty, Scalar, field};
//!
//! #[derive(Debug, Default, PartialEq)]
//! struct Bucket {
//!     name: String,
//!     tags: Option<Vec<String>>,
//! }
//!
//! let mapping = Mapping::new([
//!     field!(Bucket.name, "name", Scalar).describe("The bucket's name."),
//!     field!(Bucket.tags, "tags", OmitEmpty(List(Scalar))),
//! ]);
//! let bucket = Bucket { name: "logs".into(), tags: None };
//!
//! let state = mapping.flatten(&bucket);
//! assert_eq!(state.get_str("name")?, Some("logs"));
//! assert_eq!(mapping.expand(&state)?, bucket);
//! # Ok::<(), k8s_tfstate::Error>(())
//! ```

mod convert;
mod field;

use std::{fmt, sync::Arc};

pub use self::convert::{Convert, List, MapOf, OmitEmpty, One, Optional, Scalar, SetOf};
pub use self::field::Field;
#[doc(inline)]
pub use crate::__field as field;
use crate::schema::{Attribute, Block, Nesting, Syntax, Usage};
use crate::value::ObjectType;
use crate::{Result, Schema, State, Value};

/// How a struct corresponds to a block of attributes. Build it once; cloning is cheap.
///
/// A mapping is itself a [`Convert`], so it can describe a field of another struct.
pub struct Mapping<T> {
    /// In the order of the block's attributes.
    fields: Arc<[Field<T>]>,
    schema: Schema,
    blank: fn() -> T,
}

impl<T> Mapping<T> {
    /// A mapping of `fields`, with schema version 0.
    ///
    /// # Panics
    ///
    /// If two fields have the same name, which is a mistake in the program.
    pub fn new(fields: impl IntoIterator<Item = Field<T>>) -> Self
    where
        T: Default,
    {
        Self::with_blank(T::default, fields)
    }

    /// Like [`new`](Self::new), for a struct without `Default`. Expanding starts from `blank()`.
    ///
    /// # Panics
    ///
    /// As [`new`](Self::new).
    pub fn with_blank(blank: fn() -> T, fields: impl IntoIterator<Item = Field<T>>) -> Self {
        let mut fields = Vec::from_iter(fields);
        fields.sort_by(|left, right| left.attribute.name().cmp(right.attribute.name()));
        let block = Block::new(fields.iter().map(|field| field.attribute.clone()));
        assert_eq!(block.attributes().len(), fields.len(), "two fields have the same name");
        Self { fields: fields.into(), schema: Schema::new(0, block), blank }
    }

    /// Sets the schema's version.
    pub fn version(self, version: u64) -> Self {
        Self { schema: Schema::new(version, self.schema.block().clone()), ..self }
    }

    /// The schema that the fields add up to.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// The state of `source`.
    pub fn flatten(&self, source: &T) -> State {
        State::trusted(&self.schema, self.flatten_object(source))
    }

    /// The struct that `state` describes, with sensitive values in the clear.
    ///
    /// # Errors
    ///
    /// If a value is unknown, out of range or of the wrong type, a required one is null, or an
    /// attribute is not in the mapping.
    pub fn expand(&self, state: &State) -> Result<T> {
        if state.is_null() {
            return Err(state.value().unexpected("an object"));
        }
        self.expand_object(state.value()).map_err(|error| state.withhold_error(error))
    }

    #[inline]
    pub(crate) fn flatten_object(&self, source: &T) -> Value {
        let values = self.fields.iter().map(|field| field.flatten(source)).collect();
        self.schema.block().object_type().instantiate(values)
    }

    fn expand_object(&self, value: &Value) -> Result<T> {
        let mut target = (self.blank)();
        let mut fields = self.fields.iter();
        match value.concrete() {
            Value::Object(object) if self.schema.block().object_type().names_match(object) => {
                fields
                    .zip(object.values())
                    .try_for_each(|(field, value)| field.expand(&mut target, value))?;
            }
            // The legacy SDK stores a block with nothing set as null.
            Value::Object(_) | Value::Map(_) | Value::Null => {
                let mut entries = value.entries().peekable();
                fields.try_for_each(|field| {
                    let entry = entries.next_if(|(name, _)| *name == field.attribute.name());
                    match (entry, entries.peek()) {
                        (None, Some((extra, _))) if *extra < field.attribute.name() => {
                            Err(ObjectType::extra_attribute(extra))
                        }
                        _ => field
                            .expand(&mut target, entry.map_or(&Value::Null, |(_, value)| value)),
                    }
                })?;
                if let Some((extra, _)) = entries.next() {
                    return Err(ObjectType::extra_attribute(extra));
                }
            }
            other => return Err(other.unexpected("an object")),
        }
        Ok(target)
    }
}

impl<T: 'static> Convert<T> for Mapping<T> {
    fn attribute(&self, name: &str) -> Attribute {
        let mut attribute = Attribute::block(name, Nesting::Single, self.schema.block().clone());
        attribute.usage = Usage::Required;
        attribute.edit_nested(|nested| nested.syntax = Syntax::Attributes)
    }

    #[inline]
    fn to_value(&self, source: &T) -> Value {
        self.flatten_object(source)
    }

    #[inline]
    fn to_rust(&self, value: &Value) -> Result<T> {
        self.expand_object(value)
    }
}

impl<T> Clone for Mapping<T> {
    fn clone(&self) -> Self {
        Self { fields: self.fields.clone(), schema: self.schema.clone(), blank: self.blank }
    }
}

impl<T> fmt::Debug for Mapping<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.fields.iter()).finish()
    }
}

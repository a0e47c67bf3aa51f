//! Taking a state that was decoded with another copy of a schema.

use std::borrow::Cow;

use crate::{Error, ErrorKind, Result, Schema, State};

impl State {
    /// This state with `schema` in place of its own. The two must describe the same resource at
    /// the same version.
    ///
    /// A caller may have decoded the state with a schema that Terraform printed. Such a schema has
    /// none of the facts, such as defaults, that planning and reconciling read.
    pub(crate) fn with_schema(&self, schema: &Schema) -> Result<Cow<'_, Self>> {
        if self.schema().is(schema) {
            return Ok(Cow::Borrowed(self));
        }
        if !self.schema().has_type_of(schema) && !self.schema().is_same_version_of(schema) {
            return Err(wrong_schema());
        }
        self.widened_to(schema).map(Cow::Owned)
    }

    /// This state under `schema`, which must have all of its attributes and may have more.
    pub(crate) fn widened_to(&self, schema: &Schema) -> Result<Self> {
        let state = Self::new(schema, self.value().clone()).map_err(|_| wrong_schema())?;
        Ok(state.with_marks(self.sensitive_paths()))
    }
}

fn wrong_schema() -> Error {
    Error::new(
        ErrorKind::WrongSchema,
        "the state is of another schema; convert or upgrade it first",
    )
}

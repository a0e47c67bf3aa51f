//! What one nested object means, however it is spelt.

use super::{Mapping, Tidy, partial};
use crate::schema::Nested;
use crate::{Result, Value};

/// Takes one object to its struct and back, with the defaults filled in.
pub(super) struct Meaning(Box<RoundTrip>);

type RoundTrip = dyn Fn(&Value) -> Result<Value> + Send + Sync;

impl Meaning {
    pub(super) fn by<T: 'static>(mapping: Mapping<T>) -> Self {
        Self(Box::new(move |object| {
            let mut known = object.clone();
            mapping.schema().block().for_each_mut(&mut known, &mut partial::stand_in);
            let mut expanded = mapping.expand_object(&known)?;
            mapping.tidy(&mut expanded, Tidy::FillDefaults);
            Ok(mapping.flatten_object(&expanded))
        }))
    }

    /// An object with no struct behind it means just what it says.
    pub(super) fn of(nested: &Nested, object: &Value) -> Value {
        let meaning = nested.meaning.as_ref().and_then(|it| it.downcast_ref::<Self>());
        meaning.and_then(|meaning| meaning.0(object).ok()).unwrap_or_else(|| object.clone())
    }
}

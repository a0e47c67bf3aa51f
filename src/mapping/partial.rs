//! Expanding a plan or configuration of which parts are not known yet.

use super::Mapping;
use crate::schema::{Attribute, Nested, Source};
use crate::{Path, Result, State, Value};

/// As much of a struct as a plan or configuration knows.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Partial<T> {
    /// The struct without its unknown values, and with sensitive ones in the clear. A member that
    /// needs a value and has none yet has its default, or else is as in a blank struct.
    pub known: T,
    /// The paths of the unknown values.
    pub unknown: Vec<Path>,
}

impl<T> Mapping<T> {
    /// Like [`expand`](Self::expand), but lists unknown values instead of refusing them.
    ///
    /// ```
    /// use k8s_tfstate::mapping::{Mapping, Scalar, field};
    /// use k8s_tfstate::{State, Value};
    ///
    /// #[derive(Default)]
    /// struct Disk { name: String, size: u32 }
    /// let mapping = Mapping::new([field!(Disk.name, "name", Scalar), field!(Disk.size, "size", Scalar)]);
    ///
    /// let tree = Value::object([("name", Value::UNKNOWN), ("size", 10.into())]);
    /// let partial = mapping.expand_partial(&State::new(mapping.schema(), tree)?)?;
    /// assert_eq!(partial.known.size, 10);
    /// assert_eq!(partial.unknown[0].to_string(), "name");
    /// # Ok::<(), k8s_tfstate::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`expand`](Self::expand), unknowns aside.
    pub fn expand_partial(&self, state: &State) -> Result<Partial<T>> {
        let mut unknown: Vec<_> =
            state.unknown_paths().into_iter().map(|path| state.withhold_path(path)).collect();
        unknown.dedup();
        if unknown.is_empty()
            && let Ok(known) = self.expand(state)
        {
            return Ok(Partial { known, unknown });
        }
        Ok(Partial { known: self.expand_with_stand_ins(state)?, unknown })
    }

    /// Expands `state` with a stand-in for each value that is unknown or still to come.
    pub(crate) fn expand_with_stand_ins(&self, state: &State) -> Result<T> {
        // Only the mapping's own schema has the stand-ins.
        let mut known = state.widened_to(self.schema())?;
        known.for_each_mut(stand_in);
        self.expand(&known)
    }
}

/// Makes one attribute's value one that its member can take.
pub(super) fn stand_in(attribute: &Attribute, value: &mut Value) {
    // A configuration lacks what the provider fills in, and a plan what is write-only.
    let may_be_missing = attribute.usage.is_computed() || attribute.write_only;
    let needs_a_value = !attribute.stand_in.is_null();
    if value.is_null() && may_be_missing && needs_a_value {
        *value = match &attribute.source {
            Source::Default(default) => default.clone(),
            _ => attribute.stand_in.clone(),
        };
    }
    leave_out_unknowns(attribute, value);
}

/// Takes the unknowns out of one attribute's value. Those inside its objects come later.
fn leave_out_unknowns(attribute: &Attribute, value: &mut Value) {
    match (&mut *value, attribute.nested()) {
        (Value::Unknown(_), _) => *value = attribute.stand_in.clone(),
        // An unknown block keeps its place, so that those after it keep their indexes.
        (Value::List(items), Some(nested)) => {
            for item in items.iter_mut().filter(|item| item.is_unknown()) {
                *item = wholly_unknown(nested);
            }
        }
        (Value::List(items), None) => items.retain(Value::is_wholly_known),
        (Value::Map(map), Some(_)) => map.retain(|_, item| !item.is_unknown()),
        (Value::Map(map), None) => map.retain(|_, item| item.is_wholly_known()),
        (Value::Set(set), nested) => {
            let is_usable = |member: &&Value| match nested {
                Some(_) => !member.is_unknown(),
                None => member.is_wholly_known(),
            };
            *value = Value::set(set.as_slice().iter().filter(is_usable).cloned());
        }
        _ => {}
    }
}

fn wholly_unknown(nested: &Nested) -> Value {
    let attributes = nested.block.attributes().iter().map(|_| Value::UNKNOWN);
    nested.block.object_type().instantiate(attributes.collect())
}

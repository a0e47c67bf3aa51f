//! Expanding a plan or configuration of which parts are not known yet.

use std::borrow::Cow;

use super::Mapping;
use crate::schema::{Attribute, Nested};
use crate::{Path, Result, State, Value};

/// As much of a struct as a plan or configuration knows.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Partial<T> {
    /// The struct without its unknown values, and with sensitive ones in the clear. A required
    /// member that is unknown is as in a blank struct.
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
        let mut known = Cow::Borrowed(state);
        if !unknown.is_empty() {
            // Only the mapping's own schema has the stand-ins.
            known = Cow::Owned(state.widened_to(self.schema())?);
            known.to_mut().for_each_mut(leave_out_unknowns);
        }
        Ok(Partial { known: self.expand(&known)?, unknown })
    }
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

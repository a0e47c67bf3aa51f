//! Reading a Service of which parts are not known yet.

use std::borrow::Cow;

use k8s_openapi::api::core::v1::Service;

use super::expand;
use crate::schema::{Attribute, Nested, Usage};
use crate::{Path, Result, State, Value};

/// As much of a Service as a plan or configuration knows.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Partial {
    /// The Service without its unknown values, and with sensitive ones in the clear. Where
    /// k8s-openapi needs a value, such as a port's number, an unknown one is zero.
    pub service: Service,
    /// The state paths of the unknown values.
    pub unknown: Vec<Path>,
}

/// Like [`expand`], but lists unknown values instead of refusing them.
///
/// # Errors
///
/// As [`expand`], unknowns aside.
pub fn expand_partial(state: &State) -> Result<Partial> {
    let mut unknown = state.unknown_paths();
    let mut known = Cow::Borrowed(state);
    if !unknown.is_empty() {
        known.to_mut().for_each_mut(strip);
        unknown = unknown.into_iter().map(|path| state.withhold_path(path)).collect();
        unknown.dedup();
    }
    Ok(Partial { service: expand(&known)?, unknown })
}

fn strip(attribute: &Attribute, value: &mut Value) {
    let blank = |nested: &Nested| {
        let attributes = nested.block.attributes().iter().map(|_| Value::UNKNOWN);
        nested.block.object_type().instantiate(attributes.collect())
    };
    match (&mut *value, attribute.nested()) {
        (Value::Unknown(_), Some(nested)) if attribute.name() == "metadata" => {
            *value = Value::list([blank(nested)])
        }
        (Value::Unknown(_), None) if attribute.usage == Usage::Required => {
            *value = attribute.ty().zero()
        }
        (Value::Unknown(_), _) => *value = Value::Null,
        // An unknown block keeps its place, so that those after it keep their indexes.
        (Value::List(items), Some(nested)) => {
            items.iter_mut().filter(|item| item.is_unknown()).for_each(|item| *item = blank(nested))
        }
        (Value::List(items), None) => items.retain(|item| !item.is_unknown()),
        (Value::Set(set), _) => {
            *value =
                Value::set(set.as_slice().iter().filter(|member| !member.is_unknown()).cloned())
        }
        (Value::Map(map), _) => map.retain(|_, item| !item.is_unknown()),
        _ => {}
    }
}

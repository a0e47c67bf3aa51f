//! Copying the part of a tree that a configuration can set.

use crate::Value;
use crate::schema::{Attribute, Block, Nesting, Usage};

/// A copy of `instance`, with `filler` in place of each attribute that only the provider sets.
pub(crate) fn configurable(
    block: &Block,
    instance: &Value,
    filler: impl Fn(&Attribute) -> Value + Copy,
) -> Value {
    let Value::Object(object) = instance else { return instance.clone() };
    let copy = |(attribute, value): (&Attribute, &Value)| {
        if attribute.usage == Usage::Computed {
            return filler(attribute);
        }
        let Some(nested) = attribute.nested() else { return value.clone() };
        let copy_object = |object| configurable(&nested.block, object, filler);
        match (nested.nesting, value) {
            (Nesting::Single | Nesting::Group, _) => copy_object(value),
            (_, Value::List(items)) => Value::List(items.iter().map(copy_object).collect()),
            // Loose blocks are wrapped in one dynamic value.
            _ => value.concrete().map_children(|_, item| configurable(&nested.block, item, filler)),
        }
    };
    Value::Object(object.with_values(block.attributes().iter().zip(object.values()).map(copy)))
}

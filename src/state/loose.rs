//! Loose blocks: a list or map of blocks that hold a dynamic attribute.
//!
//! A list or map has one item type, but each of these blocks may be of another. So Terraform keeps
//! them in a tuple or object, as one dynamic value. To work on them, [`unpack`] makes an ordinary
//! list or map of them, and [`pack`] turns that back.

use crate::schema::{Attribute, Nested, Nesting, Place, Syntax};
use crate::value::{Dynamic, Dynamics, Pruned};
use crate::{Result, Type, Value};

/// Whether `attribute` is a list or map of blocks that Terraform keeps as one dynamic value.
pub(crate) fn is_loose(attribute: &Attribute) -> bool {
    let is_block = attribute.nested().is_some_and(|nested| nested.syntax == Syntax::Block);
    is_block && matches!(attribute.ty(), Type::Dynamic)
}

/// Loose blocks as a list or map of the block's type, and the attributes that the block lacks.
pub(crate) fn unpack(nested: &Nested, mut value: Value) -> Result<(Value, Pruned)> {
    let ty = collection_type(nested);
    move_types_inward(&ty, &Type::Dynamic, &mut value);
    let pruned = ty.prune(&mut value);
    ty.conform(&mut value, Dynamics::Bare)?;
    Ok((value, pruned))
}

/// The reverse of [`unpack`].
pub(crate) fn pack(nested: &Nested, items: Value) -> Value {
    let block = nested.block.ty();
    let (declared, mut value) = match items {
        Value::List(items) => {
            let types = vec![block.clone(); items.len()];
            (Type::Tuple(types.into()), Value::Tuple(items))
        }
        Value::Map(map) => {
            let types = map.iter().map(|(key, _)| (key, block.clone()));
            (Type::object(types), Value::Object(map.into()))
        }
        null_or_unknown => return null_or_unknown,
    };
    let ty = move_types_outward(&declared, &mut value);
    Dynamic::wrap(ty, value)
}

/// The type of loose blocks once they are unpacked.
pub(super) fn collection_type(nested: &Nested) -> Type {
    let block = nested.block.ty().clone();
    if nested.nesting == Nesting::Map { Type::map(block) } else { Type::list(block) }
}

/// Unwraps `value`, which is of type `actual`, and wraps its parts that `declared` calls dynamic.
fn move_types_inward(declared: &Type, actual: &Type, value: &mut Value) {
    if *declared == Type::Dynamic {
        *value = Dynamic::wrap(actual.clone(), value.take());
    } else if let Value::Dynamic(dynamic) = value {
        let actual = dynamic.ty().clone();
        *value = dynamic.value_mut().take();
        move_types_inward(declared, &actual, value);
    } else {
        value.edit_children(|step, child| {
            let declared = Place::of_type(declared).child(&step).ty;
            let actual = Place::of_type(actual).child(&step).ty;
            move_types_inward(declared, actual, child);
        });
    }
}

/// Unwraps the dynamic attributes in `value`, and returns `declared` with their types filled in.
fn move_types_outward(declared: &Type, value: &mut Value) -> Type {
    match (declared, &mut *value) {
        (_, Value::Dynamic(dynamic)) => {
            let ty = dynamic.ty().clone();
            *value = dynamic.value_mut().take();
            ty
        }
        (Type::Tuple(types), Value::Tuple(items)) => {
            let mut actual = Vec::new();
            for (ty, item) in types.iter().zip(items) {
                actual.push(move_types_outward(ty, item));
            }
            Type::Tuple(actual.into())
        }
        (Type::Object(types), Value::Object(object)) => {
            let mut actual = Vec::new();
            for ((name, ty), value) in types.iter().zip(object.values_mut()) {
                actual.push((name, move_types_outward(ty, value)));
            }
            Type::object(actual)
        }
        _ => declared.clone(),
    }
}

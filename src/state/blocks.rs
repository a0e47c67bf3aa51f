//! Terraform's two rules for nested blocks that their type does not tell.
//!
//! A collection of blocks is never null: with no blocks, it is empty.
//!
//! And a list or map has one item type, so blocks that hold a dynamic attribute cannot be kept in
//! one. Terraform keeps such *loose* blocks in a tuple or object, as one dynamic value. To work on
//! them, [`unpack`] makes an ordinary list or map of them, and [`pack`] turns that back.

use crate::schema::{Attribute, Block, Nested, Nesting, Place, Syntax};
use crate::value::{Dynamic, Dynamics, Pruned, append_below};
use crate::{Result, Type, Value};

/// Applies both rules at every depth of `instance`, which is of the type of `block`.
///
/// Returns the attributes that it pruned from loose blocks.
pub(super) fn fill_blocks(block: &Block, instance: &mut Value) -> Result<Pruned> {
    let mut pruned = Pruned::new();
    let Value::Object(object) = instance else { return Ok(pruned) };
    for (attribute, value) in block.attributes().iter().zip(object.values_mut()) {
        if attribute.nested().is_some() {
            let name = attribute.name();
            let below = fill_attribute(attribute, value).map_err(|error| error.within(name))?;
            append_below(&mut pruned, name, below);
        }
    }
    Ok(pruned)
}

/// Like [`fill_blocks`], for the value of one attribute.
pub(super) fn fill_attribute(attribute: &Attribute, value: &mut Value) -> Result<Pruned> {
    let Some(nested) = attribute.nested() else { return Ok(Pruned::new()) };
    if !is_loose(attribute) {
        if value.is_null() {
            *value = attribute.unset();
        }
        return fill_items(nested, value);
    }
    let (mut items, mut pruned) = unpack(nested, value.clone())?;
    if items.is_null() {
        items = collection_type(nested).zero();
    }
    pruned.extend(fill_items(nested, &mut items)?);
    *value = pack(nested, items);
    Ok(pruned)
}

fn fill_items(nested: &Nested, value: &mut Value) -> Result<Pruned> {
    if matches!(nested.nesting, Nesting::Single | Nesting::Group) {
        return fill_blocks(&nested.block, value);
    }
    let mut pruned = Pruned::new();
    // Most blocks hold no others, and every decoder comes through here.
    if nested.block.attributes().iter().all(|attribute| attribute.nested().is_none()) {
        return Ok(pruned);
    }
    value.try_edit_children(|step, item| -> Result<()> {
        let below = fill_blocks(&nested.block, item).map_err(|error| error.within(step.clone()))?;
        append_below(&mut pruned, step, below);
        Ok(())
    })?;
    Ok(pruned)
}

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
            (Type::Tuple(vec![block.clone(); items.len()].into()), Value::Tuple(items))
        }
        Value::Map(map) => (
            Type::object(map.iter().map(|(key, _)| (key, block.clone()))),
            Value::Object(map.into()),
        ),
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
            let [declared, actual] =
                [declared, actual].map(|ty| Place::of_type(ty).child(&step).ty);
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

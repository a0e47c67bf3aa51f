//! Taking out of a tree the attributes that its type lacks.

use super::{ObjectType, Type, Value};
use crate::path::path;
use crate::{Path, Step};

/// Attributes that were taken out of a tree, with their paths.
pub(crate) type Pruned = Vec<(Path, Value)>;

impl Type {
    /// Takes the attributes that this type lacks out of `value`, at every depth.
    ///
    /// The tree need not be [conformed](Self::conform) yet, and nothing else in it changes.
    pub(crate) fn prune(&self, value: &mut Value) -> Pruned {
        let mut pruned = Pruned::new();
        prune(self, value, &mut pruned);
        pruned
    }
}

/// Adds what was pruned `below` the child at `step` to its parent's list.
#[inline]
pub(crate) fn append_below(pruned: &mut Pruned, step: impl Into<Step>, mut below: Pruned) {
    if below.is_empty() {
        return;
    }
    place(&mut below, step.into());
    pruned.append(&mut below);
}

fn prune(ty: &Type, value: &mut Value, pruned: &mut Pruned) {
    match (ty, &mut *value) {
        // A dynamic value brings its own type, so nothing in it is extra.
        (Type::Dynamic, _) => {}
        (_, Value::Dynamic(dynamic)) => {
            let count_before = pruned.len();
            prune(ty, dynamic.value_mut(), pruned);
            if pruned.len() > count_before {
                // The type that it was wrapped with may no longer be true.
                *value = dynamic.value_mut().take();
            }
        }
        (Type::Object(ty), Value::Object(object)) if ty.names_match(object) => {
            for ((name, ty), child) in ty.names().iter().zip(ty.types()).zip(object.values_mut()) {
                prune_child(ty, name.as_str(), child, pruned);
            }
        }
        (Type::Object(ty), Value::Object(object)) => {
            let has_extras = take_extras(ty, object.iter_mut(), pruned);
            if has_extras {
                object.restrict_to(ty);
            }
        }
        (Type::Object(ty), Value::Map(map)) => {
            let has_extras = take_extras(ty, map.iter_mut(), pruned);
            if has_extras {
                map.retain(|name, _| ty.get(name).is_some());
            }
        }
        // A bare object stands for a list of that one object.
        (Type::List(item) | Type::Set(item), Value::Object(_)) => prune(item, value, pruned),
        (Type::List(item) | Type::Set(item) | Type::Map(item), _) if !item.is_primitive() => {
            value.edit_children(|step, child| prune_child(item, step, child, pruned));
        }
        (Type::Tuple(types), Value::List(items) | Value::Tuple(items)) => {
            for (index, (ty, item)) in types.iter().zip(items).enumerate() {
                prune_child(ty, index, item, pruned);
            }
        }
        _ => {}
    }
}

#[inline]
fn prune_child(ty: &Type, step: impl Into<Step>, child: &mut Value, pruned: &mut Pruned) {
    if ty.is_primitive() || child.is_null() {
        return;
    }
    let first = pruned.len();
    prune(ty, child, pruned);
    if pruned.len() > first {
        place(&mut pruned[first..], step.into());
    }
}

/// Puts `step` before each path.
fn place(pruned: &mut [(Path, Value)], step: Step) {
    for (path, _) in pruned {
        path.prepend(step.clone());
    }
}

/// Takes the values of the attributes that `ty` lacks, and prunes inside the others.
///
/// Returns whether it took any. Their names are still there, for the caller to remove.
fn take_extras<'v>(
    ty: &ObjectType,
    attributes: impl Iterator<Item = (&'v str, &'v mut Value)>,
    pruned: &mut Pruned,
) -> bool {
    let mut has_extras = false;
    let mut next = 0;
    for (name, value) in attributes {
        if let Some(index) = ty.position_from(next, name.as_bytes()) {
            prune_child(&ty.types()[index], name, value, pruned);
            next = index + 1;
        } else {
            pruned.push((path![name], value.take()));
            has_extras = true;
        }
    }
    has_extras
}

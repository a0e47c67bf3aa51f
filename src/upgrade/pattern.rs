//! Strict paths with `[*]` in them, as a migration takes them.

use crate::schema::Place;
use crate::{Error, ErrorKind, Path, Result, Step, Type, Value};

/// A value that a pattern matched.
pub(super) struct Taken {
    pub(super) path: Path,
    /// The index or key that each `[*]` stood for.
    pub(super) items: Vec<Step>,
    pub(super) value: Value,
}

/// Takes out every value that `pattern` matches, other than null. Sets on the way become lists, so
/// that their members keep their positions; conforming the tree makes them sets again.
pub(super) fn take_all(tree: &mut Value, pattern: &Path) -> Vec<Taken> {
    let mut taken = Vec::new();
    take(tree, pattern.steps(), Path::root(), Vec::new(), &mut taken);
    taken
}

/// `path` leads to `value`, and `items` holds what each `[*]` on the way stood for.
fn take(
    value: &mut Value,
    pattern: &[Step],
    mut path: Path,
    items: Vec<Step>,
    taken: &mut Vec<Taken>,
) {
    if value.is_null() {
        return;
    }
    let Some((step, rest)) = pattern.split_first() else {
        taken.push(Taken { path, items, value: value.take() });
        return;
    };
    open(value);
    if *step != Step::Splat {
        if let Some(child) = value.at_mut(std::slice::from_ref(step)) {
            path.push(step.clone());
            take(child, rest, path, items, taken);
        }
        return;
    }
    value.edit_children(|item, child| {
        let items = items.iter().chain([&item]).cloned().collect();
        take(child, rest, path.join(item), items, taken);
    });
}

/// Makes a value editable. A dynamic one loses its type, and conforming works out the new one.
fn open(value: &mut Value) {
    if let Value::Dynamic(dynamic) = value {
        *value = untyped_copy(dynamic.value());
    }
    if let Value::Set(set) = value {
        *value = Value::List(std::mem::take(set).into_vec());
    }
}

/// A copy made of tuples and objects, so that an edit may give one item another type than the rest.
fn untyped_copy(value: &Value) -> Value {
    if let Some(items) = value.as_slice() {
        return Value::Tuple(items.iter().map(untyped_copy).collect());
    }
    if value.is_keyed() {
        return Value::object(value.entries().map(|(key, entry)| (key, untyped_copy(entry))));
    }
    value.clone()
}

/// `pattern`, with `items` in the place of each `[*]`.
pub(super) fn fill(pattern: &Path, items: &[Step]) -> Path {
    let mut items = items.iter();
    let mut path = Path::root();
    for step in pattern.steps() {
        match step {
            Step::Splat => path.push(items.next().unwrap_or(step).clone()),
            other => path.push(other.clone()),
        }
    }
    path
}

/// The place at `path` in a tree that is to be of type `ty`, with whatever is missing on the way
/// created.
pub(super) fn make_room<'v>(
    mut tree: &'v mut Value,
    mut ty: &Type,
    path: &[Step],
) -> Option<&'v mut Value> {
    for step in path {
        // An object that has its type's names is quicker to make and to conform.
        if let (Value::Null, Type::Object(object), Step::Name(_)) = (&*tree, ty, step) {
            *tree = object.instantiate(object.nulls());
        }
        tree = make_child(tree, step)?;
        ty = Place::of_type(ty).child(step).ty;
    }
    Some(tree)
}

fn make_child<'v>(parent: &'v mut Value, step: &Step) -> Option<&'v mut Value> {
    open(parent);
    match (&mut *parent, step) {
        (Value::Null, Step::Name(name)) => *parent = Value::object([(name.as_str(), Value::Null)]),
        (Value::Null, Step::Index(0)) => *parent = Value::list([Value::Null]),
        (Value::Object(object), Step::Name(name)) if object.get(name).is_none() => {
            object.insert(name, Value::Null);
        }
        (Value::Map(map), Step::Name(key)) if map.get(key).is_none() => {
            map.insert(key, Value::Null);
        }
        (Value::List(items) | Value::Tuple(items), Step::Index(index)) if *index == items.len() => {
            items.push(Value::Null);
        }
        _ => {}
    }
    parent.at_mut(std::slice::from_ref(step))
}

/// How many steps of `pattern`, counted from its start, can be taken in a value of type `ty`.
pub(super) fn fitting_steps(mut ty: &Type, pattern: &Path) -> usize {
    for (depth, step) in pattern.steps().iter().enumerate() {
        let child = match (ty, step) {
            (Type::Object(object), Step::Name(name)) => object.get(name),
            (Type::Map(item), Step::Name(_) | Step::Splat) => Some(&**item),
            (Type::List(item) | Type::Set(item), Step::Index(_) | Step::Splat) => Some(&**item),
            (Type::Tuple(items), Step::Index(index)) => items.get(*index),
            (Type::Tuple(_), Step::Splat) => Some(&Type::Dynamic),
            (Type::Dynamic, Step::Name(_) | Step::Index(_) | Step::Splat) => Some(ty),
            _ => None,
        };
        let Some(child) = child else { return depth };
        ty = child;
    }
    pattern.steps().len()
}

/// Refuses two patterns whose items cannot be paired.
pub(super) fn check_paired(from: &Path, to: &Path) -> Result<()> {
    let splats = |path: &Path| path.steps().iter().filter(|step| **step == Step::Splat).count();
    if splats(from) == splats(to) {
        return Ok(());
    }
    Err(Error::new(ErrorKind::Type, "both paths of a move need the same number of `[*]`"))
}

//! Typed objects to and from the dynamic values that a configuration writes them as.

use super::Object;
use super::tree::from_tree_with_ignored;
use crate::codec::json;
use crate::value::Dynamics;
use crate::{Error, ErrorKind, Result, Type, Value};

/// `object` as objects and tuples, with only the fields that it has.
pub(crate) fn from_object<T: Object>(object: &T) -> Result<Value> {
    let mut value = json::parse(&serde_json::to_string(object).map_err(Error::json)?)?;
    Type::Dynamic.conform(&mut value, Dynamics::Bare)?;
    Ok(value)
}

/// The object in `value`, in which a null is unset. A field that `T` lacks is an error.
pub(crate) fn to_object<T: Object>(value: &Value) -> Result<T> {
    let value = without(value, Value::is_null);
    check_kind::<T>(&value)?;
    let (object, unknown_fields) = from_tree_with_ignored(&value)?;
    if let Some(field) = unknown_fields.into_iter().next() {
        let message = format!("a {} has no such field", T::KIND);
        return Err(Error::new(ErrorKind::NoSuchAttribute, message).at(field));
    }
    Ok(object)
}

fn check_kind<T: Object>(value: &Value) -> Result<()> {
    if !value.is_keyed() {
        return Err(value.unexpected("an object"));
    }
    for (name, expected) in [("apiVersion", T::API_VERSION), ("kind", T::KIND)] {
        let found = value.field(name);
        if found.as_str().ok_or_else(|| found.unexpected("a string").within(name))? != expected {
            let error = Error::new(ErrorKind::WrongInput, format!("expected {expected:?}"));
            return Err(error.within(name));
        }
    }
    Ok(())
}

/// A copy without the values that are `unwanted`, and without the objects that held nothing
/// else, which is how `kubernetes_manifest` stores an absent one.
pub(crate) fn without(value: &Value, unwanted: fn(&Value) -> bool) -> Value {
    if let Some(items) = value.as_slice() {
        let kept = items.iter().filter(|item| !unwanted(item));
        return Value::Tuple(kept.map(|item| without(item, unwanted)).collect());
    }
    if value.is_keyed() {
        let kept = value.entries().filter(|(_, child)| !is_hollow(child, unwanted));
        return Value::object(kept.map(|(name, child)| (name, without(child, unwanted))));
    }
    value.concrete().clone()
}

/// Whether `value` is unwanted, or has entries that all are. An empty object was written as such.
fn is_hollow(value: &Value, unwanted: fn(&Value) -> bool) -> bool {
    if unwanted(value) {
        return true;
    }
    let has_entries = value.entries().next().is_some();
    has_entries && value.entries().all(|(_, child)| is_hollow(child, unwanted))
}

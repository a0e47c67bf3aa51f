//! Telling drift from the other ways in which a refreshed state differs from the stored one.
//!
//! Wherever a difference is not drift, the stored value is copied into the refreshed tree. The
//! differences that are left are the drift.

use std::collections::HashMap;

use super::spelling::{is_same_quantity, standard_address};
use crate::hashicorp::exceptions::Rule;
use crate::hashicorp::layout::{Field, Form, Layout, has_rule};
use crate::hashicorp::scalar::Scalar;
use crate::{Path, Value};

/// Settles `refreshed`, and returns the attributes that the stored state's provider did not have.
pub(super) fn root(layout: &Layout, stored: &Value, refreshed: &mut Value) -> Vec<Path> {
    // The provider writes each attribute at the top on its own, so a null there means unset.
    block(layout, stored, refreshed, false)
}

/// What one attribute's difference amounts to.
enum Verdict {
    /// It is drift, or has drift in it.
    Differs,
    NoDrift,
    /// The provider that wrote the state did not have the attribute.
    NotStored,
}

/// `null_is_unread` says that a null scalar in this block was never stored. The paths that are
/// returned start at the block.
fn block(
    layout: &Layout,
    stored: &Value,
    refreshed: &mut Value,
    null_is_unread: bool,
) -> Vec<Path> {
    let mut not_stored = Vec::new();
    let Value::Object(refreshed) = refreshed else { return not_stored };
    for (position, (field, new)) in layout.fields.iter().zip(refreshed.values_mut()).enumerate() {
        let old = stored.field_at(position);
        if old == new {
            continue;
        }
        match judge(field, old, new, null_is_unread) {
            Verdict::Differs => not_stored.extend(inside(field, old, new)),
            Verdict::NoDrift => *new = old.clone(),
            Verdict::NotStored => {
                not_stored.push(Path::from_iter([field.name]));
                *new = old.clone();
            }
        }
    }
    not_stored
}

fn judge(field: &Field, old: &Value, new: &Value, null_is_unread: bool) -> Verdict {
    let has_arrived = is_unset(old) && has_rule!(field, Rule::ArrivesLater);
    if has_arrived || has_rule!(field, Rule::Bookkeeping) || old.is_unknown() {
        return Verdict::NoDrift;
    }
    if is_unset(old) && is_unset(new) || is_same_value(field, old, new) {
        return Verdict::NoDrift;
    }
    let is_unread_scalar = null_is_unread && matches!(field.form, Form::Scalar(_));
    if old.is_null() && (is_unread_scalar || has_rule!(field, Rule::NullIfNotStored)) {
        return Verdict::NotStored;
    }
    Verdict::Differs
}

fn is_unset(value: &Value) -> bool {
    value.is_null() || value.is_zero()
}

fn is_same_value(field: &Field, old: &Value, new: &Value) -> bool {
    if has_rule!(field, Rule::Addresses) {
        return addresses(old) == addresses(new);
    }
    let is_invented = |rule: &Rule| match rule {
        Rule::UnsetIsText(text) => is_unset(old) && new.as_str() == Some(text),
        _ => false,
    };
    matches!(field.form, Form::Scalar(Scalar::Quantity)) && is_same_amount(old, new)
        || field.rules.iter().any(is_invented)
}

fn is_same_amount(old: &Value, new: &Value) -> bool {
    old.as_str().zip(new.as_str()).is_some_and(|(old, new)| is_same_quantity(old, new))
}

fn addresses(value: &Value) -> Value {
    match value.as_str() {
        Some(text) => standard_address(text).into(),
        None => value.map_children(|_, address| addresses(address)),
    }
}

/// Settles the parts of an attribute that differs.
fn inside(field: &Field, old: &Value, new: &mut Value) -> Vec<Path> {
    let mut not_stored = Vec::new();
    match (field.layout(), new) {
        (Some(layout), Value::List(items)) => {
            for (index, (old, new)) in old.items().iter().zip(items).enumerate() {
                let at = Path::from_iter([field.name]).join(index);
                not_stored
                    .extend(item(layout, old, new).iter().map(|path| at.concat(path.steps())));
            }
        }
        (Some(_), Value::Set(members)) => {
            let stored: HashMap<_, _> = old.items().iter().map(|old| (essence(old), old)).collect();
            let settled =
                members.iter().map(|new| stored.get(&essence(new)).copied().unwrap_or(new));
            *members = settled.cloned().collect::<Vec<_>>().into();
        }
        (None, Value::Map(amounts)) if matches!(field.form, Form::Entries(Scalar::Quantity)) => {
            for (key, old) in old.entries() {
                // Provider 1.x stored an unset limit or request as "".
                if amounts.get(key).map_or(is_unset(old), |new| is_same_amount(old, new)) {
                    amounts.insert(key, old.clone());
                }
            }
        }
        _ => {}
    }
    not_stored
}

/// Settles one item of a list of blocks.
fn item(layout: &Layout, old: &Value, new: &mut Value) -> Vec<Path> {
    // The provider's SDK may store a block with nothing in it as null.
    if !old.is_keyed() {
        if old.is_unknown() || new.entries().all(|(_, value)| is_unset(value)) {
            *new = old.clone();
        }
        return Vec::new();
    }
    // The SDK writes either every scalar of a block or none. So a null beside a scalar that was
    // written is an attribute that the provider did not have yet.
    let is_written =
        |field: &Field| matches!(field.form, Form::Scalar(_)) && !old.field(field.name).is_null();
    block(layout, old, new, layout.fields.iter().any(is_written))
}

/// A set's member with null for each zero. After an apply a set is as it was planned, with nulls,
/// and after a refresh it has zeros.
fn essence(value: &Value) -> Value {
    if value.is_zero() { Value::Null } else { value.map_children(|_, child| essence(child)) }
}

//! The keys that the legacy SDK gives to the members of a set.

use crate::schema::{Place, Usage};
use crate::value::ObjectType;
use crate::{Step, Type, Value};

/// How the members of a set of strings are keyed. Readers ignore the keys, so this matters only
/// for reproducing a file exactly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SetHash {
    /// The SDK's default: the CRC-32 of the text and a semicolon.
    #[default]
    Default,
    /// The SDK's `HashString`: the CRC-32 of the bare text, which older providers often chose.
    BareString,
}

impl SetHash {
    /// The hash of a set's `member`.
    pub(super) fn code(self, member: &Value, place: Place<'_>) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        match (self, member) {
            (Self::BareString, Value::String(text)) => hasher.update(text.as_bytes()),
            _ => feed(&mut |text| hasher.update(text.as_bytes()), member, place),
        }
        hasher.finalize()
    }
}

/// Gives `put` the text that the SDK hashes for `value`, piece by piece.
fn feed(put: &mut impl FnMut(&str), value: &Value, place: Place<'_>) {
    if let Type::Object(ty) = place.ty {
        return feed_object(put, value, ty, place);
    }
    // The SDK has no null, and holds a zero in its place.
    if matches!(value, Value::Null) && !place.ty.zero().is_null() {
        return feed(put, &place.ty.zero(), place);
    }
    let item_place = place.child(&Step::Index(0));
    match value {
        Value::Bool(flag) => put(if *flag { "1" } else { "0" }),
        Value::Number(number) => put(&number.to_string()),
        Value::String(text) => put(text),
        Value::Map(map) => {
            put("[");
            for (key, item) in map.iter() {
                feed_entry(put, key, item, item_place);
            }
            put("]");
        }
        Value::List(items) => {
            put("(");
            for item in items {
                feed_item(put, item, item_place);
            }
            put(")");
        }
        Value::Set(set) => {
            // The SDK keeps a set's members in the order of their hashes, compared as text.
            let mut members: Vec<_> = set.iter().collect();
            members
                .sort_by_cached_key(|member| SetHash::Default.code(member, item_place).to_string());
            put("{");
            for member in members {
                feed_item(put, member, item_place);
            }
            put("}");
        }
        _ => {}
    }
    put(";");
}

/// The SDK leaves out the attributes that only the provider sets, unless there are no others.
fn feed_object(put: &mut impl FnMut(&str), object: &Value, ty: &ObjectType, place: Place<'_>) {
    let is_computed = |index| {
        let attribute = place.nth_field(index).attribute;
        attribute.is_some_and(|attribute| attribute.usage == Usage::Computed)
    };
    let all_are_computed = (0..ty.names().len()).all(is_computed);
    for (index, name) in ty.names().iter().enumerate() {
        if all_are_computed || !is_computed(index) {
            feed_entry(put, name, object.field(name), place.nth_field(index));
        }
    }
}

fn feed_entry(put: &mut impl FnMut(&str), key: &str, value: &Value, place: Place<'_>) {
    put(key);
    put(":");
    feed(put, value, place);
}

fn feed_item(put: &mut impl FnMut(&str), item: &Value, place: Place<'_>) {
    if !matches!(place.ty, Type::Object(_)) {
        return feed(put, item, place);
    }
    put("<");
    feed(put, item, place);
    put(">;");
}

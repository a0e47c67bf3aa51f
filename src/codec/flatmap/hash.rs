//! The keys that the legacy SDK gives to the members of a set.

use crate::schema::{Place, Usage};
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
    pub(super) fn code(self, member: &Value, place: Place<'_>) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        match (self, member) {
            (Self::BareString, Value::String(text)) => hasher.update(text.as_bytes()),
            _ => feed(&mut |text| hasher.update(text.as_bytes()), member, place),
        }
        hasher.finalize()
    }
}

fn feed(put: &mut impl FnMut(&str), value: &Value, place: Place<'_>) {
    let item_place = place.child(&Step::Index(0));
    match (place.ty, value) {
        (Type::Object(object), _) => {
            let fields =
                || object.iter().enumerate().map(|(i, (name, _))| (name, place.nth_field(i)));
            let configurable = |field: Place<'_>| {
                field.attribute.is_none_or(|attribute| attribute.usage != Usage::Computed)
            };
            let all_computed = !fields().any(|(_, field)| configurable(field));
            for (name, field) in fields().filter(|(_, field)| all_computed || configurable(*field))
            {
                put(name);
                put(":");
                feed(put, value.field(name), field);
            }
            return;
        }
        // The SDK has no null.
        (ty, Value::Null) if !ty.zero().is_null() => return feed(put, &ty.zero(), place),
        (_, Value::Bool(flag)) => put(if *flag { "1" } else { "0" }),
        (_, Value::Number(number)) => put(&number.to_string()),
        (_, Value::String(text)) => put(text),
        (_, Value::Map(map)) => {
            put("[");
            for (key, item) in map.iter() {
                put(key);
                put(":");
                feed(put, item, item_place);
            }
            put("]");
        }
        (_, Value::List(_) | Value::Set(_)) => {
            let is_set = matches!(value, Value::Set(_));
            let mut items: Vec<_> = value.items().iter().collect();
            if is_set {
                items.sort_by_cached_key(|member| {
                    SetHash::Default.code(member, item_place).to_string()
                });
            }
            let [open, close] =
                if matches!(item_place.ty, Type::Object(_)) { ["<", ">;"] } else { ["", ""] };
            put(if is_set { "{" } else { "(" });
            for item in items {
                put(open);
                feed(put, item, item_place);
                put(close);
            }
            put(if is_set { "}" } else { ")" });
        }
        _ => {}
    }
    put(";");
}

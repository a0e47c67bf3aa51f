//! The order in which Terraform writes the members of a set of objects.

use crate::Value;

/// Terraform sorts the members by this printed form, which is not the order of their values.
pub(super) fn order_key(value: &Value) -> String {
    let terminated = |item: &Value| order_key(item) + ";";
    match value.concrete() {
        Value::Null => "~".into(),
        Value::Bool(true) => "T".into(),
        Value::Bool(false) => "F".into(),
        Value::Number(number) => number.to_string(),
        Value::String(text) => format!("{text:?}"),
        Value::Object(object) => {
            format!("<{}>", String::from_iter(object.values().iter().map(terminated)))
        }
        Value::Map(map) => {
            let entry = |(key, item)| format!("{key:?}:{}", terminated(item));
            format!("{{{}}}", String::from_iter(map.iter().map(entry)))
        }
        other => {
            let mut items: Vec<_> = other.items().iter().map(terminated).collect();
            // A set of objects inside a member is in this same order.
            if matches!(other, Value::Set(set) if set.iter().all(Value::is_keyed)) {
                items.sort();
            }
            format!("[{}]", items.concat())
        }
    }
}

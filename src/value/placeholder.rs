//! Serializing trees that hold unknown or withheld values, without letting those pass for data.

use std::fmt;

use serde::ser::{Error as _, SerializeMap};
use serde::{Serialize, Serializer};

use super::{Unknown, Value};
use crate::Path;

impl Value {
    /// A view for snapshots, which serializes an unknown as the string `"(known after apply)"`
    /// and a withheld value as `"(sensitive value)"`. What it writes is for people, not for
    /// reading back.
    ///
    /// A value does not know its marks. To withhold what they cover, use
    /// [`State::redacted`](crate::State::redacted).
    ///
    /// ```
    /// use k8s_tfstate::Value;
    ///
    /// let ids = Value::list([Value::from("a"), Value::UNKNOWN]);
    /// assert!(serde_json::to_string(&ids).is_err());
    /// assert_eq!(serde_json::to_string(&ids.redacted())?, r#"["a","(known after apply)"]"#);
    /// # Ok::<(), serde_json::Error>(())
    /// ```
    pub fn redacted(&self) -> impl Serialize + fmt::Display + fmt::Debug {
        Plain { value: self, placeholders: Placeholders::Text }
    }
}

/// Plain data. Dynamic values lose their type, and a number with too many digits for an `f64`
/// becomes a string of them.
///
/// An unknown or withheld value is an error. For a snapshot, use [`redacted`](Value::redacted); to
/// store a value, use a [codec](crate::codec).
impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Plain { value: self, placeholders: Placeholders::Refuse }.serialize(serializer)
    }
}

/// What to write for an unknown or withheld value.
#[derive(Clone, Copy)]
enum Placeholders {
    Refuse,
    Text,
    Null,
}

/// A tree as plain data.
#[derive(Clone, Copy)]
struct Plain<'a> {
    value: &'a Value,
    placeholders: Placeholders,
}

impl Serialize for Plain<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let plain = |value| Plain { value, ..*self };
        match self.value {
            Value::Null => serializer.serialize_unit(),
            Value::Bool(flag) => serializer.serialize_bool(*flag),
            Value::Number(number) => number.serialize(serializer),
            Value::String(text) => serializer.serialize_str(text),
            Value::List(_) | Value::Set(_) | Value::Tuple(_) => {
                serializer.collect_seq(self.value.items().iter().map(plain))
            }
            Value::Map(map) => {
                serializer.collect_map(map.iter().map(|(key, item)| (key, plain(item))))
            }
            Value::Object(object) => {
                serializer.collect_map(object.iter().map(|(name, item)| (name, plain(item))))
            }
            Value::Dynamic(dynamic) => plain(dynamic.value()).serialize(serializer),
            Value::Unknown(unknown) => match self.placeholders {
                Placeholders::Refuse => Err(S::Error::custom(refusal(unknown))),
                Placeholders::Text => serializer.serialize_str(unknown.placeholder()),
                Placeholders::Null => serializer.serialize_unit(),
            },
        }
    }
}

fn refusal(unknown: &Unknown) -> String {
    let what = if unknown.is_withheld() { "a sensitive" } else { "an unknown" };
    format!(
        "{what} value cannot be serialized as plain data; use `redacted()` to show a placeholder, \
         or a codec to store the real value"
    )
}

impl fmt::Display for Plain<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self.value, f)
    }
}

impl fmt::Debug for Plain<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.value, f)
    }
}

/// A value in a report, in the form that [`Difference`](crate::plan::Difference) documents.
pub(crate) struct Reported<'a>(pub(crate) &'a Value);

impl Serialize for Reported<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let value = self.0;
        let paths = |test: fn(&Value) -> bool| -> Vec<Path> {
            value.leaves().filter(|(_, leaf)| test(leaf)).map(|(path, _)| path).collect()
        };
        let is_partial = !value.is_wholly_known() && !value.is_placeholder();
        let mut map = serializer.serialize_map(Some(if is_partial { 3 } else { 1 }))?;
        if is_partial {
            map.serialize_entry("partial", &Plain { value, placeholders: Placeholders::Null })?;
            map.serialize_entry("sensitive_paths", &paths(Value::is_withheld))?;
            map.serialize_entry("unknown_paths", &paths(Value::is_unknown))?;
        } else if value.is_withheld() {
            map.serialize_entry("sensitive", &true)?;
        } else if value.is_unknown() {
            map.serialize_entry("unknown", &true)?;
        } else {
            map.serialize_entry("value", value)?;
        }
        map.end()
    }
}

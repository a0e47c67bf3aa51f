//! Conversions between values and Rust's own types, and serde_json's.

use super::{Number, Text, Value};
use crate::error::MAX_DEPTH;
use crate::{Error, ErrorKind, Result, Step};

macro_rules! value_from {
    ($($variant:ident: $($source:ty),+;)+) => {$($(
        impl From<$source> for Value {
            #[inline]
            fn from(source: $source) -> Self {
                Self::$variant(source.into())
            }
        }
    )+)+};
}

value_from! {
    Bool: bool;
    Number: Number, i32, i64, u64;
    String: Text, &str, &String, String;
}

impl<T: Into<Self>> From<Option<T>> for Value {
    fn from(option: Option<T>) -> Self {
        option.map_or(Self::Null, Into::into)
    }
}

/// The shortest decimal that reads back as the float. NaN, which Terraform cannot hold, is null,
/// as in serde_json; [`Number::from_f64`] lets you refuse it instead.
impl From<f64> for Value {
    fn from(float: f64) -> Self {
        Number::from_f64(float).into()
    }
}

/// As for `f64`, so `0.1_f32` is `0.1`.
impl From<f32> for Value {
    fn from(float: f32) -> Self {
        // Widening the float itself would add digits that it never had.
        float.to_string().parse().map_or(Self::Null, |wide: f64| wide.into())
    }
}

/// Objects and tuples, which [`State::new`](crate::State::new) conforms to a schema. Fails past
/// the limits on nesting and on a number's digits.
///
/// ```
/// use k8s_tfstate::Value;
/// use serde_json::json;
///
/// let json = json!({"ratio": 0.1, "zones": ["a", "b"]});
/// let value = Value::try_from(&json)?;
/// assert_eq!(value.get("ratio").and_then(Value::as_f64), Some(0.1));
/// assert_eq!(serde_json::Value::try_from(&value)?, json);
/// # Ok::<(), k8s_tfstate::Error>(())
/// ```
impl TryFrom<&serde_json::Value> for Value {
    type Error = Error;

    fn try_from(json: &serde_json::Value) -> Result<Self> {
        from_json(json, 0)
    }
}

impl TryFrom<serde_json::Value> for Value {
    type Error = Error;

    fn try_from(json: serde_json::Value) -> Result<Self> {
        Self::try_from(&json)
    }
}

fn from_json(json: &serde_json::Value, depth: usize) -> Result<Value> {
    use serde_json::Value as Json;

    if depth > MAX_DEPTH {
        return Err(Error::too_deep());
    }
    match json {
        Json::Null => Ok(Value::Null),
        Json::Bool(flag) => Ok((*flag).into()),
        Json::Number(number) => number.to_string().parse().map(Value::Number),
        Json::String(text) => Ok(text.into()),
        Json::Array(items) => {
            let mut values = Vec::with_capacity(items.len());
            for (index, item) in items.iter().enumerate() {
                values.push(from_json(item, depth + 1).map_err(|error| error.within(index))?);
            }
            Ok(Value::Tuple(values))
        }
        Json::Object(members) => {
            let mut attributes = Vec::with_capacity(members.len());
            for (key, member) in members {
                let value =
                    from_json(member, depth + 1).map_err(|error| error.within(key.as_str()))?;
                attributes.push((key, value));
            }
            Ok(Value::object(attributes))
        }
    }
}

/// Plain data, in which dynamic values lose their type. Fails on an unknown or withheld value, and
/// on a number that serde_json would round.
impl TryFrom<&Value> for serde_json::Value {
    type Error = Error;

    fn try_from(value: &Value) -> Result<Self> {
        let convert =
            |step: Step, child: &Value| Self::try_from(child).map_err(|error| error.within(step));
        match value.concrete() {
            Value::Null => Ok(Self::Null),
            Value::Bool(flag) => Ok((*flag).into()),
            Value::Number(number) => number_to_json(number),
            Value::String(text) => Ok(text.as_str().into()),
            Value::List(_) | Value::Set(_) | Value::Tuple(_) => {
                value.children().map(|(step, item)| convert(step, item)).collect()
            }
            Value::Map(_) | Value::Object(_) => {
                let mut members = serde_json::Map::new();
                for (key, entry) in value.entries() {
                    members.insert(key.to_owned(), convert(key.into(), entry)?);
                }
                Ok(Self::Object(members))
            }
            Value::Unknown(_) | Value::Dynamic(_) => Err(value.unexpected("a known value")),
        }
    }
}

impl TryFrom<Value> for serde_json::Value {
    type Error = Error;

    fn try_from(value: Value) -> Result<Self> {
        Self::try_from(&value)
    }
}

fn number_to_json(number: &Number) -> Result<serde_json::Value> {
    if let Some(int) = number.as_i64() {
        return Ok(int.into());
    }
    let is_exact = |json: &serde_json::Number| json.to_string().parse().as_ref() == Ok(number);
    let parsed = number.to_string().parse().ok().filter(is_exact);
    // serde_json's own parser may miss the nearest float by a bit.
    let json = parsed.or_else(|| serde_json::Number::from_f64(number.to_f64()).filter(is_exact));
    json.map(serde_json::Value::Number).ok_or_else(|| {
        Error::new(ErrorKind::OutOfRange, "serde_json cannot hold the number exactly")
    })
}

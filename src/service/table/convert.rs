//! Converters for Kubernetes' own scalar types.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;

use crate::mapping::Convert;
use crate::schema::{Attribute, Usage};
use crate::value::Text;
use crate::{Error, ErrorKind, Result, Type, Value};

/// Go's zero time, which the API writes as null and k8s-openapi cannot leave out.
pub(in crate::service) const ZERO_TIME: &str = "0001-01-01T00:00:00Z";

pub(in crate::service) fn not_a_time() -> Error {
    Error::new(ErrorKind::Type, "expected a time such as 2026-01-15T10:30:00Z")
}

/// A time, as RFC 3339 text.
#[derive(Clone)]
pub(super) struct Timestamp;

impl Convert<Time> for Timestamp {
    fn attribute(&self, name: &str) -> Attribute {
        Attribute::new(name, Type::String, Usage::Required)
    }

    fn to_value(&self, time: &Time) -> Value {
        Text::display(time.0).into()
    }

    fn to_rust(&self, value: &Value) -> Result<Time> {
        let text = value.as_str().ok_or_else(|| value.unexpected("a string"))?;
        text.parse().map(Time).map_err(|_| not_a_time())
    }
}

/// A time that k8s-openapi requires but the API may leave null.
#[derive(Clone)]
pub(super) struct TimestampOrZero;

impl Convert<Time> for TimestampOrZero {
    fn attribute(&self, name: &str) -> Attribute {
        Attribute::new(name, Type::String, Usage::Optional)
    }

    fn to_value(&self, time: &Time) -> Value {
        Some(Timestamp.to_value(time)).filter(|value| value.as_str() != Some(ZERO_TIME)).into()
    }

    fn to_rust(&self, value: &Value) -> Result<Time> {
        if value.is_null() {
            Timestamp.to_rust(&ZERO_TIME.into())
        } else {
            Timestamp.to_rust(value)
        }
    }
}

/// A port's number or name, as text. Text that is a number is that number, and zero is unset.
#[derive(Clone)]
pub(super) struct TargetPort;

impl Convert<Option<IntOrString>> for TargetPort {
    fn attribute(&self, name: &str) -> Attribute {
        let mut attribute = Attribute::new(name, Type::String, Usage::Optional);
        attribute.zero_is_unset = true;
        attribute.made_from = &["port"];
        attribute
    }

    fn to_value(&self, target: &Option<IntOrString>) -> Value {
        let number = match target {
            Some(IntOrString::Int(number)) => *number,
            Some(IntOrString::String(name)) if !name.is_empty() => match name.parse() {
                Ok(number) => number,
                Err(_) => return name.into(),
            },
            _ => 0,
        };
        if number == 0 { Value::Null } else { itoa::Buffer::new().format(number).into() }
    }

    fn to_rust(&self, value: &Value) -> Result<Option<IntOrString>> {
        match value.as_str() {
            Some("") => Ok(None),
            Some(text) => Ok(match text.parse() {
                Ok(0) => None,
                Ok(number) => Some(IntOrString::Int(number)),
                Err(_) => Some(IntOrString::String(text.to_owned())),
            }),
            None if value.is_null() => Ok(None),
            None => Err(value.unexpected("a string")),
        }
    }
}

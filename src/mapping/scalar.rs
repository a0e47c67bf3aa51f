//! Converters for single values.

use super::Convert;
use crate::schema::{Attribute, Usage};
use crate::{Error, ErrorKind, Result, Type, Value};

/// A `String`, `bool` or integer, stored as it is.
#[derive(Clone, Copy, Debug)]
pub struct Scalar;

impl Convert<String> for Scalar {
    fn attribute(&self, name: &str) -> Attribute {
        Attribute::new(name, Type::String, Usage::Required)
    }

    #[inline]
    fn to_value(&self, source: &String) -> Value {
        source.into()
    }

    #[inline]
    fn to_rust(&self, value: &Value) -> Result<String> {
        value.as_str().map(str::to_owned).ok_or_else(|| value.unexpected("a string"))
    }

    fn is_zero(&self, source: &String) -> bool {
        source.is_empty()
    }
}

impl Convert<bool> for Scalar {
    fn attribute(&self, name: &str) -> Attribute {
        Attribute::new(name, Type::Bool, Usage::Required)
    }

    #[inline]
    fn to_value(&self, source: &bool) -> Value {
        (*source).into()
    }

    #[inline]
    fn to_rust(&self, value: &Value) -> Result<bool> {
        value.as_bool().ok_or_else(|| value.unexpected("a bool"))
    }
}

macro_rules! integers {
    ($($int:ty),+) => {$(
        impl Convert<$int> for Scalar {
            fn attribute(&self, name: &str) -> Attribute {
                Attribute::new(name, Type::Number, Usage::Required)
            }

            #[inline]
            fn to_value(&self, source: &$int) -> Value {
                i64::from(*source).into()
            }

            #[inline]
            fn to_rust(&self, value: &Value) -> Result<$int> {
                let int = value.as_i64().and_then(|int| int.try_into().ok());
                int.ok_or_else(|| not_an_integer(value, <$int>::MIN.into(), <$int>::MAX.into()))
            }
        }
    )+};
}

integers!(u8, u16, u32, i16, i32, i64);

#[cold]
fn not_an_integer(value: &Value, min: i64, max: i64) -> Error {
    match value.concrete() {
        Value::Number(_) => Error::new(
            ErrorKind::OutOfRange,
            format!("expected a whole number from {min} to {max}"),
        ),
        other => other.unexpected("a number"),
    }
}

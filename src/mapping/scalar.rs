//! Converters for single values.

use super::Convert;
use crate::schema::{Attribute, Usage};
use crate::value::Number;
use crate::{Error, ErrorKind, Result, Type, Value};

/// A `String`, `bool`, integer or float, stored as it is. Terraform has no NaN, so that is null.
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
    ($($int:ty as $wide:ty),+) => {$(
        impl Convert<$int> for Scalar {
            fn attribute(&self, name: &str) -> Attribute {
                Attribute::new(name, Type::Number, Usage::Required)
            }

            fn to_value(&self, source: &$int) -> Value {
                Value::Number((*source as $wide).into())
            }

            fn to_rust(&self, value: &Value) -> Result<$int> {
                let int = match value.as_i64() {
                    Some(int) => int.try_into().ok(),
                    // Only the upper half of `u64` is whole and still too large for that.
                    None => number(value)?.to_string().parse().ok(),
                };
                int.ok_or_else(|| {
                    let message = format!("expected a whole number from {} to {}", <$int>::MIN, <$int>::MAX);
                    Error::new(ErrorKind::OutOfRange, message)
                })
            }
        }
    )+};
}

integers!(u8 as u64, u16 as u64, u32 as u64, u64 as u64, usize as u64);
integers!(i8 as i64, i16 as i64, i32 as i64, i64 as i64);

macro_rules! floats {
    ($($float:ty),+) => {$(
        impl Convert<$float> for Scalar {
            fn attribute(&self, name: &str) -> Attribute {
                Attribute::new(name, Type::Number, Usage::Required)
            }

            // By way of its shortest text, so that 0.1 is 0.1 at either width.
            fn to_value(&self, source: &$float) -> Value {
                source.to_string().parse().ok().and_then(Number::from_f64).into()
            }

            fn to_rust(&self, value: &Value) -> Result<$float> {
                let number = number(value)?;
                let float = number.to_string().parse::<$float>().ok();
                float
                    .filter(|float| float.is_finite() == number.is_finite())
                    .ok_or_else(|| Error::new(ErrorKind::OutOfRange, "the number is too large"))
            }
        }
    )+};
}

floats!(f32, f64);

fn number(value: &Value) -> Result<&Number> {
    match value.concrete() {
        Value::Number(number) => Ok(number),
        other => Err(other.unexpected("a number")),
    }
}

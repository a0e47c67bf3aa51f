//! Converters for values that are stored as text.

use std::{fmt::Display, str::FromStr};

use base64::prelude::{BASE64_STANDARD, Engine};

use super::Convert;
use crate::schema::{Attribute, Usage};
use crate::{Error, ErrorKind, Result, Type, Value};

/// One of the listed values, stored as its `Display` text: `Enum(&[Tier::Free, Tier::Paid])`.
#[derive(Clone, Copy, Debug)]
pub struct Enum<T: 'static>(pub &'static [T]);

impl<T: Clone + Display + Sync> Convert<T> for Enum<T> {
    fn attribute(&self, name: &str) -> Attribute {
        Attribute::new(name, Type::String, Usage::Required)
    }

    fn to_value(&self, source: &T) -> Value {
        source.to_string().into()
    }

    fn to_rust(&self, value: &Value) -> Result<T> {
        let text = text(value)?;
        self.0.iter().find(|choice| choice.to_string() == text).cloned().ok_or_else(|| {
            let choices: Vec<_> = self.0.iter().map(T::to_string).collect();
            Error::new(ErrorKind::OutOfRange, format!("expected one of {}", choices.join(", ")))
        })
    }
}

/// Any value with `Display` and `FromStr`, such as an IP address, stored as its text.
#[derive(Clone, Copy, Debug)]
pub struct Parsed;

impl<T: Display + FromStr> Convert<T> for Parsed {
    fn attribute(&self, name: &str) -> Attribute {
        Attribute::new(name, Type::String, Usage::Required)
    }

    fn to_value(&self, source: &T) -> Value {
        source.to_string().into()
    }

    fn to_rust(&self, value: &Value) -> Result<T> {
        // The parser's own message may quote the text, which may be sensitive.
        let name = std::any::type_name::<T>().rsplit("::").next().unwrap_or_default();
        text(value)?
            .parse()
            .map_err(|_| Error::new(ErrorKind::Type, format!("the text is no valid {name}")))
    }
}

/// Bytes, stored as base64 text.
#[derive(Clone, Copy, Debug)]
pub struct Base64;

impl Convert<Vec<u8>> for Base64 {
    fn attribute(&self, name: &str) -> Attribute {
        Attribute::new(name, Type::String, Usage::Required)
    }

    fn to_value(&self, source: &Vec<u8>) -> Value {
        BASE64_STANDARD.encode(source).into()
    }

    fn to_rust(&self, value: &Value) -> Result<Vec<u8>> {
        let not_base64 = |_| Error::new(ErrorKind::Type, "expected base64, found other text");
        BASE64_STANDARD.decode(text(value)?).map_err(not_base64)
    }
}

fn text(value: &Value) -> Result<&str> {
    value.as_str().ok_or_else(|| value.unexpected("a string"))
}

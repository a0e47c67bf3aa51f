//! Single values, between the API's form and the state's.

use base64::{Engine, prelude::BASE64_STANDARD};

use super::table::AttributeRow;
use crate::value::Text;
use crate::{Error, ErrorKind, Result, Type, Value};

/// How the API holds a primitive attribute. All but the first two are text in the state.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scalar {
    Bool,
    Number,
    Text,
    Quantity,
    IntOrString,
    Decimal,
    Octal,
    Bytes,
}

impl Scalar {
    /// `None` if the attribute holds blocks.
    pub(super) fn of(row: &AttributeRow) -> Option<Self> {
        let conversions = [
            ("quantity", Self::Quantity),
            ("int-or-string", Self::IntOrString),
            ("decimal", Self::Decimal),
            ("octal", Self::Octal),
            ("bytes", Self::Bytes),
        ];
        let conversion = conversions.into_iter().find(|(word, _)| row.api_form.has(word));
        match row.item {
            "bool" => Some(Self::Bool),
            "number" => Some(Self::Number),
            "string" => Some(conversion.map_or(Self::Text, |(_, scalar)| scalar)),
            _ => None,
        }
    }

    pub(super) fn ty(self) -> Type {
        match self {
            Self::Bool => Type::Bool,
            Self::Number => Type::Number,
            _ => Type::String,
        }
    }

    /// Whether the state's zero is a value that the API can hold. `""` is not a number.
    pub(super) fn has_zero(self) -> bool {
        matches!(self, Self::Bool | Self::Number | Self::Text | Self::Bytes)
    }

    /// The value in the state, and why it will not expand to `api` if it will not.
    #[inline]
    pub(super) fn flatten(self, api: &Value) -> Result<(Value, Option<&'static str>)> {
        let exact = |value| Ok((value, None));
        match (self, api.concrete()) {
            (_, Value::Null) => exact(self.ty().zero()),
            (_, Value::Unknown(_)) | (Self::Bool, Value::Bool(_)) => exact(api.concrete().clone()),
            (Self::Number, Value::Number(number)) => exact(number.clone().into()),
            (Self::Text | Self::Quantity, Value::String(text)) => Ok(composed(text)),
            (Self::IntOrString, Value::String(text)) => match text.parse::<i32>() {
                Ok(_) => Ok((text.clone().into(), Some("the provider takes digits for a number"))),
                Err(_) => Ok(composed(text)),
            },
            (Self::Quantity | Self::IntOrString | Self::Decimal, Value::Number(number)) => {
                exact(Text::display(number).into())
            }
            (Self::Octal, Value::Number(number)) => match number.as_i64() {
                Some(mode @ 0..) => exact(Text::display(format_args!("0{mode:o}")).into()),
                _ => Err(Error::new(ErrorKind::OutOfRange, "the number is not a file mode")),
            },
            (Self::Bytes, Value::String(text)) => decode(text),
            (Self::Bool, other) => Err(other.unexpected("a bool")),
            (Self::Number | Self::Decimal | Self::Octal, other) => {
                Err(other.unexpected("a number"))
            }
            (_, other) => Err(other.unexpected("a string")),
        }
    }

    /// The API's value for a known one of the state. The provider's SDK may store a zero as null.
    pub(super) fn expand(self, stored: &Value) -> Result<Value> {
        let Value::String(text) = stored else {
            return Ok(if stored.is_null() { self.ty().zero() } else { stored.clone() });
        };
        let number = |radix, expected| match i64::from_str_radix(text, radix) {
            Ok(number) => Ok(number.into()),
            Err(_) => Err(Error::new(ErrorKind::Type, format!("expected {expected}"))),
        };
        match self {
            Self::IntOrString => {
                Ok(text.parse::<i32>().map_or_else(|_| stored.clone(), Value::from))
            }
            Self::Decimal => number(10, "a whole number"),
            Self::Octal => number(8, "an octal file mode, such as 0644"),
            Self::Bytes => encode(text),
            _ => Ok(stored.clone()),
        }
    }
}

fn composed(text: &str) -> (Value, Option<&'static str>) {
    if text.is_ascii() {
        return (text.into(), None);
    }
    let stored = Text::composed(text);
    let loss = (*stored != *text).then_some("Terraform stores this text in another Unicode form");
    (stored.into(), loss)
}

fn decode(base64: &str) -> Result<(Value, Option<&'static str>)> {
    // The server skips line breaks in base64.
    let Ok(bytes) = BASE64_STANDARD.decode(base64.replace(['\r', '\n'], "")) else {
        return Err(Error::new(ErrorKind::Type, "expected base64"));
    };
    if let Ok(text) = str::from_utf8(&bytes) {
        return Ok(composed(text));
    }
    // Go replaces each bad byte, where `from_utf8_lossy` replaces a run of them.
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|_| char::REPLACEMENT_CHARACTER));
    }
    Ok((composed(&text).0, Some("the provider stores text, and these bytes are not UTF-8")))
}

fn encode(text: &str) -> Result<Value> {
    if text.contains(char::REPLACEMENT_CHARACTER) {
        let message = "the provider stored U+FFFD for bytes that are not UTF-8";
        return Err(Error::new(ErrorKind::Lost, message));
    }
    Ok(BASE64_STANDARD.encode(text).into())
}

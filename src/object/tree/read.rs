//! A serde `Deserializer` over a tree, whose errors have a path and never quote a value.

use std::fmt::Display;

use serde::de::value::{MapAccessDeserializer, StrDeserializer};
use serde::de::{self, DeserializeSeed, Expected, Unexpected, Visitor};

use super::Failure;
use crate::value::Number;
use crate::{ErrorKind, Value};

type Result<T> = std::result::Result<T, Failure>;

pub(super) struct Reader<'a>(pub(super) &'a Value);

impl<'de> de::Deserializer<'de> for Reader<'_> {
    type Error = Failure;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.0 {
            Value::Null => visitor.visit_unit(),
            Value::Bool(flag) => visitor.visit_bool(*flag),
            Value::Number(number) => visit_number(number, visitor),
            Value::String(text) => visitor.visit_str(text),
            Value::Map(map) => visitor.visit_map(Entries::new(map.iter())),
            Value::Object(object) => visitor.visit_map(Entries::new(object.iter())),
            Value::List(_) | Value::Set(_) | Value::Tuple(_) => {
                visitor.visit_seq(Items(self.0.items().iter().enumerate()))
            }
            Value::Dynamic(dynamic) => Reader(dynamic.value()).deserialize_any(visitor),
            unknown => Err(unknown.unexpected("a known value").into()),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if self.0.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &str,
        visitor: V,
    ) -> Result<V::Value> {
        // The messages of the parser of times quote their input.
        let is_time = matches!(name, "Time" | "MicroTime") && !self.0.is_unknown();
        visitor.visit_newtype_struct(self).map_err(|failure| {
            if !is_time {
                return failure;
            }
            Failure::new(ErrorKind::Type, "expected a time such as 2026-01-15T10:30:00Z")
        })
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value> {
        match self.0.as_str() {
            Some(variant) => visitor.visit_enum(StrDeserializer::new(variant)),
            None => visitor.visit_enum(MapAccessDeserializer::new(Entries::new(self.0.entries()))),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf
        unit unit_struct seq tuple tuple_struct map struct identifier
    }
}

fn visit_number<'de, V: Visitor<'de>>(number: &Number, visitor: V) -> Result<V::Value> {
    if let Some(int) = number.as_i64() {
        return visitor.visit_i64(int);
    }
    match number.to_string().parse::<u64>() {
        Ok(large) => visitor.visit_u64(large),
        Err(_) => visitor.visit_f64(number.to_f64()),
    }
}

struct Items<'a>(std::iter::Enumerate<std::slice::Iter<'a, Value>>);

impl<'de> de::SeqAccess<'de> for Items<'_> {
    type Error = Failure;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let Some((index, item)) = self.0.next() else { return Ok(None) };
        seed.deserialize(Reader(item)).map(Some).map_err(|failure| failure.within(index))
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.0.len())
    }
}

struct Entries<'a, I> {
    rest: I,
    current: (&'a str, &'a Value),
}

impl<I> Entries<'_, I> {
    fn new(rest: I) -> Self {
        Self { rest, current: ("", &Value::Null) }
    }
}

impl<'de, 'a, I: Iterator<Item = (&'a str, &'a Value)>> de::MapAccess<'de> for Entries<'a, I> {
    type Error = Failure;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let Some(entry) = self.rest.next() else { return Ok(None) };
        self.current = entry;
        let key = seed.deserialize(StrDeserializer::<Failure>::new(entry.0));
        key.map(Some).map_err(|failure| failure.within(entry.0))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        let (key, value) = self.current;
        seed.deserialize(Reader(value)).map_err(|failure| failure.within(key))
    }
}

/// serde's own messages quote the value and name Rust's types, so each is reworded.
impl de::Error for Failure {
    fn custom<T: Display>(_: T) -> Self {
        Self::new(ErrorKind::Type, "the value is not in the form that its field takes")
    }

    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        let expected = expected.to_string();
        let expected = in_plain_words(&expected);
        let found = describe(found);
        if found == "a number" && expected.starts_with("a number") {
            return Self::new(ErrorKind::OutOfRange, "the number is too large or not whole");
        }
        let needs_quotes = expected == "a string" && matches!(found, "a bool" | "a number");
        let advice = if needs_quotes { "; put it in quotes" } else { "" };
        let kind = if found == "null" { ErrorKind::Missing } else { ErrorKind::Type };
        Self::new(kind, format!("expected {expected}, found {found}{advice}"))
    }

    fn invalid_value(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        match found {
            // This is how k8s-openapi refuses another `apiVersion` or `kind`.
            Unexpected::Str(_) => Self::new(ErrorKind::Type, format!("expected {expected}")),
            _ => Self::invalid_type(found, expected),
        }
    }

    fn unknown_variant(_: &str, expected: &[&str]) -> Self {
        Self::new(ErrorKind::Type, format!("expected one of {}", expected.join(", ")))
    }

    fn unknown_field(_: &str, _: &[&str]) -> Self {
        Self::new(ErrorKind::NoSuchAttribute, "the type has no such field")
    }

    fn missing_field(name: &str) -> Self {
        Self::new(ErrorKind::Missing, "the field is required").within(name)
    }
}

/// What a serde visitor says it expects, without Rust's type names.
fn in_plain_words(expected: &str) -> &str {
    let is_struct = expected.starts_with(char::is_uppercase) || expected.starts_with("struct ");
    match expected {
        "i8" | "i16" | "i32" | "i64" | "u8" | "u16" | "u32" | "u64" | "f32" | "f64" => "a number",
        "a 32-bit integer" => "a number",
        "IntOrString" => "a number or a name",
        "a sequence" => "a list",
        other => {
            if is_struct {
                "an object"
            } else {
                other
            }
        }
    }
}

fn describe(found: Unexpected<'_>) -> &'static str {
    match found {
        Unexpected::Bool(_) => "a bool",
        Unexpected::Signed(_) | Unexpected::Unsigned(_) | Unexpected::Float(_) => "a number",
        Unexpected::Str(_) | Unexpected::Char(_) => "a string",
        Unexpected::Seq => "a list",
        Unexpected::Map => "an object",
        Unexpected::Unit => "null",
        _ => "something else",
    }
}

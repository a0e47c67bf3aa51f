//! JSON to trees.
//!
//! What Terraform writes goes straight into its typed form. Anything unusual is parsed without
//! types, and `Type::conform` then converts it or says what is wrong and where.

use std::{fmt, marker::PhantomData};

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use crate::error::MAX_DEPTH;
use crate::value::serde::{Untyped, read_entries};
use crate::value::{Map, ObjectType, Text};
use crate::{Error, Result, Type, Value};

/// Reads JSON that is exactly of type `ty`, and has no fraction or dynamic value.
pub(crate) fn read_canonical(json: &str, ty: &Type) -> Option<Value> {
    read_all(json, Typed(ty)).ok()
}

/// Reads any JSON as objects and tuples.
pub(crate) fn parse(json: &str) -> Result<Value> {
    read_all(json, Untyped)
        .or_else(|_| parse_raw(serde_json::from_str(json).map_err(Error::json)?, 0))
}

fn read_all<'de, S: DeserializeSeed<'de>>(json: &'de str, seed: S) -> serde_json::Result<S::Value> {
    let mut deserializer = serde_json::Deserializer::from_str(json);
    let value = seed.deserialize(&mut deserializer)?;
    deserializer.end().map(|()| value)
}

/// Splits the text level by level, which alone shows a number's digits as they were written.
fn parse_raw(raw: &RawValue, depth: usize) -> Result<Value> {
    let json = raw.get();
    match json.as_bytes().first() {
        Some(b'[' | b'{') if depth == MAX_DEPTH => Err(Error::too_deep()),
        Some(b'[') => {
            let items: Vec<&RawValue> = serde_json::from_str(json).map_err(Error::json)?;
            let item = |(i, raw)| parse_raw(raw, depth + 1).map_err(|error: Error| error.within(i));
            items.into_iter().enumerate().map(item).collect::<Result<_>>().map(Value::Tuple)
        }
        Some(b'{') => {
            let entries = serde_json::Deserializer::from_str(json)
                .deserialize_map(RawEntries)
                .map_err(Error::json)?;
            let entry = |(key, raw): (Text, _)| match parse_raw(raw, depth + 1) {
                Ok(value) => Ok((key, value)),
                Err(error) => Err(error.within(key.as_str())),
            };
            let entries = entries.into_iter().map(entry).collect::<Result<_>>()?;
            Ok(Value::Object(Map::from_distinct(entries)?.into()))
        }
        Some(b'-' | b'0'..=b'9') => json.parse().map(Value::Number),
        _ => read_all(json, Untyped).map_err(Error::json),
    }
}

struct RawEntries;

impl<'de> Visitor<'de> for RawEntries {
    type Value = Vec<(Text, &'de RawValue)>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
        read_entries(map, PhantomData)
    }
}

/// Reads a value of exactly this type, or fails without saying why.
#[derive(Clone, Copy)]
struct Typed<'t>(&'t Type);

/// Nobody sees this error: the text is read again without types, which explains it.
fn unusual<E: de::Error>() -> E {
    E::custom("")
}

impl Typed<'_> {
    fn expect<E: de::Error>(self, matches: bool, value: impl Into<Value>) -> Result<Value, E> {
        if matches { Ok(value.into()) } else { Err(unusual()) }
    }
}

impl<'de> DeserializeSeed<'de> for Typed<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        match self.0 {
            Type::Map(_) => deserializer.deserialize_option(self),
            _ => deserializer.deserialize_any(self),
        }
    }
}

impl<'de> Visitor<'de> for Typed<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.describe())
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_none<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    // Asking for a map keeps out the one that `arbitrary_precision` makes of a float.
    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        deserializer.deserialize_map(self)
    }

    fn visit_bool<E: de::Error>(self, flag: bool) -> Result<Value, E> {
        self.expect(matches!(self.0, Type::Bool), flag)
    }

    fn visit_i64<E: de::Error>(self, int: i64) -> Result<Value, E> {
        self.expect(matches!(self.0, Type::Number), int)
    }

    fn visit_u64<E: de::Error>(self, int: u64) -> Result<Value, E> {
        self.expect(matches!(self.0, Type::Number), Value::Number(int.into()))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Value, E> {
        self.expect(matches!(self.0, Type::String), text)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Value, A::Error> {
        let (Type::List(ty) | Type::Set(ty)) = self.0 else { return Err(unusual()) };
        let mut items = Vec::new();
        while let Some(item) = seq.next_element_seed(Typed(ty))? {
            items.push(item);
        }
        Ok(self.0.sequence(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        match self.0 {
            Type::Map(ty) => Map::from_distinct(read_entries(map, Typed(ty))?)
                .map(Value::Map)
                .map_err(|_| unusual()),
            Type::Object(ty) => {
                let mut values = Vec::with_capacity(ty.types().len());
                while let Some(index) = map.next_key_seed(NextName(ty, values.len()))? {
                    values.resize_with(index, Value::default);
                    values.push(map.next_value_seed(Typed(&ty.types()[index]))?);
                }
                values.resize_with(ty.types().len(), Value::default);
                Ok(ty.instantiate(values))
            }
            _ => Err(unusual()),
        }
    }
}

/// Reads a key as the position of an attribute, at or after the given one.
struct NextName<'t>(&'t ObjectType, usize);

impl<'de> DeserializeSeed<'de> for NextName<'_> {
    type Value = usize;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<usize, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl Visitor<'_> for NextName<'_> {
    type Value = usize;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an attribute's name")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<usize, E> {
        self.0
            .position_from(self.1, name.as_bytes())
            .filter(|index| *index >= self.1)
            .ok_or_else(unusual)
    }
}

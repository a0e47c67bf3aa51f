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
    if let Ok(value) = read_all(json, Untyped) {
        return Ok(value);
    }
    // The text is faulty, or has a fraction that serde would round.
    let raw = serde_json::from_str(json).map_err(Error::json)?;
    parse_raw(raw, 0)
}

fn read_all<'de, S: DeserializeSeed<'de>>(json: &'de str, seed: S) -> serde_json::Result<S::Value> {
    let mut deserializer = serde_json::Deserializer::from_str(json);
    let value = seed.deserialize(&mut deserializer)?;
    deserializer.end().map(|()| value)
}

/// Reads one level of nesting at a time. That is slower, but it is the only way in which serde_json
/// shows a number's digits as they were written.
fn parse_raw(raw: &RawValue, depth: usize) -> Result<Value> {
    let json = raw.get();
    match json.as_bytes().first() {
        Some(b'[' | b'{') if depth == MAX_DEPTH => Err(Error::too_deep()),
        Some(b'[') => {
            let items: Vec<&RawValue> = serde_json::from_str(json).map_err(Error::json)?;
            let mut values = Vec::with_capacity(items.len());
            for (i, raw) in items.into_iter().enumerate() {
                values.push(parse_raw(raw, depth + 1).map_err(|error| error.within(i))?);
            }
            Ok(Value::Tuple(values))
        }
        Some(b'{') => {
            let mut deserializer = serde_json::Deserializer::from_str(json);
            let members = deserializer.deserialize_map(RawEntries).map_err(Error::json)?;
            let mut entries = Vec::with_capacity(members.len());
            for (key, raw) in members {
                let value =
                    parse_raw(raw, depth + 1).map_err(|error| error.within(key.as_str()))?;
                entries.push((key, value));
            }
            Ok(Value::Object(Map::from_distinct(entries)?.into()))
        }
        Some(b'-' | b'0'..=b'9') => json.parse().map(Value::Number),
        _ => read_all(json, Untyped).map_err(Error::json),
    }
}

/// Reads an object's members, and leaves each value as text.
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
            // This leads to `visit_none` or `visit_some`.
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
                while let Some(index) =
                    map.next_key_seed(NextName { ty, earliest: values.len() })?
                {
                    // The attributes that were skipped are null.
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

/// Reads a key as the position of an attribute. Terraform writes attributes in order, so one that
/// comes before `earliest` is unusual.
struct NextName<'t> {
    ty: &'t ObjectType,
    earliest: usize,
}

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
        match self.ty.position_from(self.earliest, name.as_bytes()) {
            Some(index) if index >= self.earliest => Ok(index),
            _ => Err(unusual()),
        }
    }
}

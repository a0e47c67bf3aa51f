//! Serde support for numbers, text and types, and reading any data as a tree.

use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Serialize, Serializer};

use super::{Map, Number, Text, Type, Value};

/// With its `arbitrary_precision` feature on, serde_json presents a float as a map from this key
/// to the digits.
pub(crate) const JSON_NUMBER: &str = "$serde_json::private::Number";

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if let Some(int) = self.as_i64() {
            return serializer.serialize_i64(int);
        }
        // JSON would write an infinity as null.
        match self.to_lossless_f64().filter(|float| float.is_finite()) {
            Some(float) => serializer.serialize_f64(float),
            None => serializer.collect_str(self),
        }
    }
}

impl Serialize for Type {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.spelling().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Type {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_spelling(&Untyped.deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

impl<'de> Deserialize<'de> for Text {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct TextVisitor;

        impl Visitor<'_> for TextVisitor {
            type Value = Text;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a string")
            }

            #[inline]
            fn visit_str<E>(self, text: &str) -> Result<Text, E> {
                Ok(text.into())
            }
        }

        deserializer.deserialize_str(TextVisitor)
    }
}

/// Reads any data as a tree of objects and tuples. It fails on a repeated key, and on a float,
/// whose digits may have been rounded.
#[derive(Clone, Copy)]
pub(crate) struct Untyped;

impl<'de> DeserializeSeed<'de> for Untyped {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Untyped {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(flag.into())
    }

    fn visit_i64<E>(self, int: i64) -> Result<Value, E> {
        Ok(int.into())
    }

    fn visit_u64<E>(self, int: u64) -> Result<Value, E> {
        Ok(Value::Number(int.into()))
    }

    fn visit_i128<E: de::Error>(self, int: i128) -> Result<Value, E> {
        self.visit_f64(int as f64)
    }

    fn visit_u128<E: de::Error>(self, int: u128) -> Result<Value, E> {
        self.visit_f64(int as f64)
    }

    fn visit_f64<E: de::Error>(self, _: f64) -> Result<Value, E> {
        Err(E::custom("unexpected fraction"))
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = seq.next_element_seed(self)? {
            items.push(item);
        }
        Ok(Value::Tuple(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Value, A::Error> {
        let entries = read_entries(map, self)?;
        if let [(key, Value::String(digits))] = &entries[..]
            && key.as_str() == JSON_NUMBER
        {
            return self.visit_f64(digits.parse().map_err(de::Error::custom)?);
        }
        let map = Map::from_distinct(entries).map_err(|_| de::Error::custom("repeated key"))?;
        Ok(Value::Object(map.into()))
    }
}

/// Reads a map's entries, the values with `seed`.
pub(crate) fn read_entries<'de, A: MapAccess<'de>, S: DeserializeSeed<'de> + Copy>(
    mut map: A,
    seed: S,
) -> Result<Vec<(Text, S::Value)>, A::Error> {
    let mut entries = Vec::new();
    while let Some(key) = map.next_key()? {
        entries.push((key, map.next_value_seed(seed)?));
    }
    Ok(entries)
}

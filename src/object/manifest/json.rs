//! Reading JSON documents, one after another, as kubectl does.

use std::fmt;

use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::documents::{Document, Remark, to_map, until_error};
use crate::value::serde::JSON_NUMBER;
use crate::value::{Number, Text};
use crate::{Error, Result, Value};

pub(super) fn split(text: &str) -> impl Iterator<Item = Result<Document>> {
    let mut stream = serde_json::Deserializer::from_str(text).into_iter::<Parsed>();
    // Lines are counted up to the start of each document, and only once.
    let (mut counted, mut line) = (0, 1);
    until_error(move |index| {
        let start = text.len() - text[stream.byte_offset()..].trim_start().len();
        line += text[counted..start].matches('\n').count();
        counted = start;
        let parsed = stream.next().transpose().map_err(|error| refusal(error, &text[start..]))?;
        Ok(parsed.map(|Parsed(tree, remarks)| Document {
            has_items_as_text: true,
            ..Document::new(tree, remarks, index, line)
        }))
    })
}

/// The tree of an item that [`split`] left as text.
pub(super) fn read_item(item: &Value, remarks: &mut Vec<Remark>) -> Result<Value> {
    let mut json = serde_json::Deserializer::from_str(item.as_str().unwrap_or_default());
    Reader { remarks, level: Level::Inner }.deserialize(&mut json).map_err(Error::json)
}

fn refusal(error: serde_json::Error, document: &str) -> Error {
    let error = Error::json(error);
    if cfg!(feature = "yaml") || document.starts_with(['{', '[', '<']) {
        return error;
    }
    Error::new(error.kind(), format!("{} (reading YAML needs the `yaml` feature)", error.message()))
}

struct Parsed(Value, Vec<Remark>);

impl<'de> Deserialize<'de> for Parsed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut remarks = Vec::new();
        let reader = Reader { remarks: &mut remarks, level: Level::Document };
        let tree = reader.deserialize(deserializer)?;
        Ok(Self(tree, remarks))
    }
}

/// Reads any value. Unlike in a state, a key may be repeated and a fraction may be rounded.
struct Reader<'r> {
    remarks: &'r mut Vec<Remark>,
    level: Level,
}

/// Where a value stands. A list's items are left as text, so that only one at a time is a tree.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Level {
    Document,
    /// The document's `items`.
    Items,
    Inner,
}

impl<'de> DeserializeSeed<'de> for Reader<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Reader<'_> {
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

    fn visit_f64<E>(self, float: f64) -> Result<Value, E> {
        Ok(Number::from_f64(float).into())
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        if self.level != Level::Inner {
            while let Some(item) = seq.next_element::<&RawValue>()? {
                items.push(item.get().into());
            }
            return Ok(Value::List(items));
        }
        let mut placed = self.remarks.len();
        while let Some(item) =
            seq.next_element_seed(Reader { remarks: self.remarks, level: Level::Inner })?
        {
            Remark::place(&mut self.remarks[placed..], items.len());
            placed = self.remarks.len();
            items.push(item);
        }
        Ok(Value::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let mut entries = Vec::new();
        while let Some(key) = map.next_key::<Text>()? {
            if key.as_str() == JSON_NUMBER {
                return self
                    .visit_f64(map.next_value::<String>()?.parse().map_err(de::Error::custom)?);
            }
            let placed = self.remarks.len();
            let is_items = self.level == Level::Document && key.as_str() == "items";
            let level = if is_items { Level::Items } else { Level::Inner };
            let value = map.next_value_seed(Reader { remarks: self.remarks, level })?;
            Remark::place(&mut self.remarks[placed..], key.as_str());
            entries.push((key, value));
        }
        Ok(Value::Map(to_map(entries, self.remarks)))
    }
}

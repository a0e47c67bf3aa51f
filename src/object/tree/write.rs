//! A serde `Serializer` that builds a tree.

use std::fmt::Display;

use serde::ser::{self, Impossible, Serialize};

use super::Failure;
use crate::value::serde::JSON_NUMBER;
use crate::value::{Number, Text};
use crate::{ErrorKind, Value};

type Result<T = Value> = std::result::Result<T, Failure>;

impl ser::Error for Failure {
    fn custom<T: Display>(message: T) -> Self {
        Self::new(ErrorKind::Unsupported, message.to_string())
    }
}

pub(super) struct Writer;

macro_rules! write_primitives {
    ($($method:ident: $source:ty => $target:ty,)+) => {$(
        #[inline]
        fn $method(self, value: $source) -> Result {
            Ok(<$target>::from(value).into())
        }
    )+};
}

impl ser::Serializer for Writer {
    type Ok = Value;
    type Error = Failure;
    type SerializeSeq = Items;
    type SerializeTuple = Items;
    type SerializeTupleStruct = Impossible<Value, Failure>;
    type SerializeTupleVariant = Impossible<Value, Failure>;
    type SerializeMap = Entries;
    type SerializeStruct = Entries;
    type SerializeStructVariant = Impossible<Value, Failure>;

    write_primitives! {
        serialize_bool: bool => bool,
        serialize_i8: i8 => i64,
        serialize_i16: i16 => i64,
        serialize_i32: i32 => i64,
        serialize_i64: i64 => i64,
        serialize_u8: u8 => i64,
        serialize_u16: u16 => i64,
        serialize_u32: u32 => i64,
        serialize_u64: u64 => Number,
        serialize_char: char => String,
        serialize_str: &str => Text,
    }

    fn serialize_f32(self, float: f32) -> Result {
        number(&float.to_string())
    }

    fn serialize_f64(self, float: f64) -> Result {
        number(&float.to_string())
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Result {
        self.collect_seq(bytes)
    }

    fn serialize_none(self) -> Result {
        Ok(Value::Null)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result {
        value.serialize(self)
    }

    fn serialize_unit(self) -> Result {
        Ok(Value::Null)
    }

    fn serialize_unit_struct(self, _: &str) -> Result {
        Ok(Value::Null)
    }

    fn serialize_unit_variant(self, _: &str, _: u32, variant: &str) -> Result {
        Ok(variant.into())
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Result {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        variant: &str,
        value: &T,
    ) -> Result {
        self.collect_map([(variant, value)])
    }

    fn serialize_seq(self, length: Option<usize>) -> Result<Items> {
        Ok(Items(Vec::with_capacity(length.unwrap_or(0))))
    }

    fn serialize_tuple(self, length: usize) -> Result<Items> {
        self.serialize_seq(Some(length))
    }

    fn serialize_map(self, length: Option<usize>) -> Result<Entries> {
        Ok(Entries(Vec::with_capacity(length.unwrap_or(0))))
    }

    fn serialize_struct(self, _: &str, length: usize) -> Result<Entries> {
        self.serialize_map(Some(length))
    }

    fn serialize_tuple_struct(self, name: &str, _: usize) -> Result<Self::SerializeTupleStruct> {
        Err(no_api_form(name))
    }

    fn serialize_tuple_variant(
        self,
        name: &str,
        _: u32,
        _: &str,
        _: usize,
    ) -> Result<Self::SerializeTupleVariant> {
        Err(no_api_form(name))
    }

    fn serialize_struct_variant(
        self,
        name: &str,
        _: u32,
        _: &str,
        _: usize,
    ) -> Result<Self::SerializeStructVariant> {
        Err(no_api_form(name))
    }
}

fn number(digits: &str) -> Result {
    Ok(Value::Number(digits.parse()?))
}

fn no_api_form(name: &str) -> Failure {
    let message = format!("`{name}` has no form in an API tree; pass it as a `serde_json::Value`");
    Failure::new(ErrorKind::Unsupported, message)
}

pub(super) struct Items(Vec<Value>);

impl ser::SerializeSeq for Items {
    type Ok = Value;
    type Error = Failure;

    fn serialize_element<T: Serialize + ?Sized>(&mut self, item: &T) -> Result<()> {
        let item = item.serialize(Writer).map_err(|failure| failure.within(self.0.len()))?;
        self.0.push(item);
        Ok(())
    }

    fn end(self) -> Result {
        Ok(Value::List(self.0))
    }
}

impl ser::SerializeTuple for Items {
    type Ok = Value;
    type Error = Failure;

    fn serialize_element<T: Serialize + ?Sized>(&mut self, item: &T) -> Result<()> {
        ser::SerializeSeq::serialize_element(self, item)
    }

    fn end(self) -> Result {
        ser::SerializeSeq::end(self)
    }
}

pub(super) struct Entries(Vec<(Text, Value)>);

impl ser::SerializeMap for Entries {
    type Ok = Value;
    type Error = Failure;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
        match key.serialize(Writer)? {
            Value::String(key) => self.0.push((key, Value::Null)),
            other => return Err(other.unexpected("a string as the key").into()),
        }
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        if let Some((key, slot)) = self.0.last_mut() {
            *slot = value.serialize(Writer).map_err(|failure| failure.within(key.as_str()))?;
        }
        Ok(())
    }

    fn end(self) -> Result {
        Ok(Value::Map(self.0.into_iter().collect()))
    }
}

impl ser::SerializeStruct for Entries {
    type Ok = Value;
    type Error = Failure;

    fn serialize_field<T: Serialize + ?Sized>(&mut self, name: &str, value: &T) -> Result<()> {
        let value = value.serialize(Writer).map_err(|failure| failure.within(name))?;
        self.0.push((name.into(), value));
        Ok(())
    }

    fn end(self) -> Result {
        match &self.0[..] {
            [(name, Value::String(digits))] if name.as_str() == JSON_NUMBER => number(digits),
            _ => ser::SerializeMap::end(self),
        }
    }
}

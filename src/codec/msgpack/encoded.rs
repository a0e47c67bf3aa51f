//! A state's MessagePack as a serde type, for frameworks that pass every value through serde.

use std::{cell::RefCell, fmt};

use base64::prelude::{BASE64_STANDARD, Engine};
use rmp::Marker;
use rmp::encode::{self, ByteBuf};
use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};

use super::read::{Reader, Token};
use crate::error::MAX_DEPTH;
use crate::value::serde::JSON_NUMBER;
use crate::{Error, Result, Schema, State};

/// rmp-serde's name for a newtype that stands for an extension, which is how an unknown is sent.
const EXTENSION: &str = "_ExtStruct";

/// A state in a serde form that loses no value: unknowns, their refinements, the types of dynamic
/// values and every digit are kept. Sensitive values are in the clear and, as in the protocol,
/// marks are left out.
///
/// Through rmp-serde it is the protocol's own MessagePack, so it can be the state type of a
/// resource in the tf-provider crate. In a text format it is those bytes, as a base64 string.
/// Deserializing needs no schema; [`decode`](Self::decode) applies one. The default is null.
///
/// It also deserializes from a state file's JSON, as tf-provider needs for stored state. That way
/// a number has only the digits of an `f64`, and a dynamic attribute is refused by `decode`.
///
/// ```
/// # use k8s_tfstate::schema::{Attribute, Block, Schema, Usage};
/// use k8s_tfstate::{State, Type, Value, codec::msgpack::Encoded};
///
/// # let schema = Schema::new(0, Block::new([Attribute::new("id", Type::String, Usage::Computed)]));
/// let planned = State::new(&schema, Value::object([("id", Value::UNKNOWN)]))?;
/// let text = serde_json::to_string(&Encoded::from(&planned))?;
/// assert_eq!(serde_json::from_str::<Encoded>(&text)?.decode(&schema)?, planned);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Encoded(Vec<u8>);

impl Encoded {
    /// The state.
    ///
    /// # Errors
    ///
    /// As [`decode`](super::decode).
    pub fn decode(&self, schema: &Schema) -> Result<State> {
        super::decode(schema, &self.0)
    }
}

impl From<&State> for Encoded {
    fn from(state: &State) -> Self {
        Self(super::encode(state))
    }
}

impl Default for Encoded {
    fn default() -> Self {
        Self(vec![Marker::Null.to_u8()])
    }
}

/// Shows no content, since any may be sensitive.
impl fmt::Debug for Encoded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Encoded").finish_non_exhaustive()
    }
}

impl Serialize for Encoded {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            return serializer.serialize_str(&BASE64_STANDARD.encode(&self.0));
        }
        NextValue { reader: &RefCell::new(Reader::new(&self.0)), depth: 0 }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Encoded {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let is_text_format = deserializer.is_human_readable();
        let mut out = ByteBuf::new();
        Recorder { out: &mut out, depth: 0 }.deserialize(deserializer)?;
        // A state is an object or null, so a string can only be the base64 form.
        if is_text_format && let Ok(Token::Bytes(base64)) = Reader::new(out.as_slice()).token() {
            return BASE64_STANDARD.decode(base64).map(Self).map_err(de::Error::custom);
        }
        Ok(Self(out.into_vec()))
    }
}

/// Serializes as whichever value the reader comes to next.
#[derive(Clone, Copy)]
struct NextValue<'r, 'a> {
    reader: &'r RefCell<Reader<'a>>,
    depth: usize,
}

impl Serialize for NextValue<'_, '_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.depth > MAX_DEPTH {
            return Err(ser::Error::custom(Error::too_deep()));
        }
        let child = Self { depth: self.depth + 1, ..*self };
        let is_binary = self.reader.borrow().is_at_binary();
        let token = self.reader.borrow_mut().token().map_err(ser::Error::custom)?;
        match token {
            Token::Nil => serializer.serialize_unit(),
            Token::Bool(flag) => serializer.serialize_bool(flag),
            Token::Number(number) if number.is_finite() => number.serialize(serializer),
            Token::Number(infinity) => serializer.serialize_f64(infinity.to_f64()),
            Token::Bytes(bytes) if is_binary => serializer.serialize_bytes(bytes),
            Token::Bytes(text) => {
                serializer.serialize_str(str::from_utf8(text).map_err(ser::Error::custom)?)
            }
            Token::Array(length) => serializer.collect_seq((0..length).map(|_| child)),
            Token::Map(length) => serializer.collect_map((0..length).map(|_| (child, child))),
            Token::Extension(code, body) => {
                serializer.serialize_newtype_struct(EXTENSION, &(code, Binary(body)))
            }
        }
    }
}

/// Bytes that serialize as such, and not as a list of numbers.
struct Binary<'a>(&'a [u8]);

impl Serialize for Binary<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self.0)
    }
}

/// Writes down as MessagePack whatever it is shown. Writing to a `ByteBuf` cannot fail.
struct Recorder<'a> {
    out: &'a mut ByteBuf,
    depth: usize,
}

impl Recorder<'_> {
    /// Records a list or map. `next` records one item, and returns false once there are no more.
    /// Only then is the length known, so four bytes are left free for it.
    fn collection<E>(
        self,
        marker: Marker,
        mut next: impl FnMut(&mut Self) -> Result<bool, E>,
    ) -> Result<(), E> {
        let mut items = Self { out: self.out, depth: self.depth + 1 };
        items.out.as_mut_vec().extend([marker.to_u8(), 0, 0, 0, 0]);
        let header_end = items.out.as_slice().len();
        let mut length = 0_u32;
        while next(&mut items)? {
            length += 1;
        }
        items.out.as_mut_vec()[header_end - 4..header_end].copy_from_slice(&length.to_be_bytes());
        Ok(())
    }

    fn reborrow(&mut self) -> Recorder<'_> {
        Recorder { out: self.out, depth: self.depth }
    }
}

impl<'de> DeserializeSeed<'de> for Recorder<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        if self.depth > MAX_DEPTH {
            return Err(de::Error::custom(Error::too_deep()));
        }
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Recorder<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a MessagePack value")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        _ = encode::write_nil(self.out);
        Ok(())
    }

    fn visit_bool<E>(self, flag: bool) -> Result<(), E> {
        _ = encode::write_bool(self.out, flag);
        Ok(())
    }

    fn visit_i64<E>(self, int: i64) -> Result<(), E> {
        _ = encode::write_sint(self.out, int);
        Ok(())
    }

    fn visit_u64<E>(self, int: u64) -> Result<(), E> {
        _ = encode::write_uint(self.out, int);
        Ok(())
    }

    fn visit_f64<E>(self, float: f64) -> Result<(), E> {
        _ = encode::write_f64(self.out, float);
        Ok(())
    }

    fn visit_str<E>(self, text: &str) -> Result<(), E> {
        _ = encode::write_str(self.out, text);
        Ok(())
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<(), E> {
        _ = encode::write_bin(self.out, bytes);
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<(), A::Error> {
        self.collection(Marker::Array32, |items| {
            Ok(seq.next_element_seed(items.reborrow())?.is_some())
        })
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<(), A::Error> {
        let start = self.out.as_slice().len();
        self.reborrow().collection(Marker::Map32, |entries| {
            if map.next_key_seed(entries.reborrow())?.is_none() {
                return Ok(false);
            }
            map.next_value_seed(entries.reborrow())?;
            Ok(true)
        })?;
        let Some(float) = float_in_map(&self.out.as_slice()[start..]) else { return Ok(()) };
        self.out.as_mut_vec().truncate(start);
        self.visit_f64(float)
    }

    /// rmp-serde shows an extension as a newtype around a list of its code and its body.
    fn visit_newtype_struct<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        let mut parts = ByteBuf::new();
        Recorder { out: &mut parts, depth: self.depth + 1 }.deserialize(deserializer)?;
        let mut reader = Reader::new(parts.as_slice());
        if let [Ok(Token::Array(2)), Ok(Token::Number(code)), Ok(Token::Bytes(body))] =
            [reader.token(), reader.token(), reader.token()]
            && let Some(code) = code.as_i64().and_then(|code| code.try_into().ok())
        {
            super::write::write_extension(self.out, code, body);
            return Ok(());
        }
        Err(de::Error::custom("expected a MessagePack extension"))
    }
}

/// The float that a recorded map stands for, if it is serde_json's form of one.
fn float_in_map(recorded: &[u8]) -> Option<f64> {
    let mut reader = Reader::new(recorded);
    let [Ok(Token::Map(1)), Ok(Token::Bytes(key)), Ok(Token::Bytes(digits))] =
        [reader.token(), reader.token(), reader.token()]
    else {
        return None;
    };
    str::from_utf8(digits).ok().filter(|_| key == JSON_NUMBER.as_bytes())?.parse().ok()
}

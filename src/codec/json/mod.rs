//! The JSON of state files: `attributes`, and the raw state that a provider upgrades.
//!
//! Decoding what was encoded gives the same tree, unless it holds an unknown or an infinity,
//! which JSON cannot express.
//!
//! ```
//! use k8s_tfstate::{codec::json, service::Shape};
//!
//! let schema = Shape::Hashicorp.schema();
//! let state = json::decode(schema, r#"{"metadata": [{"name": "web"}]}"#)?;
//! assert_eq!(json::decode(schema, json::encode(&state)?)?, state);
//! # Ok::<(), k8s_tfstate::Error>(())
//! ```

mod read;
mod write;

pub(crate) use self::read::{parse, read_canonical};
pub(crate) use self::write::{Writer, new_line};
use crate::value::Dynamics;
use crate::{Error, ErrorKind, Result, Schema, State, Value};

/// Reads a state. As in Terraform, a missing attribute is null and primitives convert.
///
/// # Errors
///
/// If the JSON is malformed or nested too deep, repeats a key, or has a value of the wrong type
/// or an attribute that the schema lacks. An [`Upgrader`](crate::upgrade::Upgrader) prunes those.
pub fn decode(schema: &Schema, json: impl AsRef<[u8]>) -> Result<State> {
    let json = text(json.as_ref())?;
    if let Some(value) = read_canonical(json, schema.ty()) {
        return Ok(State::trusted(schema, value));
    }
    let mut value = parse(json)?;
    schema.ty().coerce(&mut value, Dynamics::Wrapped)?;
    Ok(State::trusted(schema, value))
}

/// Writes a state on one line, with sensitive values in the clear.
///
/// # Errors
///
/// If a value is unknown or infinite.
pub fn encode(state: &State) -> Result<String> {
    Writer::compact(Dynamics::Wrapped).finish(state.value())
}

/// Writes any value on one line as `terraform show -json` does: dynamic values without their type.
///
/// # Errors
///
/// If a value is unknown or infinite.
pub fn encode_plain(value: &Value) -> Result<String> {
    Writer::compact(Dynamics::Bare).finish(value)
}

/// Reads any JSON as objects and tuples, keeping every digit of its numbers.
///
/// # Errors
///
/// If the JSON is malformed or nested too deep, or repeats a key.
pub fn decode_plain(json: impl AsRef<[u8]>) -> Result<Value> {
    parse(text(json.as_ref())?)
}

pub(crate) fn text(bytes: &[u8]) -> Result<&str> {
    let text =
        str::from_utf8(bytes).map_err(|error| Error::new(ErrorKind::Syntax, error.to_string()))?;
    Ok(without_bom(text))
}

pub(crate) fn without_bom(text: &str) -> &str {
    text.trim_start_matches('\u{feff}')
}

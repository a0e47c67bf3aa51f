//! The JSON of state files: `attributes`, and the raw state that a provider upgrades.
//!
//! Decoding what was encoded gives the same tree, unless it holds an unknown or an infinity,
//! which JSON cannot express.
//!
//! ```
//! use k8s_tfstate::schema::{Attribute, Block, Schema, Usage};
//! use k8s_tfstate::{Type, codec::json};
//!
//! let schema = Schema::new(0, Block::new([Attribute::new("legs", Type::Number, Usage::Optional)]));
//! let state = json::decode(&schema, r#"{"legs": "4"}"#)?;
//! assert_eq!(json::encode(&state)?, r#"{"legs":4}"#);
//! # Ok::<(), k8s_tfstate::Error>(())
//! ```

mod read;
mod set_order;
mod text;
mod write;

pub(crate) use self::read::{parse, read_canonical};
pub use self::text::{NotText, to_text};
pub(crate) use self::text::{refuse_archive, without_bom};
pub(crate) use self::write::Writer;
use crate::value::Dynamics;
use crate::{Result, Schema, State, Type, Value};

/// Reads a state. As in [`State::new`], a missing attribute is null, a missing list of blocks is
/// empty, and primitives convert.
///
/// # Errors
///
/// If the JSON is malformed or nested too deep, repeats a key, or has a value of the wrong type
/// or an attribute that the schema lacks. An [`Upgrader`](crate::upgrade::Upgrader) prunes those.
pub fn decode(schema: &Schema, json: impl AsRef<[u8]>) -> Result<State> {
    let json = to_text(json.as_ref())?;
    let tree = match read_canonical(&json, schema.ty()) {
        Some(tree) => Ok(tree),
        None => read_leniently(&json, schema.ty()),
    };
    State::decoded(schema, tree)
}

/// The slow path, which converts what it can and says what is wrong with the rest.
fn read_leniently(json: &str, ty: &Type) -> Result<Value> {
    let mut tree = parse(json)?;
    ty.conform(&mut tree, Dynamics::Wrapped)?;
    Ok(tree)
}

/// Writes a state on one line, with sensitive values in the clear.
///
/// # Errors
///
/// If a value is unknown or infinite.
pub fn encode(state: &State) -> Result<String> {
    let encoded = Writer::compact(Dynamics::Wrapped).finish(state.value());
    encoded.map_err(|error| state.withhold_error(error))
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
/// ```
/// use k8s_tfstate::codec::json::{decode_plain, encode_plain};
///
/// let text = r#"{"pi":3.14159265358979323846264338327}"#;
/// assert_eq!(encode_plain(&decode_plain(text)?)?, text);
/// # Ok::<(), k8s_tfstate::Error>(())
/// ```
///
/// # Errors
///
/// If the JSON is malformed or nested too deep, or repeats a key.
pub fn decode_plain(json: impl AsRef<[u8]>) -> Result<Value> {
    parse(&to_text(json.as_ref())?)
}

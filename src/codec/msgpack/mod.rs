//! The MessagePack of the provider protocol. Needs the `msgpack` feature.
//!
//! Decoding what was encoded gives the same tree, unknowns and their refinements included.
//! Terraform reads at most 1 KiB of refinements, so a longer prefix is cut and a bound with
//! hundreds of digits is left out.
//!
//! ```
//! # use k8s_tfstate::schema::{Attribute, Block, Schema, Usage};
//! use k8s_tfstate::{State, Type, Value, codec::msgpack};
//!
//! # let schema = Schema::new(0, Block::new([Attribute::new("id", Type::String, Usage::Computed)]));
//! let state = State::new(&schema, Value::object([("id", Value::UNKNOWN)]))?;
//! assert_eq!(msgpack::decode(state.schema(), &msgpack::encode(&state))?, state);
//! # Ok::<(), k8s_tfstate::Error>(())
//! ```

mod encoded;
mod read;
mod write;

pub use self::encoded::Encoded;
pub use self::read::decode;
pub use self::write::encode;

/// The extension type of an unknown with refinements.
const REFINED: i8 = 12;

/// The keys in that extension's map.
mod refinement {
    pub(super) const NULLNESS: i64 = 1;
    pub(super) const PREFIX: i64 = 2;
    pub(super) const MIN: i64 = 3;
    pub(super) const MAX: i64 = 4;
    pub(super) const MIN_LEN: i64 = 5;
    pub(super) const MAX_LEN: i64 = 6;
}

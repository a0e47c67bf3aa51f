//! The forms in which Terraform stores and sends a [`State`](crate::State).
//!
//! Decoders need the schema. Encoders write real values, sensitive or not.

pub(crate) mod configurable;
pub mod flatmap;
pub mod hcl;
pub mod json;
#[cfg(feature = "msgpack")]
pub mod msgpack;

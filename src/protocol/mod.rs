//! The pure half of plugin protocol 6. Needs the `protocol` feature.
//!
//! Describe each type as a [`Resource`], and register it with a [`Provider`]. Then hand every gRPC
//! call under `/tfplugin6.Provider/` to [`Provider::call`]. It answers those that need no I/O, and
//! decodes the others into a [`Request`] for you. The transport and the remote system are yours.
//!
//! ```
//! use k8s_tfstate::protocol::{Call, Provider, Request, Resource};
//! use k8s_tfstate::schema::{Attribute, Block, Schema, Usage};
//! use k8s_tfstate::{Result, Type};
//!
//! struct Note(Schema);
//!
//! impl Resource for Note {
//!     fn type_name(&self) -> &str {
//!         "memo_note"
//!     }
//!
//!     fn schema(&self) -> &Schema {
//!         &self.0
//!     }
//! }
//!
//! fn serve(provider: &Provider, method: &str, message: &[u8]) -> Result<Vec<u8>> {
//!     let (request, reply) = match provider.call(method, message)? {
//!         Call::Answered(bytes) => return Ok(bytes),
//!         Call::Pending(request, reply) => (request, reply),
//!     };
//!     // A note lives in the state alone. A real provider calls its remote system here.
//!     let state = match request {
//!         Request::Apply { planned, .. } => Some(planned),
//!         Request::Read { prior } => Some(prior),
//!         _ => None,
//!     };
//!     Ok(reply.encode(state, &[]))
//! }
//!
//! let text = Attribute::new("text", Type::String, Usage::Required);
//! let settings = Schema::new(0, Block::new([]));
//! let provider = Provider::new(&settings)?.resource(Note(Schema::new(0, Block::new([text]))))?;
//! assert!(!serve(&provider, "GetProviderSchema", &[])?.is_empty());
//! # Ok::<(), k8s_tfstate::Error>(())
//! ```
//!
//! # Schemas
//!
//! A [`Schema`](crate::Schema) is sent as it is, since [`Block::new`](crate::schema::Block::new)
//! has given it a form that Terraform loads. The protocol has no place for limits on the items of
//! a map block or of an attribute, so validation checks those.
//!
//! A schema that contradicts itself, or that Terraform has no form for, is refused when it is
//! registered, with a [`SchemaError`].

mod answer;
mod declare;
mod messages;
mod provider;
mod reply;
mod request;
mod resource;
mod rules;
mod secrets;
mod validate;
mod wire;

pub use self::provider::{Call, Provider};
pub use self::reply::Reply;
pub use self::request::{Import, Request};
pub use self::resource::Resource;
pub use self::rules::SchemaError;

//! The messages that a provider answers with.

use prost::Message;

use super::{AttributePath, Diagnostic, Encoded, Identity};

#[derive(Clone, PartialEq, Message)]
pub(crate) struct Validated {
    #[prost(message, repeated, tag = 1)]
    pub(crate) diagnostics: Vec<Diagnostic>,
}

/// With no state, it also answers the validation of a provider block.
#[derive(Clone, PartialEq, Message)]
pub(crate) struct StateReply {
    #[prost(message, optional, tag = 1)]
    pub(crate) state: Option<Encoded>,
    #[prost(message, repeated, tag = 2)]
    pub(crate) diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, PartialEq, Message)]
pub(crate) struct IdentityReply {
    #[prost(message, optional, tag = 1)]
    pub(crate) identity: Option<Identity>,
    #[prost(message, repeated, tag = 2)]
    pub(crate) diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, PartialEq, Message)]
pub(crate) struct Moved {
    #[prost(message, optional, tag = 1)]
    pub(crate) state: Option<Encoded>,
    #[prost(message, repeated, tag = 2)]
    pub(crate) diagnostics: Vec<Diagnostic>,
    #[prost(message, optional, tag = 4)]
    pub(crate) identity: Option<Identity>,
}

#[derive(Clone, PartialEq, Message)]
pub(crate) struct Planned {
    #[prost(message, optional, tag = 1)]
    pub(crate) state: Option<Encoded>,
    #[prost(message, repeated, tag = 2)]
    pub(crate) replace: Vec<AttributePath>,
    #[prost(bytes, tag = 3)]
    pub(crate) private: Vec<u8>,
    #[prost(message, repeated, tag = 4)]
    pub(crate) diagnostics: Vec<Diagnostic>,
    #[prost(message, optional, tag = 7)]
    pub(crate) identity: Option<Identity>,
}

#[derive(Clone, PartialEq, Message)]
pub(crate) struct Applied {
    #[prost(message, optional, tag = 1)]
    pub(crate) state: Option<Encoded>,
    #[prost(bytes, tag = 2)]
    pub(crate) private: Vec<u8>,
    #[prost(message, repeated, tag = 3)]
    pub(crate) diagnostics: Vec<Diagnostic>,
    #[prost(message, optional, tag = 5)]
    pub(crate) identity: Option<Identity>,
}

#[derive(Clone, PartialEq, Message)]
pub(crate) struct Refreshed {
    #[prost(message, optional, tag = 1)]
    pub(crate) state: Option<Encoded>,
    #[prost(message, repeated, tag = 2)]
    pub(crate) diagnostics: Vec<Diagnostic>,
    #[prost(bytes, tag = 3)]
    pub(crate) private: Vec<u8>,
    #[prost(message, optional, tag = 5)]
    pub(crate) identity: Option<Identity>,
}

#[derive(Clone, PartialEq, Message)]
pub(crate) struct Imported {
    #[prost(message, repeated, tag = 1)]
    pub(crate) resources: Vec<ImportedResource>,
    #[prost(message, repeated, tag = 2)]
    pub(crate) diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, PartialEq, Message)]
pub(crate) struct ImportedResource {
    #[prost(string, tag = 1)]
    pub(crate) type_name: String,
    #[prost(message, optional, tag = 2)]
    pub(crate) state: Option<Encoded>,
    #[prost(bytes, tag = 3)]
    pub(crate) private: Vec<u8>,
    #[prost(message, optional, tag = 4)]
    pub(crate) identity: Option<Identity>,
}

#[derive(Clone, PartialEq, Message)]
pub(crate) struct Stopped {
    #[prost(string, tag = 1)]
    pub(crate) error: String,
}

/// A reply that can hold diagnostics and nothing else.
pub(crate) trait Failable: Message {
    fn failed(diagnostics: Vec<Diagnostic>) -> Self;
}

macro_rules! failable {
    ($($reply:ident),+) => {$(
        impl Failable for $reply {
            #[allow(clippy::needless_update, reason = "one of the replies has no other field")]
            fn failed(diagnostics: Vec<Diagnostic>) -> Self {
                Self { diagnostics, ..Self::default() }
            }
        }
    )+};
}

failable!(Validated, StateReply, IdentityReply, Moved, Planned);

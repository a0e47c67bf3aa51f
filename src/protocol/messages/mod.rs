//! The protocol's messages, by their field numbers. Calls whose messages agree in the fields that
//! we use share a type. Counts and versions are never negative, so `uint64` stands for `int64`.

mod replies;
mod requests;
mod schemas;

use std::collections::BTreeMap;

use prost::Message;

pub(super) use self::replies::*;
pub(super) use self::requests::*;
pub(super) use self::schemas::*;

#[derive(Clone, PartialEq, Message)]
pub(crate) struct Encoded {
    #[prost(bytes, tag = 1)]
    pub(crate) msgpack: Vec<u8>,
    #[prost(bytes, tag = 2)]
    pub(crate) json: Vec<u8>,
}

#[derive(Clone, PartialEq, Message)]
pub(crate) struct Identity {
    #[prost(message, optional, tag = 1)]
    pub(crate) data: Option<Encoded>,
}

#[derive(Clone, PartialEq, Message)]
pub(crate) struct RawState {
    #[prost(bytes, tag = 1)]
    pub(crate) json: Vec<u8>,
    #[prost(btree_map = "string, string", tag = 2)]
    pub(crate) flatmap: BTreeMap<String, String>,
}

#[derive(Clone, PartialEq, Message)]
pub(crate) struct AttributePath {
    #[prost(message, repeated, tag = 1)]
    pub(crate) steps: Vec<PathStep>,
}

/// Exactly one field is set.
#[derive(Clone, PartialEq, Message)]
pub(crate) struct PathStep {
    #[prost(string, optional, tag = 1)]
    pub(crate) attribute: Option<String>,
    #[prost(string, optional, tag = 2)]
    pub(crate) key: Option<String>,
    #[prost(uint64, optional, tag = 3)]
    pub(crate) index: Option<u64>,
}

#[derive(Clone, PartialEq, Message)]
pub(crate) struct Diagnostic {
    #[prost(int32, tag = 1)]
    pub(crate) severity: i32,
    #[prost(string, tag = 2)]
    pub(crate) summary: String,
    #[prost(string, tag = 3)]
    pub(crate) detail: String,
    #[prost(message, optional, tag = 4)]
    pub(crate) path: Option<AttributePath>,
}

//! The fields of plugin protocol 6 that this provider uses, by their numbers. Calls whose
//! messages agree in those fields share a type.

use std::collections::BTreeMap;

use prost::Message;

#[derive(Clone, PartialEq, Message)]
pub struct Empty {}

#[derive(Clone, PartialEq, Message)]
pub struct Encoded {
    #[prost(bytes, tag = 1)]
    pub msgpack: Vec<u8>,
    #[prost(bytes, tag = 2)]
    pub json: Vec<u8>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Identity {
    #[prost(message, optional, tag = 1)]
    pub data: Option<Encoded>,
}

#[derive(Clone, PartialEq, Message)]
pub struct RawState {
    #[prost(bytes, tag = 1)]
    pub json: Vec<u8>,
    #[prost(btree_map = "string, string", tag = 2)]
    pub flatmap: BTreeMap<String, String>,
}

#[derive(Clone, PartialEq, Message)]
pub struct AttributePath {
    #[prost(message, repeated, tag = 1)]
    pub steps: Vec<PathStep>,
}

#[derive(Clone, PartialEq, Message)]
pub struct PathStep {
    #[prost(string, optional, tag = 1)]
    pub attribute: Option<String>,
    #[prost(string, optional, tag = 2)]
    pub key: Option<String>,
    #[prost(int64, optional, tag = 3)]
    pub index: Option<i64>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Diagnostic {
    #[prost(int32, tag = 1)]
    pub severity: i32,
    #[prost(string, tag = 2)]
    pub summary: String,
    #[prost(string, tag = 3)]
    pub detail: String,
    #[prost(message, optional, tag = 4)]
    pub path: Option<AttributePath>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Schema {
    #[prost(int64, tag = 1)]
    pub version: i64,
    #[prost(message, optional, tag = 2)]
    pub block: Option<Block>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Block {
    #[prost(message, repeated, tag = 2)]
    pub attributes: Vec<Attribute>,
    #[prost(message, repeated, tag = 3)]
    pub blocks: Vec<NestedBlock>,
    #[prost(string, tag = 4)]
    pub description: String,
}

#[derive(Clone, PartialEq, Message)]
pub struct Attribute {
    #[prost(string, tag = 1)]
    pub name: String,
    #[prost(bytes, tag = 2)]
    pub r#type: Vec<u8>,
    #[prost(string, tag = 3)]
    pub description: String,
    #[prost(bool, tag = 4)]
    pub required: bool,
    #[prost(bool, tag = 5)]
    pub optional: bool,
    #[prost(bool, tag = 6)]
    pub computed: bool,
}

#[derive(Clone, PartialEq, Message)]
pub struct NestedBlock {
    #[prost(string, tag = 1)]
    pub name: String,
    #[prost(message, optional, tag = 2)]
    pub block: Option<Block>,
    #[prost(int32, tag = 3)]
    pub nesting: i32,
    #[prost(int64, tag = 4)]
    pub min_items: i64,
    #[prost(int64, tag = 5)]
    pub max_items: i64,
}

#[derive(Clone, PartialEq, Message)]
pub struct Capabilities {
    #[prost(bool, tag = 2)]
    pub schema_is_optional: bool,
    #[prost(bool, tag = 3)]
    pub moves_state: bool,
}

#[derive(Clone, PartialEq, Message)]
pub struct ProviderSchema {
    #[prost(message, optional, tag = 1)]
    pub provider: Option<Schema>,
    #[prost(btree_map = "string, message", tag = 2)]
    pub resources: BTreeMap<String, Schema>,
    #[prost(btree_map = "string, message", tag = 3)]
    pub data_sources: BTreeMap<String, Schema>,
    #[prost(message, optional, tag = 6)]
    pub capabilities: Option<Capabilities>,
}

#[derive(Clone, PartialEq, Message)]
pub struct IdentityAttribute {
    #[prost(string, tag = 1)]
    pub name: String,
    #[prost(bytes, tag = 2)]
    pub r#type: Vec<u8>,
    #[prost(bool, tag = 3)]
    pub required: bool,
    #[prost(bool, tag = 4)]
    pub optional: bool,
    #[prost(string, tag = 5)]
    pub description: String,
}

#[derive(Clone, PartialEq, Message)]
pub struct IdentitySchema {
    #[prost(int64, tag = 1)]
    pub version: i64,
    #[prost(message, repeated, tag = 2)]
    pub attributes: Vec<IdentityAttribute>,
}

#[derive(Clone, PartialEq, Message)]
pub struct IdentitySchemas {
    #[prost(btree_map = "string, message", tag = 1)]
    pub resources: BTreeMap<String, IdentitySchema>,
}

#[derive(Clone, PartialEq, Message)]
pub struct ConfigRequest {
    #[prost(message, optional, tag = 2)]
    pub config: Option<Encoded>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Validated {
    #[prost(message, repeated, tag = 1)]
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, PartialEq, Message)]
pub struct UpgradeRequest {
    #[prost(uint64, tag = 2)]
    pub version: u64,
    #[prost(message, optional, tag = 3)]
    pub raw: Option<RawState>,
}

#[derive(Clone, PartialEq, Message)]
pub struct StateReply {
    #[prost(message, optional, tag = 1)]
    pub state: Option<Encoded>,
    #[prost(message, repeated, tag = 2)]
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, PartialEq, Message)]
pub struct IdentityReply {
    #[prost(message, optional, tag = 1)]
    pub identity: Option<Identity>,
    #[prost(message, repeated, tag = 2)]
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, PartialEq, Message)]
pub struct MoveRequest {
    #[prost(string, tag = 2)]
    pub source_type: String,
    #[prost(uint64, tag = 3)]
    pub version: u64,
    #[prost(message, optional, tag = 4)]
    pub raw: Option<RawState>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Moved {
    #[prost(message, optional, tag = 1)]
    pub state: Option<Encoded>,
    #[prost(message, repeated, tag = 2)]
    pub diagnostics: Vec<Diagnostic>,
    #[prost(message, optional, tag = 4)]
    pub identity: Option<Identity>,
}

#[derive(Clone, PartialEq, Message)]
pub struct RefreshRequest {
    #[prost(message, optional, tag = 2)]
    pub state: Option<Encoded>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Refreshed {
    #[prost(message, optional, tag = 1)]
    pub state: Option<Encoded>,
    #[prost(message, repeated, tag = 2)]
    pub diagnostics: Vec<Diagnostic>,
    #[prost(message, optional, tag = 5)]
    pub identity: Option<Identity>,
}

#[derive(Clone, PartialEq, Message)]
pub struct PlanRequest {
    #[prost(message, optional, tag = 2)]
    pub prior: Option<Encoded>,
    #[prost(message, optional, tag = 4)]
    pub config: Option<Encoded>,
    #[prost(message, optional, tag = 8)]
    pub identity: Option<Identity>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Planned {
    #[prost(message, optional, tag = 1)]
    pub state: Option<Encoded>,
    #[prost(message, repeated, tag = 2)]
    pub replace: Vec<AttributePath>,
    #[prost(message, repeated, tag = 4)]
    pub diagnostics: Vec<Diagnostic>,
    #[prost(message, optional, tag = 7)]
    pub identity: Option<Identity>,
}

#[derive(Clone, PartialEq, Message)]
pub struct ApplyRequest {
    #[prost(message, optional, tag = 2)]
    pub prior: Option<Encoded>,
    #[prost(message, optional, tag = 3)]
    pub planned: Option<Encoded>,
    #[prost(message, optional, tag = 7)]
    pub identity: Option<Identity>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Applied {
    #[prost(message, optional, tag = 1)]
    pub state: Option<Encoded>,
    #[prost(message, repeated, tag = 3)]
    pub diagnostics: Vec<Diagnostic>,
    #[prost(message, optional, tag = 5)]
    pub identity: Option<Identity>,
}

#[derive(Clone, PartialEq, Message)]
pub struct ImportRequest {
    #[prost(string, tag = 2)]
    pub id: String,
    #[prost(message, optional, tag = 4)]
    pub identity: Option<Identity>,
}

#[derive(Clone, PartialEq, Message)]
pub struct ImportedResource {
    #[prost(string, tag = 1)]
    pub type_name: String,
    #[prost(message, optional, tag = 2)]
    pub state: Option<Encoded>,
    #[prost(message, optional, tag = 4)]
    pub identity: Option<Identity>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Imported {
    #[prost(message, repeated, tag = 1)]
    pub resources: Vec<ImportedResource>,
    #[prost(message, repeated, tag = 2)]
    pub diagnostics: Vec<Diagnostic>,
}

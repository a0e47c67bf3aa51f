//! The messages that describe a provider.

use std::collections::BTreeMap;

use prost::Message;

#[derive(Clone, PartialEq, Message)]
pub(crate) struct Schema {
    #[prost(uint64, tag = 1)]
    pub(crate) version: u64,
    #[prost(message, optional, tag = 2)]
    pub(crate) block: Option<Block>,
}

#[derive(Clone, PartialEq, Message)]
pub(crate) struct Block {
    #[prost(message, repeated, tag = 2)]
    pub(crate) attributes: Vec<Attribute>,
    #[prost(message, repeated, tag = 3)]
    pub(crate) blocks: Vec<NestedBlock>,
    #[prost(string, tag = 4)]
    pub(crate) description: String,
    #[prost(bool, tag = 6)]
    pub(crate) deprecated: bool,
}

#[derive(Clone, PartialEq, Message)]
pub(crate) struct Attribute {
    #[prost(string, tag = 1)]
    pub(crate) name: String,
    #[prost(bytes, tag = 2)]
    pub(crate) ty: Vec<u8>,
    #[prost(string, tag = 3)]
    pub(crate) description: String,
    #[prost(bool, tag = 4)]
    pub(crate) required: bool,
    #[prost(bool, tag = 5)]
    pub(crate) optional: bool,
    #[prost(bool, tag = 6)]
    pub(crate) computed: bool,
    #[prost(bool, tag = 7)]
    pub(crate) sensitive: bool,
    #[prost(bool, tag = 9)]
    pub(crate) deprecated: bool,
    #[prost(message, optional, tag = 10)]
    pub(crate) nested_type: Option<NestedType>,
    #[prost(bool, tag = 11)]
    pub(crate) write_only: bool,
}

#[derive(Clone, PartialEq, Message)]
pub(crate) struct NestedType {
    #[prost(message, repeated, tag = 1)]
    pub(crate) attributes: Vec<Attribute>,
    #[prost(int32, tag = 3)]
    pub(crate) nesting: i32,
}

#[derive(Clone, PartialEq, Message)]
pub(crate) struct NestedBlock {
    #[prost(string, tag = 1)]
    pub(crate) name: String,
    #[prost(message, optional, tag = 2)]
    pub(crate) block: Option<Block>,
    #[prost(int32, tag = 3)]
    pub(crate) nesting: i32,
    #[prost(uint64, tag = 4)]
    pub(crate) min_items: u64,
    #[prost(uint64, tag = 5)]
    pub(crate) max_items: u64,
}

#[derive(Clone, PartialEq, Message)]
pub(crate) struct IdentitySchema {
    #[prost(uint64, tag = 1)]
    pub(crate) version: u64,
    #[prost(message, repeated, tag = 2)]
    pub(crate) attributes: Vec<IdentityAttribute>,
}

#[derive(Clone, PartialEq, Message)]
pub(crate) struct IdentityAttribute {
    #[prost(string, tag = 1)]
    pub(crate) name: String,
    #[prost(bytes, tag = 2)]
    pub(crate) ty: Vec<u8>,
    #[prost(bool, tag = 3)]
    pub(crate) required: bool,
    #[prost(bool, tag = 4)]
    pub(crate) optional: bool,
    #[prost(string, tag = 5)]
    pub(crate) description: String,
}

#[derive(Clone, PartialEq, Message)]
pub(crate) struct Capabilities {
    #[prost(bool, tag = 2)]
    pub(crate) schema_is_optional: bool,
    #[prost(bool, tag = 3)]
    pub(crate) moves_state: bool,
}

#[derive(Clone, PartialEq, Message)]
pub(crate) struct ProviderSchema {
    #[prost(message, optional, tag = 1)]
    pub(crate) provider: Option<Schema>,
    #[prost(btree_map = "string, message", tag = 2)]
    pub(crate) resources: BTreeMap<String, Schema>,
    #[prost(btree_map = "string, message", tag = 3)]
    pub(crate) data_sources: BTreeMap<String, Schema>,
    #[prost(message, optional, tag = 6)]
    pub(crate) capabilities: Option<Capabilities>,
}

#[derive(Clone, PartialEq, Message)]
pub(crate) struct IdentitySchemas {
    #[prost(btree_map = "string, message", tag = 1)]
    pub(crate) resources: BTreeMap<String, IdentitySchema>,
}

#[derive(Clone, PartialEq, Message)]
pub(crate) struct Metadata {
    #[prost(message, optional, tag = 1)]
    pub(crate) capabilities: Option<Capabilities>,
    #[prost(message, repeated, tag = 3)]
    pub(crate) data_sources: Vec<Named>,
    #[prost(message, repeated, tag = 4)]
    pub(crate) resources: Vec<Named>,
}

#[derive(Clone, PartialEq, Message)]
pub(crate) struct Named {
    #[prost(string, tag = 1)]
    pub(crate) type_name: String,
}

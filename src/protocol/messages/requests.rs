//! The messages that Terraform sends.

use prost::Message;

use super::{Encoded, Identity, RawState};

#[derive(Clone, PartialEq, Message)]
pub(crate) struct ValidateProviderRequest {
    #[prost(message, optional, tag = 1)]
    pub(crate) config: Option<Encoded>,
}

#[derive(Clone, PartialEq, Message)]
pub(crate) struct ConfigRequest {
    #[prost(message, optional, tag = 2)]
    pub(crate) config: Option<Encoded>,
}

#[derive(Clone, PartialEq, Message)]
pub(crate) struct ValidateRequest {
    #[prost(message, optional, tag = 2)]
    pub(crate) config: Option<Encoded>,
    #[prost(message, optional, tag = 3)]
    pub(crate) client: Option<ClientCapabilities>,
}

#[derive(Clone, PartialEq, Message)]
pub(crate) struct ClientCapabilities {
    #[prost(bool, tag = 2)]
    pub(crate) write_only: bool,
}

#[derive(Clone, PartialEq, Message)]
pub(crate) struct UpgradeRequest {
    #[prost(uint64, tag = 2)]
    pub(crate) version: u64,
    #[prost(message, optional, tag = 3)]
    pub(crate) raw: Option<RawState>,
}

#[derive(Clone, PartialEq, Message)]
pub(crate) struct MoveRequest {
    #[prost(string, tag = 2)]
    pub(crate) source_type: String,
    #[prost(uint64, tag = 3)]
    pub(crate) version: u64,
    #[prost(message, optional, tag = 4)]
    pub(crate) raw: Option<RawState>,
}

#[derive(Clone, PartialEq, Message)]
pub(crate) struct PlanRequest {
    #[prost(message, optional, tag = 2)]
    pub(crate) prior: Option<Encoded>,
    #[prost(message, optional, tag = 4)]
    pub(crate) config: Option<Encoded>,
    #[prost(bytes, tag = 5)]
    pub(crate) private: Vec<u8>,
    #[prost(message, optional, tag = 8)]
    pub(crate) identity: Option<Identity>,
}

#[derive(Clone, PartialEq, Message)]
pub(crate) struct ApplyRequest {
    #[prost(message, optional, tag = 2)]
    pub(crate) prior: Option<Encoded>,
    #[prost(message, optional, tag = 3)]
    pub(crate) planned: Option<Encoded>,
    #[prost(message, optional, tag = 4)]
    pub(crate) config: Option<Encoded>,
    #[prost(bytes, tag = 5)]
    pub(crate) private: Vec<u8>,
}

#[derive(Clone, PartialEq, Message)]
pub(crate) struct ReadRequest {
    #[prost(message, optional, tag = 2)]
    pub(crate) prior: Option<Encoded>,
    #[prost(bytes, tag = 3)]
    pub(crate) private: Vec<u8>,
}

#[derive(Clone, PartialEq, Message)]
pub(crate) struct ImportRequest {
    #[prost(string, tag = 2)]
    pub(crate) id: String,
    #[prost(message, optional, tag = 4)]
    pub(crate) identity: Option<Identity>,
}

#[derive(Clone, PartialEq, Message)]
pub(crate) struct MoveTarget {
    #[prost(string, tag = 5)]
    pub(crate) type_name: String,
}

//! The calls that the provider's author answers.

use super::messages::{ApplyRequest, ConfigRequest, ImportRequest, ReadRequest};
use super::reply::{Operation, Reply, To};
use super::resource::identity_schema;
use super::wire::{self, decode};
use crate::{Result, State};

/// What Terraform asks of the remote system. [`Reply::type_name`] says which type it is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Request {
    /// Take the provider block, before any request below.
    Configure {
        /// The block. During a plan, it may hold unknowns.
        config: State,
    },
    /// Create, update or delete an object.
    Apply {
        /// Its state before, or null to create it.
        prior: State,
        /// Its planned state, or null to delete it.
        planned: State,
        /// Its configuration, which alone holds the write-only values.
        config: State,
    },
    /// Refresh an object.
    Read {
        /// Its stored state.
        prior: State,
    },
    /// Read an object that has no state yet.
    Import(Import),
    /// Read a data source.
    ReadData {
        /// Its configuration.
        config: State,
    },
    /// End the requests that are under way, as the user has interrupted the run.
    Stop,
}

/// How the user names an object to import.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Import {
    /// By an id.
    Id(String),
    /// By a state of the [identity schema](super::Resource::identity_schema).
    Identity(State),
}

impl Request {
    pub(super) fn states(&self) -> Vec<&State> {
        match self {
            Self::Configure { config } | Self::ReadData { config } => vec![config],
            Self::Apply { prior, planned, config } => vec![prior, planned, config],
            Self::Read { prior } => vec![prior],
            Self::Import(Import::Identity(identity)) => vec![identity],
            Self::Import(Import::Id(_)) | Self::Stop => Vec::new(),
        }
    }

    /// Reads the request that `reply` is for, and hands its private state on to the reply.
    pub(super) fn decode(message: &[u8], reply: &mut Reply<'_>) -> Result<Self> {
        let config = |schema| decode(schema, wire::message::<ConfigRequest>(message)?.config);
        let (operation, resource) = match reply.to {
            To::Stop => return Ok(Self::Stop),
            To::Configure(schema) => return Ok(Self::Configure { config: config(schema)? }),
            To::Object(operation, resource) => (operation, resource),
        };
        let schema = resource.schema();
        Ok(match operation {
            Operation::Apply => {
                let request: ApplyRequest = wire::message(message)?;
                reply.private = request.private;
                Self::Apply {
                    prior: decode(schema, request.prior)?,
                    planned: decode(schema, request.planned)?,
                    config: decode(schema, request.config)?,
                }
            }
            Operation::Read => {
                let request: ReadRequest = wire::message(message)?;
                reply.private = request.private;
                Self::Read { prior: decode(schema, request.prior)? }
            }
            Operation::Import => {
                let ImportRequest { id, identity } = wire::message(message)?;
                Self::Import(match identity.filter(|_| id.is_empty()) {
                    Some(given) => {
                        Import::Identity(decode(identity_schema(resource)?, given.data)?)
                    }
                    None => Import::Id(id),
                })
            }
            Operation::ReadData => Self::ReadData { config: config(schema)? },
        })
    }
}

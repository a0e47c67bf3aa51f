//! The types that a provider serves, and the way from a call to its answer.

use std::sync::{Mutex, PoisonError};
use std::{collections::BTreeMap, fmt};

use prost::Message;

use super::messages::{self, Capabilities, Failable, Named};
use super::reply::{Operation, Reply, To};
use super::secrets::Secrets;
use super::{Request, Resource, answer, declare, rules, validate, wire};
use crate::{Error, ErrorKind, Result, Schema};

const CAPABILITIES: Capabilities = Capabilities { schema_is_optional: true, moves_state: true };

/// A provider's own schema, resource types and data sources. See the [module's example](super).
pub struct Provider {
    schema: Schema,
    resources: Types,
    data_sources: Types,
    /// Those of the provider block, such as a token. Any later call may be answered by quoting it.
    secrets: Mutex<Secrets>,
}

/// What a call of the protocol comes to.
#[derive(Debug)]
#[expect(clippy::large_enum_variant, reason = "it is taken apart at once, and never stored")]
pub enum Call<'a> {
    /// It needed no I/O. Send these bytes back.
    Answered(Vec<u8>),
    /// It needs you. Do what the request asks, and send back what the reply encodes.
    Pending(Request, Reply<'a>),
}

impl Provider {
    /// A provider whose own block has `schema`, with no types yet.
    ///
    /// # Errors
    ///
    /// If the schema [cannot be sent](super::SchemaError).
    pub fn new(schema: &Schema) -> Result<Self> {
        rules::check_schema(schema, rules::RESERVED_IN_PROVIDER)?;
        let (resources, data_sources) = (Types::default(), Types::default());
        Ok(Self { schema: schema.clone(), resources, data_sources, secrets: Mutex::default() })
    }

    /// Adds a resource type.
    ///
    /// # Errors
    ///
    /// If its name is taken, or one of its schemas [cannot be sent](super::SchemaError).
    pub fn resource(mut self, resource: impl Resource + 'static) -> Result<Self> {
        self.resources.add(Box::new(resource))?;
        Ok(self)
    }

    /// Adds a data source.
    ///
    /// # Errors
    ///
    /// If its name is taken, or its schema [cannot be sent](super::SchemaError).
    pub fn data_source(mut self, data_source: impl Resource + 'static) -> Result<Self> {
        self.data_sources.add(Box::new(data_source))?;
        Ok(self)
    }

    /// Takes one call: the name of its method, such as `PlanResourceChange`, and its message.
    /// Whatever is wrong with the user's configuration or state is reported in the reply.
    ///
    /// # Errors
    ///
    /// Only for faults of the caller, which gRPC has statuses for. The kind is
    /// [`Unsupported`](ErrorKind::Unsupported) for a method that is not served, and any other for
    /// a malformed message or a type that was not added.
    pub fn call(&self, method: &str, message: &[u8]) -> Result<Call<'_>> {
        let (resources, data_sources) = (&self.resources, &self.data_sources);
        Ok(Call::Answered(match method {
            "GetMetadata" => self.metadata().encode_to_vec(),
            "GetProviderSchema" => self.schemas().encode_to_vec(),
            "GetResourceIdentitySchemas" => self.identity_schemas().encode_to_vec(),
            // An empty message lists no functions.
            "GetFunctions" => Vec::new(),
            "ValidateProviderConfig" => self.validate(wire::message(message)?)?.encode_to_vec(),
            "ValidateResourceConfig" => respond(resources.of(message)?, message, answer::validate)?,
            "ValidateDataResourceConfig" => {
                respond(data_sources.of(message)?, message, answer::validate)?
            }
            "UpgradeResourceState" => respond(resources.of(message)?, message, answer::upgrade)?,
            "UpgradeResourceIdentity" => {
                respond(resources.of(message)?, message, answer::upgrade_identity)?
            }
            "MoveResourceState" => {
                let target = wire::message::<messages::MoveTarget>(message)?;
                respond(resources.get(&target.type_name)?, message, answer::move_state)?
            }
            "PlanResourceChange" => respond(resources.of(message)?, message, answer::plan)?,
            _ => return self.pending(method, message),
        }))
    }

    fn pending(&self, method: &str, message: &[u8]) -> Result<Call<'_>> {
        let to = match method {
            "StopProvider" => To::Stop,
            "ConfigureProvider" => To::Configure(&self.schema),
            "ApplyResourceChange" => To::Object(Operation::Apply, self.resources.of(message)?),
            "ReadResource" => To::Object(Operation::Read, self.resources.of(message)?),
            "ImportResourceState" => To::Object(Operation::Import, self.resources.of(message)?),
            "ReadDataSource" => To::Object(Operation::ReadData, self.data_sources.of(message)?),
            _ => return Err(Error::new(ErrorKind::Unsupported, format!("no method {method}"))),
        };
        let mut reply = Reply { to, secrets: Secrets::default(), private: Vec::new() };
        Ok(match Request::decode(message, &mut reply) {
            Ok(request) => {
                reply.secrets = self.secrets_for(&request);
                Call::Pending(request, reply)
            }
            Err(error) => Call::Answered(reply.encode(None, &[error.into()])),
        })
    }

    fn secrets_for(&self, request: &Request) -> Secrets {
        let mut lasting = self.secrets.lock().unwrap_or_else(PoisonError::into_inner);
        if let Request::Configure { config } = request {
            lasting.learn(config);
        }
        let mut secrets = lasting.clone();
        drop(lasting);
        request.states().into_iter().for_each(|state| secrets.learn(state));
        secrets
    }

    fn metadata(&self) -> messages::Metadata {
        messages::Metadata {
            capabilities: Some(CAPABILITIES),
            resources: self.resources.names(),
            data_sources: self.data_sources.names(),
        }
    }

    fn schemas(&self) -> messages::ProviderSchema {
        messages::ProviderSchema {
            provider: Some(declare::schema(&self.schema)),
            resources: self.resources.schemas(),
            data_sources: self.data_sources.schemas(),
            capabilities: Some(CAPABILITIES),
        }
    }

    fn identity_schemas(&self) -> messages::IdentitySchemas {
        let identities = self.resources.0.iter().filter_map(|(name, resource)| {
            Some((name.clone(), declare::identity(resource.identity_schema()?)))
        });
        messages::IdentitySchemas { resources: identities.collect() }
    }

    fn validate(&self, request: messages::ValidateProviderRequest) -> Result<messages::StateReply> {
        // The provider block is never stored, so any version can take a write-only value in it.
        let found = validate::config(&wire::decode(&self.schema, request.config)?, true);
        Ok(messages::StateReply::failed(wire::diagnostics(&self.schema, &found)))
    }
}

/// The reply that `answer` gives, or else one that reports its error.
fn respond<Q: Message + Default, A: Failable>(
    resource: &dyn Resource,
    message: &[u8],
    answer: fn(&dyn Resource, Q) -> Result<A>,
) -> Result<Vec<u8>> {
    let reply = answer(resource, wire::message(message)?)
        .unwrap_or_else(|error| A::failed(wire::failure(resource.schema(), error)));
    Ok(reply.encode_to_vec())
}

/// Resource types or data sources, by name.
#[derive(Default)]
struct Types(BTreeMap<String, Box<dyn Resource>>);

impl Types {
    fn add(&mut self, resource: Box<dyn Resource>) -> Result<()> {
        let name = resource.type_name().to_owned();
        if self.0.contains_key(&name) {
            return Err(Error::new(ErrorKind::Conflict, "added twice").with_origin(name));
        }
        rules::check_schema(resource.schema(), rules::RESERVED_IN_TYPE)
            .map_err(|error| error.with_origin(&name))?;
        if let Some(identity) = resource.identity_schema() {
            rules::check_identity(identity).map_err(|error| error.with_origin(&name))?;
        }
        self.0.insert(name, resource);
        Ok(())
    }

    fn get(&self, name: &str) -> Result<&dyn Resource> {
        let missing = || Error::new(ErrorKind::Missing, format!("the provider has no {name:?}"));
        self.0.get(name).map(Box::as_ref).ok_or_else(missing)
    }

    /// The type that a request is about, which all but a move name in their first field.
    fn of(&self, message: &[u8]) -> Result<&dyn Resource> {
        self.get(&wire::message::<Named>(message)?.type_name)
    }

    fn names(&self) -> Vec<Named> {
        self.0.keys().map(|name| Named { type_name: name.clone() }).collect()
    }

    fn schemas(&self) -> BTreeMap<String, messages::Schema> {
        self.0.iter().map(|(name, of)| (name.clone(), declare::schema(of.schema()))).collect()
    }
}

impl fmt::Debug for Provider {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Provider")
            .field("resources", &self.resources.0.keys())
            .field("data_sources", &self.data_sources.0.keys())
            .finish_non_exhaustive()
    }
}

//! States, paths and diagnostics as the protocol's messages, and back.

use super::Resource;
use super::messages::{self, AttributePath, Encoded, Identity, PathStep, RawState};
use crate::codec::{json, msgpack};
use crate::upgrade::Stored;
use crate::{Diagnostic, Error, ErrorKind, Path, Result, Schema, Severity, State, Step};
use crate::{Type, Value};

pub(super) fn message<M: prost::Message + Default>(bytes: &[u8]) -> Result<M> {
    M::decode(bytes).map_err(|error| Error::caused_by(ErrorKind::Syntax, error))
}

/// Terraform may use either encoding.
pub(super) fn decode(schema: &Schema, encoded: Option<Encoded>) -> Result<State> {
    let encoded = encoded.unwrap_or_default();
    if !encoded.msgpack.is_empty() {
        return msgpack::decode(schema, &encoded.msgpack);
    }
    if !encoded.json.is_empty() {
        return json::decode(schema, &encoded.json);
    }
    Ok(State::null(schema))
}

/// Every state leaves through here, so none is of another schema or holds a write-only value.
pub(super) fn encode(schema: &Schema, state: State) -> Result<Encoded> {
    if !schema.has_type_of(state.schema()) {
        let message = "the provider answered with a state of another schema";
        return Err(Error::new(ErrorKind::WrongSchema, message));
    }
    let mut state = State::trusted(schema, state.into_value());
    if schema.block().has_write_only {
        state.for_each_mut(|attribute, value| {
            if attribute.write_only {
                *value = Value::Null;
            }
        });
    }
    Ok(Encoded { msgpack: msgpack::encode(&state), json: Vec::new() })
}

/// A resource's state with its identity, which travel together.
#[derive(Default)]
pub(super) struct Object {
    pub(super) state: Option<Encoded>,
    pub(super) identity: Option<Identity>,
}

impl Object {
    pub(super) fn new(resource: &dyn Resource, state: State) -> Result<Self> {
        let identity = if state.is_null() { None } else { resource.identity(&state) };
        let identity = match resource.identity_schema().zip(identity) {
            Some((schema, identity)) => Some(Identity { data: Some(encode(schema, identity)?) }),
            None => None,
        };
        Ok(Self { state: Some(encode(resource.schema(), state)?), identity })
    }
}

pub(super) fn stored(version: u64, raw: Option<&RawState>) -> Result<Stored<'_>> {
    let raw = raw.ok_or_else(|| Error::new(ErrorKind::Missing, "the request holds no state"))?;
    if raw.json.is_empty() {
        return Ok(Stored::flatmap(version, raw.flatmap.iter().collect()));
    }
    Stored::json(version, &raw.json)
}

pub(super) fn diagnostics(schema: &Schema, found: &[Diagnostic]) -> Vec<messages::Diagnostic> {
    found.iter().map(|found| diagnostic(schema, found)).collect()
}

pub(super) fn failure(schema: &Schema, error: Error) -> Vec<messages::Diagnostic> {
    diagnostics(schema, &[error.into()])
}

fn diagnostic(schema: &Schema, found: &Diagnostic) -> messages::Diagnostic {
    let at = State::null(schema).withhold_path(found.path.clone());
    // Terraform shows a path only as a line of the configuration, which may not have that line.
    let summary = if at.is_root() { found.cause.clone() } else { format!("{at}: {}", found.cause) };
    messages::Diagnostic {
        severity: match found.severity {
            Severity::Error => 1,
            Severity::Warning => 2,
        },
        summary,
        detail: found.fix.clone(),
        path: (!at.is_root()).then(|| path(schema, &at)),
    }
}

/// The protocol tells attributes from keys, and cannot point into a set.
pub(super) fn path(schema: &Schema, path: &Path) -> AttributePath {
    let mut steps = Vec::new();
    for (depth, step) in path.steps().iter().enumerate() {
        let mut sent = PathStep::default();
        match (schema.type_at(&path.steps()[..depth]), step) {
            (Type::Set(_), _) => break,
            (Type::Map(_), Step::Name(key)) => sent.key = Some(key.to_string()),
            (_, Step::Name(name)) => sent.attribute = Some(name.to_string()),
            (_, Step::Index(index)) => sent.index = Some(*index as u64),
            _ => break,
        }
        steps.push(sent);
    }
    AttributePath { steps }
}

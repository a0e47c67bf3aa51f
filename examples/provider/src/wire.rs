//! The library's states, paths and diagnostics as the protocol's messages.

use k8s_tfstate::codec::{json, msgpack};
use k8s_tfstate::service::{Id, Shape};
use k8s_tfstate::upgrade::Stored;
use k8s_tfstate::{Diagnostic, Path, Schema, Severity, State, Step, Type};

use crate::proto::{self, AttributePath, Encoded, Identity, PathStep, RawState};

pub type Result<T> = std::result::Result<T, Failure>;

/// Why a call failed.
#[derive(Debug)]
pub struct Failure(pub Vec<Diagnostic>);

impl Failure {
    pub fn new(cause: impl Into<String>, fix: &str) -> Self {
        Self(vec![Diagnostic::new(Severity::Error, Path::root(), cause, fix)])
    }
}

impl From<k8s_tfstate::Error> for Failure {
    fn from(error: k8s_tfstate::Error) -> Self {
        Self(vec![Diagnostic::new(Severity::Error, error.path().clone(), error.message(), "")])
    }
}

/// A message that can carry diagnostics.
pub trait Reply: prost::Message + Default {
    fn failed(self, failure: &Failure) -> Self;
}

macro_rules! replies {
    ($($name:ident),+) => {$(
        impl Reply for proto::$name {
            fn failed(self, failure: &Failure) -> Self {
                #[allow(clippy::needless_update, reason = "one of the messages has no other field")]
                Self { diagnostics: diagnostics(&failure.0), ..self }
            }
        }
    )+};
}

replies!(Validated, StateReply, IdentityReply, Moved, Refreshed, Planned, Applied, Imported);

pub fn decode(schema: &Schema, encoded: &Option<Encoded>) -> Result<State> {
    Ok(match encoded {
        Some(encoded) if !encoded.msgpack.is_empty() => msgpack::decode(schema, &encoded.msgpack)?,
        Some(encoded) if !encoded.json.is_empty() => json::decode(schema, &encoded.json)?,
        _ => State::null(schema),
    })
}

pub fn decode_resource(encoded: &Option<Encoded>) -> Result<State> {
    decode(Shape::Complete.schema(), encoded)
}

pub fn encode(state: &State) -> Option<Encoded> {
    Some(Encoded { msgpack: msgpack::encode(state), json: Vec::new() })
}

pub fn identity(state: &State) -> Option<Identity> {
    Id::of_state(state).ok().map(|id| Identity { data: encode(&id.to_identity()) })
}

pub fn stored(version: u64, raw: &Option<RawState>) -> Result<Stored<'_>> {
    match raw {
        Some(raw) if raw.json.is_empty() => {
            Ok(Stored::flatmap(version, raw.flatmap.iter().collect()))
        }
        Some(raw) => Ok(Stored::json(version, &raw.json)?),
        None => Err(Failure::new("the request holds no state", "")),
    }
}

pub fn diagnostics(found: &[Diagnostic]) -> Vec<proto::Diagnostic> {
    let convert = |found: &Diagnostic| proto::Diagnostic {
        severity: if found.is_error() { 1 } else { 2 },
        summary: if found.path.is_root() {
            found.cause.clone()
        } else {
            format!("{}: {}", found.path, found.cause)
        },
        detail: found.fix.clone(),
        path: (!found.path.is_root()).then(|| path(&found.path)),
    };
    found.iter().map(convert).collect()
}

/// The protocol tells attributes from keys, and cannot point into a set.
pub fn path(path: &Path) -> AttributePath {
    let step = |(i, step): (usize, &Step)| match (
        step,
        Shape::Complete.schema().type_at(&path.steps()[..i]),
    ) {
        (Step::Name(key), Type::Map(_)) => {
            Some(PathStep { key: Some(key.to_string()), ..PathStep::default() })
        }
        (Step::Name(name), _) => {
            Some(PathStep { attribute: Some(name.to_string()), ..PathStep::default() })
        }
        (Step::Index(index), _) => {
            Some(PathStep { index: Some(*index as i64), ..PathStep::default() })
        }
        _ => None,
    };
    AttributePath { steps: path.steps().iter().enumerate().map_while(step).collect() }
}

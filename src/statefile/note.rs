//! What a job on a whole file tells its caller.

use std::fmt;

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::Address;
use crate::{Change, Error, Path};

/// Something that happened to a resource or instance while a file was read or edited.
///
/// It serializes as `{"address", "event", …}`, with the rest by its event:
///
/// | `event` | Other members |
/// |---|---|
/// | `changed` | `change`, as a [`Change`] serializes |
/// | `ambiguous` | `path` |
/// | `moved` | `to` |
/// | `provider` | `provider` |
/// | `skipped` | `reason` |
/// | `failed` | `path` and `reason` |
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Note {
    /// The address that it had at the time.
    pub address: Address,
    /// What happened.
    pub event: Event,
}

/// What a [`Note`] tells.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// A value was pruned or moved.
    Changed(Change),
    /// The state does not tell whether the value at this path was a zero or unset.
    Ambiguous(Path),
    /// The resource has this new address.
    Moved(Address),
    /// The resource has this new provider reference.
    Provider(String),
    /// Something was rightly left as it is, as this explains.
    Skipped(String),
    /// It was left alone because of this error.
    Failed(Error),
}

impl Note {
    pub(crate) fn new(address: &Address, event: Event) -> Self {
        Self { address: address.clone(), event }
    }

    /// Whether the event is a failure.
    pub fn is_failure(&self) -> bool {
        matches!(self.event, Event::Failed(_))
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let address = &self.address;
        match &self.event {
            Event::Changed(change) => write!(f, "{address}: {change}"),
            Event::Ambiguous(path) => {
                write!(f, "{address}: {path} is ambiguous: the state stores zero and unset alike")
            }
            Event::Moved(to) => write!(f, "{address}: moved to {to}"),
            Event::Provider(provider) => write!(f, "{address}: now uses {provider}"),
            Event::Skipped(reason) => write!(f, "{address}: {reason}"),
            Event::Failed(error) => write!(f, "error: {}", error.clone().with_origin(address)),
        }
    }
}

impl Serialize for Note {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("address", &self.address)?;
        match &self.event {
            Event::Changed(change) => {
                map.serialize_entry("event", "changed")?;
                map.serialize_entry("change", change)?;
            }
            Event::Ambiguous(path) => {
                map.serialize_entry("event", "ambiguous")?;
                map.serialize_entry("path", path)?;
            }
            Event::Moved(to) => {
                map.serialize_entry("event", "moved")?;
                map.serialize_entry("to", to)?;
            }
            Event::Provider(provider) => {
                map.serialize_entry("event", "provider")?;
                map.serialize_entry("provider", provider)?;
            }
            Event::Skipped(reason) => {
                map.serialize_entry("event", "skipped")?;
                map.serialize_entry("reason", reason)?;
            }
            Event::Failed(error) => {
                map.serialize_entry("event", "failed")?;
                map.serialize_entry("path", error.path())?;
                map.serialize_entry("reason", error.message())?;
            }
        }
        map.end()
    }
}

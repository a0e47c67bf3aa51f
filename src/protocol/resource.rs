//! What a resource type decides with no I/O.

use crate::plan::Plan;
use crate::upgrade::{Stored, Upgrader};
use crate::{Converted, Diagnostic, Error, ErrorKind, Result, Schema, State, Value};

/// A resource type or data source, as far as it needs no I/O. A data source is asked only for its
/// name, its schema and its validation.
///
/// The [module's example](super) implements the two required methods.
pub trait Resource: Send + Sync {
    /// The type's name in a configuration, which starts with the provider's.
    fn type_name(&self) -> &str;

    /// The current schema.
    fn schema(&self) -> &Schema;

    /// The schema of the resource identity, if the type has one. Its required attributes are
    /// those that an import must give.
    fn identity_schema(&self) -> Option<&Schema> {
        None
    }

    /// The identity of an object that exists. By default, each attribute of the identity is the
    /// state's attribute of that name.
    fn identity(&self, state: &State) -> Option<State> {
        let schema = self.identity_schema()?;
        let names = schema.block().attributes().iter().map(|attribute| attribute.name());
        let values = names.map(|name| (name, state.value().field(name).clone()));
        State::new(schema, Value::object(values)).ok()
    }

    /// What is wrong with a configuration, beyond what the schema says. Any value may be unknown.
    fn validate(&self, config: &State) -> Vec<Diagnostic> {
        let _ = config;
        Vec::new()
    }

    /// Stored state in the current schema. By default, only the current version is read; see
    /// [`Upgrader`] for more. Each value that is dropped becomes a warning.
    ///
    /// # Errors
    ///
    /// If the state is of an unsupported version, or cannot be read.
    fn upgrade(&self, stored: Stored<'_>) -> Result<Converted> {
        Upgrader::new(self.schema()).upgrade(stored)
    }

    /// A stored identity in the current identity schema. By default, its attributes are read by
    /// name, whatever its version.
    ///
    /// # Errors
    ///
    /// If the type has no identity, or this one cannot be read.
    fn upgrade_identity(&self, stored: Stored<'_>) -> Result<Converted> {
        stored.read(identity_schema(self)?)
    }

    /// The state of a resource of `source_type` as one of this type, for a `moved` block.
    ///
    /// # Errors
    ///
    /// If that type cannot be moved here. By default, none can.
    fn move_state(&self, source_type: &str, stored: Stored<'_>) -> Result<Converted> {
        let _ = stored;
        let message = format!("a {source_type} cannot become a {}", self.type_name());
        Err(Error::new(ErrorKind::Unsupported, message))
    }

    /// The plan to get from `prior`, which is null for a create, to `config`.
    ///
    /// `private` is the private state that was stored with `prior`. That of the plan takes its
    /// place once the plan is applied. By default, the plan is the [declared](Plan::declared) one.
    ///
    /// # Errors
    ///
    /// If the change cannot be planned.
    fn plan(&self, prior: &State, config: &State, private: &[u8]) -> Result<Plan> {
        Plan::declared(prior, config, private)
    }
}

pub(super) fn identity_schema<R: Resource + ?Sized>(resource: &R) -> Result<&Schema> {
    let missing = || Error::new(ErrorKind::Unsupported, "this type has no resource identity");
    resource.identity_schema().ok_or_else(missing)
}

//! Where in a state file the states of a schema may be stored.

use std::collections::BTreeSet;

use super::Mode;
use crate::Path;
use crate::value::Text;

/// Says which instances can hold the states of a [`Schema`](super::Schema), so that a state file
/// refuses to store one where Terraform could not load it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Storage {
    pub(crate) name: Text,
    pub(crate) mode: Mode,
    pub(crate) type_names: Vec<Text>,
    pub(crate) refusals: Vec<Refusal>,
}

/// A provider that has the resource type, but not this schema of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Refusal {
    pub(crate) provider: Text,
    pub(crate) instead: Text,
}

impl Storage {
    /// The schema is that of these resource or data source types. Messages call it `name`.
    pub(crate) fn new<'t>(
        name: &str,
        mode: Mode,
        type_names: impl IntoIterator<Item = &'t str>,
    ) -> Self {
        let type_names = type_names.into_iter().map(Text::from).collect();
        Self { name: name.into(), mode, type_names, refusals: Vec::new() }
    }

    /// Names a provider, as `namespace/name`, that cannot load the schema, and what to store for
    /// it `instead`.
    pub(crate) fn refused_by(mut self, provider: &str, instead: &str) -> Self {
        self.refusals.push(Refusal { provider: provider.into(), instead: instead.into() });
        self
    }
}

/// What a schema knows of how its states are stored.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Provenance {
    /// Its author said where they belong.
    Declared(Storage),
    /// It was guessed from an instance of a state file, in which these values were dynamic.
    GuessedFromState { dynamic: BTreeSet<Path> },
    /// It was guessed from `show -json`, which does not tell dynamic attributes from others.
    GuessedFromShown,
}

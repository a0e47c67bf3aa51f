//! A kind as a resource type of the plugin protocol.

use std::{fmt, marker::PhantomData};

use super::Kind;
use crate::object::Id;
use crate::plan::Plan;
use crate::upgrade::Stored;
use crate::{Converted, Diagnostic, Result, Schema, State, protocol};

/// The kind `K` under a resource type's name, to register with a [`protocol::Provider`]. That then
/// answers validate, upgrade, move and plan for it. Needs the `protocol` feature.
///
/// ```
/// use k8s_tfstate::{protocol::Provider, resource::Served, schema::{Block, Schema}};
/// # use k8s_tfstate::service::ServiceKind as MyKind;
///
/// let settings = Schema::new(0, Block::new([]));
/// let provider = Provider::new(&settings)?.resource(Served::<MyKind>::new("example_thing"))?;
/// assert!(provider.call("GetProviderSchema", &[]).is_ok());
/// # Ok::<(), k8s_tfstate::Error>(())
/// ```
pub struct Served<K> {
    type_name: &'static str,
    kind: PhantomData<fn() -> K>,
}

impl<K: Kind> Served<K> {
    /// The kind as the resource type `type_name`.
    pub fn new(type_name: &'static str) -> Self {
        Self { type_name, kind: PhantomData }
    }
}

impl<K: Kind> protocol::Resource for Served<K> {
    fn type_name(&self) -> &str {
        self.type_name
    }

    fn schema(&self) -> &Schema {
        K::mapping().schema()
    }

    fn identity_schema(&self) -> Option<&Schema> {
        Some(Id::<K::Object>::identity_schema())
    }

    fn identity(&self, state: &State) -> Option<State> {
        Id::<K::Object>::of_state(state).ok().map(|id| id.to_identity())
    }

    fn validate(&self, config: &State) -> Vec<Diagnostic> {
        super::validate::<K>(config)
    }

    fn upgrade(&self, stored: Stored<'_>) -> Result<Converted> {
        K::upgrade(stored)
    }

    fn move_state(&self, source_type: &str, stored: Stored<'_>) -> Result<Converted> {
        K::move_from(source_type, stored)
    }

    fn plan(&self, prior: &State, config: &State, private: &[u8]) -> Result<Plan> {
        super::plan::<K>(prior, config, private)
    }
}

impl<K> fmt::Debug for Served<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Served").field(&self.type_name).finish()
    }
}

//! A managed instance of a resource type, read for comparing with a live object.

use super::{IgnoredKeys, compare, is_old_service};
use crate::hashicorp::ResourceType;
use crate::object::Drift;
use crate::upgrade::Stored;
use crate::{Converted, Result, State, Value};

/// The state of a [`ResourceType`], with what upgrading it showed of the provider that wrote it.
pub(crate) struct TypedResource {
    of: &'static ResourceType,
    pub(crate) state: State,
    /// Whether provider 1.x wrote it.
    is_old: bool,
}

impl TypedResource {
    pub(crate) fn read(of: &'static ResourceType, stored: Stored<'_>) -> Result<Self> {
        let Converted { state, changes } = of.upgrade(stored)?;
        // Provider 2.0 dropped this attribute.
        let had_self_link =
            changes.iter().any(|change| change.path.names().eq(["metadata", "self_link"]));
        Ok(Self { of, is_old: had_self_link || is_old_service(&state), state })
    }

    pub(crate) fn drift(&self, live: &Value, ignored: &IgnoredKeys) -> Result<Drift> {
        compare(self.of, &self.state, live, ignored, self.is_old)
    }
}

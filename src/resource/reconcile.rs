//! From the live object to the state to store, by the rules of its kind.

use super::embed::with_rules;
use super::{After, Kind};
use crate::{Result, State};

/// The state to store for `live`, by the rules of [`Mapping::reconcile`](crate::mapping::Mapping::reconcile).
/// The [module](super) has an example.
///
/// Only the labels and annotations that the planned or prior state has are kept. An import keeps
/// those of the object's author, as `managedFields` tells, and a data source keeps all.
///
/// # Errors
///
/// If the planned or prior state has another schema, or cannot be expanded.
pub fn reconcile<K: Kind>(live: &K::Object, after: After<'_>) -> Result<State> {
    with_rules::<K>().reconcile(live, after)
}

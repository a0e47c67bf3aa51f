//! The Service in an instance of a state file.

use super::Shape;
use crate::hashicorp::{self, ResourceType};
use crate::resource::from_manifest;
use crate::schema::Mode;
use crate::service::table::LEGACY_TYPE_NAME;
use crate::service::{ServiceKind, TYPE_NAME};
use crate::statefile::Instance;
use crate::{Converted, Result};

/// The state of an instance that holds a Service, or `None` if it holds something else. A data
/// source that found nothing holds no Service.
///
/// A `kubernetes_service` or `kubernetes_service_v1` is upgraded to the current shape of the
/// provider that wrote it. A Service in a manifest resource is given the complete shape.
///
/// ```
/// use k8s_tfstate::{service, statefile::StateFile};
///
/// let file = StateFile::parse(r#"{"version": 4, "resources": [{
///     "mode": "managed", "type": "kubernetes_service", "name": "web",
///     "instances": [{"schema_version": 0, "attributes": {"metadata": [{"name": "web"}]}}]
/// }]}"#)?;
/// for instance in file.instances() {
///     let Some(read) = service::read_instance(instance)? else { continue };
///     assert_eq!(service::expand(&read.state)?.metadata.name.as_deref(), Some("web"));
/// }
/// # Ok::<(), k8s_tfstate::Error>(())
/// ```
///
/// # Errors
///
/// If the instance is malformed or of a newer schema version. The error names its address.
pub fn read_instance(instance: &Instance<'_>) -> Result<Option<Converted>> {
    let address = instance.address();
    let read = if matches!(address.type_name(), LEGACY_TYPE_NAME | TYPE_NAME) {
        read_typed(instance)
    } else if ResourceType::find(address.mode(), address.type_name()).is_none() {
        from_manifest::state_of::<ServiceKind>(hashicorp::read_object(instance)?)
    } else {
        Ok(None)
    };
    read.map_err(|error| instance.blame(error))
}

fn read_typed(instance: &Instance<'_>) -> Result<Option<Converted>> {
    let stored = instance.stored()?;
    // Both providers use these type names, so only the schema version tells who wrote the state.
    let shape = match (instance.address().mode(), stored.version()) {
        (Mode::Managed, ..=1) => Shape::Hashicorp,
        (Mode::Managed, _) => Shape::Complete,
        (Mode::Data, 0) => Shape::HashicorpData,
        (Mode::Data, _) => Shape::CompleteData,
    };
    let read = shape.upgrade(stored)?;
    let found_nothing = shape.mode() == Mode::Data && hashicorp::found_nothing(&read.state);
    Ok(if found_nothing { None } else { Some(read) })
}

//! The Services in a state file.

use std::collections::{HashMap, HashSet};

use super::Shape;
use super::manifest_resource::{self, TYPE_NAME as MANIFEST_TYPE_NAME};
use crate::schema::{Mode, ProviderSchemas};
use crate::service::TYPE_NAME;
use crate::service::table::LEGACY_TYPE_NAME;
use crate::statefile::{Event, Instance, Note, StateFile};
use crate::{Converted, Result};

/// The state of an instance that holds a Service, or `None` if it holds something else.
///
/// A `kubernetes_service` or `kubernetes_service_v1` is upgraded to the current shape of the
/// provider that wrote it. A `kubernetes_manifest` is given the complete shape.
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
    let read = match (address.type_name(), address.mode()) {
        (MANIFEST_TYPE_NAME, Mode::Managed) => manifest_resource::read(instance.stored()?),
        (LEGACY_TYPE_NAME | TYPE_NAME, mode) => {
            let stored = instance.stored()?;
            let shape = match (mode, stored.version()) {
                (Mode::Managed, ..=1) => Shape::Hashicorp,
                (Mode::Managed, _) => Shape::Complete,
                (Mode::Data, 0) => Shape::HashicorpData,
                (Mode::Data, _) => Shape::CompleteData,
            };
            shape.upgrade(stored).map(Some)
        }
        _ => Ok(None),
    };
    read.map_err(|error| instance.blame(error))
}

/// Readies a state file for today's Terraform and hashicorp/kubernetes 3.x, and says what it did.
///
/// Provider addresses are qualified, Services are upgraded, and both `kubernetes_service` and a
/// `kubernetes_manifest` of Services become `kubernetes_service_v1`. The configuration must
/// follow. Other types are [pruned](StateFile::prune) by `schemas`, which may be empty. A bad
/// instance is left untouched, and its resource keeps its type.
pub fn upgrade_file(file: &mut StateFile<'_>, schemas: &ProviderSchemas) -> Vec<Note> {
    let mut notes = file.conversion_notes().to_vec();
    notes.extend(file.qualify_providers(schemas));
    notes.extend(upgrade_services(file));
    notes.extend(file.prune_where(schemas, |address| {
        !matches!(address.type_name(), LEGACY_TYPE_NAME | TYPE_NAME)
    }));
    notes
}

fn upgrade_services(file: &mut StateFile<'_>) -> Vec<Note> {
    let (mut notes, mut held_back) = (Vec::new(), HashSet::new());
    // A manifest's new state can be stored only once its move has succeeded.
    let mut manifests = HashMap::new();
    for instance in file.instances_mut() {
        let address = instance.address().clone();
        let movable = match address.type_name() {
            MANIFEST_TYPE_NAME => convert_manifest(instance).map(|converted| {
                converted.map(|converted| manifests.insert(address.clone(), converted)).is_some()
            }),
            _ => upgrade_in_place(instance, &mut notes).map(|()| true),
        };
        if movable != Ok(true) {
            held_back.insert(address.resource());
        }
        notes.extend(movable.err().map(|error| Note::new(&address, Event::Failed(error))));
    }

    let mut moving = HashSet::new();
    for resource in file.resources() {
        let address = resource.address();
        let holds_service = |instance: &Instance<'_>| {
            address.type_name() == LEGACY_TYPE_NAME || manifests.contains_key(instance.address())
        };
        if !resource.instances().iter().any(holds_service) {
            continue;
        }
        let skip =
            |reason| Note::new(address, Event::Skipped(format!("not moved, because {reason}")));
        if held_back.contains(address) {
            notes.push(skip("not every instance is a readable Service"));
        } else if resource
            .provider()
            .is_some_and(|source| source.rsplit('/').next() != Some("kubernetes"))
        {
            notes.push(skip("its provider is not `kubernetes`"));
        } else {
            moving.insert(address.clone());
        }
    }
    for note in file.retype(|address| moving.contains(address).then_some(TYPE_NAME)) {
        if note.is_failure() {
            moving.remove(&note.address);
        }
        notes.push(note);
    }

    for instance in file.instances_mut() {
        let old = instance.address().retyped(MANIFEST_TYPE_NAME);
        if instance.address().type_name() == TYPE_NAME
            && moving.contains(&old.resource())
            && let Some(Converted { state, changes }) = manifests.remove(&old)
        {
            instance.clear_private();
            let failure = instance.store(&state).err().map(Event::Failed);
            let events = changes.into_iter().map(Event::Changed).chain(failure);
            notes.extend(events.map(|event| Note::new(instance.address(), event)));
        }
    }
    notes
}

fn upgrade_in_place(instance: &mut Instance<'_>, notes: &mut Vec<Note>) -> Result<()> {
    let Some(Converted { state, changes }) = read_instance(instance)? else { return Ok(()) };
    let stored = instance.stored()?;
    if !changes.is_empty()
        || stored.version() != state.schema().version()
        || !stored.is_json_of(state.schema())
    {
        instance.store(&state)?;
    }
    notes.extend(
        changes.into_iter().map(|change| Note::new(instance.address(), Event::Changed(change))),
    );
    Ok(())
}

fn convert_manifest(instance: &Instance<'_>) -> Result<Option<Converted>> {
    let Some(Converted { state, mut changes }) = manifest_resource::hand_over(instance.stored()?)?
    else {
        return Ok(None);
    };
    // Every key that is left is configured, and the provider hides none of those.
    let projected = Shape::Hashicorp.project(&state, |_| false)?;
    changes.extend(projected.changes);
    Ok(Some(Converted { state: projected.state, changes }))
}

//! Upgrading a whole state file.

use std::collections::HashSet;

use super::ResourceType;
use super::instance::type_of;
use crate::codec::json;
use crate::schema::ProviderSchemas;
use crate::statefile::{Event, Instance, Note, StateFile};
use crate::upgrade::{Body, Stored};
use crate::{Change, Converted, Path, Result, Value};

/// The schema version of a Service in this crate's complete shape, which is not ours to upgrade.
const COMPLETE_SERVICE: (&str, u64) = ("Service", 2);

/// Readies a state file for today's Terraform and hashicorp/kubernetes 3.x, and says what it did.
/// No address changes, so the configuration stays as it is.
///
/// Provider addresses are qualified, and every [`ResourceType`] is [upgraded](ResourceType::upgrade)
/// and taken out of its flatmap. Only attributes that are known to be removed go, unless `schemas`,
/// which may be empty, has the type: every type in it is [pruned](StateFile::prune). An instance
/// that is bad, or needs nothing, keeps its bytes.
///
/// ```
/// use k8s_tfstate::{hashicorp, schema::ProviderSchemas, statefile::StateFile};
///
/// let mut file = StateFile::parse(r#"{"version": 4, "resources": [{
///     "mode": "managed", "type": "kubernetes_namespace", "name": "shop",
///     "instances": [{"attributes": {"metadata": [{"name": "shop", "self_link": "/x"}]}}]
/// }]}"#)?;
/// let notes = hashicorp::upgrade_file(&mut file, &ProviderSchemas::default());
/// assert!(notes[0].to_string().contains("dropped metadata[0].self_link"));
/// # Ok::<(), k8s_tfstate::Error>(())
/// ```
pub fn upgrade_file(file: &mut StateFile<'_>, schemas: &ProviderSchemas) -> Vec<Note> {
    let mut notes = file.conversion_notes().to_vec();
    notes.extend(file.qualify_providers(schemas));
    let has_schemas = schemas.iter().next().is_some();
    let mut failed = HashSet::new();
    for instance in file.instances_mut() {
        let events = match type_of(instance).map(|of| upgrade(of, instance)) {
            Some(Ok(changes)) => changes.into_iter().map(Event::Changed).collect(),
            Some(Err(error)) => {
                failed.insert(instance.address().clone());
                vec![Event::Failed(error)]
            }
            // With schemas, pruning accounts for every instance.
            None => Vec::from_iter(unmet_need(instance).filter(|_| !has_schemas)),
        };
        notes.extend(events.into_iter().map(|event| Note::new(instance.address(), event)));
    }
    notes.extend(file.prune_where(schemas, |address| !failed.contains(address)));
    notes
}

/// What an instance of another type is known to need, which only its schema can give it.
fn unmet_need(instance: &Instance<'_>) -> Option<Event> {
    let need = match instance.stored() {
        Err(error) => return Some(Event::Failed(error)),
        Ok(Stored { body: Body::Flatmap(_), .. }) => "it is a flatmap",
        Ok(Stored { body: Body::Json(text, _), .. }) => {
            let is_kubernetes = instance.address().type_name().starts_with("kubernetes_");
            (is_kubernetes && text.contains(r#""self_link""#)).then_some("it has a `self_link`")?
        }
        Ok(_) => return None,
    };
    Some(Event::Skipped(format!("not upgraded: {need}, but no schema was given for its type")))
}

fn upgrade(of: &'static ResourceType, instance: &mut Instance<'_>) -> Result<Vec<Change>> {
    let stored = instance.stored()?;
    if (of.kind(), stored.version()) == COMPLETE_SERVICE {
        return Ok(Vec::new());
    }
    let is_current = stored.version() == of.schema().version();
    let original = match &stored.body {
        Body::Json(text, _) => json::parse(text)?,
        _ => Value::Null,
    };
    let Converted { mut state, mut changes } = of.upgrade(stored)?;

    // A newer provider may have written the attributes that are not known to be removed.
    let is_newer =
        |change: &Change| change.moved_to.is_none() && of.schema().removal(&change.path).is_none();
    let mut has_newer = false;
    for change in std::mem::take(&mut changes) {
        if is_newer(&change) && restore(state.value_mut(), &original, &change.path) {
            has_newer = true;
        } else {
            changes.push(change);
        }
    }
    let is_untouched = is_current && changes.is_empty() && !original.is_null();
    // Storing mends a block that was saved as a bare object, and otherwise changes nothing.
    if !is_untouched || !has_newer {
        if is_current { instance.store(&state)? } else { instance.store_replacing_marks(&state)? }
    }
    Ok(changes)
}

/// Puts the pruned attribute at `path` back, and tells whether it still has a place.
fn restore(tree: &mut Value, original: &Value, path: &Path) -> bool {
    let steps = path.steps();
    // The members of a set have moved, and nothing in one is ever upgraded, so it goes back whole.
    let is_set = |length: &usize| {
        matches!(tree.at(&steps[..*length]), Some(Value::Set(_) | Value::Tuple(_)))
    };
    let steps = &steps[..(0..steps.len()).find(is_set).unwrap_or(steps.len())];
    let (Some(value), Some((last, parent))) = (original.at(steps), steps.split_last()) else {
        return false;
    };
    let (Some(Value::Object(parent)), Some(name)) = (tree.at_mut(parent), last.as_name()) else {
        return false;
    };
    parent.insert(name, value.clone());
    true
}

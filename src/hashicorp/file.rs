//! Upgrading a whole state file.

use std::cell::LazyCell;
use std::collections::HashSet;

use super::ResourceType;
use super::instance::type_of;
use crate::codec::json;
use crate::schema::ProviderSchemas;
use crate::statefile::{Event, Instance, Note, StateFile};
use crate::upgrade::Body;
use crate::{Change, Converted, Path, Result, Step, Value};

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
        let address = instance.address().clone();
        let Some(of) = type_of(instance) else {
            // With schemas, pruning accounts for every instance.
            if !has_schemas && let Some(event) = unmet_need(instance) {
                notes.push(Note::new(&address, event));
            }
            continue;
        };
        match upgrade(of, instance) {
            Ok(changes) => {
                let events = changes.into_iter().map(Event::Changed);
                notes.extend(events.map(|event| Note::new(&address, event)));
            }
            Err(error) => {
                notes.push(Note::new(&address, Event::Failed(error)));
                failed.insert(address);
            }
        }
    }
    notes.extend(file.prune_where(schemas, |address| !failed.contains(address)));
    notes
}

/// What an instance of another type is known to need, which only its schema can give it.
fn unmet_need(instance: &Instance<'_>) -> Option<Event> {
    let stored = match instance.stored() {
        Ok(stored) => stored,
        Err(error) => return Some(Event::Failed(error)),
    };
    let is_kubernetes = instance.address().type_name().starts_with("kubernetes_");
    let need = match stored.body {
        Body::Flatmap(_) => "it is a flatmap",
        Body::Json(text, _) if is_kubernetes && text.contains(r#""self_link""#) => {
            "it has a `self_link`"
        }
        _ => return None,
    };
    Some(Event::Skipped(format!("not upgraded: {need}, but no schema was given for its type")))
}

fn upgrade(of: &'static ResourceType, instance: &mut Instance<'_>) -> Result<Vec<Change>> {
    let stored = instance.stored()?;
    if (of.kind(), stored.version()) == COMPLETE_SERVICE {
        return Ok(Vec::new());
    }
    let is_current = stored.version() == of.schema().version();
    let body = stored.body.clone();
    // Few upgrades prune what they must put back, so the tree is parsed only for those.
    let original = LazyCell::new(|| match &body {
        Body::Json(text, _) => json::parse(text).unwrap_or_default(),
        _ => Value::Null,
    });
    let Converted { mut state, changes: all_changes } = of.upgrade(stored)?;

    // A newer provider may have written the attributes that are not known to be removed.
    let mut changes = Vec::new();
    let mut has_newer_attributes = false;
    for change in all_changes {
        let is_known = change.moved_to.is_some() || of.schema().removal(&change.path).is_some();
        if !is_known && restore(state.value_mut(), &original, &change.path) {
            has_newer_attributes = true;
        } else {
            changes.push(change);
        }
    }

    // What a newer provider wrote keeps its bytes. Any other current instance is stored again,
    // which mends a block that was saved as a bare object and otherwise changes nothing.
    let is_from_newer_provider = has_newer_attributes && changes.is_empty();
    if !is_current {
        instance.store_replacing_marks(&state)?;
    } else if !is_from_newer_provider {
        instance.store(&state)?;
    }
    Ok(changes)
}

/// Puts the pruned attribute at `path` back, and tells whether it still has a place.
fn restore(tree: &mut Value, original: &Value, path: &Path) -> bool {
    // The members of a set have moved, and nothing in one is ever upgraded, so it goes back whole.
    let steps = up_to_first_set(tree, path.steps());
    let Some(value) = original.at(steps) else { return false };
    let Some((Step::Name(name), parent)) = steps.split_last() else { return false };
    let Some(Value::Object(parent)) = tree.at_mut(parent) else { return false };
    parent.insert(name.as_str(), value.clone());
    true
}

/// The part of `steps` that leads to a set in `tree`, or else all of them.
fn up_to_first_set<'s>(tree: &Value, steps: &'s [Step]) -> &'s [Step] {
    let mut prefixes = (0..steps.len()).map(|length| &steps[..length]);
    let is_set =
        |prefix: &&[Step]| matches!(tree.at(prefix), Some(Value::Set(_) | Value::Tuple(_)));
    prefixes.find(is_set).unwrap_or(steps)
}

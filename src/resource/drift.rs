//! How far a live object has drifted from a state of its kind.
//!
//! The state is refreshed from the live object, and [`classify`] judges each thing that changes.

use k8s_openapi::Metadata;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;

use super::{After, Kind, reconcile};
use crate::object::drift::uid;
use crate::object::{Drift, Drifted, ownership};
use crate::path::path;
use crate::plan::diff_in_the_clear;
use crate::schema::{Attribute, Place, Source, Usage};
use crate::{Path, Result, State, Value};

/// Compares a state with the live object of its name, if there is one.
///
/// Drift is whatever a refresh would change, apart from the server's bookkeeping. Labels and
/// annotations that the state lacks belong to others, since no plan would touch them.
///
/// ```
/// use k8s_tfstate::resource::{self, After};
/// use k8s_tfstate::{object::Drift, service::ServiceKind};
///
/// let live = serde_json::from_str(r#"{"metadata": {"name": "web"}}"#)?;
/// let stored = resource::reconcile::<ServiceKind>(&live, After::Import)?;
/// assert!(!resource::drift::<ServiceKind>(&stored, Some(&live))?.has_drifted());
/// assert_eq!(resource::drift::<ServiceKind>(&stored, None)?, Drift::Gone);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// If the state has another schema, or cannot be expanded.
pub fn drift<K: Kind>(stored: &State, live: Option<&K::Object>) -> Result<Drift> {
    let stored = &*stored.with_schema(K::mapping().schema())?;
    let Some(live) = live else { return Ok(Drift::Gone) };
    let refreshed = reconcile::<K>(live, After::Refresh(stored))?;
    let [before, after] = [stored, &refreshed].map(with_null_for_unset);

    // Withholding merges the differences inside a sensitive value, so it comes last.
    let mut changes = diff_in_the_clear(&before, &after);
    let (mut not_stored, mut foreign_keys) = (Vec::new(), Vec::new());
    let origin = Origin::of(stored);
    for difference in std::mem::take(&mut changes.differences) {
        match classify(stored, origin, &difference.path) {
            Verdict::Change => changes.differences.push(difference),
            Verdict::NotStored(path) => not_stored.push(stored.withhold_path(path)),
            Verdict::Foreign => foreign_keys.push(stored.withhold_path(difference.path)),
            Verdict::NoDrift => {}
        }
    }
    // Several paths into one sensitive value are the same once they are withheld.
    not_stored.dedup();
    foreign_keys.dedup();
    foreign_keys.splice(0..0, keys_not_in(stored, live.metadata()));

    let changes = changes.withheld(&before, &after);
    let mut drifted = Drifted { changes, not_stored, foreign_keys };
    drifted.withhold_copies_from(stored);
    Ok(Drift::new(uid(stored), uid(&refreshed), drifted))
}

/// `state` with null for each zero that means unset, so that the two do not differ.
fn with_null_for_unset(state: &State) -> State {
    let mut state = state.clone();
    state.for_each_mut(Attribute::unset_zero);
    state
}

/// The live labels and annotations that `stored` lacks. A refresh drops them, so no diff has them.
fn keys_not_in(stored: &State, live: &ObjectMeta) -> Vec<Path> {
    let metadata = stored.value().field("metadata").items().first().unwrap_or(&Value::Null);
    let foreign =
        ownership::keys(live).filter(|(map, key)| metadata.field(map).field(key).is_null());
    let mut paths: Vec<_> =
        foreign.map(|(map, key)| stored.withhold_path(path!["metadata", 0, map, key])).collect();
    paths.dedup();
    paths
}

/// What a stored state was made from, which decides what a null in it means.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Origin {
    /// The server's answer. A null is unset.
    Answer,
    /// A request, such as a manifest. A null may stand for whatever the server has filled in.
    Request,
}

impl Origin {
    /// The server's answer has every default, so a state that lacks one is not that.
    fn of(state: &State) -> Self {
        let mut origin = Self::Answer;
        state.clone().for_each_mut(|attribute, value| {
            let has_servers_default =
                attribute.api_name.is_some() && matches!(attribute.source, Source::Default(_));
            if has_servers_default && value.is_null() {
                origin = Self::Request;
            }
        });
        origin
    }
}

/// What one difference between a stored and a refreshed state amounts to.
enum Verdict {
    Change,
    /// The stored state says nothing about the attribute at this path.
    NotStored(Path),
    /// It is in a collection that only others write, such as the finalizers.
    Foreign,
    /// The server's or the provider's own bookkeeping, or a value that was not known yet.
    NoDrift,
}

/// Follows the path of a difference down the stored state. The outermost attribute that explains
/// the difference away decides.
fn classify(stored: &State, origin: Origin, path: &Path) -> Verdict {
    let steps = path.steps();
    let is_in_metadata = path.names().next() == Some("metadata");
    let (mut place, mut value) = (Place::root(stored.schema()), Some(stored.value()));
    for (depth, step) in steps.iter().enumerate() {
        place = place.child(step);
        value = value.and_then(|parent| parent.child(step));
        if value.is_some_and(Value::is_unknown) {
            return Verdict::NoDrift;
        }
        // An index or a key has no facts of its own, and inside a new item everything is a change.
        let (Some(attribute), Some(value)) = (place.attribute, value) else { continue };

        let is_bookkeeping = attribute.api_name.is_none() || attribute.source == Source::Revised;
        if is_bookkeeping {
            return Verdict::NoDrift;
        }
        let is_configurable = attribute.usage != Usage::Computed;
        if !is_configurable && attribute.shared_keys {
            return Verdict::Foreign;
        }
        // Where the server fills in nothing, a null can only mean unset.
        if attribute.source == Source::Unset {
            continue;
        }
        // Every object has a status, a uid and a creation time, so a state without has not read them.
        let is_always_there = !is_configurable && (depth == 0 || is_in_metadata);
        if is_always_there && attribute.is_unset(value) {
            return Verdict::NoDrift;
        }
        if origin == Origin::Request && value.is_null() {
            return if is_configurable {
                Verdict::NotStored(steps[..=depth].into())
            } else {
                Verdict::NoDrift
            };
        }
    }
    Verdict::Change
}

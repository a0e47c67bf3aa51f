//! How a live object differs from its stored state.

use std::fmt;
use std::sync::LazyLock;

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::plan::{Diff, Difference, diff, diff_in_the_clear};
use crate::schema::{Attribute, Block, Place, Source, Usage};
use crate::{Path, Schema, State, Value};

/// How a live object compares with its stored state. `Display` gives a report, with sensitive
/// values withheld.
///
/// It serializes as `{"status", "changes"}`. The status is `same`, `changed`, `gone` or
/// `recreated`, and the changes are a list of each [`Difference`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Drift {
    /// There is no such object any more.
    Gone,
    /// An object of that name exists, but it is another one. How it differs is given too.
    Recreated(Drifted),
    /// It is the same object, whether or not it has changed.
    Present(Drifted),
}

/// What differs between a stored and a live object.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Drifted {
    /// The real changes, from stored to live.
    pub changes: Diff,
    /// Live fields that someone may have set, but that the stored state could not hold. They are
    /// not drift.
    pub not_stored: Vec<Path>,
    /// Live labels, annotations, finalizers and owners that belong to others, and that no plan
    /// would touch. They are not drift either.
    pub foreign_keys: Vec<Path>,
}

/// What one difference between a stored and a live state amounts to.
enum Finding {
    Change,
    /// The stored state says nothing about the attribute at this path.
    NotStored(Path),
    Foreign,
    /// The server's or the provider's own bookkeeping, or a value that was not known yet.
    Noise,
}

impl Drift {
    /// Whether the object is gone, recreated or changed.
    pub fn has_drifted(&self) -> bool {
        !matches!(self, Self::Present(drifted) if drifted.changes.is_empty())
    }

    /// `same`, `changed`, `gone` or `recreated`.
    pub(crate) fn status(&self) -> &'static str {
        match self {
            Self::Gone => "gone",
            Self::Recreated(_) => "recreated",
            Self::Present(drifted) if drifted.changes.is_empty() => "same",
            Self::Present(_) => "changed",
        }
    }

    /// The real changes, from stored to live. An object that is gone has none.
    pub fn differences(&self) -> &[Difference] {
        match self {
            Self::Gone => &[],
            Self::Recreated(drifted) | Self::Present(drifted) => drifted.changes.differences(),
        }
    }

    /// The drift of an object that exists. It is another one only if both uids are there to say so.
    pub(crate) fn new(stored_uid: &Value, live_uid: &Value, drifted: Drifted) -> Self {
        let uids = [stored_uid, live_uid].map(|uid| uid.as_str().filter(|uid| !uid.is_empty()));
        let is_another = matches!(uids, [Some(stored), Some(live)] if stored != live);
        if is_another { Self::Recreated(drifted) } else { Self::Present(drifted) }
    }

    /// Compares a stored state with what a refresh would store in its place.
    ///
    /// `is_unread` tells a null in the stored state that means "never read" from one that means
    /// unset, which only the provider that wrote it knows.
    pub(crate) fn between(
        stored: &State,
        refreshed: &State,
        is_unread: impl Fn(&Attribute, &Value) -> bool,
    ) -> Self {
        let [before, after] = [stored, refreshed].map(with_one_spelling);
        // Withholding merges the differences inside a sensitive value, so it comes last.
        let mut changes = diff_in_the_clear(&before, &after);
        let (mut not_stored, mut foreign_keys) = (Vec::new(), Vec::new());
        for difference in std::mem::take(&mut changes.differences) {
            match classify(stored, &difference, &is_unread) {
                Finding::Change => changes.differences.push(difference),
                Finding::NotStored(path) => not_stored.push(stored.withhold_path(path)),
                Finding::Foreign => foreign_keys.push(stored.withhold_path(difference.path)),
                Finding::Noise => {}
            }
        }
        not_stored.dedup();
        foreign_keys.dedup();

        let mut drifted =
            Drifted { changes: changes.withheld(&before, &after), not_stored, foreign_keys };
        drifted.withhold_copies_from(stored);
        Self::new(uid(stored), uid(refreshed), drifted)
    }

    /// The details, unless the object is gone.
    pub(crate) fn drifted_mut(&mut self) -> Option<&mut Drifted> {
        match self {
            Self::Gone => None,
            Self::Recreated(drifted) | Self::Present(drifted) => Some(drifted),
        }
    }
}

impl Drifted {
    /// Nothing differs.
    pub(crate) fn none() -> Self {
        static BLANK: LazyLock<State> =
            LazyLock::new(|| State::null(&Schema::new(0, Block::new([]))));
        Self { changes: diff(&BLANK, &BLANK), not_stored: Vec::new(), foreign_keys: Vec::new() }
    }

    /// Takes every difference between the states for drift, and withholds what is sensitive.
    pub(crate) fn between(
        stored: &State,
        live: &State,
        not_stored: Vec<Path>,
        foreign_keys: Vec<Path>,
    ) -> Self {
        let withhold = |mut paths: Vec<Path>| {
            if stored.has_secrets() {
                paths = paths.into_iter().map(|path| stored.withhold_path(path)).collect();
                paths.dedup();
            }
            paths
        };
        let mut drifted = Self {
            changes: diff(stored, live),
            not_stored: withhold(not_stored),
            foreign_keys: withhold(foreign_keys),
        };
        drifted.withhold_copies_from(stored);
        drifted
    }
}

/// The uid in a state's `metadata` block.
pub(crate) fn uid(state: &State) -> &Value {
    let metadata = state.value().field("metadata").items().first();
    metadata.map_or(&Value::Null, |metadata| metadata.field("uid"))
}

/// `state` with null for each zero that means unset.
fn with_one_spelling(state: &State) -> State {
    let mut state = state.clone();
    state.for_each_mut(Attribute::unset_zero);
    state
}

/// Follows the difference's path down the stored state. The outermost attribute that explains the
/// difference away decides.
fn classify(
    stored: &State,
    difference: &Difference,
    is_unread: &impl Fn(&Attribute, &Value) -> bool,
) -> Finding {
    let steps = difference.path.steps();
    let (mut place, mut value) = (Place::root(stored.schema()), Some(stored.value()));
    for (depth, step) in steps.iter().enumerate() {
        place = place.child(step);
        value = value.and_then(|parent| parent.child(step));
        if value.is_some_and(Value::is_unknown) {
            return Finding::Noise;
        }
        // Inside an item that is new, everything is a change.
        let (Some(attribute), Some(value)) = (place.attribute, value) else { continue };
        if attribute.api_name.is_none() || attribute.source == Source::Revised {
            return Finding::Noise;
        }
        if attribute.usage == Usage::Computed {
            if attribute.shared_keys {
                return Finding::Foreign;
            }
            // The server always has a uid, a creation time and a status.
            let is_outside_spec = depth == 0 || steps[0].as_name() == Some("metadata");
            let is_always_there = is_outside_spec && attribute.source != Source::Unset;
            if is_always_there && attribute.is_unset(value) {
                return Finding::Noise;
            }
        }
        if is_unread(attribute, value) {
            let is_servers = attribute.usage == Usage::Computed;
            return if is_servers {
                Finding::Noise
            } else {
                Finding::NotStored(steps[..=depth].into())
            };
        }
    }
    Finding::Change
}

impl fmt::Display for Drift {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.has_drifted() { self.status() } else { "no drift" })?;
        for difference in self.differences() {
            write!(f, "\n  {}", difference.to_string().replace('\n', "\n  "))?;
        }
        Ok(())
    }
}

impl Serialize for Drift {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(2))?;
        map.serialize_entry("status", self.status())?;
        map.serialize_entry("changes", self.differences())?;
        map.end()
    }
}

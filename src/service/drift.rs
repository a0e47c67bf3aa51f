//! How a live Service differs from its stored state.

use std::fmt;

use k8s_openapi::api::core::v1::Service;

use super::shape::{to_complete, unset_zero};
use super::{Shape, flatten, ownership, reconcile};
use crate::path::path;
use crate::plan::{Diff, Difference, diff, unmasked_diff};
use crate::schema::Place;
use crate::{Path, Result, State, Type, Value};

/// The outcome of [`drift`]. `Display` gives a report, with sensitive values masked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Drift {
    /// There is no such Service any more.
    Gone,
    /// A Service of that name exists, but it is another one. How it differs is given too.
    Recreated(Drifted),
    /// It is the same Service, whether or not it has changed.
    Present(Drifted),
}

/// What differs between a stored and a live Service.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Drifted {
    /// The real changes, from stored to live.
    pub changes: Diff,
    /// Live fields that the stored state could not hold. They are not drift.
    pub not_stored: Vec<Path>,
    /// Live labels and annotations that the state does not have, and changed finalizers and owners.
    /// Others own those, so they are not drift either.
    pub foreign_keys: Vec<Path>,
}

impl Drift {
    /// Whether the Service is gone, recreated or changed.
    pub fn has_drifted(&self) -> bool {
        !matches!(self, Self::Present(drifted) if drifted.changes.is_empty())
    }
}

/// Compares a state of any shape with the live Service of its name, if there is one.
///
/// Null against empty, zero values, other spellings of one value and `resource_version` are not
/// drift.
///
/// ```
/// use k8s_openapi::api::core::v1::Service;
/// use k8s_tfstate::service::{drift, flatten};
///
/// let mut live: Service = serde_json::from_str(r#"{"spec": {"selector": {"app": "web"}}}"#)?;
/// let stored = flatten(&live);
/// assert!(!drift(&stored, Some(&live))?.has_drifted());
///
/// live.spec.as_mut().unwrap().selector = None;
/// assert_eq!(drift(&stored, Some(&live))?.to_string(), "changed\n  - spec[0].selector.app = \"web\" -> null");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// If the state is not of a Service, or cannot be expanded.
pub fn drift(stored: &State, live: Option<&Service>) -> Result<Drift> {
    let (shape, mut before) = (Shape::of(stored)?, to_complete(stored)?);
    let Some(live) = live else {
        // HashiCorp's data source stores this when it finds nothing.
        let never_found = shape == Shape::HashicorpData && stored.value().field("spec").is_null();
        let unchanged = || Drifted {
            changes: diff(stored, stored),
            not_stored: Vec::new(),
            foreign_keys: Vec::new(),
        };
        return Ok(if never_found { Drift::Present(unchanged()) } else { Drift::Gone });
    };
    let mut after = reconcile::merge(live, &before, false)?;
    let mut foreign_keys = foreign_keys(&before, &flatten(live));
    // From here on, an empty value is null on both sides.
    [&mut before, &mut after].into_iter().for_each(|state| state.for_each_mut(unset_zero));

    // Masking merges the differences inside a sensitive value, so it comes after the sifting.
    let mut changes = unmasked_diff(&before, &after);
    let mut not_stored = Vec::new();
    changes.differences.retain(|difference| match difference.path.names().last() {
        _ if difference.before.as_ref().is_some_and(Value::is_unknown) => false,
        Some("resource_version" | "id") if difference.path.steps().len() <= 3 => false,
        _ if matches!(difference.path.names().nth(1), Some("finalizers" | "owner_references")) => {
            foreign_keys.push(before.withhold_path(difference.path.clone()));
            false
        }
        _ => unstored(stored, shape, difference)
            .map(|path| not_stored.push(before.withhold_path(path)))
            .is_none(),
    });
    not_stored.dedup();

    let recreated =
        changes.differences.iter().any(|difference| difference.path == path!["metadata", 0, "uid"]);
    let drifted = Drifted { changes: changes.masked(&before, &after), not_stored, foreign_keys };
    Ok(if recreated { Drift::Recreated(drifted) } else { Drift::Present(drifted) })
}

fn foreign_keys(stored: &State, live: &State) -> Vec<Path> {
    let mut found = Vec::new();
    for map in [path!["metadata", 0, "annotations"], path!["metadata", 0, "labels"]] {
        let [owned, all] =
            [stored, live].map(|state| state.value().at(map.steps()).unwrap_or(&Value::Null));
        let mut is_owned = ownership::key_test(owned);
        found.extend(
            all.entries()
                .filter(|(key, _)| !is_owned(key))
                .map(|(key, _)| stored.withhold_path(map.join(key))),
        );
    }
    found.dedup();
    found
}

/// The attribute that `difference` lies in, if the stored state says nothing about it.
fn unstored(stored: &State, shape: Shape, difference: &Difference) -> Option<Path> {
    if difference.before.as_ref().is_some_and(|before| !before.is_null() && !before.is_zero()) {
        return None;
    }
    let steps = difference.path.steps();
    let (mut place, mut value) = (Place::root(shape.schema()), stored.value());
    for (depth, step) in steps.iter().enumerate() {
        let here = || Some(Path::from(&steps[..=depth]));
        if matches!(place.ty, Type::Object(_))
            && step.as_name().and_then(|name| place.field(name)).is_none()
        {
            return here();
        }
        let parent = value;
        (place, value) = (place.child(step), value.child(step)?);
        let Some(attribute) = place.attribute else { continue };
        let never_read = match attribute.name() {
            "status" | "uid" | "creation_timestamp" | "generation" => {
                value.is_null() || value.is_zero()
            }
            // A manifest whose create did not finish has none of what the server fills in.
            _ if value.is_null()
                && attribute.default.is_some()
                && stored.get_str("metadata.uid") == Ok(None) =>
            {
                true
            }
            // A provider that knows this block stores it whenever affinity is on.
            "session_affinity_config" => {
                shape.is_hashicorp()
                    && value.is_zero()
                    && parent.field("session_affinity").as_str() == Some("ClientIP")
            }
            // HashiCorp's provider writes null only for an empty map or set, or if it had no such attribute.
            _ => {
                shape.is_hashicorp()
                    && value.is_null()
                    && !matches!(attribute.ty(), Type::Map(_) | Type::Set(_))
            }
        };
        if never_read {
            return here();
        }
    }
    None
}

impl fmt::Display for Drift {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (headline, drifted) = match self {
            Self::Gone => return f.write_str("gone"),
            Self::Recreated(drifted) => ("recreated", drifted),
            Self::Present(drifted) if self.has_drifted() => ("changed", drifted),
            Self::Present(drifted) => ("no drift", drifted),
        };
        f.write_str(headline)?;
        drifted.changes.differences().iter().try_for_each(|difference| {
            write!(f, "\n  {}", difference.to_string().replace('\n', "\n  "))
        })
    }
}

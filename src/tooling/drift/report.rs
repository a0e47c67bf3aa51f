//! What comparing a whole state found.

use std::collections::BTreeSet;
use std::fmt;

use serde::Serialize;
use serde::ser::{SerializeMap, Serializer};

use crate::hashicorp::NoObject;
use crate::object::Drift;
use crate::statefile::Address;
use crate::{Error, Path};

/// The outcome of [`drift`](super::drift), with sensitive values withheld.
///
/// It serializes as an object with these fields.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct DriftReport {
    /// Every managed Kubernetes instance in scope, in the state's order.
    pub instances: Vec<InstanceDrift>,
    /// How many others the options left out.
    pub out_of_scope: usize,
    /// The kinds that an export needs to cover the instances, as `kubectl get` takes them.
    pub kinds: BTreeSet<String>,
    /// The aliases of the instances' providers. If these stand for several clusters, then one
    /// export cannot cover them all: see [`DriftOptions::provider`](super::DriftOptions::provider).
    pub providers: BTreeSet<String>,
}

/// How one instance compares with its live object.
///
/// It serializes as `{"address", "status", …}`, with the rest by its status:
///
/// | `status` | Other members |
/// |---|---|
/// | `same`, `changed`, `gone`, `recreated` | `changes`, a list of each [`Difference`](crate::plan::Difference), and `computed_fields` if there are any |
/// | `not_compared` | `cause`, which is the [`NotCompared`] variant in snake case, and `reason`, a sentence |
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct InstanceDrift {
    /// The instance.
    pub address: Address,
    /// Its drift, or why that is not known.
    pub drift: Result<Drift, NotCompared>,
    /// The values that a `kubernetes_manifest` configures and that have changed in the cluster, but
    /// that lie in its `computed_fields`. They are not drift, since no plan would restore them.
    pub computed_fields: Vec<Path>,
}

/// Why an instance was not compared. It may have drifted or not.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NotCompared {
    /// The export has no object of this kind, so it was probably not asked for.
    #[error("the export holds no {0}")]
    KindNotExported(String),
    /// The export has the object only in another API version, whose fields may differ.
    #[error("the state has it in {stored}, but the export in {exported}")]
    OtherVersion {
        /// The state's `apiVersion`.
        stored: String,
        /// The export's.
        exported: String,
    },
    /// The export has the object more than once, and the copies give different answers.
    #[error("the export holds copies of it that differ")]
    ConflictingCopies,
    /// The next apply destroys it, and its name may be its successor's by now.
    #[error("it is deposed, so the next apply destroys it")]
    Deposed,
    /// The instance does not hold one readable object.
    #[error(transparent)]
    NoObject(NoObject),
    /// The instance or the live object is malformed, or too new.
    #[error("{}", without_origin(.0))]
    Unreadable(#[from] Error),
}

/// How many instances have each status. It serializes as an object with these fields.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct DriftSummary {
    /// Those that have not drifted.
    pub same: usize,
    /// Those whose object has changed.
    pub changed: usize,
    /// Those whose object no longer exists.
    pub gone: usize,
    /// Those whose name belongs to another object now.
    pub recreated: usize,
    /// Those that may have drifted or not.
    pub not_compared: usize,
    /// Those that the options left out.
    pub out_of_scope: usize,
}

impl DriftReport {
    /// Counts the instances.
    pub fn summary(&self) -> DriftSummary {
        let mut summary = DriftSummary { out_of_scope: self.out_of_scope, ..Default::default() };
        for instance in &self.instances {
            let count = match &instance.drift {
                Ok(Drift::Present(drifted)) if drifted.changes.is_empty() => &mut summary.same,
                Ok(Drift::Present(_)) => &mut summary.changed,
                Ok(Drift::Gone) => &mut summary.gone,
                Ok(Drift::Recreated(_)) => &mut summary.recreated,
                Err(_) => &mut summary.not_compared,
            };
            *count += 1;
        }
        summary
    }

    /// The command whose output would cover the instances, if another export would cover more.
    pub fn export_command(&self) -> Option<String> {
        let would_help = |instance: &InstanceDrift| {
            use NotCompared::{KindNotExported, OtherVersion};
            matches!(instance.drift, Err(KindNotExported(_) | OtherVersion { .. }))
        };
        // A manifest's kind is any text, and this line is meant for a shell.
        let is_plain =
            |kind: &&str| kind.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '.' | '-'));
        let kinds: Vec<_> = self.kinds.iter().map(String::as_str).filter(is_plain).collect();
        let command = format!("kubectl get {} --all-namespaces --output json", kinds.join(","));
        self.instances.iter().any(would_help).then_some(command)
    }
}

impl InstanceDrift {
    /// Whether it was compared, and has not drifted.
    pub fn is_same(&self) -> bool {
        self.drift.as_ref().is_ok_and(|drift| !drift.has_drifted())
    }
}

impl DriftSummary {
    /// Whether any object has changed, is gone or was recreated.
    pub fn has_drifted(&self) -> bool {
        self.changed + self.gone + self.recreated > 0
    }
}

impl NotCompared {
    fn cause(&self) -> &'static str {
        match self {
            Self::KindNotExported(_) => "kind_not_exported",
            Self::OtherVersion { .. } => "other_version",
            Self::ConflictingCopies => "conflicting_copies",
            Self::Deposed => "deposed",
            Self::NoObject(_) => "no_object",
            Self::Unreadable(_) => "unreadable",
        }
    }
}

/// The report already gives the address.
fn without_origin(error: &Error) -> Error {
    Error::new(error.kind(), error.message()).at(error.path().clone())
}

impl fmt::Display for InstanceDrift {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.drift {
            Ok(drift) => write!(f, "{}: {drift}", self.address),
            Err(reason) => write!(f, "{}: not compared: {reason}", self.address),
        }
    }
}

impl Serialize for InstanceDrift {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("address", &self.address)?;
        match &self.drift {
            Ok(drift) => {
                map.serialize_entry("status", drift.status())?;
                map.serialize_entry("changes", drift.differences())?;
                if !self.computed_fields.is_empty() {
                    map.serialize_entry("computed_fields", &self.computed_fields)?;
                }
            }
            Err(reason) => {
                map.serialize_entry("status", "not_compared")?;
                map.serialize_entry("cause", reason.cause())?;
                map.serialize_entry("reason", &reason.to_string())?;
            }
        }
        map.end()
    }
}

/// Names only the statuses that occur, apart from `same`.
impl fmt::Display for DriftSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} same", self.same)?;
        let others = [
            (self.changed, "changed"),
            (self.gone, "gone"),
            (self.recreated, "recreated"),
            (self.not_compared, "not compared"),
            (self.out_of_scope, "out of scope"),
        ];
        for (count, status) in others.into_iter().filter(|(count, _)| *count > 0) {
            write!(f, ", {count} {status}")?;
        }
        Ok(())
    }
}

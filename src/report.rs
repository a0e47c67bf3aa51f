//! What operations tell their caller besides the result.

use std::fmt;

use serde::Serialize;

use crate::{Error, Path, Step};

/// Whether a [`Diagnostic`] stops the operation. It serializes as `"error"` or `"warning"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The request fails.
    Error,
    /// The request succeeds, but may not do what its author expects.
    Warning,
}

/// One finding about an object or a configuration.
///
/// It serializes as `{"severity", "path", "cause", "fix"}`, all strings. The root path is `""`.
///
/// ```
/// use k8s_tfstate::{Diagnostic, Error, ErrorKind, Severity};
///
/// let warning = Diagnostic::new(Severity::Warning, "port".parse()?, "it is taken", "use another");
/// assert_eq!(warning.to_string(), "warning: port: it is taken; use another");
///
/// let error = Diagnostic::from(Error::new(ErrorKind::Missing, "it is gone"));
/// assert_eq!(error.to_string(), "error: it is gone");
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether it stops the operation.
    pub severity: Severity,
    /// The attribute at fault. The root if there is none.
    pub path: Path,
    /// What is wrong.
    pub cause: String,
    /// What to do about it. Empty if the diagnostic was made from an [`Error`].
    pub fix: String,
}

impl Diagnostic {
    /// A finding at `path`.
    pub fn new(
        severity: Severity,
        path: Path,
        cause: impl Into<String>,
        fix: impl Into<String>,
    ) -> Self {
        Self { severity, path, cause: cause.into(), fix: fix.into() }
    }

    /// Whether the severity is [`Severity::Error`].
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl From<Error> for Diagnostic {
    fn from(error: Error) -> Self {
        Self::new(Severity::Error, error.path().clone(), error.message(), "")
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.is_error() { "error: " } else { "warning: " })?;
        if !self.path.is_root() {
            write!(f, "{}: ", self.path)?;
        }
        let separator = if self.fix.is_empty() { "" } else { "; " };
        write!(f, "{}{separator}{}", self.cause, self.fix)
    }
}

/// A value that a conversion, upgrade or pruning did not leave where it was.
///
/// It serializes as `{"path", "moved_to", "reason"}`, with a null `moved_to` if the value is gone.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// Where the value was.
    pub path: Path,
    /// Where the value is now, or `None` if it is gone.
    pub moved_to: Option<Path>,
    /// Why the value was moved or dropped.
    pub reason: String,
}

impl Change {
    pub(crate) fn dropped(path: Path, reason: impl Into<String>) -> Self {
        Self { path, moved_to: None, reason: reason.into() }
    }

    /// Records that these changes were made inside the child at `step`.
    pub(crate) fn place(changes: &mut [Self], step: impl Into<Step> + Copy) {
        changes.iter_mut().for_each(|change| change.path.prepend(step.into()));
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.moved_to {
            Some(to) => write!(f, "moved {} to {to}: {}", self.path, self.reason),
            None => write!(f, "dropped {}: {}", self.path, self.reason),
        }
    }
}

//! Collecting what validation finds.

use std::collections::HashSet;
use std::fmt::Debug;

use indexmap::IndexSet;

use crate::{Diagnostic, Path, Severity, State, Step};

/// Collects diagnostics about one object, at state paths.
///
/// A finding about an unknown value is held back, since it may turn out right. A configuration's
/// values are never quoted, because Terraform does not tell a provider which are sensitive.
#[derive(Debug, Default)]
pub struct Findings<'a> {
    config: Option<&'a State>,
    unknown: HashSet<Vec<Step>>,
    /// Every unknown path, and every path above one.
    incomplete: HashSet<Vec<Step>>,
    found: IndexSet<Diagnostic>,
}

impl<'a> Findings<'a> {
    pub(crate) fn new(config: &'a State, unknown: Vec<Path>) -> Self {
        let prefixes = |path: &Path| {
            (0..=path.steps().len())
                .map(|length| path.steps()[..length].to_vec())
                .collect::<Vec<_>>()
        };
        let incomplete = unknown.iter().flat_map(prefixes).collect();
        let unknown = unknown.iter().map(|path| path.steps().to_vec()).collect();
        Self { config: Some(config), unknown, incomplete, ..Self::default() }
    }

    /// Whether the value at `path` is known through and through. Ask before a rule that reads one
    /// attribute blames another, since an unknown value looks unset.
    pub fn knows(&self, path: &Path) -> bool {
        !self.incomplete.contains(path.steps()) && !self.lies_in_unknown(path)
    }

    /// Whether nothing at all is unknown, which saves making a path to ask about.
    pub(crate) fn knows_all(&self) -> bool {
        self.unknown.is_empty()
    }

    /// Whether messages may show the object's values.
    pub(super) fn may_quote(&self) -> bool {
        self.config.is_none()
    }

    /// `value` as a message may show it.
    pub(super) fn quote(&self, value: impl Debug) -> String {
        if !self.may_quote() {
            return "the value".into();
        }
        let text = format!("{value:?}");
        match text.char_indices().nth(80) {
            Some((end, _)) => format!("{}…", &text[..end]),
            None => text,
        }
    }

    /// Records something that the server would refuse.
    pub fn error(&mut self, path: Path, cause: impl Into<String>, fix: impl Into<String>) {
        self.add(Diagnostic::new(Severity::Error, path, cause, fix));
    }

    /// Records something that the server accepts, but that may not do what its author expects.
    pub fn warn(&mut self, path: Path, cause: impl Into<String>, fix: impl Into<String>) {
        self.add(Diagnostic::new(Severity::Warning, path, cause, fix));
    }

    /// Records an error whose cause is `value` followed by `problem`, such as `is too long`.
    pub fn invalid(
        &mut self,
        path: Path,
        value: impl Debug,
        problem: &str,
        fix: impl Into<String>,
    ) {
        let cause = format!("{} {problem}", self.quote(value));
        self.error(path, cause, fix);
    }

    /// Refuses a value that is set but not one of those `allowed`.
    pub(crate) fn one_of(
        &mut self,
        path: impl FnOnce() -> Path,
        value: Option<&str>,
        allowed: &[&str],
    ) {
        if let Some(value) = value.filter(|value| !allowed.contains(value)) {
            self.invalid(
                path(),
                value,
                "is not supported",
                format!("use one of {}", allowed.join(", ")),
            );
        }
    }

    /// The errors, and then the warnings.
    pub(crate) fn finish(self) -> Vec<Diagnostic> {
        let mut found = Vec::from_iter(self.found);
        found.sort_by_key(|found| found.severity);
        found
    }

    fn add(&mut self, mut found: Diagnostic) {
        if !self.lies_in_unknown(&found.path) {
            if let Some(config) = self.config {
                found.path = config.withhold_path(found.path);
            }
            self.found.insert(found);
        }
    }

    fn lies_in_unknown(&self, path: &Path) -> bool {
        (0..=path.steps().len()).any(|length| self.unknown.contains(&path.steps()[..length]))
    }
}

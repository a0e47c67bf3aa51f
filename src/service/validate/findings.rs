use std::collections::HashSet;
use std::fmt::Debug;

use crate::path::path;
use crate::{Diagnostic, Path, Severity, State, Step};

/// Collects diagnostics, holding back those about unknown values and hiding sensitive ones.
#[derive(Default)]
pub(super) struct Findings<'a> {
    config: Option<&'a State>,
    unknown: HashSet<Vec<Step>>,
    /// Every unknown path, and every path above one.
    incomplete: HashSet<Vec<Step>>,
    found: Vec<Diagnostic>,
    /// Only `cluster_ip` was given, so that is where a fault in the addresses lies.
    pub(super) lacks_cluster_ips: bool,
}

pub(super) fn in_spec(name: &str) -> Path {
    path!["spec", 0, name]
}

pub(super) fn in_metadata(name: &str) -> Path {
    path!["metadata", 0, name]
}

impl<'a> Findings<'a> {
    pub(super) fn new(config: &'a State, unknown: Vec<Path>) -> Self {
        let prefixes = |path: &Path| {
            (0..=path.steps().len())
                .map(|length| path.steps()[..length].to_vec())
                .collect::<Vec<_>>()
        };
        let incomplete = unknown.iter().flat_map(prefixes).collect();
        let unknown = unknown.iter().map(|path| path.steps().to_vec()).collect();
        Self { config: Some(config), unknown, incomplete, ..Self::default() }
    }

    /// Whether the value at `path` is known through and through.
    pub(super) fn knows(&self, path: &Path) -> bool {
        !self.incomplete.contains(path.steps()) && !self.lies_in_unknown(path)
    }

    /// Whether these attributes of the spec are all known.
    pub(super) fn knows_spec(&self, names: &[&str]) -> bool {
        self.unknown.is_empty() || names.iter().all(|name| self.knows(&in_spec(name)))
    }

    /// Whether these attributes of one port are all known.
    pub(super) fn knows_port(&self, index: usize, names: &[&str]) -> bool {
        self.unknown.is_empty()
            || names.iter().all(|name| self.knows(&path!["spec", 0, "port", index, *name]))
    }

    /// Whether anything at `path` is sensitive.
    pub(super) fn hides(&self, path: &Path) -> bool {
        self.config.is_some_and(|config| config.touches_sensitive(path))
    }

    /// `value` as a message may show it, given that it stands at `path`.
    pub(super) fn show(&self, path: &Path, value: impl Debug) -> String {
        if self.hides(path) {
            return "the sensitive value".into();
        }
        let text = format!("{value:?}");
        text.char_indices()
            .nth(80)
            .map_or_else(|| text.clone(), |(end, _)| format!("{}…", &text[..end]))
    }

    pub(super) fn error(&mut self, path: Path, cause: impl Into<String>, fix: impl Into<String>) {
        self.add(Diagnostic::new(Severity::Error, path, cause, fix));
    }

    pub(super) fn warn(&mut self, path: Path, cause: impl Into<String>, fix: impl Into<String>) {
        self.add(Diagnostic::new(Severity::Warning, path, cause, fix));
    }

    /// An error whose cause is `value` followed by `problem`.
    pub(super) fn invalid(
        &mut self,
        path: Path,
        value: impl Debug,
        problem: &str,
        fix: impl Into<String>,
    ) {
        let cause = format!("{} {problem}", self.show(&path, value));
        self.error(path, cause, fix);
    }

    /// Refuses a value that is set but not one of those `allowed`.
    pub(super) fn one_of(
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

    pub(super) fn finish(mut self) -> Vec<Diagnostic> {
        let mut seen = HashSet::new();
        self.found.retain(|found| seen.insert(found.clone()));
        self.found.sort_by_key(|found| found.severity);
        self.found
    }

    fn add(&mut self, mut found: Diagnostic) {
        if !self.lies_in_unknown(&found.path) {
            if let Some(config) = self.config {
                found.path = config.withhold_path(found.path);
            }
            self.found.push(found);
        }
    }

    fn lies_in_unknown(&self, path: &Path) -> bool {
        (0..=path.steps().len()).any(|length| self.unknown.contains(&path.steps()[..length]))
    }
}

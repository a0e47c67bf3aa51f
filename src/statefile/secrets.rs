//! The sensitive values that an instance holds with no mark on them.

use std::collections::{BTreeSet, HashSet};

use super::Instance;
use crate::{Path, Result, State, Value};

/// Finds the paths in an instance's attributes that its resource type makes sensitive.
pub(crate) type FindSecrets = fn(&Instance<'_>, &Value) -> Vec<Path>;

impl Instance<'_> {
    /// Like [`read_untyped`](Self::read_untyped), with marks on what `unmarked` finds, and on the
    /// copies of every marked value.
    pub(crate) fn read_withholding(&self, unmarked: FindSecrets) -> Result<State> {
        let state = self.read_untyped()?;
        let mut secrets = unmarked(self, state.value());
        secrets.retain(|path| state.value().at(path.steps()).is_some());
        let state = state.with_marks(&secrets);
        let copies = Secrets::of([&state].into_iter()).paths_in(&state);
        Ok(state.with_marks(&copies))
    }
}

/// What some states of one instance mark. Terraform marks only what was configured, and not what a
/// provider copies from that into a computed attribute.
pub(super) struct Secrets<'s> {
    texts: HashSet<&'s str>,
    /// The marks' steps below their attribute, as a copy of the whole attribute would have them.
    tails: BTreeSet<Path>,
}

impl<'s> Secrets<'s> {
    pub(super) fn of(states: impl Iterator<Item = &'s State>) -> Self {
        let mut secrets = Self { texts: HashSet::new(), tails: BTreeSet::new() };
        for state in states {
            for mark in state.sensitive_paths() {
                let marked = state.value().at(mark.steps()).unwrap_or(&Value::Null);
                secrets.texts.extend(marked.leaves().filter_map(|(_, leaf)| leaf.as_str()));
                secrets.tails.extend(mark.steps().get(1..).map(Path::from));
            }
        }
        secrets.texts.remove("");
        secrets.tails.remove(&Path::root());
        secrets
    }

    /// The marks of `state`, and the paths of the copies in it.
    pub(super) fn paths_in(&self, state: &State) -> Vec<Path> {
        let mut paths = state.sensitive_paths().to_vec();
        if self.texts.is_empty() && self.tails.is_empty() {
            return paths;
        }
        for (name, attribute) in state.value().entries() {
            let tails = self.tails.iter().filter(|tail| attribute.at(tail.steps()).is_some());
            paths.extend(tails.map(|tail| Path::root().join(name).concat(tail.steps())));
        }
        let is_copy = |leaf: &Value| leaf.as_str().is_some_and(|text| self.texts.contains(text));
        paths.extend(state.leaves().filter(|(_, leaf)| is_copy(leaf)).map(|(path, _)| path));
        paths
    }
}

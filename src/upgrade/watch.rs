//! Finding where a migration's own code has put the secrets of a tree.

use crate::{Path, Value};

/// A tree as it was before it was edited by hand, and the sensitive texts in it.
pub(super) struct Watch {
    before: Value,
    secrets: Vec<String>,
}

impl Watch {
    pub(super) fn new(tree: &Value, is_sensitive: impl Fn(&Path) -> bool) -> Self {
        let sensitive = tree.leaves().filter(|(path, _)| is_sensitive(path));
        let texts = sensitive.filter_map(|(_, leaf)| leaf.as_str());
        let secrets = texts.filter(|text| !text.is_empty()).map(str::to_owned).collect();
        Self { before: tree.clone(), secrets }
    }

    /// The paths in `edited` of the new texts that hold a secret.
    pub(super) fn copies_in(&self, edited: &Value) -> Vec<Path> {
        let is_new = |path: &Path, leaf: &Value| self.before.at(path.steps()) != Some(leaf);
        let holds_secret = |text: &str| self.secrets.iter().any(|secret| text.contains(secret));
        edited
            .leaves()
            .filter(|(path, leaf)| is_new(path, leaf) && leaf.as_str().is_some_and(holds_secret))
            .map(|(path, _)| path)
            .collect()
    }
}

//! Deciding which values are sensitive, and withholding them from whatever is shown.
//!
//! A value is sensitive if it is marked, if its attribute is sensitive or write-only, if it is
//! [made from](crate::schema::Attribute::made_from) a sensitive value, or if it lies in one. The
//! keys inside a sensitive value are as secret as the rest, so paths are withheld too.

use std::borrow::Cow;
use std::hash::Hash;

use indexmap::IndexSet;

use super::State;
use super::marks::{markable, pattern, range_within};
use crate::schema::Place;
use crate::value::Text;
use crate::{Change, Error, Path, Step, Value};

impl State {
    /// Whether the value at the strict `path` is sensitive, or lies in one that is.
    ///
    /// That is so if it is marked, if its attribute is sensitive or write-only, or if it is
    /// [made from](crate::schema::Attribute::made_from) a sensitive value.
    ///
    /// ```
    /// # use k8s_tfstate::schema::{Attribute, Block, Schema, Usage};
    /// # use k8s_tfstate::{State, Type};
    /// let keys = Attribute::new("keys", Type::list(Type::String), Usage::Optional);
    /// let mut state = State::null(&Schema::new(0, Block::new([keys])));
    /// state.mark_sensitive("keys")?;
    /// assert!(state.is_sensitive(&"keys[0]".parse()?));
    /// # Ok::<(), k8s_tfstate::Error>(())
    /// ```
    pub fn is_sensitive(&self, path: &Path) -> bool {
        Secrets::of(self).depth(path).is_some()
    }

    /// Whether anything at, above or below `path` is sensitive on this instance.
    pub(crate) fn touches_sensitive(&self, path: &Path) -> bool {
        let secrets = Secrets::of(self);
        secrets.depth(path).is_some() || secrets.has_mark_within(path)
    }

    /// Whether any value could be sensitive.
    pub(crate) fn has_secrets(&self) -> bool {
        !self.marks.is_empty() || Place::root(&self.schema).holds_sensitive()
    }

    /// `path`, cut off at the sensitive value that it lies in.
    pub(crate) fn withhold_path(&self, path: Path) -> Path {
        Secrets::of(self).withhold_path(path)
    }

    /// `error`, with its path [withheld](Self::withhold_path).
    pub(crate) fn withhold_error(&self, error: Error) -> Error {
        let path = self.withhold_path(error.path().clone());
        error.at(path)
    }

    /// Withholds the paths of `changes`, and merges those that then read the same.
    pub(crate) fn withhold_changes(&self, changes: &mut Vec<Change>) {
        if !self.has_secrets() {
            return;
        }
        let withhold = |change: Change| Change {
            path: self.withhold_path(change.path),
            moved_to: change.moved_to.map(|path| self.withhold_path(path)),
            reason: change.reason,
        };
        let distinct: IndexSet<Change> = changes.drain(..).map(withhold).collect();
        changes.extend(distinct);
    }

    /// The whole tree, with its sensitive parts withheld.
    pub(crate) fn withheld_tree(&self) -> Cow<'_, Value> {
        Secrets::of(self).withhold(&Path::root(), &self.value)
    }
}

/// Withholds from the `findings` of a comparison whatever any of the `states` holds sensitive.
pub(crate) fn withhold_findings<T: Eq + Hash>(
    findings: &mut Vec<T>,
    states: &[&State],
    withheld: impl Fn(&T, &Secrets<'_>) -> T,
) {
    if findings.is_empty() {
        return;
    }
    for state in states.iter().filter(|state| state.has_secrets()) {
        let secrets = Secrets::in_any_item(state);
        // Several findings inside one sensitive value now read the same, and one of them is enough.
        let distinct: IndexSet<T> =
            findings.iter().map(|finding| withheld(finding, &secrets)).collect();
        *findings = distinct.into_iter().collect();
    }
}

/// What one state holds to be sensitive. It can be applied to the values of other states too.
pub(crate) struct Secrets<'a> {
    state: &'a State,
    /// If set, these sorted [patterns](pattern) are used in place of the state's marks.
    patterns: Option<Vec<Path>>,
}

impl<'a> Secrets<'a> {
    fn of(state: &'a State) -> Self {
        Self { state, patterns: None }
    }

    /// The secrets of `state`, for comparing it with another state. An item may have moved in that
    /// one, so a mark in one item of a list covers the same place in every item.
    fn in_any_item(state: &'a State) -> Self {
        let mut patterns = Vec::new();
        for mark in &state.marks {
            let pattern = pattern(mark);
            // Terraform's checks see keys in Unicode's composed form.
            patterns.push(pattern.steps().iter().map(composed).collect());
            patterns.push(pattern);
        }
        patterns.sort();
        Self { state, patterns: Some(patterns) }
    }

    /// `path`, cut off at the sensitive value that it lies in.
    pub(crate) fn withhold_path(&self, path: Path) -> Path {
        match self.depth(&path) {
            Some(depth) => path.steps()[..depth].into(),
            None => path,
        }
    }

    /// `value`, with the parts withheld that would be sensitive if it stood at `path`.
    pub(crate) fn withhold<'v>(&self, path: &Path, value: &'v Value) -> Cow<'v, Value> {
        if self.depth(path).is_some() {
            // That an attribute is unset is no secret, and Terraform shows it too.
            return Cow::Owned(if value.is_null() { Value::Null } else { Value::WITHHELD });
        }
        if !self.has_secret_within(path) {
            return Cow::Borrowed(value);
        }
        // The type of a dynamic value is left behind, since it spells out the keys inside.
        let withheld = value
            .concrete()
            .map_children(|step, child| self.withhold(&path.join(step), child).into_owned());
        Cow::Owned(withheld)
    }

    /// How many steps of `path` lead to the outermost sensitive value on it, if there is one.
    fn depth(&self, path: &Path) -> Option<usize> {
        if !self.state.has_secrets() {
            return None;
        }
        self.depth_given(path, &mut Vec::new())
    }

    /// Like [`depth`](Self::depth), but skips the sources that were already `followed`. Two
    /// attributes may each be made from the other, and the search must end.
    fn depth_given(&self, path: &Path, followed: &mut Vec<Path>) -> Option<usize> {
        let (marks, key) = self.marks_and_key(path);
        let is_marked = |depth: usize| {
            marks.binary_search_by(|mark| mark.steps().cmp(&key.steps()[..depth])).is_ok()
        };
        if is_marked(0) {
            return Some(0);
        }
        let mut place = Place::root(&self.state.schema);
        for (parent_depth, step) in path.steps().iter().enumerate() {
            place = place.child(step);
            let depth = parent_depth + 1;
            if place.is_sensitive() || is_marked(depth) {
                return Some(depth);
            }
            let Some(attribute) = place.attribute else { continue };
            for source in attribute.made_from {
                let block = Path::from(&path.steps()[..parent_depth]);
                if self.is_secret_source(&block, source, followed) {
                    return Some(depth);
                }
            }
        }
        None
    }

    /// Whether any part of `source`, a path from the object at `block`, is sensitive.
    fn is_secret_source(&self, block: &Path, source: &str, followed: &mut Vec<Path>) -> bool {
        let Ok(source) = source.parse::<Path>() else { return false };
        // A source that the schema lacks, as after `Schema::with_removed`, gives nothing away.
        let Some(source) = self.state.strict_path_from(block, &source) else { return false };
        let source = block.concat(markable(&source).steps());
        if followed.contains(&source) {
            return false;
        }
        followed.push(source.clone());
        self.has_secret_within(&source) || self.depth_given(&source, followed).is_some()
    }

    /// Whether a mark or the schema makes anything inside the value at `path` sensitive.
    ///
    /// Values that are made from others need no test: their sources are in their own block.
    fn has_secret_within(&self, path: &Path) -> bool {
        self.has_mark_within(path)
            || Place::root(&self.state.schema).at(path.steps()).holds_sensitive()
    }

    fn has_mark_within(&self, path: &Path) -> bool {
        let (marks, key) = self.marks_and_key(path);
        !range_within(marks, &key).is_empty()
    }

    /// The sorted marks, and `path` in the form in which they would hold it.
    fn marks_and_key<'p>(&self, path: &'p Path) -> (&[Path], Cow<'p, Path>) {
        match &self.patterns {
            Some(patterns) => (patterns, Cow::Owned(pattern(path))),
            None => (&self.state.marks, Cow::Borrowed(path)),
        }
    }
}

fn composed(step: &Step) -> Step {
    match step {
        Step::Name(key) => Step::Name(Text::composed(key)),
        other => other.clone(),
    }
}

//! One step of an upgrade: moving and discarding values, with an account of each.

use std::collections::BTreeSet;
use std::fmt;

use super::pattern::{self, Taken};
use super::watch::Watch;
use crate::value::Dynamics;
use crate::{Change, Converted, Error, ErrorKind, Path, Result, Schema, State, Step, Type, Value};

/// A tree on its way from one schema to the next.
///
/// Its methods take strict paths, in which `[*]` stands for every item of a list, set or map. A
/// method that fails has changed nothing.
pub struct Migration {
    /// Its tree may stray from its schema until [`finish`](Self::finish).
    pub(crate) state: State,
    /// The schema that the tree must have in the end, if that is known.
    next: Option<Schema>,
    /// Where the sensitive values are now.
    marks: BTreeSet<Path>,
    /// Each `from` and `to` so far.
    moves: Vec<(Path, Path)>,
    /// Set once the tree has been handed out, if it has secrets.
    watch: Option<Watch>,
    changes: Vec<Change>,
}

/// Two attributes as they were before a move.
type Backup<'p> = [(&'p str, Option<Value>); 2];

/// One value that was moved, with the sensitive paths inside it.
struct Moved {
    source: Path,
    target: Path,
    marks: BTreeSet<Path>,
}

impl Migration {
    pub(crate) fn new(Converted { state, changes }: Converted) -> Self {
        let marks = state.sensitive_paths().iter().cloned().collect();
        Self { state, next: None, marks, moves: Vec::new(), watch: None, changes }
    }

    /// Names the next schema, so that the target of each move can be checked against it.
    pub(crate) fn toward(self, next: &Schema) -> Self {
        Self { next: Some(next.clone()), ..self }
    }

    /// The tree, to edit freely.
    ///
    /// Wherever an edit puts a sensitive text, whole or inside a longer one, that value is marked.
    /// Nothing else that is computed from a secret can be recognised, so make its attribute
    /// sensitive.
    pub fn tree(&mut self) -> &mut Value {
        if self.watch.is_none() && self.state.has_secrets() {
            self.watch = Some(Watch::new(self.state.value(), |path| self.is_sensitive(path)));
        }
        self.state.value_mut()
    }

    /// Moves a value, with its sensitive marks, and reports it. What is missing on the way to `to`
    /// is created. Does nothing where the value is absent or null.
    ///
    /// ```
    /// use k8s_tfstate::schema::{Attribute, Block, Nesting, Schema, Usage};
    /// use k8s_tfstate::upgrade::{Stored, Upgrader};
    /// use k8s_tfstate::Type;
    ///
    /// let schema = |version, name| {
    ///     let rule = Block::new([Attribute::new(name, Type::String, Usage::Optional)]);
    ///     Schema::new(version, Block::new([Attribute::block("rule", Nesting::List, rule)]))
    /// };
    /// let upgrader = Upgrader::new(&schema(0, "cidr")).then(&schema(1, "range"), |migration| {
    ///     migration.relocate(&"rule[*].cidr".parse()?, &"rule[*].range".parse()?, "renamed")
    /// });
    /// let stored = Stored::json(0, br#"{"rule": [{"cidr": "a"}, {"cidr": "b"}]}"#)?;
    /// assert_eq!(upgrader.upgrade(stored)?.state.get_str("rule[1].range")?, Some("b"));
    /// # Ok::<(), k8s_tfstate::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// - If the old schema has no `from`, or the next schema has no `to`.
    /// - If the two paths differ in their number of `[*]`.
    /// - If `to` cannot be reached, or already holds a value. Even `false` is a value.
    pub fn relocate(&mut self, from: &Path, to: &Path, reason: &str) -> Result<()> {
        pattern::check_paired(from, to)?;
        self.check_source(from)?;
        self.check_target(from, to)?;

        // A failure at one item must leave the others in place.
        let backup = self.copy_attributes([from, to])?;
        let moved = self.move_all(from, to);
        if !moved.as_ref().is_ok_and(|moved| !moved.is_empty()) {
            self.restore(backup);
        }
        let moved = moved?;
        self.moves.push((from.clone(), to.clone()));
        for Moved { source, target, marks } in moved {
            self.record_move(&source, &target, &marks, reason);
        }
        Ok(())
    }

    /// Unsets a value, and reports it unless it was absent or null.
    ///
    /// ```
    /// # use k8s_tfstate::schema::{Attribute, Block, Schema, Usage};
    /// # use k8s_tfstate::Type;
    /// use k8s_tfstate::upgrade::{Stored, Upgrader};
    ///
    /// # let schema = |version| Schema::new(version, Block::new([Attribute::new("etag", Type::String, Usage::Computed)]));
    /// let upgrader = Upgrader::new(&schema(0))
    ///     .then(&schema(1), |migration| migration.discard(&"etag".parse()?, "its format changed"));
    /// let upgraded = upgrader.upgrade(Stored::json(0, br#"{"etag": "a1"}"#)?)?;
    /// assert_eq!(upgraded.changes[0].to_string(), "dropped etag: its format changed");
    /// # Ok::<(), k8s_tfstate::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the old schema has no such path.
    pub fn discard(&mut self, path: &Path, reason: &str) -> Result<()> {
        self.check_source(path)?;
        for taken in pattern::take_all(self.state.value_mut(), path) {
            self.changes.push(Change::dropped(self.withhold(&taken.path), reason));
        }
        Ok(())
    }

    /// Prunes the tree by `schema` and conforms it, which ends the step.
    pub(crate) fn finish(mut self, schema: &Schema) -> Result<Converted> {
        let tree = self.state.value_mut().take();
        if let Some(watch) = &self.watch {
            self.marks.extend(watch.copies_in(&tree));
        }
        let (state, pruned) = State::conformed(schema, tree, Dynamics::Bare).map_err(|error| {
            let path = self.withhold(error.path());
            State::null(schema).withhold_error(error.at(path))
        })?;
        // Reading made every absent attribute null, so a null here may never have been stored.
        for (path, _) in pruned.iter().filter(|(_, value)| !value.is_null()) {
            self.changes.push(schema.pruned(self.withhold(path)));
        }
        let state = state.with_marks(&self.marks);
        state.withhold_changes(&mut self.changes);
        Ok(Converted { state, changes: self.changes })
    }

    fn move_all(&mut self, from: &Path, to: &Path) -> Result<Vec<Moved>> {
        let mut moved = Vec::new();
        for Taken { path, items, value } in pattern::take_all(self.state.value_mut(), from) {
            let target = pattern::fill(to, &items);
            let marks = self.marks_within(&path, &value);
            let ty = self.next.as_ref().map_or(&Type::Dynamic, Schema::ty);
            let slot = pattern::make_room(self.state.value_mut(), ty, target.steps());
            let Some(slot) = slot.filter(|slot| is_vacant(slot)) else {
                let message = format!("cannot move {} here", self.withhold(from));
                return Err(Error::new(ErrorKind::Conflict, message).at(self.withhold(to)));
            };
            *slot = value;
            moved.push(Moved { source: path, target, marks });
        }
        Ok(moved)
    }

    /// The attributes that `paths` lead into, with `None` for one that the tree lacks.
    fn copy_attributes<'p>(&self, paths: [&'p Path; 2]) -> Result<Backup<'p>> {
        let copy = |path: &'p Path| match path.steps().first() {
            Some(Step::Name(name)) => Ok((name.as_str(), self.state.value().get(name).cloned())),
            _ => Err(Error::new(ErrorKind::Type, "a move's paths must start with a name")),
        };
        Ok([copy(paths[0])?, copy(paths[1])?])
    }

    fn restore(&mut self, backup: Backup<'_>) {
        for (name, copy) in backup {
            // An edit by hand may have left the tree a map.
            match (self.state.value_mut(), copy) {
                (Value::Object(tree), Some(value)) => tree.insert(name, value),
                (Value::Map(tree), Some(value)) => tree.insert(name, value),
                (Value::Object(tree), None) => drop(tree.remove(name)),
                (Value::Map(tree), None) => drop(tree.remove(name)),
                _ => {}
            }
        }
    }

    /// Refuses a path that the old schema lacks. A misspelt one would match nothing, and the value
    /// that it meant would be pruned.
    fn check_source(&self, path: &Path) -> Result<()> {
        // An earlier move may have brought the value here, so the moves are undone, latest first.
        let mut original = path.clone();
        for (from, to) in self.moves.iter().rev() {
            if original.starts_with(to) {
                original = from.concat(&original.steps()[to.steps().len()..]);
            }
        }
        let fits = |path: &Path| {
            pattern::fitting_steps(self.state.schema().ty(), path) == path.steps().len()
        };
        let was_added_by_hand = self.state.value().at(path.steps()).is_some();
        if fits(path) || fits(&original) || was_added_by_hand {
            return Ok(());
        }
        Err(self.no_such_path("old", path))
    }

    /// Refuses a target that the next schema lacks, where the moved value would be pruned.
    fn check_target(&self, from: &Path, to: &Path) -> Result<()> {
        let Some(next) = &self.next else { return Ok(()) };
        let fitting = pattern::fitting_steps(next.ty(), to);
        if fitting == to.steps().len() {
            return Ok(());
        }
        let up_to_misfit = &to.steps()[..=fitting];
        // A move within a block that the next schema lacks can be followed by a move of the block.
        if from.steps().starts_with(up_to_misfit) {
            return Ok(());
        }
        Err(self.no_such_path("next", to))
    }

    fn no_such_path(&self, which: &str, path: &Path) -> Error {
        let message =
            format!("the {which} schema has no such path; every index or `[*]` is needed");
        Error::new(ErrorKind::NoSuchAttribute, message).at(self.withhold(path))
    }

    /// The sensitive parts of `value`, which is at `path`, whether a mark or the old schema makes
    /// them so. Their paths start at `value`.
    fn marks_within(&self, path: &Path, value: &Value) -> BTreeSet<Path> {
        if self.marks.is_empty() && !self.state.has_secrets() {
            return BTreeSet::new();
        }
        let mut marks = BTreeSet::new();
        for (below, _) in value.leaves() {
            let leaf = path.concat(below.steps());
            if self.is_sensitive(&leaf) {
                // A sensitive value that starts above `value` covers all of it.
                let mark = self.withhold(&leaf);
                let from_value = mark.steps().get(path.steps().len()..).unwrap_or_default();
                marks.insert(from_value.into());
            }
        }
        marks
    }

    /// Reports a move, and lets the `marks` inside the value follow it.
    fn record_move(&mut self, source: &Path, target: &Path, marks: &BTreeSet<Path>, reason: &str) {
        let path = self.withhold(source);
        // The new path may repeat a secret key of the old, and then only its first step is shown.
        let shown_steps = if path == *source { target.steps().len() } else { 1 };
        let moved_to = self.withhold(&target.steps().iter().take(shown_steps).cloned().collect());
        self.changes.push(Change { path, moved_to: Some(moved_to), reason: reason.into() });
        for mark in marks {
            self.marks.remove(&source.concat(mark.steps()));
            self.marks.insert(target.concat(mark.steps()));
        }
    }

    fn is_sensitive(&self, path: &Path) -> bool {
        self.state.is_sensitive(path) || self.mark_over(path).is_some()
    }

    /// `path`, cut off at the sensitive value that it lies in, whose keys are secret too.
    fn withhold(&self, path: &Path) -> Path {
        self.state.withhold_path(self.mark_over(path).unwrap_or_else(|| path.clone()))
    }

    /// The outermost mark at or above `path`.
    fn mark_over(&self, path: &Path) -> Option<Path> {
        if self.marks.is_empty() {
            return None;
        }
        let steps = path.steps();
        let mut ancestors = (0..=steps.len()).map(|depth| Path::from(&steps[..depth]));
        ancestors.find(|ancestor| self.marks.contains(ancestor))
    }
}

/// An absent block is stored as an empty collection, so that is as good as null. `""`, `0` and
/// `false` are values.
fn is_vacant(value: &Value) -> bool {
    let is_collection = value.as_slice().is_some() || value.is_keyed();
    value.is_null() || (is_collection && value.is_zero())
}

impl fmt::Debug for Migration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Migration").field("changes", &self.changes).finish_non_exhaustive()
    }
}

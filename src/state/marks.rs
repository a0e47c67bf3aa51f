//! Marks: the paths at which one instance holds sensitive values, and how they follow those values.

use std::collections::BTreeSet;
use std::ops::Range;

use super::State;
use crate::{ErrorKind, Path, Result, Step, ToPath, Value};

impl State {
    /// Marks a value as sensitive. A mark inside a set, or with a splat, covers the collection.
    ///
    /// ```
    /// # use k8s_tfstate::schema::{Attribute, Block, Schema, Usage};
    /// # use k8s_tfstate::{State, Type, Value};
    /// # let schema = Schema::new(0, Block::new([Attribute::new("token", Type::String, Usage::Optional)]));
    /// let mut state = State::new(&schema, Value::object([("token", "hush")]))?;
    /// state.mark_sensitive("token")?;
    /// assert!(!format!("{state} {state:?}").contains("hush"));
    ///
    /// state.unmark_sensitive("token")?;
    /// assert!(state.to_string().contains("hush"));
    /// # Ok::<(), k8s_tfstate::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the path is not in the schema.
    pub fn mark_sensitive(&mut self, path: impl ToPath) -> Result<()> {
        let mark = markable(&self.resolve(path)?);
        if let Err(position) = self.marks.binary_search(&mark) {
            self.marks.insert(position, mark);
        }
        Ok(())
    }

    /// Removes the marks at and below `path`, and returns them.
    ///
    /// The value stays [sensitive](Self::is_sensitive) if a mark above it or the schema says so.
    ///
    /// # Errors
    ///
    /// If the path is not in the schema.
    pub fn unmark_sensitive(&mut self, path: impl ToPath) -> Result<Vec<Path>> {
        let marks = range_within(&self.marks, &self.resolve(path)?);
        Ok(self.marks.drain(marks).collect())
    }

    /// The paths marked on this instance. The schema may make more values sensitive.
    pub fn sensitive_paths(&self) -> &[Path] {
        &self.marks
    }

    /// Adds the marks of `other`, an earlier or later form of the same object.
    ///
    /// Items may have moved within their lists. So if `user[0].password` is marked, and any
    /// user's password is not the one that `other` has at that index, every user's password is
    /// marked. Otherwise the marks are taken over exactly.
    ///
    /// ```
    /// # use k8s_tfstate::schema::{Attribute, Block, Schema, Usage};
    /// # use k8s_tfstate::{State, Type, Value};
    /// # let keys = Attribute::new("keys", Type::list(Type::String), Usage::Optional);
    /// # let schema = Schema::new(0, Block::new([keys]));
    /// let with_keys = |keys| State::new(&schema, Value::object([("keys", Value::list(keys))]));
    /// let mut stored = with_keys(["hush", "public"])?;
    /// stored.mark_sensitive("keys[0]")?;
    ///
    /// let refreshed = with_keys(["public", "hush"])?.with_marks_of(&stored);
    /// assert!(!refreshed.to_string().contains("hush"));
    /// # Ok::<(), k8s_tfstate::Error>(())
    /// ```
    #[must_use]
    pub fn with_marks_of(self, other: &Self) -> Self {
        if other.marks.is_empty() {
            return self;
        }
        // A marked value may now be at the same place in any other item.
        let fitted = other.marks.iter().filter_map(|mark| self.fit_mark(mark));
        let mut patterns: Vec<Path> = fitted.map(|mark| pattern(&mark)).collect();
        patterns.sort();
        patterns.dedup();

        let mut matches = Vec::new();
        find_matches(&patterns, &self.value, &mut Path::root(), &mut matches);

        // Where no value of a pattern has changed, none has moved, and the old marks are enough.
        let has_changed =
            |path: &&Path| self.value.at(path.steps()) != other.value.at(path.steps());
        let changed: BTreeSet<Path> = matches.iter().filter(has_changed).map(pattern).collect();
        matches.retain(|path| changed.contains(&pattern(path)));
        self.with_marks(other.marks.iter().chain(&matches))
    }

    /// Adds marks that were made on another form of this tree, whose items have not moved.
    pub(crate) fn with_marks<'a>(mut self, marks: impl IntoIterator<Item = &'a Path>) -> Self {
        let fitted: Vec<Path> = marks.into_iter().filter_map(|mark| self.fit_mark(mark)).collect();
        self.marks.extend(fitted);
        self.marks.sort();
        self.marks.dedup();
        self
    }

    /// The mark that stands for `mark` under this schema, or `None` if its attribute is gone.
    ///
    /// Where the type has changed, the mark moves up until it fits: if the list `ids` has become
    /// a set, which has no indexes, then `ids[1]` becomes `ids`.
    fn fit_mark(&self, mark: &Path) -> Option<Path> {
        let mut candidate = mark.clone();
        loop {
            match self.strict_path(&candidate) {
                Ok(strict) => return Some(markable(&strict)),
                Err(ErrorKind::NoSuchAttribute) => return None,
                // This ends, because the root always fits.
                Err(_) => candidate.pop(),
            }
        }
    }

    /// Drops the marks of the item or key that was at `removed`. The later items of a list have
    /// each moved down by one, so their marks do too.
    pub(super) fn close_gap_in_marks(&mut self, removed: &Path) {
        let dropped = range_within(&self.marks, removed);
        let first_later = dropped.start;
        self.marks.drain(dropped);

        let Some((Step::Index(_), list)) = removed.steps().split_last() else { return };
        let list = Path::from(list);
        let end = range_within(&self.marks, &list).end;
        for mark in &mut self.marks[first_later..end] {
            if let Step::Index(index) = &mut mark.steps_mut()[list.steps().len()] {
                *index -= 1;
            }
        }
    }
}

/// As much of a strict path as can be a mark. Terraform has no way to name a member of a set, so
/// `ports.*[1].name` gives `ports`.
pub(super) fn markable(strict: &Path) -> Path {
    strict.steps().iter().take_while(|step| step.is_name_or_index()).cloned().collect()
}

/// `path` with `[*]` for each index, so that it stands for that place in every item.
pub(super) fn pattern(path: &Path) -> Path {
    path.steps().iter().map(any_index).collect()
}

fn any_index(step: &Step) -> Step {
    match step {
        Step::Index(_) => Step::Splat,
        other => other.clone(),
    }
}

/// Where the paths at or below `ancestor` are. Sorting puts them side by side.
pub(super) fn range_within(sorted: &[Path], ancestor: &Path) -> Range<usize> {
    let start = sorted.partition_point(|path| path < ancestor);
    let count = sorted[start..].partition_point(|path| path.starts_with(ancestor));
    start..start + count
}

/// Collects the paths in `value` that match one of the sorted `patterns`. `path` leads to `value`.
fn find_matches(patterns: &[Path], value: &Value, path: &mut Path, matches: &mut Vec<Path>) {
    let here = pattern(path);
    let patterns = &patterns[range_within(patterns, &here)];
    let Some(shortest) = patterns.first() else { return };
    if *shortest == here {
        matches.push(path.clone());
    }
    for (step, child) in value.children() {
        path.push(step);
        find_matches(patterns, child, path, matches);
        path.pop();
    }
}

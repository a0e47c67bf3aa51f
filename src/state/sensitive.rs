//! Sensitive marks, and keeping what they cover out of sight.

use std::{borrow::Cow, collections::BTreeSet};

use super::State;
use crate::schema::Place;
use crate::value::{Dynamic, Unknown};
use crate::{Change, Error, ErrorKind, Path, Result, Step, ToPath, Value};

impl State {
    /// Marks a value as sensitive. A mark inside a set, or with a splat, covers the collection.
    ///
    /// ```
    /// # use k8s_tfstate::{State, Value, service::Shape};
    /// let tree = Value::object([("metadata", Value::object([("name", "hush")]))]);
    /// let mut state = State::new(Shape::Complete.schema(), tree)?;
    /// state.mark_sensitive("metadata.name")?;
    /// assert!(!format!("{state} {state:?}").contains("hush"));
    /// # Ok::<(), k8s_tfstate::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the path is not in the schema.
    pub fn mark_sensitive(&mut self, path: impl ToPath) -> Result<()> {
        let strict = self.resolve(path)?;
        let plain =
            strict.steps().iter().take_while(|step| matches!(step, Step::Name(_) | Step::Index(_)));
        let mark = plain.cloned().collect();
        if let Err(position) = self.sensitive.binary_search(&mark) {
            self.sensitive.insert(position, mark);
        }
        Ok(())
    }

    /// The paths marked on this instance. The schema may mark more.
    pub fn sensitive_paths(&self) -> &[Path] {
        &self.sensitive
    }

    /// Whether the value at the strict `path` is sensitive, or lies in one that is.
    pub fn is_sensitive(&self, path: &Path) -> bool {
        self.sensitive_depth(path).is_some()
    }

    /// Takes over marks made on another form of this tree. One that does not fit covers as much
    /// of its path as does, unless its attribute is gone.
    pub(crate) fn with_marks<'a>(mut self, marks: impl IntoIterator<Item = &'a Path>) -> Self {
        for mark in marks {
            let steps = mark.steps();
            let ancestors = (0..=steps.len()).rev().map(|length| Path::from(&steps[..length]));
            for ancestor in ancestors {
                match self.mark_sensitive(ancestor) {
                    Err(error) if error.kind() != ErrorKind::NoSuchAttribute => {}
                    _ => break,
                }
            }
        }
        self
    }

    /// A null state with this one's marks, each repeated for every item of the lists in `trees`.
    pub(crate) fn widened_marks(&self, trees: [&Value; 2]) -> Self {
        fn spread(pattern: &[Step], value: &Value, path: Path, marks: &mut Vec<Path>) {
            match pattern.split_first() {
                None => marks.push(path),
                Some((Step::Splat, rest)) => value
                    .children()
                    .for_each(|(step, item)| spread(rest, item, path.join(step), marks)),
                Some((step, rest)) => spread(
                    rest,
                    value.child(step).unwrap_or(&Value::Null),
                    path.join(step.clone()),
                    marks,
                ),
            }
        }
        let any_index =
            |step: &Step| if matches!(step, Step::Index(_)) { Step::Splat } else { step.clone() };
        let patterns: BTreeSet<Path> = self
            .sensitive
            .iter()
            .map(|mark| mark.steps().iter().map(any_index).collect())
            .collect();
        let mut sensitive = self.sensitive.clone();
        for pattern in &patterns {
            trees
                .iter()
                .for_each(|tree| spread(pattern.steps(), tree, Path::root(), &mut sensitive));
        }
        sensitive.sort();
        Self { sensitive, ..Self::null(&self.schema) }
    }

    /// Whether anything at, above or below `path` is marked on this instance.
    pub(crate) fn touches_sensitive(&self, path: &Path) -> bool {
        self.is_sensitive(path) || self.has_mark_below(path)
    }

    /// `path`, cut off at the sensitive value that it lies in, whose keys are secret too.
    pub(crate) fn withhold_path(&self, path: Path) -> Path {
        match self.sensitive_depth(&path) {
            Some(depth) => path.steps()[..depth].into(),
            None => path,
        }
    }

    pub(crate) fn withhold_error(&self, error: Error) -> Error {
        let path = self.withhold_path(error.path().clone());
        error.at(path)
    }

    pub(crate) fn withhold_changes(&self, changes: &mut Vec<Change>) {
        for change in &mut *changes {
            change.path = self.withhold_path(std::mem::take(&mut change.path));
        }
        changes.dedup();
    }

    /// The whole tree, with its sensitive parts withheld.
    pub(crate) fn redacted(&self) -> Cow<'_, Value> {
        self.redact(&Path::root(), &self.value)
    }

    /// `value` with the parts withheld that would be sensitive if it stood at `path`.
    pub(crate) fn withhold_value(&self, path: &Path, value: Value) -> Value {
        match self.redact(path, &value) {
            Cow::Owned(redacted) => redacted,
            Cow::Borrowed(_) => value,
        }
    }

    fn redact<'v>(&self, path: &Path, value: &'v Value) -> Cow<'v, Value> {
        let in_schema = || {
            Place::root(&self.schema)
                .at(path.steps())
                .block
                .is_some_and(|block| block.has_sensitive)
        };
        if !self.has_secrets() || !self.touches_sensitive(path) && !in_schema() {
            return Cow::Borrowed(value);
        }
        if self.is_sensitive(path) && !value.is_null() {
            return Cow::Owned(Value::Unknown(Unknown::WITHHELD));
        }
        let child =
            |(step, child): (Step, &Value)| self.redact(&path.join(step), child).into_owned();
        let mut children = value.children().map(child);
        let redacted = match value.concrete() {
            Value::Object(object) => {
                Value::Object(object.map_values(|_| children.next().unwrap_or_default()))
            }
            Value::Map(map) => Value::map(map.iter().map(|(key, _)| key).zip(children)),
            Value::List(_) => Value::list(children),
            Value::Set(_) => Value::set(children),
            Value::Tuple(_) => Value::Tuple(children.collect()),
            other => other.clone(),
        };
        Cow::Owned(match value {
            Value::Dynamic(dynamic) => Dynamic::wrap(dynamic.ty().clone(), redacted),
            _ => redacted,
        })
    }

    /// How many steps of `path` lead to the outermost sensitive value on it.
    fn sensitive_depth(&self, path: &Path) -> Option<usize> {
        if !self.has_secrets() {
            return None;
        }
        let (steps, mut place) = (path.steps(), Place::root(&self.schema));
        (0..=steps.len()).find(|&depth| {
            if let Some(step) = steps[..depth].last() {
                place = place.child(step);
            }
            place.is_sensitive()
                || self.sensitive.binary_search_by(|mark| mark.steps().cmp(&steps[..depth])).is_ok()
        })
    }

    pub(crate) fn has_secrets(&self) -> bool {
        !self.sensitive.is_empty() || self.schema.block().has_sensitive
    }

    fn has_mark_below(&self, path: &Path) -> bool {
        let next = self.sensitive.partition_point(|mark| mark < path);
        self.sensitive.get(next).is_some_and(|mark| mark.starts_with(path))
    }
}

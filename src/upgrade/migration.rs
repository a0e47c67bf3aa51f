use std::fmt;

use crate::value::Dynamics;
use crate::{Change, Converted, Error, ErrorKind, Path, Result, Schema, State, Step, Value};

/// A tree on its way from one schema to the next.
pub struct Migration {
    /// Its tree may stray from its schema until [`finish`](Self::finish).
    pub(crate) state: State,
    marks: Vec<Path>,
    changes: Vec<Change>,
}

impl Migration {
    pub(crate) fn new(Converted { state, changes }: Converted) -> Self {
        Self { marks: state.sensitive_paths().to_vec(), state, changes }
    }

    /// The tree, to edit freely.
    pub fn tree(&mut self) -> &mut Value {
        self.state.value_mut()
    }

    /// Moves a value, with its sensitive marks, and reports it. Both paths are strict, and what
    /// is missing on the way to `to` is created. Does nothing if the value is absent or null.
    ///
    /// # Errors
    ///
    /// If `to` already holds something, or leads through a value that cannot hold it.
    pub fn relocate(&mut self, from: &Path, to: &Path, reason: &str) -> Result<()> {
        let sensitive = self.state.is_sensitive(from);
        let Some(value) =
            self.tree().at_mut(from.steps()).filter(|value| !value.is_null()).map(Value::take)
        else {
            return Ok(());
        };
        let slot = to
            .steps()
            .iter()
            .try_fold(self.state.value_mut(), make_room)
            .filter(|slot| slot.is_null() || slot.is_zero());
        *slot.ok_or_else(|| {
            Error::new(ErrorKind::Conflict, format!("cannot move {from} here")).at(to.clone())
        })? = value;

        for mark in self.marks.iter_mut().filter(|mark| mark.starts_with(from)) {
            *mark = to.concat(&mark.steps()[from.steps().len()..]);
        }
        self.marks.extend(sensitive.then(|| to.clone()));
        let path = self.state.withhold_path(from.clone());
        // If the old key is secret, the new one may repeat it.
        let moved_to = Some(if path == *from {
            to.clone()
        } else {
            to.steps().iter().take(1).cloned().collect()
        });
        self.changes.push(Change { path, moved_to, reason: reason.into() });
        Ok(())
    }

    /// Unsets the value at the strict `path`, and reports it unless it was absent or null.
    pub fn discard(&mut self, path: &Path, reason: &str) {
        if self.tree().at_mut(path.steps()).is_some_and(|value| !value.take().is_null()) {
            self.changes.push(Change::dropped(self.state.withhold_path(path.clone()), reason));
        }
    }

    pub(crate) fn finish(mut self, schema: &Schema) -> Result<Converted> {
        let (state, pruned) = State::conformed(schema, self.tree().take(), Dynamics::Bare)?;
        // Reading made every absent attribute null, so a null here may never have been stored.
        let lost = pruned.into_iter().filter(|(_, value)| !value.is_null());
        self.changes.extend(lost.map(|(path, _)| schema.pruned(self.state.withhold_path(path))));
        Ok(Converted { state: state.with_marks(&self.marks), changes: self.changes })
    }
}

/// The child of `parent` at `step`, created as null if it is absent.
fn make_room<'v>(parent: &'v mut Value, step: &Step) -> Option<&'v mut Value> {
    match (&mut *parent, step) {
        (Value::Null, Step::Name(name)) => *parent = Value::object([(name.as_str(), Value::Null)]),
        (Value::Null, Step::Index(0)) => *parent = Value::list([Value::Null]),
        (Value::Object(object), Step::Name(name)) if object.get(name).is_none() => {
            object.insert(name, Value::Null)
        }
        (Value::Map(map), Step::Name(key)) if map.get(key).is_none() => {
            map.insert(key, Value::Null)
        }
        (Value::List(items), Step::Index(index)) if *index == items.len() => {
            items.push(Value::Null)
        }
        _ => {}
    }
    parent.at_mut(std::slice::from_ref(step))
}

impl fmt::Debug for Migration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Migration").field("changes", &self.changes).finish_non_exhaustive()
    }
}

//! Changing what an instance holds.

use indexmap::IndexSet;

use super::instance::Form;
use super::marks::{self, StoredMark};
use super::{Instance, untyped};
use crate::codec::json::Writer;
use crate::schema::Provenance;
use crate::upgrade::{Body, write_only_paths};
use crate::{Change, Converted, Error, ErrorKind, Result, Schema, State, Type, Value};

/// What becomes of the marks that an instance already has.
#[derive(Clone, Copy, PartialEq, Eq)]
enum OldMarks {
    Keep,
    Replace,
}

impl Instance<'_> {
    /// Stores `state`, with its schema version and sensitive marks. Storing what was read changes
    /// no byte.
    ///
    /// The instance keeps the marks that it has, since a state that went through a typed object
    /// has lost them. It keeps the provider's `private` data too. Its `identity` goes if the edit
    /// changed a value in it, and the next refresh brings the new one.
    ///
    /// ```
    /// use k8s_tfstate::statefile::StateFile;
    ///
    /// let mut file = StateFile::parse(r#"{"version": 4, "resources": [{
    ///     "mode": "managed", "type": "pets_dog", "name": "rex",
    ///     "instances": [{"attributes": {"legs": 4}}]
    /// }]}"#)?;
    /// for instance in file.instances_mut() {
    ///     let mut dog = instance.read_untyped()?;
    ///     dog.set("legs", 3)?;
    ///     instance.store(&dog)?;
    /// }
    /// assert!(file.to_json()?.contains(r#""legs": 3"#));
    /// # Ok::<(), k8s_tfstate::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`WrongSchema`](ErrorKind::WrongSchema) if Terraform could not load the state for this
    /// instance: it has another resource's attributes, it is of a shape that the instance's type
    /// or provider does not have, or it was [read untyped](Self::read_untyped) and a null was given
    /// a value. Also if a value is unknown or write-only, the state is null, or the instance is not
    /// from a state file. Nothing has changed then.
    pub fn store(&mut self, state: &State) -> Result<()> {
        self.try_store(state, OldMarks::Keep).map_err(|error| self.blame(error))
    }

    /// Like [`store`](Self::store), but the instance is left with just the marks of `state`. This
    /// is the only way to remove a mark from a file.
    ///
    /// # Errors
    ///
    /// As [`store`](Self::store).
    pub fn store_replacing_marks(&mut self, state: &State) -> Result<()> {
        self.try_store(state, OldMarks::Replace).map_err(|error| self.blame(error))
    }

    /// Removes the attributes that `schema` lacks, and changes nothing else, except that a
    /// flatmap becomes JSON, as `terraform show` needs.
    ///
    /// # Errors
    ///
    /// [`Version`](ErrorKind::Version) if the instance has another schema version, since its
    /// provider's upgrade may need what looks removed. Also as [`store`](Self::store).
    pub fn prune(&mut self, schema: &Schema) -> Result<Vec<Change>> {
        self.try_prune(schema).map_err(|error| self.blame(error))
    }

    /// Forgets the provider's private data, which another resource type would misread.
    pub(crate) fn clear_private(&mut self) {
        self.members.remove("private");
    }

    fn try_prune(&mut self, schema: &Schema) -> Result<Vec<Change>> {
        self.check_editable()?;
        let stored = self.load_at_version_of(schema)?;
        if matches!(stored.body, Body::Flatmap(_)) {
            let Converted { state, changes } = stored.read(schema)?;
            self.try_store(&state, OldMarks::Keep)?;
            return Ok(changes);
        }
        let marked = State::null(schema).with_marks(&stored.sensitive);
        let mut tree = self.members.tree("attributes").map_err(|e| marked.withhold_error(e))?;
        let mut changes = schema.prune(&mut tree);
        if !changes.is_empty() {
            self.members.set_raw("attributes", Writer::indented().finish(&tree)?);
            marked.withhold_changes(&mut changes);
        }
        Ok(changes)
    }

    fn try_store(&mut self, state: &State, old_marks: OldMarks) -> Result<()> {
        self.check_editable()?;
        let before = self.read_like(state);
        let marked = match old_marks {
            OldMarks::Keep => self.with_own_marks(state.clone(), before.as_ref())?,
            OldMarks::Replace => state.clone(),
        };
        self.check_fit(state).map_err(|error| marked.withhold_error(error))?;

        let is_edited = before.as_ref().is_none_or(|before| before.value() != state.value());
        let marks = self.spell_marks(&marked, before.as_ref(), old_marks)?;
        if is_edited {
            let attributes = encode(state).map_err(|error| marked.withhold_error(error))?;
            if self.is_identity_stale(state.value()) {
                self.members.remove("identity");
            }
            self.members.set("schema_version", &state.schema().version());
            self.members.rename("attributes_flat", "attributes");
            self.members.set_raw("attributes", attributes);
            self.is_retyped = false;
        }
        if let Some(marks) = marks {
            self.members.set("sensitive_attributes", &marks);
        }
        Ok(())
    }

    /// What is stored now, if it is already JSON that Terraform loads with the schema of `state`.
    fn read_like(&self, state: &State) -> Option<State> {
        let schema = state.schema();
        if is_guessed(schema) {
            return self
                .read_untyped()
                .ok()
                .filter(|own| own.schema().version() == schema.version());
        }
        let stored = self.load_at_version_of(schema).ok()?;
        let (before, pruned) = stored.read_values(schema).ok()?;
        let tree = self.members.tree("attributes").ok()?;
        let needs_mending =
            tree.is_null() || !pruned.is_empty() || has_bare_block(&tree, schema.ty());
        (!needs_mending).then_some(before)
    }

    /// `state`, marked wherever this instance is.
    fn with_own_marks(&self, state: State, before: Option<&State>) -> Result<State> {
        let marks = self.marks()?;
        if marks.is_empty() {
            return Ok(state);
        }
        let state = match is_guessed(state.schema()) {
            true => untyped::with_marks_widened(state, &marks),
            false => state.with_marks(&marks),
        };
        // A marked value may have moved to another item of its list.
        if let Some(before) = before {
            let is_edited = before.value() != state.value();
            return Ok(if is_edited { state.with_marks_of(before) } else { state });
        }
        let before = match self.load().and_then(|stored| stored.read_values(state.schema())) {
            Ok((readable_part, _)) => readable_part,
            // Nothing shows where the values were, so any item may have one.
            Err(_) => State::null(state.schema()).with_marks(&marks),
        };
        Ok(state.with_marks_of(&before))
    }

    /// The `sensitive_attributes` that `state` needs, or `None` if those stored will do.
    fn spell_marks(
        &self,
        state: &State,
        before: Option<&State>,
        old_marks: OldMarks,
    ) -> Result<Option<Vec<StoredMark>>> {
        let stored = marks::parse_stored(self.members.raw("sensitive_attributes"))?;
        let stored: IndexSet<StoredMark> = stored.into_iter().collect();
        let Some(before) = before else {
            let own = state.sensitive_paths().iter().map(|mark| marks::spell(state, mark));
            // An upgrade keeps a newer provider's attributes, which the state can have no mark on.
            let is_beyond_schema = |mark: &&StoredMark| {
                let path = marks::path_of(mark);
                !state.fits(&path) && state.value().at(path.steps()).is_some()
            };
            let spelt: IndexSet<_> =
                own.chain(stored.iter().filter(is_beyond_schema).cloned()).collect();
            return Ok((spelt != stored).then(|| Vec::from_iter(spelt)));
        };

        // While the schema stays, Terraform's own spelling is kept. With no schema, it is all that
        // tells a map from an object.
        let is_kept = |mark: &&StoredMark| {
            old_marks == OldMarks::Keep || state.is_sensitive(&marks::path_of(mark))
        };
        let mut spelt: IndexSet<_> = stored.iter().filter(is_kept).cloned().collect();
        for mark in state.sensitive_paths() {
            let is_new = before.sensitive_paths().binary_search(mark).is_err();
            // An edit can turn a map into an object, within a dynamic value.
            let spelling = marks::spell(state, mark);
            if is_new || spelling != marks::spell(before, mark) {
                spelt.insert(spelling);
            }
        }
        Ok((spelt != stored).then(|| Vec::from_iter(spelt)))
    }

    /// A provider refuses to refresh an object whose stored identity is another's. An identity
    /// repeats some attributes, so it is stale once an edit has changed one of their values.
    fn is_identity_stale(&self, new: &Value) -> bool {
        let Ok(identity) = self.members.tree("identity") else { return true };
        if identity.is_null() {
            return false;
        }
        let old = self.members.tree("attributes").unwrap_or_default();
        let count = |tree: &Value, part: &Value| {
            tree.leaves().filter(|(_, leaf)| leaf.concrete() == part).count()
        };
        let mut parts = identity.entries().map(|(_, part)| part).filter(|part| !part.is_null());
        parts.any(|part| count(new, part) < count(&old, part))
    }

    fn check_editable(&self) -> Result<()> {
        if self.form == Form::Stored {
            return Ok(());
        }
        let message = "only a well-formed instance of a state file can be changed";
        Err(Error::new(ErrorKind::Unsupported, message))
    }
}

fn is_guessed(schema: &Schema) -> bool {
    matches!(schema.provenance(), Some(Provenance::GuessedFromState { .. }))
}

fn encode(state: &State) -> Result<String> {
    if state.is_null() {
        let message = "the state is null, so there is no object to store; remove the instance";
        return Err(Error::new(ErrorKind::Missing, message));
    }
    if let Some(path) = write_only_paths(state).into_iter().next() {
        let message = "a write-only value must never be stored; set it to null";
        return Err(Error::new(ErrorKind::Unsupported, message).at(path));
    }
    Writer::indented().finish(state.value())
}

/// Whether a list of blocks is saved as one object, which we read but Terraform does not.
fn has_bare_block(value: &Value, ty: &Type) -> bool {
    match ty {
        Type::List(item) | Type::Set(item) => {
            value.is_keyed() || value.items().iter().any(|value| has_bare_block(value, item))
        }
        Type::Map(item) => value.entries().any(|(_, value)| has_bare_block(value, item)),
        Type::Object(object) => {
            object.iter().any(|(name, ty)| has_bare_block(value.field(name), ty))
        }
        _ => false,
    }
}

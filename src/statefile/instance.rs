use std::fmt;

use super::{Address, InstanceKey, Members, marks};
use crate::codec::flatmap::Flatmap;
use crate::codec::json::{self, Writer};
use crate::upgrade::{Body, Stored};
use crate::value::Dynamics;
use crate::{Change, Converted, Error, ErrorKind, Result, Schema, State, Type, Value};

/// How many levels into a state file an instance's object is.
pub(super) const DEPTH: usize = 4;

/// One object that Terraform manages or has read. Its errors name its address.
#[derive(Clone)]
pub struct Instance<'a> {
    pub(super) address: Address,
    /// Named as in version 4, whatever the format.
    pub(super) members: Members<'a>,
    pub(super) form: Form<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form<'a> {
    Stored,
    /// From `show -json`, with masks for what is sensitive and unknown.
    Shown,
    /// Not an object, so only its text is kept.
    Malformed(&'a str),
}

impl<'a> Instance<'a> {
    pub(super) fn new(resource: &Address, members: Members<'a>) -> Self {
        let count = || members.get("index_key", "").ok().flatten().map(InstanceKey::Count);
        let key =
            count().or_else(|| members.text("index_key").ok().flatten().map(InstanceKey::Each));
        let deposed = members
            .text("deposed")
            .ok()
            .flatten()
            .filter(|key| !key.is_empty())
            .map(|key| key.as_str().into());
        Self { address: Address { key, deposed, ..resource.clone() }, members, form: Form::Stored }
    }

    pub(super) fn from_raw(resource: &Address, raw: &'a str) -> Self {
        match serde_json::from_str(raw) {
            Ok(members) => Self::new(resource, members),
            Err(_) => {
                Self { form: Form::Malformed(raw), ..Self::new(resource, Members::default()) }
            }
        }
    }

    /// The address.
    pub fn address(&self) -> &Address {
        &self.address
    }

    /// Whether its creation failed, so that the next apply replaces it.
    pub fn is_tainted(&self) -> bool {
        self.members.raw("status") == Some(r#""tainted""#)
    }

    /// The attributes, for an [`Upgrader`](crate::upgrade::Upgrader) or to [read](Stored::read)
    /// with a schema.
    ///
    /// # Errors
    ///
    /// If the instance has no attributes, or its own fields are malformed.
    pub fn stored(&self) -> Result<Stored<'_>> {
        self.load().map_err(|error| self.blame(error))
    }

    /// The attributes with no schema but what their JSON shows, so that every index is needed.
    ///
    /// # Errors
    ///
    /// As [`stored`](Self::stored), and for a flatmap, which cannot be read without a schema.
    pub fn read_untyped(&self) -> Result<State> {
        let Stored { version, body, sensitive } = self.stored()?;
        let state = match body {
            Body::Json(text, Dynamics::Wrapped) => json::parse(&text).map(unwrap_dynamics),
            Body::Json(text, Dynamics::Bare) => json::parse(&text),
            Body::Tree(tree) => Ok(tree),
            Body::Flatmap(_) => Err(Error::new(
                ErrorKind::Unsupported,
                "a flatmap cannot be read without its schema",
            )),
        };
        let state = state.and_then(|tree| State::inferred(version, tree));
        state.map(|state| state.with_marks(&sensitive)).map_err(|error| self.blame(error))
    }

    /// Stores `state`, with its schema version and sensitive marks. Storing what is already there
    /// is no change.
    ///
    /// # Errors
    ///
    /// If a value is unknown, or the instance is not from a state file.
    pub fn store(&mut self, state: &State) -> Result<()> {
        let attributes =
            self.check_stored().and_then(|()| Writer::indented(DEPTH + 1).finish(state.value()));
        let attributes = attributes.map_err(|error| self.blame(state.withhold_error(error)))?;
        self.members.set("schema_version", &state.schema().version(), DEPTH);
        self.members.rename("attributes_flat", "attributes");
        self.members.set_raw("attributes", attributes);
        if self.members.raw("sensitive_attributes").is_some() || !state.sensitive_paths().is_empty()
        {
            self.members.set("sensitive_attributes", &marks::to_steps(state), DEPTH);
        }
        Ok(())
    }

    /// Removes the attributes that `schema` lacks, and changes nothing else, except that a
    /// flatmap becomes JSON, as `terraform show` needs.
    ///
    /// # Errors
    ///
    /// If the instance has another schema version, since its provider's upgrade may need what
    /// looks removed. Also as [`store`](Self::store).
    pub fn prune(&mut self, schema: &Schema) -> Result<Vec<Change>> {
        self.check_stored().and_then(|()| self.try_prune(schema)).map_err(|error| self.blame(error))
    }

    /// Forgets the provider's private data, which another resource type would misread.
    pub(crate) fn clear_private(&mut self) {
        self.members.remove("private");
    }

    pub(crate) fn blame(&self, error: Error) -> Error {
        error.with_origin(&self.address)
    }

    pub(super) fn schema_version(&self) -> Result<u64> {
        self.members.get("schema_version", "a whole number").map(Option::unwrap_or_default)
    }

    fn try_prune(&mut self, schema: &Schema) -> Result<Vec<Change>> {
        let stored = self.load()?;
        let version = stored.version;
        if version != schema.version() {
            let message = format!(
                "its schema version is {version}, but the schema's is {}",
                schema.version()
            );
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        if matches!(stored.body, Body::Flatmap(_)) {
            let Converted { state, changes } = stored.read(schema)?;
            return self.store(&state).map(|()| changes);
        }
        let marked = State::null(schema).with_marks(&stored.sensitive);
        let mut tree = self.members.tree("attributes")?;
        let mut changes = schema.prune(&mut tree);
        if !changes.is_empty() {
            self.members.set_raw("attributes", Writer::indented(DEPTH + 1).finish(&tree)?);
            marked.withhold_changes(&mut changes);
        }
        Ok(changes)
    }

    fn load(&self) -> Result<Stored<'_>> {
        let (dynamics, sensitive) = match self.form {
            Form::Stored => {
                (Dynamics::Wrapped, marks::from_steps(self.members.raw("sensitive_attributes"))?)
            }
            Form::Shown => (Dynamics::Bare, marks::from_mask(self.members.raw("sensitive_mask"))?),
            Form::Malformed(_) => {
                return Err(Error::new(ErrorKind::Type, "the instance is not an object"));
            }
        };
        if self.address.key.is_none() && self.members.raw("index_key").is_some() {
            return Err(Error::new(
                ErrorKind::Type,
                "`index_key` must be a whole number or a string",
            ));
        }
        let body = match (self.members.raw("attributes"), self.members.raw("attributes_flat")) {
            (Some(json), _) if !json.starts_with('{') => {
                return Err(Error::new(ErrorKind::Type, "`attributes` must be an object"));
            }
            (Some(json), _) => {
                match self.members.raw("unknown_mask").filter(|mask| mask.contains("true")) {
                    Some(mask) => {
                        Body::Tree(marks::restore_unknowns(json::parse(json)?, &json::parse(mask)?))
                    }
                    None => Body::Json(json.into(), dynamics),
                }
            }
            (None, Some(flat)) => Body::Flatmap(Flatmap::from_tree(json::parse(flat)?)?),
            (None, None) => {
                return Err(Error::new(ErrorKind::Missing, "the instance has no attributes"));
            }
        };
        Ok(Stored { version: self.schema_version()?, body, sensitive })
    }

    fn check_stored(&self) -> Result<()> {
        match self.form {
            Form::Stored => Ok(()),
            _ => Err(Error::new(
                ErrorKind::Unsupported,
                "only a well-formed instance of a state file can be changed",
            )),
        }
    }
}

/// Turns each attribute that is stored as a dynamic value into that value.
fn unwrap_dynamics(mut tree: Value) -> Value {
    let Value::Object(object) = &mut tree else { return tree };
    for (_, value) in object.iter_mut().filter(|(_, value)| value.get("type").is_some()) {
        let mut unwrapped = value.clone();
        if Type::Dynamic.coerce(&mut unwrapped, Dynamics::Wrapped).is_ok() {
            *value = unwrapped;
        }
    }
    tree
}

impl fmt::Debug for Instance<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Instance").field(&self.address).finish()
    }
}

//! An instance's attributes as they were stored, and reading them with a schema.

use std::{borrow::Cow, fmt};

use crate::codec::flatmap::{self, Flatmap};
use crate::codec::json;
use crate::value::{Dynamics, Pruned};
use crate::{Change, Converted, Path, Result, Schema, State, Value};

/// An instance's attributes as Terraform stored them, not yet read with a schema.
#[derive(Clone)]
pub struct Stored<'a> {
    pub(crate) version: u64,
    pub(crate) body: Body<'a>,
    pub(crate) sensitive: Vec<Path>,
}

/// The forms in which attributes arrive.
#[derive(Clone)]
pub(crate) enum Body<'a> {
    Json(Cow<'a, str>, Dynamics),
    Flatmap(Flatmap),
    Tree(Value),
}

impl<'a> Stored<'a> {
    /// Attributes in JSON, written with schema `version`.
    ///
    /// # Errors
    ///
    /// If the bytes are not text.
    pub fn json(version: u64, json: &'a [u8]) -> Result<Self> {
        Ok(Self {
            version,
            body: Body::Json(json::to_text(json)?, Dynamics::Wrapped),
            sensitive: Vec::new(),
        })
    }

    /// Attributes in a flatmap, written with schema `version`.
    pub fn flatmap(version: u64, flatmap: Flatmap) -> Self {
        Self { version, body: Body::Flatmap(flatmap), sensitive: Vec::new() }
    }

    /// The schema version that wrote them.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// Prunes the attributes by `schema` and conforms them to it, whatever its version.
    ///
    /// ```
    /// # use k8s_tfstate::schema::{Attribute, Block, Schema, Usage};
    /// use k8s_tfstate::{Type, upgrade::Stored};
    ///
    /// let schema = Schema::new(0, Block::new([Attribute::new("size", Type::Number, Usage::Optional)]));
    /// let read = Stored::json(0, br#"{"size": 2, "colour": "red"}"#)?.read(&schema)?;
    /// assert_eq!(read.state.get_i64("size")?, Some(2));
    /// assert_eq!(read.changes[0].path.to_string(), "colour");
    /// # Ok::<(), k8s_tfstate::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If they are malformed, or a value has the wrong type.
    pub fn read(self, schema: &Schema) -> Result<Converted> {
        let (state, pruned) = self.read_values(schema)?;
        let mut changes = Vec::new();
        for (path, _) in pruned {
            // Only a flatmap can leave out what the schema has a place for.
            if state.fits(&path) {
                let reason = "the flatmap's counts leave it out, so Terraform ignores it too";
                changes.push(Change::dropped(path, reason));
            } else {
                changes.push(schema.pruned(path));
            }
        }
        state.withhold_changes(&mut changes);
        Ok(Converted { state, changes })
    }

    /// Like [`read`](Self::read), but returns the pruned values themselves. A flatmap's stray
    /// entries have no type to be read with, so an unknown stands for each.
    pub(crate) fn read_values(self, schema: &Schema) -> Result<(State, Pruned)> {
        let read = match self.body {
            Body::Json(text, dynamics) => read_json(&text, dynamics, schema),
            Body::Tree(tree) => State::conformed(schema, tree, Dynamics::Bare),
            Body::Flatmap(flat) => read_flatmap(&flat, schema),
        };
        match read {
            Ok((state, pruned)) => Ok((state.with_marks(&self.sensitive), pruned)),
            Err(error) => {
                Err(State::null(schema).with_marks(&self.sensitive).withhold_error(error))
            }
        }
    }
}

fn read_json(text: &str, dynamics: Dynamics, schema: &Schema) -> Result<(State, Pruned)> {
    match json::read_canonical(text, schema.ty()) {
        Some(tree) => Ok((State::decoded(schema, Ok(tree))?, Pruned::new())),
        None => State::conformed(schema, json::parse(text)?, dynamics),
    }
}

fn read_flatmap(flat: &Flatmap, schema: &Schema) -> Result<(State, Pruned)> {
    let (tree, strays) = flatmap::read(flat, schema.ty())?;
    let pruned = strays.into_iter().map(|stray| (stray, Value::UNKNOWN)).collect();
    Ok((State::decoded(schema, Ok(tree))?, pruned))
}

impl From<State> for Stored<'_> {
    fn from(state: State) -> Self {
        let version = state.schema().version();
        let sensitive = state.sensitive_paths().to_vec();
        Self { version, body: Body::Tree(state.into_value()), sensitive }
    }
}

impl fmt::Debug for Stored<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stored").field("version", &self.version).finish_non_exhaustive()
    }
}

//! Bringing stored state up to the current schema, for any resource type.
//!
//! ```
//! use k8s_tfstate::schema::{Attribute, Block, Schema, Usage};
//! use k8s_tfstate::upgrade::{Stored, Upgrader};
//! use k8s_tfstate::Type;
//!
//! let text = |name| Attribute::new(name, Type::String, Usage::Optional);
//! let v0 = Schema::new(0, Block::new([text("host"), text("legacy")]));
//! let v1 = Schema::new(1, Block::new([text("hostname")]));
//! let upgrader = Upgrader::new(&v0).then(&v1, |migration| {
//!     migration.relocate(&"host".parse()?, &"hostname".parse()?, "it was renamed")
//! });
//!
//! let upgraded = upgrader.upgrade(Stored::json(0, br#"{"host": "db", "legacy": "x"}"#)?)?;
//! assert_eq!(upgraded.state.get_str("hostname")?, Some("db"));
//! assert_eq!(upgraded.changes[0].to_string(), "moved host to hostname: it was renamed");
//! assert_eq!(upgraded.changes[1].path.to_string(), "legacy");
//! # Ok::<(), k8s_tfstate::Error>(())
//! ```

mod migration;
mod pattern;
mod stored;
mod watch;
mod write_only;

use std::{fmt, sync::Arc};

pub use self::migration::Migration;
pub(crate) use self::stored::Body;
pub use self::stored::Stored;
pub(crate) use self::write_only::{write_only_paths, write_only_values};
use crate::{Converted, Error, ErrorKind, Result, Schema};

type StepFn = dyn Fn(&mut Migration) -> Result<()> + Send + Sync;

/// A resource type's schemas, oldest first, and the steps between them.
#[derive(Clone)]
pub struct Upgrader {
    oldest: Schema,
    /// Each step, with the schema that it leads to.
    steps: Vec<(Arc<StepFn>, Schema)>,
}

impl Upgrader {
    /// A chain that starts at `oldest`. With no step, it only prunes and conforms.
    pub fn new(oldest: &Schema) -> Self {
        Self { oldest: oldest.clone(), steps: Vec::new() }
    }

    /// Adds the next schema. `step` gets a tree of the schema before. After it, whatever `schema`
    /// lacks is pruned and whatever it adds is null, so the step need only move and compute.
    pub fn then(
        mut self,
        schema: &Schema,
        step: impl Fn(&mut Migration) -> Result<()> + Send + Sync + 'static,
    ) -> Self {
        self.steps.push((Arc::new(step), schema.clone()));
        self
    }

    /// `stored` in the newest schema, with its sensitive marks and what became of its values.
    /// Write-only values are nulled, and reported.
    ///
    /// # Errors
    ///
    /// If no schema has the stored version, the state cannot be read with that schema, or a
    /// step fails.
    pub fn upgrade(&self, stored: Stored<'_>) -> Result<Converted> {
        let version = stored.version();
        let found = self.schemas().enumerate().find(|(_, schema)| schema.version() == version);
        let Some((position, schema)) = found else { return Err(self.unsupported(version)) };
        let mut converted = stored.read(schema)?;
        for (step, schema) in &self.steps[position..] {
            let mut migration = Migration::new(converted).toward(schema);
            step(&mut migration)?;
            converted = migration.finish(schema)?;
        }
        Ok(write_only::cleared(converted))
    }

    fn schemas(&self) -> impl Iterator<Item = &Schema> {
        [&self.oldest].into_iter().chain(self.steps.iter().map(|(_, schema)| schema))
    }

    pub(crate) fn unsupported(&self, version: u64) -> Error {
        let message = match self.schemas().map(Schema::version).max() {
            Some(newest) if version > newest => {
                format!("schema version {version} is newer than {newest}, the newest supported")
            }
            _ => format!("there is no schema for version {version}"),
        };
        Error::new(ErrorKind::Version, message)
    }
}

impl fmt::Debug for Upgrader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.schemas().map(Schema::version)).finish()
    }
}

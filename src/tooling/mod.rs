//! Jobs on whole states and plans.
//!
//! | To | Call |
//! |---|---|
//! | list the Kubernetes objects | [`objects()`], [`objects_of`] |
//! | read one instance | [`read_object`], [`read_as`], [`read_state`], [`look_up`] |
//! | see what a plan does | [`read_change`], [`diff()`] |
//! | compare a state with the cluster | [`drift()`] |
//! | write YAML | [`export()`] |
//! | bring a state up to date | [`upgrade_file`], [`migrate()`], [`migrate_blocks`], [`migrate_manifests`] |
//!
//! The guide has a page on [reading](crate::guide::reading) and one on
//! [migrating](crate::guide::migrating).

mod changes;
mod diff;
mod drift;
#[expect(clippy::result_large_err, reason = "as for `objects`, whose notes it passes on")]
mod export;
mod lookup;
mod migrate;
#[expect(clippy::result_large_err, reason = "a note is about as large as the object beside it")]
mod objects;
mod read;

pub use self::changes::{ObjectChange, read_change};
pub use self::diff::diff;
pub use self::drift::{
    DriftOptions, DriftReport, DriftSummary, FailedExport, InstanceDrift, NotCompared, drift,
};
pub use self::export::{Export, Secrets, export};
pub use self::lookup::look_up;
pub use self::migrate::{Moves, Rename, migrate, migrate_blocks, migrate_manifests};
pub use self::objects::{objects, objects_of};
pub use self::read::{read_as, read_object, read_state};
#[doc(no_inline)]
pub use crate::hashicorp::{Content, Expanded, NoObject, upgrade_file};

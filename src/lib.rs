//! Kubernetes Services as Terraform state.

pub mod codec;
mod error;
pub mod mapping;
mod path;
pub mod plan;
mod report;
pub mod schema;
pub mod service;
mod state;
pub mod statefile;
#[cfg(feature = "proptest")]
pub mod strategies;
pub mod upgrade;
pub mod value;

pub use crate::error::{Error, ErrorKind, Result};
pub use crate::path::{Path, Spelling, Step, ToPath};
pub use crate::report::{Change, Diagnostic, Severity};
#[doc(inline)]
pub use crate::schema::Schema;
pub use crate::state::{Converted, State};
#[doc(inline)]
pub use crate::value::{Type, Value};

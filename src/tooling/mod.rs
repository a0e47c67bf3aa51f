//! Jobs on whole states and plans.

mod read;

pub use self::read::{read_as, read_object, read_state};
#[doc(no_inline)]
pub use crate::hashicorp::{Content, Expanded, NoObject, upgrade_file};

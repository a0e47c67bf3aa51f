//! A Service as others have stored it: HashiCorp's shapes, older versions and `kubernetes_manifest`.

mod drift;
pub mod dynamic;
mod instance;
mod shape;
mod upgrade;

pub use self::drift::drift;
pub use self::instance::read_instance;
pub use self::shape::Shape;
pub(super) use self::shape::{to_complete, to_configured_hashicorp};
pub(crate) use self::upgrade::manifest_as_hashicorp;
pub use self::upgrade::move_state;

//! A Service as others have stored it: HashiCorp's shapes, older versions and `kubernetes_manifest`.

mod drift;
pub mod dynamic;
mod hashicorp;
mod instance;
mod manifest_resource;
mod shape;
mod upgrade;

pub use self::drift::drift;
pub use self::instance::{read_instance, upgrade_file};
pub use self::shape::Shape;
pub(super) use self::shape::to_complete;
pub use self::upgrade::move_state;

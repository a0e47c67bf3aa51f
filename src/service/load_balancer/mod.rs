//! Load balancers: whether one is ready, how long to wait, and what to say when it does not come.

mod pending;
mod readiness;

pub use self::pending::{explain_pending, wait_timeout};
pub(super) use self::readiness::ingress_of;
pub use self::readiness::{Ingress, Readiness};

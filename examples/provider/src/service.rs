//! What `kubernetes_service_v1` has besides its kind: a data source, and a wait.

use k8s_openapi::api::core::v1::Service;
use k8s_tfstate::protocol::Resource;
pub use k8s_tfstate::service::TYPE_NAME;
use k8s_tfstate::service::{Shape, explain_pending};
use k8s_tfstate::{Diagnostic, Schema, State};

pub struct Data;

impl Resource for Data {
    fn type_name(&self) -> &str {
        TYPE_NAME
    }

    fn schema(&self) -> &Schema {
        Shape::CompleteData.schema()
    }
}

pub fn pending(live: &Service, planned: &State) -> Option<Diagnostic> {
    let waits = planned.get_bool("wait_for_load_balancer") != Ok(Some(false));
    explain_pending(live).filter(|_| waits)
}

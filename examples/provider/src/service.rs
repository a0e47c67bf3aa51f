//! `kubernetes_service_v1`, from the library's functions for Services.

use std::time::Duration;

use k8s_openapi::api::core::v1::Service;
use k8s_tfstate::plan::Plan;
use k8s_tfstate::protocol::Resource;
pub use k8s_tfstate::service::TYPE_NAME;
use k8s_tfstate::service::{self, After, Id, Shape};
use k8s_tfstate::upgrade::Stored;
use k8s_tfstate::{Converted, Diagnostic, Schema, State};
use serde_json::Value as Json;

use crate::failure::{Failure, Result};
use crate::lifecycle::Served;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(600);

pub struct Managed;

impl Resource for Managed {
    fn type_name(&self) -> &str {
        TYPE_NAME
    }

    fn schema(&self) -> &Schema {
        Shape::Complete.schema()
    }

    fn identity_schema(&self) -> Option<&Schema> {
        Some(Id::identity_schema())
    }

    fn identity(&self, state: &State) -> Option<State> {
        Id::of_state(state).ok().map(|id| id.to_identity())
    }

    fn validate(&self, config: &State) -> Vec<Diagnostic> {
        service::validate_config(config)
    }

    fn upgrade(&self, stored: Stored<'_>) -> k8s_tfstate::Result<Converted> {
        Shape::Complete.upgrade(stored)
    }

    /// Every version has the same attributes.
    fn upgrade_identity(&self, stored: Stored<'_>) -> k8s_tfstate::Result<Converted> {
        stored.read(Id::identity_schema())
    }

    fn move_state(&self, source_type: &str, stored: Stored<'_>) -> k8s_tfstate::Result<Converted> {
        service::move_state(source_type, stored)
    }

    fn plan(&self, prior: &State, config: &State, _private: &[u8]) -> k8s_tfstate::Result<Plan> {
        service::plan(prior, config)
    }
}

pub struct Data;

impl Resource for Data {
    fn type_name(&self) -> &str {
        TYPE_NAME
    }

    fn schema(&self) -> &Schema {
        Shape::CompleteData.schema()
    }
}

impl Served for Service {
    /// The library's reader, unlike k8s-openapi's, accepts every null that the server can send.
    fn parse(reply: &Json) -> Result<Self> {
        let other = || Failure::new("the server's reply is not a Service", "check its address");
        Ok(service::read_manifests(&reply.to_string()).pop().ok_or_else(other)??.service)
    }

    fn id_of(identity: &State) -> Result<Id> {
        Ok(Id::from_identity(identity)?)
    }

    fn request(planned: &State) -> Result<Self> {
        Ok(service::request(planned)?)
    }

    fn patch(prior: &State, planned: &State) -> Result<Json> {
        Ok(service::patch(prior, planned)?)
    }

    fn reconcile(&self, after: After<'_>) -> Result<State> {
        Ok(service::reconcile(self, after)?)
    }

    fn diagnose(status: &Json, planned: Option<&State>) -> Vec<Diagnostic> {
        service::diagnose_any(status, planned)
    }

    fn timeout(prior: &State, planned: &State) -> Result<Duration> {
        // A deadline holds for the API's calls too, so it is read as if there were a wait.
        let mut waiting = planned.clone();
        waiting.set("wait_for_load_balancer", true)?;
        Ok(service::wait_timeout(prior, &waiting)?.unwrap_or(DEFAULT_TIMEOUT))
    }

    fn pending(&self, planned: &State) -> Option<Diagnostic> {
        let waits = planned.get_bool("wait_for_load_balancer") != Ok(Some(false));
        service::explain_pending(self).filter(|_| waits)
    }
}

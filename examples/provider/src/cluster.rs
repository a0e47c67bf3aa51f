//! Calls to the API server.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use k8s_openapi::api::core::v1::Service;
use k8s_tfstate::State;
use k8s_tfstate::service::{self, Id};
use kube::api::{DeleteParams, GetParams, Patch, PatchParams, PostParams, Preconditions};
use kube::core::{Request, request};
use tokio::sync::OnceCell;

use crate::wire::{Failure, Result};

const FIELD_MANAGER: &str = "Terraform";
const POLL_INTERVAL: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct Cluster {
    client: OnceCell<kube::Client>,
    stopped: AtomicBool,
}

impl Cluster {
    pub async fn get(&self, id: &Id) -> Result<Option<Service>> {
        found(self.send(services(&id.namespace).get(checked(id)?, &GetParams::default())).await?)?
            .map(parse)
            .transpose()
    }

    pub async fn create(&self, planned: &State) -> Result<Service> {
        let service = service::request(planned)?;
        let params =
            PostParams { field_manager: Some(FIELD_MANAGER.into()), ..PostParams::default() };
        let body = serde_json::to_vec(&service).map_err(unsent)?;
        let request = services(service.metadata.namespace.as_deref().unwrap_or_default())
            .create(&params, body);
        parse(self.send(request).await?.map_err(|error| refusal(&error, Some(planned)))?)
    }

    pub async fn update(&self, prior: &State, planned: &State) -> Result<Service> {
        let (id, mut patch) = (Id::of_state(prior)?, service::patch(prior, planned)?);
        // The server then refuses if another Service has taken the name since the plan.
        if let Some(uid) = uid(prior)? {
            patch["metadata"]["uid"] = uid.into();
        }
        let params =
            PatchParams { field_manager: Some(FIELD_MANAGER.into()), ..PatchParams::default() };
        let request = services(&id.namespace).patch(checked(&id)?, &params, &Patch::Merge(patch));
        parse(self.send(request).await?.map_err(|error| refusal(&error, Some(planned)))?)
    }

    /// Deletes that very Service. One that is gone, or has been replaced, needs nothing.
    pub async fn delete(&self, prior: &State) -> Result<()> {
        let (id, uid) = (Id::of_state(prior)?, uid(prior)?.map(str::to_owned));
        let params =
            DeleteParams::default().preconditions(Preconditions { uid, resource_version: None });
        match self.send(services(&id.namespace).delete(checked(&id)?, &params)).await? {
            Err(kube::Error::Api(status)) if status.is_conflict() => Ok(()),
            reply => found(reply).map(drop),
        }
    }

    /// Sleeps before the next look. False once `timeout` has passed since `start`, or on Ctrl-C.
    pub async fn pause(&self, start: Instant, timeout: Duration) -> bool {
        let left = timeout.saturating_sub(start.elapsed());
        tokio::time::sleep(left.min(POLL_INTERVAL)).await;
        !left.is_zero() && !self.stopped.load(Ordering::Relaxed)
    }

    pub fn stop_waiting(&self) {
        self.stopped.store(true, Ordering::Relaxed);
    }

    async fn send(
        &self,
        request: std::result::Result<http::Request<Vec<u8>>, request::Error>,
    ) -> Result<kube::Result<String>> {
        let client = self.client.get_or_try_init(kube::Client::try_default).await;
        let client = client.map_err(|error| Failure::new(error.to_string(), "set KUBECONFIG"))?;
        Ok(client.request_text(request.map_err(unsent)?).await)
    }
}

pub fn uid(state: &State) -> Result<Option<&str>> {
    Ok(state.get_str("metadata.uid")?.filter(|uid| !uid.is_empty()))
}

fn services(namespace: &str) -> Request {
    Request::new(format!("/api/v1/namespaces/{namespace}/services"))
}

/// The name, once the id is known to be safe in a URL.
fn checked(id: &Id) -> Result<&str> {
    id.to_string().parse::<Id>()?;
    Ok(&id.name)
}

/// The library's reader, unlike k8s-openapi's, accepts every null that the server can send.
fn parse(reply: String) -> Result<Service> {
    let manifest = service::read_manifests(&reply)
        .pop()
        .ok_or_else(|| Failure::new("the server's reply is not a Service", ""))?;
    Ok(manifest?.service)
}

fn found(reply: kube::Result<String>) -> Result<Option<String>> {
    match reply {
        Err(kube::Error::Api(status)) if status.is_not_found() => Ok(None),
        reply => reply.map(Some).map_err(|error| refusal(&error, None)),
    }
}

fn refusal(error: &kube::Error, planned: Option<&State>) -> Failure {
    match error {
        kube::Error::Api(status) => Failure(service::diagnose_any(status, planned)),
        other => {
            Failure::new(other.to_string(), "check that the cluster in KUBECONFIG can be reached")
        }
    }
}

fn unsent(error: impl ToString) -> Failure {
    Failure::new(error.to_string(), "")
}

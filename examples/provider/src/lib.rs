//! A provider for Kubernetes. It holds transport and API calls only: every decision about values
//! is made by `k8s-tfstate`.

mod api;
mod cluster;
mod failure;
mod gateway;
mod ingress;
mod kubeconfig;
mod lifecycle;
mod service;
mod session;
pub mod transport;

use k8s_tfstate::Result;
use k8s_tfstate::protocol::{Call, Provider, Request};
use k8s_tfstate::resource::Served;
use k8s_tfstate::service::ServiceKind;

use self::cluster::Cluster;
use self::failure::Failure;
use self::ingress::IngressKind;
use self::session::Session;
use self::transport::Plugin;

/// The provider's types, and its connection to a cluster.
pub struct Kubernetes {
    types: Provider,
    cluster: Cluster,
}

impl Kubernetes {
    pub fn new() -> Result<Self> {
        let types = Provider::new(&kubeconfig::schema())?
            .resource(Served::<ServiceKind>::new(service::TYPE_NAME))?
            .resource(Served::<IngressKind>::new(ingress::TYPE_NAME))?
            .resource(gateway::Gateways)?
            .data_source(service::Data)?;
        Ok(Self { types, cluster: Cluster::default() })
    }
}

impl Plugin for Kubernetes {
    async fn call(&self, method: &str, message: &[u8]) -> Result<Vec<u8>> {
        let (request, reply) = match self.types.call(method, message)? {
            Call::Answered(bytes) => return Ok(bytes),
            Call::Pending(request, reply) => (request, reply),
        };
        let mut session = Session::new(&self.cluster);
        match (request, reply.type_name()) {
            (Request::Configure { config }, _) => self.cluster.configure(config),
            (Request::Stop, _) => self.cluster.stop(),
            (request, type_name) => {
                if let Err(Failure(found)) = serve(&mut session, request, type_name).await {
                    session.diagnostics.extend(found);
                }
            }
        }
        Ok(reply.encode(session.state, &session.diagnostics))
    }
}

async fn serve(
    session: &mut Session<'_>,
    request: Request,
    type_name: Option<&str>,
) -> failure::Result<()> {
    match type_name {
        Some(service::TYPE_NAME) => {
            lifecycle::serve::<ServiceKind>(session, request, service::pending).await
        }
        Some(ingress::TYPE_NAME) => {
            lifecycle::serve::<IngressKind>(session, request, ingress::pending).await
        }
        Some(gateway::TYPE_NAME) => gateway::serve(session, request).await,
        // The reply reports that there is no state.
        _ => Ok(()),
    }
}

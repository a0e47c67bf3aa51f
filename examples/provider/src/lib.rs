//! A provider for `kubernetes_service_v1`. It holds transport and API calls only: every decision
//! about values is made by `k8s-tfstate`.

mod cluster;
pub mod proto;
mod resource;
mod schema;
pub mod transport;
pub mod wire;

use bytes::Bytes;
use prost::Message;
use tonic::Status;

use self::cluster::Cluster;
use self::proto::{Empty, Validated};
use self::wire::Reply;

/// The provider, with its connection to the cluster in `KUBECONFIG`.
#[derive(Default)]
pub struct Provider {
    cluster: Cluster,
}

impl Provider {
    /// Answers one call of plugin protocol 6.
    pub async fn call(&self, method: &str, request: Bytes) -> Result<Vec<u8>, Status> {
        let cluster = &self.cluster;
        Ok(match method {
            "GetProviderSchema" => schema::provider().encode_to_vec(),
            "GetResourceIdentitySchemas" => schema::identities().encode_to_vec(),
            "ValidateProviderConfig" | "ValidateDataResourceConfig" | "ConfigureProvider" => {
                Validated::default().encode_to_vec()
            }
            "ValidateResourceConfig" => reply(resource::validate(&decode(request)?)),
            "UpgradeResourceState" => reply(resource::upgrade(&decode(request)?)),
            "UpgradeResourceIdentity" => reply(resource::upgrade_identity(&decode(request)?)),
            "MoveResourceState" => reply(resource::move_in(&decode(request)?)),
            "PlanResourceChange" => reply(resource::plan(decode(request)?)),
            "ApplyResourceChange" => {
                resource::apply(cluster, decode(request)?).await.encode_to_vec()
            }
            "ReadResource" => reply(resource::refresh(cluster, decode(request)?).await),
            "ImportResourceState" => reply(resource::import(cluster, decode(request)?).await),
            "ReadDataSource" => reply(resource::read_data(cluster, decode(request)?).await),
            "StopProvider" => {
                cluster.stop_waiting();
                Empty {}.encode_to_vec()
            }
            other => return Err(Status::unimplemented(other)),
        })
    }
}

fn decode<T: Message + Default>(request: Bytes) -> Result<T, Status> {
    T::decode(request).map_err(|error| Status::invalid_argument(error.to_string()))
}

fn reply<T: Reply>(outcome: wire::Result<T>) -> Vec<u8> {
    outcome.unwrap_or_else(|failure| T::default().failed(&failure)).encode_to_vec()
}

//! `kubernetes_gateway`: a resource of our own, with a Service in it.
//!
//! It stands for a proxy: the Service leads to its pods, and a Secret of the same name holds the
//! settings that they read.

mod lifecycle;
mod secret;

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::sync::LazyLock;

use k8s_openapi::api::core::v1::Service;
use k8s_tfstate::mapping::{
    MapOf, Mapping, OmitEmpty, One, Optional, Parsed, Scalar, SetOf, field,
};
use k8s_tfstate::protocol::Resource;
use k8s_tfstate::resource::embed;
use k8s_tfstate::service::ServiceKind;
use k8s_tfstate::{Diagnostic, Schema, State};
use serde::{Deserialize, Serialize};

pub use self::lifecycle::serve;

pub const TYPE_NAME: &str = "kubernetes_gateway";

/// With serde, it is the proxy's settings file.
#[derive(Clone, Default, Deserialize, Serialize)]
struct Gateway {
    #[serde(skip)]
    service: Service,
    #[serde(skip)]
    token: String,
    idle_seconds: u32,
    routes: Option<BTreeMap<String, Route>>,
    clients: Option<Vec<Client>>,
}

#[derive(Clone, Default, Deserialize, Serialize)]
struct Route {
    upstream: String,
    retries: u8,
}

#[derive(Clone, Default, Deserialize, Serialize)]
struct Client {
    name: String,
    address: Option<IpAddr>,
    requests_per_second: u32,
}

static MAPPING: LazyLock<Mapping<Gateway>> = LazyLock::new(|| {
    let route = Mapping::new([
        field!(Route.upstream, "upstream", Scalar).describe("The host that gets the request."),
        field!(Route.retries, "retries", Scalar).default_value(2),
    ]);
    let client = Mapping::new([
        field!(Client.name, "name", Scalar),
        field!(Client.address, "address", Optional(Parsed)).describe("Any, if unset."),
        field!(Client.requests_per_second, "requests_per_second", Scalar).default_value(100),
    ]);
    Mapping::new([
        field!(Gateway.service, "service", One(embed::<ServiceKind>()))
            .block()
            .describe("The Service that leads to the proxy, written as a `kubernetes_service_v1`."),
        field!(Gateway.token, "token", Scalar).sensitive().describe("What clients must present."),
        field!(Gateway.idle_seconds, "idle_seconds", Scalar)
            .default_value(60)
            .describe("How long an idle connection stays open."),
        field!(Gateway.routes, "routes", OmitEmpty(MapOf(route)))
            .describe("Where requests go, by the start of their path."),
        field!(Gateway.clients, "client", OmitEmpty(SetOf(client)))
            .block()
            .describe("Who may connect."),
    ])
});

/// The schema's facts are all that planning needs, so there is no `plan` here.
pub struct Gateways;

impl Resource for Gateways {
    fn type_name(&self) -> &str {
        TYPE_NAME
    }

    fn schema(&self) -> &Schema {
        MAPPING.schema()
    }

    fn validate(&self, config: &State) -> Vec<Diagnostic> {
        MAPPING.validate(config)
    }
}

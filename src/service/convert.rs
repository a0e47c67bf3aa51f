//! A Service to its state and back, and the paths of one to those of the other.

use k8s_openapi::api::core::v1::{Service, ServiceSpec};
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;

use super::Shape;
use super::stored::to_complete;
use super::table::service_mapping;
use crate::mapping::Tidy;
use crate::{Path, Result, State, ToPath, object};

/// The state of a Service, in the [complete](Shape::Complete) shape.
///
/// ```
/// use k8s_openapi::api::core::v1::Service;
/// use k8s_tfstate::service;
///
/// let web: Service = serde_json::from_str(r#"{"spec": {"ports": [{"port": 80}]}}"#)?;
/// let state = service::flatten(&web);
/// assert_eq!(state.get_i64("spec.0.port.0.port")?, Some(80));
/// assert_eq!(service::expand(&state)?, web);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn flatten(service: &Service) -> State {
    service_mapping().flatten(service)
}

/// The Service that a state of any [`Shape`] describes, with sensitive values in the clear. It is
/// always [normalized](normalize). [`flatten`] has an example.
///
/// # Errors
///
/// If a value is unknown or out of range, a required one is null, or a block that holds one item
/// has several. [`expand_partial`] reads past unknowns.
pub fn expand(state: &State) -> Result<Service> {
    service_mapping().expand(&*to_complete(state)?)
}

/// As much of a Service as a plan or configuration knows.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Partial {
    /// The Service without its unknown values, and with sensitive ones in the clear. Where
    /// k8s-openapi needs a value, such as a port's number, an unknown one is zero.
    pub service: Service,
    /// The state paths of the unknown values.
    pub unknown: Vec<Path>,
}

/// Like [`expand`], but lists unknown values instead of refusing them.
///
/// ```
/// use k8s_tfstate::{Value, service};
///
/// let mut planned = service::flatten(&Default::default());
/// planned.set("spec.cluster_ip", Value::UNKNOWN)?;
/// let partial = service::expand_partial(&planned)?;
/// assert_eq!(partial.service.spec.unwrap().cluster_ip, None);
/// assert_eq!(partial.unknown[0].to_string(), "spec[0].cluster_ip");
/// # Ok::<(), k8s_tfstate::Error>(())
/// ```
///
/// # Errors
///
/// As [`expand`], unknowns aside.
pub fn expand_partial(state: &State) -> Result<Partial> {
    let partial = service_mapping().expand_partial(&*to_complete(state)?)?;
    Ok(Partial { service: partial.known, unknown: partial.unknown })
}

/// What a Service looks like after a round trip: `expand(flatten(s)) == normalize(s)`.
///
/// 1. `managedFields` and `selfLink` are dropped.
/// 2. Empty is absent wherever the API server cannot tell them apart. The
///    [attribute reference](crate::guide::attributes) says for each field whether its zero is unset.
/// 3. `externalIPs` and `loadBalancerSourceRanges` are sets: sorted, and without repeats.
/// 4. A `targetPort` string that is a number, such as `"080"`, becomes that number.
pub fn normalize(service: &Service) -> Service {
    let mut service = service.clone();
    service.metadata.managed_fields = None;
    service.metadata.self_link = None;
    if let Some(spec) = &mut service.spec {
        for set in
            [&mut spec.external_ips, &mut spec.load_balancer_source_ranges].into_iter().flatten()
        {
            set.sort_unstable();
            set.dedup();
        }
        read_numeric_targets(spec);
    }
    service_mapping().tidy(&mut service, Tidy::DropZeros);
    service
}

pub(super) fn read_numeric_targets(spec: &mut ServiceSpec) {
    for port in spec.ports.iter_mut().flatten() {
        if let Some(IntOrString::String(text)) = &port.target_port
            && let Ok(number) = text.parse()
        {
            port.target_port = Some(IntOrString::Int(number));
        }
    }
}

/// The API field that a state path, strict or not, refers to.
///
/// ```
/// use k8s_tfstate::service::{from_api_path, to_api_path};
///
/// assert_eq!(to_api_path("spec[0].port[1].node_port")?.to_string(), "spec.ports[1].nodePort");
/// assert_eq!(from_api_path("spec.ports[1].nodePort")?.to_string(), "spec[0].port[1].node_port");
/// # Ok::<(), k8s_tfstate::Error>(())
/// ```
///
/// # Errors
///
/// As [`object::to_api_path`].
pub fn to_api_path(path: impl ToPath) -> Result<Path> {
    object::to_api_path(Shape::Complete.schema(), path)
}

/// The strict state path of an API field, also as the server's errors spell it.
///
/// # Errors
///
/// As [`object::from_api_path`].
pub fn from_api_path(field: &str) -> Result<Path> {
    object::from_api_path(Shape::Complete.schema(), field)
}

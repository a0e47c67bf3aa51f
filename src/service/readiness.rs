use k8s_openapi::api::core::v1::{LoadBalancerIngress, Service};

use super::expand_partial;
use super::spec::{SpecExt, list, text};
use crate::{Result, State};

/// Whether a Service's load balancer can be reached yet.
///
/// ```
/// use k8s_tfstate::service::Readiness;
///
/// let service = serde_json::from_str(r#"{
///     "spec": {"type": "LoadBalancer"},
///     "status": {"loadBalancer": {"ingress": [{"ip": "", "hostname": "lb.example.test"}]}}
/// }"#)?;
/// let Readiness::Ready(ingress) = Readiness::of(&service) else { panic!() };
/// assert_eq!(ingress[0].address(), "lb.example.test");
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub enum Readiness {
    /// The Service is not of type `LoadBalancer`.
    NotApplicable,
    /// There is no status to go by, as in a manifest or a plan.
    NotRead,
    /// The load balancer has no address yet.
    Pending,
    /// The load balancer has these addresses, of which there is at least one.
    Ready(Vec<Ingress>),
}

/// Where a load balancer answers: at an IP, a host name or both.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Ingress {
    /// The IP address.
    pub ip: Option<String>,
    /// The host name.
    pub hostname: Option<String>,
    /// `VIP` or `Proxy`.
    pub ip_mode: Option<String>,
}

impl Readiness {
    /// The readiness of a Service.
    pub fn of(service: &Service) -> Self {
        if !service.spec.as_ref().is_some_and(SpecExt::is_load_balancer) {
            return Self::NotApplicable;
        }
        if service.status.is_none() {
            return Self::NotRead;
        }
        let ready: Vec<_> = ingress_of(service).iter().filter_map(Ingress::new).collect();
        if ready.is_empty() { Self::Pending } else { Self::Ready(ready) }
    }

    /// The readiness of a state of any shape. An unknown type or status is not read yet.
    ///
    /// # Errors
    ///
    /// As [`expand_partial`].
    pub fn of_state(state: &State) -> Result<Self> {
        let partial = expand_partial(state)?;
        let unknown = |name| partial.unknown.iter().any(|path| path.names().next() == Some(name));
        Ok(match Self::of(&partial.service) {
            Self::NotApplicable if state.get("spec.type").is_ok_and(|value| value.is_unknown()) => {
                Self::NotRead
            }
            Self::Pending if unknown("status") => Self::NotRead,
            readiness => readiness,
        })
    }
}

impl Ingress {
    /// The IP if there is one, and otherwise the host name.
    pub fn address(&self) -> &str {
        self.ip.as_deref().or(self.hostname.as_deref()).unwrap_or_default()
    }

    fn new(ingress: &LoadBalancerIngress) -> Option<Self> {
        let [ip, hostname, ip_mode] = [&ingress.ip, &ingress.hostname, &ingress.ip_mode]
            .map(|field| text(field).map(str::to_owned));
        (ip.is_some() || hostname.is_some()).then_some(Self { ip, hostname, ip_mode })
    }
}

pub(super) fn ingress_of(service: &Service) -> &[LoadBalancerIngress] {
    let load_balancer = service.status.as_ref().and_then(|status| status.load_balancer.as_ref());
    load_balancer.map_or(&[], |load_balancer| list(&load_balancer.ingress))
}

//! What the API server fills in and drops on create.

use k8s_openapi::api::core::v1::{
    ClientIPConfig, Service, ServicePort, ServiceSpec, SessionAffinityConfig,
};
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;

use super::id::DEFAULT_NAMESPACE;
use super::spec::{SpecExt, list, text};
use super::{ip, normalize};

pub(super) const DEFAULT_AFFINITY_SECONDS: i32 = 10_800;

/// The Service as the server would create it, apart from what it allocates or what depends on
/// the cluster: a generated name, uid, timestamps, cluster IPs, their families and node ports.
///
/// ```
/// use k8s_tfstate::service::{flatten, with_defaults};
///
/// let service = serde_json::from_str(r#"{"spec": {"ports": [{"port": 80}]}}"#)?;
/// let state = flatten(&with_defaults(&service));
/// assert_eq!(state.get_str("spec.type")?, Some("ClusterIP"));
/// assert_eq!(state.get_str("spec.port[0].target_port")?, Some("80"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn with_defaults(service: &Service) -> Service {
    let mut service = service.clone();
    normalize::drop_empty(&mut service);
    apply(&mut service);
    let status = service.status.insert(Default::default());
    status.load_balancer = Some(Default::default());
    service
}

/// Defaults the metadata and spec of a Service that has no empty values left.
pub(super) fn apply(service: &mut Service) {
    fill(&mut service.metadata.namespace, DEFAULT_NAMESPACE);
    apply_to_spec(service.spec.get_or_insert_default());
}

pub(super) fn apply_to_spec(spec: &mut ServiceSpec) {
    apply_to_request(spec);
    if spec.is_external_name() {
        spec.internal_traffic_policy = None;
    } else {
        default_policy(spec);
        default_families(spec);
    }
}

/// The part that happens before validation.
pub(super) fn apply_to_request(spec: &mut ServiceSpec) {
    fill(&mut spec.type_, "ClusterIP");
    fill(&mut spec.session_affinity, "None");
    match text(&spec.session_affinity) {
        Some("None") => spec.session_affinity_config = None,
        Some("ClientIP") if affinity_seconds(spec).is_none() => {
            let client_ip =
                Some(ClientIPConfig { timeout_seconds: Some(DEFAULT_AFFINITY_SECONDS) });
            spec.session_affinity_config = Some(SessionAffinityConfig { client_ip });
        }
        _ => {}
    }
    spec.ports.iter_mut().flatten().for_each(default_port);
    if spec.is_reachable_from_outside() {
        fill(&mut spec.external_traffic_policy, "Cluster");
    }
    if spec.has_node_ports() || spec.service_type() == "ClusterIP" {
        fill(&mut spec.internal_traffic_policy, "Cluster");
    }
    if spec.is_load_balancer() {
        spec.allocate_load_balancer_node_ports.get_or_insert(true);
    }
    if spec.cluster_ips.is_none() {
        spec.cluster_ips = spec.cluster_ip.clone().map(|ip| vec![ip]);
    }
}

pub(super) fn default_port(port: &mut ServicePort) {
    fill(&mut port.protocol, "TCP");
    port.target_port.get_or_insert(IntOrString::Int(port.port));
}

pub(super) fn default_policy(spec: &mut ServiceSpec) {
    let policy =
        if spec.is_headless() && !spec.has_selector() { "RequireDualStack" } else { "SingleStack" };
    fill(&mut spec.ip_family_policy, policy);
}

/// Adds the families that follow from the addresses and the policy.
pub(super) fn default_families(spec: &mut ServiceSpec) {
    let known = list(&spec.ip_families).len();
    for family in
        list(&spec.cluster_ips).iter().skip(known).map_while(|address| ip::family(address))
    {
        spec.ip_families.get_or_insert_default().push(family.to_owned());
    }
    if family_count(spec) == Some(2)
        && let Some(families) = &mut spec.ip_families
        && let [first] = &families[..]
    {
        families.push(if first == "IPv4" { "IPv6" } else { "IPv4" }.to_owned());
    }
}

/// How many IP families the Service gets, unless that depends on the cluster.
pub(super) fn family_count(spec: &ServiceSpec) -> Option<usize> {
    match text(&spec.ip_family_policy) {
        Some("RequireDualStack") => Some(2),
        Some("PreferDualStack") => (list(&spec.ip_families).len() == 2
            || spec.is_headless() && !spec.has_selector())
        .then_some(2),
        _ => Some(1),
    }
}

pub(super) fn affinity_seconds(spec: &ServiceSpec) -> Option<i32> {
    spec.session_affinity_config.as_ref()?.client_ip.as_ref()?.timeout_seconds
}

fn fill(field: &mut Option<String>, default: &str) {
    field.get_or_insert_with(|| default.to_owned());
}

//! The defaults that depend on other fields. Those that do not are in the table.

use k8s_openapi::api::core::v1::{
    ClientIPConfig, Service, ServicePort, ServiceSpec, SessionAffinityConfig,
};
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;

use super::questions::SpecExt;
use crate::mapping::Tidy;
use crate::object::{ip, list, text};
use crate::resource;
use crate::service::ServiceKind;
use crate::service::table::{DEFAULT_AFFINITY_SECONDS, service_mapping, spec_table};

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
    service_mapping().tidy(&mut service, Tidy::DropZeros);
    resource::fill_defaults::<ServiceKind>(&mut service);
    // Create ignores the status that it is sent.
    service.status.insert(Default::default()).load_balancer = Some(Default::default());
    service
}

/// Gives every default to a spec that has no zeros left.
pub(crate) fn fill(spec: &mut ServiceSpec) {
    spec_table().tidy(spec, Tidy::FillDefaults);
    fill_after_table(spec);
}

/// Gives the other defaults to a spec that has those of the table.
pub(crate) fn fill_after_table(spec: &mut ServiceSpec) {
    fill_by_type_and_affinity(spec);
    if spec.is_external_name() {
        // It has no endpoints to choose among, and the server drops the policy.
        spec.internal_traffic_policy = None;
    } else {
        fill_family_policy(spec);
        fill_families(spec);
    }
}

/// The defaults that the server fills in before it validates a request.
pub(crate) fn fill_before_validation(spec: &mut ServiceSpec) {
    spec_table().tidy(spec, Tidy::FillDefaults);
    fill_by_type_and_affinity(spec);
}

fn fill_by_type_and_affinity(spec: &mut ServiceSpec) {
    match text(&spec.session_affinity) {
        Some("None") => spec.session_affinity_config = None,
        Some("ClientIP") if spec.affinity_seconds().is_none() => {
            let client_ip =
                Some(ClientIPConfig { timeout_seconds: Some(DEFAULT_AFFINITY_SECONDS) });
            spec.session_affinity_config = Some(SessionAffinityConfig { client_ip });
        }
        _ => {}
    }
    spec.ports.iter_mut().flatten().for_each(fill_target_port);
    if spec.is_reachable_from_outside() {
        spec.external_traffic_policy.get_or_insert_with(|| "Cluster".into());
    }
    if spec.has_node_ports() || spec.service_type() == "ClusterIP" {
        spec.internal_traffic_policy.get_or_insert_with(|| "Cluster".into());
    }
    if spec.is_load_balancer() {
        spec.allocate_load_balancer_node_ports.get_or_insert(true);
    }
    // Clients from before dual-stack give only `clusterIP`.
    if spec.cluster_ips.is_none() {
        spec.cluster_ips = spec.cluster_ip.clone().map(|ip| vec![ip]);
    }
}

fn fill_target_port(port: &mut ServicePort) {
    port.target_port.get_or_insert(IntOrString::Int(port.port));
}

pub(crate) fn fill_family_policy(spec: &mut ServiceSpec) {
    // Such a Service has no address of its own, and its endpoints may be of either family.
    let policy =
        if spec.is_headless() && !spec.has_selector() { "RequireDualStack" } else { "SingleStack" };
    spec.ip_family_policy.get_or_insert_with(|| policy.into());
}

/// Adds the families that follow from the addresses and the policy.
pub(super) fn fill_families(spec: &mut ServiceSpec) {
    let addresses_without_family =
        list(&spec.cluster_ips).iter().skip(list(&spec.ip_families).len());
    for family in addresses_without_family.map_while(|address| ip::family(address)) {
        spec.ip_families.get_or_insert_default().push(family.to_owned());
    }
    if family_count(spec) == Some(2)
        && let Some(families) = &mut spec.ip_families
        && let [first] = &families[..]
    {
        let other = if first == "IPv4" { "IPv6" } else { "IPv4" };
        families.push(other.to_owned());
    }
}

/// How many IP families the Service gets, unless that depends on the cluster.
pub(super) fn family_count(spec: &ServiceSpec) -> Option<usize> {
    match text(&spec.ip_family_policy) {
        Some("RequireDualStack") => Some(2),
        Some("PreferDualStack") => {
            let needs_no_address = spec.is_headless() && !spec.has_selector();
            (needs_no_address || list(&spec.ip_families).len() == 2).then_some(2)
        }
        _ => Some(1),
    }
}

/// Unsets the block that the server adds for `ClientIP` affinity.
pub(crate) fn omit_default_affinity(spec: &mut ServiceSpec) {
    if spec.affinity_seconds() == Some(DEFAULT_AFFINITY_SECONDS) {
        spec.session_affinity_config = None;
    }
}

//! What an update keeps, clears and may not change.

use std::collections::{HashMap, HashSet};

use k8s_openapi::api::core::v1::{Service, ServiceSpec};

use super::findings::{Findings, in_metadata, in_spec};
use crate::service::spec::{SpecExt, list, text};
use crate::service::{defaults, normalize};

/// The attributes of the spec that differ although the server lets no update change them, each
/// with the rule. A value that either side leaves unset is no difference, unless its absence is.
pub(in crate::service) fn immutable_changes(
    old: &ServiceSpec,
    new: &ServiceSpec,
) -> Vec<(&'static str, &'static str)> {
    fn differ<T: PartialEq>(old: Option<T>, new: Option<T>) -> bool {
        old.zip(new).is_some_and(|(old, new)| old != new)
    }
    let has_addresses = !old.is_external_name() && !new.is_external_name();
    let differ_at = |index, old, new| differ(list::<String>(old).get(index), list(new).get(index));
    [
        (
            has_addresses && (differ(text(&old.cluster_ip), text(&new.cluster_ip)) || old.is_headless() && !new.is_headless()),
            ("cluster_ip", "the first of the cluster_ips cannot change, nor can a Service become or stop being headless"),
        ),
        (has_addresses && differ_at(1, &old.cluster_ips, &new.cluster_ips), ("cluster_ips", "an address cannot change")),
        (
            has_addresses && !old.is_headless() && !new.is_headless() && differ_at(0, &old.ip_families, &new.ip_families),
            ("ip_families", "the first IP family cannot change"),
        ),
        (
            old.needs_health_check() && new.needs_health_check() && differ(old.health_check_node_port, new.health_check_node_port),
            ("health_check_node_port", "it cannot change while it is in use"),
        ),
        (
            old.is_load_balancer() && new.is_load_balancer() && old.load_balancer_class != new.load_balancer_class,
            ("load_balancer_class", "it cannot be set, changed or removed while the type stays LoadBalancer"),
        ),
    ]
    .into_iter()
    .filter_map(|(changed, rule)| changed.then_some(rule))
    .collect()
}

/// Reports what may not change, and returns `new` as the server goes on to validate it.
pub(super) fn check(findings: &mut Findings<'_>, old: &Service, new: &Service) -> Service {
    let (old, mut new) = (defaults::with_defaults(old), new.clone());
    normalize::drop_empty(&mut new);
    let (was, now) = (&old.metadata, &new.metadata);
    for (name, was, now) in [
        ("name", &was.name, &now.name),
        ("namespace", &was.namespace, &now.namespace),
        ("uid", &was.uid, &now.uid),
    ] {
        if was.is_some() && now.is_some() && was != now {
            findings.error(in_metadata(name), "it cannot change", "replace the Service");
        }
    }

    let (old, spec) = (old.spec.unwrap_or_default(), new.spec.get_or_insert_default());
    // A client that knows only `clusterIP` leaves the list as it was.
    if spec.cluster_ips == old.cluster_ips
        && spec.cluster_ip != old.cluster_ip
        && spec.is_external_name()
    {
        spec.cluster_ips = None;
    }
    if spec.cluster_ips.is_none() && spec.cluster_ip == old.cluster_ip {
        spec.cluster_ips.clone_from(&old.cluster_ips);
    }
    keep_allocated(&old, spec);
    release_second_family(findings, &old, spec);
    clear_unneeded(&old, spec);
    for (name, rule) in immutable_changes(&old, spec) {
        findings.error(in_spec(name), rule, "keep the old value, or replace the Service");
    }
    new
}

fn keep_allocated(old: &ServiceSpec, new: &mut ServiceSpec) {
    if !old.is_external_name() && !new.is_external_name() {
        new.cluster_ip = new.cluster_ip.take().or_else(|| old.cluster_ip.clone());
        if new.cluster_ips.is_none() && new.cluster_ip == old.cluster_ip {
            new.cluster_ips.clone_from(&old.cluster_ips);
        }
        new.ip_family_policy = new.ip_family_policy.take().or_else(|| old.ip_family_policy.clone());
    }
    if old.needs_health_check() && new.needs_health_check() {
        new.health_check_node_port = new.health_check_node_port.or(old.health_check_node_port);
    }
    if old.has_node_ports() && new.allocates_node_ports() {
        let used: HashSet<_> = new.port_list().iter().filter_map(|port| port.node_port).collect();
        let by_name: HashMap<_, _> =
            old.port_list().iter().map(|port| (&port.name, port.node_port)).collect();
        for port in new.ports.iter_mut().flatten().filter(|port| port.node_port.is_none()) {
            port.node_port =
                by_name.get(&port.name).copied().flatten().filter(|kept| !used.contains(kept));
        }
    }
}

fn release_second_family(findings: &mut Findings<'_>, old: &ServiceSpec, new: &mut ServiceSpec) {
    if new.is_external_name() {
        return;
    }
    let single = text(&new.ip_family_policy) == Some("SingleStack");
    for (old, new) in
        [(&old.cluster_ips, &mut new.cluster_ips), (&old.ip_families, &mut new.ip_families)]
    {
        match new {
            Some(new) if single && list(old) == &new[..] => new.truncate(1),
            Some(new) if !single && new.len() < list(old).len() => {
                findings.error(
                    in_spec("ip_family_policy"),
                    "the second IP family is being given up",
                    "set it to SingleStack",
                );
            }
            _ => {}
        }
    }
}

fn clear_unneeded(old: &ServiceSpec, new: &mut ServiceSpec) {
    fn clear<T: PartialEq>(old: &Option<T>, new: &mut Option<T>) {
        new.take_if(|new| old.as_ref() == Some(new));
    }
    if !old.is_external_name() && new.is_external_name() {
        if new.cluster_ips == old.cluster_ips {
            (new.cluster_ip, new.cluster_ips) = (None, None);
        }
        clear(&old.ip_families, &mut new.ip_families);
        clear(&old.ip_family_policy, &mut new.ip_family_policy);
    }
    let node_ports = |spec: &ServiceSpec| {
        spec.port_list().iter().filter_map(|port| port.node_port).collect::<HashSet<_>>()
    };
    if old.has_node_ports() && !new.has_node_ports() && node_ports(new).is_subset(&node_ports(old))
    {
        new.ports.iter_mut().flatten().for_each(|port| port.node_port = None);
    }
    if old.is_load_balancer() && !new.is_load_balancer() {
        clear(&old.allocate_load_balancer_node_ports, &mut new.allocate_load_balancer_node_ports);
        clear(&old.load_balancer_class, &mut new.load_balancer_class);
    }
    if old.needs_health_check() && !new.needs_health_check() {
        clear(&old.health_check_node_port, &mut new.health_check_node_port);
    }
    if old.is_reachable_from_outside() && !new.is_reachable_from_outside() {
        clear(&old.external_traffic_policy, &mut new.external_traffic_policy);
    }
}

//! Which allocated values a Service keeps, and which the server has yet to choose.

use std::collections::HashSet;

use k8s_openapi::api::core::v1::{Service, ServicePort, ServiceSpec};

use super::is_unknown;
use crate::Path;
use crate::path::path;
use crate::plan::pair_by;
use crate::service::defaults::{default_families, family_count};
use crate::service::spec::{SpecExt, list};

/// The attributes of the spec whose value follows from another's, and so waits for it.
const DEPENDENTS: [(&str, &[&str]); 7] = [
    (
        "type",
        &[
            "allocate_load_balancer_node_ports",
            "cluster_ip",
            "cluster_ips",
            "external_traffic_policy",
            "health_check_node_port",
            "internal_traffic_policy",
            "ip_families",
            "ip_family_policy",
            "load_balancer_class",
        ],
    ),
    ("cluster_ip", &["cluster_ips", "ip_families", "ip_family_policy"]),
    ("cluster_ips", &["ip_families"]),
    ("ip_families", &["cluster_ips"]),
    ("ip_family_policy", &["cluster_ips", "ip_families"]),
    ("external_ips", &["external_traffic_policy"]),
    ("external_traffic_policy", &["health_check_node_port"]),
];

pub(in crate::service) struct Forecast {
    /// What to ask the server for: the configuration, its defaults and the values that it keeps.
    pub(in crate::service) service: Service,
    /// The state paths at which the answer is not known yet, whatever `service` has there.
    pub(super) open: Vec<Path>,
    /// The state paths whose default depends on a value that the configuration does not know yet.
    pub(super) waiting: Vec<Path>,
}

impl Forecast {
    /// Both Services have their defaults. `unknown` lists what `wanted` does not know.
    pub(in crate::service) fn new(
        old: Option<&Service>,
        mut wanted: Service,
        unknown: &[Path],
    ) -> Self {
        let mut open = Vec::new();
        if wanted.metadata.name.is_none() {
            wanted.metadata.name = old.and_then(|old| old.metadata.name.clone());
        }
        let old = old.and_then(|old| old.spec.as_ref());
        let spec = wanted.spec.get_or_insert_default();
        if !spec.is_external_name() {
            addresses(old.filter(|old| !old.is_external_name()), spec, &mut open);
        }
        if spec.needs_health_check() && spec.health_check_node_port.is_none() {
            spec.health_check_node_port = old.and_then(|old| old.health_check_node_port);
            open.extend(
                spec.health_check_node_port
                    .is_none()
                    .then(|| path!["spec", 0, "health_check_node_port"]),
            );
        }
        // An admission webhook may choose the class, as AWS's does, until it becomes immutable.
        if spec.is_load_balancer()
            && spec.load_balancer_class.is_none()
            && !old.is_some_and(SpecExt::is_load_balancer)
        {
            open.push(path!["spec", 0, "load_balancer_class"]);
        }
        if spec.allocates_node_ports() {
            node_ports(
                old.filter(|old| old.has_node_ports()).map_or(&[], SpecExt::port_list),
                spec,
                &mut open,
            );
        }
        let waiting = if unknown.is_empty() { Vec::new() } else { dependents(spec, unknown) };
        Self { service: wanted, open, waiting }
    }
}

fn addresses(old: Option<&ServiceSpec>, new: &mut ServiceSpec, open: &mut Vec<Path>) {
    // `PreferDualStack` keeps what it has, whatever the cluster could give.
    let settled = |old: &&ServiceSpec| {
        old.ip_family_policy == new.ip_family_policy || list(&old.ip_families).len() == 2
    };
    let count = family_count(new)
        .or_else(|| Some(list(&old.filter(settled)?.ip_families).len()).filter(|count| *count > 0));
    if let Some(old) = old {
        new.cluster_ip = new.cluster_ip.take().or_else(|| old.cluster_ip.clone());
        for (old, new) in
            [(&old.cluster_ips, &mut new.cluster_ips), (&old.ip_families, &mut new.ip_families)]
        {
            if old.is_some() && list(old).starts_with(list(new)) {
                *new = Some(list(old).iter().take(count.unwrap_or(2)).cloned().collect());
            }
        }
        default_families(new);
    }
    for (name, known) in [
        ("cluster_ip", new.cluster_ip.is_some()),
        ("cluster_ips", new.is_headless() || count == Some(list(&new.cluster_ips).len())),
        ("ip_families", count == Some(list(&new.ip_families).len())),
    ] {
        open.extend((!known).then(|| path!["spec", 0, name]));
    }
}

fn node_ports(old: &[ServicePort], new: &mut ServiceSpec, open: &mut Vec<Path>) {
    let ports = new.port_list();
    let mut pairs = vec![None; ports.len()];
    pair_by(old, ports, &mut pairs, |port| &port.name);
    pair_by(old, ports, &mut pairs, |port| (port.port, &port.protocol));

    // Ports may share a node port only while their protocols differ, and pins come first.
    let mut used = HashSet::with_capacity(ports.len());
    used.extend(ports.iter().filter_map(|port| Some((port.node_port?, &port.protocol))));
    let kept = ports.iter().zip(pairs).map(|(port, pair)| {
        let is_free = |kept: &i32| {
            Some(*kept) != new.health_check_node_port && used.insert((*kept, &port.protocol))
        };
        port.node_port.or_else(|| old[pair?].node_port.filter(is_free))
    });
    let kept: Vec<_> = kept.collect();
    for (i, (port, kept)) in new.ports.iter_mut().flatten().zip(kept).enumerate() {
        port.node_port = kept;
        open.extend(kept.is_none().then(|| path!["spec", 0, "port", i, "node_port"]));
    }
}

fn dependents(spec: &ServiceSpec, unknown: &[Path]) -> Vec<Path> {
    let mut waiting = Vec::new();
    let is_unknown = |name| is_unknown(unknown, "spec", name);
    let by_selector: (_, &[_]) =
        ("selector", if spec.is_headless() { &["ip_families", "ip_family_policy"] } else { &[] });
    for (cause, dependents) in DEPENDENTS.into_iter().chain([by_selector]) {
        if is_unknown(cause) && !(cause == "external_ips" && spec.has_node_ports()) {
            waiting.extend(dependents.iter().map(|name| path!["spec", 0, *name]));
        }
    }
    if is_unknown("session_affinity") {
        waiting.push(path!["spec", 0, "session_affinity_config"]);
    }

    let (mut identity_is_open, ports) = (false, path!["spec", 0, "port"]);
    for path in unknown.iter().filter(|path| path.starts_with(&ports)) {
        let attribute = path.names().nth(2);
        identity_is_open |= !matches!(attribute, Some("app_protocol" | "target_port"));
        if attribute == Some("port") {
            waiting.push(Path::from(&path.steps()[..4]).join("target_port"));
        }
    }
    let may_allocate = is_unknown("type") || is_unknown("allocate_load_balancer_node_ports");
    if may_allocate
        || spec.allocates_node_ports() && (identity_is_open || is_unknown("health_check_node_port"))
    {
        waiting.extend((0..spec.port_list().len()).map(|i| ports.join(i).join("node_port")));
    }
    waiting
}

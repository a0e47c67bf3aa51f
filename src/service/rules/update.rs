//! What an update keeps, clears and may not change. Planning, reconcile and validation all read
//! these rules.

use std::collections::BTreeSet;

use k8s_openapi::api::core::v1::{ServicePort, ServiceSpec};

use super::questions::SpecExt;
use crate::object::{list, text};
use crate::plan::pair_by;

/// Who decides what a request keeps.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Keeper {
    /// The server, for whatever a request leaves out. It knows a port by its name alone.
    Server,
    /// Our plan, which spells out what it keeps. It also follows a port that was renamed.
    Plan,
}

/// Gives `new` the allocated values of `old` that it leaves out and still needs.
pub(crate) fn keep_allocated(old: &ServiceSpec, new: &mut ServiceSpec, keeper: Keeper) {
    if both_have_addresses(old, new) {
        new.cluster_ip = new.cluster_ip.take().or_else(|| old.cluster_ip.clone());
        if new.cluster_ips.is_none() && new.cluster_ip == old.cluster_ip {
            new.cluster_ips.clone_from(&old.cluster_ips);
        }
        new.ip_family_policy = new.ip_family_policy.take().or_else(|| old.ip_family_policy.clone());
    }
    if new.needs_health_check() {
        new.health_check_node_port = new.health_check_node_port.or(old.health_check_node_port);
    }
    if old.has_node_ports() && new.allocates_node_ports() {
        let kept = kept_node_ports(old.port_list(), new, keeper);
        for (port, kept) in new.ports.iter_mut().flatten().zip(kept) {
            port.node_port = port.node_port.or(kept);
        }
    }
}

/// For each port of `new`, the node port that it takes over from `old`.
fn kept_node_ports<'s>(
    old: &[ServicePort],
    new: &'s ServiceSpec,
    keeper: Keeper,
) -> Vec<Option<i32>> {
    let ports = new.port_list();
    let mut pairs = vec![None; ports.len()];
    pair_by(old, ports, &mut pairs, |port| &port.name);
    if keeper == Keeper::Plan {
        pair_by(old, ports, &mut pairs, |port| (port.port, &port.protocol));
    }

    // A node port that the request pins is not free to be kept. Ports of different protocols may
    // share one, but only if the request says so, which a plan does.
    let claim = |number: i32, port: &'s ServicePort| match keeper {
        Keeper::Server => (number, None),
        Keeper::Plan => (number, port.protocol.as_deref()),
    };
    let mut claimed: BTreeSet<_> =
        ports.iter().filter_map(|port| Some(claim(port.node_port?, port))).collect();
    let mut kept = Vec::with_capacity(ports.len());
    for (port, pair) in ports.iter().zip(pairs) {
        let candidate = pair.and_then(|i| old[i].node_port).filter(|_| port.node_port.is_none());
        let Some(number) = candidate else {
            kept.push(None);
            continue;
        };
        let claim = claim(number, port);
        let mut is_free = !claimed.contains(&claim);
        // What a plan keeps is pinned in its request, so nothing else there may have the number.
        if keeper == Keeper::Plan {
            is_free &= candidate != new.health_check_node_port;
            claimed.insert(claim);
        }
        kept.push(is_free.then_some(number));
    }
    kept
}

/// A field that only some Services have a use for.
struct Conditional {
    is_used: fn(&ServiceSpec) -> bool,
    is_unchanged: fn(&ServiceSpec, &ServiceSpec) -> bool,
    clear: fn(&mut ServiceSpec),
}

macro_rules! conditional {
    ($field:ident, $is_used:expr) => {
        Conditional {
            is_used: $is_used,
            is_unchanged: |old, new| old.$field == new.$field,
            clear: |spec| spec.$field = None,
        }
    };
}

const CONDITIONAL: [Conditional; 8] = [
    conditional!(allocate_load_balancer_node_ports, SpecExt::is_load_balancer),
    conditional!(external_traffic_policy, SpecExt::is_reachable_from_outside),
    conditional!(health_check_node_port, SpecExt::needs_health_check),
    conditional!(ip_families, SpecExt::has_addresses),
    conditional!(ip_family_policy, SpecExt::has_addresses),
    conditional!(load_balancer_class, SpecExt::is_load_balancer),
    Conditional {
        is_used: SpecExt::has_addresses,
        is_unchanged: |old, new| old.cluster_ips == new.cluster_ips,
        clear: |spec| {
            spec.cluster_ip = None;
            spec.cluster_ips = None;
        },
    },
    Conditional {
        is_used: SpecExt::has_node_ports,
        is_unchanged: |old, new| node_ports(new).is_subset(&node_ports(old)),
        clear: |spec| spec.ports.iter_mut().flatten().for_each(|port| port.node_port = None),
    },
];

fn node_ports(spec: &ServiceSpec) -> BTreeSet<i32> {
    spec.port_list().iter().filter_map(|port| port.node_port).collect()
}

/// Clears every field that the spec has no use for.
pub(crate) fn clear_unused(spec: &mut ServiceSpec) {
    for field in &CONDITIONAL {
        if !(field.is_used)(spec) {
            (field.clear)(spec);
        }
    }
}

/// Clears what the server does in an update: each field that has just lost its use and that the
/// request leaves unchanged. One that the request changes stays, and is refused.
pub(crate) fn clear_leftovers(old: &ServiceSpec, new: &mut ServiceSpec) {
    for field in &CONDITIONAL {
        if (field.is_used)(old) && !(field.is_used)(new) && (field.is_unchanged)(old, new) {
            (field.clear)(new);
        }
    }
}

/// An attribute of the spec that the server lets no update change, under some condition.
pub(crate) struct Immutable {
    pub(crate) name: &'static str,
    pub(crate) rule: &'static str,
    /// Whether this update must leave it as it is.
    pub(crate) is_fixed: fn(&ServiceSpec, &ServiceSpec) -> bool,
    /// Whether the request changes it. Leaving an allocated value out is no change.
    pub(crate) differs: fn(&ServiceSpec, &ServiceSpec) -> bool,
}

pub(crate) const IMMUTABLE: [Immutable; 5] = [
    Immutable {
        name: "cluster_ip",
        rule: "the first of the cluster_ips cannot change, nor can a Service become or stop being headless",
        is_fixed: |old, new| both_have_addresses(old, new) && old.cluster_ip.is_some(),
        differs: |old, new| {
            match text(&new.cluster_ip) {
                Some(address) => Some(address) != text(&old.cluster_ip),
                // Leaving it out asks for an address, which a headless Service does not have.
                None => old.is_headless(),
            }
        },
    },
    Immutable {
        name: "cluster_ips",
        rule: "an address cannot change",
        is_fixed: |old, new| both_have_addresses(old, new) && list(&old.cluster_ips).len() > 1,
        differs: |old, new| item_differs(1, &old.cluster_ips, &new.cluster_ips),
    },
    Immutable {
        name: "ip_families",
        rule: "the first IP family cannot change",
        is_fixed: |old, new| {
            let has_family = old.ip_families.is_some() && !old.is_headless() && !new.is_headless();
            both_have_addresses(old, new) && has_family
        },
        differs: |old, new| item_differs(0, &old.ip_families, &new.ip_families),
    },
    Immutable {
        name: "health_check_node_port",
        rule: "it cannot change while it is in use",
        is_fixed: |old, new| {
            old.needs_health_check()
                && new.needs_health_check()
                && old.health_check_node_port.is_some()
        },
        differs: |old, new| {
            new.health_check_node_port.is_some_and(|new| Some(new) != old.health_check_node_port)
        },
    },
    Immutable {
        name: "load_balancer_class",
        rule: "it cannot be set, changed or removed while the type stays LoadBalancer",
        is_fixed: |old, new| old.is_load_balancer() && new.is_load_balancer(),
        differs: |old, new| old.load_balancer_class != new.load_balancer_class,
    },
];

fn both_have_addresses(old: &ServiceSpec, new: &ServiceSpec) -> bool {
    old.has_addresses() && new.has_addresses()
}

fn item_differs(index: usize, old: &Option<Vec<String>>, new: &Option<Vec<String>>) -> bool {
    list(new).get(index).is_some_and(|new| Some(new) != list(old).get(index))
}

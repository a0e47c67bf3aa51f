//! What applying a Service will keep, leave to the server, or need a replacement for.

use k8s_openapi::api::core::v1::{Service, ServiceSpec};

use super::defaults::{family_count, fill_families};
use super::questions::SpecExt;
use super::update::{IMMUTABLE, Keeper, keep_allocated};
use super::{in_port, in_spec};
use crate::Path;
use crate::object::list;
use crate::service::Readiness;

type Forecast<'a> = crate::resource::Forecast<'a, Service>;

/// Plays the server's part on the request in `forecast`.
pub(crate) fn complete(forecast: &mut Forecast<'_>) {
    let old = forecast.old.and_then(|old| old.spec.as_ref());
    let mut new = forecast.new.spec.take().unwrap_or_default();

    load_balancer_class(forecast, old, &mut new);
    if let Some(old) = old {
        replacements(forecast, old, &new);
        keep_allocated(old, &mut new, Keeper::Plan);
    }
    if new.has_addresses() {
        addresses(forecast, old.filter(|old| old.has_addresses()), &mut new);
    }
    node_ports(forecast, &new);
    if !forecast.unknown().is_empty() {
        postpone(forecast, &new);
    }

    forecast.new.spec = Some(new);
    forecast.stirs_controllers = forecast.old.is_none_or(|old| stirs_controllers(forecast, old));
}

fn is_unknown(forecast: &Forecast<'_>, name: &str) -> bool {
    !forecast.unknown().is_empty() && forecast.is_unknown(in_spec(name).steps())
}

/// An admission webhook may choose the class, as AWS's does, and the server then lets nobody
/// remove it. So leaving it out keeps it, unless it is the configuration that had chosen it.
fn load_balancer_class(
    forecast: &mut Forecast<'_>,
    old: Option<&ServiceSpec>,
    new: &mut ServiceSpec,
) {
    if !new.is_load_balancer() {
        return;
    }
    let path = in_spec("load_balancer_class");
    if new.load_balancer_class.is_some() || forecast.is_unknown(path.steps()) {
        return forecast.remember(path);
    }
    match old.filter(|old| old.is_load_balancer()) {
        None => forecast.allocate(path),
        // It was deleted from the configuration. It stays unset, which replaces the Service.
        Some(_) if forecast.was_configured(&path) => {}
        Some(old) => new.load_balancer_class.clone_from(&old.load_balancer_class),
    }
}

/// Terraform cannot turn an update into a replacement later, so an unknown counts as a change.
fn replacements(forecast: &mut Forecast<'_>, old: &ServiceSpec, new: &ServiceSpec) {
    for field in &IMMUTABLE {
        let may_change = (field.differs)(old, new) || is_unknown(forecast, field.name);
        if may_change && (field.is_fixed)(old, new) {
            forecast.replace(in_spec(field.name));
        }
    }
}

/// Fits the addresses and families to the policy, and leaves to the server those that are missing.
fn addresses(forecast: &mut Forecast<'_>, old: Option<&ServiceSpec>, new: &mut ServiceSpec) {
    // `None` if only the cluster knows whether there will be one family or two.
    let count = family_count(new).or_else(|| settled_family_count(old?, new));
    if let Some(old) = old {
        for (old, new) in
            [(&old.cluster_ips, &mut new.cluster_ips), (&old.ip_families, &mut new.ip_families)]
        {
            // A configuration may give only the first of two.
            if old.is_some() && list(old).starts_with(list(new)) {
                *new = Some(list(old).iter().take(count.unwrap_or(2)).cloned().collect());
            }
        }
        fill_families(new);
    }

    if new.cluster_ip.is_none() {
        forecast.allocate(in_spec("cluster_ip"));
    }
    if !new.is_headless() && count != Some(list(&new.cluster_ips).len()) {
        forecast.allocate(in_spec("cluster_ips"));
    }
    if count != Some(list(&new.ip_families).len()) {
        forecast.allocate(in_spec("ip_families"));
    }
}

/// `PreferDualStack` keeps the families that it has, whatever the cluster could give.
fn settled_family_count(old: &ServiceSpec, new: &ServiceSpec) -> Option<usize> {
    let count = list(&old.ip_families).len();
    let is_settled = old.ip_family_policy == new.ip_family_policy || count == 2;
    (is_settled && count > 0).then_some(count)
}

fn node_ports(forecast: &mut Forecast<'_>, new: &ServiceSpec) {
    if new.needs_health_check() && new.health_check_node_port.is_none() {
        forecast.allocate(in_spec("health_check_node_port"));
    }
    for (i, port) in new.port_list().iter().enumerate() {
        if new.allocates_node_ports() && port.node_port.is_none() {
            forecast.allocate(in_port(i, "node_port"));
        }
    }
}

/// What waits for an unknown value only in some Services. The table has what always does.
fn postpone(forecast: &mut Forecast<'_>, new: &ServiceSpec) {
    if new.is_headless() && is_unknown(forecast, "selector") {
        forecast.postpone(in_spec("ip_families"));
        forecast.postpone(in_spec("ip_family_policy"));
    }
    if !new.has_node_ports() && is_unknown(forecast, "external_ips") {
        forecast.postpone(in_spec("external_traffic_policy"));
    }

    // Which node ports are kept depends on what identifies each port, and on every pin.
    let ports = in_spec("port");
    let is_irrelevant =
        |path: &Path| matches!(path.names().nth(2), Some("app_protocol" | "target_port"));
    let may_pair_otherwise =
        forecast.unknown().iter().any(|path| path.starts_with(&ports) && !is_irrelevant(path));
    let may_be_taken = may_pair_otherwise || is_unknown(forecast, "health_check_node_port");
    let may_allocate =
        is_unknown(forecast, "type") || is_unknown(forecast, "allocate_load_balancer_node_ports");
    if may_allocate || (new.allocates_node_ports() && may_be_taken) {
        for i in 0..new.port_list().len() {
            forecast.postpone(in_port(i, "node_port"));
        }
    }
}

/// Only a load balancer has a controller that writes back. It is configured by the spec and by
/// annotations, but not by labels.
fn stirs_controllers(forecast: &Forecast<'_>, old: &Service) -> bool {
    let new = &forecast.new;
    if old.status.is_none() || is_unknown(forecast, "type") {
        return true;
    }
    let is_or_was_load_balancer = old.spec.iter().chain(&new.spec).any(SpecExt::is_load_balancer);
    if !is_or_was_load_balancer {
        return false;
    }
    let is_reconfigured =
        old.spec != new.spec || old.metadata.annotations != new.metadata.annotations;
    let mut unknown_names = forecast.unknown().iter().flat_map(|path| path.names());
    let may_be_reconfigured = unknown_names.any(|name| matches!(name, "spec" | "annotations"));
    // An address that is still to come may arrive during any update.
    let is_ready = || matches!(Readiness::of(old), Readiness::Ready(_));
    is_reconfigured || may_be_reconfigured || !is_ready()
}

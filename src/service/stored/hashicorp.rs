//! What is particular to the state that hashicorp/kubernetes writes.

use super::shape;
use crate::schema::{Attribute, Block, Source, Usage};
use crate::{State, Value};

/// The provider's attributes under each parent. A field that is added to the table stays out of
/// these shapes until the provider has it too.
fn attributes_of(parent: &str) -> &'static str {
    match parent {
        "" => "id metadata spec status timeouts wait_for_load_balancer",
        "metadata" => {
            "annotations generate_name generation labels name namespace resource_version uid"
        }
        "spec" => {
            "allocate_load_balancer_node_ports cluster_ip cluster_ips external_ips external_name \
             external_traffic_policy health_check_node_port internal_traffic_policy ip_families \
             ip_family_policy load_balancer_class load_balancer_ip load_balancer_source_ranges port \
             publish_not_ready_addresses selector session_affinity session_affinity_config type"
        }
        "port" => "app_protocol name node_port port protocol target_port",
        "session_affinity_config" => "client_ip",
        "client_ip" => "timeout_seconds",
        "status" => "load_balancer",
        "load_balancer" => "ingress",
        "ingress" => "hostname ip ip_mode",
        "timeouts" => "create",
        _ => "",
    }
}

/// The provider fills these defaults in itself, so they are not computed.
const OWN_DEFAULTS: [&str; 6] = [
    "allocate_load_balancer_node_ports",
    "namespace",
    "protocol",
    "session_affinity",
    "type",
    "wait_for_load_balancer",
];

/// Where the API tells empty from absent, but the provider writes a zero for both.
const ZERO_FOR_ABSENT: [&str; 7] = [
    "app_protocol",
    "id",
    "internal_traffic_policy",
    "ip_family_policy",
    "ip_mode",
    "load_balancer_class",
    "timeout_seconds",
];

pub(super) fn resource_block(complete: &Block) -> Block {
    select(complete, "")
}

fn select(block: &Block, parent: &str) -> Block {
    block.filter_map(|mut attribute| {
        let name =
            attributes_of(parent).split_whitespace().find(|name| *name == attribute.name())?;
        attribute.usage = match attribute.usage {
            _ if name == "id" => Usage::OptionalComputed,
            Usage::OptionalComputed
                if attribute.source == Source::Unset
                    || name == "load_balancer_class"
                    || OWN_DEFAULTS.contains(&name) =>
            {
                Usage::Optional
            }
            usage => usage,
        };
        Some(attribute.edit_nested(|nested| nested.block = select(&nested.block, name)))
    })
}

pub(super) fn data_block(resource: &Block) -> Block {
    shape::data_block(resource, |attribute| {
        (attribute.name() != "generate_name").then_some(attribute)
    })
}

/// Turns values of the complete shape, already under the provider's attributes, into its own.
pub(super) fn store_as_provider(state: &mut State, is_hidden: impl Fn(&str) -> bool) {
    *state.value_mut() = state.value().composed();
    if let Some(spec) = spec_unless_load_balancer(state) {
        clear(spec, &["allocate_load_balancer_node_ports", "load_balancer_class"]);
    }
    state.for_each_mut(|attribute, value| match (attribute.name(), &mut *value) {
        ("annotations" | "labels", Value::Map(map)) => map.retain(|key, _| !is_hidden(key)),
        ("allocate_load_balancer_node_ports", Value::Null) => *value = true.into(),
        (_, Value::Null) if attribute.api_name.is_some() => *value = attribute.ty().zero(),
        _ => {}
    });
}

/// Unsets what the provider writes for absent fields. Zeros that mean unset in every shape stay
/// where `keep` says so.
pub(super) fn lift(state: &mut State, keep: impl Fn(&Attribute) -> bool) {
    if let Some(spec) = spec_unless_load_balancer(state) {
        clear(spec, &["allocate_load_balancer_node_ports"]);
    }
    state.for_each_mut(|attribute, value| {
        if attribute.zero_is_unset {
            if !keep(attribute) {
                attribute.unset_zero(value);
            }
        } else if value.is_zero() && ZERO_FOR_ABSENT.contains(&attribute.name()) {
            *value = Value::Null;
        }
    });
}

fn spec_unless_load_balancer(state: &mut State) -> Option<&mut Value> {
    let spec = state.value_mut().at_mut(&["spec".into(), 0.into()])?;
    let service_type = spec.field("type");
    (service_type.as_str() != Some("LoadBalancer") && !service_type.is_unknown()).then_some(spec)
}

fn clear(object: &mut Value, names: &[&str]) {
    for name in names {
        object.get_mut(name).map(Value::take);
    }
}

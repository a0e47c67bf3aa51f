//! Ports: their names, numbers and node ports.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;

use k8s_openapi::api::core::v1::{ServicePort, ServiceSpec};
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;

use super::{Knows, Request};
use crate::Path;
use crate::object::validate::names::{DNS_LABEL, PORT_NAME, QUALIFIED_NAME};
use crate::object::{Findings, list};
use crate::service::rules::questions::SpecExt;
use crate::service::rules::{in_port, in_spec};

const PORTS: RangeInclusive<i32> = 1..=65_535;

pub(super) fn check(findings: &mut Findings<'_>, spec: &ServiceSpec, request: Request) {
    let ports = spec.port_list();
    let headless = list(&spec.cluster_ips) == ["None"];
    if ports.is_empty()
        && !headless
        && !spec.is_external_name()
        && findings.knows_spec(&["type", "cluster_ip", "cluster_ips"])
    {
        findings.error(
            in_spec("port"),
            "the Service has no port",
            r#"add one, or make it headless with `cluster_ip = "None"`"#,
        );
    }

    let (mut names, mut numbers) = (HashSet::new(), HashSet::new());
    for (i, port) in ports.iter().enumerate() {
        alone(findings, i, port);
        match &port.name {
            None if ports.len() > 1 => findings.error(
                in_port(i, "name"),
                "with several ports, each needs a name",
                "name it",
            ),
            Some(name) if !names.insert(name) => findings.invalid(
                in_port(i, "name"),
                name,
                "names an earlier port too",
                "rename one",
            ),
            _ => {}
        }
        if findings.knows_port(i, &["port", "protocol"])
            && !numbers.insert((port.port, &port.protocol))
        {
            findings.error(
                in_spec("port").join(i),
                "an earlier port has the same number and protocol",
                "remove or change one",
            );
            if port.node_port.is_none()
                && spec.allocates_node_ports()
                && request == Request::Create
                && findings.knows_spec(&["type"])
            {
                findings.error(
                    in_port(i, "node_port"),
                    "it would be given that earlier port's node port",
                    "remove or change one",
                );
            }
        }
    }
    if findings.knows_spec(&["type"]) {
        node_ports(findings, spec, request);
    }
}

fn alone(findings: &mut Findings<'_>, i: usize, port: &ServicePort) {
    number(findings, || in_port(i, "port"), port.port);
    findings.one_of(|| in_port(i, "protocol"), port.protocol.as_deref(), &["TCP", "UDP", "SCTP"]);
    match &port.target_port {
        Some(IntOrString::Int(target)) if *target != port.port => {
            number(findings, || in_port(i, "target_port"), *target)
        }
        Some(IntOrString::Int(target))
            if !PORTS.contains(target) && findings.knows_port(i, &["port"]) =>
        {
            findings.error(
                in_port(i, "target_port"),
                "it is the same as `port`, so it is no port number either",
                "correct `port`",
            );
        }
        Some(IntOrString::String(name)) => {
            findings.require(&PORT_NAME, || in_port(i, "target_port"), name)
        }
        _ => {}
    }
    for (form, name, value) in
        [(&DNS_LABEL, "name", &port.name), (&QUALIFIED_NAME, "app_protocol", &port.app_protocol)]
    {
        value.iter().for_each(|value| findings.require(form, || in_port(i, name), value));
    }
}

fn number(findings: &mut Findings<'_>, path: impl FnOnce() -> Path, number: i32) {
    if !PORTS.contains(&number) {
        findings.invalid(path(), number, "is not a port number", "use 1 to 65535");
    }
}

fn node_ports(findings: &mut Findings<'_>, spec: &ServiceSpec, request: Request) {
    let (mut by_protocol, mut claimed, mut first_by_number) =
        (HashSet::new(), HashSet::new(), HashMap::new());
    let ports = spec.port_list().iter().enumerate();
    for (i, port, node_port) in ports.filter_map(|(i, port)| Some((i, port, port.node_port?))) {
        if spec.service_type() == "ClusterIP" {
            let (cause, fix) =
                ("a ClusterIP Service has no node ports", "remove it, or use type NodePort");
            findings.error(in_port(i, "node_port"), cause, fix);
        }
        if spec.has_node_ports() {
            number(findings, || in_port(i, "node_port"), node_port);
        }
        if !findings.knows_port(i, &["port", "protocol"]) {
            continue;
        }
        // On create, a port can share only the node port of the first port that has its number.
        let inherited = first_by_number.get(&port.port) == Some(&node_port);
        first_by_number.entry(port.port).or_insert(node_port);
        let is_taken = !claimed.insert(node_port) && !inherited && spec.has_node_ports();
        if !by_protocol.insert((node_port, &port.protocol))
            || is_taken && request == Request::Create
        {
            findings.invalid(
                in_port(i, "node_port"),
                node_port,
                "is an earlier port's node port too",
                "choose another",
            );
        } else if is_taken && request == Request::Either {
            findings.warn(
                in_port(i, "node_port"),
                "only an update can share an earlier port's node port",
                "choose another",
            );
        }
    }
    if let Some(health) = spec.health_check_node_port.filter(|_| spec.needs_health_check()) {
        number(findings, || in_spec("health_check_node_port"), health);
        if claimed.contains(&health) {
            findings.error(
                in_spec("health_check_node_port"),
                "a port has this node port too",
                "choose another",
            );
        }
    }
}

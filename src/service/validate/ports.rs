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
    // A headless or ExternalName Service is only a name in DNS, so it needs no port.
    let needs_port = list(&spec.cluster_ips) != ["None"] && !spec.is_external_name();
    let is_sure = findings.knows_spec(&["type", "cluster_ip", "cluster_ips"]);
    if spec.port_list().is_empty() && needs_port && is_sure {
        let fix = r#"add one, or make it headless with `cluster_ip = "None"`"#;
        findings.error(in_spec("port"), "the Service has no port", fix);
    }
    each_port(findings, spec, request);
    if findings.knows_spec(&["type"]) {
        node_ports(findings, spec, request);
    }
}

fn each_port(findings: &mut Findings<'_>, spec: &ServiceSpec, request: Request) {
    let ports = spec.port_list();
    // On create, the server gives ports with one number the same node port.
    let shares_node_ports =
        request == Request::Create && spec.allocates_node_ports() && findings.knows_spec(&["type"]);
    let mut names = HashSet::new();
    let mut numbers = HashSet::new();
    for (i, port) in ports.iter().enumerate() {
        alone(findings, i, port);

        if let Some(name) = &port.name {
            if !names.insert(name) {
                findings.invalid(
                    in_port(i, "name"),
                    name,
                    "names an earlier port too",
                    "rename one",
                );
            }
        } else if ports.len() > 1 {
            findings.error(in_port(i, "name"), "with several ports, each needs a name", "name it");
        }

        let is_repeat = findings.knows_port(i, &["port", "protocol"])
            && !numbers.insert((port.port, &port.protocol));
        if is_repeat {
            let fix = "remove or change one";
            let cause = "an earlier port has the same number and protocol";
            findings.error(in_spec("port").join(i), cause, fix);
            if port.node_port.is_none() && shares_node_ports {
                let cause = "it would be given that earlier port's node port";
                findings.error(in_port(i, "node_port"), cause, fix);
            }
        }
    }
}

/// What is wrong with one port, whatever the others are.
fn alone(findings: &mut Findings<'_>, i: usize, port: &ServicePort) {
    number(findings, || in_port(i, "port"), port.port);
    findings.one_of(|| in_port(i, "protocol"), port.protocol.as_deref(), &["TCP", "UDP", "SCTP"]);

    let target_path = || in_port(i, "target_port");
    match &port.target_port {
        None => {}
        Some(IntOrString::String(name)) => findings.require(&PORT_NAME, target_path, name),
        Some(IntOrString::Int(target)) if *target != port.port => {
            number(findings, target_path, *target);
        }
        // It may be only the default, which the user never wrote.
        Some(IntOrString::Int(target)) => {
            let is_out_of_range = !PORTS.contains(target) && findings.knows_port(i, &["port"]);
            if is_out_of_range {
                let cause = "it is the same as `port`, so it is no port number either";
                findings.error(target_path(), cause, "correct `port`");
            }
        }
    }
    if let Some(name) = &port.name {
        findings.require(&DNS_LABEL, || in_port(i, "name"), name);
    }
    if let Some(protocol) = &port.app_protocol {
        findings.require(&QUALIFIED_NAME, || in_port(i, "app_protocol"), protocol);
    }
}

fn number(findings: &mut Findings<'_>, path: impl FnOnce() -> Path, number: i32) {
    if !PORTS.contains(&number) {
        findings.invalid(path(), number, "is not a port number", "use 1 to 65535");
    }
}

fn node_ports(findings: &mut Findings<'_>, spec: &ServiceSpec, request: Request) {
    let mut claims = Claims::default();
    for (i, port) in spec.port_list().iter().enumerate() {
        let Some(node_port) = port.node_port else { continue };
        let path = || in_port(i, "node_port");
        if spec.service_type() == "ClusterIP" {
            let fix = "remove it, or use type NodePort";
            findings.error(path(), "a ClusterIP Service has no node ports", fix);
        }
        if spec.has_node_ports() {
            number(findings, path, node_port);
        }
        if !findings.knows_port(i, &["port", "protocol"]) {
            continue;
        }
        let clash = claims.add(port, node_port);
        let fails_on_create = clash == Clash::OnCreate && spec.has_node_ports();
        if clash == Clash::Always || fails_on_create && request == Request::Create {
            let problem = "is an earlier port's node port too";
            findings.invalid(path(), node_port, problem, "choose another");
        } else if fails_on_create && request == Request::Either {
            let cause = "only an update can share an earlier port's node port";
            findings.warn(path(), cause, "choose another");
        }
    }

    if let Some(health) = spec.health_check_node_port.filter(|_| spec.needs_health_check()) {
        let path = || in_spec("health_check_node_port");
        number(findings, path, health);
        if claims.node_ports.contains(&health) {
            findings.error(path(), "a port has this node port too", "choose another");
        }
    }
}

/// When the server refuses a port for having an earlier port's node port.
#[derive(PartialEq)]
enum Clash {
    Never,
    OnCreate,
    Always,
}

/// The node ports that the ports so far have asked for.
#[derive(Default)]
struct Claims<'s> {
    node_ports: HashSet<i32>,
    with_protocol: HashSet<(i32, &'s Option<String>)>,
    /// For each port number, the node port of the first port that has it.
    first_by_number: HashMap<i32, i32>,
}

impl<'s> Claims<'s> {
    fn add(&mut self, port: &'s ServicePort, node_port: i32) -> Clash {
        // On create, a port can share only the node port of the first port that has its number.
        let may_share = self.first_by_number.get(&port.port) == Some(&node_port);
        self.first_by_number.entry(port.port).or_insert(node_port);
        let is_free = self.node_ports.insert(node_port);
        let is_free_for_protocol = self.with_protocol.insert((node_port, &port.protocol));
        if !is_free_for_protocol {
            Clash::Always
        } else if is_free || may_share {
            Clash::Never
        } else {
            Clash::OnCreate
        }
    }
}

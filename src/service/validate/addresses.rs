//! Cluster IPs and their families, external IPs and source ranges.

use std::collections::HashSet;

use k8s_openapi::api::core::v1::ServiceSpec;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;

use super::Knows;
use super::spec::NEEDS_LOAD_BALANCER;
use crate::Path;
use crate::object::validate::metadata::in_metadata;
use crate::object::validate::names::{CIDR, IP};
use crate::object::{Findings, ip, list};
use crate::service::rules::questions::SpecExt;
use crate::service::rules::{defaults, in_spec};

const RANGES_ANNOTATION: &str = "service.beta.kubernetes.io/load-balancer-source-ranges";

pub(super) fn check(
    findings: &mut Findings<'_>,
    metadata: &ObjectMeta,
    spec: &mut ServiceSpec,
    given: Given,
) {
    external_ips(findings, spec);
    source_ranges(findings, metadata, spec);
    if spec.is_external_name() {
        no_addresses(findings, spec, given);
        return;
    }
    findings.one_of(
        || in_spec("ip_family_policy"),
        spec.ip_family_policy.as_deref(),
        &["SingleStack", "PreferDualStack", "RequireDualStack"],
    );
    if findings.knows_spec(&["ip_families"]) {
        families(findings, list(&spec.ip_families));
    }
    if findings.knows_spec(&["cluster_ips"]) {
        cluster_ip_list(findings, spec, given);
        each_cluster_ip(findings, spec, given);
    }
    enough_stacks(findings, spec);
}

fn no_addresses(findings: &mut Findings<'_>, spec: &ServiceSpec, given: Given) {
    for (path, is_set) in [
        (given.path(None), spec.cluster_ips.is_some()),
        (in_spec("ip_families"), spec.ip_families.is_some()),
        (in_spec("ip_family_policy"), spec.ip_family_policy.is_some()),
    ] {
        if is_set {
            let cause = "an ExternalName Service has no cluster_ips or IP families";
            findings.error(path, cause, "remove it");
        }
    }
}

/// Two families need a dual-stack policy, and the policy may be a default.
fn enough_stacks(findings: &mut Findings<'_>, spec: &mut ServiceSpec) {
    // A headless Service's default depends on whether it has a selector.
    let default_is_known = findings.knows_spec(&["type", "cluster_ip"])
        && (!spec.is_headless() || findings.knows_spec(&["selector"]));
    if default_is_known {
        defaults::fill_family_policy(spec);
    }
    let has_two = list(&spec.cluster_ips).len() == 2 || list(&spec.ip_families).len() == 2;
    if has_two && spec.ip_family_policy.as_deref() == Some("SingleStack") {
        let fix = "set it to RequireDualStack or PreferDualStack";
        findings.error(
            in_spec("ip_family_policy"),
            "two IP families need a dual-stack policy",
            fix,
        );
    }
}

/// Which attribute the request gave its addresses in, and so where a fault in them lies.
#[derive(Clone, Copy)]
pub(super) enum Given {
    ClusterIp,
    ClusterIps,
}

impl Given {
    pub(super) fn of(spec: &ServiceSpec) -> Self {
        if spec.cluster_ips.is_some() { Self::ClusterIps } else { Self::ClusterIp }
    }

    fn path(self, index: Option<usize>) -> Path {
        match (self, index) {
            (Self::ClusterIp, _) => in_spec("cluster_ip"),
            (Self::ClusterIps, Some(index)) => in_spec("cluster_ips").join(index),
            (Self::ClusterIps, None) => in_spec("cluster_ips"),
        }
    }
}

fn families(findings: &mut Findings<'_>, families: &[String]) {
    let mut seen = HashSet::new();
    for (i, family) in families.iter().enumerate() {
        findings.one_of(|| in_spec("ip_families").join(i), Some(family), &["IPv4", "IPv6"]);
        if !seen.insert(family) {
            findings.invalid(
                in_spec("ip_families").join(i),
                family,
                "is listed twice",
                "remove one",
            );
        }
    }
}

/// What is wrong with the cluster IPs taken together.
fn cluster_ip_list(findings: &mut Findings<'_>, spec: &ServiceSpec, given: Given) {
    let [first, others @ ..] = list(&spec.cluster_ips) else { return };
    let path = || in_spec("cluster_ips");
    let one_of_each = "keep one for each IP family";
    if first == "None" && !others.is_empty() {
        findings.error(path(), "`None` cannot stand beside an address", "keep one or the other");
    } else if others.len() > 1 {
        findings.error(path(), "there are more than two addresses", one_of_each);
    } else if let [second] = others
        && ip::family(first).is_some_and(|family| Some(family) == ip::family(second))
    {
        findings.error(path(), "both addresses are of one IP family", one_of_each);
    }
    if spec.cluster_ip.as_ref() != Some(first) && findings.knows_spec(&["cluster_ip"]) {
        let fix = "set `cluster_ip` to that address too";
        findings.error(path(), "its first address is not `cluster_ip`", fix);
    }
    if first == "None" && others.is_empty() && spec.has_node_ports() {
        let cause =
            "a NodePort or LoadBalancer Service needs real cluster_ips, so it cannot be headless";
        findings.error(given.path(Some(0)), cause, "leave the address out, or use type ClusterIP");
    }
}

fn each_cluster_ip(findings: &mut Findings<'_>, spec: &ServiceSpec, given: Given) {
    let families =
        if findings.knows_spec(&["ip_families"]) { list(&spec.ip_families) } else { &[] };
    for (i, address) in list(&spec.cluster_ips).iter().enumerate() {
        // In the first place, `None` means headless.
        if i == 0 && address == "None" {
            continue;
        }
        let Some(family) = ip::family(address) else {
            let fix = "write one, or leave `cluster_ip` and `cluster_ips` out to have it allocated";
            findings.invalid(given.path(Some(i)), address, IP.problem, fix);
            continue;
        };
        // A misspelt family is reported on its own.
        let wanted = families.get(i).filter(|wanted| matches!(wanted.as_str(), "IPv4" | "IPv6"));
        if wanted.is_some_and(|wanted| wanted != family) {
            let problem = "is not of the family that `ip_families` has for it";
            let fix = "put `cluster_ips` and `ip_families` in the same order";
            findings.invalid(given.path(Some(i)), address, problem, fix);
        }
    }
}

fn external_ips(findings: &mut Findings<'_>, spec: &ServiceSpec) {
    for text in list(&spec.external_ips) {
        findings.require(&IP, || in_spec("external_ips"), text);
        if ip::parse(text).is_some_and(ip::is_special) {
            findings.invalid(
                in_spec("external_ips"),
                text,
                "is an unspecified, loopback or link-local address",
                "use a routable one",
            );
        }
    }
}

fn source_ranges(findings: &mut Findings<'_>, metadata: &ObjectMeta, spec: &ServiceSpec) {
    let Some((path, ranges)) = given_ranges(findings, metadata, spec) else { return };
    ranges.into_iter().for_each(|range| findings.require(&CIDR, || path.clone(), range));
    if !spec.is_load_balancer() && findings.knows_spec(&["type"]) {
        let [cause, fix] = NEEDS_LOAD_BALANCER;
        findings.error(path, cause, fix);
    }
}

/// The source ranges, and where they are. The annotation is the field's forerunner, and counts
/// only while the field is unset.
pub(super) fn given_ranges<'s>(
    findings: &Findings<'_>,
    metadata: &'s ObjectMeta,
    spec: &'s ServiceSpec,
) -> Option<(Path, Vec<&'s str>)> {
    if let Some(ranges) = &spec.load_balancer_source_ranges {
        return Some((
            in_spec("load_balancer_source_ranges"),
            ranges.iter().map(String::as_str).collect(),
        ));
    }
    let text = metadata.annotations.as_ref()?.get(RANGES_ANNOTATION)?.trim();
    // The server allows spaces around the commas.
    let ranges =
        if text.is_empty() { Vec::new() } else { text.split(',').map(str::trim).collect() };
    let path = in_metadata("annotations").join(RANGES_ANNOTATION);
    findings.knows_spec(&["load_balancer_source_ranges"]).then_some((path, ranges))
}

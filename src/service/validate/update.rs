//! What the server refuses in an update, but not in a create.

use k8s_openapi::api::core::v1::{Service, ServiceSpec};

use crate::mapping::Tidy;
use crate::object::validate::metadata;
use crate::object::{Findings, list, text};
use crate::service::rules::in_spec;
use crate::service::rules::questions::SpecExt;
use crate::service::rules::update::{IMMUTABLE, Keeper, clear_leftovers, keep_allocated};
use crate::service::table::service_mapping;
use crate::service::with_defaults;

/// Reports what may not change, and returns `new` as the server goes on to validate it.
pub(super) fn check(findings: &mut Findings<'_>, old: &Service, new: &Service) -> Service {
    let old = with_defaults(old);
    let mut new = new.clone();
    service_mapping().tidy(&mut new, Tidy::DropZeros);

    metadata::same_identity(findings, &old, &new);

    let old = old.spec.unwrap_or_default();
    let spec = new.spec.get_or_insert_default();
    align_cluster_ips(&old, spec);
    keep_allocated(&old, spec, Keeper::Server);
    release_second_family(findings, &old, spec);
    clear_leftovers(&old, spec);
    for field in &IMMUTABLE {
        if (field.is_fixed)(&old, spec) && (field.differs)(&old, spec) {
            let fix = "keep the old value, or replace the Service";
            findings.error(in_spec(field.name), field.rule, fix);
        }
    }
    new
}

/// A client that knows only `clusterIP` leaves the list as it was, or leaves it out.
fn align_cluster_ips(old: &ServiceSpec, new: &mut ServiceSpec) {
    let keeps_first = new.cluster_ip == old.cluster_ip;
    if !keeps_first && new.cluster_ips == old.cluster_ips && new.is_external_name() {
        new.cluster_ips = None;
    }
    if keeps_first && new.cluster_ips.is_none() {
        new.cluster_ips.clone_from(&old.cluster_ips);
    }
}

/// Only the policy `SingleStack` gives up the second address and family.
fn release_second_family(findings: &mut Findings<'_>, old: &ServiceSpec, new: &mut ServiceSpec) {
    if new.is_external_name() {
        return;
    }
    let is_single = text(&new.ip_family_policy) == Some("SingleStack");
    for (old, new) in
        [(&old.cluster_ips, &mut new.cluster_ips), (&old.ip_families, &mut new.ip_families)]
    {
        let Some(new) = new else { continue };
        if is_single && list(old) == &new[..] {
            new.truncate(1);
        } else if !is_single && new.len() < list(old).len() {
            findings.error(
                in_spec("ip_family_policy"),
                "the second IP family is being given up",
                "set it to SingleStack",
            );
        }
    }
}

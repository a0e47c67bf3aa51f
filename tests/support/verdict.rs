//! Comparing our verdict on a Service with the API server's.

use k8s_openapi::api::core::v1::Service;
use k8s_tfstate::{Diagnostic, Path, service};
use serde_json::Value as Json;

/// The server checks these first, and stops there if it finds a fault.
const EARLY: [&str; 6] = [
    "cluster_ip",
    "cluster_ips",
    "ip_families",
    "ip_family_policy",
    "node_port",
    "health_check_node_port",
];

/// Whether `found` refuses what `reply` refuses, at the same fields.
pub fn agree(request: &Service, found: &[Diagnostic], reply: &Json) -> Result<(), String> {
    let ours: Vec<_> =
        found.iter().filter(|found| found.is_error()).map(|found| &found.path).collect();
    let refused = reply["kind"] == "Status";
    let fail = |why: &str| {
        Err(format!(
            "{why}\n  request {:.900}\n  ours {ours:?}\n  theirs {:.700}",
            serde_json::to_string(request).unwrap(),
            reply["message"].to_string()
        ))
    };
    if refused == ours.is_empty() {
        return fail("the verdicts differ");
    }
    let theirs = if refused {
        service::diagnose_any(reply, Some(&service::flatten(request)))
    } else {
        Vec::new()
    };
    // The server names a map where we name its key, and a refusal without causes names nothing.
    let covers = |theirs: &Path, ours: &Path| {
        ours.starts_with(theirs)
            || theirs.to_string().contains("cluster_ip") && ours.to_string().contains("cluster_ip")
    };
    let is_early = |found: &Diagnostic| {
        found.path.steps().iter().any(|step| EARLY.iter().any(|name| *step == (*name).into()))
    };
    if !theirs.iter().all(|theirs| ours.iter().any(|ours| covers(&theirs.path, ours))) {
        return fail("we miss a field");
    }
    if !theirs.iter().all(is_early)
        && !ours.iter().all(|ours| theirs.iter().any(|theirs| covers(&theirs.path, ours)))
    {
        return fail("we blame a field that the server does not");
    }
    Ok(())
}

/// Whether our defaults are the server's `reply`, apart from what it allocated.
pub fn same_defaults(request: &Service, reply: &Json) -> Result<(), String> {
    let (ours, mut theirs) = (service::with_defaults(request), super::parse(reply.clone()));
    let (metadata, spec, predicted) =
        (&mut theirs.metadata, theirs.spec.as_mut().unwrap(), ours.spec.as_ref().unwrap());
    (metadata.uid, metadata.creation_timestamp, metadata.managed_fields) = (None, None, None);
    metadata.name.take_if(|_| ours.metadata.name.is_none());
    spec.cluster_ip.take_if(|_| predicted.cluster_ip.is_none());
    spec.health_check_node_port.take_if(|_| predicted.health_check_node_port.is_none());
    for (theirs, ours) in [
        (&mut spec.cluster_ips, &predicted.cluster_ips),
        (&mut spec.ip_families, &predicted.ip_families),
    ] {
        *theirs = theirs
            .take()
            .zip(ours.as_ref())
            .map(|(theirs, ours)| theirs.into_iter().take(ours.len()).collect());
    }
    for (theirs, ours) in spec.ports.iter_mut().flatten().zip(predicted.ports.iter().flatten()) {
        theirs.node_port.take_if(|_| ours.node_port.is_none());
    }
    let [ours, theirs] = [ours, theirs].map(|service| serde_json::to_string(&service).unwrap());
    if ours == theirs {
        Ok(())
    } else {
        Err(format!("the defaults differ\n  ours   {ours:.1200}\n  theirs {theirs:.1200}"))
    }
}

//! The gate that docs/reading.md shows.

use k8s_openapi::api::core::v1::Service;
use k8s_tfstate::statefile::{Action, StateFile};
use k8s_tfstate::tooling::{Expanded, read_change};

fn gate(text: &str) -> k8s_tfstate::Result<Vec<String>> {
    let plan = StateFile::parse(text)?;
    let mut alarms = Vec::from_iter(plan.partial().map(|why| why.to_string()));
    for change in plan.changes()? {
        if matches!(change.action, Action::NoOp | Action::Read) {
            continue;
        }
        let service = read_change::<Service>(change)?;
        let may_be_public = is_public(&service.after)
            || service.is_unknown("spec.type")?
            || service.is_unknown("spec.externalIPs")?;
        if may_be_public && !is_public(&service.before) {
            alarms.push(format!("{} may become public", change.address));
        }
    }
    Ok(alarms)
}

fn is_public(service: &Option<Expanded<Service>>) -> bool {
    service.iter().flat_map(|found| &found.object.spec).any(|spec| {
        matches!(spec.type_.as_deref(), Some("LoadBalancer" | "NodePort"))
            || spec.external_ips.as_ref().is_some_and(|ips| !ips.is_empty())
    })
}

#[test]
fn the_page_shows_the_gate_that_is_tested() {
    let mut blocks = include_str!("../../docs/reading.md").split("```");
    let shown = blocks.find(|block| block.contains("fn gate")).unwrap();
    assert!(include_str!("gate.rs").contains(shown.trim_start_matches("rust")));
}

fn plan(type_name: &str, before: &str, after: &str, unknown: &str) -> String {
    format!(
        r#"{{"format_version": "1.2", "resource_changes": [{{
            "mode": "managed", "type": "{type_name}", "name": "web", "change": {{
                "actions": ["update"], "before": {before}, "after": {after}, "after_unknown": {unknown}
        }}}}]}}"#
    )
}

#[test]
fn a_typed_service_that_may_become_public_raises_an_alarm() {
    let before = r#"{"spec": [{"type": "ClusterIP"}]}"#;
    let alarms =
        |after, unknown| gate(&plan("kubernetes_service", before, after, unknown)).unwrap();
    assert_eq!(
        alarms(r#"{"spec": [{"type": "NodePort"}]}"#, "{}"),
        ["kubernetes_service.web may become public"]
    );
    assert_eq!(alarms(r#"{"spec": [{"external_ips": ["192.0.2.1"]}]}"#, "{}").len(), 1);
    assert_eq!(alarms(r#"{"spec": [{}]}"#, r#"{"spec": [{"type": true}]}"#).len(), 1);
    assert_eq!(alarms(before, r#"{"spec": [{"cluster_ip": true}]}"#).len(), 0);
}

#[test]
fn a_manifest_that_may_become_public_raises_an_alarm() {
    let alarms = |spec, unknown| {
        let after =
            format!(r#"{{"manifest": {{"apiVersion": "v1", "kind": "Service", "spec": {spec}}}}}"#);
        gate(&plan("kubernetes_manifest", "null", &after, unknown)).unwrap().len()
    };
    assert_eq!(alarms(r#"{"type": "LoadBalancer"}"#, r#"{"object": true}"#), 1);
    assert_eq!(alarms("{}", r#"{"object": true, "manifest": {"spec": {"type": true}}}"#), 1);
    assert_eq!(alarms("{}", r#"{"object": true}"#), 0);
}

#[test]
fn what_the_gate_cannot_see_does_not_pass() {
    let unknown = r#"{"object": true, "manifest": true}"#;
    assert!(gate(&plan("kubernetes_manifest", "null", "{}", unknown)).is_err());
    assert!(gate(&plan("helm_release", "null", "{}", "{}")).is_err());
    assert!(gate(r#"{"format_version": "1.2", "errored": true, "resource_changes": []}"#).is_err());
    let partial = r#"{"format_version": "1.2", "complete": false, "resource_changes": []}"#;
    assert_eq!(gate(partial).unwrap().len(), 1);
}

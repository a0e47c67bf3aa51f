//! Objects and values out of any instance.

use insta::assert_snapshot;
use k8s_openapi::api::{apps::v1::Deployment, core::v1::Service};
use k8s_tfstate::statefile::StateFile;
use k8s_tfstate::tooling::{self, Content};
use k8s_tfstate::{ErrorKind, service};
use serde_json::json;

use crate::files::{manifests, plan, resource, state};
use crate::support::{data, lines};

#[test]
fn every_instance_gives_an_object_or_a_note() {
    let text = data("kinds/mixed.tfstate");
    let file = StateFile::parse(&text).unwrap();
    assert_eq!(tooling::objects(&file).filter(Result::is_ok).count(), 12);
    assert_snapshot!(lines(tooling::objects(&file).filter_map(Result::err)), @"
    helm_release.chart: left out: its type is not known to stand for one object
    kubernetes_labels.default: left out: it manages only a part of an object
    ");
    let deployments = tooling::objects_of::<Deployment>(&file).filter_map(Result::ok);
    assert_eq!(
        lines(deployments.map(|(_, it)| it.object.metadata.name.unwrap())),
        "kubectl\nmanifest"
    );
}

#[test]
fn a_kind_is_told_by_its_group_and_a_bad_instance_of_another_is_no_matter() {
    let knative = json!({"apiVersion": "serving.knative.dev/v1", "kind": "Service"});
    let shown = manifests([(knative, json!(null))]);
    let bad = state([resource("kubernetes_pod_v1", "bad", json!({"attributes": {"spec": 7}}))]);
    for text in [shown, bad] {
        let file = StateFile::parse(&text).unwrap();
        assert_eq!(tooling::objects_of::<Service>(&file).count(), 0);
        assert_eq!(tooling::objects(&file).count(), 1);
    }
}

#[test]
fn a_complete_service_is_read_as_a_resource_and_as_a_data_source() {
    let text = data("complete-v2.tfstate");
    let file = StateFile::parse(&text).unwrap();
    assert_eq!(tooling::objects_of::<Service>(&file).count(), 2);
    for instance in file.instances() {
        let state = service::read_instance(instance).unwrap().unwrap().state;
        let found = tooling::read_as::<Service>(instance).unwrap().unwrap();
        assert_eq!(found.object, service::expand(&state).unwrap());
        assert_eq!(tooling::read_state(instance).unwrap().state, state);
    }
}

#[test]
fn a_complete_service_has_its_unknowns_and_marks_at_the_apis_paths() {
    let change = json!({
        "actions": ["create"], "after": {"metadata": [{}], "spec": [{"port": [{"port": 80, "target_port": "80"}]}]},
        "after_unknown": {"id": true, "spec": [{"cluster_ip": true}]},
        "after_sensitive": {"spec": [{"port": [{"port": true}]}]},
    });
    let mut text = crate::support::json(&plan("kubernetes_service_v1", change));
    let planned = json!({"address": "kubernetes_service_v1.it", "mode": "managed", "type": "kubernetes_service_v1", "name": "it", "schema_version": 2});
    text["planned_values"] = json!({"root_module": {"resources": [planned]}});
    let text = text.to_string();
    let file = StateFile::parse(&text).unwrap();
    let read = tooling::read_object(file.instances().next().unwrap());
    let Ok(Content::Object(found)) = read else { panic!("{read:?}") };
    assert_eq!(lines(&found.unknown), "spec.clusterIP");
    assert_eq!(lines(&found.sensitive), "spec.ports[0].port\nspec.ports[0].targetPort");
}

#[test]
fn a_data_source_that_found_nothing_gives_a_note() {
    let attributes = json!({"metadata": [{"name": "web"}], "spec": null});
    let mut source = resource("kubernetes_service_v1", "web", json!({"attributes": attributes}));
    source["mode"] = "data".into();
    let text = state([source]);
    let file = StateFile::parse(&text).unwrap();
    let note = tooling::objects_of::<Service>(&file).next().unwrap().unwrap_err();
    assert_eq!(
        json!(note),
        json!({"address": "data.kubernetes_service_v1.web", "event": "skipped", "reason": "left out: it found no object"})
    );
}

#[test]
fn a_lookup_finds_its_way_in_any_resource_or_output() {
    let text = data("kinds/mixed.tfstate");
    let file = StateFile::parse(&text).unwrap();
    for (address, path, expected) in [
        ("kubernetes_namespace_v1.mixed", "metadata.name", json!("mixed")),
        (r#"kubernetes_manifest.this["deployment"]"#, "object.spec.replicas", json!(2)),
        (r#"kubernetes_manifest.this["service"]"#, "spec.port[*].port", json!([80])),
        (r#"kubernetes_manifest.this["service"]"#, "manifest.spec.type", json!("NodePort")),
        ("helm_release.chart", "namespace", json!("mixed")),
        ("output.password", "", json!("not-a-real-password")),
    ] {
        let path = if path.is_empty() { k8s_tfstate::Path::root() } else { path.parse().unwrap() };
        assert_eq!(
            json!(tooling::look_up(&file, address, &path).unwrap().0),
            expected,
            "{address}"
        );
    }
    let error =
        tooling::look_up(&file, "kubernetes_namespace_v1.mixed", "metadata.lables").unwrap_err();
    assert!(error.kind() == ErrorKind::NoSuchAttribute && error.to_string().contains("labels"));
}

#[test]
fn a_lookup_names_and_finds_what_a_newer_provider_stored() {
    let attributes = json!({"metadata": [{"name": "shop"}], "newer": 7});
    let text =
        state([resource("kubernetes_namespace_v1", "it", json!({"attributes": attributes}))]);
    let file = StateFile::parse(&text).unwrap();
    let look_up = |path| tooling::look_up(&file, "kubernetes_namespace_v1.it", path).unwrap();
    assert_eq!(look_up(k8s_tfstate::Path::root()).1[0].path.to_string(), "newer");
    assert_eq!(look_up("newer".parse().unwrap()), (7.into(), vec![]));
    assert_eq!(look_up("metadata".parse().unwrap()).1, []);
}

#[test]
fn the_state_of_a_manifest_withholds_a_secrets_data_and_the_copy_of_a_marked_value() {
    let object = serde_json::json!({
        "kind": "Secret", "metadata": {"annotations": {"token": "hush"}}, "data": {"key": "c2VjcmV0"}
    });
    let resource = serde_json::json!({
        "mode": "managed", "type": "kubernetes_manifest", "name": "it",
        "values": {"manifest": object, "object": object},
        "sensitive_values": {"manifest": {"metadata": {"annotations": {"token": true}}}},
    });
    let shown = serde_json::json!({"format_version": "1.0", "values": {"root_module": {"resources": [resource]}}});
    let text = shown.to_string();
    let file = StateFile::parse(&text).unwrap();
    let state = tooling::read_state(file.instances().next().unwrap()).unwrap().state;
    let printed = format!("{state} {state:?}");
    assert!(
        printed.contains("Secret") && !printed.contains("hush") && !printed.contains("c2VjcmV0")
    );
}

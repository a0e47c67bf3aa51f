use k8s_openapi::api::{apps::v1::Deployment, core::v1::Service};
use k8s_tfstate::ErrorKind;
use k8s_tfstate::hashicorp::{Content, Expanded, NoObject, read_object};
use k8s_tfstate::statefile::StateFile;
use serde_json::{Value as Json, json};

use crate::support::{data, lines};

fn contents(text: &str) -> Vec<Content> {
    StateFile::parse(text).unwrap().instances().map(|it| read_object(it).unwrap()).collect()
}

fn object_of_kind(file: &str, kind: &str) -> Expanded {
    let mut objects = contents(&data(file)).into_iter().filter_map(|content| match content {
        Content::Object(found) => Some(found),
        _ => None,
    });
    objects.rfind(|found| found.object.get("kind") == Some(&kind.into())).unwrap()
}

fn content(mode: &str, type_name: &str, attributes: Json) -> Content {
    let resource = json!({"mode": mode, "type": type_name, "name": "it", "instances": [{"attributes": attributes}]});
    contents(&json!({"version": 4, "resources": [resource]}).to_string()).remove(0)
}

#[test]
fn a_manifest_of_any_kind_gives_its_object_without_hollow_parts() {
    let service = object_of_kind("kinds/mixed.tfstate", "Service").into_typed::<Service>().unwrap();
    let spec = json!(service.object.spec);
    assert_eq!(
        (&spec["ports"][0]["targetPort"], &spec["sessionAffinityConfig"]),
        (&json!(8080), &Json::Null)
    );

    let deployment =
        object_of_kind("kinds/mixed.tfstate", "Deployment").into_typed::<Deployment>().unwrap();
    assert_eq!(
        json!(deployment.object)["spec"]["template"]["spec"]["containers"][0]["livenessProbe"],
        Json::Null
    );

    let widget = object_of_kind("kinds/mixed.tfstate", "Widget");
    assert_eq!(
        json!(widget.object)["spec"],
        json!({"colour": "grey", "size": 3, "tags": ["a", "b"]})
    );

    let secret = object_of_kind("kinds/mixed.tfstate", "Secret");
    assert_eq!(lines(&secret.sensitive), "data");
    assert!(!format!("{secret:?}").contains("bm90"));
}

#[test]
fn a_planned_manifest_has_its_configured_values_and_an_imported_one_its_object() {
    let planned = object_of_kind("kinds/manifest-plan.json", "Service");
    assert_eq!(json!(planned.object)["metadata"]["labels"], json!({"team": "a"}));
    assert!(planned.unknown.contains(&"spec.ports[0].nodePort".parse().unwrap()));
    assert!(!planned.unknown.contains(&"metadata.labels".parse().unwrap()));

    let imported = json!(object_of_kind("kinds/imported-manifest.tfstate", "Service").object);
    assert_eq!(imported["metadata"]["labels"], json!({"app": "mq"}));
    assert_eq!(imported["spec"]["ports"][1]["targetPort"], 15672);
}

#[test]
fn a_kubectl_manifest_is_secret_only_where_its_provider_shows_nothing() {
    let body = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata: {key: hush, open: x}\n";
    let shown = body.replace("hush", "(sensitive value)");
    let attributes =
        json!({"yaml_body": body, "yaml_body_parsed": shown, "override_namespace": "other"});
    let Content::Object(found) = content("managed", "kubectl_manifest", attributes) else {
        panic!()
    };
    assert_eq!(json!(found.object)["metadata"], json!({"name": "a", "namespace": "other"}));
    assert_eq!(lines(found.sensitive), "data.key");
}

#[test]
fn an_old_pod_data_source_has_its_limits_in_a_block() {
    let container = json!({"resources": [{"limits": [{"cpu": "1"}]}]});
    let attributes = json!({"metadata": [{"uid": "u"}], "spec": [{"container": [container]}]});
    let Content::Object(found) = content("data", "kubernetes_pod", attributes) else { panic!() };
    assert_eq!(
        json!(found.object)["spec"]["containers"][0]["resources"],
        json!({"limits": {"cpu": "1"}})
    );
}

#[test]
fn what_is_not_an_object_says_why() {
    let arguments =
        json!({"id": "default/web", "metadata": [{"name": "web", "uid": ""}], "spec": null});
    for (mode, type_name, reason) in [
        ("data", "kubernetes_service_v1", NoObject::NothingFound),
        ("managed", "helm_release", NoObject::NotOne),
        ("managed", "kubernetes_labels", NoObject::Part),
        ("managed", "kubernetes_ingress", NoObject::RemovedApi),
        ("managed", "kubernetes_token_request_v1", NoObject::LeftOut),
    ] {
        assert_eq!(content(mode, type_name, arguments.clone()), Content::NoObject(reason));
    }
    assert_eq!(content("managed", "google_container_cluster", json!({})), Content::NotKubernetes);
}

#[test]
fn the_complete_shape_is_left_to_the_service_module() {
    let text = data("complete-v2.tfstate");
    for instance in StateFile::parse(&text).unwrap().instances() {
        assert_eq!(read_object(instance).unwrap_err().kind(), ErrorKind::Version);
    }
}

#[test]
fn an_old_workload_expands_without_its_empty_requests() {
    let old = object_of_kind("kinds/provider-1.13.3.tfstate", "Deployment");
    let container = &json!(old.object)["spec"]["template"]["spec"]["containers"][0];
    assert_eq!(container["resources"]["requests"], json!({"cpu": "100m"}));
    assert!(lines(old.ambiguous).contains("securityContext.runAsGroup"));
}

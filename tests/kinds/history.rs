use insta::assert_snapshot;
use k8s_tfstate::hashicorp::upgrade_file;
use k8s_tfstate::schema::ProviderSchemas;
use k8s_tfstate::statefile::StateFile;
use serde_json::{Value as Json, json};

use crate::support::{GENERATIONS, data, json, lines};

fn upgraded_with(text: &str, schemas: &ProviderSchemas) -> (String, String) {
    let mut file = StateFile::parse(text).unwrap();
    let notes = upgrade_file(&mut file, schemas);
    (file.to_json().unwrap(), lines(notes))
}

fn upgraded(text: &str) -> (String, String) {
    upgraded_with(text, &ProviderSchemas::default())
}

fn file(type_name: &str, instance: Json) -> String {
    let provider = r#"provider["registry.terraform.io/hashicorp/kubernetes"]"#;
    let resource = json!({"mode": "managed", "type": type_name, "name": "it", "provider": provider, "instances": [instance]});
    json!({"version": 4, "serial": 1, "resources": [resource]}).to_string()
}

fn instance(text: &str, resource: usize) -> Json {
    json(text)["resources"][resource]["instances"][0].take()
}

#[test]
fn upgrading_moves_no_address_and_is_idempotent() {
    let addresses =
        |text: &str| lines(StateFile::parse(text).unwrap().instances().map(|it| it.address()));
    let generations = GENERATIONS.map(|folder| format!("{folder}/terraform.tfstate"));
    let others = ["kinds/provider-1.13.3.tfstate", "provider-3.1.0/flatmap-0.11.tfstate"];
    for text in generations.iter().map(String::as_str).chain(others).map(data) {
        let (once, notes) = upgraded(&text);
        assert!(!notes.contains("error") && !once.contains("self_link") && !once.contains("_flat"));
        assert_eq!(addresses(&once), addresses(&text));
        assert_eq!(upgraded(&once), (once, String::new()));
    }
}

#[test]
fn what_needs_nothing_keeps_its_bytes() {
    for name in [
        "kinds/applied.tfstate",
        "kinds/mixed.tfstate",
        "complete-v2.tfstate",
        "provider-3.1.0/data.tfstate",
    ] {
        assert_eq!(upgraded(&data(name)), (data(name), String::new()), "{name}");
    }
}

#[test]
fn a_workloads_limits_become_maps_and_keep_their_marks() {
    let step = |name| json!({"type": "get_attr", "value": name});
    let first = json!({"type": "index", "value": {"value": 0, "type": "number"}});
    let mark = json!([
        step("spec"),
        first,
        step("container"),
        first,
        step("resources"),
        first,
        step("limits"),
        first,
        step("cpu")
    ]);
    let resources = json!([{"limits": [{"cpu": "1", "memory": ""}], "requests": []}]);
    let old = json!({"attributes": {"spec": [{"container": [{"resources": resources}]}]}, "sensitive_attributes": [mark]});
    let new = instance(&upgraded(&file("kubernetes_pod", old)).0, 0);
    assert_eq!(new["schema_version"], 1);
    let resources = &new["attributes"]["spec"][0]["container"][0]["resources"];
    assert_eq!(*resources, json!([{"limits": {"cpu": "1", "memory": ""}, "requests": {}}]));

    let text = file("kubernetes_pod", new);
    let file = StateFile::parse(&text).unwrap();
    let state = k8s_tfstate::hashicorp::read_state(file.instances().next().unwrap())
        .unwrap()
        .unwrap()
        .state;
    assert!(state.is_sensitive(&"spec[0].container[0].resources[0].limits.cpu".parse().unwrap()));
}

#[test]
fn an_ingress_keeps_its_address() {
    let (new, notes) = upgraded(&data("kinds/old-ingress.tfstate"));
    assert_snapshot!(notes, @"
    kubernetes_config_map.c: dropped metadata[0].self_link: Kubernetes stopped setting it in 1.20
    kubernetes_ingress.i: moved load_balancer_ingress to status[0].load_balancer[0].ingress: provider 2.0 keeps it in the status
    kubernetes_ingress.i: dropped metadata[0].self_link: Kubernetes stopped setting it in 1.20
    ");
    assert_eq!(
        instance(&new, 1)["attributes"]["status"][0]["load_balancer"][0]["ingress"][0]["ip"],
        "192.0.2.9"
    );
}

#[test]
fn a_newer_attribute_stays_unless_the_schemas_lack_it() {
    let attributes = json!({"metadata": [{"name": "web", "self_link": "/x"}], "spec": [{"newer": [1], "type": "NodePort"}]});
    let schemas = ProviderSchemas::parse(&data("schemas/kubernetes-3.1.0.json")).unwrap();
    for version in [0, 1] {
        let old = file(
            "kubernetes_service",
            json!({"schema_version": version, "attributes": attributes}),
        );
        let (kept, notes) = upgraded(&old);
        assert_eq!(instance(&kept, 0)["attributes"]["spec"][0]["newer"], json!([1]));
        assert_eq!(instance(&kept, 0)["attributes"]["spec"][0]["type"], "NodePort");
        assert!(!kept.contains("self_link") && !notes.contains("newer"));

        let (pruned, notes) = upgraded_with(&old.replace("_service", "_service_v1"), &schemas);
        assert!(!pruned.contains("newer") && notes.contains("dropped spec[0].newer"));
    }
    let in_set = json!({"metadata": [{"self_link": ""}], "secret": [{"name": "b", "newer": 1}, {"name": "a", "newer": 2}]});
    let (kept, _) = upgraded(&file("kubernetes_service_account", json!({"attributes": in_set})));
    assert_eq!(instance(&kept, 0)["attributes"]["secret"], in_set["secret"]);
}

#[test]
fn what_is_left_alone_is_named() {
    for (type_name, instance, note) in [
        ("kubernetes_pod", json!({"schema_version": 3, "attributes": {}}), "newer than 1"),
        ("kubernetes_pod", json!({"attributes": {"spec": 1}}), "spec: expected"),
        ("other_thing", json!({"attributes_flat": {"id": "x"}}), "it is a flatmap"),
    ] {
        let before = file(type_name, instance);
        let (after, notes) = upgraded(&before);
        assert!(after == before && notes.contains(note), "{notes}");
    }
}

#[test]
fn a_newer_attribute_keeps_its_mark() {
    let attributes = json!({"metadata": [{"self_link": "/x"}], "token": "hush"});
    let marks = json!([[{"type": "get_attr", "value": "token"}]]);
    for version in [0, 1] {
        let old = json!({"schema_version": version, "attributes": attributes, "sensitive_attributes": marks});
        let new = instance(&upgraded(&file("kubernetes_service", old)).0, 0);
        assert_eq!(new["attributes"]["token"], "hush");
        assert_eq!(new["sensitive_attributes"], marks);
    }
}

#[test]
fn what_provider_1_alone_had_is_dropped_with_its_reason() {
    let volume = json!({"csi": [{"driver": "d", "volume_handle": "h"}]});
    let template = json!({"hostname": "h", "spec": [{"hostname": "h", "volume": [volume]}]});
    let old = json!({"attributes": {"spec": [{"template": [template]}]}});
    let (new, notes) = upgraded(&file("kubernetes_replication_controller", old));
    assert_snapshot!(notes, @"
    kubernetes_replication_controller.it: dropped spec[0].template[0].hostname: provider 2.0 has it only in the template's `spec`
    kubernetes_replication_controller.it: dropped spec[0].template[0].spec[0].volume[0].csi[0].volume_handle: only a PersistentVolume has it
    ");
    assert_eq!(
        instance(&new, 0)["attributes"]["spec"][0]["template"][0]["spec"][0]["hostname"],
        "h"
    );
}

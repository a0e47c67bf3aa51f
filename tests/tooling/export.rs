//! What an export holds, in which order, and what it says of the rest.

use insta::assert_snapshot;
use k8s_tfstate::object::read_manifests;
use k8s_tfstate::statefile::{Event, StateFile};
use k8s_tfstate::tooling::{self, Export, Secrets};
use serde_json::{Value as Json, json};

use crate::files::{PROVIDER, manifests, resource, state};
use crate::support::texts::{awkward_texts, state_of_texts};
use crate::support::{data, lines};

fn export(text: &str, secrets: Secrets) -> Export {
    tooling::export(StateFile::parse(text).unwrap().instances(), secrets)
}

fn objects(export: &Export) -> Vec<Json> {
    read_manifests(&export.yaml).into_iter().map(|found| json!(found.unwrap().tree)).collect()
}

#[test]
fn every_instance_is_written_or_named_and_no_secret_unless_asked_for() {
    let text = data("kinds/mixed.tfstate");
    let safe = export(&text, Secrets::LeaveOut);
    assert_snapshot!(lines(objects(&safe).iter().map(|it| it["kind"].as_str().unwrap())).replace('\n', " "), @"Namespace ConfigMap ConfigMap Service Service Deployment Deployment Widget Widget");
    assert_snapshot!(lines(safe.notes.iter().filter(|note| matches!(note.event, Event::Skipped(_)))), @r#"
    data.kubernetes_resource.api: left out: it is a data source
    helm_release.chart: left out: its type is not known to stand for one object
    kubectl_manifest.this["secret"]: left out: data is sensitive
    kubernetes_labels.default: left out: it manages only a part of an object
    kubernetes_manifest.this["secret"]: left out: data is sensitive
    "#);

    let password = "bm90LWEtcmVhbC1wYXNzd29yZA==";
    let whole = export(&text, Secrets::Include);
    assert_eq!((safe.yaml.matches(password).count(), whole.yaml.matches(password).count()), (0, 2));
    assert!(!format!("{whole:?} {}", json!(whole.notes)).contains(password));
}

#[test]
fn a_marked_value_keeps_its_object_out() {
    let mark = json!([[{"type": "get_attr", "value": "data"}]]);
    let instance = json!({"attributes": {"metadata": [{"name": "a"}], "data": {"a": "hush"}}, "sensitive_attributes": mark});
    let export =
        export(&state([resource("kubernetes_config_map", "a", instance)]), Secrets::LeaveOut);
    assert_eq!(
        (export.yaml.as_str(), lines(&export.notes).as_str()),
        ("", "kubernetes_config_map.a: left out: data is sensitive")
    );
}

#[test]
fn ambiguous_zeros_and_a_lost_secret_are_reported_and_are_no_failure() {
    let export = export(&data("kinds/applied.tfstate"), Secrets::Include);
    assert_eq!(objects(&export).len(), 34);
    assert!(!export.notes.iter().any(|note| note.is_failure()));
    assert!(
        lines(&export.notes)
            .contains("kubernetes_secret_v1.own13: left out: the provider stored U+FFFD")
    );
    let ambiguous =
        export.notes.iter().find(|note| matches!(note.event, Event::Ambiguous(_))).unwrap();
    assert!(json!(ambiguous)["event"] == "ambiguous" && json!(ambiguous)["path"].is_string());
}

#[test]
fn what_the_cluster_added_goes_and_what_the_manifest_sets_stays() {
    let object = |api_version: &str, kind: &str, mut rest: Json| {
        rest["apiVersion"] = api_version.into();
        rest["kind"] = kind.into();
        rest["metadata"]["name"] = "it".into();
        rest
    };
    let template = |labels| json!({"metadata": {"labels": labels}});
    for (api_version, kind, authored, live) in [
        (
            "v1",
            "Service",
            json!({"spec": {"ports": [{"port": 1, "nodePort": 30080}, {"port": 2}]}}),
            json!({"spec": {"clusterIP": "10.96.0.7", "clusterIPs": ["10.96.0.7"], "ports": [{"port": 1, "nodePort": 30080}, {"port": 2, "nodePort": 31000}]}, "status": {"a": 1}}),
        ),
        (
            "batch/v1",
            "Job",
            json!({"spec": {"template": template(json!({"app": "a"}))}}),
            json!({"metadata": {"labels": {"job-name": "it"}}, "spec": {"selector": {"matchLabels": {"controller-uid": "7"}}, "template": template(json!({"app": "a", "controller-uid": "7"}))}}),
        ),
        (
            "v1",
            "PersistentVolumeClaim",
            json!({"spec": {}}),
            json!({"metadata": {"uid": "7", "finalizers": ["kubernetes.io/pvc-protection"]}, "spec": {"volumeName": "pvc-7"}}),
        ),
        (
            "v1",
            "PersistentVolume",
            json!({"spec": {"claimRef": {"name": "a"}}}),
            json!({"spec": {"claimRef": {"name": "a", "uid": "7", "resourceVersion": "1"}}}),
        ),
        (
            "v1",
            "Pod",
            json!({"spec": {}}),
            json!({"metadata": {"ownerReferences": [{"uid": "7"}], "generation": 2}, "spec": {"nodeName": "n1", "priority": 0}}),
        ),
        (
            "v1",
            "ServiceAccount",
            json!({"secrets": [{"name": "own"}]}),
            json!({"secrets": [{"name": "own"}, {"name": "it-token-x7k2p"}]}),
        ),
        (
            "v1",
            "Secret",
            json!({"type": "kubernetes.io/service-account-token"}),
            json!({"type": "kubernetes.io/service-account-token", "data": {"token": "aA=="}, "metadata": {"annotations": {"kubernetes.io/service-account.uid": "7"}}}),
        ),
        (
            "example.com/v1",
            "Service",
            json!({"spec": {"clusterIP": "a"}}),
            json!({"spec": {"clusterIP": "a"}, "metadata": {"managedFields": [{"manager": "a"}]}}),
        ),
    ] {
        let [authored, live] = [authored, live].map(|rest| object(api_version, kind, rest));
        assert_eq!(
            objects(&export(&manifests([(authored.clone(), live)]), Secrets::Include)),
            [authored]
        );
    }
}

#[test]
fn a_second_object_of_one_name_is_left_out_until_the_clusters_are_told_apart() {
    let namespace = |name: &str, object: &str, alias: &str| {
        let mut it = resource(
            "kubernetes_namespace_v1",
            name,
            json!({"attributes": {"metadata": [{"name": object}]}}),
        );
        it["provider"] = format!("{PROVIDER}{alias}").into();
        it
    };
    let text = state([
        namespace("east", "shop", ""),
        namespace("west", "shop", ".west"),
        namespace("only", "dock", ".west"),
    ]);
    assert_snapshot!(lines(export(&text, Secrets::LeaveOut).notes), @"
    kubernetes_namespace_v1.west: left out: it would overwrite the object of kubernetes_namespace_v1.east
    kubernetes_namespace_v1.only: its provider has another alias, so the export may mix clusters
    ");
    let file = StateFile::parse(&text).unwrap();
    let west = file.instances().filter(|it| it.provider().unwrap().alias() == Some("west"));
    let west = tooling::export(west, Secrets::LeaveOut);
    assert_eq!((objects(&west).len(), west.notes), (2, vec![]));
}

#[test]
fn any_text_reads_back_as_that_text() {
    let texts = awkward_texts(500);
    let (state, spec) = state_of_texts(&texts);
    let read = objects(&export(&state, Secrets::LeaveOut)).remove(0);
    for (i, text) in texts.iter().enumerate() {
        assert_eq!(read["spec"][i], spec[i], "{text:?}");
    }
}

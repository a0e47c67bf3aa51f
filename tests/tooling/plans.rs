//! Both sides of a planned change, and its diff.

use k8s_openapi::api::core::v1::{Secret, Service};
use k8s_tfstate::statefile::StateFile;
use k8s_tfstate::tooling::{self, NoObject};
use serde_json::{Value as Json, json};

use crate::files::plan;
use crate::support::data;

#[test]
fn a_recorded_change_has_a_typed_object_on_each_side_that_exists() {
    let text = data("plans/import-move-replace.json");
    let file = StateFile::parse(&text).unwrap();
    let mut seen = Vec::new();
    for change in file.changes().unwrap().iter().filter(|change| !change.does_nothing()) {
        let service = tooling::read_change::<Service>(change).unwrap();
        let name = |side: Option<tooling::Expanded<Service>>| side?.object.metadata.name;
        let (before, after) = (name(service.before), name(service.after));
        seen.push(format!("{} {} {}", change.action, before.is_some(), after.is_some()));
        assert_eq!(tooling::read_change::<Secret>(change).unwrap().after, None);
    }
    assert_eq!(
        seen,
        [
            "replace true true",
            "forget true false",
            "delete true false",
            "update true true",
            "no-op true true"
        ]
    );
}

#[test]
fn a_manifest_is_unknown_only_where_its_configuration_is() {
    let manifest =
        json!({"apiVersion": "v1", "kind": "Service", "metadata": {"annotations": {}}, "spec": {}});
    let unknown = json!({"manifest": {"metadata": {"annotations": {"a": true}}}, "object": {"metadata": {"annotations": true}, "spec": {"type": true}}});
    let after = json!({"manifest": manifest, "object": {"apiVersion": "v1", "kind": "Service", "metadata": {}, "spec": {}}});
    let text = plan(
        "kubernetes_manifest",
        json!({"actions": ["create"], "after": after, "after_unknown": unknown}),
    );
    let file = StateFile::parse(&text).unwrap();
    let service = tooling::read_change::<Service>(&file.changes().unwrap()[0]).unwrap();
    let fields = ["spec.type", "metadata", "metadata.annotations.a", "metadata.annotations.b"];
    assert_eq!(fields.map(|field| service.is_unknown(field).unwrap()), [false, true, true, false]);
}

#[test]
fn a_manifest_of_an_unknown_kind_is_an_error() {
    let change = json!({"actions": ["create"], "after": {}, "after_unknown": {"yaml_body": true}});
    let text = plan("kubectl_manifest", change);
    let file = StateFile::parse(&text).unwrap();
    let error = tooling::read_change::<Service>(&file.changes().unwrap()[0]).unwrap_err();
    assert_eq!(error.cause(), Some(&NoObject::Unknown));
}

#[test]
fn no_diff_shows_a_secrets_data_though_nothing_marks_it() {
    const COPY: &str = "kubectl.kubernetes.io/last-applied-configuration";
    fn secret(word: &str) -> Json {
        let metadata = json!({"name": "login", "annotations": {COPY: format!("{{{word}}}")}});
        json!({"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "data": {word: word}, "stringData": {"a": word}})
    }
    type Side = fn(&str) -> Json;
    let sides: [(&str, Side); 6] = [
        ("kubernetes_manifest", |word| json!({"manifest": secret(word), "object": secret(word)})),
        (
            "kubernetes_manifest",
            |word| json!({"manifest": {"kind": "Template", "objects": [secret(word)]}}),
        ),
        ("kubectl_manifest", |word| {
            let body = secret(word).to_string();
            json!({"yaml_body": body, "yaml_body_parsed": body.clone() + "\n", "yaml_incluster": format!("data.a={word}")})
        }),
        (
            "kubernetes_secret",
            |word| json!({"data": {word: word}, "metadata": [secret(word)["metadata"]]}),
        ),
        ("kubernetes_secret_v1", |word| json!({"binary_data": {word: word}})),
        ("kubernetes_secret_v1_data", |word| json!({"data": {word: word}})),
    ];
    for (type_name, side) in sides {
        for change in [
            json!({"actions": ["create"], "after": side("hush1")}),
            json!({"actions": ["update"], "before": side("hush1"), "after": side("hush2")}),
            json!({"actions": ["delete"], "before": side("hush1")}),
        ] {
            let text = plan(type_name, change);
            let file = StateFile::parse(&text).unwrap();
            let change = &file.changes().unwrap()[0];
            let diff = tooling::diff(change).unwrap();
            let typed = tooling::read_change::<Secret>(change);
            let shown = format!("{diff} {diff:?} {} {} {typed:?}", json!(diff), json!(change));
            assert!(!diff.is_empty() && !shown.contains("hush"), "{type_name}: {shown}");
        }
    }
}

#[test]
fn no_diff_shows_kubectls_copy_of_a_marked_value() {
    let copy =
        json!({"kubectl.kubernetes.io/last-applied-configuration": r#"{"data":{"pin":"hush"}}"#});
    let object =
        json!({"kind": "ConfigMap", "metadata": {"annotations": copy}, "data": {"pin": "hush"}});
    let marks = json!({"object": {"data": {"pin": true}}});
    let change =
        json!({"actions": ["delete"], "before": {"object": object}, "before_sensitive": marks});
    let text = plan("kubernetes_manifest", change);
    let file = StateFile::parse(&text).unwrap();
    let shown = tooling::diff(&file.changes().unwrap()[0]).unwrap().to_string();
    assert!(shown.contains("last-applied") && !shown.contains("hush"), "{shown}");
}

#[test]
fn a_diff_shows_a_config_maps_data() {
    let side = |mode| json!({"manifest": {"kind": "ConfigMap", "data": {"mode": mode}}});
    let text = plan(
        "kubernetes_manifest",
        json!({"actions": ["update"], "before": side("on"), "after": side("off")}),
    );
    let file = StateFile::parse(&text).unwrap();
    let diff = tooling::diff(&file.changes().unwrap()[0]).unwrap();
    assert_eq!(diff.differences()[0].to_string(), r#"~ manifest.data.mode = "on" -> "off""#);
}

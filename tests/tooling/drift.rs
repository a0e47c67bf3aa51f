//! The drift of whole states, against what the real providers planned.

use insta::assert_snapshot;
use k8s_tfstate::hashicorp::{self, IgnoredKeys};
use k8s_tfstate::statefile::StateFile;
use k8s_tfstate::tooling::{self, DriftOptions, DriftReport, FailedExport};
use k8s_tfstate::{ErrorKind, Result, codec, service};
use serde_json::{Value as Json, json};

use crate::support::{data, json, lines};

fn try_drift(state: &str, export: &str, set: impl Fn(&mut DriftOptions)) -> Result<DriftReport> {
    let mut options = DriftOptions::default();
    set(&mut options);
    tooling::drift(&StateFile::parse(state).unwrap(), export, &options)
}

fn drift(state: &str, export: &str) -> DriftReport {
    try_drift(state, export, |_| {}).unwrap()
}

fn with_kinds(state: &str, export: &str, kinds: &str) -> Result<DriftReport> {
    try_drift(state, export, |options| options.kinds = kinds.split(',').map(Into::into).collect())
}

/// The instances that are not the same.
fn findings(report: &DriftReport) -> String {
    lines(report.instances.iter().filter(|instance| !instance.is_same()))
}

fn object(api_version: &str, kind: &str, name: &str, mut rest: Json) -> Json {
    rest["apiVersion"] = api_version.into();
    rest["kind"] = kind.into();
    rest["metadata"]["name"] = name.into();
    rest
}

fn config_map(name: &str, rest: Json) -> Json {
    object("v1", "ConfigMap", name, rest)
}

fn list(items: &[&Json]) -> String {
    json!({"apiVersion": "v1", "kind": "List", "items": items}).to_string()
}

fn resource(type_name: &str, name: &str, version: u64, attributes: Json) -> Json {
    json!({
        "mode": "managed", "type": type_name, "name": name,
        "provider": r#"provider["registry.terraform.io/hashicorp/kubernetes"]"#,
        "instances": [{"schema_version": version, "attributes": attributes}],
    })
}

/// `object` as the provider imports it.
fn typed(name: &str, object: &Json) -> Json {
    let state = hashicorp::flatten(object).unwrap().state;
    let of = hashicorp::ResourceType::of(&state).unwrap();
    resource(of.name(), name, of.schema().version(), json(&codec::json::encode(&state).unwrap()))
}

fn kubectl(name: &str, object: &Json) -> Json {
    let body = object.to_string();
    resource("kubectl_manifest", name, 1, json!({"yaml_body": body, "yaml_body_parsed": body}))
}

/// A `kubernetes_manifest` that has no computed fields.
fn manifest(name: &str, object: &Json) -> Json {
    fn type_of(value: &Json) -> Json {
        match value {
            Json::Object(fields) => {
                let types = fields.iter().map(|(name, field)| (name.clone(), type_of(field)));
                json!(["object", serde_json::Map::from_iter(types)])
            }
            Json::Array(items) => json!(["tuple", Vec::from_iter(items.iter().map(type_of))]),
            Json::Number(_) => json!("number"),
            _ => json!("string"),
        }
    }
    let held = json!({"value": object, "type": type_of(object)});
    let attributes = json!({"computed_fields": [], "manifest": held, "object": held});
    resource("kubernetes_manifest", name, 1, attributes)
}

fn state(resources: &[Json]) -> String {
    json!({"version": 4, "resources": resources}).to_string()
}

/// What is found in `resource` once `live` has each of `edits`, as JSON pointers and values.
fn after_edits(resource: Json, live: &Json, edits: &[(&str, Json)]) -> String {
    let mut live = live.clone();
    for (pointer, value) in edits {
        let (parent, name) = pointer.rsplit_once('/').unwrap();
        live.pointer_mut(parent).unwrap()[name.replace("~1", "/")] = value.clone();
    }
    findings(&drift(&state(&[resource]), &live.to_string()))
}

#[test]
fn recorded_states_have_not_drifted() {
    let recordings = [
        ("kinds/applied.tfstate", "kinds/applied.json", "35 same"),
        ("kinds/mixed.tfstate", "drift/mixed.json", "11 same, 2 not compared"),
        ("kinds/provider-1.13.3.tfstate", "drift/provider-1.13.3.json", "8 same"),
        ("provider-3.1.0/flatmap-0.11.tfstate", "provider-3.1.0/services.json", "60 same"),
    ];
    for (state, export, summary) in recordings {
        let report = drift(&data(state), &data(export));
        assert_eq!(report.summary().to_string(), summary, "{}", findings(&report));
        assert!(report.instances.iter().all(|instance| instance.computed_fields.is_empty()));
    }
}

#[test]
fn an_edit_is_drift_if_terraform_planned_for_it() {
    let (state, export) = (data("kinds/applied.tfstate"), data("drift/applied-edited.json"));
    // The only CronJob and the only Role were deleted, so the export alone does not cover them.
    assert_eq!(drift(&state, &export).summary().not_compared, 2);
    let kinds = Vec::from_iter(drift(&state, &export).kinds).join(",");
    let report = with_kinds(&state, &export, &kinds).unwrap();

    let edits = json(&data("drift/applied-edits.json"));
    assert_eq!(report.instances.len(), 35);
    for instance in &report.instances {
        let edit = &edits[instance.address.to_string()];
        let expected = match (edit["edit"].as_str().unwrap(), edit["plan_after"].as_str().unwrap())
        {
            ("none", _) | (_, "no-op") => "same",
            ("deleted", _) => "gone",
            _ => "changed",
        };
        assert_eq!(json!(instance)["status"], expected, "{instance}");
    }
}

#[test]
fn manifest_resources_drift_as_terraform_planned() {
    let report = drift(&data("kinds/mixed.tfstate"), &data("drift/mixed-edited.json"));
    assert_snapshot!(findings(&report), @r#"
    helm_release.chart: not compared: its type is not known to stand for one object
    kubectl_manifest.this["config"]: gone
    kubectl_manifest.this["deployment"]: changed
      ~ spec.replicas = 2 -> 0
    kubectl_manifest.this["secret"]: changed
      ~ data = (sensitive value) -> (sensitive value)
    kubectl_manifest.this["widget"]: changed
      ~ spec.size = 3 -> 4
    kubernetes_labels.default: not compared: it manages only a part of an object
    kubernetes_manifest.this["config"]: gone
    kubernetes_manifest.this["deployment"]: changed
      ~ spec.replicas = 2 -> 0
    kubernetes_manifest.this["secret"]: changed
      ~ data = (sensitive value) -> (sensitive value)
    kubernetes_manifest.this["widget"]: changed
      ~ spec.size = 3 -> 4
    "#);
}

#[test]
fn a_kubernetes_manifest_compares_its_object_but_not_its_computed_fields() {
    let find = |items: &Json, test: &dyn Fn(&Json) -> bool| {
        items.as_array().unwrap().iter().find(|item| test(item)).unwrap().clone()
    };
    let resources = &json(&data("kinds/mixed.tfstate"))["resources"];
    let mut stored = find(resources, &|it| it["type"] == "kubernetes_manifest");
    stored["instances"] = json!([find(&stored["instances"], &|it| it["index_key"] == "service")]);
    let is_wanted = |it: &Json| it["kind"] == "Service" && it["metadata"]["name"] == "manifest";
    let live = find(&json(&data("drift/mixed.json"))["items"], &is_wanted);

    let edits = [
        ("/metadata/annotations/added", json!("1")),
        ("/metadata/finalizers", json!(["example.com/keep"])),
        ("/metadata/labels", json!({"added": "1"})),
        ("/spec/externalTrafficPolicy", json!("Local")),
        ("/spec/loadBalancerIP", json!("192.0.2.1")),
        ("/spec/newerField", json!(1)),
        ("/spec/selector/added", json!("1")),
    ];
    assert_snapshot!(after_edits(stored.clone(), &live, &edits), @r#"
    kubernetes_manifest.this["service"]: changed
      ~ spec.externalTrafficPolicy = "Cluster" -> "Local"
      + spec.loadBalancerIP = "192.0.2.1"
      + spec.selector.added = "1"
    "#);
    stored["instances"][0]["attributes"]["computed_fields"] = json!(["spec"]);
    assert_snapshot!(after_edits(stored, &live, &edits), @r#"
    kubernetes_manifest.this["service"]: changed
      + metadata.annotations.added = "1"
    "#);
}

#[test]
fn a_configured_value_that_changed_in_a_computed_field_is_named() {
    let app = |labels, mode| {
        config_map("app", json!({"metadata": {"labels": labels}, "data": {"mode": mode}}))
    };
    let mut stored = manifest("app", &app(json!({"kept": "1", "lost": "1", "team": "a"}), "on"));
    stored["instances"][0]["attributes"]["computed_fields"] = json!(null);
    let live = app(json!({"added": "1", "kept": "1", "team": "b"}), "off");
    let line = json!(drift(&state(&[stored]), &live.to_string()).instances[0]);
    assert_eq!(line["computed_fields"], json!(["metadata.labels.lost", "metadata.labels.team"]));
    assert_eq!(line["changes"].as_array().unwrap().len(), 1);
}

#[test]
fn a_kubectl_manifest_compares_only_what_it_names() {
    let pod = |container, rest: Json| {
        let spec = json!({"containers": [container], "hostPID": rest["hostPID"], "nodeName": rest["nodeName"]});
        object("v1", "Pod", "web", json!({"metadata": rest["metadata"], "spec": spec}))
    };
    let named = pod(
        json!({"image": "web:1", "args": ["1.0"], "resources": {"limits": {"cpu": 0.5}}}),
        json!({"hostPID": false}),
    );
    let live = pod(
        json!({"image": "web:1", "args": ["1.0"], "resources": {"limits": {"cpu": "500m"}}}),
        json!({"metadata": {"namespace": "default", "uid": "1"}, "nodeName": "a"}),
    );
    let mut stored = kubectl("web", &named);
    assert_eq!(after_edits(stored.clone(), &live, &[]), "");

    let attributes = &mut stored["instances"][0]["attributes"];
    attributes["ignore_fields"] = json!(["spec.containers.0.image"]);
    attributes["uid"] = json!("0");
    let edits = [
        ("/spec/containers/0/image", json!("web:2")),
        ("/spec/containers/0/args", json!(["1", "b"])),
    ];
    assert_snapshot!(after_edits(stored, &live, &edits), @r#"
    kubectl_manifest.web: recreated
      ~ spec.containers[0].args[0] = "1.0" -> "1"
      + spec.containers[0].args[1] = "b"
    "#);
}

#[test]
fn what_a_webhook_rewrote_at_apply_is_no_drift_until_it_changes_again() {
    let with_mode = |mode| object("v1", "ConfigMap", "app", json!({"data": {"mode": mode}}));
    let mut stored = kubectl("app", &with_mode("auto"));
    let hash_of_on = "b8d31e852725afb1e26d53bab6095b2bff1749c9275be13ed1c05a56ed31ec09";
    stored["instances"][0]["attributes"]["yaml_incluster"] =
        format!("data.mode={hash_of_on}").into();
    let state = state(&[stored]);
    let is_same = |mode| drift(&state, &with_mode(mode).to_string()).instances[0].is_same();
    assert_eq!(["on", "off"].map(is_same), [true, false]);
}

#[test]
fn one_objects_drift_withholds_the_copy_of_a_secret() {
    let with_data = |data| object("v1", "ConfigMap", "app", json!({"data": data}));
    let mut stored = hashicorp::flatten(&with_data(json!({"key": "hush-hush"}))).unwrap().state;
    stored.mark_sensitive("data.key").unwrap();
    let live = with_data(json!({"key": "hush-hush", "url": "db://me:hush-hush@db"}));
    let found = hashicorp::drift(&stored, Some(&live)).unwrap();
    assert_eq!(found.to_string(), "changed\n  + data.url = (sensitive value)");
}

#[test]
fn a_secrets_data_and_keys_are_withheld_whatever_the_marks_say() {
    let secret = |rest| object("v1", "Secret", "db", rest);
    let stored = secret(json!({"data": {"hush": "aHVzaA=="}}));
    let plain = secret(json!({"stringData": {"hush": "hush"}}));
    let state = state(&[
        typed("a", &stored),
        manifest("b", &stored),
        kubectl("c", &stored),
        kubectl("d", &plain),
    ]);
    assert_eq!(drift(&state, &stored.to_string()).summary().same, 4);

    for data in [json!({"hush": "aHVzaGVk", "hushed": "aHVzaA=="}), json!(null)] {
        let report = drift(&state, &secret(json!({"data": data})).to_string());
        let shown = format!("{} {report:?} {}", findings(&report), json!(report));
        assert_eq!(report.summary().changed, 4);
        assert!(!shown.contains("hush") && !shown.contains("aHVz"), "{shown}");
    }
}

#[test]
fn a_secrets_new_data_and_kubectls_copy_of_it_are_withheld_too() {
    let stored = object(
        "v1",
        "Secret",
        "db",
        json!({"data": null, "metadata": {"annotations": {"a": "1"}}}),
    );
    let copy = "/metadata/annotations/kubectl.kubernetes.io~1last-applied-configuration";
    let edits = [("/data", json!({"hush": "aHVzaA=="})), (copy, json!("hush"))];
    assert_snapshot!(after_edits(manifest("db", &stored), &stored, &edits), @r#"
    kubernetes_manifest.db: changed
      + data = (sensitive value)
      + metadata.annotations["kubectl.kubernetes.io/last-applied-configuration"] = (sensitive value)
    "#);
}

#[test]
fn copies_of_a_marked_value_are_withheld() {
    let data = json!({"password": "hush-hush", "pin": "17"});
    let app = config_map("app", json!({"data": data, "metadata": {"annotations": {"a": "1"}}}));
    let marked = |mut resource: Json, prefix: &[&str]| {
        let marks = ["password", "pin"].map(|key| {
            let steps = [prefix, &["data", key]].concat().into_iter();
            Vec::from_iter(steps.map(|name| json!({"type": "get_attr", "value": name})))
        });
        resource["instances"][0]["sensitive_attributes"] = json!(marks);
        resource
    };
    let edits = [
        ("/data/code", json!("17")),
        ("/data/url", json!("pg://me:hush-hush@db")),
        ("/data/year", json!("2017")),
        (
            "/metadata/annotations/kubectl.kubernetes.io~1last-applied-configuration",
            json!(r#"{"pin":"17"}"#),
        ),
    ];
    assert_snapshot!(after_edits(marked(typed("app", &app), &[]), &app, &edits), @r#"
    kubernetes_config_map_v1.app: changed
      + data.code = (sensitive value)
      + data.url = (sensitive value)
      + data.year = "2017"
    "#);
    assert_snapshot!(after_edits(marked(manifest("app", &app), &["manifest"]), &app, &edits), @r#"
    kubernetes_manifest.app: changed
      + data.code = (sensitive value)
      + data.url = (sensitive value)
      + data.year = "2017"
      + metadata.annotations["kubectl.kubernetes.io/last-applied-configuration"] = (sensitive value)
    "#);
}

#[test]
fn an_empty_item_that_was_added_is_drift() {
    let rules = json!({"spec": {"ingress": [{"ports": [{"port": 80}]}]}});
    let policy = object("networking.k8s.io/v1", "NetworkPolicy", "web", rules);
    let allow_all = [("/spec/ingress", json!([{"ports": [{"port": 80}]}, {}]))];
    for stored in [typed("web", &policy), manifest("web", &policy), kubectl("web", &policy)] {
        assert!(after_edits(stored, &policy, &allow_all).contains("changed\n  + spec"));
    }
}

#[test]
fn an_added_key_is_drift_unless_it_is_hidden_or_ignored() {
    let labelled = |labels| config_map("app", json!({"metadata": {"labels": labels}}));
    let mut stored = typed("app", &labelled(json!({"example.com/mine": "1"})));
    let live = labelled(json!({
        "example.com/mine": "2", "example.com/theirs": "1", "app.kubernetes.io/name": "1", "kubernetes.io/hidden": "1"
    }));
    let paths = |stored: &Json| {
        let ignore = |options: &mut DriftOptions| {
            options.ignored = IgnoredKeys::default().label("^example").unwrap()
        };
        let report =
            try_drift(&state(std::slice::from_ref(stored)), &live.to_string(), ignore).unwrap();
        lines(report.instances[0].drift.as_ref().unwrap().differences().iter().map(|it| &it.path))
    };
    assert_snapshot!(paths(&stored), @r#"
    metadata[0].labels["app.kubernetes.io/name"]
    metadata[0].labels["example.com/mine"]
    "#);
    // Only provider 1.x stored a link, and it hid more.
    stored["instances"][0]["attributes"]["metadata"][0]["self_link"] = json!("");
    assert_snapshot!(paths(&stored), @r#"metadata[0].labels["example.com/mine"]"#);
    assert_eq!(IgnoredKeys::default().annotation("(").unwrap_err().kind(), ErrorKind::Syntax);
}

#[test]
fn spellings_and_what_controllers_fill_in_are_not_drift() {
    let claim = |spec| object("v1", "PersistentVolumeClaim", "data", json!({"spec": spec}));
    let pending = claim(json!({"resources": {"requests": {"storage": "1.5Gi"}}}));
    let bound = claim(json!({"resources": {"requests": {"storage": "1536Mi"}}, "volumeName": "a"}));
    assert_eq!(
        after_edits(typed("data", &pending), &bound, &[("/metadata/generation", json!(2))]),
        ""
    );
    assert_ne!(after_edits(typed("data", &bound), &bound, &[("/spec/volumeName", json!("b"))]), "");

    let service =
        object("v1", "Service", "web", json!({"spec": {"externalIPs": ["2001:DB8:0::1"]}}));
    let edits = [
        ("/spec/externalIPs", json!(["2001:db8::1"])),
        ("/status", json!({"loadBalancer": {"ingress": [{"ip": "192.0.2.1"}]}})),
    ];
    assert_eq!(after_edits(typed("web", &service), &service, &edits), "");
}

#[test]
fn a_value_in_a_block_that_was_empty_is_drift() {
    let pod = object(
        "v1",
        "Pod",
        "web",
        json!({"spec": {"containers": [{"name": "a", "securityContext": {}}]}}),
    );
    let edit = ("/spec/containers/0/securityContext/privileged", json!(true));
    assert_snapshot!(after_edits(typed("web", &pod), &pod, &[edit]), @"
    kubernetes_pod_v1.web: changed
      + spec[0].container[0].security_context[0].privileged = true
    ");
}

#[test]
fn a_complete_service_does_not_own_added_keys() {
    let live = object(
        "v1",
        "Service",
        "web",
        json!({"spec": {"type": "ExternalName", "externalName": "a"}}),
    );
    let flat = service::flatten(&serde_json::from_value(live.clone()).unwrap());
    let stored =
        resource("kubernetes_service_v1", "web", 2, json(&codec::json::encode(&flat).unwrap()));
    let edits = [("/metadata/labels", json!({"added": "1"})), ("/spec/externalName", json!("b"))];
    assert_snapshot!(after_edits(stored, &live, &edits), @r#"
    kubernetes_service_v1.web: changed
      ~ spec[0].external_name = "a" -> "b"
    "#);
}

#[test]
fn a_failed_export_is_an_error() {
    let app = config_map("app", json!({}));
    let state = state(&[typed("app", &app)]);
    let refusal = json!({"apiVersion": "v1", "kind": "Status", "message": "forbidden"});
    let page = json!({"apiVersion": "v1", "kind": "ConfigMapList", "metadata": {"continue": "x"}, "items": [app]});
    let failures = [
        (" \n".to_owned(), FailedExport::Blank),
        (list(&[]), FailedExport::NoObjects),
        (format!("{app}{refusal}"), FailedExport::Refused("forbidden".into())),
        (page.to_string(), FailedExport::Truncated),
    ];
    for (export, cause) in failures {
        assert_eq!(try_drift(&state, &export, |_| {}).unwrap_err().cause(), Some(&cause));
    }
    assert_eq!(with_kinds(&state, &list(&[]), "cm").unwrap().summary().gone, 1);

    let whole = list(&[&app, &json!({"kind": "ConfigMap"})]);
    assert_snapshot!(with_kinds(&state, &whole, "cm").unwrap_err(), @"document 1, items[1]: the object has no `apiVersion`");
    assert_eq!(with_kinds(&state, &whole[..40], "cm").unwrap_err().kind(), ErrorKind::Syntax);
}

#[test]
fn kinds_are_named_as_kubectl_names_them() {
    let stored = [
        ("v1", "Service"),
        ("serving.knative.dev/v1", "Service"),
        ("networking.k8s.io/v1", "NetworkPolicy"),
        ("a.example/v1", "Widget"),
        ("b.example/v1", "Widget"),
    ];
    let resources = stored.iter().enumerate().map(|(index, (api_version, kind))| {
        kubectl(&format!("n{index}"), &object(api_version, kind, "web", json!({})))
    });
    let state = state(&resources.collect::<Vec<_>>());
    let names = [
        ("Service", 0),
        ("SVC", 0),
        ("services.serving.knative.dev", 1),
        ("networkpolicies", 2),
        ("Widget.v1.b.example", 4),
    ];
    for (name, index) in names {
        let report = with_kinds(&state, &list(&[]), name).unwrap();
        assert_eq!(findings(&report), format!("kubectl_manifest.n{index}: gone"));
        assert_eq!(report.out_of_scope, 4);
    }
    assert_eq!(with_kinds(&state, &list(&[]), "widgets").unwrap_err().kind(), ErrorKind::Conflict);
    assert_eq!(with_kinds(&state, &list(&[]), "servise").unwrap_err().kind(), ErrorKind::Missing);

    let report = drift(&state, "apiVersion: v1\nkind: Service\nmetadata: {name: web}");
    assert_eq!(report.summary().to_string(), "1 same, 4 not compared");
    assert_snapshot!(report.export_command().unwrap(), @"kubectl get NetworkPolicy.v1.networking.k8s.io,Service,Service.v1.serving.knative.dev,Widget.v1.a.example,Widget.v1.b.example --all-namespaces --output json");
}

#[test]
fn a_provider_alias_picks_one_cluster() {
    let [east, west] = ["east", "west"].map(|name| config_map(name, json!({})));
    let mut aliased = typed("west", &west);
    aliased["provider"] = r#"provider["registry.terraform.io/hashicorp/kubernetes"].west"#.into();
    let state = state(&[typed("east", &east), aliased]);
    let of =
        |alias: &str| try_drift(&state, &east.to_string(), |it| it.provider = Some(alias.into()));
    assert_eq!(of("default").unwrap().summary().to_string(), "1 same, 1 out of scope");
    assert_eq!(findings(&of("west").unwrap()), "kubernetes_config_map_v1.west: gone");
    assert_snapshot!(of("wets").unwrap_err(), @"no Kubernetes provider has the alias `wets`; the state has default, west");
}

#[test]
fn every_managed_instance_gets_a_status() {
    let app =
        |uid, mode| config_map("app", json!({"metadata": {"uid": uid}, "data": {"mode": mode}}));
    let [twice, other_copy] =
        ["on", "off"].map(|mode| config_map("twice", json!({"data": {"mode": mode}})));
    let widget = |api_version| object(api_version, "Widget", "w", json!({}));
    let mut deposed = typed("deposed", &app("0", "on"));
    deposed["instances"][0]["deposed"] = "00000001".into();
    let mut data_source = typed("data", &app("0", "on"));
    data_source["mode"] = "data".into();
    let state = state(&[
        typed("same", &app("1", "on")),
        typed("changed", &app("1", "off")),
        typed("recreated", &app("0", "on")),
        typed("gone", &config_map("app", json!({"metadata": {"namespace": "shop"}}))),
        typed("twice", &twice),
        deposed,
        kubectl("version", &widget("example.com/v1")),
        resource("kubernetes_config_map_v1", "malformed", 0, json!({"data": 1})),
        resource("helm_release", "chart", 1, json!({})),
        resource("random_pet", "pet", 0, json!({})),
        data_source,
    ]);
    let live = app("1", "on");
    let export =
        format!("{}\n{live}{twice}", list(&[&live, &other_copy, &widget("example.com/v2")]));
    assert_snapshot!(lines(drift(&state, &export).instances.iter().map(|it| serde_json::to_string(it).unwrap())), @r#"
    {"address":"kubernetes_config_map_v1.same","status":"same","changes":[]}
    {"address":"kubernetes_config_map_v1.changed","status":"changed","changes":[{"path":"data.mode","before":{"value":"off"},"after":{"value":"on"},"moved_from":null}]}
    {"address":"kubernetes_config_map_v1.recreated","status":"recreated","changes":[{"path":"metadata[0].uid","before":{"value":"0"},"after":{"value":"1"},"moved_from":null}]}
    {"address":"kubernetes_config_map_v1.gone","status":"gone","changes":[]}
    {"address":"kubernetes_config_map_v1.twice","status":"not_compared","cause":"conflicting_copies","reason":"the export holds copies of it that differ"}
    {"address":"kubernetes_config_map_v1.deposed (deposed object 00000001)","status":"not_compared","cause":"deposed","reason":"it is deposed, so the next apply destroys it"}
    {"address":"kubectl_manifest.version","status":"not_compared","cause":"other_version","reason":"the state has it in example.com/v1, but the export in example.com/v2"}
    {"address":"kubernetes_config_map_v1.malformed","status":"not_compared","cause":"unreadable","reason":"data: expected a map, found a number"}
    {"address":"helm_release.chart","status":"not_compared","cause":"no_object","reason":"its type is not known to stand for one object"}
    "#);
}

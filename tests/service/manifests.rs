use insta::assert_snapshot;
use k8s_openapi::api::core::v1::Service;
use k8s_tfstate::service::{flatten, read_manifests};
use serde_json::json;

use crate::support::{lines, parse};

const CLEAN: &str = "\
apiVersion: v1
kind: Service
metadata:
  name: web
  labels: {app: café}
spec:
  selector: {app: café}
  ports:
    - port: 80
";

fn services(text: &str) -> Vec<Service> {
    let manifests = read_manifests(text).into_iter().map(Result::unwrap);
    manifests
        .inspect(|manifest| assert_eq!(manifest.warnings, []))
        .map(|manifest| manifest.service)
        .collect()
}

fn problems(text: &str) -> String {
    lines(read_manifests(text).into_iter().map(|found| match found {
        Ok(manifest) => {
            format!("{}: ok {}", manifest.position, lines(manifest.warnings)).trim_end().to_owned()
        }
        Err(error) => error.to_string(),
    }))
}

#[test]
fn files_as_people_save_them_give_the_same_service() {
    let object = json!({"apiVersion": "v1", "kind": "Service", "metadata": {"name": "web", "labels": {"app": "café"}},
        "spec": {"selector": {"app": "café"}, "ports": [{"port": 80}]}});
    let bare = json!({"metadata": object["metadata"], "spec": object["spec"]});
    let others = "kind: ConfigMap\napiVersion: v1\ndata: {a: .inf, 1: 2, a: 3}\n---\nkind: Service\napiVersion: serving.knative.dev/v1\n";
    for (name, text) in [
        ("clean", CLEAN.to_owned()),
        ("CRLF and a byte-order mark", format!("\u{feff}{}", CLEAN.replace('\n', "\r\n"))),
        ("empty documents", format!("---\n# nothing\n---\n{CLEAN}...\n---\nnull\n---\n")),
        ("other kinds", format!("{others}---\n{CLEAN}")),
        ("joined files", format!("\u{feff}kind: Pod\n---\n\u{feff}{CLEAN}")),
        ("odd scalars elsewhere", format!("kind: Secret\na: 123456789012345678901\nb: !!binary /w==\nc: .nan\n---\n{CLEAN}")),
        ("a repeat elsewhere", format!(r#"{{"kind": "List", "items": [{{"kind": "Pod", "x": 1, "x": 2}}, {object}]}}"#)),
        ("anchors", CLEAN.replace("labels: {", "labels: &l {").replace("selector: {app: café}", "selector: *l")),
        ("merge keys", CLEAN.replace("labels: {", "labels: &l {").replace("selector: {", "selector: {<<: *l, ")),
        ("nulls", format!("{CLEAN}      name: ~\n  type:\nstatus: null\n")),
        ("octal", CLEAN.replace("80", "0120")),
        ("whole float", CLEAN.replace("80", "80.0")),
        ("flow style", object.to_string().replace(":", ": ").replace('"', "")),
        ("JSON", format!("\u{feff}{object:#}").replace('\n', "\r\n")),
        ("JSON lines", format!("{}\n{object}\n", json!({"kind": "Pod"}))),
        ("JSON documents", format!("{object}\n---\n{}", json!({"kind": "Pod"}))),
        ("List", json!({"kind": "List", "apiVersion": "v1", "items": [{"kind": "Pod"}, {"kind": "List", "items": [object]}]}).to_string()),
        ("ServiceList", json!({"kind": "ServiceList", "apiVersion": "v1", "items": [bare]}).to_string()),
    ] {
        assert_eq!(services(&text), [parse(object.clone())], "{name}");
    }
    assert_eq!(services(""), []);
}

#[test]
fn what_is_dropped_or_decided_gets_a_warning() {
    let text = CLEAN
        .replace("selector", "slector")
        .replace("{app: café}\nspec", "{app: a, app: b, tier: }\nspec")
        + "      target_port: 1\nextra: 1\n";
    assert_snapshot!(problems(&text), @r#"
    document 1 (line 1): ok warning: unknown field `extra`; remove it, or check its indentation
    warning: spec[0].port[0]: unknown field `spec.ports[0].target_port`; did you mean `targetPort`?
    warning: spec[0]: unknown field `spec.slector`; did you mean `selector`?
    warning: metadata[0].labels.tier: the value is null, which the server reads as empty text; write "" or remove the key
    warning: metadata[0].labels.app: the key `app` appears twice, and as with kubectl the last one counts; remove one of them
    "#);
    let manifest = read_manifests(&text).remove(0).unwrap();
    assert_eq!(json!(manifest.service.metadata.labels), json!({"app": "b", "tier": ""}));
    assert_eq!(manifest.check().iter().filter(|found| found.is_error()).count(), 3);
}

#[test]
fn a_bad_document_names_its_position_and_hides_no_other() {
    let documents = [
        CLEAN.replace("80", "\"80\""),
        CLEAN.replace("80", "99999999999"),
        CLEAN.replace("café", "1.0"),
        CLEAN.replace("- port", "port"),
        CLEAN.replace("port: 80", "{port: 80, targetPort: 1.5}"),
        CLEAN.replace("name: web", "creationTimestamp: today"),
        CLEAN.replace("v1", "v2"),
        CLEAN.replace("Service", "service"),
        "{}\n".into(),
        "kind: Service\n".into(),
        "just text\n".into(),
        "kind: List\nitems: [{kind: Service, apiVersion: v1, spec: 1}]\n".into(),
        CLEAN.into(),
        "a: [unclosed\n".into(),
    ];
    assert_snapshot!(problems(&documents.join("---\n")), @r#"
    document 1 (line 1): spec.ports[0].port: expected a number, found a string
    document 2 (line 11): spec.ports[0].port: the number is too large or not whole
    document 3 (line 21): metadata.labels.app: expected a string, found a number; put it in quotes
    document 4 (line 31): spec.ports: expected a list, found an object
    document 5 (line 41): spec.ports[0].targetPort: the number is too large or not whole
    document 6 (line 51): metadata.creationTimestamp: expected a time such as 2026-01-15T10:30:00Z
    document 7 (line 61): apiVersion: a Service is in `v1`, not `v2`
    document 8 (line 71): kind: there is no kind "service"; did you mean `Service`?
    document 9 (line 81): the object has no `kind`
    document 10 (line 83): the object has no `apiVersion`
    document 11 (line 85): expected a Kubernetes object, found a string
    document 12 (line 87), items[0]: spec: expected an object, found a number
    document 13 (line 90): ok
    document 14: invalid YAML: unclosed bracket '[' at line 100, column 4
    "#);
    assert_snapshot!(problems("{\"kind\": \"Pod\"}\n{\"kind\": \"Serv"), @"document 2: the JSON is cut short: EOF while parsing a string at line 2 column 14");
}

#[test]
fn a_condition_may_have_no_time() {
    let service = services(&format!(
        "{CLEAN}status:\n  conditions: [{{type: Ready, lastTransitionTime: null}}]\n"
    ))
    .remove(0);
    assert_eq!(flatten(&service).get_str("status.conditions[0].last_transition_time"), Ok(None));
}

#[test]
fn a_repeated_key_is_blamed_on_its_own_item() {
    let item = |spec| format!("- {{apiVersion: v1, kind: Service, spec: {spec}}}\n");
    let list = format!(
        "kind: List\nitems:\n{}{}",
        item("{type: ClusterIP}"),
        item("{type: NodePort, type: ClusterIP}")
    );
    assert_snapshot!(problems(&list), @"
    document 1 (line 1), items[0]: ok
    document 1 (line 1), items[1]: ok warning: spec[0].type: the key `type` appears twice, and as with kubectl the last one counts; remove one of them
    ");
}

#[test]
fn bare_text_is_read_as_kubectl_reads_it() {
    let note = |text: &str| {
        let manifest =
            read_manifests(&CLEAN.replace("name: web", &format!("annotations: {{a: {text}}}")))
                .remove(0);
        manifest.ok().map(|manifest| manifest.service.metadata.annotations.unwrap()["a"].clone())
    };
    for text in ["123e4567", "1.2.3", "0x", "1e", "12:30", "2026-01-15", "1_a", "nope"] {
        assert_eq!(note(&format!("{text} ")).as_deref(), Some(text));
    }
    for number_or_flag in ["089", "010", "0x1F", "1_000", "1e3", ".5", "on", "n", "+1"] {
        assert_eq!(note(number_or_flag), None, "{number_or_flag}");
        assert_eq!(note(&format!("'{number_or_flag}'")).as_deref(), Some(number_or_flag));
    }
}

#[test]
fn what_kubectl_reads_otherwise_gets_a_warning() {
    let text = CLEAN
        .replace(
            "labels: {app: café}",
            "labels: &l {app: a, on: b, 010: c, 1.10: d, 'off': e, 7: f}",
        )
        .replace("selector: {app: café}", "selector: {app: mine, <<: *l}");
    assert_snapshot!(problems(&text), @r#"
    document 1 (line 1): ok warning: metadata[0].labels.on: kubectl reads the key `on` as `true`; put it in quotes
    warning: metadata[0].labels["010"]: kubectl reads the key `010` as `8`; put it in quotes
    warning: metadata[0].labels["1.10"]: kubectl reads the key `1.10` as `1.1`; put it in quotes
    warning: spec[0].selector.app: kubectl lets the `<<` that follows override the key `app`; put `<<` first
    "#);
}

#[test]
fn a_deep_custom_resource_hides_no_service() {
    let deep: String = (1..=120).map(|depth| format!("{}a:\n", "  ".repeat(depth))).collect();
    let text = format!("apiVersion: example.com/v1\nkind: Deep\nspec:\n{deep}---\n{CLEAN}");
    assert_eq!(services(&text), services(CLEAN));
    let kinds = k8s_tfstate::object::read_manifests(&text)
        .into_iter()
        .map(|found| found.unwrap().kind().to_owned());
    assert_eq!(lines(kinds), "Deep\nService");
}

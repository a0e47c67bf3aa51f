//! `kubernetes_ingress_v1`, a kind that is declared outside the library.

use std::time::Duration;

use serde_json::{Value as Json, json};

use crate::project::{OURS, Project, THEIRS, assert_says, late, on_both};
use crate::terraform::kubectl;

const BACKEND: &str = "service {\nname = \"web\"\nport { number = 80 }\n}";

fn ingress(name: &str, metadata: &str, spec: &str, rest: &str) -> String {
    format!(
        r#"resource "kubernetes_ingress_v1" "web" {{
          metadata {{
            name      = "{name}"
            namespace = "NAMESPACE"
            {metadata}
          }}
          spec {{
            {spec}
          }}
          {rest}
        }}
        "#
    )
}

fn rule(host: &str, path: &str) -> String {
    format!("rule {{\n{host}\nhttp {{\npath {{\n{path}\nbackend {{\n{BACKEND}\n}}\n}}\n}}\n}}\n")
}

/// Every attribute, and each that may be left out also left out.
fn full_spec() -> String {
    let resource =
        "resource {\napi_group = \"example.com\"\nkind = \"Bucket\"\nname = \"files\"\n}";
    let named_port = rule("", "").replace("number = 80", "name = \"http\"");
    let rules = rule("host = \"a.test\"", "path = \"/\"\npath_type = \"Prefix\"") + &named_port;
    let tls = "tls {\nhosts = [\"a.test\"]\nsecret_name = \"a\"\n}\ntls { secret_name = \"b\" }";
    format!("default_backend {{\n{resource}\n}}\n{rules}rule {{ host = \"b.test\" }}\n{tls}")
}

fn live(project: &Project) -> Json {
    project.object("ingress/web")
}

#[test]
fn an_ingress_is_created_updated_replaced_and_destroyed() {
    on_both(|program| {
        let project = Project::new(program, "ingress-life");
        project.apply(&ingress("web", "labels = { a = \"1\" }", &full_spec(), ""));
        let before = live(&project);
        let path = &before["spec"]["rules"][1]["http"]["paths"][0];
        assert_eq!(path["pathType"], "ImplementationSpecific");
        assert_eq!(path["backend"]["service"]["port"], json!({"name": "http"}));

        let theirs = json!({"metadata": {"annotations": {"example.com/theirs": "1"}}});
        project.patch_object("ingress/web", theirs);
        project.folder.assert_no_changes();

        let spec = format!("ingress_class_name = \"nginx\"\n{}", rule("host = \"c.test\"", ""));
        project.apply(&ingress("web", "labels = {}\nannotations = { mine = \"1\" }", &spec, ""));
        let Json::Object(after) = live(&project) else { panic!() };
        assert_eq!(after["metadata"]["uid"], before["metadata"]["uid"]);
        assert_eq!(after["metadata"]["labels"], Json::Null);
        assert_eq!(
            after["metadata"]["annotations"],
            json!({"example.com/theirs": "1", "mine": "1"})
        );
        let backend = json!({"service": {"name": "web", "port": {"number": 80}}});
        let paths = json!([{"backend": backend, "pathType": "ImplementationSpecific"}]);
        assert_eq!(
            after["spec"],
            json!({"ingressClassName": "nginx", "rules": [{"host": "c.test", "http": {"paths": paths}}]})
        );

        let names = || kubectl(&format!("get ingresses -n {} -o name", project.namespace), "");
        project.apply(&ingress("other", "labels = {}", &spec, ""));
        assert_eq!(names().trim(), "ingress.networking.k8s.io/other");
        project.folder.run("destroy -auto-approve");
        assert_eq!(names(), "");
    });
}

#[test]
fn rules_that_are_unknown_at_plan_hold_at_apply() {
    let spec = rule("host = local.late.hosts[0]", "path = \"/\"\npath_type = local.late.type")
        + "dynamic \"tls\" {\nfor_each = local.late.hosts\ncontent { hosts = [tls.value] }\n}";
    on_both(|program| {
        let project = Project::new(program, "ingress-unknown");
        for (hosts, path_type) in
            [(json!(["a.test"]), Json::Null), (json!(["b.test", "c.test"]), json!("Exact"))]
        {
            let late = late(json!({"hosts": hosts, "type": path_type}));
            project.apply(&(late + &ingress("web", "", &spec, "")));
            assert_eq!(live(&project)["spec"]["rules"][0]["host"], hosts[0]);
        }
        assert_eq!(live(&project)["spec"]["tls"][1]["hosts"], json!(["c.test"]));
    });
}

#[test]
fn an_imported_ingress_plans_no_change() {
    on_both(|program| {
        let project = Project::new(program, "ingress-import");
        let backend = json!({"service": {"name": "web", "port": {"number": 80}}});
        let manifest = json!({
            "apiVersion": "networking.k8s.io/v1", "kind": "Ingress",
            "metadata": {"name": "web", "labels": {"a": "1"}},
            "spec": {"ingressClassName": "nginx", "defaultBackend": backend},
        });
        kubectl(&format!("apply -n {} -f -", project.namespace), &manifest.to_string());
        project
            .patch_object("ingress/web", json!({"metadata": {"annotations": {"a.test/b": "1"}}}));
        let spec = format!("default_backend {{\n{BACKEND}\n}}");
        project.configure(&ingress("web", "labels = { a = \"1\" }", &spec, ""));
        project.folder.run(&format!("import kubernetes_ingress_v1.web {}/web", project.namespace));
        project.folder.assert_no_changes();
    });
}

#[test]
fn a_refusal_of_an_ingress_names_the_attribute() {
    on_both(|program| {
        let project = Project::new(program, "ingress-refused");
        let spec = rule("", "") + &rule("host = \"-\"", "path = \"a\"\npath_type = \"Prefix\"");
        project.configure(&ingress("web", "", &spec, ""));
        assert_says(
            &project.fail("apply -auto-approve"),
            &["spec[0].rule[1].host: ", "spec[0].rule[1].http[0].path[0].path: ", "host = \"-\""],
        );
    });
}

#[test]
fn an_ingress_waits_for_its_address_when_asked_to() {
    on_both(|program| {
        let project = Project::new(program, "ingress-wait");
        let waiting = |metadata| {
            let rest = "wait_for_load_balancer = true\ntimeouts { create = \"1s\" }";
            ingress("web", metadata, &rule("", ""), rest)
        };
        project.configure(&waiting(""));
        assert_says(&project.fail("apply -auto-approve"), &["timed out", "has no address"]);
        project.folder.run("untaint kubernetes_ingress_v1.web");

        std::thread::scope(|scope| {
            let update = scope.spawn(|| project.apply(&waiting("labels = { a = \"1\" }")));
            while live(&project)["metadata"]["labels"].is_null() && !update.is_finished() {
                std::thread::sleep(Duration::from_millis(100));
            }
            let status = json!({"status": {"loadBalancer": {"ingress": [{"ip": "192.0.2.7"}]}}});
            project.patch_object("ingress/web --subresource=status", status);
        });
        let status = &project.stored()["attributes"]["status"][0];
        assert_eq!(status["load_balancer"][0]["ingress"][0]["ip"], "192.0.2.7");
    });
}

#[test]
fn hashicorps_ingress_is_taken_over_with_no_change() {
    on_both(|program| {
        let spec = full_spec() + "\n" + &rule("host = \"\"", "path = \"\"");
        let blocks = ingress("web", "labels = {}", &spec, "timeouts { create = \"1m\" }");
        let mut project = Project { source: THEIRS, ..Project::new(program, "ingress-switch") };
        project.apply(&blocks);
        project.folder.run(&format!("state replace-provider -auto-approve {THEIRS} {OURS}"));
        project.source = OURS;
        project.configure(&blocks);
        project.folder.assert_no_changes();

        project.apply(&blocks.replace("b.test", "c.test"));
        assert_eq!(live(&project)["spec"]["rules"][2]["host"], "c.test");
    });
}

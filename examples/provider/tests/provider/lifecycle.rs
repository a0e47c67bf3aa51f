//! A Service's life, from create or import to destroy.

use std::time::Duration;

use serde_json::{Value as Json, json};

use crate::project::{OURS, Project, THEIRS, example, on_both, port, web};
use crate::stand_in::{StandIn, reply};
use crate::terraform::kubectl;

#[test]
fn a_service_is_created_updated_replaced_and_destroyed() {
    on_both(|program| {
        let project = Project::new(program, "life");
        let (a, b) = (port("a", 7001), port("b", 7002));
        project.apply(&web("", &format!("type = \"NodePort\"\n{a}{b}"), ""));
        let before = project.live();
        project.patch("", json!({"metadata": {"annotations": {"cloud.google.com/neg": "{}"}}}));
        project.folder.assert_no_changes();

        project.apply(&web(
            "annotations = { mine = \"1\" }",
            &format!("type = \"NodePort\"\n{b}"),
            "",
        ));
        let after = project.live();
        assert_eq!(after["spec"]["ports"], json!([before["spec"]["ports"][1]]));
        assert_eq!(
            after["metadata"]["annotations"],
            json!({"cloud.google.com/neg": "{}", "mine": "1"})
        );

        let data = "data \"kubernetes_service_v1\" \"web\" {\nmetadata {\nname = kubernetes_service_v1.web.metadata[0].name\nnamespace = \"NAMESPACE\"\n}\n}\n";
        let output =
            "output \"ip\" { value = data.kubernetes_service_v1.web.spec[0].cluster_ip }\n";
        project.apply(&(web("", "cluster_ip = \"None\"", "") + data + output));
        assert_ne!(project.live()["metadata"]["uid"], before["metadata"]["uid"]);
        assert_eq!(project.folder.run("output -raw ip"), "None");

        project.folder.run("destroy -auto-approve");
        assert_eq!(kubectl(&format!("get services -n {} -o name", project.namespace), ""), "");
    });
}

#[test]
fn values_that_are_unknown_at_plan_hold_at_apply() {
    on_both(|program| {
        let project = Project::new(program, "unknown");
        for (kind, number) in [("ClusterIP", 80), ("NodePort", 81), ("NodePort", 82)] {
            let late = format!(
                "resource \"terraform_data\" \"late\" {{ input = {{ kind = \"{kind}\", port = {number} }} }}\n"
            );
            let spec = "type = terraform_data.late.output.kind\nport { port = terraform_data.late.output.port }";
            project.apply(
                &(late
                    + &web("labels = { n = \"n${terraform_data.late.output.port}\" }", spec, "")),
            );
            assert_eq!(project.live()["spec"]["ports"][0]["targetPort"], number);
        }
    });
}

#[test]
fn a_bad_service_is_refused_at_plan() {
    on_both(|program| {
        let project = Project::new(program, "invalid");
        project.configure(&web(
            "",
            &format!("load_balancer_class = \"example.com/lb\"\n{}", port("a", 80)),
            "",
        ));
        let outcome = project.folder.try_run("plan", "");
        assert!(
            outcome.code == 1
                && outcome.stderr.contains("spec[0].load_balancer_class: only a LoadBalancer"),
            "{}",
            outcome.stderr
        );
    });
}

#[test]
fn a_wait_ends_with_the_address_or_explains_itself() {
    on_both(|program| {
        let project = Project::new(program, "wait");
        let balanced = |metadata, timeouts: &str| {
            web(
                metadata,
                &format!("type = \"LoadBalancer\"\n{}", port("a", 80)),
                &format!("timeouts {{\n{timeouts}\n}}"),
            )
        };
        project.configure(&balanced("", "create = \"1s\""));
        let outcome = project.folder.try_run("apply -auto-approve", "");
        assert!(outcome.code == 1 && outcome.stderr.contains("no finalizer"), "{}", outcome.stderr);
        assert_eq!(
            project.stored()["attributes"]["metadata"][0]["uid"],
            project.live()["metadata"]["uid"]
        );
        project.folder.run("untaint kubernetes_service_v1.web");
        project.folder.assert_no_changes();

        std::thread::scope(|scope| {
            let update = scope
                .spawn(|| project.apply(&balanced("labels = { a = \"1\" }", "update = \"1m\"")));
            while project.live()["metadata"]["labels"].is_null() && !update.is_finished() {
                std::thread::sleep(Duration::from_millis(100));
            }
            project.patch(" --subresource=status", json!({"status": {"loadBalancer": {"ingress": [{"ip": "192.0.2.7"}]}, "conditions": [{"type": "Ready"}]}}));
        });
        assert_eq!(
            project.stored()["attributes"]["status"][0]["load_balancer"][0]["ingress"][0]["ip_mode"],
            "VIP"
        );
    });
}

#[test]
fn an_import_plans_no_change() {
    on_both(|program| {
        let project = Project::new(program, "import");
        let manifest = json!({"apiVersion": "v1", "kind": "Service", "metadata": {"name": "web", "labels": {"a": "1"}}, "spec": {"ports": [{"name": "a", "port": 80}]}});
        kubectl(&format!("apply -n {} -f -", project.namespace), &manifest.to_string());
        project.patch("", json!({"metadata": {"annotations": {"example.com/theirs": "1"}}}));
        project.configure(&web("labels = { a = \"1\" }", &port("a", 80), ""));
        project.folder.run(&format!("import kubernetes_service_v1.web {}/web", project.namespace));
        project.folder.assert_no_changes();
    });
}

#[test]
fn hashicorps_state_is_taken_over_with_no_change() {
    on_both(|program| {
        let spec = format!(
            "type = \"NodePort\"\nsession_affinity = \"ClientIP\"\nexternal_ips = []\nexternal_name = \"\"\n{}",
            port("a", 80)
        );
        let blocks = web(
            "labels = {}\nannotations = { \"a.kubernetes.io/b\" = \"1\", c = null }",
            &spec,
            "",
        );
        let mut project = Project { source: THEIRS, ..Project::new(program, "switch") };
        project.apply(&blocks);
        project.folder.run(&format!("state replace-provider -auto-approve {THEIRS} {OURS}"));
        project.source = OURS;
        project.configure(&blocks);
        project.folder.assert_no_changes();
    });
}

#[test]
fn old_types_and_flatmaps_move_in() {
    let manifest = r#"resource "kubernetes_manifest" "web" {
        manifest = { apiVersion = "v1", kind = "Service", metadata = { name = "web", namespace = "NAMESPACE" }, spec = { ports = [{ name = "a", port = 80 }] } }
    }
    "#;
    let new = web("", &port("a", 80), "");
    for program in ["terraform", "tofu"] {
        for (name, old_type, old) in [
            ("legacy", "kubernetes_service", new.replace("_v1", "")),
            ("manifest", "kubernetes_manifest", manifest.into()),
        ] {
            let mut project = Project { source: THEIRS, ..Project::new(program, name) };
            project.apply(&old);
            project.folder.run(&format!("state replace-provider -auto-approve {THEIRS} {OURS}"));
            project.source = OURS;
            project.configure(&format!(
                "{new}moved {{\nfrom = {old_type}.web\nto = kubernetes_service_v1.web\n}}\n"
            ));
            assert!(
                project
                    .folder
                    .run("apply -auto-approve")
                    .contains("0 added, 0 changed, 0 destroyed")
            );

            let flat = json!({"id": format!("{}/web", project.namespace), "metadata.#": "1", "metadata.0.self_link": "/x", "load_balancer_ingress.#": "0"});
            let instance = json!({"schema_version": 0, "attributes_flat": flat});
            let resource = json!({"mode": "managed", "type": "kubernetes_service_v1", "name": "web", "provider": format!("provider[\"{OURS}\"]"), "instances": [instance]});
            project.folder.write(
                "terraform.tfstate",
                &json!({"version": 4, "serial": 9, "lineage": "flat", "resources": [resource]})
                    .to_string(),
            );
            project.folder.assert_no_changes();
        }
    }
}

#[test]
fn the_librarys_checks_agree_with_terraforms() {
    let faulty = example("faulty");
    let (invalid, inconsistent) =
        ("Provider produced invalid plan", "Provider produced inconsistent result after apply");
    for (i, (fault, complaint, path)) in [
        (r#"plan spec.type "ClusterIP""#, invalid, "spec[0].type"),
        ("plan spec.type ?", invalid, "spec[0].type"),
        (r#"plan spec.traffic_distribution """#, invalid, "spec[0].traffic_distribution"),
        ("plan spec.session_affinity_config [{}]", invalid, "spec[0].session_affinity_config"),
        ("plan spec.port []", invalid, "spec[0].port"),
        ("plan timeouts {}", invalid, "timeouts"),
        (r#"plan spec.session_affinity "ClientIP""#, "", ""),
        ("apply spec.port[0].port 81", inconsistent, "spec[0].port[0].port"),
        ("apply spec.external_ips null", inconsistent, "spec[0].external_ips"),
        (r#"apply spec.external_ips ["192.0.2.2"]"#, inconsistent, "spec[0].external_ips"),
        ("apply spec.selector {}", inconsistent, "spec[0].selector"),
        (r#"apply metadata.labels.b "2""#, inconsistent, "metadata[0].labels.b"),
        (
            "apply spec.cluster_ip ?",
            "Provider returned invalid result object after apply",
            "spec[0].cluster_ip",
        ),
        ("apply spec.port[0].node_port 1", "", ""),
    ]
    .into_iter()
    .enumerate()
    {
        let mut project = Project::with_binary("terraform", &format!("fault-{i}"), faulty.clone());
        let log = project.folder.path.join("violations").display().to_string();
        project.folder.env.extend([("FAULT", fault.to_owned()), ("FAULT_LOG", log)]);
        project.configure(&web(
            "labels = { a = \"1\" }",
            &format!("type = \"NodePort\"\nexternal_ips = [\"192.0.2.1\"]\n{}", port("a", 80)),
            "",
        ));
        let outcome = project.folder.try_run("apply -auto-approve", "");
        assert_eq!(
            project
                .folder
                .read("violations")
                .lines()
                .collect::<std::collections::BTreeSet<_>>()
                .into_iter()
                .collect::<String>(),
            path,
            "{fault}"
        );
        assert!(
            outcome.stderr.contains(complaint) && (outcome.code == 0) == complaint.is_empty(),
            "{fault}: {}",
            outcome.stderr
        );
    }
}

#[test]
fn null_entries_and_ignored_node_ports_are_consistent() {
    on_both(|program| {
        let project = Project::new(program, "ignored");
        let ignore = "lifecycle { ignore_changes = [spec[0].port[0].node_port] }";
        for kind in ["NodePort", "ClusterIP"] {
            let spec = format!("type = \"{kind}\"\nselector = {{ a = null }}\n{}", port("a", 80));
            project.apply(&web("labels = { a = \"1\", b = null }", &spec, ignore));
        }
        assert_eq!(project.live()["metadata"]["labels"], json!({"a": "1"}));
    });
}

#[test]
fn a_saved_plan_spares_another_service_of_the_same_name() {
    let project = Project::new("terraform", "saved");
    for (flag, code) in [("", 1), (" -destroy", 0)] {
        project.apply(&web("", &port("a", 80), ""));
        project.configure(&web("", &port("a", 81), ""));
        project.folder.run(&format!("plan -out=saved{flag}"));
        kubectl(&format!("delete service web -n {}", project.namespace), "");
        kubectl(&format!("create service clusterip web --tcp=99 -n {}", project.namespace), "");
        assert_eq!(project.folder.try_run("apply saved", "").code, code);
        assert_eq!(project.live()["spec"]["ports"][0]["port"], 99);
    }
}

#[test]
fn a_state_of_the_first_release_opens_whole() {
    const RELEASED: &str = include_str!("../../../../tests/data/released-v2.tfstate");
    on_both(|program| {
        // Its Services are not in this cluster, so the stand-in answers with their recording.
        let mut project = Project::new(program, "released");
        let released: Json = serde_json::from_str(RELEASED).unwrap();
        let live = include_str!("released.json");
        StandIn::before(&mut project, move |call| {
            let all: Vec<Json> = serde_json::from_str(live).unwrap();
            let name = call.target.rsplit('/').next().unwrap();
            let found = all.iter().find(|service| service["metadata"]["name"] == name);
            reply(200, "", &found.unwrap().to_string())
        });
        project.configure(&include_str!("released.tf").replace("NAMESPACE", "released"));
        project.folder.write("terraform.tfstate", RELEASED);

        let plan = project.folder.run("plan -refresh=false -detailed-exitcode");
        assert!(!plan.contains("Warning"), "{plan}");
        project.folder.assert_no_changes();
        project.folder.run("apply -auto-approve");
        let stored: Json = serde_json::from_str(&project.folder.read("terraform.tfstate")).unwrap();
        for (i, resource) in released["resources"].as_array().unwrap().iter().enumerate() {
            for (j, old) in resource["instances"].as_array().unwrap().iter().enumerate() {
                let new = &stored["resources"][i]["instances"][j];
                assert_within(&old["attributes"], &new["attributes"]);
                assert_eq!(old["sensitive_attributes"], new["sensitive_attributes"]);
            }
        }
    });
}

/// A later release may add attributes, but must keep every value.
fn assert_within(old: &Json, new: &Json) {
    match (old, new) {
        (Json::Object(fields), Json::Object(_)) => {
            fields.iter().for_each(|(name, value)| assert_within(value, &new[name]));
        }
        (Json::Array(old), Json::Array(new)) => {
            assert_eq!(old.len(), new.len());
            old.iter().zip(new).for_each(|(old, new)| assert_within(old, new));
        }
        _ => assert_eq!(old, new),
    }
}

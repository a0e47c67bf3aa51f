//! What we write, against Terraform and hashicorp/kubernetes.

use k8s_openapi::api::core::v1::Service;
use k8s_tfstate::codec::{hcl, json as cty};
use k8s_tfstate::schema::{Mode, ProviderSchemas};
use k8s_tfstate::service::{self, Allocated};
use k8s_tfstate::statefile::{Resource, StateFile};
use k8s_tfstate::{Value, strategies, tooling};
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;
use serde_json::json;
use unicode_normalization::UnicodeNormalization;

use crate::Cluster;
use crate::support::terraform::{Folder, kubectl};
use crate::support::{GENERATIONS, data, json, recorded, seeded};

/// Creates recorded Services anew from their clean manifests, and returns them as they are then.
fn recreate(cluster: &Cluster, services: &[Service], allocated: Allocated) -> Vec<Service> {
    let services: Vec<_> = services
        .iter()
        .filter(|service| service.metadata.name.as_deref() != Some("kubernetes"))
        .collect();
    let namespace = services[0].metadata.namespace.as_deref().unwrap();
    cluster.send("POST", "namespaces", &json!({"metadata": {"name": namespace}}));
    let items: Vec<_> = services
        .iter()
        .map(|service| service::clean_manifest(&service::flatten(service), allocated).unwrap())
        .collect();
    kubectl("apply -f -", &json!({"apiVersion": "v1", "kind": "List", "items": items}).to_string());
    for service in services {
        let path = format!(
            "namespaces/{namespace}/services/{}",
            service.metadata.name.as_deref().unwrap()
        );
        cluster.send(
            "PATCH",
            &path,
            &json!({"metadata": {"generateName": service.metadata.generate_name}}),
        );
        cluster.send("PATCH", &format!("{path}/status"), &json!({"status": service.status}));
    }
    let live = kubectl(&format!("get services -n {namespace} -o json"), "");
    service::read_manifests(&live).into_iter().map(|found| found.unwrap().service).collect()
}

#[test]
#[ignore = "needs a cluster"]
fn adopted_services_plan_no_changes() {
    let cluster = Cluster::take();
    let live = recreate(&cluster, &recorded("provider-3.1.0"), Allocated::Omit);
    assert_eq!(live.len(), 60);
    for allocated in [Allocated::Omit, Allocated::Pin] {
        let adoption = service::adopt(&live, allocated, "adopted").unwrap();
        assert!(!adoption.notes.iter().any(|note| note.is_failure()));
        let folder = Folder::new("terraform", "adopt");
        folder.write("main.tf", &adoption.configuration);
        folder.write("terraform.tfstate", &adoption.state);
        folder.run("init");
        folder.run("fmt -check -diff");
        folder.assert_no_changes();
    }
}

#[test]
#[ignore = "needs a cluster"]
fn upgraded_states_are_shown_and_need_no_replacement() {
    for generation in GENERATIONS {
        let cluster = Cluster::take();
        let live = recreate(&cluster, &recorded(generation), Allocated::Pin);
        let text = data(&format!("{generation}/terraform.tfstate"));
        let mut file = StateFile::parse(&text).unwrap();

        let resource = |label: &str, name: &str| {
            let service =
                live.iter().find(|service| service.metadata.name.as_deref() == Some(name)).unwrap();
            let config =
                service::configuration(&service::flatten(service), Allocated::Omit).unwrap();
            // An upgrade changes no address, so the configuration keeps its old types.
            let is_label = |it: &&Resource<'_>| {
                it.address().name() == label && it.address().mode() == Mode::Managed
            };
            let old = file.resources().iter().find(is_label).unwrap();
            hcl::resource(old.address().type_name(), label, &config).unwrap()
        };
        let headless = resource("headless", "headless-0")
            .replacen('{', "{\ncount = 2", 1)
            .replace("headless-0", "headless-${count.index}");
        let folder = Folder::new("terraform", generation);
        folder.write(
            "main.tf",
            &format!("module \"dns\" {{ source = \"./dns\" }}\n{headless}{}", resource("lb", "lb")),
        );
        folder.write("dns/main.tf", &resource("db", "db"));
        folder.run("init");
        // The state also holds a ConfigMap, which Terraform cannot show until it is pruned too.
        service::upgrade_file(
            &mut file,
            &ProviderSchemas::parse(&folder.run("providers schema -json")).unwrap(),
        );
        folder.write("terraform.tfstate", &file.to_json().unwrap());

        let shown = folder.run("show -json");
        let expand = |file: &StateFile<'_>| {
            let states = file.instances().filter_map(|instance| {
                Some((instance.address().clone(), service::read_instance(instance).unwrap()?.state))
            });
            states
                .map(|(address, state)| (address, service::expand(&state).unwrap()))
                .collect::<std::collections::BTreeMap<_, _>>()
        };
        assert_eq!(expand(&StateFile::parse(&shown).unwrap()), expand(&file));
        assert!(shown.contains("lb.example.com") && expand(&file).len() == 5);

        folder.run("plan -out=plan");
        let changes = folder.json("show -json plan")["resource_changes"].take();
        let services = changes.as_array().unwrap().iter().filter(|change| {
            change["type"].as_str().unwrap().starts_with("kubernetes_service")
                && change["mode"] == "managed"
        });
        let actions: Vec<_> = services.map(|change| change["change"]["actions"].clone()).collect();
        assert!(
            actions.len() == 4
                && actions
                    .iter()
                    .all(|action| *action == json!(["no-op"]) || *action == json!(["update"])),
            "{actions:?}"
        );
    }
}

#[test]
#[ignore = "needs Terraform"]
fn any_text_survives_as_an_hcl_value_or_key() {
    let mut runner = TestRunner::new(seeded());
    let strategy = (strategies::text(), strategies::text()).prop_map(|(left, right)| left + &right);
    let mut texts: Vec<String> =
        (0..6000).map(|_| strategy.new_tree(&mut runner).unwrap().current()).collect();
    texts.extend(
        ["${a} $${b}", "${a} 5%${1+1}", "for", "007", "null", "a.example.test/tier"]
            .map(String::from),
    );
    // Terraform composes all text, so that is the form in which it must come back.
    let composed = |text: &String| text.nfc().collect::<String>();
    let entries = |spell: &dyn Fn(&String) -> String| {
        Value::Tuple(
            texts
                .iter()
                .map(|text| {
                    Value::map([
                        (spell(text), Value::from(spell(text))),
                        ("zz9".into(), Value::Null),
                    ])
                })
                .collect(),
        )
    };

    let folder = Folder::new("terraform", "text");
    let expression = hcl::expression(&entries(&String::clone)).unwrap().replace('\n', "\n  ");
    folder.write("main.tf", &format!("output \"texts\" {{\n  value = {expression}\n}}\n"));
    folder.run("fmt -check -diff");
    folder.run("apply -auto-approve");
    let (read, expected) =
        (folder.json("output -json texts"), json(&cty::encode_plain(&entries(&composed)).unwrap()));
    for (i, text) in texts.iter().enumerate() {
        assert_eq!(read[i], expected[i], "{text:?}");
    }
}

#[test]
#[ignore = "needs Terraform"]
fn strict_lookup_agrees_with_the_console() {
    let text = data("terraform-1.15-provider-2.38.0/terraform.tfstate");
    let mut file = StateFile::parse(&text).unwrap();
    service::upgrade_file(&mut file, &ProviderSchemas::default());
    tooling::migrate(&mut file).unwrap();
    let state = service::read_instance(file.instance("kubernetes_service_v1.lb").unwrap())
        .unwrap()
        .unwrap()
        .state;
    let folder = Folder::new("terraform", "console");
    folder.write("terraform.tfstate", &file.to_json().unwrap());
    folder
        .write("main.tf", "resource \"kubernetes_service_v1\" \"lb\" {\nmetadata {}\nspec {}\n}\n");
    folder.run("init");
    let console = |expression: String| {
        let outcome = folder.try_run("console", &format!("base64encode(jsonencode({expression}))"));
        let encoded = outcome
            .stdout
            .lines()
            .last()
            .filter(|_| outcome.code == 0)?
            .trim_matches('"')
            .to_owned();
        let bytes = base64::Engine::decode(&base64::prelude::BASE64_STANDARD, encoded).unwrap();
        Some(serde_json::from_slice::<serde_json::Value>(&bytes).unwrap())
    };
    let ours = |value: k8s_tfstate::Result<std::borrow::Cow<'_, Value>>| {
        value.ok().map(|value| json(&cty::encode_plain(&value).unwrap()))
    };

    let right = r#"spec.0.port.1.name spec[0]["cluster_ip"] spec["0"].type spec[0].port["01"].port spec[0].port[1.0].port
        metadata[0].labels["a.b.c"] metadata[0].labels.0 metadata[0].labels[0] spec[0].port[*].name spec[0].port.*.name
        spec[*].port[0].port spec.*.port.0.port spec.*.port[0] spec[*].port[*].port spec[0].external_ips[*]
        spec[0].external_ips.*[1] spec[0].selector[*] spec[0].type[*] timeouts timeouts[*] timeouts[*].create
        spec[0].session_affinity_config[*].client_ip status[0].load_balancer[0].ingress[*].ip"#;
    let wrong = r#"spec.port spec.type spec[0].port.port spec[1] spec[-1] spec[0.5] spec[0].port[2] spec[0].slector
        spec[0].external_ips[0] spec[0].external_ips.0 metadata[0].labels.a.b.c metadata[0].labels.missing timeouts.create
        spec[0].type.x spec[0].type[0] spec[0][0] spec[0].port[*].nme spec.*.port[1] spec.*.port["x"] load_balancer_ingress"#;
    for (paths, is_right) in [(right, true), (wrong, false)] {
        for path in paths.split_whitespace() {
            // The parentheses skip a check that refuses `["name"]` directly on a resource's block.
            let theirs = console(format!("(kubernetes_service_v1.lb).{path}"));
            assert_eq!(
                (ours(state.get_strict(path)), theirs.is_some()),
                (theirs, is_right),
                "{path}"
            );
        }
    }
    for lenient in [
        "spec.port.#",
        "metadata.labels.%",
        "metadata.labels.a.b.c",
        "status.load_balancer.ingress[*].ip",
        "spec[*].port.#",
    ] {
        let expression = state.resolve(lenient).unwrap().to_expression("kubernetes_service_v1.lb");
        assert_eq!(Some(ours(state.get(lenient)).unwrap()), console(expression), "{lenient}");
    }
}

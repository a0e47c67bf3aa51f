//! Exports against the API server, and migrations against Terraform and hashicorp/kubernetes.

use std::collections::{BTreeMap, BTreeSet};

use k8s_tfstate::hashicorp::{ResourceType, Twin};
use k8s_tfstate::object::Drift;
use k8s_tfstate::statefile::StateFile;
use k8s_tfstate::tooling::{self, Moves, Secrets};
use k8s_tfstate::{codec::hcl, service};
use serde_json::{Value as Json, json};

use crate::Cluster;
use crate::support::terraform::{Folder, kubectl};
use crate::support::texts::{awkward_texts, state_of_texts};
use crate::support::{data, json, lines};

const ALLOCATED: [&str; 5] = [
    "metadata[0].uid",
    "spec[0].cluster_ip",
    "spec[0].cluster_ips[0]",
    "spec[0].health_check_node_port",
    "spec[0].port[0].node_port",
];

/// No controller is running to make a namespace's default account, which its Pods need.
fn create_namespace(cluster: &Cluster, name: &str) {
    cluster.send("POST", "namespaces", &json!({"metadata": {"name": name}}));
    let accounts = format!("namespaces/{name}/serviceaccounts");
    cluster.send("POST", &accounts, &json!({"metadata": {"name": "default"}}));
}

#[test]
#[ignore = "needs a cluster"]
fn an_export_applies_and_differs_only_in_what_the_server_allocates() {
    let cluster = Cluster::take();
    create_namespace(&cluster, "as");
    create_namespace(&cluster, "as-limits");
    // The recorded Pod names this account, which its state does not manage.
    cluster.send("POST", "namespaces/as/serviceaccounts", &json!({"metadata": {"name": "robot"}}));

    // This API server allows no privileged container.
    let text =
        data("kinds/applied.tfstate").replace(r#""privileged":true"#, r#""privileged":false"#);
    let file = StateFile::parse(&text).unwrap();
    let export = tooling::export(file.instances(), Secrets::Include);
    assert_eq!(
        kubectl("apply --validate=strict -f -", &export.yaml).matches(" created").count(),
        34
    );
    let live = kubectl("get -o json -f -", &export.yaml);

    let report = tooling::drift(&file, &live, &Default::default()).unwrap();
    let mut differing = Vec::new();
    for instance in &report.instances {
        // The export has no copy of this Secret, whose bytes the provider has lost.
        if instance.address.name() == "own13" {
            continue;
        }
        let differences = instance.drift.as_ref().unwrap().differences();
        assert_ne!(instance.drift, Ok(Drift::Gone));
        let paths = differences.iter().map(|it| it.path.to_string());
        differing.extend(
            paths
                .filter(|path| !ALLOCATED.contains(&path.as_str()))
                .map(|path| format!("{} {path}", instance.address)),
        );
    }
    assert_eq!((report.instances.len(), lines(differing).as_str()), (35, ""));
}

#[test]
#[ignore = "needs a cluster"]
fn kubectl_reads_exported_text_as_that_text() {
    let texts = awkward_texts(3000);
    let (state, spec) = state_of_texts(&texts);
    let export = tooling::export(StateFile::parse(&state).unwrap().instances(), Secrets::LeaveOut);
    let read = json(&kubectl("label --local -o json -f - read=yes", &export.yaml));
    for (i, text) in texts.iter().enumerate() {
        assert_eq!(read["spec"][i], spec[i], "{text:?}");
    }
}

/// Migrates the folder's state, and checks that Terraform then refuses to plan.
fn migrate(folder: &Folder, how: fn(&mut StateFile<'_>) -> k8s_tfstate::Result<Moves>) -> Moves {
    let text = folder.read("terraform.tfstate");
    let mut file = StateFile::parse(&text).unwrap();
    let moves = how(&mut file).unwrap();
    folder.write("moved.tf", &moves.moved_blocks);
    folder.write("moved.tfstate", &file.to_json().unwrap());
    folder.run("state push moved.tfstate");
    folder.run("fmt -check moved.tf");
    assert_refuses_to_plan(folder);
    moves
}

#[track_caller]
fn assert_refuses_to_plan(folder: &Folder) {
    let refused = folder.try_run("plan", "");
    assert!(
        refused.code == 1 && refused.stderr.contains("Moved object still exists"),
        "{}",
        refused.stderr
    );
}

/// The change of each instance, and the result of each check, with the types that `rename` gives.
fn plan(folder: &Folder, rename: impl Fn(&str) -> String) -> BTreeMap<String, Json> {
    folder.run("plan -out=plan");
    let plan = folder.json("show -json plan");
    let changes = plan["resource_changes"].as_array().unwrap().iter();
    let changes = changes.map(|it| {
        let parts = ["actions", "before", "after"].map(|part| &it["change"][part]);
        (rename(it["address"].as_str().unwrap()), json!(parts))
    });
    let checks = plan["checks"].as_array().unwrap().iter();
    let checks = checks.map(|it| {
        (rename(it["address"]["to_display"].as_str().unwrap()) + " check", it["status"].clone())
    });
    changes.chain(checks).collect()
}

/// `text` with each movable type, as a block or a reference has it, replaced by its twin.
fn renamed(text: &str) -> String {
    let mut text = text.to_owned();
    for old in ResourceType::all() {
        let Twin::Is(new) = old.twin() else { continue };
        for end in ['"', '.'] {
            text = text.replace(&format!("{}{end}", old.name()), &format!("{}{end}", new.name()));
        }
    }
    text
}

#[test]
#[ignore = "needs a cluster"]
fn every_movable_type_plans_as_before_once_renamed_and_not_until_then() {
    let cluster = Cluster::take();
    for name in ["moved-0", "moved-1", "moved-key"] {
        create_namespace(&cluster, name);
        let volume = json!({"accessModes": ["ReadWriteOnce"], "capacity": {"storage": "1Gi"}, "hostPath": {"path": "/it"}});
        cluster.send(
            "POST",
            "persistentvolumes",
            &json!({"metadata": {"name": name}, "spec": volume}),
        );
        let quota = json!({"metadata": {"name": "it"}, "spec": {"hard": {"count/widgets.example.com": "1"}}});
        cluster.send("POST", &format!("namespaces/{name}/resourcequotas"), &quota);
    }
    let (root, module) = (data("migration/main.tf"), data("migration/all/main.tf"));
    let folder = Folder::new("terraform", "migrate");
    folder.write("main.tf", &root);
    folder.write("all/main.tf", &module);
    folder.run("init");
    folder.run("apply -auto-approve");
    let before = plan(&folder, renamed);

    let moves = migrate(&folder, tooling::migrate);
    let moved: BTreeSet<_> =
        moves.renames.iter().map(|it| (it.from.mode(), it.from.type_name())).collect();
    let movable = ResourceType::all().iter().filter(|it| matches!(it.twin(), Twin::Is(_)));
    assert_eq!(moved, movable.map(|it| (it.mode(), it.name())).collect());
    assert_eq!(moves.notes, []);
    let state = folder.read("moved.tfstate");
    assert!(state.contains("check_results") && renamed(&state) == state, "an old address is left");

    // One forgotten block is enough to stop the plan.
    folder.write("main.tf", &renamed(&root));
    folder.write("all/main.tf", &renamed(&module).replace("kubernetes_job_v1", "kubernetes_job"));
    assert_refuses_to_plan(&folder);

    folder.write("all/main.tf", &renamed(&module));
    assert_eq!(plan(&folder, str::to_owned), before);
}

#[test]
#[ignore = "needs a cluster"]
fn a_manifest_becomes_a_typed_service_with_an_empty_plan() {
    let _cluster = Cluster::take();
    let manifest = json!({"apiVersion": "v1", "kind": "Service",
        "metadata": {"name": "converted", "namespace": "default", "labels": {"app": "web"}},
        "spec": {"type": "NodePort", "selector": {"app": "web"}, "ports": [{"port": 80, "targetPort": "http"}]}});
    let folder = Folder::new("terraform", "convert");
    folder.write(
        "main.tf",
        &format!("resource \"kubernetes_manifest\" \"web\" {{\nmanifest = {manifest}\n}}\n"),
    );
    folder.run("init");
    folder.run("apply -auto-approve");

    migrate(&folder, |file| tooling::migrate_manifests(file, |_| true));
    let text = folder.read("terraform.tfstate");
    let file = StateFile::parse(&text).unwrap();
    let state =
        tooling::read_state(file.instance("kubernetes_service_v1.web").unwrap()).unwrap().state;
    let config = service::configuration(&state, service::Allocated::Omit).unwrap();
    folder.write("main.tf", &hcl::resource(service::TYPE_NAME, "web", &config).unwrap());
    folder.assert_no_changes();
}

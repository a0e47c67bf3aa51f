//! Which blocks move to another type, and what follows them.

use insta::assert_snapshot;
use k8s_tfstate::statefile::StateFile;
use k8s_tfstate::tooling;
use serde_json::{Value as Json, json};

use crate::files::{manifests, resource, state};
use crate::support::{data, json, lines};

fn block(module: &str, type_name: &str, name: &str) -> Json {
    let mut block = resource(type_name, name, json!({"attributes": {"id": name}}));
    if !module.is_empty() {
        block["module"] = module.into();
    }
    block
}

#[test]
fn a_block_moves_in_every_instance_of_its_module_or_says_why_not() {
    let mut source = block("", "kubernetes_secret", "login");
    source["mode"] = "data".into();
    let mut foreign = block("", "kubernetes_pod", "foreign");
    foreign["provider"] = r#"provider["example.com/acme/other"]"#.into();
    let mut user = block("", "pets_dog", "rex");
    user["instances"][0]["dependencies"] = json!([
        "data.kubernetes_secret.login",
        "module.a.kubernetes_daemonset.logs",
        "module.b.kubernetes_role.taken"
    ]);
    let text = state([
        user,
        source,
        block(r#"module.a["x"]"#, "kubernetes_daemonset", "logs"),
        block(r#"module.a["y"]"#, "kubernetes_daemonset", "logs"),
        block("module.b[0]", "kubernetes_role", "taken"),
        block("module.b[1]", "kubernetes_role_v1", "taken"),
        block("", "kubernetes_ingress", "old"),
        block("", "kubernetes_certificate_signing_request", "old"),
        foreign,
    ]);
    let mut file = StateFile::parse(&text).unwrap();
    let moves = tooling::migrate(&mut file).unwrap();
    assert_eq!(
        json!(moves)["renames"],
        json!([
            {"from": "data.kubernetes_secret.login", "to": "data.kubernetes_secret_v1.login"},
            {"from": "module.a.kubernetes_daemonset.logs", "to": "module.a.kubernetes_daemon_set_v1.logs"},
        ])
    );
    assert_snapshot!(lines(&moves.notes), @"
    module.b.kubernetes_role.taken: not moved, because module.b.kubernetes_role_v1.taken exists already; rename one of the two first
    kubernetes_ingress.old: not moved, because it uses extensions/v1beta1, whose backends have other attributes
    kubernetes_certificate_signing_request.old: not moved, because its `_v1` type has other attributes
    kubernetes_pod.foreign: not moved, because its provider is not `kubernetes`
    ");
    assert_snapshot!(moves.moved_blocks.split_once("\n\n").unwrap().1, @r#"
    moved {
      from = module.a["x"].kubernetes_daemonset.logs
      to   = module.a["x"].kubernetes_daemon_set_v1.logs
    }

    moved {
      from = module.a["y"].kubernetes_daemonset.logs
      to   = module.a["y"].kubernetes_daemon_set_v1.logs
    }
    "#);

    let expected = text
        .replace("kubernetes_daemonset", "kubernetes_daemon_set_v1")
        .replace("kubernetes_secret", "kubernetes_secret_v1");
    let moved = file.to_json().unwrap();
    assert_eq!(json(&moved)["resources"], json(&expected)["resources"]);

    let mut again = StateFile::parse(&moved).unwrap();
    assert_eq!(tooling::migrate(&mut again).unwrap().renames, []);
    assert_eq!(again.to_json().unwrap(), moved);
}

#[test]
fn only_chosen_blocks_move_and_only_in_a_state_file() {
    let text =
        state([block("module.theirs", "kubernetes_pod", "a"), block("", "kubernetes_pod", "a")]);
    let mut file = StateFile::parse(&text).unwrap();
    let moves = tooling::migrate_blocks(&mut file, |block| block.module().is_empty()).unwrap();
    assert_eq!(
        lines(file.instances().map(|it| it.address())),
        "module.theirs.kubernetes_pod.a\nkubernetes_pod_v1.a"
    );
    assert_eq!(moves.notes.len(), 1);
    assert!(tooling::migrate(&mut StateFile::parse(&manifests([])).unwrap()).is_err());
}

#[test]
fn a_manifest_block_moves_only_if_chosen_and_all_services() {
    let mixed = json(&data("kinds/mixed.tfstate"));
    let manifests = mixed["resources"]
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["type"] == "kubernetes_manifest")
        .unwrap();
    let in_module = |module: &str, key: &str| {
        let instances = manifests["instances"].as_array().unwrap();
        let mut it = resource(
            "kubernetes_manifest",
            "it",
            instances.iter().find(|it| it["index_key"] == key).unwrap().clone(),
        );
        it["module"] = module.into();
        it
    };
    let mut bad = in_module("module.bad[1]", "service");
    bad["instances"][0]["schema_version"] = 9.into();
    let text = state([
        in_module("module.generic[0]", "service"),
        in_module("module.generic[1]", "config"),
        in_module("module.bad[0]", "service"),
        bad,
        in_module("module.spared", "service"),
        in_module("module.web[0]", "service"),
        in_module("module.web[1]", "service"),
    ]);
    let mut file = StateFile::parse(&text).unwrap();
    assert_eq!(tooling::migrate(&mut file).unwrap().renames, []);

    let moves =
        tooling::migrate_manifests(&mut file, |block| block.module() != "module.spared").unwrap();
    assert_eq!(lines(moves.renames.iter().map(|it| &it.to)), "module.web.kubernetes_service_v1.it");
    assert_eq!(
        moves.notes[0].to_string(),
        "module.generic.kubernetes_manifest.it: not moved, because not every instance is a Service"
    );
    assert!(moves.notes[1].is_failure());
    let resources = |text: &str| json(text)["resources"].as_array().unwrap()[..5].to_vec();
    assert_eq!(resources(&file.to_json().unwrap()), resources(&text));
    let port = tooling::look_up(
        &file,
        r#"module.web[1].kubernetes_service_v1.it["service"]"#,
        "spec.port[0].port",
    );
    assert_eq!(port.unwrap().0, 80.into());
}

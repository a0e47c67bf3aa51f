//! Which cluster the provider talks to, how it gets there, and how Terraform gets to the provider.

use std::net::TcpListener;

use serde_json::{Value as Json, json};

use crate::project::{OURS, Project, THEIRS, assert_says, on_both, port, web};
use crate::stand_in::{Call, StandIn, kubeconfig, real_server, status};
use crate::terraform::kubectl;

/// The real server always has this Service.
const READ: &str = "data \"kubernetes_service_v1\" \"api\" {\nmetadata {\nname = \"kubernetes\"\nnamespace = \"default\"\n}\n}\n";

fn provider(arguments: &str) -> String {
    format!("provider \"kubernetes\" {{\n{arguments}\n}}\n{READ}")
}

/// A server that refuses every request, and gives its name.
fn named(name: &'static str) -> StandIn {
    StandIn::new(move |_| status(403, &format!("this is cluster-{name}")))
}

#[test]
fn the_cluster_is_chosen_as_hashicorps_provider_chooses_it() {
    let [a, b, c, home] = ["a", "b", "c", "home"].map(named);
    for (name, source) in [("ours", OURS), ("theirs", THEIRS)] {
        let mut project = Project { source, ..Project::new("terraform", &format!("pick-{name}")) };
        kubeconfig(&project, "ab", &[("a", &a.url), ("b", &b.url)]);
        kubeconfig(&project, "c", &[("c", &c.url)]);
        let default = kubeconfig(&project, ".kube/config", &[("home", &home.url)]);
        project.set_env("HOME", project.folder.path.display().to_string());
        project.set_env("KUBECONFIG", default);
        for (arguments, [path, paths, context], expected) in [
            ("", ["ab", "", ""], "a"),
            ("", ["ab", "c", "b"], "b"),
            ("", ["", "c:ab", ""], "c"),
            ("", ["", "c:ab", "b"], "b"),
            ("config_path = \"~/c\"", ["ab", "", ""], "c"),
            ("config_context = \"b\"", ["ab", "", "a"], "b"),
        ] {
            project.set_env("KUBE_CONFIG_PATH", path);
            project.set_env("KUBE_CONFIG_PATHS", paths);
            project.set_env("KUBE_CTX", context);
            project.configure(&provider(arguments));
            assert_says(&project.fail("plan"), &[&format!("this is cluster-{expected}")]);
        }
    }
}

#[test]
fn kubectls_files_come_last() {
    let [listed, home] = ["listed", "home"].map(named);
    let mut project = Project::new("terraform", "kubectl");
    kubeconfig(&project, "listed", &[("listed", &listed.url)]);
    kubeconfig(&project, ".kube/config", &[("home", &home.url)]);
    project.set_env("HOME", project.folder.path.display().to_string());
    project.set_env("KUBE_CONFIG_PATH", "");
    project.set_env("KUBERNETES_SERVICE_HOST", "");
    project.configure(READ);
    for (list, expected) in [("missing:listed", "cluster-listed"), ("", "cluster-home")] {
        project.set_env("KUBECONFIG", list);
        assert_says(&project.fail("plan"), &[expected]);
    }
    project.set_env("KUBERNETES_SERVICE_HOST", "127.0.0.1");
    assert_says(&project.fail("plan"), &["both this pod's cluster and"]);
}

#[test]
fn no_cluster_stands_in_for_one_that_is_in_doubt() {
    let mut project = Project::new("terraform", "doubt");
    let other = StandIn::before(&mut project, |call| call.forward());
    project.set_env("KUBECONFIG", "kubeconfig");
    let late = "resource \"terraform_data\" \"late\" { input = \"x\" }\n";
    for (arguments, cause) in [
        ("config_path = \"missing\"", "No such file"),
        ("config_context = \"misspelt\"", "misspelt"),
        ("config_path = terraform_data.late.output", "config_path is not known until apply"),
        ("config_context = terraform_data.late.output", "config_context is not known until apply"),
    ] {
        project.configure(&(provider(arguments) + late));
        assert_says(&project.fail("plan"), &[cause]);
    }
    project.configure(READ);
    for name in ["KUBE_HOST", "KUBE_CTX_CLUSTER", "KUBE_TOKEN"] {
        project.set_env(name, &other.url);
        assert_says(&project.fail("plan"), &[&format!("{name} is set")]);
        project.set_env(name, "");
    }
    assert_eq!(other.count("GET"), 0);
}

#[test]
fn a_cluster_that_is_known_only_at_apply_can_be_created_in() {
    on_both(|program| {
        let mut project = Project::new(program, "late");
        StandIn::before(&mut project, |_| status(403, "this is another cluster"));
        let path = kubeconfig(&project, "late", &[("late", &real_server())]);
        let late = format!("resource \"terraform_data\" \"late\" {{ input = {path:?} }}\n");
        let provider = "provider \"kubernetes\" { config_path = terraform_data.late.output }\n";
        project.apply(&(late + provider + &web("", &port("a", 80), "")));
        assert_eq!(project.service_count(), 1);
    });
}

#[test]
fn a_proxy_is_used_unless_the_cluster_is_exempt() {
    let mut project = Project::new("terraform", "proxy");
    let cluster = StandIn::before(&mut project, |call| call.forward());
    let proxy = StandIn::new(Call::tunnel);
    project.configure(READ);
    project.set_env("HTTPS_PROXY", &proxy.url);
    for (exempt, direct) in [("example.com", 0), ("127.0.0.1", 1)] {
        project.set_env("NO_PROXY", exempt);
        project.folder.run("plan");
        assert_eq!((proxy.count("CONNECT"), cluster.count("GET")), (1, direct));
    }
}

#[test]
fn a_failure_to_connect_gives_its_cause() {
    let mut project = Project::new("terraform", "unreachable");
    project.configure(&web("", &port("a", 80), ""));
    project.set_env("KUBE_CONFIG_PATH", "kubeconfig");

    let closed = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    kubeconfig(&project, "kubeconfig", &[("dead", &format!("http://{closed}"))]);
    let errors = project.fail("apply -auto-approve");
    assert_says(&errors, &[&closed.to_string(), "Connection refused"]);
    assert!(!errors.contains("may have been created"), "{errors}");

    let stranger = rcgen::generate_simple_self_signed(["stranger".to_owned()]).unwrap();
    project.folder.write("stranger.pem", &stranger.cert.pem());
    let mut config: Json = serde_json::from_str(&kubectl("config view -o json", "")).unwrap();
    config["clusters"][0]["cluster"]["certificate-authority"] = json!("stranger.pem");
    project.folder.write("kubeconfig", &config.to_string());
    assert_says(&project.fail("apply -auto-approve"), &["invalid peer certificate"]);
}

#[test]
fn the_handshake_follows_go_plugins_variables() {
    let mut project = Project::new("terraform", "handshake");
    project.configure(READ);
    project.set_env("TF_DISABLE_PLUGIN_TLS", "1");
    project.folder.run("plan");

    // A socket's path may have about 100 bytes.
    let (long, short) = (project.folder.path.join("x".repeat(120)), tempfile::tempdir().unwrap());
    std::fs::create_dir(&long).unwrap();
    project.set_env("TF_DISABLE_PLUGIN_TLS", "");
    project.set_env("TMPDIR", long.display().to_string());
    project.set_env("PLUGIN_UNIX_SOCKET_DIR", short.path().display().to_string());
    project.folder.run("plan");
}

//! Tests against a real API server and real Terraform. They are ignored unless run as:
//!
//! `.ci/stack.sh cargo test --all-features --test cluster -- --ignored`

mod hcl;
mod kinds;
mod server;
mod statefiles;
#[path = "../support/mod.rs"]
mod support;
mod terraform;
mod tooling;

use std::sync::{Mutex, MutexGuard};

use serde_json::Value as Json;

/// Sole use of the cluster's addresses and node ports, with no Service left from another test.
struct Cluster {
    agent: ureq::Agent,
    _turn: MutexGuard<'static, ()>,
}

impl Cluster {
    fn take() -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let agent =
            ureq::Agent::config_builder().http_status_as_error(false).proxy(None).build().into();
        let cluster =
            Self { agent, _turn: TURN.lock().unwrap_or_else(|poisoned| poisoned.into_inner()) };
        for service in cluster.send("GET", "services", &Json::Null)["items"].as_array().unwrap() {
            let [namespace, name] =
                ["namespace", "name"].map(|field| service["metadata"][field].as_str().unwrap());
            if name != "kubernetes" {
                cluster.send(
                    "DELETE",
                    &format!("namespaces/{namespace}/services/{name}"),
                    &Json::Null,
                );
            }
        }
        cluster
    }

    fn send(&self, method: &str, path: &str, body: &Json) -> Json {
        let server = std::env::var("API_SERVER_URL").expect("run this test through .ci/stack.sh");
        let content_type =
            if method == "PATCH" { "application/merge-patch+json" } else { "application/json" };
        let request =
            ureq::http::Request::builder().method(method).uri(format!("{server}/api/v1/{path}"));
        let body = if body.is_null() { String::new() } else { body.to_string() };
        let mut reply = self
            .agent
            .run(request.header("content-type", content_type).body(body).unwrap())
            .unwrap();
        serde_json::from_reader(reply.body_mut().as_reader()).unwrap()
    }
}

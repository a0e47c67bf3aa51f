//! `kubernetes_gateway`, a resource of the provider's own that embeds a Service.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value as Json, json};

use crate::project::{Project, assert_says, late, on_both, port, unwrapped};
use crate::stand_in::{StandIn, reply, status};
use crate::terraform::kubectl;

const SETTINGS: &str = r#"
  routes = { "/api" = { upstream = "api" }, "/" = { upstream = "web", retries = 0 } }
  client { name = "shop" }
  client {
    name                = "office"
    address             = "2001:DB8::1"
    requests_per_second = 5
  }"#;

/// Terraform shows the line of a configuration that an error is about, so the token is elsewhere.
fn gateway(token: &str, settings: &str, spec: &str) -> String {
    format!(
        r#"locals {{ token = "{token}" }}
        resource "kubernetes_gateway" "web" {{
          token = local.token
          {settings}
          service {{
            metadata {{
              name      = "web"
              namespace = "NAMESPACE"
              labels    = {{}}
            }}
            spec {{
              {spec}
            }}
          }}
        }}
        "#
    )
}

/// Applies with no token printed, checks that nothing is left to do, and gives what was printed.
#[track_caller]
fn apply(project: &Project, blocks: &str) -> String {
    project.configure(blocks);
    let printed = project.folder.run("apply -auto-approve");
    assert_keeps_secret(&printed);
    project.folder.assert_no_changes();
    printed
}

#[track_caller]
fn assert_keeps_secret(printed: &str) {
    // The second is the first three letters in base64.
    assert!(!printed.contains("hush") && !printed.contains("aHVz"), "{printed}");
}

fn entry(project: &Project, key: &str) -> String {
    let encoded = project.object("secret/web")["data"][key].take();
    String::from_utf8(BASE64_STANDARD.decode(encoded.as_str().unwrap()).unwrap()).unwrap()
}

fn settings(project: &Project) -> Json {
    serde_json::from_str(&entry(project, "settings.json")).unwrap()
}

#[test]
fn a_gateway_is_created_updated_replaced_and_destroyed() {
    on_both(|program| {
        let project = Project::new(program, "gateway-life");
        let (a, b) = (port("a", 7001), port("b", 7002));
        apply(&project, &gateway("hush-1", SETTINGS, &format!("type = \"NodePort\"\n{a}{b}")));
        let before = project.live();
        assert_eq!(entry(&project, "token"), "hush-1");
        assert_eq!(settings(&project)["idle_seconds"], 60);
        assert_eq!(settings(&project)["routes"]["/api"], json!({"upstream": "api", "retries": 2}));
        project.patch("", json!({"metadata": {"annotations": {"example.com/theirs": "1"}}}));
        project.folder.assert_no_changes();

        let fewer = "idle_seconds = 5\nroutes = {}\nclient { name = \"shop\" }";
        let updated = gateway("hush-2", fewer, &format!("type = \"NodePort\"\n{b}"));
        assert_says(&apply(&project, &updated), &["0 added, 1 changed, 0 destroyed"]);
        assert_eq!(project.live()["spec"]["ports"], json!([before["spec"]["ports"][1]]));
        assert_eq!(project.live()["metadata"]["annotations"], json!({"example.com/theirs": "1"}));
        assert_eq!(entry(&project, "token"), "hush-2");
        let shop = json!({"name": "shop", "address": null, "requests_per_second": 100});
        assert_eq!(
            settings(&project),
            json!({"idle_seconds": 5, "routes": null, "clients": [shop]})
        );

        kubectl(&format!("delete secret web -n {}", project.namespace), "");
        assert_says(&apply(&project, &updated), &["0 added, 1 changed, 0 destroyed"]);
        assert_eq!(entry(&project, "token"), "hush-2");

        let printed = apply(&project, &gateway("hush-2", "", "cluster_ip = \"None\""));
        assert_says(
            &printed,
            &["\"None\" # forces replacement", "1 added, 0 changed, 1 destroyed"],
        );

        assert_keeps_secret(&project.folder.run("destroy -auto-approve"));
        let left = kubectl(&format!("get services,secrets -n {} -o name", project.namespace), "");
        assert_eq!(left, "");
    });
}

#[test]
fn values_of_a_gateway_that_are_unknown_at_plan_hold_at_apply() {
    let settings = r#"
      idle_seconds = local.late.number
      routes       = { for name in local.late.names : name => { upstream = name } }
      dynamic "client" {
        for_each = local.late.names
        content { name = client.value }
      }"#;
    on_both(|program| {
        let project = Project::new(program, "gateway-unknown");
        for (number, names) in [(80, json!(["a"])), (81, json!(["a", "b"]))] {
            let spec = "port { port = local.late.number }";
            let blocks = gateway("hush-${local.late.number}", settings, spec);
            project.apply(&(late(json!({"number": number, "names": names})) + &blocks));
            assert_eq!(entry(&project, "token"), format!("hush-{number}"));
            assert_eq!(project.live()["spec"]["ports"][0]["targetPort"], number);
        }
        assert_eq!(self::settings(&project)["clients"][1]["name"], "b");
    });
}

#[test]
fn an_imported_gateway_plans_no_change() {
    on_both(|program| {
        let project = Project::new(program, "gateway-import");
        // An import cannot know how a configuration spells a value.
        let blocks = gateway("hush-1", &SETTINGS.replace("DB8", "db8"), &port("a", 80));
        apply(&project, &blocks);
        project.folder.run("state rm kubernetes_gateway.web");
        project.patch("", json!({"metadata": {"annotations": {"example.com/theirs": "1"}}}));

        let import = "import {\nto = kubernetes_gateway.web\nid = \"NAMESPACE/web\"\n}\n";
        let printed = apply(&project, &(blocks.replace("labels    = {}", "") + import));
        assert_says(&printed, &["1 imported, 0 added, 0 changed, 0 destroyed"]);
    });
}

#[test]
fn faults_of_a_gateway_are_at_its_own_paths() {
    on_both(|program| {
        let project = Project::new(program, "gateway-faults");
        let routes = "routes = { a = { upstream = \"a\", retries = 300 } }";
        project.configure(&gateway("hush-1", routes, &port("-", 80)));
        assert_says(
            &project.fail("plan"),
            &["routes.a.retries: ", "service[0].spec[0].port[0].name: "],
        );

        let spec = "type = \"NodePort\"\nport {\nport = 80\nnode_port = 1\n}";
        project.configure(&gateway("hush-1", "", spec));
        assert_says(
            &project.fail("apply -auto-approve"),
            &["service[0].spec[0].port[0].node_port: "],
        );
    });
}

#[test]
fn a_gateway_leaves_anothers_secret_alone() {
    let project = Project::new("terraform", "gateway-taken");
    kubectl(
        &format!("create secret generic web -n {} --from-literal=token=x", project.namespace),
        "",
    );
    project.configure(&gateway("hush-1", SETTINGS, &port("a", 80)));
    assert_says(&project.fail("apply -auto-approve"), &["already exists"]);
    project.folder.run("destroy -auto-approve");
    assert_eq!((project.service_count(), entry(&project, "token")), (0, "x".into()));
}

#[test]
fn a_server_that_quotes_the_token_does_not_get_it_printed() {
    let answers: [fn(&str) -> String; 4] = [
        |token| status(500, &format!("cannot store {token:?}")),
        |token| status(403, &format!("cannot store {}", BASE64_STANDARD.encode(token))),
        |token| reply(502, "", &format!("cannot store {}", json!(token))),
        |token| {
            let warning = format!("Warning: 299 - {}\r\n", json!(format!("cannot store {token}")));
            reply(502, &warning, "")
        },
    ];
    on_both(|program| {
        let mut project = Project::new(program, "gateway-quoted");
        for answer in answers {
            StandIn::before(&mut project, move |call| {
                let body: Json = serde_json::from_str(&call.body).unwrap_or_default();
                body["stringData"]["token"].as_str().map_or_else(|| call.forward(), answer)
            });
            project.configure(&gateway(r#"hush\"1"#, "", &port("a", 80)));
            let outcome = project.folder.try_run("apply -auto-approve", "");
            let printed = unwrapped(&(outcome.stdout + &outcome.stderr));
            assert_says(&printed, &["cannot store"]);
            assert_keeps_secret(&printed);
        }
    });
}

//! A server that fails, hangs or has something to add.

use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::{Value as Json, json};

use crate::project::{Project, assert_says, on_both, port, unwrapped, web};
use crate::stand_in::{Call, StandIn, reply, status};

const APPLY: &str = "apply -auto-approve";
const DESTROY: &str = "destroy -auto-approve";

type Answer = fn(&mut Call) -> String;

fn plain(rest: &str) -> String {
    web("", &port("a", 80), rest)
}

fn generated() -> String {
    plain("").replace("name = \"web\"", "generate_name = \"web-\"")
}

#[test]
fn a_create_that_may_have_been_stored_is_not_sent_again() {
    let answers =
        [status(504, "slow"), status(500, "oops"), reply(503, "", "reset"), String::new()];
    for (i, answer) in answers.into_iter().enumerate() {
        let mut project = Project::new("terraform", &format!("stored-{i}"));
        let server = StandIn::before(&mut project, move |call| {
            call.forward();
            answer.clone()
        });
        project.configure(&generated());
        assert_says(&project.fail(APPLY), &["may have been created"]);
        assert_eq!((server.count("POST"), project.service_count()), (1, 1));
    }
}

#[test]
fn a_create_that_was_turned_away_is_sent_again() {
    let mut project = Project::new("terraform", "away");
    let server = StandIn::before(&mut project, |call| match (&*call.method, call.earlier) {
        ("POST", 0) => reply(429, "", "too many requests"),
        ("POST", 1) => status(503, "starting"),
        _ => call.forward(),
    });
    project.apply(&generated());
    assert_eq!((server.count("POST"), project.service_count()), (3, 1));
}

const STUCK: [(Answer, &str); 2] =
    [(Call::hang, "has not answered"), (|_| status(503, "down for repairs"), "down for repairs")];

#[test]
fn a_deadline_ends_every_change() {
    let timeouts = "timeouts {\ncreate = \"1s\"\nupdate = \"1500ms\"\ndelete = \"500ms\"\n}";
    for (i, (stuck, cause)) in STUCK.into_iter().enumerate() {
        let mut project = Project::new("terraform", &format!("deadline-{i}"));
        StandIn::before(&mut project, stuck);
        project.configure(&plain(&format!("wait_for_load_balancer = false\n{timeouts}")));
        assert_says(&project.fail(APPLY), &["timed out after 1s", cause]);

        StandIn::before(&mut project, |call| call.forward());
        project.apply(&plain(timeouts));
        let before = project.stored();
        StandIn::before(&mut project, stuck);
        project.configure(&web("", &port("a", 81), timeouts));
        let errors = project.fail("apply -auto-approve -refresh=false");
        assert_says(&errors, &["timed out after 1.5s", cause]);
        assert_eq!(project.stored(), before);

        let errors = project.fail("destroy -auto-approve -refresh=false");
        assert_says(&errors, &["timed out after 500ms", cause]);
        assert_eq!(project.stored(), before);
    }
}

#[test]
fn a_delete_that_times_out_names_the_finalizers() {
    let project = Project::new("terraform", "finalizer");
    project.apply(&plain("timeouts { delete = \"1s\" }"));
    project.patch("", json!({"metadata": {"finalizers": ["example.com/hold"]}}));
    assert_says(&project.fail(DESTROY), &["timed out after 1s", "[example.com/hold]"]);
}

/// Interrupts an apply once the server has its create.
fn interrupted(project: &Project, server: &StandIn) -> String {
    let mut command = project.folder.command(APPLY);
    let mut apply = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    while server.count("POST") == 0 && apply.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(20));
    }
    Command::new("kill").args(["-INT", &apply.id().to_string()]).status().unwrap();
    unwrapped(&String::from_utf8(apply.wait_with_output().unwrap().stderr).unwrap())
}

#[test]
fn an_interrupt_ends_a_call() {
    on_both(|program| {
        for (i, (stuck, cause)) in STUCK.into_iter().enumerate() {
            let mut project = Project::new(program, &format!("interrupt-{i}"));
            let server = StandIn::before(&mut project, stuck);
            project.configure(&plain(""));
            assert_says(&interrupted(&project, &server), &["Error: interrupted", cause]);
        }
    });
}

#[test]
fn an_interrupt_does_not_lose_a_create_under_way() {
    let mut project = Project::new("terraform", "under-way");
    let server = StandIn::before(&mut project, |call| {
        std::thread::sleep(Duration::from_millis(500));
        call.forward()
    });
    project.configure(&plain(""));
    interrupted(&project, &server);
    let uid = &project.stored()["attributes"]["metadata"][0]["uid"];
    assert_eq!(*uid, project.live()["metadata"]["uid"]);
}

#[test]
fn a_conflict_on_delete_is_sent_again_and_then_reported() {
    let mut project = Project::new("terraform", "conflict");
    StandIn::before(&mut project, |call| match (&*call.method, call.earlier) {
        ("DELETE", ..=5) => status(409, "somebody else is writing"),
        _ => call.forward(),
    });
    project.apply(&plain(""));
    assert_says(&project.fail(DESTROY), &["somebody else is writing"]);
    project.folder.run(DESTROY);
    assert_eq!(project.service_count(), 0);
}

#[test]
fn a_read_is_sent_again() {
    let mut project = Project::new("terraform", "reread");
    let server = StandIn::before(&mut project, |call| match (&*call.method, call.earlier) {
        ("GET", 0) => String::new(),
        ("GET", 1) => status(504, "slow"),
        ("GET", 2) => "HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n{".into(),
        _ => call.forward(),
    });
    project.apply(&plain(""));
    assert_eq!(server.count("GET"), 4);
}

#[test]
fn another_servers_page_is_named_and_never_means_gone() {
    let mut project = Project::new("terraform", "html");
    project.apply(&plain(""));
    for code in [200, 404] {
        StandIn::before(&mut project, move |_| reply(code, "", "<html>Sign in</html>"));
        assert_says(&project.fail("plan"), &["not as an API server", "<html>Sign in"]);
    }
}

#[test]
fn the_servers_warnings_are_shown() {
    on_both(|program| {
        let mut project = Project::new(program, "warned");
        StandIn::before(&mut project, |call| {
            let headers =
                "\r\nWarning: 299 - \"a \\\"b\\\" is old\"\r\nWarning: 299 - \"c too\"\r\n";
            call.forward().replacen("\r\n", headers, 1)
        });
        project.configure(&plain(""));
        assert_says(&project.folder.run(APPLY), &["Warning: a \"b\" is old", "Warning: c too"]);
    });
}

#[test]
fn a_class_that_the_cluster_sets_is_kept_and_a_configured_one_is_not() {
    on_both(|program| {
        let mut project = Project::new(program, "class");
        // As a cloud's webhook does, it gives each new load balancer its own class.
        StandIn::before(&mut project, |call| {
            if call.method == "POST" {
                let mut service: Json = serde_json::from_str(&call.body).unwrap();
                let spec = service["spec"].as_object_mut().unwrap();
                spec.entry("loadBalancerClass").or_insert("example.com/cloud".into());
                call.body = service.to_string();
            }
            call.forward()
        });
        let balanced = |class: &str, number| {
            let spec = format!("type = \"LoadBalancer\"\n{class}\n{}", port("a", number));
            web("", &spec, "wait_for_load_balancer = false")
        };
        project.apply(&balanced("", 80));
        let first = project.live();
        assert_eq!(first["spec"]["loadBalancerClass"], "example.com/cloud");
        project.apply(&balanced("", 81));
        assert_eq!(project.live()["metadata"]["uid"], first["metadata"]["uid"]);

        project.apply(&balanced("load_balancer_class = \"example.com/mine\"", 81));
        let second = project.live();
        project.apply(&balanced("", 81));
        assert_ne!(project.live()["metadata"]["uid"], second["metadata"]["uid"]);
        assert_eq!(project.live()["spec"]["loadBalancerClass"], "example.com/cloud");
    });
}

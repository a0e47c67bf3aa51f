//! Our predictions against the API server's answers.

use k8s_openapi::api::core::v1::Service;
use k8s_tfstate::service;
use serde_json::{Value as Json, json};

use crate::Cluster;
use crate::support::generate::{Dice, damage, valid};
use crate::support::lifecycle::{Server, run_sequence};
use crate::support::{parse, verdict};

const SERVICES: &str = "namespaces/default/services";

/// `CASES` multiplies the number of cases.
fn seeds(count: u64) -> std::ops::Range<u64> {
    0..count * std::env::var("CASES").map_or(1, |factor| factor.parse().unwrap())
}

/// Runs every case, and demands that both verdicts are common.
fn compare(
    seeds: std::ops::Range<u64>,
    mut case: impl FnMut(&mut Dice) -> (Json, Result<(), String>),
) {
    let (mut refused, mut failures) = (0, Vec::new());
    for seed in seeds.clone() {
        let (reply, outcome) = case(&mut Dice(seed));
        refused += u64::from(reply["kind"] == "Status");
        failures.extend(outcome.err().map(|why| format!("seed {seed}: {why}")));
    }
    println!("{} cases, {refused} refused", seeds.end);
    assert!(
        failures.is_empty(),
        "{} disagreements:\n{}",
        failures.len(),
        failures[..failures.len().min(12)].join("\n")
    );
    assert!((seeds.end / 10..seeds.end * 9 / 10).contains(&refused));
}

#[test]
#[ignore = "needs a cluster"]
fn create_is_judged_and_defaulted_as_the_server_does() {
    let cluster = Cluster::take();
    compare(seeds(3000), |dice| {
        let mut request = valid(dice, "case");
        (0..dice.below(4)).for_each(|_| damage(dice, &mut request));
        let reply = cluster.send("POST", &format!("{SERVICES}?dryRun=All"), &request);
        let request = parse(request);
        let outcome = verdict::agree(&request, &service::validate(&request), &reply);
        let outcome = outcome.and_then(|()| {
            if reply["kind"] == "Service" {
                verdict::same_defaults(&request, &reply)
            } else {
                Ok(())
            }
        });
        (reply, outcome)
    });
}

#[test]
#[ignore = "needs a cluster"]
fn update_is_judged_as_the_server_does() {
    let cluster = Cluster::take();
    compare(seeds(600), |dice| {
        let old = cluster.send("POST", SERVICES, &valid(dice, "case"));
        // Either a whole new manifest, or the live object with some fields of one.
        let mut request = valid(dice, "case");
        if dice.one_in(2) {
            let other = std::mem::replace(&mut request, old.clone());
            for (name, value) in
                other["spec"].as_object().unwrap().iter().filter(|_| dice.one_in(3))
            {
                request["spec"][name] = value.clone();
            }
        }
        let reply = cluster.send("PUT", &format!("{SERVICES}/case?dryRun=All"), &request);
        cluster.send("DELETE", &format!("{SERVICES}/case"), &Json::Null);
        let found = service::validate_update(&parse(old.clone()), &parse(request.clone()));
        // An update's faults bring others with them, so only the verdicts are compared.
        let agreed = found.iter().any(|found| found.is_error()) == (reply["kind"] == "Status");
        let why = || {
            format!(
                "\n  old {}\n  new {}\n  ours {found:?}\n  theirs {}",
                old["spec"], request["spec"], reply["message"]
            )
        };
        let outcome = if agreed { Ok(()) } else { Err(why()) };
        (reply, outcome)
    });
}

#[test]
#[ignore = "needs a cluster"]
fn status_is_judged_as_the_server_does() {
    let cluster = Cluster::take();
    let create = |kind: &str| {
        let spec = json!({"type": kind, "ports": [{"port": 80}]});
        cluster.send(
            "POST",
            SERVICES,
            &json!({"metadata": {"name": kind.to_lowercase()}, "spec": spec}),
        )
    };
    let services = json!([create("LoadBalancer"), create("ClusterIP")]);
    compare(seeds(200), |dice| {
        let mut request = services[usize::from(dice.one_in(8))].clone();
        request["status"]["loadBalancer"]["ingress"] = json!([{
            "ip": dice.pick(&json!([null, "", "192.0.2.1", "2001:db8::1", "host"])),
            "hostname": dice.pick(&json!([null, null, "lb.example.com", "192.0.2.1", "LB"])),
            "ipMode": dice.pick(&json!([null, null, "VIP", "Proxy", "vip"])),
        }]);
        let name = request["metadata"]["name"].as_str().unwrap();
        let reply = cluster.send("PUT", &format!("{SERVICES}/{name}/status?dryRun=All"), &request);
        let request = parse(request);
        let outcome = verdict::agree(&request, &service::validate_status(&request), &reply);
        (reply, outcome)
    });
}

impl Server for Cluster {
    fn create(&mut self, service: &Service) -> Service {
        accepted(self.send("POST", SERVICES, &json!(service)), &json!(service))
    }

    fn patch(&mut self, patch: &Json) -> Service {
        accepted(self.send("PATCH", &format!("{SERVICES}/sequence"), patch), patch)
    }

    fn delete(&mut self) {
        self.send("DELETE", &format!("{SERVICES}/sequence"), &Json::Null);
    }
}

fn accepted(reply: Json, request: &Json) -> Service {
    assert_eq!(reply["kind"], "Service", "{} in answer to {request}", reply["message"]);
    parse(reply)
}

#[test]
#[ignore = "needs a cluster"]
fn plans_hold_over_random_sequences() {
    let mut cluster = Cluster::take();
    seeds(200).for_each(|seed| run_sequence(&mut cluster, seed));
}

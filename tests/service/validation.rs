use insta::assert_snapshot;
use k8s_tfstate::Value;
use k8s_tfstate::service::{self, diagnose_any, validate, validate_config};
use serde_json::{Value as Json, json};

use crate::support::{data, json, lines, parse, state, verdict};

fn named(spec: Json) -> Json {
    json!({"metadata": {"name": "web"}, "spec": spec})
}

#[test]
fn all_recorded_verdicts_are_matched() {
    let cases: Vec<_> = data("verdicts.jsonl").lines().map(json).collect();
    assert_eq!(cases.len(), 300);
    for case in cases {
        let request = parse(case["service"].clone());
        verdict::agree(&request, &validate(&request), &case["reply"])
            .unwrap_or_else(|why| panic!("{why}"));
        if case["accepted"] == true {
            verdict::same_defaults(&request, &case["reply"]).unwrap_or_else(|why| panic!("{why}"));
        }
    }
}

#[test]
fn all_findings_come_at_once() {
    let service = parse(json!({
        "metadata": {"name": "Web", "labels": {"a b": "x"}},
        "spec": {"clusterIP": "10.96.0", "loadBalancerClass": "example.com/lb", "loadBalancerSourceRanges": ["192.0.2.1"]},
    }));
    assert_snapshot!(lines(validate(&service)), @r#"
    error: metadata[0].name: "Web" is not a DNS label; use up to 63 lower-case letters, digits and hyphens, with no hyphen at either end
    error: metadata[0].labels["a b"]: "a b" is not a qualified name; use up to 63 letters, digits, `-`, `_` and `.`, starting and ending with a letter or digit, after an optional DNS name and `/`
    error: spec[0].load_balancer_class: only a LoadBalancer Service may have this; remove it, or set `type = "LoadBalancer"`
    error: spec[0].port: the Service has no port; add one, or make it headless with `cluster_ip = "None"`
    error: spec[0].load_balancer_source_ranges: "192.0.2.1" is not a CIDR range; write one such as 192.0.2.0/24 or 192.0.2.1/32
    error: spec[0].load_balancer_source_ranges: only a LoadBalancer Service may have this; remove it, or set `type = "LoadBalancer"`
    error: spec[0].cluster_ip: "10.96.0" is not an IP address; write one, or leave `cluster_ip` and `cluster_ips` out to have it allocated
    "#);
}

#[test]
fn a_node_port_must_be_a_port() {
    let found = validate(&parse(named(
        json!({"type": "NodePort", "ports": [{"port": 80, "nodePort": 70000}]}),
    )));
    assert_snapshot!(lines(found), @"error: spec[0].port[0].node_port: 70000 is not a port number; use 1 to 65535");
}

#[test]
fn deprecated_and_ignored_fields_warn_and_still_convert() {
    let service = parse(named(json!({
        "clusterIP": "None", "loadBalancerIP": "192.0.2.9", "externalIPs": ["010.0.0.1"], "externalName": "a.test",
        "sessionAffinityConfig": {},
    })));
    assert_snapshot!(lines(validate(&service)), @r#"
    warning: spec[0].load_balancer_ip: loadBalancerIP is deprecated since Kubernetes 1.24 and depends on the provider: some load balancers ignore it and leave the Service pending; use your load balancer's own annotation (externalIPs means something else, and is no replacement)
    warning: spec[0].external_ips: externalIPs is deprecated from Kubernetes 1.36, and asks no load balancer for an address; use a LoadBalancer Service or a Gateway
    warning: spec[0].external_name: it has no effect on any type but ExternalName; remove it
    warning: spec[0].load_balancer_ip: it has no effect on any type but LoadBalancer; remove it
    warning: spec[0].external_ips: it has no effect on a headless Service; remove it
    warning: spec[0].session_affinity_config: the server discards it without affinity; set `session_affinity = "ClientIP"`, or remove it
    warning: spec[0].external_ips: "010.0.0.1" is not in standard form, which newer Kubernetes versions may refuse; write "10.0.0.1"
    "#);
    assert_eq!(service::expand(&service::flatten(&service)).unwrap(), service);
}

#[test]
fn what_only_some_versions_refuse_is_a_warning() {
    let found = validate(&parse(
        json!({"metadata": {"name": "1st"}, "spec": {"ports": [{"port": 80}], "trafficDistribution": "PreferSameNode"}}),
    ));
    assert_eq!(found.iter().map(|found| found.is_error()).collect::<Vec<_>>(), [false, false]);
}

#[test]
fn a_rule_waits_for_an_unknown_value_while_the_others_speak() {
    let mut config = state(named(
        json!({"load_balancer_class": "example.com/lb", "session_affinity": "Cookie"}),
    ));
    let paths = |config: &_| lines(validate_config(config).into_iter().map(|found| found.path));
    assert_eq!(
        paths(&config),
        "spec[0].session_affinity\nspec[0].load_balancer_class\nspec[0].port"
    );
    config.set("spec.type", Value::UNKNOWN).unwrap();
    assert_eq!(paths(&config), "spec[0].session_affinity");
    config.set("spec", Value::UNKNOWN).unwrap();
    assert_eq!(paths(&config), "");
}

#[test]
fn unreadable_values_are_findings_like_any_other() {
    let mut config = state(named(json!({"port": [{"name": "a"}, {"name": "a", "port": 1e12}]})));
    config.set("timeouts.create", "soon").unwrap();
    assert_snapshot!(lines(validate_config(&config)), @r#"
    error: spec[0].port[0].port: expected a number, found null; correct the value
    error: spec[0].port[1].port: expected a whole number from -2147483648 to 2147483647; correct the value
    error: timeouts.create: expected a duration such as 90s, 10m or 1h30m; correct the value
    error: spec[0].port[1].name: the value names an earlier port too; rename one
    "#);
}

#[test]
fn an_update_may_not_change_what_is_immutable() {
    let spec = |address: &str, class: &str| {
        named(
            json!({"type": "LoadBalancer", "clusterIP": address, "loadBalancerClass": class, "ports": [{"port": 80}]}),
        )
    };
    let old = parse(spec("10.96.0.1", "example.com/a"));
    assert_snapshot!(lines(service::validate_update(&old, &parse(spec("10.96.0.2", "example.com/b")))), @"
    error: spec[0].cluster_ip: the first of the cluster_ips cannot change, nor can a Service become or stop being headless; keep the old value, or replace the Service
    error: spec[0].load_balancer_class: it cannot be set, changed or removed while the type stays LoadBalancer; keep the old value, or replace the Service
    ");
    assert_eq!(service::validate_update(&old, &parse(spec("", "example.com/a"))), []);
}

#[test]
fn a_bad_status_is_an_error_only_when_it_is_set() {
    let mut service = named(json!({"type": "LoadBalancer", "ports": [{"port": 80}]}));
    service["status"] =
        json!({"loadBalancer": {"ingress": [{"hostname": "lb.example.test", "ipMode": "VIP"}]}});
    let service = parse(service);
    assert_snapshot!(lines(service::validate_status(&service).into_iter().chain(validate(&service))), @"
    error: status[0].load_balancer[0].ingress[0].ip_mode: an IP mode needs an `ip`; remove it
    warning: status[0].load_balancer[0].ingress[0].ip_mode: an IP mode needs an `ip` (create ignores the status, but setting it would fail); remove it
    ");
}

#[test]
fn a_refusal_becomes_diagnostics_and_no_cause_is_dropped() {
    let cause = |field, reason| json!({"field": field, "reason": reason, "message": "refused"});
    let status = json!({"status": "Failure", "details": {"causes": [
        cause("spec.clusterIPs[0]", "FieldValueInvalid"),
        cause("spec.LoadBalancerSourceRanges", "FieldValueForbidden"),
        cause("metadata.annotations[example.com/a.b]", "FieldValueInvalid"),
        cause("spec.futureField", "FieldValueRequired"),
        cause("", ""),
    ]}});
    assert_snapshot!(lines(diagnose_any(&status, Some(&state(named(json!({"cluster_ip": "10.0.0.1"})))))), @r#"
    error: spec[0].cluster_ip: refused; correct the value
    error: spec[0].load_balancer_source_ranges: refused; remove it
    error: metadata[0].annotations["example.com/a.b"]: refused; correct the value
    error: spec[0]: spec.futureField: refused; set it
    error: refused; correct the value
    "#);
    let exists = json!({"status": "Failure", "reason": "AlreadyExists", "message": "services \"web\" already exists"});
    assert_snapshot!(lines(diagnose_any(&exists, None)), @r#"error: services "web" already exists; import that object, or choose another name"#);
}

#[test]
fn a_pending_load_balancer_is_explained_from_the_object() {
    let mut service = named(json!({"type": "LoadBalancer"}));
    service["status"] = json!({"loadBalancer": {}});
    assert_snapshot!(service::explain_pending(&parse(service.clone())).unwrap().cause, @"The load balancer has no address yet. It has no finalizer, so nothing shows that a controller has taken it on");

    service["metadata"]["finalizers"] = json!(["service.kubernetes.io/load-balancer-cleanup"]);
    service["spec"]["loadBalancerIP"] = "192.0.2.9".into();
    service["status"] = json!({
        "conditions": [{"type": "Provisioned", "status": "False", "reason": "Quota", "message": "No address left.", "lastTransitionTime": "2026-01-15T10:30:00Z"}],
        "loadBalancer": {"ingress": [{"ports": [{"port": 53, "protocol": "UDP", "error": "MixedProtocol"}]}]},
    });
    assert_snapshot!(service::explain_pending(&parse(service.clone())).unwrap().cause, @r#"The load balancer has no address yet. A controller has taken it on, as the finalizer service.kubernetes.io/load-balancer-cleanup shows. It asks for the address "192.0.2.9", which some load balancers ignore or cannot give. Condition Provisioned is False: Quota: No address left. Port 53/UDP reports MixedProtocol"#);

    service["status"]["loadBalancer"]["ingress"][0]["ip"] = "192.0.2.9".into();
    assert_eq!(service::explain_pending(&parse(service)), None);
}

#[test]
fn addresses_that_newer_servers_refuse_get_a_warning_wherever_they_are() {
    let mut service = named(json!({"type": "LoadBalancer", "ports": [{"port": 80}]}));
    service["metadata"]["annotations"] = json!({"service.beta.kubernetes.io/load-balancer-source-ranges": "10.1.2.3/8, 192.0.2.0/24, ::ffff:10.0.0.0/104"});
    service["status"] = json!({"loadBalancer": {"ingress": [{"ip": "01.2.3.4"}]}});
    let service = parse(service);
    let fixes = |found: Vec<k8s_tfstate::Diagnostic>| {
        lines(found.iter().map(|found| format!("{:?} {}", found.severity, found.fix)))
    };
    assert_snapshot!(fixes(validate(&service)), @r#"
    Warning write "10.0.0.0/8"
    Warning write "10.0.0.0/8"
    Warning write "1.2.3.4"
    "#);
    assert_eq!(fixes(service::validate_status(&service)), r#"Warning write "1.2.3.4""#);
}

#[test]
fn a_provider_quotes_no_value_since_any_may_be_sensitive() {
    let config = state(
        json!({"metadata": {"name": "Hush", "labels": {"a": "hush!"}}, "spec": {"external_ips": ["hush"], "type": "hush"}}),
    );
    let refusal = json!({"details": {"causes": [{"field": "metadata.labels", "message": "Invalid value: \"hush!\": must be plain"}]}});
    let (found, refused) = (validate_config(&config), diagnose_any(&refusal, Some(&config)));
    assert!(found.len() >= 4 && !format!("{found:?}").to_lowercase().contains("hush"), "{found:?}");
    assert_eq!(refused[0].cause, "Invalid value: (the value): must be plain");
}

#[test]
fn a_timeout_is_written_as_in_go() {
    let seconds = |text: &str| {
        let planned = state(json!({"timeouts": {"create": text}}));
        service::wait_timeout(&k8s_tfstate::State::null(planned.schema()), &planned)
            .ok()
            .map(|timeout| timeout.unwrap().as_secs_f64())
    };
    for (text, expected) in [
        ("1.5h30m", 7200.0),
        (".5h", 1800.0),
        ("30s1m", 90.0),
        ("+2.s", 2.0),
        ("0", 0.0),
        ("500ms", 0.5),
    ] {
        assert_eq!(seconds(text), Some(expected), "{text}");
    }
    for text in ["5 minutes", "5", "1d", "m", ".s", "1h 30m", "PT5M", "-1s", "1.2.3s", "9999999h"] {
        assert_eq!(seconds(text), None, "{text}");
    }
}

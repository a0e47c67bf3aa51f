//! The objects that are measured.

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

pub(crate) const TYPICAL: &str = include_str!("../data/typical.json");
const SERVICES: [(&str, &str); 3] = [
    ("small", include_str!("../data/small.json")),
    ("typical", TYPICAL),
    ("large", include_str!("../data/large.json")),
];

/// Objects of one kind, as compact JSON.
pub(crate) struct Sample {
    pub(crate) name: String,
    pub(crate) texts: Vec<String>,
}

impl Sample {
    pub(crate) fn objects<T: DeserializeOwned>(&self) -> Vec<T> {
        self.texts.iter().map(|text| serde_json::from_str(text).unwrap()).collect()
    }
}

/// The objects of `kind` in each of `files`. With no file: a small, a typical and a large one.
pub(crate) fn of_kind(kind: &str, files: &[String]) -> Vec<Sample> {
    let sample = |name: &str, texts| Sample { name: format!("{kind}, {name}"), texts };
    if !files.is_empty() {
        let listed = files.iter().map(|file| sample(file, listed_in(file, kind)));
        return listed.filter(|sample| !sample.texts.is_empty()).collect();
    }
    if kind == "Service" {
        return SERVICES.map(|(name, text)| sample(name, vec![text.to_owned()])).into();
    }
    let sizes = [("small", 1), ("typical", 4), ("large", 50)];
    sizes.map(|(name, size)| sample(name, vec![made_up(kind, size).to_string()])).into()
}

/// `managedFields` is left out. It is slow to parse and no state holds it, so it would flatter.
fn listed_in(file: &str, kind: &str) -> Vec<String> {
    let mut list: Value = serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap();
    let mut texts = Vec::new();
    for item in list["items"].as_array_mut().unwrap() {
        item["metadata"].as_object_mut().unwrap().remove("managedFields");
        texts.extend((item["kind"] == kind).then(|| item.to_string()));
    }
    texts
}

/// An object as the server returns it, with `size` of each thing that it can have many of.
fn made_up(kind: &str, size: usize) -> Value {
    let many = |item: fn(usize) -> Value| Value::from_iter((0..size).map(item));
    let labels = Value::from_iter((0..size).map(|i| (format!("example.com/label-{i}"), "shop")));
    let mut object = match kind {
        "Deployment" => json!({"apiVersion": "apps/v1", "spec": {
            "replicas": 3, "revisionHistoryLimit": 10, "progressDeadlineSeconds": 600,
            "selector": {"matchLabels": {"app": "web"}},
            "strategy": {"type": "RollingUpdate", "rollingUpdate": {"maxSurge": "25%", "maxUnavailable": "25%"}},
            "template": {"metadata": {"labels": {"app": "web"}}, "spec": {
                "dnsPolicy": "ClusterFirst", "restartPolicy": "Always", "securityContext": {},
                "schedulerName": "default-scheduler", "terminationGracePeriodSeconds": 30,
                "containers": [{
                    "name": "app", "image": "example.com/web:1.42.0", "imagePullPolicy": "IfNotPresent",
                    "terminationMessagePath": "/dev/termination-log", "terminationMessagePolicy": "File",
                    "resources": {"limits": {"memory": "512Mi"}, "requests": {"cpu": "100m"}},
                    "ports": many(|i| json!({"containerPort": 8000 + i, "protocol": "TCP"})),
                    "env": many(|i| json!({"name": format!("SETTING_{i}"), "value": "enabled"})),
                    "volumeMounts": many(|i| json!({"name": format!("v{i}"), "mountPath": format!("/etc/v{i}")})),
                }],
                "volumes": many(|i| json!({"name": format!("v{i}"), "configMap": {"name": "web", "defaultMode": 420}})),
            }},
        }}),
        "Ingress" => json!({"apiVersion": "networking.k8s.io/v1", "spec": {
            "ingressClassName": "nginx",
            "rules": many(|i| json!({"host": format!("shop-{i}.example.com"), "http": {"paths": [{
                "path": "/", "pathType": "Prefix", "backend": {"service": {"name": "web", "port": {"number": 80}}},
            }]}})),
        }, "status": {"loadBalancer": {"ingress": [{"ip": "203.0.113.10"}]}}}),
        "ConfigMap" => json!({"apiVersion": "v1", "data": Value::from_iter(
            (0..size).map(|i| (format!("file-{i}.conf"), "listen = 8080\nworkers = 4\nlog = info\n"))
        )}),
        _ => json!({"apiVersion": "rbac.authorization.k8s.io/v1", "rules": many(|i| json!({
            "apiGroups": ["example.com"], "resources": [format!("things-{i}")], "verbs": ["get", "list", "watch"],
        }))}),
    };
    object["kind"] = kind.into();
    object["metadata"] = json!({
        "name": "web", "labels": labels, "uid": "3f2b8c1e-7a4d-4e59-9b36-0c5d1e8f2a74",
        "resourceVersion": "1234567", "creationTimestamp": "2026-01-15T10:30:00Z",
    });
    if kind != "ClusterRole" {
        object["metadata"]["namespace"] = "shop".into();
    }
    object
}

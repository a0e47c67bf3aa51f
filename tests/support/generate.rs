//! Seeded Services: valid ones, and ones with faults.

use serde_json::{Value as Json, json};

/// SplitMix64, so that a seed means the same case with every version of every crate.
pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ (mixed >> 31)) % limit as u64) as usize
    }

    pub fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    pub fn pick(&mut self, choices: &Json) -> Json {
        choices[self.below(choices.as_array().unwrap().len())].clone()
    }

    /// One of `choices`, or more often null.
    fn rarely(&mut self, choices: &Json) -> Json {
        if self.one_in(3) { self.pick(choices) } else { Json::Null }
    }
}

/// A Service that a dual-stack cluster accepts, as long as no other made here exists.
pub fn valid(dice: &mut Dice, name: &str) -> Json {
    let kind = dice.pick(&json!([
        "ClusterIP",
        "ClusterIP",
        "headless",
        "NodePort",
        "NodePort",
        "LoadBalancer",
        "LoadBalancer",
        "ExternalName"
    ]));
    let (balanced, alias) = (kind == "LoadBalancer", kind == "ExternalName");
    let exposed = balanced || kind == "NodePort";
    let maps = json!([{"app": "web"}, {"app": "db", "example.com/tier": ""}, {"app.kubernetes.io/name": "x", "0": "1"}]);
    let mut spec = json!({
        "type": if kind == "headless" || kind == "ClusterIP" { dice.rarely(&json!(["ClusterIP"])) } else { kind.clone() },
        "selector": if dice.one_in(4) { Json::Null } else { dice.pick(&maps) },
        "ports": ports(dice, exposed, alias || kind == "headless"),
        "publishNotReadyAddresses": dice.rarely(&json!([true])),
        "sessionAffinity": dice.rarely(&json!(["None", "ClientIP", "ClientIP"])),
        "sessionAffinityConfig": dice.rarely(&json!([{}, {"clientIP": {}}, {"clientIP": {"timeoutSeconds": 60}}])),
        "internalTrafficPolicy": dice.rarely(&json!(["Cluster", "Local"])),
        "trafficDistribution": dice.rarely(&json!(["PreferClose"])),
        "externalIPs": dice.rarely(&json!([["198.51.100.2", "198.51.100.1"], ["2001:db8::1"]])),
    });
    if alias {
        spec["externalName"] = dice.pick(&json!(["db.example.com", "example.org."]));
    } else {
        addresses(dice, &mut spec, kind == "headless");
    }
    if exposed || !alias && !spec["externalIPs"].is_null() {
        spec["externalTrafficPolicy"] = dice.pick(&json!([null, "Cluster", "Local"]));
    }
    if balanced {
        spec["allocateLoadBalancerNodePorts"] = dice.rarely(&json!([true, false]));
        spec["loadBalancerClass"] = dice.rarely(&json!([null, "example.com/a", "example.com/b"]));
        spec["loadBalancerIP"] = dice.rarely(&json!(["203.0.113.9"]));
        spec["loadBalancerSourceRanges"] =
            dice.rarely(&json!([["192.0.2.0/24"], ["2001:db8::/32", "10.0.0.0/8"]]));
        if spec["externalTrafficPolicy"] == "Local" {
            spec["healthCheckNodePort"] = dice.rarely(&json!([30070, 30080]));
        }
    }
    let notes =
        json!([{"note": "${a} é\n"}, {"service.kubernetes.io/topology-mode": "Auto", "note": ""}]);
    let metadata =
        json!({"name": name, "labels": dice.rarely(&maps), "annotations": dice.rarely(&notes)});
    without_nulls(
        json!({"apiVersion": "v1", "kind": "Service", "metadata": metadata, "spec": spec}),
    )
}

fn ports(dice: &mut Dice, exposed: bool, optional: bool) -> Json {
    let mut numbers = vec![(53, "TCP"), (53, "UDP"), (80, "TCP"), (443, "TCP"), (9000, "SCTP")];
    let (mut names, mut pins) = (vec!["a", "b", "c", "d"], vec![30010, 30020, 30030]);
    let count = dice.below(3) + usize::from(!optional);
    let port = |_| {
        let (number, protocol) = numbers.remove(dice.below(numbers.len()));
        let (name, pin) =
            (names.remove(dice.below(names.len())), pins.remove(dice.below(pins.len())));
        json!({
            "name": (count > 1 || dice.one_in(2)).then_some(name),
            "port": number,
            "protocol": (protocol != "TCP" || dice.one_in(2)).then_some(protocol),
            "targetPort": dice.rarely(&json!([8080, "http", number])),
            "nodePort": (exposed && dice.one_in(4)).then_some(pin),
            "appProtocol": dice.rarely(&json!(["http", "kubernetes.io/h2c"])),
        })
    };
    (0..count).map(port).collect()
}

fn addresses(dice: &mut Dice, spec: &mut Json, headless: bool) {
    let policy = dice.rarely(&json!(["SingleStack", "PreferDualStack", "RequireDualStack"]));
    let dual = policy.as_str().is_some_and(|policy| policy != "SingleStack");
    let mut both = [
        ("IPv4", dice.pick(&json!(["10.96.0.40", "10.96.0.41"]))),
        ("IPv6", json!("fd00:10:96::40")),
    ];
    if dice.one_in(4) {
        both.reverse();
    }
    let some = |dice: &mut Dice| &both[..if dual && dice.one_in(2) { 2 } else { 1 }];
    if dice.one_in(4) {
        spec["ipFamilies"] = some(dice).iter().map(|(family, _)| *family).collect();
    }
    if headless {
        spec["clusterIP"] = "None".into();
    } else if dice.one_in(5) {
        spec["clusterIP"] = both[0].1.clone();
        if dice.one_in(2) {
            spec["clusterIPs"] = some(dice).iter().map(|(_, address)| address.clone()).collect();
        }
    }
    spec["ipFamilyPolicy"] = policy;
}

/// Overwrites a field of `service` with something that may well be wrong. Values that only some
/// versions or clusters refuse are left out, as are node ports out of range, which a dry run misses.
pub fn damage(dice: &mut Dice, service: &mut Json) {
    let long = |length| "a".repeat(length);
    let names = json!([
        "",
        "A",
        "-a",
        "a-",
        "a.b",
        "a_b",
        "é",
        "a--b",
        "ok",
        long(15),
        long(16),
        long(63),
        long(64)
    ]);
    let keys = [
        "",
        "a b",
        "a/b/c",
        "/a",
        "a/",
        "A.b/c",
        "a.b/C",
        "_a",
        "a.",
        &long(63),
        &long(64),
        &format!("{}/a", long(254)),
    ];
    let key = keys[dice.below(keys.len())];
    let maps = json!([{key: "x"}, {"a": key}, {}]);
    let owner = |api_version, kind| json!({"apiVersion": api_version, "kind": kind, "name": "o", "uid": "1", "controller": true});
    let ranges = "service.beta.kubernetes.io/load-balancer-source-ranges";
    let shared = |name, port, protocol, node_port| json!({"name": name, "port": port, "protocol": protocol, "nodePort": node_port});
    let numbers = json!([0, -1, 53, 80, 65535, 65536]);
    let faults = json!([
        ["/metadata/name", names],
        ["/metadata/generateName", ["a-", "-", "A-", "a.-", "a_", "ab", long(63), long(70)]],
        ["/metadata/labels", maps],
        ["/metadata/annotations", maps],
        ["/metadata/annotations", [{ranges: "10.0.0.0/8, 192.0.2.0/24"}, {ranges: "x"}, {ranges: " "}, {ranges: "10.0.0.0/8,"}, {"a": long(262_144)},
            {"service.kubernetes.io/topology-mode": "Auto", "service.kubernetes.io/topology-aware-hints": "off"}]],
        ["/metadata/finalizers", [["example.com/a"], ["plain"], ["a b/c"], ["orphan", "foregroundDeletion"], ["kubernetes"]]],
        ["/metadata/ownerReferences", [[owner("v1", "")], [owner("v1", "Event")], [owner("a/b/c", "K")], [owner("", "K")], [owner("v1", "A"), owner("a/v1", "B")]]],
        ["/spec/type", ["ClusterIP", "NodePort", "LoadBalancer", "ExternalName", "clusterip", ""]],
        ["/spec/selector", maps],
        ["/spec/ports", [[], [{"port": 80}, {"port": 80}], [{"name": "a", "port": 1}, {"name": "a", "port": 2}],
            [shared("a", 80, "TCP", 30010), shared("b", 80, "UDP", 30020), shared("c", 80, "SCTP", 30020)],
            [shared("a", 80, "TCP", 30010), shared("b", 80, "UDP", 30010)]]],
        ["/spec/ports/0/name", names],
        ["/spec/ports/1/name", ["", "a", "b"]],
        ["/spec/ports/0/port", numbers],
        ["/spec/ports/0/targetPort", numbers],
        ["/spec/ports/0/targetPort", names],
        ["/spec/ports/0/targetPort", ["80", "1-2", "1a"]],
        ["/spec/ports/0/protocol", ["tcp", "HTTP", "", "UDP"]],
        ["/spec/ports/0/appProtocol", keys],
        ["/spec/ports/0/nodePort", [30010, 30020, 30070, 0]],
        ["/spec/ports/1/nodePort", [30010, 30020, 30030]],
        ["/spec/clusterIP", ["None", "none", "", "10.96.0.40", "10.096.0.42", "10.96.0", "300.1.1.1", "fd00:10:96::40", "FD00:10:96::0041", "fe80::1%0"]],
        ["/spec/clusterIPs", [["None"], ["None", "None"], ["10.96.0.40"], ["10.96.0.40", "10.96.0.41"], ["10.96.0.40", "fd00:10:96::40"], ["10.96.0.40", "None"], [""], ["10.96.0.40", "fd00:10:96::40", "10.96.0.41"]]],
        ["/spec/ipFamilies", [["IPv4"], ["IPv6"], ["IPv6", "IPv4"], ["IPv4", "IPv4"], ["ipv4"], [""], ["IPv4", "IPv6", "IPv4"]]],
        ["/spec/ipFamilyPolicy", ["SingleStack", "PreferDualStack", "RequireDualStack", "Dual", ""]],
        ["/spec/externalIPs", [["0.0.0.0"], ["::"], ["127.0.0.2"], ["::1"], ["169.254.0.1"], ["fe80::1"], ["224.0.0.1"], ["224.0.1.1"], ["ff02::1"], ["::ffff:127.0.0.1"], ["host"], ["010.0.0.1"], ["1.1.1.1", "1.1.1.1"], [""]]],
        ["/spec/externalName", ["", ".", "a..b", "A.com", "a.com..", "1.2.3.4", "a_b.com", long(254)]],
        ["/spec/externalTrafficPolicy", ["Cluster", "Local", "local", ""]],
        ["/spec/internalTrafficPolicy", ["Local", "Node", ""]],
        ["/spec/healthCheckNodePort", [30070, 30010, 0]],
        ["/spec/sessionAffinity", ["ClientIP", "Cookie", ""]],
        ["/spec/sessionAffinityConfig", [{"clientIP": {"timeoutSeconds": 0}}, {"clientIP": {"timeoutSeconds": 86400}}, {"clientIP": {"timeoutSeconds": 86401}}]],
        ["/spec/loadBalancerClass", keys],
        ["/spec/loadBalancerIP", ["anything", "192.0.2.1"]],
        ["/spec/loadBalancerSourceRanges", [["192.0.2.1"], [" 10.0.0.0/8 "], ["10.1.2.3/8"], ["10.0.0.0/33"], ["::/129"], ["010.0.0.0/08"], [""]]],
        ["/spec/allocateLoadBalancerNodePorts", [true, false]],
        ["/spec/trafficDistribution", ["Nearest", "", "PreferSameNode"]],
    ]);
    let fault = dice.pick(&faults);
    let (parent, field) = fault[0].as_str().unwrap().rsplit_once('/').unwrap();
    if let Some(parent) = service.pointer_mut(parent) {
        parent[field] = dice.pick(&fault[1]);
    }
}

fn without_nulls(value: Json) -> Json {
    match value {
        Json::Object(fields) => fields
            .into_iter()
            .filter(|(_, value)| !value.is_null())
            .map(|(name, value)| (name, without_nulls(value)))
            .collect(),
        Json::Array(items) => items.into_iter().map(without_nulls).collect(),
        other => other,
    }
}

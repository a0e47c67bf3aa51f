//! Bounds on memory. This binary counts allocations.

use k8s_tfstate::codec::flatmap::{self, Flatmap};
use k8s_tfstate::codec::{json, msgpack};
use k8s_tfstate::schema::{Attribute, Block, ProviderSchemas, Usage};
use k8s_tfstate::service::{self, Shape};
use k8s_tfstate::statefile::StateFile;
use k8s_tfstate::{Error, Path, Schema, State, Type};

const MEGABYTE: u64 = 1 << 20;

#[track_caller]
fn assert_refused<T>(cause: &str, megabytes: u64, attempt: impl FnOnce() -> Result<T, Error>) {
    Shape::Complete.schema();
    let mut error = None;
    let used = allocation_counter::measure(|| error = attempt().err()).bytes_max;
    let error = error.expect("the input was accepted").to_string();
    assert!(error.contains(cause), "{error}");
    assert!(
        used < megabytes * MEGABYTE && error.len() < 2000,
        "{used} bytes, and a message of {}",
        error.len()
    );
}

fn dynamic() -> Schema {
    Schema::new(0, Block::new([Attribute::new("a", Type::Dynamic, Usage::Optional)]))
}

#[test]
fn a_flatmap_count_is_not_believed() {
    let decode = |entries: Vec<(String, &str)>| {
        flatmap::decode(Shape::Complete.schema(), &Flatmap::from_iter(entries))
    };
    assert_refused("promise more than", 1, || decode(vec![("spec.#".into(), "4000000000")]));
    assert_refused("promise more than", 1, || decode(vec![("spec.#".into(), "64924")]));
    let many =
        (0..1000).map(|i| (format!("spec.{i}.port.#"), "1000")).chain([("spec.#".into(), "1000")]);
    assert_refused("promise more than", 2, || decode(many.collect()));
}

#[test]
fn a_msgpack_length_is_not_believed() {
    for lie in [
        &b"\xdf\xff\xff\xff\xff"[..],
        b"\x81\xa4spec\xdd\xff\xff\xff\xff",
        b"\x81\xa2id\xdb\xff\xff\xff\xff",
        b"\xc9\xff\xff\xff\xff\x0c",
    ] {
        assert_refused("greater than the bytes", 1, || {
            msgpack::decode(Shape::Complete.schema(), lie)
        });
    }
}

#[test]
fn deep_nesting_is_refused_by_every_reader() {
    let deep = "[".repeat(100_000) + &"]".repeat(100_000);
    assert_refused("levels deep", 1, || json::decode(&dynamic(), format!(r#"{{"a": {deep}}}"#)));
    assert_refused("recursion limit", 1, || {
        let block = format!(r#"{{"attributes": {{"a": {{"type": {deep}}}}}}}"#);
        ProviderSchemas::parse(&format!(
            r#"{{"provider_schemas": {{"p": {{"resource_schemas": {{"r": {{"block": {block}}}}}}}}}}}"#
        ))
    });
    let wrapped =
        [&b"\x81\xa1a"[..], &b"\x92\xc4\x12[\"list\",\"dynamic\"]\x91".repeat(100_000)].concat();
    assert_refused("levels deep", 1, || msgpack::decode(&dynamic(), &wrapped));
    assert_refused("document 1", 2, || service::read_manifests(&deep).remove(0));
    assert_refused("document 1", 2, || service::read_manifests(&"- ".repeat(100_000)).remove(0));
    assert_refused("more than 256 steps", 1, || "[*]".repeat(100_000).parse::<Path>());

    let instance = format!(r#"{{"attributes": {{"spec": {deep}}}}}"#);
    let text = format!(
        r#"{{"version": 4, "resources": [{{"mode": "managed", "type": "kubernetes_service", "name": "a", "instances": [{instance}]}}]}}"#
    );
    assert_refused("levels deep", 1, || {
        service::read_instance(StateFile::parse(&text)?.instance("kubernetes_service.a")?)
    });
}

#[test]
fn the_deepest_tree_that_is_accepted_can_be_used() {
    let tree = json::decode_plain(format!(r#"{{"a": {}1.5{}}}"#, "[".repeat(255), "]".repeat(255)))
        .unwrap();
    let state = State::new(&dynamic(), tree).unwrap();
    assert!(state.to_string().contains("1.5") && json::encode(&state).is_ok());
    assert_eq!(k8s_tfstate::plan::diff(&state, &State::null(&dynamic())).differences().len(), 1);
}

#[test]
fn an_alias_bomb_is_refused() {
    let level =
        |i: usize| format!("l{}: &l{0} [{}]\n", i + 1, vec![format!("*l{i}"); 9].join(", "));
    let bomb = "l0: &l0 [ha]\n".to_owned() + &(0..12).map(level).collect::<String>();
    assert_refused("invalid YAML", 16, || service::read_manifests(&bomb).remove(0));
    let wide = format!("a: &a {}\nb: [{}]\n", "x".repeat(100_000), "*a, ".repeat(10_000));
    assert_refused("invalid YAML", 16, || service::read_manifests(&wide).remove(0));
}

#[test]
fn a_huge_exponent_is_refused() {
    assert_refused("digits", 1, || json::decode_plain("1e999999999"));
}

#[test]
fn looking_up_a_parsed_path_allocates_nothing() {
    let state = service::flatten(
        &service::read_manifests(include_str!("../benches/data/typical.json"))
            .remove(0)
            .unwrap()
            .service,
    );
    for path in [
        "spec.0.port.1.name",
        "status.load_balancer.ingress[0].ip",
        "metadata.labels.app.kubernetes.io/component",
        "spec.port.#",
    ] {
        let path: Path = path.parse().unwrap();
        assert_eq!(
            allocation_counter::measure(|| assert!(!state.get(&path).unwrap().is_null()))
                .count_total,
            0,
            "{path}"
        );
    }
}

#[test]
fn public_types_are_send_and_sync() {
    use k8s_tfstate::{mapping, plan, statefile, upgrade};
    fn check<T: Send + Sync>() {}
    check::<(
        Error,
        Path,
        State,
        Schema,
        ProviderSchemas,
        Flatmap,
        k8s_tfstate::Converted,
        k8s_tfstate::Diagnostic,
    )>();
    check::<(
        mapping::Mapping<String>,
        plan::Plan,
        plan::Diff,
        plan::Violation,
        StateFile<'_>,
        statefile::Note,
    )>();
    check::<(
        upgrade::Upgrader,
        upgrade::Migration,
        upgrade::Stored<'_>,
        k8s_tfstate::codec::hcl::Names,
    )>();
    check::<(
        service::Manifest,
        service::Partial,
        service::Drift,
        service::Adoption,
        service::After<'_>,
        service::Readiness,
    )>();
    assert!(std::ptr::eq(Shape::Complete.schema(), Shape::Complete.schema()));
}

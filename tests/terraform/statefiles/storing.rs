//! Storing states in instances.

use k8s_tfstate::codec::json as cty;
use k8s_tfstate::schema::{Attribute, Block, Mode, Usage};
use k8s_tfstate::service::Shape;
use k8s_tfstate::statefile::{Address, Instance, StateFile};
use k8s_tfstate::strategies::Domain;
use k8s_tfstate::upgrade::{Stored, Upgrader};
use k8s_tfstate::{ErrorKind, Path, Result, Schema, State, Type, Value};
use proptest::prelude::*;
use serde_json::{Value as Json, json};

use crate::support::{data, json, seeded};
use crate::{schema_of, states};

fn file_of(instance: Json) -> String {
    let provider = r#"provider["example.com/acme/pets"]"#;
    json!({"version": 4, "resources": [
        {"mode": "managed", "type": "pets_dog", "name": "rex", "provider": provider, "instances": [instance]}
    ]})
    .to_string()
}

/// The file's first instance after `edit`. An edit that fails must have changed nothing.
fn edited(text: &str, edit: impl FnOnce(&mut Instance<'_>) -> Result<()>) -> Result<Json> {
    let mut file = StateFile::parse(text).unwrap();
    let outcome = edit(file.instances_mut().next().unwrap());
    assert!(outcome.is_ok() || !file.is_changed());
    outcome.map(|()| json(&file.to_json().unwrap())["resources"][0]["instances"][0].take())
}

fn set_untyped(text: &str, path: &str, value: impl Into<Value>) -> Result<Json> {
    edited(text, |instance| {
        let mut state = instance.read_untyped()?;
        state.set(path, value)?;
        instance.store(&state)
    })
}

fn attr(name: &str) -> Json {
    json!({"type": "get_attr", "value": name})
}

fn key(key: &str) -> Json {
    json!({"type": "index", "value": {"value": key, "type": "string"}})
}

#[test]
fn recorded_instances_are_stored_as_they_were_read() {
    for path in ["marked-map.tfstate", "manifest-3.1.0/terraform.tfstate"] {
        let text = data(path);
        let mut file = StateFile::parse(&text).unwrap();
        for instance in file.instances_mut() {
            instance.store(&instance.read_untyped().unwrap()).unwrap();
        }
        assert_eq!(file.to_json().unwrap(), text);
    }
}

#[test]
fn an_untyped_edit_keeps_the_spelling_of_marks_or_is_refused() {
    let text = data("marked-map.tfstate");
    let stored = set_untyped(&text, "data.svc", "default/b").unwrap();
    assert_eq!(stored["attributes"]["data"]["svc"], "default/b");
    assert_eq!(stored["sensitive_attributes"], json!([[attr("data"), key("password")]]));

    let error = set_untyped(&text, "metadata[0].labels", Value::map([("a", "b")])).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::WrongSchema);
    assert_eq!(error.path().to_string(), "metadata[0].labels");

    // Nothing shows whether `data` is a map or an object, so a new mark covers all of it.
    let stored = edited(&text, |instance| {
        let mut state = instance.read_untyped()?;
        state.mark_sensitive("data.svc")?;
        instance.store(&state)
    });
    assert_eq!(stored.unwrap()["sensitive_attributes"][1], json!([attr("data")]));
}

#[test]
fn an_object_that_looks_like_a_dynamic_value_stays_an_object() {
    let text = file_of(json!({"attributes": "A"})).replace(
        r#""A""#,
        r#"{"plain": {"type": "number", "value": "5"}, "open": {"value": 5, "type": "number"}}"#,
    );
    assert_eq!(
        set_untyped(&text, "open", "x").unwrap()["attributes"],
        json!({"plain": {"type": "number", "value": "5"}, "open": {"value": "x", "type": "string"}})
    );
}

#[test]
fn a_mark_in_a_nested_dynamic_value_still_withholds_it() {
    let open = json!({"value": {"k": "hush"}, "type": ["map", "string"]});
    let marks = json!([[attr("block"), attr("open"), key("k")]]);
    let text =
        file_of(json!({"attributes": {"block": {"open": open}}, "sensitive_attributes": marks}));
    let file = StateFile::parse(&text).unwrap();
    let state = file.instances().next().unwrap().read_untyped().unwrap();
    assert!(!format!("{state} {state:?}").contains("hush"));
}

#[test]
fn marks_stay_and_follow_their_values_until_they_are_replaced() {
    let schema = schema_of(r#"["list", "string"]"#);
    let index = |i| json!({"type": "index", "value": {"value": i, "type": "number"}});
    let marks = json!([[attr("a"), index(0)]]);
    let text = file_of(json!({"attributes": {"a": ["hush", "x"]}, "sensitive_attributes": marks}));
    let state = |text: &str| cty::decode(&schema, text).unwrap();

    let same = state(r#"{"a": ["hush", "x"]}"#);
    assert_eq!(edited(&text, |it| it.store(&same)).unwrap()["sensitive_attributes"], marks);
    let swapped = edited(&text, |it| it.store(&state(r#"{"a": ["x", "hush"]}"#))).unwrap();
    assert_eq!(swapped["sensitive_attributes"][1], json!([attr("a"), index(1)]));
    let unmarked = edited(&text, |it| it.store_replacing_marks(&same)).unwrap();
    assert_eq!(unmarked["sensitive_attributes"], json!([]));
}

#[test]
fn an_identity_goes_only_when_an_edit_makes_it_stale() {
    let text = data("marked-map.tfstate");
    assert_eq!(set_untyped(&text, "immutable", true).unwrap()["identity"]["name"], "c");
    let renamed = set_untyped(&text, "metadata[0].name", "d").unwrap();
    assert_eq!((renamed.get("identity"), &renamed["private"]), (None, &json!("bnVsbA==")));
}

#[test]
fn a_state_that_the_provider_could_not_load_is_refused() {
    let text =
        file_of(json!({"schema_version": 1, "attributes": {"id": "1", "legs": 4, "tail": true}}));
    let outcome =
        |result: Result<()>| result.map_or_else(|e| format!("{e:?}"), |()| "stored".into());
    let store = |schema: &Schema| {
        let state = cty::decode(schema, "{}").unwrap();
        outcome(edited(&text, |instance| instance.store(&state)).map(drop))
    };
    let schema = |version, names: [&str; 3]| {
        let attributes = names.map(|name| Attribute::new(name, Type::String, Usage::Optional));
        Schema::new(version, Block::new(attributes))
    };
    let complete = cty::decode(Shape::Complete.schema(), "{}").unwrap();
    let add = |provider| {
        let address = Address::new(Mode::Managed, "kubernetes_service_v1", "web");
        outcome(StateFile::new("x").add(provider, [(address, &complete)]))
    };
    let outcomes = [
        store(&schema(1, ["id", "fins", "gills"])),
        store(&schema(2, ["id", "paws", "rear"])),
        store(complete.schema()),
        add("example.com/hashicorp/kubernetes"),
        add("example.com/other/kubernetes"),
    ];
    insta::assert_snapshot!(outcomes.join("\n"), @"
    pets_dog.rex: the state has the attributes of another resource type; store the instance's own shape, as `Instance::read` or `read_untyped` gives it (WrongSchema)
    stored
    pets_dog.rex: the complete shape fits `kubernetes_service_v1` or `kubernetes_service`, not `pets_dog`; store the instance's own shape, as `Instance::read` or `read_untyped` gives it (WrongSchema)
    kubernetes_service_v1.web: hashicorp/kubernetes cannot load the complete shape, which has schema version 2; store `Shape::Hashicorp` instead (WrongSchema)
    stored
    ");
}

/// A file that holds `state`, as a provider would leave it, with one of its leaves marked.
fn holding(state: &State, choice: prop::sample::Index) -> (String, Path) {
    let stored = Stored::from(state.clone());
    let mut state = Upgrader::new(state.schema()).upgrade(stored).unwrap().state;
    let paths: Vec<_> = state.leaves().map(|(path, _)| path).collect();
    let marked = choice.get(&paths).clone();
    state.mark_sensitive(&marked).unwrap();
    let mut file = StateFile::new("x");
    file.add("a/b/c", [(Address::new(Mode::Managed, "t", "n"), &state)]).unwrap();
    (file.to_json().unwrap(), marked)
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn reading_and_storing_changes_no_byte([state] in states(Domain::Json), choice: prop::sample::Index) {
        let (text, _) = holding(&state, choice);
        let mut file = StateFile::parse(&text)?;
        let instance = file.instances_mut().next().unwrap();
        instance.store(&instance.read_untyped()?)?;
        instance.store(&instance.stored()?.read(state.schema())?.state)?;
        prop_assert_eq!(file.to_json()?, text.as_str());
    }

    #[test]
    fn after_an_untyped_edit_the_real_schema_loads_the_state_with_its_mark(
        [state] in states(Domain::Json),
        [marked, target]: [prop::sample::Index; 2],
    ) {
        let (text, marked) = holding(&state, marked);
        let mut file = StateFile::parse(&text)?;
        let instance = file.instances_mut().next().unwrap();
        let mut untyped = instance.read_untyped()?;
        let leaves: Vec<_> = untyped.leaves().map(|(path, _)| path).collect();
        let target = target.get(&leaves);
        // An empty list or map of blocks may be stored as a dynamic value, which would take any edit.
        let old = untyped.get_strict(target)?;
        prop_assume!(old.as_slice().is_none() && !matches!(old.concrete(), Value::Object(_)));
        // Text cannot replace a number or a flag, and a null has no known type.
        if untyped.set(target, "edited").and_then(|()| instance.store(&untyped)).is_err() {
            prop_assert!(!file.is_changed());
            return Ok(());
        }
        let read = instance.stored()?.read(state.schema())?;
        prop_assert!(read.changes.is_empty() && cty::encode(&read.state)?.contains("edited"));
        prop_assert!(read.state.is_sensitive(&marked));
    }
}

#[test]
fn a_mark_follows_its_value_from_an_instance_that_the_schema_reads_only_in_part() {
    let schema = schema_of(r#"["list", "string"]"#);
    let index = |i| json!({"type": "index", "value": {"value": i, "type": "number"}});
    let swapped = cty::decode(&schema, r#"{"a": ["x", "hush"]}"#).unwrap();
    let pruned = json!({"a": ["hush", "x"], "older": 1});
    let unreadable = json!({"a": ["hush", {}]});
    for attributes in [pruned, unreadable] {
        let marks = json!([[attr("a"), index(0)]]);
        let text = file_of(json!({"attributes": attributes, "sensitive_attributes": marks}));
        let stored = edited(&text, |it| it.store(&swapped)).unwrap();
        assert_eq!(stored["sensitive_attributes"][1], json!([attr("a"), index(1)]));
    }
}

#[test]
fn an_untyped_state_of_another_version_is_refused() {
    let newer = file_of(json!({"schema_version": 2, "attributes": {"a": 1}}));
    let newer = StateFile::parse(&newer).unwrap().instances().next().unwrap().read_untyped();
    let older = file_of(json!({"schema_version": 1, "attributes": {"a": 1}}));
    let refusal = edited(&older, |it| it.store(&newer?)).unwrap_err();
    assert_eq!(refusal.kind(), ErrorKind::WrongSchema);
}

//! A sensitive value, its keys and what is made from it are shown nowhere.

use std::fmt::{Debug, Display};

use k8s_tfstate::codec::flatmap::{self, SetHash};
use k8s_tfstate::codec::{hcl, json, msgpack};
use k8s_tfstate::plan::{Plan, check_final_plan, check_plan, check_result, diff};
use k8s_tfstate::schema::{Attribute, Block, Nesting, Usage};
use k8s_tfstate::strategies::Domain;
use k8s_tfstate::value::Dynamic;
use k8s_tfstate::{Path, Schema, State, Step, Type, Value};
use proptest::prelude::*;

use crate::support::{lines, seeded};
use crate::{schema_of, states};

const SECRET: &str = "hunter2";

/// `value` with the secret in every string and key of the parts that are sensitive in `state`.
fn planted(state: &State, path: &Path, value: &Value) -> Value {
    let secret = if state.is_sensitive(path) { SECRET } else { "" };
    let child = |step: Step, child| planted(state, &path.join(step), child);
    let items = || value.as_slice().unwrap().iter().enumerate();
    match value {
        Value::String(text) => format!("{secret}{text}").into(),
        Value::List(_) => Value::list(items().map(|(i, item)| child(i.into(), item))),
        Value::Tuple(_) => Value::Tuple(items().map(|(i, item)| child(i.into(), item)).collect()),
        Value::Set(_) => Value::set(items().map(|(i, item)| child(Step::Member(i), item))),
        Value::Map(map) => Value::map(
            map.iter().map(|(key, item)| (format!("{secret}{key}"), child(key.into(), item))),
        ),
        Value::Object(object) => {
            Value::object(object.iter().map(|(name, item)| (name, child(name.into(), item))))
        }
        Value::Dynamic(dynamic) => {
            Dynamic::typed(dynamic.ty().clone(), planted(state, path, dynamic.value())).unwrap()
        }
        other => other.clone(),
    }
}

/// `value` with every list in the opposite order.
fn reversed(value: &Value) -> Value {
    match value {
        Value::List(items) => Value::list(items.iter().rev().map(reversed)),
        Value::Map(map) => Value::map(map.iter().map(|(key, item)| (key, reversed(item)))),
        Value::Object(object) => {
            Value::object(object.iter().map(|(name, item)| (name, reversed(item))))
        }
        other => other.clone(),
    }
}

fn shown(report: &(impl Display + Debug + serde::Serialize)) -> String {
    format!("{report} {report:?} {:?}", serde_json::to_string(report))
}

/// All that can be shown of `state`, by itself and beside `other`, which has no marks.
fn everything_shown(state: &State, other: &State) -> String {
    let mut texts =
        vec![shown(state), shown(&state.redacted()), shown(&other.clone().with_marks_of(state))];
    for [left, right] in [[state, other], [other, state]] {
        texts.push(shown(&diff(left, right)));
        let found = [
            check_result(left, right),
            check_final_plan(left, right),
            check_plan(left, left, right),
        ];
        texts.extend(found.iter().flatten().map(shown));
        texts.push(format!("{:?}", Plan::new(left, right, left.clone()).unwrap()));
    }
    let mut errors = vec![
        json::encode(state).err(),
        flatmap::encode(state, SetHash::Default).err(),
        hcl::resource("a", "b", state).err(),
    ];
    for (path, _) in state.leaves() {
        errors.push(state.get(path.join("x")).err());
        errors.push(state.get_bool(&path).err());
        errors.push(state.clone().set(&path, Value::object([("x", 1)])).err());
        errors.push(state.clone().remove(&path).err());
    }
    texts.extend(errors.into_iter().flatten().map(|error| format!("{error} {error:?}")));
    texts.join("\n")
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_planted_secret_is_shown_nowhere([mut state, other] in states(Domain::Msgpack), choice: prop::sample::Index, depth in 1..5_usize) {
        let leaves: Vec<_> = state.leaves().map(|(path, _)| path).collect();
        state.mark_sensitive(choice.get(&leaves).steps().iter().take(depth).cloned().collect::<Path>())?;
        let mut secret = State::new(state.schema(), planted(&state, &Path::root(), state.value()))?;
        // A mark inside a sensitive map names a key that planting has changed, and is not needed.
        secret.mark_sensitive(&state.sensitive_paths()[0]).ok();

        let moved = State::new(state.schema(), reversed(secret.value()))?;
        for other in [other, moved, State::null(state.schema())] {
            let text = everything_shown(&secret, &other);
            prop_assert!(!text.contains(SECRET), "{}", lines(text.lines().filter(|line| line.contains(SECRET))));
        }
    }

    #[test]
    fn an_unchanged_state_takes_over_its_marks_exactly([mut state] in states(Domain::Msgpack), choice: prop::sample::Index) {
        let unmarked = state.clone();
        let leaves: Vec<_> = unmarked.leaves().map(|(path, _)| path).collect();
        state.mark_sensitive(choice.get(&leaves))?;
        prop_assert_eq!(&unmarked.clone().with_marks_of(&state), &state);
        state.unmark_sensitive(Path::root())?;
        prop_assert_eq!(state, unmarked);
    }
}

#[test]
fn the_keys_of_a_marked_dynamic_value_are_secret() {
    let inner = Value::object([("inner", Value::object([(SECRET, 1)]))]);
    let mut state = State::new(&schema_of(r#""dynamic""#), Value::object([("a", inner)])).unwrap();
    state.mark_sensitive("a.inner").unwrap();
    assert!(!everything_shown(&state, &State::null(state.schema())).contains(SECRET));
}

#[test]
fn a_decoder_does_not_name_the_keys_of_a_sensitive_map() {
    let mut pins = Attribute::new("a", Type::map(Type::Number), Usage::Optional);
    pins.sensitive = true;
    let schema = Schema::new(0, Block::new([pins]));
    for result in [
        State::new(&schema, Value::object([("a", Value::map([(SECRET, true)]))])),
        msgpack::decode(&schema, b"\x81\xa1a\x81\xa7hunter2\xc3"),
        flatmap::decode(&schema, &[("a.%", "1"), ("a.hunter2", "x")].into_iter().collect()),
    ] {
        assert_eq!(result.unwrap_err().path().to_string(), "a");
    }
}

#[test]
fn a_value_is_sensitive_when_what_it_is_made_from_is() {
    let made_from = |name, sources| {
        let mut attribute = Attribute::new(name, Type::String, Usage::Optional);
        attribute.made_from = sources;
        attribute
    };
    // The two attributes of a user are each made from the other.
    let user = Block::new([made_from("name", &["alias"]), made_from("alias", &["name"])]);
    let users = Attribute::block("user", Nesting::List, user);
    let schema = Schema::new(0, Block::new([made_from("id", &["user[0].alias"]), users]));
    let text =
        r#"{"id": "hunter2", "user": [{"name": "hunter2", "alias": "hunter2"}, {"alias": "bo"}]}"#;
    let unmarked = json::decode(&schema, text).unwrap();
    assert!(unmarked.to_string().contains(SECRET));

    let mut state = unmarked.clone();
    state.mark_sensitive("user[0].name").unwrap();
    assert!(state.to_string().contains("bo"));
    assert_eq!(lines(state.sensitive_paths()), "user[0].name");
    let moved = State::new(&schema, reversed(unmarked.value())).unwrap();
    assert!(!everything_shown(&state, &moved).contains(SECRET));
}

#[test]
fn a_mark_follows_its_value_when_the_list_is_set_anew() {
    let schema = schema_of(r#"["list", "string"]"#);
    let mut state = json::decode(&schema, r#"{"a": ["hush", "x"]}"#).unwrap();
    state.mark_sensitive("a[0]").unwrap();
    state.set("a", Value::list(["x", "hush"])).unwrap();
    assert!(!format!("{state} {state:?}").contains("hush"));
}

//! Values and reports as data: floats, serde and placeholders.

use insta::assert_snapshot;
use k8s_tfstate::codec::flatmap::{self, Flatmap};
use k8s_tfstate::codec::json;
use k8s_tfstate::codec::msgpack::{self, Encoded};
use k8s_tfstate::plan::{check_result, diff};
use k8s_tfstate::schema::{Attribute, Block, Nesting, Usage};
use k8s_tfstate::strategies::Domain;
use k8s_tfstate::value::Refinements;
use k8s_tfstate::{ErrorKind, Schema, State, Type, Value};
use proptest::prelude::*;

use crate::support::seeded;
use crate::{schema_of, states};

fn holding(ty: &str, value: impl Into<Value>) -> State {
    State::new(&schema_of(ty), Value::object([("a", value)])).unwrap()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_serde_form_round_trips([state] in states(Domain::Msgpack)) {
        let text = serde_json::to_string(&Encoded::from(&state))?;
        prop_assert_eq!(serde_json::from_str::<Encoded>(&text)?.decode(state.schema())?, state);
    }

    #[test]
    fn a_float_comes_back_as_it_was(float: f64) {
        let json = serde_json::Value::try_from(Value::from(float))?;
        prop_assert_eq!(Value::try_from(json)?.as_f64(), Some(float));
    }
}

#[test]
fn a_float_equals_its_shortest_decimal() {
    let stored = json::decode(&schema_of(r#""number""#), r#"{"a": 0.1}"#).unwrap();
    assert_eq!(check_result(&stored, &holding(r#""number""#, 0.1)), []);
    assert_eq!(Value::from(0.1_f32).to_string(), "0.1");

    let long = Value::Number("0.1000000000000000000000000000001e400".parse().unwrap());
    let back = serde_json::Value::try_from(&long).and_then(Value::try_from);
    assert!(back.map_or_else(|error| error.kind() == ErrorKind::OutOfRange, |back| back == long));
}

#[test]
fn refinements_stay_under_terraforms_limit() {
    let huge = Some(("1e1000".parse().unwrap(), true));
    let prefix = Some("€".repeat(900));
    let known = Refinements { prefix, min: huge.clone(), max: huge, ..Refinements::default() };
    let state = holding(r#""string""#, Value::Unknown(known.into()));
    let bytes = msgpack::encode(&state);
    assert!(bytes.len() < 1024);

    let sent = msgpack::decode(state.schema(), &bytes).unwrap();
    assert_eq!(check_result(&sent, &holding(r#""string""#, "€".repeat(900))), []);
    assert_eq!(check_result(&sent, &holding(r#""string""#, "$")).len(), 1);
}

#[test]
fn every_decoder_makes_a_missing_list_of_blocks_empty() {
    let rule = Block::new([Attribute::new("port", Type::Number, Usage::Optional)]);
    let schema = Schema::new(0, Block::new([Attribute::block("rule", Nesting::List, rule)]));
    for state in [
        json::decode(&schema, "{}"),
        msgpack::decode(&schema, b"\x81\xa4rule\xc0"),
        flatmap::decode(&schema, &Flatmap::default()),
    ] {
        assert_eq!(json::encode(&state.unwrap()).unwrap(), r#"{"rule":[]}"#);
    }
}

#[test]
fn a_placeholder_never_becomes_data() {
    let list = r#"["list","string"]"#;
    let unknown = holding(list, Value::list([Value::UNKNOWN, "x".into()]));
    let mut marked = holding(list, Value::list(["hush"]));
    marked.mark_sensitive("a").unwrap();
    for state in [&unknown, &marked] {
        assert!(serde_json::to_string(state).unwrap_err().to_string().contains("`redacted()`"));
    }

    let unset = holding(list, Value::Null);
    let withheld = diff(&unset, &marked).differences()[0].after.clone().unwrap();
    assert!(withheld.is_withheld() && !withheld.is_unknown());
    for ty in [list, r#""dynamic""#] {
        let refused =
            State::new(&schema_of(ty), Value::object([("a", Value::list([withheld.clone()]))]));
        assert_eq!(refused.unwrap_err().kind(), ErrorKind::Lost);
    }
    assert_eq!(unset.clone().set("a", withheld).unwrap_err().kind(), ErrorKind::Lost);

    assert_snapshot!(serde_json::to_string(&diff(&unset, &marked)).unwrap(), @r#"[{"path":"a","before":{"value":null},"after":{"sensitive":true},"moved_from":null}]"#);
    assert_snapshot!(serde_json::to_string(&diff(&unset, &unknown)).unwrap(), @r#"[{"path":"a","before":{"value":null},"after":{"partial":[null,"x"],"sensitive_paths":[],"unknown_paths":["[0]"]},"moved_from":null}]"#);
}

#[test]
fn the_serde_form_reads_stored_json() {
    let state = holding(r#"["map","number"]"#, Value::map([("ratio", 0.1), ("count", 3.0)]));
    let encoded: Encoded = serde_json::from_str(&json::encode(&state).unwrap()).unwrap();
    assert_eq!(encoded.decode(state.schema()), Ok(state));
}

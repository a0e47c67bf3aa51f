use k8s_tfstate::plan::{Plan, check_final_plan, check_plan, check_result, diff};
use k8s_tfstate::strategies::Domain;
use k8s_tfstate::value::Refinements;
use k8s_tfstate::{State, Value};
use proptest::prelude::*;

use crate::support::{lines, seeded};
use crate::{schema_of, states};

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_plan_is_valid_whatever_is_predicted([prior, config, predicted] in states(Domain::Flatmap)) {
        let config = State::new(&config.schema().clone(), config.into_value())?;
        let plan = Plan::new(&prior, &config, predicted)?;
        prop_assert_eq!(check_plan(&prior, &config, &plan.state), []);
        prop_assert_eq!(check_final_plan(&plan.state, &plan.state), []);
    }

    #[test]
    fn a_diff_is_empty_exactly_when_the_trees_are_equal([before, after] in states(Domain::Msgpack)) {
        prop_assert!(diff(&before, &before).is_empty());
        let diff = diff(&before, &after);
        prop_assert_eq!((diff.is_empty(), diff.to_string().is_empty()), (before == after, before == after));
    }
}

#[test]
fn a_result_must_keep_each_promise() {
    let (text, list, set) = (r#""string""#, r#"["list","string"]"#, r#"["set","string"]"#);
    let prefixed = || {
        Value::Unknown(Refinements { prefix: Some("ab".into()), ..Refinements::default() }.into())
    };
    let open_set = || Value::set([Value::UNKNOWN, "a".into()]);
    for (ty, planned, result, rules) in [
        (text, Value::UNKNOWN, Value::Null, ""),
        (text, prefixed(), "abc".into(), ""),
        (text, prefixed(), "x".into(), "the value is outside what was promised of it"),
        (text, Value::UNKNOWN, Value::UNKNOWN, "a value is still unknown after apply"),
        (text, "é".into(), "e\u{301}".into(), ""),
        (list, Value::Null, Value::List(vec![]), "a null value was set"),
        (
            list,
            Value::list(["a", "b"]),
            Value::list(["c"]),
            "a known value changed\nan item vanished",
        ),
        (list, Value::List(vec![]), Value::list(["a"]), "an item appeared"),
        (set, open_set(), Value::set(["a"]), ""),
        (set, open_set(), Value::set(["b"]), "a member of the set has no counterpart"),
        (set, open_set(), Value::set(["a", "b", "c"]), "the set grew"),
        (r#""dynamic""#, 1.into(), "1".into(), "the type changed"),
    ] {
        let [planned, result] = [planned, result]
            .map(|value| State::new(&schema_of(ty), Value::object([("a", value)])).unwrap());
        assert_eq!(
            lines(check_result(&planned, &result).iter().map(|violation| violation.rule)),
            rules
        );
    }
}

#[test]
fn a_changed_attribute_can_force_replacement() {
    let with =
        |value: &str| State::new(&schema_of(r#""string""#), Value::object([("a", value)])).unwrap();
    for (new, replace) in [("old", ""), ("new", "a")] {
        let mut plan = Plan::new(&with("old"), &with(new), with(new)).unwrap();
        plan.replace_if_changed(&with("old"), "a").unwrap();
        assert_eq!(lines(plan.replace), replace);
    }
}

//! What plans do, and that reports on them keep their secrets.

use k8s_tfstate::codec::json as cty;
use k8s_tfstate::statefile::{Partial, StateFile};
use k8s_tfstate::strategies::Domain;
use k8s_tfstate::{ErrorKind, service};
use proptest::prelude::*;
use serde_json::{Value as Json, json};

use crate::states;
use crate::support::{data, json, lines, seeded};

fn plan_of(change: Json) -> String {
    let change = json!({"mode": "managed", "type": "t", "name": "n", "change": change});
    json!({"format_version": "1.2", "resource_changes": [change]}).to_string()
}

#[test]
fn a_recorded_plan_has_its_actions_and_both_sides() {
    let text = data("plans/import-move-replace.json");
    let plan = StateFile::parse(&text).unwrap();
    let changes = plan.changes().unwrap();
    let reported = changes.iter().filter(|change| !change.does_nothing());
    insta::assert_snapshot!(lines(reported.skip(1).map(|change| serde_json::to_string(change).unwrap())), @r#"
    {"address":"kubernetes_service_v1.forget","action":"forget"}
    {"address":"kubernetes_service_v1.gone","action":"delete"}
    {"address":"kubernetes_service_v1.imp","action":"update","importing":true}
    {"address":"kubernetes_service_v1.new","action":"no-op","previous_address":"kubernetes_service_v1.old"}
    "#);

    let replaced = &changes[1];
    assert_eq!(json!(replaced)["action"], "replace");
    assert_eq!(lines(&replaced.replace_paths), "metadata[0].name");
    let names = [&replaced.before, &replaced.after].map(|side| {
        let side = side.as_ref().unwrap();
        assert_eq!(side.stored().unwrap().version(), 1);
        let state = service::read_instance(side).unwrap().unwrap().state;
        state.get_str("metadata[0].name").unwrap().unwrap().to_owned()
    });
    assert_ne!(names[0], names[1]);
    assert_eq!(plan.partial(), None);
}

#[test]
fn a_partial_plan_says_why_and_a_state_is_no_plan() {
    let partial = |text: &str| StateFile::parse(text).unwrap().partial();
    assert_eq!(partial(&data("plans/refresh-only.json")), Some(Partial::RefreshOnly));

    let mut plan = json(&data("plans/import-move-replace.json"));
    plan["complete"] = false.into();
    assert_eq!(partial(&plan.to_string()), Some(Partial::Targeted));
    // OpenTofu has no `complete`.
    plan["complete"] = Json::Null;
    assert_eq!(partial(&plan.to_string()), None);
    plan["resource_changes"].as_array_mut().unwrap().remove(0);
    assert_eq!(partial(&plan.to_string()), Some(Partial::Targeted));

    assert_eq!(StateFile::new("x").changes().unwrap_err().kind(), ErrorKind::WrongInput);
}

#[test]
fn a_providers_copy_of_a_marked_value_is_withheld_too() {
    let side = |secret, pin| json!({"input": {"key": secret, "pin": pin}, "echo": {"pin": pin}, "id": secret, "size": pin % 2});
    let text = plan_of(json!({
        "actions": ["update"], "before": side("hush", 7770), "after": side("hush2", 7771),
        "before_sensitive": {"input": {"key": true, "pin": true}},
    }));
    let plan = StateFile::parse(&text).unwrap();
    let diff = k8s_tfstate::tooling::diff(&plan.changes().unwrap()[0]).unwrap().to_string();
    assert!(
        !diff.contains("hush") && !diff.contains("777") && diff.contains("size = 0 -> 1"),
        "{diff}"
    );
}

/// `tree` with `planted` in the place of one of its nodes, and a mask that marks that node.
fn plant(tree: &Json, route: &[prop::sample::Index], planted: &Json) -> (Json, Json) {
    let mut tree = tree.clone();
    let mask = match (&mut tree, route) {
        (Json::Object(entries), [choice, rest @ ..]) if !entries.is_empty() => {
            let (key, child) = entries.iter().nth(choice.index(entries.len())).unwrap();
            let (key, (child, mask)) = (key.clone(), plant(child, rest, planted));
            entries.insert(key.clone(), child);
            json!({key: mask})
        }
        (Json::Array(items), [choice, rest @ ..]) if !items.is_empty() => {
            let index = choice.index(items.len());
            let (child, mask) = plant(&items[index], rest, planted);
            items[index] = child;
            (0..items.len()).map(|i| if i == index { mask.clone() } else { false.into() }).collect()
        }
        _ => return (planted.clone(), true.into()),
    };
    (tree, mask)
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_planted_secret_is_in_no_report_or_error(
        [before, after] in states(Domain::Json),
        route in prop::collection::vec(any::<prop::sample::Index>(), 1..5),
        planted in prop::sample::select(vec![json!("hush"), json!({"hush": "hush"}), json!([{"hush": 1}])]),
    ) {
        let plain = |state: &k8s_tfstate::State| json(&cty::encode_plain(state.value()).unwrap());
        let (marked, mask) = plant(&plain(&after), &route, &planted);
        let text = plan_of(json!({"actions": ["update"], "before": plain(&before), "after": marked, "after_sensitive": mask}));
        let plan = StateFile::parse(&text)?;
        let change = &plan.changes()?[0];
        let (diff, instance) = (k8s_tfstate::tooling::diff(change)?, change.after.as_ref().unwrap());
        let typed = instance.stored()?.read(after.schema());
        let shown = format!(
            "{plan:?} {change:?} {} {diff} {diff:?} {} {:?} {:?} {typed:?}",
            json!(change), json!(diff), instance.stored(), instance.read_untyped(),
        );
        prop_assert!(!shown.contains("hush") && !diff.is_empty(), "{}", shown);
    }
}

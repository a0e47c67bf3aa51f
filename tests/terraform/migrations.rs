//! Upgraders and migrations.

use std::sync::{Arc, Mutex};

use k8s_tfstate::codec::json as cty;
use k8s_tfstate::schema::{Attribute, Block, Nesting, Usage};
use k8s_tfstate::strategies::Domain;
use k8s_tfstate::upgrade::{Migration, Stored, Upgrader};
use k8s_tfstate::{Converted, ErrorKind, Path, Result, Schema, State, Step, Type, Value};
use proptest::prelude::*;

use crate::states;
use crate::support::{lines, seeded};

fn path(text: &str) -> Path {
    text.parse().unwrap()
}

fn text(name: &str) -> Attribute {
    Attribute::new(name, Type::String, Usage::Optional)
}

fn rules(version: u64, name: &str, nesting: Nesting, fields: Vec<Attribute>) -> Schema {
    Schema::new(version, Block::new([Attribute::block(name, nesting, Block::new(fields))]))
}

fn upgrade(
    old: &State,
    next: &Schema,
    step: impl Fn(&mut Migration) -> Result<()> + Send + Sync + 'static,
) -> Result<Converted> {
    Upgrader::new(old.schema()).then(next, step).upgrade(old.clone().into())
}

#[test]
fn a_splat_moves_the_value_of_each_item() {
    for (nesting, stored) in [
        (Nesting::List, r#"{"rule":[{"cidr":"a"},{"cidr":null},{"cidr":"b"}]}"#),
        (Nesting::Set, r#"{"rule":[{"cidr":"a"},{"cidr":"b"}]}"#),
        (Nesting::Map, r#"{"rule":{"x":{"cidr":"a"},"y":{"cidr":"b"}}}"#),
    ] {
        let old = cty::decode(&rules(0, "rule", nesting, vec![text("cidr")]), stored).unwrap();
        let next = rules(1, "rules", nesting, vec![text("range")]);
        let expected = stored.replace("cidr", "range").replace("rule", "rules");
        for moves in [
            [("rule[*].cidr", "rule[*].range"), ("rule", "rules")],
            [("rule", "rules"), ("rules[*].cidr", "rules[*].range")],
        ] {
            let new = upgrade(&old, &next, move |migration| {
                moves
                    .iter()
                    .try_for_each(|(from, to)| migration.relocate(&path(from), &path(to), ""))
            });
            let new = new.unwrap();
            assert_eq!(
                (cty::encode(&new.state).unwrap(), new.changes.len()),
                (expected.clone(), 3)
            );
        }
    }
}

#[test]
fn a_move_that_cannot_be_right_is_an_error_and_changes_nothing() {
    let flag = |name| Attribute::new(name, Type::Bool, Usage::Optional);
    let schema = |version| rules(version, "rule", Nesting::List, vec![flag("old"), flag("new")]);
    let old = cty::decode(&schema(0), r#"{"rule": [{"old": true}, {"old": true, "new": false}]}"#)
        .unwrap();
    let upgraded = upgrade(&old, &schema(1), |migration| {
        for (from, to, kind) in [
            ("rule[*].old", "rule[*].new", ErrorKind::Conflict),
            ("rule[0].old", "rule[5].new", ErrorKind::Conflict),
            ("rule[*].odl", "rule[*].new", ErrorKind::NoSuchAttribute),
            ("rule[0].old", "rule[0].nwe", ErrorKind::NoSuchAttribute),
            ("rule.old", "rule.new", ErrorKind::NoSuchAttribute),
            ("rule[*].old", "rule[0].new", ErrorKind::Type),
        ] {
            assert_eq!(migration.relocate(&path(from), &path(to), "").unwrap_err().kind(), kind);
        }
        assert!(migration.discard(&path("rule[*].odl"), "").is_err());
        Ok(())
    });
    let upgraded = upgraded.unwrap();
    assert_eq!((upgraded.state.value(), upgraded.changes), (old.value(), vec![]));

    let discarded =
        upgrade(&old, &schema(1), |it| it.discard(&path("rule[*].old"), "gone")).unwrap();
    assert_eq!(lines(discarded.changes), "dropped rule[0].old: gone\ndropped rule[1].old: gone");
}

#[test]
fn what_the_old_schema_made_sensitive_is_marked_where_it_goes() {
    let mut secret = text("key");
    secret.sensitive = true;
    let schema = rules(0, "rule", Nesting::List, vec![secret]);
    let old = cty::decode(&schema, r#"{"rule": [{"key": "hush"}]}"#).unwrap();
    let next = rules(1, "rules", Nesting::List, vec![text("key")]);
    let new = upgrade(&old, &next, |it| it.relocate(&path("rule"), &path("rules"), "")).unwrap();
    assert_eq!(new.state.sensitive_paths(), [path("rules[0].key")]);
}

#[test]
fn a_secret_that_is_moved_or_copied_by_hand_stays_withheld() {
    let schema =
        |version| Schema::new(version, Block::new(["key", "token", "url", "user"].map(text)));
    let mut old = cty::decode(&schema(0), r#"{"key": "hush", "user": "hush"}"#).unwrap();
    old.mark_sensitive("key").unwrap();
    let new = upgrade(&old, &schema(1), |migration| {
        let tree = migration.tree();
        *tree.get_mut("token").unwrap() = tree.get_mut("key").unwrap().take();
        *tree.get_mut("url").unwrap() = "https://me:hush@example.com".into();
        Ok(())
    });
    assert_eq!(lines(new.unwrap().state.sensitive_paths()), "key\ntoken\nurl");
}

#[test]
fn stored_write_only_values_are_nulled_and_reported() {
    let mut password = text("password");
    password.write_only = true;
    let schema = rules(0, "user", Nesting::List, vec![text("name"), password]);
    let stored = Stored::json(0, br#"{"user": [{"name": "a"}, {"password": "hush"}]}"#).unwrap();
    let upgraded = Upgrader::new(&schema).upgrade(stored).unwrap();
    assert_eq!(lines(upgraded.changes), "dropped user[1].password: it is write-only");
    assert!(!cty::encode(&upgraded.state).unwrap().contains("hush"));
}

#[test]
fn a_missing_list_of_blocks_is_empty_however_it_is_read() {
    let schema = rules(0, "rule", Nesting::List, vec![text("cidr")]);
    let decoded = cty::decode(&schema, "{}").unwrap();
    assert_eq!(cty::encode(&decoded).unwrap(), r#"{"rule":[]}"#);
    assert_eq!(decoded, Stored::json(0, b"{}").unwrap().read(&schema).unwrap().state);
}

/// The texts in a state, with their paths.
fn texts(state: &State) -> Vec<(Path, Value)> {
    let texts = state.leaves().filter(|(_, leaf)| leaf.as_str().is_some());
    texts.map(|(path, leaf)| (path, leaf.concrete().clone())).collect()
}

/// Some first steps of the path to one of a state's leaves, with `[*]` for each index.
fn pattern(state: &State, [leaf, length]: [prop::sample::Index; 2]) -> Path {
    let leaves: Vec<_> = state.leaves().map(|(path, _)| path).collect();
    let steps = leaf.get(&leaves).steps();
    let widen =
        |step: &Step| if matches!(step, Step::Name(_)) { step.clone() } else { Step::Splat };
    steps[..=length.index(steps.len())].iter().map(widen).collect()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_move_fails_whole_or_accounts_for_every_value(
        [old] in states(Domain::Json),
        [from, to]: [[prop::sample::Index; 2]; 2],
        goes_to_spare: bool,
    ) {
        // The next schema loses the first attribute, and gains one that can hold anything.
        let kept = old.schema().block().attributes()[1..].iter().cloned();
        let spare = Attribute::new("spare", Type::Dynamic, Usage::Optional);
        let next = Schema::new(1, Block::new(kept.chain([spare])));
        let from = pattern(&old, from);
        let splats = from.steps().iter().filter(|step| **step == Step::Splat).cloned();
        let to = match goes_to_spare {
            true => [Step::from("spare")].into_iter().chain(splats).collect(),
            false => pattern(&old, to),
        };

        let is_whole = Arc::new(Mutex::new(true));
        let verdict = is_whole.clone();
        let upgraded = upgrade(&old, &next, move |migration| {
            let before = (migration.tree().clone(), format!("{migration:?}"));
            if migration.relocate(&from, &to, "moved").is_err() {
                *verdict.lock().unwrap() = before == (migration.tree().clone(), format!("{migration:?}"));
            }
            Ok(())
        });
        prop_assert!(*is_whole.lock().unwrap());

        // A value may have been moved to where its type does not fit.
        let Ok(Converted { state, changes, .. }) = upgraded else { return Ok(()) };
        let carried = texts(&state);
        for (path, value) in texts(&old) {
            let is_carried = carried.iter().any(|(_, new)| *new == value);
            let is_reported = changes.iter().any(|change| change.path.steps()[0] == path.steps()[0]);
            prop_assert!(is_carried || is_reported, "{} in {:?}", path, changes);
        }
    }
}

//! Playing Terraform's part through a sequence of configurations, against any server.

use k8s_openapi::api::core::v1::Service;
use k8s_tfstate::plan::{check_final_plan, check_plan, check_result, diff};
use k8s_tfstate::resource;
use k8s_tfstate::schema::Usage;
use k8s_tfstate::service::{self, After, ServiceKind, Shape};
use k8s_tfstate::{Path, State, Step, Value};
use serde_json::{Value as Json, json};

use super::generate::{self, Dice};

/// Holds at most one Service, called `sequence`.
pub trait Server {
    fn create(&mut self, service: &Service) -> Service;
    fn patch(&mut self, patch: &Json) -> Service;
    fn delete(&mut self);
}

pub fn run_sequence(server: &mut impl Server, seed: u64) {
    let (mut dice, nothing) = (Dice(seed), State::null(Shape::Complete.schema()));
    let (mut prior, mut private) = (nothing.clone(), Vec::new());
    for step in 0..6 {
        let config = configuration(&mut dice);
        let context = format!("seed {seed}, step {step}\nprior {prior}\nconfig {config}");
        assert!(
            !service::validate_config(&config).iter().any(|found| found.is_error()),
            "{context}"
        );

        let plan = resource::plan::<ServiceKind>(&prior, &config, &private).unwrap();
        assert_eq!(check_plan(&prior, &config, &plan.state), [], "{context}");
        check_early_plan(&mut dice, &prior, &private, &config, &context);
        private.clone_from(&plan.private);
        if !plan.replace.is_empty() {
            assert!(
                plan.replace.iter().any(|path| prior.get(path) != plan.state.get(path)),
                "{context}"
            );
            server.delete();
            prior = nothing.clone();
        }

        let live = match prior.is_null() {
            true => server.create(&service::request(&plan.state).unwrap()),
            false => server.patch(&service::patch(&prior, &plan.state).unwrap()),
        };
        let is_theirs = |live: &Service| {
            live.metadata
                .annotations
                .as_ref()
                .is_some_and(|all| all.contains_key("example.org/theirs"))
        };
        assert_eq!(is_theirs(&live), !prior.is_null(), "{context}");
        let result = service::reconcile(&live, After::Apply(&plan.state)).unwrap();
        assert_eq!(check_result(&plan.state, &result), [], "{context}");

        let live = server.patch(&json!({"metadata": {"annotations": {"example.org/theirs": "x"}}}));
        prior = service::reconcile(&live, After::Refresh(&result)).unwrap();
        for stored in [&result, &prior] {
            let again = resource::plan::<ServiceKind>(stored, &config, &private).unwrap();
            assert!(
                again.state == *stored && again.replace.is_empty(),
                "{context}\n{}",
                diff(stored, &again.state)
            );
        }
    }
    server.delete();
}

fn configuration(dice: &mut Dice) -> State {
    let mut config = super::flat(generate::valid(dice, "sequence"));
    // Some of what is unset gets spelled as a zero instead.
    for (path, zero) in [
        ("metadata.labels", Value::Map(Default::default())),
        ("metadata.annotations", Value::map([("off", Value::Null)])),
        ("spec.cluster_ips", Value::List(Vec::new())),
        ("spec.external_ips", Value::List(Vec::new())),
        ("spec.ip_families", Value::List(Vec::new())),
        ("spec.cluster_ip", "".into()),
        ("spec.external_traffic_policy", "".into()),
        ("spec.health_check_node_port", 0.into()),
        ("spec.publish_not_ready_addresses", false.into()),
        ("spec.port[0].node_port", 0.into()),
        ("spec.port[0].target_port", "080".into()),
    ] {
        if dice.one_in(6) && config.get(path).is_ok_and(|value| value.is_null()) {
            config.set(path, zero).unwrap();
        }
    }
    config
}

/// A plan made while one value was unknown must allow the plan made once it is known.
fn check_early_plan(dice: &mut Dice, prior: &State, private: &[u8], config: &State, context: &str) {
    let attributes = |block: &'static str| {
        let nested = Shape::Complete.schema().block().attribute(block).unwrap().nested().unwrap();
        let settable =
            nested.block.attributes().iter().filter(|attribute| attribute.usage != Usage::Computed);
        settable.map(move |attribute| format!("{block}.{}", attribute.name()))
    };
    let ports =
        ["name", "port", "protocol", "node_port"].map(|name| format!("spec.port[0].{name}"));
    let paths: Vec<Path> = attributes("metadata")
        .chain(attributes("spec"))
        .chain(ports)
        .map(|path| path.parse().unwrap())
        .collect();
    let path = &paths[dice.below(paths.len())];
    if config.get(path).is_err() {
        return;
    }
    let mut early = config.clone();
    early.set(path, Value::UNKNOWN).unwrap();
    assert!(
        !service::validate_config(&early).iter().any(|found| found.is_error()),
        "{path} unknown, {context}"
    );

    let first = resource::plan::<ServiceKind>(prior, &early, private).unwrap();
    assert_eq!(check_plan(prior, &early, &first.state), [], "{path} unknown, {context}");
    let nothing = State::null(prior.schema());
    let from = if first.replace.is_empty() { prior } else { &nothing };
    let last = resource::plan::<ServiceKind>(from, config, private).unwrap();
    assert_eq!(last.replace, [], "{path} unknown, {context}");
    let mut violations = check_final_plan(&first.state, &last.state);
    // The documented limit: what is configured as "let the server choose" can be planned only as
    // that or as its prior value, and an unknown that changes can decide which.
    if prior.get(path) != last.state.get(path) {
        let attribute = |at: &Path| {
            at.steps()
                .iter()
                .rposition(|step| matches!(step, Step::Name(_)))
                .map(|last| Path::from(&at.steps()[..=last]))
        };
        violations.retain(|violation| {
            config.get(attribute(&violation.path).unwrap()).is_ok_and(|value| value.is_null())
        });
    }
    assert_eq!(violations, [], "{path} unknown, {context}");
}

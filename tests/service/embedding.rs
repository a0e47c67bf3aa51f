//! A Service, or its spec, as a block of a resource of the test's own.

use k8s_openapi::api::core::v1::{Service, ServiceSpec};
use k8s_tfstate::State;
use k8s_tfstate::codec::json as cty;
use k8s_tfstate::mapping::{After, Mapping, One, Optional, Scalar, field};
use k8s_tfstate::plan::{Plan, check_plan, check_result};
use k8s_tfstate::resource::{Embedded, embed};
use k8s_tfstate::service::{self, ServiceKind};
use serde_json::{Value as Json, json};

use crate::planning::Model;
use crate::support::generate::{Dice, valid};
use crate::support::lifecycle::Server;
use crate::support::{flat, lines};

#[derive(Clone, Default)]
struct App {
    note: Option<String>,
    front: Service,
    back: ServiceSpec,
}

fn mapping() -> Mapping<App> {
    Mapping::new([
        field!(App.note, "note", Optional(Scalar)),
        field!(App.front, "front", One(embed::<ServiceKind>())).block(),
        field!(App.back, "back", service::spec_mapping().clone()),
    ])
}

fn config(attributes: Json) -> State {
    State::new(mapping().schema(), cty::decode_plain(attributes.to_string()).unwrap()).unwrap()
}

/// The two Services of an app, each on a server of its own.
#[derive(Default)]
struct Cluster([Model; 2]);

impl Cluster {
    fn apply(&mut self, prior: &State, planned: &State) -> App {
        let mut live = ["front", "back"].into_iter().zip(&mut self.0).map(|(path, server)| {
            let part = Embedded::<ServiceKind>::at(path).unwrap();
            if prior.is_null() {
                server.delete();
                server.create(&part.request(planned).unwrap())
            } else {
                server.patch(&part.patch(prior, planned).unwrap())
            }
        });
        let (front, back) = (live.next().unwrap(), live.next().unwrap().spec.unwrap());
        App { front, back, ..mapping().expand_partial(planned).unwrap().known }
    }
}

#[test]
fn embedded_services_settle_over_random_sequences() {
    let (mapping, mut updates) = (mapping(), 0);
    let nothing = State::null(mapping.schema());
    for seed in 0..40 {
        let (mut dice, mut cluster) = (Dice(seed), Cluster::default());
        let (mut prior, mut private) = (nothing.clone(), Vec::new());
        for _ in 0..5 {
            let [mut front, back] =
                ["front", "back"].map(|name| json!(flat(valid(&mut dice, name))));
            front["id"].take();
            let config = config(json!({"front": front, "back": back["spec"][0]}));
            assert!(!mapping.validate(&config).iter().any(|found| found.is_error()), "{config}");

            let plan = Plan::declared(&prior, &config, &private).unwrap();
            assert_eq!(check_plan(&prior, &config, &plan.state), [], "seed {seed}");
            let from = if plan.replace.is_empty() { &prior } else { &nothing };
            updates += usize::from(!from.is_null());
            let live = cluster.apply(from, &plan.state);
            let result = mapping.reconcile(&live, After::Apply(&plan.state)).unwrap();
            assert_eq!(check_result(&plan.state, &result), [], "seed {seed}");

            (prior, private) =
                (mapping.reconcile(&live, After::Refresh(&result)).unwrap(), plan.private);
            let again = Plan::declared(&prior, &config, &private).unwrap();
            assert_eq!((&again.state, again.replace), (&prior, vec![]), "seed {seed}");
        }
    }
    assert!(updates > 20, "{updates}");
}

#[test]
fn findings_replacements_and_imports_are_at_the_outer_paths() {
    let spec = json!({"session_affinity": "ClientIP", "port": [{"port": 80}]});
    let with = |front: &Json, back: &Json| {
        config(json!({"front": {"metadata": {"name": "web"}, "spec": front}, "back": back}))
    };
    let found = mapping().validate(&with(&json!({}), &json!({"port": [{"port": 0}]})));
    assert_eq!(
        lines(found.iter().map(|found| &found.path)),
        "back.port[0].port\nback.port[0].target_port\nfront[0].spec[0].port"
    );

    let (first, nothing) = (with(&spec, &spec), State::null(mapping().schema()));
    let live =
        Cluster::default().apply(&nothing, &Plan::declared(&nothing, &first, &[]).unwrap().state);
    let imported = mapping().reconcile(&live, After::Import).unwrap();
    assert_eq!(Plan::declared(&imported, &first, &[]).unwrap().state, imported);

    let mut noted = first.clone();
    noted.set("note", "only the outer resource changes").unwrap();
    assert_eq!(Plan::declared(&imported, &noted, &[]).unwrap().state.unknown_paths(), []);
    let headless = json!({"cluster_ip": "None"});
    assert_eq!(
        lines(Plan::declared(&imported, &with(&headless, &headless), &[]).unwrap().replace),
        "back.cluster_ip\nfront[0].spec[0].cluster_ip"
    );

    let refusal =
        json!({"details": {"causes": [{"field": "spec.ports[0].nodePort", "message": "taken"}]}});
    let refused = Embedded::<ServiceKind>::at("back").unwrap().diagnose(&refusal, &first).unwrap();
    assert_eq!(refused[0].path.to_string(), "back.port[0].node_port");
}

//! Calls that users make in a loop, or on a collection that they have filled in one. Ten times the
//! items may cost twelve times the time, and a quadratic call would cost a hundred times.

mod support;

use k8s_tfstate::codec::{hcl, json};
use k8s_tfstate::plan::{Plan, check_result, diff};
use k8s_tfstate::schema::{Attribute, Block, Mode, Nesting, Usage};
use k8s_tfstate::statefile::{Address, InstanceKey, StateFile};
use k8s_tfstate::upgrade::Upgrader;
use k8s_tfstate::{Schema, State, Type, Value, service};
use serde_json::json;
use support::{Operation, operation, race};

const SIZES: [usize; 2] = [1_000, 10_000];
const PROVIDER: &str = "example.com/acme/acme";

fn main() {
    println!("ms at {SIZES:?}, then the growth");
    let [small, large] = SIZES.map(|size| {
        [state_files, maps, sets, lists, manifests].iter().flat_map(|of| of(size)).collect::<Rows>()
    });
    for ((label, small), (_, large)) in small.into_iter().zip(large) {
        let times = race(&mut [small, large], 9);
        let growth = times[1] / times[0];
        println!("  {label:<42}{:>8.2}{:>9.2}{growth:>6.1}x", times[0] * 1e3, times[1] * 1e3);
    }
}

type Rows = Vec<(&'static str, Operation<'static>)>;

fn keep<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

fn schema(version: u64) -> Schema {
    let tags = Attribute::new("tags", Type::map(Type::String), Usage::Optional);
    let rule = Block::new([
        Attribute::new("arn", Type::String, Usage::Computed),
        Attribute::new("cidr", Type::String, Usage::Optional),
        Attribute::new("range", Type::String, Usage::Optional),
        tags.clone(),
    ]);
    let rules = [("listed", Nesting::List), ("rule", Nesting::Set)]
        .map(|(name, nesting)| Attribute::block(name, nesting, rule.clone()));
    Schema::new(version, Block::new(rules.into_iter().chain([tags])))
}

fn state(attributes: serde_json::Value) -> State {
    json::decode(&schema(0), attributes.to_string()).unwrap()
}

fn each(size: usize, item: impl Fn(usize) -> serde_json::Value) -> serde_json::Value {
    (0..size).map(item).collect()
}

fn state_files(size: usize) -> Rows {
    let state = keep(state(json!({})));
    let key = |i| InstanceKey::Each(format!("key-{i}").into());
    let addresses: &[Address] = Vec::leak(
        (0..size).map(|i| Address::new(Mode::Managed, "acme_it", "all").with_key(key(i))).collect(),
    );
    let add_each = move || {
        let mut file = StateFile::new("benchmark");
        for address in addresses {
            file.add(PROVIDER, [(address.clone(), state)]).unwrap();
        }
        file
    };
    let text = keep(add_each().to_json().unwrap());
    let file = keep(StateFile::parse(text).unwrap());
    let look_up = |address: &Address| file.instance(&address.to_string()).is_ok();
    let edit_each = move |edit: fn(&mut StateFile<'_>, &Address, &State)| {
        operation(move || {
            let mut file = StateFile::parse(text).unwrap();
            addresses.iter().for_each(|address| edit(&mut file, address, state));
        })
    };
    vec![
        ("StateFile::add, one at a time", operation(add_each)),
        ("StateFile::instance, for every key", operation(move || addresses.iter().all(look_up))),
        (
            "StateFile::remove, for every key",
            edit_each(|file, address, _| drop(file.remove(address).unwrap())),
        ),
        (
            "Instance::store, for every key",
            edit_each(|file, address, state| file.get_mut(address).unwrap().store(state).unwrap()),
        ),
    ]
}

fn maps(size: usize) -> Rows {
    let paths: &[String] = Vec::leak((0..size).map(|i| format!("tags.k{i:05}")).collect());
    let tags = serde_json::Value::from_iter((0..size).map(|i| (format!("k{i:05}"), "v")));
    let (empty, full) = (keep(state(json!({}))), keep(state(json!({"tags": tags}))));
    let for_each_key = move |start: &'static State, edit: fn(&mut State, &str)| {
        operation(move || {
            let mut state = start.clone();
            paths.iter().for_each(|path| edit(&mut state, path));
        })
    };
    vec![
        ("State::set, for every key", for_each_key(empty, |it, path| it.set(path, "v").unwrap())),
        ("State::get, for every key", for_each_key(full, |it, path| drop(it.get(path).unwrap()))),
        (
            "State::remove, for every key",
            for_each_key(full, |it, path| drop(it.remove(path).unwrap())),
        ),
        (
            "State::mark_sensitive, for every key",
            for_each_key(full, |it, path| it.mark_sensitive(path).unwrap()),
        ),
        (
            "Names::claim, of one name",
            operation(move || {
                let mut names = hcl::Names::default();
                (0..size).for_each(|_| drop(names.claim("web")));
            }),
        ),
    ]
}

fn sets(size: usize) -> Rows {
    let rules = each(size, |i| json!({"arn": format!("arn-{i}"), "cidr": format!("c{i}")}));
    let prior = keep(state(json!({"rule": rules})));
    let config = keep(state(json!({"rule": each(size, |i| json!({"cidr": format!("c{i}")}))})));
    let nothing = keep(State::null(prior.schema()));
    let planned = keep(Plan::declared(nothing, config, &[]).unwrap().state);
    let plan = || Plan::new(prior, config, config.clone()).unwrap();
    vec![
        ("Plan::new, of an unchanged set", operation(plan)),
        ("Plan::declared, of the same", operation(|| Plan::declared(prior, config, &[]).unwrap())),
        ("check_result, of a set with unknowns", operation(|| check_result(planned, prior))),
    ]
}

fn lists(size: usize) -> Rows {
    let items = |value: &'static str| {
        let item = |i| json!({"cidr": "c", "tags": {format!("k{i}"): value}});
        state(json!({"listed": each(size, item)}))
    };
    let mut before = items("old");
    for i in 0..size {
        before.mark_sensitive(format!("listed[{i}].tags.k{i}")).unwrap();
    }
    let (before, after) = (keep(before), keep(items("new")));
    let upgrader = keep(Upgrader::new(before.schema()).then(&schema(1), |migration| {
        migration.relocate(&"listed[*].cidr".parse()?, &"listed[*].range".parse()?, "renamed")
    }));
    let append_each = move || {
        let mut state = state(json!({}));
        for i in 0..size {
            state.set(format!("listed[{i}]"), Value::object([("cidr", "c")])).unwrap();
        }
    };
    vec![
        ("diff, of items that each mark a key", operation(|| diff(before, after))),
        ("State::with_marks_of, the same", operation(|| after.clone().with_marks_of(before))),
        ("Display, of the same", operation(|| before.to_string())),
        ("relocate, in the same", operation(|| upgrader.upgrade(before.clone().into()).unwrap())),
        ("State::set, of one more item", operation(append_each)),
    ]
}

fn manifests(size: usize) -> Rows {
    let item = "- {apiVersion: v1, kind: Service, metadata: {name: a, name: b}}\n";
    let list = keep(format!("apiVersion: v1\nkind: List\nitems:\n{}", item.repeat(size)));
    vec![("a List with a repeated key in each item", operation(|| service::read_manifests(list)))]
}

//! Expanding every Service of a state with 100,000 instances, against parsing the same text into
//! `serde_json::Value`.

mod support;

use k8s_tfstate::schema::Mode;
use k8s_tfstate::service::{self, Shape};
use k8s_tfstate::statefile::{Address, StateFile};
use support::{operation, race};

const INSTANCES: usize = 100_000;

fn main() -> k8s_tfstate::Result<()> {
    let typical = service::read_manifests(include_str!("data/typical.json")).remove(0)?.service;
    let state = Shape::Hashicorp.convert(&service::flatten(&typical))?.state;
    let mut file = StateFile::new("benchmark");
    let address = |i| Address::new(Mode::Managed, service::TYPE_NAME, &format!("web_{i}"));
    file.add(
        "registry.terraform.io/hashicorp/kubernetes",
        (0..INSTANCES).map(|i| (address(i), &state)),
    )?;
    let text = file.to_json()?;
    drop(file);

    let expand_all = || {
        let file = StateFile::parse(&text).unwrap();
        let services = file.instances().map(|instance| {
            service::expand(&service::read_instance(instance).unwrap().unwrap().state).unwrap()
        });
        assert_eq!(services.map(std::hint::black_box).count(), INSTANCES);
    };
    let peak = text.len() as u64 + allocation_counter::measure(expand_all).bytes_max;
    let times = race(
        &mut [
            operation(|| serde_json::from_str::<serde_json::Value>(&text).unwrap()),
            operation(expand_all),
        ],
        3,
    );

    println!("{INSTANCES} instances, {} MB", text.len() / 1_000_000);
    println!(
        "  time   {:.2} of serde_json's ({:.2} s against {:.2} s), target 0.5",
        times[1] / times[0],
        times[1],
        times[0]
    );
    println!(
        "  memory {:.2} of the file's size, the file included, target 2",
        peak as f64 / text.len() as f64
    );
    Ok(())
}

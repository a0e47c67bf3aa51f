#![no_main]

use std::sync::LazyLock;

use k8s_tfstate::protocol::Provider;
use k8s_tfstate::resource::Served;
use k8s_tfstate::schema::{Block, Schema};
use k8s_tfstate::service::{self, ServiceKind};

const METHODS: [&str; 8] = [
    "ApplyResourceChange",
    "ImportResourceState",
    "MoveResourceState",
    "PlanResourceChange",
    "ReadResource",
    "UpgradeResourceIdentity",
    "UpgradeResourceState",
    "ValidateResourceConfig",
];

static PROVIDER: LazyLock<Provider> = LazyLock::new(|| {
    let provider = Provider::new(&Schema::new(0, Block::new([]))).unwrap();
    provider.resource(Served::<ServiceKind>::new(service::TYPE_NAME)).unwrap()
});

// The first byte picks the method, and the rest is its message.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((method, message)) = bytes.split_first() else { return };
    let _ = PROVIDER.call(METHODS[usize::from(*method) % METHODS.len()], message);
});

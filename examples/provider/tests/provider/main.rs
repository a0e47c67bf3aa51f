//! The provider under real Terraform and OpenTofu, against a real API server. From the root:
//!
//! `.ci/stack.sh cargo test --manifest-path examples/provider/Cargo.toml`

mod connection;
mod faults;
mod gateway;
mod ingress;
mod lifecycle;
mod project;
mod protocol;
mod random;
mod random_config;
mod stand_in;
#[path = "../../../../tests/support/terraform.rs"]
mod terraform;
mod walk_through;

//! Pure functions between Kubernetes objects ([`k8s_openapi`]) and Terraform's state, for
//! providers and tooling. Nothing here does I/O.
//!
//! ```
//! use k8s_openapi::api::core::v1::Service;
//! use k8s_tfstate::service;
//!
//! let web: Service = serde_json::from_str(r#"{
//!     "metadata": {"name": "web"},
//!     "spec": {"type": "LoadBalancer", "ports": [{"port": 80}]},
//!     "status": {"loadBalancer": {"ingress": [{"ip": "192.0.2.7"}]}}
//! }"#)?;
//!
//! let state = service::flatten(&web);
//! assert_eq!(state.get_i64("spec.0.port.0.port")?, Some(80)); // As Terraform spells it,
//! assert_eq!(state.get_list("status.load_balancer.ingress[*].ip")?[0], "192.0.2.7".into()); // or as people do.
//! assert_eq!(service::expand(&state)?, web);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Read | Start from |
//! |---|---|---|
//! | convert objects, and look up paths | [`guide::converting`] | [`service`], [`hashicorp`], [`State`] |
//! | read states and plans | [`guide::reading`] | [`statefile`], [`tooling`] |
//! | compare a state with a cluster | [`guide::drift`] | [`tooling`] |
//! | upgrade, move or adopt | [`guide::migrating`] | [`tooling`], [`service::adopt`] |
//! | write a provider | [`guide::providers`] | [`resource`], [`mapping`], `protocol` |
//! | test either | [`guide::testing`] | [`State`], [`plan`](mod@plan) |
//!
//! The [glossary](guide::glossary) explains the words. Your program chooses the Kubernetes version,
//! by enabling one `v1_*` feature of `k8s-openapi`. This crate's own features are all
//! off by default: `yaml` (YAML manifests), `msgpack` (the provider protocol's codec), `protocol`
//! (its messages) and `proptest` (strategies).
//!
//! # Writing a provider
//!
//! Each call of the protocol is one function here. Decode its values with a [`codec`], using the
//! schema of [`Shape::Complete`](service::Shape::Complete).
//!
//! ```
//! use k8s_tfstate::service::{self, After, Shape};
//! use k8s_tfstate::{State, codec::json, plan};
//!
//! let schema = Shape::Complete.schema();
//! let prior = State::null(schema);
//! let config = State::new(schema, json::decode_plain(r#"{
//!     "metadata": {"name": "web"}, "spec": {"port": [{"port": 80}]}
//! }"#)?)?;
//!
//! assert_eq!(service::validate_config(&config), []);     // ValidateResourceConfig
//! let planned = service::plan(&prior, &config)?.state;   // PlanResourceChange
//! let request = service::request(&planned)?;             // ApplyResourceChange; `patch` to update
//! # let create = |mut service: k8s_openapi::api::core::v1::Service| {
//! #     service.spec.as_mut().unwrap().cluster_ip = Some("10.96.0.7".into());
//! #     service
//! # };
//! let live = create(request);                            // Your call to the cluster
//! let state = service::reconcile(&live, After::Apply(&planned))?;
//!
//! assert_eq!(state.get_str("spec.cluster_ip")?, Some("10.96.0.7"));
//! assert_eq!(plan::check_result(&planned, &state), []);
//! # Ok::<(), k8s_tfstate::Error>(())
//! ```
//!
//! The [`resource`] module has the same calls for a kind of your own.
//!
//! # Writing a tool
//!
//! Open a state of any age, and get typed Services, drift or configuration out of it.
//!
//! ```
//! use k8s_tfstate::service::{self, Allocated};
//! use k8s_tfstate::{codec::hcl, statefile::StateFile};
//!
//! let text = r#"{"version": 3, "modules": [{"path": ["root"], "resources": {
//!     "kubernetes_service.db": {"primary": {"id": "default/db", "attributes": {
//!         "metadata.#": "1", "metadata.0.name": "db",
//!         "spec.#": "1", "spec.0.type": "ExternalName", "spec.0.external_name": "db.example.com"
//!     }}}
//! }}]}"#;
//! for instance in StateFile::parse(text)?.instances() {
//!     let Some(read) = service::read_instance(instance)? else { continue };
//!     let mut live = service::expand(&read.state)?;
//!     live.spec.as_mut().unwrap().external_name = Some("other.example.com".into());
//!     assert!(service::drift(&read.state, Some(&live))?.has_drifted());
//!
//!     let config = service::configuration(&read.state, Allocated::Omit)?;
//!     assert!(hcl::resource(service::TYPE_NAME, "db", &config)?.contains(r#"= "db.example.com""#));
//! }
//! # Ok::<(), k8s_tfstate::Error>(())
//! ```

pub mod codec;
mod error;
pub mod hashicorp;
pub mod mapping;
pub mod object;
mod path;
pub mod plan;
#[cfg(feature = "protocol")]
pub mod protocol;
mod report;
pub mod resource;
pub mod schema;
pub mod service;
mod state;
pub mod statefile;
#[cfg(feature = "proptest")]
pub mod strategies;
pub mod tooling;
pub mod upgrade;
pub mod value;

pub use crate::error::{Error, ErrorKind, Result};
pub use crate::path::{Path, Spelling, Step, ToPath};
pub use crate::report::{Change, Diagnostic, Severity};
#[doc(inline)]
pub use crate::schema::Schema;
pub use crate::state::{Converted, State};
#[doc(inline)]
pub use crate::value::{Type, Value};

/// The manual.
// A link that is defined here wins over the page's own, which leads to a Markdown file.
#[cfg(doc)]
pub mod guide {
    /// [updates]: crate::guide::validation#what-an-update-may-not-change
    #[doc = include_str!("../docs/attributes.md")]
    pub mod attributes {}
    /// [kinds]: crate::guide::kinds
    /// [providers]: crate::guide::providers
    /// [shapes]: crate::guide::shapes
    #[doc = include_str!("../docs/converting.md")]
    pub mod converting {}
    #[doc = include_str!("../docs/differences.md")]
    pub mod differences {}
    #[doc = include_str!("../docs/drift.md")]
    pub mod drift {}
    #[doc = include_str!("../docs/glossary.md")]
    pub mod glossary {}
    /// [converting]: crate::guide::converting
    #[doc = include_str!("../docs/kinds.md")]
    pub mod kinds {}
    #[doc = include_str!("../docs/limits.md")]
    pub mod limits {}
    #[doc = include_str!("../docs/migrating.md")]
    pub mod migrating {}
    #[doc = include_str!("../docs/reading.md")]
    pub mod reading {}
    #[cfg(any(feature = "protocol", not(doctest)))]
    #[doc = include_str!("../docs/providers.md")]
    pub mod providers {}
    /// [attributes]: crate::guide::attributes
    /// [kinds]: crate::guide::kinds
    #[doc = include_str!("../docs/shapes.md")]
    pub mod shapes {}
    /// [migrating]: crate::guide::migrating
    /// [reading]: crate::guide::reading
    #[doc = include_str!("../docs/state-files.md")]
    pub mod state_files {}
    /// [laws]: crate::guide::shapes#the-laws
    #[doc = include_str!("../docs/testing.md")]
    pub mod testing {}
    #[doc = include_str!("../docs/validation.md")]
    pub mod validation {}
}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

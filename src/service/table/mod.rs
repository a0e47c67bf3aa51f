//! The field table: each field of a Service is declared here, once.

mod convert;
mod metadata;
mod spec;
mod status;

use std::sync::LazyLock;

use k8s_openapi::api::core::v1::{Service, ServiceSpec, ServiceStatus};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;

pub(super) use self::convert::{ZERO_TIME, not_a_time};
use super::Id;
use crate::mapping::{Field, Mapping, OmitEmpty, One, field};
use crate::schema::{Attribute, Block, Nesting, Usage};
use crate::{Type, Value};

/// For attributes with no default whose zero value means unset. Being computed lets a plan keep
/// a stored `""` or `{}` that the configuration leaves out, as HashiCorp's state is full of them.
const ZERO_OR_UNSET: Usage = Usage::OptionalComputed;

/// The mapping of a Service's metadata alone.
pub fn metadata_mapping() -> &'static Mapping<ObjectMeta> {
    static MAPPING: LazyLock<Mapping<ObjectMeta>> = LazyLock::new(metadata::metadata);
    &MAPPING
}

/// The mapping of a Service's spec alone.
///
/// ```
/// use k8s_openapi::api::core::v1::ServiceSpec;
/// use k8s_tfstate::service::spec_mapping;
///
/// let spec = ServiceSpec { cluster_ip: Some("None".into()), ..Default::default() };
/// let state = spec_mapping().flatten(&spec);
/// assert_eq!(state.get_str("cluster_ip")?, Some("None"));
/// assert_eq!(spec_mapping().expand(&state)?, spec);
/// # Ok::<(), k8s_tfstate::Error>(())
/// ```
pub fn spec_mapping() -> &'static Mapping<ServiceSpec> {
    static MAPPING: LazyLock<Mapping<ServiceSpec>> = LazyLock::new(spec::spec);
    &MAPPING
}

/// The mapping of a Service's status alone.
pub fn status_mapping() -> &'static Mapping<ServiceStatus> {
    static MAPPING: LazyLock<Mapping<ServiceStatus>> = LazyLock::new(status::status);
    &MAPPING
}

pub(super) fn service_mapping() -> &'static Mapping<Service> {
    static MAPPING: LazyLock<Mapping<Service>> = LazyLock::new(service);
    &MAPPING
}

fn service() -> Mapping<Service> {
    let mut id = Attribute::new("id", Type::String, Usage::Computed)
        .describe("The namespace and name, joined by a slash.");
    id.made_from = &["metadata.name", "metadata.namespace"];
    let wait = Attribute::new("wait_for_load_balancer", Type::Bool, Usage::Optional)
        .describe("Whether create and update wait until a LoadBalancer Service has an address.");
    let timeout = |name, description| {
        Attribute::new(name, Type::String, Usage::Optional).describe(description)
    };
    let timeouts = Block::new([
        timeout("create", "How long create waits, such as `5m`. Ten minutes if unset."),
        timeout("update", "How long update waits, such as `5m`. Ten minutes if unset."),
    ]);
    let timeouts = Attribute::block("timeouts", Nesting::Single, timeouts)
        .describe("Limits on waiting for a load balancer.");

    Mapping::new([
        field!(Service.metadata, "metadata", One(metadata_mapping().clone()))
            .block()
            .describe("What the Service is called, and what is attached to it."),
        field!(Service.spec, "spec", OmitEmpty(One(spec_mapping().clone())))
            .usage(Usage::Required)
            .block()
            .describe("How the Service is reached, and where it sends traffic."),
        field!(Service.status, "status", OmitEmpty(One(status_mapping().clone())))
            .computed()
            .describe("What controllers report about the Service. Null until it has been read."),
        Field::derived(id, |service: &Service| Id::text_of(&service.metadata).into()),
        Field::derived(wait, |_| Value::Null).default("`true`"),
        Field::derived(timeouts, |_| Value::Null),
    ])
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use k8s_openapi::api::core::v1 as core;
    use k8s_openapi::apimachinery::pkg::apis::meta::v1 as meta;
    use serde::de::{self, Visitor, value::Error};
    use serde::{Deserialize, Deserializer, forward_to_deserialize_any};

    use super::*;

    /// Learns a struct's fields from its own request to be deserialized.
    struct Probe<'a>(&'a mut &'static [&'static str]);

    impl<'de> Deserializer<'de> for Probe<'_> {
        type Error = Error;

        fn deserialize_struct<V: Visitor<'de>>(
            self,
            _: &str,
            fields: &'static [&'static str],
            visitor: V,
        ) -> Result<V::Value, Error> {
            *self.0 = fields;
            self.deserialize_any(visitor)
        }

        fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
            Err(de::Error::custom("probed"))
        }

        forward_to_deserialize_any! {
            bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
            unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
        }
    }

    fn assert_covers<'de, T: Deserialize<'de>>(names: &[&str], excluded: &[&str]) {
        let mut fields = &[][..];
        assert!(T::deserialize(Probe(&mut fields)).is_err());
        let root = service_mapping().schema().block();
        let block = names
            .iter()
            .fold(root, |block, name| &block.attribute(name).unwrap().nested().unwrap().block);
        let mapped = block.attributes().iter().filter_map(|attribute| attribute.api_name);
        let declared: BTreeSet<_> = mapped.chain(excluded.iter().copied()).collect();
        assert_eq!(declared, fields.iter().copied().collect(), "in {names:?}");
    }

    #[test]
    fn every_field_of_k8s_openapi_is_mapped_or_excluded() {
        assert_covers::<Service>(&[], &["apiVersion", "kind"]);
        assert_covers::<ObjectMeta>(&["metadata"], &["managedFields", "selfLink"]);
        assert_covers::<meta::OwnerReference>(&["metadata", "owner_references"], &[]);
        assert_covers::<ServiceSpec>(&["spec"], &[]);
        assert_covers::<core::ServicePort>(&["spec", "port"], &[]);
        assert_covers::<core::SessionAffinityConfig>(&["spec", "session_affinity_config"], &[]);
        assert_covers::<core::ClientIPConfig>(
            &["spec", "session_affinity_config", "client_ip"],
            &[],
        );
        assert_covers::<ServiceStatus>(&["status"], &[]);
        assert_covers::<meta::Condition>(&["status", "conditions"], &[]);
        assert_covers::<core::LoadBalancerStatus>(&["status", "load_balancer"], &[]);
        assert_covers::<core::LoadBalancerIngress>(&["status", "load_balancer", "ingress"], &[]);
        assert_covers::<core::PortStatus>(&["status", "load_balancer", "ingress", "ports"], &[]);
    }
}

//! The upgrade chains of Services, and moves from other resource types.

use std::sync::LazyLock;

use super::{Shape, hashicorp, manifest_resource};
use crate::path::path;
use crate::schema::{Attribute, Block, Mode, Nesting, Place, Usage};
use crate::service::TYPE_NAME;
use crate::service::table::{DEFAULT_AFFINITY_SECONDS, LEGACY_TYPE_NAME, ingress_path};
use crate::upgrade::{Migration, Stored, Upgrader};
use crate::{Converted, Error, ErrorKind, Result, Schema, Type};

impl Shape {
    /// A Service's stored attributes, of this shape's mode and of any earlier version, in this
    /// shape. `load_balancer_ingress` is carried into `status`, `self_link` is pruned, and what
    /// an old provider never stored is null.
    ///
    /// Unlike [`convert`](Self::convert), upgrading a resource to the complete shape keeps the
    /// zero values that its configuration may spell out, so that the next plan is empty.
    ///
    /// ```
    /// use k8s_tfstate::{service::Shape, upgrade::Stored};
    ///
    /// let old = Stored::json(0, br#"{"load_balancer_ingress": [{"ip": "192.0.2.5"}]}"#)?;
    /// let state = Shape::Complete.upgrade(old)?.state;
    /// assert_eq!(state.get_str("status.load_balancer.ingress[0].ip")?, Some("192.0.2.5"));
    /// # Ok::<(), k8s_tfstate::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the stored version is newer than this shape's, or a value has the wrong type.
    pub fn upgrade(self, stored: Stored<'_>) -> Result<Converted> {
        static CHAINS: LazyLock<[Upgrader; 4]> = LazyLock::new(|| Shape::ALL.map(from_version_0));
        static FROM_VERSION_1: LazyLock<Upgrader> = LazyLock::new(|| {
            Upgrader::new(Shape::Hashicorp.schema()).then(Shape::Complete.schema(), lift_resource)
        });
        match (self, stored.version()) {
            (Self::Complete, 1) => FROM_VERSION_1.upgrade(stored),
            _ => CHAINS[self as usize].upgrade(stored),
        }
    }
}

/// Version 2 is reached in one stride, which gives the same as going by way of version 1.
fn from_version_0(shape: Shape) -> Upgrader {
    let old = version_0(if shape.mode() == Mode::Managed {
        Shape::Hashicorp
    } else {
        Shape::HashicorpData
    });
    Upgrader::new(&old).then(shape.schema(), move |migration| {
        match shape {
            Shape::Complete => lift_resource(migration)?,
            Shape::CompleteData => hashicorp::lift(&mut migration.state, |_| false),
            Shape::Hashicorp | Shape::HashicorpData => {}
        }
        carry_ingress(migration)
    })
}

/// Everything that any provider has stored as version 0. A data source still has that version.
fn version_0(shape: Shape) -> Schema {
    let text = |name| Attribute::new(name, Type::String, Usage::Computed);
    let entry = Place::root(shape.schema()).at(ingress_path().steps()).block.cloned();
    let ingress = entry.map(|entry| {
        Attribute::block("load_balancer_ingress", Nesting::List, entry).into_computed()
    });
    let current = shape.schema().block().attributes().iter().cloned().map(|attribute| {
        match attribute.name() {
            "metadata" => attribute.edit_nested(|nested| {
                nested.block = Block::new(
                    nested.block.attributes().iter().cloned().chain([text("self_link")]),
                );
            }),
            _ => attribute,
        }
    });
    Schema::new(0, Block::new(current.chain(ingress)))
}

fn carry_ingress(migration: &mut Migration) -> Result<()> {
    let home = ingress_path();
    // If there is an address in both places, the old one is pruned.
    if migration.tree().at(home.steps()).is_some_and(|ingress| !ingress.items().is_empty()) {
        return Ok(());
    }
    migration.relocate(
        &path!["load_balancer_ingress"],
        &home,
        "provider 2.0 keeps it in the status",
    )
}

fn lift_resource(migration: &mut Migration) -> Result<()> {
    drop_default_affinity(migration)?;
    hashicorp::lift(&mut migration.state, |attribute| attribute.usage != Usage::Computed);
    // The provider stores a configured `{}` as null until its first refresh. Only an empty value
    // suits both that configuration and one that leaves the attribute out.
    migration.state.for_each_mut(|attribute, value| {
        if value.is_null() && matches!(attribute.ty(), Type::Map(_) | Type::Set(_)) {
            *value = attribute.ty().zero();
        }
    });
    Ok(())
}

/// HashiCorp's provider stores this block even if it is not configured, which only its SDK may do.
fn drop_default_affinity(migration: &mut Migration) -> Result<()> {
    let Some(spec) = migration.tree().field("spec").items().first() else { return Ok(()) };
    let [config] = spec.field("session_affinity_config").items() else { return Ok(()) };
    if let [client_ip] = config.field("client_ip").items()
        && client_ip.field("timeout_seconds").as_i64() == Some(DEFAULT_AFFINITY_SECONDS.into())
    {
        migration
            .discard(&path!["spec", 0, "session_affinity_config"], "it is the server's default")?;
    }
    Ok(())
}

/// The state of another resource type as that of a `kubernetes_service_v1`, in the complete
/// shape: what a provider answers to a `moved` block.
///
/// From a `kubernetes_manifest`, only the labels and annotations of its `manifest` come along,
/// since the next plan would otherwise delete those of controllers.
///
/// # Errors
///
/// If the type is not `kubernetes_service`, `kubernetes_service_v1` or a `kubernetes_manifest`
/// that holds a Service. Also as [`Shape::upgrade`].
pub fn move_state(source_type: &str, stored: Stored<'_>) -> Result<Converted> {
    let unsupported =
        |what| Error::new(ErrorKind::Unsupported, format!("{what} cannot be moved to {TYPE_NAME}"));
    match source_type {
        LEGACY_TYPE_NAME | TYPE_NAME => Shape::Complete.upgrade(stored),
        manifest_resource::TYPE_NAME => {
            let moved = manifest_resource::hand_over(stored)?;
            let mut migration =
                Migration::new(moved.ok_or_else(|| unsupported("a manifest of another kind"))?);
            drop_default_affinity(&mut migration)?;
            migration.finish(Shape::Complete.schema())
        }
        other => Err(unsupported(other)),
    }
}

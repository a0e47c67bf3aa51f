//! What earlier providers stored, and the upgrade from schema version 0.

use super::ResourceType;
use super::exceptions::Rule;
use super::layout::Layout;
use crate::path::path;
use crate::schema::{Attribute, Block, Nesting, Place, Removed, Usage};
use crate::upgrade::{Migration, Stored, Upgrader};
use crate::{Converted, Path, Result, Schema, Type, Value};

impl ResourceType {
    /// Stored attributes of any schema version, in this type's schema. What that lacks is pruned.
    ///
    /// A workload's `limits` and `requests` become maps, as the provider makes them. The address of
    /// a load balancer moves into `status`, where the provider would discard it.
    ///
    /// ```
    /// use k8s_tfstate::{hashicorp::ResourceType, schema::Mode, upgrade::Stored};
    ///
    /// let old = Stored::json(0, br#"{"load_balancer_ingress": [{"ip": "192.0.2.9"}]}"#)?;
    /// let ingress = ResourceType::find(Mode::Managed, "kubernetes_ingress").unwrap();
    /// let state = ingress.upgrade(old)?.state;
    /// assert_eq!(state.get_str("status.load_balancer.ingress[0].ip")?, Some("192.0.2.9"));
    /// # Ok::<(), k8s_tfstate::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the stored version is newer than the schema's, or a value has the wrong type.
    pub fn upgrade(&'static self, stored: Stored<'_>) -> Result<Converted> {
        if stored.version() == self.schema().version()
            && !self.may_have_old_address(stored.version())
        {
            return stored.read(self.schema());
        }
        let chain = || {
            Upgrader::new(&self.version_0())
                .then(self.schema(), |migration| self.migrate(migration))
        };
        self.upgrader.get_or_init(chain).upgrade(stored)
    }

    /// A data source has stayed at version 0, although its address moved too.
    fn may_have_old_address(&self, version: u64) -> bool {
        version == 0 && old_address(self.layout()).is_some()
    }

    /// Everything that any provider has stored as version 0.
    pub(crate) fn version_0(&self) -> Schema {
        let has_upgrade = self.schema().version() > 0;
        Schema::new(0, old_block(self.layout(), self.schema(), has_upgrade))
    }

    fn migrate(&self, migration: &mut Migration) -> Result<()> {
        let Some(name) = old_address(self.layout()) else {
            blocks_to_maps(self.layout(), migration.tree());
            return Ok(());
        };
        // If there is an address in both places, the old one is pruned.
        let home = address_path();
        if migration.tree().at(home.steps()).is_some_and(|ingress| !ingress.items().is_empty()) {
            return Ok(());
        }
        migration.relocate(&path![name], &home, "provider 2.0 keeps it in the status").map(drop)
    }
}

/// `schema`, told of the attributes that it once had.
pub(super) fn with_removals(schema: Schema, layout: &Layout) -> Schema {
    let mut removals = Vec::new();
    find_removals(layout, &mut Path::root(), &mut removals);
    removals.into_iter().fold(schema, |schema, removed| schema.with_removed(removed))
}

fn find_removals(layout: &Layout, path: &mut Path, removals: &mut Vec<Removed>) {
    for (name, rule) in &layout.former {
        removals.push(match rule {
            Rule::Removed(reason) => Removed::new(path.join(*name), *reason),
            _ => Removed::new(path.join(*name), "it moved in provider 2.0")
                .replaced_by(address_path()),
        });
    }
    for field in &layout.fields {
        let Some(inner) = field.layout() else { continue };
        path.push(field.name);
        find_removals(inner, path, removals);
        path.pop();
    }
}

fn address_path() -> Path {
    path!["status", 0, "load_balancer", 0, "ingress"]
}

fn old_address(layout: &Layout) -> Option<&'static str> {
    layout
        .former
        .iter()
        .find(|(_, rule)| matches!(rule, Rule::MovedToStatus))
        .map(|(name, _)| *name)
}

fn old_block(layout: &Layout, schema: &Schema, has_upgrade: bool) -> Block {
    let text = |name: &str| Attribute::new(name, Type::String, Usage::Optional);
    let current = layout.fields.iter().zip(layout.block.attributes()).map(|(field, attribute)| {
        if let Some(names) = former_block(&field.rules).filter(|_| has_upgrade) {
            return Attribute::block(
                field.name,
                Nesting::List,
                Block::new(names.iter().copied().map(text)),
            );
        }
        let Some(inner) = field.layout() else { return attribute.clone() };
        attribute.clone().edit_nested(|nested| nested.block = old_block(inner, schema, has_upgrade))
    });
    let former = layout.former.iter().filter_map(|(name, rule)| match rule {
        Rule::MovedToStatus => {
            let entry = Place::root(schema).at(address_path().steps()).block?;
            Some(Attribute::block(*name, Nesting::List, entry.clone()).into_computed())
        }
        _ => Some(text(name)),
    });
    Block::new(current.chain(former))
}

fn former_block(rules: &[Rule]) -> Option<&'static [&'static str]> {
    rules.iter().find_map(|rule| match rule {
        Rule::WasBlock(names) => Some(*names),
        _ => None,
    })
}

fn blocks_to_maps(layout: &Layout, block: &mut Value) {
    for field in &layout.fields {
        let Some(Value::List(items)) = block.get_mut(field.name) else { continue };
        if let Some(inner) = field.layout() {
            items.iter_mut().for_each(|item| blocks_to_maps(inner, item));
        } else if former_block(&field.rules).is_some() {
            let entries = items.iter().take(1).flat_map(Value::entries);
            let set = entries.filter(|(_, value)| !value.is_null());
            let map = Value::map(set.map(|(name, value)| (name, value.clone())));
            block.replace_at(&[field.name.into()], map);
        }
    }
}

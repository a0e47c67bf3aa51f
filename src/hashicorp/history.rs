//! What earlier providers stored, and the upgrade from schema version 0.

use super::exceptions::Rule;
use super::layout::{Form, Layout};
use super::scalar::Scalar;
use super::{Expanded, ResourceType};
use crate::path::path;
use crate::schema::{Attribute, Block, Mode, Nesting, Place, Removed, Usage};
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
        let by_chain = |mut stored: Stored<'_>| {
            stored.sensitive.iter_mut().for_each(|mark| widen_mark(self.layout(), mark));
            let chain = || {
                Upgrader::new(&self.version_0())
                    .then(self.schema(), |migration| self.migrate(migration))
            };
            self.upgrader.get_or_init(chain).upgrade(stored)
        };
        if stored.version() != self.schema().version() {
            return by_chain(stored);
        }
        if self.mode() == Mode::Managed {
            return stored.read(self.schema());
        }
        // Data sources changed as the resources did, but stayed at version 0.
        if old_address(self.layout()).is_some() {
            return by_chain(stored);
        }
        stored.clone().read(self.schema()).or_else(|error| by_chain(stored).map_err(|_| error))
    }

    /// Everything that any provider has stored as version 0.
    pub(crate) fn version_0(&self) -> Schema {
        Schema::new(0, old_block(self.layout(), self.schema()))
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
        let removed = |name, reason| Removed::new(path.join(name), reason);
        match *rule {
            Rule::Removed(reason) => removals.push(removed(*name, reason)),
            Rule::Withdrawn(names, reason) => {
                removals.extend(names.split(' ').map(|name| removed(name, reason)))
            }
            _ => removals
                .push(removed(*name, "it moved in provider 2.0").replaced_by(address_path())),
        }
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

fn old_block(layout: &Layout, schema: &Schema) -> Block {
    let text = |name: &str| Attribute::new(name, Type::String, Usage::Optional);
    let current = layout.fields.iter().zip(layout.block.attributes()).map(|(field, attribute)| {
        if let Some(names) = former_block(&field.rules) {
            return Attribute::block(
                field.name,
                Nesting::List,
                Block::new(names.iter().copied().map(text)),
            );
        }
        let Some(inner) = field.layout() else { return attribute.clone() };
        attribute.clone().edit_nested(|nested| nested.block = old_block(inner, schema))
    });
    let former = layout.former.iter().filter_map(|(name, rule)| match rule {
        Rule::MovedToStatus => {
            let entry = Place::root(schema).at(address_path().steps()).block?;
            Some(Attribute::block(*name, Nesting::List, entry.clone()).into_computed())
        }
        Rule::Removed(_) => Some(text(name)),
        _ => None,
    });
    Block::new(current.chain(former))
}

fn former_block(rules: &[Rule]) -> Option<&'static [&'static str]> {
    rules.iter().find_map(|rule| match rule {
        Rule::WasBlock(names) => Some(*names),
        _ => None,
    })
}

/// Moves a mark inside a block that becomes a map up to that map, where its old path means nothing.
fn widen_mark(mut layout: &Layout, mark: &mut Path) {
    for (depth, step) in mark.steps().iter().enumerate() {
        let Some(field) = layout.fields.iter().find(|it| Some(it.name) == step.as_name()) else {
            continue;
        };
        if former_block(&field.rules).is_some() {
            *mark = mark.steps()[..=depth].into();
            return;
        }
        let Some(inner) = field.layout() else { return };
        layout = inner;
    }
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

/// Names the zeros that provider 1.x stored as numbers, where today's text tells zero from unset.
pub(super) fn name_old_zeros(layout: &Layout, expanded: &mut Expanded) {
    fn visit(layout: &Layout, object: &Value, path: &Path, found: &mut Vec<Path>) {
        for (name, value) in object.entries() {
            let Some(position) = layout.position(name) else { continue };
            match &layout.fields[position].form {
                Form::Scalar(Scalar::Decimal) => {
                    found.extend(value.is_zero().then(|| path.join(name)))
                }
                Form::Object(inner) => visit(inner, value, &path.join(name), found),
                Form::Objects(inner) => {
                    for (step, item) in value.children() {
                        visit(inner, item, &path.join(name).join(step), found);
                    }
                }
                _ => {}
            }
        }
    }
    visit(layout, &expanded.object, &Path::root(), &mut expanded.ambiguous);
}

//! What earlier providers stored, and the upgrade from schema version 0.

use super::exceptions::Rule;
use super::layout::{Field, Form, Layout, find_rule};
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
        if stored.version() != self.schema().version() {
            return self.upgrade_from_version_0(stored);
        }
        if self.mode() == Mode::Managed {
            return stored.read(self.schema());
        }
        // Data sources changed as the resources did, but stayed at version 0. An old address
        // would be pruned without an error, while old limits do not fit today's schema.
        if old_address(self.layout()).is_some() {
            return self.upgrade_from_version_0(stored);
        }
        match stored.clone().read(self.schema()) {
            Ok(current) => Ok(current),
            Err(error) => self.upgrade_from_version_0(stored).map_err(|_| error),
        }
    }

    fn upgrade_from_version_0(&'static self, mut stored: Stored<'_>) -> Result<Converted> {
        for mark in &mut stored.sensitive {
            widen_mark(self.layout(), mark);
        }
        self.upgrader.get_or_init(|| self.upgrader_to(self.schema())).upgrade(stored)
    }

    /// The upgrade from version 0 to `target`, which has this type's attributes and perhaps more.
    pub(crate) fn upgrader_to(&'static self, target: &Schema) -> Upgrader {
        // Version 0 is read with everything that any provider has stored as it.
        let old = Schema::new(0, old_block(self.layout(), target.block(), target));
        // No upgrade can carry these over, so they are pruned as the state is read.
        let old = with_removals(old, self.layout(), |rule| matches!(rule, Rule::Withdrawn(..)));
        Upgrader::new(&old).then(target, |step| self.migrate(step))
    }

    fn migrate(&self, migration: &mut Migration) -> Result<()> {
        let Some(name) = old_address(self.layout()) else {
            blocks_to_maps(self.layout(), migration.state.value_mut());
            return Ok(());
        };
        // If there is an address in both places, the old one is pruned.
        let home = address_path();
        let addresses = migration.state.value().at(home.steps());
        if addresses.is_some_and(|addresses| !addresses.items().is_empty()) {
            return Ok(());
        }
        migration.relocate(&path![name], &home, "provider 2.0 keeps it in the status")?;
        Ok(())
    }
}

/// `schema`, told of the attributes that it once had, by the rules that are `wanted`.
pub(super) fn with_removals(schema: Schema, layout: &Layout, wanted: fn(&Rule) -> bool) -> Schema {
    let mut removals = Vec::new();
    find_removals(layout, wanted, &mut Path::root(), &mut removals);
    removals.into_iter().fold(schema, |schema, removed| schema.with_removed(removed))
}

fn find_removals(
    layout: &Layout,
    wanted: fn(&Rule) -> bool,
    path: &mut Path,
    removals: &mut Vec<Removed>,
) {
    for (name, rule) in layout.former.iter().filter(|(_, rule)| wanted(rule)) {
        let removed = |name, reason| Removed::new(path.join(name), reason);
        match *rule {
            Rule::Removed(reason) => removals.push(removed(*name, reason)),
            Rule::Withdrawn(names, reason) => {
                removals.extend(names.split(' ').map(|name| removed(name, reason)));
            }
            Rule::MovedToStatus => {
                let moved = removed(*name, "it moved in provider 2.0");
                removals.push(moved.replaced_by(address_path()));
            }
            _ => {}
        }
    }
    for field in &layout.fields {
        let Some(inner) = field.layout() else { continue };
        path.push(field.name);
        find_removals(inner, wanted, path, removals);
        path.pop();
    }
}

/// Where the addresses of a load balancer are today.
fn address_path() -> Path {
    path!["status", 0, "load_balancer", 0, "ingress"]
}

/// The attribute that had those addresses in version 0, if this type had one.
fn old_address(layout: &Layout) -> Option<&'static str> {
    let (name, _) = layout.former.iter().find(|(_, rule)| matches!(rule, Rule::MovedToStatus))?;
    Some(name)
}

/// `block`, which is in `schema` and has the attributes of `layout`, as it was in version 0.
fn old_block(layout: &Layout, block: &Block, schema: &Schema) -> Block {
    let mut attributes = Vec::new();
    for attribute in block.attributes() {
        attributes.push(match layout.position_of_attribute(attribute.name()) {
            Some(position) => old_attribute(&layout.fields[position], attribute, schema),
            None => attribute.clone(),
        });
    }
    for (name, rule) in &layout.former {
        match rule {
            Rule::Removed(_) => attributes.push(optional_text(name)),
            Rule::MovedToStatus => {
                if let Some(address) = Place::root(schema).at(address_path().steps()).block {
                    let addresses = Attribute::block(*name, Nesting::List, address.clone());
                    attributes.push(addresses.into_computed());
                }
            }
            _ => {}
        }
    }
    Block::new(attributes)
}

fn old_attribute(field: &Field, attribute: &Attribute, schema: &Schema) -> Attribute {
    if let Some(names) = former_block(field) {
        let block = Block::new(names.iter().copied().map(optional_text));
        return Attribute::block(field.name, Nesting::List, block);
    }
    let (Some(inner), Some(nested)) = (field.layout(), attribute.nested()) else {
        return attribute.clone();
    };
    let block = old_block(inner, &nested.block, schema);
    // A block that has not changed shares its table of names, which is then quick to compare.
    if block.ty() == nested.block.ty() {
        return attribute.clone();
    }
    attribute.clone().edit_nested(|nested| nested.block = block)
}

fn optional_text(name: &str) -> Attribute {
    Attribute::new(name, Type::String, Usage::Optional)
}

/// The attributes of the block that a map was in version 0.
fn former_block(field: &Field) -> Option<&'static [&'static str]> {
    find_rule!(field, Rule::WasBlock(names) => *names)
}

/// Moves a mark inside a block that becomes a map up to that map, where its old path means nothing.
fn widen_mark(mut layout: &Layout, mark: &mut Path) {
    for (depth, step) in mark.steps().iter().enumerate() {
        let Some(field) = layout.fields.iter().find(|it| Some(it.name) == step.as_name()) else {
            continue;
        };
        if former_block(field).is_some() {
            *mark = mark.steps()[..=depth].into();
            return;
        }
        let Some(inner) = field.layout() else { return };
        layout = inner;
    }
}

/// Turns each `limits` and `requests` block into a map. An unset `""` stays, as in the provider.
fn blocks_to_maps(layout: &Layout, block: &mut Value) {
    for field in &layout.fields {
        let Some(Value::List(items)) = block.get_mut(field.name) else { continue };
        if let Some(inner) = field.layout() {
            for item in items {
                blocks_to_maps(inner, item);
            }
        } else if former_block(field).is_some() {
            let entries = items.iter().take(1).flat_map(Value::entries);
            let set = entries.filter(|(_, value)| !value.is_null());
            let map = Value::map(set.map(|(name, value)| (name, value.clone())));
            block.replace_at(&[field.name.into()], map);
        }
    }
}

/// Names the zeros that provider 1.x stored as numbers, where today's text tells zero from unset.
pub(super) fn name_old_zeros(layout: &Layout, expanded: &mut Expanded) {
    find_old_zeros(layout, &expanded.object, &Path::root(), &mut expanded.ambiguous);
}

fn find_old_zeros(layout: &Layout, object: &Value, path: &Path, found: &mut Vec<Path>) {
    for (name, value) in object.entries() {
        let Some(position) = layout.position(name) else { continue };
        match &layout.fields[position].form {
            Form::Scalar(Scalar::Decimal) if value.is_zero() => found.push(path.join(name)),
            Form::Object(inner) => find_old_zeros(inner, value, &path.join(name), found),
            Form::Objects(inner) => {
                for (step, item) in value.children() {
                    find_old_zeros(inner, item, &path.join(name).join(step), found);
                }
            }
            _ => {}
        }
    }
}

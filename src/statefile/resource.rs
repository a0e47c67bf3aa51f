//! Resources, and the list that finds them and their instances by address.

use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, OnceLock};

use super::{Address, Instance, Members};
use crate::schema::Mode;

/// A `resource` or `data` block, with an instance for each key of its `count` or `for_each`.
#[derive(Clone)]
pub struct Resource<'a> {
    pub(super) address: Address,
    pub(super) members: Members<'a>,
    /// The reference to its provider's configuration, which its instances share.
    pub(super) provider: Option<Arc<str>>,
    pub(super) instances: Roster<Instance<'a>>,
}

impl<'a> Resource<'a> {
    /// A resource with no instance yet. `provider` is a reference, as a state file spells it.
    pub(super) fn new(address: Address, provider: Option<&str>) -> Self {
        let mut members = Members::default();
        if !address.module().is_empty() {
            members.set("module", address.module());
        }
        members.set("mode", if address.mode() == Mode::Data { "data" } else { "managed" });
        members.set("type", address.type_name());
        members.set("name", address.name());
        if let Some(provider) = provider {
            members.set("provider", provider);
        }
        members.set_raw("instances", "[]");
        Self { address, members, provider: provider.map(Arc::from), instances: Roster::default() }
    }

    /// The address, with no instance key.
    pub fn address(&self) -> &Address {
        &self.address
    }

    /// The instances.
    pub fn instances(&self) -> &[Instance<'a>] {
        self.instances.as_slice()
    }

    /// The provider's source address, such as `registry.terraform.io/hashicorp/random`, or its
    /// bare name in files from before Terraform 0.13. [`Instance::provider`] also has the alias.
    pub fn provider(&self) -> Option<String> {
        let of_instances = || self.instances().iter().find_map(Instance::provider);
        let own = self.provider.as_deref().and_then(super::Provider::parse);
        own.or_else(of_instances).map(|provider| provider.source().to_owned())
    }
}

impl fmt::Debug for Resource<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Resource").field(&self.address).field(&self.instances()).finish()
    }
}

/// What a [`Roster`] holds.
pub(super) trait Addressed {
    fn address(&self) -> &Address;
}

impl Addressed for Resource<'_> {
    fn address(&self) -> &Address {
        &self.address
    }
}

/// A list in which finding, adding and removing by address take constant time.
///
/// It is no `IndexMap`, because callers get a slice, and because a damaged file may repeat an
/// address, which must not hide an item.
#[derive(Clone)]
pub(super) struct Roster<T> {
    items: Vec<T>,
    /// Made by the first lookup, since most readers only walk the list.
    positions: OnceLock<HashMap<Address, usize>>,
    /// Each item's rank in the file. Empty while that is its position.
    ranks: Vec<usize>,
    next_rank: usize,
}

impl<T: Addressed> Roster<T> {
    pub(super) fn as_slice(&self) -> &[T] {
        &self.items
    }

    /// Whoever changes an address must then call [`forget_positions`](Self::forget_positions).
    pub(super) fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.items.iter_mut()
    }

    pub(super) fn forget_positions(&mut self) {
        self.positions.take();
    }

    pub(super) fn get(&self, address: &Address) -> Option<&T> {
        self.items.get(self.position(address)?)
    }

    pub(super) fn get_mut(&mut self, address: &Address) -> Option<&mut T> {
        let position = self.position(address)?;
        self.items.get_mut(position)
    }

    /// The item at `address`, which `make` makes if there is none.
    pub(super) fn get_or_push(&mut self, address: &Address, make: impl FnOnce() -> T) -> &mut T {
        let position = self.position(address).unwrap_or(self.items.len());
        if position == self.items.len() {
            self.push(make());
        }
        &mut self.items[position]
    }

    pub(super) fn push(&mut self, item: T) {
        if let Some(positions) = self.positions.get_mut() {
            positions.insert(item.address().clone(), self.items.len());
        }
        if !self.ranks.is_empty() {
            self.ranks.push(self.next_rank);
        }
        self.next_rank += 1;
        // Most resources have one instance, and a `Vec` would start with room for four.
        if self.items.is_empty() {
            self.items.reserve_exact(1);
        }
        self.items.push(item);
    }

    /// Takes an item out, and puts the last one in its place.
    pub(super) fn remove(&mut self, address: &Address) -> Option<T> {
        let position = self.position(address)?;
        if self.ranks.is_empty() {
            self.ranks = (0..self.items.len()).collect();
        }
        self.ranks.swap_remove(position);
        let removed = self.items.swap_remove(position);
        if let Some(positions) = self.positions.get_mut() {
            positions.remove(address);
            if let Some(moved) = self.items.get(position) {
                positions.insert(moved.address().clone(), position);
            }
        }
        Some(removed)
    }

    pub(super) fn retaining(self, keep: impl Fn(&T) -> bool) -> Self {
        self.items.into_iter().filter(keep).collect::<Vec<_>>().into()
    }

    /// The items as the file had them, whatever was removed since.
    pub(super) fn in_file_order(&self) -> Vec<&T> {
        let mut positions: Vec<usize> = (0..self.items.len()).collect();
        positions.sort_by_key(|position| self.ranks.get(*position));
        positions.into_iter().map(|position| &self.items[position]).collect()
    }

    fn position(&self, address: &Address) -> Option<usize> {
        let index = || self.items.iter().map(|item| item.address().clone()).zip(0..).collect();
        self.positions.get_or_init(index).get(address).copied()
    }
}

impl<T> From<Vec<T>> for Roster<T> {
    fn from(items: Vec<T>) -> Self {
        Self { next_rank: items.len(), items, positions: OnceLock::new(), ranks: Vec::new() }
    }
}

impl<T> Default for Roster<T> {
    fn default() -> Self {
        Vec::new().into()
    }
}

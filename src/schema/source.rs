//! Who sets an attribute, and where its value comes from when nobody does.

use crate::Value;

/// Who sets an attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    /// The configuration must.
    Required,
    /// The configuration may.
    Optional,
    /// The configuration may, or else the provider does.
    OptionalComputed,
    /// Only the provider.
    Computed,
}

impl Usage {
    /// Whether the provider may choose the value.
    pub fn is_computed(self) -> bool {
        matches!(self, Self::OptionalComputed | Self::Computed)
    }
}

/// Where an attribute's value comes from when the configuration leaves it out.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Source {
    /// Nowhere: it is unset.
    Unset,
    /// It has this default value.
    Default(Value),
    /// It follows from other attributes, by a rule of the resource's own.
    Derived,
    /// The remote system chooses it on create, and then keeps it.
    Allocated,
    /// The remote system writes it anew with every update.
    Revised,
    /// Others write it, at any time.
    Observed,
}

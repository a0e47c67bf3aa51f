//! Values that are not known until apply.

use super::Number;

/// A value that is not known until apply, and whatever is already known about it.
///
/// Diffs and violations also use this type for a sensitive value that they
/// [withhold](Self::is_withheld). [`Value::is_unknown`](super::Value::is_unknown) is false for that.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Unknown(Repr);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Repr {
    Plain,
    Refined(Box<Refinements>),
    Withheld,
}

/// Limits on what an [`Unknown`] can turn out to be.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Refinements {
    /// It will not be null.
    pub not_null: bool,
    /// The string will start with this.
    pub prefix: Option<String>,
    /// The number's lower bound, and whether the bound itself is allowed.
    pub min: Option<(Number, bool)>,
    /// The number's upper bound, and whether the bound itself is allowed.
    pub max: Option<(Number, bool)>,
    /// The fewest items that the collection will have.
    pub min_len: Option<u64>,
    /// The most items that the collection will have.
    pub max_len: Option<u64>,
}

impl Unknown {
    pub(super) const PLAIN: Self = Self(Repr::Plain);
    pub(crate) const WITHHELD: Self = Self(Repr::Withheld);

    /// What is known about the value, if anything.
    pub fn refinements(&self) -> Option<&Refinements> {
        match &self.0 {
            Repr::Refined(refinements) => Some(refinements),
            _ => None,
        }
    }

    /// Whether this stands for a sensitive value.
    pub fn is_withheld(&self) -> bool {
        self.0 == Repr::Withheld
    }

    pub(super) fn placeholder(&self) -> &'static str {
        if self.is_withheld() { "(sensitive value)" } else { "(known after apply)" }
    }
}

impl From<Refinements> for Unknown {
    fn from(refinements: Refinements) -> Self {
        if refinements == Refinements::default() {
            Self::PLAIN
        } else {
            Self(Repr::Refined(refinements.into()))
        }
    }
}

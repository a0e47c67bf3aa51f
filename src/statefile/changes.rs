//! What a plan does to each instance.

use std::fmt;

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::secrets::{FindSecrets, Secrets};
use super::{Address, Format, Instance, StateFile, untyped};
use crate::plan::{self, Diff};
use crate::schema::{Attribute, Block, Usage};
use crate::{Error, ErrorKind, Path, Result, Schema, State, Type, Value};

/// What applying a plan does to an instance. `Display` and `Serialize` give its name in lower
/// case, such as `create` or `no-op`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Action {
    /// The object stays as it is, though it may be imported or get a new address.
    NoOp,
    /// A new object is made.
    Create,
    /// A data source is read during apply.
    Read,
    /// The object is changed in place.
    Update,
    /// A new object takes the old one's place, before or after that goes.
    Replace,
    /// The object is destroyed.
    Delete,
    /// The object leaves the state, but is not destroyed.
    Forget,
}

/// Why a plan does not cover the whole configuration. An instance that it leaves out may yet change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Partial {
    /// It was made with `-target` or `-exclude`.
    Targeted,
    /// It was made with `-refresh-only`.
    RefreshOnly,
    /// Some changes wait for a later plan.
    Deferred,
}

/// What a plan does to one instance.
///
/// It serializes as this, leaving out the members that do not apply. No value is in it, since a
/// plan can hold secrets that nobody marked; for values, serialize its
/// [diff](crate::tooling::diff).
///
/// | Member | Holds |
/// |---|---|
/// | `address`, `action` | text |
/// | `previous_address` | text, if the instance moves |
/// | `importing` | `true` |
/// | `replace_paths` | the paths that force replacement |
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PlannedChange<'a> {
    /// The address after apply.
    pub address: Address,
    /// What is done.
    pub action: Action,
    /// The instance as it is now, unless it is new.
    pub before: Option<Instance<'a>>,
    /// The instance as it will be, with its unknowns, unless it goes.
    pub after: Option<Instance<'a>>,
    /// The address that it has now, if the plan moves it.
    pub previous_address: Option<Address>,
    /// Whether the plan imports an object that exists.
    pub importing: bool,
    /// The attributes whose change forces replacement.
    pub replace_paths: Vec<Path>,
}

impl<'a> StateFile<'a> {
    /// What a plan does to each instance, those that it leaves alone included. Ask
    /// [`partial`](Self::partial) whether that is all of them. Ephemeral resources are left out,
    /// since they are never stored.
    ///
    /// ```
    /// use k8s_tfstate::statefile::{Action, StateFile};
    ///
    /// let plan = StateFile::parse(r#"{"format_version": "1.2", "resource_changes": [{
    ///     "mode": "managed", "type": "pets_dog", "name": "rex",
    ///     "change": {"actions": ["update"], "before": {"legs": 4}, "after": {"legs": 3}}
    /// }]}"#)?;
    /// let change = &plan.changes()?[0];
    /// assert_eq!(change.action, Action::Update);
    /// assert_eq!(change.after.as_ref().unwrap().read_untyped()?.get_i64("legs")?, Some(3));
    /// # Ok::<(), k8s_tfstate::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`WrongInput`](ErrorKind::WrongInput) if this is a state, and not a plan.
    pub fn changes(&self) -> Result<&[PlannedChange<'a>]> {
        if self.format != Format::ShownPlan {
            let message = "this is a state, not a plan; read the output of `terraform show -json` for a saved plan";
            return Err(Error::new(ErrorKind::WrongInput, message));
        }
        Ok(&self.changes)
    }

    /// Why this plan does not cover the whole configuration. `None` for a whole plan or a state.
    ///
    /// OpenTofu does not record that a plan was targeted, so that shows only if the plan leaves out
    /// an instance that already exists.
    pub fn partial(&self) -> Option<Partial> {
        self.partial
    }
}

impl PlannedChange<'_> {
    /// Whether applying leaves both the object and its place in the state as they are.
    pub fn does_nothing(&self) -> bool {
        self.action == Action::NoOp && !self.importing && self.previous_address.is_none()
    }

    /// How the attributes differ, with no schema needed. It withholds what either side marks, what
    /// `unmarked` finds in either side's attributes, and the copies of those in other attributes.
    pub(crate) fn diff_withholding(&self, unmarked: FindSecrets) -> Result<Diff> {
        let read = |instance: &Instance<'_>| instance.read_withholding(unmarked);
        let before = self.before.as_ref().map(read).transpose()?;
        let after = self.after.as_ref().map(read).transpose()?;
        let sides = || before.iter().chain(&after);

        // Each side's JSON shows other types, so both go under a schema that leaves types open.
        let names = sides().flat_map(|side| side.value().entries().map(|(name, _)| name));
        let open = names.map(|name| Attribute::new(name, Type::Dynamic, Usage::Optional));
        let schema = Schema::new(0, Block::new(open));
        let secrets = Secrets::of(sides());
        let reopen = |side: &Option<State>| {
            let Some(side) = side else {
                return State::new(&schema, Value::Object(Default::default()));
            };
            let state = State::new(&schema, side.value().clone())?;
            Ok(untyped::with_marks_widened(state, &secrets.paths_in(side)))
        };
        Ok(plan::diff(&reopen(&before)?, &reopen(&after)?))
    }
}

impl Serialize for PlannedChange<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("address", &self.address)?;
        map.serialize_entry("action", &self.action)?;
        if let Some(previous) = &self.previous_address {
            map.serialize_entry("previous_address", previous)?;
        }
        if self.importing {
            map.serialize_entry("importing", &true)?;
        }
        if !self.replace_paths.is_empty() {
            map.serialize_entry("replace_paths", &self.replace_paths)?;
        }
        map.end()
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::NoOp => "no-op",
            Self::Create => "create",
            Self::Read => "read",
            Self::Update => "update",
            Self::Replace => "replace",
            Self::Delete => "delete",
            Self::Forget => "forget",
        })
    }
}

impl Serialize for Action {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl fmt::Display for Partial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Targeted => "the plan is partial: it is targeted, and leaves other resources out",
            Self::RefreshOnly => "the plan is partial: it only refreshes, and plans no resource",
            Self::Deferred => "the plan is partial: it defers some changes to a later plan",
        })
    }
}

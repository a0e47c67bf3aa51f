//! The differences between two trees.

use std::{cmp::Ordering, fmt};

use indexmap::IndexSet;
use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::pair_by;
use crate::schema::Place;
use crate::state::Secrets;
use crate::value::Reported;
use crate::{Path, Schema, State, Step, Value};

/// The differences between two states. `Display` renders them like a Terraform plan, and
/// `Serialize` gives a list of each [`Difference`].
#[derive(Clone, PartialEq, Eq)]
pub struct Diff {
    pub(super) schema: Schema,
    pub(crate) differences: Vec<Difference>,
}

/// One value that was added, removed, changed or moved. `Display` gives it as one entry.
///
/// A sensitive value is [withheld](Value::is_withheld) on both sides, even if
/// only one of the states marks it. A mark in one item of a list covers every item, since values
/// move between them.
///
/// # Serialized form
///
/// `{"path", "before", "after", "moved_from"}`, with null for a field that is `None`. Each side is
/// one of these, so that whatever is under `"value"` is real data:
///
/// | Side | Meaning |
/// |---|---|
/// | `{"value": 80}` | The whole value, which may be null |
/// | `{"sensitive": true}` | It is withheld |
/// | `{"unknown": true}` | It is not known until apply |
/// | `{"partial": …, "sensitive_paths": […], "unknown_paths": […]}` | The value with null at each of those paths, which start at the value |
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Difference {
    /// Where the value is now or, if it was removed, where it was.
    pub path: Path,
    /// What it was. `None` if it was added.
    pub before: Option<Value>,
    /// What it is. `None` if it was removed.
    pub after: Option<Value>,
    /// Where it was, if this tells of a list's item changing its order. Both values are then
    /// `None`, and changes within the item are differences of their own.
    pub moved_from: Option<Path>,
}

impl Diff {
    /// Whether the trees are equal.
    pub fn is_empty(&self) -> bool {
        self.differences.is_empty()
    }

    /// The differences, in the order of the tree.
    pub fn differences(&self) -> &[Difference] {
        &self.differences
    }

    /// Withholds whatever either state holds to be sensitive.
    pub(crate) fn masked(mut self, before: &State, after: &State) -> Self {
        if self.is_empty() {
            return self;
        }
        for state in [before, after].into_iter().filter(|state| state.has_secrets()) {
            let secrets = Secrets::in_any_item(state);
            // Several changes inside one sensitive value now read the same.
            let distinct: IndexSet<Difference> =
                self.differences.iter().map(|difference| difference.withheld(&secrets)).collect();
            self.differences = distinct.into_iter().collect();
        }
        self
    }
}

impl Difference {
    fn withheld(&self, secrets: &Secrets<'_>) -> Self {
        let path = secrets.withhold_path(self.path.clone());
        if path != self.path {
            // All that can be told of the inside of a sensitive value is that it changed.
            let side = Some(Value::WITHHELD);
            return Self { path, before: side.clone(), after: side, moved_from: None };
        }
        let withhold = |value| secrets.withhold(&self.path, value).into_owned();
        Self {
            path,
            before: self.before.as_ref().map(withhold),
            after: self.after.as_ref().map(withhold),
            moved_from: self.moved_from.clone(),
        }
    }
}

impl Serialize for Diff {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.differences.serialize(serializer)
    }
}

impl Serialize for Difference {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Difference", 4)?;
        fields.serialize_field("path", &self.path)?;
        fields.serialize_field("before", &self.before.as_ref().map(Reported))?;
        fields.serialize_field("after", &self.after.as_ref().map(Reported))?;
        fields.serialize_field("moved_from", &self.moved_from)?;
        fields.end()
    }
}

impl fmt::Debug for Diff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.differences.fmt(f)
    }
}

/// Compares two states. Sets compare by value, and lists by position unless the schema gives
/// their items an [identity](crate::schema::Nested::identity), as it does for ports.
///
/// ```
/// use k8s_tfstate::{State, plan::diff, service::Shape};
///
/// let mut before = State::null(Shape::Complete.schema());
/// before.set("spec.type", "ClusterIP")?;
/// let mut after = before.clone();
/// after.set("spec.type", "NodePort")?;
///
/// let changes = diff(&before, &after);
/// assert_eq!(changes.differences()[0].to_string(), r#"~ spec[0].type = "ClusterIP" -> "NodePort""#);
/// # Ok::<(), k8s_tfstate::Error>(())
/// ```
pub fn diff(before: &State, after: &State) -> Diff {
    unmasked_diff(before, after).masked(before, after)
}

/// Must be [masked](Diff::masked) before it leaves the crate.
pub(crate) fn unmasked_diff(before: &State, after: &State) -> Diff {
    let mut differ = Differ::default();
    differ.visit(Some(before.value()), Some(after.value()), Place::root(after.schema()));
    Diff { schema: after.schema().clone(), differences: differ.found }
}

#[derive(Default)]
struct Differ {
    /// Where the walk is in each tree. They part when an item has changed its index.
    paths: [Path; 2],
    found: Vec<Difference>,
}

impl Differ {
    fn enter(
        &mut self,
        steps: [Step; 2],
        before: Option<&Value>,
        after: Option<&Value>,
        parent: Place<'_>,
    ) {
        if before != after {
            let place = parent.child(&steps[1]);
            self.paths.iter_mut().zip(steps).for_each(|(path, step)| path.push(step));
            self.visit(before, after, place);
            self.paths.iter_mut().for_each(Path::pop);
        }
    }

    fn visit(&mut self, before: Option<&Value>, after: Option<&Value>, place: Place<'_>) {
        let count = self.found.len();
        if let (Some(old), Some(new)) = (before, after) {
            match (old.concrete(), new.concrete()) {
                (Value::Object(_), Value::Object(_))
                | (Value::Map(_) | Value::Null, Value::Map(_) | Value::Null) => {
                    self.entries(old, new, place);
                }
                (Value::Set(_) | Value::Null, Value::Set(_) | Value::Null) => {
                    self.members(old.items(), new.items(), place)
                }
                (Value::List(old), Value::List(new)) | (Value::Tuple(old), Value::Tuple(new)) => {
                    self.items(old, new, place)
                }
                _ => {}
            }
        }
        // Nothing inside differs for primitives, for null against empty, or if only types do.
        if self.found.len() == count && before != after {
            let path = self.paths[usize::from(after.is_some())].clone();
            let (before, after) = (before.cloned(), after.cloned());
            self.found.push(Difference { path, before, after, moved_from: None });
        }
    }

    fn entries(&mut self, old: &Value, new: &Value, place: Place<'_>) {
        for (before, after) in
            merge(old.entries(), new.entries(), |left, right| left.0.cmp(right.0))
        {
            let (before_value, after_value) =
                (before.map(|entry| entry.1), after.map(|entry| entry.1));
            if let Some((name, _)) = before.or(after).filter(|_| before_value != after_value) {
                self.enter([name.into(), name.into()], before_value, after_value, place);
            }
        }
    }

    fn members(&mut self, old: &[Value], new: &[Value], place: Place<'_>) {
        for (before, after) in
            merge(old.iter().enumerate(), new.iter().enumerate(), |left, right| left.1.cmp(right.1))
        {
            if let Some((i, _)) = before.xor(after) {
                self.enter(
                    [Step::Member(i), Step::Member(i)],
                    before.map(|item| item.1),
                    after.map(|item| item.1),
                    place,
                );
            }
        }
    }

    fn items(&mut self, old: &[Value], new: &[Value], place: Place<'_>) {
        let identity = place
            .attribute
            .and_then(|attribute| attribute.nested())
            .map_or(&[][..], |nested| nested.identity);
        let mut pairs: Vec<_> =
            (0..new.len()).map(|i| (identity.is_empty() && i < old.len()).then_some(i)).collect();
        for names in identity {
            pair_by(old, new, &mut pairs, |item| {
                names.iter().map(|name| item.field(name)).collect::<Vec<_>>()
            });
        }
        let mut kept = vec![false; old.len()];
        pairs.iter().flatten().for_each(|i| kept[*i] = true);
        for i in (0..old.len()).filter(|i| !kept[*i]) {
            self.enter([i.into(), i.into()], Some(&old[i]), None, place);
        }
        // Items that only shift, because of another's coming or going, have not moved.
        let reordered = !pairs.iter().flatten().is_sorted();
        for (j, (pair, item)) in pairs.into_iter().zip(new).enumerate() {
            if let Some(i) = pair.filter(|i| reordered && *i != j) {
                let (path, moved_from) = (self.paths[1].join(j), Some(self.paths[0].join(i)));
                self.found.push(Difference { path, before: None, after: None, moved_from });
            }
            self.enter(
                [pair.unwrap_or(j).into(), j.into()],
                pair.map(|i| &old[i]),
                Some(item),
                place,
            );
        }
    }
}

/// Walks two sorted sequences together, pairing their equal items.
fn merge<T>(
    left: impl Iterator<Item = T>,
    right: impl Iterator<Item = T>,
    compare: impl Fn(&T, &T) -> Ordering,
) -> impl Iterator<Item = (Option<T>, Option<T>)> {
    let (mut left, mut right) = (left.peekable(), right.peekable());
    std::iter::from_fn(move || {
        let order = match (left.peek(), right.peek()) {
            (Some(left), Some(right)) => compare(left, right),
            (Some(_), None) => Ordering::Less,
            (None, Some(_)) => Ordering::Greater,
            (None, None) => return None,
        };
        Some((left.next_if(|_| order.is_le()), right.next_if(|_| order.is_ge())))
    })
}

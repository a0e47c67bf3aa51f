//! Saying why a lookup failed, and what to write instead.

use super::State;
use super::key::Key;
use crate::schema::Place;
use crate::{Error, ErrorKind, Path, Step, Type, Value};

/// Why a step cannot be taken.
#[derive(Clone, Copy)]
pub(super) enum Fault {
    NoSuchAttribute,
    /// A name was applied to a list.
    NeedsIndex,
    /// An index was applied to a set.
    SetIndex,
    /// The value has no children at all.
    Primitive,
    /// `.#` or `.%` was applied to the wrong kind of value.
    NotCountable,
    /// The path goes on after a count.
    AfterCount,
    Null,
    /// The collection lacks that item or key.
    Absent,
    /// A block that should hold one item holds more.
    Several,
}

impl Fault {
    pub(super) fn kind(self) -> ErrorKind {
        match self {
            Self::NoSuchAttribute => ErrorKind::NoSuchAttribute,
            Self::Null | Self::Absent => ErrorKind::Missing,
            _ => ErrorKind::Type,
        }
    }
}

/// A step that could not be taken from `value`.
pub(super) struct Failure<'v> {
    pub(super) fault: Fault,
    pub(super) value: &'v Value,
    pub(super) place: Place<'v>,
    /// How many steps were left, the failing one included.
    pub(super) remaining: usize,
}

impl Failure<'_> {
    /// The error for this failure. `path` is what the caller wrote, and `trail` is the strict path
    /// to the value at which the walk stopped.
    pub(super) fn explain(self, state: &State, path: &Path, trail: Path) -> Error {
        let (taken, rest) = path.steps().split_at(path.steps().len() - self.remaining);
        let kind = self.fault.kind();
        // A hint would give away the value's keys, length or type, so a sensitive one gets none.
        if state.is_sensitive(&trail) {
            let message = "the path leads nowhere in this sensitive value";
            return state.withhold_error(Error::new(kind, message).at(trail));
        }
        let hint = Hint { failure: self, state, written: taken.into(), rest, trail };
        Error::new(kind, hint.message()).at(hint.blamed_path())
    }
}

/// A failure, with all that is needed to put it into words.
struct Hint<'a> {
    failure: Failure<'a>,
    state: &'a State,
    /// The steps that were taken, as the caller wrote them.
    written: Path,
    /// The failing step, and those after it.
    rest: &'a [Step],
    /// The steps that were taken, in their strict form.
    trail: Path,
}

impl Hint<'_> {
    /// The path of what is not there, or else of the value that cannot be entered.
    fn blamed_path(&self) -> Path {
        let step = match (self.failure.fault, self.failure.place.ty, &self.rest[0]) {
            (Fault::NoSuchAttribute, _, step) => step.clone(),
            (Fault::Absent, Type::Map(item), _) => {
                Key::new(self.rest, item.is_primitive()).to_step()
            }
            (Fault::Absent, _, Step::Member(index)) => Step::Index(*index),
            (Fault::Absent, _, step) => Step::Index(step.as_index().unwrap_or(0)),
            _ => return self.trail.clone(),
        };
        self.trail.join(step)
    }

    fn message(&self) -> String {
        let what = self.failure.place.ty.describe();
        match self.failure.fault {
            Fault::NoSuchAttribute => format!("no such attribute; {}", self.other_attribute()),
            Fault::NeedsIndex => self.needs_index(),
            Fault::SetIndex => {
                let all = self.offer(Step::Splat, &self.rest[1..]);
                let one = self.offer(Step::Member(0), &self.rest[1..]);
                format!(
                    "a set has no indexes; write `{all}` for all members, or `{one}` for the first"
                )
            }
            Fault::Primitive => format!("this is {what}, which has no attributes or items"),
            Fault::NotCountable => {
                format!("this is {what}; `.#` counts a list or set, and `.%` a map")
            }
            Fault::AfterCount => "a count must be the last step".into(),
            Fault::Null => "this is null, so there is nothing in it".into(),
            Fault::Several => {
                let count = self.failure.value.items().len();
                let one = self.offer(Step::Index(0), self.rest);
                format!("expected one item, found {count}; choose one, as in `{one}`")
            }
            Fault::Absent => match self.failure.place.ty {
                Type::Map(item) => self.absent_key(item),
                _ => self.absent_item(),
            },
        }
    }

    fn needs_index(&self) -> String {
        let is_number = |name: &str| name.parse::<f64>().is_ok_and(f64::is_finite);
        if self.rest[0].as_name().is_some_and(is_number) {
            return "an index is a whole number, counted from 0".into();
        }
        let place = self.failure.place;
        let what = place.ty.describe();
        let first = if matches!(place.ty, Type::Set(_)) { Step::Member(0) } else { Step::Index(0) };
        let one = self.offer(first, self.rest);
        if place.holds_one() {
            return format!("this is {what} of one item; write `{one}`");
        }
        let all = self.offer(Step::Splat, self.rest);
        format!(
            "this is {what}, so it needs an index; write `{one}` for the first item, or `{all}` for all"
        )
    }

    fn absent_key(&self, item: &Type) -> String {
        let step = Key::new(self.rest, item.is_primitive()).to_step();
        let wanted = step.as_name().unwrap_or_default();
        match nearest(wanted, self.failure.value.entries().map(|(key, _)| key)) {
            Some(near) if near == wanted => format!("a key with dots needs quotes: [{near:?}]"),
            Some(near) => format!("the map has no such key; did you mean {near:?}?"),
            None => "the map has no such key".into(),
        }
    }

    fn absent_item(&self) -> String {
        // After a splat, any other value counts as a list of itself.
        match self.failure.value.as_slice().map_or(1, <[_]>::len) {
            0 => "the list is empty".into(),
            1 => "the list has only 1 item".into(),
            count => format!("the list has only {count} items"),
        }
    }

    /// What the caller may have meant by an attribute that the object lacks.
    fn other_attribute(&self) -> String {
        let place = self.failure.place;
        let below = &self.rest[1..];
        let Some(name) = self.rest[0].as_name() else {
            return format!(
                "this is an object, not a list, so write `{}`",
                self.written.concat(below)
            );
        };
        if let Some(removed) = self.state.schema.removal(&self.trail.join(name)) {
            return removed.explain(below);
        }
        let mut attributes = place.block.into_iter().flat_map(|block| block.attributes());
        if let Some(attribute) = attributes.find(|attribute| attribute.api_name == Some(name)) {
            return format!(
                "that is the API's name, so write `{}`",
                self.offer(attribute.name(), below)
            );
        }
        let names: Vec<&str> = match place.ty {
            Type::Object(object) => object.iter().map(|(name, _)| name).collect(),
            _ => Vec::new(),
        };
        match nearest(name, names.iter().copied()) {
            Some(near) => format!("did you mean `{}`?", self.offer(near, below)),
            None => format!("this object has: {}", names.join(", ")),
        }
    }

    /// A path to suggest: what the caller wrote so far, then `step`, then `rest`. It stops where
    /// the schema no longer has `rest`, so that the suggestion always works.
    fn offer(&self, step: impl Into<Step>, rest: &[Step]) -> Path {
        let start = self.written.join(step);
        let mut candidates = (1..=rest.len()).rev().map(|length| start.concat(&rest[..length]));
        candidates.find(|path| self.state.fits(path)).unwrap_or(start)
    }
}

/// The candidate that `word` is most likely a slip for, if any is close.
pub(crate) fn nearest<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    // Comparing two words takes quadratic time, so very long keys are never suggested.
    const LONGEST: usize = 512;

    let fold = |text: &str| text.to_lowercase().replace('_', "");
    let word = fold(word);
    let most_edits = (word.len() / 3).clamp(1, 3);
    let mut close = Vec::new();
    for candidate in candidates {
        let folded = fold(candidate);
        if folded.len() > LONGEST || folded.len().abs_diff(word.len()) > most_edits {
            continue;
        }
        let edits = strsim::osa_distance(&word, &folded);
        if edits <= most_edits {
            close.push((edits, candidate));
        }
    }
    close.into_iter().min().map(|(_, candidate)| candidate)
}

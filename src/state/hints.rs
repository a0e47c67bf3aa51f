//! Saying why a lookup failed, and what to write instead.

use super::State;
use super::key::Key;
use crate::schema::Place;
use crate::{Error, ErrorKind, Path, Step, Type, Value};

#[derive(Clone, Copy)]
pub(super) enum Fault {
    NoSuchAttribute,
    NeedsIndex,
    SetIndex,
    Primitive,
    NotCountable,
    AfterCount,
    Null,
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
    /// `trail` is the strict path to the value, and `path` what the caller wrote.
    #[cold]
    pub(super) fn explain(self, state: &State, path: &Path, trail: Path) -> Error {
        let (taken, rest) = path.steps().split_at(path.steps().len() - self.remaining);
        let written = Path::from(taken);
        let offer = |step: Step, rest| workable(state, written.join(step), rest);
        let what = self.place.ty.describe();
        let secret = state.is_sensitive(&trail);

        let (kind, at, message) = match self.fault {
            Fault::NoSuchAttribute => {
                let hint = if secret && self.place.block.is_none() {
                    None
                } else {
                    self.attribute_hint(state, &written, &trail, rest)
                };
                let message = hint.map_or("no such attribute".into(), |hint| {
                    format!("no such attribute; {hint}")
                });
                (ErrorKind::NoSuchAttribute, trail.join(rest[0].clone()), message)
            }
            Fault::NeedsIndex
                if rest[0]
                    .as_name()
                    .is_some_and(|name| name.parse::<f64>().is_ok_and(f64::is_finite)) =>
            {
                (ErrorKind::Type, trail, "an index is a whole number, counted from 0".into())
            }
            Fault::NeedsIndex | Fault::SetIndex => {
                let rest = if matches!(self.fault, Fault::SetIndex) { &rest[1..] } else { rest };
                let first = if matches!(self.place.ty, Type::Set(_)) {
                    Step::Member(0)
                } else {
                    Step::Index(0)
                };
                let (one, all) = (offer(first, rest), offer(Step::Splat, rest));
                let message = match self.fault {
                    Fault::SetIndex => format!(
                        "a set has no indexes; write `{all}` for all members, or `{one}` for the first"
                    ),
                    _ if self.place.holds_one() => {
                        format!("this is {what} of one item; write `{one}`")
                    }
                    _ => format!(
                        "this is {what}, so it needs an index; write `{one}` for the first item, or `{all}` for all"
                    ),
                };
                (ErrorKind::Type, trail, message)
            }
            Fault::Primitive => (
                ErrorKind::Type,
                trail,
                format!("this is {what}, which has no attributes or items"),
            ),
            Fault::NotCountable => (
                ErrorKind::Type,
                trail,
                format!("this is {what}; `.#` counts a list or set, and `.%` a map"),
            ),
            Fault::AfterCount => (ErrorKind::Type, trail, "a count must be the last step".into()),
            Fault::Null => {
                (ErrorKind::Missing, trail, "this is null, so there is nothing in it".into())
            }
            Fault::Several => {
                let count = self.value.items().len();
                let one = offer(Step::Index(0), rest);
                (
                    ErrorKind::Type,
                    trail,
                    format!("expected one item, found {count}; choose one, as in `{one}`"),
                )
            }
            Fault::Absent => {
                let (step, message) = self.absence(rest, secret);
                (ErrorKind::Missing, trail.join(step), message)
            }
        };
        Error::new(kind, message).at(at)
    }

    fn absence(&self, rest: &[Step], secret: bool) -> (Step, String) {
        if let Type::Map(item) = self.place.ty {
            let key = Key::new(rest, item.is_primitive()).to_step();
            let keys = self.value.entries().map(|(key, _)| key).filter(|_| !secret);
            let message = match nearest(key.as_name().unwrap_or_default(), keys) {
                Some(near) if Some(near) == key.as_name() => {
                    format!("a key with dots needs quotes: [{near:?}]")
                }
                Some(near) => format!("the map has no such key; did you mean {near:?}?"),
                None => "the map has no such key".into(),
            };
            return (key, message);
        }
        let index =
            if let Step::Member(index) = rest[0] { Some(index) } else { rest[0].as_index() };
        let message = match self.value.as_slice().map_or(1, <[_]>::len) {
            _ if secret => "the list has no such item".into(),
            0 => "the list is empty".into(),
            1 => "the list has only 1 item".into(),
            count => format!("the list has only {count} items"),
        };
        (Step::Index(index.unwrap_or(0)), message)
    }

    fn attribute_hint(
        &self,
        state: &State,
        written: &Path,
        trail: &Path,
        rest: &[Step],
    ) -> Option<String> {
        let (Type::Object(object), [step, below @ ..]) = (self.place.ty, rest) else { return None };
        let Some(name) = step.as_name() else {
            return Some(format!(
                "this is an object, not a list, so write `{}`",
                written.concat(below)
            ));
        };
        if let Some(removed) = state.schema.removal(&trail.join(name)) {
            return Some(removed.explain(below));
        }
        let offer = |name: &str| workable(state, written.join(name), below);
        let mut attributes = self.place.block.into_iter().flat_map(|block| block.attributes());
        if let Some(attribute) = attributes.find(|attribute| attribute.api_name == Some(name)) {
            return Some(format!("that is the API's name, so write `{}`", offer(attribute.name())));
        }
        let names = || object.iter().map(|(name, _)| name);
        Some(match nearest(name, names()) {
            Some(near) => format!("did you mean `{}`?", offer(near)),
            None => format!("this object has: {}", names().collect::<Vec<_>>().join(", ")),
        })
    }
}

/// `start` and as much of `rest` as the schema has, so that a fix on offer always works.
fn workable(state: &State, start: Path, rest: &[Step]) -> Path {
    let mut candidates = (1..=rest.len()).rev().map(|length| start.concat(&rest[..length]));
    candidates.find(|path| state.fits(path)).unwrap_or(start)
}

/// The candidate that `word` is most likely a slip for, if any is close.
pub(crate) fn nearest<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let fold = |text: &str| text.to_lowercase().replace('_', "");
    let word = fold(word);
    let limit = (word.len() / 3).clamp(1, 3);
    let plausible = candidates.into_iter().map(|candidate| (fold(candidate), candidate));
    plausible
        .filter(|(folded, _)| folded.len().abs_diff(word.len()) <= limit && folded.len() <= 512)
        .map(|(folded, candidate)| (strsim::osa_distance(&word, &folded), candidate))
        .filter(|(distance, _)| *distance <= limit)
        .min()
        .map(|(_, candidate)| candidate)
}

//! Flatmap to trees. The entries are sorted, so those of one value are always a range.

use std::ops::Range;

use super::{Flatmap, UNKNOWN};
use crate::value::ObjectType;
use crate::{Error, ErrorKind, Path, Result, Step, Type, Value};

/// How many values the counts in one flatmap may call for without an entry to show for them.
const MAX_PADDING: usize = 1024;

/// The tree, and the paths of the entries that the type has no place for.
pub(crate) fn read(flatmap: &Flatmap, ty: &Type) -> Result<(Value, Vec<Path>)> {
    let mut reader = Reader { flatmap, strays: Vec::new(), padding: 0 };
    let value = reader.container(ty, Group { entries: 0..flatmap.entries.len(), prefix: 0 })?;
    Ok((value, reader.strays))
}

/// Entries whose keys agree in their first `prefix` bytes, which end with a dot.
#[derive(Clone)]
struct Group {
    entries: Range<usize>,
    prefix: usize,
}

/// One segment of the keys in a group: a key's last, or the start of a smaller group.
struct Child<'a> {
    segment: &'a str,
    leaf: Option<&'a str>,
    group: Group,
}

struct Reader<'a> {
    flatmap: &'a Flatmap,
    strays: Vec<Path>,
    padding: usize,
}

impl<'a> Reader<'a> {
    fn entry(&self, index: usize) -> (&'a str, &'a str) {
        let entry = &self.flatmap.entries[index];
        (self.flatmap.key(entry), self.flatmap.value(entry))
    }

    /// Takes the next child off the front of `group`. If `whole`, dots do not split its key.
    fn next_child(&self, group: &mut Group, whole: bool) -> Option<Child<'a>> {
        let first = group.entries.next()?;
        let (key, value) = self.entry(first);
        let rest = &key[group.prefix..];
        let dot = if whole { None } else { rest.bytes().position(|byte| byte == b'.') };
        let segment = &rest[..dot.unwrap_or(rest.len())];
        let prefix = group.prefix + segment.len() + 1;
        if dot.is_some() {
            let start = &key.as_bytes()[group.prefix..prefix];
            let belongs = |index| self.entry(index).0.as_bytes()[group.prefix..].starts_with(start);
            group.entries.start =
                group.entries.clone().find(|index| !belongs(*index)).unwrap_or(group.entries.end);
        }
        Some(Child {
            segment,
            leaf: dot.is_none().then_some(value),
            group: Group { entries: first..group.entries.start, prefix },
        })
    }

    /// The value of `child`, or `None` if it is of the wrong shape for `ty`.
    fn child(&mut self, ty: &Type, child: &Child<'a>) -> Result<Option<Value>> {
        match child.leaf {
            Some(UNKNOWN) => Ok(Some(Value::UNKNOWN)),
            Some("") if matches!(ty, Type::Bool | Type::Number) => Ok(Some(Value::Null)),
            Some(text) if ty.is_primitive() => ty.parse_primitive(text).map(Some),
            None if !ty.is_primitive() && *ty != Type::Dynamic => {
                self.container(ty, child.group.clone()).map(Some)
            }
            _ => {
                self.stray(&child.group);
                Ok(None)
            }
        }
    }

    fn container(&mut self, ty: &Type, mut group: Group) -> Result<Value> {
        let count_key = match ty {
            Type::Object(object) => return self.object(object, group),
            Type::Map(_) => "%",
            _ => "#",
        };
        let is_count = |index: &usize| &self.entry(*index).0[group.prefix..] == count_key;
        let count = match group.entries.clone().find(is_count).map(|index| self.entry(index).1) {
            // Terraform takes a collection without its count for null.
            None => {
                self.stray(&group);
                return Ok(Value::Null);
            }
            Some(UNKNOWN) => return Ok(Value::UNKNOWN),
            Some(count) => count,
        };

        let mut items = Vec::new();
        let whole_keys = matches!(ty, Type::Map(item) if item.is_primitive());
        while let Some(child) = self.next_child(&mut group, whole_keys) {
            if child.segment != count_key || child.leaf.is_none() {
                items.push(child);
            }
        }
        let count = || {
            count
                .parse()
                .map_err(|_| Error::new(ErrorKind::Syntax, "the count is not a whole number"))
        };
        match ty {
            Type::Map(item) => self.map(item, &items),
            Type::Set(member) => self.set(member, &items, count()?),
            _ => self.list(ty, &items, count()?),
        }
    }

    fn object(&mut self, ty: &ObjectType, mut group: Group) -> Result<Value> {
        let (mut values, mut next) = (ty.nulls(), 0);
        while let Some(child) = self.next_child(&mut group, false) {
            let Some(index) = ty.position_from(next, child.segment.as_bytes()) else {
                // The plugin SDK writes a count for objects too.
                if child.segment != "%" {
                    self.stray(&child.group);
                }
                continue;
            };
            next = index + 1;
            if let Some(value) = self
                .child(&ty.types()[index], &child)
                .map_err(|error| error.within(child.segment))?
                && !values[index].is_unknown()
            {
                values[index] = value;
            }
        }
        Ok(ty.instantiate(values))
    }

    fn map(&mut self, ty: &Type, children: &[Child<'a>]) -> Result<Value> {
        let mut entries = Vec::with_capacity(children.len());
        for child in children {
            let value = self.child(ty, child).map_err(|error| error.within(child.segment))?;
            entries.extend(value.map(|value| (child.segment.into(), value)));
        }
        Ok(Value::Map(entries.into_iter().collect()))
    }

    /// Every distinct segment is a member, whatever its hash and whatever the count says.
    fn set(&mut self, ty: &Type, children: &[Child<'a>], count: usize) -> Result<Value> {
        let mut members = Vec::with_capacity(children.len());
        for (i, child) in children.iter().enumerate() {
            members.extend(self.child(ty, child).map_err(|error| error.within(Step::Member(i)))?);
        }
        if children.is_empty() && count == 1 {
            members.push(self.pad(ty)?);
        }
        Ok(Value::Set(members.into()))
    }

    fn list(&mut self, ty: &Type, children: &[Child<'a>], count: usize) -> Result<Value> {
        ty.check_length(count)?;
        if count.saturating_sub(children.len()) > MAX_PADDING {
            return Err(too_much_padding());
        }
        let item_type = |index| ty.item(index).unwrap_or(&Type::Dynamic);
        let mut items = vec![None; count];
        for child in children {
            let canonical = child.segment == "0" || !child.segment.starts_with(['0', '+']);
            match child.segment.parse::<usize>() {
                Ok(index) if index < count && canonical => {
                    items[index] = self
                        .child(item_type(index), child)
                        .map_err(|error| error.within(index))?
                        .or(items[index].take());
                }
                _ => self.stray(&child.group),
            }
        }
        let items = items
            .into_iter()
            .enumerate()
            .map(|(i, item)| item.map_or_else(|| self.pad(item_type(i)), Ok));
        Ok(ty.sequence(items.collect::<Result<_>>()?))
    }

    /// An item that is counted but has no entry.
    fn pad(&mut self, ty: &Type) -> Result<Value> {
        self.padding += 1;
        match ty {
            _ if self.padding > MAX_PADDING => Err(too_much_padding()),
            Type::Object(object) => Ok(object.instantiate(object.nulls())),
            _ => Ok(Value::Null),
        }
    }

    fn stray(&mut self, group: &Group) {
        let key = &self.entry(group.entries.start).0[..group.prefix - 1];
        let step = |segment: &str| segment.parse().map_or_else(|_| segment.into(), Step::Index);
        self.strays.push(key.split('.').map(step).collect());
    }
}

fn too_much_padding() -> Error {
    Error::new(
        ErrorKind::Limit,
        format!("the counts promise more than {MAX_PADDING} items that have no entry"),
    )
}

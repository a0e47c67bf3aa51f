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

/// The entries of a group whose keys have the same next segment.
///
/// In the group `rule.`, the key `rule.#` is a child by itself, and `rule.0.from` and `rule.0.to`
/// together are the child `0`.
struct Child<'a> {
    segment: &'a str,
    /// The entry's value, if its key ends with this segment.
    leaf: Option<&'a str>,
    group: Group,
}

struct Reader<'a> {
    flatmap: &'a Flatmap,
    /// The paths of the entries that were left out of the tree.
    strays: Vec<Path>,
    /// How many items were counted but had no entry.
    padding: usize,
}

impl<'a> Reader<'a> {
    fn entry(&self, index: usize) -> (&'a str, &'a str) {
        let entry = &self.flatmap.entries[index];
        (self.flatmap.key(entry), self.flatmap.value(entry))
    }

    /// Takes the next child off the front of `group`. If `whole`, the rest of the key is one
    /// segment, dots and all.
    fn next_child(&self, group: &mut Group, whole: bool) -> Option<Child<'a>> {
        let first = group.entries.next()?;
        let (key, value) = self.entry(first);
        let rest = &key[group.prefix..];
        let dot = if whole { None } else { rest.bytes().position(|byte| byte == b'.') };
        let segment = &rest[..dot.unwrap_or(rest.len())];
        let prefix = group.prefix + segment.len() + 1;
        if dot.is_some() {
            // The later keys that go on with the same segment and a dot belong to this child too.
            let start = &key.as_bytes()[group.prefix..prefix];
            let belongs = |index| self.entry(index).0.as_bytes()[group.prefix..].starts_with(start);
            let first_other = group.entries.clone().find(|index| !belongs(*index));
            group.entries.start = first_other.unwrap_or(group.entries.end);
        }
        Some(Child {
            segment,
            leaf: dot.is_none().then_some(value),
            group: Group { entries: first..group.entries.start, prefix },
        })
    }

    /// The value of `child`. If it is of the wrong shape for `ty`, it is a stray and has none.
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
        let mut entries = group.entries.clone().map(|index| self.entry(index));
        let count_entry = entries.find(|(key, _)| &key[group.prefix..] == count_key);
        let Some((_, count)) = count_entry else {
            // Terraform takes a collection without its count for null.
            self.stray(&group);
            return Ok(Value::Null);
        };
        if count == UNKNOWN {
            return Ok(Value::UNKNOWN);
        }

        let mut items = Vec::new();
        // Nothing can follow a primitive, so in a map of them every dot belongs to the key.
        let whole_keys = matches!(ty, Type::Map(item) if item.is_primitive());
        while let Some(child) = self.next_child(&mut group, whole_keys) {
            let is_count = child.segment == count_key && child.leaf.is_some();
            if !is_count {
                items.push(child);
            }
        }
        match ty {
            // Terraform ignores what the count of a map says.
            Type::Map(item) => self.map(item, &items),
            Type::Set(member) => self.set(member, &items, parse_count(count)?),
            _ => self.list(ty, &items, parse_count(count)?),
        }
    }

    fn object(&mut self, ty: &ObjectType, mut group: Group) -> Result<Value> {
        let mut values = ty.nulls();
        let mut next = 0;
        while let Some(child) = self.next_child(&mut group, false) {
            let Some(index) = ty.position_from(next, child.segment.as_bytes()) else {
                // The plugin SDK writes a count for objects too.
                if child.segment != "%" {
                    self.stray(&child.group);
                }
                continue;
            };
            next = index + 1;
            let value = self.child(&ty.types()[index], &child);
            // An unknown at a collection's own key comes first, and outweighs its other entries.
            if let Some(value) = value.map_err(|error| error.within(child.segment))?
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
            if let Some(value) = value {
                entries.push((child.segment.into(), value));
            }
        }
        Ok(Value::Map(entries.into_iter().collect()))
    }

    /// Every distinct segment is a member, whatever its hash and whatever the count says.
    fn set(&mut self, ty: &Type, children: &[Child<'a>], count: usize) -> Result<Value> {
        let mut members = Vec::with_capacity(children.len());
        for (i, child) in children.iter().enumerate() {
            let member = self.child(ty, child).map_err(|error| error.within(Step::Member(i)))?;
            if let Some(member) = member {
                members.push(member);
            }
        }
        // Terraform gives a set with a count of 1 and no entries one empty member.
        if children.is_empty() && count == 1 {
            members.push(self.pad(ty)?);
        }
        Ok(Value::Set(members.into()))
    }

    /// The count rules: entries past it are strays, and items that have no entry are padded.
    fn list(&mut self, ty: &Type, children: &[Child<'a>], count: usize) -> Result<Value> {
        ty.check_length(count)?;
        if count.saturating_sub(children.len()) > MAX_PADDING {
            return Err(too_much_padding());
        }
        let item_type = |index| ty.item(index).unwrap_or(&Type::Dynamic);
        let mut found = vec![None; count];
        for child in children {
            let Some(index) = list_index(child.segment).filter(|index| *index < count) else {
                self.stray(&child.group);
                continue;
            };
            let item = self.child(item_type(index), child).map_err(|error| error.within(index))?;
            if item.is_some() {
                found[index] = item;
            }
        }
        let mut items = Vec::with_capacity(count);
        for (index, item) in found.into_iter().enumerate() {
            items.push(match item {
                Some(item) => item,
                None => self.pad(item_type(index))?,
            });
        }
        Ok(ty.sequence(items))
    }

    /// An item that is counted but has no entry.
    fn pad(&mut self, ty: &Type) -> Result<Value> {
        self.padding += 1;
        if self.padding > MAX_PADDING {
            return Err(too_much_padding());
        }
        match ty {
            Type::Object(object) => Ok(object.instantiate(object.nulls())),
            _ => Ok(Value::Null),
        }
    }

    /// Notes that the entries of `group` are left out of the tree.
    fn stray(&mut self, group: &Group) {
        let (first_key, _) = self.entry(group.entries.start);
        let shared = &first_key[..group.prefix - 1];
        let step = |segment: &str| segment.parse().map_or_else(|_| segment.into(), Step::Index);
        self.strays.push(shared.split('.').map(step).collect());
    }
}

fn parse_count(count: &str) -> Result<usize> {
    count.parse().map_err(|_| Error::new(ErrorKind::Syntax, "the count is not a whole number"))
}

/// The index that `segment` names. Only the usual spelling does, so `01` and `+1` name none.
fn list_index(segment: &str) -> Option<usize> {
    let is_usual = segment == "0" || !segment.starts_with(['0', '+']);
    if is_usual { segment.parse().ok() } else { None }
}

fn too_much_padding() -> Error {
    Error::new(
        ErrorKind::Limit,
        format!("the counts promise more than {MAX_PADDING} items that have no entry"),
    )
}

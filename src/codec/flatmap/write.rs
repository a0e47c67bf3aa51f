//! Trees to flatmap.

use std::collections::HashSet;

use super::{Flatmap, SetHash, UNKNOWN};
use crate::schema::Place;
use crate::value::Text;
use crate::{Error, ErrorKind, Result, State, Step, Type, Value};

/// Writes a state, with sensitive values in the clear. Set members whose hashes collide get
/// keys of their own, so none is lost.
///
/// # Errors
///
/// If the form cannot express a value: a dynamic value, an infinity, a null object in a list, a
/// null or an object of nulls in a map or beside other members of a set, the key `%`, a dotted
/// key in a map of collections, or the very text that stands for unknown.
pub fn encode(state: &State, hash: SetHash) -> Result<Flatmap> {
    let flatmap = Flatmap { text: String::with_capacity(2048), entries: Vec::with_capacity(40) };
    let mut writer = Writer { flatmap, key: String::with_capacity(96), hash };
    if !matches!(state.value(), Value::Object(_)) {
        return Err(state.value().unexpected("an object"));
    }
    writer
        .children(state.value(), Place::root(state.schema()))
        .map_err(|error| state.withhold_error(error))?;
    Ok(writer.flatmap.sorted())
}

struct Writer {
    flatmap: Flatmap,
    /// The key so far.
    key: String,
    hash: SetHash,
}

impl Writer {
    /// Writes `value` under one more segment, and tells whether that made any entry.
    fn write(&mut self, segment: &str, value: &Value, place: Place<'_>) -> Result<bool> {
        let (length, entries) = (self.key.len(), self.flatmap.entries.len());
        self.key.push_str(segment);
        match value {
            Value::Null => {}
            Value::Unknown(_) => {
                self.key.push_str(match place.ty {
                    Type::Map(_) => ".%",
                    Type::List(_) | Type::Set(_) | Type::Tuple(_) => ".#",
                    _ => "",
                });
                self.flatmap.push(&self.key, UNKNOWN);
            }
            Value::Bool(flag) => self.flatmap.push(&self.key, if *flag { "true" } else { "false" }),
            Value::Number(number) => match number.as_i64() {
                Some(int) => self.flatmap.push(&self.key, itoa::Buffer::new().format(int)),
                None if number.is_finite() => self.flatmap.push(&self.key, &number.to_string()),
                None => return Err(inexpressible("an infinity")),
            },
            Value::String(text) if text.as_str() == UNKNOWN => {
                return Err(inexpressible("this text, which means unknown"));
            }
            Value::String(text) => self.flatmap.push(&self.key, text),
            Value::Dynamic(_) => return Err(inexpressible("a dynamic value")),
            _ => {
                self.key.push('.');
                self.children(value, place)?;
            }
        }
        self.key.truncate(length);
        Ok(self.flatmap.entries.len() > entries)
    }

    fn children(&mut self, value: &Value, place: Place<'_>) -> Result<()> {
        let item_place = place.child(&Step::Index(0));
        match value {
            Value::Object(object) => {
                for (i, (name, child)) in
                    object.iter().enumerate().filter(|(_, (_, child))| !child.is_null())
                {
                    if !object.has_plain_names() && (name.contains('.') || name == "%") {
                        return Err(inexpressible("this name").within(name));
                    }
                    self.write(name, child, place.nth_field(i))
                        .map_err(|error| error.within(name))?;
                }
            }
            Value::Map(map) => {
                self.count("%", map.len());
                for (key, item) in map.iter() {
                    if key == "%" || !item_place.ty.is_primitive() && key.contains('.') {
                        return Err(inexpressible("this key").within(key));
                    }
                    if !self.write(key, item, item_place).map_err(|error| error.within(key))? {
                        return Err(inexpressible("an empty entry").within(key));
                    }
                }
            }
            Value::Set(set) => self.members(set.as_slice(), item_place)?,
            list => {
                self.count("#", list.items().len());
                for (i, item) in list.items().iter().enumerate() {
                    let place = place.child(&Step::Index(i));
                    refuse_null_object(item, place).map_err(|error| error.within(i))?;
                    self.write(itoa::Buffer::new().format(i), item, place)
                        .map_err(|error| error.within(i))?;
                }
            }
        }
        Ok(())
    }

    fn members(&mut self, members: &[Value], place: Place<'_>) -> Result<()> {
        self.count("#", members.len());
        let mut taken = HashSet::with_capacity(members.len());
        let mut overflow = 0;
        for (i, member) in members.iter().enumerate() {
            let mut code = self.hash.code(member, place);
            // Counting on from the last collision keeps many equal hashes linear.
            while !taken.insert(code) {
                overflow += 1;
                code = code.wrapping_add(overflow);
            }
            let mark = if member.is_wholly_known() { "" } else { "~" };
            let segment = Text::concat(&[mark, itoa::Buffer::new().format(code)]);
            let written = refuse_null_object(member, place)
                .and_then(|()| self.write(&segment, member, place));
            if !written.map_err(|error| error.within(Step::Member(i)))? && members.len() > 1 {
                return Err(inexpressible("an empty member beside others").within(Step::Member(i)));
            }
        }
        Ok(())
    }

    fn count(&mut self, marker: &str, count: usize) {
        self.key.push_str(marker);
        self.flatmap.push(&self.key, itoa::Buffer::new().format(count));
        self.key.pop();
    }
}

/// A counted item with no entry is read as an object of nulls.
fn refuse_null_object(item: &Value, place: Place<'_>) -> Result<()> {
    if item.is_null() && matches!(place.ty, Type::Object(_)) {
        Err(inexpressible("a null object here"))
    } else {
        Ok(())
    }
}

fn inexpressible(what: &str) -> Error {
    Error::new(ErrorKind::Unsupported, format!("a flatmap cannot express {what}"))
}

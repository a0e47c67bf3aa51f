//! A state as text: attributes first, then blocks.

use std::fmt::{self, Write};

use super::State;
use crate::Value;
use crate::schema::{Attribute, Block, Nesting};
use crate::value::display::{Layout, Printer, Quoted};

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut printer, value) = (Printer::new(f, Layout::Show), self.redacted());
        match &*value {
            Value::Object(_) => printer.block(self.schema.block(), &value),
            other => printer.value(other),
        }
    }
}

impl fmt::Debug for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("State").field(&self.redacted()).finish()
    }
}

impl serde::Serialize for State {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.redacted().serialize(serializer)
    }
}

impl<W: Write> Printer<W> {
    /// Writes one instance of `block` in braces. Nulls are left out.
    pub(crate) fn block(&mut self, block: &Block, instance: &Value) -> fmt::Result {
        let attributes = block
            .attributes()
            .iter()
            .map(|attribute| (attribute, instance.field(attribute.name())));
        let (blocks, mut plain): (Vec<_>, Vec<_>) = attributes
            .filter(|(_, value)| !value.is_null())
            .partition(|(attribute, value)| is_block(attribute, value));
        if self.layout == Layout::Fmt {
            plain.sort_by_key(|(attribute, value)| {
                (self.spans_lines(value), attribute.name() != "name")
            });
        }
        let plain: Vec<_> = plain
            .into_iter()
            .map(|(attribute, value)| (attribute.name().to_owned(), value))
            .collect();
        let mut blocks = blocks
            .into_iter()
            .flat_map(|(attribute, value)| instances(attribute, value))
            .peekable();
        if plain.is_empty() && blocks.peek().is_none() {
            return self.out.write_str("{}");
        }
        self.bracket(['{', '}'], |printer| {
            printer.assignments(&plain)?;
            for (i, (header, block, instance)) in blocks.enumerate() {
                printer.out.write_str(if i == 0 && plain.is_empty() { "" } else { "\n" })?;
                printer.indent()?;
                write!(printer.out, "{header} ")?;
                printer.block(block, instance)?;
                printer.out.write_char('\n')?;
            }
            Ok(())
        })
    }
}

/// Block syntax has no way to write an unknown or withheld block.
fn is_block(attribute: &Attribute, value: &Value) -> bool {
    attribute.is_block()
        && !value.is_unknown()
        && !instances(attribute, value).iter().any(|(.., item)| item.is_unknown())
}

/// The header, schema and content of each block that `value` holds.
fn instances<'a>(
    attribute: &'a Attribute,
    value: &'a Value,
) -> Vec<(String, &'a Block, &'a Value)> {
    let Some(nested) = attribute.nested() else { return Vec::new() };
    let (name, block) = (attribute.name(), &nested.block);
    match nested.nesting {
        Nesting::Single | Nesting::Group => vec![(name.to_owned(), block, value)],
        Nesting::List | Nesting::Set => {
            value.items().iter().map(|item| (name.to_owned(), block, item)).collect()
        }
        Nesting::Map => value
            .entries()
            .map(|(key, item)| (format!("{name} {}", Quoted::new(key)), block, item))
            .collect(),
    }
}

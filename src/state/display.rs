//! A state as text: attributes first, then blocks.

use std::fmt::{self, Write};

use serde::{Serialize, Serializer};

use super::State;
use crate::Value;
use crate::schema::{Attribute, Block, Nesting};
use crate::value::display::{Layout, Printer, Quoted};

impl State {
    /// A view for snapshots, which withholds sensitive values and never fails to serialize.
    ///
    /// Its `Display` is the state's own. Its `Serialize` writes the strings `"(sensitive value)"`
    /// and `"(known after apply)"` as placeholders, so it is for people, not for reading back.
    ///
    /// ```
    /// # use k8s_tfstate::schema::{Attribute, Block, Schema, Usage};
    /// # use k8s_tfstate::{State, Type, Value};
    /// # let schema = Schema::new(0, Block::new([Attribute::new("token", Type::String, Usage::Optional)]));
    /// let mut state = State::new(&schema, Value::object([("token", "hush")]))?;
    /// state.mark_sensitive("token")?;
    /// assert_eq!(serde_json::to_string(&state.redacted())?, r#"{"token":"(sensitive value)"}"#);
    /// assert!(serde_json::to_string(&state).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn redacted(&self) -> impl Serialize + fmt::Display + fmt::Debug {
        Redacted(self)
    }
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut printer = Printer::new(f, Layout::Show);
        let tree = self.withheld_tree();
        match &*tree {
            Value::Object(_) => printer.block(self.schema.block(), &tree),
            other => printer.value(other),
        }
    }
}

impl fmt::Debug for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("State").field(&self.withheld_tree()).finish()
    }
}

/// Plain data, as for [`Value`]. A sensitive or unknown value is an error: for a snapshot use
/// [`redacted`](State::redacted), and to store the state use a [codec](crate::codec).
impl Serialize for State {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.withheld_tree().serialize(serializer)
    }
}

#[derive(Debug)]
struct Redacted<'a>(&'a State);

impl fmt::Display for Redacted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self.0, f)
    }
}

impl Serialize for Redacted<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.withheld_tree().redacted().serialize(serializer)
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
        && !value.is_placeholder()
        && !instances(attribute, value).iter().any(|(.., item)| item.is_placeholder())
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

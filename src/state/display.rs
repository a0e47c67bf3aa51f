//! A state as text: attributes first, then blocks.

use std::borrow::Cow;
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
        let values = if let Value::Object(it) = instance.concrete() { it.values() } else { &[] };
        let mut plain = Vec::with_capacity(values.len());
        let mut blocks = Vec::new();
        for (attribute, value) in block.attributes().iter().zip(values) {
            if value.is_null() {
                continue;
            }
            match as_blocks(attribute, value) {
                Some(nested) => blocks.extend(nested),
                None => plain.push((Cow::Borrowed(attribute.name()), value)),
            }
        }
        if self.layout == Layout::Fmt {
            // `name` comes first. Values of several lines come last, so that the rest align.
            plain.sort_by_key(|(name, value)| (self.layout.spans_lines(value), name != "name"));
        }
        if plain.is_empty() && blocks.is_empty() {
            return self.out.write_str("{}");
        }
        self.bracket(['{', '}'], |printer| {
            printer.assignments(&plain)?;
            for (i, nested) in blocks.iter().enumerate() {
                let is_first_line = i == 0 && plain.is_empty();
                if !is_first_line {
                    printer.out.write_char('\n')?;
                }
                printer.indent()?;
                printer.out.write_str(&nested.header)?;
                printer.out.write_char(' ')?;
                printer.block(nested.block, nested.instance)?;
                printer.out.write_char('\n')?;
            }
            Ok(())
        })
    }
}

/// One nested block, ready to be written.
struct NestedBlock<'a> {
    /// What stands before its opening brace.
    header: Cow<'a, str>,
    block: &'a Block,
    instance: &'a Value,
}

/// The blocks that `value` holds, or `None` if it must be written as an assignment.
fn as_blocks<'a>(attribute: &'a Attribute, value: &'a Value) -> Option<Vec<NestedBlock<'a>>> {
    let nested = attribute.nested()?;
    if !attribute.is_block() {
        return None;
    }
    let name = attribute.name();
    let headed = |header, instance| NestedBlock { header, block: &nested.block, instance };
    let blocks: Vec<_> = match nested.nesting {
        Nesting::Single | Nesting::Group => vec![headed(name.into(), value)],
        Nesting::List | Nesting::Set => {
            value.items().iter().map(|item| headed(name.into(), item)).collect()
        }
        Nesting::Map => {
            let header = |key| format!("{name} {}", Quoted::new(key)).into();
            value.entries().map(|(key, item)| headed(header(key), item)).collect()
        }
    };
    // Block syntax has no way to write an unknown or withheld block.
    let has_placeholder =
        value.is_placeholder() || blocks.iter().any(|block| block.instance.is_placeholder());
    if has_placeholder { None } else { Some(blocks) }
}

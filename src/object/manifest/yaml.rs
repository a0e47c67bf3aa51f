//! Building trees from a YAML parser's events, as kubectl does.

use std::collections::HashMap;

use granit_parser::{Event, Parser, ScalarStyle, Span, StrInput, Tag};

use super::documents::{Document, Documents, Remark, to_map, until_error};
use super::scalar::resolve;
use crate::error::MAX_DEPTH;
use crate::value::{Map, Text};
use crate::{Error, ErrorKind, Result, Value};

/// About how many bytes a value takes in memory, apart from its text.
const VALUE_SIZE: usize = 64;

pub(super) fn split(text: &str) -> Documents<'_> {
    // Files that were joined together can have a byte-order mark each.
    if text.contains("\n\u{feff}") {
        let documents: Vec<_> = documents(&text.replace("\n\u{feff}", "\n")).collect();
        return Box::new(documents.into_iter());
    }
    Box::new(documents(text))
}

fn documents(text: &str) -> impl Iterator<Item = Result<Document>> {
    let mut reader = Reader {
        events: Parser::new_from_str(text),
        anchors: HashMap::new(),
        remarks: Vec::new(),
        allowance: 32 * text.len() + (4 << 20),
    };
    until_error(move |index| reader.document(index))
}

struct Reader<'t> {
    events: Parser<'t, StrInput<'t>>,
    anchors: HashMap<usize, Value>,
    remarks: Vec<Remark>,
    /// How many more bytes anchors and aliases may copy, so that a bomb soon runs out.
    allowance: usize,
}

impl<'t> Reader<'t> {
    fn next(&mut self) -> Result<(Event<'t>, Span)> {
        match self.events.next() {
            Some(event) => event.map_err(|error| {
                let (line, column) = (error.marker().line(), error.marker().col() + 1);
                invalid(format_args!("{} at line {line}, column {column}", error.info()))
            }),
            None => Err(invalid("it is cut short")),
        }
    }

    fn document(&mut self, index: usize) -> Result<Option<Document>> {
        loop {
            match self.next()? {
                (Event::StreamEnd { .. }, _) => return Ok(None),
                (event, span) if event.is_node() => {
                    let tree = self.value(&event, 0)?;
                    self.anchors.clear();
                    let remarks = std::mem::take(&mut self.remarks);
                    return Ok(Some(Document::new(tree, remarks, index, span.start.line())));
                }
                _ => {}
            }
        }
    }

    /// The value that starts with `event`.
    fn value(&mut self, event: &Event<'t>, depth: usize) -> Result<Value> {
        if depth > MAX_DEPTH {
            return Err(Error::too_deep());
        }
        if let Some(anchor) = event.alias_id() {
            let value = self
                .anchors
                .get(&anchor)
                .ok_or_else(|| invalid("an alias is inside its own anchor"))?;
            return copy(value, depth, &mut self.allowance);
        }
        let value = match event {
            Event::SequenceStart { .. } => self.list(depth)?,
            Event::MappingStart { .. } => self.map(depth)?,
            other => scalar(other)?,
        };
        if let Some(anchor) = event.anchor_id() {
            self.anchors.insert(anchor, copy(&value, depth, &mut self.allowance)?);
        }
        Ok(value)
    }

    fn list(&mut self, depth: usize) -> Result<Value> {
        let mut items = Vec::new();
        loop {
            let (event, _) = self.next()?;
            if !event.is_node() {
                items.shrink_to_fit();
                return Ok(Value::List(items));
            }
            let placed = self.remarks.len();
            let item = self.value(&event, depth + 1)?;
            Remark::place(&mut self.remarks[placed..], items.len());
            items.push(item);
        }
    }

    fn map(&mut self, depth: usize) -> Result<Value> {
        let mut entries = Vec::new();
        // What each `<<` brings, with how many keys were written before it.
        let mut merges = Vec::new();
        loop {
            let (event, _) = self.next()?;
            if !event.is_node() {
                break;
            }
            let key = self.key(&event, depth + 1)?;
            let placed = self.remarks.len();
            let (next, _) = self.next()?;
            let value = self.value(&next, depth + 1)?;
            Remark::place(&mut self.remarks[placed..], key.as_str());
            if matches!(event.scalar(), Some(("<<", ScalarStyle::Plain { .. }))) {
                merges.push((value, entries.len()));
            } else {
                entries.push((key, value));
            }
        }
        if merges.is_empty() {
            // A whole cluster can be one document, in which spare room would add up.
            entries.shrink_to_fit();
            return Ok(Value::Map(to_map(entries, &mut self.remarks)));
        }
        self.merge(entries, &merges).map(Value::Map)
    }

    /// A key as it is written.
    fn key(&mut self, event: &Event<'t>, depth: usize) -> Result<Text> {
        let value = self.value(event, depth)?;
        let read = match &value {
            Value::String(text) => return Ok(text.clone()),
            Value::List(_) | Value::Map(_) => return Err(invalid("a key is a list or a map")),
            other => other.to_string(),
        };
        let written = event.scalar().map_or(read.as_str(), |(text, _)| text);
        if written != read {
            let cause = format!("kubectl reads the key `{written}` as `{read}`");
            self.remarks.push(Remark::new(written, cause, "put it in quotes"));
        }
        Ok(written.into())
    }

    /// By YAML's rule, a key that is written wins over a merged one, and an earlier merge over a
    /// later one.
    fn merge(&mut self, written: Vec<(Text, Value)>, merges: &[(Value, usize)]) -> Result<Map> {
        let positions: HashMap<_, _> =
            written.iter().enumerate().map(|(i, (key, _))| (key.as_str(), i)).collect();
        let mut entries = Vec::new();
        for (merged, keys_before) in merges.iter().rev() {
            for source in merged.as_slice().unwrap_or(std::slice::from_ref(merged)).iter().rev() {
                let Value::Map(source) = source else {
                    return Err(invalid("`<<` needs a map or a list of maps"));
                };
                for (key, value) in source.iter() {
                    if positions
                        .get(key)
                        .is_some_and(|i| i < keys_before && written[*i].1 != *value)
                    {
                        let cause =
                            format!("kubectl lets the `<<` that follows override the key `{key}`");
                        self.remarks.push(Remark::new(key, cause, "put `<<` first"));
                    }
                    entries.push((key.into(), value.clone()));
                }
            }
        }
        entries.extend(to_map(written, &mut self.remarks).into_entries());
        Ok(entries.into_iter().collect())
    }
}

fn scalar(event: &Event<'_>) -> Result<Value> {
    let (text, style) = event.scalar().ok_or_else(|| invalid("a value is missing"))?;
    let is_text = match event.tag().and_then(Tag::core_suffix) {
        Some("bool" | "float" | "int" | "null") => false,
        _ => !matches!(style, ScalarStyle::Plain { .. }) || event.tag().is_some(),
    };
    Ok(if is_text { text.into() } else { resolve(text) })
}

/// A copy of an anchor's value, to stand at `depth`, paid for out of `allowance`.
fn copy(value: &Value, depth: usize, allowance: &mut usize) -> Result<Value> {
    pay(value, depth, allowance).map(|()| value.clone())
}

fn pay(value: &Value, depth: usize, allowance: &mut usize) -> Result<()> {
    if depth > MAX_DEPTH {
        return Err(Error::too_deep());
    }
    let keys: usize = value.entries().map(|(key, _)| key.len()).sum();
    let size = VALUE_SIZE + keys + value.as_str().map_or(0, str::len);
    *allowance = allowance.checked_sub(size).ok_or_else(|| {
        Error::new(ErrorKind::Limit, "invalid YAML: its aliases expand to over 32 times its size")
    })?;
    value.children().try_for_each(|(_, child)| pay(child, depth + 1, allowance))
}

fn invalid(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Syntax, format!("invalid YAML: {cause}"))
}

//! Trees to JSON. Written directly, since serde has no exact numbers and would escape every name.

use crate::value::Dynamics;
use crate::{Error, ErrorKind, Result, Value};

pub(crate) struct Writer {
    out: String,
    dynamics: Dynamics,
    /// How deep the current line is indented, unless everything is on one line.
    depth: Option<usize>,
}

impl Writer {
    pub(crate) fn compact(dynamics: Dynamics) -> Self {
        Self { out: String::with_capacity(1000), dynamics, depth: None }
    }

    /// Lays a value out as a state file does at `depth`.
    pub(crate) fn indented(depth: usize) -> Self {
        Self { depth: Some(depth), ..Self::compact(Dynamics::Wrapped) }
    }

    pub(crate) fn finish(mut self, value: &Value) -> Result<String> {
        self.value(value).map(|()| self.out)
    }

    #[inline(always)]
    fn value(&mut self, value: &Value) -> Result<()> {
        match value {
            Value::Null => self.out.push_str("null"),
            Value::String(text) => self.string(text),
            _ => return self.other(value),
        }
        Ok(())
    }

    fn other(&mut self, value: &Value) -> Result<()> {
        match value {
            Value::Bool(flag) => self.out.push_str(if *flag { "true" } else { "false" }),
            Value::Number(number) => match number.as_i64() {
                Some(int) => self.out.push_str(itoa::Buffer::new().format(int)),
                None if number.is_finite() => self.out.push_str(&number.to_string()),
                None => return Err(Error::new(ErrorKind::OutOfRange, "JSON has no infinity")),
            },
            Value::List(_) | Value::Set(_) | Value::Tuple(_) => {
                self.bracket(['[', ']'], value.items().iter().enumerate(), |writer, (i, item)| {
                    writer.value(item).map_err(|error| error.within(i))
                })?;
            }
            Value::Map(map) => self.entries(map.iter(), false)?,
            Value::Object(object) => self.entries(object.iter(), object.has_plain_names())?,
            Value::Dynamic(dynamic) if self.dynamics == Dynamics::Bare => {
                self.value(dynamic.value())?
            }
            Value::Dynamic(dynamic) => {
                let parts = [("value", dynamic.value()), ("type", &dynamic.ty().spelling())];
                self.bracket(['{', '}'], parts.into_iter(), |writer, (key, part)| {
                    writer.entry(key, true, part)
                })?;
            }
            Value::Unknown(_) | Value::Null | Value::String(_) => {
                return Err(value.unexpected("a known value"));
            }
        }
        Ok(())
    }

    #[inline]
    fn entries<'v>(
        &mut self,
        entries: impl ExactSizeIterator<Item = (&'v str, &'v Value)>,
        plain: bool,
    ) -> Result<()> {
        self.bracket(['{', '}'], entries, |writer, (key, value)| {
            writer.entry(key, plain, value).map_err(|error| error.within(key))
        })
    }

    #[inline(always)]
    fn entry(&mut self, key: &str, plain: bool, value: &Value) -> Result<()> {
        if plain {
            self.quote(key)
        } else {
            self.string(key)
        }
        self.out.push(':');
        if self.depth.is_some() {
            self.out.push(' ');
        }
        self.value(value)
    }

    #[inline]
    fn bracket<T>(
        &mut self,
        [open, close]: [char; 2],
        items: impl ExactSizeIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T) -> Result<()>,
    ) -> Result<()> {
        self.out.push(open);
        if items.len() > 0 {
            let outer = self.depth;
            self.depth = outer.map(|depth| depth + 1);
            for item in items {
                self.new_line();
                write(self, item)?;
                self.out.push(',');
            }
            self.out.pop();
            self.depth = outer;
            self.new_line();
        }
        self.out.push(close);
        Ok(())
    }

    #[inline(always)]
    fn new_line(&mut self) {
        if let Some(depth) = self.depth {
            new_line(&mut self.out, depth);
        }
    }

    #[inline]
    fn string(&mut self, text: &str) {
        // No early exit, so that the scan is vectorized.
        if text
            .bytes()
            .fold(false, |found, byte| found | (byte < b' ') | (byte == b'"') | (byte == b'\\'))
        {
            self.out.push_str(&serde_json::Value::from(text).to_string());
        } else {
            self.quote(text);
        }
    }

    #[inline(always)]
    fn quote(&mut self, plain: &str) {
        self.out.push('"');
        self.out.push_str(plain);
        self.out.push('"');
    }
}

pub(crate) fn new_line(out: &mut String, depth: usize) {
    out.push('\n');
    (0..depth).for_each(|_| out.push_str("  "));
}

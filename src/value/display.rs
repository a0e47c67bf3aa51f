//! Values as text in HCL's syntax, for people and for `.tf` files.

use std::fmt::{self, Write};

use super::{Value, heredoc};

/// Which of Terraform's two layouts to follow.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Layout {
    /// `terraform state show`.
    Show,
    /// `terraform fmt`.
    Fmt,
}

/// Writes values with indentation and aligned equals signs.
pub(crate) struct Printer<W> {
    pub(crate) out: W,
    pub(crate) layout: Layout,
    pub(crate) depth: usize,
    /// Whether text of several lines is assigned as a heredoc, which cannot be indented again.
    pub(crate) uses_heredocs: bool,
}

impl<W: Write> Printer<W> {
    pub(crate) fn new(out: W, layout: Layout) -> Self {
        Self { out, layout, depth: 0, uses_heredocs: false }
    }

    pub(crate) fn indent(&mut self) -> fmt::Result {
        let unit = if self.layout == Layout::Show { "    " } else { "  " };
        (0..self.depth).try_for_each(|_| self.out.write_str(unit))
    }

    /// Writes what `body` writes one level deeper, between two brackets.
    pub(crate) fn bracket(
        &mut self,
        [open, close]: [char; 2],
        body: impl FnOnce(&mut Self) -> fmt::Result,
    ) -> fmt::Result {
        writeln!(self.out, "{open}")?;
        self.depth += 1;
        body(self)?;
        self.depth -= 1;
        self.indent()?;
        self.out.write_char(close)
    }

    pub(crate) fn value(&mut self, value: &Value) -> fmt::Result {
        match value.concrete() {
            Value::Null => self.out.write_str("null"),
            Value::Unknown(unknown) => self.out.write_str(unknown.placeholder()),
            Value::Bool(flag) => write!(self.out, "{flag}"),
            Value::Number(number) => write!(self.out, "{number}"),
            Value::String(text) => write!(self.out, "{}", Quoted::new(text)),
            keyed if keyed.is_keyed() && self.spans_lines(keyed) => {
                let entries: Vec<_> =
                    self.shown(keyed).map(|(key, item)| (self.key(keyed, key), item)).collect();
                self.bracket(['{', '}'], |printer| printer.assignments(&entries))
            }
            keyed if keyed.is_keyed() => self.out.write_str("{}"),
            list if self.spans_lines(list) => self.bracket(['[', ']'], |printer| {
                list.items().iter().try_for_each(|item| {
                    printer.indent()?;
                    printer.value(item)?;
                    printer.out.write_str(",\n")
                })
            }),
            list => {
                self.out.write_char('[')?;
                for (i, item) in list.items().iter().enumerate() {
                    self.out.write_str(if i == 0 { "" } else { ", " })?;
                    self.value(item)?;
                }
                self.out.write_char(']')
            }
        }
    }

    /// Writes a `key = value` line for each entry.
    pub(crate) fn assignments(&mut self, entries: &[(String, &Value)]) -> fmt::Result {
        // `terraform fmt` aligns only runs of one-line values.
        let aligned = |value| self.layout == Layout::Show || !self.spans_lines(value);
        let runs: Vec<_> =
            entries.chunk_by(|left, right| aligned(left.1) && aligned(right.1)).collect();
        for run in runs {
            let width = run.iter().map(|(key, _)| key.chars().count()).max().unwrap_or(0);
            for (key, value) in run {
                self.indent()?;
                write!(self.out, "{key}{} = ", " ".repeat(width - key.chars().count()))?;
                match value.as_str().filter(|text| self.uses_heredocs && heredoc::fits(text)) {
                    Some(text) => self.heredoc(text)?,
                    None => self.value(value)?,
                }
                self.out.write_char('\n')?;
            }
        }
        Ok(())
    }

    fn shown<'v>(
        &self,
        keyed: &'v Value,
    ) -> impl Iterator<Item = (&'v str, &'v Value)> + use<'v, W> {
        let hide_nulls =
            self.layout == Layout::Show && matches!(keyed.concrete(), Value::Object(_));
        keyed.entries().filter(move |(_, item)| !(hide_nulls && item.is_null()))
    }

    pub(crate) fn spans_lines(&self, value: &Value) -> bool {
        match (value.as_slice(), self.layout) {
            (Some(items), Layout::Show) => !items.is_empty(),
            (Some(items), Layout::Fmt) => {
                items.len() > 4 || items.iter().any(|item| item.children().next().is_some())
            }
            (None, _) => self.shown(value).next().is_some(),
        }
    }

    fn key(&self, parent: &Value, key: &str) -> String {
        let shown_map = self.layout == Layout::Show && matches!(parent, Value::Map(_));
        // As a first key, a bare `for` would start a comprehension.
        if is_identifier(key) && key != "for" && !shown_map {
            return key.to_owned();
        }
        // `terraform fmt` measures keys in graphemes, which only for ASCII is plain to count.
        Quoted { text: key, ascii: self.layout == Layout::Fmt }.to_string()
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Printer::new(f, Layout::Show).value(self)
    }
}

/// Whether `name` can stand in HCL without quotes.
pub(crate) fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-'))
}

/// An HCL string literal, in which no text can start a template.
pub(crate) struct Quoted<'a> {
    text: &'a str,
    ascii: bool,
}

impl<'a> Quoted<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self { text, ascii: false }
    }
}

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        for (i, c) in self.text.char_indices() {
            match c {
                '"' | '\\' => write!(f, "\\{c}")?,
                '\n' => f.write_str("\\n")?,
                '\r' => f.write_str("\\r")?,
                '\t' => f.write_str("\\t")?,
                '$' | '%' if self.text[i + 1..].starts_with('{') => write!(f, "{c}{c}")?,
                ' '..='~' => f.write_char(c)?,
                _ if !self.ascii && !is_invisible(c) => f.write_char(c)?,
                ..='\u{ffff}' => write!(f, "\\u{:04x}", u32::from(c))?,
                _ => write!(f, "\\U{:08x}", u32::from(c))?,
            }
        }
        f.write_char('"')
    }
}

/// Characters that editors and terminals act on or hide.
pub(super) fn is_invisible(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
}

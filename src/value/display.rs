//! Values as text in HCL's syntax, for people and for `.tf` files.

use std::borrow::Cow;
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
        self.out.write_char(open)?;
        self.out.write_char('\n')?;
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
            Value::String(text) => Quoted::new(text).write(&mut self.out),
            keyed @ (Value::Object(_) | Value::Map(_)) => self.keyed(keyed),
            sequence => self.sequence(sequence),
        }
    }

    /// Writes an object or a map.
    fn keyed(&mut self, keyed: &Value) -> fmt::Result {
        let entries: Vec<_> = self
            .layout
            .shown(keyed)
            .map(|(key, item)| (self.layout.key(keyed, key), item))
            .collect();
        if entries.is_empty() {
            return self.out.write_str("{}");
        }
        self.bracket(['{', '}'], |printer| printer.assignments(&entries))
    }

    /// Writes a list, set or tuple.
    fn sequence(&mut self, sequence: &Value) -> fmt::Result {
        if self.layout.spans_lines(sequence) {
            return self.bracket(['[', ']'], |printer| {
                for item in sequence.items() {
                    printer.indent()?;
                    printer.value(item)?;
                    printer.out.write_str(",\n")?;
                }
                Ok(())
            });
        }
        self.out.write_char('[')?;
        for (i, item) in sequence.items().iter().enumerate() {
            if i > 0 {
                self.out.write_str(", ")?;
            }
            self.value(item)?;
        }
        self.out.write_char(']')
    }

    /// Writes a `key = value` line for each entry.
    pub(crate) fn assignments(&mut self, entries: &[(Cow<'_, str>, &Value)]) -> fmt::Result {
        // `terraform fmt` aligns only runs of one-line values.
        let layout = self.layout;
        let aligned = |value| layout == Layout::Show || !layout.spans_lines(value);
        for run in entries.chunk_by(|left, right| aligned(left.1) && aligned(right.1)) {
            let width = run.iter().map(|(key, _)| key.chars().count()).max().unwrap_or(0);
            for (key, value) in run {
                self.indent()?;
                self.out.write_str(key)?;
                (key.chars().count()..width).try_for_each(|_| self.out.write_char(' '))?;
                self.out.write_str(" = ")?;
                match value.as_str().filter(|text| self.uses_heredocs && heredoc::fits(text)) {
                    Some(text) => self.heredoc(text)?,
                    None => self.value(value)?,
                }
                self.out.write_char('\n')?;
            }
        }
        Ok(())
    }
}

impl Layout {
    /// The entries to write. `terraform state show` leaves out an object's null attributes.
    fn shown(self, keyed: &Value) -> impl Iterator<Item = (&str, &Value)> {
        let skips_nulls = self == Self::Show && matches!(keyed.concrete(), Value::Object(_));
        keyed.entries().filter(move |(_, item)| !(skips_nulls && item.is_null()))
    }

    /// Whether `value` is written on several lines. A heredoc does not count.
    pub(crate) fn spans_lines(self, value: &Value) -> bool {
        let has_children = |item: &Value| !item.items().is_empty() || item.entries().len() > 0;
        match (value.as_slice(), self) {
            (Some(items), Self::Show) => !items.is_empty(),
            (Some(items), Self::Fmt) => items.len() > 4 || items.iter().any(has_children),
            (None, _) => self.shown(value).next().is_some(),
        }
    }

    /// `key` as it is written in `parent`. `terraform state show` quotes every key of a map.
    fn key<'k>(self, parent: &Value, key: &'k str) -> Cow<'k, str> {
        let shown_map = self == Self::Show && matches!(parent, Value::Map(_));
        // As a first key, a bare `for` would start a comprehension.
        if is_identifier(key) && key != "for" && !shown_map {
            return key.into();
        }
        let mut quoted = String::with_capacity(key.len() + 2);
        // `terraform fmt` measures keys in graphemes, which only for ASCII is plain to count.
        let written = Quoted { text: key, ascii: self == Self::Fmt }.write(&mut quoted);
        written.expect("a String takes any text");
        quoted.into()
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
    /// Whether every character outside ASCII is escaped.
    ascii: bool,
}

impl<'a> Quoted<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self { text, ascii: false }
    }

    /// Writes a character that has no short escape: as it is if possible, and else by its code.
    fn write_plain_or_by_code(&self, f: &mut impl Write, c: char) -> fmt::Result {
        let is_plain = matches!(c, ' '..='~') || (!self.ascii && !is_invisible(c));
        if is_plain {
            return f.write_char(c);
        }
        match u32::from(c) {
            code @ ..=0xffff => write!(f, "\\u{code:04x}"),
            code => write!(f, "\\U{code:08x}"),
        }
    }

    fn write(&self, f: &mut impl Write) -> fmt::Result {
        f.write_char('"')?;
        // Nearly all text is plain to its end, and is copied in one piece.
        let is_plain =
            |byte: &u8| matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\' | b'$' | b'%');
        let (plain, rest) = self.text.split_at(self.text.bytes().take_while(is_plain).count());
        f.write_str(plain)?;
        for (i, c) in rest.char_indices() {
            match c {
                '"' | '\\' => write!(f, "\\{c}")?,
                '\n' => f.write_str("\\n")?,
                '\r' => f.write_str("\\r")?,
                '\t' => f.write_str("\\t")?,
                // `${` and `%{` start a template, unless their first character is doubled.
                '$' | '%' if rest[i + 1..].starts_with('{') => write!(f, "{c}{c}")?,
                other => self.write_plain_or_by_code(f, other)?,
            }
        }
        f.write_char('"')
    }
}

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f)
    }
}

/// Characters that editors and terminals act on or hide.
pub(super) fn is_invisible(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
}

//! Reading a path from text.

use std::str::FromStr;

use super::{Path, Step};
use crate::error::MAX_DEPTH;
use crate::value::Number;
use crate::{Error, ErrorKind, Result};

impl FromStr for Path {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut parser = Parser { rest: text.trim(), steps: Vec::new(), dotted_splat: None };
        while !parser.rest.is_empty() {
            if parser.steps.len() == MAX_DEPTH {
                let message = format!("the path has more than {MAX_DEPTH} steps");
                return Err(Error::new(ErrorKind::Limit, message));
            }
            if let Err(cause) = parser.step() {
                let column = text.trim_end().chars().count() - parser.rest.chars().count() + 1;
                let message = format!("invalid path, at column {column}: {cause}");
                return Err(Error::new(ErrorKind::Syntax, message));
            }
        }
        Ok(Self(parser.steps))
    }
}

/// What is wrong with the text.
type Cause = &'static str;

struct Parser<'a> {
    rest: &'a str,
    steps: Vec<Step>,
    /// The position in `steps` of the last `.*`, if no bracket has come since.
    dotted_splat: Option<usize>,
}

impl<'a> Parser<'a> {
    /// Reads one more step.
    fn step(&mut self) -> Result<(), Cause> {
        if self.eat('[') {
            let step = self.bracketed()?;
            return self.push_bracketed(step);
        }
        let is_first = self.steps.is_empty();
        if !is_first && !self.eat('.') {
            return Err(r#"expected `.` or `[`; write an unusual key as ["key"]"#);
        }
        let step = self.dotted()?;
        if step == Step::Splat {
            self.dotted_splat = Some(self.steps.len());
        }
        self.steps.push(step);
        Ok(())
    }

    /// In Terraform a bracket after `.*` applies to the splat's result, not to each of its items.
    fn push_bracketed(&mut self, step: Step) -> Result<(), Cause> {
        let Some(splat) = self.dotted_splat.take() else {
            self.steps.push(step);
            return Ok(());
        };
        if let Some(index) = step.as_index() {
            // `port.*.name[0]` is the name of the first port.
            self.steps[splat] = Step::Member(index);
            return Ok(());
        }
        if step == Step::Splat {
            // Every item of the result is the result itself.
            return Ok(());
        }
        Err("after `.*` a key applies to the whole list; write `[*]` instead")
    }

    /// Reads what follows a dot.
    fn dotted(&mut self) -> Result<Step, Cause> {
        if self.rest.starts_with('"') {
            return self.quoted();
        }
        match self.take_while(is_bare_char) {
            "" => Err("expected a name or an index"),
            "*" => Ok(Step::Splat),
            "#" => Ok(Step::Count),
            "%" => Ok(Step::KeyCount),
            word => Ok(index_or_name(word)),
        }
    }

    /// Reads what follows a `[`, up to and including the `]`.
    fn bracketed(&mut self) -> Result<Step, Cause> {
        self.take_while(char::is_whitespace);
        let step = if self.eat('*') {
            Step::Splat
        } else if self.rest.starts_with('"') {
            self.quoted()?
        } else {
            let word = self.rest.split(']').next().unwrap_or_default();
            let number: Number = word
                .trim_end()
                .parse()
                .map_err(|_| "expected an index, `*` or a key in double quotes")?;
            self.rest = &self.rest[word.len()..];
            // Like Terraform, take any other number for a map's key.
            index_or_name(&number.to_string())
        };
        self.take_while(char::is_whitespace);
        if self.eat(']') { Ok(step) } else { Err("expected `]`") }
    }

    fn quoted(&mut self) -> Result<Step, Cause> {
        let (name, rest) = unquote(self.rest)?;
        self.rest = rest;
        Ok(Step::Name(name.into()))
    }

    /// Skips `expected` if it comes next, and tells whether it did.
    fn eat(&mut self, expected: char) -> bool {
        let Some(rest) = self.rest.strip_prefix(expected) else { return false };
        self.rest = rest;
        true
    }

    fn take_while(&mut self, accept: impl Fn(char) -> bool) -> &'a str {
        let end = self.rest.find(|c| !accept(c)).unwrap_or(self.rest.len());
        let (taken, rest) = self.rest.split_at(end);
        self.rest = rest;
        taken
    }
}

/// An index if `word` is the usual spelling of one. `007` stays a name, so that it can be a key.
fn index_or_name(word: &str) -> Step {
    let is_usual = word == "0" || word.starts_with(|first| matches!(first, '1'..='9'));
    if is_usual && let Ok(index) = word.parse() {
        return Step::Index(index);
    }
    word.into()
}

fn is_bare_char(c: char) -> bool {
    !matches!(c, '.' | '[' | ']' | '"') && !c.is_whitespace()
}

/// Whether `word` is read as a name or an index when written without quotes.
pub(super) fn is_bare(word: &str) -> bool {
    !matches!(word, "" | "*" | "#" | "%") && word.chars().all(is_bare_char)
}

/// Reads the HCL string literal that `text` starts with, and returns it with what follows.
pub(crate) fn unquote(text: &str) -> Result<(String, &str), Cause> {
    let mut chars = text.strip_prefix('"').ok_or("expected a double quote")?.chars();
    let mut string = String::new();
    loop {
        match chars.next().ok_or("the quoted key never ends")? {
            '"' => return Ok((string, chars.as_str())),
            // `$${` stands for `${`, and `%%{` for `%{`, so the first character is dropped.
            c @ ('$' | '%') if starts_template(chars.as_str(), c) => {}
            '\\' => string.push(unescape(&mut chars).ok_or("invalid escape in the quoted key")?),
            c => string.push(c),
        }
    }
}

/// Whether `text` starts with `marker` and a brace.
fn starts_template(text: &str, marker: char) -> bool {
    text.strip_prefix(marker).is_some_and(|rest| rest.starts_with('{'))
}

/// Reads what follows a backslash.
fn unescape(chars: &mut std::str::Chars<'_>) -> Option<char> {
    let digits = match chars.next()? {
        'n' => return Some('\n'),
        'r' => return Some('\r'),
        't' => return Some('\t'),
        c @ ('"' | '\\') => return Some(c),
        'u' => 4,
        'U' => 8,
        _ => return None,
    };
    let mut code = 0;
    for _ in 0..digits {
        code = code * 16 + chars.next()?.to_digit(16)?;
    }
    char::from_u32(code)
}

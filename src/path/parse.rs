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
                return Err(Error::new(
                    ErrorKind::Limit,
                    format!("the path has more than {MAX_DEPTH} steps"),
                ));
            }
            if let Err(cause) = parser.step() {
                let column = text.trim_end().chars().count() - parser.rest.chars().count() + 1;
                return Err(Error::new(
                    ErrorKind::Syntax,
                    format!("invalid path, at column {column}: {cause}"),
                ));
            }
        }
        Ok(Self(parser.steps))
    }
}

type Cause = &'static str;

struct Parser<'a> {
    rest: &'a str,
    steps: Vec<Step>,
    /// Where the last `.*` is, until a bracket ends its reach.
    dotted_splat: Option<usize>,
}

impl<'a> Parser<'a> {
    fn step(&mut self) -> Result<(), Cause> {
        if self.eat('[') {
            let step = self.bracketed()?;
            match (self.dotted_splat.take(), step.as_index()) {
                (None, _) => self.steps.push(step),
                (Some(splat), Some(index)) => self.steps[splat] = Step::Member(index),
                (Some(_), None) if step == Step::Splat => {}
                (Some(_), None) => {
                    return Err("after `.*` a key applies to the whole list; write `[*]` instead");
                }
            }
        } else if self.steps.is_empty() || self.eat('.') {
            let step = self.dotted()?;
            if step == Step::Splat {
                self.dotted_splat = Some(self.steps.len());
            }
            self.steps.push(step);
        } else {
            return Err(r#"expected `.` or `[`; write an unusual key as ["key"]"#);
        }
        Ok(())
    }

    fn dotted(&mut self) -> Result<Step, Cause> {
        if self.rest.starts_with('"') {
            return self.quoted();
        }
        match self.take_while(is_bare_char) {
            "" => Err("expected a name or an index"),
            "*" => Ok(Step::Splat),
            "#" => Ok(Step::Count),
            "%" => Ok(Step::KeyCount),
            // `007` stays a name, so that it can still be a key.
            word if word == "0" || word.starts_with(|first| matches!(first, '1'..='9')) => {
                Ok(word.parse().map_or_else(|_| word.into(), Step::Index))
            }
            word => Ok(word.into()),
        }
    }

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
            let text = number.to_string();
            text.parse().map_or_else(|_| Step::Name(text.into()), Step::Index)
        };
        self.take_while(char::is_whitespace);
        if self.eat(']') { Ok(step) } else { Err("expected `]`") }
    }

    fn quoted(&mut self) -> Result<Step, Cause> {
        let (name, rest) = unquote(self.rest)?;
        self.rest = rest;
        Ok(Step::Name(name.into()))
    }

    fn eat(&mut self, expected: char) -> bool {
        self.rest.strip_prefix(expected).map(|rest| self.rest = rest).is_some()
    }

    fn take_while(&mut self, accept: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) =
            self.rest.split_at(self.rest.find(|c| !accept(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }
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
            // The first half of `$${` or `%%{`.
            c @ ('$' | '%')
                if chars.as_str().strip_prefix(c).is_some_and(|rest| rest.starts_with('{')) => {}
            '\\' => string.push(unescape(&mut chars).ok_or("invalid escape in the quoted key")?),
            c => string.push(c),
        }
    }
}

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
    char::from_u32(
        (0..digits).try_fold(0, |code, _| Some(code * 16 + chars.next()?.to_digit(16)?))?,
    )
}

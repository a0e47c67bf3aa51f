//! Writing an API tree as YAML, which kubectl reads by version 1.1 and other tools by 1.2.

use super::scalar::resolve;
use crate::Value;

/// YAML looks no further than 1024 characters for the colon of an ordinary key.
const LONGEST_SIMPLE_KEY: usize = 1000;

/// Appends `tree`, which must be wholly known, as one document.
pub(crate) fn write_document(out: &mut String, tree: &Value) {
    out.push_str("---\n");
    write_node(out, tree, 0);
}

/// Writes from where the line stands, to the end of the last line. Later lines get `indent`.
fn write_node(out: &mut String, value: &Value, indent: usize) {
    if !has_children(value) {
        return write_scalar(out, value.concrete(), indent);
    }
    for (position, item) in value.items().iter().enumerate() {
        start_line(out, if position == 0 { 0 } else { indent });
        out.push_str("- ");
        write_node(out, item, indent + 2);
    }
    // Readers look for these first.
    let is_heading = |key: &str| indent == 0 && matches!(key, "apiVersion" | "kind" | "metadata");
    let headings = value.entries().filter(|(key, _)| is_heading(key));
    let others = value.entries().filter(|(key, _)| !is_heading(key));
    for (position, (key, child)) in headings.chain(others).enumerate() {
        start_line(out, if position == 0 { 0 } else { indent });
        write_key(out, key, indent);
        if has_children(child) {
            out.push('\n');
            start_line(out, indent + 2);
        } else {
            out.push(' ');
        }
        write_node(out, child, indent + 2);
    }
}

fn has_children(value: &Value) -> bool {
    !value.items().is_empty() || value.entries().next().is_some()
}

fn start_line(out: &mut String, indent: usize) {
    out.extend(std::iter::repeat_n(' ', indent));
}

fn write_key(out: &mut String, key: &str, indent: usize) {
    let start = out.len();
    write_inline(out, key);
    if out.len() - start > LONGEST_SIMPLE_KEY {
        out.insert_str(start, "? ");
        out.push('\n');
        start_line(out, indent);
    }
    out.push(':');
}

fn write_scalar(out: &mut String, value: &Value, indent: usize) {
    match value {
        Value::String(text) if fits_block(text) => return write_block(out, text, indent),
        Value::String(text) => write_inline(out, text),
        Value::Bool(flag) => out.push_str(&flag.to_string()),
        Value::Number(number) => out.push_str(&number.to_string()),
        Value::Map(_) | Value::Object(_) => out.push_str("{}"),
        Value::List(_) | Value::Set(_) | Value::Tuple(_) => out.push_str("[]"),
        Value::Null | Value::Unknown(_) | Value::Dynamic(_) => out.push_str("null"),
    }
    out.push('\n');
}

fn write_inline(out: &mut String, text: &str) {
    if is_plain(text) {
        return out.push_str(text);
    }
    out.push('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => out.extend(['\\', character]),
            '\n' => out.push_str("\\n"),
            '\t' => out.push_str("\\t"),
            other if is_printable(other) => out.push(other),
            other => out.push_str(&format!("\\u{:04X}", u32::from(other))),
        }
    }
    out.push('"');
}

/// Whether every reader takes `text` for text without quotes. None that starts with a digit is,
/// since readers differ on dates and on numbers such as `12:30`.
fn is_plain(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '/')
        && text.chars().all(|it| it.is_ascii_alphanumeric() || "-./:=@_".contains(it))
        && !text.ends_with(':')
        && resolve(text).as_str().is_some()
}

/// YAML 1.1 breaks lines at U+2028 and U+2029, and refuses the last two in a file.
fn is_printable(character: char) -> bool {
    let is_special =
        matches!(character, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}');
    !character.is_control() && !is_special
}

/// Whether `text` has several lines, and a literal block holds them exactly.
fn fits_block(text: &str) -> bool {
    text.contains('\n')
        && !text.starts_with([' ', '\n'])
        && !text.ends_with("\n\n")
        && text.split('\n').all(|line| line.chars().all(is_printable) && !line.ends_with(' '))
}

fn write_block(out: &mut String, text: &str, indent: usize) {
    out.push_str(if text.ends_with('\n') { "|\n" } else { "|-\n" });
    for line in text.lines() {
        start_line(out, if line.is_empty() { 0 } else { indent });
        out.push_str(line);
        out.push('\n');
    }
}

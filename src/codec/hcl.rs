//! Configuration text, laid out as `terraform fmt` would. Sensitive values are written in the clear.
//!
//! Any text is read back by Terraform as it was, apart from Unicode normalization (NFC), which
//! Terraform applies to every string.
//!
//! ```
//! # use k8s_tfstate::schema::{Attribute, Block, Schema, Usage};
//! use k8s_tfstate::{State, Type, codec::hcl};
//!
//! let tags = Attribute::new("tags", Type::map(Type::String), Usage::Optional);
//! let mut state = State::null(&Schema::new(0, Block::new([tags])));
//! state.set("tags.note", "${not_a_variable}")?;
//! assert_eq!(hcl::resource("acme_server", "web", &state)?, r#"resource "acme_server" "web" {
//!   tags = {
//!     note = "$${not_a_variable}"
//!   }
//! }
//! "#);
//! # Ok::<(), k8s_tfstate::Error>(())
//! ```

use std::collections::HashMap;
use std::fmt;

use super::configurable::configurable;
use crate::value::display::{Layout, Printer, Quoted, is_identifier};
use crate::{Error, ErrorKind, Result, State, Value};

/// A `resource` block that sets every attribute that can be set and is not null. Text of several
/// lines is a heredoc wherever that holds it exactly.
///
/// # Errors
///
/// If a name is not an identifier, the state is null, or a value is unknown or infinite.
pub fn resource(type_name: &str, name: &str, state: &State) -> Result<String> {
    check_names([type_name, name])?;
    if state.is_null() {
        return Err(state.value().unexpected("an object"));
    }
    let block = state.schema().block();
    let tree = configurable(block, state.value(), |_| Value::Null);
    check_writable(&tree).map_err(|error| state.withhold_error(error))?;
    // Most resources fit, so the text is seldom moved as it grows.
    let mut text = String::with_capacity(1000);
    text.extend(["resource \"", type_name, "\" \"", name, "\" "]);
    let mut printer = Printer { uses_heredocs: true, ..Printer::new(&mut text, Layout::Fmt) };
    printer.block(block, &tree).expect("a String takes any text");
    Ok(text + "\n")
}

/// An `import` block that brings the object `id` under a resource.
///
/// ```
/// let block = k8s_tfstate::codec::hcl::import("acme_server", "web", "srv-1")?;
/// assert_eq!(block, "import {\n  to = acme_server.web\n  id = \"srv-1\"\n}\n");
/// # Ok::<(), k8s_tfstate::Error>(())
/// ```
///
/// # Errors
///
/// If a name is not an identifier.
pub fn import(type_name: &str, name: &str, id: &str) -> Result<String> {
    check_names([type_name, name])?;
    Ok(format!("import {{\n  to = {type_name}.{name}\n  id = {}\n}}\n", Quoted::new(id)))
}

/// A literal expression for `value`. It has no heredoc, so it can stand anywhere and be indented.
///
/// ```
/// use k8s_tfstate::{Value, codec::hcl};
///
/// assert_eq!(hcl::expression(&Value::list(["a", "${b}"]))?, r#"["a", "$${b}"]"#);
/// # Ok::<(), k8s_tfstate::Error>(())
/// ```
///
/// # Errors
///
/// If a value is unknown or infinite.
pub fn expression(value: &Value) -> Result<String> {
    check_writable(value)?;
    Ok(fmt::from_fn(|f| Printer::new(f, Layout::Fmt).value(value)).to_string())
}

/// Hands out resource names that are valid and distinct.
///
/// ```
/// let mut names = k8s_tfstate::codec::hcl::Names::default();
/// assert_eq!(names.claim("1st.web"), "_1st_web");
/// assert_eq!(names.claim("1st/web"), "_1st_web_2");
/// ```
#[derive(Clone, Debug, Default)]
pub struct Names {
    /// Each name taken, with the last suffix that was tried on it.
    taken: HashMap<String, usize>,
}

impl Names {
    /// A name like `wanted` that has not been handed out before.
    pub fn claim(&mut self, wanted: &str) -> String {
        let mut base: String =
            wanted.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
        if !is_identifier(&base) {
            base.insert(0, '_');
        }
        let mut name = base.clone();
        while self.taken.contains_key(&name) {
            let suffix = self.taken.entry(base.clone()).or_default();
            *suffix += 1;
            name = format!("{base}_{suffix}");
        }
        self.taken.insert(name.clone(), 1);
        name
    }
}

fn check_names(names: [&str; 2]) -> Result<()> {
    match names.into_iter().find(|name| !is_identifier(name)) {
        Some(name) => {
            Err(Error::new(ErrorKind::Syntax, format!("{name:?} is not a valid name in HCL")))
        }
        None => Ok(()),
    }
}

fn check_writable(value: &Value) -> Result<()> {
    match value.concrete() {
        Value::Unknown(_) => Err(value.unexpected("a known value")),
        Value::Number(number) if !number.is_finite() => {
            Err(Error::new(ErrorKind::OutOfRange, "HCL has no infinity"))
        }
        Value::Map(_) | Value::Object(_) => value
            .entries()
            .try_for_each(|(key, entry)| check_writable(entry).map_err(|error| error.within(key))),
        _ => value.items().iter().enumerate().try_for_each(|(index, item)| {
            check_writable(item).map_err(|error| error.within(value.item_step(index)))
        }),
    }
}

//! Differences as text.

use std::fmt::{self, Write};

use super::{Diff, Difference};
use crate::schema::Place;
use crate::value::display::{Layout, Printer, Quoted, is_identifier};
use crate::{Step, Type, Value};

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(&mut Printer::new(f, Layout::Show), &format!("{} = ", self.path))
    }
}

impl Difference {
    /// Writes a sign, then `label`, then the values.
    fn write(&self, printer: &mut Printer<impl Write>, label: &str) -> fmt::Result {
        if let Some(from) = &self.moved_from {
            return write!(printer.out, "~ {label}(moved from {from})");
        }
        let before = self.before.as_ref().unwrap_or(&Value::Null);
        let after = self.after.as_ref().unwrap_or(&Value::Null);
        if !before.is_null() && !after.is_null() {
            write!(printer.out, "~ {label}")?;
            printer.value(before)?;
            printer.out.write_str(" -> ")?;
            return printer.value(after);
        }
        if before.is_null() && self.after.is_some() {
            write!(printer.out, "+ {label}")?;
            return printer.value(after);
        }
        write!(printer.out, "- {label}")?;
        printer.value(before)?;
        // As in Terraform, an attribute becomes null, but an item or a block just goes.
        let is_assignment = label.ends_with("= ");
        if is_assignment {
            printer.out.write_str(" -> null")?;
        }
        Ok(())
    }
}

impl fmt::Display for Diff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(error) = self.error() {
            return writeln!(f, "not compared: {error}");
        }
        let mut printer = Printer::new(f, Layout::Show);
        write_level(&mut printer, &self.differences, 0, Place::root(&self.schema))
    }
}

/// Writes differences whose paths agree in their first `depth` steps, which lead to `place`.
///
/// A difference whose path ends with the next step gets a line of its own. Differences whose paths
/// go on into the same child are written together, in brackets.
fn write_level(
    printer: &mut Printer<impl Write>,
    differences: &[Difference],
    depth: usize,
    place: Place<'_>,
) -> fmt::Result {
    let goes_on = |difference: &Difference| difference.path.steps().len() > depth + 1;
    let in_same_child = |left: &Difference, right: &Difference| {
        goes_on(left) && goes_on(right) && left.path.steps()[depth] == right.path.steps()[depth]
    };
    for group in differences.chunk_by(in_same_child) {
        let first = &group[0];
        let label = label(first.path.steps().get(depth), place);
        if !goes_on(first) {
            printer.indent()?;
            first.write(printer, &label)?;
            printer.out.write_char('\n')?;
            continue;
        }
        let child = place.child(&first.path.steps()[depth]);
        // A list of blocks has no line of its own: each item is headed by its name.
        if block_name(child).is_some() && matches!(child.ty, Type::List(_) | Type::Set(_)) {
            write_level(printer, group, depth + 1, child)?;
            continue;
        }
        let has_keys = matches!(first.path.steps()[depth + 1], Step::Name(_));
        let brackets = if has_keys { ['{', '}'] } else { ['[', ']'] };
        printer.indent()?;
        write!(printer.out, "~ {label}")?;
        printer.bracket(brackets, |printer| write_level(printer, group, depth + 1, child))?;
        printer.out.write_char('\n')?;
    }
    Ok(())
}

/// What stands before the value that `step` leads to from `parent`.
fn label(step: Option<&Step>, parent: Place<'_>) -> String {
    match (step, block_name(parent)) {
        (Some(Step::Name(name)), _) => {
            let needs_quotes = matches!(parent.ty, Type::Map(_)) || !is_identifier(name);
            if needs_quotes { format!("{} = ", Quoted::new(name)) } else { format!("{name} = ") }
        }
        (Some(Step::Index(index)), Some(block)) if !parent.holds_one() => {
            format!("{block}[{index}] ")
        }
        (_, Some(block)) => format!("{block} "),
        (_, None) => String::new(),
    }
}

/// The name of the blocks at `place`, if it holds blocks.
fn block_name(place: Place<'_>) -> Option<&str> {
    place.attribute.filter(|attribute| attribute.is_block()).map(|attribute| attribute.name())
}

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
    fn write(&self, printer: &mut Printer<impl Write>, label: &str) -> fmt::Result {
        if let Some(from) = &self.moved_from {
            return write!(printer.out, "~ {label}(moved from {from})");
        }
        let set = |value: &'_ Option<Value>| value.as_ref().is_some_and(|value| !value.is_null());
        let (sign, shown) = match (&self.before, &self.after) {
            (before, after) if set(before) && set(after) => ('~', vec![before, after]),
            (before, after) if set(before) || after.is_none() => ('-', vec![before]),
            (_, after) => ('+', vec![after]),
        };
        write!(printer.out, "{sign} {label}")?;
        for (i, value) in shown.into_iter().flatten().enumerate() {
            printer.out.write_str(if i == 0 { "" } else { " -> " })?;
            printer.value(value)?;
        }
        printer.out.write_str(if sign == '-' && label.ends_with("= ") { " -> null" } else { "" })
    }
}

impl fmt::Display for Diff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        nest(&mut Printer::new(f, Layout::Show), &self.differences, 0, Place::root(&self.schema))
    }
}

/// Writes differences whose paths agree in their first `depth` steps, which lead to `place`.
fn nest(
    printer: &mut Printer<impl Write>,
    differences: &[Difference],
    depth: usize,
    place: Place<'_>,
) -> fmt::Result {
    let step = |difference: &'_ Difference| difference.path.steps().get(depth).cloned();
    let is_leaf = |difference: &Difference| difference.path.steps().len() <= depth + 1;
    for group in differences
        .chunk_by(|left, right| step(left) == step(right) && !is_leaf(left) && !is_leaf(right))
    {
        let step = step(&group[0]);
        let child = step.as_ref().map_or(place, |step| place.child(step));
        let is_block =
            |place: Place<'_>| place.attribute.is_some_and(|attribute| attribute.is_block());
        // A list of blocks has no line of its own: each item is headed by its name.
        if is_block(child)
            && matches!(child.ty, Type::List(_) | Type::Set(_))
            && !is_leaf(&group[0])
        {
            nest(printer, group, depth + 1, child)?;
            continue;
        }
        let label = match (&step, place.attribute) {
            (Some(Step::Name(name)), _)
                if is_identifier(name) && !matches!(place.ty, Type::Map(_)) =>
            {
                format!("{name} = ")
            }
            (Some(Step::Name(key)), _) => format!("{} = ", Quoted::new(key)),
            (Some(Step::Index(i)), Some(attribute)) if is_block(place) && !place.holds_one() => {
                format!("{}[{i}] ", attribute.name())
            }
            (_, Some(attribute)) if is_block(place) => format!("{} ", attribute.name()),
            _ => String::new(),
        };
        printer.indent()?;
        if is_leaf(&group[0]) {
            group[0].write(printer, &label)?;
        } else {
            write!(printer.out, "~ {label}")?;
            let keyed = matches!(group[0].path.steps()[depth + 1], Step::Name(_));
            printer.bracket(if keyed { ['{', '}'] } else { ['[', ']'] }, |printer| {
                nest(printer, group, depth + 1, child)
            })?;
        }
        printer.out.write_char('\n')?;
    }
    Ok(())
}

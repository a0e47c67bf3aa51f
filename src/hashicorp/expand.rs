//! From the provider's state to an API tree.

use std::borrow::Cow;

use super::exceptions::{Rule, Zero};
use super::layout::{Field, Form, Layout, find_rule, has_rule, is_null_or_zero};
use super::scalar::Scalar;
use super::{Expanded, ResourceType, marks};
use crate::value::Text;
use crate::{Error, ErrorKind, Path, Result, State, Step, Value};

type Entries = Vec<(Text, Value)>;

pub(super) fn root(of: &ResourceType, state: &State) -> Result<Expanded> {
    if !state.value().is_keyed() {
        return Err(state.value().unexpected("the attributes of an object"));
    }
    let mut walk = Expansion { result: Expanded::new(Value::Null) };
    walk.result.sensitive = marks::api_paths(of.layout(), state);

    let mut entries = Vec::with_capacity(8);
    entries.push(("apiVersion".into(), of.api_version().into()));
    entries.push(("kind".into(), of.kind().into()));
    let outcome = walk.fields(of.layout(), state.value(), &mut entries);
    outcome.map_err(|error| walk.result.withhold_error(error))?;
    Ok(walk.result.with_object(map(entries)))
}

/// One walk over a state. Its methods give `None` for an unset field.
struct Expansion {
    /// Its unknown and ambiguous paths start at the value at hand, and grow as the walk returns.
    result: Expanded,
}

impl Expansion {
    fn fields(&mut self, layout: &Layout, block: &Value, entries: &mut Entries) -> Result<()> {
        // The provider's SDK may store a block with nothing in it as null.
        let Value::Object(object) = block else { return Ok(()) };
        for (field, stored) in layout.fields.iter().zip(object.values()) {
            let Some(name) = field.api_name else { continue };
            if field.is_unset(stored) {
                continue;
            }
            if field.is_same_in_both(stored) {
                entries.push((name.into(), stored.clone()));
            } else if let Some(value) =
                self.within(name, |walk| walk.field(field, stored, block))?
            {
                entries.push((name.into(), value));
            }
        }
        if let Some((position, inner)) = layout.inline_block()
            && let Some(block) = self.only_block(&object.values()[position])
        {
            check_choice(&layout.fields[position], inner, block)?;
            self.fields(inner, block, entries)?;
        }
        Ok(())
    }

    /// `stored` is the value of `field` in `block`, and is not plainly unset.
    fn field(&mut self, field: &Field, stored: &Value, block: &Value) -> Result<Option<Value>> {
        if stored.is_unknown() {
            self.note_unknown();
            return Ok(None);
        }
        if is_ruled_out(field, stored, block) {
            return Ok(None);
        }
        if stored.is_zero() && field.zero != Zero::Meant {
            self.note_ambiguous();
            if field.zero == Zero::ProbablyUnset {
                return Ok(None);
            }
        }
        let value = match &field.form {
            Form::Scalar(scalar) => scalar.expand(stored)?,
            Form::Member(name) => Value::map([(*name, stored.clone())]),
            Form::Entries(scalar) => return self.entries(*scalar, stored),
            Form::Items(scalar) => self.items(stored.items(), |_, item| scalar.expand(item))?,
            Form::Objects(layout) => {
                let blocks = one_each(field, layout, stored.items());
                self.items(&blocks, |walk, block| walk.object(field, layout, block))?
            }
            Form::Object(layout) => {
                let Some(block) = self.only_block(stored) else { return Ok(None) };
                self.object(field, layout, block)?
            }
        };
        Ok(Some(value))
    }

    /// The block that stands for a single object, if it is there and known.
    fn only_block<'v>(&mut self, blocks: &'v Value) -> Option<&'v Value> {
        // Given several blocks for one object, the provider sends the first.
        let block = blocks.items().first();
        if blocks.is_unknown() || block.is_some_and(Value::is_unknown) {
            self.note_unknown();
            return None;
        }
        block
    }

    fn object(&mut self, field: &Field, layout: &Layout, block: &Value) -> Result<Value> {
        check_choice(field, layout, block)?;
        let mut entries = Vec::new();
        self.fields(layout, block, &mut entries)?;
        if entries.is_empty() {
            if let Some(name) = implied_false(layout, block) {
                entries.push((name.into(), false.into()));
            } else if has_rule!(field, Rule::EmptyIsAmbiguous) {
                self.note_ambiguous();
            }
        }
        Ok(map(entries))
    }

    fn entries(&mut self, scalar: Scalar, stored: &Value) -> Result<Option<Value>> {
        let mut entries = Vec::with_capacity(stored.entries().len());
        for (key, value) in stored.entries() {
            // Provider 1.x stored an unset limit or request as "".
            if !scalar.has_zero() && is_null_or_zero(value) {
                continue;
            }
            if value.is_unknown() {
                self.result.unknown.push(Path::from_iter([key]));
                continue;
            }
            let value = scalar.expand(value).map_err(|error| error.within(key))?;
            entries.push((key.into(), value));
        }
        Ok((!entries.is_empty()).then(|| map(entries)))
    }

    /// Unknown items are left out, so a list that has one is unknown as a whole.
    fn items(
        &mut self,
        stored: &[Value],
        expand: impl Fn(&mut Self, &Value) -> Result<Value>,
    ) -> Result<Value> {
        if stored.iter().any(Value::is_unknown) {
            self.note_unknown();
        }
        let mut items = Vec::with_capacity(stored.len());
        for item in stored.iter().filter(|item| !item.is_unknown()) {
            items.push(self.within(items.len(), |walk| expand(walk, item))?);
        }
        Ok(Value::List(items))
    }

    fn note_unknown(&mut self) {
        self.result.unknown.push(Path::root());
    }

    fn note_ambiguous(&mut self) {
        self.result.ambiguous.push(Path::root());
    }

    /// Runs `expand` on the child at `step`, and puts that step before the paths that it notes.
    fn within<T>(
        &mut self,
        step: impl Into<Step> + Copy,
        expand: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let first_unknown = self.result.unknown.len();
        let first_ambiguous = self.result.ambiguous.len();
        let outcome = expand(self).map_err(|error| error.within(step));
        let unknown = &mut self.result.unknown[first_unknown..];
        let ambiguous = &mut self.result.ambiguous[first_ambiguous..];
        for path in unknown.iter_mut().chain(ambiguous) {
            path.prepend(step.into());
        }
        outcome
    }
}

/// Whether another attribute of `block` shows that `stored` stands for an unset field.
fn is_ruled_out(field: &Field, stored: &Value, block: &Value) -> bool {
    field.rules.iter().any(|rule| match rule {
        Rule::OnlyIf(condition) => !condition.holds(block),
        Rule::ZeroNeeds(condition) => stored.is_zero() && !condition.holds(block),
        _ => false,
    })
}

/// The field that was `false` in a block that has only zeros. There must have been one, because
/// the provider stores an empty object as a block of nulls.
fn implied_false(layout: &Layout, block: &Value) -> Option<&'static str> {
    if layout.always_written {
        return None;
    }
    let is_false = |field: &&Field| block.field(field.name).as_bool() == Some(false);
    layout.fields.iter().filter(is_false).find_map(|field| field.api_name)
}

/// Refuses a block that must have one of its nested blocks, and has none.
fn check_choice(field: &Field, layout: &Layout, block: &Value) -> Result<()> {
    let Some(lack) = find_rule!(field, Rule::NeedsChoice(lack) => *lack) else { return Ok(()) };
    let mut choices = layout
        .fields
        .iter()
        .filter(|choice| choice.api_name.is_some() && choice.layout().is_some());
    if choices.any(|choice| !is_null_or_zero(block.field(choice.name))) {
        return Ok(());
    }
    let message = format!("{lack}, because the provider does not store the one that it had");
    Err(Error::new(ErrorKind::Lost, message))
}

/// `blocks`, split so that each has one nested block if the field has that rule.
fn one_each<'v>(field: &Field, layout: &Layout, blocks: &'v [Value]) -> Cow<'v, [Value]> {
    let Some(names) = find_rule!(field, Rule::OneEach(names) => *names) else {
        return Cow::Borrowed(blocks);
    };
    let mut split = Vec::new();
    for block in blocks {
        let count_before = split.len();
        for name in names {
            let sources = block.field(name);
            // There is no telling how many items these become.
            if sources.is_unknown() {
                split.push(Value::UNKNOWN);
            }
            for source in sources.items() {
                let mut alone = layout.empty();
                alone.replace_at(&[(*name).into()], Value::list([source.clone()]));
                split.push(alone);
            }
        }
        if split.len() == count_before {
            split.push(block.clone());
        }
    }
    Cow::Owned(split)
}

fn map(entries: Entries) -> Value {
    Value::Map(entries.into_iter().collect())
}

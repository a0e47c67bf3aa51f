//! From the provider's state to an API tree.

use super::exceptions::{Rule, Zero};
use super::layout::{Field, Form, Layout, has_rule};
use super::scalar::Scalar;
use super::{Expanded, ResourceType};
use crate::value::Text;
use crate::{Error, ErrorKind, Path, Result, State, Step, Value};

type Entries = Vec<(Text, Value)>;

pub(super) fn root(of: &ResourceType, state: &State) -> Result<Expanded> {
    if !state.value().is_keyed() {
        return Err(state.value().unexpected("the attributes of an object"));
    }
    let mut result = Expanded::new(Value::Null);
    let marks = state.sensitive_paths().iter();
    result.sensitive.extend(marks.filter_map(|mark| api_path(of.layout(), mark.steps())));
    let secret = of.schema().block().attributes().iter().filter(|attribute| attribute.sensitive);
    result
        .sensitive
        .extend(secret.filter_map(|attribute| Some(Path::from_iter([attribute.api_name?]))));

    let mut entries = Vec::with_capacity(8);
    entries.extend([
        ("apiVersion".into(), of.api_version().into()),
        ("kind".into(), of.kind().into()),
    ]);
    let mut walk = Expansion { result };
    let outcome = walk.fields(of.layout(), state.value(), &mut entries);
    outcome.map_err(|error| walk.result.withhold_error(error))?;
    Ok(walk.result.with_object(map(entries)))
}

/// The API path that covers the state's value at `steps`, if the API has that value.
fn api_path(layout: &Layout, steps: &[Step]) -> Option<Path> {
    let Some((first, rest)) = steps.split_first() else { return Some(Path::root()) };
    let field = layout.fields.iter().find(|field| Some(field.name) == first.as_name())?;
    let mut path = Path::from_iter(field.api_name);
    if path.is_root() && !has_rule!(field, Rule::Inline) {
        return None;
    }
    // These items may have other positions in the API, so a mark in one covers them all.
    if field.is_set || has_rule!(field, Rule::OneEach(_)) {
        return Some(path);
    }
    let (Some(inner), [item, below @ ..]) = (field.layout(), rest) else {
        return Some(path.concat(rest));
    };
    if matches!(field.form, Form::Objects(_)) {
        path.push(item.clone());
    }
    Some(path.concat(api_path(inner, below)?.steps()))
}

/// One walk over a state. Its methods give `None` for an unset field.
struct Expansion {
    /// Its unknown and ambiguous paths start at the value at hand, and grow as the walk returns.
    result: Expanded,
}

impl Expansion {
    fn object(&mut self, layout: &Layout, block: &Value) -> Result<Entries> {
        let mut entries = Vec::new();
        self.fields(layout, block, &mut entries)?;
        // An empty object is stored as nulls, so a block of zeros must have had a `false` in it.
        if entries.is_empty() && !layout.always_written {
            let is_false = |field: &&Field| block.field(field.name).as_bool() == Some(false);
            let name = layout.fields.iter().filter(is_false).find_map(|field| field.api_name);
            entries.extend(name.map(|name| (name.into(), false.into())));
        }
        Ok(entries)
    }

    fn fields(&mut self, layout: &Layout, block: &Value, entries: &mut Entries) -> Result<()> {
        // The provider's SDK may store a block with nothing in it as null.
        let Value::Object(object) = block else { return Ok(()) };
        for (field, stored) in layout.fields.iter().zip(object.values()) {
            let is_unset = stored.is_null() || field.zero == Zero::Unset && stored.is_zero();
            let Some(name) = field.api_name.filter(|_| !is_unset) else { continue };
            if let Some(value) = self.within(name, |it| it.field(field, stored, block))? {
                entries.push((name.into(), value));
            }
        }
        if let (Some(position), Some(inner)) = (layout.inline, layout.inlined()) {
            let stored = &object.values()[position];
            if let Some(block) = self.known(stored).and_then(|stored| stored.items().first()) {
                check_source(&layout.fields[position], inner, block)?;
                self.fields(inner, block, entries)?;
            }
        }
        Ok(())
    }

    fn field(&mut self, field: &Field, stored: &Value, block: &Value) -> Result<Option<Value>> {
        let is_moot = |rule: &Rule| match rule {
            Rule::OnlyIf(condition) => !condition.holds(block),
            Rule::ZeroNeeds(condition) => stored.is_zero() && !condition.holds(block),
            _ => false,
        };
        if self.known(stored).is_none() || field.rules.iter().any(is_moot) {
            return Ok(None);
        }
        if stored.is_zero() && field.zero != Zero::Meant {
            self.result.ambiguous.push(Path::root());
            if field.zero == Zero::ProbablyUnset {
                return Ok(None);
            }
        }
        match &field.form {
            Form::Scalar(scalar) => scalar.expand(stored).map(Some),
            Form::Member(name) => Ok(Some(Value::map([(*name, stored.clone())]))),
            Form::Entries(scalar) => self.entries(*scalar, stored),
            Form::Items(scalar) => self.items(stored.items(), |_, item| scalar.expand(item)),
            Form::Objects(layout) => {
                let split = one_each(field, layout, stored.items());
                let blocks = split.as_deref().unwrap_or(stored.items());
                self.items(blocks, |it, block| it.block(field, layout, block))
            }
            // Given several blocks for one object, the provider sends the first.
            Form::Object(layout) => {
                match stored.items().first().and_then(|block| self.known(block)) {
                    Some(block) => self.block(field, layout, block).map(Some),
                    None => Ok(None),
                }
            }
        }
    }

    fn block(&mut self, field: &Field, layout: &Layout, block: &Value) -> Result<Value> {
        check_source(field, layout, block)?;
        let entries = self.object(layout, block)?;
        if entries.is_empty() && has_rule!(field, Rule::EmptyIsAmbiguous) {
            self.result.ambiguous.push(Path::root());
        }
        Ok(map(entries))
    }

    fn entries(&mut self, scalar: Scalar, stored: &Value) -> Result<Option<Value>> {
        let mut entries = Vec::with_capacity(stored.entries().size_hint().0);
        for (key, value) in stored.entries() {
            // Provider 1.x stored an unset limit or request as "".
            if !scalar.has_zero() && (value.is_zero() || value.is_null()) {
                continue;
            }
            let value = self
                .within(key, |it| it.known(value).map(|value| scalar.expand(value)).transpose())?;
            entries.extend(value.map(|value| (key.into(), value)));
        }
        Ok((!entries.is_empty()).then(|| map(entries)))
    }

    /// Unknown items are left out, so a list that has one is unknown as a whole.
    fn items(
        &mut self,
        stored: &[Value],
        expand: impl Fn(&mut Self, &Value) -> Result<Value>,
    ) -> Result<Option<Value>> {
        if stored.iter().any(Value::is_unknown) {
            self.result.unknown.push(Path::root());
        }
        let mut items = Vec::with_capacity(stored.len());
        for item in stored.iter().filter(|item| !item.is_unknown()) {
            items.push(self.within(items.len(), |it| expand(it, item))?);
        }
        Ok(Some(Value::List(items)))
    }

    /// `value`, or else `None` once it is noted as unknown.
    fn known<'v>(&mut self, value: &'v Value) -> Option<&'v Value> {
        if value.is_unknown() {
            self.result.unknown.push(Path::root());
            return None;
        }
        Some(value)
    }

    /// Runs `expand` on the child at `step`, and puts that step before the paths that it notes.
    fn within<T>(
        &mut self,
        step: impl Into<Step> + Copy,
        expand: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let (unknown, ambiguous) = (self.result.unknown.len(), self.result.ambiguous.len());
        let outcome = expand(self).map_err(|error| error.within(step));
        let noted = self.result.unknown[unknown..].iter_mut();
        noted
            .chain(&mut self.result.ambiguous[ambiguous..])
            .for_each(|path| path.prepend(step.into()));
        outcome
    }
}

fn check_source(field: &Field, layout: &Layout, block: &Value) -> Result<()> {
    let is_source = |field: &Field| {
        let stored = block.field(field.name);
        field.api_name.is_some()
            && field.layout().is_some()
            && !stored.is_zero()
            && !stored.is_null()
    };
    if !has_rule!(field, Rule::NeedsSource)
        || block.is_unknown()
        || layout.fields.iter().any(is_source)
    {
        return Ok(());
    }
    let message =
        "the volume has no source, because the provider does not store the one that it had";
    Err(Error::new(ErrorKind::Lost, message))
}

/// `blocks` with one nested block in each, if the field has that rule.
fn one_each(field: &Field, layout: &Layout, blocks: &[Value]) -> Option<Vec<Value>> {
    let names = field.rules.iter().find_map(|rule| match rule {
        Rule::OneEach(names) => Some(*names),
        _ => None,
    })?;
    let mut split = Vec::new();
    for block in blocks {
        let first = split.len();
        for name in names {
            for source in block.field(name).items() {
                let mut alone = layout.empty();
                alone.replace_at(&[(*name).into()], Value::list([source.clone()]));
                split.push(alone);
            }
        }
        if split.len() == first {
            split.push(block.clone());
        }
    }
    Some(split)
}

fn map(entries: Entries) -> Value {
    Value::Map(entries.into_iter().collect())
}

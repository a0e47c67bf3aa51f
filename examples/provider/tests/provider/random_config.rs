//! A random configuration that a schema accepts.

use k8s_tfstate::schema::{Attribute, Block, Nested, Nesting, Syntax, Usage};
use k8s_tfstate::{Schema, State, Type, Value};
use proptest::bool::weighted;
use proptest::test_runner::TestRunner;

use crate::random;

/// `None` if there seems to be none, as when a set needs two members and all would be alike.
pub fn draw(runner: &mut TestRunner, schema: &Schema) -> Option<State> {
    let tree = (0..20).find_map(|_| object(runner, schema.block(), Syntax::Block))?;
    Some(State::new(schema, tree).unwrap())
}

fn object(runner: &mut TestRunner, block: &Block, syntax: Syntax) -> Option<Value> {
    let mut values = Vec::new();
    for attribute in block.attributes() {
        // A plain type has no optional attributes, at any depth.
        let is_set = syntax == Syntax::Type || is_set(runner, attribute);
        let value = match attribute.nested() {
            Some(nested) if is_set => objects(
                runner,
                nested,
                if syntax == Syntax::Type { syntax } else { nested.syntax },
            )?,
            None if is_set => plain(runner, attribute.ty()),
            _ => Value::Null,
        };
        values.push((attribute.name(), value));
    }
    Some(Value::object(values))
}

fn is_set(runner: &mut TestRunner, attribute: &Attribute) -> bool {
    // A group that is left out would be written out, without what it requires.
    let is_needed = |nested: &Nested| nested.min_items > 0 || nested.nesting == Nesting::Group;
    match attribute.usage {
        Usage::Computed => false,
        Usage::Required => true,
        _ => attribute.nested().is_some_and(is_needed) || random::draw(runner, weighted(0.6)),
    }
}

fn objects(runner: &mut TestRunner, nested: &Nested, syntax: Syntax) -> Option<Value> {
    if matches!(nested.nesting, Nesting::Single | Nesting::Group) {
        return object(runner, &nested.block, syntax);
    }
    let count = random::draw(runner, 0..3_usize).min(nested.max_items.unwrap_or(usize::MAX));
    let items = (0..count.max(nested.min_items)).map(|_| object(runner, &nested.block, syntax));
    let mut items: Vec<_> = items.collect::<Option<_>>()?;
    if must_be_alike(nested, syntax) && !items.is_empty() {
        items = vec![items[0].clone(); items.len()];
    }
    let value = match nested.nesting {
        Nesting::Set => Value::set(items),
        Nesting::Map => {
            Value::map(items.into_iter().enumerate().map(|(i, it)| (format!("k{i}"), it)))
        }
        _ => Value::List(items),
    };
    let has_collapsed = value.as_slice().is_some_and(|items| items.len() < nested.min_items);
    (!has_collapsed).then_some(value)
}

/// Terraform crashes when it takes the items of a list or map to be of different types.
fn must_be_alike(nested: &Nested, syntax: Syntax) -> bool {
    if syntax == Syntax::Block {
        // It does so if only some of the blocks have a nested attribute.
        return nested.nesting == Nesting::Map;
    }
    // And if only some have a value for a type such as `list(any)`.
    nested.block.ty().to_string().contains(&Type::Dynamic.to_string())
}

fn plain(runner: &mut TestRunner, ty: &Type) -> Value {
    match ty {
        Type::Bool => random::draw(runner, weighted(0.5)).into(),
        Type::Number => random::draw(runner, 0..1000_i64).into(),
        Type::String | Type::Dynamic => format!("s{}", random::draw(runner, 0..1000)).into(),
        Type::List(item) => Value::list([plain(runner, item)]),
        Type::Set(item) => Value::set([plain(runner, item)]),
        Type::Map(item) => Value::map([("k", plain(runner, item))]),
        Type::Tuple(items) => Value::Tuple(items.iter().map(|ty| plain(runner, ty)).collect()),
        Type::Object(object) => {
            Value::object(Vec::from_iter(object.iter().map(|(name, ty)| (name, plain(runner, ty)))))
        }
    }
}

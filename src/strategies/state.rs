use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::select;

use super::text;
use crate::schema::{Attribute, Block, Nesting, Syntax, Usage};
use crate::value::{Dynamic, Number, Refinements};
use crate::{Path, Schema, State, Step, Type, Value};

/// What a generated state may hold, beyond nulls and known values of fixed types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Domain {
    /// Dynamic values, as JSON can.
    Json,
    /// Plain unknowns, as a flatmap can. A few such states still cannot be flattened.
    Flatmap,
    /// Dynamic values and refined unknowns, as MessagePack can.
    Msgpack,
}

/// Any path, whether or not a schema has it.
pub fn path() -> BoxedStrategy<Path> {
    let index = prop_oneof![0..3_usize, any::<usize>()];
    let step = prop_oneof![
        6 => text().prop_map(|name| Step::Name(name.into())),
        3 => index.prop_map(Step::Index),
        2 => select(vec![Step::Splat, Step::Member(1), Step::Count, Step::KeyCount]),
    ];
    vec(step, 0..6).prop_map(Path::from_iter).boxed()
}

/// A schema with plain attributes, nested attributes and blocks of every nesting.
pub fn schema(domain: Domain) -> BoxedStrategy<Schema> {
    let usage = || select(&[Usage::Optional, Usage::OptionalComputed, Usage::Computed][..]);
    let plain = move || {
        (name(), ty(domain), usage()).prop_map(|(name, ty, usage)| Attribute::new(name, ty, usage))
    };
    let block = vec(plain(), 1..4).prop_map(Block::new).prop_recursive(2, 12, 3, move |inner| {
        let nesting = select(&[Nesting::Single, Nesting::List, Nesting::Set, Nesting::Map][..]);
        let syntax = select(&[Syntax::Block, Syntax::Attributes][..]);
        let nested = (name(), nesting, inner, syntax).prop_map(|(name, nesting, block, syntax)| {
            Attribute::block(name, nesting, block).edit_nested(|nested| nested.syntax = syntax)
        });
        vec(prop_oneof![plain(), nested], 1..4).prop_map(Block::new)
    });
    block.prop_map(|block| Schema::new(0, block)).boxed()
}

/// A state of `schema`.
pub fn state(schema: &Schema, domain: Domain) -> BoxedStrategy<State> {
    let schema = schema.clone();
    known(schema.ty(), domain).prop_map(move |value| State::trusted(&schema, value)).boxed()
}

fn name() -> impl Strategy<Value = &'static str> {
    select(&["a", "a_b", "ab", "b", "id", "name", "type", "value"][..])
}

fn ty(domain: Domain) -> BoxedStrategy<Type> {
    let mut leaves = vec![Type::String, Type::String, Type::Number, Type::Bool];
    leaves.extend((domain != Domain::Flatmap).then_some(Type::Dynamic));
    let nested = select(leaves).prop_recursive(2, 6, 3, |inner| {
        prop_oneof![
            inner.clone().prop_map(Type::list),
            inner.clone().prop_map(Type::set),
            inner.clone().prop_map(Type::map),
            vec(inner.clone(), 0..3).prop_map(|items| Type::Tuple(items.into())),
            btree_map(name(), inner, 1..3).prop_map(Type::object),
        ]
    });
    nested.boxed()
}

fn value(ty: &Type, domain: Domain) -> BoxedStrategy<Value> {
    let refined = (
        any::<bool>(),
        prop::option::of(text()),
        prop::option::of((number(), any::<bool>())),
        prop::option::of(0..9_u64),
    )
        .prop_map(|(not_null, prefix, min, max_len)| {
            Value::Unknown(
                Refinements { not_null, prefix, max: min.clone(), min, min_len: max_len, max_len }
                    .into(),
            )
        });
    let unset = match domain {
        Domain::Json => Just(Value::Null).boxed(),
        Domain::Flatmap => select(vec![Value::Null, Value::UNKNOWN]).boxed(),
        Domain::Msgpack => prop_oneof![Just(Value::Null), Just(Value::UNKNOWN), refined].boxed(),
    };
    prop_oneof![7 => known(ty, domain), 1 => unset].boxed()
}

fn known(of: &Type, domain: Domain) -> BoxedStrategy<Value> {
    let each = |types: &[Type]| types.iter().map(|ty| value(ty, domain)).collect::<Vec<_>>();
    match of.clone() {
        Type::Bool => any::<bool>().prop_map(Value::from).boxed(),
        Type::Number => number().prop_map(Value::from).boxed(),
        Type::String => text().prop_map(Value::from).boxed(),
        Type::List(item) => vec(value(&item, domain), 0..3).prop_map(Value::List).boxed(),
        Type::Set(member) => vec(value(&member, domain), 0..3).prop_map(Value::set).boxed(),
        Type::Map(item) => {
            btree_map(text(), value(&item, domain), 0..3).prop_map(Value::map).boxed()
        }
        Type::Tuple(items) => each(&items).prop_map(Value::Tuple).boxed(),
        Type::Object(object) => {
            each(object.types()).prop_map(move |values| object.instantiate(values)).boxed()
        }
        Type::Dynamic => ty(Domain::Flatmap)
            .prop_flat_map(move |ty| {
                value(&ty, domain).prop_map(move |value| Dynamic::wrap(ty.clone(), value))
            })
            .boxed(),
    }
}

fn number() -> impl Strategy<Value = Number> {
    let awkward = select(
        &[
            "0",
            "0.1",
            "0.5",
            "-2.25",
            "1e40",
            "9223372036854775808",
            "3.14159265358979323846264338327",
        ][..],
    );
    prop_oneof![
        (-40..300).prop_map(|int: i32| int.into()),
        any::<i64>().prop_map(Number::from),
        awkward.prop_filter_map("a number", |text| text.parse().ok())
    ]
}

//! Strategies for any schema, its states, and paths.

use proptest::bool::weighted;
use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::select;

use super::text;
use crate::schema::{Attribute, Block, Nested, Nesting, Syntax, Usage};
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

/// A schema that Terraform can load, with plain attributes, nested attributes and blocks of every
/// nesting. Sensitive, write-only and dynamic attributes occur at every depth that allows them.
pub fn schema(domain: Domain) -> BoxedStrategy<Schema> {
    let allowed =
        Allowed { depth: 3, blocks: true, dynamic: domain != Domain::Flatmap, write_only: true };
    block(allowed).prop_map(|block| Schema::new(0, block)).boxed()
}

/// A state of `schema`, as it could be stored: write-only attributes are null.
///
/// ```
/// use k8s_tfstate::codec::json;
/// use k8s_tfstate::schema::{Attribute, Block, Schema, Usage};
/// use k8s_tfstate::{Type, strategies::{self, Domain}};
///
/// let schema = Schema::new(0, Block::new([Attribute::new("name", Type::String, Usage::Optional)]));
/// proptest::proptest!(|(state in strategies::state(&schema, Domain::Json))| {
///     assert_eq!(json::decode(&schema, json::encode(&state)?)?, state);
/// });
/// ```
pub fn state(schema: &Schema, domain: Domain) -> BoxedStrategy<State> {
    state_without(schema, domain, |attribute| attribute.write_only)
}

/// A configuration of `schema`: attributes that only the provider sets are null.
pub fn config(schema: &Schema, domain: Domain) -> BoxedStrategy<State> {
    state_without(schema, domain, |attribute| attribute.usage == Usage::Computed)
}

/// Picks the attributes that are left null.
type Unset = fn(&Attribute) -> bool;

fn state_without(schema: &Schema, domain: Domain, unset: Unset) -> BoxedStrategy<State> {
    let schema = schema.clone();
    instance(schema.block(), domain, unset)
        .prop_map(move |value| State::new(&schema, value).expect("it was made for the schema"))
        .boxed()
}

/// What Terraform allows at some place in a schema.
#[derive(Clone, Copy)]
struct Allowed {
    depth: usize,
    blocks: bool,
    dynamic: bool,
    write_only: bool,
}

fn block(allowed: Allowed) -> BoxedStrategy<Block> {
    let attribute = if allowed.depth == 0 {
        plain(allowed)
    } else {
        prop_oneof![3 => plain(allowed), 2 => nested(allowed)].boxed()
    };
    vec(attribute, 1..4).prop_map(Block::new).boxed()
}

fn plain(allowed: Allowed) -> BoxedStrategy<Attribute> {
    (name(), ty(allowed.dynamic), usage(), weighted(0.2), weighted(0.2))
        .prop_map(move |(name, ty, usage, sensitive, write_only)| {
            let mut attribute = Attribute::new(name, ty, usage);
            attribute.sensitive = sensitive;
            attribute.write_only = write_only && allowed.write_only && !usage.is_computed();
            attribute
        })
        .boxed()
}

fn nested(allowed: Allowed) -> BoxedStrategy<Attribute> {
    use Nesting::{Group, List, Map, Set, Single};

    let nesting = select(&[Single, Group, List, Set, Map][..]);
    (name(), nesting, weighted(0.6), usage(), weighted(0.2))
        .prop_flat_map(move |(name, nesting, wants_block, usage, sensitive)| {
            let is_block = wants_block && allowed.blocks;
            // Only a block can be a group, and only an attribute has flags.
            let nesting = if nesting == Group && !is_block { Single } else { nesting };
            let usage = if is_block { Usage::Optional } else { usage };
            // A member of a set is known by its content, which must be stored and of one type.
            let inside = Allowed {
                depth: allowed.depth - 1,
                blocks: is_block,
                dynamic: allowed.dynamic && nesting != Set,
                write_only: allowed.write_only && nesting != Set && !usage.is_computed(),
            };
            let syntax = if is_block { Syntax::Block } else { Syntax::Attributes };
            block(inside).prop_map(move |block| {
                let mut attribute = Attribute::block(name, nesting, block)
                    .edit_nested(|nested| nested.syntax = syntax);
                attribute.usage = usage;
                attribute.sensitive = sensitive && !is_block;
                attribute
            })
        })
        .boxed()
}

fn usage() -> impl Strategy<Value = Usage> {
    use Usage::{Computed, Optional, OptionalComputed, Required};

    select(&[Required, Optional, Optional, OptionalComputed, OptionalComputed, Computed][..])
}

fn instance(block: &Block, domain: Domain, unset: Unset) -> BoxedStrategy<Value> {
    let attribute = |attribute: &Attribute| {
        if unset(attribute) {
            return Just(Value::Null).boxed();
        }
        match attribute.nested() {
            Some(nested) => or_unset(objects(nested, domain, unset), domain),
            None => value(attribute.ty(), domain),
        }
    };
    let ty = block.object_type().clone();
    let values: Vec<_> = block.attributes().iter().map(attribute).collect();
    values.prop_map(move |values| ty.instantiate(values)).boxed()
}

fn objects(nested: &Nested, domain: Domain, unset: Unset) -> BoxedStrategy<Value> {
    let object = instance(&nested.block, domain, unset);
    match nested.nesting {
        Nesting::Single | Nesting::Group => object,
        Nesting::List => vec(object, 0..3).prop_map(Value::List).boxed(),
        Nesting::Set => vec(object, 0..3).prop_map(Value::set).boxed(),
        Nesting::Map => btree_map(text(), object, 0..3).prop_map(Value::map).boxed(),
    }
}

fn name() -> impl Strategy<Value = &'static str> {
    select(&["a", "a_b", "ab", "b", "id", "name", "type", "value"][..])
}

fn ty(dynamic: bool) -> BoxedStrategy<Type> {
    let mut leaves = vec![Type::String, Type::String, Type::Number, Type::Bool];
    if dynamic {
        leaves.push(Type::Dynamic);
    }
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
    or_unset(known(ty, domain), domain)
}

/// Mostly `known`, and sometimes null or unknown.
fn or_unset(known: BoxedStrategy<Value>, domain: Domain) -> BoxedStrategy<Value> {
    let unset = match domain {
        Domain::Json => Just(Value::Null).boxed(),
        Domain::Flatmap => select(vec![Value::Null, Value::UNKNOWN]).boxed(),
        Domain::Msgpack => prop_oneof![Just(Value::Null), Just(Value::UNKNOWN), refined()].boxed(),
    };
    prop_oneof![7 => known, 1 => unset].boxed()
}

/// An unknown with refinements, whose lower and upper bounds are equal.
fn refined() -> impl Strategy<Value = Value> {
    let prefix = prop::option::of(text());
    let bound = prop::option::of((number(), any::<bool>()));
    let length = prop::option::of(0..9_u64);
    (any::<bool>(), prefix, bound, length).prop_map(|(not_null, prefix, bound, length)| {
        let known = Refinements {
            not_null,
            prefix,
            min: bound.clone(),
            max: bound,
            min_len: length,
            max_len: length,
        };
        Value::Unknown(known.into())
    })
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
        Type::Dynamic => ty(false)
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

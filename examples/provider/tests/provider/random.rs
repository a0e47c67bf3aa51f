//! A seeded batch of schemas with every mix of flags, whether or not it makes sense.

use k8s_tfstate::Schema;
use k8s_tfstate::protocol::{Provider, Resource};
use k8s_tfstate::schema::{Attribute, Block, Nesting, Syntax, Usage};
use k8s_tfstate::strategies::{self, Domain};
use proptest::bool::weighted;
use proptest::sample::select;
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;

#[derive(Clone)]
pub struct Declared(pub String, pub Schema);

impl Declared {
    pub fn register(&self) -> k8s_tfstate::Result<Provider> {
        Provider::new(&Schema::new(0, Block::new([])))?.resource(self.clone())
    }
}

impl Resource for Declared {
    fn type_name(&self) -> &str {
        &self.0
    }

    fn schema(&self) -> &Schema {
        &self.1
    }
}

/// Those of the batch that mean something.
pub fn served() -> Vec<Declared> {
    batch().into_iter().filter(|declared| declared.register().is_ok()).collect()
}

/// Every other schema is as the library's strategy made it.
pub fn batch() -> Vec<Declared> {
    let (mut runner, schemas) = (TestRunner::deterministic(), strategies::schema(Domain::Json));
    let mut batch = Vec::new();
    for i in 0..400 {
        let mut schema = draw(&mut runner, &schemas);
        if i % 2 == 1 {
            schema = Schema::new(i, shuffled(&mut runner, schema.block()));
        }
        batch.push(Declared(format!("kubernetes_random_{i}"), schema));
    }
    batch
}

fn shuffled(runner: &mut TestRunner, block: &Block) -> Block {
    const USAGES: &[Usage] =
        &[Usage::Required, Usage::Optional, Usage::OptionalComputed, Usage::Computed];
    const NESTINGS: &[Nesting] =
        &[Nesting::Single, Nesting::Group, Nesting::List, Nesting::Set, Nesting::Map];
    const SYNTAXES: &[Syntax] = &[Syntax::Block, Syntax::Block, Syntax::Attributes, Syntax::Type];
    let mut attributes: Vec<Attribute> = Vec::new();
    for attribute in block.attributes() {
        let mut attribute = attribute.clone().edit_nested(|nested| {
            nested.block = shuffled(runner, &nested.block);
            nested.nesting = draw(runner, select(NESTINGS));
            nested.syntax = draw(runner, select(SYNTAXES));
            nested.min_items = draw(runner, select(&[0, 0, 1, 2][..]));
            nested.max_items = draw(runner, select(&[None, None, Some(1), Some(3)][..]));
        });
        attribute.usage = draw(runner, select(USAGES));
        attribute.sensitive = draw(runner, weighted(0.2));
        attribute.deprecated = draw(runner, weighted(0.2));
        attribute.write_only = draw(runner, weighted(0.1));
        attributes.push(attribute.describe(draw(runner, strategies::text())));
    }
    Block::new(attributes)
}

pub fn draw<S: Strategy>(runner: &mut TestRunner, strategy: S) -> S::Value {
    strategy.new_tree(runner).unwrap().current()
}

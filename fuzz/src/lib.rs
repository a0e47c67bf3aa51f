//! What the fuzz targets share.

use std::sync::LazyLock;

use k8s_tfstate::schema::{Attribute, Block, Usage};
use k8s_tfstate::service::{self, Shape};
use k8s_tfstate::{Schema, State, Type, plan};

/// The Service's schema, and one with every kind of type.
pub fn schemas() -> [&'static Schema; 2] {
    static MIXED: LazyLock<Schema> = LazyLock::new(|| {
        let object = Type::object([("n", Type::Number), ("s", Type::set(Type::String))]);
        let types = [
            ("d", Type::Dynamic),
            ("l", Type::list(Type::list(Type::Bool))),
            ("m", Type::map(object.clone())),
            ("s", Type::set(object)),
            ("t", Type::Tuple([Type::Number, Type::map(Type::String)].into())),
        ];
        Schema::new(
            0,
            Block::new(types.map(|(name, ty)| Attribute::new(name, ty, Usage::Optional))),
        )
    });
    [Shape::Complete.schema(), &MIXED]
}

/// Puts a state that a reader has accepted through what would come next.
pub fn exercise(state: &State) {
    let _ = state.to_string();
    let _ = service::validate_config(state);
    let _ = Shape::Hashicorp.convert(state);
    if let Ok(partial) = service::expand_partial(state) {
        let _ = service::drift(state, Some(&partial.service)).map(|drift| drift.to_string());
    }
    if let Ok(created) = service::plan(&State::null(state.schema()), state) {
        let _ = plan::diff(state, &created.state).to_string();
        let _ = service::plan(state, state).and_then(|plan| service::patch(state, &plan.state));
    }
}

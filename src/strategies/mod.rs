//! Strategies for proptest, for use in your own tests. Needs the `proptest` feature.
//!
//! ```
//! use k8s_tfstate::{service, strategies};
//!
//! proptest::proptest!(|(original in strategies::service())| {
//!     assert_eq!(service::expand(&service::flatten(&original))?, service::normalize(&original));
//! });
//! ```

mod service;
mod state;

use proptest::prelude::*;
use proptest::sample::select;

pub use self::service::service;
pub use self::state::{Domain, config, path, schema, state};

/// Text that is likely to be mistaken for syntax: quotes, templates, dots, digits and Unicode.
pub fn text() -> BoxedStrategy<String> {
    const PIECES: &[&str] = &[
        "",
        "a",
        "web",
        "0",
        "007",
        "80",
        "+80",
        "-1",
        "1e3",
        "true",
        "null",
        "for",
        ".",
        "/",
        "#",
        "%",
        "*",
        "~",
        " ",
        "\"",
        "\\",
        "\n",
        "\r",
        "\t",
        "\0",
        "$",
        "${",
        "$${",
        "%{",
        "}",
        "[",
        "]",
        "é",
        "e\u{301}",
        "日本",
        "🦀",
        "\u{feff}",
        "\u{2028}",
        "example.com/a.b",
        "kubernetes.io/x",
        "long enough to be stored on the heap",
    ];
    let piece = prop_oneof![
        9 => select(PIECES).prop_map(str::to_owned),
        1 => any::<char>().prop_map(String::from),
    ];
    prop::collection::vec(piece, 0..4).prop_map(|pieces| pieces.concat()).boxed()
}

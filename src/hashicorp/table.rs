//! Reading catalogue.txt, whose header explains its columns.

use std::{collections::HashMap, sync::LazyLock};

const TEXT: &str = include_str!("catalogue.txt");
const BLOCK: &str = "\nblock ";

/// The line of one resource or data source.
pub(super) struct TypeRow {
    pub(super) mode: &'static str,
    pub(super) name: &'static str,
    pub(super) version: u64,
    pub(super) block: &'static str,
    pub(super) api_version: &'static str,
    pub(super) plural: &'static str,
    pub(super) flags: Words,
}

/// The line of one attribute.
pub(super) struct AttributeRow {
    pub(super) name: &'static str,
    /// `list`, `set`, `map` or nothing.
    pub(super) collection: &'static str,
    /// A primitive type or a block.
    pub(super) item: &'static str,
    pub(super) flags: Words,
    pub(super) api_name: Option<&'static str>,
    pub(super) api_form: Words,
}

/// Words with commas between them.
#[derive(Clone, Copy)]
pub(super) struct Words(&'static str);

impl Words {
    pub(super) fn has(self, wanted: &str) -> bool {
        // Splitting bytes is quicker than splitting text, which sets up a search for each word.
        self.0.as_bytes().split(|byte| *byte == b',').any(|word| word == wanted.as_bytes())
    }

    /// The number in a word such as `max=1`.
    pub(super) fn number(self, prefix: &str) -> Option<usize> {
        self.0.split(',').find_map(|word| word.strip_prefix(prefix)?.parse().ok())
    }
}

pub(super) fn types() -> impl Iterator<Item = TypeRow> {
    let lines = TEXT.lines().take_while(|line| !line.starts_with(BLOCK.trim_start()));
    lines.filter(|line| !line.is_empty() && !line.starts_with('#')).map(|line| {
        let [mode, name, version, block, api_version, plural, flags] = columns(line);
        let version = version.parse().expect("the generator writes a number");
        TypeRow { mode, name, version, block, api_version, plural, flags: Words(flags) }
    })
}

/// The attributes of a block, sorted by name.
pub(super) fn attributes(block: &str) -> impl Iterator<Item = AttributeRow> + use<> {
    static BLOCKS: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
        let blocks = TEXT.split(BLOCK).skip(1).filter_map(|block| block.split_once('\n'));
        blocks.map(|(name, lines)| (name.trim_end(), lines)).collect()
    });
    BLOCKS[block].lines().filter(|line| line.starts_with(' ')).map(|line| {
        let [name, ty, flags, api_name, api_form] = columns(line);
        let (collection, item) = ty.trim_end_matches(')').split_once('(').unwrap_or(("", ty));
        let api_name = (api_name != "-").then_some(api_name);
        AttributeRow {
            name,
            collection,
            item,
            flags: Words(flags),
            api_name,
            api_form: Words(api_form),
        }
    })
}

/// The API type that a block holds.
pub(super) fn api_type(block: &str) -> &str {
    block.split_once('#').map_or(block, |(api_type, _)| api_type)
}

fn columns<const N: usize>(line: &'static str) -> [&'static str; N] {
    let mut words = line.split_ascii_whitespace();
    std::array::from_fn(|_| words.next().unwrap_or_default())
}

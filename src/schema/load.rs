//! Reading `terraform providers schema -json`.

use std::{collections::BTreeMap, fmt};

use serde::Deserialize;

use super::{Attribute, Block, Mode, Nesting, Schema, Source, Syntax, Usage};
use crate::value::Text;
use crate::{Error, ErrorKind, Result, Type};

/// The schemas in the output of `terraform providers schema -json`.
///
/// ```
/// use k8s_tfstate::schema::{Mode, ProviderSchemas};
///
/// let schemas = ProviderSchemas::parse(r#"{"format_version": "1.0", "provider_schemas": {
///   "example.com/acme/pets": {"resource_schemas": {"pets_dog": {"version": 3, "block": {}}}}
/// }}"#)?;
/// let dog = schemas.get("example.com/acme/pets", Mode::Managed, "pets_dog");
/// assert_eq!(dog.map(|schema| schema.version()), Some(3));
/// # Ok::<(), k8s_tfstate::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct ProviderSchemas(BTreeMap<Text, Types>);

/// One provider's schemas, by type name.
#[derive(Clone)]
struct Types {
    resources: BTreeMap<Text, Schema>,
    data_sources: BTreeMap<Text, Schema>,
}

impl Types {
    fn of(&self, mode: Mode) -> &BTreeMap<Text, Schema> {
        match mode {
            Mode::Managed => &self.resources,
            Mode::Data => &self.data_sources,
        }
    }

    fn iter(&self) -> impl Iterator<Item = (Mode, &str, &Schema)> {
        [Mode::Managed, Mode::Data].into_iter().flat_map(|mode| {
            self.of(mode).iter().map(move |(name, schema)| (mode, name.as_str(), schema))
        })
    }
}

impl ProviderSchemas {
    /// Reads the resource and data source schemas of every provider.
    ///
    /// # Errors
    ///
    /// If the text is not such output, or its format is newer than 1.x.
    pub fn parse(json: &str) -> Result<Self> {
        // `fs::read_to_string` leaves a byte-order mark in.
        let json = json.trim_start_matches('\u{feff}');
        let file: File = serde_json::from_str(json).map_err(Error::json)?;
        let is_show_json = file.terraform_version.is_some() && file.provider_schemas.is_empty();
        let version = match file.format_version {
            Some(version) if !is_show_json => version,
            _ => {
                let message = "this is not the output of `terraform providers schema -json`";
                return Err(Error::new(ErrorKind::WrongInput, message));
            }
        };
        if !matches!(version.split('.').next(), Some("0" | "1")) {
            let message =
                format!("schema format {version} is newer than 1.x, the newest supported");
            return Err(Error::new(ErrorKind::Version, message));
        }
        let mut providers = BTreeMap::new();
        for (address, provider) in file.provider_schemas {
            let resources = schemas(provider.resource_schemas)?;
            let data_sources = schemas(provider.data_source_schemas)?;
            providers.insert(address, Types { resources, data_sources });
        }
        Ok(Self(providers))
    }

    /// The schema of a type. `provider` is a source address such as
    /// `registry.terraform.io/hashicorp/google`.
    ///
    /// Terraform and OpenTofu name one provider under different hosts, and Terraform 0.12 by its
    /// name alone, so these match too. A provider from another namespace never does.
    pub fn get(&self, provider: &str, mode: Mode, type_name: &str) -> Option<&Schema> {
        if let Some(types) = self.0.get(provider) {
            return types.of(mode).get(type_name);
        }
        let (_, types) = self.0.iter().find(|(address, _)| is_same_provider(address, provider))?;
        types.of(mode).get(type_name)
    }

    /// The source address of the provider called `name`, if there is exactly one.
    pub(crate) fn source_of(&self, name: &str) -> Option<&str> {
        let has_name =
            |source: &&Text| source.rsplit_once('/').is_some_and(|(_, last)| last == name);
        let mut named = self.0.keys().filter(has_name);
        match (named.next(), named.next()) {
            (Some(only), None) => Some(only),
            _ => None,
        }
    }

    /// Every schema, with its provider, mode and type name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, Mode, &str, &Schema)> {
        self.0.iter().flat_map(|(provider, types)| {
            types.iter().map(|(mode, name, schema)| (provider.as_str(), mode, name, schema))
        })
    }
}

/// Whether two addresses agree in their name and, if both have one, in their namespace.
fn is_same_provider(left: &str, right: &str) -> bool {
    left.rsplit('/').zip(right.rsplit('/')).take(2).all(|(left, right)| left == right)
}

impl fmt::Debug for ProviderSchemas {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.0.keys()).finish()
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct File {
    format_version: Option<Text>,
    /// Only `show -json` has this, and it has a `format_version` too.
    terraform_version: Option<Text>,
    provider_schemas: BTreeMap<Text, Provider>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Provider {
    resource_schemas: BTreeMap<Text, Loaded>,
    data_source_schemas: BTreeMap<Text, Loaded>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Versioned {
    version: u64,
    block: RawBlock,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct RawBlock {
    attributes: BTreeMap<Text, RawAttribute>,
    block_types: BTreeMap<Text, RawNested>,
    description: String,
    deprecated: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct RawAttribute {
    #[serde(rename = "type")]
    ty: Option<Type>,
    nested_type: Option<Box<RawNested>>,
    description: String,
    required: bool,
    optional: bool,
    computed: bool,
    sensitive: bool,
    write_only: bool,
    deprecated: bool,
}

/// A block type, which has `block`, or a nested type, which has `attributes`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct RawNested {
    nesting_mode: Option<Nesting>,
    block: RawBlock,
    attributes: BTreeMap<Text, RawAttribute>,
    min_items: usize,
    max_items: usize,
}

/// Converted as soon as it is read, so that only one raw schema is in memory at a time.
#[derive(Deserialize)]
#[serde(from = "Versioned")]
struct Loaded(Result<Schema>);

impl From<Versioned> for Loaded {
    fn from(Versioned { version, block: raw }: Versioned) -> Self {
        Self(block(raw.attributes, raw.block_types).map(|block| Schema::new(version, block)))
    }
}

fn schemas(types: BTreeMap<Text, Loaded>) -> Result<BTreeMap<Text, Schema>> {
    let named = |(name, Loaded(schema)): (Text, _)| match schema {
        Ok(schema) => Ok((name, schema)),
        Err(error) => Err(error.with_origin(name)),
    };
    types.into_iter().map(named).collect()
}

fn block(
    attributes: BTreeMap<Text, RawAttribute>,
    blocks: BTreeMap<Text, RawNested>,
) -> Result<Block> {
    let attributes = attributes.into_iter().map(|(name, raw)| attribute(&name, raw));
    let blocks = blocks.into_iter().map(|(name, raw)| nested(&name, raw, Syntax::Block));
    attributes.chain(blocks).collect::<Result<Vec<_>>>().map(Block::new)
}

fn attribute(name: &str, raw: RawAttribute) -> Result<Attribute> {
    let mut attribute = match (raw.nested_type, raw.ty) {
        (Some(raw), _) => nested(name, *raw, Syntax::Attributes)?,
        (None, Some(ty)) => Attribute::new(name, ty, Usage::Optional),
        (None, None) => {
            return Err(Error::new(ErrorKind::Missing, "the attribute has no type").within(name));
        }
    };
    attribute.usage = match (raw.required, raw.optional, raw.computed) {
        (true, ..) => Usage::Required,
        (_, true, true) => Usage::OptionalComputed,
        (_, false, true) => Usage::Computed,
        (.., false) => Usage::Optional,
    };
    // Terraform exports no defaults, so all that is known is that the provider chooses the value.
    if attribute.usage.is_computed() {
        attribute.source = Source::Allocated;
    }
    attribute.sensitive = raw.sensitive;
    attribute.write_only = raw.write_only;
    attribute.deprecated = raw.deprecated;
    Ok(attribute.describe(raw.description))
}

fn nested(name: &str, raw: RawNested, syntax: Syntax) -> Result<Attribute> {
    let nesting = raw
        .nesting_mode
        .ok_or_else(|| Error::new(ErrorKind::Missing, "no nesting_mode").within(name))?;
    let attributes = if syntax == Syntax::Block { raw.block.attributes } else { raw.attributes };
    let block = block(attributes, raw.block.block_types).map_err(|error| error.within(name))?;
    let mut attribute = Attribute::block(name, nesting, block).edit_nested(|nested| {
        nested.syntax = syntax;
        nested.min_items = raw.min_items;
        // An absent limit was read as 0.
        nested.max_items = (raw.max_items > 0).then_some(raw.max_items);
    });
    attribute.usage = if raw.min_items > 0 { Usage::Required } else { Usage::Optional };
    attribute.deprecated = raw.block.deprecated;
    Ok(attribute.describe(raw.block.description))
}

//! The addresses of providers, old and new.

use super::Resource;
use crate::schema::ProviderSchemas;

const REGISTRY: &str = "registry.terraform.io";

impl Resource<'_> {
    /// The provider's source address, such as `registry.terraform.io/hashicorp/kubernetes`, or
    /// its bare name in files from before Terraform 0.13.
    pub fn provider(&self) -> Option<String> {
        match self.members.text("provider").ok()? {
            Some(text) => Reference::parse(&text).map(|reference| reference.source.to_owned()),
            None => self.members.text("provider_name").ok()?.map(|name| name.to_string()),
        }
    }
}

/// A resource's `provider`: `[module.m.]provider["SOURCE"][.alias]`, or `provider.NAME` before 0.13.
struct Reference<'a> {
    module: &'a str,
    source: &'a str,
    alias: &'a str,
}

impl<'a> Reference<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let mut rest = text;
        while let Some(inner) = rest.strip_prefix("module.") {
            rest = inner.split_once('.')?.1;
        }
        let module = &text[..text.len() - rest.len()];
        let (source, alias) = match rest.strip_prefix("provider[\"") {
            Some(rest) => rest.split_once("\"]")?,
            None => {
                let rest = rest.strip_prefix("provider.")?;
                rest.split_at(rest.find('.').unwrap_or(rest.len()))
            }
        };
        Some(Self { module, source: source.trim(), alias })
    }
}

/// The qualified form of a legacy reference.
pub(super) fn qualify(text: &str, schemas: &ProviderSchemas) -> Option<String> {
    let Reference { module, source, alias } = Reference::parse(text)?;
    let source = match source.split('/').collect::<Vec<_>>()[..] {
        ["terraform"] | [_, "-", "terraform"] => "terraform.io/builtin/terraform".to_owned(),
        [name] | [_, "-", name] if let Some(source) = schemas.source_of(name) => source.to_owned(),
        [name] => format!("{REGISTRY}/hashicorp/{name}"),
        [host, "-", name] => format!("{host}/hashicorp/{name}"),
        _ => return None,
    };
    Some(format!("{module}provider[\"{source}\"]{alias}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn qualify(text: &str) -> Option<String> {
        let schemas =
            r#"{"format_version": "1.0", "provider_schemas": {"example.com/acme/pets": {}}}"#;
        super::qualify(text, &ProviderSchemas::parse(schemas).unwrap())
    }

    #[test]
    fn legacy_references_are_qualified() {
        let aws = r#"provider["registry.terraform.io/hashicorp/aws"]"#;
        assert_eq!(qualify("provider.aws").unwrap(), aws);
        assert_eq!(qualify(r#"provider["registry.terraform.io/-/aws"]"#).unwrap(), aws);
        assert_eq!(
            qualify("module.provider.provider.aws.west").unwrap(),
            format!("module.provider.{aws}.west")
        );
        assert_eq!(
            qualify("provider.terraform").unwrap(),
            r#"provider["terraform.io/builtin/terraform"]"#
        );
        assert_eq!(qualify("provider.pets").unwrap(), r#"provider["example.com/acme/pets"]"#);
        assert_eq!(qualify(aws), None);
    }
}

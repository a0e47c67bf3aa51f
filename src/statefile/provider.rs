//! References to providers, old and new.

use crate::schema::ProviderSchemas;

const REGISTRY: &str = "registry.terraform.io";

/// The provider configuration that manages an instance.
///
/// A state file spells it `[module.m.]provider["SOURCE"][.alias]`, or `provider.NAME[.alias]`
/// before Terraform 0.13.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Provider<'a> {
    /// With its closing dot.
    module: &'a str,
    source: &'a str,
    /// With its opening dot.
    alias: &'a str,
}

impl<'a> Provider<'a> {
    pub(super) fn parse(reference: &'a str) -> Option<Self> {
        let mut rest = reference;
        while let Some(inner) = rest.strip_prefix("module.") {
            rest = inner.split_once('.')?.1;
        }
        let module = &reference[..reference.len() - rest.len()];
        let (source, alias) = match rest.strip_prefix("provider[\"") {
            Some(rest) => rest.split_once("\"]")?,
            None => {
                let rest = rest.strip_prefix("provider.")?;
                rest.split_at(rest.find('.').unwrap_or(rest.len()))
            }
        };
        Some(Self { module, source: source.trim(), alias })
    }

    /// The source address, such as `registry.terraform.io/hashicorp/random`, or the bare name in
    /// files from before Terraform 0.13.
    pub fn source(&self) -> &'a str {
        self.source
    }

    /// The alias, such as `west`, or `by_region["eu"]` under OpenTofu's provider `for_each`.
    /// `show -json` does not say.
    pub fn alias(&self) -> Option<&'a str> {
        self.alias.strip_prefix('.')
    }

    /// The module that declares the configuration. Empty at the root.
    pub fn module(&self) -> &'a str {
        self.module.trim_end_matches('.')
    }

    /// Whether this is the provider `namespace/name`, from any registry.
    pub(super) fn is(&self, namespace_and_name: &str) -> bool {
        let mut parts = self.source.rsplit('/');
        let name = parts.next().unwrap_or_default();
        // Terraform takes a provider of no known namespace to be HashiCorp's.
        let namespace = parts.next().filter(|namespace| *namespace != "-").unwrap_or("hashicorp");
        format!("{namespace}/{name}").eq_ignore_ascii_case(namespace_and_name)
    }
}

/// The reference to the default configuration of the provider at `source`.
pub(super) fn reference_to(source: &str) -> String {
    format!("provider[\"{source}\"]")
}

/// The qualified form of a legacy reference. `None` if it is not one.
pub(super) fn qualify(reference: &str, schemas: &ProviderSchemas) -> Option<String> {
    let Provider { module, source, alias } = Provider::parse(reference)?;
    let (host, name) = match source.split('/').collect::<Vec<_>>()[..] {
        [name] => (REGISTRY, name),
        // Terraform 0.13 writes `-` for a namespace that it has yet to find out.
        [host, "-", name] => (host, name),
        _ => return None,
    };
    let source = if name == "terraform" {
        "terraform.io/builtin/terraform".to_owned()
    } else if let Some(source) = schemas.source_of(name) {
        source.to_owned()
    } else {
        format!("{host}/hashicorp/{name}")
    };
    Some(format!("{module}{}{alias}", reference_to(&source)))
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

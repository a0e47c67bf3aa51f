use std::fmt;

use crate::schema::Mode;
use crate::value::Text;
use crate::value::display::Quoted;

/// Where a resource or instance is in a configuration. `Display` spells it as Terraform does.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Address {
    pub(super) module: Text,
    pub(super) mode: Mode,
    pub(super) type_name: Text,
    pub(super) name: Text,
    pub(super) key: Option<InstanceKey>,
    pub(super) deposed: Option<Box<str>>,
}

/// Which of a resource's instances.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum InstanceKey {
    /// By `count`.
    Count(u64),
    /// By `for_each`.
    Each(Text),
}

impl Address {
    /// A resource in the root module.
    pub fn new(mode: Mode, type_name: &str, name: &str) -> Self {
        Self {
            module: Text::default(),
            mode,
            type_name: type_name.into(),
            name: name.into(),
            key: None,
            deposed: None,
        }
    }

    /// The module, such as `module.app[0]`. Empty at the root.
    pub fn module(&self) -> &str {
        &self.module
    }

    /// Whether it is a resource or a data source.
    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// The resource type.
    pub fn type_name(&self) -> &str {
        &self.type_name
    }

    /// The resource's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The instance key, if the resource has `count` or `for_each`.
    pub fn key(&self) -> Option<&InstanceKey> {
        self.key.as_ref()
    }

    /// The key of an object that has been replaced but not yet destroyed.
    pub fn deposed(&self) -> Option<&str> {
        self.deposed.as_deref()
    }

    /// The address of the resource that this instance belongs to.
    pub fn resource(&self) -> Self {
        Self { key: None, deposed: None, ..self.clone() }
    }

    pub(crate) fn retyped(&self, type_name: &str) -> Self {
        Self { type_name: type_name.into(), ..self.clone() }
    }

    /// How `dependencies` names the resource: without the keys of the modules around it.
    pub(super) fn as_dependency(&self) -> String {
        let mut module = String::new();
        let mut rest = self.module();
        while let Some((before, key)) = rest.split_once('[') {
            module.push_str(before);
            let after_key = crate::path::unquote(key).map_or(key, |(_, after)| after);
            rest = after_key.split_once(']').map_or("", |(_, after)| after);
        }
        Self { module: (module + rest).into(), ..self.resource() }.to_string()
    }

    /// The resource's address within its module.
    pub(super) fn local(&self) -> String {
        Self::new(self.mode, &self.type_name, &self.name).to_string()
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let dot = if self.module.is_empty() { "" } else { "." };
        let data = if self.mode == Mode::Data { "data." } else { "" };
        write!(f, "{}{dot}{data}{}.{}", self.module, self.type_name, self.name)?;
        match &self.key {
            Some(InstanceKey::Count(index)) => write!(f, "[{index}]")?,
            Some(InstanceKey::Each(key)) => write!(f, "[{}]", Quoted::new(key))?,
            None => {}
        }
        self.deposed().map_or(Ok(()), |key| write!(f, " (deposed object {key})"))
    }
}

impl fmt::Debug for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{self}`")
    }
}

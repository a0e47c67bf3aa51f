//! Addresses in the attribute tree.

mod parse;
mod print;

use std::borrow::Cow;

pub(crate) use self::parse::unquote;
pub use self::print::Spelling;
use crate::{Result, value::Text};

/// An address in the attribute tree, in any of the spellings in use.
///
/// | Text | Steps |
/// |---|---|
/// | `rule.0.port`, `rule[0].port`, `rule[0]["port"]` | name, index, name |
/// | `tags["a.b/c"]`, `tags."a.b/c"` | a key with dots in it |
/// | `tags.a.b/c` | three names, which [lookup](crate::State::get) joins below a map of strings |
/// | `port[*].name`, `port.*.name` | a splat |
/// | `port.*.name[0]`, `port.*[0].name` | the first result of a splat |
/// | `port.#`, `tags.%` | a count |
///
/// `Display` gives Terraform's spelling, and parsing that gives the same path back.
///
/// ```
/// use k8s_tfstate::{Path, Spelling};
///
/// let path: Path = "rule.0.port.1.name".parse()?;
/// assert_eq!(path, r#"rule[0]["port"][1].name"#.parse()?);
/// assert_eq!(path.to_string(), "rule[0].port[1].name");
/// assert_eq!(path.spell(Spelling::Dotted), "rule.0.port.1.name");
/// # Ok::<(), k8s_tfstate::Error>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Path(Vec<Step>);

/// One step of a [`Path`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Step {
    /// An object's attribute or a map's key: `.name` or `["name"]`.
    Name(Text),
    /// An item of a list or tuple: `[0]` or `.0`.
    Index(usize),
    /// An item of a splat's result, which is the only way to pick a member of a set: `.*[0]`.
    Member(usize),
    /// Every item, with the rest of the path applied to each: `[*]`.
    Splat,
    /// The number of items in a list or set: `.#`.
    Count,
    /// The number of keys in a map: `.%`.
    KeyCount,
}

impl Path {
    /// The path with no steps, which addresses the whole tree.
    pub const fn root() -> Self {
        Self(Vec::new())
    }

    /// Whether there are no steps.
    pub fn is_root(&self) -> bool {
        self.0.is_empty()
    }

    /// The steps, outermost first.
    pub fn steps(&self) -> &[Step] {
        &self.0
    }

    /// This path with one more step.
    pub fn join(&self, step: impl Into<Step>) -> Self {
        self.concat(&[step.into()])
    }

    /// Whether this path is `ancestor` or lies below it.
    pub fn starts_with(&self, ancestor: &Self) -> bool {
        self.0.starts_with(&ancestor.0)
    }

    pub(crate) fn steps_mut(&mut self) -> &mut [Step] {
        &mut self.0
    }

    pub(crate) fn concat(&self, steps: &[Step]) -> Self {
        Self([&self.0, steps].concat())
    }

    pub(crate) fn push(&mut self, step: impl Into<Step>) {
        self.0.push(step.into());
    }

    pub(crate) fn pop(&mut self) {
        self.0.pop();
    }

    pub(crate) fn prepend(&mut self, step: Step) {
        self.0.insert(0, step);
    }

    /// The names alone, which identify an attribute of the schema.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(Step::as_name)
    }
}

impl Step {
    /// Whether this leads to one place that can be edited or marked.
    pub(crate) fn is_name_or_index(&self) -> bool {
        matches!(self, Self::Name(_) | Self::Index(_))
    }

    pub(crate) fn as_name(&self) -> Option<&str> {
        match self {
            Self::Name(name) => Some(name),
            _ => None,
        }
    }

    /// The position that this step names in a list. Terraform takes `["1"]` for `[1]`.
    pub(crate) fn as_index(&self) -> Option<usize> {
        match self {
            Self::Index(index) => Some(*index),
            Self::Name(name) => name.parse().ok(),
            _ => None,
        }
    }
}

impl From<&str> for Step {
    fn from(name: &str) -> Self {
        Self::Name(name.into())
    }
}

impl From<usize> for Step {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

impl From<&[Step]> for Path {
    fn from(steps: &[Step]) -> Self {
        Self(steps.to_vec())
    }
}

impl<S: Into<Step>> FromIterator<S> for Path {
    fn from_iter<I: IntoIterator<Item = S>>(steps: I) -> Self {
        Self(steps.into_iter().map(Into::into).collect())
    }
}

/// A [`Path`], or text that parses as one.
pub trait ToPath {
    /// The path, parsed if need be.
    ///
    /// # Errors
    ///
    /// If the text is not a path.
    fn to_path(&self) -> Result<Cow<'_, Path>>;
}

impl ToPath for Path {
    fn to_path(&self) -> Result<Cow<'_, Path>> {
        Ok(Cow::Borrowed(self))
    }
}

impl ToPath for str {
    fn to_path(&self) -> Result<Cow<'_, Path>> {
        self.parse().map(Cow::Owned)
    }
}

impl ToPath for String {
    fn to_path(&self) -> Result<Cow<'_, Path>> {
        self.as_str().to_path()
    }
}

impl<T: ToPath + ?Sized> ToPath for &T {
    fn to_path(&self) -> Result<Cow<'_, Path>> {
        (**self).to_path()
    }
}

/// A path from names and indexes: `path!["rule", 0, "type"]`.
macro_rules! path_of {
    ($($step:expr),*) => {
        <$crate::Path as FromIterator<$crate::Step>>::from_iter([$($crate::Step::from($step)),*])
    };
}
pub(crate) use path_of as path;

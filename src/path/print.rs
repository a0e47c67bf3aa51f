//! Writing a path as text.

use std::fmt::{self, Write};

use super::{Path, Step};
use crate::value::display::{Quoted, is_identifier};

/// A way to write a [`Path`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Spelling {
    /// `server[0].tags["a.b"]`, as `Display` writes it.
    Terraform,
    /// `server.0.tags["a.b"]`, as older configurations do.
    Dotted,
    /// `server[0]["tags"]["a.b"]`.
    Bracketed,
    /// `server.0.tags.a.b`, as flatmap keys do. Only a schema can tell where such a key
    /// starts, so this one parses to different steps, which find the same value.
    Flat,
}

impl Path {
    /// The path as text.
    pub fn spell(&self, spelling: Spelling) -> String {
        fmt::from_fn(|f| self.write(f, spelling)).to_string()
    }

    /// A Terraform expression for this path in `resource`. Counts become calls to `length`.
    ///
    /// Terraform accepts it if the path is strict, as [`State::resolve`](crate::State::resolve)
    /// makes it.
    pub fn to_expression(&self, resource: &str) -> String {
        if let Some((Step::Count | Step::KeyCount, collection)) = self.0.split_last() {
            let Some(splat) = collection.iter().position(|step| *step == Step::Splat) else {
                return format!("length({})", Self::from(collection).to_expression(resource));
            };
            let (items, each) = (Self::from(&self.0[..=splat]), Self::from(&self.0[splat + 1..]));
            return format!(
                "[for item in {} : {}]",
                items.to_expression(resource),
                each.to_expression("item")
            );
        }
        let text = self.to_string();
        let dot = if text.is_empty() || text.starts_with('[') { "" } else { "." };
        format!("{resource}{dot}{text}")
    }

    fn write(&self, f: &mut impl Write, spelling: Spelling) -> fmt::Result {
        for (i, step) in self.0.iter().enumerate() {
            let dot = if i == 0 { "" } else { "." };
            let last = i + 1 == self.0.len();
            match (step, spelling) {
                (Step::Name(name), Spelling::Bracketed) if i > 0 => {
                    write!(f, "[{}]", Quoted::new(name))
                }
                (Step::Name(name), _) if is_identifier(name) => write!(f, "{dot}{name}"),
                (Step::Name(name), Spelling::Flat)
                    if last && name.split('.').all(super::parse::is_bare) =>
                {
                    write!(f, "{dot}{name}")
                }
                (Step::Name(name), _) => write!(f, "[{}]", Quoted::new(name)),
                (Step::Index(index), Spelling::Dotted | Spelling::Flat) => {
                    write!(f, "{dot}{index}")
                }
                (Step::Index(index), _) => write!(f, "[{index}]"),
                (Step::Member(index), _) => write!(f, "{dot}*[{index}]"),
                // A bracket after `.*` would apply to the splat's result instead of its items.
                (Step::Splat, Spelling::Dotted | Spelling::Flat)
                    if self.0[i + 1..].iter().all(is_dotted) =>
                {
                    write!(f, "{dot}*")
                }
                (Step::Splat, _) => f.write_str("[*]"),
                (Step::Count, _) => write!(f, "{dot}#"),
                (Step::KeyCount, _) => write!(f, "{dot}%"),
            }?;
        }
        Ok(())
    }
}

fn is_dotted(step: &Step) -> bool {
    match step {
        Step::Name(name) => is_identifier(name),
        Step::Index(_) | Step::Count | Step::KeyCount => true,
        Step::Member(_) | Step::Splat => false,
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, Spelling::Terraform)
    }
}

impl fmt::Debug for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{self}`")
    }
}

impl serde::Serialize for Path {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

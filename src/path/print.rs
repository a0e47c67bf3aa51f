//! Writing a path as text.

use std::fmt::{self, Write};

use super::parse::is_bare;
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
    ///
    /// ```
    /// let path: k8s_tfstate::Path = "rule.0.ports.#".parse()?;
    /// assert_eq!(path.to_expression("acme_firewall.web"), "length(acme_firewall.web.rule[0].ports)");
    /// # Ok::<(), k8s_tfstate::Error>(())
    /// ```
    pub fn to_expression(&self, resource: &str) -> String {
        let Some((Step::Count | Step::KeyCount, collection)) = self.0.split_last() else {
            let text = self.to_string();
            let dot = if text.is_empty() || text.starts_with('[') { "" } else { "." };
            return format!("{resource}{dot}{text}");
        };
        let Some(splat) = collection.iter().position(|step| *step == Step::Splat) else {
            return format!("length({})", Self::from(collection).to_expression(resource));
        };
        // A splat cannot call a function on each item, but a `for` expression can.
        let (up_to_splat, in_item) = self.0.split_at(splat + 1);
        let items = Self::from(up_to_splat).to_expression(resource);
        let count = Self::from(in_item).to_expression("item");
        format!("[for item in {items} : {count}]")
    }

    fn write(&self, f: &mut impl Write, spelling: Spelling) -> fmt::Result {
        let prefers_dots = matches!(spelling, Spelling::Dotted | Spelling::Flat);
        for (i, step) in self.0.iter().enumerate() {
            let dot = if i == 0 { "" } else { "." };
            let later = &self.0[i + 1..];
            match step {
                Step::Name(name) if self.is_unquoted(i, name, spelling) => write!(f, "{dot}{name}"),
                Step::Name(name) => write!(f, "[{}]", Quoted::new(name)),
                Step::Index(index) if prefers_dots => write!(f, "{dot}{index}"),
                Step::Index(index) => write!(f, "[{index}]"),
                Step::Member(index) => write!(f, "{dot}*[{index}]"),
                // A bracket after `.*` would apply to the splat's result instead of its items.
                Step::Splat if prefers_dots && later.iter().all(is_dotted) => write!(f, "{dot}*"),
                Step::Splat => f.write_str("[*]"),
                Step::Count => write!(f, "{dot}#"),
                Step::KeyCount => write!(f, "{dot}%"),
            }?;
        }
        Ok(())
    }

    /// Whether `name`, the step at `position`, is written without brackets and quotes.
    fn is_unquoted(&self, position: usize, name: &str, spelling: Spelling) -> bool {
        match spelling {
            Spelling::Terraform | Spelling::Dotted => is_identifier(name),
            Spelling::Bracketed => position == 0 && is_identifier(name),
            Spelling::Flat => {
                // Lookup joins a dotted key up again, but only at the end of a path.
                let is_last = position + 1 == self.0.len();
                is_identifier(name) || (is_last && name.split('.').all(is_bare))
            }
        }
    }
}

/// Whether `step` can be written with no bracket.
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

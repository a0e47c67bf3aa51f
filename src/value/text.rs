//! Strings that stay inline while they are short.

use std::{borrow::Borrow, cmp::Ordering, fmt, ops::Deref};

use compact_str::CompactString;
use unicode_normalization::UnicodeNormalization;

/// A string that needs no allocation while it is short. Use it as a `&str`.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Text(CompactString);

impl Text {
    /// The text.
    #[inline]
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// `text` in Unicode's composed form (NFC), in which Terraform keeps all strings.
    pub(crate) fn composed(text: &str) -> Self {
        if text.is_ascii() { text.into() } else { Self(text.nfc().collect()) }
    }

    /// The order of `str`. Most keys differ in their first byte, which saves a call of `memcmp`.
    #[inline]
    pub(super) fn order(left: &str, right: &str) -> Ordering {
        left.as_bytes().first().cmp(&right.as_bytes().first()).then_with(|| left.cmp(right))
    }

    pub(crate) fn display(value: impl fmt::Display) -> Self {
        Self(compact_str::format_compact!("{value}"))
    }

    pub(crate) fn concat(parts: &[&str]) -> Self {
        Self(parts.iter().copied().collect())
    }
}

impl Ord for Text {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        Self::order(self, other)
    }
}

impl PartialOrd for Text {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Deref for Text {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for Text {
    fn borrow(&self) -> &str {
        self
    }
}

impl From<&str> for Text {
    #[inline]
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl From<&String> for Text {
    #[inline]
    fn from(text: &String) -> Self {
        text.as_str().into()
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        Self(text.into())
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self)
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

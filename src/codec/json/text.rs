//! Turning the bytes of a file into text.

use std::borrow::Cow;

use crate::{Error, ErrorKind, Result};

/// Why bytes are not text: the [cause](Error::cause) of an error from [`to_text`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NotText {
    /// A zip archive, which is what `terraform plan -out` writes.
    #[error(
        "this is a saved plan, or another zip archive; read the output of `terraform show -json` for it"
    )]
    Zip,
    /// A gzip file, which is how some backends keep a state.
    #[error("this is compressed with gzip; run `gunzip` on it, or `terraform state pull`")]
    Gzip,
    /// Some bytes are invalid in the file's encoding.
    #[error("the text is not valid UTF-8, or UTF-16 with a byte-order mark; save it as UTF-8")]
    Malformed,
}

/// The text in a file: UTF-8, or UTF-16 if a byte-order mark says so, as PowerShell's `>` writes.
/// The mark is dropped. UTF-8 is not copied.
///
/// ```
/// use k8s_tfstate::codec::json::{NotText, to_text};
///
/// assert_eq!(to_text(b"\xff\xfe{\0}\0")?, "{}");
/// assert_eq!(to_text(b"PK\x03\x04").unwrap_err().cause(), Some(&NotText::Zip));
/// # Ok::<(), k8s_tfstate::Error>(())
/// ```
///
/// # Errors
///
/// With a [`NotText`] cause. Invalid bytes are never replaced, since the text may be written back.
pub fn to_text(bytes: &[u8]) -> Result<Cow<'_, str>> {
    refuse_archive(bytes)?;
    let (text, _encoding, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if is_malformed {
        return Err(Error::caused_by(ErrorKind::Syntax, NotText::Malformed));
    }
    Ok(text)
}

/// Names the two binary forms in which Terraform's users have their plans and states.
pub(crate) fn refuse_archive(bytes: &[u8]) -> Result<()> {
    match bytes {
        [b'P', b'K', 3, 4, ..] => Err(Error::caused_by(ErrorKind::WrongInput, NotText::Zip)),
        [0x1f, 0x8b, ..] => Err(Error::caused_by(ErrorKind::WrongInput, NotText::Gzip)),
        _ => Ok(()),
    }
}

/// For text that the caller decoded: `fs::read_to_string` leaves a byte-order mark in.
pub(crate) fn without_bom(text: &str) -> &str {
    text.trim_start_matches('\u{feff}')
}

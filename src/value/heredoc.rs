//! Text of several lines as an HCL heredoc.

use std::fmt::{self, Write};

use super::display::{Printer, is_invisible};

/// Whether a heredoc holds `text` exactly and is worth it. A heredoc always ends with a line
/// break, and has no escapes for invisible characters.
pub(super) fn fits(text: &str) -> bool {
    let is_plain = |c: char| matches!(c, '\n' | '\t') || !is_invisible(c);
    text.ends_with('\n') && text.lines().nth(1).is_some() && text.chars().all(is_plain)
}

impl<W: Write> Printer<W> {
    /// Writes `text`, which must [fit](fits), up to and including the closing marker.
    pub(super) fn heredoc(&mut self, text: &str) -> fmt::Result {
        let marker = marker_for(text);
        let is_indented = can_be_indented(text);
        writeln!(self.out, "{}{marker}", if is_indented { "<<-" } else { "<<" })?;
        self.depth += 1;
        for line in text.lines() {
            // `<<-` leaves a blank line as it is.
            if is_indented && !line.trim().is_empty() {
                self.indent()?;
            }
            writeln!(self.out, "{}", line.replace("${", "$${").replace("%{", "%%{"))?;
        }
        self.depth -= 1;
        if is_indented {
            self.indent()?;
        }
        self.out.write_str(&marker)
    }
}

/// `EOT`, with more underscores after it than any line of `text` has.
fn marker_for(text: &str) -> String {
    let tails = text.lines().filter_map(|line| line.trim().strip_prefix("EOT"));
    let underscores = tails.map(|tail| tail.matches('_').count() + 1).max().unwrap_or(0);
    format!("EOT{}", "_".repeat(underscores))
}

/// Whether `<<-` gives `text` back exactly once it is indented.
///
/// Terraform removes as much space as the least indented line has, so one line must start with
/// none of its own. It counts in graphemes, and would remove a leading accent with the last space.
fn can_be_indented(text: &str) -> bool {
    let starts_in_ascii = |line: &str| line.chars().next().is_none_or(|first| first.is_ascii());
    text.lines().all(starts_in_ascii)
        && text.lines().any(|line| line.starts_with(|first: char| first.is_ascii_graphic()))
}

//! Kubernetes' forms of names and addresses. Each has a test and the words that tell a user how to
//! meet it.

use crate::Path;
use crate::object::ip;

pub(crate) struct Form {
    pub(crate) accepts: fn(&str) -> bool,
    /// Completes a sentence that starts with the value.
    pub(crate) problem: &'static str,
    pub(crate) fix: &'static str,
}

impl super::Findings<'_> {
    pub(crate) fn require(&mut self, form: &Form, path: impl FnOnce() -> Path, value: &str) {
        if !(form.accepts)(value) {
            self.invalid(path(), value, form.problem, form.fix);
        }
    }

    /// Warns of an address or range that is not written in its `standard` form. Text that has no
    /// such form is no address at all, which [`IP`] and [`CIDR`] refuse.
    pub(crate) fn expect_standard(
        &mut self,
        path: impl FnOnce() -> Path,
        text: &str,
        standard: Option<String>,
    ) {
        let Some(standard) = standard.filter(|standard| standard != text) else { return };
        let cause = format!(
            "{} is not in standard form, which newer Kubernetes versions may refuse",
            self.quote(text)
        );
        let fix = if self.may_quote() {
            format!("write {standard:?}")
        } else {
            "write it without leading zeros, spaces or host bits".to_owned()
        };
        self.warn(path(), cause, fix);
    }
}

pub(crate) const DNS_LABEL: Form = Form {
    accepts: |text| text.len() <= 63 && is_dns_word(text),
    problem: "is not a DNS label",
    fix: "use up to 63 lower-case letters, digits and hyphens, with no hyphen at either end",
};

pub(crate) const DNS_NAME: Form = Form {
    accepts: is_dns_name,
    problem: "is not a DNS name",
    fix: "use lower-case DNS labels joined by dots, 253 characters at most",
};

pub(crate) const QUALIFIED_NAME: Form = Form {
    accepts: is_qualified_name,
    problem: "is not a qualified name",
    fix: "use up to 63 letters, digits, `-`, `_` and `.`, starting and ending with a letter or digit, \
          after an optional DNS name and `/`",
};

pub(crate) const ANNOTATION_KEY: Form =
    Form { accepts: |key| is_qualified_name(&key.to_lowercase()), ..QUALIFIED_NAME };

pub(crate) const LABEL_VALUE: Form = Form {
    accepts: |text| text.is_empty() || is_label_word(text),
    problem: "is not a valid label value",
    fix: "use up to 63 letters, digits, `-`, `_` and `.`, starting and ending with a letter or digit",
};

pub(crate) const PORT_NAME: Form = Form {
    accepts: |text| {
        text.len() <= 15
            && is_dns_word(text)
            && !text.contains("--")
            && text.bytes().any(|byte| byte.is_ascii_lowercase())
    },
    problem: "is not a port's name",
    fix: "use a number without quotes, or up to 15 lower-case letters, digits and single inner hyphens, with at least one letter",
};

pub(crate) const IP: Form = Form {
    accepts: |text| ip::parse(text).is_some(),
    problem: "is not an IP address",
    fix: "write one such as 192.0.2.1 or 2001:db8::1",
};

pub(crate) const CIDR: Form = Form {
    accepts: |text| ip::parse_cidr(text.trim()).is_some(),
    problem: "is not a CIDR range",
    fix: "write one such as 192.0.2.0/24 or 192.0.2.1/32",
};

fn is_word(text: &str, edge: fn(u8) -> bool, inner: &[u8]) -> bool {
    let bytes = text.as_bytes();
    [bytes.first(), bytes.last()].iter().all(|byte| byte.is_some_and(|byte| edge(*byte)))
        && bytes.iter().all(|byte| edge(*byte) || inner.contains(byte))
}

fn is_dns_word(text: &str) -> bool {
    is_word(text, |byte| byte.is_ascii_lowercase() || byte.is_ascii_digit(), b"-")
}

fn is_dns_name(text: &str) -> bool {
    text.len() <= 253 && text.split('.').all(is_dns_word)
}

fn is_label_word(text: &str) -> bool {
    text.len() <= 63 && is_word(text, |byte| byte.is_ascii_alphanumeric(), b"-_.")
}

fn is_qualified_name(text: &str) -> bool {
    text.split_once('/').map_or_else(
        || is_label_word(text),
        |(prefix, name)| is_dns_name(prefix) && is_label_word(name),
    )
}

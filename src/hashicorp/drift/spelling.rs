//! Values that can be written in several ways.

use std::net::IpAddr;

use crate::object::quantity::nanos;

/// Whether two texts are the same quantity, as `0.5` and `500m` are.
pub(super) fn is_same_quantity(left: &str, right: &str) -> bool {
    left == right || nanos(left).is_some_and(|amount| nanos(right) == Some(amount))
}

/// One spelling of an IP address or range. Any other text stays as it is.
pub(super) fn standard_address(text: &str) -> String {
    let trimmed = text.trim();
    let (address, length) = trimmed.split_at(trimmed.find('/').unwrap_or(trimmed.len()));
    match address.parse::<IpAddr>() {
        Ok(address) => format!("{address}{length}"),
        Err(_) => text.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantities_compare_by_amount() {
        let same =
            [("0.5", "500m"), ("1.5Gi", "1536Mi"), ("1e3", "1k"), ("1E", "1e18"), (".1", "100m")];
        for (left, right) in same {
            assert!(is_same_quantity(left, right), "{left} {right}");
        }
        let other =
            [("1G", "1Gi"), ("1m", "1M"), ("", "0"), ("1e99", "2e99"), ("1e-2147483648", "x")];
        for (left, right) in other {
            assert!(!is_same_quantity(left, right), "{left} {right}");
        }
    }
}

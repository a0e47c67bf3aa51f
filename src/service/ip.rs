//! IP addresses as the API server reads them.

use std::net::IpAddr;

/// Also accepts leading zeros in IPv4, as decimal.
pub(super) fn parse(text: &str) -> Option<IpAddr> {
    let lenient = || {
        let (head, dotted) = text.split_at(text.rfind(':').map_or(0, |colon| colon + 1));
        let octets = dotted.split('.').map(|octet| digits(octet).map(|octet| octet.to_string()));
        format!(
            "{head}{}",
            octets.collect::<Option<Vec<_>>>().filter(|octets| octets.len() == 4)?.join(".")
        )
        .parse()
        .ok()
    };
    text.parse().ok().or_else(lenient)
}

pub(super) fn parse_cidr(text: &str) -> Option<(IpAddr, u8)> {
    let (address, length) = text.split_once('/')?;
    let (address, length) = (parse(address)?, digits(length)?);
    (length <= if address.is_ipv4() { 32 } else { 128 }).then_some((address, length))
}

/// `IPv4` or `IPv6`, as `ipFamilies` spells them.
pub(super) fn family(text: &str) -> Option<&'static str> {
    parse(text).map(|address| if address.to_canonical().is_ipv4() { "IPv4" } else { "IPv6" })
}

fn digits(text: &str) -> Option<u8> {
    text.parse().ok().filter(|_| !text.starts_with('+'))
}

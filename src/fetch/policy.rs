//! Classifies hosts and IP addresses as public or private.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use url::{Host, Url};

/// Domains that are reserved for local networks (RFC 6761, RFC 6762, RFC 8375, ICANN), or are used as such.
const LOCAL_SUFFIXES: [&str; 5] = [
    ".localhost",
    ".local",
    ".home.arpa",
    ".internal",
    ".localdomain",
];

/// The IP addresses that a request may connect to.
#[derive(Clone, PartialEq)]
pub enum AddressPolicy {
    /// The user chose the URL, and no public host has answered yet.
    Any,
    /// This public host led to the URL, so private addresses are blocked.
    AfterPublicHost(String),
    /// Only an address that was verified to be public, even through a proxy.
    PublicOnly,
}

/// Returns the host of `url` if it is an IP address.
pub fn get_ip_address(url: &Url) -> Option<IpAddr> {
    match url.host()? {
        Host::Domain(_) => None,
        Host::Ipv4(address) => Some(address.into()),
        Host::Ipv6(address) => Some(address.into()),
    }
}

/// Whether the host of `url` is known to be private without a DNS lookup.
pub fn is_private_host(url: &Url) -> bool {
    if let Some(address) = get_ip_address(url) {
        return !is_public(address);
    }
    let domain = url.domain().unwrap_or("").trim_end_matches('.');
    !domain.contains('.') || LOCAL_SUFFIXES.iter().any(|suffix| domain.ends_with(suffix))
}

/// Whether `address` is on the public internet, by IANA's special-purpose registries.
pub fn is_public(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => is_public_v4(address),
        IpAddr::V6(address) => is_public_v6(address),
    }
}

fn is_public_v4(address: Ipv4Addr) -> bool {
    let is_special = matches!(
        address.octets(),
        [0 | 224.., ..] | [100, 64..=127, ..] | [192, 0, 0, _] | [198, 18 | 19, ..]
    );
    !(is_special || address.is_private() || address.is_loopback() || address.is_link_local())
}

fn is_public_v6(address: Ipv6Addr) -> bool {
    let embedded =
        |high: u16, low: u16| is_public_v4(Ipv4Addr::from(u32::from(high) << 16 | u32::from(low)));
    match address.segments() {
        // Mapped, NAT64 and 6to4 addresses lead to the IPv4 address inside them.
        [0, 0, 0, 0, 0, 0xFFFF, high, low]
        | [0x64, 0xFF9B, 0, 0, 0, 0, high, low]
        | [0x2002, high, low, ..] => embedded(high, low),
        [0x2001, 0, ..] => false,
        [first, ..] => (0x2000..0x4000).contains(&first),
    }
}

//! Selects the proxy for a URL from the environment variables that curl reads, with curl's precedence.
//!
//! ureq's own selection differs: it uses one proxy for both schemes, matches `no_proxy` entries
//! without their subdomains or CIDR ranges, and connects directly if the proxy URL is invalid.

use std::fmt;
use std::net::IpAddr;

use ipnet::IpNet;
use percent_encoding::percent_decode_str;
use ureq::http::Uri;
use ureq::{Proxy, ProxyProtocol};
use url::Url;

use super::policy::get_ip_address;
use super::{Error, ErrorKind};
use crate::value::Excerpt;
use crate::value::url::split_credentials;

/// curl's port for a proxy URL that has none, unless its scheme is https.
const DEFAULT_PORT: u16 = 1080;

#[derive(Clone, Default)]
pub struct ProxySettings {
    http_proxy: Option<String>,
    https_proxy: Option<String>,
    no_proxy: String,
}

/// Omits the proxy URLs, which may contain passwords.
impl fmt::Debug for ProxySettings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ProxySettings").finish_non_exhaustive()
    }
}

impl ProxySettings {
    pub fn from_variables(get_variable: impl Fn(&str) -> Option<String>) -> Self {
        let get_first = |names: &[&str]| {
            names
                .iter()
                .find_map(|name| get_variable(name).filter(|value| !value.is_empty()))
        };
        Self {
            // `HTTP_PROXY` is not read, because CGI sets it from a request's `Proxy` header.
            http_proxy: get_first(&["http_proxy", "all_proxy", "ALL_PROXY"]),
            https_proxy: get_first(&["https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"]),
            no_proxy: get_first(&["no_proxy", "NO_PROXY"]).unwrap_or_default(),
        }
    }

    /// Sets the proxy for both schemes. An empty `proxy_url` disables it.
    pub fn set_proxy(&mut self, proxy_url: String) {
        self.http_proxy = Some(proxy_url).filter(|url| !url.is_empty());
        self.https_proxy.clone_from(&self.http_proxy);
    }

    /// Returns the proxy for `url`, or `None` for a direct connection.
    pub fn select_proxy(&self, url: &Url) -> Result<Option<ProxyUrl>, Error> {
        let proxy_url = match url.scheme() {
            "https" => &self.https_proxy,
            _ => &self.http_proxy,
        };
        proxy_url
            .as_deref()
            .filter(|_| !self.is_excluded(url))
            .map(ProxyUrl::parse)
            .transpose()
    }

    fn is_excluded(&self, url: &Url) -> bool {
        let mut entries = self
            .no_proxy
            .split([',', ' ', '\t'])
            .filter(|entry| !entry.is_empty());
        self.no_proxy == "*"
            || match get_ip_address(url) {
                Some(address) => entries.any(|entry| matches_address(entry, address)),
                None => entries.any(|entry| matches_domain(entry, url.domain().unwrap_or(""))),
            }
    }
}

fn matches_address(entry: &str, address: IpAddr) -> bool {
    entry.parse() == Ok(address)
        || entry
            .parse::<IpNet>()
            .is_ok_and(|network| network.contains(&address))
}

fn matches_domain(entry: &str, domain: &str) -> bool {
    let suffix = entry.trim_matches('.').to_ascii_lowercase();
    domain
        .trim_end_matches('.')
        .strip_suffix(&suffix)
        .is_some_and(|prefix| prefix.is_empty() || prefix.ends_with('.'))
}

/// A parsed proxy URL. `Display` omits its credentials.
#[derive(Clone, PartialEq)]
pub struct ProxyUrl {
    protocol: ProxyProtocol,
    host: String,
    port: u16,
    /// The percent-encoded `user:password`.
    credentials: Option<String>,
}

/// The side that resolves the target's host name.
#[derive(Clone, Copy, PartialEq)]
pub enum Resolution {
    Local,
    Remote,
}

impl ProxyUrl {
    fn parse(text: &str) -> Result<Self, Error> {
        let (url, credentials) = split_credentials(text.trim());
        let (scheme, rest) = url.split_once("://").unwrap_or(("http", &url));
        let parse_parts = || {
            let protocol = ProxyProtocol::try_from(scheme).ok()?;
            let uri: Uri = format!("http://{rest}").parse().ok()?;
            let host = uri.host().filter(|host| !host.is_empty())?;
            let port = match uri.authority()?.as_str().strip_prefix(host)? {
                "" if protocol == ProxyProtocol::Https => 443,
                "" => DEFAULT_PORT,
                _ => uri.port_u16()?,
            };
            Some(Self {
                protocol,
                host: host.to_owned(),
                port,
                credentials: credentials.map(str::to_owned),
            })
        };
        parse_parts().ok_or_else(|| {
            let message = format!(
                "the proxy URL \"{}\" is invalid; expected [SCHEME://]HOST[:PORT] with the scheme http, https, socks4, socks4a, socks5 or socks5h",
                Excerpt(&url)
            );
            Error::new(ErrorKind::Url, message)
        })
    }

    pub fn protocol(&self) -> ProxyProtocol {
        self.protocol
    }

    /// Builds ureq's proxy. With local resolution, the proxy is asked for a tunnel to an IP address.
    pub fn build_proxy(&self, resolution: Resolution) -> Result<Proxy, ureq::Error> {
        let is_local = resolution == Resolution::Local;
        let mut builder = Proxy::builder(self.protocol)
            .host(&self.host)
            .port(self.port)
            .resolve_target(is_local)
            .force_tunnel(is_local);
        if let Some(credentials) = &self.credentials {
            let (user, password) = credentials.split_once(':').unwrap_or((credentials, ""));
            builder = builder
                .username(&percent_decode_str(user).decode_utf8_lossy())
                .password(&percent_decode_str(password).decode_utf8_lossy());
        }
        builder.build()
    }
}

impl fmt::Display for ProxyUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.host, self.port)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `variables` is a list of `NAME=VALUE`, separated by semicolons.
    fn select_proxy(variables: &str, url: &str) -> Result<Option<String>, ErrorKind> {
        let settings = ProxySettings::from_variables(|name| {
            let mut pairs = variables.split(';').filter_map(|pair| pair.split_once('='));
            Some(pairs.find(|pair| pair.0 == name)?.1.to_owned())
        });
        match settings.select_proxy(&url.parse().unwrap()) {
            Ok(proxy) => Ok(proxy.map(|proxy| proxy.to_string())),
            Err(error) => Err(error.kind()),
        }
    }

    #[test]
    fn variables_have_curls_precedence_and_default_ports() {
        for (variables, scheme, expected) in [
            ("http_proxy=a:1;https_proxy=b:2", "http", Some("a:1")),
            ("http_proxy=a:1;https_proxy=b:2", "https", Some("b:2")),
            ("http_proxy=a:1", "https", None),
            ("HTTP_PROXY=a:1", "http", None),
            ("HTTPS_PROXY=a:1;https_proxy=b:2", "https", Some("b:2")),
            ("HTTPS_PROXY=a:1;all_proxy=b:2", "https", Some("a:1")),
            ("http_proxy=;ALL_PROXY=socks5h://a", "http", Some("a:1080")),
            ("http_proxy=http://a/", "http", Some("a:1080")),
            ("http_proxy=http://a:80/", "http", Some("a:80")),
            ("http_proxy=https://u:p#@a", "http", Some("a:443")),
            ("http_proxy=u:p@[::1]:8", "http", Some("[::1]:8")),
            ("http_proxy=a:1;NO_PROXY=*", "http", None),
            ("http_proxy=a:1;NO_PROXY=*;no_proxy=x", "http", Some("a:1")),
        ] {
            let actual = select_proxy(variables, &format!("{scheme}://example.org/"));
            assert_eq!(actual.unwrap().as_deref(), expected, "{variables}");
        }
    }

    #[test]
    fn no_proxy_matches_domains_addresses_and_ranges() {
        for (no_proxy, host, is_excluded) in [
            ("example.org", "example.org:8080", true),
            ("x, Example.ORG", "www.example.org", true),
            (".example.org", "example.org.", true),
            ("example.org", "badexample.org", false),
            ("x,,.", "example.org", false),
            ("x,*", "example.org", false),
            ("10.0.0.0/8", "10.1.2.3", true),
            ("10.0.0.0/8", "11.1.2.3", false),
            ("2.3", "10.1.2.3", false),
            ("::1", "[::1]", true),
            ("fd00::/8", "[fd12::1]", true),
            ("x", "localhost", false),
        ] {
            let variables = format!("http_proxy=a;no_proxy={no_proxy}");
            let proxy = select_proxy(&variables, &format!("http://{host}/")).unwrap();
            assert_eq!(proxy.is_none(), is_excluded, "{no_proxy} {host}");
        }
    }

    #[test]
    fn invalid_proxy_url_is_an_error() {
        for proxy_url in ["ftp://a", "http://", "a:port", "a:99999", "a b", ":80"] {
            let actual = select_proxy(&format!("all_proxy={proxy_url}"), "http://example.org/");
            assert_eq!(actual, Err(ErrorKind::Url), "{proxy_url}");
        }
    }
}

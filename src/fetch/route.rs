//! Decides how a request reaches its host, and enforces the request's address policy.

use std::io;
use std::net::SocketAddr;
use std::sync::mpsc;
use std::time::Duration;

use ureq::ProxyProtocol;
use url::Url;

use super::policy::{self, AddressPolicy};
use super::proxy::{ProxySettings, ProxyUrl};
use super::{Error, ErrorKind, Request};

/// The timeout of a lookup whose failure is ignored. A network with a proxy often has no external DNS.
const OPTIONAL_LOOKUP_TIMEOUT: Duration = Duration::from_secs(3);

#[derive(Clone, PartialEq)]
pub enum Route {
    /// A connection to one of these checked addresses.
    Direct(Vec<SocketAddr>),
    /// A tunnel through the proxy to this checked address.
    Tunnel(ProxyUrl, SocketAddr),
    /// The proxy receives the host name and resolves it.
    Proxy(ProxyUrl),
}

impl Route {
    pub fn get_proxy(&self) -> Option<&ProxyUrl> {
        match self {
            Self::Direct(_) => None,
            Self::Tunnel(proxy, _) | Self::Proxy(proxy) => Some(proxy),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Router {
    pub proxies: ProxySettings,
    /// The system's resolver, which tests replace.
    pub resolve_host: fn(&Url) -> io::Result<Vec<SocketAddr>>,
    /// The identity function. Tests replace it to serve a public address from loopback.
    pub map_address: fn(SocketAddr) -> SocketAddr,
}

impl Router {
    pub fn from_environment() -> Self {
        Self {
            proxies: ProxySettings::from_variables(|name| {
                Some(std::env::var_os(name)?.to_string_lossy().into_owned())
            }),
            resolve_host: |url| url.socket_addrs(|| None),
            map_address: |address| address,
        }
    }

    /// Returns the route for `request`, and restricts its address policy if the host is public.
    pub fn select_route(&self, request: &mut Request, timeout: Duration) -> Result<Route, Error> {
        let Some(proxy) = self.proxies.select_proxy(&request.url)? else {
            let addresses = self.resolve_allowed_addresses(request, timeout)?;
            let addresses = addresses.into_iter().map(self.map_address);
            return Ok(Route::Direct(addresses.collect()));
        };
        let needs_address = request.address_policy == AddressPolicy::PublicOnly
            || matches!(
                proxy.protocol(),
                ProxyProtocol::Socks4 | ProxyProtocol::Socks5
            );
        if needs_address {
            let addresses = self.resolve_allowed_addresses(request, timeout)?;
            // The proxy's IPv6 connectivity is unknown, and SOCKS4 has none.
            let ipv4_address = addresses.iter().find(|address| address.is_ipv4());
            let address = *ipv4_address.unwrap_or(&addresses[0]);
            return Ok(Route::Tunnel(proxy, address));
        }
        let is_private = policy::is_private_host(&request.url)
            || self.is_link_to_private_address(request, &proxy, timeout);
        apply_policy(request, !is_private)?;
        Ok(Route::Proxy(proxy))
    }

    /// Returns at least one address. If the host has a public address, it returns only public ones.
    fn resolve_allowed_addresses(
        &self,
        request: &mut Request,
        timeout: Duration,
    ) -> Result<Vec<SocketAddr>, Error> {
        let mut addresses = self.resolve_with_timeout(&request.url, timeout)?;
        let is_public = addresses.iter().any(is_public_address);
        apply_policy(request, is_public)?;
        addresses.retain(|address| is_public_address(address) == is_public);
        Ok(addresses)
    }

    /// Whether a public host led to another host for which local DNS has a private address.
    fn is_link_to_private_address(
        &self,
        request: &Request,
        proxy: &ProxyUrl,
        timeout: Duration,
    ) -> bool {
        let is_new_host = matches!(
            &request.address_policy,
            AddressPolicy::AfterPublicHost(host) if Some(host.as_str()) != request.url.host_str()
        );
        // Users choose socks4a and socks5h to keep host names out of local DNS.
        let allows_lookup = matches!(proxy.protocol(), ProxyProtocol::Http | ProxyProtocol::Https);
        is_new_host
            && allows_lookup
            && self
                .resolve_with_timeout(&request.url, timeout.min(OPTIONAL_LOOKUP_TIMEOUT))
                .is_ok_and(|addresses| !addresses.iter().all(is_public_address))
    }

    /// Returns at least one address. The system's resolver has no timeout, so it runs on its own thread.
    fn resolve_with_timeout(&self, url: &Url, timeout: Duration) -> Result<Vec<SocketAddr>, Error> {
        let host = url.host_str().unwrap_or("");
        let build_error = |cause: io::Error| {
            let message = format!("could not look up {host}: {cause}");
            Error::new(ErrorKind::Network, message)
        };
        let (sender, receiver) = mpsc::channel();
        let resolve_host = self.resolve_host;
        let owned_url = url.clone();
        std::thread::Builder::new()
            .spawn(move || drop(sender.send(resolve_host(&owned_url))))
            .map_err(build_error)?;
        let Ok(result) = receiver.recv_timeout(timeout) else {
            let message = format!("timed out: the DNS lookup of {host} exceeded {timeout:?}");
            return Err(Error::new(ErrorKind::Timeout, message));
        };
        match result.map_err(build_error)? {
            addresses if addresses.is_empty() => Err(build_error(io::ErrorKind::NotFound.into())),
            addresses => Ok(addresses),
        }
    }
}

fn is_public_address(address: &SocketAddr) -> bool {
    policy::is_public(address.ip())
}

/// Records a public host in the address policy of `request`, or checks that the policy allows a private one.
fn apply_policy(request: &mut Request, is_public: bool) -> Result<(), Error> {
    let host = request.url.host_str().unwrap_or("");
    match (&request.address_policy, is_public) {
        (AddressPolicy::Any, false) | (AddressPolicy::PublicOnly, true) => {}
        (_, true) => request.address_policy = AddressPolicy::AfterPublicHost(host.to_owned()),
        (_, false) => {
            let message = format!(
                "{host} is a loopback, private or link-local address, and only public ones are allowed from here"
            );
            return Err(Error::new(ErrorKind::Blocked, message));
        }
    }
    Ok(())
}

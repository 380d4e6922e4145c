//! Sends requests over reused connections.
//!
//! ureq pools connections by host name, which would let a connection to a private address serve a later
//! request that allows only public ones. So each ureq agent is bound to one [`Route`], and is reused only
//! for a request that was given the same route.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{fmt, io};

use ureq::config::Config;
use ureq::http::{self, Uri};
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::unversioned::resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::{
    ConnectionDetails, Connector, DefaultConnector, NextTimeout, Transport,
};
use ureq::{Body, ProxyProtocol};

use super::proxy::Resolution;
use super::route::Route;

const MAX_AGENTS: usize = 32;
const MAX_IDLE_CONNECTIONS_PER_AGENT: usize = 2;
/// The capacity of ureq's `ResolvedSocketAddrs`.
const MAX_ADDRESSES: usize = 16;
const ACCEPT: &str = "application/atom+xml, application/rss+xml, application/feed+json, application/xml;q=0.9, text/html;q=0.8, */*;q=0.5";

/// The system's root certificates, or those in `SSL_CERT_FILE` and `SSL_CERT_DIR` if either is set.
static TLS_CONFIG: LazyLock<TlsConfig> = LazyLock::new(|| {
    let certificates = rustls_native_certs::load_native_certs().certs;
    let roots = certificates
        .iter()
        .map(|der| Certificate::from_der(der).to_owned());
    TlsConfig::builder()
        .root_certs(RootCerts::from(roots))
        .build()
});

/// Everything that an agent is built from.
#[derive(Clone)]
pub struct AgentSettings {
    pub route: Route,
    pub is_https: bool,
    pub timeout: Duration,
    pub user_agent: String,
}

impl AgentSettings {
    fn is_equivalent(&self, other: &Self) -> bool {
        let is_same_route = match (&self.route, &other.route) {
            // DNS servers rotate the order of a host's addresses.
            (Route::Direct(addresses), Route::Direct(others)) => {
                addresses.len() == others.len()
                    && addresses.iter().all(|address| others.contains(address))
            }
            (route, other_route) => route == other_route,
        };
        is_same_route
            && self.is_https == other.is_https
            && self.timeout == other.timeout
            && self.user_agent == other.user_agent
    }
}

/// The agents that are not sending a request, most recently used first.
#[derive(Default)]
pub struct Pool(Mutex<VecDeque<Agent>>);

impl fmt::Debug for Pool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pool").finish_non_exhaustive()
    }
}

impl Pool {
    /// Sends `request`. If the server closes a reused connection without a response, the request is
    /// sent again on a new connection (RFC 9112, section 9.3.1).
    pub fn send_request(
        &self,
        request: http::Request<()>,
        settings: &AgentSettings,
    ) -> Result<http::Response<Body>, ureq::Error> {
        if let Some(agent) = self.take_agent(settings) {
            let connect_flag = Arc::clone(&agent.has_connected);
            connect_flag.store(false, Ordering::Relaxed);
            match self.send_with_agent(request.clone(), agent) {
                Err(error) if is_disconnect(&error) && !connect_flag.load(Ordering::Relaxed) => {}
                result => return result,
            }
        }
        self.send_with_agent(request, Agent::new(settings)?)
    }

    fn take_agent(&self, settings: &AgentSettings) -> Option<Agent> {
        let mut agents = self.lock_agents();
        let index = agents
            .iter()
            .position(|agent| agent.settings.is_equivalent(settings))?;
        agents.remove(index)
    }

    /// Sends `request`, and returns `agent` to the pool if a response arrives.
    fn send_with_agent(
        &self,
        request: http::Request<()>,
        agent: Agent,
    ) -> Result<http::Response<Body>, ureq::Error> {
        let response = agent.inner.run(request)?;
        let mut agents = self.lock_agents();
        agents.push_front(agent);
        agents.truncate(MAX_AGENTS);
        Ok(response)
    }

    fn lock_agents(&self) -> MutexGuard<'_, VecDeque<Agent>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn is_disconnect(error: &ureq::Error) -> bool {
    use io::ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, UnexpectedEof};
    matches!(
        error,
        ureq::Error::Io(cause)
            if matches!(cause.kind(), BrokenPipe | ConnectionAborted | ConnectionReset | UnexpectedEof)
    )
}

struct Agent {
    inner: ureq::Agent,
    settings: AgentSettings,
    /// Set when `inner` starts to open a connection.
    has_connected: Arc<AtomicBool>,
}

impl Agent {
    fn new(settings: &AgentSettings) -> Result<Self, ureq::Error> {
        let has_connected = Arc::default();
        let connector = ObservedConnector {
            inner: DefaultConnector::new(),
            has_connected: Arc::clone(&has_connected),
        };
        let resolver = PinnedResolver(match &settings.route {
            Route::Direct(addresses) => addresses.clone(),
            Route::Tunnel(_, address) => vec![*address],
            Route::Proxy(_) => Vec::new(),
        });
        Ok(Self {
            inner: ureq::Agent::with_parts(build_config(settings)?, connector, resolver),
            settings: settings.clone(),
            has_connected,
        })
    }
}

fn build_config(settings: &AgentSettings) -> Result<Config, ureq::Error> {
    // ureq panics on an invalid `User-Agent` value in its configuration.
    http::HeaderValue::from_str(&settings.user_agent).map_err(http::Error::from)?;
    let proxy = match &settings.route {
        Route::Direct(_) => None,
        Route::Tunnel(proxy, _) => Some(proxy.build_proxy(Resolution::Local)?),
        Route::Proxy(proxy) => Some(proxy.build_proxy(Resolution::Remote)?),
    };
    let is_https_proxy = proxy
        .as_ref()
        .is_some_and(|proxy| proxy.protocol() == ProxyProtocol::Https);
    let timeout = Some(settings.timeout);
    let mut builder = Config::builder()
        .proxy(proxy)
        .max_redirects(0)
        .http_status_as_error(false)
        .user_agent(&settings.user_agent)
        .accept(ACCEPT)
        .accept_encoding("gzip")
        .max_idle_connections(MAX_IDLE_CONNECTIONS_PER_AGENT)
        .timeout_connect(timeout)
        .timeout_recv_response(timeout)
        .timeout_per_read(timeout)
        .timeout_per_write(timeout);
    if settings.is_https || is_https_proxy {
        builder = builder.tls_config(TLS_CONFIG.clone());
    }
    Ok(builder.build())
}

#[derive(Debug)]
struct ObservedConnector {
    inner: DefaultConnector,
    has_connected: Arc<AtomicBool>,
}

impl Connector for ObservedConnector {
    type Out = Box<dyn Transport>;

    fn connect(
        &self,
        details: &ConnectionDetails<'_>,
        chained: Option<()>,
    ) -> Result<Option<Self::Out>, ureq::Error> {
        self.has_connected.store(true, Ordering::Relaxed);
        self.inner.connect(details, chained)
    }
}

/// Resolves the target to the addresses that were checked, because a second lookup could return others.
#[derive(Debug)]
struct PinnedResolver(Vec<std::net::SocketAddr>);

impl Resolver for PinnedResolver {
    fn resolve(
        &self,
        uri: &Uri,
        config: &Config,
        timeout: NextTimeout,
    ) -> Result<ResolvedSocketAddrs, ureq::Error> {
        // The comparison is by identity, because a target may have the same URL as the proxy.
        let is_proxy = config
            .proxy()
            .is_some_and(|proxy| std::ptr::eq(proxy.uri(), uri));
        if is_proxy {
            return DefaultResolver::default().resolve(uri, config, timeout);
        }
        let mut addresses = self.empty();
        for address in self.0.iter().take(MAX_ADDRESSES) {
            addresses.push(*address);
        }
        Ok(addresses)
    }
}

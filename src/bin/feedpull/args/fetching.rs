//! The arguments that configure the HTTP client.

use std::sync::OnceLock;
use std::time::Duration;

use clap::Args;
use feedpull::discover::Page;
use feedpull::fetch::{self, Client, Request};

use super::values::{parse_header, parse_seconds, parse_size, set_if_some};

#[derive(Args)]
#[command(next_help_heading = "Fetching")]
pub struct Fetching {
    /// The timeout of a DNS lookup, a connection, and each read
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = parse_seconds)]
    pub timeout: Duration,
    /// The User-Agent header
    #[arg(long, value_name = "NAME")]
    pub user_agent: Option<String>,
    /// Another header, which goes only to the URL's own origin; may be repeated
    #[arg(short = 'H', long = "header", value_name = "NAME: VALUE", value_parser = parse_header)]
    pub headers: Vec<(String, String)>,
    /// The proxy, instead of http_proxy, https_proxy and all_proxy; "" disables it
    #[arg(long, value_name = "URL")]
    pub proxy: Option<String>,
    /// Fail if a URL gives a page, instead of reading the feed that the page points to
    #[arg(long)]
    pub no_discover: bool,
    /// The most that an HTML page may take
    #[arg(long, value_name = "BYTES", default_value_t = Page::MAX_BYTES, value_parser = parse_size)]
    pub max_page_bytes: usize,
    /// All inputs share one client, so that they reuse its connections.
    #[arg(skip)]
    client: OnceLock<Client>,
}

impl Fetching {
    pub fn request(&self, url: &str) -> Result<Request, fetch::Error> {
        let request = self
            .headers
            .iter()
            .fold(Request::new(url)?, |request, (name, value)| {
                request.header(name, value)
            });
        Ok(if self.no_discover {
            request.known_feed()
        } else {
            request
        })
    }

    pub fn client(&self) -> Client {
        self.client.get_or_init(|| self.build_client()).clone()
    }

    fn build_client(&self) -> Client {
        let client = Client::new()
            .timeout(self.timeout)
            .max_page_bytes(self.max_page_bytes);
        let client = set_if_some(client, self.user_agent.clone(), Client::user_agent);
        set_if_some(client, self.proxy.clone(), Client::proxy)
    }

    pub fn page_client(&self, charset: &Option<String>) -> Client {
        set_if_some(self.client(), charset.clone(), Client::page_charset)
    }
}

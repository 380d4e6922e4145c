//! What a site's robots.txt asks of us (RFC 9309).

use std::io::Read;
use std::time::Duration;

use robotxt::Robots;
use url::Url;

use crate::fetch::{Client, Error, ErrorKind, Request};
use crate::value::strip_prefix_any_case;

/// Section 2.5.
const MAX_BYTES: u64 = 500 << 10;

pub struct Rules {
    paths: Robots,
    pub delay: Duration,
}

impl Rules {
    /// A missing file allows everything, and a server error nothing (section 2.3.1).
    pub fn fetch(client: &Client, request: &Request) -> Result<Self, Error> {
        let mut bytes = Vec::new();
        match client.get(request.follow("/robots.txt")?) {
            Ok(response) => drop(
                response
                    .take(MAX_BYTES)
                    .read_to_end(&mut bytes)
                    .map_err(Error::of_body)?,
            ),
            Err(error) if matches!(error.kind(), ErrorKind::Status(429 | 500..)) => {
                return Err(Error::new(
                    error.kind(),
                    format!("could not read robots.txt: {error}"),
                ));
            }
            Err(error) if matches!(error.kind(), ErrorKind::Status(_) | ErrorKind::Redirects) => {}
            Err(error) => return Err(error),
        }
        Ok(Self::parse(
            &encoding_rs::UTF_8.decode(&bytes).0,
            client.user_agent.split(['/', ' ']).next().unwrap_or(""),
        ))
    }

    fn parse(text: &str, agent: &str) -> Self {
        // robotxt lets `Crawl-delay` end a run of `User-agent` lines, which section 2.2.4 forbids.
        let standard = text
            .split(['\r', '\n'])
            .filter(|line| strip_prefix_any_case(line.trim_start(), "crawl").is_none());
        Self {
            paths: Robots::parse(standard.collect::<Vec<_>>().join("\n").as_bytes(), agent),
            delay: Robots::parse(text.as_bytes(), agent)
                .crawl_delay()
                .unwrap_or_default(),
        }
    }

    pub fn allow(&self, url: &Url) -> bool {
        self.paths.is_url_allowed(url)
    }
}

#[test]
fn rules_are_read_as_the_standard_says() {
    for (text, path, is_allowed) in [
        ("User-agent: *\nDisallow: /%7Eann/", "/~ann/a", false),
        ("User-agent: *\nDisallow: /~ann/", "/%7eann/a", false),
        ("User-agent: *\nDisallow: /caf%c3%a9", "/café", false),
        ("User-agent: *\nDisallow: /a%2Fb", "/a/b", true),
        (
            "User-agent: *\nCrawl-delay: 2\nUser-agent: other\nDisallow: /a",
            "/a",
            false,
        ),
        ("User-agent: *\nDisallow:\nDisallow: /a", "/a", false),
        (
            "User-agent: *\rDisallow: /\rAllow: /*.html$",
            "/a.html",
            true,
        ),
        (
            "User-agent: *\nDisallow: /\n\nuser-agent: FeedPull\ndisallow: /b",
            "/a",
            true,
        ),
    ] {
        let url = Url::parse(&format!("https://example.org{path}")).unwrap();
        assert_eq!(
            Rules::parse(text, "feedpull").allow(&url),
            is_allowed,
            "{text}"
        );
    }
    assert_eq!(
        Rules::parse("User-agent: *\nCrawl-delay: 1.5", "feedpull").delay,
        Duration::from_millis(1500)
    );
}

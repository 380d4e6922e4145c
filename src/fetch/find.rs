//! From a site's address to its feed.

use super::{Client, Error, ErrorKind, Request, Response};
use crate::discover::{self, Candidate, Evidence, Kind};
use crate::model::{Channel, Format};

/// How many of a page's candidates are tried before giving up.
const MAX_TRIED: usize = 5;
const USUAL_NAMES: [&str; 7] = [
    "feed/",
    "feed.xml",
    "rss.xml",
    "atom.xml",
    "index.xml",
    "rss",
    "feed.json",
];

impl Client {
    /// Fetches the feed at the address or, if that is a page, the best feed that it points to.
    ///
    /// [`Response::url`] is then the feed's own address: poll that one, with its validators or as a
    /// [known feed](Request::known_feed), so that an error page in its place cannot lead to another.
    ///
    /// # Errors
    /// As for [`get`](Self::get), and when no feed is found.
    pub fn feed(&self, request: Request) -> Result<Response, Error> {
        let mut response = self.get(request)?;
        let Some(Err(not_a_feed)) = response
            .is_modified()
            .then(|| response.probe())
            .transpose()?
        else {
            return Ok(response);
        };
        if response.request.is_known_feed {
            return Err(Error::new(ErrorKind::NoFeed, not_a_feed.message()));
        }
        let mut first_error = None;
        for candidate in discover::feeds(&response.page(self)?)
            .iter()
            .take(MAX_TRIED)
        {
            let request = response.request.follow(&candidate.url)?;
            match self.confirm(request.clone()) {
                // A move of the feed is not a move of the address that was asked for.
                Ok((feed, _)) => {
                    return Ok(Response {
                        moved_to: None,
                        found_on: Some(response.url().to_owned()),
                        ..feed
                    });
                }
                Err(error) => {
                    let context = format_args!("the page points to the feed {}", request.url);
                    first_error.get_or_insert(error.with_context(context));
                }
            }
        }
        Err(first_error.unwrap_or_else(|| {
            Error::new(
                ErrorKind::NoFeed,
                format!("{}, and it points to no feed", not_a_feed.message()),
            )
        }))
    }

    /// The feeds of the page at the address, as [`discover::feeds_matching`] finds them.
    /// If it names none, the usual addresses are tried, and those that hold feeds are listed.
    ///
    /// # Errors
    /// As for [`get`](Self::get), for the page itself.
    pub fn discover<P: AsRef<str>>(
        &self,
        mut request: Request,
        patterns: &[P],
    ) -> Result<Vec<Candidate>, Error> {
        // Discovery needs the bodies, which 304 responses would omit.
        request.remove_validators();
        let mut response = self.get(request)?;
        if let Ok(channel) = response.probe()? {
            return Ok(vec![confirmed(&response, channel, Evidence::Direct)]);
        }
        let mut found = discover::feeds_matching(&response.page(self)?, patterns);
        let mut tried = Vec::new();
        for directory in ["./", "/"] {
            let names = if found.is_empty() {
                &USUAL_NAMES[..]
            } else {
                &[]
            };
            for name in names {
                let guess = response.request.follow(&format!("{directory}{name}"))?;
                if tried.contains(&guess.url) {
                    continue;
                }
                tried.push(guess.url.clone());
                match self.confirm(guess) {
                    Ok((feed, channel))
                        if found.iter().all(|earlier| earlier.url != feed.url()) =>
                    {
                        found.push(confirmed(&feed, channel, Evidence::Guess))
                    }
                    Err(error)
                        if matches!(error.kind(), ErrorKind::Timeout | ErrorKind::Status(429)) =>
                    {
                        return if found.is_empty() {
                            Err(error)
                        } else {
                            Ok(found)
                        };
                    }
                    _ => {}
                }
            }
        }
        Ok(found)
    }

    fn confirm(&self, request: Request) -> Result<(Response, Channel), Error> {
        let mut response = self.get(request)?;
        if !response.is_modified() {
            return Ok((response, Channel::default()));
        }
        let channel = response
            .probe()?
            .map_err(|error| Error::new(ErrorKind::NoFeed, error.message()))?;
        Ok((response, channel))
    }
}

fn confirmed(response: &Response, channel: Channel, source: Evidence) -> Candidate {
    let kind = match channel.format {
        Format::Atom03 | Format::Atom10 => Kind::Atom,
        Format::Rss090 | Format::Rss10 | Format::Rss11 => Kind::Rdf,
        Format::Json10 | Format::Json11 => Kind::Json,
        _ => Kind::Rss,
    };
    Candidate {
        url: response.url().to_owned(),
        title: channel.title,
        kind,
        source,
    }
}

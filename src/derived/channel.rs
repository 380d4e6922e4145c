//! What a poller needs to know of a channel.

use std::time::Duration;

use crate::model::Channel;

impl Channel {
    /// The address of the first WebSub hub.
    pub fn hub(&self) -> Option<&str> {
        self.related("hub")
    }

    /// The address of the page with the next older items: the link `next`, else `prev-archive` (RFC 5005).
    pub fn next_page(&self) -> Option<&str> {
        self.related("next")
            .or_else(|| self.related("prev-archive"))
    }

    /// How long the publisher suggests waiting between polls: the longer of `ttl` and the syndication module's interval.
    ///
    /// ```
    /// let feed = feedpull::parse("<rss><channel><ttl>90</ttl></channel></rss>")?;
    /// assert_eq!(feed.channel.poll_interval(), Some(std::time::Duration::from_mins(90)));
    /// # Ok::<(), feedpull::Error>(())
    /// ```
    pub fn poll_interval(&self) -> Option<Duration> {
        let ttl = self.ttl.map(|minutes| Duration::from_mins(minutes.into()));
        ttl.max(self.syndication().interval())
            .filter(|interval| !interval.is_zero())
    }

    fn related(&self, name: &str) -> Option<&str> {
        self.links
            .iter()
            .find(|link| link.has_relation(name))
            .map(|link| &*link.url)
    }
}

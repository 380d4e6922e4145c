//! The pull reader over `io::Read`.

use std::io::{Read, Seek};
use std::iter::FusedIterator;
use std::ops::RangeBounds;

use super::chunk_reader::ChunkReader;
use super::feed_engine::{FeedEngine, NextEvent};
use super::item_filter::ItemFilter;
use super::item_range::ItemRange;
use super::seek::{RangeStart, seek_to_range};
use crate::error::{Error, ErrorKind};
use crate::model::{Channel, Event, Feed, Item};
use crate::options::Options;

/// Reads a feed of any size from any [`Read`], as an iterator of [`Event`]s.
///
/// It reads only when it has no event left, so dropping it early leaves the rest of the input
/// untouched. It has its own buffer and needs no `BufReader`. After an error, the iterator ends.
///
/// ```
/// # let file = &b"<rss><channel><item><title>Tides</title></item></channel></rss>"[..];
/// for item in feedpull::Reader::new(file).items() {
///     println!("{}", item?.title.unwrap_or_default());
/// }
/// # Ok::<(), feedpull::Error>(())
/// ```
pub struct Reader<R> {
    engine: FeedEngine<'static>,
    source: ChunkReader<R>,
}

impl<R> std::fmt::Debug for Reader<R> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Reader")
            .field("is_done", &self.engine.is_done())
            .finish_non_exhaustive()
    }
}

impl<R: Read> Reader<R> {
    /// A reader with the default options.
    pub fn new(source: R) -> Self {
        Self::with_options(source, Options::default())
    }

    /// A reader with the given options.
    pub fn with_options(source: R, options: Options) -> Self {
        Self {
            engine: FeedEngine::for_records(&options),
            source: ChunkReader::new(source),
        }
    }

    /// Only the items.
    pub fn items(self) -> Items<R> {
        Items {
            reader: self,
            filter: ItemFilter::default(),
            early_channel: None,
            error: None,
        }
    }

    /// Reads all that is left into memory.
    ///
    /// # Errors
    /// As for [`parse`](crate::parse), and when the source fails.
    pub fn into_feed(mut self) -> Result<Feed, Error> {
        let mut feed = Feed::default();
        while !self.engine.collect_into(&mut feed)? {
            self.engine.read_from(&mut self.source);
        }
        Ok(feed)
    }

    /// Reads until there is an event, or the feed has ended.
    #[inline]
    fn read_until_event(&mut self) -> Result<NextEvent, Error> {
        loop {
            match self.engine.poll_event() {
                Ok(NextEvent::None) if !self.engine.is_done() => {
                    self.engine.read_from(&mut self.source)
                }
                result => return result,
            }
        }
    }
}

impl<R: Read + Seek> Reader<R> {
    /// A reader of the items from `offset` on, which is the [`offset`](Item::offset) of an item of the same input.
    ///
    /// It parses up to the first item, for the namespaces, entities, base URL and encoding, and then seeks to `offset`.
    /// It scans the bytes in between only if an item depends on them, as one with a relative URL does.
    ///
    /// ```
    /// use feedpull::{Options, Reader};
    ///
    /// let file = || std::io::Cursor::new("<rss><item><guid>1</guid></item><item><guid>2</guid></item></rss>");
    /// let second = Reader::new(file()).items().nth(1).unwrap()?;
    /// let mut resumed = Reader::resume(file(), second.offset().unwrap(), Options::new())?.items();
    /// assert_eq!(resumed.next().unwrap()?, second);
    /// # Ok::<(), feedpull::Error>(())
    /// ```
    ///
    /// # Errors
    /// When the source fails, its start cannot be parsed, or its encoding is ISO-2022-JP.
    pub fn resume(source: R, offset: u64, options: Options) -> Result<Self, Error> {
        Self::open_range(
            source,
            ItemRange::new(offset..),
            RangeStart::AtItem,
            options,
        )
    }

    /// A reader of the items that begin in `bytes`, which may be cut anywhere. Ranges that meet give each item once.
    ///
    /// To know that it does not begin inside an item or a comment, it first scans up to the
    /// [record limit](Options::max_record_bytes) and a MiB of what comes before. As with
    /// [`resume`](Self::resume), it scans the rest of that only if an item depends on it.
    ///
    /// # Errors
    /// As for [`resume`](Self::resume).
    pub fn with_range(
        source: R,
        bytes: impl RangeBounds<u64>,
        options: Options,
    ) -> Result<Self, Error> {
        Self::open_range(source, ItemRange::new(bytes), RangeStart::Anywhere, options)
    }

    fn open_range(
        source: R,
        range: ItemRange,
        start: RangeStart,
        options: Options,
    ) -> Result<Self, Error> {
        let mut engine = FeedEngine::for_records(&options);
        let mut source = ChunkReader::seekable(source);
        *engine.stage_mut().range_mut() = range;
        seek_to_range(&mut engine, &mut source, start)?;
        Ok(Self { engine, source })
    }
}

impl<R> Reader<R> {
    /// Where the first item at or after the start of the range begins, once that has been read.
    pub fn first_offset(&self) -> Option<u64> {
        self.engine.stage().range().first_offset()
    }

    /// Where the first item after the range begins, once the range has been read. The next range's
    /// [`first_offset`](Self::first_offset) is the same.
    pub fn next_offset(&self) -> Option<u64> {
        self.engine.stage().range().next_offset()
    }

    pub(super) fn engine_and_source(&mut self) -> (&mut FeedEngine<'static>, &mut ChunkReader<R>) {
        (&mut self.engine, &mut self.source)
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Event, Error>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        match self.read_until_event() {
            Ok(next) => self.engine.take_event(next).map(Ok),
            Err(error) => Some(Err(error)),
        }
    }
}

impl<R: Read> FusedIterator for Reader<R> {}

/// The items of a [`Reader`].
///
/// It shows no warnings. If one of them reports [data loss](crate::Warning::is_data_loss), every
/// item that could be read is followed by one error of the kind [`ErrorKind::Incomplete`].
///
/// ```
/// let truncated = &b"<rss><channel><item><title>Tides</title></item>"[..];
/// let mut items = feedpull::Reader::new(truncated).items();
/// assert!(items.next().unwrap().is_ok());
/// assert_eq!(items.next().unwrap().unwrap_err().kind(), feedpull::ErrorKind::Incomplete);
/// assert!(items.next().is_none());
/// ```
#[derive(Debug)]
pub struct Items<R> {
    reader: Reader<R>,
    filter: ItemFilter,
    /// The channel, if its event was taken from the reader before that became this iterator.
    early_channel: Option<Box<Channel>>,
    /// The error that stopped the reader.
    error: Option<Error>,
}

impl<R> Items<R> {
    /// The reader that this was made from.
    pub fn reader(&self) -> &Reader<R> {
        &self.reader
    }

    /// The channel as it was known at the first item, and the final one once the items have ended.
    pub fn channel(&self) -> Option<&Channel> {
        self.filter.channel().or(self.early_channel.as_deref())
    }
}

impl<R: Read> Items<R> {
    /// As [`channel`](Self::channel), first reading up to the first item if nothing has been read.
    ///
    /// # Errors
    /// When the input fails or is refused before that, or has been since, and when the channel had
    /// too many extensions to hold.
    pub fn read_channel(&mut self) -> Result<&Channel, Error> {
        while self.channel().is_none() && self.error.is_none() {
            match self.read_until_event()? {
                NextEvent::Other(event) => self.filter.add_event(event)?,
                NextEvent::Item | NextEvent::None => {
                    self.early_channel = Some(self.reader.engine.stage().to_channel())
                }
            }
        }
        if let Some(error) = &self.error {
            return Err(error.duplicate());
        }
        if self.filter.has_dropped_extensions() {
            let message = "the channel's extensions were too many to hold; read them as events";
            return Err(Error::new(
                ErrorKind::RecordLimit,
                self.reader.engine.input().position(),
                message.to_owned(),
            ));
        }
        Ok(self
            .channel()
            .expect("the loop ends with a channel or an error"))
    }

    /// Reads the next item into `item`, and says whether there was one.
    ///
    /// The strings and lists that `item` had are used again, so a loop allocates next to nothing.
    ///
    /// ```
    /// # let file = &b"<rss><channel><item><title>Tides</title></item></channel></rss>"[..];
    /// let (mut items, mut item) = (feedpull::Reader::new(file).items(), feedpull::Item::default());
    /// while items.read_item(&mut item)? {
    ///     assert_eq!(item.title.as_deref(), Some("Tides"));
    /// }
    /// # Ok::<(), feedpull::Error>(())
    /// ```
    ///
    /// # Errors
    /// When the source fails, a limit is passed, or the input is not a feed. After the last item of a feed
    /// that lost data, the error is [`ErrorKind::Incomplete`].
    #[inline]
    pub fn read_item(&mut self, item: &mut Item) -> Result<bool, Error> {
        let has_item = self.read_until_item()?;
        if has_item {
            std::mem::swap(item, self.reader.engine.lend_item());
        }
        Ok(has_item)
    }

    /// Returns whether there is another item.
    #[inline]
    fn read_until_item(&mut self) -> Result<bool, Error> {
        loop {
            match self.read_until_event()? {
                NextEvent::Item => return Ok(true),
                NextEvent::Other(event) => self.filter.add_event(event)?,
                NextEvent::None => return Ok(false),
            }
        }
    }

    #[inline]
    fn read_until_event(&mut self) -> Result<NextEvent, Error> {
        self.reader
            .read_until_event()
            .inspect_err(|error| self.error = Some(error.duplicate()))
    }
}

impl<R: Read> Iterator for Items<R> {
    type Item = Result<Item, Error>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        match self.read_until_item() {
            Ok(true) => Some(Ok(self.reader.engine.take_item())),
            Ok(false) => None,
            Err(error) => Some(Err(error)),
        }
    }
}

impl<R: Read> FusedIterator for Items<R> {}

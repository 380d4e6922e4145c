//! The async reader, over a stream of byte chunks or tokio's `AsyncRead`.

use std::future::poll_fn;
use std::io;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use futures_core::Stream;

use super::feed_engine::FeedEngine;
use super::item_filter::ItemFilter;
use crate::error::Error;
use crate::model::{Channel, Event, Feed, Item};
use crate::options::Options;

/// Reads a feed as it arrives, on any runtime. It is also a `Stream` of [`Event`]s.
///
/// [`next_event`](Self::next_event) and [`next_item`](Self::next_item) are safe to cancel: all state
/// lives in the reader, so a call that loses a `select!` or a timeout loses nothing.
///
/// ```no_run
/// # async fn poll() -> Result<(), Box<dyn std::error::Error>> {
/// let response = reqwest::get("http://example.org/feed.xml").await?;
/// let mut reader = feedpull::AsyncReader::new(response.bytes_stream());
/// while let Some(item) = reader.next_item().await? {
///     println!("{}", item.key());
/// }
/// # Ok(()) }
/// ```
pub struct AsyncReader<'a> {
    engine: FeedEngine<'static>,
    source: Box<Supplier<'a>>,
    filter: ItemFilter,
}

/// Gives the parser its next input, the end of it, or its failure.
type Supplier<'a> = dyn FnMut(&mut Context<'_>, &mut FeedEngine<'static>) -> Poll<()> + Send + 'a;

impl std::fmt::Debug for AsyncReader<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("AsyncReader")
            .field("is_done", &self.engine.is_done())
            .finish_non_exhaustive()
    }
}

impl<'a> AsyncReader<'a> {
    /// Reads a stream of byte chunks, such as reqwest's `bytes_stream()`, with the default options.
    pub fn new<B, E>(chunks: impl Stream<Item = Result<B, E>> + Send + 'a) -> Self
    where
        B: AsRef<[u8]>,
        E: Into<Box<dyn std::error::Error + Send + Sync>>,
    {
        Self::with_options(chunks, Options::default())
    }

    /// Reads a stream of byte chunks with the given options.
    pub fn with_options<B, E>(
        chunks: impl Stream<Item = Result<B, E>> + Send + 'a,
        options: Options,
    ) -> Self
    where
        B: AsRef<[u8]>,
        E: Into<Box<dyn std::error::Error + Send + Sync>>,
    {
        let mut chunks = Box::pin(chunks);
        Self::from_supplier(options, move |context, engine| {
            chunks.as_mut().poll_next(context).map(|chunk| match chunk {
                Some(Ok(bytes)) => engine.push(bytes.as_ref()),
                Some(Err(cause)) => engine
                    .input_mut()
                    .push_read_result(Err(io::Error::other(cause))),
                None => engine.input_mut().finish(),
            })
        })
    }

    /// Reads a tokio source, such as a file or a socket. It needs no `BufReader`.
    #[cfg(feature = "tokio")]
    pub fn from_tokio(source: impl tokio::io::AsyncRead + Send + 'a, options: Options) -> Self {
        let mut chunks = super::chunk_reader::ChunkReader::new(Box::pin(source));
        Self::from_supplier(options, move |context, engine| {
            let read = chunks.fill_with(|source, buffer| {
                let mut buffer = tokio::io::ReadBuf::new(buffer);
                match source.as_mut().poll_read(context, &mut buffer) {
                    Poll::Ready(result) => {
                        result.map(|()| buffer.filled().len()).map_err(Poll::Ready)
                    }
                    Poll::Pending => Err(Poll::Pending),
                }
            });
            read.map_or_else(|stop| stop.map(Err), |bytes| Poll::Ready(Ok(bytes)))
                .map(|read| engine.input_mut().push_read_result(read))
        })
    }

    fn from_supplier(
        options: Options,
        source: impl FnMut(&mut Context<'_>, &mut FeedEngine<'static>) -> Poll<()> + Send + 'a,
    ) -> Self {
        Self {
            engine: FeedEngine::for_records(&options),
            source: Box::new(source),
            filter: ItemFilter::default(),
        }
    }

    /// The next event, or `None` after the last one or an error.
    ///
    /// # Errors
    /// When the source fails, a limit is passed, or the input is not a feed.
    pub async fn next_event(&mut self) -> Result<Option<Event>, Error> {
        poll_fn(|context| self.poll_event(context)).await
    }

    /// The next item. Warnings are passed over, and the channel is kept for [`channel`](Self::channel).
    ///
    /// # Errors
    /// As for [`next_event`](Self::next_event). After the last item of a feed that lost data, the error is
    /// [`ErrorKind::Incomplete`](crate::ErrorKind::Incomplete).
    pub async fn next_item(&mut self) -> Result<Option<Item>, Error> {
        poll_fn(|context| {
            loop {
                match ready!(self.poll_event(context))? {
                    Some(Event::Item(item)) => return Poll::Ready(Ok(Some(item))),
                    Some(event) => self.filter.add_event(event)?,
                    None => return Poll::Ready(Ok(None)),
                }
            }
        })
        .await
    }

    /// The latest channel that [`next_item`](Self::next_item) has passed.
    pub fn channel(&self) -> Option<&Channel> {
        self.filter.channel()
    }

    /// Reads all that is left into memory.
    ///
    /// # Errors
    /// As for [`next_event`](Self::next_event). [`Error::into_partial`] has what was read before.
    pub async fn into_feed(mut self) -> Result<Feed, Error> {
        let mut feed = Feed::default();
        while !self.engine.collect_into(&mut feed)? {
            poll_fn(|context| (self.source)(context, &mut self.engine)).await;
        }
        Ok(feed)
    }

    #[inline]
    fn poll_event(&mut self, context: &mut Context<'_>) -> Poll<Result<Option<Event>, Error>> {
        loop {
            match self
                .engine
                .poll_event()
                .map(|next| self.engine.take_event(next))
            {
                Ok(None) if !self.engine.is_done() => {
                    ready!((self.source)(context, &mut self.engine))
                }
                next => return Poll::Ready(next),
            }
        }
    }
}

impl Stream for AsyncReader<'_> {
    type Item = Result<Event, Error>;

    fn poll_next(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        self.poll_event(context).map(Result::transpose)
    }
}

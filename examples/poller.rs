//! Polls a feed on tokio and reqwest, and prints the items that are new or edited.
//!
//! It reads every item each time, since feeds may be oldest first or sorted by hand. What keeps
//! polling cheap is the conditional request.
//!
//! `cargo run --features async --example poller -- URL [SECONDS]`

use std::collections::{HashMap, HashSet};
use std::error::Error;
use std::time::Duration;

use feedpull::{AsyncReader, Fingerprint, Options};
use reqwest::StatusCode;
use reqwest::header::{
    CONTENT_TYPE, ETAG, HeaderMap, IF_MODIFIED_SINCE, IF_NONE_MATCH, LAST_MODIFIED,
};

const USUAL_PAUSE: Duration = Duration::from_secs(600);
const LONGEST_PAUSE: Duration = Duration::from_hours(24);

/// What an application would store for each feed.
#[derive(Default)]
struct Subscription {
    validators: HeaderMap,
    seen: HashMap<String, Fingerprint>,
    suggested_pause: Option<Duration>,
}

async fn poll(
    client: &reqwest::Client,
    url: &str,
    state: &mut Subscription,
) -> Result<(), Box<dyn Error>> {
    let response = client
        .get(url)
        .headers(state.validators.clone())
        .send()
        .await?
        .error_for_status()?;
    if response.status() == StatusCode::NOT_MODIFIED {
        return Ok(());
    }
    let headers = response.headers().clone();
    let content_type = headers
        .get(CONTENT_TYPE)
        .and_then(|value| value.to_str().ok());
    let options = Options::new()
        .base(response.url().as_str())
        .content_type(content_type.unwrap_or(""));
    let mut reader = AsyncReader::with_options(response.bytes_stream(), options);
    let mut keys = HashSet::new();
    while let Some(item) = reader.next_item().await? {
        if item.truncated {
            return Err("the feed was cut short".into());
        }
        let (key, fingerprint) = (item.key().into_owned(), item.fingerprint());
        // Of two items with one key, the second would look like an edit at every poll.
        if keys.insert(key.clone()) {
            let title = item.title.as_deref().unwrap_or("(no title)");
            match state.seen.insert(key, fingerprint) {
                None => println!("new: {title:?}"),
                Some(earlier) if earlier != fingerprint => println!("edited: {title:?}"),
                Some(_) => {}
            }
        }
    }
    // Only a poll that got this far sets the validators, or the items behind a failure would never be asked for.
    let pairs = [(ETAG, IF_NONE_MATCH), (LAST_MODIFIED, IF_MODIFIED_SINCE)];
    state.validators = pairs
        .into_iter()
        .filter_map(|(given, asked)| Some((asked, headers.get(given)?.clone())))
        .collect();
    state.suggested_pause = reader.channel().and_then(|channel| channel.poll_interval());
    Ok(())
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let url = std::env::args()
        .nth(1)
        .ok_or("usage: poller URL [SECONDS]")?;
    let chosen_pause = std::env::args()
        .nth(2)
        .map(|seconds| seconds.parse())
        .transpose()?
        .map(Duration::from_secs);
    let client = reqwest::Client::builder()
        .read_timeout(Duration::from_secs(30))
        .build()?;
    let mut state = Subscription::default();
    loop {
        if let Err(error) = poll(&client, &url, &mut state).await {
            eprintln!("{error}");
        }
        let suggested_pause = state
            .suggested_pause
            .unwrap_or_default()
            .clamp(USUAL_PAUSE, LONGEST_PAUSE);
        tokio::time::sleep(chosen_pause.unwrap_or(suggested_pause)).await;
    }
}

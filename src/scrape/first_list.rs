//! Locates the first page of a book's list, starting from the URL that the user gave.

use super::list::{self, List, Pattern};
use super::pagination::NumberedUrl;
use super::parsed_page::ParsedPage;
use super::rate_limit::RateLimitedClient;
use super::sequence::Direction;
use super::{Chapter, Error, ErrorKind, labels, page_title};
use crate::fetch::Request;

const MAX_FRAMES: usize = 4;

/// Returns the best list on `front_page`, in one of its frames or behind its "Contents" link, and the page that has it.
pub fn find_first_list(
    client: &mut RateLimitedClient,
    request: &Request,
    front_page: ParsedPage,
    selector: Option<&str>,
) -> Result<(ParsedPage, List), Error> {
    let mut own_list = list::find_list(&front_page, selector);
    let sequence_list = start_sequence(&front_page).filter(|_| selector.is_none());
    if sequence_list.is_some() && own_list.as_ref().is_ok_and(|list| list.is_weak) {
        own_list = Err(Error::new(
            ErrorKind::NoChapters,
            "the page's links are no chapter list",
        ));
    }
    let frames = front_page
        .frames
        .iter()
        .filter(|frame| frame.is_contents || own_list.is_err());
    let mut candidates: Vec<_> = frames
        .map(|frame| (&frame.url, frame.is_contents))
        .collect();
    candidates.sort_by_key(|(_, is_contents)| !is_contents);
    candidates.truncate(MAX_FRAMES);
    let contents_link = front_page.links.iter().find(|link| {
        own_list.is_err() && link.url != front_page.url && labels::announces_contents(&link.label)
    });
    candidates.extend(contents_link.map(|link| (&link.url, false)));
    let mut lists = Vec::new();
    for (url, is_required) in candidates {
        match client.fetch_link(request, url.as_str()) {
            Ok(page) => lists.extend(
                list::find_list(&page, selector)
                    .ok()
                    .map(|list| (page, list)),
            ),
            Err(error) if is_required => {
                return Err(error.with_context(format_args!("the frame with the list, {url}")));
            }
            Err(_) => {}
        }
    }
    let best = lists
        .into_iter()
        .max_by(|a, b| a.1.score.total_cmp(&b.1.score));
    match (own_list, best) {
        (Ok(own_list), Some(best)) if own_list.score >= best.1.score => Ok((front_page, own_list)),
        (_, Some(best)) => Ok(best),
        (own_list, None) => Ok((
            front_page,
            own_list.or_else(|error| sequence_list.ok_or(error))?,
        )),
    }
}

/// Returns a list of only `page`, if it has a next link from which the rest of the book can be found.
fn start_sequence(page: &ParsedPage) -> Option<List> {
    let link = page
        .get_sequence_links(Direction::Next)
        .find(|link| link.is_certain())?;
    let is_pager = NumberedUrl::parse(&link.url).is_some_and(|url| url.has_page_word());
    let url = page.url.to_string();
    let title = page_title::get_chapter_title(page, None).unwrap_or_else(|| url.clone());
    (!is_pager).then(|| List {
        chapters: vec![Chapter { url, title }],
        score: 0.0,
        pattern: Pattern::default(),
        is_weak: true,
    })
}

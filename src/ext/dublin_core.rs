//! The fifteen Dublin Core elements, under `dc:` or `dcterms:`.

use super::{Elements, text};
use crate::model::namespace::NamespaceId;
use crate::{Timestamp, parse_date};

view! {
    /// The Dublin Core elements. Each may be repeated.
    DublinCore, dublin_core, Dc, |e| {
        /// Names of the resource.
        titles: Vec<&'a str> = texts(e, "title"),
        /// Who made it.
        creators: Vec<&'a str> = texts(e, "creator"),
        /// What it is about.
        subjects: Vec<&'a str> = texts(e, "subject"),
        /// Accounts of it.
        descriptions: Vec<&'a str> = texts(e, "description"),
        /// Who made it available.
        publishers: Vec<&'a str> = texts(e, "publisher"),
        /// Who else had a part in it.
        contributors: Vec<&'a str> = texts(e, "contributor"),
        /// The readable dates of events in its life.
        dates: Vec<Timestamp> = texts(e, "date").into_iter().filter_map(parse_date).collect(),
        /// Its genres.
        types: Vec<&'a str> = texts(e, "type"),
        /// Its file formats or media.
        formats: Vec<&'a str> = texts(e, "format"),
        /// References to it, such as a DOI.
        identifiers: Vec<&'a str> = texts(e, "identifier"),
        /// What it derives from.
        sources: Vec<&'a str> = texts(e, "source"),
        /// Its languages.
        languages: Vec<&'a str> = texts(e, "language"),
        /// Related resources.
        relations: Vec<&'a str> = texts(e, "relation"),
        /// The places and times it covers.
        coverage: Vec<&'a str> = texts(e, "coverage"),
        /// Statements of rights in it.
        rights: Vec<&'a str> = texts(e, "rights"),
    }
}

fn texts<'a>(elements: &Elements<'a>, name: &'static str) -> Vec<&'a str> {
    elements
        .named(name)
        .chain(elements.within(NamespaceId::DcTerms).named(name))
        .filter_map(text)
        .collect()
}

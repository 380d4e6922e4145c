//! All tables as one list, with an index by name.

use super::element_def::ElementDef;
use super::{atom, media, modules, rss};
use crate::model::namespace::NamespaceId;
use crate::xml::ElementRule;

/// RSS is listed under no namespace, and Atom 0.3 under Atom.
const TABLES: &[(NamespaceId, &[ElementDef])] = &[
    (NamespaceId::None, rss::ELEMENTS),
    (NamespaceId::None, atom::PERSON_ELEMENTS),
    (NamespaceId::Rdf, rss::RDF_ELEMENTS),
    (NamespaceId::Content, modules::CONTENT),
    (NamespaceId::Atom, atom::ELEMENTS),
    (NamespaceId::Atom, atom::PERSON_ELEMENTS),
    (NamespaceId::Dc, modules::DUBLIN_CORE),
    (NamespaceId::DcTerms, modules::DUBLIN_CORE),
    (NamespaceId::DcTerms, modules::DUBLIN_CORE_TERMS),
    (NamespaceId::Itunes, modules::ITUNES),
    (NamespaceId::Media, media::ELEMENTS),
    (NamespaceId::Merchant, modules::MERCHANT),
    (NamespaceId::Enclosure, modules::ENCLOSURE),
    (NamespaceId::WordPress, modules::WORDPRESS),
];

const DEFINITION_COUNT: usize = {
    let mut count = 0;
    let mut table = 0;
    while table < TABLES.len() {
        count += TABLES[table].1.len();
        table += 1;
    }
    assert!(
        count < ElementRule::SKIPPED as usize,
        "a definition's index fits in a byte"
    );
    count
};

/// Every definition, at its `index`.
pub static DEFINITIONS: [ElementDef; DEFINITION_COUNT] = {
    let mut all = [rss::ELEMENTS[0]; DEFINITION_COUNT];
    let mut index = 0;
    let mut table = 0;
    while table < TABLES.len() {
        let (namespace, mut rest) = TABLES[table];
        while let [definition, others @ ..] = rest {
            all[index] = definition.with_position(namespace, index as u8);
            index += 1;
            rest = others;
        }
        table += 1;
    }
    all
};

const BUCKET_COUNT: usize = 64;

/// A hash table of the definitions, whose chains end at an index that is out of range.
struct NameIndex {
    first: [[u8; BUCKET_COUNT]; NamespaceId::COUNT],
    next: [u8; DEFINITION_COUNT],
}

static NAME_INDEX: NameIndex = {
    let mut names = NameIndex {
        first: [[u8::MAX; BUCKET_COUNT]; NamespaceId::COUNT],
        next: [u8::MAX; DEFINITION_COUNT],
    };
    let mut index = DEFINITION_COUNT;
    while index > 0 {
        index -= 1;
        let definition = &DEFINITIONS[index];
        let first =
            &mut names.first[definition.namespace as usize][compute_bucket(definition.name)];
        names.next[index] = std::mem::replace(first, definition.index());
    }
    names
};

/// Hashes a name's length and its first letter, in either case.
#[inline]
const fn compute_bucket(name: &str) -> usize {
    match name.as_bytes() {
        [first, ..] => (*first as usize % 32 + 7 * name.len()) % BUCKET_COUNT,
        [] => 0,
    }
}

/// Returns the definitions in the table of `namespace` that may have this local `name`, in any letter case.
#[inline]
pub fn find_candidates(
    namespace: NamespaceId,
    name: &str,
) -> impl Iterator<Item = &'static ElementDef> {
    let mut index = NAME_INDEX.first[namespace as usize][compute_bucket(name)];
    std::iter::from_fn(move || {
        let definition = DEFINITIONS.get(usize::from(index))?;
        index = NAME_INDEX.next[usize::from(index)];
        Some(definition)
    })
}

//! The fallbacks for authors and contributors, which add up and can merge with a core element.

use crate::derived::supply::{Candidate, get_members, read_person};
use crate::model::namespace::NamespaceId;
use crate::model::{Extension, FieldSet, Person};
use crate::write::scan::{ByteSet, define_byte_sets};
use crate::write::spelling::escape_short_value;

use super::{Fallbacks, is_added};

define_byte_sets! {
    /// A reader splits an email address from a name, and cleans it of tags and references.
    NotPlainName = [(b'@', b'@'), (b';', b'<')];
}

impl<'a> Fallbacks<'a> {
    /// Whether the extensions already give a reader the list `field`, which is the authors or the contributors.
    pub fn covers_people(&self, field: FieldSet) -> bool {
        if self.sole_author.is_some() && self.people.is_empty() && field == FieldSet::AUTHORS {
            return true;
        }
        let mut candidates = self
            .sole_author
            .iter()
            .chain(&self.people)
            .filter(|candidate| candidate.field == field)
            .peekable();
        let Some(first) = candidates.peek().map(|first| first.element) else {
            return self.covers(field);
        };
        // Of the fallbacks, a reader takes the first and its repeats.
        let mut elements = candidates
            .map(|candidate| candidate.element)
            .filter(|element| has_same_name(*element, first));
        let people = self.record.get_people(field);
        let has_email = people.iter().any(|person| person.email.is_some());
        if self.patches.contains_key(&first.index()) {
            return people.len() == 1 && !has_email && elements.nth(1).is_none();
        }
        let mut expected = people.iter();
        let is_next = |actual: Person| {
            expected
                .next()
                .is_some_and(|person| person.name == actual.name && person.email == actual.email)
        };
        let is_prefix = elements
            .flat_map(get_members)
            .map(read_person)
            .filter(|person| *person != Person::default())
            .all(is_next);
        is_prefix
            && expected.next().is_none()
            && (!has_email || first.supplied_fields() != FieldSet::EMPTY)
    }

    /// Removes the Dublin Core elements named `local_name`, which would add to a list that the writer puts in that element.
    pub fn remove_dublin_core(&mut self, local_name: &str) {
        for candidate in self.sole_author.iter().chain(&self.people) {
            let element = candidate.element;
            if element.is(NamespaceId::Dc, local_name)
                && (!is_added(element) || candidate.is_listed(&self.lists) == Some(true))
            {
                self.patches.entry(element.index()).or_default().is_removed = true;
            }
        }
    }

    pub(super) fn add_person(&mut self, candidate: Candidate<'a>, is_supplier: bool) {
        let element = candidate.element;
        let people = self.record.get_people(candidate.field);
        if let [
            Person {
                name: Some(name),
                email: None,
                ..
            },
        ] = people
            && candidate.field == FieldSet::AUTHORS
            && self.sole_author.is_none()
            && self.people.is_empty()
            && element.node().descendant_count == 0
            && element.node().value == name
            && !NotPlainName::occurs_in(name)
        {
            self.sole_author = Some(candidate);
            return;
        }
        // A reader gives a fallback's name to an only author who has just an email address.
        let would_name_author = candidate.field == FieldSet::AUTHORS
            && matches!(people, [only] if only.name.is_none() && only.email.is_some())
            && !is_added(element)
            && read_person(element).email.is_none();
        let names_first_author = || {
            let first_name = get_members(element)
                .next()
                .and_then(|first| read_person(first).name);
            element.children().next().is_some()
                && matches!(people, [first, ..] if first.email.is_some() && first.name == first_name)
        };
        if element.text().is_empty() && !candidate.has_value() {
            return;
        } else if !would_name_author
            && (!is_supplier
                || candidate.is_listed(&self.lists) == Some(true)
                || names_first_author())
        {
            return self.people.push(candidate);
        }
        // Apple reads one `itunes:author`, which names everybody.
        let mut earlier = self.sole_author.iter().chain(&self.people);
        let is_first_itunes_author = element.is(NamespaceId::Itunes, "author")
            && !earlier.any(|other| has_same_name(other.element, element));
        let named = people.iter().filter_map(|person| person.name.as_deref());
        let names: Vec<&str> = if is_first_itunes_author {
            named.collect()
        } else {
            Vec::new()
        };
        let patch = self.patches.entry(element.index()).or_default();
        if !names.is_empty() {
            patch.text = Some(escape_short_value(&names.join(", ")).into_owned());
            self.people.push(candidate);
        } else {
            patch.is_removed = true;
        }
    }
}

fn has_same_name(one: Extension<'_>, other: Extension<'_>) -> bool {
    one.node().namespace == other.node().namespace && one.name().eq_ignore_ascii_case(other.name())
}

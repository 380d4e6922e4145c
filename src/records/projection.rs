//! Computes which parts of an item must be built for [`Options::only_fields`](crate::Options::only_fields).
//!
//! Every path has the same value on the projected item as on the whole one. A projection may include more than that needs.

use crate::model::FieldSet;
use crate::model::namespace::{NamespaceId, split_name};
use crate::value::is_one_of;
use crate::value::path_syntax::{StepSyntax, parse_path};

/// The fields that `Item::fingerprint` covers.
const FINGERPRINT_FIELDS: FieldSet = FieldSet::TITLE
    .union(FieldSet::LINK)
    .union(FieldSet::SUMMARY)
    .union(FieldSet::CONTENT)
    .union(FieldSet::PUBLISHED)
    .union(FieldSet::IMAGE)
    .union(FieldSet::ENCLOSURES)
    .union(FieldSet::AUTHORS)
    .union(FieldSet::CATEGORIES);

/// Core elements that compete for a field under different names or prefixes. The one that loses is kept as an extension,
/// so a path to any of them needs the whole field.
const COMPETING_ELEMENTS: &[(&[&str], FieldSet)] = &[
    (&["guid", "id"], FieldSet::ID),
    (&["title"], FieldSet::TITLE),
    // Whether a `guid` is kept for its `isPermaLink` depends on the link.
    (&["link", "guid"], FieldSet::LINK),
    (&["description", "summary"], FieldSet::SUMMARY),
    (&["encoded", "content"], FieldSet::CONTENT),
    (&["pubDate", "published", "issued"], FieldSet::PUBLISHED),
    (&["updated", "modified"], FieldSet::UPDATED),
    (&["author"], FieldSet::AUTHORS),
    (&["category"], FieldSet::CATEGORIES),
    (&["rights", "copyright"], FieldSet::COPYRIGHT),
    (&["image"], FieldSet::IMAGE),
    (&["source"], FieldSet::SOURCE),
];

/// The fields and extension elements of an item that a set of field paths depends on.
#[derive(Clone, Debug, Default)]
pub struct Projection {
    fields: FieldSet,
    /// The qualified names of extension elements, as the paths spell them.
    extension_names: Vec<String>,
    includes_merchant_namespace: bool,
}

impl Projection {
    /// Returns `None` if `paths` need the whole item, or if one of them does not parse.
    pub fn from_paths(paths: &[String]) -> Option<Self> {
        let mut projection = Self::default();
        for path in paths {
            projection.add_path(&parse_path(path).ok()?.steps)?;
        }
        Some(projection)
    }

    pub fn fields(&self) -> FieldSet {
        self.fields
    }

    pub fn has_extensions(&self) -> bool {
        self.includes_merchant_namespace || !self.extension_names.is_empty()
    }

    /// Whether a direct child of an item is needed as an extension. `namespace` is `None` for an unknown one.
    pub fn includes_extension(&self, namespace: Option<NamespaceId>, qualified_name: &str) -> bool {
        let matches_name = |name: &String| {
            let (prefix, local_name) = split_name(name);
            let matches_by_namespace = !prefix.is_empty()
                && namespace.is_some()
                && namespace == NamespaceId::from_usual_prefix(prefix)
                && local_name == split_name(qualified_name).1;
            name == qualified_name || matches_by_namespace
        };
        (self.includes_merchant_namespace && namespace == Some(NamespaceId::Merchant))
            || self.extension_names.iter().any(matches_name)
    }

    /// Returns `None` if the path needs the whole item.
    fn add_path(&mut self, steps: &[StepSyntax]) -> Option<()> {
        let (first, rest) = steps.split_first()?;
        if first.name == "extensions" && first.predicates.is_empty() {
            self.add_extension(&rest.first()?.name);
            return Some(());
        }
        let fields = match first.name.as_str() {
            "key" => return None,
            "offset" | "truncated" => Some(FieldSet::EMPTY),
            "date" => Some(FieldSet::PUBLISHED.union(FieldSet::UPDATED)),
            "text" => Some(FieldSet::SUMMARY.union(FieldSet::CONTENT)),
            "fingerprint" => {
                self.includes_merchant_namespace = true;
                Some(FINGERPRINT_FIELDS)
            }
            name => Some(FieldSet::from_member_name(name)).filter(|set| *set != FieldSet::EMPTY),
        };
        self.fields = self.fields.union(fields.unwrap_or_default());
        // `link/@rel` leads into an element with a member's name, and a source has extensions of its own.
        let is_plain_member = fields.is_some() && rest.is_empty() && first.predicates.is_empty();
        if !is_plain_member || first.name == "source" {
            self.add_extension(&first.name);
        }
        Some(())
    }

    fn add_extension(&mut self, qualified_name: &str) {
        let local_name = split_name(qualified_name).1;
        for (names, fields) in COMPETING_ELEMENTS {
            if is_one_of(local_name, names) {
                self.fields = self.fields.union(*fields);
            }
        }
        self.extension_names.push(qualified_name.to_owned());
    }
}

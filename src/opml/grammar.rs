//! OPML's elements, for the XML layer.

use crate::xml::{ElementRule, Grammar, Name, Role, Scope};

const ROOT: u8 = 0;
pub const OUTLINE: u8 = 3;
pub const TITLE: u8 = 4;
/// A definition's number is its index. Every name counts everywhere, since `<head>` and `<body>` are often missing.
const DEFINITIONS: [(&str, Role); 5] = [
    ("opml", Role::Container),
    ("head", Role::Container),
    ("body", Role::Container),
    ("outline", Role::Container),
    ("title", Role::RichText),
];
const IN_CONTAINER: Scope = 1;

pub struct OpmlGrammar;

impl Grammar for OpmlGrammar {
    fn find_root_rule(&self, name: Name<'_>) -> Option<ElementRule> {
        Some(self.find_rule(IN_CONTAINER, name)).filter(|rule| rule.definition == ROOT)
    }

    fn find_rule(&self, scope: Scope, name: Name<'_>) -> ElementRule {
        let found = (0..).zip(DEFINITIONS).find(|(_, (known, _))| {
            scope == IN_CONTAINER && known.eq_ignore_ascii_case(name.local)
        });
        found.map_or(ElementRule::UNKNOWN, |(definition, (known, role))| {
            ElementRule {
                role,
                scope: if role == Role::Container {
                    IN_CONTAINER
                } else {
                    0
                },
                definition,
                is_foreign_dialect: false,
                is_miscased: known != name.local,
            }
        })
    }

    fn root_names(&self) -> &'static [&'static str] {
        &["opml"]
    }

    fn describe_roots(&self) -> &'static str {
        "<opml>"
    }
}

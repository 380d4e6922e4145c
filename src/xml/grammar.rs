//! What the XML layer is told about a vocabulary.

use crate::model::TreeNode;
use crate::model::namespace::NamespaceId;

/// A set of parents, as bits that the grammar chooses. An element's children are looked up in its scope.
pub type Scope = u16;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Role {
    /// Holds records and may have any size: the root, a channel, a list.
    Container,
    /// An item. Each has its own size limit, and an error in one never affects another.
    Record,
    /// Holds a few fields.
    Group,
    /// A group if it begins with one of its fields, and a value otherwise.
    GroupOrValue,
    /// A field whose text may hold raw HTML.
    RichText,
    /// A field that holds a short value or nothing.
    Value,
    /// Any XML.
    Unknown,
}

impl Role {
    pub fn is_field(self) -> bool {
        matches!(
            self,
            Self::RichText | Self::Value | Self::GroupOrValue | Self::Group
        )
    }
}

/// What the grammar knows about an element.
#[derive(Clone, Copy, Debug)]
pub struct ElementRule {
    pub role: Role,
    /// The scope of the element's children.
    pub scope: Scope,
    /// The grammar's own number for the element.
    pub definition: u8,
    /// The element belongs to another feed format than the document.
    pub is_foreign_dialect: bool,
    /// The name matched only in another letter case.
    pub is_miscased: bool,
}

impl ElementRule {
    /// The definition of an element that the projection excludes, so that nothing in it is decoded.
    pub const SKIPPED: u8 = TreeNode::NO_DEFINITION - 1;

    pub const UNKNOWN: Self = Self {
        role: Role::Unknown,
        scope: 0,
        definition: TreeNode::NO_DEFINITION,
        is_foreign_dialect: false,
        is_miscased: false,
    };
}

/// An element's name, as a grammar needs it.
#[derive(Clone, Copy)]
pub struct Name<'a> {
    pub qualified: &'a str,
    pub local: &'a str,
    pub namespace: Option<NamespaceId>,
    /// It has the same prefix and namespace as the root or the channel.
    pub is_native: bool,
}

impl Name<'_> {
    pub fn has_prefix(&self) -> bool {
        self.local.len() < self.qualified.len()
    }
}

/// Each result depends on the arguments alone, so it may be cached.
pub trait Grammar: Send + Sync {
    /// Returns the rule for `name` as the document's root, if it can be one. For a record, the
    /// rule's scope is that of a container.
    fn find_root_rule(&self, name: Name<'_>) -> Option<ElementRule>;

    fn find_rule(&self, scope: Scope, name: Name<'_>) -> ElementRule;

    /// Returns the rule for a record or a channel that is unknown in `scope` only because of its
    /// dialect or its namespace.
    fn find_misplaced_rule(&self, _scope: Scope, _local_name: &str) -> Option<ElementRule> {
        None
    }

    /// The local names that records have, in any dialect.
    fn record_names(&self) -> &'static [&'static str] {
        &[]
    }

    /// The local names of the roots that begin a further document, in any dialect.
    fn root_names(&self) -> &'static [&'static str];

    /// The local names of the containers that begin a further channel.
    fn channel_names(&self) -> &'static [&'static str] {
        &[]
    }

    /// Whether any rule has the definition [`ElementRule::SKIPPED`].
    fn has_projection(&self) -> bool {
        false
    }

    /// The roots, for a message.
    fn describe_roots(&self) -> &'static str;
}

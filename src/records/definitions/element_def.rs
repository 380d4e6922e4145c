//! One row of a namespace's table.

use crate::model::FieldSet;
use crate::model::namespace::NamespaceId;
use crate::records::field::{Field, FieldSpec};
use crate::records::record::{Priority, RecordBuilder};
use crate::xml::{Role, Scope};

/// The parents that an element may have.
pub mod scope {
    use crate::xml::Scope;

    pub const DOCUMENT: Scope = 1;
    pub const ROOT: Scope = 1 << 1;
    /// Any element that may hold items.
    pub const CONTAINER: Scope = 1 << 2;
    /// A channel, or an entry's `source`.
    pub const CHANNEL: Scope = 1 << 3;
    pub const ITEM: Scope = 1 << 4;
    pub const IMAGE: Scope = 1 << 5;
    pub const PERSON: Scope = 1 << 6;
    pub const TEXT_INPUT: Scope = 1 << 7;
    pub const SKIP_LIST: Scope = 1 << 8;
    pub const RDF_LIST: Scope = 1 << 9;
    pub const MEDIA_GROUP: Scope = 1 << 10;
    pub const MEDIA_CONTENT: Scope = 1 << 11;
    /// Not a parent: the surrounding names are Atom's, and not RSS's.
    pub const IN_ATOM: Scope = 1 << 15;
    pub const RECORD: Scope = CHANNEL | ITEM;
}

pub type Setter = fn(&mut RecordBuilder, &mut Field<'_, '_>);

#[derive(Clone, Copy)]
pub struct ElementDef {
    pub(in crate::records) name: &'static str,
    pub(in crate::records) parents: Scope,
    pub(in crate::records) role: Role,
    /// The scope of its children.
    pub(in crate::records) child_scope: Scope,
    pub(in crate::records) spec: FieldSpec,
    /// The fields that it can fill.
    pub(in crate::records) fields: FieldSet,
    /// For a container or a record, it receives only the start tag.
    pub(in crate::records) setter: Setter,
    /// RSS has no element for what it says, so this one of Atom's is a core element there too.
    pub(in crate::records) is_core_in_rss: bool,
    /// Its table, which is set when the tables are joined.
    pub(in crate::records) namespace: NamespaceId,
}

pub const fn define(
    parents: Scope,
    name: &'static str,
    role: Role,
    fields: FieldSet,
    setter: Setter,
) -> ElementDef {
    ElementDef {
        name,
        parents,
        role,
        child_scope: 0,
        spec: FieldSpec::new(0, Priority::Core),
        fields,
        setter,
        is_core_in_rss: false,
        namespace: NamespaceId::None,
    }
}

pub const fn define_value(
    parents: Scope,
    name: &'static str,
    fields: FieldSet,
    setter: Setter,
) -> ElementDef {
    define(parents, name, Role::Value, fields, setter)
}

pub const fn define_rich_text(
    parents: Scope,
    name: &'static str,
    fields: FieldSet,
    setter: Setter,
) -> ElementDef {
    define(parents, name, Role::RichText, fields, setter)
}

pub const fn define_container(
    parents: Scope,
    name: &'static str,
    child_scope: Scope,
    setter: Setter,
) -> ElementDef {
    define(
        parents,
        name,
        Role::Container,
        FieldSet::CHANNEL_ONLY,
        setter,
    )
    .with_children(child_scope | scope::CONTAINER)
}

impl ElementDef {
    /// Its index among all definitions.
    #[inline]
    pub const fn index(&self) -> u8 {
        self.spec.definition
    }

    /// Returns the row for the table of `namespace`, at `index` among all definitions.
    pub const fn with_position(self, namespace: NamespaceId, index: u8) -> Self {
        let spec = FieldSpec {
            definition: index,
            is_atom: matches!(namespace, NamespaceId::Atom),
            ..self.spec
        };
        Self {
            spec,
            namespace,
            ..self
        }
    }

    pub const fn with_children(self, child_scope: Scope) -> Self {
        Self {
            child_scope,
            ..self
        }
    }

    pub const fn core_in_rss(self) -> Self {
        Self {
            is_core_in_rss: true,
            ..self
        }
    }

    /// Makes it an extension that fills a field if no source of a higher `priority` does.
    pub const fn extension(self, priority: Priority) -> Self {
        Self {
            spec: FieldSpec {
                is_extension: true,
                priority,
                ..self.spec
            },
            ..self
        }
    }
}

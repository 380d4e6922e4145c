//! The rule ids and their severities.

use std::fmt;

/// Whether a finding makes the feed invalid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize),
    serde(rename_all = "lowercase")
)]
pub enum Severity {
    /// A recommendation is not followed. The feed is still valid.
    Warning,
    /// A requirement is violated.
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

macro_rules! define_rules {
    ($($(#[$doc:meta])* $variant:ident $id:literal $severity:ident;)*) => {
        /// The class of a [`Finding`](super::Finding). It is displayed and serialized as its [`id`](Self::id).
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize))]
        #[non_exhaustive]
        pub enum Rule {
            $($(#[$doc])* #[cfg_attr(feature = "serde", serde(rename = $id))] $variant,)*
        }

        impl Rule {
            /// Every rule, errors first.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The stable id, such as `missing-element`.
            pub fn id(self) -> &'static str {
                match self {
                    $(Self::$variant => $id,)*
                }
            }

            /// The severity of all findings of this rule.
            pub fn severity(self) -> Severity {
                match self {
                    $(Self::$variant => Severity::$severity,)*
                }
            }
        }
    };
}

define_rules! {
    /// The input is not RSS, Atom or JSON Feed.
    NotAFeed "not-a-feed" Error;
    /// The format is Atom 0.3 or RSS 1.1, of which only the XML syntax is checked.
    UnsupportedFormat "unsupported-format" Error;
    /// The input ends before the document does.
    Truncated "truncated" Error;
    /// Bytes are invalid in the declared encoding, or its label is unknown.
    Encoding "encoding" Error;
    /// A tag is malformed, unmatched or in the wrong letter case.
    MalformedTag "malformed-tag" Error;
    /// An attribute is not well-formed.
    MalformedAttribute "malformed-attribute" Error;
    /// Text has a bare `&` or `<`, an undefined entity, a control character or a malformed CDATA section.
    MalformedText "malformed-text" Error;
    /// The JSON is not well-formed.
    MalformedJson "malformed-json" Error;
    /// A prefix is undeclared, or a namespace URI is wrong.
    Namespace "namespace" Error;
    /// Text or markup is outside the root element, or in an element that allows no text.
    UnexpectedText "unexpected-text" Error;
    /// An element that allows only text has a child element.
    UnexpectedMarkup "unexpected-markup" Error;
    /// The specification defines no element or JSON member of this name.
    UnknownElement "unknown-element" Error;
    /// An element is not allowed in its parent, or at its position.
    MisplacedElement "misplaced-element" Error;
    /// A required element or JSON member is missing.
    MissingElement "missing-element" Error;
    /// An element that is allowed once is repeated.
    DuplicateElement "duplicate-element" Error;
    /// The specification defines no attribute of this name.
    UnknownAttribute "unknown-attribute" Error;
    /// A required attribute is missing.
    MissingAttribute "missing-attribute" Error;
    /// Two items have the same id.
    DuplicateId "duplicate-id" Error;
    /// Two sibling elements have a value that must be unique.
    DuplicateValue "duplicate-value" Error;
    /// A date has the wrong syntax, does not exist or has the wrong weekday.
    InvalidDate "invalid-date" Error;
    /// A URL or other IRI is invalid, or is relative where it must be absolute.
    InvalidUrl "invalid-url" Error;
    /// An email address is invalid or missing.
    InvalidEmail "invalid-email" Error;
    /// A language tag is invalid.
    InvalidLanguage "invalid-language" Error;
    /// A media type is invalid.
    InvalidMediaType "invalid-media-type" Error;
    /// A number is invalid or out of range.
    InvalidNumber "invalid-number" Error;
    /// A price is not an amount and a currency code.
    InvalidPrice "invalid-price" Error;
    /// A JSON value has the wrong type.
    InvalidType "invalid-type" Error;
    /// Any other value is not one that the specification allows.
    InvalidValue "invalid-value" Error;
    /// An element that the `podcast` profile requires is missing.
    PodcastRequired "podcast-required" Error;
    /// An attribute that the `merchant` profile requires is missing.
    MerchantRequired "merchant-required" Error;
    /// A recommended element, attribute or JSON member is missing.
    MissingRecommended "missing-recommended" Warning;
    /// An item has no `<guid>`.
    MissingGuid "missing-guid" Warning;
    /// A feed does not state its own URL.
    MissingSelfLink "missing-self-link" Warning;
    /// A name is unknown in a namespace that is still being extended, or has no namespace.
    UnrecognizedName "unrecognized-name" Warning;
    /// Two elements state the same thing, or consumers read only one of them.
    RedundantElement "redundant-element" Warning;
    /// A channel's element follows its items.
    ElementOrder "element-order" Warning;
    /// Two Atom entries have the same id and the same update time.
    DuplicateEntry "duplicate-entry" Warning;
    /// A value is empty.
    EmptyValue "empty-value" Warning;
    /// A valid date has a form that many consumers cannot read.
    DateFormat "date-format" Warning;
    /// An email address is not in the form `address (Name)`.
    EmailFormat "email-format" Warning;
    /// An Atom id is not a normalized IRI.
    NonCanonicalId "non-canonical-id" Warning;
    /// Plain text contains HTML tags or character references.
    HtmlInText "html-in-text" Warning;
    /// HTML contains a script, an embedded object or an event handler.
    UnsafeHtml "unsafe-html" Warning;
    /// HTML in RSS contains a relative URL, for which RSS defines no base.
    RelativeUrl "relative-url" Warning;
    /// Any other value is valid, but is obsolete or not recommended.
    DiscouragedValue "discouraged-value" Warning;
    /// One item has so many findings that the rest are only counted.
    TooManyFindings "too-many-findings" Warning;
}

impl Rule {
    /// Returns the end of the message for a missing element: "which ...".
    pub(super) fn describe_obligation(self) -> &'static str {
        match self {
            Self::PodcastRequired => "the podcast profile requires",
            Self::MerchantRequired => "the merchant profile requires",
            _ if self.severity() == Severity::Error => "is required",
            _ => "is recommended",
        }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.id())
    }
}

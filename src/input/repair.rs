//! Every repair: its warning kind, whether it loses data, and its message.

use std::fmt;

use crate::model::WarningKind;
use crate::value::Excerpt;

const KEEPS_DATA: bool = false;
const LOSES_DATA: bool = true;

macro_rules! define_repairs {
    ($($name:ident $({ $($field:ident: $type:ty),+ })? => $kind:ident, $loses_data:ident, $message:literal;)*) => {
        /// What was wrong with the input, and what was done about it.
        #[derive(Clone, Copy)]
        #[cfg_attr(not(all(feature = "json", feature = "opml")), allow(dead_code))]
        pub enum Repair<'a> {
            $($name $({ $($field: $type),+ })?,)*
        }

        impl Repair<'_> {
            pub fn kind(&self) -> WarningKind {
                match self {
                    $(Self::$name { .. } => WarningKind::$kind,)*
                }
            }

            pub fn loses_data(&self) -> bool {
                match self {
                    $(Self::$name { .. } => $loses_data,)*
                }
            }
        }

        impl fmt::Display for Repair<'_> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                match *self {
                    $(Self::$name $({ $($field),+ })? => {
                        $($(let $field = $field.to_message_part();)+)?
                        write!(f, $message)
                    })*
                }
            }
        }
    };
}

define_repairs! {
    // Encodings.
    UnknownEncoding { label: &'a str, used: &'a str } => Encoding, KEEPS_DATA,
        "the encoding \"{label}\" is unknown, so {used} was used; the charset option names another";
    ConflictingEncodings { served: &'a str, used: &'a str } => Encoding, KEEPS_DATA,
        "the server says that the encoding is {served}, but the feed declares {used}, which was used; the charset option names another";
    InvalidBytes { encoding: &'a str } => Encoding, KEEPS_DATA,
        "bytes that are not valid {encoding} were replaced; declare the real encoding, or give the charset option";

    // Character data.
    BareAmpersand => BareCharacter, KEEPS_DATA, "a bare & should be written &amp;";
    BareLessThan => BareCharacter, KEEPS_DATA, "a bare < should be written &lt;";
    ControlCharacter { character: char } => ControlCharacter, KEEPS_DATA,
        "the control character {character} is not allowed in XML";
    UppercaseHexReference { reference: &'a str } => Reference, KEEPS_DATA,
        "{reference} should be written with a lowercase x";
    MisnumberedReference { reference: &'a str } => Reference, KEEPS_DATA,
        "{reference} is not the Unicode code point of the character that was meant";
    ForbiddenReference { reference: &'a str } => Reference, KEEPS_DATA,
        "{reference} names no character that XML allows";
    HtmlEntity { reference: &'a str } => Reference, KEEPS_DATA,
        "{reference} is an HTML entity, which XML does not have; write the character or its number";
    UndeclaredEntity { reference: &'a str } => Reference, KEEPS_DATA,
        "{reference} is not a declared entity and was kept as text; a bare & should be written &amp;";

    // CDATA sections, comments and processing instructions.
    MalformedCdataStart => Cdata, KEEPS_DATA, "a CDATA section must begin with <![CDATA[";
    UnterminatedCdata => Cdata, KEEPS_DATA, "a CDATA section must end with ]]>";
    CdataEndInCdata => Cdata, KEEPS_DATA,
        "]]> ends a CDATA section and cannot be part of one; write ]]]]><![CDATA[>";
    StrayCdataEnd => Cdata, KEEPS_DATA, "]]> ends no CDATA section; in text, write ]]&gt;";
    DoubleHyphenInComment => MalformedTag, KEEPS_DATA, "a comment must not hold --";
    ItemsInCdata { count: usize, items: &'a str } => Cdata, LOSES_DATA,
        "a CDATA section may lack its ]]>; {count} {items} lost";
    ItemsInSection { section: &'a str, terminator: &'a str, count: usize, items: &'a str } => UnclosedElement, LOSES_DATA,
        "a {section} may lack its {terminator}; {count} {items} lost";

    // Tags.
    MalformedStartTag { name: &'a str } => MalformedTag, KEEPS_DATA,
        "the tag <{name}> lacks a quote or its >, or holds a bare <";
    MalformedEndTag { name: &'a str } => MalformedTag, KEEPS_DATA, "the end tag should be written </{name}>";
    MalformedAttributes { name: &'a str } => MalformedAttribute, KEEPS_DATA,
        "the attributes of <{name}> are not all written as name=\"value\"";
    DuplicateAttribute { name: &'a str } => MalformedAttribute, KEEPS_DATA,
        "the attribute {name} appears twice; the first was kept";
    MiscasedName { name: &'a str } => LetterCase, KEEPS_DATA, "<{name}> is in the wrong letter case";
    MiscasedEndTag { name: &'a str, end_name: &'a str } => LetterCase, KEEPS_DATA,
        "<{name}> was closed by </{end_name}>";
    MismatchedEndTag { name: &'a str, end_name: &'a str } => UnclosedElement, KEEPS_DATA,
        "<{name}> was closed by </{end_name}>";
    MissingEndTag { name: &'a str } => UnclosedElement, KEEPS_DATA, "<{name}> is not closed; add </{name}>";
    MissingStartTag { name: &'a str } => MalformedTag, KEEPS_DATA,
        "the start tag <{name}> is missing or misspelt";
    StrayEndTag { name: &'a str } => StrayCloser, KEEPS_DATA, "</{name}> closes nothing";
    UnbalancedMarkup { name: &'a str } => RawMarkup, KEEPS_DATA,
        "the tags in <{name}> do not balance; escape them or put them in CDATA";
    UndeclaredPrefix { prefix: &'a str, uri: &'a str } => Namespace, KEEPS_DATA,
        "the prefix \"{prefix}\" is not declared; add xmlns:{prefix}=\"{uri}\" to the root element";
    MisspeltNamespace { uri: &'a str, expected: &'a str } => Namespace, KEEPS_DATA,
        "the namespace \"{uri}\" should be written \"{expected}\"";

    // The structure of the document.
    MisplacedDeclaration => Junk, KEEPS_DATA, "the XML declaration must be the very first thing in the file";
    MalformedDeclaration => MalformedAttribute, KEEPS_DATA, "the XML declaration is not well-formed";
    JunkBeforeRoot => Junk, KEEPS_DATA, "something other than the feed comes before its root element";
    JunkAfterRoot => Junk, KEEPS_DATA, "something follows the end of the feed";
    UnreadFeedAfterRoot => Junk, LOSES_DATA,
        "what follows the end of the feed seems to be a feed that is truncated or has another format or encoding, and is lost";
    TextOutsideFields { text: &'a str, parent: &'a str } => Junk, KEEPS_DATA,
        "the text \"{text}\" is in <{parent}> but in none of its fields";
    ForeignDialect { name: &'a str, root: &'a str } => MalformedTag, KEEPS_DATA,
        "<{name}> belongs to another feed format than <{root}>";
    NestedItem { name: &'a str } => UnclosedElement, LOSES_DATA,
        "an <{name}> inside another is kept as its extension, and is lost as an item";
    ItemMergedIntoChannel { name: &'a str } => StrayCloser, LOSES_DATA,
        "</{name}> closes nothing; the elements before it were read as the channel's, and that item is lost";
    FurtherChannel => Junk, LOSES_DATA,
        "another channel begins here; its items are read, and its own fields are lost";
    Truncated { name: &'a str } => Truncated, LOSES_DATA,
        "the input ends inside <{name}>, and what followed is lost";
    Restarted { name: &'a str } => Truncated, LOSES_DATA,
        "another document begins inside <{name}>, and the rest of this one is lost";

    // Values.
    UnreadableDate { text: &'a str, field: &'a str } => Date, KEEPS_DATA,
        "could not read the date \"{text}\" in {field}; write it as RFC 3339 or RFC 822 does";
    UnreadableValue { expected: &'a str, text: &'a str, field: &'a str } => Value, KEEPS_DATA,
        "could not read the {expected} \"{text}\" in {field}";
    MissingPart { name: &'a str, part: &'a str } => Value, KEEPS_DATA, "<{name}> has no {part} and was left out";
    StreamedChannelExtensions => Value, KEEPS_DATA,
        "the channel's extensions exceed max_record_bytes, so they are emitted as events and not held";

    // JSON Feed.
    MissingComma => Json, KEEPS_DATA, "a comma is missing";
    CommaWithoutValue => Json, KEEPS_DATA, "a comma follows no value";
    TrailingComma => Json, KEEPS_DATA, "a comma must not come before a closing bracket";
    ItemOutsideArray => Json, KEEPS_DATA, "an item stands outside the \"items\" array";
    ItemsNotAnArray => Json, KEEPS_DATA, "\"items\" must be an array";
    MiscasedItemsKey { key: &'a str } => LetterCase, KEEPS_DATA, "the key \"{key}\" should be written \"items\"";
    InvalidJson => Json, KEEPS_DATA, "a value is not valid JSON: check its quotes, escapes, line breaks and commas";
    UnrecoverableJson => Json, LOSES_DATA,
        "a value is not valid JSON; part of it could not be repaired and is lost";
    SkippedJsonValue => Json, KEEPS_DATA, "something that is neither an item nor a member was skipped";
    SkippedJsonMembers => Json, LOSES_DATA, "members that belong to no object were skipped, and are lost";
    JunkAfterJsonItem => Junk, LOSES_DATA, "what follows the end of a malformed item is lost";
    TruncatedJson => Truncated, LOSES_DATA,
        "the document ends before the feed's closing brace, and what followed is lost";
    MissingJsonVersion => Value, KEEPS_DATA, "the feed has no JSON Feed \"version\"";

    // OPML.
    UnclosedOutline => UnclosedElement, KEEPS_DATA, "a feed's <outline> must end with />";
    OutlineWithoutUrl => Value, KEEPS_DATA, "a feed's <outline> has no xmlUrl and was left out";
}

/// How a value appears in a message.
trait MessagePart {
    fn to_message_part(self) -> impl fmt::Display;
}

/// A publisher's text is shortened and made harmless to a terminal.
impl MessagePart for &str {
    fn to_message_part(self) -> impl fmt::Display {
        Excerpt(self)
    }
}

impl MessagePart for usize {
    fn to_message_part(self) -> impl fmt::Display {
        self
    }
}

impl MessagePart for char {
    fn to_message_part(self) -> impl fmt::Display {
        fmt::from_fn(move |f| write!(f, "U+{:04X}", u32::from(self)))
    }
}

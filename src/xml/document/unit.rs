//! What one step reads.

#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    /// Whitespace, a comment or junk.
    Skipped,
    /// An XML declaration or a DOCTYPE after the first root.
    Prolog,
    /// The start tag of a root, a channel or a wrapper, which is the tree's one element.
    ContainerStart,
    /// The end of the innermost open container.
    ContainerEnd,
    /// The end tag of the first root, which stays open until the input ends.
    RootEnd,
    /// The first record has begun. It has not been read yet.
    BeforeRecords,
    /// A record, which is the tree's one element.
    Record(RecordEnd),
    /// Elements and text that are in no record.
    Fields,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RecordEnd {
    EndTag,
    /// The end tag is missing.
    Implied,
    /// The document ended inside the record.
    Truncated,
}

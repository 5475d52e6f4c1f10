//! The grammar of single lines.

pub(crate) mod field;
pub(crate) mod frame;
pub(crate) mod header;
pub(crate) mod native;
pub(crate) mod prefix;

/// How a displayed crash says that its source stopped early.
pub(crate) const CUT_OFF: &str = "... (cut off)";

/// nom's result, without the cost of an error that nobody reads.
type Parsed<'a, T> = nom::IResult<&'a str, T, ()>;

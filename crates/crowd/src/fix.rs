//! What a worker puts in the place of something wrong.

/// A correction that has been checked.
#[derive(Clone, Debug)]
pub(crate) struct Fix {
    /// On one line, without comments.
    pub(crate) text: String,
    /// The same for equivalent fixes.
    pub(crate) meaning: String,
}

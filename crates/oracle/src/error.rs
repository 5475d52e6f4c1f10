use std::path::PathBuf;

/// Why an oracle could not be learned, read, written or changed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read or written, or is not an oracle.
    #[error(transparent)]
    File(#[from] reenact_files::Error),
    /// A run or a recording is broken.
    #[error(transparent)]
    Run(#[from] reenact_ui::Error),
    /// The path holds neither runs nor a recording.
    #[error("{}: no runs here: expected a folder with run.jsonl or utg.js, or folders of them", .0.display())]
    NoRuns(PathBuf),
    /// The learner was given no screens.
    #[error("there is nothing to learn from: no run has a screen")]
    NothingToLearn,
    /// No invariant has this id.
    #[error("the oracle has no invariant with the id {0:?}")]
    NoSuchInvariant(String),
    /// A Daikon trace has declarations at most.
    #[error("the trace has no samples")]
    NoSamples,
    /// The tables of a Daikon trace, with the variables of entries and objects, are past a limit.
    #[error(
        "with the table of {0}, the trace passes the limit of 512 MiB a table or 2 GiB in all; split it"
    )]
    TablesTooLarge(String),
    /// A Daikon trace is broken, or is past a limit.
    #[error("line {line}: {problem}")]
    Trace {
        /// Counted from 1.
        line: usize,
        /// What was expected there.
        problem: String,
    },
}

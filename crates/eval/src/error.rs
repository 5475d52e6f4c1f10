use std::path::PathBuf;

/// Why an experiment could not be run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Something that it needs at least one of is missing, such as a case or a strategy.
    #[error("the experiment has no {0}")]
    Empty(&'static str),
    /// A case's trace could not be read.
    #[error("{}: {problem}", path.display())]
    Trace {
        /// The trace's file.
        path: PathBuf,
        /// What is wrong with it.
        problem: String,
    },
    /// A strategy is unknown, or a search could not be carried out.
    #[error(transparent)]
    Explore(#[from] reenact_explore::Error),
    /// A scenario could not be captured.
    #[error(transparent)]
    Scenario(#[from] reenact_scenario::Error),
}

/// Why the pipeline could not do its work. Not finding a crash is no error.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A result could not be read or written.
    #[error(transparent)]
    File(#[from] reenact_files::Error),
    /// A run could not be written.
    #[error(transparent)]
    Run(#[from] reenact_ui::Error),
    /// A script could not be written.
    #[error(transparent)]
    Replay(#[from] reenact_replay::Error),
    /// A search could not be carried out.
    #[error(transparent)]
    Explore(#[from] reenact_explore::Error),
    /// A library or a scenario could not be used.
    #[error(transparent)]
    Scenario(#[from] reenact_scenario::Error),
    /// Another run is writing to the folder.
    #[error("{} is in use by another run", .0.display())]
    Busy(std::path::PathBuf),
}

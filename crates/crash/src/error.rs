/// Why input gave no crash, or no mapping.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input could not be read, is binary, damaged or past a limit.
    #[error(transparent)]
    File(#[from] reenact_files::Error),
    /// The input has nothing but white space.
    #[error("the input is empty")]
    Empty,
    /// The text holds no crash.
    #[error(
        "no stack trace found: expected a Java or Kotlin exception with its `at …` frames, \
         an ANR dump or a tombstone"
    )]
    NoTrace,
    /// The text names an exception, but has no stack for it.
    #[error("no stack trace found: the text names {class}, but its `at …` frames are missing")]
    NoFrames {
        /// The exception's class.
        class: String,
    },
    /// The text has frames, but does not say what was thrown.
    #[error("the stack trace has no exception line: paste the line above `at {frame}` too")]
    NoException {
        /// The first frame.
        frame: String,
    },
    /// The trace is of another runtime.
    #[error(
        "this is {runtime} trace; only Android's Java, Kotlin, ANR and native crashes can be read"
    )]
    Foreign {
        /// The runtime, with its article: `a Dart`, `a JavaScript`, `an iOS`.
        runtime: &'static str,
    },
    /// An archive unpacks to far more than a log could, as one does that is made to fill memory.
    #[error("this archive expands more than {ratio} times; if it is a real log, unpack it first")]
    Expands {
        /// The most that is accepted.
        ratio: u64,
    },
    /// The different fatal crashes in one input would not fit in the memory set aside for them.
    #[error("more than {kept} different crashes in one input; split it")]
    TooMany {
        /// How many had been read.
        kept: usize,
    },
}

impl Error {
    pub(crate) fn malformed(format: &'static str, problem: impl ToString) -> Self {
        reenact_files::Error::Malformed { format, problem: problem.to_string() }.into()
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::File(error.into())
    }
}

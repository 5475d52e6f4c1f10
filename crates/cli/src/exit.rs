//! Exit statuses, which other programs rely on.

use std::io;
use std::process::ExitCode;

use crate::output::Output;

pub(crate) const HELP: &str =
    "Exit status: 0 yes, 1 no, 2 bad usage or bad input, 3 device unavailable or lost.";

/// How a command that ran to its end answers the question that it was asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Answer {
    Yes = 0,
    No = 1,
    /// What was found until then has been saved and printed.
    DeviceLost = 3,
}

const BAD_INPUT: u8 = 2;

pub(crate) fn finish(result: anyhow::Result<Answer>, output: &Output) -> ExitCode {
    match result {
        Ok(answer) => ExitCode::from(answer as u8),
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            output.error(format_args!("{error:#}"));
            ExitCode::from(if blames_device(&error) { Answer::DeviceLost as u8 } else { BAD_INPUT })
        }
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

fn blames_device(error: &anyhow::Error) -> bool {
    use reenact::{device, replay};
    let mut causes = error.chain().filter_map(|cause| match cause.downcast_ref() {
        Some(replay::Error::Device(cause)) => Some(cause),
        _ => cause.downcast_ref(),
    });
    causes.any(|cause| !matches!(cause, device::Error::Setup(_)))
}

//! Exit statuses, which other programs rely on.

use std::error::Error;
use std::io;
use std::process::ExitCode;

use reenact::{device, explore, replay, scenario};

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
    error.chain().filter_map(device_error).any(|cause| !matches!(cause, device::Error::Setup(_)))
}

/// A transparent error hides what it wraps from the chain of causes.
fn device_error<'a>(error: &'a (dyn Error + 'static)) -> Option<&'a device::Error> {
    let (joined, played) = (error.downcast_ref(), error.downcast_ref());
    match (joined, error.downcast_ref(), error.downcast_ref(), played) {
        (Some(reenact::Error::Explore(inner)), ..) => device_error(inner),
        (Some(reenact::Error::Scenario(inner)), ..) => device_error(inner),
        (Some(reenact::Error::Replay(inner)), ..)
        | (_, Some(explore::Error::Replay(inner)), ..)
        | (_, _, Some(scenario::Error::Replay(inner)), _) => device_error(inner),
        (.., Some(replay::Error::Device(inner))) => Some(inner),
        _ => error.downcast_ref(),
    }
}

//! What is known of a log as a whole.

use super::dump::Dumps;
use super::found::Found;
use crate::Error;
use crate::syntax::field::App;

/// What the readers of all streams share.
#[derive(Default)]
pub(super) struct Shared {
    pub(super) line: u64,
    pub(super) app: App,
    pub(super) dumps: Dumps,
    pub(super) found: Found,
    /// What was missing from something that was nearly a trace.
    pub(super) lack: Option<Error>,
}

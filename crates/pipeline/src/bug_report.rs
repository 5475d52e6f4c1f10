//! All that a bug report says: its traces, its written steps and its breadcrumbs.

mod hints;

use std::io::Read;

use reenact_crash::{Context, Crash, Error, Exception};
use reenact_scenario::WrittenStep;

pub(crate) use self::hints::Reading;

/// A larger input is a log, and is read for its traces alone.
const MAX_PROSE_BYTES: u64 = 4 << 20;

/// An issue, a crash reporter's event or a log, as a whole.
///
/// ```
/// use reenact_explore::Reproducer;
/// use reenact_replay::{Conclusion, Session};
/// use reenact_pipeline::{BugReport, Pipeline};
///
/// let report = BugReport::read("Steps to reproduce:
/// 1. Go to the account page
/// 2. Type \"demo@example.org\" into Email
/// 3. Type \"split-the-bill\" into Password
/// 4. Tap Sign in, then tap Sync now".as_bytes())?;
///
/// let session = Session::new(reenact_sim::demo::Demo::new());
/// let mut pipeline = Pipeline::new(Reproducer::new(report.crashes[0].clone()), vec![session]);
/// pipeline.set_report(report);
/// let outcome = pipeline.run(&())?;
/// assert!(outcome.conclusion() == Conclusion::Reproduced && !outcome.had_trace);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct BugReport {
    /// Its crashes, fatal ones first. One that has only words has [`Crash::unknown`].
    pub crashes: Vec<Crash>,
    /// The ways to the crash that its words tell, the one to believe most first.
    pub ways: Vec<Vec<WrittenStep>>,
    /// Its breadcrumbs, and the state of the device.
    pub context: Context,
    /// Its text, unless it is packed or larger than 4 MiB.
    pub text: String,
}

impl BugReport {
    /// Reads whatever [`reenact_crash::read`] does, and a report with no trace too.
    ///
    /// # Errors
    ///
    /// As that function, unless the words tell of steps or of a crash at the launch.
    pub fn read(mut source: impl Read) -> Result<Self, Error> {
        let mut head = Vec::new();
        source.by_ref().take(MAX_PROSE_BYTES + 1).read_to_end(&mut head)?;
        let is_whole = head.len() as u64 <= MAX_PROSE_BYTES;
        let text =
            is_whole.then(|| reenact_files::decode(&head).ok()).flatten().unwrap_or_default();
        let context = Context::parse(&text);
        let mut ways = Vec::from_iter(context.comment.as_deref().map(WrittenStep::list));
        ways.extend(WrittenStep::ways(&text));
        ways.retain(|way| !way.is_empty());

        let is_told = !ways.is_empty() || WrittenStep::tells_of_crash_at_launch(&text);
        let crashes = match reenact_crash::read(head.as_slice().chain(source)) {
            Err(Error::NoTrace) if is_told => vec![Crash::unknown()],
            Err(Error::NoFrames { .. } | Error::NoException { .. }) if !ways.is_empty() => {
                vec![Crash::unknown()]
            }
            read => read?,
        };
        Ok(Self { crashes, ways, context, text: text.into_owned() })
    }

    /// The device's language, where `crash` is of a kind that a language brings about: a number, a
    /// date or a format that cannot be read, a missing resource, or a name in the wrong case.
    pub fn locale_behind(&self, crash: &Crash) -> Option<&str> {
        let may_depend = |link: &Exception| {
            let message = link.message().unwrap_or_default();
            ["Format", "Parse", "Resources$NotFound"].iter().any(|it| link.class().contains(it))
                || message.contains(|c: char| c.is_alphanumeric() && !c.is_ascii())
        };
        let locale = self.context.locale.as_deref().filter(|it| !matches!(*it, "en" | "en-US"));
        locale.filter(|_| crash.exceptions().iter().any(may_depend))
    }

    /// Puts the steps of a text such as `open the settings, then rotate` before its own ways.
    /// Returns how many there are.
    pub fn add_steps(&mut self, text: &str) -> usize {
        let steps = WrittenStep::list(text);
        let count = steps.len();
        self.ways.splice(..0, (count > 0).then_some(steps));
        count
    }
}

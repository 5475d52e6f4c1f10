//! `reenact scenario explore`

use std::time::Duration;

use reenact::Survey;
use reenact::explore::Budget;
use reenact::replay::{Miss, Session};
use serde_json::json;

use super::LibraryFlag;
use super::capture::AppFlags;
use crate::equipment::Equipment;
use crate::exit::Answer;
use crate::interrupt;
use crate::output::Output;
use crate::progress::Spinner;

#[derive(clap::Args)]
pub(crate) struct Flags {
    #[command(flatten)]
    library: LibraryFlag,
    /// The most that exploring may cost: 1 for an action, 3 for a restart
    #[arg(long, value_name = "N", default_value_t = 500)]
    max_actions: u64,
    /// The longest that exploring may take; tracing the scenarios comes on top
    #[arg(long, value_name = "TIME", default_value = "30m", value_parser = humantime::parse_duration)]
    timeout: Duration,
    /// The seed of its random choices
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    app: AppFlags,
}

impl Flags {
    pub(super) fn run(self, output: &Output) -> anyhow::Result<Answer> {
        let equipment = self.app.equipment()?;
        self.library.open(output)?;
        interrupt::catch();
        let devices = self.app.devices.open(None, output)?;
        let mut sessions: Vec<_> = devices.into_iter().map(|it| equipment.session(it)).collect();
        let budget = Budget::default().with_time(self.timeout).with_actions(self.max_actions);
        let survey = Survey::new()
            .with_config(equipment.config.clone())
            .with_budget(budget)
            .with_seed(self.seed);
        let folder = &self.library.library;
        let surveyed =
            survey.run(folder, &mut sessions, &Spinner::start("Launching the app", output));
        let all =
            surveyed.is_ok().then(|| self.own_methods(&sessions[0], &equipment, output)).flatten();
        sessions.into_iter().filter_map(|it| it.close().err()).for_each(|error| output.warn(error));
        let reenact::Surveyed { added, untraced, methods, cost, ending, .. } = surveyed?;
        // A library may hold scenarios of another version, with methods that this one lacks.
        let share = all.map(|all| (methods as f64 / all as f64).min(1.0));
        let value = json!({
            "added": added, "untraced": untraced, "methods": methods, "app_methods": all,
            "share": share, "cost": cost, "reason": ending,
        });
        output.result(&value, |out| {
            let (count, folder) = (added.len(), folder.display());
            writeln!(out, "Added {count} scenarios to {folder}, in {cost} actions.")?;
            if untraced > 0 {
                writeln!(
                    out,
                    "{untraced} are not traced yet; `reenact scenario refresh` does that."
                )?;
            }
            write!(out, "The library now runs {methods} methods of the app")?;
            match all.zip(share) {
                Some((all, share)) => writeln!(out, ": {:.0}% of its {all}.", 100.0 * share),
                None => writeln!(out, "."),
            }
        })?;
        Ok(match ending {
            Miss::DeviceLost => Answer::DeviceLost,
            Miss::Interrupted => Answer::No,
            _ => Answer::Yes,
        })
    }

    fn own_methods(
        &self,
        session: &Session,
        equipment: &Equipment,
        output: &Output,
    ) -> Option<usize> {
        match self.app.devices.read_code(session.device(), equipment) {
            Ok(apk) => apk.map(|apk| apk.own_methods()).filter(|&all| all > 0),
            Err(error) => {
                output.warn(format_args!("the app's methods are not counted: {error}"));
                None
            }
        }
    }
}

//! `reenact play`.

use anyhow::{Context, bail};
use reenact::device::adb::{Server, Shell};
use reenact::getevent::{Program, Warp};
use reenact::replay::touch::{Player, Route};
use reenact::replay::{self, Script, Session, Verdict};
use reenact::ui::Action;
use serde::Serialize;

use super::log::LogFlags;
use crate::devices::DeviceFlags;
use crate::exit::Answer;
use crate::interrupt;
use crate::output::Output;
use crate::progress::Spinner;

#[derive(clap::Args)]
pub(crate) struct Flags {
    #[command(flatten)]
    log: LogFlags,
    /// Take this route instead of the best one that the phone allows
    #[arg(long, value_enum)]
    route: Option<RouteName>,
    /// Shorten pauses: to at most `500ms` or `2s`, or by a factor such as `4x` [with no value: 1s]
    #[arg(long, num_args = 0..=1, default_missing_value = "1s")]
    warp: Option<Warp>,
    #[command(flatten)]
    devices: DeviceFlags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum RouteName {
    Uinput,
    Raw,
    Input,
}

#[derive(Serialize)]
struct Played {
    route: Route,
    events: usize,
    seconds: f64,
    /// Only a script says which app to watch.
    verdict: Option<Verdict>,
    crash: Option<String>,
}

impl Flags {
    pub(super) fn run(self, output: &Output) -> anyhow::Result<Answer> {
        let (recording, script) = self.log.read_with_script(output)?;
        let program = Program::compile(&recording)?;
        let program = self.warp.into_iter().fold(program, |program, warp| program.warp(warp));
        let serial = super::phone_serial(&self.devices)?;
        interrupt::catch();
        let mut session = script.as_ref().map(|script| self.open(script, output)).transpose()?;
        let shell: Shell = match &session {
            Some(session) => session.device().shell().context("the device has no shell")?.clone(),
            None => Server::from_env()?.shell(serial)?.with_timeout(self.devices.timeout()),
        };
        let player = Player::probe(shell)?;
        let route = match self.route {
            None => player.routes()[0],
            Some(RouteName::Uinput) => Route::Uinput,
            Some(RouteName::Raw) => Route::Raw,
            Some(RouteName::Input) => Route::Input,
        };
        if let Some(loss) = route.loss() {
            output.warn(format_args!("playing by `{route}` commands: {loss}"));
        }
        session.as_mut().map(Session::restart).transpose()?;
        match player.play(&program, route, &Spinner::start("Playing", output)) {
            Err(replay::Error::Interrupted) => {
                output.note("interrupted; no finger is left down");
                return Ok(Answer::No);
            }
            // The phone is fine; it is the log that does not suit it.
            Err(replay::Error::Device(reenact::device::Error::Refused(why))) => bail!(why),
            played => played?,
        }

        let (events, seconds) = (program.events().len(), program.duration().as_secs_f64());
        let (mut played, mut answer) =
            (Played { route, events, seconds, verdict: None, crash: None }, Answer::Yes);
        if let Some((mut session, script)) = session.zip(script) {
            session.linger()?;
            let crash = session.crashes().first();
            let is_same =
                crash.zip(script.crash()).is_some_and(|(found, kept)| kept.is_same(found));
            played.crash = crash.map(|crash| crash.title());
            played.verdict = Some(match crash {
                None => Verdict::NoCrash,
                Some(_) if is_same => Verdict::SameCrash,
                Some(_) => Verdict::OtherCrash,
            });
            if !is_same && (crash.is_some() || script.crash().is_some()) {
                answer = Answer::No;
            }
            session.close().unwrap_or_else(|error| output.warn(error));
        }
        output.result(&played, |out| {
            writeln!(out, "Played {events} events ({seconds:.1} s) by the route {route}.")?;
            match (&played.crash, played.verdict) {
                (Some(title), Some(Verdict::SameCrash)) => writeln!(out, "Same crash: {title}"),
                (Some(title), _) => writeln!(out, "Another crash: {title}"),
                (None, Some(_)) => {
                    writeln!(out, "No crash. Raw events do not check where they land.")
                }
                (None, None) => Ok(()),
            }
        })?;
        Ok(answer)
    }

    fn open(&self, script: &Script, output: &Output) -> anyhow::Result<Session> {
        for step in script.set_up().iter().chain(script.steps()) {
            if matches!(
                step.action(),
                Action::Type { secret: Some(_), .. } | Action::Rotate { .. } | Action::Background
            ) {
                let step = step.description();
                output.warn(format_args!(
                    "the raw events lack the step {step:?}; `reenact replay` does it"
                ));
            }
        }
        let options =
            self.devices.options(Some(script.package())).with_keyboard(true).with_animations(true);
        Ok(Session::new(self.devices.open_with(&options, output)?.remove(0)))
    }
}

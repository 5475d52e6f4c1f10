//! Following a phone's events, keyboard and screen at once, each on its own thread.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use reenact_device::Error::{Lost, Setup, Unavailable};
use reenact_device::adb::{Process, Shell};
use reenact_device::{App, Device, Observation};
use reenact_getevent::{Event, Gesture, Reader, Recognizer, Thresholds};
use reenact_ui::Screen;

use super::keyboard::Keyboard;
use super::{Listener, Recorded, lift};
use crate::Error;
use crate::touch::hardware::Hardware;

const EVENT_POLL: Duration = Duration::from_millis(20);
const KEYBOARD_POLL: Duration = Duration::from_millis(200);
/// A phone takes over a second for a look. Something faster should not be asked without a pause.
const SHORTEST_LOOK: Duration = Duration::from_millis(50);
/// A dump waits for one quiet second, and the rest of a look takes less than the remainder.
const QUIET_US: i64 = 1_500_000;
/// About an hour of constant touching, which a script's file can still hold.
const MAX_EVENTS: usize = 800_000;
const AUTO_ROTATE: [&str; 2] = ["system", "accelerometer_rotation"];

/// All that was seen. Times are microseconds on the host, from the start.
pub(super) struct Capture {
    pub(super) app: App,
    pub(super) hardware: Hardware,
    pub(super) gesture_navigation: bool,
    /// Never empty.
    pub(super) looks: Vec<Look>,
    pub(super) keyboards: Vec<(i64, Option<Keyboard>)>,
    pub(super) events: Vec<Event>,
    /// In pixels of the unrotated display, and on the phone's clock.
    pub(super) gestures: Vec<Gesture>,
    /// The host's clock less the phone's, from the event that arrived soonest.
    pub(super) offset_us: i64,
    pub(super) log: String,
}

pub(super) struct Look {
    pub(super) asked_us: i64,
    pub(super) answered_us: i64,
    pub(super) screen: Screen,
}

enum News {
    Event(i64, Event),
    Keyboard(i64, Option<Keyboard>),
    Failure(Error),
}

/// Restarts the app and records until the listener is done, the app crashes or the phone is lost.
///
/// The device must be reached through adb, and opened to
/// [keep the keyboard](reenact_device::Options::with_keyboard).
pub fn record(device: &mut dyn Device, listener: &dyn Listener) -> Result<Recorded, Error> {
    let no_shell =
        || Setup(format!("recording needs a phone on adb, which {} is not", device.name()));
    let shell = device.shell().ok_or_else(no_shell)?.clone();
    let hardware = Hardware::read(&shell)?;
    if hardware.touchscreen().is_none() {
        return Err(Unavailable(format!(
            "`getevent -p` lists no touchscreen on {}",
            device.name()
        ))
        .into());
    }
    let setting = |[table, name]: [&str; 2]| {
        shell.run(&["settings", "get", table, name]).map(|it| it.text().trim().to_owned())
    };
    let (turns_freely, navigation) =
        (setting(AUTO_ROTATE)? == "1", setting(["secure", "navigation_mode"])?);
    let first = device.restart()?;
    if turns_freely {
        // A restart holds the display upright, but the person may want to turn it.
        shell.run(&["settings", "put", AUTO_ROTATE[0], AUTO_ROTATE[1], "1"])?;
    }
    let thresholds = Thresholds::default().with_double_tap(Duration::ZERO);
    let recognizer = Recognizer::new(&hardware.devices)
        .with_display(hardware.display())
        .with_thresholds(thresholds);
    let capture = Capture {
        app: device.app().clone(),
        hardware,
        gesture_navigation: navigation == "2",
        looks: vec![Look {
            asked_us: i64::MIN,
            answered_us: i64::MIN,
            screen: first.screen().clone(),
        }],
        keyboards: Vec::new(),
        events: Vec::new(),
        gestures: Vec::new(),
        offset_us: i64::MAX,
        log: first.log().to_owned(),
    };
    let (getevent, clock) = (shell.spawn(&["getevent", "-t"])?, Clock(Instant::now()));
    let (stop, (sender, news)) = (AtomicBool::new(false), channel());
    let mut recorder = Recorder { capture, recognizer, clock, news, failure: None };
    std::thread::scope(|scope| {
        let _stop = StopOnDrop(&stop);
        let report = |followed: Result<(), Error>| {
            followed.map_err(|it| sender.send(News::Failure(it)).ok())
        };
        let (stop, sender, shell) = (&stop, &sender, &shell);
        scope.spawn(move || report(follow_events(getevent, clock, stop, sender)));
        scope.spawn(move || report(follow_keyboard(shell, clock, stop, sender)));
        recorder.follow_screen(device, listener);
    });
    recorder.take_news();
    let Recorder { mut capture, mut recognizer, failure, .. } = recorder;
    capture.gestures.extend(recognizer.finish());
    Ok(Recorded { cut_short: failure, ..lift::lift(&capture) })
}

struct Recorder {
    capture: Capture,
    recognizer: Recognizer,
    clock: Clock,
    news: Receiver<News>,
    failure: Option<Error>,
}

impl Recorder {
    fn follow_screen(&mut self, device: &mut dyn Device, listener: &dyn Listener) {
        let mut announced = None;
        while self.capture.log.is_empty() && self.failure.is_none() {
            // The look after the end shows what the last gesture did.
            let is_last = listener.is_done();
            let asked_us = self.clock.now();
            match device.observe() {
                Ok(observation) => self.capture.add(asked_us, self.clock.now(), &observation),
                Err(error) if error.is_recoverable() => {}
                Err(error) => self.failure = Some(error.into()),
            }
            std::thread::sleep(SHORTEST_LOOK);
            self.take_news();
            let gestures = Some(self.capture.gestures.len());
            if announced != gestures && self.recognizer.is_idle() && self.capture.is_up_to_date() {
                announced = gestures;
                listener.ready(&lift::steps(&self.capture));
            }
            if is_last {
                break;
            }
        }
    }

    fn take_news(&mut self) {
        let capture = &mut self.capture;
        for news in self.news.try_iter() {
            match news {
                News::Event(..) if capture.events.len() == MAX_EVENTS => {
                    let full = reenact_getevent::Error::TooManyEvents { limit: MAX_EVENTS };
                    self.failure.get_or_insert(full.into());
                }
                // Sensors can be input devices too, and never fall silent.
                News::Event(_, event) if !capture.is_handled(event.node) => {}
                News::Event(arrived_us, event) => {
                    let delay = event.time_us.map(|sent| arrived_us - sent.cast_signed());
                    capture.offset_us = capture.offset_us.min(delay.unwrap_or(i64::MAX));
                    capture.events.push(event);
                    self.recognizer.push(event);
                    capture.gestures.extend(std::iter::from_fn(|| self.recognizer.pop()));
                }
                News::Keyboard(time_us, keyboard) => capture.keyboards.push((time_us, keyboard)),
                News::Failure(error) => _ = self.failure.get_or_insert(error),
            }
        }
    }
}

impl Capture {
    fn add(&mut self, asked_us: i64, answered_us: i64, observation: &Observation) {
        // Equal screens share their memory.
        let known = self.looks.last().map(|it| &it.screen).filter(|it| *it == observation.screen());
        let screen = known.unwrap_or(observation.screen()).clone();
        self.looks.push(Look { asked_us, answered_us, screen });
        observation.log().clone_into(&mut self.log);
    }

    fn is_handled(&self, node: Option<u16>) -> bool {
        let device = self.hardware.devices.iter().find(|device| device.node() == node);
        let is_key =
            |code: reenact_getevent::Code| code.event_type() == reenact_getevent::EventType::KEY;
        device.is_some_and(|it| it.protocol().is_some() || it.codes().any(is_key))
    }

    fn is_up_to_date(&self) -> bool {
        let last = self.gestures.last().map(|gesture| self.span(gesture)[1]);
        last.zip(self.looks.last()).is_none_or(|(end_us, look)| look.shows_effect_of(end_us))
    }

    /// When a gesture began and ended, on the host's clock.
    pub(super) fn span(&self, gesture: &Gesture) -> [i64; 2] {
        let times = [gesture.start_us(), gesture.end_us()];
        times.map(|time| time.unwrap_or(0).cast_signed().saturating_add(self.offset_us))
    }
}

impl Look {
    pub(super) fn shows_effect_of(&self, end_us: i64) -> bool {
        self.asked_us >= end_us || self.answered_us >= end_us.saturating_add(QUIET_US)
    }
}

fn follow_events(
    mut getevent: Process,
    clock: Clock,
    stop: &AtomicBool,
    news: &Sender<News>,
) -> Result<(), Error> {
    let mut unread = Vec::new();
    while !stop.load(Ordering::Relaxed) {
        let ended = || Lost("`getevent` ended, so no more touches were seen".to_owned());
        unread.extend(getevent.read(EVENT_POLL)?.ok_or_else(ended)?);
        let whole = unread.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
        let arrived_us = clock.now();
        for event in Reader::live(&unread[..whole]).flatten() {
            let _ = news.send(News::Event(arrived_us, event));
        }
        unread.drain(..whole);
    }
    Ok(())
}

/// Far more often than the screen, since a whole login can pass between two dumps.
fn follow_keyboard(
    shell: &Shell,
    clock: Clock,
    stop: &AtomicBool,
    news: &Sender<News>,
) -> Result<(), Error> {
    while !stop.load(Ordering::Relaxed) {
        let keyboard = Keyboard::read(shell)?;
        let _ = news.send(News::Keyboard(clock.now(), keyboard));
        std::thread::sleep(KEYBOARD_POLL);
    }
    Ok(())
}

#[derive(Clone, Copy)]
struct Clock(Instant);

impl Clock {
    fn now(self) -> i64 {
        self.0.elapsed().as_micros() as i64
    }
}

/// Ends the other threads, also where a listener panics.
struct StopOnDrop<'a>(&'a AtomicBool);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

//! A `Device` of one's own: an app of two screens, which crashes on the second.

use reenact::device::{App, Device, Error, Input, Observation};
use reenact::explore::Reproducer;
use reenact::replay::Session;
use reenact::ui::{Flag, Key, Rect, Screen, View};

const TRACE: &str = "FATAL EXCEPTION: main
java.lang.IllegalStateException: no database
\tat org.example.tiny.Settings.onResetClicked(Settings.java:21)
\tat android.view.View.performClick(View.java:7506)
";
const BUTTON: Rect = Rect::new(0, 0, 400, 200);

struct Tiny {
    app: App,
    in_settings: bool,
}

impl Device for Tiny {
    fn name(&self) -> &str {
        "tiny"
    }

    fn app(&self) -> &App {
        &self.app
    }

    fn restart(&mut self) -> Result<Observation, Error> {
        self.in_settings = false;
        self.observe()
    }

    fn perform(&mut self, input: &Input) -> Result<Observation, Error> {
        match input {
            // A device hands over its log, with each crash once, marked as fatal.
            Input::Tap(at) if BUTTON.contains(*at) && self.in_settings => {
                return Ok(self.observe()?.with_log(TRACE));
            }
            Input::Tap(at) if BUTTON.contains(*at) => self.in_settings = true,
            Input::Key(Key::BACK) => self.in_settings = false,
            _ => {}
        }
        self.observe()
    }

    fn observe(&mut self) -> Result<Observation, Error> {
        let (activity, label) =
            if self.in_settings { ("Settings", "Reset") } else { ("Main", "Settings") };
        let button =
            View::new("android.widget.Button", BUTTON).text(label).flag(Flag::Clickable, true);
        let page = View::new("android.widget.LinearLayout", Rect::new(0, 0, 400, 800));
        let screen = Screen::new([page.package(self.app.package()).child(button)]);
        Ok(Observation::new(screen.with_activity(format!("org.example.tiny.{activity}"))))
    }
}

#[expect(clippy::print_stdout, reason = "an example shows its result")]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    let device = Tiny { app: App::new("org.example.tiny"), in_settings: false };
    let crash = reenact::crash::parse(TRACE)?.remove(0);
    let outcome = Reproducer::new(crash).run(&mut [Session::new(device)], &())?;
    if let Some(miss) = outcome.miss {
        return Err(format!("not reproduced: {miss:?}").into());
    }
    outcome.steps().iter().for_each(|step| println!("{}", step.description()));
    Ok(())
}

//! A `Device` of one's own: an app of one screen, which crashes on its third tap.

use reenact::device::{App, Capability, Device, Error, Input, Observation};
use reenact::explore::Reproducer;
use reenact::replay::Session;
use reenact::ui::{Flag, Rect, Screen, View};

const TRACE: &str = "java.lang.IllegalStateException: too many
\tat org.example.counter.MainActivity.onAddClicked(MainActivity.java:21)
\tat android.view.View.performClick(View.java:7506)
";
const BUTTON: Rect = Rect::new(0, 0, 400, 200);

struct Counter {
    app: App,
    count: u32,
}

impl Device for Counter {
    fn name(&self) -> &str {
        "counter"
    }

    fn app(&self) -> &App {
        &self.app
    }

    fn supports(&self, capability: Capability) -> bool {
        capability == Capability::ClearData
    }

    fn restart(&mut self) -> Result<Observation, Error> {
        self.count = 0;
        self.observe()
    }

    fn perform(&mut self, input: &Input) -> Result<Observation, Error> {
        let adds = matches!(input, Input::Tap(at) if BUTTON.contains(*at));
        self.count += u32::from(adds);
        // A device hands over its log, with each crash once.
        Ok(self.observe()?.with_log(if adds && self.count == 3 { TRACE } else { "" }))
    }

    fn observe(&mut self) -> Result<Observation, Error> {
        let add =
            View::new("android.widget.Button", BUTTON).text("Add").flag(Flag::Clickable, true);
        let count = View::new("android.widget.TextView", Rect::new(0, 200, 400, 400));
        let page = View::new("android.widget.LinearLayout", Rect::new(0, 0, 400, 800));
        let page =
            page.package(self.app.package()).children([add, count.text(self.count.to_string())]);
        Ok(Observation::new(Screen::new([page]).with_activity("org.example.counter.MainActivity")))
    }
}

#[expect(clippy::print_stdout, reason = "an example shows its result")]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    let device = Counter { app: App::new("org.example.counter"), count: 0 };
    let crash = reenact::crash::parse(TRACE)?.remove(0);
    let outcome = Reproducer::new(crash).run(&mut [Session::new(device)], &())?;
    if let Some(miss) = outcome.miss {
        return Err(format!("not reproduced: {miss:?}").into());
    }
    outcome.steps().iter().for_each(|step| println!("{}", step.description()));
    Ok(())
}

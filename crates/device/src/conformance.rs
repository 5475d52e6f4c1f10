//! What any [`Device`] must do, as checks that run on any app.
//!
//! They restart the app many times, tap what its first screen offers, and type into a field.
//! They leave switches alone, but should not be run on an app where a tap does harm.
//!
//! ```
//! use reenact_device::{Device, Status, conformance};
//!
//! fn conforms(device: &mut dyn Device) -> bool {
//!     conformance::run(device, None).iter().all(|finding| finding.status() != Status::Fails)
//! }
//! ```

use std::time::Duration;

use reenact_ui::{Action, Detail, Flag, Key, Offer, Orientation, Point, Screen, Step};

use crate::{Capability, Device, Error, Finding, Input, Observation};

const MAX_TAPS: usize = 6;
const PATIENCE: Duration = Duration::from_secs(10);
/// It has no digit, so that a field for numbers takes none of it.
const SHELL_TEXT: &str = "it's \"a\" $(b); `c` %s";

enum Stop {
    Lacks(&'static str),
    Fails(String),
    Device(Error),
}

/// What was seen, or why the check ended.
type Outcome<T = &'static str> = Result<T, Stop>;

struct Suite<'a> {
    device: &'a mut dyn Device,
    crash: Option<&'a [Step]>,
}

/// Runs every check, and stops early only if the device is lost.
///
/// `crash` is steps that crash the app from a clean start. Without them, a device on adb is told
/// to crash it, and any other goes without that check.
pub fn run(device: &mut dyn Device, crash: Option<&[Step]>) -> Vec<Finding> {
    type Check = fn(&mut Suite<'_>) -> Outcome;
    let checks: [(&str, Check); 14] = [
        ("launch", |suite| suite.launch()),
        ("tap and back", |suite| suite.tap_and_back()),
        ("restart", |suite| suite.restart()),
        ("typing", |suite| suite.typing()),
        ("scrolling", |suite| suite.scrolling()),
        ("rotate", |suite| suite.rotate()),
        ("dark mode", |suite| suite.survives(&[Input::DarkMode(true), Input::DarkMode(false)])),
        ("background", |suite| suite.survives(&[Input::Background])),
        ("process death", |suite| suite.survives(&[Input::ProcessDeath])),
        ("go offline", |suite| suite.survives(&[Input::Offline(true), Input::Offline(false)])),
        ("deny permissions", |suite| suite.survives(&[Input::DenyPermissions])),
        ("open a link", |suite| suite.link()),
        ("screenshot", |suite| suite.screenshot()),
        ("crash", |suite| suite.crash()),
    ];
    let mut suite = Suite { device, crash };
    let mut findings = Vec::new();
    for (name, check) in checks {
        let outcome = check(&mut suite);
        let lost = matches!(&outcome, Err(Stop::Device(error)) if !error.is_recoverable());
        findings.push(match outcome {
            Ok(seen) => Finding::works(name, seen),
            Err(Stop::Lacks(why)) => Finding::lacks(name, why),
            Err(Stop::Fails(how)) => Finding::fails(name, how),
            Err(Stop::Device(error)) => Finding::fails(name, error.to_string()),
        });
        if lost {
            break;
        }
    }
    findings
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Device(error)
    }
}

fn require(holds: bool, otherwise: &str) -> Outcome<()> {
    if holds { Ok(()) } else { Err(Stop::Fails(otherwise.to_owned())) }
}

fn same_place(a: &Screen, b: &Screen) -> bool {
    a.state(Detail::Layout) == b.state(Detail::Layout)
}

/// Taps that lead somewhere rather than switch something.
fn harmless_taps(screen: &Screen) -> Vec<Point> {
    let switches = |offer: &Offer| {
        let mut parts = screen.widget(offer.widget()).into_iter().flat_map(|it| it.subtree());
        parts.any(|part| part.is(Flag::Checkable))
    };
    let taps = screen.offers().iter().filter(|it| *it.action() == Action::Tap && !switches(it));
    taps.map(Offer::point).take(MAX_TAPS).collect()
}

impl Suite<'_> {
    fn first_screen(&mut self) -> Outcome<Screen> {
        let first = self.device.restart()?;
        require(first.log().is_empty(), "a crash was reported at launch")?;
        Ok(first.screen().clone())
    }

    fn is_own(&self, screen: &Screen) -> bool {
        screen.package() == Some(self.device.app().package())
    }

    /// Offers `visit` the first screen, then each of the app's that is one tap from it.
    fn nearby<T>(
        &mut self,
        mut visit: impl FnMut(&mut Self, &Screen, &Screen) -> Outcome<Option<T>>,
    ) -> Outcome<Option<T>> {
        let first = self.first_screen()?;
        let mut found = visit(self, &first, &first)?;
        for at in harmless_taps(&first) {
            if found.is_some() || !self.is_own(&first) {
                break;
            }
            self.first_screen()?;
            let next = self.device.perform(&Input::Tap(at))?;
            if self.is_own(next.screen()) && !same_place(next.screen(), &first) {
                found = visit(self, &first, next.screen())?;
            }
        }
        Ok(found)
    }

    fn launch(&mut self) -> Outcome {
        let first = self.first_screen()?;
        require(self.is_own(&first), "the app is not in front; try --grant-permissions")?;
        require(first.activity().is_some(), "the screen has no activity")?;
        require(same_place(self.device.observe()?.screen(), &first), "looking changed the screen")?;
        Ok("the app is in front, with its activity, and stays")
    }

    fn tap_and_back(&mut self) -> Outcome {
        let mut moved = false;
        let returned = self.nearby(|suite, first, screen| {
            if same_place(first, screen) {
                return Ok(None);
            }
            moved = true;
            let back = suite.device.perform(&Input::Key(Key::BACK))?;
            Ok(same_place(back.screen(), first).then_some(()))
        })?;
        require(moved, "no tap on the first screen led anywhere")?;
        require(returned.is_some(), "Back never returned to the first screen")?;
        Ok("a tap leads to another screen, and Back returns")
    }

    fn restart(&mut self) -> Outcome {
        let returned = self.nearby(|suite, first, screen| match same_place(first, screen) {
            true => Ok(None),
            false => Ok(Some(same_place(&suite.first_screen()?, first))),
        })?;
        let returned = returned.ok_or(Stop::Lacks("there is no second screen to restart from"))?;
        require(returned, "a restart did not return to the first screen")?;
        Ok("it returns to the first screen")
    }

    fn typing(&mut self) -> Outcome {
        let typed = self.nearby(|suite, _, screen| {
            let is_field = |offer: &&Offer| {
                let hidden = screen.widget(offer.widget()).is_some_and(|it| it.is(Flag::Password));
                matches!(offer.action(), Action::Type { .. }) && !hidden
            };
            let Some(field) = screen.offers().iter().find(is_field) else { return Ok(None) };
            suite.fill(field.point())
        })?;
        typed.ok_or(Stop::Lacks("no field within a tap of the first screen shows what is typed"))
    }

    /// `None` for a field that does not show even plain text.
    fn fill(&mut self, at: Point) -> Outcome<Option<&'static str>> {
        let mut shows = |text: &str, expected: &str| -> Result<bool, Error> {
            let seen = self.device.perform(&Input::Type { at, text: text.to_owned() })?;
            let mut fields = seen.screen().widgets().filter(|widget| widget.is(Flag::Editable));
            Ok(fields.any(|field| field.text().eq_ignore_ascii_case(expected)))
        };
        if !shows("plain", "plain")? {
            return Ok(None);
        }
        require(
            shows(SHELL_TEXT, SHELL_TEXT)?,
            "text with quotes did not replace the old as it is",
        )?;
        match shows("naïve 日本", "naïve 日本") {
            Err(Error::Refused(_)) => Ok(Some("quotes and `$()` arrive; non-ASCII is refused")),
            shown => require(shown?, "non-ASCII text was changed, not refused")
                .map(|()| Some("quotes, `$()` and non-ASCII arrive")),
        }
    }

    fn scrolling(&mut self) -> Outcome {
        let moved = self.nearby(|suite, _, screen| {
            let list =
                screen.offers().iter().find(|it| matches!(it.action(), Action::Scroll { .. }));
            let Some(swipe) = list.and_then(|list| Input::for_step(&screen.step(list))) else {
                return Ok(None);
            };
            Ok((suite.device.perform(&swipe)?.screen() != screen).then_some("a swipe moves a list"))
        })?;
        moved.ok_or(Stop::Lacks("no list within a tap of the first screen moves"))
    }

    fn rotate(&mut self) -> Outcome {
        let upright = self.first_screen()?.rotation();
        let turned = self.optional(&Input::Rotate(Orientation::Landscape))?;
        require(self.first_screen()?.rotation() == upright, "a restart did not return to upright")?;
        if turned.screen().rotation() == upright {
            return Err(Stop::Lacks("the app holds its orientation"));
        }
        Ok("the display turns, and a restart turns it back")
    }

    /// Does an input that needs a capability. A device without it must refuse.
    fn optional(&mut self, input: &Input) -> Outcome<Observation> {
        let supported = input.needs().is_none_or(|it: Capability| self.device.supports(it));
        match self.device.perform(input) {
            Err(Error::Refused(_)) if !supported => Err(Stop::Lacks("not supported, and refused")),
            Ok(_) if !supported => Err(Stop::Fails("not supported, yet not refused".to_owned())),
            done => Ok(done?),
        }
    }

    fn survives(&mut self, inputs: &[Input]) -> Outcome {
        self.first_screen()?;
        for input in inputs {
            let seen = self.optional(input)?;
            if !seen.log().is_empty() {
                return Err(Stop::Lacks("the app crashed, which is the app's fault"));
            }
            let asks = seen.screen().package().is_some_and(|it| it.contains("permission"));
            require(self.is_own(seen.screen()) || asks, "the app is not in front afterwards")?;
        }
        Ok("the app is in front afterwards")
    }

    fn link(&mut self) -> Outcome {
        let link = self.device.app().links().first().cloned();
        self.survives(&[Input::OpenLink(link.ok_or(Stop::Lacks("no link of the app is known"))?)])
    }

    fn screenshot(&mut self) -> Outcome {
        let picture = self.device.screenshot()?.ok_or(Stop::Lacks("the device gives none"))?;
        let known = picture.starts_with(b"\x89PNG") || picture.starts_with(b"\xff\xd8");
        require(known, "it is neither PNG nor JPEG").map(|()| "it is a picture")
    }

    fn crash(&mut self) -> Outcome {
        let mut seen = Observation::new(self.first_screen()?);
        match self.crash {
            None => self.order_crash()?,
            Some(steps) => {
                for step in steps {
                    let input = step.locate(seen.screen()).as_ref().and_then(Input::for_step);
                    let missing = || Stop::Fails(format!("cannot do “{}”", step.description()));
                    seen = self.device.perform(&input.ok_or_else(missing)?)?;
                }
            }
        }
        if seen.log().is_empty() {
            seen = self.device.linger(PATIENCE)?;
        }
        require(seen.log().contains(self.device.app().package()), "the crash was not reported")?;
        require(self.device.observe()?.log().is_empty(), "the crash was reported twice")?;
        let first = self.first_screen()?;
        require(self.is_own(&first), "the app did not start again")?;
        Ok("it is reported once, and the app starts again")
    }

    fn order_crash(&self) -> Outcome<()> {
        #[cfg(feature = "adb")]
        if let Some(shell) = self.device.shell() {
            // Android 7 does not have the command, and answers with its usage.
            let output = shell.run(&["am", "crash", self.device.app().package()])?;
            if output.status() == 0 && output.errors().is_empty() && output.bytes().is_empty() {
                return Ok(());
            }
        }
        Err(Stop::Lacks("there is no known way to crash the app"))
    }
}

//! The `input` command, and the keyboard.
//!
//! A tap and the text sent with it are one [`Input::Type`], and two taps one
//! [`Input::DoubleTap`], so a tap waits for the next command.

use reenact_device::{Capability, Input};
use reenact_ui::{Action, Flag, Key, Point};

use super::call::{Answer, Failure};
use super::handset::{Handset, Life};
use super::{Fault, timing};

const FORWARD_DELETE: Key = Key(112);
const MOVE_END: Key = Key(123);
const WAKE_UP: Key = Key(224);

pub(super) struct Touch {
    at: Point,
    /// The field's text, once a key has been pressed. The cursor is at its end.
    text: Option<String>,
}

pub(super) fn run(handset: &mut Handset, arguments: &[&str]) -> Answer {
    if handset.faults.contains(&Fault::NoInput) {
        let denial = "java.lang.SecurityException: Injecting input events requires the caller to \
                      have the INJECT_EVENTS permission.";
        return Err(Failure::Exit(255, denial.to_owned()));
    }
    handset.spend(timing::INPUT);
    let number = |text: &str| text.parse::<f32>().map(|it| it as i32).map_err(|_| Failure::Unknown);
    let point = |x, y| Ok(Point::new(number(x)?, number(y)?));
    let sources = [["touchscreen"], ["keyboard"]];
    match *sources.iter().find_map(|it| arguments.strip_prefix(it)).unwrap_or(arguments) {
        ["tap", x, y] => handset.tap(point(x, y)?),
        ["swipe", x, y, to_x, to_y, ref time @ ..] if time.len() <= 1 => {
            let millis = time.first().map_or(Ok(300), |millis| number(millis))?;
            handset.stroke(point(x, y)?, point(to_x, to_y)?, millis);
        }
        ["text", text] if text.is_ascii() => {
            handset.edit(|field| field.push_str(&text.replace("%s", " ")));
        }
        ["text", _] => {
            let thrown = "java.lang.NullPointerException: Attempt to get length of null array";
            return Err(Failure::Exit(255, thrown.to_owned()));
        }
        ["keyevent", ref keys @ ..] if !keys.is_empty() => {
            keys.iter()
                .filter(|it| !it.starts_with("--"))
                .for_each(|name| handset.press(key(name)));
        }
        _ => return Err(Failure::Unknown),
    }
    Ok(String::new())
}

/// As on a phone, a name that is not known is the unknown key.
fn key(name: &str) -> Key {
    match name.trim_start_matches("KEYCODE_") {
        "DEL" => Key::DELETE,
        "FORWARD_DEL" => FORWARD_DELETE,
        "MOVE_END" => MOVE_END,
        "WAKEUP" => WAKE_UP,
        name => name.parse().unwrap_or(Key(0)),
    }
}

impl Handset {
    pub(super) fn tap(&mut self, at: Point) {
        let doubles = self.device.supports(Capability::DoubleTap);
        if self.touch.take_if(|first| doubles && first.at == at && first.text.is_none()).is_some() {
            self.perform(&Input::DoubleTap(at));
        } else if self.reaches_app(at) {
            self.touch = Some(Touch { at, text: None });
        }
    }

    pub(super) fn stroke(&mut self, from: Point, to: Point, millis: i32) {
        match (from == to, millis >= 500) {
            (true, false) => self.tap(from),
            _ if !self.reaches_app(from) => {}
            (true, true) => self.perform(&Input::LongPress(from)),
            (false, _) => self.perform(&Input::Swipe { from, to }),
        }
    }

    /// The keyboard is in no dump, but covers the lower two fifths of the screen.
    fn reaches_app(&mut self, at: Point) -> bool {
        self.finish_touch();
        self.count_input();
        if self.holds_up_input() {
            return false;
        }
        if self.faults.contains(&Fault::ErrorDialog) {
            if self.screen().offers().iter().any(|offer| offer.point() == at) {
                self.mend(Fault::ErrorDialog);
            }
            return false;
        }
        !self.keyboard || at.y < self.screen().bounds().bottom / 5 * 3
    }

    pub(super) fn press(&mut self, key: Key) {
        let editing = self.touch.is_some() || self.focus.is_some() && self.keyboard;
        match key {
            Key::DELETE if editing => return self.edit(|field| _ = field.pop()),
            MOVE_END | FORWARD_DELETE if editing => return,
            WAKE_UP => return,
            _ => self.finish_touch(),
        }
        if key != Key::HOME && self.holds_up_input() || key == Key(0) {
            return;
        }
        self.count_input();
        match key {
            Key::BACK if self.keyboard => self.keyboard = false,
            Key::BACK if self.leftover.is_some() => self.leftover = None,
            Key::HOME if self.life == Life::Front => self.leave(Life::Away(Input::Background)),
            _ => self.perform(&Input::Key(key)),
        }
    }

    /// Changes the text of the field that was just tapped, or that has the focus.
    pub(super) fn edit(&mut self, change: impl FnOnce(&mut String)) {
        let focused = self.focus.map(|at| Touch { at, text: None });
        let Some(Touch { at, text }) = self.touch.take().or(focused) else { return };
        let mut text = text.or_else(|| self.field_text(at)).unwrap_or_default();
        change(&mut text);
        self.touch = Some(Touch { at, text: Some(text) });
    }

    pub(super) fn finish_touch(&mut self) {
        let Some(Touch { at, text }) = self.touch.take() else { return };
        self.focus = self.field_text(at).map(|_| at);
        self.keyboard = self.focus.is_some();
        self.perform(&text.map_or(Input::Tap(at), |text| Input::Type { at, text }));
    }

    fn field_text(&self, at: Point) -> Option<String> {
        let screen = self.screen().to_dumped();
        let field = screen.receiver(&Action::Tap, at).filter(|it| it.is(Flag::Editable))?;
        Some(if field.text() == field.hint() { "" } else { field.text() }.to_owned())
    }
}

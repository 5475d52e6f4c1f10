//! A tip calculator that is given only as runs, whose steps have bounds and no selectors.
//!
//! It is built unlike the demo app: few ids, numbers inside sentences, a setting on one page that
//! changes the sums on another, and buttons that stay enabled when they can do nothing.

use fastrand::Rng;
use reenact_ui::{Action, Flag, Key, Orientation, Rect, Run, Screen, Step, View};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Fault {
    WrongTip,
    WrongTotal,
    WrongShare,
    RoundingIgnored,
    MoreDoesNothing,
    LessGoesToZero,
    SaveDoesNotCount,
    SavesWrongAmount,
    DeleteKeepsCount,
    WrongSum,
    ClearLeavesOne,
    SettingForgotten,
    SwitchStuck,
    RotationClearsBill,
    ReturnResetsPeople,
    BlankLabel,
    MissingButton,
    WrongPage,
}

use Fault::*;

#[rustfmt::skip]
pub(crate) const FAULTS: [Fault; 18] = [
    WrongTip, WrongTotal, WrongShare, RoundingIgnored, MoreDoesNothing, LessGoesToZero,
    SaveDoesNotCount, SavesWrongAmount, DeleteKeepsCount, WrongSum, ClearLeavesOne,
    SettingForgotten, SwitchStuck, RotationClearsBill, ReturnResetsPeople, BlankLabel,
    MissingButton, WrongPage,
];

#[derive(Clone, Default)]
struct App {
    fault: Option<Fault>,
    page: &'static str,
    bill: String,
    percent: f64,
    people: f64,
    round_up: bool,
    saved: Vec<f64>,
    count: usize,
    landscape: bool,
}

/// A walk of 30 steps, and whether the fault changed any of its screens.
pub(crate) fn walk(seed: u64, fault: Option<Fault>) -> (Run, bool) {
    let mut rng = Rng::with_seed(seed);
    let mut sound = App { page: "Main", percent: 15.0, people: 1.0, ..App::default() };
    let mut app = App { fault, ..sound.clone() };
    let mut run = Run::new();
    run.push(None, app.screen());
    let mut differs = app.screen() != sound.screen();
    for _ in 0..30 {
        let screen = app.screen();
        let controls: Vec<_> = screen.widgets().filter(|w| w.is(Flag::Clickable)).collect();
        let (step, label) = match controls.get(rng.usize(..=controls.len())) {
            Some(field) if field.is(Flag::Editable) => {
                let text = match rng.u8(..10) {
                    0 => String::new(),
                    1..4 => rng.u32(1..2000).to_string(),
                    _ => format!("{}.{:02}", rng.u32(..300), rng.u32(1..100)),
                };
                (Step::at(Action::type_text(text), field.bounds()), "")
            }
            Some(control) => (Step::at(Action::Tap, control.bounds()), control.text()),
            None if app.page != "Main" => (Step::new(Action::Key { key: Key::BACK }), "Back"),
            None => {
                let orientation =
                    [Orientation::Landscape, Orientation::Portrait][usize::from(app.landscape)];
                (Step::new(Action::Rotate { orientation }), "Rotate")
            }
        };
        app.act(&step, label);
        sound.act(&step, label);
        differs |= app.screen() != sound.screen();
        run.push(Some(step), app.screen());
    }
    (run, differs)
}

impl App {
    fn has(&self, fault: Fault) -> bool {
        self.fault == Some(fault)
    }

    /// The bill, the tip and the total.
    fn sums(&self) -> [f64; 3] {
        let bill = self.bill.parse().unwrap_or(0.0);
        let tip = (bill * if self.has(WrongTip) { 15.0 } else { self.percent }).round() / 100.0;
        let total = bill + if self.has(WrongTotal) { -tip } else { tip };
        [bill, tip, if self.round_up && !self.has(RoundingIgnored) { total.ceil() } else { total }]
    }

    fn act(&mut self, step: &Step, label: &str) {
        let [bill, _, total] = self.sums();
        match (step.action(), label) {
            (Action::Type { text, .. }, _) => self.bill.clone_from(text),
            (_, "10%" | "15%" | "20%") => self.percent = label[..2].parse().unwrap(),
            (_, "+") if !self.has(MoreDoesNothing) => self.people += 1.0,
            (_, "−") if self.people > f64::from(!self.has(LessGoesToZero)) => self.people -= 1.0,
            (_, "Save") if bill > 0.0 => {
                self.saved.push(if self.has(SavesWrongAmount) { bill } else { total });
                self.count += usize::from(!self.has(SaveDoesNotCount));
            }
            (_, "Delete last") if self.saved.pop().is_some() => {
                self.count = self.count.saturating_sub(usize::from(!self.has(DeleteKeepsCount)));
            }
            (_, "Clear") => {
                self.saved.truncate(usize::from(self.has(ClearLeavesOne)));
                self.count = self.saved.len();
            }
            (_, "History") => self.page = if self.has(WrongPage) { "Settings" } else { "History" },
            (_, "Settings") => {
                self.round_up &= !self.has(SettingForgotten);
                self.page = "Settings";
            }
            (_, "Round up") => self.round_up = !self.round_up || self.has(SwitchStuck),
            (_, "Back") => {
                self.people = if self.has(ReturnResetsPeople) { 1.0 } else { self.people };
                self.page = "Main";
            }
            (_, "Rotate") => {
                self.landscape ^= true;
                self.bill.truncate(if self.has(RotationClearsBill) { 0 } else { usize::MAX });
            }
            _ => {}
        }
    }

    fn screen(&self) -> Screen {
        let mut top = 0;
        let mut view = |class: &str, text: &str| {
            top += 100;
            let view =
                View::new(format!("android.widget.{class}"), Rect::new(40, top, 1040, top + 90));
            view.text(text).flag(Flag::Clickable, !class.ends_with("View"))
        };
        let tick = |view: View, on| view.flag(Flag::Checkable, true).flag(Flag::Checked, on);
        let count = format!("{} saved", self.count);
        let mut views = vec![view("TextView", self.page)];
        match self.page {
            "Main" => {
                let [_, tip, total] = self.sums();
                let each = total / (self.people.max(1.0) + f64::from(self.has(WrongShare)));
                views.push(view("EditText", &self.bill).resource_id("org.example.tip:id/bill"));
                for percent in [10.0, 15.0, 20.0] {
                    views.push(tick(
                        view("RadioButton", &format!("{percent}%")),
                        percent == self.percent,
                    ));
                }
                let people = view("TextView", &self.people.to_string());
                views.push(people.resource_id("org.example.tip:id/people"));
                let sums = [("Tip", tip), ("Total", total), ("Each", each)];
                views.extend(
                    sums.map(|(name, sum)| view("TextView", &format!("{name}: ${sum:.2}"))),
                );
                views.push(view("TextView", &count));
                views.extend(
                    ["+", "−", "Save", "History", "Settings"].map(|text| view("Button", text)),
                );
            }
            "History" => {
                let sum: f64 = self.saved.iter().skip(usize::from(self.has(WrongSum))).sum();
                views.extend(
                    [&count, &format!("Sum: ${sum:.2}")].map(|text| view("TextView", text)),
                );
                views.push(view("Button", "Delete last"));
                views.extend((!self.has(MissingButton)).then(|| view("Button", "Clear")));
                let rows = self.saved.iter().map(|total| view("TextView", &format!("${total:.2}")));
                let list = View::new("android.widget.ListView", Rect::new(0, 600, 1080, 1920));
                views.push(list.children(rows));
            }
            _ => {
                views.push(tick(view("Switch", "Round up"), self.round_up));
                views.push(view("TextView", if self.has(BlankLabel) { "" } else { "To a dollar" }));
            }
        }
        let window = View::new("android.widget.FrameLayout", Rect::new(0, 0, 1080, 1920));
        Screen::new([window.package("org.example.tip").children(views)])
            .with_activity(format!("org.example.tip.{}Activity", self.page))
            .with_rotation(self.landscape.into())
    }
}

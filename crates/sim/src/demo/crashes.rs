//! The planted crashes, each with a shortest way to it.

use std::sync::LazyLock;

use reenact_ui::{Action, Direction, Key, Orientation, Selector, Step};

use super::{EMAIL, PASSWORD, logcat, traces};

/// A crash of [`Demo::new`](super::Demo::new).
#[derive(Debug)]
pub struct PlantedCrash {
    id: Crash,
    name: &'static str,
    trace: String,
    solution: Vec<Step>,
}

impl PlantedCrash {
    /// A short name for its kind, as in `long-click`.
    pub fn name(&self) -> &str {
        self.name
    }

    /// The crash as logcat printed it on a user's phone, in `threadtime` format.
    pub fn trace(&self) -> &str {
        &self.trace
    }

    /// A shortest list of steps that raises it from a clean start, on the default display.
    pub fn solution(&self) -> &[Step] {
        &self.solution
    }

    /// Whether it takes [`EMAIL`] and [`PASSWORD`] to get there.
    pub fn needs_login(&self) -> bool {
        self.id == Crash::BehindLogin
    }

    /// Whether its steps raise it only about half the time.
    pub fn is_flaky(&self) -> bool {
        self.id == Crash::Flaky
    }

    /// Whether only the observation after its last step shows it.
    pub fn is_late(&self) -> bool {
        self.id == Crash::Late
    }
}

/// Every planted crash. The first is the one that `reenact demo` reproduces.
pub fn crashes() -> &'static [PlantedCrash] {
    static CRASHES: LazyLock<Vec<PlantedCrash>> = LazyLock::new(|| {
        let planted = solutions().into_iter().map(|(id, name, solution)| {
            let trace = logcat::print(traces::of(id), logcat::Process::REPORTED);
            PlantedCrash { id, name, trace, solution }
        });
        planted.collect()
    });
    &CRASHES
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Crash {
    UnevenSplit,
    Click,
    LongClick,
    MenuItem,
    DialogButton,
    ListRow,
    TextWatcher,
    Back,
    Entering,
    Rotation,
    DarkTheme,
    Background,
    ProcessDeath,
    Offline,
    DeniedPermission,
    DeepLink,
    ValidForm,
    EdgeValue,
    Combination,
    BehindLogin,
    Flaky,
    Late,
    Anr,
    Native,
}

#[rustfmt::skip]
fn solutions() -> Vec<(Crash, &'static str, Vec<Step>)> {
    use Crash::*;
    let tap = |label: &str| Step::on(Action::Tap, Selector::by_label(label));
    let press = |id: &str, label: &str| {
        Step::on(Action::Tap, Selector::by_id(id)).with_description(format!("Tap “{label}”"))
    };
    let enter = |label: &str, text: &str| Step::on(Action::type_text(text), Selector::by_label(label));
    let link = |url: &str| Step::new(Action::OpenLink { url: url.to_owned() });
    let more = || tap("More options");
    let amount = || enter("Bill amount", "48.60");
    let hold = Step::on(Action::LongPress, Selector::by_label("Flatmate"));
    let scroll = Step::on(Action::Scroll { direction: Direction::Down }, Selector::by_id("bills"));
    let back = Step::new(Action::Key { key: Key::BACK });
    let rotate = Step::new(Action::Rotate { orientation: Orientation::Landscape });
    vec![
        (UnevenSplit, "uneven-split",
            vec![tap("Split a bill"), amount(), more(), tap("Split unevenly"), tap("Apply")]),
        (Click, "click", vec![more(), tap("About"), tap("Rate this app")]),
        (LongClick, "long-click", vec![tap("Friends"), hold]),
        (MenuItem, "menu-item", vec![tap("History"), more(), tap("Sort by amount")]),
        (DialogButton, "dialog-button",
            vec![tap("History"), more(), tap("Clear history"), tap("Clear")]),
        (ListRow, "list-row", vec![tap("History"), scroll, tap("Ski trip")]),
        (TextWatcher, "text-watcher",
            vec![more(), tap("About"), tap("Send feedback"), enter("Your message", "Hello")]),
        (Back, "back", vec![more(), tap("About"), tap("Open-source licenses"), back]),
        (Entering, "entering", vec![more(), tap("Settings"), tap("Reminders")]),
        (Rotation, "rotation", vec![more(), tap("Statistics"), rotate]),
        (DarkTheme, "dark-theme",
            vec![tap("History"), tap("Pizza night"), Step::new(Action::DarkMode { on: true })]),
        (Background, "background",
            vec![tap("History"), more(), tap("Export"), Step::new(Action::Background)]),
        (ProcessDeath, "process-death",
            vec![tap("Split a bill"), amount(), tap("Next"), Step::new(Action::ProcessDeath)]),
        (Offline, "offline", vec![
            more(), tap("Settings"), Step::new(Action::Offline { on: true }),
            tap("Update exchange rates"),
        ]),
        (DeniedPermission, "denied-permission", vec![
            Step::new(Action::DenyPermissions), tap("Friends"), more(), tap("Import from contacts"),
        ]),
        (DeepLink, "deep-link", vec![link("splitter://invite")]),
        (ValidForm, "valid-form", vec![
            tap("Friends"), tap("Add friend"), enter("Name", "Guest"),
            enter("Email", "guest@example.org"), tap("Save"),
        ]),
        (EdgeValue, "edge-value", vec![
            tap("Friends"), tap("Flatmate"), enter("Number of instalments", "0"), tap("Settle"),
        ]),
        (Combination, "combination", vec![
            tap("History"), more(), tap("Export"), tap("PDF"), tap("Include receipts"),
            press("export", "Export"),
        ]),
        (BehindLogin, "behind-login", vec![
            tap("Account"), enter("Email", EMAIL), enter("Password", PASSWORD),
            press("sign_in", "Sign in"), tap("Sync now"),
        ]),
        (Flaky, "flaky", vec![tap("Friends"), more(), tap("Send reminders")]),
        (Late, "late", vec![more(), tap("Settings"), tap("Back up now")]),
        (Anr, "anr", vec![more(), tap("Statistics"), tap("Recalculate")]),
        (Native, "native",
            vec![tap("History"), tap("Pizza night"), tap("Scan receipt"), tap("Allow")]),
    ]
}

//! What a report says besides its trace: the user's trail, and the state of the device.

mod events;
mod text;

use serde::Serialize;

use crate::Condition;
use crate::read::{WHOLE, json};

/// A trail is cut to its last this many crumbs. The earlier ones seldom matter.
const MOST_CRUMBS: usize = 24;

/// The breadcrumbs and the device's state in a report.
///
/// It reads Sentry's and Bugsnag's events, Crashlytics' logs and keys, ACRA's fields, the activity
/// starts of a logcat, and the Android version in an issue's text.
///
/// ```
/// use reenact_crash::{Condition, Context, Crumb};
///
/// let context = Context::parse("ANDROID_VERSION=13
/// CRASH_CONFIGURATION=orientation=ORIENTATION_LANDSCAPE
/// I/ActivityTaskManager: START u0 {cmp=org.example/.EditActivity} from uid 10123");
/// assert_eq!(context.android_level, Some(33));
/// assert_eq!(context.conditions, [Condition::Rotation]);
/// assert_eq!(context.trail, [Crumb::Screen("org.example.EditActivity".into())]);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Context {
    /// What happened before the crash, oldest first.
    pub trail: Vec<Crumb>,
    /// Landscape, no network or the dark theme, where the device was so.
    pub conditions: Vec<Condition>,
    /// The device's language, as in `tr-TR`.
    pub locale: Option<String>,
    /// The device's API level.
    pub android_level: Option<u32>,
    /// What the user wrote into the crash reporter's dialog.
    pub comment: Option<String>,
}

/// One thing that happened before a crash.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Crumb {
    /// This activity or fragment came to the front. The name may lack its package.
    Screen(String),
    /// The view with this id or test tag was tapped.
    Tap(String),
    /// The view with this id or test tag was scrolled or swiped.
    Scroll(String),
    /// The device was turned.
    Rotation,
    /// The app was left.
    Background,
}

impl std::fmt::Display for Crumb {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Screen(name) => write!(f, "Open {}", crate::names::simple(name)),
            Self::Tap(id) => write!(f, "Tap {id}"),
            Self::Scroll(id) => write!(f, "Scroll {id}"),
            Self::Rotation => f.write_str("Rotate"),
            Self::Background => f.write_str("Leave the app"),
        }
    }
}

impl Context {
    /// What the text gives away, which may be nothing. Past 4 MiB, only its end is read.
    pub fn parse(text: &str) -> Self {
        let text = text[text.ceil_char_boundary(text.len().saturating_sub(WHOLE))..]
            .trim_start_matches('\u{feff}');
        let mut context = Self::default();
        let values = json::values(text).unwrap_or_default();
        values.iter().for_each(|value| events::read(value, &mut context));
        if values.is_empty() || !json::is_whole(text) {
            text::read(text, &mut context);
        }
        context.trail.drain(..context.trail.len().saturating_sub(MOST_CRUMBS));
        context
    }

    fn add(&mut self, crumb: Crumb) {
        // A screen is reported again for each step of its lifecycle, and a scroll for each stroke.
        let repeats = !matches!(crumb, Crumb::Tap(_)) && self.trail.last() == Some(&crumb);
        self.trail.extend((!repeats).then_some(crumb));
    }

    fn set(&mut self, condition: Condition, holds: bool) {
        self.conditions.retain(|known| *known != condition);
        self.conditions.extend(holds.then_some(condition));
    }

    /// Takes what a field of any reporter says, or a key that the app has set.
    fn field(&mut self, key: &str, value: &str) {
        let key: String = key.chars().filter(char::is_ascii_alphabetic).collect();
        let value = value.trim_matches([' ', '\t', '*', '_', '`', '"', ',', '|']);
        let says = |word: &str| value.to_lowercase().contains(word);
        match &*key.to_lowercase() {
            "orientation" | "deviceorientation" | "apporientation" | "screenorientation"
                if says("land") || says("port") =>
            {
                self.set(Condition::Rotation, says("land"));
            }
            "uimode" | "theme" | "nightmode" | "darkmode" | "darktheme" => {
                self.set(Condition::DarkTheme, ["night_yes", "dark", "true"].into_iter().any(says));
            }
            "online" | "isonline" | "hasconnection" | "networkaccess" | "network"
            | "connectiontype" => {
                let is_off =
                    ["false", "none", "offline"].iter().any(|it| value.eq_ignore_ascii_case(it));
                self.set(Condition::Offline, is_off);
            }
            "locale" | "devicelocale" => self.locale = locale(value).or(self.locale.take()),
            "apilevel" | "androidapilevel" | "sdk" | "sdkint" | "sdkversion" | "androidsdk"
            | "buildversionsdkint" => {
                let level = value
                    .split(|c: char| !c.is_ascii_digit())
                    .next()
                    .and_then(|it| it.parse().ok());
                self.android_level = level
                    .filter(|it| (1..=60).contains(it) && !value.contains('.'))
                    .or(self.android_level);
            }
            // A fingerprint is `brand/product/device:13/build…`.
            "buildfingerprint" | "fingerprint" | "buildlabel" | "osversion"
                if value.contains('/') =>
            {
                let version = value.split_once(':').map_or("", |(_, rest)| rest);
                self.android_level = self.android_level.or(level_of(version));
            }
            "androidversion" | "android" | "osversion" => {
                self.android_level =
                    self.android_level.or(level_of(value.trim_start_matches("Android ")));
            }
            "usercomment" if !value.is_empty() => self.comment = Some(value.to_owned()),
            _ => {}
        }
    }
}

/// `tr_TR` is `tr-TR`.
fn locale(text: &str) -> Option<String> {
    let mut parts = text.trim_start_matches('[').split(['_', '-', ',', ']']);
    let language = parts
        .next()
        .filter(|it| (2..=3).contains(&it.len()) && it.bytes().all(|it| it.is_ascii_lowercase()))?;
    let region =
        parts.next().filter(|it| it.len() == 2 && it.bytes().all(|it| it.is_ascii_uppercase()));
    Some(region.map_or(language.to_owned(), |region| format!("{language}-{region}")))
}

/// The API level of a version that starts the text, such as `8.1.0`.
fn level_of(version: &str) -> Option<u32> {
    let number = version.split(|c: char| !c.is_ascii_digit() && c != '.').next()?;
    let mut parts = number.split('.').map(|part| part.parse::<u32>().ok());
    let (major, minor) = (parts.next()??, parts.next().flatten().unwrap_or(0));
    Some(match (major, minor) {
        (4, 0) => 15,
        (4, 1..=4) => 15 + minor,
        (5, 0..=1) => 21 + minor,
        (6, _) => 23,
        (7, 0..=1) => 24 + minor,
        (8, 0..=1) => 26 + minor,
        (9..=11, _) => major + 19,
        (12, _) => 31 + u32::from(minor > 0 || version.starts_with("12L")),
        (13..=20, _) => major + 20,
        _ => return None,
    })
}

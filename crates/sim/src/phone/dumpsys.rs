//! `dumpsys`, in the shapes of an old and a new Android.

use std::time::Duration;

use reenact_ui::{Flag, Screen, Widget};

use super::apk::url_parts;
use super::apps::component;
use super::call::{Answer, Failure};
use super::handset::{Handset, PERMISSION};
use super::{Fault, timing};

pub(super) fn run(handset: &mut Handset, arguments: &[&str]) -> Answer {
    let (limit, arguments) = match arguments {
        ["-t", seconds, rest @ ..] => {
            (Duration::from_secs(seconds.parse().map_err(|_| Failure::Unknown)?), rest)
        }
        all => (timing::DUMPSYS, all),
    };
    Ok(match *arguments {
        ["activity", "activities"] => activities(handset),
        ["activity", "top"] => {
            // It asks the top activity of every task, and waits for each.
            if handset.faults.contains(&Fault::FrozenApps) {
                handset.spend(limit.min(2 * timing::FROZEN_APP));
            }
            top(handset, true)
        }
        // Any other word picks the activities whose component holds it.
        ["activity", part] if front(handset).is_some_and(|it| it.1.contains(part)) => {
            top(handset, false)
        }
        ["activity", part] => format!("Bad activity command, or no activities match: {part}\n"),
        ["window"] | ["window", "policy" | "windows" | "displays"] => window(handset),
        ["input_method"] => format!(
            "Current Input Method Manager state:\n  mShowRequested={0} mInputShown={0}\n\n\
             Input method service state for com.android.inputmethod.latin.LatinIME@5d1c2a0:\n  \
             mIsInputViewShown={0} mStatusIcon=0\n",
            handset.keyboard
        ),
        ["dropbox", "--print", _] => "Drop box contents: 0 entries\n".to_owned(),
        ["package", name] if name == handset.package() => package(handset),
        ["package", name] => format!("Unable to find package: {name}\n"),
        _ => return Err(Failure::Unknown),
    })
}

/// The package and the component of the activity in front, where the device inside names it.
pub(super) fn front(handset: &Handset) -> Option<(String, String)> {
    let screen = handset.screen();
    let package = screen.package().unwrap_or(handset.package());
    Some((package.to_owned(), component(package, screen.activity()?)))
}

fn record(handset: &Handset) -> String {
    // Android 13 closes the brace twice.
    let brace = if handset.api_level == 33 { "}" } else { "" };
    let record = |(_, component)| format!("ActivityRecord{{53d1401 u0 {component}{brace} t75}}");
    front(handset).map_or("null".to_owned(), record)
}

fn activities(handset: &Handset) -> String {
    let (record, locked) = (record(handset), handset.is_locked());
    let launcher = "ActivityRecord{16812046 u0 com.android.launcher3/.Launcher t4}";
    let resumed = if handset.api_level < 31 { "mResumedActivity: " } else { "topResumedActivity=" };
    let summary = match handset.api_level {
        ..26 => format!("  mFocusedActivity: {record}\n"),
        _ => format!(
            "  ResumedActivity: {record}\n\n  KeyguardController:\n    mKeyguardShowing={locked}\n"
        ),
    };
    format!(
        "ACTIVITY MANAGER ACTIVITIES (dumpsys activity activities)
Display #0 (activities from top to bottom):
  * Task{{ee1ad0a #75 type=standard U=0 visible=true mode=fullscreen sz=1}}
    mLastPausedActivity: {launcher}
    {resumed}{record}
    * Hist #0: {record}
  * Task{{f41171a #4 type=home U=0 visible=false mode=fullscreen sz=1}}
    * Hist #0: {launcher}

{summary}"
    )
}

fn window(handset: &Handset) -> String {
    let (record, locked) = (record(handset), handset.is_locked());
    let lock = if handset.api_level < 26 { "mShowingLockscreen" } else { "isKeyguardShowing" };
    format!(
        "WINDOW MANAGER POLICY STATE (dumpsys window policy)
    mAwake=true mScreenOnEarly=true mScreenOnFully=true
    {lock}={locked}
  mFocusedApp={record}\n"
    )
}

fn top(handset: &Handset, with_others: bool) -> String {
    let Some((package, component)) = front(handset) else { return String::new() };
    let old = handset.api_level < 29;
    let (mut active, mut added) = (String::new(), String::new());
    for (place, class) in handset.screen().fragments().iter().enumerate() {
        let name = class.rsplit(['.', '$']).next().unwrap_or_default();
        let (entry, prefix) = match old {
            true => {
                (format!("{name}{{ae59f3{place} #{place} id=0x7f0a0114}}"), format!("  #{place}: "))
            }
            false => (format!("{name}{{ae59f3{place}}} (4e756a11 id=0x7f0a0114)"), String::new()),
        };
        active += &format!("    {prefix}{entry}\n        mHidden=false mDetached=false\n");
        added += &format!("      #{place}: {entry}\n");
    }
    // Newer versions list the top of every task, and older ones leave out a space.
    let (others, space) = match old {
        true => ("", ""),
        false => (
            "TASK null id=4 userId=0\n  ACTIVITY com.android.launcher3/.Launcher 413005e pid=1198\n    \
             Local Activity 390b59f State:\n      mResumed=false mStopped=true mFinished=false\n\n",
            " ",
        ),
    };
    let others = if with_others { others } else { "" };
    let views = views(&handset.screen());
    format!(
        "{others}TASK {package} id=75
  ACTIVITY {component} 53d1401 pid=4211
    Local Activity ba78f44 State:
      mResumed=true mStopped=false mFinished=false
      Added Fragments:
        #0: ReportFragment{{7e41abb #0 androidx.lifecycle.LifecycleDispatcher.report_fragment_tag}}
    View Hierarchy:
{views}    Local FragmentActivity ba78f44 State:
      mCreated=true{space}mResumed=true mStopped=false
    Active Fragments:
{active}    Added Fragments:
{added}    FragmentManager misc state:
      mCurState=7 mStateSaved=false mDestroyed=false\n"
    )
}

/// Each view with its flags, its bounds within its parent, and its id.
fn views(screen: &Screen) -> String {
    let line = |widget: Widget<'_>| {
        let flag = |flag, letter| if widget.is(flag) { letter } else { '.' };
        let shown = if widget.is(Flag::Visible) { 'V' } else { 'G' };
        let enabled = flag(Flag::Enabled, 'E');
        let (click, long_click) = (flag(Flag::Clickable, 'C'), flag(Flag::LongClickable, 'L'));
        let (own, parent) =
            (widget.bounds(), widget.parent().map(Widget::bounds).unwrap_or_default());
        let [left, right] = [own.left, own.right].map(|x| x.saturating_sub(parent.left));
        let [top, bottom] = [own.top, own.bottom].map(|y| y.saturating_sub(parent.top));
        let id = if widget.id().is_empty() {
            String::new()
        } else {
            format!(" #7f0a0001 app:id/{}", widget.id())
        };
        let (indent, class) = ("  ".repeat(widget.ancestors().count()), widget.class());
        format!(
            "      {indent}{class}{{1f {shown}.{enabled}D..{click}{long_click}. ........ {left},{top}-{right},{bottom}{id}}}\n"
        )
    };
    screen.widgets().map(line).collect()
}

fn package(handset: &Handset) -> String {
    let (app, launcher) = (handset.device.app(), handset.launcher());
    let mut schemes = String::new();
    for [scheme, host, path] in app.links().iter().filter_map(|link| url_parts(link)) {
        schemes += &format!(
            "      {scheme}:
        9f010b6 {launcher} filter 312c1b7
          Action: \"android.intent.action.VIEW\"
          Category: \"android.intent.category.BROWSABLE\"
          Scheme: \"{scheme}\"
          Authority: \"{host}\": -1\n"
        );
        if !path.is_empty() {
            schemes += &format!("          Path: \"PatternMatcher{{LITERAL: {path}}}\"\n");
        }
    }
    let (requested, runtime) = match handset.setting("permission/granted") {
        "null" => Default::default(),
        granted => (
            format!("      {PERMISSION}\n"),
            format!("        {PERMISSION}: granted={granted}, flags=[ GRANTED_BY_DEFAULT ]\n"),
        ),
    };
    let (package, version) = (app.package(), app.version().unwrap_or("null"));
    format!(
        "Activity Resolver Table:
  Schemes:
{schemes}
  Non-Data Actions:
      android.intent.action.MAIN:
        3f32bcf {launcher} filter d796b7c
          Action: \"android.intent.action.MAIN\"
          Category: \"android.intent.category.LAUNCHER\"

Packages:
  Package [{package}] (6fce95c):
    versionCode=19 minSdk=24 targetSdk=34
    versionName={version}
    flags=[ DEBUGGABLE HAS_CODE ALLOW_CLEAR_USER_DATA ALLOW_BACKUP ]
    requested permissions:
      android.permission.INTERNET
{requested}    install permissions:
      android.permission.INTERNET: granted=true
    User 0: ceDataInode=676405 installed=true hidden=false enabled=0
      runtime permissions:
{runtime}"
    )
}

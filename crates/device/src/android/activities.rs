//! What `dumpsys activity` and `dumpsys window` say is in front.

use super::class_of;

/// Libraries add these to hear of life-cycle events. They show nothing.
const HEADLESS: [&str; 4] = [
    "ReportFragment",
    "SupportRequestManagerFragment",
    "RequestManagerFragment",
    "ConfigurationChangeFragment",
];

/// The class of the activity in front, from `dumpsys activity activities` or `dumpsys window`.
pub(crate) fn foreground(dump: &str) -> Option<String> {
    // The first two speak for the whole device, the next two for one task or display.
    let labels = [
        "ResumedActivity:",
        "mFocusedActivity:",
        "topResumedActivity=",
        "mResumedActivity:",
        "mFocusedApp=",
        "mCurrentFocus=",
    ];
    labels.iter().find_map(|label| {
        let mut records = dump.lines().filter_map(|line| line.trim_start().strip_prefix(label));
        records.find_map(|record| record.split([' ', '}']).find_map(class_of))
    })
}

/// Whether either dump shows the lock screen, or the display switched off.
pub(crate) fn is_locked(dump: &str) -> bool {
    let signs = [
        "mKeyguardShowing=true",
        "isKeyguardShowing=true",
        "KeyguardShowing=true",
        "mShowingLockscreen=true",
        "mDreamingLockscreen=true",
        "mAwake=false",
    ];
    dump.split_whitespace().any(|word| signs.contains(&word))
}

/// The words of the command for the views and fragments of each activity whose component holds `part`.
///
/// `dumpsys activity top` would ask every task's app, and wait for each frozen one.
pub(crate) fn query(part: &str) -> [&str; 5] {
    ["dumpsys", "-t", "3", "activity", part]
}

/// One activity's part of what that command prints.
pub(crate) struct Top<'a> {
    pub(crate) class: String,
    pub(crate) text: &'a str,
}

impl<'a> Top<'a> {
    /// The part of the activity of this class, or else of the resumed one, or else the last.
    pub(crate) fn find(dump: &'a str, class: Option<&str>) -> Option<Self> {
        let parts = dump.split("  ACTIVITY ").skip(1).filter_map(|text| {
            Some(Self { class: class_of(text.split_whitespace().next()?)?, text })
        });
        parts.max_by_key(|top| (Some(&*top.class) == class, top.text.contains("mResumed=true")))
    }

    /// The simple class names of the fragments on show, parents first.
    pub(crate) fn fragments(&self) -> Vec<String> {
        let mut added: Vec<(usize, &str)> = Vec::new();
        let mut hidden = Vec::new();
        let mut list_indent = None;
        // The fragments whose details enclose this line, each with its indentation.
        let mut enclosing: Vec<(usize, &str)> = Vec::new();
        for line in self.text.lines().filter(|line| !line.trim().is_empty()) {
            let indent = line.len() - line.trim_start().len();
            let line = line.trim();
            enclosing.retain(|(outer, _)| *outer < indent);
            list_indent = list_indent.filter(|&list| list < indent);
            if line == "Added Fragments:" {
                list_indent = Some(indent);
            } else if line.starts_with("mHidden=true") {
                hidden.extend(enclosing.last().map(|(_, instance)| *instance));
            } else if let Some(instance) = instance(line) {
                if list_indent.is_none() {
                    enclosing.push((indent, instance));
                } else if enclosing.iter().all(|(_, outer)| !hidden.contains(outer)) {
                    added.push((enclosing.len(), instance));
                }
            }
        }
        added.sort_by_key(|(depth, _)| *depth);
        let shown = added.into_iter().filter(|(_, instance)| !hidden.contains(instance));
        let names = shown.filter_map(|(_, instance)| instance.split('{').next());
        names.filter(|name| !HEADLESS.contains(name)).map(str::to_owned).collect()
    }
}

/// `Name{hash` from `#0: Name{hash} …`, which AndroidX also writes without the number.
fn instance(line: &str) -> Option<&str> {
    let line = if line.starts_with('#') { line.split_once(": ")?.1 } else { line };
    let instance = line.split([' ', '}']).next()?;
    super::is_name(instance.split_once('{')?.0).then_some(instance)
}

#[cfg(test)]
mod tests {
    use super::super::shared_dumpsys;
    use super::*;

    #[test]
    fn hidden_fragments_and_their_children_are_not_on_show() {
        let dump = "TASK 1:a.b id=1\n  ACTIVITY a.b/.Main 1 pid=2
    Active Fragments:
    Inbox{a1} (x id=0x1)
        mHidden=true mDetached=false
        Child FragmentManager{b1 in Inbox{a1}}:
          Added Fragments:
            #0: Mail{a2} (y)
    Host{a3} (x id=0x1)
        mHidden=false mDetached=false
        Child FragmentManager{b2 in Host{a3}}:
          Added Fragments:
            #0: Settings{a4} (y)
          Back Stack:
            #0: BackStackEntry{c1 #0}
    Added Fragments:
      #0: Inbox{a1} (x id=0x1)
      #1: Host{a3} (x id=0x1)";
        assert_eq!(Top::find(dump, None).unwrap().fragments(), ["Host", "Settings"]);
    }

    #[test]
    #[ignore = "needs ../shared"]
    fn shared_dumps_name_the_activity_in_front() {
        let launcher = "com.google.android.apps.nexuslauncher.NexusLauncherActivity";
        for (name, activity, locked) in [
            ("activities-car", Some("com.beantechs.vehiclecenter.activity.MainActivity"), false),
            ("activities-emulator", Some(launcher), false),
            ("activities-phone", Some("com.mediatek.camera.CameraLauncher"), true),
            ("window-old", Some("com.xiaomi.account.ui.LoginActivity"), false),
            ("window-new", None, false),
        ] {
            let dump = shared_dumpsys(name);
            assert_eq!((foreground(&dump).as_deref(), is_locked(&dump)), (activity, locked));
        }
    }

    #[test]
    #[ignore = "needs ../shared"]
    fn shared_dumps_name_the_top_activity_and_its_fragments() {
        let note = "PhoneHybridNoteEditFragment";
        for (name, activity, fragments) in [
            ("top-fragments", "com.miui.notes.ui.activity.EditActivity", &[note][..]),
            ("top-old", "org.peace.allinone.ui.MainActivity", &[]),
            ("top-utf16", "com.flylogicdlogbookapp.MainActivity", &[]),
        ] {
            let dump = shared_dumpsys(name);
            let top = Top::find(&dump, None).unwrap();
            assert_eq!(top.class, activity);
            assert_eq!(top.fragments(), fragments);
        }
    }
}

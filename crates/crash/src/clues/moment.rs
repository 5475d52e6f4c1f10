//! The moment of the lifecycle, and the state of the device.

use super::{Condition, Evidence, add, matches};

struct Signs {
    condition: Condition,
    frames: &'static [&'static str],
    exceptions: &'static [&'static str],
    phrases: &'static [&'static str],
}

/// The rarer a condition, the more it tells, and the earlier it stands.
#[rustfmt::skip]
const SIGNS: &[Signs] = &[
    Signs {
        condition: Condition::DarkTheme,
        frames: &["setDefaultNightMode", "setLocalNightMode", "applyDayNight*", "onNightModeChanged"],
        exceptions: &[],
        phrases: &["-night", "_night", "night_", "NightMode", "night mode", "DayNight", "_dark", "dark_", "uiMode"],
    },
    Signs {
        condition: Condition::Rotation,
        frames: &[
            "handleRelaunchActivity*", "onConfigurationChanged", "handleActivityConfigurationChanged",
            "onRetainNonConfigurationInstance", "onRetainCustomNonConfigurationInstance",
        ],
        exceptions: &["WindowLeaked"],
        phrases: &["-land", "not attached to window manager", "Unable to retain activity"],
    },
    Signs {
        condition: Condition::Offline,
        frames: &[],
        exceptions: &[
            "UnknownHostException", "ConnectException", "SocketException", "SocketTimeoutException",
            "NoRouteToHost", "GaiException", "UnresolvedAddress", "NoConnectionError",
        ],
        phrases: &["Unable to resolve host", "Network is unreachable", "NetworkInfo.", "NetworkCapabilities.", "client is offline"],
    },
    Signs {
        condition: Condition::PermissionDenied,
        frames: &["onRequestPermissionsResult", "dispatchRequestPermissionsResult"],
        exceptions: &["SecurityException"],
        phrases: &["Permission Denial", "Permission denied", "EACCES", "android.permission.", "Fail to connect to camera"],
    },
    Signs {
        condition: Condition::ActivityResult,
        frames: &["onActivityResult", "dispatchActivityResult", "deliverResults", "ActivityResultRegistry.dispatchResult"],
        exceptions: &[],
        phrases: &["Failure delivering result"],
    },
    Signs {
        condition: Condition::DeepLink,
        frames: &["onNewIntent", "deliverNewIntents", "handleDeepLink", "android.net.Uri.getQueryParameter*"],
        exceptions: &[],
        phrases: &["android.net.Uri.get", "getQueryParameter", "isn't a hierarchical URI"],
    },
    Signs {
        condition: Condition::Background,
        frames: &[
            "performPause*", "performStop*", "performRestart*", "handleStopActivity", "handlePauseActivity",
            "onPause", "onStop", "onRestart", "onSaveInstanceState", "performSaveInstanceState",
            "saveHierarchyState", "activityStopped", "StopInfo.", "onUserLeaveHint", "onTrimMemory",
        ],
        exceptions: &["TransactionTooLargeException", "ServiceStartNotAllowedException"],
        phrases: &["after onSaveInstanceState", "Unable to pause activity", "Unable to stop activity", "app is in background"],
    },
    Signs {
        condition: Condition::ProcessDeath,
        frames: &[
            "onRestoreInstanceState", "restoreHierarchyState", "restoreSaveState*", "restoreAllState",
            "restoreViewState", "FragmentState.instantiate", "onViewStateRestored", "restoreChildFragmentState",
        ],
        exceptions: &["BadParcelableException"],
        phrases: &["Unmarshalling unknown type", "could not find Fragment constructor", "Fragment no longer exists"],
    },
    Signs {
        condition: Condition::Launch,
        frames: &["handleBindApplication", "callApplicationOnCreate", "installProvider", "makeApplication*"],
        exceptions: &[],
        phrases: &["Unable to create application", "Unable to instantiate application", "Unable to get provider"],
    },
    Signs {
        condition: Condition::Leave,
        frames: &["performDestroy*", "handleDestroyActivity", "onDestroy", "onDestroyView", "onDetach", "onDetachedFromWindow", "onCleared"],
        exceptions: &[],
        phrases: &["Unable to destroy activity", "destroyed activity", "Activity has been destroyed", "is your activity running"],
    },
    Signs {
        condition: Condition::Enter,
        frames: &[
            "performLaunchActivity", "performCreate*", "performStart", "performResume*", "performViewCreated",
            "performActivityCreated", "Activity.onCreate", "Fragment.onCreate", "onCreateView", "onViewCreated",
            "onCreateDialog", "onCreatePreferences", "onCreateOptionsMenu", "onStart", "onResume", "onAttach",
            "onLoadFinished", "LayoutInflater.inflate", "Fragment.instantiate", "ViewPager.populate",
            "RecyclerView.onLayout", "ListView.layoutChildren", "composeInitial", "surfaceCreated",
        ],
        exceptions: &[],
        phrases: &["Unable to start activity", "Unable to instantiate activity", "Unable to resume activity"],
    },
];

pub(super) fn read(evidence: &Evidence<'_>) -> Vec<Condition> {
    let has = |signs: &[&str]| evidence.path.iter().any(|frame| matches(frame, signs));
    let holds = |signs: &&Signs| {
        has(signs.frames) || evidence.threw(signs.exceptions) || evidence.says(signs.phrases)
    };
    let mut conditions: Vec<_> = SIGNS.iter().filter(holds).map(|signs| signs.condition).collect();

    let names_dark = |name: &str| {
        name.contains("Dark")
            || name.contains("Night")
            || name.starts_with("dark")
            || name.starts_with("night")
    };
    if evidence.app.iter().any(|place| names_dark(place.method))
        && !conditions.contains(&Condition::DarkTheme)
    {
        conditions.insert(0, Condition::DarkTheme);
    }
    let names_link = |name: &str| name.to_ascii_lowercase().contains("deeplink");
    if evidence.app.iter().any(|place| names_link(place.class) || names_link(place.method))
        && !conditions.contains(&Condition::DeepLink)
    {
        conditions.insert(0, Condition::DeepLink);
    }
    // A rotation pauses, stops and restores the activity on its way.
    if conditions.contains(&Condition::Rotation) && has(&["handleRelaunchActivity*"]) {
        conditions.retain(|condition| {
            !matches!(condition, Condition::Background | Condition::ProcessDeath | Condition::Leave)
        });
    }

    // Weaker evidence: other ways in which the same code comes to run.
    let is_first_page = |name: &str| name.contains("Splash");
    let is_entered = conditions.contains(&Condition::Enter);
    let mut also = |holds: bool, others: &[Condition]| {
        others.iter().filter(|_| holds).for_each(|other| add(&mut conditions, *other));
    };
    also(
        is_entered && evidence.app.iter().any(|place| is_first_page(place.class)),
        &[Condition::Launch],
    );
    // A resource that is missing only at run time is defined for some configurations alone.
    also(
        is_entered && evidence.threw(&["Resources$NotFound"]),
        &[Condition::DarkTheme, Condition::Rotation],
    );
    also(
        has(&["restore*", "onRestoreInstanceState", "FragmentState.instantiate"]) && is_entered,
        &[Condition::Rotation],
    );
    also(
        evidence.says(&["not attached to a", "not attached to Activity", "destroyed activity"]),
        &[Condition::Leave, Condition::Rotation],
    );
    also(has(&["performResume*", "onResume"]), &[Condition::Background]);
    conditions
}

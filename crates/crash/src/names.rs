//! What the names of classes and methods say.

use serde::Serialize;

use crate::Frame;

/// Android, the languages' runtimes, and libraries that most apps have.
///
/// Signatures skip these frames, so a change here renames bugs. The list is frozen.
#[rustfmt::skip]
const LIBRARIES: &[&str] = &[
    "android.", "androidx.", "java.", "javax.", "jdk.", "sun.", "com.sun.", "dalvik.", "libcore.",
    "j$.", "kotlin.", "kotlinx.", "_COROUTINE.", "org.json.", "org.xml.", "org.xmlpull.",
    "org.kxml2.", "org.apache.", "org.chromium.", "org.conscrypt.", "J.N",
    "com.android.internal.", "com.android.server.", "com.android.org.", "com.android.okhttp.",
    "com.android.i18n.", "com.android.icu.", "com.android.webview.", "com.android.tools.",
    "com.android.volley.", "com.android.billingclient.",
    "com.google.android.material.", "com.google.android.gms.", "com.google.android.play.",
    "com.google.android.exoplayer", "com.google.firebase.", "com.google.common.",
    "com.google.gson.", "com.google.api.", "com.google.protobuf.", "com.google.accompanist.",
    "com.samsung.android.", "com.mediatek.", "com.huawei.android.", "huawei.", "miui.", "miuix.",
    "de.robv.android.xposed.", "okhttp3.", "okio.", "retrofit.", "retrofit2.", "com.squareup.",
    "io.reactivex.", "rx.", "io.ktor.", "io.realm.", "dagger.", "org.koin.", "butterknife.",
    "com.bumptech.glide.", "coil.", "coil3.", "com.airbnb.lottie.", "com.fasterxml.",
    "org.greenrobot.", "de.greenrobot.", "com.actionbarsherlock.", "com.afollestad.materialdialogs.",
    "com.facebook.react.", "com.facebook.jni.", "io.flutter.", "timber.log.", "org.acra.",
    "io.sentry.android.", "com.crashlytics.", "org.junit.", "junit.",
];

/// Whether a class is Android's, a language runtime's or that of a library which most apps have.
///
/// These are the frames that [`Crash::signature`](crate::Crash::signature) skips.
///
/// ```
/// assert!(reenact_crash::is_library_class("androidx.fragment.app.Fragment"));
/// assert!(!reenact_crash::is_library_class("org.example.Bill"));
/// ```
pub fn is_library_class(class: &str) -> bool {
    let first = class.as_bytes().first();
    LIBRARIES.iter().any(|prefix| prefix.as_bytes().first() == first && class.starts_with(prefix))
}

/// Whether a class counts as the own code of the app with this package: it lies in that package, or
/// is of no [well-known library](is_library_class). These are the classes that are traced.
///
/// ```
/// assert!(reenact_crash::is_app_class("com.squareup.cash.Main", "com.squareup.cash.debug"));
/// assert!(!reenact_crash::is_app_class("com.squareup.picasso.Picasso", "com.squareup.cash"));
/// ```
pub fn is_app_class(class: &str, package: &str) -> bool {
    // A build's suffix, as in `.debug`, is no part of its classes' names.
    let home = package.match_indices('.').nth(2).map_or(package, |(end, _)| &package[..end]);
    is_under(class, home) || !is_library_class(class)
}

/// The class without its package.
pub(crate) fn simple(class: &str) -> &str {
    class.rsplit('.').next().unwrap_or(class)
}

/// Whether this is an application id, as opposed to a path, a daemon's name or a shortened column.
pub(crate) fn is_package(name: &str) -> bool {
    let is_segment = |segment: &str| {
        segment.starts_with(|c: char| c.is_ascii_alphabetic())
            && segment.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    };
    name.contains('.') && name.split('.').all(is_segment)
}

/// The package of a process: `org.example:sync` is of `org.example`.
pub(crate) fn package_of(process: &str) -> Option<&str> {
    process.trim().split([':', ',', ' ', '"']).next().filter(|name| is_package(name))
}

/// Where an app's classes live. Builds add suffixes to the id (`.debug`, `.free`) and modules are
/// siblings of it, so this is the id's vendor part.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Home<'a> {
    vendor: &'a str,
    /// The vendor and one segment more, which outweighs a library of the same vendor.
    product: &'a str,
}

impl<'a> Home<'a> {
    pub(crate) fn of(package: &'a str) -> Self {
        const SHARED: &[&str] = &[
            "com.google.android",
            "com.google",
            "com.android",
            "com.github",
            "io.github",
            "com.gitlab",
            "org.apache",
            "net.sourceforge",
            "co.uk",
            "uk.co",
            "jp.co",
            "br.com",
        ];
        let segments = |count: usize| {
            package.match_indices('.').nth(count - 1).map_or(package, |(end, _)| &package[..end])
        };
        let shared = SHARED.iter().find(|shared| is_under(package, shared));
        let depth = shared.map_or(2, |shared| shared.split('.').count() + 1);
        Self { vendor: segments(depth), product: segments(depth + 1) }
    }

    pub(crate) fn holds(self, class: &str) -> bool {
        is_under(class, self.product) || is_under(class, self.vendor) && !is_library_class(class)
    }

    #[cfg(feature = "triage")]
    pub(crate) fn vendor(self) -> &'a str {
        self.vendor
    }

    pub(crate) fn is_near(self, other: Self) -> bool {
        self.vendor == other.vendor
    }
}

fn is_under(name: &str, package: &str) -> bool {
    name.strip_prefix(package).is_some_and(|rest| rest.starts_with('.'))
}

/// Shrinkers count `a`, `b`, … `a0`, `Ab`, `lwg`; people write longer names.
pub(crate) fn is_obfuscated(frame: &Frame) -> bool {
    let class = simple(&frame.class).split('$').next().unwrap_or("");
    let method = frame.method.as_str();
    let is_word = ["of", "to", "on", "go", "up", "ok", "at", "by", "io", "ui", "id", "as", "or"];
    let renamed_method = matches!(method.len(), 1 | 2) && !is_word.contains(&method);
    let renamed_class = match class.as_bytes() {
        // D8 names a lambda's class `-$$Lambda$Editor$…`.
        [only] => only.is_ascii_alphabetic(),
        [a, b] => !(a.is_ascii_uppercase() && b.is_ascii_alphabetic()),
        [first, ..] => class.len() <= 4 && first.is_ascii_lowercase(),
        [] => false,
    };
    frame.offset.is_none() && (renamed_class || renamed_method)
}

/// Whether a simple name is that of a class which pages extend.
pub(crate) fn is_base(name: &str) -> bool {
    name.starts_with("Base") || name.starts_with("Abstract") || name.ends_with("Base")
}

/// What a [`Page`](crate::Page) is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PageKind {
    /// An activity, which a device reports by name.
    Activity,
    /// A fragment.
    Fragment,
    /// A dialog or a bottom sheet.
    Dialog,
    /// The adapter or the row holder of a list.
    Adapter,
    /// A view model or a presenter.
    ViewModel,
    /// A file of composable functions.
    Composable,
    /// A custom view.
    View,
}

/// What a class is, going by the words in its name.
pub(crate) fn page_kind(name: &str) -> Option<PageKind> {
    const ENDINGS: &[(&[&str], PageKind)] = &[
        (&["Dialog", "DialogFragment", "Sheet", "SheetFragment", "Popup"], PageKind::Dialog),
        (&["Activity"], PageKind::Activity),
        (&["Fragment", "FragmentCompat", "Frag"], PageKind::Fragment),
        (&["Adapter", "Holder"], PageKind::Adapter),
        (&["ViewModel", "Presenter", "ScreenModel", "VM"], PageKind::ViewModel),
        (&["ScreenKt", "PageKt", "DialogKt", "SheetKt", "ViewKt", "Screen"], PageKind::Composable),
        (&["View", "Layout", "Preference", "EditText", "Button", "Picker"], PageKind::View),
    ];
    const BEGINNINGS: &[(&str, PageKind)] = &[
        ("Activity", PageKind::Activity),
        ("Fragment", PageKind::Fragment),
        ("Dialog", PageKind::Dialog),
        ("Adapter", PageKind::Adapter),
    ];
    const HELPERS: &[&str] = &[
        "Util",
        "Utils",
        "Helper",
        "Manager",
        "Launcher",
        "Binding",
        "Factory",
        "Callbacks",
        "Kt",
        "Provider",
        "Tracker",
        "Module",
        "Builder",
        "Listener",
        "Repository",
        "Application",
    ];
    let name = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_');
    let name =
        ["Impl", "Base", "V"].iter().fold(name, |name, end| name.strip_suffix(end).unwrap_or(name));
    let ends = |endings: &[&str]| endings.iter().any(|ending| name.ends_with(ending));
    let begins = |word: &str| {
        name.strip_prefix(word).is_some_and(|rest| rest.starts_with(char::is_uppercase))
    };
    let by_end = ENDINGS.iter().find(|(endings, _)| ends(endings)).map(|(_, kind)| *kind);
    let by_start = BEGINNINGS.iter().find(|(word, _)| begins(word) && !ends(HELPERS));
    by_end.or(by_start.map(|(_, kind)| *kind))
}

/// A frame as its author would name it, without what compilers add.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place<'a> {
    pub(crate) frame: &'a Frame,
    /// With its package, and with any named inner classes.
    pub(crate) class: &'a str,
    /// The method that holds an anonymous class, where Kotlin's name for it says.
    pub(crate) holder: Option<&'a str>,
    /// For a lambda, the method that holds it.
    pub(crate) method: &'a str,
    pub(crate) is_lambda: bool,
    /// A bridge or accessor, which only passes the call on.
    pub(crate) is_synthetic: bool,
}

impl<'a> Place<'a> {
    pub(crate) fn of(frame: &'a Frame) -> Self {
        let name = frame.method.as_str();
        let (class, holder) = split_class(&frame.class);
        let is_synthetic = ["access$", "-", "$"].iter().any(|start| name.starts_with(start))
            || ["$$External", "$$Internal", "$Lambda$", "$$Lambda", "$sam$", "_ViewBinding"]
                .iter()
                .any(|mark| frame.class.contains(mark));
        let written = name.strip_prefix("lambda$").unwrap_or(name);
        let method = match written.split(['$', '-']).next().unwrap_or(written) {
            // A page that takes `<init>` for a tag loses `<clinit>` too.
            "<clinit>" | "new" | "_init_" | "static" => "<init>",
            method => method,
        };
        match holder {
            Some(holder) if matches!(method, "invoke" | "invokeSuspend") => {
                Self { frame, class, holder: None, method: holder, is_lambda: true, is_synthetic }
            }
            _ => {
                let is_lambda = name.contains("lambda$") || name.contains("$lambda");
                Self { frame, class, holder, method, is_lambda, is_synthetic }
            }
        }
    }

    /// The top-level class, with its package.
    pub(crate) fn outer(self) -> &'a str {
        let start = self.class.len() - simple(self.class).len();
        match self.class[start..].find('$') {
            Some(end) if end > 0 => &self.class[..start + end],
            _ => self.class,
        }
    }

    pub(crate) fn is_page(self) -> bool {
        simple(self.class).split('$').any(|name| page_kind(name).is_some())
    }

    /// Whether the framework or a library calls it, going by the convention `onSomething`.
    pub(crate) fn is_handler(self) -> bool {
        self.method.strip_prefix("on").is_some_and(|rest| rest.starts_with(char::is_uppercase))
    }

    /// Whether both are one method, but for the numbers of lambdas and anonymous classes.
    pub(crate) fn is_like(self, other: Self) -> bool {
        (self.class, self.holder, self.method, self.is_lambda)
            == (other.class, other.holder, other.method, other.is_lambda)
    }
}

/// `a.Editor$Row$bind$1` is the class `a.Editor$Row`, in its method `bind`.
fn split_class(class: &str) -> (&str, Option<&str>) {
    let start = class.len() - simple(class).len();
    let mut segments = class[start..].split('$').peekable();
    let outer = segments.next().unwrap_or("");
    let is_anonymous =
        class[start..].split('$').any(|name| name.starts_with(|c: char| c.is_ascii_digit()));
    let mut end = start + outer.len();
    for segment in segments {
        if !segment.starts_with(char::is_alphabetic) {
            break;
        }
        if is_anonymous && (segment.starts_with(char::is_lowercase) || outer.ends_with("Kt")) {
            return (&class[..end], segment.split('-').next());
        }
        end += 1 + segment.len();
    }
    (&class[..end], None)
}

/// Whether a stack ends here, as opposed to being cut off.
pub(crate) fn is_stack_bottom(frame: &Frame) -> bool {
    matches!(
        (simple(&frame.class), frame.method.as_str()),
        ("ZygoteInit" | "NativeStart" | "XposedBridge", "main")
            | ("Thread" | "HandlerThread" | "TimerThread" | "CoroutineScheduler$Worker", "run")
            | ("Binder", "execTransact")
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn compilers_names_are_undone() {
        for (class, method, expected) in [
            ("a.Editor", "lambda$onCreate$3$a-Editor", ("a.Editor", None, "onCreate", true)),
            ("a.Editor", "onCreate$lambda$2$lambda-1", ("a.Editor", None, "onCreate", true)),
            ("a.Editor$save$1$2", "invokeSuspend", ("a.Editor", None, "save", true)),
            ("a.Editor$Row$bind$1", "onClick", ("a.Editor$Row", Some("bind"), "onClick", false)),
            ("a.Editor$Row$7", "run", ("a.Editor$Row", None, "run", false)),
            ("a.HomeKt$Header$2$1", "invoke", ("a.HomeKt", None, "Header", true)),
            ("a.Editor", "save$app_debug", ("a.Editor", None, "save", false)),
            ("a.Editor", "resize-8Feqmps", ("a.Editor", None, "resize", false)),
            ("a.d$a", "b", ("a.d$a", None, "b", false)),
        ] {
            let frame = Frame::java(class, method, None, None);
            let place = Place::of(&frame);
            assert_eq!((place.class, place.holder, place.method, place.is_lambda), expected);
        }
    }

    #[test]
    fn a_home_ignores_suffixes_but_not_vendors() {
        assert!(Home::of("org.example.notes.debug").holds("org.example.core.Db"));
        assert!(Home::of("io.github.me.notes").holds("io.github.me.notes.Main"));
        assert!(!Home::of("io.github.me.notes").holds("io.github.you.chart.Pie"));
        assert!(Home::of("com.squareup.cash.beta").holds("com.squareup.cash.Main"));
        assert!(!Home::of("com.squareup.cash.beta").holds("com.squareup.picasso.Picasso"));
    }
}

//! What the names of classes and methods say.

pub(crate) fn simple(class: &str) -> &str {
    class.rsplit('.').next().unwrap_or(class)
}

pub(crate) fn outer(class: &str) -> &str {
    class.split('$').next().unwrap_or(class)
}

pub(crate) fn is_platform(class: &str) -> bool {
    [
        "android.",
        "androidx.",
        "java.",
        "kotlin.",
        "kotlinx.",
        "com.android.",
        "dalvik.",
        "libcore.",
        "com.google.android.material.",
    ]
    .iter()
    .any(|prefix| class.starts_with(prefix))
}

pub(crate) fn method(name: &str) -> &str {
    outer(name.trim_start_matches("lambda$"))
}

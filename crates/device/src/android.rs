//! What the adb and Appium back ends both need to know about Android.

pub(crate) mod activities;
pub(crate) mod crashes;
pub(crate) mod lock;
pub(crate) mod overlay;
pub(crate) mod package;
pub(crate) mod target;

/// The full class name in a component such as `org.example/.Main`.
pub(crate) fn class_of(component: &str) -> Option<String> {
    let (package, class) = component.split_once('/')?;
    let valid = is_name(package) && is_name(class);
    valid.then(|| if class.starts_with('.') { format!("{package}{class}") } else { class.into() })
}

/// Whether it could be the name of a package, a class or a permission.
pub(crate) fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "._$".contains(c))
}

/// The start of what a device said, on one line, for a message.
pub(crate) fn excerpt(text: &str) -> String {
    let words: Vec<_> = text.split_whitespace().take(60).collect();
    words.join(" ").chars().take(300).collect()
}

#[cfg(test)]
fn shared_dumpsys(name: &str) -> String {
    let path = format!("{}/../../../shared/data/dumpsys/{name}.txt", env!("CARGO_MANIFEST_DIR"));
    reenact_files::decode(&std::fs::read(path).unwrap()).unwrap().into_owned()
}

//! What a crash is about, where its frames do not say.

use crate::{Crash, Exception, Kind, message};

/// What tells apart two crashes that have none of the app's frames.
pub(super) fn subject(crash: &Crash) -> Option<&str> {
    match crash.kind {
        Kind::Java => named_class(crash.local_chain()),
        _ if crash.frames.is_empty() => crash.activity.as_deref().or(crash.package()),
        _ => None,
    }
}

pub(super) fn named_class(chain: &[Exception]) -> Option<&str> {
    chain.iter().rev().find_map(|link| message::app_classes(link.message()?).next())
}

/// The class that could not be loaded or verified, where the runtime writes it with slashes.
pub(crate) fn linked_class(link: &Exception) -> Option<String> {
    let is_linkage = link.class.starts_with("java.lang.")
        && ["Error", "ClassNotFoundException"].iter().any(|end| link.class.ends_with(end));
    link.message().filter(|_| is_linkage).and_then(message::slashed_class)
}

pub(super) fn component(chain: &[Exception]) -> Option<String> {
    chain.iter().find_map(|link| message::component(link.message()?))
}

/// What only one report says is no difference.
pub(super) fn agree<T: PartialEq>(a: Option<T>, b: Option<T>) -> bool {
    a.zip(b).is_none_or(|(a, b)| a == b)
}

//! What a class is to Android, going by what it extends.

use super::{ClassId, Program};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Role {
    Activity,
    Fragment,
    /// A dialog, a dialog fragment or a bottom sheet.
    Dialog,
    /// A list's adapter or row holder.
    Adapter,
    /// The adapter of a pager of fragments.
    Pager,
    View,
    Preference,
    /// A service, a receiver or a worker, which is started by its class or by an action.
    Component,
    Application,
    #[default]
    Other,
}

impl Role {
    pub(crate) fn is_page(self) -> bool {
        matches!(self, Self::Activity | Self::Fragment | Self::Dialog)
    }
}

#[rustfmt::skip]
const ENDINGS: &[(Role, &[&str])] = &[
    (Role::Activity, &["Activity", "ActivityGroup"]),
    (Role::Dialog, &["Dialog", "DialogFragment", "DialogFragmentCompat", "PopupWindow"]),
    (Role::Fragment, &["Fragment", "FragmentCompat"]),
    (Role::Pager, &["FragmentPagerAdapter", "FragmentStatePagerAdapter", "FragmentStateAdapter"]),
    (Role::Other, &["ListenerAdapter", "SyncAdapter", "TypeAdapter"]),
    (Role::Adapter, &["Adapter", "ViewHolder"]),
    (Role::Preference, &["Preference"]),
    (Role::Component, &["Service", "Receiver", "AppWidgetProvider", "Worker"]),
    (Role::Application, &["Application", "ContentProvider"]),
    (Role::View, &["View", "ViewGroup", "Layout", "Button", "EditText", "Picker", "Bar", "Spinner"]),
];

pub(super) fn of(program: &Program, class: ClassId) -> Role {
    let by_name = |base: ClassId| {
        let name = &program[base].name;
        let found = ENDINGS.iter().find(|(_, endings)| endings.iter().any(|it| name.ends_with(it)));
        found.map(|(role, _)| *role)
    };
    let mut bases = program.lineage(class).filter(|&base| !program[base].is_followed);
    // An obfuscator renames a library's `Fragment`, and often keeps the names of the app's.
    let is_renamed =
        |base: ClassId| !program[base].is_followed && program[base].simple_name().len() <= 2;
    let by_own_name = || {
        let has_renamed_base = program.lineage(class).any(is_renamed);
        program.lineage(class).filter(|_| has_renamed_base).find_map(by_name)
    };
    bases.find_map(by_name).or_else(by_own_name).unwrap_or_default()
}

//! The methods that Android and its libraries call, and what makes them do so.

use reenact_crash::Trigger;
use reenact_ui::{Action, Direction, Key};

use super::Map;
use crate::program::{MethodId, Role};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Callback {
    /// Of a listener on a view, with the end of its interface's name.
    View(Trigger, &'static str),
    /// Of a list activity or a list fragment.
    ListRow,
    Dialog,
    /// Of a date or time picker's dialog.
    Picked,
    Menu(Menu),
    /// Of a preference that was tapped, or whose value was changed.
    Preference {
        is_change: bool,
    },
    Back,
    Key,
    Result,
    Permission,
    Opening,
    /// The end of a page, or the end of its time on screen.
    Leaving {
        is_end: bool,
    },
    Rotation,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Menu {
    Options,
    Context,
    /// A popup, a toolbar's own, a selection's or a navigation menu.
    Other,
}

#[rustfmt::skip]
const OF_VIEWS: &[(&[&str], Trigger, &str)] = &[
    (&["onClick", "doClick"], Trigger::Click, "OnClickListener"),
    (&["onLongClick"], Trigger::LongClick, "OnLongClickListener"),
    (&["onCreateContextMenu"], Trigger::LongClick, "OnCreateContextMenuListener"),
    (&["onItemLongClick"], Trigger::LongClick, "OnItemLongClickListener"),
    (&["onItemCheckedStateChanged"], Trigger::LongClick, "MultiChoiceModeListener"),
    (&["onLongPress"], Trigger::LongClick, "OnGestureListener"),
    (&["onItemClick"], Trigger::ListRow, "OnItemClickListener"),
    (&["onItemSelected"], Trigger::ListRow, "OnItemSelectedListener"),
    (&["onChildClick"], Trigger::ListRow, "OnChildClickListener"),
    (&["onGroupClick"], Trigger::ListRow, "OnGroupClickListener"),
    (&["onNavigationItemSelected"], Trigger::ListRow, "OnNavigationListener"),
    (&["onCheckedChanged"], Trigger::Toggle, "OnCheckedChangeListener"),
    (&["afterTextChanged", "onTextChanged", "beforeTextChanged"], Trigger::TextChange, "TextWatcher"),
    (&["onQueryTextChange"], Trigger::TextChange, "OnQueryTextListener"),
    (&["onQueryTextSubmit"], Trigger::EditorAction, "OnQueryTextListener"),
    (&["onEditorAction"], Trigger::EditorAction, "OnEditorActionListener"),
    (&["onKey"], Trigger::EditorAction, "OnKeyListener"),
    (&["onTabSelected", "onTabReselected"], Trigger::Tab, "TabSelectedListener"),
    (&["onTabChanged"], Trigger::Tab, "OnTabChangeListener"),
    (&["onPageSelected", "onPageScrolled"], Trigger::Swipe, "OnPageChangeListener"),
    (&["onRefresh"], Trigger::Swipe, "OnRefreshListener"),
    (&["onProgressChanged", "onStopTrackingTouch"], Trigger::Swipe, "OnSeekBarChangeListener"),
    (&["onValueChange"], Trigger::Swipe, "OnValueChangeListener"),
    (&["onSwiped", "onChildDraw", "clearView"], Trigger::Swipe, "ItemTouchHelper$Callback"),
    (&["onFling"], Trigger::Swipe, "OnGestureListener"),
    (&["onScroll", "onScrolled", "onScrollStateChanged"], Trigger::Scroll, "OnScrollListener"),
    (&["onFocusChange"], Trigger::Touch, "OnFocusChangeListener"),
    (&["onRatingChanged"], Trigger::Touch, "OnRatingBarChangeListener"),
    (&["onSingleTapUp", "onSingleTapConfirmed", "onDoubleTap"], Trigger::Touch, "OnGestureListener"),
    (&["onTouch", "onTouchEvent", "dispatchTouchEvent"], Trigger::Touch, "OnTouchListener"),
];

#[rustfmt::skip]
const OPENING: &[&str] = &[
    "<init>", "onCreate", "onPostCreate", "onAttach", "onCreateView", "onViewCreated",
    "onActivityCreated", "onCreateDialog", "onCreatePreferences", "onBuildHeaders", "onStart",
    "onResume", "onPostResume", "onCreateOptionsMenu", "onPrepareOptionsMenu", "onNewIntent",
    "onWindowFocusChanged", "onAttachedToWindow", "onContentChanged", "setUserVisibleHint",
];

impl Map<'_> {
    /// What the method is a callback for, going by its name and its first parameter.
    pub(crate) fn callback(&self, method: MethodId) -> Option<Callback> {
        let (program, it) = (self.program, &self.program[method]);
        if program.is_static(method) || self.is_of_own_interface(method) {
            return None;
        }
        let parameters = &program.prototype(method).parameters;
        let first = parameters.first().map_or("", |&first| program[first].simple_name());
        let takes_item = parameters.iter().any(|&it| self.name(it).ends_with("MenuItem"));
        let role = program[it.class].role;
        Some(match (&*it.name, first) {
            ("onOptionsItemSelected" | "onMenuItemSelected", _) => Callback::Menu(Menu::Options),
            ("onContextItemSelected", _) => Callback::Menu(Menu::Context),
            ("onMenuItemClick" | "onNavigationItemSelected" | "onActionItemClicked", _)
                if takes_item =>
            {
                Callback::Menu(Menu::Other)
            }
            ("onClick", "DialogInterface") => Callback::Dialog,
            ("onDateSet" | "onTimeSet", _) => Callback::Picked,
            ("onListItemClick", _) => Callback::ListRow,
            ("onPreferenceClick" | "onPreferenceTreeClick", _) => {
                Callback::Preference { is_change: false }
            }
            ("onClick" | "onCreateDialogView" | "onBindDialogView" | "showDialog", _)
                if role == Role::Preference && first != "View"
                    || &*it.name == "onBindDialogView" =>
            {
                Callback::Preference { is_change: false }
            }
            ("onPreferenceChange" | "onSharedPreferenceChanged" | "onDialogClosed", _) => {
                Callback::Preference { is_change: true }
            }
            ("onBackPressed" | "handleOnBackPressed" | "onBackInvoked", _)
            | ("onCancel", "DialogInterface") => Callback::Back,
            ("onKeyDown" | "onKeyUp" | "dispatchKeyEvent", _) => Callback::Key,
            ("onRequestPermissionsResult", _) => Callback::Permission,
            ("onActivityResult", _) => Callback::Result,
            ("onConfigurationChanged" | "onRestoreInstanceState", _) => Callback::Rotation,
            ("onPause" | "onStop" | "onSaveInstanceState" | "onRestart", _) if role.is_page() => {
                Callback::Leaving { is_end: false }
            }
            ("onDestroy" | "onDestroyView" | "onDetach", _) if role.is_page() => {
                Callback::Leaving { is_end: true }
            }
            ("onCreateDialog", "int") => return None,
            (name, _) if role.is_page() && OPENING.contains(&name) => Callback::Opening,
            // A library's dialog has methods of the same names as a view's listener.
            (_, first) if first.ends_with("Dialog") => return None,
            (name, _) => {
                let (_, kind, interface) = OF_VIEWS.iter().find(|it| it.0.contains(&name))?;
                Callback::View(*kind, interface)
            }
        })
    }

    /// An app's own `onItemClick` is called by the app's code, which says more than its name.
    fn is_of_own_interface(&self, method: MethodId) -> bool {
        let program = self.program;
        let is_abstract = |it: &MethodId| program.is_followed(*it) && program.code(*it).is_none();
        let mut declarations = self.code.declarations(method).into_iter();
        declarations.any(|it| is_abstract(&it) && !self.code.uses.calls(it).is_empty())
    }
}

/// What is done to a view to make it call the method.
pub(crate) fn action(kind: Trigger, method: &str) -> Action {
    match (kind, method) {
        (_, "onDoubleTap") => Action::DoubleTap,
        (_, "onProgressChanged" | "onStopTrackingTouch") => Action::Slide { percent: 100 },
        (_, "onRefresh") => Action::Swipe { direction: Direction::Down },
        (Trigger::Swipe, _) => Action::Swipe { direction: Direction::Left },
        (Trigger::Scroll, _) => Action::Scroll { direction: Direction::Down },
        (Trigger::LongClick, _) => Action::LongPress,
        (Trigger::TextChange, _) => Action::type_text(""),
        (Trigger::EditorAction, _) => Action::Key { key: Key::ENTER },
        (Trigger::Back | Trigger::Key, _) => Action::Key { key: Key::BACK },
        (Trigger::MenuOpen, _) => Action::Key { key: Key::MENU },
        _ => Action::Tap,
    }
}

/// The kind of action that a call sets a listener for: `setOnClickListener`, Anko's `onClick`,
/// or `doAfterTextChanged`.
pub(super) fn set_by(call: &str) -> Option<Trigger> {
    const WORDS: &[(&str, Trigger)] = &[
        ("LongClick", Trigger::LongClick),
        ("ItemClick", Trigger::ListRow),
        ("CheckedChange", Trigger::Toggle),
        ("TextChanged", Trigger::TextChange),
        ("EditorAction", Trigger::EditorAction),
        ("Click", Trigger::Click),
    ];
    let is_setter = ["set", "add", "on", "do"].iter().any(|start| call.starts_with(start));
    WORDS.iter().find(|(word, _)| is_setter && call.contains(word)).map(|(_, kind)| *kind)
}

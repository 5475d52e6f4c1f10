//! The kind of action, from the frames that delivered it.

use super::{Evidence, Trigger, add, matches};

/// The frames of Android's views, AndroidX and Compose, and the listeners that apps implement.
#[rustfmt::skip]
const SIGNS: &[(Trigger, &[&str])] = &[
    (Trigger::LongClick, &[
        "performLongClick*", "performLongPress", "CheckForLongPress.", "onLongClick", "onLongPress",
        "onItemLongClick", "dispatchLongPress", "onCreateContextMenu", "showContextMenu*",
    ]),
    (Trigger::MenuItem, &[
        "onOptionsItemSelected", "onContextItemSelected", "onMenuItemSelected", "onMenuItemClick",
        "onNavigationItemSelected", "onActionItemClicked", "MenuItemImpl.invoke",
        "MenuBuilder.performItemAction", "dispatchOptionsItemSelected", "onSupportNavigateUp",
    ]),
    (Trigger::MenuOpen, &["onMenuOpened", "showOverflowMenu", "OpenOverflowRunnable.", "onDrawerOpened", "onKeyUpPanel"]),
    (Trigger::Preference, &[
        "Preference.performClick", "Preference.callChangeListener", "Preference.onClick",
        "onPreferenceClick", "onPreferenceChange", "onPreferenceTreeClick", "onDialogClosed",
        "onSharedPreferenceChanged", "PreferenceScreen.onItemClick",
    ]),
    (Trigger::DialogButton, &[
        "AlertController$ButtonHandler.", "onDialogClosed", "onDateSet", "onTimeSet",
        "MaterialDialog.onClick", "MaterialDialog.onActionButtonClicked", "onPositive*", "onNegative*",
    ]),
    (Trigger::Toggle, &[
        "CompoundButton.performClick", "CompoundButton.toggle", "onCheckedChanged", "ToggleableKt.",
        "ToggleableNode.", "SelectableKt.", "CheckboxKt.Checkbox",
    ]),
    (Trigger::EditorAction, &["onEditorAction", "performEditorAction", "onQueryTextSubmit", "KeyboardActionRunner."]),
    (Trigger::TextChange, &[
        "afterTextChanged", "onTextChanged", "beforeTextChanged", "sendAfterTextChanged",
        "sendOnTextChanged", "onQueryTextChange", "performFiltering", "commitText",
        "setComposingText", "TextFieldDelegate.onEditCommand", "RecordingInputConnection.",
    ]),
    (Trigger::Back, &[
        "onBackPressed", "handleOnBackPressed", "onBackInvoked", "Dialog.cancel",
        "DialogFragment.onCancel",
    ]),
    (Trigger::Tab, &["onTabSelected", "onTabReselected", "TabLayout.selectTab", "TabView.performClick"]),
    (Trigger::Swipe, &[
        "onSwiped", "SwipeRefreshLayout$.onAnimationEnd", "onRefresh", "onPageSelected", "onPageScrolled", "onFling",
        "ItemTouchHelper$.onTouchEvent", "trackTouchEvent", "onStopTrackingTouch", "ViewPager.onTouchEvent",
        "DragGestureDetectorKt.", "DraggableKt.", "SwipeToDismiss.", "PullRefreshState.",
    ]),
    (Trigger::Scroll, &[
        "ViewFlinger.", "FlingRunnable.", "scrollByInternal", "scrollVerticallyBy", "scrollHorizontallyBy",
        "trackMotionScroll", "GapWorker.", "onScrollChanged", "onScrollStateChanged", "ScrollingLogic.",
        "LazyListState.onScroll",
    ]),
    (Trigger::ListRow, &[
        "performItemClick", "onItemClick*", "onListItemClick", "onItemSelected", "fireOnSelected",
        "onChildClick", "onGroupClick",
    ]),
    (Trigger::Click, &[
        "performClick*", "PerformClick.", "onClick", "callOnClick", "onSingleTap*", "ClickableKt.",
        "ClickableNode.", "ClickablePointerInputNode.", "TapGestureDetectorKt.",
    ]),
    (Trigger::Touch, &["onTouch", "onTouchEvent", "dispatchTouchEvent", "onDoubleTap", "PointerInputEventProcessor."]),
    (Trigger::Key, &["onKeyDown", "onKeyUp", "onKeyLongPress", "onKey", "dispatchKeyEvent", "KeyEvent.dispatch"]),
];

pub(super) fn read(evidence: &Evidence<'_>) -> Vec<Trigger> {
    let mut triggers = Vec::new();
    for (trigger, signs) in SIGNS {
        if evidence.path.iter().any(|frame| matches(frame, signs)) {
            triggers.push(*trigger);
        }
    }
    let has = |signs: &[&str]| evidence.path.iter().any(|frame| matches(frame, signs));
    // Code that fills in a view fires the view's listeners too.
    let is_typed = !has(&["TextView.setText"]);
    let is_toggled = !has(&["CompoundButton.setChecked"])
        || has(&["CompoundButton.toggle", "CompoundButton.performClick", "onTouchEvent"]);
    triggers.retain(|trigger| {
        (is_typed || *trigger != Trigger::TextChange) && (is_toggled || *trigger != Trigger::Toggle)
    });

    let in_row = |class: &str| class.contains("Adapter") || class.contains("ViewHolder");
    if triggers.contains(&Trigger::Click)
        && evidence.app.last().is_some_and(|entry| in_row(entry.class))
    {
        triggers.insert(
            triggers.iter().position(|other| *other == Trigger::Click).unwrap_or(0),
            Trigger::ListRow,
        );
        triggers.dedup();
    }
    if has(&["CombinedClickable.", "ClickableKt.combinedClickable"]) {
        add(&mut triggers, Trigger::LongClick);
    }
    if evidence.says(&["android:onClick"]) {
        add(&mut triggers, Trigger::Click);
    }

    let is_specific = |trigger: &Trigger| {
        matches!(
            trigger,
            Trigger::MenuItem
                | Trigger::Preference
                | Trigger::DialogButton
                | Trigger::Toggle
                | Trigger::Tab
        )
    };
    // Android builds menus and settings from lists and clicks, and everything from touches.
    if triggers.iter().any(is_specific) {
        triggers.retain(|trigger| !matches!(trigger, Trigger::Click | Trigger::ListRow));
    }
    if triggers.len() > 1 {
        triggers.retain(|trigger| !matches!(trigger, Trigger::Touch | Trigger::Key));
    }
    if triggers.is_empty() && has(&["onPrepareOptionsMenu"]) {
        triggers.push(Trigger::MenuOpen);
    }
    triggers
}

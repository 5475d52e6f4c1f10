//! Preferences.

use reenact_ui::Flag;

use super::{Content, Dialog, Overlay, Page};
use crate::demo::crashes::Crash;
use crate::demo::data::CURRENCIES;
use crate::demo::node::{Flow, Node, checkable, column, label, row};
use crate::demo::state::State;

const SWITCH: &str = "android.widget.Switch";

pub(super) fn preferences(state: &State) -> Content {
    let data = &state.data;
    let dark = checkable(SWITCH, "dark_theme", data.dark_theme).text("Dark theme");
    let rows = [
        dark.on_tap("ui.SettingsFragment.onThemeChanged", |state, _| {
            state.data.dark_theme ^= true;
            Ok(())
        }),
        preference("Currency", CURRENCIES[data.currency].0)
            .on_tap("ui.SettingsFragment.onCurrency", |state, _| state.show(Overlay::Currency)),
        preference("Update exchange rates", "Needs a connection").on_tap(
            "ui.SettingsFragment.onUpdateRates",
            |state, _| {
                state.calls.in_background("ui.SettingsFragment$onUpdateRates$1.invokeSuspend > net.ExchangeRateClient.fetch");
state.throw_if(state.phone.offline, Crash::Offline)?;
                state.tell(if state.phone.offline { "You are offline" } else { "Rates updated" })
            },
        ),
        preference("Reminders", if data.weekly_reminder { "Every week" } else { "Off" })
            .on_tap("ui.SettingsFragment.onReminders", |state, _| state.open(Page::Reminders)),
        preference("Back up now", "To this device").on_tap(
            "ui.SettingsFragment.onBackUp",
            |state, _| {
                state.calls.in_background("work.BackupTask.run > ui.SettingsFragment.onBackupFinished");
state.doomed = state.throw(Crash::Late).err();
                state.tell("Backup started")
            },
        ),
    ];
    Content::new("Settings", rows)
}

fn preference(title: &str, summary: &str) -> Node {
    let lines = [label("android:id/title", title), label("android:id/summary", summary)];
    row([column("", lines.map(|line| Node { height: 28, ..line }))])
}

pub(super) fn currency_dialog(state: &State) -> Dialog {
    let options = CURRENCIES.iter().enumerate().map(|(index, (name, _))| {
        let chosen = index == state.data.currency;
        let option = checkable("android.widget.CheckedTextView", "android:id/text1", chosen);
        let option = option.text(*name).item(index);
        let option = option.on_tap("ui.SettingsFragment.onCurrencyChanged", |state, event| {
            state.data.currency = event.item;
            state.dismiss();
            Ok(())
        });
        option.flag(Flag::Clickable, false)
    });
    let list = Node::new("android.widget.ListView", "select_dialog_listview", 144);
    Dialog::new("Currency", vec![list.holding(Flow::Down, options)], None)
}

pub(super) fn reminders(state: &State) -> Content {
    let weekly = checkable(SWITCH, "weekly", state.data.weekly_reminder).text("Weekly reminder");
    let weekly = weekly.on_tap("ui.RemindersActivity.onWeeklyChanged", |state, _| {
        state.data.weekly_reminder ^= true;
        Ok(())
    });
    Content::new("Reminders", [weekly, label("explanation", "Lists the unpaid bills on Mondays.")])
}

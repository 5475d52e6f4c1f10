//! The first page, and the small pages behind its menu.

use super::{Calculator, Content, Page, menu_item};
use crate::demo::bugs::Bug;
use crate::demo::crashes::Crash;
use crate::demo::data::{counted, divide};
use crate::demo::node::{button, field, figure, label, row};
use crate::demo::state::State;

pub(super) fn overview(state: &State) -> Content {
    const MENU: &str = "ui.MainActivity.onOptionsItemSelected";
    let data = &state.data;
    let bills = counted(data.bills.len(), "bill");
    let body = [
        label("bill_count", if state.has(Bug::NullInSummary) { "null bills" } else { &bills }),
        figure("spent", "Spent", data.money(data.spent())),
        figure("owed", "Owed to you", data.money(data.owed())),
        button("new_bill", "Split a bill").on_tap("ui.OverviewFragment.onNewBill", |state, _| {
            state.calculator = Calculator::default();
            state.open(Page::Split)
        }),
        row([
            button("history", "History")
                .on_tap("ui.OverviewFragment.onHistory", |state, _| state.open(Page::History)),
            button("friends", "Friends")
                .on_tap("ui.OverviewFragment.onFriends", |state, _| state.open(Page::Friends)),
        ]),
        button("account", "Account").on_tap("ui.OverviewFragment.onAccount", |state, _| {
            state.open(if state.data.signed_in { Page::Account } else { Page::Login })
        }),
    ];
    Content::new("Splitter", body).menu([
        menu_item("Statistics").on_tap(MENU, |state, _| state.open(Page::Statistics)),
        menu_item("Settings").on_tap(MENU, |state, _| {
            state.data.dark_theme &= !state.has(Bug::ThemeForgotten);
            state.open(Page::Settings)
        }),
        menu_item("About").on_tap(MENU, |state, _| {
            state.open(if state.has(Bug::AboutOpensSettings) {
                Page::Settings
            } else {
                Page::About
            })
        }),
    ])
}

pub(super) fn statistics(state: &State) -> Content {
    let data = &state.data;
    let bills = data.bills.len() as i64;
    let average = divide(data.spent(), bills - i64::from(state.has(Bug::AverageOffByOne)));
    let largest = data.bills.iter().map(|bill| bill.cents).max().unwrap_or(0);
    let body = [
        figure("bills", "Bills", bills.to_string()),
        figure("spent", "Spent", data.money(data.spent())),
        figure("average", "Average bill", data.money(average)),
        figure("largest", "Largest bill", data.money(largest)),
        button("recalculate", "Recalculate").on_tap(
            "ui.ChartFragment.onRecalculate",
            |state, _| {
                state.calls.run("model.Statistics.recalculate > data.BillRepository.all");
                state.throw(Crash::Anr)?;
                state.tell("Up to date")
            },
        ),
    ];
    Content::new("Statistics", body)
}

pub(super) fn about(_: &State) -> Content {
    let body = [
        label("version", "Splitter 2.4.0"),
        button("rate", "Rate this app").on_tap("ui.AboutActivity.onRateClicked", |state, _| {
            state.throw(Crash::Click)?;
            state.tell("No app store is installed")
        }),
        button("feedback", "Send feedback")
            .on_tap("ui.AboutActivity.onFeedbackClicked", |state, _| state.open(Page::Feedback)),
        button("licenses", "Open-source licenses")
            .on_tap("ui.AboutActivity.onLicensesClicked", |state, _| state.open(Page::Licenses)),
    ];
    Content::new("About", body)
}

pub(super) fn licenses(_: &State) -> Content {
    let libraries = [("androidx", "AndroidX"), ("kotlin", "Kotlin"), ("okhttp", "OkHttp")];
    Content::new("Licenses", libraries.map(|(id, name)| figure(id, name, "Apache-2.0")))
}

pub(super) fn feedback(state: &State) -> Content {
    let text = &state.session.fields[0];
    let body = [
        field("message", "Your message", text).on_edit(
            "ui.FeedbackActivity.updateCounter",
            |state, event| {
                state.throw_if(event.text != state.session.fields[0], Crash::TextWatcher)?;
                state.edit(0, event.text)
            },
        ),
        figure("counter", "Characters", text.chars().count().to_string()),
        button("send", "Send")
            .on_tap("ui.FeedbackActivity.onSendClicked", |state, _| {
                state.finish();
                state.tell("Thank you")
            })
            .enabled(!text.is_empty()),
    ];
    Content::new("Feedback", body)
}

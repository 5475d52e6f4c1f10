//! Working out a bill, and saving it.

use super::{Content, Dialog, Overlay, Page, menu_item, message, positive};
use crate::demo::bugs::Bug;
use crate::demo::crashes::Crash;
use crate::demo::data::{Bill, divide, parse_amount};
use crate::demo::node::{button, field, figure, icon, label, radio, radio_group, row};
use crate::demo::state::{Outcome, State};

const TIPS: [usize; 3] = [10, 15, 20];
const MOST_PEOPLE: i64 = 20;

#[derive(Clone, Debug)]
pub(in crate::demo) struct Calculator {
    pub(in crate::demo) amount: String,
    pub(in crate::demo) people: i64,
    percent: usize,
    /// The number of people before one was taken away, until the next change.
    people_before: Option<i64>,
    /// The payer takes two shares.
    uneven: bool,
}

impl Default for Calculator {
    fn default() -> Self {
        Self { amount: String::new(), people: 2, percent: 15, people_before: None, uneven: false }
    }
}

struct Sums {
    amount: i64,
    tip: i64,
    total: i64,
    share: i64,
}

fn sums(state: &State) -> Sums {
    let Calculator { people, percent, people_before, .. } = state.calculator;
    let amount = parse_amount(&state.calculator.amount).unwrap_or(0);
    let percent = if state.has(Bug::WrongTipRate) && percent == 20 { 2 } else { percent };
    let tip = divide(amount * percent as i64, 100);
    let total = if state.has(Bug::TotalOmitsTip) { amount } else { amount + tip };
    let people = people_before.filter(|_| state.has(Bug::StaleShare)).unwrap_or(people);
    let share = divide(if state.has(Bug::ShareOmitsTip) { amount } else { total }, people);
    Sums { amount, tip, total, share }
}

pub(super) fn calculator(state: &State) -> Content {
    const MENU: &str = "ui.CalculatorFragment.onOptionsItemSelected";
    let (data, calculator, sums) = (&state.data, &state.calculator, sums(state));
    let tips = TIPS.map(|tip| {
        let option = radio(&format!("tip_{tip}"), &format!("{tip}%"), tip == calculator.percent);
        option.item(tip).on_tap("ui.CalculatorFragment.onTipChanged", |state, event| {
            state.calculator.percent = event.item;
            changed(state)
        })
    });
    let fewer =
        icon("fewer", "Fewer people").on_tap("ui.CalculatorFragment.onFewer", |state, _| {
            state.calculator.people_before = Some(state.calculator.people);
            state.calculator.people -= 1;
            state.tell("")
        });
    let more = icon("more", "More people").on_tap("ui.CalculatorFragment.onMore", |state, _| {
        state.calculator.people += 1 + i64::from(state.has(Bug::StepperSkips));
        changed(state)
    });
    let mut body = vec![
        field("amount", "Bill amount", &calculator.amount).on_edit(
            "ui.CalculatorFragment.onAmountChanged",
            |state, event| {
                event.text.clone_into(&mut state.calculator.amount);
                changed(state)
            },
        ),
        radio_group("tip_options", tips),
        row([
            label("people_label", "People").weight(3),
            fewer.enabled(calculator.people > 1),
            label("people", calculator.people.to_string()),
            more.enabled(calculator.people < MOST_PEOPLE),
        ]),
        figure("tip", "Tip", data.money(sums.tip)),
        figure("total", "Total", data.money(sums.total)),
        figure("share", "Each pays", data.money(sums.share)),
    ];
    if calculator.uneven {
        let double = divide(2 * sums.total, calculator.people + 1);
        body.push(figure("own_share", "With a double share", data.money(double)));
    }
    body.push(button("next", "Next").on_tap("ui.CalculatorFragment.onNext", |state, _| {
        with_amount(state, |state| state.open(Page::SaveBill))
    }));
    Content::new("Split a bill", body).menu([
        menu_item("Split unevenly")
            .on_tap(MENU, |state, _| with_amount(state, |state| state.show(Overlay::UnevenSplit))),
        menu_item("Reset").on_tap(MENU, |state, _| {
            let old = std::mem::take(&mut state.calculator);
            if state.has(Bug::ResetKeepsAmount) {
                state.calculator.amount = old.amount;
            }
            changed(state)
        }),
    ])
}

fn changed(state: &mut State) -> Outcome {
    state.calculator.people_before = None;
    state.tell("")
}

fn with_amount(state: &mut State, go_on: fn(&mut State) -> Outcome) -> Outcome {
    match parse_amount(&state.calculator.amount) {
        Some(_) => go_on(state),
        None => state.tell("Enter an amount first"),
    }
}

pub(super) fn uneven_dialog() -> Dialog {
    let apply = positive("Apply").on_tap("ui.UnevenSplitDialog.onApply", |state, _| {
        state.calls.run("ui.CalculatorFragment.applyWeights > model.ShareCalculator.distribute");
        state.throw(Crash::UnevenSplit)?;
        state.calculator.uneven = true;
        state.dismiss();
        Ok(())
    });
    Dialog::new("Split unevenly", vec![message("Count your own share twice?")], Some(apply))
}

pub(super) fn save(state: &State) -> Content {
    let Sums { amount, total, .. } = sums(state);
    let shown = if state.has(Bug::SaveShowsSubtotal) { amount } else { total };
    let body = [
        figure("total", "Total", state.data.money(shown)),
        figure("people", "People", state.calculator.people.to_string()),
        field("bill_title", "What was it for?", &state.session.fields[0])
            .on_edit("ui.SaveBillActivity.onTitleChanged", |state, event| {
                state.edit(0, event.text)
            }),
        button("save", "Save").on_tap("ui.SaveBillActivity.onSaveClicked", |state, _| {
            let title = state.session.fields[0].trim();
            if title.is_empty() {
                return state.tell("Give the bill a title");
            }
            let bill = Bill::new(title, sums(state).total, state.calculator.people);
            state.calls.run("data.BillRepository.insert");
            state.data.bills.insert(0, bill);
            state.finish();
            state.finish();
            Ok(())
        }),
    ];
    Content::new("Save bill", body)
}

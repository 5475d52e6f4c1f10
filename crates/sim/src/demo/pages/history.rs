//! The list of bills, one bill, and exporting them all.

use std::cmp::Reverse;

use super::{Content, Dialog, Overlay, Page, Permission, menu_item, message, positive};
use crate::demo::bugs::Bug;
use crate::demo::crashes::Crash;
use crate::demo::data::{UNDATED_BILL, counted, divide};
use crate::demo::node::{
    Node, button, check_box, field, figure, label, list, radio, radio_group, row,
};
use crate::demo::state::{Outcome, State};

// The options of the export page.
const PDF: usize = 0;
const RECEIPTS: usize = 1;
const UNPAID: usize = 2;

pub(super) fn bills(state: &State) -> Content {
    const MENU: &str = "ui.BillListFragment.onOptionsItemSelected";
    let query = state.session.fields[0].trim().to_lowercase();
    let found = state.data.bills.iter().enumerate();
    let found = found.filter(|(_, bill)| bill.title.to_lowercase().contains(&query));
    let rows = found.map(|(index, bill)| {
        let amount = label("bill_amount", state.data.money(bill.cents));
        let cells = Node { height: 64, ..row([label("bill_name", &bill.title).weight(2), amount]) };
        cells.item(index).on_tap("ui.BillAdapter$ViewHolder.onClick", |state, event| {
            state.calls.run("ui.BillListFragment.openBill > model.Bill.requireDate");
            state.throw_if(state.data.bills[event.item].title == UNDATED_BILL, Crash::ListRow)?;
            let slip = usize::from(state.has(Bug::WrongBillOpens));
            open_bill(state, (event.item + slip) % state.data.bills.len())
        })
    });
    let rows: Vec<_> = rows.collect();
    let search = field("search", "Search", &state.session.fields[0]).on_edit(
        "ui.BillListFragment.onQueryChanged",
        |state, event| {
            state.session.first_row = 0;
            state.edit(0, event.text)
        },
    );
    let body = [search, label("bill_count", counted(rows.len(), "bill")), list("bills", rows)];
    Content::new("History", body).menu([
        menu_item("Sort by amount").on_tap(MENU, |state, _| {
            state.calls.run("ui.BillListFragment.sortByAmount");
            state.throw(Crash::MenuItem)?;
            state.data.bills.sort_by_key(|bill| Reverse(bill.cents));
            if state.has(Bug::SortIsBackwards) {
                state.data.bills.reverse();
            }
            state.session.first_row = 0;
            Ok(())
        }),
        menu_item("Export").on_tap(MENU, |state, _| state.open(Page::Export)),
        menu_item("Clear history").on_tap(MENU, |state, _| state.show(Overlay::ClearHistory)),
    ])
}

pub(super) fn clear_dialog() -> Dialog {
    let clear = positive("Clear").on_tap("ui.ClearHistoryDialog.onConfirm", |state, _| {
        state.calls.run("data.BillRepository.removeAll");
        state.throw_if(state.data.bills.len() > 1, Crash::DialogButton)?;
        state.data.bills.clear();
        state.dismiss();
        Ok(())
    });
    Dialog::new("Clear history", vec![message("This removes every bill.")], Some(clear))
}

pub(super) fn open_bill(state: &mut State, index: usize) -> Outcome {
    state.open(Page::Bill)?;
    state.session.bill = index;
    Ok(())
}

pub(super) fn bill(state: &State) -> Content {
    let data = &state.data;
    let bill = &data.bills[state.session.bill];
    let paid = check_box("paid", "Paid", bill.paid);
    let body = [
        label("bill_title", if state.has(Bug::BlankBillTitle) { "" } else { &bill.title }),
        figure("total", "Total", data.money(bill.cents)),
        figure("people", "People", bill.people.to_string()),
        figure("share", "Each pays", data.money(divide(bill.cents, bill.people))),
        figure("receipt", "Receipt", if bill.receipt { "Attached" } else { "None" }),
        paid.on_tap("ui.BillDetailActivity.onPaidChanged", |state, _| {
            let works = !state.has(Bug::PaidDoesNotToggle);
            state.data.bills[state.session.bill].paid ^= works;
            Ok(())
        }),
        row([
            button("scan", "Scan receipt")
                .on_tap("ui.BillDetailActivity.onScanClicked", |state, _| scan_receipt(state)),
            button("delete", "Delete")
                .on_tap("ui.BillDetailActivity.onDeleteClicked", |state, _| {
                    state.show(Overlay::DeleteBill)
                }),
        ]),
    ];
    Content::new("Bill", body)
}

pub(super) fn scan_receipt(state: &mut State) -> Outcome {
    if !state.phone.granted.contains(&Permission::Camera) {
        return state.show(Overlay::Permission(Permission::Camera));
    }
    state.calls.run("ui.BillDetailActivity.scanReceipt > scan.ReceiptScanner.detect");
    state.throw(Crash::Native)?;
    state.data.bills[state.session.bill].receipt = true;
    state.tell("")
}

pub(super) fn delete_dialog() -> Dialog {
    let delete = positive("Delete").on_tap("ui.DeleteBillDialog.onConfirm", |state, _| {
        state.calls.run("data.BillRepository.remove");
        if !state.has(Bug::DeleteKeepsBill) {
            state.data.bills.remove(state.session.bill);
        }
        state.finish();
        Ok(())
    });
    Dialog::new("Delete bill", vec![message("This cannot be undone.")], Some(delete))
}

pub(super) fn export(state: &State) -> Content {
    let options = state.session.options;
    let formats = [("format_csv", "CSV", false), ("format_pdf", "PDF", true)];
    let formats = formats.map(|(id, name, pdf)| {
        let format = radio(id, name, options[PDF] == pdf).item(pdf.into());
        format.on_tap("ui.ExportActivity.onFormatChanged", |state, event| {
            state.session.options[PDF] = event.item == 1;
            state.tell("")
        })
    });
    let option = |id, text, item: usize| {
        let option = check_box(id, text, options[item]).item(item);
        option.on_tap("ui.ExportActivity.onOptionChanged", |state, event| {
            state.session.options[event.item] ^= true;
            state.tell("")
        })
    };
    let export =
        button("export", "Export").on_tap("ui.ExportActivity.onExportClicked", |state, _| {
            let options = state.session.options;
            state.calls.run(match (options[PDF], options[RECEIPTS]) {
                (true, true) => "export.PdfExporter.write > export.PdfExporter.appendReceipts",
                (true, false) => "export.PdfExporter.write",
                (false, _) => "export.CsvExporter.write",
            });
            state.throw_if(options[PDF] && options[RECEIPTS], Crash::Combination)?;
            state.tell("Saved to Downloads")
        });
    let body = [
        radio_group("format", formats),
        option("include_receipts", "Include receipts", RECEIPTS),
        option("unpaid_only", "Unpaid bills only", UNPAID),
    ];
    let export = (!state.has(Bug::ExportButtonMissing)).then_some(export);
    Content::new("Export", body.into_iter().chain(export))
}

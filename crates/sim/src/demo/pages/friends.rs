//! Who owes what.

use super::{Content, Dialog, Overlay, Page, Permission, menu_item, message, positive};
use crate::demo::bugs::Bug;
use crate::demo::crashes::Crash;
use crate::demo::data::{Friend, counted, is_email};
use crate::demo::node::{Node, button, field, figure, label, list, row};
use crate::demo::state::{Outcome, State};

const CONTACTS: [(&str, i64); 2] = [("Colleague", 2350), ("Teammate", 640)];

pub(super) fn friends(state: &State) -> Content {
    const MENU: &str = "ui.FriendListFragment.onOptionsItemSelected";
    let data = &state.data;
    let rows = data.friends.iter().enumerate().map(|(index, friend)| {
        let name = label("friend_name", &friend.name).weight(2);
        Node { height: 56, ..row([name, label("friend_owes", data.money(friend.owes))]) }
            .item(index)
            .on_tap("ui.FriendAdapter$ViewHolder.onClick", |state, event| {
                state.edit(0, "")?;
                state.show(Overlay::SettleUp(event.item))
            })
            .on_hold("ui.FriendAdapter$ViewHolder.onLongClick", |state, event| {
                state.throw(Crash::LongClick)?;
                state.show(Overlay::RemoveFriend(event.item))
            })
    });
    let count = if state.has(Bug::FriendCountStale) { 3 } else { data.friends.len() };
    let skipped = data.friends.first().filter(|_| state.has(Bug::OwedSkipsFirst));
    let owed = data.owed() - skipped.map_or(0, |friend| friend.owes);
    let body = [
        label("friend_count", counted(count, "friend")),
        figure("owed", "Owed to you", data.money(owed)),
        list("friends", rows),
        button("add_friend", "Add friend")
            .on_tap("ui.FriendListFragment.onAddClicked", |state, _| state.open(Page::AddFriend)),
    ];
    Content::new("Friends", body).menu([
        menu_item("Import from contacts").on_tap(MENU, |state, _| import_contacts(state)),
        menu_item("Send reminders").on_tap(MENU, |state, _| {
            let raced = state.build.luck.bool();
            state.calls.run("ui.FriendListFragment.sendReminders > work.ReminderQueue.next");
            state.throw_if(raced, Crash::Flaky)?;
            state.tell("Reminders sent")
        }),
    ])
}

pub(super) fn import_contacts(state: &mut State) -> Outcome {
    state.calls.run("ui.FriendListFragment.importContacts > data.ContactImporter.readContacts");
    if !state.phone.granted.contains(&Permission::Contacts) {
        state.throw(Crash::DeniedPermission)?;
        return state.show(Overlay::Permission(Permission::Contacts));
    }
    for (name, owes) in CONTACTS {
        if state.data.friends.iter().all(|friend| friend.name != name) {
            state.data.friends.push(Friend { name: name.to_owned(), owes });
        }
    }
    state.tell("Contacts imported")
}

pub(super) fn settle_dialog(state: &State, index: usize) -> Dialog {
    let friend = &state.data.friends[index];
    let body = vec![
        message(format!("{} owes you {}.", friend.name, state.data.money(friend.owes))),
        field("instalments", "Number of instalments", &state.session.fields[0])
            .on_edit("ui.SettleUpDialog.onTextChanged", |state, event| state.edit(0, event.text)),
    ];
    let settle = positive("Settle").item(index);
    let settle = settle.on_tap("ui.SettleUpDialog.onSettle", |state, event| {
        let typed = state.session.fields[0].trim();
        let instalments = if typed.is_empty() { Ok(1) } else { typed.parse::<i64>() };
        state.calls.run("model.Debt.instalment");
        state.throw_if(instalments == Ok(0), Crash::EdgeValue)?;
        state.dismiss();
        let Ok(instalments @ 1..) = instalments else {
            return state.tell("Instalments must be a whole number above zero");
        };
        let friend = &mut state.data.friends[event.item];
        friend.owes -= friend.owes / instalments;
        Ok(())
    });
    Dialog::new("Settle up", body, Some(settle))
}

pub(super) fn remove_dialog(state: &State, index: usize) -> Dialog {
    let question = message(format!("Remove {}?", state.data.friends[index].name));
    let remove = positive("Remove").item(index);
    let remove = remove.on_tap("ui.RemoveFriendDialog.onConfirm", |state, event| {
        state.calls.run("data.FriendDao_Impl.delete");
        state.data.friends.remove(event.item);
        state.dismiss();
        Ok(())
    });
    Dialog::new("Remove friend", vec![question], Some(remove))
}

pub(super) fn form(state: &State) -> Content {
    let [name, email] = &state.session.fields;
    let body = [
        field("name", "Name", name)
            .on_edit("ui.AddFriendActivity.onNameChanged", |state, typed| {
                state.edit(0, typed.text)
            }),
        field("email", "Email", email)
            .on_edit("ui.AddFriendActivity.onEmailChanged", |state, typed| {
                state.edit(1, typed.text)
            }),
        button("save", "Save").on_tap("ui.AddFriendActivity.onSaveClicked", |state, _| {
            let mut name = state.session.fields[0].trim().to_owned();
            if name.is_empty() {
                return state.tell("Enter a name");
            }
            if !is_email(&state.session.fields[1]) {
                return state.tell("Enter a valid email address");
            }
            state.calls.run("ui.AddFriendActivity.saveFriend > data.FriendDao_Impl.insert");
            state.throw(Crash::ValidForm)?;
            if state.has(Bug::FriendNameCut) {
                name.pop();
            }
            state.data.friends.insert(0, Friend { name, owes: 0 });
            state.finish();
            state.session.first_row = 0;
            Ok(())
        }),
    ];
    Content::new("Add friend", body)
}

//! The login, and what lies behind it.

use reenact_ui::Flag;

use super::{Content, Page};
use crate::demo::crashes::Crash;
use crate::demo::node::{button, field, label};
use crate::demo::state::State;
use crate::demo::{EMAIL, PASSWORD};

pub(super) fn login(state: &State) -> Content {
    let [email, password] = &state.session.fields;
    let body = [
        field("email", "Email", email)
            .on_edit("ui.LoginActivity.onEmailChanged", |state, typed| state.edit(0, typed.text)),
        field("password", "Password", &"•".repeat(password.chars().count()))
            .flag(Flag::Password, true)
            .on_edit("ui.LoginActivity.onPasswordChanged", |state, typed| {
                state.edit(1, typed.text)
            }),
        button("sign_in", "Sign in").on_tap("ui.LoginActivity.onSignInClicked", |state, _| {
            if state.phone.offline {
                return state.tell("You are offline");
            }
            if state.session.fields != [EMAIL, PASSWORD] {
                return state.tell("Wrong email or password");
            }
            state.calls.run("net.SyncClient.signIn");
            state.data.signed_in = true;
            state.finish();
            state.open(Page::Account)
        }),
    ];
    Content::new("Sign in", body)
}

pub(super) fn account(_: &State) -> Content {
    let body = [
        label("signed_in_as", format!("Signed in as {EMAIL}")),
        button("sync", "Sync now").on_tap("ui.AccountActivity.onSyncClicked", |state, _| {
            state.calls.run("net.SyncClient.push");
            state.throw(Crash::BehindLogin)?;
            state.tell(if state.phone.offline { "You are offline" } else { "Synced" })
        }),
        button("sign_out", "Sign out").on_tap("ui.AccountActivity.onSignOutClicked", |state, _| {
            state.data.signed_in = false;
            state.finish();
            Ok(())
        }),
    ];
    Content::new("Account", body)
}

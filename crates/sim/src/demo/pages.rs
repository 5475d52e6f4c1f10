//! The app's pages, and the menus and dialogs that open above them.

mod account;
mod friends;
mod history;
mod home;
mod settings;
mod split;

pub(super) use split::Calculator;

use super::PACKAGE;
use super::crashes::Crash;
use super::node::{Node, button, column, label, row};
use super::state::{Outcome, State};

pub(super) const LINKS: [&str; 3] =
    ["splitter://history", "https://splitter.example.org/bill/1", "splitter://invite"];

macro_rules! pages {
    ($($page:ident $activity:literal $fragment:expr, $content:path;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum Page { $($page),* }

        impl Page {
            pub(super) const ALL: [Self; [$($activity),*].len()] = [$(Self::$page),*];

            pub(super) fn activity(self) -> String {
                format!("{PACKAGE}.ui.{}", self.class())
            }

            pub(super) fn class(self) -> &'static str {
                match self { $(Self::$page => $activity),* }
            }

            pub(super) fn fragment(self) -> Option<&'static str> {
                match self { $(Self::$page => $fragment),* }
            }

            pub(super) fn content(self, state: &State) -> Content {
                match self { $(Self::$page => $content(state)),* }
            }
        }
    };
}

pages! {
    Home "MainActivity" Some("OverviewFragment"), home::overview;
    Statistics "StatisticsActivity" Some("ChartFragment"), home::statistics;
    About "AboutActivity" None, home::about;
    Licenses "LicensesActivity" None, home::licenses;
    Feedback "FeedbackActivity" None, home::feedback;
    Split "SplitActivity" Some("CalculatorFragment"), split::calculator;
    SaveBill "SaveBillActivity" None, split::save;
    History "HistoryActivity" Some("BillListFragment"), history::bills;
    Bill "BillDetailActivity" None, history::bill;
    Export "ExportActivity" None, history::export;
    Friends "FriendsActivity" Some("FriendListFragment"), friends::friends;
    AddFriend "AddFriendActivity" None, friends::form;
    Settings "SettingsActivity" Some("SettingsFragment"), settings::preferences;
    Reminders "RemindersActivity" None, settings::reminders;
    Login "LoginActivity" None, account::login;
    Account "AccountActivity" None, account::account;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Overlay {
    Menu,
    UnevenSplit,
    ClearHistory,
    DeleteBill,
    SettleUp(usize),
    RemoveFriend(usize),
    Currency,
    Permission(Permission),
}

impl Overlay {
    /// Its class, where the app has one for it.
    pub(super) fn dialog(self) -> Option<&'static str> {
        Some(match self {
            Self::UnevenSplit => "UnevenSplitDialog",
            Self::ClearHistory => "ClearHistoryDialog",
            Self::DeleteBill => "DeleteBillDialog",
            Self::SettleUp(_) => "SettleUpDialog",
            Self::RemoveFriend(_) => "RemoveFriendDialog",
            Self::Menu | Self::Currency | Self::Permission(_) => return None,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Permission {
    Camera,
    Contacts,
}

pub(super) enum Window {
    Page(Content),
    Menu(Vec<Node>),
    Dialog(Dialog),
    /// The system's own.
    Prompt(Node),
}

pub(super) struct Content {
    pub(super) title: &'static str,
    pub(super) body: Vec<Node>,
    pub(super) menu: Vec<Node>,
}

pub(super) struct Dialog {
    pub(super) title: &'static str,
    pub(super) body: Vec<Node>,
    pub(super) buttons: Vec<Node>,
}

impl Page {
    pub(super) fn window(self, state: &State) -> Window {
        Window::Dialog(match state.overlay {
            None => {
                let mut content = self.content(state);
                let notice = state.session.notice;
                content.body.extend((!notice.is_empty()).then(|| label("notice", notice)));
                return Window::Page(content);
            }
            Some(Overlay::Menu) => return Window::Menu(self.content(state).menu),
            Some(Overlay::Permission(permission)) => return Window::Prompt(prompt(permission)),
            Some(Overlay::UnevenSplit) => split::uneven_dialog(),
            Some(Overlay::ClearHistory) => history::clear_dialog(),
            Some(Overlay::DeleteBill) => history::delete_dialog(),
            Some(Overlay::SettleUp(friend)) => friends::settle_dialog(state, friend),
            Some(Overlay::RemoveFriend(friend)) => friends::remove_dialog(state, friend),
            Some(Overlay::Currency) => settings::currency_dialog(state),
        })
    }
}

impl Content {
    fn new(title: &'static str, body: impl IntoIterator<Item = Node>) -> Self {
        Self { title, body: body.into_iter().collect(), menu: Vec::new() }
    }

    fn menu(self, items: impl IntoIterator<Item = Node>) -> Self {
        Self { menu: items.into_iter().collect(), ..self }
    }
}

impl Dialog {
    /// With a button that cancels, before the given one.
    fn new(title: &'static str, body: Vec<Node>, positive: Option<Node>) -> Self {
        let cancel = button("android:id/button2", "Cancel");
        let cancel = cancel.on_tap("ui.BaseDialogFragment.onCancel", |state, _| {
            state.dismiss();
            Ok(())
        });
        Self { title, body, buttons: std::iter::once(cancel).chain(positive).collect() }
    }
}

pub(super) fn open_link(state: &mut State, url: &str) -> Outcome {
    let bill = url.strip_prefix("https://splitter.example.org/bill/");
    let bill = bill.and_then(|number| number.parse::<usize>().ok()?.checked_sub(1));
    state.hidden = false;
    while state.stack.len() > 1 {
        state.finish();
    }
    state.dismiss();
    state.call_on_create(Page::Home);
    state.calls.run(match url {
        "splitter://invite" => "ui.DeepLinkRouter.route > ui.DeepLinkRouter.openInvite",
        _ => "ui.DeepLinkRouter.route > ui.DeepLinkRouter.openPage",
    });
    match (url, bill) {
        (_, Some(bill)) if bill < state.data.bills.len() => history::open_bill(state, bill),
        ("splitter://history", _) => state.open(Page::History),
        ("splitter://invite", _) => {
            state.throw(Crash::DeepLink)?;
            state.open(Page::AddFriend)
        }
        _ => Ok(()),
    }
}

fn menu_item(title: &str) -> Node {
    Node { height: 48, ..row([label("title", title)]) }
}

fn message(text: impl Into<String>) -> Node {
    Node { height: 48, ..label("android:id/message", text) }
}

fn positive(text: &str) -> Node {
    button("android:id/button1", text)
}

fn prompt(permission: Permission) -> Node {
    const RESULT: &str = "ui.BaseActivity.onRequestPermissionsResult";
    let id = |name: &str| format!("com.android.permissioncontroller:id/{name}");
    let question = match permission {
        Permission::Camera => "Allow Splitter to take pictures and record video?",
        Permission::Contacts => "Allow Splitter to access your contacts?",
    };
    let allow = button(&id("permission_allow_button"), "Allow").on_tap(RESULT, |state, _| {
        let Some(Overlay::Permission(permission)) = state.overlay.take() else { return Ok(()) };
        state.phone.granted.push(permission);
        match permission {
            Permission::Camera => history::scan_receipt(state),
            Permission::Contacts => friends::import_contacts(state),
        }
    });
    let deny = button(&id("permission_deny_button"), "Don’t allow").on_tap(RESULT, |state, _| {
        state.dismiss();
        state.tell("Permission is needed for that")
    });
    let question = Node { height: 64, ..label(&id("permission_message"), question) };
    column(&id("grant_dialog"), [question, allow, deny])
}

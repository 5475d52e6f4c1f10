//! The running app: its back stack, what its pages hold, and its life cycle.

use super::bugs::Bug;
use super::crashes::Crash;
use super::data::Data;
use super::pages::{Calculator, Overlay, Page, Permission};

/// A handler returns, or throws.
pub(super) type Outcome = Result<(), Crash>;

#[derive(Clone, Debug, Default)]
pub(super) struct State {
    pub(super) build: Build,
    pub(super) phone: Phone,
    pub(super) data: Data,
    /// Empty while the app is not running.
    pub(super) stack: Vec<Page>,
    /// The pages below the top one, as they were left.
    paused: Vec<Session>,
    pub(super) session: Session,
    pub(super) calculator: Calculator,
    pub(super) overlay: Option<Overlay>,
    /// The launcher is in front.
    pub(super) hidden: bool,
    /// What a worker thread is about to throw.
    pub(super) doomed: Option<Crash>,
}

/// What outlasts a clean start.
#[derive(Clone, Debug)]
pub(super) struct Build {
    pub(super) crashes: bool,
    pub(super) bugs: Vec<Bug>,
    pub(super) luck: fastrand::Rng,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Phone {
    pub(super) landscape: bool,
    pub(super) night: bool,
    pub(super) offline: bool,
    pub(super) granted: Vec<Permission>,
}

/// What the top page holds. It is gone once the page is finished.
#[derive(Clone, Debug, Default)]
pub(super) struct Session {
    pub(super) fields: [String; 2],
    pub(super) options: [bool; 3],
    /// The bill that the page shows.
    pub(super) bill: usize,
    pub(super) first_row: usize,
    /// An error, or word that something was done.
    pub(super) notice: &'static str,
}

impl Default for Build {
    fn default() -> Self {
        Self { crashes: false, bugs: Vec::new(), luck: fastrand::Rng::with_seed(1) }
    }
}

impl State {
    /// Just launched, with sample data, and with leave to read the contacts.
    pub(super) fn installed(build: Build) -> Self {
        let phone = Phone { granted: vec![Permission::Contacts], ..Phone::default() };
        Self { build, phone, stack: vec![Page::Home], ..Self::default() }
    }

    pub(super) fn page(&self) -> Option<Page> {
        self.stack.last().copied()
    }

    pub(super) fn has(&self, bug: Bug) -> bool {
        self.build.bugs.contains(&bug)
    }

    /// Throws, in a build that has the planted crashes.
    pub(super) fn throw_if(&self, condition: bool, crash: Crash) -> Outcome {
        if condition && self.build.crashes { Err(crash) } else { Ok(()) }
    }

    pub(super) fn throw(&self, crash: Crash) -> Outcome {
        self.throw_if(true, crash)
    }

    pub(super) fn open(&mut self, page: Page) -> Outcome {
        self.stack.push(page);
        self.paused.push(std::mem::take(&mut self.session));
        self.overlay = None;
        self.create()
    }

    pub(super) fn finish(&mut self) {
        self.stack.pop();
        self.session = self.paused.pop().unwrap_or_default();
        self.overlay = None;
    }

    pub(super) fn show(&mut self, overlay: Overlay) -> Outcome {
        self.overlay = Some(overlay);
        Ok(())
    }

    pub(super) fn tell(&mut self, notice: &'static str) -> Outcome {
        self.session.notice = notice;
        Ok(())
    }

    pub(super) fn edit(&mut self, field: usize, text: &str) -> Outcome {
        text.clone_into(&mut self.session.fields[field]);
        self.tell("")
    }

    pub(super) fn dismiss(&mut self) {
        self.overlay = None;
    }

    pub(super) fn toggle_menu(&mut self) {
        let has_menu = self.page().is_some_and(|page| !page.content(self).menu.is_empty());
        match self.overlay {
            Some(Overlay::Menu) => self.dismiss(),
            None if has_menu => self.overlay = Some(Overlay::Menu),
            _ => {}
        }
    }

    pub(super) fn back(&mut self) -> Outcome {
        if self.overlay.take().is_some() {
            return Ok(());
        }
        self.throw_if(self.page() == Some(Page::Licenses), Crash::Back)?;
        if self.stack.len() == 1 {
            self.hidden = true;
        } else {
            self.finish();
        }
        Ok(())
    }

    pub(super) fn rotate(&mut self, landscape: bool) -> Outcome {
        if std::mem::replace(&mut self.phone.landscape, landscape) == landscape {
            return Ok(());
        }
        self.throw_if(self.page() == Some(Page::Statistics) && !self.hidden, Crash::Rotation)?;
        if self.has(Bug::RotationClearsAmount) && self.page() == Some(Page::Split) {
            self.calculator.amount.clear();
        }
        if self.has(Bug::RotationResetsPeople) && self.page() == Some(Page::Split) {
            self.calculator.people = Calculator::default().people;
        }
        self.create()
    }

    pub(super) fn set_night(&mut self, on: bool) -> Outcome {
        if std::mem::replace(&mut self.phone.night, on) == on { Ok(()) } else { self.create() }
    }

    /// Comes back to the front.
    pub(super) fn resume(&mut self) -> Outcome {
        self.hidden = false;
        self.close_menu();
        self.throw_if(self.page() == Some(Page::Export), Crash::Background)
    }

    /// Comes back in a new process, from the saved state.
    pub(super) fn restore(&mut self) -> Outcome {
        self.hidden = false;
        self.dismiss();
        self.throw_if(self.page() == Some(Page::SaveBill), Crash::ProcessDeath)?;
        self.create()
    }

    pub(super) fn revoke_permissions(&mut self) -> Outcome {
        self.phone.granted.clear();
        self.restore()
    }

    /// The top page's `onCreate`, which a change of configuration runs again.
    fn create(&mut self) -> Outcome {
        self.close_menu();
        let dark = self.phone.night || self.data.dark_theme;
        match self.page().filter(|_| !self.hidden) {
            Some(Page::Reminders) => self.throw(Crash::Entering),
            Some(Page::Bill) => self.throw_if(dark, Crash::DarkTheme),
            _ => Ok(()),
        }
    }

    fn close_menu(&mut self) {
        self.overlay.take_if(|overlay| *overlay == Overlay::Menu);
    }
}

//! What the code and the resources mean: which action runs which code, and opens which page.
//!
//! - `declared` holds the widgets of the XML files, and `hosts` says on which pages things are.
//! - `walk` goes back from an instruction to the *causes* of its running, which are in `cause`.
//!   `outside`, `senders` and `results` take it across the calls that only a library makes.
//! - `callbacks` names what Android calls, and `listeners` finds where a listener was set. From
//!   those, `handlers` has `views`, `dialogs`, `menus`, `preferences` or `compose` find the widget.
//! - `openers` says what opens a page, and `routes` joins that into a graph.

mod callbacks;
mod cause;
mod compose;
mod declared;
mod dialogs;
mod handlers;
mod hosts;
mod listeners;
mod menus;
mod openers;
mod outside;
mod preferences;
mod results;
mod routes;
mod senders;
mod views;
mod walk;

use std::fmt;

pub(crate) use self::callbacks::{Callback, action as action_of};
pub(crate) use self::cause::{Act, Cause, Note, Reveal, What, best, share};
pub(crate) use self::declared::{Declared, Widget};
pub(crate) use self::walk::Place;
use crate::code::{Analysis, Cache, Site};
use crate::program::{ClassId, MethodId, Program};
use crate::resources::ResourceId;
use crate::{Apk, Link};

/// The map of an app: from handlers to widgets, from widgets to pages, and from pages to pages.
///
/// A *page* is an activity, a fragment or a dialog. Making a map takes one pass over the app's
/// code. The rest is worked out when it is asked for, and kept.
pub struct Map<'a> {
    pub(crate) apk: &'a Apk,
    pub(crate) program: &'a Program,
    pub(crate) code: Analysis<'a>,
    pub(crate) declared: Declared<'a>,
    pages_at: Cache<MethodId, Vec<ClassId>>,
    pages_with: Cache<ResourceId, Vec<ClassId>>,
    activities: Cache<ClassId, Vec<ClassId>>,
    registrations: Cache<ClassId, listeners::ByClass>,
    openers: Cache<ClassId, Vec<Cause>>,
    causes: Cache<Site, Vec<Cause>>,
}

impl<'a> Map<'a> {
    /// The map of this app.
    pub fn new(apk: &'a Apk) -> Self {
        Self {
            apk,
            program: &apk.program,
            code: Analysis::new(apk),
            declared: Declared::new(apk),
            pages_at: Cache::new(),
            pages_with: Cache::new(),
            activities: Cache::new(),
            registrations: Cache::new(),
            openers: Cache::new(),
            causes: Cache::new(),
        }
    }

    /// Every way from one of the app's own pages to another that the code shows.
    pub fn links(&self) -> Vec<Link> {
        self.code.refuel();
        let is_page = |class: &ClassId| {
            let class = &self.program[*class];
            class.is_own && class.role.is_page() && class.children.is_empty()
        };
        let mut pages: Vec<_> = self.declared.activities.clone();
        pages.extend(self.program.defined().iter().copied().filter(is_page));
        let mut links = Vec::new();
        for page in crate::code::distinct(pages) {
            for cause in self.openers(page).iter() {
                match &cause.what {
                    What::Act(_) => {
                        let steps = self.approach(cause);
                        let from = steps[0].act().map_or(&[][..], |act| &act.pages);
                        links.extend(self.links_from(from, &steps, page, cause.odds));
                    }
                    What::Opening(from) => {
                        links.extend(self.links_from(&[*from], &[], page, cause.odds))
                    }
                    What::Launch => {}
                }
            }
        }
        links
    }

    /// The activities, by name, whose layouts, menus or preferences have a label that `fits`.
    pub fn activities_showing(&self, fits: impl Fn(&str) -> bool) -> Vec<String> {
        self.code.refuel();
        let widgets = self.declared.widgets().filter(|it| it.label().is_some_and(|it| fits(&it)));
        let pages: Vec<_> = widgets.flat_map(|it| self.pages_with(it.file).to_vec()).collect();
        let activities = self.activities_of(&pages).into_iter();
        let mut names: Vec<_> = activities.map(|class| self.name(class).to_owned()).collect();
        names.sort();
        names
    }

    pub(crate) fn name(&self, class: ClassId) -> &'a str {
        &self.program[class].name
    }

    pub(crate) fn id_name(&self, id: ResourceId) -> Option<String> {
        self.apk.table.name(id)
    }
}

impl fmt::Debug for Map<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Map").field(&self.apk.package()).finish()
    }
}

//! The pages on which code runs and layouts show, and the activities that hold those pages.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::{Map, Widget};
use crate::code::{Site, distinct};
use crate::program::{ClassId, MethodId, Role};
use crate::resources::ResourceId;

/// The most methods, files or pages that are looked at for one answer.
const MAX_VISITS: usize = 200;
const MAX_PAGES: usize = 12;

impl Map<'_> {
    /// The class and those that it is written in, from the inside out.
    pub(crate) fn enclosing(&self, class: ClassId) -> Vec<ClassId> {
        let name = self.name(class);
        let outer = name.rmatch_indices('$').take(8).map(|(end, _)| &name[..end]);
        let mut classes = vec![class];
        classes.extend(outer.filter_map(|name| self.program.class_named(name)));
        classes.push(self.program.top_level(class));
        distinct(classes)
    }

    /// The page whose own code the method is. A page's static helper runs on those of its callers.
    pub(crate) fn own_page(&self, method: MethodId) -> Option<ClassId> {
        let (program, it) = (self.program, &self.program[method]);
        let is_helper = program.is_static(method) && !it.name.contains('$')
            || it.name.ends_with("$default")
            || ["$Companion", "$Builder", "$Factory"]
                .iter()
                .any(|end| self.name(it.class).ends_with(end));
        let mut pages = self.enclosing(it.class).into_iter().filter(|_| !is_helper);
        pages.find(|&class| program[class].role.is_page())
    }

    /// The nearest pages from which the method is called, or its class is made.
    pub(crate) fn pages_at(&self, method: MethodId) -> Rc<Vec<ClassId>> {
        self.pages_at.get(method, || {
            let mut seen = FxHashSet::from_iter([method]);
            let mut level = vec![method];
            let mut pages = Vec::new();
            while pages.is_empty() && !level.is_empty() {
                pages.extend(level.iter().filter_map(|&method| self.own_page(method)));
                let users =
                    level.iter().filter(|_| pages.is_empty()).flat_map(|&it| self.users(it));
                let users = users.map(|site| site.method);
                level = users.filter(|&it| seen.len() < MAX_VISITS && seen.insert(it)).collect();
            }
            distinct(pages).into_iter().take(MAX_PAGES).collect()
        })
    }

    fn users(&self, method: MethodId) -> Vec<Site> {
        let mut sites = Vec::new();
        if !self.program.is_static(method) {
            for class in self.program.subtypes(self.program[method].class) {
                sites.extend(self.code.creations(class));
                for widget in self.declared.naming(class).iter().take(MAX_PAGES) {
                    sites.extend(self.uses_of_file(widget.file));
                }
            }
        }
        sites.extend(self.code.callers(method));
        self.code.fuel.spend(sites.len());
        sites
    }

    /// Where code names the file, or one that includes it.
    pub(crate) fn uses_of_file(&self, file: ResourceId) -> Vec<Site> {
        let mut files = vec![file];
        let mut sites = Vec::new();
        for at in 0..MAX_VISITS {
            let Some(&file) = files.get(at) else { break };
            sites.extend(self.code.uses.resource(file).iter().take(MAX_VISITS));
            for outer in self.declared.pointing_at(file).iter().take(MAX_VISITS) {
                if files.len() < MAX_VISITS && !files.contains(&outer.file) {
                    files.push(outer.file);
                }
            }
        }
        self.code.fuel.spend(files.len() + sites.len());
        sites
    }

    /// The pages that show a layout, a menu or a preference screen.
    pub(crate) fn pages_with(&self, file: ResourceId) -> Rc<Vec<ClassId>> {
        self.pages_with.get(file, || {
            let methods = distinct(self.uses_of_file(file).iter().map(|it| it.method).collect());
            let pages = methods.into_iter().flat_map(|method| self.pages_at(method).to_vec());
            distinct(pages.collect()).into_iter().take(MAX_PAGES).collect()
        })
    }

    /// Whether the widget's file is shown by one of these pages.
    pub(crate) fn is_on(&self, widget: Widget<'_>, pages: &[ClassId]) -> bool {
        let shown_by = self.pages_with(widget.file);
        shown_by.iter().any(|&one| pages.iter().any(|&other| self.program.are_related(one, other)))
    }

    /// The activities that may be on screen while the page is.
    pub(crate) fn activities(&self, page: ClassId) -> Rc<Vec<ClassId>> {
        self.activities.get(page, || {
            let mut pages = vec![page];
            let mut activities = Vec::new();
            for at in 0..4 * MAX_PAGES {
                let Some(&page) = pages.get(at) else { break };
                let hosts = self.hosts(page);
                if hosts.is_empty() && self.program[page].role == Role::Activity {
                    let concrete = self.program.subtypes(page).into_iter();
                    activities.extend(concrete.filter(|it| self.declared.activities.contains(it)));
                }
                pages = distinct([pages, hosts].concat());
            }
            activities.sort_by_key(|&activity| Some(activity) != self.declared.launcher);
            distinct(activities)
        })
    }

    pub(crate) fn activities_of(&self, pages: &[ClassId]) -> Vec<ClassId> {
        distinct(pages.iter().flat_map(|&page| self.activities(page).to_vec()).collect())
    }

    pub(crate) fn share_activity(&self, pages: &[ClassId], others: &[ClassId]) -> bool {
        let around = self.activities_of(pages);
        self.activities_of(others).iter().any(|activity| around.contains(activity))
    }

    /// The pages that hold this one. An activity has none, unless it is the content of a tab.
    fn hosts(&self, page: ClassId) -> Vec<ClassId> {
        let is_activity = self.program[page].role == Role::Activity;
        let mut hosts = Vec::new();
        for site in self.mentions(page) {
            if !is_activity || self.tab_at(site).is_some() {
                hosts.extend(self.pages_at(site.method).iter());
            }
        }
        for class in self.program.subtypes(page).into_iter().filter(|_| !is_activity) {
            for widget in self.declared.naming(class).iter().take(MAX_PAGES) {
                hosts.extend(self.pages_with(widget.file).iter());
            }
        }
        hosts.retain(|&host| host != page);
        hosts.truncate(MAX_VISITS);
        hosts
    }

    /// Those of the pages that lie in an activity of `context` come first, and then alone.
    pub(crate) fn near(&self, pages: &[ClassId], context: Option<ClassId>) -> Vec<ClassId> {
        let Some(context) = context else { return pages.to_vec() };
        if pages.is_empty() || pages.iter().any(|&page| self.program.extends(context, page)) {
            return vec![context];
        }
        let around = self.activities(context);
        let is_near = |page: &ClassId| self.activities(*page).iter().any(|it| around.contains(it));
        let near: Vec<_> = pages.iter().copied().filter(is_near).collect();
        if near.is_empty() { pages.to_vec() } else { near }
    }
}

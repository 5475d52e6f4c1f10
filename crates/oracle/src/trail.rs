//! A run reduced to variables and actions, and followed through the app's states.

use std::collections::BTreeMap;
use std::sync::Arc;

use reenact_ui::{Action, Flag, Run, Screen, Step, Widget};
use rustc_hash::FxHashMap;

use crate::Method;
use crate::engine::{Role, Value};
use crate::facts::{Facts, Input};
use crate::keys::{Key, row_label};
use crate::memo::Memo;
use crate::model::Model;
use crate::precedents::{Visit, Visitor};

/// The variable for the state that an action led to.
pub(crate) const NEXT: &str = "screen@next";
/// Marks a variable of the screen that was left for another.
pub(crate) const PREVIOUS: &str = "previous:";
/// Marks a variable of the row that was touched.
pub(crate) const TOUCHED: &str = "touched:";
pub(crate) const TYPED: &str = "typed:";

#[derive(Clone, Debug)]
pub(crate) struct Trail {
    pub(crate) name: Arc<str>,
    pub(crate) entries: Vec<(Option<Move>, Arc<Facts>)>,
    pub(crate) visits: Vec<Visit>,
}

/// A step, with what varies from one time to the next set apart from what it is.
#[derive(Clone, Debug)]
pub(crate) struct Move {
    /// As in `tapping save`.
    action: String,
    /// The list and the label of the row that it was done in.
    row: Option<(String, String)>,
    pub(crate) typed: Option<Input>,
    /// The typed text and the touched row.
    pub(crate) values: Vec<(String, Value)>,
}

/// One entry of a trail, placed in the model.
pub(crate) struct Moment<'a> {
    pub(crate) trail: &'a Trail,
    pub(crate) at: usize,
    pub(crate) state: Option<usize>,
    /// The state before, and the action done there.
    pub(crate) from: Option<(usize, String)>,
    /// The entry at which this state last showed since the launch.
    pub(crate) last: Option<usize>,
    /// It stayed in this state, or came back down the back stack to it.
    pub(crate) returned: bool,
    /// Only menus and dialogs have shown since `last`.
    pub(crate) direct: bool,
    /// It went to the page that had opened the one it left.
    pub(crate) went_back: bool,
    /// The options of each state as they last showed, named `state: variable`.
    pub(crate) options: Arc<BTreeMap<String, bool>>,
}

impl Trail {
    pub(crate) fn of(name: &str, run: &Run, method: Method) -> Self {
        Self::with_memo(name, run, method, &Memo::default())
    }

    pub(crate) fn with_memo(name: &str, run: &Run, method: Method, memo: &Memo) -> Self {
        let mut entries = Vec::new();
        let mut before: Option<(&Screen, Arc<[Key]>)> = None;
        let (mut visitor, mut visits) = (Visitor::default(), Vec::new());
        for (step, screen) in run.entries() {
            let done = step.as_ref().zip(before.as_ref()).map(|(step, (screen, keys))| {
                let hit = step.action().needs_widget().then(|| target(step, screen)).flatten();
                ((step, hit), Move::of(step, hit, screen, keys, method))
            });
            let (step, made) = done.unzip();
            let (keys, facts) = memo.reduce(screen, method);
            visits.push(visitor.visit(step, &facts.features));
            before = Some((screen, keys));
            entries.push((made, facts));
        }
        Self { name: name.into(), entries, visits }
    }

    pub(crate) fn follow<'a>(&'a self, model: &Model) -> Vec<Moment<'a>> {
        let mut moments: Vec<Moment<'a>> = Vec::with_capacity(self.entries.len());
        let (mut stack, mut seen) = (Vec::<usize>::new(), FxHashMap::default());
        let (mut options, mut last_page) = (Arc::new(model.defaults.clone()), 0);
        for (at, (made, facts)) in self.entries.iter().enumerate() {
            if made.is_none() {
                (stack, seen, options) =
                    (vec![], Default::default(), model.defaults.clone().into());
            }
            let state = model.state_of(facts);
            let from = made.as_ref().zip(moments.last().and_then(|before| before.state));
            let from = from.map(|(made, from)| (from, made.name(model, from)));
            let last = state.and_then(|state| seen.insert(state, at));
            let depth = stack.iter().position(|&below| Some(below) == state);
            let is_page = |&&state: &&usize| model.states[state].head.overlay.is_empty();
            let went_back =
                state.is_some() && stack.iter().rev().skip(1).find(is_page).copied() == state;
            stack.truncate(depth.unwrap_or(stack.len()));
            stack.extend(state);
            let direct = last.is_some_and(|last| last + 1 == at || last == last_page);
            if facts.head.overlay.is_empty() {
                last_page = at;
            }
            for (name, on) in state.into_iter().flat_map(|state| options_of(model, state, facts)) {
                if options.get(&name) != Some(&on) {
                    Arc::make_mut(&mut options).insert(name, on);
                }
            }
            let (returned, options) = (depth.is_some(), Arc::clone(&options));
            let trail = self;
            moments.push(Moment {
                trail,
                at,
                state,
                from,
                last,
                returned,
                direct,
                went_back,
                options,
            });
        }
        moments
    }
}

pub(crate) fn options_of<'a>(
    model: &'a Model,
    state: usize,
    facts: &'a Facts,
) -> impl Iterator<Item = (String, bool)> + 'a {
    let state = &model.states[state];
    let options = facts.values.iter().filter(|(name, _)| name.ends_with("@checked"));
    options
        .filter(|(name, _)| !state.is_row_data(name))
        .filter_map(|(name, value)| Some((format!("{}: {name}", state.name), value.as_flag()?)))
}

impl Move {
    fn of(
        step: &Step,
        hit: Option<Widget<'_>>,
        screen: &Screen,
        keys: &[Key],
        method: Method,
    ) -> Self {
        let is_stroke = matches!(step.action(), Action::Scroll { .. });
        let named = |widget: &Widget<'_>| {
            let key = &keys[widget.index()];
            !key.name.is_empty() && (key.is_list || !is_stroke || method == Method::Paper)
        };
        let widget = hit.and_then(|hit| std::iter::once(hit).chain(hit.ancestors()).find(named));
        let key = widget.map(|widget| &keys[widget.index()]);
        let mut action = gerund(step.action(), key.map_or("the page", |key| &key.name));

        let (mut values, mut typed) = (Vec::new(), None);
        let is_secret = widget.is_some_and(|widget| widget.is(Flag::Password));
        if let (Action::Type { text, secret: None }, false) = (step.action(), is_secret) {
            let input = typed.insert(Input::of(text));
            values.push((format!("{TYPED}@input"), input.pattern.clone()));
            values.extend(input.number.clone().map(|n| (format!("{TYPED}@input-number"), n)));
            if method == Method::Paper {
                action = format!("{action} “{text}”");
            }
        }
        let row = key.and_then(|key| key.row).and_then(|(list, row)| {
            let row = screen.widget(row)?;
            let cells = Facts::of_row(row, keys).into_iter();
            values.extend(cells.map(|(name, value)| (format!("{TOUCHED}{name}"), value)));
            Some((keys[list].name.clone(), row_label(row)))
        });
        Self { action, row, typed, values }
    }

    /// The rows of a list of data are alike. Those of a fixed list each do their own thing.
    fn name(&self, model: &Model, from: usize) -> String {
        match &self.row {
            Some((list, label)) if !model.states[from].data_lists.contains(list) => {
                format!("{} in the row “{label}”", self.action)
            }
            _ => self.action.clone(),
        }
    }
}

/// Bounds that are exactly a control's name it, even where something else lies at their centre.
pub(crate) fn target<'a>(step: &Step, screen: &'a Screen) -> Option<Widget<'a>> {
    let fits = |widget: &Widget<'_>| widget.takes_touch() && Some(widget.bounds()) == step.bounds();
    let exact = screen.widgets().rev().find(fits);
    let touched = || screen.receiver(step.action(), step.point()?);
    exact.or_else(|| step.target(screen)).or_else(touched)
}

pub(crate) fn gerund(action: &Action, widget: &str) -> String {
    let switch = |on: bool| if on { "on" } else { "off" };
    match action {
        Action::Tap => format!("tapping {widget}"),
        Action::LongPress => format!("long-pressing {widget}"),
        Action::Type { .. } => format!("typing into {widget}"),
        Action::Scroll { direction } => format!("scrolling {direction} in {widget}"),
        Action::Swipe { direction } => format!("swiping {direction} on {widget}"),
        Action::Key { key } => format!("pressing {key}"),
        Action::Rotate { .. } => "rotating".to_owned(),
        Action::DarkMode { on } => format!("switching the dark theme {}", switch(*on)),
        Action::Background => "leaving the app and returning".to_owned(),
        other => format!("“{}”", Step::new(other.clone()).description()),
    }
}

impl<'a> Moment<'a> {
    pub(crate) fn facts(&self) -> &'a Facts {
        self.facts_at(self.at)
    }

    pub(crate) fn facts_at(&self, at: usize) -> &'a Facts {
        &self.trail.entries[at].1
    }

    pub(crate) fn made(&self) -> Option<&'a Move> {
        self.trail.entries[self.at].0.as_ref()
    }

    /// What the action was done with: the kind of text typed, or else the state of the form.
    pub(crate) fn situation(&self) -> String {
        match self.made().and_then(|made| made.typed.as_ref()) {
            Some(typed) => typed.kind.to_owned(),
            None => self.facts_at(self.at.saturating_sub(1)).situation.join(", "),
        }
    }

    /// The entry that a variable is read from, and its name there.
    pub(crate) fn origin<'n>(&self, variable: &'n str) -> Option<(usize, &'n str)> {
        match Role::of(variable) {
            (Role::Subject, name) => Some((self.at, name)),
            (Role::Context, name) => self.origin(name),
            (Role::Given, name) => {
                let marked = [PREVIOUS, TOUCHED, TYPED].iter().find_map(|m| name.strip_prefix(m));
                match marked {
                    Some(name) => Some((self.at.checked_sub(1)?, name)),
                    None => Some((self.last?, name)),
                }
            }
        }
    }

    pub(crate) fn value(&self, model: &Model, variable: &str) -> Option<Value> {
        match Role::of(variable) {
            (Role::Subject, NEXT) => Some(model.states[self.state?].name.as_str().into()),
            (Role::Context, name) if Role::of(name).0 == Role::Given => self.value(model, name),
            (Role::Context, name) => self.options.get(name).map(|&on| on.into()),
            (Role::Given, name) if name.starts_with(TOUCHED) || name.starts_with(TYPED) => {
                let mut values = self.made()?.values.iter();
                values.find(|(own, _)| own == name).map(|(_, value)| value.clone())
            }
            _ => self.origin(variable).and_then(|(at, name)| self.facts_at(at).get(name)),
        }
    }
}

//! What a trace tells a search.

mod action;
mod kinds;
mod moment;
mod pages;
mod values;

use std::collections::HashSet;

pub use kinds::{Condition, Method, Page, Trigger};
use serde::Serialize;

use crate::names::{self, Place};
use crate::{Crash, Frame};

/// What a person would read from a trace before trying to reproduce it.
///
/// Clues are hints, not proof: they say what to try first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Clues {
    pages: Vec<Page>,
    methods: Vec<Method>,
    triggers: Vec<Trigger>,
    conditions: Vec<Condition>,
    names: Vec<String>,
    inputs: Vec<String>,
}

/// The parts of a crash that clues are read from.
struct Evidence<'a> {
    crash: &'a Crash,
    package: Option<&'a str>,
    /// Every frame, innermost first.
    path: Vec<&'a Frame>,
    app: Vec<Place<'a>>,
    /// The root cause's first.
    messages: Vec<&'a str>,
}

impl Clues {
    /// Reads the clues. `activities` are the full names in the app's manifest, and may be empty.
    pub fn of(crash: &Crash, package: Option<&str>, activities: &[String]) -> Self {
        let (path, mut app) = (crash.path(), crash.app_frames(package));
        // An activity of the app need not live in the app's package.
        let is_listed =
            |frame: &Frame| activities.iter().any(|name| name == Place::of(frame).outer());
        if !activities.is_empty() {
            let own: HashSet<&Frame> = app.into_iter().collect();
            app = path.iter().copied().filter(|it| is_listed(it) || own.contains(it)).collect();
        }
        let messages = crash
            .exceptions
            .iter()
            .rev()
            .filter_map(|link| link.message())
            .chain(crash.reason())
            .collect();
        let evidence = Evidence {
            crash,
            package: package.or(crash.package()),
            path,
            app: app.into_iter().map(Place::of).collect(),
            messages,
        };
        Self {
            pages: pages::read(&evidence, activities),
            methods: methods(&evidence),
            triggers: action::read(&evidence),
            conditions: moment::read(&evidence),
            names: values::names(&evidence),
            inputs: values::inputs(&evidence),
        }
    }

    /// Where the crash happened, best first.
    pub fn pages(&self) -> &[Page] {
        &self.pages
    }

    /// The app's methods, from the innermost to the entry point.
    pub fn methods(&self) -> &[Method] {
        &self.methods
    }

    /// The kinds of action that ran the code, the most telling first.
    ///
    /// A menu item, a preference or a dialog's button is not listed as a click as well.
    pub fn triggers(&self) -> &[Trigger] {
        &self.triggers
    }

    /// When it happened, the most telling first.
    pub fn conditions(&self) -> &[Condition] {
        &self.conditions
    }

    /// The view ids, resource names and keys that messages name.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Values worth typing: what a message quotes, then the edge values for the exception's kind.
    pub fn inputs(&self) -> &[String] {
        &self.inputs
    }
}

impl Evidence<'_> {
    fn says(&self, phrases: &[&str]) -> bool {
        self.messages.iter().any(|message| phrases.iter().any(|phrase| message.contains(phrase)))
    }

    /// Whether the name of any exception in the chain holds one of these.
    fn threw(&self, words: &[&str]) -> bool {
        self.crash.exceptions.iter().any(|link| words.iter().any(|word| link.class.contains(word)))
    }
}

fn methods(evidence: &Evidence<'_>) -> Vec<Method> {
    let mut methods = Vec::new();
    let mut seen = HashSet::new();
    let mut add = |class: &str, name: &str| {
        if seen.insert((class.to_owned(), name.to_owned())) {
            methods.push(Method { class: class.into(), name: name.into() });
        }
    };
    for frame in evidence.path.iter().filter(|frame| frame.is_native()) {
        if let Some((class, name)) =
            jni_method(&frame.method).filter(|(class, _)| !names::is_library_class(class))
        {
            add(&class, &name);
        }
    }
    for place in evidence.app.iter().filter(|place| !place.is_synthetic && !place.method.is_empty())
    {
        add(place.class, place.method);
        place.holder.into_iter().for_each(|holder| add(place.class, holder));
    }
    methods
}

/// `Java_org_example_Codec_decode_1all` is `org.example.Codec.decode_all`.
fn jni_method(symbol: &str) -> Option<(String, String)> {
    let mangled = symbol.strip_prefix("Java_")?.split("__").next()?;
    let name = mangled.replace("_00024", "$").replace('_', ".").replace(".1", "_");
    name.rsplit_once('.').map(|(class, method)| (class.into(), method.into()))
}

/// Whether a frame is one of these. A pattern is `method`, `Class.method` or `Class.`, where the
/// class stands for any whose name holds it; a method that ends in `*` is a prefix.
fn matches(frame: &Frame, patterns: &[&str]) -> bool {
    let place = Place::of(frame);
    patterns.iter().any(|pattern| {
        let (class, method) = pattern.rsplit_once('.').unwrap_or(("", pattern));
        let is_method = method.is_empty()
            || method
                .strip_suffix('*')
                .map_or(place.method == method, |start| place.method.starts_with(start));
        // A lambda is only written inside its method; it runs later.
        let is_running = !place.is_lambda || !class.is_empty();
        is_method && is_running && frame.class.contains(class)
    })
}

fn add<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}

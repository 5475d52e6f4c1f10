//! A screen as variables. Each is named `widget@attribute`.

use std::collections::BTreeSet;
use std::sync::Arc;

use reenact_ui::{Flag, PageType, Screen, Widget};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::Method;
use crate::engine::Value;
use crate::keys::{Key, brief, row_label};
use crate::precedents::Features;
use crate::reading::read;

/// The numbers of one text that become variables.
const NUMBERS: [&str; 3] = ["number", "number2", "number3"];

#[derive(Debug, Default)]
pub(crate) struct Facts {
    pub(crate) head: Head,
    /// The widgets outside the rows of lists, each with whether it has a label.
    pub(crate) widgets: FxHashMap<Arc<str>, bool>,
    /// Stands for the set of `widgets`.
    pub(crate) shape: String,
    /// In document order. Whether a widget is present is not among them.
    pub(crate) values: Vec<(Arc<str>, Value)>,
    places: FxHashMap<Arc<str>, usize>,
    /// What kind of text each field holds and which lists are empty, as in `amount: number`.
    pub(crate) situation: Vec<String>,
    pub(crate) sideways: bool,
    /// Each list that has rows, with a digest of their labels.
    pub(crate) lists: Vec<(String, String)>,
    pub(crate) features: Arc<Features>,
}

/// What two screens must share to be one state.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Head {
    pub(crate) package: String,
    pub(crate) activity: String,
    /// `menu`, `dialog` or nothing.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(crate) overlay: String,
    /// The first word of a dialog's title. The rest often names what the dialog is about.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(crate) heading: String,
}

/// A variable's widget and attribute.
pub(crate) fn split(variable: &str) -> (&str, &str) {
    variable.rsplit_once('@').unwrap_or((variable, ""))
}

impl Facts {
    pub(crate) fn of(screen: &Screen, keys: &[Key], method: Method) -> Self {
        let sideways = screen.rotation() % 2 == 1;
        let mut facts = Self { head: Head::of(screen), sideways, ..Self::default() };
        for (widget, key) in screen.widgets().zip(keys) {
            if key.name.is_empty() || key.row.is_some() {
                continue;
            }
            facts.widgets.insert(key.name.as_str().into(), !widget.label().is_empty());
            if key.is_list {
                facts.add_list(widget, keys);
            } else if method == Method::Paper {
                facts.add_attributes(&key.name, widget);
            } else {
                facts.add_widget(&key.name, widget);
                facts.add_choice(widget);
            }
        }
        let names: BTreeSet<&str> = facts.widgets.keys().map(|name| &**name).collect();
        facts.shape = digest(names);
        if method != Method::Paper {
            facts.features = Features::of(screen).into();
        }
        facts
    }

    /// The variables of one row, each named as the list's column is.
    pub(crate) fn of_row(row: Widget<'_>, keys: &[Key]) -> Vec<(Arc<str>, Value)> {
        let mut facts = Self::default();
        for cell in row.subtree().filter(|cell| !keys[cell.index()].name.is_empty()) {
            facts.add_widget(&keys[cell.index()].name, cell);
        }
        facts.values
    }

    pub(crate) fn get(&self, variable: &str) -> Option<Value> {
        match variable.strip_suffix("@present") {
            Some(widget) => Some(self.widgets.contains_key(widget).into()),
            None => self.places.get(variable).map(|&place| self.values[place].1.clone()),
        }
    }

    fn set(&mut self, widget: &str, attribute: &str, value: impl Into<Value>) {
        let name: Arc<str> = [widget, "@", attribute].concat().into();
        self.places.insert(Arc::clone(&name), self.values.len());
        self.values.push((name, value.into()));
    }

    fn add_widget(&mut self, name: &str, widget: Widget<'_>) {
        if widget.is(Flag::Editable) {
            self.add_field(name, widget);
        } else {
            let (text, description) = (read(widget.text()), read(widget.description()));
            self.set(name, "text", &*text.pattern);
            self.set(name, "description", &*description.pattern);
            let numbers = if text.pattern.is_empty() { description.numbers } else { text.numbers };
            for (attribute, number) in NUMBERS.into_iter().zip(numbers) {
                number.into_iter().for_each(|number| self.set(name, attribute, number));
            }
        }
        if widget.takes_touch() {
            self.set(name, "enabled", widget.is(Flag::Enabled));
            self.set(name, "selected", widget.is(Flag::Selected));
        }
        if widget.is(Flag::Checkable) {
            self.set(name, "checked", widget.is(Flag::Checked));
        }
    }

    fn add_field(&mut self, name: &str, field: Widget<'_>) {
        let text = if field.text() == field.hint() { "" } else { field.text() };
        if field.is(Flag::Password) {
            let kind = if text.is_empty() { "empty" } else { "secret" };
            return self.situation.push(format!("{name}: {kind}"));
        }
        let input = Input::of(text);
        self.situation.push(format!("{name}: {}", input.kind));
        self.set(name, "input", input.pattern);
        input.number.into_iter().for_each(|number| self.set(name, "input-number", number));
    }

    /// The label of the ticked radio button is a variable of its group: "15%" is then a rate.
    fn add_choice(&mut self, option: Widget<'_>) {
        let picked = option.is(Flag::Checked) && option.class().ends_with("RadioButton");
        let Some(group) = option.parent().filter(|_| picked) else { return };
        let name = if group.id().is_empty() { "the choice" } else { group.id() };
        if let Some(Some(number)) = read(option.text()).numbers.into_iter().next() {
            self.set(name, "choice", number);
        }
    }

    /// The paper's filter, and its types: a text is a number only if all of it is.
    fn add_attributes(&mut self, name: &str, widget: Widget<'_>) {
        let text = if widget.is(Flag::Password) { "" } else { widget.text() };
        match text.parse::<f64>() {
            Ok(number) if number.is_finite() => self.set(name, "number", number),
            _ => self.set(name, "text", text),
        }
        self.set(name, "description", widget.description());
        self.set(name, "enabled", widget.is(Flag::Enabled));
        self.set(name, "checked", widget.is(Flag::Checked));
    }

    fn add_list(&mut self, list: Widget<'_>, keys: &[Key]) {
        let name = &keys[list.index()].name;
        let rows: Vec<_> = list.children().filter(|row| row.is(Flag::Visible)).collect();
        // Rows beyond the edge are not in the hierarchy, so sizes and sums would be false.
        let fills = |last: &Widget<'_>| {
            list.bounds().bottom.saturating_sub(last.bounds().bottom) < last.bounds().height()
        };
        let whole = !(list.is(Flag::Scrollable) && rows.last().is_some_and(fills));
        if whole {
            self.set(name, "size", rows.len() as f64);
        }
        if rows.is_empty() {
            return self.situation.push(format!("{name}: empty"));
        }
        let labels: Vec<_> = rows.iter().copied().map(row_label).collect();
        self.lists.push((name.clone(), digest(labels.iter().map(String::as_str))));

        let mut columns = Vec::<(Arc<str>, Vec<Option<Value>>)>::new();
        let mut places = FxHashMap::default();
        for (at, &row) in rows.iter().enumerate() {
            for (variable, value) in Self::of_row(row, keys) {
                if variable.ends_with("@checked") {
                    self.set(&format!("{name}/“{}”", row_label(row)), "checked", value.clone());
                }
                let place = *places.entry(Arc::clone(&variable)).or_insert(columns.len());
                if place == columns.len() {
                    columns.push((variable, vec![None; rows.len()]));
                }
                columns[place].1[at] = Some(value);
            }
        }
        for (variable, cells) in columns {
            self.add_column(&variable, cells, whole);
        }
    }

    fn add_column(&mut self, variable: &str, cells: Vec<Option<Value>>, whole: bool) {
        let (name, attribute) = split(variable);
        let complete = cells.iter().all(Option::is_some);
        let values: Vec<Value> = cells.into_iter().flatten().collect();
        let (Some(first), Some(last)) = (values.first(), values.last()) else { return };
        match attribute {
            "enabled" => return self.set(name, "everywhere", complete),
            "checked" if whole => {
                let ticked = values.iter().filter(|value| value.as_flag() == Some(true));
                return self.set(name, "ticked", ticked.count() as f64);
            }
            "text" | "description" => {}
            _ if NUMBERS.contains(&attribute) && complete => {}
            _ => return,
        }
        if attribute != "description" {
            self.set(name, &format!("first-{attribute}"), first.clone());
        }
        if whole && attribute != "description" {
            self.set(name, &format!("last-{attribute}"), last.clone());
        }
        if let Some(sum) = Value::sum(&values).filter(|_| whole) {
            self.set(name, &format!("sum-{attribute}"), sum);
        }
        self.set(name, &format!("each-{attribute}"), values);
    }
}

/// Something typed.
#[derive(Clone, Debug)]
pub(crate) struct Input {
    pub(crate) pattern: Value,
    /// Exact, since nothing rounded it.
    pub(crate) number: Option<Value>,
    /// Apps treat inputs of one kind alike, so a new kind is a new situation and a new value is not.
    pub(crate) kind: &'static str,
}

impl Input {
    pub(crate) fn of(text: &str) -> Self {
        let reading = read(text);
        let number = reading.numbers.first().and_then(|number| number.as_ref()?.as_number());
        let plain = text.trim().bytes().all(|b| b.is_ascii_digit() || b"-.".contains(&b));
        let kind = match (&*reading.pattern, number) {
            ("", _) => "empty",
            ("#", None) => "huge number",
            ("#", Some(0.0)) => "zero",
            ("#", Some(..0.0)) => "negative number",
            ("#", _) if plain => "number",
            ("#", _) => "formatted number",
            (pattern, _) if pattern.contains('@') => "address",
            (pattern, _) if !crate::engine::is_filled(&pattern.into()) => "placeholder",
            (pattern, _) if pattern.chars().count() > 60 => "long text",
            _ => "text",
        };
        Self { pattern: reading.pattern.as_str().into(), number: number.map(Value::from), kind }
    }
}

impl Head {
    fn of(screen: &Screen) -> Self {
        let (overlay, title) = match screen.page_type() {
            PageType::Menu => ("menu", None),
            PageType::Dialog => {
                let confirm = || screen.widgets().find(|widget| widget.id() == "button1");
                ("dialog", screen.title().or_else(|| confirm().map(Widget::text)))
            }
            _ => ("", None),
        };
        let heading = title.and_then(|title| title.split_whitespace().next()).unwrap_or_default();
        Self {
            package: screen.package().unwrap_or_default().to_owned(),
            activity: screen.activity().unwrap_or_default().to_owned(),
            overlay: overlay.to_owned(),
            heading: read(&brief(heading)).pattern,
        }
    }
}

/// FNV-1a as 12 hex digits. It is stored, so the standard hasher, which may change, will not do.
pub(crate) fn digest<'a>(parts: impl IntoIterator<Item = &'a str>) -> String {
    let bytes = parts.into_iter().flat_map(|part| part.bytes().chain([0xff]));
    let hash = reenact_files::stable_hash(bytes);
    format!("{:012x}", (hash ^ hash >> 48) & 0xffff_ffff_ffff)
}

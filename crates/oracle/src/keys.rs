//! Names for widgets that stay the same when the layout shifts.

use reenact_ui::{Flag, PageType, Screen, Widget, words};
use rustc_hash::FxHashMap;

use crate::Method;
use crate::reading::read;

/// What one widget is called.
#[derive(Clone, Default)]
pub(crate) struct Key {
    /// Empty for a widget that only holds others. In a list, the same in each row.
    pub(crate) name: String,
    pub(crate) is_list: bool,
    /// The list and the row that it lies in, as widget indices.
    pub(crate) row: Option<(usize, usize)>,
}

/// A key for each widget, in document order.
pub(crate) fn keys(screen: &Screen, method: Method) -> Vec<Key> {
    if method == Method::Paper {
        return paths(screen);
    }
    let in_menu = screen.page_type() == PageType::Menu;
    let mut keys: Vec<Key> = Vec::with_capacity(screen.widgets().len());
    let mut taken = FxHashMap::<(Option<usize>, String), usize>::default();
    for widget in screen.widgets() {
        let row = widget.parent().and_then(|parent| {
            let above = &keys[parent.index()];
            if above.is_list { Some((parent.index(), widget.index())) } else { above.row }
        });
        // A menu's rows are commands, not data.
        let is_list = !in_menu && row.is_none() && holds_rows(widget);
        let mut name = String::new();
        if is_list || widget.is(Flag::Visible) && matters(widget) {
            name = match row {
                Some((list, _)) => format!("{}/{}", keys[list].name, id_or_class(widget)),
                None => role(widget, is_list),
            };
            let count = taken.entry((row.map(|(_, row)| row), name.clone())).or_default();
            *count += 1;
            if *count > 1 {
                name = format!("{name}[{count}]");
            }
        }
        keys.push(Key { name, is_list, row });
    }
    keys
}

/// The paper's names, as in `node[1].node[2]`.
fn paths(screen: &Screen) -> Vec<Key> {
    let mut keys: Vec<Key> = Vec::new();
    let mut children = vec![0; screen.widgets().len() + 1];
    for widget in screen.widgets() {
        let parent = widget.parent().map(Widget::index);
        let place = &mut children[parent.map_or(0, |parent| parent + 1)];
        *place += 1;
        let above = parent.map_or("hierarchy", |parent| &keys[parent].name);
        keys.push(Key { name: format!("{above}.node[{place}]"), ..Key::default() });
    }
    keys
}

fn matters(widget: Widget<'_>) -> bool {
    let class = widget.simple_class();
    widget.takes_touch()
        || !widget.text().is_empty()
        || !widget.description().is_empty()
        || class.ends_with("TextView")
        || class.ends_with("Button")
}

/// A list that holds another, or whole forms, is a pager or a page.
fn holds_rows(widget: Widget<'_>) -> bool {
    let repeats = || {
        let is_named =
            || words(widget.id()).iter().any(|w| ["list", "rows", "items"].contains(&&**w));
        let first = widget.children().next().map(|child| (child.class(), child.id()));
        widget.class().ends_with("LinearLayout")
            && widget.children().all(|child| Some((child.class(), child.id())) == first)
            && is_named()
    };
    (widget.is_list() || repeats())
        && widget.is(Flag::Visible)
        && !widget.subtree().skip(1).any(|inner| inner.is_list() || inner.is(Flag::Editable))
}

pub(crate) fn id_or_class<'a>(widget: Widget<'a>) -> &'a str {
    if widget.id().is_empty() { widget.simple_class() } else { widget.id() }
}

/// Its id; or else its label, the words around its number or its caption; or else its class.
fn role(widget: Widget<'_>, is_list: bool) -> String {
    if !widget.id().is_empty() {
        return widget.id().to_owned();
    }
    let has_words = |text: &str| text.contains(char::is_alphabetic);
    let shown = read(widget.text());
    let label = if is_list {
        String::new()
    } else if widget.takes_touch() {
        // The numbers of "10%" and "15%" are all that tells two options apart.
        let label = widget.label();
        if has_words(label) { read(label).pattern } else { label.to_owned() }
    } else if !shown.numbers.is_empty() && has_words(&shown.pattern) {
        shown.pattern
    } else if !shown.numbers.is_empty() {
        let siblings = widget.parent().into_iter().flat_map(Widget::children);
        let caption = siblings.take_while(|sibling| *sibling != widget).last().map(Widget::text);
        let caption = caption.filter(|text| has_words(text) && read(text).numbers.is_empty());
        if let Some(caption) = caption {
            return format!("beside “{}”", brief(caption));
        }
        String::new()
    } else {
        String::new()
    };
    if !label.is_empty() {
        return format!("“{}”", brief(&label));
    }
    match widget.ancestors().map(Widget::id).find(|id| !id.is_empty()) {
        Some(container) => format!("{} in {container}", widget.simple_class()),
        None => widget.simple_class().to_owned(),
    }
}

/// Its first text. The description of an icon before that is often the same in every row.
pub(crate) fn row_label(row: Widget<'_>) -> String {
    let mut texts = row.subtree().map(Widget::text);
    brief(texts.find(|text| !text.trim().is_empty()).unwrap_or(row.label()))
}

pub(crate) fn brief(text: &str) -> String {
    text.trim().chars().take(40).map(|c| if c.is_control() { ' ' } else { c }).collect()
}

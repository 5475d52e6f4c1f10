//! What can be done on a screen, and where a finger must land to do it.

use crate::boxes::Boxes;
use crate::{Action, Direction, Flag, Point, Screen, Widget};

/// Places to try across a widget, in percent, where something covers its centre.
const PROBES: [i64; 7] = [50, 25, 75, 10, 90, 3, 97];

/// An action that a widget of a [`Screen`] would take. [`Screen::step`] makes it a step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Offer {
    action: Action,
    widget: usize,
    point: Point,
}

impl Offer {
    /// For a field, typing with no text yet.
    pub fn action(&self) -> &Action {
        &self.action
    }

    /// The widget's [index](Widget::index).
    pub fn widget(&self) -> usize {
        self.widget
    }

    /// A point at which this widget, and not one above it, takes the action.
    pub fn point(&self) -> Point {
        self.point
    }

    /// Another action at the same place, such as typing a certain text.
    #[must_use]
    pub fn with_action(&self, action: Action) -> Self {
        Self { action, ..*self }
    }
}

impl Screen {
    /// The taps, long presses, typing and scrolls that the screen invites, in document order.
    ///
    /// Disabled widgets offer nothing, nor do those that others cover completely.
    pub fn offers(&self) -> &[Offer] {
        self.tree.cache.offers.get_or_init(|| {
            let usable = self.widgets().filter(|w| w.is(Flag::Visible) && w.is(Flag::Enabled));
            let offers = usable.flat_map(|widget| {
                invited(widget).into_iter().filter_map(move |action| widget.offer(action))
            });
            offers.collect()
        })
    }

    /// The widget that `action` at `point` goes to.
    ///
    /// That is the last visible one there that takes touches (for a scroll or a swipe: that
    /// scrolls), or else the last visible one.
    pub fn receiver(&self, action: &Action, point: Point) -> Option<Widget<'_>> {
        let under =
            || self.widgets().rev().filter(|w| w.is(Flag::Visible) && w.bounds().contains(point));
        under().find(|widget| widget.takes(action)).or_else(|| under().next())
    }

    fn takers(&self, action: &Action) -> &Boxes {
        self.tree.cache.takers[usize::from(action.is_stroke())].get_or_init(|| {
            let takers = self.widgets().filter(|w| w.is(Flag::Visible) && w.takes(action));
            Boxes::new(takers.map(|widget| (widget.index(), widget.bounds())))
        })
    }
}

impl Widget<'_> {
    /// The action on this widget, invited or not. `None` where no finger can reach it.
    pub fn offer(self, action: Action) -> Option<Offer> {
        let window = self.ancestors().last().unwrap_or(self).bounds();
        let area =
            if window.is_empty() { self.bounds() } else { self.bounds().intersection(window) };
        if area.is_empty() {
            return None;
        }
        // A plain widget passes the action to what holds it, so its own content is not in the way.
        let first_above = if self.takes(&action) { self.index() + 1 } else { self.node().end };
        let takers = self.screen().takers(&action);
        let mut points = PROBES.iter().flat_map(|&y| PROBES.map(|x| area.at_percent(x, y)));
        let point = points.find(|&point| takers.last_at(point) < Some(first_above))?;
        Some(Offer { action, widget: self.index(), point })
    }

    pub(crate) fn takes(self, action: &Action) -> bool {
        if action.is_stroke() { self.is(Flag::Scrollable) } else { self.takes_touch() }
    }
}

fn invited(widget: Widget<'_>) -> Vec<Action> {
    let mut actions = Vec::new();
    if widget.is(Flag::Editable) {
        actions.push(Action::type_text(""));
    }
    if widget.takes_touch() {
        actions.push(Action::Tap);
    }
    let list_listens = |list: Widget<'_>| list.is_adapter_view() && list.is(Flag::LongClickable);
    if widget.is(Flag::LongClickable) || widget.parent().is_some_and(list_listens) {
        actions.push(Action::LongPress);
    }
    // A closed spinner says that it scrolls, but only opens.
    if widget.is(Flag::Scrollable) && !widget.class().ends_with("Spinner") {
        let directions = if scrolls_sideways(widget) {
            [Direction::Right, Direction::Left]
        } else {
            [Direction::Down, Direction::Up]
        };
        actions.extend(directions.map(|direction| Action::Scroll { direction }));
    }
    actions
}

fn scrolls_sideways(widget: Widget<'_>) -> bool {
    if ["Horizontal", "Pager", "Gallery"].iter().any(|kind| widget.simple_class().contains(kind)) {
        return true;
    }
    // A `RecyclerView` can lie either way, and in a `ViewPager2` shows one child that fills it.
    let children: Vec<_> = widget.children().map(Widget::bounds).collect();
    match children[..] {
        [page] => widget.class().ends_with("RecyclerView") && page == widget.bounds(),
        [first, .., last] => last.left >= first.right && last.top < first.bottom,
        [] => false,
    }
}

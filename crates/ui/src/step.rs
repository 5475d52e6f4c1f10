//! One thing that a person does, as scripts, runs and reports hold it.

use serde::{Deserialize, Serialize};

use crate::{Action, Offer, Point, Rect, Screen, Selector, Widget};

/// An [`Action`], the widget that it is done to, and a sentence that says so.
///
/// ```json
/// {"action": "tap", "description": "Tap “Save”", "bounds": [0, 0, 200, 100],
///  "widget": {"class": "android.widget.Button", "label": "Save"}}
/// ```
///
/// `bounds` are where the widget was. `point` is there where the step does not land at their
/// centre. A step with no `widget` is played at those pixels.
///
/// Steps from a Maestro flow may have three more fields. `spot` is where the step lands, in percent of
/// its widget or of the screen. `until` makes a wait end when its widget is `shown`, `gone` or
/// `scrolled_to`, and fail if it never is. `else_skip` is described [below](Self::else_skip).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Step {
    #[serde(flatten)]
    action: Action,
    description: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    bounds: Option<Rect>,
    #[serde(skip_serializing_if = "Option::is_none")]
    point: Option<Point>,
    #[serde(rename = "widget", skip_serializing_if = "Option::is_none")]
    selector: Option<Box<Selector>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    other_app: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    spot: Option<[u8; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    until: Option<Until>,
    #[serde(skip_serializing_if = "Option::is_none")]
    else_skip: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Until {
    Shown,
    Gone,
    ScrolledTo,
}

impl Step {
    /// An action on the app or the device, such as a key or a rotation.
    ///
    /// An action that [needs a widget](Action::needs_widget) comes from [`Screen::step`] or
    /// [`Step::at`]; made here, it cannot be played.
    pub fn new(action: Action) -> Self {
        let description = action.sentence("the screen");
        Self {
            action,
            description,
            bounds: None,
            point: None,
            selector: None,
            other_app: None,
            spot: None,
            until: None,
            else_skip: None,
        }
    }

    /// An action at the centre of these pixels, whatever is there.
    pub fn at(action: Action, bounds: Rect) -> Self {
        let Point { x, y } = bounds.centre();
        let description = action.sentence(&format!("the screen at {x}, {y}"));
        Self { description, bounds: Some(bounds), ..Self::new(action) }
    }

    /// An action on whatever the selector finds when the step is played.
    pub fn on(action: Action, selector: Selector) -> Self {
        let description = action.sentence(&selector.to_string());
        Self { description, selector: Some(Box::new(selector)), ..Self::new(action) }
    }

    /// The same step in other words.
    #[must_use]
    pub fn with_description(mut self, description: impl Into<String>) -> Self {
        self.description = description.into();
        self
    }

    /// Marks it as done on a screen of this package, such as the camera's, and on no other.
    #[must_use]
    pub fn with_other_app(self, package: impl Into<String>) -> Self {
        Self { other_app: Some(package.into()), ..self }
    }

    /// Makes it [optional](Self::else_skip).
    #[must_use]
    pub fn with_else_skip(self, steps: usize) -> Self {
        Self { else_skip: Some(steps), ..self }
    }

    /// For an optional step: how many of the next ones are passed over where it cannot be done.
    pub fn else_skip(&self) -> Option<usize> {
        self.else_skip
    }

    /// Whether a replay may scroll to find its widget. It must not to see whether one is there.
    pub fn may_be_out_of_view(&self) -> bool {
        let must_be_there = self.selector.is_some() && self.else_skip.is_none();
        self.until.map_or(must_be_there, |until| until == Until::ScrolledTo)
    }

    /// The package that it is done in, where that is not the app under test.
    pub fn other_app(&self) -> Option<&str> {
        self.other_app.as_deref()
    }

    /// What it does.
    pub fn action(&self) -> &Action {
        &self.action
    }

    /// The sentence for a person, as in `Tap “Settings”`.
    pub fn description(&self) -> &str {
        &self.description
    }

    /// Where the widget was.
    pub fn bounds(&self) -> Option<Rect> {
        self.bounds
    }

    /// Where the finger lands. For a scroll or a swipe, the middle of its way.
    pub fn point(&self) -> Option<Point> {
        self.point.or(self.bounds.map(Rect::centre))
    }

    /// What finds the widget again.
    pub fn selector(&self) -> Option<&Selector> {
        self.selector.as_deref()
    }

    /// Whether both have one action and one selector, whatever their words and pixels.
    pub fn is_same_move(&self, other: &Self) -> bool {
        self.action == other.action && self.selector == other.selector
    }

    /// The widget of `screen` that the step is done to.
    pub fn target<'a>(&self, screen: &'a Screen) -> Option<Widget<'a>> {
        match &self.selector {
            Some(selector) => selector.find(screen, &self.action),
            None => screen.receiver(&self.action, self.spot_in(screen.bounds()).or(self.point())?),
        }
    }

    /// The step as it would be done on `screen`, with its bounds and point there.
    ///
    /// `None` where its widget is missing, disabled or covered, or its pixels are off the screen.
    pub fn locate(&self, screen: &Screen) -> Option<Self> {
        if self.other_app().is_some_and(|package| screen.package() != Some(package)) {
            return None;
        }
        if matches!(self.action, Action::EdgeSwipe { .. }) {
            return Some(Self { bounds: Some(screen.bounds()), point: None, ..self.clone() });
        }
        if let Some((until, selector)) = self.until.zip(self.selector()) {
            let is_shown = selector.find_shown(screen, &Action::Tap).is_some();
            let over = Self { action: Action::Wait { millis: 0 }, ..self.clone() };
            return (is_shown != (until == Until::Gone)).then_some(over);
        }
        if !self.action.needs_widget() {
            return Some(self.clone());
        }
        let widget = self.target(screen)?;
        let area = if self.selector.is_some() { widget.bounds() } else { screen.bounds() };
        if let Some(point) = self.spot_in(area) {
            return Some(self.clone().placed(area, point));
        }
        if self.selector.is_none() {
            return Some(self.clone());
        }
        let offer = widget.offer(self.action.clone())?;
        Some(self.clone().placed(widget.bounds(), offer.point()))
    }

    fn spot_in(&self, area: Rect) -> Option<Point> {
        self.spot.map(|[x, y]| area.at_percent(x.min(99).into(), y.min(99).into()))
    }

    fn placed(self, bounds: Rect, point: Point) -> Self {
        Self { bounds: Some(bounds), point: (point != bounds.centre()).then_some(point), ..self }
    }
}

impl Screen {
    /// The step that takes up one of this screen's offers.
    ///
    /// # Panics
    ///
    /// May panic if the offer is another screen's.
    pub fn step(&self, offer: &Offer) -> Step {
        let widget = self.widget(offer.widget()).expect("an offer of this screen");
        let description = offer.action().sentence(&in_a_sentence(widget));
        Step::on(offer.action().clone(), Selector::of(widget, offer.action()))
            .with_description(description)
            .placed(widget.bounds(), offer.point())
    }
}

fn in_a_sentence(widget: Widget<'_>) -> String {
    let name = widget.name();
    if widget.is_list() {
        "the list".to_owned()
    } else if widget.is(crate::Flag::Scrollable) && !widget.takes_touch() {
        "the page".to_owned()
    } else if name == widget.kind() {
        format!("the {name} {}", whereabouts(widget))
    } else if widget.label().is_empty() && name == widget.neighbour_label() {
        format!("the {} beside “{name}”", widget.kind())
    } else {
        format!("“{name}”")
    }
}

fn whereabouts(widget: Widget<'_>) -> &'static str {
    const PLACES: [[&str; 3]; 3] = [
        ["at the top left", "at the top", "at the top right"],
        ["on the left", "in the middle", "on the right"],
        ["at the bottom left", "at the bottom", "at the bottom right"],
    ];
    let (screen, centre) = (widget.screen().bounds(), widget.bounds().centre());
    let (first, second) = (screen.at_percent(33, 33), screen.at_percent(67, 67));
    let third =
        |at: i32, first: i32, second: i32| usize::from(at > first) + usize::from(at > second);
    PLACES[third(centre.y, first.y, second.y)][third(centre.x, first.x, second.x)]
}

#[derive(Deserialize)]
#[serde(expecting = "a step: an object with an `action`")]
struct Unchecked {
    #[serde(flatten)]
    action: Action,
    description: Option<String>,
    bounds: Option<Rect>,
    point: Option<Point>,
    widget: Option<Selector>,
    other_app: Option<String>,
    spot: Option<[u8; 2]>,
    until: Option<Until>,
    else_skip: Option<usize>,
}

impl TryFrom<Unchecked> for Step {
    type Error = &'static str;

    fn try_from(step: Unchecked) -> Result<Self, Self::Error> {
        let Unchecked {
            action,
            description,
            bounds,
            point,
            widget,
            other_app,
            spot,
            until,
            else_skip,
        } = step;
        match &action {
            Action::Slide { percent: 101.. } => return Err("`percent` must be from 0 to 100"),
            Action::Wait { millis: 600_001.. } => {
                return Err("a wait may last ten minutes at most");
            }
            Action::PutFile { to, .. } if !Action::is_storage_path(to) => {
                return Err("`to` must be a path within the shared storage, as in Download/a.txt");
            }
            _ if spot.is_some_and(|[x, y]| x.max(y) > 100) => {
                return Err("a point in percent must be from 0 to 100");
            }
            _ => {}
        }
        let pixel = point.map(|Point { x, y }| Rect::new(x, y, x, y));
        let plain = match (widget, bounds.or(pixel)) {
            (Some(selector), _) if selector.is_blank() => {
                return Err("a step's `widget` needs an `id`, a `label` or a `class`");
            }
            (Some(selector), _) => Self::on(action, selector),
            (None, Some(bounds)) => Self::at(action, bounds),
            (None, None) if let Some([x, y]) = spot => {
                let description = action.sentence(&format!("the screen at {x}%, {y}%"));
                Self::new(action).with_description(description)
            }
            (None, None) if action.needs_widget() => {
                return Err("a step on a widget needs `widget` or `bounds`");
            }
            (None, None) => Self::new(action),
        };
        let sentence = match (until, &plain.action, &plain.selector) {
            (None, ..) => plain.description.clone(),
            (Some(until), Action::Wait { .. }, Some(widget)) => match until {
                Until::Shown => format!("Wait until {widget} is shown"),
                Until::Gone => format!("Wait until {widget} is gone"),
                Until::ScrolledTo => format!("Scroll to {widget}"),
            },
            _ => return Err("`until` belongs to a wait that has a `widget`"),
        };
        let description = description.unwrap_or(sentence);
        Ok(Self { description, bounds, point, other_app, spot, until, else_skip, ..plain })
    }
}

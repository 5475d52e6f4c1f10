//! Where a step lands, in terms that every format can use.

use reenact_device::Input;
use reenact_ui::{Action, Direction, Point, Step};
use serde::Deserialize;
use serde_json::Value;

/// A selector's fields, by their names in a stored script.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Target {
    pub(super) class: String,
    pub(super) id: String,
    pub(super) label: String,
    pub(super) near: String,
    pub(super) within: String,
    pub(super) index: usize,
    pub(super) unique_id: bool,
    pub(super) query: Option<Value>,
    pub(super) or_focused: bool,
    /// In percent of the widget, where something covers its centre.
    #[serde(skip)]
    pub(super) spot: Option<[i64; 2]>,
}

impl Target {
    /// `None` for a step that has only pixels.
    pub(super) fn of(step: &Step) -> Option<Self> {
        let target = serde_json::to_value(step.selector()?).and_then(Self::deserialize).ok()?;
        let off_centre = step.bounds().zip(step.point()).filter(|(it, at)| it.centre() != *at);
        let percent = |at: i32, from: i32, length: i32| {
            ((i64::from(at) - i64::from(from)) * 100 / i64::from(length.max(1))).clamp(1, 99)
        };
        let spot = off_centre.map(|(it, at)| {
            [percent(at.x, it.left, it.width()), percent(at.y, it.top, it.height())]
        });
        Some(Self { spot, ..target })
    }

    /// The fields that an exported search needs. What is unique needs no tie-breakers.
    pub(super) fn texts(&self) -> Vec<(&'static str, &str)> {
        if self.unique_id && !self.id.is_empty() {
            return vec![("id", &self.id)];
        }
        let fields = [
            ("id", &self.id),
            ("label", &self.label),
            ("near", &self.near),
            ("kind", &self.class),
            ("within", &self.within),
        ];
        fields.into_iter().filter(|it| !it.1.is_empty()).map(|it| (it.0, it.1.as_str())).collect()
    }
}

/// What only a step from a Maestro flow has.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Extras {
    pub(super) spot: Option<[u8; 2]>,
    pub(super) until: Option<String>,
    else_skip: Option<usize>,
    widget: Option<Target>,
}

impl Extras {
    pub(super) fn of(step: &Step) -> Self {
        serde_json::to_value(step).and_then(Self::deserialize).unwrap_or_default()
    }

    pub(super) fn beyond_plain_steps(&self) -> Option<&'static str> {
        match &self.widget {
            _ if self.else_skip.is_some() => Some("optional steps"),
            _ if self.until.is_some() => Some("way to wait for a widget"),
            _ if self.spot.is_some() => Some("points in percent"),
            Some(it) if it.query.is_some() => Some("patterns or relations to find a widget by"),
            Some(it) if it.texts().is_empty() => Some("way to find the field that has the focus"),
            _ => None,
        }
    }
}

pub(super) fn point(step: &Step) -> Result<Point, String> {
    step.point().ok_or_else(|| "it needs pixels, and the step has no `bounds`".to_owned())
}

/// The ends of a scroll or a swipe, as a replay would move the finger.
pub(super) fn ends(step: &Step) -> Result<[Point; 2], String> {
    point(step)?;
    match Input::for_step(step) {
        Some(Input::Swipe { from, to }) => Ok([from, to]),
        _ => Err("the step has no `bounds` to move across".to_owned()),
    }
}

/// Which way the finger goes in a scroll or a swipe.
pub(super) fn finger(action: &Action) -> Option<Direction> {
    match action {
        Action::Scroll { direction } => Some(direction.opposite()),
        Action::Swipe { direction } => Some(*direction),
        _ => None,
    }
}

//! A flow's taps, swipes and typing.

use reenact_ui::{Action, Direction, Key, Point, Rect, Step};
use serde_json::json;

use super::commands::step;
use super::yaml::{self, Node};
use super::{Problem, Reader};

/// What `eraseText` takes away by default. That many stand for the whole text.
const WHOLE_TEXT: u16 = 50;
const MOST_TAPS: u16 = 100;
/// A swipe that starts within so many percent of an edge comes from it.
const EDGE: i32 = 2;

/// A point in percent, or else in pixels.
struct Spot {
    at: Point,
    in_percent: bool,
}

impl Reader {
    pub(super) fn touch(&mut self, action: Action, node: &Node) -> Result<(), Problem> {
        let spot = node.get("point").map(|it| self.spot(it)).transpose()?;
        let fields = match (self.selector(node)?, spot) {
            (widget, Some(Spot { at, in_percent: true })) => {
                json!({ "widget": widget, "spot": [at.x, at.y] })
            }
            (None, Some(Spot { at, .. })) => json!({ "point": at }),
            (_, Some(_)) => return Err(node.refuse("a `point` within a widget must be in percent")),
            (_, None) => json!({ "widget": self.widget(node)? }),
        };
        let times = node.get("repeat").map(|it| self.variables.number(it)).transpose()?;
        if times > Some(MOST_TAPS) {
            return Err(node.refuse(format_args!("`repeat` may be {MOST_TAPS} at most")));
        }
        let step = step(node, &action, fields)?;
        (0..times.unwrap_or(1)).for_each(|_| self.push(step.clone()));
        Ok(())
    }

    /// Maestro types wherever the focus is, after what is there. A step replaces a field's text.
    pub(super) fn input(&mut self, node: &Node) -> Result<(), Problem> {
        let typing = self.variables.typing(node)?;
        let Some(earlier) = self.take_last(|last| matches!(last.action(), Action::Type { .. }))
        else {
            return self.type_after_tap(node, &typing);
        };
        let joined = match (earlier.action(), typing) {
            (earlier, typing) if *earlier == Action::type_text("") => typing,
            (Action::Type { text: head, secret: None }, Action::Type { text, secret: None }) => {
                Action::type_text(format!("{head}{text}"))
            }
            _ => return Err(node.refuse("a secret must be all that is typed into its field")),
        };
        self.push(step(node, &joined, place_of(&earlier))?);
        Ok(())
    }

    pub(super) fn erase(&mut self, command: &Node, node: Option<&Node>) -> Result<(), Problem> {
        let count = node.and_then(|it| it.main("charactersToErase").ok());
        let count = count.map(|it| self.variables.number(it)).transpose()?.unwrap_or(WHOLE_TEXT);
        if count < WHOLE_TEXT {
            (0..count).for_each(|_| self.push(Step::new(Action::Key { key: Key::DELETE })));
            return Ok(());
        }
        let clear = Action::type_text("");
        match self.take_last(|last| *last.action() == Action::Tap) {
            Some(tap) => self.push(step(command, &clear, place_of(&tap))?),
            None => self.type_after_tap(command, &clear)?,
        }
        Ok(())
    }

    /// The tap may have been on the field, or on something that opens one.
    fn type_after_tap(&mut self, node: &Node, typing: &Action) -> Result<(), Problem> {
        let tap = self.steps.last().filter(|last| *last.action() == Action::Tap);
        let mut widget = tap.and_then(Step::selector).map_or(json!({}), |it| json!(it));
        widget["or_focused"] = true.into();
        self.push(step(node, typing, json!({ "widget": widget }))?);
        Ok(())
    }

    pub(super) fn scroll(&mut self, node: &Node) -> Result<(), Problem> {
        let down = Action::Scroll { direction: Direction::Down };
        self.push(step(node, &down, json!({ "spot": [50, 50] }))?);
        Ok(())
    }

    pub(super) fn swipe(&mut self, node: &Node) -> Result<(), Problem> {
        node.allow("direction from start end duration waitToSettleTimeoutMs")?;
        let (action, fields) = if let Some(way) = node.get("direction") {
            let direction = serde_json::from_value(json!(self.variables.fill(way)?.to_lowercase()));
            let direction = direction.map_err(|error| way.refuse(error))?;
            let fields = match node.get("from") {
                Some(from) => json!({ "widget": self.widget(from)? }),
                None => json!({ "spot": [50, 50] }),
            };
            (Action::Swipe { direction }, fields)
        } else {
            let (start, end) = (self.spot(node.need("start")?)?, self.spot(node.need("end")?)?);
            let (direction, middle) =
                (Direction::between(start.at, end.at), start.at.midpoint(end.at));
            let from_edge = match direction {
                Direction::Right => start.at.x,
                Direction::Left => 100 - start.at.x,
                Direction::Down => start.at.y,
                Direction::Up => 100 - start.at.y,
            };
            match start.in_percent {
                true if from_edge <= EDGE => (Action::EdgeSwipe { direction }, json!({})),
                true => (Action::Swipe { direction }, json!({ "spot": [middle.x, middle.y] })),
                false => {
                    (Action::Swipe { direction }, json!({ "bounds": around(start.at, end.at) }))
                }
            }
        };
        self.push(step(node, &action, fields)?);
        Ok(())
    }

    fn spot(&self, node: &Node) -> Result<Spot, Problem> {
        let text = self.variables.fill(node)?;
        let (x, y) = text.split_once(',').ok_or_else(|| node.refuse("a point is `x, y`"))?;
        let number = |part: &str| {
            yaml::parse::<u16>(node, part.trim().trim_end_matches('%'), "a whole number in range")
        };
        let at = Point::new(number(x)?.into(), number(y)?.into());
        Ok(Spot { at, in_percent: text.contains('%') })
    }
}

fn place_of(step: &Step) -> serde_json::Value {
    let stored = json!(step);
    json!({ "widget": stored["widget"], "point": step.point(), "spot": stored["spot"] })
}

/// A step's swipe goes across seven tenths of its bounds.
fn around(start: Point, end: Point) -> Rect {
    let Point { x, y } = start.midpoint(end);
    let (across, along) = ((start.x - end.x).abs() * 5 / 7, (start.y - end.y).abs() * 5 / 7);
    Rect::new(x - across, y - along, x + across, y + along)
}

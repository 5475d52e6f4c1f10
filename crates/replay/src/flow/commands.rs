//! Each command of a flow, as steps.

use reenact_ui::{Action, Key, Orientation, Step};
use serde_json::{Value, json};

use super::yaml::Node;
use super::{Problem, Reader};
use crate::export::{HELPER_LABEL, MAESTRO_KEYS};

/// How long Maestro looks for a widget that must be there.
const LOOK_MILLIS: u32 = 17_000;
const HOME: Action = Action::Key { key: Key::HOME };

impl Reader {
    pub(super) fn command(&mut self, command: &Node) -> Result<(), Problem> {
        let (name, node) = match command.fields() {
            [] => (command.text()?, None),
            [(name, node)] => (name.as_str(), Some(node).filter(|it| it.as_text() != Some(""))),
            [_, (name, node), ..] => {
                return Err(
                    node.refuse(format_args!("`{name}` must be indented under its command"))
                );
            }
        };
        let needed = || node.ok_or_else(|| command.refuse(format_args!("`{name}` needs a value")));
        let first = self.steps.len();
        let is_optional = node.map(|it| it.flag("optional")).transpose()?.flatten() == Some(true);
        if is_optional {
            self.settled = first;
        }
        match name {
            "tapOn" => self.touch(Action::Tap, needed()?)?,
            "longPressOn" => self.touch(Action::LongPress, needed()?)?,
            "doubleTapOn" => self.touch(Action::DoubleTap, needed()?)?,
            "inputText" if command.get(name).is_some() && node.is_none() => {}
            "inputText" => self.input(needed()?.main("text")?)?,
            "eraseText" => self.erase(command, node)?,
            "scroll" => self.scroll(command)?,
            "swipe" => self.swipe(needed()?)?,
            "assertVisible" => self.wait(needed()?, "shown", LOOK_MILLIS)?,
            "assertNotVisible" => self.wait(needed()?, "gone", LOOK_MILLIS)?,
            "extendedWaitUntil" => self.wait_long(needed()?, is_optional)?,
            "scrollUntilVisible" => self.scroll_until(needed()?)?,
            "launchApp" => self.launch(node)?,
            "stopApp" | "killApp" | "clearState" => self.stop(name, node)?,
            "runFlow" => self.run_flow(needed()?)?,
            "repeat" => self.repeat(needed()?)?,
            "retry" => self.body(needed()?, "maxRetries file commands env")?,
            "back" => self.push(Step::new(Action::Key { key: Key::BACK })),
            // A replay waits for the screen to settle, and its keyboard covers nothing.
            "waitForAnimationToEnd" | "hideKeyboard" | "clearKeychain" => {}
            "takeScreenshot" | "startRecording" | "stopRecording" => {}
            "pressKey" | "openLink" | "setOrientation" | "setDarkMode" | "setAirplaneMode" => {
                self.push(Step::new(self.on_the_device(name, needed()?)?));
            }
            _ => return Err(command.refuse(format_args!("the command `{name}` cannot be done"))),
        }
        if is_optional {
            self.make_optional(first);
        }
        Ok(())
    }

    /// Where one of the steps from `first` on cannot be done, the rest are passed over.
    fn make_optional(&mut self, first: usize) {
        let steps = self.steps.split_off(first);
        let rest = (0..steps.len()).rev();
        let skipping = |(step, rest): (Step, usize)| match (step.selector(), step.else_skip()) {
            (Some(_), None) => step.with_else_skip(rest),
            _ => step,
        };
        self.steps.extend(steps.into_iter().zip(rest).map(skipping));
    }

    fn on_the_device(&self, name: &str, node: &Node) -> Result<Action, Problem> {
        let field = match name {
            "pressKey" => "key",
            "openLink" => "link",
            "setOrientation" => "orientation",
            _ => "value",
        };
        node.allow(&format!("{field} autoVerify"))?;
        let value = self.variables.fill(node.main(field)?)?;
        let word = value.to_lowercase();
        let on = match word.as_str() {
            "enabled" => Some(true),
            "disabled" => Some(false),
            _ => None,
        };
        let orientation = match word.as_str() {
            "portrait" => Some(Orientation::Portrait),
            _ => word.starts_with("landscape").then_some(Orientation::Landscape),
        };
        let named = MAESTRO_KEYS.iter().find(|it| it.1.eq_ignore_ascii_case(&value));
        let action = match name {
            "pressKey" => named.map(|it| it.0).or(word.parse().ok()).map(|key| Action::Key { key }),
            "openLink" => Some(Action::OpenLink { url: value.clone() }),
            "setOrientation" => orientation.map(|orientation| Action::Rotate { orientation }),
            "setDarkMode" => on.map(|on| Action::DarkMode { on }),
            _ => on.map(|on| Action::Offline { on }),
        };
        action.ok_or_else(|| node.refuse(format_args!("`{name}: {value}` cannot be done")))
    }

    fn wait(&mut self, widget: &Node, until: &str, millis: u32) -> Result<(), Problem> {
        let selector = self.widget(widget)?;
        let fields = json!({ "widget": selector, "until": until });
        self.push(step(widget, &Action::Wait { millis }, fields)?);
        Ok(())
    }

    fn wait_long(&mut self, node: &Node, is_optional: bool) -> Result<(), Problem> {
        node.allow("visible notVisible timeout")?;
        let timeout = node.get("timeout").map(|it| self.variables.number(it));
        let millis = timeout.transpose()?.unwrap_or(LOOK_MILLIS);
        let id = node.get("visible").and_then(|it| it.get("id")?.as_text());
        if is_optional && id == Some("no_such_id") {
            self.push(step(node, &Action::Wait { millis }, json!({}))?);
            return Ok(());
        }
        self.wait_for_both(node, millis)
    }

    fn wait_for_both(&mut self, node: &Node, millis: u32) -> Result<(), Problem> {
        for (name, until) in [("visible", "shown"), ("notVisible", "gone")] {
            node.get(name).map(|widget| self.wait(widget, until, millis)).transpose()?;
        }
        Ok(())
    }

    fn scroll_until(&mut self, node: &Node) -> Result<(), Problem> {
        node.allow(
            "element direction timeout speed visibilityPercentage centerElement waitToSettleTimeoutMs",
        )?;
        let way = node.get("direction").map(|it| self.variables.fill(it)).transpose()?;
        match way.filter(|way| !["up", "down"].contains(&&*way.to_lowercase())) {
            Some(way) => Err(node.refuse(format_args!("`scrollUntilVisible` cannot go {way}"))),
            None => self.wait(node.need("element")?, "scrolled_to", 0),
        }
    }

    fn launch(&mut self, node: Option<&Node>) -> Result<(), Problem> {
        self.check_app(node, "appId clearState clearKeychain stopApp permissions")?;
        let flag = |name| node.map(|it| it.flag(name)).transpose().map(Option::flatten);
        let clear_data = flag("clearState")? == Some(true);
        let restarts = clear_data || flag("stopApp")? != Some(false);
        let all = node.and_then(|it| it.get("permissions")?.get("all")?.as_text());
        let had_left = self.take_last(|last| *last.action() == HOME).is_some();
        if restarts {
            self.relaunch(clear_data);
        }
        if all == Some("deny") {
            self.push(Step::new(Action::DenyPermissions));
        } else if had_left && !restarts {
            self.push(Step::new(Action::Background));
        }
        self.is_stopped = false;
        Ok(())
    }

    fn stop(&mut self, name: &str, node: Option<&Node>) -> Result<(), Problem> {
        self.check_app(node, "appId")?;
        self.take_last(|last| *last.action() == HOME);
        match name {
            "killApp" if !self.steps.is_empty() => self.push(Step::new(Action::ProcessDeath)),
            _ => self.relaunch(name == "clearState"),
        }
        self.is_stopped = true;
        Ok(())
    }

    /// Every replay begins with a launch.
    fn relaunch(&mut self, clears: bool) {
        let is_stopped = self.is_stopped;
        let stop = self.take_last(|_| is_stopped);
        let clear_data =
            clears || stop.is_some_and(|it| *it.action() == Action::Relaunch { clear_data: true });
        if !self.steps.is_empty() {
            self.push(Step::new(Action::Relaunch { clear_data }));
        }
    }

    fn check_app(&self, node: Option<&Node>, known: &str) -> Result<(), Problem> {
        let Some(node) = node else { return Ok(()) };
        node.allow(known)?;
        match node.main("appId").and_then(|id| self.variables.fill(id)) {
            Ok(id) if id != self.package && !self.package.is_empty() => {
                Err(node.refuse(format_args!("{id} is another app than the flow's own")))
            }
            _ => Ok(()),
        }
    }

    fn run_flow(&mut self, node: &Node) -> Result<(), Problem> {
        // A replay sees a crash, and clears a field, by itself.
        if node.get("label").and_then(Node::as_text).is_some_and(|it| it.starts_with(HELPER_LABEL))
        {
            return Ok(());
        }
        let Some(when) = node.get("when") else { return self.body(node, "file commands env") };
        when.allow("visible notVisible platform")?;
        let platform = when.get("platform").map(Node::text).transpose()?;
        if platform.is_some_and(|it| !it.eq_ignore_ascii_case("android")) {
            return Ok(());
        }
        let first = self.steps.len();
        self.wait_for_both(when, 0)?;
        let guards = first..self.steps.len();
        self.settled = guards.end;
        self.body(node, "file commands env when")?;
        self.settled = self.steps.len();
        for at in guards {
            self.steps[at] = self.steps[at].clone().with_else_skip(self.settled - at - 1);
        }
        Ok(())
    }

    fn repeat(&mut self, node: &Node) -> Result<(), Problem> {
        node.allow("times commands")?;
        let times: u32 = self.variables.number(node.need("times")?)?;
        (0..times).try_for_each(|_| self.run(node.need("commands")?))
    }

    fn body(&mut self, node: &Node, known: &str) -> Result<(), Problem> {
        node.allow(known)?;
        let outer = self.variables.clone();
        self.variables.define(node.get("env"))?;
        match node.get("commands") {
            Some(commands) => self.run(commands)?,
            None => self.include(node.main("file")?)?,
        }
        self.variables = outer;
        Ok(())
    }
}

/// A step with these fields of a stored one, checked as that is.
pub(super) fn step(node: &Node, action: &Action, mut fields: Value) -> Result<Step, Problem> {
    for (name, value) in json!(action).as_object().into_iter().flatten() {
        fields[name] = value.clone();
    }
    serde_json::from_value(fields).map_err(|error| node.refuse(error))
}

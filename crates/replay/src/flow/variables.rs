//! `${NAME}` in a flow. Maestro takes any JavaScript there; we take a name, and a default for it.

use std::collections::BTreeMap;
use std::str::FromStr;

use reenact_ui::Action;

use super::Problem;
use super::yaml::{self, Node};
use crate::Secrets;

const LONGEST_TEXT: usize = 1 << 16;

#[derive(Clone)]
enum Value {
    Text(String),
    /// The flow does not have it: it is given when the flow is run, under this name.
    Given(String),
}

#[derive(Clone, Default)]
pub(super) struct Variables(BTreeMap<String, Value>);

impl Variables {
    pub(super) fn define(&mut self, env: Option<&Node>) -> Result<(), Problem> {
        for (name, node) in env.map_or(&[][..], Node::fields) {
            self.0.insert(name.clone(), self.value(node)?);
        }
        Ok(())
    }

    pub(super) fn fill(&self, node: &Node) -> Result<String, Problem> {
        match self.value(node)? {
            Value::Text(text) => Ok(text),
            Value::Given(name) => Err(unset(node, &name)),
        }
    }

    pub(super) fn number<T: FromStr>(&self, node: &Node) -> Result<T, Problem> {
        yaml::parse(node, &self.fill(node)?, "a whole number in range")
    }

    /// A variable that the flow does not set is typed as a secret.
    pub(super) fn typing(&self, node: &Node) -> Result<Action, Problem> {
        Ok(match self.value(node)? {
            Value::Text(text) => Action::type_text(text),
            Value::Given(name) => {
                Action::type_secret(name.trim_start_matches(&Secrets::variable("")).to_lowercase())
            }
        })
    }

    fn value(&self, node: &Node) -> Result<Value, Problem> {
        let whole = node.text()?;
        let mut pieces = whole.split('$');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let Some((code, rest)) = piece.strip_prefix('{').and_then(|it| it.split_once('}'))
            else {
                text.extend(["$", piece]);
                continue;
            };
            if text.ends_with('\\') {
                text.pop();
                text.extend(["$", piece]);
                continue;
            }
            match self.evaluate(code) {
                Some(Value::Text(value)) => text.extend([&value, rest]),
                Some(given) if whole.len() == code.len() + 3 => return Ok(given),
                Some(Value::Given(name)) => return Err(unset(node, &name)),
                None => {
                    return Err(node.refuse(format_args!("the JavaScript `{code}` cannot be run")));
                }
            }
            if text.len() > LONGEST_TEXT {
                return Err(node.refuse("its variables make it longer than 64 KiB"));
            }
        }
        Ok(Value::Text(text))
    }

    /// `NAME` or `NAME || "default"`.
    fn evaluate(&self, code: &str) -> Option<Value> {
        let (name, default) = match code.split_once("||") {
            Some((name, default)) => {
                let inside = |mark| default.trim().strip_prefix(mark)?.strip_suffix(mark);
                (name.trim(), Value::Text(inside('"').or_else(|| inside('\''))?.to_owned()))
            }
            None => (code.trim(), Value::Given(code.trim().to_owned())),
        };
        let is_name = name.starts_with(|c: char| !c.is_ascii_digit())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        is_name.then(|| self.0.get(name).cloned().unwrap_or(default))
    }
}

fn unset(node: &Node, name: &str) -> Problem {
    node.refuse(format_args!("the variable {name} has no value; set it under `env`"))
}

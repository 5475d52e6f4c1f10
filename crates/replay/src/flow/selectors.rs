//! A flow's selectors, in the form that a stored script has.

use serde_json::{Map, Value, json};

use super::yaml::Node;
use super::{Problem, Reader};

const STATES: [&str; 4] = ["enabled", "checked", "selected", "focused"];
const NEIGHBOURS: [&str; 6] = ["below", "above", "leftOf", "rightOf", "childOf", "containsChild"];
/// They stand among a selector's fields, but belong to its command.
const OF_THE_COMMAND: [&str; 8] = [
    "label",
    "optional",
    "point",
    "repeat",
    "delay",
    "retryTapIfNoChange",
    "waitUntilVisible",
    "waitToSettleTimeoutMs",
];

impl Reader {
    /// `None` where the node names no widget. A plain label or id stays one, which every export takes.
    pub(super) fn selector(&self, node: &Node) -> Result<Option<Value>, Problem> {
        let query = self.query(node)?;
        let only = |name| query.get(name).filter(|_| query.len() == 1)?.as_str().and_then(literal);
        Ok(match (only("text"), only("id")) {
            (Some(label), _) => Some(json!({ "label": label })),
            (_, Some(id)) => Some(json!({ "id": id.split_once(":id/").map_or(&*id, |it| it.1) })),
            _ => (!query.is_empty()).then(|| json!({ "query": query })),
        })
    }

    pub(super) fn widget(&self, node: &Node) -> Result<Value, Problem> {
        self.selector(node)?.ok_or_else(|| node.refuse("it names no widget"))
    }

    fn query(&self, node: &Node) -> Result<Map<String, Value>, Problem> {
        let mut query = Map::new();
        if node.as_text().is_some_and(|text| !text.is_empty()) {
            query.insert("text".to_owned(), self.pattern(node)?);
        }
        for (name, value) in node.fields() {
            let value = match name.as_str() {
                "text" | "id" => self.pattern(value)?,
                "index" => self.variables.number::<i32>(value)?.into(),
                "containsDescendants" => {
                    value.list()?.iter().map(|it| self.query(it)).collect::<Result<_, _>>()?
                }
                name if STATES.contains(&name) => node.flag(name)?.into(),
                name if NEIGHBOURS.contains(&name) => self.query(value)?.into(),
                name if OF_THE_COMMAND.contains(&name) => continue,
                _ => return Err(value.refuse(format_args!("a widget cannot be found by `{name}`"))),
            };
            query.insert(name.clone(), value);
        }
        Ok(query)
    }

    fn pattern(&self, node: &Node) -> Result<Value, Problem> {
        let pattern = self.variables.fill(node)?;
        match ["(?=", "(?!", "(?<=", "(?<!", r"\Q", r"\p{"].iter().find(|it| pattern.contains(*it))
        {
            Some(syntax) => {
                Err(node.refuse(format_args!("a pattern with `{syntax}` cannot be read")))
            }
            None => Ok(pattern.into()),
        }
    }
}

/// The one text that a pattern is meant to match. People leave the marks in `Sure?` and `1.5` bare.
fn literal(pattern: &str) -> Option<String> {
    let (mut text, mut chars) = (String::new(), pattern.chars().peekable());
    while let Some(c) = chars.next() {
        match c {
            '\\' => text.push(chars.next().filter(char::is_ascii_punctuation)?),
            '*' | '+' | '|' | '[' | '{' | '(' | '^' | '$' => return None,
            '?' if chars.peek().is_some() => return None,
            _ => text.push(c),
        }
    }
    Some(text).filter(|text| !text.is_empty())
}

//! YAML with its line numbers, and with each scalar as it was written: `0123` is no number.

use std::fmt::Display;
use std::str::FromStr;

use yaml_rust2::parser::{Event, Parser};

use super::Problem;

const DEEPEST: usize = 40;

#[derive(Debug)]
pub(super) struct Node {
    line: usize,
    content: Content,
}

#[derive(Debug, PartialEq)]
enum Content {
    Text(String),
    List(Vec<Node>),
    Map(Vec<(String, Node)>),
}

impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        self.content == other.content
    }
}

pub(super) fn documents(text: &str) -> Result<Vec<Node>, Problem> {
    let mut documents = nodes(&mut Parser::new_from_str(text), 0)?;
    documents.retain(|document| document.as_text() != Some(""));
    Ok(documents)
}

/// Up to the end of what holds them.
fn nodes(parser: &mut Parser<std::str::Chars<'_>>, depth: usize) -> Result<Vec<Node>, Problem> {
    let mut found = Vec::new();
    loop {
        let (event, place) = parser
            .next_token()
            .map_err(|error| format!("line {}: {}", error.marker().line(), error.info()))?;
        let line = place.line();
        let content = match event {
            _ if depth > DEEPEST => return Err(format!("line {line}: it is nested too deeply")),
            Event::Alias(_) => return Err(format!("line {line}: a YAML alias cannot be read")),
            Event::Scalar(text, ..) => Content::Text(text),
            Event::SequenceStart(..) => Content::List(nodes(parser, depth + 1)?),
            Event::MappingStart(..) => {
                let (mut parts, mut fields) = (nodes(parser, depth + 1)?.into_iter(), Vec::new());
                while let (Some(name), Some(value)) = (parts.next(), parts.next()) {
                    fields.push((name.text()?.to_owned(), Node { line: name.line, ..value }));
                }
                Content::Map(fields)
            }
            Event::SequenceEnd | Event::MappingEnd | Event::StreamEnd => return Ok(found),
            _ => continue,
        };
        found.push(Node { line, content });
    }
}

impl Node {
    pub(super) fn refuse(&self, why: impl Display) -> Problem {
        format!("line {}: {why}", self.line)
    }

    pub(super) fn as_text(&self) -> Option<&str> {
        match &self.content {
            Content::Text(text) => Some(text),
            _ => None,
        }
    }

    pub(super) fn text(&self) -> Result<&str, Problem> {
        self.as_text().ok_or_else(|| self.refuse("a text is needed here"))
    }

    pub(super) fn list(&self) -> Result<&[Self], Problem> {
        match &self.content {
            Content::List(items) => Ok(items),
            _ => Err(self.refuse("a list is needed here")),
        }
    }

    pub(super) fn fields(&self) -> &[(String, Self)] {
        match &self.content {
            Content::Map(fields) => fields,
            _ => &[],
        }
    }

    pub(super) fn get(&self, name: &str) -> Option<&Self> {
        self.fields().iter().find(|(key, _)| key == name).map(|(_, value)| value)
    }

    pub(super) fn need(&self, name: &str) -> Result<&Self, Problem> {
        self.get(name).ok_or_else(|| self.refuse(format_args!("`{name}` is missing")))
    }

    /// The field, or the node itself where a command is written in short.
    pub(super) fn main(&self, name: &str) -> Result<&Self, Problem> {
        if self.as_text().is_some() { Ok(self) } else { self.need(name) }
    }

    pub(super) fn flag(&self, name: &str) -> Result<Option<bool>, Problem> {
        let read = |node: &Self| parse(node, &node.text()?.to_lowercase(), "true or false");
        self.get(name).map(read).transpose()
    }

    /// Refuses any field but those that `known` has between spaces, and those of every command.
    pub(super) fn allow(&self, known: &str) -> Result<(), Problem> {
        let is_known =
            |name: &str| known.split(' ').chain(["label", "optional"]).any(|it| it == name);
        match self.fields().iter().find(|(name, _)| !is_known(name)) {
            Some((name, value)) => Err(value.refuse(format_args!("`{name}` cannot be done"))),
            None => Ok(()),
        }
    }
}

pub(super) fn parse<T: FromStr>(node: &Node, text: &str, kind: &str) -> Result<T, Problem> {
    text.trim().parse().map_err(|_| node.refuse(format_args!("{text:?} is not {kind}")))
}

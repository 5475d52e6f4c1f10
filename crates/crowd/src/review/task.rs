//! What a worker is shown.

use std::ops::Range;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use super::Kind;

/// One piece of work: a test with its assertions, or a claim with its pictures.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Task {
    pub(crate) id: String,
    pub(crate) title: String,
    /// The file that a decision would change.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) file: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) notes: Vec<String>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(crate) code: String,
    pub(crate) questions: Vec<Question>,
    /// In the order of the code.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) links: Vec<Link>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) docs: Vec<Doc>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) pictures: Vec<Picture>,
}

/// One thing to judge.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Question {
    pub(crate) id: String,
    pub(crate) kind: Kind,
    pub(crate) text: String,
    /// Its bytes in the task's code.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) span: Option<Range<usize>>,
}

/// A name in the code that opens one of the task's docs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Link {
    pub(crate) span: Range<usize>,
    pub(crate) doc: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Doc {
    pub(crate) title: String,
    pub(crate) text: String,
}

/// An image that travels inside its task. Pages show it as an image, so no script in it runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Picture {
    pub(crate) caption: String,
    pub(crate) uri: String,
}

impl Task {
    /// A task with one question: whether `claim` should hold. Answers refer to it by `id`.
    pub fn claim(id: impl Into<String>, claim: impl Into<String>) -> Self {
        let id = id.into();
        let question =
            Question { id: id.clone(), kind: Kind::Claim, text: claim.into(), span: None };
        Self { title: id.clone(), id, questions: vec![question], ..Self::default() }
    }

    /// Sets the heading, which is the id at first.
    #[must_use]
    pub fn with_title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Adds a paragraph that helps to judge, such as the evidence.
    #[must_use]
    pub fn with_note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// Adds a picture.
    #[must_use]
    pub fn with_picture(mut self, picture: Picture) -> Self {
        self.pictures.push(picture);
        self
    }

    /// Unique in its batch.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The heading.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// What is to be judged, in the order shown.
    pub fn questions(&self) -> &[Question] {
        &self.questions
    }

    /// What rendering relies on, and a stored file may have lost.
    pub(crate) fn check(&self) -> Result<(), &'static str> {
        let in_order = |spans: Vec<&Range<usize>>| {
            spans.iter().all(|&span| self.code.get(span.clone()).is_some())
                && spans.windows(2).all(|pair| pair[0].end <= pair[1].start)
        };
        if self.questions.is_empty() {
            Err("has no question")
        } else if !in_order(self.questions.iter().filter_map(|it| it.span.as_ref()).collect())
            || !in_order(self.links.iter().map(|link| &link.span).collect())
        {
            Err("has a span that does not fit its code")
        } else if self.links.iter().any(|link| link.doc >= self.docs.len()) {
            Err("has a link to no documentation")
        } else if !self.pictures.iter().all(|picture| picture.uri.starts_with("data:image/")) {
            Err("has a picture that is not embedded")
        } else {
            Ok(())
        }
    }
}

impl Question {
    /// What answers call it, in their `task` column.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// What it is about.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// The assertion, the type of the expected exception, or the claim.
    pub fn text(&self) -> &str {
        &self.text
    }
}

impl Picture {
    /// A drawing.
    pub fn svg(caption: impl Into<String>, svg: &str) -> Self {
        Self::embed(caption.into(), "svg+xml", svg.as_bytes())
    }

    /// A screenshot.
    pub fn png(caption: impl Into<String>, png: &[u8]) -> Self {
        Self::embed(caption.into(), "png", png)
    }

    fn embed(caption: String, format: &str, bytes: &[u8]) -> Self {
        Self {
            caption,
            uri: format!("data:image/{format};base64,{}", BASE64_STANDARD.encode(bytes)),
        }
    }
}

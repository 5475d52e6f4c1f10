//! Label Studio's JSON and JSON-MIN exports.

use std::fmt;

use serde::de::{self, Deserializer, SeqAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::Error;

/// Parsed, an entry takes up to 32 times its text.
const MAX_ENTRY: usize = 16 << 20;

/// One annotation. What it lacks is empty.
pub(super) struct Annotation {
    pub(super) question: String,
    pub(super) worker: String,
    pub(super) choice: String,
    pub(super) fix: String,
}

/// Visits each annotation, with one entry in memory at a time. Skipped tasks and drafts are none.
pub(super) fn read(
    text: &str,
    mut visit: impl FnMut(Annotation) -> Result<(), Error>,
) -> Result<(), Error> {
    let (mut json, mut stop) = (serde_json::Deserializer::from_str(text), None);
    let entries = Entries(|entry: &str, number| {
        read_entry(entry, number, &mut visit).map_err(|error| stop = Some(error))
    });
    let read = json.deserialize_seq(entries).and_then(|()| json.end());
    stop.map_or(read.map_err(refuse), Err)
}

fn refuse(problem: impl fmt::Display) -> Error {
    Error::Invalid(format!("not a Label Studio export: {problem}"))
}

/// Gives each entry's text and number to a function, until that fails.
struct Entries<F>(F);

impl<'de, F: FnMut(&str, usize) -> Result<(), ()>> Visitor<'de> for Entries<F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of tasks")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<(), A::Error> {
        let mut number = 0;
        while let Some(entry) = list.next_element::<&RawValue>()? {
            number += 1;
            self.0(entry.get(), number).map_err(|()| de::Error::custom("stopped"))?;
        }
        Ok(())
    }
}

fn read_entry(
    text: &str,
    number: usize,
    mut visit: impl FnMut(Annotation) -> Result<(), Error>,
) -> Result<(), Error> {
    if text.len() > MAX_ENTRY {
        return Err(Error::Invalid(format!("entry {number} is larger than the limit of 16 MiB")));
    }
    let entry: Value = serde_json::from_str(text)
        .map_err(|error| refuse(format_args!("in entry {number}, {error}")))?;
    let question = scalar(&entry.get("data").unwrap_or(&entry)["task"]);
    if question.is_empty() {
        return Err(refuse(format_args!("entry {number} has no `task` in its data")));
    }
    if entry.get("data").is_none() {
        let [worker, choice, fix] = ["annotator", "choice", "fix"].map(|it| scalar(&entry[it]));
        return visit(Annotation { question, worker, choice, fix });
    }
    let mut kept: Vec<_> =
        list(&entry["annotations"]).filter(|it| it["was_cancelled"] != true).collect();
    kept.sort_by_key(|annotation| annotation["updated_at"].as_str());
    kept.into_iter().try_for_each(|annotation| {
        let control = |name: &str| {
            let result = list(&annotation["result"]).find(|result| result["from_name"] == name);
            result.map(|result| scalar(&result["value"])).unwrap_or_default()
        };
        visit(Annotation {
            question: question.clone(),
            worker: scalar(&annotation["completed_by"]),
            choice: control("choice"),
            fix: control("fix"),
        })
    })
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// The text in a value, which may be wrapped as a control's result or as a user.
fn scalar(value: &Value) -> String {
    match value {
        Value::String(text) => text.trim().to_owned(),
        Value::Number(number) => number.to_string(),
        Value::Array(values) => values.last().map(scalar).unwrap_or_default(),
        Value::Object(fields) => {
            let inner =
                ["choices", "text", "id", "email"].iter().find_map(|name| fields.get(*name));
            inner.map(scalar).unwrap_or_default()
        }
        Value::Null | Value::Bool(_) => String::new(),
    }
}

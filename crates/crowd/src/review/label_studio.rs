//! Label Studio's tasks, labelling config and JSON exports.

use serde_json::{Value, json};

use super::html::{self, escape};
use super::{Batch, Choice, Picture, Question, Task};
use crate::Error;

impl Batch {
    /// The labelling config for a Label Studio project.
    pub fn label_studio_config(&self) -> String {
        let config = include_str!("label_studio.xml");
        let image =
            r#"  <Image name="picture" value="$picture" maxWidth="100%" zoomControl="true"/>"#;
        let with_image = || config.replace("  <Choices", &format!("{image}\n  <Choices"));
        if self.has_pictures() { with_image() } else { config.to_owned() }
    }

    /// The JSON file to import into that project.
    ///
    /// A config has a fixed set of controls, so each question is a task of its own there, shown
    /// with its whole test.
    pub fn label_studio_tasks(&self) -> String {
        let has_pictures = self.has_pictures();
        let tasks = self.shown().flat_map(|task| {
            task.questions.iter().map(move |question| {
                let option =
                    |it: Choice| json!({"value": question.kind.wording(it), "alias": it.name()});
                let (html, options) = (render(task, question), Choice::ALL.map(option));
                let mut data = json!({"task": question.id, "html": html, "options": options});
                if has_pictures {
                    data["picture"] = side_by_side(&task.pictures).uri.into();
                }
                json!({"data": data})
            })
        });
        format!("{:#}\n", tasks.collect::<Value>())
    }

    fn has_pictures(&self) -> bool {
        self.shown().any(|task| !task.pictures.is_empty())
    }
}

/// Label Studio drops embedded images from HTML, and its own image control shows only one.
fn side_by_side(pictures: &[Picture]) -> Picture {
    const COLUMN: usize = 300;
    let columns = pictures.iter().enumerate().map(|(index, picture)| {
        let (x, number, uri) = (index * COLUMN, index + 1, escape(&picture.uri));
        format!(
            r#"<text x="{x}" y="20" font-size="18" font-family="sans-serif">{number}</text>
<image x="{x}" y="28" width="280" height="510" preserveAspectRatio="xMinYMin" href="{uri}"/>"#
        )
    });
    let (width, height) =
        (pictures.len().max(3) * COLUMN, if pictures.is_empty() { 1 } else { 540 });
    let svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}">
<rect width="100%" height="100%" fill="whitesmoke"/>{}</svg>"#,
        columns.collect::<String>()
    );
    Picture::svg("", &svg)
}

fn render(task: &Task, question: &Question) -> String {
    let judged = match &question.span {
        Some(span) => {
            let code = html::code(task, 0..task.code.len(), &[span], &|name, _| name.to_owned());
            format!("<pre>{code}</pre>")
        }
        None => format!("<p><mark>{}</mark></p>", escape(&question.text)),
    };
    let caption = |(picture, number): (&Picture, u32)| {
        format!("<p>Picture {number}: {}</p>", escape(&picture.caption))
    };
    let captions = task.pictures.iter().zip(1..).map(caption);
    let docs = task.docs.iter().map(|doc| {
        let (title, text) = (escape(&doc.title), escape(&doc.text));
        format!("<details><summary>{title}</summary><p>{text}</p></details>")
    });
    format!(
        "<h3>{}</h3><p>Is the marked statement what the program <em>should</em> do?</p>{judged}{}{}",
        escape(&task.title),
        html::notes(task) + &captions.collect::<String>(),
        docs.collect::<String>()
    )
}

/// One annotation. What it lacks is empty.
pub(super) struct Annotation {
    pub(super) question: String,
    pub(super) worker: String,
    pub(super) choice: String,
    pub(super) fix: String,
}

/// Reads the JSON or JSON-MIN export. Skipped tasks and drafts are no answers.
pub(super) fn read_export(text: &str) -> Result<Vec<Annotation>, Error> {
    let refuse = |problem: String| Error::Invalid(format!("not a Label Studio export: {problem}"));
    let export: Value = serde_json::from_str(text).map_err(|error| refuse(error.to_string()))?;
    let entries = export.as_array().ok_or_else(|| refuse("expected a list of tasks".into()))?;
    let mut annotations = Vec::new();
    for (entry, number) in entries.iter().zip(1..) {
        let question = scalar(&entry.get("data").unwrap_or(entry)["task"]);
        if question.is_empty() {
            return Err(refuse(format!("entry {number} has no `task` in its data")));
        }
        if entry.get("data").is_none() {
            let [worker, choice, fix] = ["annotator", "choice", "fix"].map(|it| scalar(&entry[it]));
            annotations.push(Annotation { question, worker, choice, fix });
            continue;
        }
        let mut kept: Vec<_> =
            list(&entry["annotations"]).filter(|it| it["was_cancelled"] != true).collect();
        kept.sort_by_key(|annotation| annotation["updated_at"].as_str());
        for annotation in kept {
            let control = |name: &str| {
                let result = list(&annotation["result"]).find(|result| result["from_name"] == name);
                result.map(|result| scalar(&result["value"])).unwrap_or_default()
            };
            annotations.push(Annotation {
                question: question.clone(),
                worker: scalar(&annotation["completed_by"]),
                choice: control("choice"),
                fix: control("fix"),
            });
        }
    }
    Ok(annotations)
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

//! Label Studio's tasks and labelling config.

use serde_json::{Value, json};

use super::html::{self, escape};
use super::{Batch, Choice, Picture, Question, Task};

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

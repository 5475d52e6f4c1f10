//! The page where people answer: one file, which needs no server and loads nothing.

use rustc_hash::FxHashMap;

use super::html::{self, escape};
use super::task::Doc;
use super::{Batch, Choice, Kind, Question, Task, digest};

impl Batch {
    /// A self-contained HTML page. It keeps progress in the browser, and saves the answers as a
    /// CSV file for [`Responses::read`](super::Responses::read). It holds no answer key.
    pub fn page(&self) -> String {
        let mut page = Page::default();
        if !self.quiz().is_empty() {
            page.body += "<h2>Qualification test</h2>\
                          <p>Answer these first. Your other answers count only if you pass.</p>";
            self.quiz().iter().for_each(|task| page.task(task));
        }
        page.body += "<h2>Tasks</h2>";
        self.tasks().iter().for_each(|task| page.task(task));

        let questions = self.shown().flat_map(|task| &task.questions);
        let batch = digest(questions.flat_map(|it| it.id.bytes().chain(it.text.bytes())));
        let mut docs: Vec<_> = page.docs.into_iter().collect();
        docs.sort_by_key(|(_, number)| *number);
        let template = |(doc, number): (&Doc, usize)| {
            let (title, text) = (escape(&doc.title), escape(&doc.text));
            format!("<template id=\"doc{number}\"><h2>{title}</h2><p>{text}</p></template>\n")
        };
        format!(
            include_str!("page.html"),
            style = include_str!("page.css"),
            script = include_str!("page.js"),
            batch = batch,
            tasks = page.body,
            docs = docs.into_iter().map(template).collect::<String>(),
        )
    }
}

#[derive(Default)]
struct Page<'a> {
    body: String,
    docs: FxHashMap<&'a Doc, usize>,
    questions: usize,
}

impl<'a> Page<'a> {
    fn task(&mut self, task: &'a Task) {
        self.body += &format!("<section><h3>{}</h3>", escape(&task.title));
        self.code(task);
        let mut evidence = html::evidence(task);
        for question in task.questions.iter().filter(|question| question.span.is_none()) {
            let claim = format!("<p class=\"claim\">{}</p>", escape(&question.text));
            self.row(&format!("<div>{claim}{}</div>", std::mem::take(&mut evidence)), &[question]);
        }
        self.body += &evidence;
        self.body += "</section>\n";
    }

    /// Cuts the code after each line that ends an assertion, so that its options stand beside it.
    fn code(&mut self, task: &'a Task) {
        let number = |doc| {
            let next = self.docs.len();
            *self.docs.entry(doc).or_insert(next)
        };
        let docs: Vec<usize> = task.docs.iter().map(number).collect();
        let name = |name: &str, doc: usize| format!("<a href=\"#doc{}\">{name}</a>", docs[doc]);
        let line_end =
            |at: usize| task.code[at..].find('\n').map_or(task.code.len(), |n| at + n + 1);
        let mut marked =
            task.questions.iter().filter_map(|it| Some((it, it.span.as_ref()?))).peekable();
        let mut start = 0;
        while start < task.code.len() || marked.peek().is_some() {
            let (mut questions, mut marks, mut end) = (Vec::new(), Vec::new(), task.code.len());
            while let Some((question, span)) =
                marked.next_if(|it| marks.is_empty() || it.1.start < end)
            {
                questions.push(question);
                marks.push(span);
                end = line_end(span.end);
            }
            let first_line = marks.first().map(|mark| task.code[..mark.start].rfind('\n'));
            let from = first_line.flatten().map_or(start, |newline| (newline + 1).max(start));
            // The parser drops a line break right after the tag, so each gets one to drop.
            let pre =
                |part, marks| format!("<pre>\n{}</pre>", html::code(task, part, marks, &name));
            if from > start {
                self.row(&pre(start..from, &[]), &[]);
            }
            self.row(&pre(from..end, &marks), &questions);
            start = end;
        }
    }

    fn row(&mut self, shown: &str, questions: &[&Question]) {
        let forms: String = questions.iter().map(|question| self.form(question)).collect();
        self.body += &format!("<div class=\"row\">{shown}<div>{forms}</div></div>\n");
    }

    fn form(&mut self, question: &Question) -> String {
        self.questions += 1;
        let (number, kind) = (self.questions, question.kind);
        let (id, text) = (escape(&question.id), escape(&question.text));
        let option = |choice: Choice| {
            let (key, name, wording) = (choice as u8 + 1, choice.name(), kind.wording(choice));
            format!(
                "<label><input type=\"radio\" name=\"q{number}\" value=\"{name}\">\
                 <kbd aria-hidden=\"true\">{key}</kbd><span>{wording}</span></label>"
            )
        };
        let (options, fix) = (Choice::ALL.map(option).concat(), kind.wording(Choice::Replace));
        let legend = if kind == Kind::Throws { format!("Expects {text}") } else { text.clone() };
        format!(
            "<fieldset data-id=\"{id}\"><legend>{legend}</legend>{options}\
             <input type=\"text\" aria-label=\"{fix}\" placeholder=\"{text}\" maxlength=\"2000\" \
             autocomplete=\"off\" autocapitalize=\"off\" spellcheck=\"false\" hidden></fieldset>"
        )
    }
}

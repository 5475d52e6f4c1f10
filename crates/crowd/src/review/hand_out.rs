//! The files that workers get, and the sheet among them.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use super::{Batch, Choice};
use crate::table::write_row;
use crate::{Answers, Error};

impl Batch {
    /// Writes `review.html`, `sheet.csv`, `label-studio.xml` and `label-studio.json`.
    ///
    /// Nothing is written if someone has filled in the sheet where it lay.
    pub fn hand_out(&self, folder: impl AsRef<Path>) -> Result<(), Error> {
        let folder = folder.as_ref();
        let sheet = folder.join("sheet.csv");
        let is_blank = |file| Answers::from_csv(file).is_ok_and(|answers| answers.is_empty());
        if sheet.exists() && !File::open(&sheet).is_ok_and(is_blank) {
            let sheet = sheet.display();
            return Err(Error::Invalid(format!("{sheet} has been filled in; move it away first")));
        }
        reenact_files::write(folder.join("review.html"), self.page())?;
        reenact_files::write(folder.join("label-studio.xml"), self.label_studio_config())?;
        reenact_files::write(folder.join("label-studio.json"), self.label_studio_tasks())?;
        Ok(reenact_files::write_with(sheet, |file| self.write_sheet(file))?)
    }

    /// Writes a CSV row for each question, whose `worker`, `label` and `fix` are to be filled in.
    ///
    /// Pictures are left out. No cell is a live formula.
    pub fn write_sheet(&self, out: &mut dyn Write) -> io::Result<()> {
        // The mark tells Excel that this is UTF-8.
        out.write_all("\u{feff}".as_bytes())?;
        write_row(
            out,
            &["task", "worker", "label", "fix", "to judge", "options", "shown", "docs"],
        )?;
        for task in self.shown() {
            let docs = task.docs.iter().map(|doc| format!("{}\n{}", doc.title, doc.text));
            let docs = docs.collect::<Vec<_>>().join("\n\n");
            let parts = [&task.title, &task.code].into_iter().chain(&task.notes);
            let shown: Vec<_> = parts.filter(|it| !it.is_empty()).map(String::as_str).collect();
            let shown = shown.join("\n");
            for question in &task.questions {
                let option = |it: Choice| format!("{}: {}", it.name(), question.kind.wording(it));
                let options = Choice::ALL.map(option).join("\n");
                let [text, shown, docs] = [&question.text, &shown, &docs].map(|it| fit_cell(it));
                write_row(out, &[&question.id, "", "", "", text, &options, shown, docs])?;
            }
        }
        Ok(())
    }
}

/// Excel spills a cell of more than 32,767 characters over the rows below.
fn fit_cell(text: &str) -> &str {
    &text[..text.floor_char_boundary(32_000)]
}

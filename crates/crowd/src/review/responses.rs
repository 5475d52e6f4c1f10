//! What workers sent back.

use std::io::{self, Write};

use rustc_hash::FxHashMap;

use super::{Choice, MAX_RESPONSES, export};
use crate::error::{Slips, quoted, repeated_answers};
use crate::table::{Doubts, Table, canonical, write_row};
use crate::{Columns, Error, Role, Warning};

/// Workers' choices and fixes, with at most one from each worker to each question.
#[derive(Clone, Debug, Default)]
pub struct Responses {
    pub(super) list: Vec<Response>,
    places: FxHashMap<(String, String), usize>,
    repeats: Slips,
    unsigned: Slips,
    doubts: Doubts,
}

#[derive(Clone, Debug)]
pub(super) struct Response {
    pub(super) question: String,
    pub(super) worker: String,
    pub(super) choice: Choice,
    /// Empty unless the choice is to replace.
    pub(super) fix: String,
}

impl Responses {
    /// The size of the largest file of responses that is read.
    pub const MAX_BYTES: u64 = super::MAX_BYTES;

    /// None yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a response, which replaces an earlier one from this worker to this question.
    ///
    /// `fix` counts only with [`Choice::Replace`], and may be empty.
    pub fn add(&mut self, question: &str, worker: &str, choice: Choice, fix: &str) -> &mut Self {
        let fix = if choice == Choice::Replace { fix.trim() } else { "" }.to_owned();
        let response = Response { question: question.into(), worker: worker.into(), choice, fix };
        let place = *self.places.entry((question.into(), worker.into())).or_insert(self.list.len());
        match self.list.get_mut(place) {
            Some(earlier) => {
                self.repeats.note(|| format!("{} on {}", quoted(worker), quoted(question)));
                *earlier = response;
            }
            None => self.list.push(response),
        }
        self
    }

    /// Adds a file: one saved by the page, a filled sheet, any table with the columns `task`,
    /// `worker`, `label` and perhaps `fix`, or Label Studio's JSON, JSON-MIN or CSV export.
    ///
    /// Rows without a worker go to the one worker that the file names, or else to `file_name`.
    /// There may be a million responses in all. An entry of a JSON export may have 16 MiB, and
    /// nest 128 deep.
    pub fn read(&mut self, bytes: &[u8], file_name: &str, columns: &Columns) -> Result<(), Error> {
        if bytes.len() as u64 > Self::MAX_BYTES {
            return Err(reenact_files::Error::TooLarge { limit: Self::MAX_BYTES }.into());
        }
        let text = reenact_files::decode(bytes)?;
        let mut found = Vec::new();
        let mut keep = |response| {
            found.push(response);
            if self.list.len() + found.len() > MAX_RESPONSES {
                return Err(Error::Invalid("more than the limit of a million answers".into()));
            }
            Ok(())
        };
        let start = text.trim_start();
        let in_list = start.strip_prefix('[').map(str::trim_start);
        if start.starts_with('{') || in_list.is_some_and(|rest| rest.starts_with(['{', ']'])) {
            export::read(&text, |it| {
                let refuse =
                    |problem| Error::Invalid(format!("task {}: {problem}", quoted(&it.question)));
                let Some(choice) = parse_choice(&it.choice, &it.fix).map_err(refuse)? else {
                    return Ok(());
                };
                let worker = canonical(it.worker.into()).into_owned();
                keep(Response { question: it.question, worker, choice, fix: it.fix })
            })?;
        } else {
            let roles = [Role::Task, Role::Worker, Role::Label, Role::Fix];
            Table::open(text.as_bytes(), columns, roles, 3)?.for_each(&mut self.doubts, |row| {
                let [question, worker, label, fix] = row.cells;
                if let Some(choice) =
                    parse_choice(label, fix).map_err(|problem| row.error(problem))?
                {
                    if question.is_empty() {
                        return Err(row.error(format!("the answer {} has no task", quoted(label))));
                    }
                    let [question, worker, fix] = [question, worker, fix].map(str::to_owned);
                    keep(Response { question, worker, choice, fix })?;
                }
                Ok(())
            })?;
        }
        let mut named = found.iter().map(|it| it.worker.as_str()).filter(|name| !name.is_empty());
        let sole = named.next().filter(|first| named.all(|name| name == *first));
        let author = sole.unwrap_or(file_name);
        if found.iter().any(|it| it.worker.is_empty()) {
            self.unsigned.note(|| quoted(author));
        }
        for it in &found {
            let worker = if it.worker.is_empty() { author } else { &it.worker };
            self.add(&it.question, worker, it.choice, &it.fix);
        }
        Ok(())
    }

    /// Writes `task,worker,label,fix`, with no cell that a spreadsheet would evaluate.
    pub fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        write_row(out, &["task", "worker", "label", "fix"])?;
        let mut rows = self.list.iter();
        rows.try_for_each(|it| {
            write_row(out, &[&it.question, &it.worker, it.choice.name(), &it.fix])
        })
    }

    pub(super) fn warnings(&self) -> impl Iterator<Item = Warning> {
        let unsigned = self.unsigned.warning("answers without a worker are counted under");
        self.doubts.warnings().chain(repeated_answers(&self.repeats)).chain(unsigned)
    }
}

/// Nothing, where the question was left open. A fix alone says which option was meant.
pub(super) fn parse_choice(label: &str, fix: &str) -> Result<Option<Choice>, String> {
    if label.is_empty() {
        return Ok((!fix.is_empty()).then_some(Choice::Replace));
    }
    let unknown =
        || format!("{} is none of fine, unclear, remove, replace or 1 to 4", quoted(label));
    Choice::parse(label).map(Some).ok_or_else(unknown)
}

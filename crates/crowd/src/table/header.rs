//! Finding a table's delimiter and header, and which column holds what.

use std::cmp::Reverse;

use csv::ByteRecord;

use super::{clean, parser};
use crate::error::quoted;
use crate::{Error, Role};

const DELIMITERS: [u8; 4] = *b",;\t|";
/// How many rows may stand above the header.
const MAX_TITLE_ROWS: usize = 50;

/// Names the columns of a table where its header leaves doubt.
///
/// A role that is not named here goes to the one column with a usual name for it.
#[derive(Clone, Debug, Default)]
pub struct Columns {
    named: Vec<(Role, String)>,
    headerless: bool,
    truth: bool,
}

impl Columns {
    /// Leaves everything to the header.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives `role` to a column: its name in any case, or its number, counted from 1.
    #[must_use]
    pub fn with(mut self, role: Role, column: impl Into<String>) -> Self {
        self.named.retain(|(earlier, _)| *earlier != role);
        self.named.push((role, column.into()));
        self
    }

    /// Takes the first row as data. Unless numbered, the columns are task, worker and label.
    #[must_use]
    pub fn without_header(mut self) -> Self {
        self.headerless = true;
        self
    }

    pub(crate) fn of_truth(&self) -> Self {
        Self { truth: true, ..self.clone() }
    }

    fn name(&self, role: Role) -> Option<&str> {
        self.named.iter().find(|(named, _)| *named == role).map(|(_, name)| name.trim())
    }

    /// The cells of a header that could have the role, going by their names.
    fn candidates(&self, role: Role, header: &[String]) -> Vec<usize> {
        let matching = |test: &dyn Fn(&str) -> bool| -> Vec<usize> {
            (0..header.len()).filter(|&place| test(&header[place])).collect()
        };
        if let Some(name) = self.name(role) {
            let exact = matching(&|cell| cell == name);
            let loose = || matching(&|cell| !cell.is_empty() && squash(cell) == squash(name));
            return if exact.is_empty() { loose() } else { exact };
        }
        let is_taken = |cell: &str| self.named.iter().any(|(_, name)| squash(name) == squash(cell));
        (0..3)
            .map(|rank| matching(&|cell| self.rank(role, cell) == Some(rank) && !is_taken(cell)))
            .find(|places| !places.is_empty())
            .unwrap_or_default()
    }

    /// How surely a name means the role. A vague name counts only where there is no better one.
    fn rank(&self, role: Role, cell: &str) -> Option<u8> {
        let (usual, vague) = match role {
            Role::Task => (
                "task item hit unit example instance questionid",
                "id question object sample document doc image subject input",
            ),
            Role::Worker => (
                "worker annotator rater labeler labeller coder judge reviewer participant \
                 prolificpid performer contributor completedby",
                "user respondent voter person name email",
            ),
            Role::Label => (
                "label answer response choice vote judgment judgement",
                "annotation rating class category verdict option result output value",
            ),
            Role::Fix => ("fix correction", ""),
        };
        let name = squash(cell);
        // `worker_id` is the worker, but `answer_id` is not the answer.
        let stem = ["id", "name"].iter().find_map(|ending| name.strip_suffix(ending));
        let stem = stem.filter(|_| matches!(role, Role::Task | Role::Worker));
        let among = |list: &str| list.split_whitespace().any(|it| it == name || Some(it) == stem);
        // Mechanical Turk and Toloka put a prefix before the requester's own names.
        let prefixed = |prefixes: [&str; 2]| {
            prefixes.iter().any(|prefix| cell.to_lowercase().starts_with(prefix))
        };
        let truth = "truth gold groundtruth goldlabel truelabel expected";
        match role {
            Role::Label if self.truth && among(truth) => Some(0),
            _ if among(usual) => Some(1),
            Role::Worker if name == "assignmentworkerid" => Some(1),
            Role::Label if prefixed(["answer.", "output:"]) => Some(2),
            Role::Task if prefixed(["input.", "input:"]) => Some(2),
            _ => among(vague).then_some(2),
        }
    }

    fn place(&self, role: Role, header: &[String]) -> Result<Option<usize>, Error> {
        let unclear = |problem| Err(Error::UnclearColumn { role, problem });
        let candidates = if self.headerless { vec![] } else { self.candidates(role, header) };
        match (&candidates[..], self.name(role)) {
            (&[place], _) => Ok(Some(place)),
            ([], None) => Ok(None),
            ([], Some(name)) => match name.parse::<usize>() {
                Ok(number) if (1..=header.len()).contains(&number) => Ok(Some(number - 1)),
                _ => unclear(format!("there is no {} among {}", quoted(name), list(header))),
            },
            (several, _) => {
                let name =
                    |&place: &usize| format!("{} (column {})", quoted(&header[place]), place + 1);
                let names: Vec<_> = several.iter().take(5).map(name).collect();
                unclear(format!("it could be {}", names.join(" or ")))
            }
        }
    }
}

pub(super) struct Header<const N: usize> {
    pub(super) delimiter: u8,
    /// The rows before the data, the header included.
    pub(super) rows: usize,
    pub(super) width: usize,
    pub(super) places: [Option<usize>; N],
    /// The columns in which a platform says that an answer was turned down.
    verdicts: Vec<(usize, Rejection)>,
    names: Option<[String; N]>,
}

#[derive(Clone, Copy)]
enum Rejection {
    /// The cell says "Rejected".
    Status,
    /// The cell has a reason, as in Mechanical Turk's review file.
    Reason,
}

impl<const N: usize> Header<N> {
    /// Takes the first row that names the most roles, under any delimiter.
    pub(super) fn find(
        sample: &[u8],
        columns: &Columns,
        roles: [Role; N],
        required: usize,
    ) -> Result<Self, Error> {
        if sample.starts_with(b"[{") || sample.starts_with(b"{\"") {
            return Err(Error::Invalid("this is JSON, but a CSV table is needed".into()));
        }
        let rows = DELIMITERS.into_iter().flat_map(|delimiter| {
            let records = parser(delimiter, sample).into_byte_records().map_while(Result::ok);
            records.take(MAX_TITLE_ROWS + 1).enumerate().map(move |(index, record)| {
                let cells: Vec<_> = record.iter().map(|cell| clean(cell).into_owned()).collect();
                (delimiter, index, cells)
            })
        });
        let filled = |cells: &[String]| cells.iter().filter(|cell| !cell.is_empty()).count();
        let (delimiter, index, cells) = rows
            .filter(|(_, _, cells)| filled(cells) > 0)
            .min_by_key(|(_, index, cells)| {
                let is_named = |role: &&Role| !columns.candidates(**role, cells).is_empty();
                let named =
                    if columns.headerless { 0 } else { roles.iter().filter(is_named).count() };
                (Reverse((filled(cells).min(required), named)), *index)
            })
            .ok_or_else(|| Error::Invalid("the file is empty".into()))?;
        Self::of(&cells, delimiter, index, columns, roles, required)
    }

    /// `cells` is the row at `index`.
    fn of(
        cells: &[String],
        delimiter: u8,
        index: usize,
        columns: &Columns,
        roles: [Role; N],
        required: usize,
    ) -> Result<Self, Error> {
        let mut places = [None; N];
        for (order, role) in roles.into_iter().enumerate() {
            let by_order = (columns.headerless && order < cells.len()).then_some(order);
            let place = columns.place(role, cells)?.or(by_order);
            let shared = places.iter().position(|earlier| earlier.is_some() && *earlier == place);
            let problem = match (place, shared) {
                (None, _) if order < required => format!("the header has only {}", list(cells)),
                (Some(place), Some(other)) => {
                    format!("{} already holds the {}", quoted(&cells[place]), roles[other])
                }
                _ => {
                    places[order] = place;
                    continue;
                }
            };
            return Err(Error::UnclearColumn { role, problem });
        }
        let name =
            |place: Option<usize>| place.map(|place| cells[place].clone()).unwrap_or_default();
        let names = (!columns.headerless).then(|| places.map(name));
        let rows = index + usize::from(names.is_some());
        let has = |name: &str| cells.iter().any(|cell| squash(cell) == name);
        let others =
            (0..cells.len()).filter(|&place| names.is_some() && !places.contains(&Some(place)));
        let verdicts = others.filter_map(|place| match &*squash(&cells[place]) {
            "assignmentstatus" | "status" => Some((place, Rejection::Status)),
            "reject" if has("assignmentid") => Some((place, Rejection::Reason)),
            _ => None,
        });
        Ok(Self {
            delimiter,
            rows,
            width: cells.len(),
            places,
            verdicts: verdicts.collect(),
            names,
        })
    }

    /// The header of another file that was joined on, whose columns may be in another order.
    pub(super) fn next(
        &self,
        record: &ByteRecord,
        columns: &Columns,
        roles: [Role; N],
        required: usize,
    ) -> Option<Result<Self, Error>> {
        // Nearly every row of data has a digit, which spares it the search for names.
        let mut own = self.places.iter().filter_map(|&place| record.get(place?));
        if columns.headerless || own.any(|cell| cell.iter().any(u8::is_ascii_digit)) {
            return None;
        }
        let cells: Vec<_> = record.iter().map(|cell| clean(cell).into_owned()).collect();
        let is_named = |role: &Role| !columns.candidates(*role, &cells).is_empty();
        let is_header = roles[..required].iter().all(is_named);
        is_header.then(|| Self::of(&cells, self.delimiter, 0, columns, roles, required))
    }

    pub(super) fn is_rejected(&self, record: &ByteRecord) -> bool {
        self.verdicts.iter().any(|&(place, rejection)| {
            let cell = clean(record.get(place).unwrap_or_default());
            match rejection {
                Rejection::Status => cell.eq_ignore_ascii_case("rejected"),
                Rejection::Reason => !cell.is_empty(),
            }
        })
    }

    /// Whether two stray quotes seem to have made one cell of several rows.
    pub(super) fn has_swallowed_rows(&self, record: &ByteRecord) -> bool {
        record.iter().any(|cell| {
            let count = |wanted: u8| cell.iter().filter(|&&byte| byte == wanted).count();
            count(b'\n') > 0 && count(self.delimiter) == count(b'\n') * (self.width - 1)
        })
    }

    /// Files that were joined end to end have their header again.
    pub(super) fn is_repeated(&self, cells: [&str; N]) -> bool {
        let same = |(name, cell): (&String, &str)| name.eq_ignore_ascii_case(cell);
        self.names.as_ref().is_some_and(|names| names.iter().zip(cells).all(same))
    }
}

/// `Worker ID`, `worker_id` and `WorkerId` are one name.
fn squash(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn list(cells: &[String]) -> String {
    let names: Vec<_> = cells.iter().take(20).map(|cell| quoted(cell)).collect();
    names.join(", ") + if cells.len() > names.len() { ", …" } else { "" }
}

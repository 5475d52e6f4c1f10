//! A report's prose, cut into the runs of lines that belong together.

use super::super::split;
use super::super::verbs::begins_an_action;
use super::{WrittenStep, clause, has, spaced};

const LONGEST_HEADING: usize = 60;
/// With this many sure steps in a row, the lines between them are steps too.
const PLAINLY_STEPS: usize = 3;

#[derive(Default)]
pub(super) struct Block {
    pub(super) text: String,
    /// It stands under a heading such as “Steps to reproduce”.
    is_announced: bool,
    is_numbered: bool,
}

impl Block {
    /// Its steps, if it has any, with how surely they are the report's own.
    pub(super) fn steps(&self) -> Option<(usize, Vec<WrittenStep>)> {
        let clauses = split::sentences(&self.text);
        let read = |is_list| {
            clauses.iter().flat_map(|(_, text)| clause::steps(text, is_list)).collect::<Vec<_>>()
        };
        let sure = read(false).len();
        let steps =
            read(self.is_announced || self.is_numbered && sure > 0 || sure >= PLAINLY_STEPS);
        let weight = sure
            + steps.len()
            + 4 * usize::from(self.is_announced)
            + 2 * usize::from(self.is_numbered);
        (steps.len() > usize::from(!self.is_announced)).then_some((weight, steps))
    }
}

pub(super) fn of(report: &str) -> Vec<Block> {
    let mut blocks = vec![Block::default()];
    let (mut in_fence, mut in_comment, mut follows_gap) = (false, false, false);
    for line in report.lines().flat_map(|line| line.split('\r')).map(str::trim) {
        in_fence ^= line.matches("```").count() % 2 == 1;
        in_comment = (in_comment || line.contains("<!--")) && !line.contains("-->");
        let line = plain(line);
        let (is_item, is_numbered) =
            split::list_mark(&line).map_or((false, false), |it| (true, it));
        if line.is_empty() || in_comment || is_machine_made(&line) || in_fence && !is_numbered {
            follows_gap = true;
            continue;
        }
        let last = blocks.last().expect("there is always one");
        if let Some((announces, rest)) = heading(&line).filter(|_| !is_numbered) {
            blocks.push(Block {
                text: rest.to_owned(),
                is_announced: announces,
                is_numbered: false,
            });
        } else {
            // Steps may stand apart, each on a line of its own.
            let goes_on =
                last.text.is_empty() || !follows_gap || is_item || begins_an_action(&line);
            let starts_list =
                is_numbered && !last.is_numbered && !last.is_announced && !last.text.is_empty();
            if !goes_on
                || starts_list
                || last.is_numbered && !is_item && line.starts_with(char::is_uppercase)
            {
                blocks.push(Block::default());
            }
            let last = blocks.last_mut().expect("there is always one");
            last.is_numbered |= is_numbered;
            last.text.extend(["\n", &line]);
        }
        follows_gap = false;
    }
    blocks
}

/// Whether the line is a heading that announces steps, and what follows it on the line.
fn heading(line: &str) -> Option<(bool, &str)> {
    let (title, rest) = match line.split_once(':') {
        Some((title, rest))
            if rest.is_empty() || title.split(' ').count() <= 4 && !rest.starts_with("//") =>
        {
            (title, rest)
        }
        _ if line.starts_with('#')
            || line.starts_with("---")
            || line.len() < LONGEST_HEADING && announces(line) && !begins_an_action(line) =>
        {
            (line, "")
        }
        _ => return None,
    };
    let is_step =
        split::list_mark(line).is_some() && !announces(title) && title.split(' ').count() > 4;
    (title.len() < 2 * LONGEST_HEADING && !is_step && !begins_an_action(title))
        .then(|| (announces(title), rest.trim()))
}

fn announces(title: &str) -> bool {
    let words = spaced(title);
    has(&words, "steps|reproduce|reproduction|repro|str|replicate|recreate")
        && !has(&words, "not|cannot|t|can|could")
}

/// A line of a trace or a log, or the rest of a comment.
fn is_machine_made(line: &str) -> bool {
    let has_class = |word: &str| {
        word.len() > 12
            && word.matches('.').count() > 1
            && (word.contains("Exception") || word.contains("Error") || word.contains('('))
    };
    line.starts_with("//")
        || line.starts_with(['{', '}', '"']) && line.contains("\":")
        || line.starts_with("```")
        || line.ends_with("-->")
        || line.contains("AndroidRuntime")
        || line.split(' ').any(has_class)
        || line.split(' ').take(2).any(|word| {
            word.matches(':').count() == 2 && word.starts_with(|c: char| c.is_ascii_digit())
        })
}

/// Without Markdown's emphasis and images, and without tags. A line all in bold is a heading.
fn plain(line: &str) -> String {
    let is_bold = line.starts_with("**") && line.ends_with("**") && line.matches("**").count() == 2;
    let mut text = if is_bold { "# ".to_owned() } else { String::new() };
    let mut rest = line.trim_start_matches(['>', ' ']);
    while let Some(next) = rest.chars().next() {
        let up_to = |end: char| rest.find(end).filter(|&at| at < 300).map(|at| at + 1);
        let is_tag =
            next == '<' && rest[1..].starts_with(|c: char| c.is_ascii_alphabetic() || c == '/');
        let skipped = match next {
            _ if rest.starts_with("**") || rest.starts_with("__") => Some(2),
            _ if rest.starts_with("![") || rest.starts_with("](") => up_to(')'),
            _ if is_tag => up_to('>'),
            _ => None,
        };
        text.extend(skipped.is_none().then_some(next));
        rest = &rest[skipped.unwrap_or(next.len_utf8())..];
    }
    text.trim().to_owned()
}

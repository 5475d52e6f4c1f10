//! Reading a Maestro flow as a script.

mod commands;
mod gestures;
mod selectors;
mod variables;
mod yaml;

use std::path::{Path, PathBuf};

use reenact_files::Error;
use reenact_ui::Step;

use self::variables::Variables;
use self::yaml::Node;
use crate::Script;
use crate::export::{Format, SCRIPT_COMMENT};

const MAX_BYTES: u64 = 4 << 20;
/// With `repeat` and `runFlow` written out.
const MOST_COMMANDS: usize = 10_000;
const DEEPEST_FILE: usize = 16;

/// What is wrong, and on which line.
type Problem = String;

/// A script is a JSON object, so it starts in neither way.
pub(crate) fn is_flow(text: &str) -> bool {
    let mut lines = text.lines().skip_while(|line| line.trim().is_empty() || line.starts_with('#'));
    let has_header = || text.lines().any(|line| line.starts_with("appId:"));
    lines.next().is_some_and(|first| first.starts_with("- ") || has_header())
}

/// `folder` is where the flows lie that this one runs.
pub(crate) fn read(text: &str, folder: Option<&Path>) -> Result<Script, Error> {
    if text.len() as u64 > MAX_BYTES {
        return Err(Error::TooLarge { limit: MAX_BYTES });
    }
    let mut reader = Reader { folder: folder.map(Path::to_owned), ..Reader::default() };
    exported(text)
        .map_or_else(|| reader.file(text).map(|()| Script::new(reader.package, reader.steps)), Ok)
        .map_err(|problem| Error::Malformed { format: "Maestro flow", problem })
}

/// The script that an export keeps in its last comment, unless its commands were edited since.
fn exported(text: &str) -> Option<Script> {
    let json = text.lines().find_map(|line| line.strip_prefix(SCRIPT_COMMENT))?;
    let script = Script::parse(json).ok()?;
    let written = Format::Maestro.export(&script).ok()?;
    (yaml::documents(&written).ok()? == yaml::documents(text).ok()?).then_some(script)
}

#[derive(Default)]
struct Reader {
    package: String,
    steps: Vec<Step>,
    /// This many steps are final. The next command may join with a later one, as `killApp` does.
    settled: usize,
    /// The app is not running, and the last step already says how it comes back.
    is_stopped: bool,
    variables: Variables,
    folder: Option<PathBuf>,
    depth: usize,
    commands: usize,
}

impl Reader {
    fn file(&mut self, text: &str) -> Result<(), Problem> {
        let documents = yaml::documents(text)?;
        let (header, commands) = match &documents[..] {
            [header, commands] => (Some(header), commands),
            [commands] if commands.list().is_ok() => (None, commands),
            _ => return Err("it needs a header, a line `---` and a list of commands".to_owned()),
        };
        let field = |name| header.and_then(|header| header.get(name));
        self.variables.define(field("env"))?;
        if let Some(id) = field("appId").filter(|_| self.depth == 0) {
            // An id that is given only when the flow is run leaves the choice to the device.
            self.package = self.variables.fill(id).unwrap_or_default();
        }
        let lists = [field("onFlowStart"), Some(commands), field("onFlowComplete")];
        lists.into_iter().flatten().try_for_each(|list| self.run(list))
    }

    fn include(&mut self, file: &Node) -> Result<(), Problem> {
        let name = self.variables.fill(file)?;
        let Some(path) = self.folder.as_ref().map(|folder| folder.join(&name)) else {
            return Err(file.refuse(format_args!("it runs {name}, so give the flow as a file")));
        };
        if self.depth == DEEPEST_FILE {
            return Err(
                file.refuse(format_args!("flows run each other more than {DEEPEST_FILE} deep"))
            );
        }
        let bytes = reenact_files::read(&path, MAX_BYTES).map_err(|error| file.refuse(error))?;
        let text =
            reenact_files::decode(&bytes).map_err(|error| file.refuse(error.in_file(&path)))?;
        let outer = self.folder.replace(path.with_file_name(""));
        self.depth += 1;
        self.file(&text).map_err(|problem| format!("{name}, {problem}"))?;
        self.depth -= 1;
        self.folder = outer;
        Ok(())
    }

    fn run(&mut self, list: &Node) -> Result<(), Problem> {
        self.count(list)?;
        list.list()?.iter().try_for_each(|command| {
            self.count(command)?;
            self.command(command)
        })
    }

    fn count(&mut self, node: &Node) -> Result<(), Problem> {
        self.commands += 1;
        if self.commands.max(self.steps.len()) > MOST_COMMANDS {
            return Err(node.refuse(format_args!("it has more than {MOST_COMMANDS} commands")));
        }
        Ok(())
    }

    fn push(&mut self, step: Step) {
        self.is_stopped = false;
        self.steps.push(step);
    }

    /// Takes the last step back, if it is not final and `is_wanted`.
    fn take_last(&mut self, is_wanted: impl FnOnce(&Step) -> bool) -> Option<Step> {
        let is_open = self.steps.len() > self.settled;
        self.steps.pop_if(|last| is_open && last.else_skip().is_none() && is_wanted(last))
    }
}

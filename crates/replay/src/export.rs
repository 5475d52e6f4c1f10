//! Scripts in other tools' formats.
//!
//! Each export starts the app, does the set-up steps and then the script's own, and needs nothing
//! of this crate to run. Secrets stay names. A step that the format cannot express is a [`Refusal`].
//!
//! ```
//! use reenact_replay::Script;
//! use reenact_replay::export::Format;
//! use reenact_ui::{Action, Selector, Step};
//!
//! let step = Step::on(Action::Tap, Selector::by_label("Pay (1.50)"));
//! let script = Script::new("org.example", vec![step]);
//! assert!(Format::Maestro.export(&script)?.contains(r#"text: "Pay \\(1\\.50\\)""#));
//!
//! // Monkey knows only pixels, and this step has none.
//! let refusal = Format::Monkey.export(&script).unwrap_err();
//! assert!(refusal.to_string().contains("step 1 (Tap “Pay (1.50)”)"));
//! # Ok::<(), reenact_replay::export::Refusal>(())
//! ```

mod code;
mod maestro;
mod monkey;
mod target;

use std::fmt;

use reenact_ui::Step;

pub(crate) use self::maestro::{HELPER_LABEL, KEYS as MAESTRO_KEYS, SCRIPT_COMMENT};
use self::target::Extras;
use crate::Script;

/// A tool's format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// A Maestro flow.
    Maestro,
    /// A script for `monkey -f`, in pixels.
    Monkey,
    /// A UI Automator test in Kotlin.
    UiAutomator,
    /// An Appium test in Python.
    Appium,
    /// A POSIX shell script over `adb`.
    Shell,
}

/// Everything in a script that a format cannot express.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{format} cannot express {}", .problems.join("; nor "))]
pub struct Refusal {
    format: Format,
    problems: Vec<String>,
}

/// A step's lines, or why there are none.
type Lines = Result<Vec<String>, String>;

const UNKNOWN_ACTION: &str = "it has no command for that";

impl Format {
    /// The script as a file of this format.
    pub fn export(self, script: &Script) -> Result<String, Refusal> {
        let is_name = |name: &str| {
            !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "._".contains(c))
        };
        if !is_name(script.package()) {
            let problem = format!("the package {:?}: it is no application id", script.package());
            return Err(self.refuse(problem));
        }
        match self {
            Self::Maestro => maestro::flow(script),
            Self::Monkey => monkey::script(script),
            Self::UiAutomator => code::kotlin(script),
            Self::Appium => code::python(script),
            Self::Shell => code::shell(script),
        }
    }

    /// A file's name and its text, for a script among others. The name is made of `name`, and is
    /// one that the tool's runner finds.
    pub fn export_file(self, script: &Script, name: &str) -> Result<(String, String), Refusal> {
        let text = self.export(script)?;
        let plain =
            |others: &str| name.replace(|c: char| !c.is_alphanumeric() && !others.contains(c), "_");
        Ok(match self {
            Self::Maestro => (format!("{}.yaml", plain("-")), text),
            Self::Monkey => (format!("{}.monkey", plain("-")), text),
            Self::Shell => (format!("{}.sh", plain("-")), text),
            Self::Appium => (format!("test_{}.py", plain("")), text),
            // Each has the same classes, so each needs a package of its own.
            Self::UiAutomator => {
                let package = format!("\npackage reenact.test_{}\n", plain(""));
                (
                    format!("test_{}.kt", plain("")),
                    text.replacen("\npackage reenact\n", &package, 1),
                )
            }
        })
    }

    fn refuse(self, problem: String) -> Refusal {
        Refusal { format: self, problems: vec![problem] }
    }

    /// The lines of the set-up steps and of the script's own. `write` also gets each step's title.
    fn translate(
        self,
        script: &Script,
        write: impl Fn(&Step, &str) -> Lines,
    ) -> Result<[Vec<String>; 2], Refusal> {
        let mut problems = Vec::new();
        let parts = [("set-up step", script.set_up()), ("step", script.steps())];
        let parts = parts.map(|(name, steps)| {
            let mut lines = Vec::new();
            for (number, step) in (1..).zip(steps) {
                let sentence = one_line(step.description());
                let written = match Extras::of(step).beyond_plain_steps() {
                    Some(why) if self != Self::Maestro => Err(format!("it has no {why}")),
                    _ => write(step, &format!("{number}. {sentence}")),
                };
                match written {
                    Ok(written) => lines.extend(written),
                    Err(why) => problems.push(format!("{name} {number} ({sentence}): {why}")),
                }
            }
            lines
        });
        if problems.is_empty() { Ok(parts) } else { Err(Refusal { format: self, problems }) }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Maestro => "Maestro",
            Self::Monkey => "Monkey",
            Self::UiAutomator => "UI Automator",
            Self::Appium => "Appium",
            Self::Shell => "a shell script",
        })
    }
}

/// Whether some parser ends a line or refuses a file at it, or it reorders what a reviewer sees.
fn is_unprintable(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        || matches!(c, '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// Text that cannot leave a line comment.
fn one_line(text: &str) -> String {
    text.replace(is_unprintable, " ").trim_end_matches([' ', '\\']).to_owned()
}

/// A string in double quotes for YAML, Python or Kotlin, with a backslash before each of `also`.
fn quoted(text: &str, also: &str) -> String {
    let escape = |c: char| match c {
        '\n' => r"\n".to_owned(),
        _ if c == '"' || c == '\\' || also.contains(c) => format!("\\{c}"),
        _ if is_unprintable(c) => format!("\\u{:04x}", u32::from(c)),
        _ => c.to_string(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

/// Android's `input text` knows only the characters of its virtual keyboard.
fn check_ascii(text: &str) -> Result<(), String> {
    match text.chars().find(|c| !matches!(c, ' '..='~')) {
        Some(c) => Err(format!("it types printable ASCII only, and the text holds {c:?}")),
        None => Ok(()),
    }
}

fn indented(lines: &[String], indent: &str) -> String {
    lines.iter().flat_map(|line| [indent, line, "\n"]).collect()
}

/// What the export is for, as a sentence for its first comment.
fn purpose(script: &Script) -> String {
    match script.crash() {
        Some(crash) => format!("Steps that raised {}", one_line(&crash.title())),
        None => format!("Steps through {}", script.package()),
    }
}

//! What a crash tells of its steps, beyond the methods.

use reenact_crash::{Clues, Condition, Crash};
use reenact_ui::{Action, Step};

/// Longer text in a message is no label and nothing typed.
const LONGEST_TEXT: usize = 80;

#[derive(Clone, Debug)]
pub(super) enum Hint {
    /// The framework's frames or the exception show a condition that takes a step of its own.
    Needs(Condition),
    /// The message holds this text, which may be a label or something typed.
    Quotes(String),
}

impl Hint {
    pub(super) fn all_in(crash: &Crash, package: &str) -> Vec<Self> {
        use Condition::{
            Background, DarkTheme, DeepLink, Offline, PermissionDenied, ProcessDeath, Rotation,
        };
        let clues = Clues::of(crash, Some(package), &[]);
        let kinds =
            [Rotation, Background, ProcessDeath, DarkTheme, Offline, PermissionDenied, DeepLink];
        // The others are less telling, and often only its consequence.
        let needed = clues.conditions().iter().find(|it| kinds.contains(it));
        let quoted = crash.exceptions().iter().rev().find_map(|it| quotation(it.message()?));
        let quoted = quoted.map(|text| Self::Quotes(text.to_owned()));
        needed.copied().map(Self::Needs).into_iter().chain(quoted).collect()
    }

    /// Whether it holds at the last of these steps.
    pub(super) fn is_met(&self, steps: &[Step]) -> bool {
        let last = steps.last().map(Step::action);
        let mut latest = steps.iter().rev().map(Step::action);
        match self {
            Self::Quotes(quoted) => steps.iter().any(|step| {
                matches!(step.action(), Action::Type { text, .. } if text == quoted)
                    || step.selector().is_some_and(|it| it.label().eq_ignore_ascii_case(quoted))
            }),
            Self::Needs(Condition::Rotation) => {
                matches!(last, Some(Action::Rotate { .. } | Action::DarkMode { .. }))
            }
            Self::Needs(Condition::Background) => {
                matches!(last, Some(Action::Background | Action::ProcessDeath))
            }
            Self::Needs(Condition::ProcessDeath) => last == Some(&Action::ProcessDeath),
            Self::Needs(Condition::DeepLink) => matches!(last, Some(Action::OpenLink { .. })),
            Self::Needs(Condition::PermissionDenied) => {
                latest.any(|it| *it == Action::DenyPermissions)
            }
            Self::Needs(Condition::DarkTheme) => {
                latest.find(|it| matches!(it, Action::DarkMode { .. }))
                    == Some(&Action::DarkMode { on: true })
            }
            Self::Needs(_) => {
                latest.find(|it| matches!(it, Action::Offline { .. }))
                    == Some(&Action::Offline { on: true })
            }
        }
    }

    /// Finishes "with" and "without".
    pub(super) fn words(&self) -> String {
        match self {
            Self::Quotes(text) => return format!("the message's “{text}”"),
            Self::Needs(Condition::Rotation) => "a rotation",
            Self::Needs(Condition::Background) => "leaving the app",
            Self::Needs(Condition::ProcessDeath) => "the death of the process",
            Self::Needs(Condition::DeepLink) => "a link",
            Self::Needs(Condition::PermissionDenied) => "a denied permission",
            Self::Needs(Condition::DarkTheme) => "the dark theme",
            Self::Needs(_) => "the network cut",
        }
        .to_owned()
    }
}

/// The first quoted text that is not code, as the method in a null pointer's message is.
fn quotation(message: &str) -> Option<&str> {
    let mut quoted = ['"', '\''].into_iter().flat_map(|mark| {
        let parts: Vec<_> = message.split(mark).collect();
        let closed = parts[..parts.len() - 1].to_vec();
        closed.into_iter().skip(1).step_by(2)
    });
    quoted.find(|text| (1..=LONGEST_TEXT).contains(&text.len()) && !text.contains(['(', '$']))
}

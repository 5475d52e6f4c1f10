//! `reenact screen`

use std::path::PathBuf;

use anyhow::Context;
use reenact::ui::{self, Action, Detail, PageType, StateId, Step};
use serde::Serialize;

use crate::exit::Answer;
use crate::input;
use crate::output::Output;

/// Show what a UI dump offers to do
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  reenact screen window_dump.xml\n  adb exec-out uiautomator dump /dev/tty | reenact screen -"
)]
pub(crate) struct Screen {
    /// The XML of uiautomator or Appium, or - for standard input
    xml: PathBuf,
}

#[derive(Serialize)]
struct Shown<'a> {
    nodes: usize,
    package: Option<&'a str>,
    rotation: u8,
    page_type: PageType,
    state: StateId,
    actions: Vec<Step>,
}

impl Screen {
    pub(crate) fn run(self, output: &Output) -> anyhow::Result<Answer> {
        let xml = input::read(&self.xml, ui::Screen::MAX_BYTES)?;
        let screen = ui::Screen::parse(xml).with_context(|| input::name(&self.xml))?;
        let shown = Shown {
            nodes: screen.widgets().len(),
            package: screen.package(),
            rotation: screen.rotation(),
            page_type: screen.page_type(),
            state: screen.state(Detail::default()),
            actions: screen
                .offers()
                .iter()
                .map(|offer| match offer.action() {
                    Action::Type { .. } => screen.step(&offer.with_action(Action::type_text("…"))),
                    _ => screen.step(offer),
                })
                .collect(),
        };
        output.result(&shown, |out| {
            let (package, kind) = (shown.package.unwrap_or("no package"), shown.page_type);
            writeln!(
                out,
                "{package}: {} nodes, {kind:?} page, state {}",
                shown.nodes, shown.state
            )?;
            shown.actions.iter().try_for_each(|step| writeln!(out, "  {}", step.description()))
        })?;
        Ok(Answer::Yes)
    }
}

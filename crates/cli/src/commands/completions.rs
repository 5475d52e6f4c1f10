//! `reenact completions`

use clap::CommandFactory;
use clap_complete::Shell;

use crate::exit::Answer;
use crate::output::Output;

/// Print the script that lets a shell complete reenact's commands and flags
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  source <(reenact completions bash)\n  \
    reenact completions fish > ~/.config/fish/completions/reenact.fish")]
pub(crate) struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub(crate) fn run(self, output: &Output) -> anyhow::Result<Answer> {
        let mut script = Vec::new();
        clap_complete::generate(
            self.shell,
            &mut crate::Arguments::command(),
            "reenact",
            &mut script,
        );
        output.result(&String::from_utf8_lossy(&script), |out| out.write_all(&script))?;
        Ok(Answer::Yes)
    }
}

//! Replaying every script of a folder.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use reenact::Folder;
use reenact::gate::{Checked, Scripts, Status};
use reenact::replay::Script;
use serde::Serialize;

use super::{Replay, UNFINISHED, save_run};
use crate::equipment::Equipment;
use crate::exit::Answer;
use crate::output::Output;
use crate::progress::Spinner;
use crate::{input, interrupt};

#[derive(Serialize)]
struct Row {
    script: String,
    #[serde(skip)]
    name: String,
    #[serde(skip)]
    expected: Status,
    #[serde(flatten)]
    checked: Checked,
}

impl Replay {
    pub(super) fn play_folder(&self, output: &Output) -> anyhow::Result<Answer> {
        let unfinished = Checked::not_played(UNFINISHED);
        let paths = input::scripts(&self.script, output).or_else(|error| {
            self.write_junit(&[], [(&*input::name(&self.script), Status::Fixed, &unfinished)])?;
            Err(error)
        })?;
        let scripts: Vec<_> = paths.iter().map(Script::load).collect();
        let row = |(path, script): (&PathBuf, &Result<Script, _>)| {
            let (expected, checked) = match script {
                Ok(script) => (self.expected(script), unfinished.clone()),
                Err(error) => (Status::Fixed, Checked::unplayable(format!("{error}"))),
            };
            let name = Scripts::name(&self.script, path);
            Row { script: path.display().to_string(), name, expected, checked }
        };
        let mut rows: Vec<_> = paths.iter().zip(&scripts).map(row).collect();
        let inputs: Vec<&Path> = paths.iter().map(PathBuf::as_path).collect();
        let write_junit = |rows: &[Row]| {
            self.write_junit(&inputs, rows.iter().map(|it| (&*it.name, it.expected, &it.checked)))
        };
        write_junit(&rows)?;
        let equipment = Equipment::load(self.config.as_deref(), self.mapping.as_deref())?;
        let out = self.out.as_ref().map(Folder::open).transpose()?;
        interrupt::catch();

        // Only the JVM can change its Android and its language to suit a script.
        let adapts = self.devices.names().iter().any(|name| name.starts_with("jvm"));
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for (place, script) in scripts.iter().enumerate() {
            let Ok(script) = script else { continue };
            self.warn_of_weak_proof(script, &rows[place].name, output);
            let wants = adapts.then(|| (script.android_level(), script.locale()));
            groups.entry((script.package(), wants)).or_default().push((place, script));
        }
        for group in groups.into_values().take_while(|_| !interrupt::requested()) {
            let (places, scripts): (Vec<_>, Vec<_>) = group.into_iter().unzip();
            let mut sessions = self.open(&scripts, &equipment, output)?;
            let spinner = Spinner::start("Replaying", output);
            let tell = |index: usize, checked: &Checked| {
                spinner.note(format_args!("{}: {}", rows[places[index]].name, checked.status));
            };
            let answers = self.gate().check_all(&scripts, &mut sessions, &spinner, tell);
            drop(spinner);
            sessions.into_iter().filter_map(|it| it.close().err()).for_each(|it| output.warn(it));
            for (place, checked) in places.into_iter().zip(answers) {
                if let Some(out) = out.as_ref().filter(|_| checked.verdict.is_some()) {
                    save_run(&Folder::open(out.path().join(&rows[place].name))?, &checked, output)?;
                }
                rows[place].checked = checked;
            }
            write_junit(&rows)?;
        }
        output.result(&rows, |text| describe(&rows, text))?;
        let is_unfinished = rows.iter().any(|row| row.checked.status == Status::NotPlayed);
        Ok(if is_unfinished && !interrupt::requested() {
            Answer::DeviceLost
        } else if rows.iter().all(|row| row.checked.status == row.expected) {
            Answer::Yes
        } else {
            Answer::No
        })
    }
}

fn describe(rows: &[Row], out: &mut dyn Write) -> io::Result<()> {
    for Row { name, checked, .. } in rows {
        writeln!(out, "{:18}  {name}", checked.status)?;
        if checked.status != Status::Fixed {
            writeln!(out, "{:18}  {checked}", "")?;
        }
    }
    let statuses = [Status::Fixed, Status::StillThere, Status::Unplayable, Status::NotPlayed];
    let counts = statuses.into_iter().filter_map(|status| {
        let count = rows.iter().filter(|row| row.checked.status == status).count();
        (count > 0).then(|| format!("{count} {status}"))
    });
    writeln!(out, "\n{}.", counts.collect::<Vec<_>>().join(", "))
}

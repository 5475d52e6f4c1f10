//! `am profile`, and the profiler that `am start` can attach.

use super::Fault;
use super::call::{Answer, Failure};
use super::handset::{Handset, Life};

pub(super) fn am_profile(handset: &mut Handset, arguments: &[&str]) -> Answer {
    let (process, file) = match *arguments {
        ["stop", process] => (process, None),
        ["start", "--streaming", process, file] if handset.can_stream() => (process, Some(file)),
        ["start", process, file] => (process, Some(file)),
        _ => return Err(Failure::Unknown),
    };
    if process != handset.package() || matches!(handset.life, Life::Stopped | Life::Crashed) {
        let unknown = format!("java.lang.IllegalArgumentException: Unknown process: {process}");
        return Err(Failure::Exit(255, unknown));
    }
    handset.stop_profiler();
    file.map_or(Ok(()), |file| handset.start_profiler(file)).map(|()| String::new())
}

impl Handset {
    pub(super) fn can_stream(&self) -> bool {
        self.api_level >= 26
    }

    pub(super) fn start_profiler(&mut self, file: &str) -> Result<(), Failure> {
        if !self.write_file(file, Vec::new()) {
            return Err(Failure::Exit(255, format!("Error: Unable to open file: {file}")));
        }
        if self.faults.contains(&Fault::ReleaseBuild) {
            let denial = "java.lang.SecurityException: Process not debuggable";
            return Err(Failure::Exit(255, format!("{denial}: {}", self.package())));
        }
        self.trace_file = Some(file.to_owned());
        Ok(())
    }

    /// The trace reaches its file only now.
    pub(super) fn stop_profiler(&mut self) {
        let mut trace = Vec::new();
        if let Some(file) = self.trace_file.take()
            && self.device.take_trace(&mut trace).is_ok()
        {
            self.files.entry(file).and_modify(|content| *content = trace);
        }
    }
}

//! The binary, run as a user runs it.

mod crash;
mod crowd;
mod doctor;
mod explain;
mod flows;
mod gate;
#[cfg(target_os = "linux")]
mod jvm;
#[cfg(target_os = "linux")]
mod limits;
mod oracle;
mod pipes;
mod profile;
mod released;
mod replay;
mod reports;
mod reproduce;
mod scenario;
mod suite;
mod support;
mod touch;
mod verdicts;

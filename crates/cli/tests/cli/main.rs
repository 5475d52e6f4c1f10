//! The binary, run as a user runs it.

mod crash;
mod crowd;
mod doctor;
mod oracle;
mod profile;
mod replay;
mod reproduce;
mod scenario;
mod suite;
mod support;
mod touch;

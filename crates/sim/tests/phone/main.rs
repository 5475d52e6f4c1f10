//! The adb and Appium back ends against the stand-in phone.

mod android_rules;
mod appium;
mod conformance;
mod driving;
mod faults;
mod inputs;
mod install;
mod shell;
mod support;
mod tracing;
